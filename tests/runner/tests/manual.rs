//! Compiles every code block of the README and the manual, and follows their links.
//!
//! An `osier` block must be accepted, unless a line of it ends in `// error: CODE`. It is run if an
//! `output` block follows. If its first line is `// NAME.osr`, later blocks can import it. A block
//! of statements is taken as the body of a function.
use runner::process::run;
use runner::project::{Project, root};
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use walkdir::WalkDir;

struct Block {
    line: usize,
    language: String,
    text: String,
}

fn pages() -> Vec<(PathBuf, String)> {
    let files = WalkDir::new(root().join("docs")).into_iter().map(|it| it.unwrap().into_path());
    let pages = files.filter(|path| path.extension().is_some_and(|it| it == "md"));
    let all = pages.chain([root().join("README.md")]);
    all.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

fn blocks(page: &str) -> Vec<Block> {
    let (mut lines, mut blocks) = (page.lines().zip(1..), Vec::new());
    while let Some((fence, line)) = lines.find(|it| it.0.starts_with("```")) {
        let inside = lines.by_ref().map(|it| it.0).take_while(|it| *it != "```");
        let text = inside.flat_map(|it| [it, "\n"]).collect();
        blocks.push(Block { line, language: fence[3..].into(), text });
    }
    blocks
}

fn check_osier(project: &Project, text: &str, output: Option<&str>) -> Result<(), String> {
    let named = text.lines().next().and_then(|line| line.strip_prefix("// "));
    let file = named.filter(|name| name.ends_with(".osr")).unwrap_or("example.osr");
    let is_statement = |line: &str| ["let ", "var ", "for "].iter().any(|it| line.starts_with(it));
    project.write(
        file,
        match text.lines().position(is_statement) {
            Some(first) => {
                let (items, body) =
                    text.split_at(text.lines().take(first).map(|it| it.len() + 1).sum());
                format!("{items}fn main() {{ {body}}}\n")
            }
            None => text.into(),
        },
    );
    let checked = run(&mut project.command(&["check", file, "--format", "json"])).unwrap();
    let reports = checked.stdout.lines().map(|line| serde_json::from_str(line).unwrap());
    let errors = reports.filter(|it: &serde_json::Value| it["severity"] == "error");
    let found: Vec<_> = errors.map(|it| format!("{}: {}", it["line"], it["code"])).collect();
    let marks = text.lines().zip(1..).filter_map(|(text, line)| {
        text.split_once("// error: ").map(|(_, code)| format!("{line}: {code:?}"))
    });
    if found != marks.collect::<Vec<_>>() || checked.status.success() != found.is_empty() {
        return Err(checked.stdout + &checked.stderr);
    }
    let Some(expected) = output else { return Ok(()) };
    let ran = run(&mut project.command(&["run", file])).unwrap();
    if ran.stdout == expected && ran.status.success() {
        Ok(())
    } else {
        Err(ran.stdout + &ran.stderr)
    }
}

fn succeeds(command: &mut Command) -> Result<(), String> {
    let outcome = run(command).unwrap();
    if outcome.status.success() { Ok(()) } else { Err(outcome.stderr) }
}

fn check(project: &Project, block: &Block, next: Option<&Block>) -> Result<(), String> {
    let Block { language, text, .. } = block;
    match language.as_str() {
        "osier" => {
            let output = next.filter(|it| it.language == "output");
            check_osier(project, text, output.map(|it| it.text.as_str()))
        }
        "sh" => succeeds(Command::new("bash").args(["-n", "-c", text])),
        "toml" | "json" => {
            let reader = format!(
                "import std.{{env, {language}}};\n\
                fn main() -> Result<()> {{ {language}.parse(env.args()[1]).map(|_| ()) }}"
            );
            project.write("reader.osr", reader);
            succeeds(&mut project.command(&["run", "reader.osr", "--", text]))
        }
        "" => Err("the block does not name its language".into()),
        _ => Ok(()),
    }
}

#[test]
fn each_block_does_what_its_page_says() {
    let (mut faults, mut count) = (Vec::new(), 0);
    for (path, page) in pages() {
        let (project, blocks) = (Project::new(&[]), blocks(&page));
        for (at, block) in blocks.iter().enumerate() {
            count += usize::from(block.language == "osier");
            if let Err(fault) = check(&project, block, blocks.get(at + 1)) {
                faults.push(format!("{}:{}\n{fault}", path.display(), block.line));
            }
        }
    }
    assert!(faults.is_empty() && count > 20, "{}", faults.join("\n"));
}

fn anchor(heading: &str) -> String {
    let kept = heading.trim_start_matches('#').trim().chars();
    let kept = kept.filter(|it| it.is_alphanumeric() || " -_".contains(*it));
    kept.collect::<String>().to_lowercase().replace(' ', "-")
}

#[test]
fn each_link_leads_to_a_file_and_a_heading() {
    let mut broken = Vec::new();
    for (path, page) in pages() {
        let prose: String = page.split('`').step_by(2).collect();
        let links = prose.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.starts_with("https://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_heading = || {
                let text = fs::read_to_string(&target).unwrap();
                text.lines().any(|line| line.starts_with('#') && anchor(line) == heading)
            };
            if !target.exists() || !(heading.is_empty() || has_heading()) {
                broken.push(format!("{}: {link}", path.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_page_on_the_command_line_has_all_that_the_help_has() {
    let help = run(&mut Project::new(&[]).command(&["--help"])).unwrap().stdout;
    let page = fs::read_to_string(root().join("docs/command-line.md")).unwrap();
    let rows = help.lines().filter_map(|line| line.strip_prefix("  "));
    let terms = rows.filter_map(|row| row.split([' ', ',']).next()).filter(|it| !it.is_empty());
    let is_there = |term: &str| {
        [format!("`{term}"), format!("`osier {term}")].iter().any(|it| page.contains(it))
    };
    let missing: Vec<_> = terms.filter(|term| !is_there(term)).collect();
    assert!(missing.is_empty(), "docs/command-line.md lacks {missing:?}");
}
