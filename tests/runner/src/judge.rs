//! Takes one case through the compilers, and compares them with it and with each other.
use anyhow::{Context, Result, bail, ensure};
use runner::case::{Case, Verdict};
use runner::process::{Outcome, run};
use serde_json::Value;
use similar::TextDiff;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};

const PANIC_STATUS: i32 = 101;

/// The flags of each build by `osier`. `osier0` makes only the first.
const BUILDS: [&[&str]; 3] = [&[], &["--backend", "llvm"], &["--release"]];

/// How the C functions behind threads, processes and sockets start.
const BEYOND_THE_VM: [&str; 5] = ["pthread_", "posix_spawn", "pipe2", "socket", "getaddrinfo"];

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Stage {
    Osier0,
    Osier,
}

impl Stage {
    fn name(self) -> &'static str {
        match self {
            Stage::Osier0 => "osier0",
            Stage::Osier => "osier",
        }
    }
}

pub struct Judge {
    /// The folder of the compilers.
    pub bin: PathBuf,
    pub only: Option<Stage>,
    pub skips_llvm: bool,
    pub valgrind: bool,
    pub bless: bool,
    pub target: Option<String>,
    /// How many cases have turned out to need what the target lacks.
    pub beyond_target: AtomicUsize,
}

/// What both compilers must agree on.
#[derive(PartialEq)]
struct FirstError {
    kind: String,
    code: String,
    file: PathBuf,
    line: u64,
}

impl FirstError {
    fn find(json_lines: &str) -> Result<FirstError> {
        for line in json_lines.lines() {
            let item: Value =
                serde_json::from_str(line).with_context(|| format!("not JSON: {line}"))?;
            let text = |key: &str| item[key].as_str().unwrap_or_default().to_string();
            if text("severity") == "error" {
                return Ok(FirstError {
                    kind: text("kind"),
                    code: text("code"),
                    file: fs::canonicalize(text("file")).unwrap_or_default(),
                    line: item["line"].as_u64().unwrap_or(0),
                });
            }
        }
        bail!("no error is reported")
    }

    fn describe(&self) -> String {
        let (kind, code, file, line) = (&self.kind, &self.code, self.file.display(), self.line);
        format!("{kind} {code} at {file}:{line}\n")
    }
}

fn ensure_same(what: &str, old: (&str, &str), new: (&str, &str)) -> Result<()> {
    ensure!(
        old.1 == new.1,
        "{what} differs\n{}",
        TextDiff::from_lines(old.1, new.1).unified_diff().header(old.0, new.0)
    );
    Ok(())
}

/// Fails unless all labelled texts are the same.
fn ensure_agreement<L: AsRef<str>>(what: &str, texts: &[(L, String)]) -> Result<()> {
    texts.windows(2).try_for_each(|pair| {
        let [old, new] = [&pair[0], &pair[1]].map(|(label, text)| (label.as_ref(), text.as_str()));
        ensure_same(what, old, new)
    })
}

impl Judge {
    /// The stages that take part in a case. It is left out if there is none.
    pub fn stages(&self, case: &Case) -> Vec<Stage> {
        [Stage::Osier0, Stage::Osier]
            .into_iter()
            .filter(|stage| self.only.is_none_or(|only| only == *stage))
            .filter(|stage| {
                *stage == Stage::Osier || case.verdict.is_core() && !case.needs_compile_time()
            })
            .collect()
    }

    pub fn judge(&self, case: &Case) -> Result<()> {
        let scratch = tempfile::tempdir()?;
        let trial = Trial { judge: self, case, scratch: scratch.path() };
        if let Some(target) = &self.target {
            return trial.compare_on(target);
        }
        match &case.verdict {
            Verdict::Error { kind, code } => {
                trial.compare_errors(kind, code.as_deref())?;
                if kind == "syntax" || kind == "limit" {
                    // The error may be the parser's, and then there is no tree.
                    return Ok(());
                }
            }
            Verdict::Run | Verdict::Panic => {
                trial.compare_behaviour()?;
                if case.needs_compile_time() && self.only.is_none() {
                    trial.first_error(Stage::Osier0, "comptime", None).context("osier0")?;
                }
            }
        }
        trial.compare_trees()
    }
}

struct Trial<'a> {
    judge: &'a Judge,
    case: &'a Case,
    scratch: &'a Path,
}

