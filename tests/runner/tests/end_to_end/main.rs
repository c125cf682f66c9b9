//! Tests that need more than a case can say. They use the compilers in `build/bin`.
mod command_line;
mod foreign;
mod limits;
mod mutations;
mod streams;
mod verdicts;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use tempfile::TempDir;

fn bin() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../build/bin")
}

/// A temporary folder in which one compiler works.
struct Project {
    folder: TempDir,
    compiler: PathBuf,
}

impl Project {
    fn new(compiler: &str, main: impl AsRef<[u8]>) -> Project {
        let project =
            Project { folder: tempfile::tempdir().unwrap(), compiler: bin().join(compiler) };
        project.write("main.osr", main);
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn compiler(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(&self.compiler);
        command.args(arguments).current_dir(self.folder.path());
        command.env("OSIER_CACHE", self.path("cache")).env("OSIER_BACKTRACE", "0");
        command
    }

    /// Builds `main.osr` and returns the command that runs it.
    fn program(&self) -> Command {
        finish(&mut self.compiler(&["build", "main.osr", "-o", "out"]), 0);
        let mut program = Command::new(self.path("out"));
        program.env("OSIER_BACKTRACE", "0");
        program
    }
}

/// Runs a command that must end with this status, and returns its output and its errors.
#[track_caller]
fn finish(command: &mut Command, expected: i32) -> (String, String) {
    let Output { status, stdout, stderr } = command.output().expect("run scripts/bootstrap first");
    let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(status.code(), Some(expected), "{command:?}\n{stdout}{stderr}");
    (stdout, stderr)
}

#[track_caller]
fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is missing from {text:?}");
    }
}

/// Makes a test for each compiler from each function that takes a compiler's name.
macro_rules! with_both_compilers {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            #[test]
            fn stage0() {
                super::$test("osier0");
            }

            #[test]
            fn stage1() {
                super::$test("osier");
            }
        }
    )*};
}
use with_both_compilers;
