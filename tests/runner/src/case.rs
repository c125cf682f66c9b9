//! Finds the cases and reads what each expects.
use anyhow::{Context, Result, bail, ensure};
use std::fs;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

const LINE_MARK: &str = "//~ error";

/// Where an error is expected.
#[derive(Debug, PartialEq)]
pub struct Mark {
    pub file: PathBuf,
    pub line: u64,
}

#[derive(Debug, PartialEq)]
pub enum Verdict {
    Run,
    Panic,
    Error { kind: String, code: Option<String> },
}

impl Verdict {
    fn parse(directive: &str) -> Result<Verdict> {
        Ok(match directive.split_whitespace().collect::<Vec<_>>()[..] {
            ["run"] => Verdict::Run,
            ["panic"] => Verdict::Panic,
            ["error", kind, ref code @ ..] if code.len() <= 1 => Verdict::Error {
                kind: kind.to_string(),
                code: code.first().map(ToString::to_string),
            },
            _ => bail!("expected `run`, `panic` or `error KIND [CODE]` after `//:`"),
        })
    }

    /// Whether stage 0 gives this verdict too.
    pub fn is_core(&self) -> bool {
        let Verdict::Error { kind, code } = self else {
            return true;
        };
        let is_about_views = matches!(code.as_deref(), Some("view-cycle" | "invalid-source"));
        kind != "borrow" && kind != "thread" && !is_about_views
    }
}

pub struct Case {
    /// The path below the folder of all cases, without `.osr` or `/main.osr`.
    pub name: String,
    pub source: PathBuf,
    stem: PathBuf,
    pub verdict: Verdict,
    pub mark: Option<Mark>,
    /// The rules of the reference that it tests.
    pub rules: Vec<String>,
}

impl Case {
    /// Whether it uses what stage 0 parses and refuses.
    pub fn needs_compile_time(&self) -> bool {
        self.name.starts_with("comptime/")
    }

    /// The file beside the case with this extension: `out`, `err` or `in`.
    pub fn companion(&self, extension: &str) -> PathBuf {
        self.stem.with_added_extension(extension)
    }

    /// Whether any of its modules has this text.
    pub fn mentions(&self, text: &str) -> Result<bool> {
        let root = if self.source.starts_with(&self.stem) { &self.stem } else { &self.source };
        for entry in WalkDir::new(root) {
            let entry = entry?;
            if entry.file_type().is_file() && read_lossy(entry.path())?.contains(text) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Reads a source file, which is a case if its first line is a directive.
    fn read(root: &Path, source: &Path) -> Result<Option<Case>> {
        let text = read_lossy(source)?;
        let first = text.trim_start_matches('\u{feff}').lines().next();
        let Some(directive) = first.and_then(|line| line.strip_prefix("//:")) else {
            return Ok(None);
        };
        let verdict = Verdict::parse(directive)?;
        let (stem, files) = match source.parent() {
            Some(folder) if source.ends_with("main.osr") => (folder.to_owned(), sources(folder)?),
            _ => (source.with_extension(""), vec![source.to_owned()]),
        };
        let mark = find_mark(&files)?;
        ensure!(
            mark.is_none() || matches!(verdict, Verdict::Error { .. }),
            "`{LINE_MARK}` stands in a case that expects no error"
        );
        Ok(Some(Case {
            name: stem.strip_prefix(root)?.display().to_string(),
            source: source.to_owned(),
            stem,
            verdict,
            mark,
            rules: listed_rules(&text),
        }))
    }
}

fn listed_rules(text: &str) -> Vec<String> {
    let lists = text.lines().filter_map(|line| line.strip_prefix("//! Rules:"));
    let names = lists.flat_map(|list| list.split([',', ' ']));
    names.filter(|name| !name.is_empty()).map(ToString::to_string).collect()
}

fn read_lossy(file: &Path) -> Result<String> {
    Ok(String::from_utf8_lossy(&fs::read(file)?).into_owned())
}

fn find_mark(files: &[PathBuf]) -> Result<Option<Mark>> {
    let mut marks = Vec::new();
    for file in files {
        for (line, text) in (1..).zip(read_lossy(file)?.lines()) {
            if text.trim_end().ends_with(LINE_MARK) {
                let file = file.clone();
                marks.push(Mark { file, line });
            }
        }
    }
    ensure!(marks.len() <= 1, "only the first error can be marked");
    Ok(marks.pop())
}

fn sources(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() && entry.path().extension() == Some("osr".as_ref()) {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

/// All cases below a folder, in the order of their names.
pub fn discover(root: &Path) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for source in sources(root)? {
        cases.extend(Case::read(root, &source).with_context(|| source.display().to_string())?);
    }
    Ok(cases)
}
