//! Finds, reads and declares the files of a program and of `std`.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use crate::diagnostic::Result;
use crate::items::{Module, declare, program};
use crate::source::{self, Position};
use crate::support::{Id, Map, join};
use crate::syntax::ast::{self, Import, ItemKind, Word};
use crate::syntax::{parse_file, print};

#[derive(Clone)]
struct Package {
    root: PathBuf,
    is_std: bool,
}

struct Loader {
    std: Package,
    modules: Vec<Id<Module>>,
    by_path: Map<(bool, PathBuf), Id<Module>>,
    /// Files whose imports have yet to be followed.
    waiting: VecDeque<(Id<Module>, &'static ast::File, Package)>,
}

/// Reads a file, which panics will call `name`, and gives its first position.
pub fn read(path: &Path, name: String) -> Result<Position> {
    let shown = path.display().to_string();
    let bytes = match std::fs::read(path) {
        Ok(bytes) => bytes,
        Err(error) => {
            bail!(UnreadableFile, source::add(shown, name, ""), "cannot read this file: {error}")
        }
    };
    if let [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0, 1..=0xff, 0, ..] | [1..=0xff, 0, _, 0, ..] =
        bytes[..]
    {
        let start = source::add(shown, name, "");
        bail!(InvalidEncoding, start, "this file is in UTF-16; save it as UTF-8")
    }
    let first = bytes.utf8_chunks().next();
    let start = source::add(shown, name, first.as_ref().map_or("", |chunk| chunk.valid()));
    let end = start.with_offset(start.source().text.len());
    ensure!(
        first.is_none_or(|chunk| chunk.invalid().is_empty()),
        InvalidEncoding,
        end,
        "this is not valid UTF-8; if the file is in Latin-1 or the like, save it as UTF-8"
    );
    Ok(start)
}

/// The file that a path on the command line stands for.
pub fn main_file(path: &Path) -> PathBuf {
    match (path.is_dir(), path.join("osier.toml").exists()) {
        (true, true) => path.join("src/main.osr"),
        (true, false) => path.join("main.osr"),
        (false, _) => path.into(),
    }
}

/// Loads a file and all that it needs. Its module comes first.
pub fn load(file: &Path, std_root: &Path) -> Result<Vec<Id<Module>>> {
    let std = Package { root: std_root.into(), is_std: true };
    let (package, relative) = locate(file, &std);
    let (modules, by_path, waiting) = Default::default();
    let mut loader = Loader { std: std.clone(), modules, by_path, waiting };
    loader.module(&package, relative)?;
    loader.follow_imports()?;
    _ = program().prelude.set(loader.module(&std, "prelude.osr".into())?);
    _ = program().lang.set(loader.module(&std, "core/lang.osr".into())?);
    loader.follow_imports()?;
    declare::connect(&loader.modules)?;
    Ok(loader.modules)
}

/// A file's package, and its path in it.
fn locate(file: &Path, std: &Package) -> (Package, PathBuf) {
    if let (Ok(file), Ok(root)) = (file.canonicalize(), std.root.canonicalize())
        && let Ok(relative) = file.strip_prefix(root)
    {
        return (std.clone(), relative.into());
    }
    let is_root =
        |folder: &&Path| folder.ends_with("src") && folder.with_file_name("osier.toml").exists();
    let root = file.ancestors().skip(1).find(is_root).or(file.parent()).unwrap_or(Path::new(""));
    (Package { root: root.into(), is_std: false }, file.strip_prefix(root).unwrap_or(file).into())
}

impl Loader {
    fn module(&mut self, package: &Package, relative: PathBuf) -> Result<Id<Module>> {
        if let Some(&module) = self.by_path.get(&(package.is_std, relative.clone())) {
            return Ok(module);
        }
        let named = Path::new(if package.is_std { "std" } else { "" }).join(&relative);
        let path = package.root.join(&relative);
        let variant = path.with_extension(format!("{}.osr", std::env::consts::ARCH));
        let path = if package.is_std && variant.is_file() { variant } else { path };
        let start = read(&path, named.display().to_string())?;
        let file = parse_file(start)?;
        if !package.is_std {
            print::print(file)?;
        }
        let name = named.with_extension("").display().to_string().replace('/', ".");
        let module = Module::create(
            name,
            path.with_file_name(""),
            start,
            package.is_std,
            file.unsafe_module.is_some(),
        );
        module.declare(file)?;
        self.modules.push(module);
        self.by_path.insert((package.is_std, relative), module);
        self.waiting.push_back((module, file, package.clone()));
        Ok(module)
    }

    fn follow_imports(&mut self) -> Result<()> {
        while let Some((module, file, package)) = self.waiting.pop_front() {
            for item in &file.items {
                let ItemKind::Import(tree) = &item.kind else { continue };
                let mut leaves = Vec::new();
                flatten(tree, &[], &mut leaves);
                for (words, name) in leaves {
                    if let [Word { text: "std", at }, Word { text: module, .. }, ..] = words[..] {
                        // Only `@derive_with` names what is there.
                        if module == "derivers" && package.is_std {
                            continue;
                        }
                        let is_core = module != "meta" && module != "build";
                        ensure!(
                            is_core,
                            ComptimeUnsupported,
                            at,
                            "osier0 has no `std.{module}`; use `osier`"
                        );
                    }
                    let (source, rest) = match words[0].is_capitalized() {
                        true => (module, &words[..]),
                        false => self.find(&words, &package)?,
                    };
                    module.import(name, item.public, source, rest.to_vec())?;
                }
            }
        }
        Ok(())
    }

    /// The file that the longest start of a path names, and the words after that.
    fn find<'a>(
        &mut self,
        path: &'a [Word],
        importer: &Package,
    ) -> Result<(Id<Module>, &'a [Word])> {
        let (package, words) = match path[0].text {
            "std" => (self.std.clone(), &path[1..]),
            _ => (importer.clone(), path),
        };
        let dotted = || join(path.iter().map(|word| word.text), ".");
        for count in (1..=words.len()).rev() {
            let relative =
                PathBuf::from(join(words[..count].iter().map(|it| it.text), "/") + ".osr");
            if package.root.join(&relative).is_file() {
                let open = count == 1 || importer.is_std || !package.is_std;
                ensure!(open, PrivateItem, path[0].at, "`{}` is private to `std`", dotted());
                return Ok((self.module(&package, relative)?, &words[count..]));
            }
        }
        bail!(UnknownModule, path[0].at, "there is no module for `{}`", dotted())
    }
}

/// Lists the full path of each leaf of an import, and the name that it binds.
fn flatten(tree: &Import, prefix: &[Word], leaves: &mut Vec<(Vec<Word>, Word)>) {
    match tree {
        Import::Group(path, trees) => {
            trees.iter().for_each(|it| flatten(it, &[prefix, path].concat(), leaves))
        }
        Import::Use(path, name) => {
            let mut words = [prefix, path].concat();
            words.pop_if(|last| last.text == "self");
            let name = name.unwrap_or(words[words.len() - 1]);
            leaves.push((words, name));
        }
    }
}
