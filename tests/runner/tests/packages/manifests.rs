//! `osier new`, `osier.toml` and dependencies by path.
use crate::{PRINTED, assert_mentions, expect, manifest, three_packages};
use runner::project::Project;
use std::fs;
use std::process::Command;

fn printed_by(project: &Project, program: &str) -> String {
    String::from_utf8(Command::new(project.path(program)).output().unwrap().stdout).unwrap()
}

#[test]
fn a_new_package_runs_and_passes_its_test() {
    let project = Project::new(&[("taken/file", "")]);
    expect(&project, "new my-app", 0);
    expect(&project, "new tools --lib", 0);
    assert_eq!(expect(&project, "run my-app", 0), "Hello, world!\n");
    for package in ["my-app", "tools"] {
        assert_eq!(expect(&project, &format!("test {package}"), 0), "1 passed, 0 failed\n");
        expect(&project, &format!("fmt --check {package}"), 0);
        expect(&project, &format!("build {package}"), 0);
    }
    assert_eq!(printed_by(&project, "my-app/build/my-app"), "Hello, world!\n");
    assert!(project.path("tools/build/tools.osrl").is_file());
    assert_eq!(fs::read_to_string(project.path("tools/.gitignore")).unwrap(), "/build/\n");
    assert_mentions(&expect(&project, "run tools", 1), &["no program to run"]);
    assert_mentions(&expect(&project, "new taken", 1), &["is there already"]);
    assert_mentions(&expect(&project, "new Big", 1), &["small letter"]);
    assert_mentions(&expect(&project, "new match", 1), &["word of the language"]);
}

#[test]
fn dependencies_are_imported_by_name() {
    let project = three_packages();
    assert_eq!(expect(&project, "run app", 0), PRINTED);
    assert_eq!(expect(&project, "run app --release", 0), PRINTED);
    assert_eq!(expect(&project, "run app/src/main.osr", 0), PRINTED);
    project.write("app/docs/empty", "");
    for folder in ["app", "app/src", "app/docs"] {
        let output = project.command(&["run"]).current_dir(project.path(folder)).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stdout), PRINTED, "from {folder}");
    }
}

#[test]
fn a_package_sees_only_its_own_dependencies_and_what_they_make_public() {
    let project = three_packages();
    project.write("app/src/main.osr", "import units;\nimport geo.shapes.{next_serial};\n");
    assert_mentions(&expect(&project, "check app", 1), &["unknown-module", "private-item"]);
}

