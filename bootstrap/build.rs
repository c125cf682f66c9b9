//! Generates the parser from `src/syntax/grammar.lalrpop`, and the table of carried sources.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

const CARRIED: [&str; 5] = ["stage1", "stdlib", "scripts/install", "LICENSE-APACHE", "LICENSE-MIT"];

fn list(root: &Path, name: &str, table: &mut String) -> Result<(), Box<dyn Error>> {
    let path = root.join(name);
    if !path.is_dir() {
        *table += &format!("({name:?}, include_str!({path:?})),\n");
        return Ok(());
    }
    let mut entries = fs::read_dir(path)?.collect::<Result<Vec<_>, _>>()?;
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        if entry.path().is_dir() || entry.path().extension().is_some_and(|it| it == "osr") {
            list(root, &format!("{name}/{}", entry.file_name().display()), table)?;
        }
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut table = String::new();
    if cfg!(feature = "sources") {
        for name in CARRIED {
            println!("cargo::rerun-if-changed=../{name}");
            list(&env::current_dir()?.join(".."), name, &mut table)?;
        }
    }
    fs::write(Path::new(&env::var("OUT_DIR")?).join("carried.rs"), format!("&[{table}]"))?;
    lalrpop::Configuration::new().emit_rerun_directives(true).set_in_dir("src").process()
}
