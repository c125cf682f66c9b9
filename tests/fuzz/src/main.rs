//! The command line of the searches.
use anyhow::{Result, ensure};
use clap::{Args, Parser, Subcommand};
use fuzz::executors::{Executor, Toolchain};
use fuzz::{damage, planted, programs, safety, shrink};
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

/// Searches for faults in the compilers. The status is 1 if there is one.
#[derive(Parser)]
struct Options {
    #[command(flatten)]
    tools: Toolchain,
    #[command(subcommand)]
    search: Search,
}

#[derive(Subcommand)]
enum Search {
    /// Compare the executors on generated programs, and shrink those that they disagree on
    Programs {
        #[command(flatten)]
        seeds: Seeds,
        /// About how many statements and operations a program's `run` has
        #[arg(long, default_value_t = programs::USUAL_SIZE)]
        size: usize,
        #[arg(long, value_delimiter = ',', default_value = "native,vm,stage0,llvm,release")]
        executors: Vec<Executor>,
        /// Only print the programs
        #[arg(long)]
        print: bool,
    },
    /// Plant ten bugs in the back ends, one at a time, and see which of them `programs` finds
    Planted {
        #[command(flatten)]
        seeds: Seeds,
    },
    /// Compare the borrow check with rustc's, and run what it accepts in the VM
    Safety {
        #[command(flatten)]
        seeds: Seeds,
    },
    /// Feed damaged files to the parsers, the formatter and the checker, or to a reader of std
    Damage {
        #[command(flatten)]
        seeds: Seeds,
        #[arg(long, default_value = "osr", value_parser = ["osr", "json", "toml"])]
        kind: String,
        /// Also build and run the sources that are accepted, and check them with stage 0
        #[arg(long)]
        deep: bool,
        /// Keep the files that show a fault in this folder
        #[arg(long, default_value = "build/faults")]
        keep: PathBuf,
    },
}

#[derive(Args)]
struct Seeds {
    /// The first seed
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many seeds to try
    #[arg(long, default_value_t = 1000)]
    count: u64,
    /// How many of them share a run of a compiler
    #[arg(long, default_value_t = 200, value_parser = clap::value_parser!(u64).range(1..))]
    batch: u64,
}

impl Seeds {
    fn batches(&self) -> impl Iterator<Item = Range<u64>> {
        let (end, batch) = (self.seed.saturating_add(self.count), self.batch);
        (self.seed..end).step_by(batch as usize).map(move |start| start..end.min(start + batch))
    }
}

fn compare_executors(
    tools: &Toolchain,
    seeds: &Seeds,
    size: usize,
    executors: &[Executor],
) -> Result<()> {
    let mut tally = programs::Tally::default();
    for batch in seeds.batches() {
        let known = tally.faults.len();
        programs::hunt(tools, executors, batch, size, &mut tally)?;
        // One cause tends to show many times, and shrinking is slow.
        for (at, &(seed, fault)) in tally.faults[known..].iter().enumerate() {
            match at {
                0..2 => println!("{}", programs::explain(tools, seed, size, fault)?),
                _ => println!("seed {seed}: {fault:?}"),
            }
        }
        let programs::Tally { programs, lines, bytes, panics, faults } = &tally;
        let faults = faults.len();
        println!(
            "{programs} programs, {lines} lines, {bytes} bytes, {panics} panic: {faults} faults"
        );
    }
    ensure!(tally.faults.is_empty(), "there are faults");
    Ok(())
}

fn seek_planted(tools: &Toolchain, seeds: &Seeds) -> Result<()> {
    let mut missed = 0;
    for bug in &planted::BUGS {
        let found = planted::seek(tools, bug, seeds.batches())?;
        println!("{}: {}", bug.title, found.map_or("missed".into(), |it| format!("seed {it}")));
        missed += usize::from(found.is_none());
    }
    ensure!(missed == 0, "{missed} were missed");
    Ok(())
}

fn seek_holes(tools: &Toolchain, seeds: &Seeds) -> Result<()> {
    let mut tally = safety::Tally::default();
    seeds.batches().try_for_each(|batch| safety::hunt(tools, batch, &mut tally))?;
    let safety::Tally { programs, accepted, agreed: [both, neither], holes, laxer, stricter } =
        tally;
    let lists = [
        ("only rustc accepts", &stricter),
        ("only osier accepts", &laxer),
        ("the VM stops", &holes),
    ];
    for (title, list) in lists {
        list.iter().for_each(|text| println!("== {title}\n{text}"));
    }
    println!("{programs} programs, of which {accepted} have run");
    println!("both compilers accept {both} functions and refuse {neither}");
    lists.iter().for_each(|(title, list)| println!("{title} {}", list.len()));
    ensure!(holes.is_empty(), "there are holes");
    Ok(())
}

fn seek_crashes(
    tools: &Toolchain,
    seeds: &Seeds,
    kind: &str,
    goes_deep: bool,
    keep: &Path,
) -> Result<()> {
    let (corpus, mut tally) = (damage::Corpus::gather(kind)?, damage::Tally::default());
    let reader = (kind != "osr").then(|| damage::build_reader(tools)).transpose()?;
    for batch in seeds.batches() {
        let known = tally.faults.len();
        match &reader {
            Some(reader) => damage::hunt_in_documents(reader, &corpus, kind, batch, &mut tally)?,
            None => damage::hunt_in_sources(tools, &corpus, batch, goes_deep, &mut tally)?,
        }
        for damage::Fault { seed, what } in &tally.faults[known..] {
            let file = keep.join(format!("m{seed}.{kind}"));
            fs::create_dir_all(keep)?;
            fs::write(&file, corpus.mutant(*seed))?;
            println!("{}: {what}", file.display());
        }
        let damage::Tally { inputs, parsed, accepted, run, faults } = &tally;
        let faults = faults.len();
        println!("{inputs} inputs, {parsed} parse, {accepted} built, {run} run: {faults} faults");
    }
    ensure!(tally.faults.is_empty(), "there are faults");
    Ok(())
}

fn main() -> Result<()> {
    let Options { tools, search } = Options::parse();
    match search {
        Search::Programs { seeds, size, print: true, .. } => {
            let all = seeds.batches().flatten();
            all.for_each(|seed| println!("{}", shrink::plain(&programs::program(seed, size))));
            Ok(())
        }
        Search::Damage { seeds, kind, deep, keep } => {
            seek_crashes(&tools, &seeds, &kind, deep, &keep)
        }
        Search::Planted { seeds } => seek_planted(&tools, &seeds),
        Search::Safety { seeds } => seek_holes(&tools, &seeds),
        Search::Programs { seeds, size, executors, .. } => {
            compare_executors(&tools, &seeds, size, &executors)
        }
    }
}
