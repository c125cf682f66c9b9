//! The hunt for crashes and hangs. Many damaged files share one run of a tool, and a run that ends
//! without a verdict is halved until the file to blame is found.
mod mutate;

use crate::executors::{Bench, Executor, Toolchain, run};
use anyhow::{Result, ensure};
pub use mutate::Corpus;
use runner::process::Outcome;
use serde_json::Value;
use std::collections::BTreeSet;
use std::ops::Range;

/// A mutant that imports only these can do no harm when it runs.
const HARMLESS: [&str; 6] =
    ["std.mem", "std.cell", "std.rc", "std.collections", "std.cmp", "std.iter"];

#[derive(Default)]
pub struct Tally {
    pub inputs: usize,
    pub parsed: usize,
    /// Those without errors, which stage 0 has checked too and the native back end has built.
    pub accepted: usize,
    pub run: usize,
    pub faults: Vec<Fault>,
}

pub struct Fault {
    pub seed: u64,
    pub what: String,
}

struct Batch<'a> {
    bench: Bench<'a>,
    tally: &'a mut Tally,
    corpus: &'a Corpus,
    extension: &'a str,
}

fn has_verdict(outcome: &Outcome) -> bool {
    let is_internal = |line: &str| line.starts_with("error") && line.contains("internal error of");
    matches!(outcome.status.code(), Some(0 | 1)) && !outcome.stderr.lines().any(is_internal)
}

/// The seed in a text that starts with a mutant's name.
fn seed_of(text: &str) -> Option<u64> {
    text.strip_prefix('m')?.split_once('.')?.0.parse().ok()
}

/// The errors among diagnostics in JSON.
fn errors(outcome: &Outcome) -> Result<Vec<(Option<u64>, Value)>> {
    let all =
        outcome.stdout.lines().map(serde_json::from_str).collect::<Result<Vec<Value>, _>>()?;
    let errors = all.into_iter().filter(|it| it["severity"] == "error");
    Ok(errors.map(|it| (it["file"].as_str().and_then(seed_of), it)).collect())
}

