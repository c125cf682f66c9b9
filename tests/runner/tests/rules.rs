//! Each rule of the reference has its cases, and each error code a test.
use runner::case::{Case, Verdict, discover};
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

/// These test what a case cannot: warnings, and errors that `check` on a file never gives.
const COMMAND_LINE_TESTS: &str = concat!(
    include_str!("end_to_end/command_line.rs"),
    include_str!("messages/warnings.rs"),
    include_str!("packages/interfaces.rs")
);

struct Rule {
    name: String,
    can_be_broken: bool,
}

fn in_checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

fn cases() -> Vec<Case> {
    discover(&in_checkout("tests/cases")).unwrap()
}

fn rules() -> Vec<Rule> {
    let mut rules = Vec::new();
    for page in fs::read_dir(in_checkout("docs/reference")).unwrap() {
        for line in fs::read_to_string(page.unwrap().path()).unwrap().lines() {
            if let Some((name, text)) = line.strip_prefix("**[").and_then(|it| it.split_once("]**"))
            {
                let can_be_broken = !text.trim_start().starts_with("*(no error)*");
                rules.push(Rule { name: name.to_string(), can_be_broken });
            }
        }
    }
    assert!(!rules.is_empty());
    rules
}

/// The kinds and codes in the reference's table of errors.
fn documented_codes() -> BTreeSet<(String, String)> {
    let page = fs::read_to_string(in_checkout("docs/reference/errors.md")).unwrap();
    let row = |line: &str| {
        let (kind, rest) = line.strip_prefix("| ")?.split_once(" | `")?;
        Some((kind.to_string(), rest.split_once('`')?.0.to_string()))
    };
    page.lines().filter_map(row).collect()
}

fn is_refused(case: &Case) -> bool {
    matches!(case.verdict, Verdict::Error { .. })
}

#[track_caller]
fn assert_none(what: &str, names: Vec<&String>) {
    assert!(names.is_empty(), "{what}: {names:?}");
}

#[test]
fn each_rule_has_an_accepted_case_and_a_refused_one() {
    let (cases, rules) = (cases(), rules());
    let lacking = |refused: bool| {
        let shows = |case: &Case, rule: &Rule| {
            is_refused(case) == refused && case.rules.contains(&rule.name)
        };
        let wanted = rules.iter().filter(|rule| rule.can_be_broken || !refused);
        wanted
            .filter(|rule| !cases.iter().any(|case| shows(case, rule)))
            .map(|rule| &rule.name)
            .collect()
    };
    let (accepted, refused): (Vec<_>, Vec<_>) = (lacking(false), lacking(true));
    assert!(
        accepted.is_empty() && refused.is_empty(),
        "without an accepted case: {accepted:?}\nwithout a refused case: {refused:?}"
    );
}

#[test]
fn cases_name_only_rules_that_exist() {
    let (cases, rules) = (cases(), rules());
    let named = cases.iter().flat_map(|case| &case.rules);
    assert_none(
        "unknown rules",
        named.filter(|name| rules.iter().all(|it| it.name != **name)).collect(),
    );
}

#[test]
fn no_two_rules_share_a_name() {
    let (rules, mut seen) = (rules(), BTreeSet::new());
    let names = rules.iter().map(|rule| &rule.name);
    assert_none("repeated rules", names.filter(|name| !seen.insert(*name)).collect());
}

#[test]
fn each_error_code_is_tested() {
    let (cases, codes) = (cases(), documented_codes());
    let untested = codes.iter().filter(|(kind, code)| {
        let verdict = Verdict::Error { kind: kind.clone(), code: Some(code.clone()) };
        cases.iter().all(|case| case.verdict != verdict)
            && !COMMAND_LINE_TESTS.contains(&format!("\"{code}\""))
    });
    assert_none("codes without a test", untested.map(|(_, code)| code).collect());
}

#[test]
fn the_reference_lists_the_codes_of_stage_1() {
    let source = fs::read_to_string(in_checkout("stage1/diagnostics/codes.osr")).unwrap();
    let variants = source.split_once("union Code {").unwrap().1.split_once('}').unwrap().0;
    let words = variants.split(|letter: char| !letter.is_alphabetic());
    let declared: BTreeSet<_> = words.filter(|it| !it.is_empty()).map(str::to_lowercase).collect();
    let documented = documented_codes().iter().map(|(_, code)| code.replace('-', "")).collect();
    assert_none("in only one of them", declared.symmetric_difference(&documented).collect());
}
