//! The hunt for wrong code: generates valid programs that end, and compares what the executors make
//! of them. Many programs share an executable, each as a module.
mod expressions;
mod generator;
mod numbers;
mod patterns;
mod scope;
mod statements;
mod types;

use crate::executors::{Behaviour, Bench, Executor, Toolchain};
use crate::shrink::{plain, shrink};
use anyhow::Result;
use generator::Generator;
pub use generator::program;
use std::ops::Range;

pub const USUAL_SIZE: usize = 16;

const SUPPORT: &str = include_str!("../../support/support.osr");

#[derive(Default)]
pub struct Tally {
    pub programs: usize,
    pub lines: usize,
    pub bytes: usize,
    pub panics: usize,
    /// The seed of each program that is refused or that two executors disagree on.
    pub faults: Vec<(u64, Fault)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    NotBuilt(Executor),
    /// It ends in another way than by returning or panicking.
    Crashes(Executor),
    Differs(Executor, Executor),
}

/// The behaviour of each module, unless the batch cannot be built or does not end.
fn behaviours(
    tools: &Toolchain,
    executor: Executor,
    modules: &[String],
) -> Result<Option<Vec<Behaviour>>> {
    let bench = Bench::new(tools)?;
    bench.write("support.osr", SUPPORT)?;
    bench.write_batch(modules, "run(input)")?;
    let is_built = bench.build(executor)?.status.success();
    Ok(is_built.then(|| bench.run_batch(executor, modules.len()).ok()).flatten())
}

/// Halves a batch that cannot be built until it finds the modules that are to blame.
fn each_behaviour(
    tools: &Toolchain,
    executor: Executor,
    modules: &[String],
) -> Result<Vec<Option<Behaviour>>> {
    if let Some(found) = behaviours(tools, executor, modules)? {
        return Ok(found.into_iter().map(|it| Some(without_file(it))).collect());
    }
    if modules.len() == 1 {
        return Ok(vec![None]);
    }
    let (low, high) = modules.split_at(modules.len() / 2);
    Ok([each_behaviour(tools, executor, low)?, each_behaviour(tools, executor, high)?].concat())
}

/// A module's name depends on its batch, but the line and column of a panic do not.
fn without_file(mut behaviour: Behaviour) -> Behaviour {
    if let Some(failure) = &mut behaviour.failure
        && let Some(end) = failure.find(".osr:")
    {
        let start = failure[..end].rfind(' ').unwrap_or(0);
        failure.replace_range(start..end, " ");
    }
    behaviour
}

fn is_panic(failure: &str) -> bool {
    failure.starts_with("exit status: 101") && !failure.contains("stack overflow")
}

fn fault(outcomes: &[(Executor, Option<&Behaviour>)]) -> Option<Fault> {
    let (first, expected) = outcomes[0];
    outcomes.iter().find_map(|&(executor, outcome)| match outcome {
        None => Some(Fault::NotBuilt(executor)),
        Some(it) if !it.failure.as_deref().is_none_or(is_panic) => Some(Fault::Crashes(executor)),
        _ => (outcome != expected).then_some(Fault::Differs(first, executor)),
    })
}

/// Runs the programs of these seeds as one batch.
pub fn hunt(
    tools: &Toolchain,
    executors: &[Executor],
    seeds: Range<u64>,
    size: usize,
    tally: &mut Tally,
) -> Result<()> {
    let modules: Vec<String> = seeds.clone().map(|seed| plain(&program(seed, size))).collect();
    let all = executors.iter().map(|&executor| each_behaviour(tools, executor, &modules));
    let all = all.collect::<Result<Vec<_>>>()?;
    for (at, seed) in seeds.enumerate() {
        let outcomes: Vec<_> =
            executors.iter().copied().zip(all.iter().map(|it| it[at].as_ref())).collect();
        tally.programs += 1;
        tally.lines += modules[at].lines().count();
        tally.bytes += modules[at].len();
        tally.panics += usize::from(outcomes[0].1.is_some_and(|it| it.failure.is_some()));
        tally.faults.extend(fault(&outcomes).map(|fault| (seed, fault)));
    }
    Ok(())
}

/// The smallest form of a seed's program that still has the fault, and what becomes of it.
pub fn explain(tools: &Toolchain, seed: u64, size: usize, wanted: Fault) -> Result<String> {
    let executors = match wanted {
        Fault::NotBuilt(only) | Fault::Crashes(only) => vec![only],
        Fault::Differs(first, second) => vec![first, second],
    };
    let bench = Bench::new(tools)?;
    bench.write("support.osr", SUPPORT)?;
    let refusal = |text: &str| -> Result<Option<String>> {
        bench.write_batch(&[text.to_string()], "run(input)")?;
        let built = bench.build(executors[0])?;
        // The position is left out, since it changes as the program shrinks.
        let start = built.stderr.find("error").or(built.stderr.find("panic:")).unwrap_or(0);
        let first = built.stderr[start..].lines().next().map(String::from);
        Ok(first.filter(|_| !built.status.success()))
    };
    let outcomes = |text: &str| -> Result<Vec<Option<Behaviour>>> {
        let one = |&executor| Ok(each_behaviour(tools, executor, &[text.into()])?.remove(0));
        executors.iter().map(one).collect()
    };
    let marked = program(seed, size);
    let first_error = refusal(&plain(&marked))?;
    let small = shrink(&marked, |text| match first_error {
        Some(_) => refusal(text).is_ok_and(|it| it == first_error),
        None => outcomes(text).is_ok_and(|found| {
            let found = executors.iter().copied().zip(found.iter().map(Option::as_ref));
            fault(&found.collect::<Vec<_>>()) == Some(wanted)
        }),
    });
    let details = first_error.map_or_else(|| outcomes(&small).map(|it| format!("{it:#?}")), Ok)?;
    Ok(format!("seed {seed}: {wanted:?}\n{small}{details}"))
}
