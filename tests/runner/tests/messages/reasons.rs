//! `check --why` tells each step on the way to an error.
use crate::run;
use runner::project::Project;

/// Each with what its reasons say, in order.
const SAMPLES: &[(&str, &[&str])] = &[
    (
        "fn name() -> String { f\"a\" }\nfn take(count: i64) {}\nfn f() { let a = name(); let b \
            = a; take(b); }",
        &[
            "passed to `take` as this (main.osr:2:9)",
            "`b` has the type",
            "`a` has the type",
            "`name` is declared",
        ],
    ),
    (
        "fn f(a: bool) -> i64 { if a { 1 } else { match a { _ => \"b\" } } }",
        &["the result of `f`, which is declared here (main.osr:1:18)"],
    ),
    (
        "fn f(a: bool) { let b = if a { 1 } else { 'c' }; }",
        &["type of this first one (main.osr:1:30)"],
    ),
    (
        "record P { x: i64 }\nfn f() -> P { P { x: true } }",
        &["value of this field (main.osr:1:12)"],
    ),
    (
        "record P;\nfn show<T: Show>(a: T) {}\nfn f() { show(Vec.from([Some(P)])); }",
        &[
            "`show` needs `T: Show`",
            "Show for Vec<T>",
            "`Option<P>` does not",
            "Show for Option<T>",
            "`P` does not",
        ],
    ),
    (
        "import std.{rc, thread};\nrecord H { a: rc.Rc<i64> }\nfn f(h: H) { thread.spawn(move || \
            drop(h)); }",
        &["it captures a `H`", "of this field (main.osr:2:12)", "`Rc<i64>` does not"],
    ),
    (
        "linear record T;\nfn f(t: T, a: bool, b: bool) { if a { if !b { return; } } let T = t; }",
        &["lost on this path", "this is true (main.osr:2:35)", "(main.osr:2:4", "not consumed"],
    ),
    (
        "fn f(s: String) { for i in 0..3 { if i == 1 { drop(s); } } }",
        &["it is moved", "the loop has another round", "this is true", "it is used"],
    ),
    (
        "fn f(a: bool) -> i64 { let b; if a { b = 1; } b }",
        &["it is declared", "this is false", "it is used"],
    ),
    (
        "fn deep<T>(a: T) { deep(Some(a)) }\nfn main() { deep(1) }",
        &["`main` needs `deep<i64>`", "`deep` needs `deep<Option<i64>>`", "and so on"],
    ),
    (
        "import std.meta.{Code};\nfn a() -> Code { @quote { 1 + true } }\nfn b() -> Code { \
            @quote { @a() } }\nfn f() { @b(); }",
        &["used here (main.osr:4:10)", "`b` makes this code", "`a` makes this code"],
    ),
];

#[test]
fn reasons_come_in_order_and_only_on_demand() {
    let project = Project::new(&[]);
    for (text, steps) in SAMPLES {
        project.write("main.osr", text);
        assert!(!run(&project, &["check"]).1.contains("why:"));
        let (_, report) = run(&project, &["check", "--why"]);
        let mut rest = &report[report.find("why:").expect(&report)..];
        for step in *steps {
            rest = &rest[rest.find(step).unwrap_or_else(|| panic!("no {step:?} in:\n{report}"))..];
        }
        assert!(run(&project, &["check", "--why", "--format", "json"]).1.contains("\"why\":[{"));
    }
}

#[test]
fn every_refused_case_can_be_explained() {
    let project = Project::new(&[]);
    let cases = walkdir::WalkDir::new(runner::project::root().join("tests/cases"));
    for entry in cases.into_iter().map(Result::unwrap) {
        let text = std::fs::read_to_string(entry.path()).unwrap_or_default();
        let kinds = ["type", "thread", "move", "linear", "borrow", "limit", "comptime"];
        if kinds.iter().any(|kind| text.starts_with(&format!("//: error {kind}"))) {
            let path = entry.path().to_str().unwrap();
            let (status, page) = run(&project, &["check", path, "--format", "html"]);
            assert!(status <= 1 && page.ends_with("</html>\n"), "{path}\n{page}");
        }
    }
}
