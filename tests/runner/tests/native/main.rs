//! Tests of the native back end against the system's own tools: gcc, binutils, gdb and valgrind.
//! They use the compiler in `build/bin`.
mod calling_convention;
mod debugging;
mod encoder;
mod generated_programs;
mod libraries_for_c;
mod linking;
mod memory;
mod targets;

use runner::project::{Project, root};
use std::ops::Deref;
use std::process::{Command, Output};

/// A temporary folder in which programs are built and run.
struct Folder(Project);

impl Deref for Folder {
    type Target = Project;

    fn deref(&self) -> &Project {
        &self.0
    }
}

impl Folder {
    fn with_main(source: &str) -> Folder {
        Folder(Project::new(&[("main.osr", source)]))
    }

    /// The words of `line` are apart by spaces. The program `osier` is the one under test.
    fn command(&self, line: &str) -> Command {
        let mut words = line.split(' ');
        let mut command = match words.next().unwrap() {
            "osier" => Command::new(root().join("build/bin/osier")),
            local if local.starts_with("./") => Command::new(self.path(local)),
            tool => Command::new(tool),
        };
        command.args(words).current_dir(self.folder.path());
        command.env("OSIER_CACHE", self.path("cache")).env("LC_ALL", "C.UTF-8");
        command.env("LIBRARY_PATH", self.folder.path()).env("LD_LIBRARY_PATH", self.folder.path());
        command.env_remove("OSIER_BACKTRACE");
        command
    }

    /// Returns the output of a command that must succeed.
    #[track_caller]
    fn run(&self, line: &str) -> String {
        finish(&mut self.command(line), 0).0
    }

    /// Returns the errors of a command that must end with this status.
    #[track_caller]
    fn fail(&self, line: &str, status: i32) -> String {
        finish(&mut self.command(line), status).1
    }
}

#[track_caller]
fn finish(command: &mut Command, expected: i32) -> (String, String) {
    let outcome = command.output();
    let Output { status, stdout, stderr } =
        outcome.unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8_lossy(&bytes).into());
    assert_eq!(status.code(), Some(expected), "{command:?}\n{stdout}{stderr}");
    (stdout, stderr)
}

/// Each part must come after the one before it.
#[track_caller]
fn assert_in_order(text: &str, parts: &[&str]) {
    let mut rest = text;
    for part in parts {
        let Some((_, after)) = rest.split_once(part) else {
            panic!("{part:?} is missing from its place in\n{text}");
        };
        rest = after;
    }
}

/// A xorshift generator, which gives the same numbers everywhere.
struct Random(u64);

impl Random {
    fn new(seed: u64) -> Random {
        Random((seed + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }

    fn bits(&mut self) -> u64 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        self.0
    }

    fn below(&mut self, limit: usize) -> usize {
        (self.bits() >> 16) as usize % limit
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }
}

/// `OSIER_SEEDS` asks for a longer search than the usual one.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("OSIER_SEEDS").map_or(usual, |count| count.parse().unwrap())
}
