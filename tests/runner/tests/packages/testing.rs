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
