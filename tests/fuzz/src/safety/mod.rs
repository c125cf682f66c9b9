//! The hunt for holes in safety. `osier check` and rustc judge each generated function. The lines
//! that Osier refuses are then made harmless, round by round, and what it accepts runs in the VM.
mod generator;
mod signature;

use crate::executors::{Bench, Executor, Toolchain, run};
use anyhow::{Result, ensure};
use generator::{Function, program};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::process::Command;

const ROUNDS: usize = 6;
const NAMES: &str = "Context, Guard, Holder, Pair, Shared, Text, Token, View, Wrap, apply, assign, \
    fresh, keep, later, leak, lend, no, read, renew, same, second, yes";

#[derive(Default)]
pub struct Tally {
    pub programs: usize,
    /// Those that were accepted in the end, and have run.
    pub accepted: usize,
    /// Distinct functions that both compilers have accepted, and that both have refused.
    pub agreed: [usize; 2],
    /// Accepted programs that the VM has stopped.
    pub holes: Vec<String>,
    /// Functions that only Osier accepts.
    pub laxer: Vec<String>,
    /// Functions that only rustc accepts.
    pub stricter: Vec<String>,
}

/// The messages of errors, by module and line.
type Errors = BTreeMap<(usize, usize), String>;

/// Both languages have each part of a module on the same line, after one line of imports.
fn text(functions: &[Function], is_rust: bool) -> String {
    let mut text = format!(
        "use std::mem; use std::rc::Rc; use std::cell::{{Cell, RefCell}}; \
        use {}views::{{{NAMES}}};\n",
        if is_rust { "crate::" } else { "" }
    );
    for Function { signature, lines } in functions {
        text += &if is_rust { signature.in_rust() } else { signature.in_osier() };
        text += " {";
        // A parameter that Osier assigns to has lifetimes of its own, as a variable has.
        let count = if is_rust { signature.parameters.len() } else { 0 };
        text.extend((0..count).map(|at| format!(" let mut p{at} = p{at};")));
        text += "\n";
        text.extend(lines.iter().map(|line| format!("{}\n", line.text)));
        text += "}\n";
    }
    match is_rust {
        true => text.replace("defer ", "").replace("<dyn Text>", "<dyn Text + 'static>"),
        false => text.replace("use ", "import ").replace("::", ".").replace("let mut", "var"),
    }
}

/// The lines of each function, from its signature to its closing brace.
fn extents(functions: &[Function]) -> impl Iterator<Item = Range<usize>> {
    functions.iter().scan(2, |next, function| {
        let start = std::mem::replace(next, *next + function.lines.len() + 2);
        Some(start..*next)
    })
}

fn note(errors: &mut Errors, file: &Value, line: &Value, message: String) -> Result<()> {
    let digits = file.as_str().and_then(|it| it.strip_prefix('p')?.split('.').next()?.parse().ok());
    ensure!(
        digits.is_some(),
        "an error outside the generated modules, in {file}:{line}: {message}"
    );
    errors.insert((digits.unwrap_or_default(), line.as_u64().unwrap_or(0) as usize), message);
    Ok(())
}

fn osier_errors(bench: &Bench, modules: &[String]) -> Result<Errors> {
    bench.write_batch(modules, "run()")?;
    let outcome = bench.osier(&["check", "main.osr", "--format", "json"])?;
    ensure!(matches!(outcome.status.code(), Some(0 | 1)), "osier check: {}", outcome.stderr);
    let mut errors = Errors::new();
    for line in outcome.stdout.lines() {
        let found: Value = serde_json::from_str(line)?;
        if found["severity"] == "error" {
            let message = format!("{}: {}", found["code"], found["message"]);
            note(&mut errors, &found["file"], &found["line"], message)?;
        }
    }
    Ok(errors)
}