impl<'a> Batch<'a> {
    fn new(
        tools: &'a Toolchain,
        corpus: &'a Corpus,
        extension: &'a str,
        seeds: &[u64],
        tally: &'a mut Tally,
    ) -> Result<Batch<'a>> {
        tally.inputs += seeds.len();
        let batch = Batch { bench: Bench::new(tools)?, tally, corpus, extension };
        for (name, &seed) in batch.names(seeds).iter().zip(seeds) {
            batch.bench.write(name, corpus.mutant(seed))?;
        }
        Ok(batch)
    }

    fn names(&self, seeds: &[u64]) -> Vec<String> {
        seeds.iter().map(|seed| format!("m{seed}.{}", self.extension)).collect()
    }

    fn blame(&mut self, seed: u64, what: String) {
        self.tally.faults.push(Fault { seed, what });
    }

    /// The outcomes of `tool` for all the seeds on which it gives a verdict.
    fn attempt(
        &mut self,
        title: &str,
        seeds: &[u64],
        tool: &dyn Fn(&Batch, &[u64]) -> Result<Outcome>,
    ) -> Result<Vec<Outcome>> {
        if seeds.is_empty() {
            return Ok(Vec::new());
        }
        let outcome = tool(self, seeds)?;
        if has_verdict(&outcome) {
            return Ok(vec![outcome]);
        }
        let known = self.tally.faults.len();
        let (low, high) = seeds.split_at(seeds.len() / 2);
        let mut outcomes = Vec::new();
        if !low.is_empty() {
            outcomes = self.attempt(title, low, tool)?;
            outcomes.extend(self.attempt(title, high, tool)?);
        }
        if self.tally.faults.len() == known {
            let is_report = |line: &&str| line.contains("panic") || line.contains("internal error");
            let report = outcome.stderr.lines().find(is_report).unwrap_or_default();
            self.blame(
                seeds[0],
                format!("{title} of {}: {} {report}", seeds.len(), outcome.status),
            );
        }
        Ok(outcomes)
    }

    /// Writes a program that imports the mutants, and calls those that `is_called`.
    fn write_main(&self, seeds: &[u64], is_called: bool) -> Result<()> {
        let imports: String = seeds.iter().map(|seed| format!("import m{seed};\n")).collect();
        let called =
            seeds.iter().filter(|&&seed| is_called && self.text(seed).contains("\nfn main() "));
        let calls: String = called.map(|seed| format!("m{seed}.main();\n")).collect();
        self.bench.write("main.osr", format!("{imports}fn main() {{\n{calls}}}\n"))
    }

    fn text(&self, seed: u64) -> String {
        format!("\n{}", String::from_utf8_lossy(&self.corpus.mutant(seed)))
    }

    /// Returns the seeds that do not parse.
    fn parse_and_format(&mut self, seeds: &[u64]) -> Result<BTreeSet<u64>> {
        let formatted = self.attempt("osier fmt", seeds, &|batch, seeds| {
            let mut command = batch.bench.command(&batch.bench.tools.osier)?;
            run(command.args(["fmt", "--check"]).args(batch.names(seeds)))
        })?;
        let lines = formatted.iter().flat_map(|it| it.stderr.lines());
        let refused: BTreeSet<u64> = lines.filter_map(seed_of).collect();
        let parsed = self.attempt("osier0 parse", seeds, &|batch, seeds| {
            let mut command = batch.bench.command(&batch.bench.tools.osier0)?;
            run(command.args(["parse", "--format", "json"]).args(batch.names(seeds)))
        })?;
        let mut also_refused = BTreeSet::new();
        for outcome in &parsed {
            also_refused.extend(errors(outcome)?.into_iter().filter_map(|it| it.0));
        }
        for seed in refused.symmetric_difference(&also_refused) {
            let stage = if refused.contains(seed) { 0 } else { 1 };
            self.blame(*seed, format!("only stage {stage} parses it"));
        }
        Ok(refused)
    }

    /// Returns the seeds without errors.
    fn check(&mut self, seeds: &[u64]) -> Result<Vec<u64>> {
        let mut left: BTreeSet<u64> = seeds.iter().copied().collect();
        let checked = self.attempt("osier check", seeds, &|batch, seeds| {
            batch.write_main(seeds, false)?;
            batch.bench.osier(&["check", "main.osr", "--format", "json"])
        })?;
        for outcome in &checked {
            errors(outcome)?.iter().filter_map(|it| it.0).for_each(|seed| _ = left.remove(&seed));
        }
        self.tally.faults.iter().for_each(|fault| _ = left.remove(&fault.seed));
        Ok(left.into_iter().collect())
    }

    /// Stage 0 must accept what stage 1 does, unless it is beyond the core.
    fn check_with_stage_0(&mut self, mut seeds: Vec<u64>) -> Result<()> {
        loop {
            let before = seeds.len();
            let checked = self.attempt("osier0 check", &seeds, &|batch, seeds| {
                batch.write_main(seeds, false)?;
                let mut command = batch.bench.command(&batch.bench.tools.osier0)?;
                run(command.args(["check", "main.osr", "--format", "json"]))
            })?;
            for outcome in &checked {
                for (seed, error) in errors(outcome)? {
                    seeds.retain(|it| Some(*it) != seed);
                    if let Some(seed) = seed.filter(|_| error["kind"] != "comptime") {
                        self.blame(seed, format!("only stage 0 refuses it: {error}"));
                    }
                }
            }
            if seeds.len() == before {
                return Ok(());
            }
        }
    }

    /// Safe code that is accepted may panic or go on for ever, but the VM must find no fault in it.
    fn run_in_vm(&mut self, seeds: &[u64]) -> Result<()> {
        let is_harmless = |text: &str| {
            let mut imports = text.split("import").skip(1).map(str::trim_start);
            imports.all(|rest| HARMLESS.iter().any(|it| rest.starts_with(it)))
                && !text.contains("unsafe")
        };
        let texts = seeds.iter().map(|&seed| (seed, self.text(seed)));
        let runnable = texts.filter(|(_, text)| text.contains("\nfn main() ") && is_harmless(text));
        let (seeds, texts): (Vec<u64>, Vec<String>) = runnable.unzip();
        let bench = Bench { seconds: 1, ..Bench::new(self.bench.tools)? };
        bench.write_batch(&texts, "main()")?;
        if !bench.build(Executor::Vm)?.status.success() {
            return Ok(());
        }
        self.tally.run += seeds.len();
        for (seed, behaviour) in seeds.into_iter().zip(bench.run_batch(Executor::Vm, texts.len())?)
        {
            let is_fault =
                |it: &String| it.starts_with("exit status: 102") || it.contains("SIGSEGV");
            if let Some(failure) = behaviour.failure.filter(is_fault) {
                self.blame(seed, format!("the VM stops it: {failure}"));
            }
        }
        Ok(())
    }
}

