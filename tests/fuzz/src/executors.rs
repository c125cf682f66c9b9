//! The five ways to run a program, and the folders in which that is done.
use anyhow::{Context, Result};
use runner::process::{Outcome, run_within};
use runner::project::root;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{fs, io};
use tempfile::TempDir;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Executor {
    Native,
    Vm,
    Stage0,
    Llvm,
    Release,
}

/// The compilers under test.
#[derive(Clone, clap::Args)]
pub struct Toolchain {
    /// Stage 1
    #[arg(long, global = true, default_value_os_t = root().join("build/bin/osier"))]
    pub osier: PathBuf,
    /// Stage 0
    #[arg(long, global = true, default_value_os_t = root().join("build/bin/osier0"))]
    pub osier0: PathBuf,
    /// The standard library
    #[arg(long, global = true, default_value_os_t = root().join("stdlib"))]
    pub std: PathBuf,
}

impl Default for Toolchain {
    fn default() -> Toolchain {
        let [osier, osier0, std] =
            ["build/bin/osier", "build/bin/osier0", "stdlib"].map(|path| root().join(path));
        Toolchain { osier, osier0, std }
    }
}

/// A command that runs its arguments under caps on processor time, memory and the size of files.
pub fn capped(seconds: u32) -> Command {
    let mut command = Command::new("prlimit");
    command.arg(format!("--cpu={seconds}"));
    command.stdin(Stdio::null());
    command.args(["--data=6000000000", "--fsize=200000000", "--core=0"]);
    command
}

/// The cap on processor time ends a hang, whatever else the machine is doing.
pub fn run(command: &mut Command) -> Result<Outcome> {
    run_within(command, Duration::from_secs(3600))
}

/// A temporary folder in which the compilers work.
pub struct Bench<'a> {
    pub tools: &'a Toolchain,
    pub folder: TempDir,
    /// The processor time after which a process counts as hanging.
    pub seconds: u32,
}

impl<'a> Bench<'a> {
    pub fn new(tools: &'a Toolchain) -> io::Result<Bench<'a>> {
        Ok(Bench { tools, folder: tempfile::tempdir()?, seconds: 60 })
    }

    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) -> Result<()> {
        fs::write(self.folder.path().join(name), text).with_context(|| format!("writing {name}"))
    }

    pub fn command(&self, program: &Path) -> Result<Command> {
        let mut command = capped(self.seconds);
        command.arg(std::path::absolute(program)?);
        command.current_dir(&self.folder).env("OSIER_STD", std::path::absolute(&self.tools.std)?);
        command.envs([("OSIER_CACHE_LIMIT", "0"), ("OSIER_BACKTRACE", "0")]);
        Ok(command)
    }

    pub fn osier(&self, arguments: &[&str]) -> Result<Outcome> {
        // Each thread reserves a large stack, which counts against the cap.
        let mut command = self.command(&self.tools.osier)?;
        run(command.arg(arguments[0]).args(["-j", "1"]).args(&arguments[1..]))
    }

    /// Builds `main.osr`. The VM has nothing to build, so it checks.
    pub fn build(&self, executor: Executor) -> Result<Outcome> {
        let Toolchain { osier, osier0, .. } = self.tools;
        let (compiler, flags): (_, &[&str]) = match executor {
            Executor::Vm => return self.osier(&["check", "main.osr"]),
            Executor::Stage0 => (osier0, &[]),
            Executor::Native => (osier, &["-j1", "--backend", "native"]),
            Executor::Llvm => (osier, &["-j1", "--backend", "llvm"]),
            Executor::Release => (osier, &["-j1", "--release"]),
        };
        let mut command = self.command(compiler)?;
        run(command.args(["build", "main.osr", "-o", "out"]).args(flags).env("OSIER_VERIFY", "1"))
    }

    /// Runs what `build` has built last.
    pub fn run(&self, executor: Executor, argument: &str) -> Result<Outcome> {
        if executor == Executor::Vm {
            return self.osier(&["run", "--backend", "vm", "main.osr", "--", argument]);
        }
        run(capped(2).arg(self.folder.path().join("out")).arg(argument).env("OSIER_BACKTRACE", "0"))
    }

    /// Writes modules `p0`, `p1` and so on, and a `main` that evaluates `call` on each of them,
    /// from the one that its argument names.
    pub fn write_batch(&self, modules: &[String], call: &str) -> Result<()> {
        let (mut imports, mut calls) = (String::new(), String::new());
        for (at, text) in modules.iter().enumerate() {
            self.write(&format!("p{at}.osr"), text)?;
            imports += &format!("import p{at};\n");
            calls += &format!("    if first <= {at} {{ print(\"\\u{{1E}}\"); p{at}.{call}; }}\n");
        }
        let start = "let first: i64 = env.args()[1].parse().unwrap();\n    \
            let input = (env.args().len() as u64) *% 0x4F1B_BCDC_BFA5_3E0B;";
        self.write(
            "main.osr",
            format!("import std.env;\n{imports}\nfn main() {{\n    {start}\n{calls}}}\n"),
        )
    }

    /// What each of the `count` modules of the batch prints, and how it ends unless it returns.
    /// One that ends the process is followed by a new process for the rest.
    pub fn run_batch(&self, executor: Executor, count: usize) -> Result<Vec<Behaviour>> {
        let mut all: Vec<Behaviour> = Vec::new();
        while all.len() < count {
            let first = all.len();
            let Outcome { status, stdout, stderr } = self.run(executor, &first.to_string())?;
            let outputs = stdout.split('\u{1E}').skip(1);
            all.extend(outputs.map(|it| Behaviour { output: it.into(), failure: None }));
            if all.len() == first {
                all.push(Behaviour::default());
            }
            if !status.success() {
                // The VM's run prints warnings first.
                let is_report = |line: &&str| line.contains("panic:") || line.starts_with("error");
                let report = stderr.lines().find(is_report).unwrap_or_default();
                all.last_mut().expect("one was added").failure =
                    Some(format!("{status}: {report}"));
            }
        }
        Ok(all)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Behaviour {
    pub output: String,
    pub failure: Option<String>,
}
