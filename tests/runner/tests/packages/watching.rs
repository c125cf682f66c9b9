//! `--watch`, and the progress that a terminal shows.
use crate::three_packages;
use runner::project::Project;
use std::fs::{self, File};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

struct Watcher<'a> {
    project: &'a Project,
    child: Child,
    seen: usize,
}

impl Watcher<'_> {
    fn start<'a>(project: &'a Project, arguments: &[&str]) -> Watcher<'a> {
        let log = File::create(project.path("log")).unwrap();
        let mut command = project.command(arguments);
        command.arg("--watch").stdout(log.try_clone().unwrap()).stderr(log).stdin(Stdio::null());
        Watcher { project, child: command.spawn().unwrap(), seen: 0 }
    }

    #[track_caller]
    fn await_text(&mut self, text: &str) {
        let start = Instant::now();
        loop {
            let log = fs::read_to_string(self.project.path("log")).unwrap();
            if let Some(at) = log[self.seen..].find(text) {
                return self.seen += at + text.len();
            }
            assert!(start.elapsed().as_secs() < 60, "no {text:?} in:\n{log}");
            sleep(Duration::from_millis(10));
        }
    }
}

impl Drop for Watcher<'_> {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

#[test]
fn each_command_is_repeated_when_an_input_changes() {
    for command in ["build", "run", "check", "test"] {
        let project = three_packages();
        let mut watcher = Watcher::start(&project, &[command, "app"]);
        watcher.await_text("[done;");
        project.replace("units/src/lib.osr", "pub fn", "import missing;\npub fn");
        watcher.await_text("unknown-module");
        watcher.await_text("[failed;");
        project.write("units/src/missing.osr", "");
        watcher.await_text("[done;");
        project.replace("geo/osier.toml", "name", "nmae");
        watcher.await_text("`nmae` is not a key");
        watcher.await_text("[failed;");
        project.replace("geo/osier.toml", "nmae", "name");
        watcher.await_text("[done;");
    }
}

#[test]
fn a_program_that_still_runs_is_started_again() {
    let main = "import std.thread;\nimport std.time.{Duration};
        fn main() { eprintln(\"one\"); thread.sleep(Duration.from_secs(100)); }";
    let project = Project::new(&[("main.osr", main)]);
    let mut watcher = Watcher::start(&project, &["run"]);
    watcher.await_text("one\n");
    project.write("main.osr", "fn main() { eprintln(\"two\"); }");
    watcher.await_text("two\n[done;");
}

#[test]
fn only_a_terminal_shows_progress() {
    let slow = "import std.thread;\nimport std.time.{Duration};
        test \"slow\" { thread.sleep(Duration.from_secs(2)); }";
    let project = Project::new(&[("main.osr", slow)]);
    assert_eq!(crate::expect(&project, "test", 0), "1 passed, 0 failed\n");
    let mut script = Command::new("script");
    script.args(["-qec", "\"$OSIER\" test", "/dev/null"]).current_dir(project.path(""));
    script.env("OSIER", &project.compiler).env("OSIER_STD", &project.std);
    let output = script.env("OSIER_CACHE", project.path("cache")).output().unwrap();
    let screen = String::from_utf8(output.stdout).unwrap();
    assert!(screen.ends_with(" s  running the tests\r\x1b[K1 passed, 0 failed\r\n"), "{screen:?}");
}
