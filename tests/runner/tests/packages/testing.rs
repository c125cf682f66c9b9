//! `osier test`.
use crate::{assert_mentions, expect, three_packages};
use runner::project::Project;

const TESTS: &str = r#"test "passes" { println("unseen"); }
test "differs" { println("seen"); assert_eq(1 + 1, 3); }
test "never ends" { loop {} }
test "passes too" { assert([1, 2].iter().any(|it| it == 2)); }
"#;

#[test]
fn a_panic_or_a_time_out_fails_one_test() {
    let project = Project::new(&[("main.osr", TESTS)]);
    for flags in ["", " --release"] {
        let report = expect(&project, &format!("test --timeout 2{flags}"), 1);
        let failures =
            ["FAILED main.osr:2: differs\n    seen\n", "main.osr:3: never ends", "within 2 s"];
        assert_mentions(&report, &failures);
        assert!(report.ends_with("2 passed, 2 failed\n") && !report.contains("unseen"), "{report}");
    }
    assert_eq!(expect(&project, "test --filter passes", 0), "2 passed, 0 failed\n");
    project.replace("main.osr", "1 + 1", "1 + 2");
    assert_eq!(expect(&project, "test --filter differs", 0), "1 passed, 0 failed\n");
    project.replace(
        "main.osr",
        "test \"passes\"",
        "test \"differs first\" { panic(\"no\"); }\ntest \"passes\"",
    );
    assert_mentions(&expect(&project, "test --filter differs", 1), &["main.osr:1:", "1 passed"]);
}

#[test]
fn a_package_runs_each_of_its_own_tests_once() {
    let project = three_packages();
    project.replace("units/src/lib.osr", "pub fn", "test \"theirs\" { panic(\"no\"); }\npub fn");
    project.write("geo/src/unused.osr", "test \"unused\" {}\n");
    project.write("geo/src/shared.osr", "test \"shared\" {}\n");
    project.write("geo/src/main.osr", "import shared;\nfn main() {}\ntest \"program\" {}\n");
    assert_eq!(expect(&project, "test geo", 0), "3 passed, 0 failed\n");
}

const DOCUMENTED: &str = r#"//! ```
//! import geo_kit;
//! import geo_kit.shapes.{side};
//! assert_eq(geo_kit.double(side()), "6".parse.<i64>()?);
//! ```

/// ```
/// let unused = 1;
/// assert_eq(double(2), 5);
/// ```
///
/// ```osier,panics
/// double(i64.MAX);
/// ```
///
/// ```panics
/// double(1);
/// ```
///
/// ```no_run
/// loop {}
/// ```
///
/// ```text
/// not code
/// ```
///
/// ```
/// record Pair(i64, i64);
/// fn main() { assert_eq(Pair(double(1), 0).0, 2); }
/// ```
pub fn double(number: i64) -> i64 { number * 2 }

pub const NO_COMMENT: &str = "
/// ```
/// not code
/// ```";
"#;

#[test]
fn examples_in_doc_comments_are_tests() {
    let project = runner::project::Project::new(&[
        ("osier.toml", "[package]\nname = \"geo-kit\"\n"),
        ("src/lib.osr", DOCUMENTED),
        ("src/shapes.osr", "pub fn side() -> i64 { 3 }\n"),
    ]);
    let run = || {
        let output = project.command(&["test"]).output().unwrap();
        (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    };
    let (status, report) = run();
    for part in [
        "FAILED src/lib.osr:7: example\n    lib.osr:9:5: panic",
        "FAILED src/lib.osr:16: example\n    it was to panic",
        "4 passed, 2 failed",
    ] {
        assert!(
            status == Some(1) && report.contains(part) && !report.contains("warning"),
            "{report}"
        );
    }
    project.replace("src/lib.osr", "double(2), 5", "double(2), 4");
    project.replace("src/lib.osr", "```panics", "```ignore");
    assert_eq!(run(), (Some(0), "5 passed, 0 failed\n".to_string()));
    project.replace("src/lib.osr", "loop {}", "double(true);");
    assert!(run().1.starts_with("src/lib.osr:21:12: error[type-mismatch]"), "{}", run().1);
}
