//! Turns LLVM IR into an executable.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, anyhow};
use inkwell::OptimizationLevel;
use inkwell::module::Module;
use inkwell::passes::PassBuilderOptions;
use inkwell::targets::{
    CodeModel, FileType, InitializationConfig, RelocMode, Target, TargetMachine, TargetTriple,
};

/// A file that is removed when this is dropped.
pub struct Scratch(pub PathBuf);

impl Scratch {
    /// Creates a new file beside `path`, where it can be renamed to that.
    pub fn beside(path: &Path, extension: &str) -> Result<Scratch> {
        let mut name = std::path::absolute(path)?.into_os_string();
        name.push(format!(".{}.{extension}", std::process::id()));
        std::fs::File::create_new(&name)
            .with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Scratch(name.into()))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        _ = std::fs::remove_file(&self.0);
    }
}

pub fn machine(release: bool) -> Result<TargetMachine> {
    Target::initialize_x86(&InitializationConfig::default());
    let triple = TargetTriple::create("x86_64-pc-linux-gnu");
    let level = if release { OptimizationLevel::Default } else { OptimizationLevel::None };
    let target = Target::from_triple(&triple).map_err(|error| anyhow!("{error}"))?;
    let machine = target.create_target_machine(
        &triple,
        "x86-64",
        "",
        level,
        RelocMode::PIC,
        CodeModel::Default,
    );
    machine.context("this LLVM cannot generate code for x86-64")
}

pub fn optimize(module: &Module, machine: &TargetMachine, release: bool) -> Result<()> {
    module
        .verify()
        .map_err(|error| anyhow!("osier0 generated invalid IR:\n{}", error.to_string()))?;
    let options = PassBuilderOptions::create();
    options.set_loop_vectorization(release);
    options.set_loop_slp_vectorization(release);
    let passes = if release { "default<O2>" } else { "globaldce" };
    module.run_passes(passes, machine, options).map_err(|error| anyhow!("{error}"))
}

fn clang() -> Result<PathBuf> {
    if let Some(chosen) = std::env::var_os("OSIER_CLANG") {
        return Ok(chosen.into());
    }
    let folders: Vec<_> =
        std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).collect();
    for name in ["clang-22", "clang-21", "clang-20", "clang-19", "clang"] {
        if let Some(found) = folders.iter().map(|folder| folder.join(name)).find(|it| it.is_file())
        {
            return Ok(found);
        }
    }
    anyhow::bail!("clang is needed to link; install clang 19 to 22, or set OSIER_CLANG")
}

/// Replaces `output` only once the new executable is complete.
pub fn link(
    module: &Module,
    machine: &TargetMachine,
    output: &Path,
    libraries: &[String],
) -> Result<()> {
    anyhow::ensure!(
        cfg!(all(target_arch = "x86_64", target_os = "linux")),
        "osier0 builds only on x86-64 Linux"
    );
    let clang = clang()?;
    let (object, executable) = (Scratch::beside(output, "o")?, Scratch::beside(output, "new")?);
    let code = machine
        .write_to_memory_buffer(module, FileType::Object)
        .map_err(|error| anyhow!("{error}"))?;
    std::fs::write(&object.0, code.as_slice())
        .with_context(|| format!("cannot write {}", object.0.display()))?;
    let mut command = Command::new(&clang);
    command.arg(&object.0).arg("-o").arg(&executable.0);
    command.args(libraries.iter().map(|library| format!("-l{library}"))).arg("-lm");
    let status =
        command.status().with_context(|| format!("cannot run clang as {}", clang.display()))?;
    anyhow::ensure!(status.success(), "linking with {} failed", clang.display());
    std::fs::rename(&executable.0, output)
        .with_context(|| format!("cannot write {}", output.display()))
}
