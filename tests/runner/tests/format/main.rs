//! Tests of `osier fmt`. They use the compiler in `build/bin`.
mod command_line;
mod pieces;
mod properties;
mod samples;

use runner::project::{Project, root};
use std::fs;
use std::io::Write;
use std::ops::Deref;
use std::process::{Command, Output, Stdio};

/// A temporary folder in which `osier` works.
struct Folder(Project);

impl Deref for Folder {
    type Target = Project;

    fn deref(&self) -> &Project {
        &self.0
    }
}

impl Folder {
    fn new() -> Folder {
        Folder(Project::new(&[]))
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn osier(&self, arguments: &[&str], input: &str) -> Output {
        let mut child = Command::new(root().join("build/bin/osier"))
            .args(arguments)
            .current_dir(self.folder.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .expect("run scripts/bootstrap first");
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        child.wait_with_output().unwrap()
    }

    /// Runs `osier fmt`, which must end with this status, and returns its output and its errors.
    #[track_caller]
    fn fmt(&self, arguments: &[&str], input: &str, expected: i32) -> (String, String) {
        let Output { status, stdout, stderr } = self.osier(&[&["fmt"], arguments].concat(), input);
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(status.code(), Some(expected), "{arguments:?}\n{stdout}{stderr}");
        (stdout, stderr)
    }

    /// `None` if the file does not parse.
    fn tree(&self, name: &str) -> Option<Vec<u8>> {
        let output = self.osier(&["build", name, "--emit", "ast"], "");
        output.status.success().then_some(output.stdout)
    }
}

#[track_caller]
fn formatted(source: &str) -> String {
    Folder::new().fmt(&["-"], source, 0).0
}
