//! Runs a program with a time limit and gathers what it writes.
use anyhow::{Context, Result, bail};
use std::fs::File;
use std::io::{Read, Seek};
use std::process::{Command, ExitStatus};
use std::time::Duration;
use wait_timeout::ChildExt;

const TIME_LIMIT: Duration = Duration::from_secs(120);

pub struct Outcome {
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    /// Fails unless the program ended with this status.
    pub fn expect_status(self, expected: i32, what: &str) -> Result<Outcome> {
        if self.status.code() != Some(expected) {
            let (status, stderr) = (self.status, self.stderr.trim_end());
            bail!("{what} should end with status {expected}, but gave {status}\n{stderr}");
        }
        Ok(self)
    }
}

fn content(mut file: File) -> Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

pub fn run(command: &mut Command) -> Result<Outcome> {
    run_within(command, TIME_LIMIT)
}

pub fn run_within(command: &mut Command, limit: Duration) -> Result<Outcome> {
    // Unlike pipes, files need no reader while the time limit is watched.
    let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    let program = command.get_program().display().to_string();
    let mut child = command
        .stdout(stdout.try_clone()?)
        .stderr(stderr.try_clone()?)
        .spawn()
        .with_context(|| format!("cannot start {program}"))?;
    let Some(status) = child.wait_timeout(limit)? else {
        child.kill()?;
        child.wait()?;
        bail!("{program} did not end within {limit:?}");
    };
    Ok(Outcome { status, stdout: content(stdout)?, stderr: content(stderr)? })
}