/// Every mutant goes through both parsers, the formatter and the checker. With `goes_deep`, those
/// that are accepted also go through stage 0's checker, the native back end and the VM.
pub fn hunt_in_sources(
    tools: &Toolchain,
    corpus: &Corpus,
    seeds: Range<u64>,
    goes_deep: bool,
    tally: &mut Tally,
) -> Result<()> {
    let seeds: Vec<u64> = seeds.collect();
    let mut batch = Batch::new(tools, corpus, "osr", &seeds, tally)?;
    let refused = batch.parse_and_format(&seeds)?;
    // A syntax error anywhere hides errors that may follow from it, so these are checked apart.
    let (damaged, mut sound): (Vec<u64>, Vec<u64>) =
        seeds.iter().partition(|it| refused.contains(it));
    batch.check(&damaged)?;
    batch.tally.parsed += sound.len();
    sound = batch.check(&sound)?;
    if !goes_deep {
        return Ok(());
    }
    // Instances are followed only once all declarations are right, and one excess is reported.
    while let fewer = batch.check(&sound)?
        && fewer.len() < sound.len()
    {
        sound = fewer;
    }
    batch.tally.accepted += sound.len();
    batch.attempt("osier build", &sound, &|batch, seeds| {
        batch.write_main(seeds, true)?;
        let mut command = batch.bench.command(&batch.bench.tools.osier)?;
        run(command.args(["build", "main.osr", "-j1", "--emit", "obj"]).env("OSIER_VERIFY", "1"))
    })?;
    batch.run_in_vm(&sound)?;
    batch.check_with_stage_0(sound)
}

/// Builds the program that `hunt_in_documents` runs.
pub fn build_reader(tools: &Toolchain) -> Result<Bench<'_>> {
    let bench = Bench::new(tools)?;
    bench.write("main.osr", include_str!("../../support/documents.osr"))?;
    bench.build(Executor::Native)?.expect_status(0, "building the reader")?;
    Ok(bench)
}

/// `extension` is `json` or `toml`.
pub fn hunt_in_documents(
    reader: &Bench,
    corpus: &Corpus,
    extension: &str,
    seeds: Range<u64>,
    tally: &mut Tally,
) -> Result<()> {
    let seeds: Vec<u64> = seeds.collect();
    let mut batch = Batch::new(reader.tools, corpus, extension, &seeds, tally)?;
    let outcomes = batch.attempt("the reader", &seeds, &|batch, seeds| {
        let mut command = batch.bench.command(&reader.folder.path().join("out"))?;
        run(command.args(batch.names(seeds)))
    })?;
    for outcome in outcomes {
        ensure!(outcome.status.success(), "a document does not read back: {}", outcome.stderr);
        batch.tally.parsed += outcome.stdout.matches('+').count();
    }
    Ok(())
}
