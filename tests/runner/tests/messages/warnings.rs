//! What is warned about, what is not, and that the cache changes neither.
use crate::{program, read, run};
use runner::project::Project;

/// Each with the codes that it gives.
const SAMPLES: &[(&str, &str)] = &[
    (" let a = 1;", "unused-variable"),
    (" let _a = 1; let f = |b: i64| 2; f(1);", "unused-variable"),
    (" for index in 0..3 {}", "unused-variable"),
    (" let a = 1; println(f\"{a}\");", ""),
    ("pub fn f(a: i64) {}", "unused-variable"),
    ("pub trait T { fn f(a: i64) {} }\nimpl T for i64 { fn f(b: i64) {} }", ""),
    ("import std.fs;", "unused-import"),
    ("import std.fs;\n// fs\npub fn f() {}", "unused-import"),
    ("import std.fs;\npub fn f() -> String { f\"{fs.read(\"a\").is_ok()}\" }", ""),
    ("import std.io.{Write};\npub import std.fs;", ""),
    ("import std.collections.{Deque, Heap};\npub type A = Heap<i64>;", "unused-import"),
    (
        "fn f() {}\nrecord R;\nconst C: i64 = 1;\nfn main() {}",
        "unused-item unused-item unused-item",
    ),
    (
        "pub record R;\nimpl R { fn a(&self) {} fn b(&self) {} pub fn c(&self) { self.b() } }\n\
            fn main() {}",
        "unused-item",
    ),
    ("fn f() {}\ntest \"uses it\" { f(); }\nfn main() {}", ""),
    ("fn for_a_module_that_is_not_loaded() {}", ""),
    (" \"1\".parse.<i64>();", "unused-result"),
    (" let _ = \"1\".parse.<i64>();", ""),
    (" return; println(\"a\"); println(\"b\");", "unreachable-code"),
    ("pub fn f() -> i64 { loop {} 1 }", "unreachable-code"),
    (
        "pub fn f(a: bool) -> i64 { if a { return 1; } else { panic(\"b\"); } 2 }",
        "unreachable-code",
    ),
    ("pub fn f(a: bool) -> i64 { if a { return 1; } 2 }", ""),
    ("fn helper() {}\nfn main() { hlper(); }", "unknown-name"),
];

fn codes(report: &str) -> String {
    let code = |line| serde_json::from_str::<serde_json::Value>(line).unwrap()["code"].to_string();
    report.lines().map(code).collect::<Vec<_>>().join(" ").replace('"', "")
}

#[test]
fn unused_things_are_reported() {
    let project = Project::new(&[]);
    for (text, expected) in SAMPLES {
        project.write("main.osr", program(text));
        let (status, report) = run(&project, &["check", "--format", "json"]);
        assert_eq!(
            (codes(&report), status != 0),
            (expected.to_string(), *expected == "unknown-name"),
            "{text}"
        );
        assert_eq!(
            run(&project, &["check", "--deny-warnings"]).0 == 0,
            expected.is_empty(),
            "{text}"
        );
    }
}

#[test]
fn an_edit_anywhere_in_the_folder_counts() {
    let main = "import shapes;\nimport geo.far;\nfn main() { shapes.area(); }\n";
    let project = Project::new(&[
        ("main.osr", main),
        ("shapes.osr", "fn area() {}\n"),
        ("geo/far.osr", "test \"loaded for this\" {}\npub fn area() {}\n"),
    ]);
    let found = || {
        project.assert_as_if_clean(&["check"], "warnings");
        codes(&run(&project, &["check", "--format", "json"]).1)
    };
    assert_eq!(found(), "");
    project.replace("main.osr", "shapes.area();", "");
    assert_eq!(found(), "unused-import unused-item");
    assert_eq!(found(), "unused-import unused-item");
    project.write("main.osr", main);
    assert_eq!(found(), "");
}

#[test]
fn unused_imports_are_removed() {
    let rest = "pub type A = (Heap<i64>, Mutex<i64>);\n";
    let imports = "import std.fs;\nimport std.collections.{Deque, Heap, SortedMap as M};\n\
        import std.sync.{\n    Arc,\n    Mutex,\n};\nimport std.rc.{Rc, Weak};\n";
    let project = Project::new(&[("main.osr", &format!("{imports}{rest}"))]);
    assert_eq!(run(&project, &["check", "--fix", "--deny-warnings"]).0, 0);
    let kept = "import std.collections.{Heap};\nimport std.sync.{\n    Mutex,\n};\n";
    assert_eq!(read(&project, "main.osr"), format!("{kept}{rest}"));
}
