//! The runner itself: it fails what is wrong, and blessing changes nothing but output.
use crate::{Project, assert_mentions, bin, finish};
use std::process::Command;

/// Judges a project as one case, and returns the report.
fn judge(project: &Project, flags: &[&str], status: i32) -> String {
    let mut runner = Command::new(env!("CARGO_BIN_EXE_runner"));
    runner.args(["--only", "osier0", "--bin"]).arg(bin());
    finish(runner.arg("--cases").arg(project.path("")).args(flags), status).0
}

fn case(source: &str) -> Project {
    let project = Project::new("osier0", "");
    project.write("case.osr", source);
    project
}

#[test]
fn wrong_output_is_shown_and_can_be_blessed() {
    let project = case("//: run\nfn main() { println(\"new\"); }\n");
    project.write("case.out", "old\n");
    assert_mentions(&judge(&project, &[], 1), &["-old", "+new", "0 passed, 1 failed"]);
    judge(&project, &["--bless"], 0);
    assert_eq!(project.read("case.out"), "new\n");
}

#[test]
fn blessing_never_flips_a_verdict() {
    for source in [
        "//: run\nfn main() { println(\"new\"); panic(\"no\"); }\n",
        "//: panic\nfn main() { println(\"new\"); }\n",
        "//: error type\nfn main() { println(\"new\"); }\n",
    ] {
        let project = case(source);
        project.write("case.out", "old\n");
        judge(&project, &["--bless"], 1);
        assert_eq!(project.read("case.out"), "old\n");
        assert_eq!(project.read("case.osr"), source);
    }
}

#[test]
fn kind_code_and_line_must_all_match() {
    let source = |directive: &str, first: &str, second: &str| {
        case(&format!("//: error {directive}\nfn main() {{ {first}\n    absent(); {second}\n}}\n"))
    };
    judge(&source("name unknown-name", "", "//~ error"), &[], 0);
    judge(&source("name unknown-name", "//~ error", ""), &[], 1);
    judge(&source("name unknown-field", "", ""), &[], 1);
    judge(&source("type", "", ""), &[], 1);
}

#[test]
fn valgrind_finds_a_leak() {
    let project = case("//: run\nfn main() { Box.leak(Box.new(1)); }\n");
    judge(&project, &[], 0);
    assert_mentions(&judge(&project, &["--valgrind"], 1), &["8 bytes"]);
}

#[test]
fn an_unknown_directive_or_an_empty_selection_is_refused() {
    judge(&case("//: walk\nfn main() {}\n"), &[], 2);
    judge(&case("//: run\nfn main() {}\n"), &["absent"], 2);
}
