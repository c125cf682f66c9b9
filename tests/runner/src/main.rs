//! Runs the end-to-end cases with both compilers.
mod judge;

use anyhow::{Result, ensure};
use clap::Parser;
use judge::{Judge, Stage};
use runner::case::{self, Verdict};
use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

const CASE_FORMAT: &str = "\
A case is NAME.osr, or NAME/main.osr, whose first line is one of:
  //: run                 exits with 0 and prints NAME.out, or nothing without that file
  //: panic               the same, but exits with 101 and reports a panic
  //: error KIND [CODE]   does not compile, and this is its first error
A line that ends in `//~ error` is where that error must be. NAME.in is the program's input and
NAME.err, if it exists, its standard error. The program runs in an empty folder.";

/// Runs the end-to-end cases with both compilers
#[derive(Parser)]
#[command(after_help = CASE_FORMAT)]
struct Arguments {
    /// Run only the cases whose names contain one of these
    filters: Vec<String>,
    /// Use only one compiler
    #[arg(long)]
    only: Option<Stage>,
    /// Leave out the builds of osier with --release and --backend llvm, and the run in its VM
    #[arg(long)]
    no_llvm: bool,
    /// Run the programs under valgrind, which must find no invalid access and no leak
    #[arg(long)]
    valgrind: bool,
    /// Instead, run the programs with osier for this target, under qemu or Node's WASI
    #[arg(long, conflicts_with_all = ["only", "valgrind", "bless", "no_llvm"])]
    target: Option<String>,
    /// Take only every Nth of the cases
    #[arg(long, value_name = "N", default_value = "1")]
    every: NonZero<usize>,
    /// Rewrite the expected output of cases that pass in every other way
    #[arg(long)]
    bless: bool,
    /// How many cases to run at once [default: the number of cores]
    #[arg(short, long)]
    jobs: Option<NonZero<usize>>,
    /// The folder of the cases
    #[arg(long, default_value = "tests/cases")]
    cases: PathBuf,
    /// The folder of the compilers
    #[arg(long, default_value = "build/bin")]
    bin: PathBuf,
}

/// Returns whether all cases passed.
fn run(arguments: Arguments) -> Result<bool> {
    let judge = Judge {
        bin: arguments.bin,
        only: arguments.only,
        skips_llvm: arguments.no_llvm,
        valgrind: arguments.valgrind,
        beyond_target: AtomicUsize::new(0),
        bless: arguments.bless,
        target: arguments.target,
    };
    let filters = &arguments.filters;
    let mut cases = case::discover(&arguments.cases)?;
    cases.retain(|case| filters.is_empty() || filters.iter().any(|f| case.name.contains(f)));
    cases.retain(|case| !judge.stages(case).is_empty());
    cases.retain(|case| judge.target.is_none() || !matches!(case.verdict, Verdict::Error { .. }));
    let cases: Vec<_> = cases.into_iter().step_by(arguments.every.get()).collect();
    ensure!(!cases.is_empty(), "no case is selected");

    let jobs = arguments.jobs.or(thread::available_parallelism().ok());
    let (next, failed) = (AtomicUsize::new(0), AtomicUsize::new(0));
    thread::scope(|scope| {
        for _ in 0..jobs.map_or(1, NonZero::get) {
            scope.spawn(|| {
                while let Some(case) = cases.get(next.fetch_add(1, Ordering::Relaxed)) {
                    if let Err(fault) = judge.judge(case) {
                        let fault = format!("{fault:#}").trim_end().replace('\n', "\n    ");
                        println!("FAILED {}: {fault}", case.name);
                        failed.fetch_add(1, Ordering::Relaxed);
                    }
                }
            });
        }
    });
    let (failed, beyond) = (failed.into_inner(), judge.beyond_target.into_inner());
    let rest = if beyond > 0 { format!(", {beyond} need more than WASI") } else { String::new() };
    println!("{} passed, {failed} failed{rest}", cases.len() - failed - beyond);
    Ok(failed == 0)
}

fn main() -> ExitCode {
    match run(Arguments::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}