#[test]
fn modules_of_the_same_name_in_two_packages_stay_apart() {
    let project = three_packages();
    project.write("app/src/shapes.osr", "pub const SIDES: i64 = 9;\n");
    let main = "import geo.shapes as theirs;\nimport shapes;
        fn main() { println(f\"{shapes.SIDES} {theirs.SIDES}\"); }";
    project.write("app/src/main.osr", main);
    assert_eq!(expect(&project, "run app", 0), "9 3\n");
}

#[test]
fn edits_to_dependencies_and_manifests_leave_nothing_stale() {
    let project = three_packages();
    let is_built = |context| project.assert_as_if_clean(&["build", "app"], context);
    assert!(is_built("at first"));
    project.replace("units/src/lib.osr", "10", "20");
    assert!(is_built("a body"));
    project.write("geo/osier.toml", manifest("geo", &[]));
    assert!(!is_built("no dependency"));
    project.write("geo/src/units.osr", "pub fn scale(x: i64) -> i64 { x }\n");
    assert!(is_built("a module in its place"));
    fs::remove_file(project.path("geo/src/units.osr")).unwrap();
    project.write("other/osier.toml", manifest("units", &[]));
    project.write("other/src/lib.osr", "pub fn scale(x: i64) -> i64 { x * 30 }\n");
    project.write("geo/osier.toml", manifest("geo", &["units"]).replace("../units", "../other"));
    assert!(is_built("another folder"));
}

#[test]
fn a_package_can_have_several_programs_and_a_library() {
    let program = |text| format!("import lib;\nfn main() {{ println(f\"{text}{{lib.N}}\"); }}\n");
    let project = Project::new(&[
        ("osier.toml", "package.name = 'kit'\n[programs]\none = 'a.osr'\ntwo = 'bin/b.osr'\n"),
        ("src/lib.osr", "pub const N: i64 = 7;\n"),
        ("src/a.osr", &program("a")),
        ("src/bin/b.osr", &program("b")),
    ]);
    expect(&project, "build", 0);
    assert_eq!(printed_by(&project, "build/one") + &printed_by(&project, "build/two"), "a7\nb7\n");
    assert_mentions(&expect(&project, "run", 1), &["--program", "one, two"]);
    assert_eq!(expect(&project, "run --program two", 0), "b7\n");
    assert_mentions(&expect(&project, "run --program three", 1), &["no program `three`"]);
    project.write("src/unused.osr", "fn wrong() -> i64 { true }\n");
    assert_mentions(&expect(&project, "check", 1), &["src/unused.osr:1"]);
}

#[test]
fn the_c_libraries_of_a_dependency_are_linked() {
    let project = three_packages();
    project.write("units/ten.c", "long ten(void) { return 10; }\n");
    let mut compiler = Command::new("cc");
    assert!(
        compiler
            .args(["-c", "ten.c"])
            .current_dir(project.path("units"))
            .status()
            .unwrap()
            .success()
    );
    project.write("units/osier.toml", "[package]\nname = 'units'\nlink = ['ten.o', 'm']\n");
    let code = "unsafe module;\nextern fn ten() -> i64;
        pub fn scale(x: i64) -> i64 { x * unsafe { ten() } }";
    project.write("units/src/lib.osr", code);
    assert_eq!(expect(&project, "run app", 0), PRINTED);
}

#[test]
fn a_manifest_may_have_a_byte_order_mark_and_carriage_returns() {
    let project = three_packages();
    let text = manifest("app", &["geo"]).replace('\n', "\r\n");
    project.write("app/osier.toml", format!("\u{feff}{}", text.trim_end()));
    assert_eq!(expect(&project, "run app", 0), PRINTED);
}

#[test]
fn each_mistake_in_a_manifest_names_its_cause_and_line() {
    let start = "[package]\nname = 'app'\n";
    let after = |text: &str| format!("{start}{text}\n");
    let needing = |text: &str| after(&format!("[dependencies]\n{text}"));
    let mistakes = [
        ("[package\n".to_string(), 1, "]"),
        (String::new(), 1, "`[package]` is missing"),
        ("[package]\n".to_string(), 1, "`name` is missing"),
        ("[package]\nname = 3\n".to_string(), 2, "must be a string"),
        ("[package]\nname = 'std'\n".to_string(), 2, "cannot name a package"),
        (format!("format = 2\n{start}"), 1, "knows format 1"),
        (after("name = 'again'"), 3, "name"),
        (after("colour = 'red'"), 3, "`colour` is not a key"),
        (after("[tools]"), 3, "`tools` is not a key"),
        (after("link = 'm'"), 3, "must be an array"),
        (after("[programs]\na = '../a.osr'"), 4, "no file"),
        (needing("geo = '1.0'"), 4, "path ="),
        (needing("geo = { pth = '../geo' }"), 4, "`pth` is not a key"),
        (needing("geo = { path = '../geo', tag = 'v1' }"), 4, "either `path`"),
        (needing("geo = { path = '../nowhere' }"), 4, "cannot find the dependency `geo`"),
        (needing("geo = { path = '../units' }"), 4, "is called `units`"),
        (needing("main = { path = '../geo' }"), 4, "both this dependency and a module"),
    ];
    let project = three_packages();
    for (text, line, cause) in mistakes {
        project.write("app/osier.toml", &text);
        let place = format!("app/osier.toml:{line}:");
        assert_mentions(&expect(&project, "check app", 1), &[&place, cause]);
    }
}

#[test]
fn a_cycle_is_told_as_a_chain() {
    let project = three_packages();
    project.write("units/osier.toml", manifest("units", &["geo"]));
    let errors = expect(&project, "check app", 1);
    assert_mentions(&errors, &["units/osier.toml:4:", "geo -> units -> geo"]);
}

#[test]
fn a_name_stands_for_one_package() {
    let project = three_packages();
    project.write("app/osier.toml", manifest("app", &["geo", "units"]));
    assert_eq!(expect(&project, "run app", 0), PRINTED);
    project.write("other/osier.toml", manifest("units", &[]));
    project.replace("app/osier.toml", "../units", "../other");
    assert_mentions(&expect(&project, "check app", 1), &["app/osier.toml:5:", "geo/osier.toml:4:"]);
}
