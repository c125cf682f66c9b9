//! A large executable is changed in place, but only where nobody could notice.
use crate::Project;
use runner::random::Random;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::process::{Command, Stdio};

const MODULES: usize = 25;
const FUNCTIONS: usize = 100;

/// `bodies` has a number for each function, which decides what it does.
fn module(index: usize, bodies: &[usize]) -> String {
    let mut text = format!("import m{};\n", (index + 1) % MODULES);
    for (function, body) in bodies.iter().enumerate() {
        let next = match function + 1 {
            FUNCTIONS if index + 1 == MODULES => "x".to_string(),
            FUNCTIONS => format!("m{}.f0(x)", index + 1),
            next => format!("f{next}(x)"),
        };
        let statement = match body % 4 {
            0 => format!("x += {body};"),
            1 => format!("let kept = [x, {body}];\n x = kept[x & 1];"),
            2 => format!("if x < 0 {{ println(\"{}\"); }}", "!".repeat(body % 300)),
            _ => "x = (x * 3) % 1009; ".repeat(body % 9),
        };
        text += &format!("pub fn f{function}(var x: i64) -> i64 {{ {statement} {next} }}\n");
    }
    text
}

fn project() -> Project {
    let main = "import m0;\nimport std.io;
fn main() { let _ = io.stdin().read_line(&mut String.new()); println(f\"{m0.f0(1)}\"); }";
    let project = Project::new(&[("main.osr", main)]);
    (0..MODULES)
        .for_each(|index| project.write(&format!("m{index}.osr"), module(index, &[4; FUNCTIONS])));
    assert!(project.assert_as_if_clean(&["build"], "at first"));
    project
}

fn is_patched(project: &Project, context: &str) -> bool {
    let errors = project.outcome(&["build", "--timings"], false).errors;
    assert!(project.assert_as_if_clean(&["build"], context));
    errors.contains("wrote only the changed parts")
}

#[test]
fn most_edits_are_patched_and_all_equal_a_clean_build() {
    let (project, mut random) = (project(), Random(3));
    let mut bodies = [[4; FUNCTIONS]; MODULES];
    let patched = (0..150).filter(|round| {
        let index = random.below(MODULES);
        bodies[index][random.below(FUNCTIONS)] = 5 + random.below(1000);
        project.write(&format!("m{index}.osr"), module(index, &bodies[index]));
        is_patched(&project, &format!("round {round}"))
    });
    let count = patched.count();
    assert!(count > 90, "{count} were patched");
    let verified =
        Command::new("readelf").args(["-w", "-s"]).arg(project.path("out")).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&verified.stderr), "");
}

#[test]
fn a_file_that_runs_or_is_open_or_has_another_name_stays_as_it_is() {
    let project = project();
    let edit = |number: usize| {
        project.write(
            "m3.osr",
            module(3, &[4; FUNCTIONS]).replacen("+= 4", &format!("+= {number}"), 1),
        )
    };

    let mut running = Command::new(project.path("out"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    edit(5);
    assert!(!is_patched(&project, "while it runs"));
    running.stdin.take().unwrap().write_all(b"\n").unwrap();
    assert_eq!(running.wait_with_output().unwrap().stdout, b"10001\n");

    let (before, mut opened) =
        (fs::read(project.path("out")).unwrap(), File::open(project.path("out")).unwrap());
    edit(6);
    assert!(!is_patched(&project, "while it is open"));
    let mut after = Vec::new();
    opened.read_to_end(&mut after).unwrap();
    assert!(before == after);

    let before = fs::read(project.path("out")).unwrap();
    fs::hard_link(project.path("out"), project.path("other")).unwrap();
    edit(7);
    assert!(!is_patched(&project, "with a second name"));
    assert!(before == fs::read(project.path("other")).unwrap());

    File::options().write(true).open(project.path("out")).unwrap().write_all(b"junk").unwrap();
    edit(8);
    assert!(!is_patched(&project, "after another program has written to it"));
}
