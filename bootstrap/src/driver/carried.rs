//! The sources that `osier0` carries, and the installation of stage 1 from them.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use tempfile::TempDir;

/// Each file's path in the checkout, and its text.
const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/carried.rs"));

/// Writes the files whose paths start with `start` into a temporary folder.
pub fn unpack(start: &str) -> Result<TempDir> {
    let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
    for (name, text) in FILES.iter().filter(|file| file.0.starts_with(start)) {
        let path = folder.path().join(name);
        fs::create_dir_all(path.with_file_name(""))
            .and_then(|()| fs::write(&path, text))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(folder)
}

pub fn bootstrap(prefix: &Path) -> Result<()> {
    anyhow::ensure!(
        cfg!(feature = "sources"),
        "this osier0 was built without its feature `sources`"
    );
    let prefix = std::path::absolute(prefix).context("the prefix is no path")?;
    // A folder that cannot be written to is better found before the builds than after.
    fs::create_dir_all(&prefix)
        .and_then(|()| tempfile::tempfile_in(&prefix))
        .with_context(|| format!("cannot write to {}", prefix.display()))?;
    let checkout = unpack("")?;
    let step = |title: &str, command: &mut Command| {
        eprintln!("{title}");
        command.current_dir(&checkout).env("OSIER_STD", checkout.path().join("stdlib"));
        let status = command.status().with_context(|| format!("{title}: cannot start"))?;
        anyhow::ensure!(status.success(), "{title}: {status}");
        Ok(())
    };
    let (first, second) = (checkout.path().join("first"), checkout.path().join("second"));
    let mut stage_0 = Command::new(std::env::current_exe()?);
    step("building generation 1", stage_0.args(["build", "stage1", "-o"]).arg(&first))?;
    let mut stage_1 = Command::new(&first);
    step(
        "building generation 2",
        stage_1.args(["build", "stage1", "--release", "-o"]).arg(&second),
    )?;
    step("installing", Command::new("sh").arg("scripts/install").arg(&prefix).arg(&second))
}