fn rust_errors(bench: &Bench, programs: &[Vec<Function>]) -> Result<Errors> {
    let mut root = "mod views;\n".to_string();
    for (at, functions) in programs.iter().enumerate() {
        bench.write(&format!("p{at}.rs"), text(functions, true))?;
        root += &format!("mod p{at};\n");
    }
    bench.write("lib.rs", root)?;
    let mut rustc = Command::new("rustc");
    rustc.args(["lib.rs", "--crate-type=lib", "--edition=2024", "--emit=metadata", "-Awarnings"]);
    let outcome = run(rustc.arg("--error-format=json").current_dir(&bench.folder))?;
    let mut errors = Errors::new();
    for line in outcome.stderr.lines() {
        let found: Value = serde_json::from_str(line)?;
        let spans = found["spans"].as_array().into_iter().flatten();
        if let Some(span) = spans.into_iter().find(|span| span["is_primary"] == true) {
            note(
                &mut errors,
                &span["file_name"],
                &span["line_start"],
                found["message"].to_string(),
            )?;
        }
    }
    Ok(errors)
}

/// Compares the verdicts on each function that `seen` does not hold yet.
fn compare(
    programs: &[Vec<Function>],
    errors: [&Errors; 2],
    seen: &mut BTreeSet<String>,
    tally: &mut Tally,
) {
    for (at, functions) in programs.iter().enumerate() {
        for (index, lines) in extents(functions).enumerate() {
            let shown = text(&functions[..=index], false);
            let own = shown.lines().skip(lines.start - 1).collect::<Vec<_>>().join("\n");
            if own.contains("defer") || !seen.insert(own) {
                continue;
            }
            let first = errors.map(|it| it.range((at, lines.start)..(at, lines.end)).next());
            match first {
                [None, None] => tally.agreed[0] += 1,
                [Some(_), Some(_)] => tally.agreed[1] += 1,
                [None, Some(((_, line), it))] => {
                    tally.laxer.push(format!("{shown}line {line}: {it}"))
                }
                [Some(((_, line), it)), None] => {
                    tally.stricter.push(format!("{shown}line {line}: {it}"))
                }
            }
        }
    }
}

/// Makes the refused lines harmless. Returns whether that has changed any.
fn repair(functions: &mut [Function], at: usize, errors: &Errors) -> bool {
    let mut has_changed = false;
    let extents: Vec<_> = extents(functions).collect();
    for (function, lines) in functions.iter_mut().zip(extents) {
        for ((_, number), _) in errors.range((at, lines.start + 1)..(at, lines.end - 1)) {
            let line = &mut function.lines[number - lines.start - 1];
            if let Some(harmless) = line.harmless.take() {
                (line.text, has_changed) = (harmless, true);
            }
        }
    }
    has_changed
}

pub fn hunt(tools: &Toolchain, seeds: Range<u64>, tally: &mut Tally) -> Result<()> {
    let bench = Bench::new(tools)?;
    bench.write("views.osr", include_str!("../../support/views.osr"))?;
    bench.write("views.rs", include_str!("../../support/views.rs"))?;
    let mut programs: Vec<_> = seeds.map(program).collect();
    tally.programs += programs.len();
    let (mut accepted, mut seen) = (Vec::new(), BTreeSet::new());
    for _ in 0..ROUNDS {
        let modules: Vec<_> = programs.iter().map(|it| text(it, false)).collect();
        let errors = osier_errors(&bench, &modules)?;
        compare(&programs, [&errors, &rust_errors(&bench, &programs)?], &mut seen, tally);
        let mut modules = modules.into_iter().enumerate();
        programs.retain_mut(|functions| {
            let (at, module) = modules.next().expect("one for each program");
            if errors.range((at, 0)..(at + 1, 0)).next().is_none() {
                accepted.push(module);
            }
            repair(functions, at, &errors)
        });
    }
    tally.accepted += accepted.len();
    bench.write_batch(&accepted, "run()")?;
    for (module, behaviour) in accepted.iter().zip(bench.run_batch(Executor::Vm, accepted.len())?) {
        // A `RefCell` that is in use panics, which is safe.
        let failure = behaviour.failure.filter(|it| !it.contains("borrowed"));
        tally.holes.extend(failure.map(|failure| format!("{module}{failure}")));
    }
    Ok(())
}