impl Trial<'_> {
    fn compiler(&self, stage: Stage, action: &str) -> Command {
        let mut command = Command::new(self.judge.bin.join(stage.name()));
        command.arg(action).arg(&self.case.source);
        command.env("OSIER_CACHE", self.scratch.join("cache"));
        command.env("OSIER_VERIFY", "1").stdin(Stdio::null());
        command
    }

    fn compare_trees(&self) -> Result<()> {
        if self.judge.only.is_some() {
            return Ok(());
        }
        let mut trees = Vec::new();
        for stage in [Stage::Osier0, Stage::Osier] {
            let outcome = run(self.compiler(stage, "build").args(["--emit", "ast"]))?;
            let what = format!("{} --emit ast", stage.name());
            trees.push((stage.name(), outcome.expect_status(0, &what)?.stdout));
        }
        ensure_agreement("the syntax tree", &trees)
    }

    fn first_error(&self, stage: Stage, kind: &str, code: Option<&str>) -> Result<FirstError> {
        let outcome = run(self.compiler(stage, "check").args(["--format", "json"]))?;
        let report = outcome.expect_status(1, "check")?.stdout;
        let error = FirstError::find(&report)?;
        ensure!(
            error.kind == kind && code.is_none_or(|code| error.code == code),
            "expected the error {kind} {}, but got\n{report}",
            code.unwrap_or("of any code")
        );
        if let Some(mark) = &self.case.mark {
            ensure!(
                error.line == mark.line && error.file == fs::canonicalize(&mark.file)?,
                "expected the error at {}:{}, but got\n{report}",
                mark.file.display(),
                mark.line
            );
        }
        Ok(error)
    }

    fn compare_errors(&self, kind: &str, code: Option<&str>) -> Result<()> {
        let mut errors = Vec::new();
        for stage in self.judge.stages(self.case) {
            let error = self.first_error(stage, kind, code).context(stage.name())?;
            errors.push((stage.name(), error.describe()));
        }
        ensure_agreement("the first error", &errors)
    }

    fn compare_behaviour(&self) -> Result<()> {
        let (mut outputs, mut complaints) = (Vec::new(), Vec::new());
        for stage in self.judge.stages(self.case) {
            let count =
                if stage == Stage::Osier && !self.judge.skips_llvm { BUILDS.len() } else { 1 };
            for flags in &BUILDS[..count] {
                let label = [&[stage.name()], *flags].concat().join(" ");
                let outcome = self.build_and_run(stage, flags).context(label.clone())?;
                outputs.push((label.clone(), outcome.stdout));
                complaints.push((label, outcome.stderr));
            }
        }
        if !self.judge.valgrind
            && !self.judge.skips_llvm
            && self.judge.stages(self.case).contains(&Stage::Osier)
            && let Some(outcome) = self.interpret().context("osier --backend vm")?
        {
            outputs.push(("the VM".to_string(), outcome.stdout));
            complaints.push(("the VM".to_string(), outcome.stderr));
        }
        ensure_agreement("standard output", &outputs)?;
        ensure_agreement("standard error", &complaints)?;
        if self.case.companion("err").exists() {
            self.compare_with_file("standard error", "err", &complaints[0].1)?;
        }
        self.compare_with_file("standard output", "out", &outputs[0].1)
    }

    /// Only this step blesses, after all verdicts and all comparisons of the builds have held.
    fn compare_with_file(&self, what: &str, extension: &str, actual: &str) -> Result<()> {
        let file = self.case.companion(extension);
        let expected = if file.exists() {
            String::from_utf8_lossy(&fs::read(&file)?).into_owned()
        } else {
            String::new()
        };
        if self.judge.bless && expected != actual {
            println!("blessed {}", file.display());
            return Ok(fs::write(file, actual)?);
        }
        ensure_same(what, ("expected", &expected), ("actual", actual))
    }

    fn compare_on(&self, target: &str) -> Result<()> {
        let is_wasi = target.ends_with("wasi");
        let needs_linux = is_wasi && self.case.mentions(LINUX_MARK)?;
        for flags in [&["--target", target][..], &["--target", target, "--release"]] {
            let outcome = if needs_linux { None } else { Some(self.osier_run(flags)?) };
            let Some(outcome) = outcome.filter(|it| !is_wasi || !needs_more_than_wasi(&it.stderr))
            else {
                self.judge.beyond_target.fetch_add(1, Ordering::Relaxed);
                return Ok(());
            };
            let outcome = self.expect_ending(outcome).context(flags.join(" "))?;
            if self.case.companion("err").exists() {
                self.compare_with_file("standard error", "err", &outcome.stderr)?;
            }
            self.compare_with_file("standard output", "out", &outcome.stdout)?;
        }
        Ok(())
    }

    /// The outcome is without the compiler's warnings.
    fn osier_run(&self, flags: &[&str]) -> Result<Outcome> {
        let folder = tempfile::tempdir_in(self.scratch)?;
        let osier = fs::canonicalize(self.judge.bin.join("osier"))?;
        let source = fs::canonicalize(&self.case.source)?;
        let command = |action: &str| {
            let mut command = Command::new(&osier);
            command.arg(action).arg(&source).current_dir(folder.path());
            command.env("OSIER_CACHE", self.scratch.join("cache")).env("OSIER_BACKTRACE", "0");
            command.env("OSIER_VERIFY", "1");
            command
        };
        let input = File::open(self.case.companion("in")).map_or(Stdio::null(), Stdio::from);
        let mut outcome = run(command("run").args(flags).stdin(input))?;
        if outcome.stderr.contains("warning[") {
            let warnings = run(&mut command("check"))?.stderr;
            outcome.stderr = outcome.stderr.replacen(&warnings, "", 1);
        }
        Ok(outcome)
    }

    fn expect_ending(&self, outcome: Outcome) -> Result<Outcome> {
        let panics = self.case.verdict == Verdict::Panic;
        let outcome =
            outcome.expect_status(if panics { PANIC_STATUS } else { 0 }, "the program")?;
        ensure!(!panics || outcome.stderr.contains("panic"), "the program does not report a panic");
        Ok(outcome)
    }

    /// `None` if the case needs threads, processes, sockets or C functions of its own.
    fn interpret(&self) -> Result<Option<Outcome>> {
        let outcome = self.osier_run(&["--backend", "vm"])?;
        if let Some((_, rest)) = outcome.stderr.split_once("the VM cannot call the C function `") {
            let name = rest.split('`').next().unwrap_or_default();
            let is_own = self.case.mentions(&format!("fn {name}("))?
                || self.case.mentions(&format!("@symbol(\"{name}\")"))?;
            if is_own || BEYOND_THE_VM.iter().any(|start| name.starts_with(start)) {
                return Ok(None);
            }
        }
        self.expect_ending(outcome).map(Some)
    }

    fn build_and_run(&self, stage: Stage, flags: &[&str]) -> Result<Outcome> {
        let folder = tempfile::tempdir_in(self.scratch)?;
        let (program, log) = (self.scratch.join("case"), self.scratch.join("valgrind"));
        let mut build = self.compiler(stage, "build");
        run(build.args(flags).arg("-o").arg(&program))?.expect_status(0, "the build")?;

        let panics = self.case.verdict == Verdict::Panic;
        let mut command = if self.judge.valgrind {
            under_valgrind(&program, &log, !panics)
        } else {
            Command::new(&program)
        };
        let input = File::open(self.case.companion("in")).map_or(Stdio::null(), Stdio::from);
        command.env("OSIER_BACKTRACE", "0");
        let outcome = run(command.current_dir(folder.path()).stdin(input))?;
        if self.judge.valgrind {
            let findings = fs::read_to_string(log)?;
            // Valgrind also comments on a stack that cannot grow, which is no invalid access.
            let is_clean = !findings.contains(FINDING_MARK);
            ensure!(is_clean, "valgrind reports\n{findings}");
        }
        self.expect_ending(outcome)
    }
}

/// Whether the linker has missed a function for threads, processes or sockets.
fn needs_more_than_wasi(complaint: &str) -> bool {
    complaint.starts_with("error: no library defines the C function")
        && BEYOND_THE_VM.iter().any(|start| complaint.contains(&format!("`{start}")))
}

/// Starts the line on which a case says what it needs that WASI lacks.
const LINUX_MARK: &str = "//! Needs Linux:";

const FINDING_MARK: &str = "FINDING";

/// A panic drops nothing, so only a program that ends normally is checked for leaks.
fn under_valgrind(program: &Path, log: &Path, checks_leaks: bool) -> Command {
    let mut command = Command::new("valgrind");
    command.args(["--quiet", "--child-silent-after-fork=yes"]);
    command.arg(format!("--error-markers={FINDING_MARK}"));
    command.arg(format!("--log-file={}", log.display()));
    if checks_leaks {
        command.args(["--leak-check=full", "--show-leak-kinds=all"]);
        command.arg("--errors-for-leak-kinds=all");
    }
    command.arg(program);
    command
}
