//! The pipeline: load, check, generate, link.

pub mod carried;
pub mod link;
pub mod load;

use std::path::{Path, PathBuf};

use anyhow::Context;
use inkwell::targets::TargetMachine;
use tempfile::TempDir;

use crate::diagnostic::Result;
use crate::support::join;
use crate::syntax::lexer::Lexer;
use crate::syntax::{parse_file, print};
use crate::types::Head;
use crate::{check, codegen, constant};

pub struct Job<'a> {
    pub file: &'a Path,
    pub std_root: PathBuf,
    pub needs_main: bool,
    /// Whether all of `std` that is loaded is checked, not only what the program reaches.
    pub checks_std: bool,
}

/// Where `std` is, and the temporary folder that holds it if it is the carried one.
pub fn std_root() -> anyhow::Result<(PathBuf, Option<TempDir>)> {
    if let Some(chosen) = std::env::var_os("OSIER_STD") {
        return Ok((chosen.into(), None));
    }
    let own = std::env::current_exe().context("cannot find the compiler's own file")?;
    let root = own.with_file_name("../lib/osier/std");
    if cfg!(feature = "sources") && !root.exists() {
        let folder = carried::unpack("stdlib")?;
        return Ok((folder.path().join("stdlib"), Some(folder)));
    }
    let missing = || format!("`std` is not at {}; set OSIER_STD", root.display());
    Ok((root.canonicalize().with_context(missing)?, None))
}

pub fn tokens(file: &Path) -> Result<String> {
    let start = load::read(file, String::new())?;
    let mut lexer = Lexer::new(&start.source().text, start, false);
    lexer.run()?;
    let lines = lexer.tokens.iter().map(|&(at, _, end)| {
        let (line, column) = at.line_and_column();
        format!(
            "{line}:{column} {:?}\n",
            &start.source().text[at.offset as usize..end.offset as usize]
        )
    });
    Ok(join(lines, ""))
}

pub fn syntax_tree(file: &Path) -> Result<String> {
    print::print(parse_file(load::read(file, String::new())?)?)
}

/// Checking includes generating, since some limits show only in instances.
pub fn compile(job: &Job, machine: &TargetMachine) -> Result<inkwell::module::Module<'static>> {
    let mut modules = load::load(job.file, &job.std_root)?;
    let root = modules[0];
    modules.retain(|module| !module.is_std || root.is_std || job.checks_std);
    modules.iter().try_for_each(|module| module.validate())?;
    let main = root.main()?;
    ensure!(main.is_some() || !job.needs_main, MissingMain, root.start, "this file has no `main`");
    let definitions: Vec<_> = modules.iter().flat_map(|module| module.definitions()).collect();
    for &definition in definitions.iter().filter(|definition| definition.has_body()) {
        check::definition(definition)?;
        if definition.is_constant_or_static() && definition.scope.parameters.is_empty() {
            constant::value_of(Head::Function(definition).alone(), definition.name.at)?;
        }
    }
    // Their intrinsics exist only in stage 1's compile time.
    modules.retain(|module| !["std.core.code", "std.core.reflection"].contains(&&*module.name));
    let generated: Vec<_> = modules.iter().flat_map(|module| module.definitions()).collect();
    codegen::generate(&generated, main, machine)
}
