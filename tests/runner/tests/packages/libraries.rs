//! Packages that are built by themselves, and build tools that drive those steps.
use crate::{PRINTED, assert_mentions, expect, three_packages};
use runner::project::Project;
use std::fs;
use std::process::Command;

const USE_BOTH: &str = "--use units.osrl --use geo.osrl";

fn built(flags: &str) -> Project {
    let project = three_packages();
    expect(&project, &format!("build units -o units.osrl{flags}"), 0);
    expect(&project, &format!("build geo -o geo.osrl --use units.osrl{flags}"), 0);
    project
}

fn read(project: &Project, name: &str) -> Vec<u8> {
    fs::read(project.path(name)).unwrap()
}

#[test]
fn a_client_takes_the_code_of_a_library_and_needs_no_source() {
    let project = built("");
    expect(&project, "build app -o from_source", 0);
    for gone in ["geo", "units", "cache"] {
        fs::remove_dir_all(project.path(gone)).unwrap();
    }
    let timings = expect(&project, &format!("build app -o linked --timings {USE_BOTH}"), 0);
    assert_mentions(&timings, &["functions from libraries"]);
    assert!(read(&project, "linked") == read(&project, "from_source"));
    assert_eq!(expect(&project, &format!("run app {USE_BOTH}"), 0), PRINTED);
    assert_eq!(expect(&project, &format!("run app -g {USE_BOTH}"), 0), PRINTED);
    assert_eq!(expect(&project, &format!("run app --release {USE_BOTH}"), 0), PRINTED);
    project.write("alone.osr", "import units;\nfn main() { println(f\"{units.scale(4)}\"); }\n");
    assert_eq!(expect(&project, "run alone.osr --use units.osrl", 0), "40\n");
}

#[test]
fn a_release_library_serves_both_kinds_of_build() {
    let project = built(" --release");
    assert_eq!(expect(&project, &format!("run app {USE_BOTH}"), 0), PRINTED);
    assert_eq!(expect(&project, &format!("run app --release {USE_BOTH}"), 0), PRINTED);
}

#[test]
fn a_library_is_the_same_from_any_folder_cache_and_number_of_threads() {
    let (first, second) = (built(""), built(" -j1"));
    assert!(read(&first, "geo.osrl") == read(&second, "geo.osrl"));
    for (old, new) in
        [("* 3.0", "* 3.0 + Circle.new(0.0).radius"), ("* 3.0 + Circle.new(0.0).radius", "* 3.0")]
    {
        second.replace("geo/src/shapes.osr", old, new);
        assert!(second.assert_as_if_clean(&["build", "geo", "--use", "units.osrl"], new));
    }
    assert!(read(&first, "geo.osrl") == read(&second, "out"));
}

#[test]
fn code_that_was_made_against_another_dependency_is_not_used() {
    let project = built("");
    assert_eq!(expect(&project, &format!("run app {USE_BOTH}"), 0), PRINTED);
    project.write("units/src/lib.osr", "pub fn scale(x: i64) -> i64 { x * 20 }\n");
    expect(&project, "build units -o units.osrl", 0);
    assert_eq!(expect(&project, &format!("run app {USE_BOTH}"), 0), PRINTED.replace("30", "60"));
    project.write("units/src/lib.osr", "pub fn scale(x: bool) -> i64 { 1 }\n");
    expect(&project, "build units -o units.osrl", 0);
    assert_mentions(
        &expect(&project, &format!("run app {USE_BOTH}"), 1),
        &["geo.osrl(shapes.osr):"],
    );
}

#[test]
fn a_wrong_library_is_refused_by_name() {
    let project = built("");
    assert_mentions(
        &expect(&project, "check app --use geo.osrl", 1),
        &["needs the package `units`"],
    );
    assert_mentions(&expect(&project, "check app --use app/osier.toml", 1), &["not a library"]);
    let mut bytes = read(&project, "units.osrl");
    bytes[40] ^= 1;
    for damaged in [&bytes[..], &bytes[..30]] {
        fs::write(project.path("units.osrl"), damaged).unwrap();
        assert_mentions(
            &expect(&project, "check app --use units.osrl", 1),
            &["units.osrl", "damaged"],
        );
    }
}

const NINJA_FILE: &str = "\
rule osier
  command = \"$$OSIER\" build $package $uses -o $out --depfile $out.d
  description = built $out
  depfile = $out.d
  deps = gcc
build units.osrl: osier
  package = units
build geo.osrl: osier | units.osrl
  package = geo
  uses = --use units.osrl
build program: osier | units.osrl geo.osrl
  package = 'my app #1'
  uses = --use units.osrl --use geo.osrl
";

#[test]
fn ninja_runs_only_the_steps_that_an_edit_reaches() {
    let project = three_packages();
    fs::rename(project.path("app"), project.path("my app #1")).unwrap();
    project.write("build.ninja", NINJA_FILE);
    let steps = || {
        let mut ninja = Command::new("ninja");
        ninja.env("OSIER", &project.compiler).env("OSIER_STD", &project.std);
        ninja.env("OSIER_CACHE", project.path("cache")).current_dir(project.path(""));
        let output = ninja.output().unwrap();
        let text = String::from_utf8(output.stdout).unwrap();
        assert!(output.status.success(), "{text}");
        // An edit in the same tick of the clock would look older than the outputs.
        std::thread::sleep(std::time::Duration::from_millis(20));
        text.lines()
            .filter_map(|line| Some(line.split_once("built ")?.1))
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(steps(), "units.osrl geo.osrl program");
    assert_eq!(steps(), "");
    project.replace("my app #1/src/main.osr", "fn main", "fn main");
    assert_eq!((steps(), steps()), ("program".into(), "".into()));
    project.write("geo/src/added.osr", "pub fn more() {}\n");
    assert_eq!(steps(), "geo.osrl program");
    project.replace("geo/osier.toml", "[package]", "[package] # Shapes.");
    assert_eq!(steps(), "geo.osrl program");
    project.replace("units/src/lib.osr", "10", "20");
    assert_eq!((steps(), steps()), ("units.osrl geo.osrl program".into(), "".into()));
    let printed = Command::new(project.path("program")).output().unwrap().stdout;
    assert_eq!(String::from_utf8_lossy(&printed), PRINTED.replace("30", "60"));
}
