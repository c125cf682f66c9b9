//! How the compilers answer wrong calls, wrong files and a wrong machine.
use crate::{Project, assert_mentions, finish, with_both_compilers};
use std::process::Stdio;

const GOOD: &str = "fn main() { println(\"hello\"); }\n";
const WRONG: &str = "fn main() {\n    let count: i64 = \"many\";\n}\n";

with_both_compilers!(
    wrong_program_is_explained,
    missing_file_is_named,
    missing_main_stops_only_a_build,
    invalid_utf8_is_located,
    missing_clang_is_named,
    wrong_call_gives_two,
    failed_build_keeps_the_old_output,
    run_passes_arguments_and_status,
    run_becomes_the_program_and_leaves_no_file,
    odd_file_names_stay_text,
);

fn wrong_program_is_explained(compiler: &str) {
    let project = Project::new(compiler, WRONG);
    let (_, errors) = finish(&mut project.compiler(&["check", "main.osr"]), 1);
    assert_mentions(&errors, &["main.osr:2:22", "let count: i64", "&str"]);
}

fn missing_file_is_named(compiler: &str) {
    let project = Project::new(compiler, GOOD);
    let (_, errors) = finish(&mut project.compiler(&["build", "absent.osr"]), 1);
    assert_mentions(&errors, &["absent.osr", "No such file"]);
    let mut check = project.compiler(&["check", "absent.osr", "--format", "json"]);
    assert_mentions(&finish(&mut check, 1).0, &["unreadable-file"]);
}

fn missing_main_stops_only_a_build(compiler: &str) {
    let project = Project::new(compiler, "fn helper() {}\n");
    finish(&mut project.compiler(&["check", "main.osr"]), 0);
    let (_, errors) = finish(&mut project.compiler(&["build", "main.osr", "-o", "out"]), 1);
    assert_mentions(&errors, &["missing-main"]);
}

#[test]
fn unreachable_arm_is_only_a_warning() {
    let project = Project::new("osier", "fn main() { match 1 { _ => {} 1 => {} } }\n");
    let (report, _) = finish(&mut project.compiler(&["check", "main.osr", "--format", "json"]), 0);
    assert_mentions(&report, &["warning", "unreachable-arm"]);
}

#[test]
fn a_syntax_error_in_a_declaration_causes_no_others() {
    let source = "record Point { x: i64, y i64 }\nimpl Point { fn sum(&self -> i64 { 0 } }\n\
fn main() { let p = Point { x: 1, y: 2 }; p.y + p.sum(); }\nfn other() -> bool { 1 }\n";
    let project = Project::new("osier", source);
    let (report, _) = finish(&mut project.compiler(&["check", "main.osr", "--format", "json"]), 1);
    let codes = ["unexpected-token", "unexpected-token", "type-mismatch"];
    assert_eq!(report.lines().count(), codes.len(), "{report}");
    report.lines().zip(codes).for_each(|(line, code)| assert_mentions(line, &[code]));
}

fn invalid_utf8_is_located(compiler: &str) {
    let project = Project::new(compiler, b"fn main() {}\n// \xff\n");
    let (_, errors) = finish(&mut project.compiler(&["check", "main.osr"]), 1);
    assert_mentions(&errors, &["main.osr:2:4", "UTF-8"]);
}

fn missing_clang_is_named(compiler: &str) {
    let project = Project::new(compiler, GOOD);
    let mut build = project.compiler(&["build", "main.osr", "--release", "-o", "out"]);
    build.env("PATH", project.path("empty")).env_remove("OSIER_CLANG");
    assert_mentions(&finish(&mut build, 1).1, &["clang"]);
    assert!(!project.path("out").exists());
}

fn wrong_call_gives_two(compiler: &str) {
    let project = Project::new(compiler, GOOD);
    let calls: [&[&str]; 5] = [
        &[],
        &["dance"],
        &["build", "main.osr", "--dance"],
        &["build", "main.osr", "-o"],
        &["check", "main.osr", "--format", "dance"],
    ];
    for call in calls {
        let (_, errors) = finish(&mut project.compiler(call), 2);
        assert!(!errors.is_empty(), "{call:?} is refused without a word");
    }
}

fn failed_build_keeps_the_old_output(compiler: &str) {
    let unlinkable = "unsafe module;\nextern fn nowhere();\nfn main() { unsafe { nowhere() } }\n";
    for source in [WRONG, unlinkable] {
        let project = Project::new(compiler, source);
        project.write("out", "earlier");
        finish(&mut project.compiler(&["build", "main.osr", "-o", "out"]), 1);
        assert_eq!(project.read("out"), "earlier");
    }
}

fn run_passes_arguments_and_status(compiler: &str) {
    let source = r#"import std.{env, process};
        fn main() { println(f"{env.args()[1..]}"); process.exit(7); }"#;
    let project = Project::new(compiler, source);
    let (output, _) = finish(&mut project.compiler(&["run", "main.osr", "--", "a b", "-o"]), 7);
    assert_eq!(output, "[\"a b\", \"-o\"]\n");
}

fn run_becomes_the_program_and_leaves_no_file(compiler: &str) {
    let source = r#"import std.{env, process};
        fn main() -> Result<()> {
            println(f"{process.id()}");
            if env.args().len() > 1 { return Ok(()); }
            Err(process.Command.new(env.current_exe()?).arg("again").exec())
        }"#;
    let project = Project::new(compiler, source);
    let temporary = project.path("temporary");
    std::fs::create_dir(&temporary).unwrap();
    let mut run = project.compiler(&["run", "main.osr"]);
    let child = run.env("TMPDIR", &temporary).stdout(Stdio::piped()).spawn().unwrap();
    let expected = format!("{}\n", child.id()).repeat(2);
    assert_eq!(child.wait_with_output().unwrap().stdout, expected.as_bytes());
    assert_eq!(temporary.read_dir().unwrap().count(), 0);
}

fn odd_file_names_stay_text(compiler: &str) {
    let project = Project::new(compiler, GOOD);
    let name = "a \"b\" $c.osr";
    project.write(name, "fn main() { panic(\"\\\\00 %s\"); }\n");
    let (_, errors) = finish(&mut project.compiler(&["run", name]), 101);
    assert_eq!(errors, format!("{name}:1:13: panic: \\00 %s\n"));
}

#[test]
fn a_crash_is_called_the_fault_of_the_compiler() {
    use std::io::{Read, Write};
    use std::process::{Command, Stdio};
    let project = Project::new("osier", "");
    let mut command = project.compiler(&["lsp"]);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut server = command.spawn().unwrap();
    // Once it answers, it is past its start.
    let request = r#"{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"capabilities":{}}}"#;
    let mut input = server.stdin.take().unwrap();
    write!(input, "Content-Length: {}\r\n\r\n{request}", request.len()).unwrap();
    server.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    let kill = format!("kill -SEGV {}", server.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    let errors = String::from_utf8(server.wait_with_output().unwrap().stderr).unwrap();
    assert_mentions(&errors, &["a fault in osier 0.", "not in your program", "report it"]);
}
