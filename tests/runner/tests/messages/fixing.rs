//! Which files `check --fix` writes, and what it keeps.
use crate::{read, run};
use runner::project::Project;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

const WRONG: &str = "pub fn size() -> usize { 1 }\n";

#[test]
fn a_rust_program_comes_to_run() {
    let text = r#"use std::collections::HashMap;

#[derive(Debug, Clone)]
struct Word<'a> { text: &'a str }

fn main() {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for word in vec![Word { text: "a" }] {
        counts.insert(word.text, 2);
    }
    println!("{} of {}", counts.len(), format!("{:02}", 7));
}
"#;
    let project = Project::new(&[("main.osr", text)]);
    let (status, report) = run(&project, &["check", "--fix"]);
    assert!(status == 0 && report.contains("fixed `main.osr`"), "{report}");
    assert_eq!(run(&project, &["run"]), (0, "1 of 07\n".to_string()));
    assert_eq!(run(&project, &["check", "--fix"]), (0, String::new()));
}

#[test]
fn mode_mark_line_ends_and_links_stay_and_the_rest_is_reported() {
    let text = "\u{feff}fn main() {\r\n    let mut a = env.args();\r\n    lost();\r\n}";
    let project = Project::new(&[("real.osr", text)]);
    fs::set_permissions(project.path("real.osr"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real.osr", project.path("main.osr")).unwrap();
    let (status, report) = run(&project, &["check", "--fix"]);
    assert!(status == 1 && report.contains("main.osr:4:5: error[unknown-name]"), "{report}");
    let fixed = text.replace("let mut", "var").replace("fn ", "import std.env;\r\nfn ");
    assert_eq!(read(&project, "real.osr"), fixed);
    assert_eq!(fs::metadata(project.path("real.osr")).unwrap().permissions().mode() & 0o777, 0o640);
    assert!(project.path("main.osr").is_symlink());
}

#[test]
fn dependencies_stay_even_behind_a_link() {
    let manifest = "[package]\nname = \"app\"\n[dependencies]\nunits = { path = \"../units\" }\n";
    let project = Project::new(&[
        ("app/osier.toml", manifest),
        ("app/src/main.osr", "import units;\nimport own;\nimport linked;\nfn main() {}\n"),
        ("app/src/own.osr", WRONG),
        ("units/osier.toml", "[package]\nname = \"units\"\n"),
        ("units/src/lib.osr", WRONG),
    ]);
    symlink(project.path("units/src/lib.osr"), project.path("app/src/linked.osr")).unwrap();
    assert_eq!(run(&project, &["check", "app", "--fix"]).0, 1);
    assert_eq!(read(&project, "app/src/own.osr"), WRONG.replace("usize", "i64"));
    assert_eq!(read(&project, "units/src/lib.osr"), WRONG);
    assert_eq!(run(&project, &["check", "units", "--fix"]).0, 0);
}

#[test]
fn std_stays() {
    let mut project = Project::new(&[("main.osr", "import std.extra;\n")]);
    let mut copy = std::process::Command::new("cp");
    assert!(copy.arg("-r").arg(&project.std).arg(project.path("std")).status().unwrap().success());
    project.std = project.path("std");
    project.write("std/extra.osr", "pub struct Extra;\n");
    for file in ["main.osr", "std/extra.osr"] {
        assert_eq!(run(&project, &["check", file, "--fix", "--check-std"]).0, 1);
        assert_eq!(read(&project, "std/extra.osr"), "pub struct Extra;\n");
    }
}

#[test]
fn only_check_fixes() {
    let project = Project::new(&[("main.osr", WRONG)]);
    assert_eq!(run(&project, &["build", "--fix"]).0, 2);
    assert_eq!(run(&project, &["check"]).0, 1);
    assert_eq!(read(&project, "main.osr"), WRONG);
}
