//! A short run of each search, always with the same seeds.
use fuzz::executors::{Executor, Toolchain};
use fuzz::{damage, planted, programs, safety};

#[test]
fn the_executors_agree_on_generated_programs() {
    use Executor::*;
    let (tools, mut tally) = (Toolchain::default(), programs::Tally::default());
    programs::hunt(&tools, &[Native, Vm, Stage0, Llvm, Release], 0..150, 16, &mut tally).unwrap();
    programs::hunt(&tools, &[Native, Vm], 150..450, 60, &mut tally).unwrap();
    assert_eq!(tally.faults, [], "`cargo run -p fuzz -- programs` shrinks them");
    assert!(tally.panics > 0 && tally.panics < tally.programs / 10);
}

#[test]
fn a_planted_bug_is_found() {
    let found =
        planted::seek(&Toolchain::default(), &planted::BUGS[0], [0..100, 100..1000].into_iter());
    assert!(found.unwrap().is_some());
}

#[test]
fn the_borrow_check_agrees_with_rustc_and_the_vm() {
    let mut tally = safety::Tally::default();
    safety::hunt(&Toolchain::default(), 0..150, &mut tally).unwrap();
    let faults = [tally.holes, tally.laxer, tally.stricter].concat();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(tally.accepted > 100 && tally.agreed.iter().all(|&count| count > 200));
}

#[test]
fn damaged_files_get_a_verdict() {
    let tools = Toolchain::default();
    let reader = damage::build_reader(&tools).unwrap();
    for kind in ["osr", "json", "toml"] {
        let (corpus, mut tally) = (damage::Corpus::gather(kind).unwrap(), damage::Tally::default());
        match kind {
            "osr" => damage::hunt_in_sources(&tools, &corpus, 0..2000, false, &mut tally),
            _ => damage::hunt_in_documents(&reader, &corpus, kind, 0..3000, &mut tally),
        }
        .unwrap();
        let faults: Vec<_> = tally.faults.iter().map(|it| (it.seed, &it.what)).collect();
        assert!(faults.is_empty(), "{kind}: {faults:#?}");
        assert!(tally.parsed > tally.inputs / 10 && tally.parsed < tally.inputs * 9 / 10);
    }
}
