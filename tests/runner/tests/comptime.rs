//! Compile time as the command line shows it. The rules themselves have cases.
use runner::process::run_within;
use runner::project::{Project, root};
use std::os::unix::fs::symlink;
use std::process::Command;
use std::time::Duration;

const META: &str = "import std.meta.{Code};\n";

fn project(main: &str) -> Project {
    Project::new(&[("main.osr", main)])
}

/// The status, and all that it prints.
fn outcome(project: &Project, arguments: &[&str]) -> (Option<i32>, String) {
    let output = project.command(arguments).output().unwrap();
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[track_caller]
fn output(project: &Project, arguments: &[&str]) -> String {
    let (status, text) = outcome(project, arguments);
    assert_eq!(status, Some(0), "{text}");
    text
}

#[track_caller]
fn assert_refused(project: &Project, arguments: &[&str], parts: &[&str]) {
    let (status, text) = outcome(project, arguments);
    assert_eq!(status, Some(1), "{text}");
    let mut rest = text.as_str();
    for part in parts {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("no `{part}` in order in\n{text}")).1;
    }
}

#[test]
fn the_examples_work() {
    let run = |name: &str, words: &[&str]| {
        let folder = root().join("examples").join(name);
        output(&project(""), &[&["run", folder.to_str().unwrap(), "--"], words].concat())
    };
    assert_eq!(run("lookup_table", &["osier"]), "454d67ae  osier\n");
    assert!(run("index_type", &[]).starts_with("1000 nodes of u16 take 2000 bytes\nnode 603 is"));
    assert_eq!(
        run("regex", &["-1.5", "1.", "a@b.c", "no!!", "no"]),
        "-1.5 is a number\n1. is something else\na@b.c is an address\nno!! is an answer\n\
         no is a name\n"
    );
    let words = ["--shout", "--name", "you", "--times", "2"];
    assert_eq!(run("command_line", &words), "HELLO, YOU!\nHELLO, YOU!\n");
    assert!(run("command_line", &["--help"]).contains("  --last-word VALUE    What to add\n"));
}

#[test]
fn a_panic_has_a_backtrace() {
    let text = "fn inner(n: u8) -> u8 { n - 1 }\nfn outer() -> u8 {\n    [0].map(inner)[0]\n}\n\
                const N: u8 = outer();\n";
    let parts =
        ["main.osr:5:15", "arithmetic overflow", "`inner` at main.osr:1", "`outer` at main.osr:3"];
    assert_refused(&project(text), &["check"], &parts);
}

#[test]
fn an_error_in_generated_code_points_at_the_use_and_at_each_macro() {
    let macros = format!(
        "{META}fn inner() -> Code {{ @quote {{ let a = String.new(); drop(a);\ndrop(a) }} }}\n\
         pub fn outer() -> Code {{ @quote {{ @inner() }} }}\n"
    );
    let main = "import macros;\nfn main() { @macros.outer() }\n";
    let project = Project::new(&[("main.osr", main), ("macros.osr", &macros)]);
    let parts =
        ["main.osr:2:13", "use-after-move", "macros.osr:3:6", "`inner` makes", "`outer` makes"];
    assert_refused(&project, &["check"], &parts);
}

#[test]
fn a_cycle_is_told_in_the_programs_own_declarations() {
    let text = "const A: i64 = B;\nconst B: i64 = [1].map(|_| f())[0];\nfn f() -> i64 { A }\n";
    let parts = ["`A` is defined in terms of itself", "`A` needs `B`", "`B` needs `f`"];
    assert_refused(&project(text), &["check"], &parts);
    assert!(!outcome(&project(text), &["check"]).1.contains("std/"));
}

#[test]
fn work_without_end_stops_at_a_limit() {
    let doubling = "fn two(n: i64) -> Code { if n == 0 { @quote { 1 } } \
                    else { @quote { @two($(n - 1)) + @two($(n - 1)) } } }";
    let swelling = "fn big() -> Code { var all = @quote { 1, }; \
                    for _ in 0..60 { all = @quote { $all $all }; } all }";
    for (text, limit) in [
        ("const N: i64 = loop {};".to_string(), "1000 million steps"),
        ("const N: i64 = loop { Vec.filled(1u8, 1 << 20); };".to_string(), "1000 million steps"),
        ("const N: i64 = loop { Box.leak(Box.new([1; 500])); };".to_string(), "256 MiB of memory"),
        ("const N: i64 = Vec.filled(1u8, 1 << 40).len();".to_string(), "256 MiB of memory"),
        (format!("{META}{doubling}\nconst N: i64 = @two(60);"), "8 MiB of code"),
        (format!("{META}{swelling}\nconst N: i64 = @big();"), "8 MiB of code"),
        ("fn main() { comptime for _ in 0..500_000 {} }".to_string(), "8 MiB of code"),
    ] {
        let project = project(&text);
        let outcome = run_within(&mut project.command(&["check"]), Duration::from_secs(120));
        let errors = outcome.unwrap().expect_status(1, &text).unwrap().stderr;
        assert!(errors.contains(limit) && errors.contains("--comptime-limit"), "{text}\n{errors}");
    }
}

#[test]
fn a_flag_raises_the_limits_and_only_while_it_is_given() {
    let project = project(
        "fn depth(n: i64) -> i64 { if n == 0 { 0 } else { depth(n - 1) + 1 } }\n\
         const N: i64 = depth(400_000);\nfn main() { println(f\"{N}\"); }\n",
    );
    assert_eq!(output(&project, &["run", "--comptime-limit", "2"]), "400000\n");
    assert_refused(&project, &["run"], &["8 MiB of stack"]);
}

#[test]
fn expanded_code_is_a_program_that_does_the_same() {
    let project = project(&format!(
        "{META}@derive_with(count)\ntrait Count {{ fn count() -> i64; }}\n\
         fn count(ty: type) -> Code {{ @quote {{ fn count() -> i64 {{ @twice($(ty.fields().len())) }} }} }}\n\
         fn twice(value: Code) -> Code {{ @quote {{ let one = $value; one + one }} }}\n\
         fn less(value: Code) -> Code {{ @quote {{ $value - 1 }} }}\n\
         @derive(Count)\nrecord Pair<T>(T, T);\nimpl Count for u8 {{ fn count() -> i64 {{ 0 }} }}\n\
         fn main() {{ println(f\"{{@twice(3)}} {{2 * @less(1 + 4)}} {{Pair.<u8>.count()}}\"); }}\n"
    ));
    assert_eq!(output(&project, &["run"]), "6 8 4\n");
    let expanded = output(&project, &["build", "--emit", "expanded"]);
    assert!(expanded.contains("impl<T> Count for Pair<T> where T: Count {"), "{expanded}");
    assert!(expanded.contains("2 * ((1 + 4) - 1)"), "{expanded}");
    project.write("main.osr", expanded.replace("@derive(Count)", ""));
    assert!(output(&project, &["run"]).starts_with("6 8 4\n"));
}

#[test]
fn programs_see_their_target_and_mode() {
    let project = project(
        "import std.build;\nimport std.mem;\n\
         record Node { next: Option<&Node>, step: fn(i64) -> i64 }\n\
         fn chain() -> &Node { let end = Box.leak(Box.new(Node { next: None, step: |n| n }));\n\
         Box.leak(Box.new(Node { next: Some(end), step: |n| n + 1 })) }\n\
         const CHAIN: &Node = chain();\n\
         const WORDS: i64 = \"a b\".split(' ').map(|it| Box.new(it)).collect.<Vec<_>>().len();\n\
         fn main() {\n    static_assert(WORDS == 2 && (CHAIN.next.unwrap().step)((CHAIN.step)(1)) == 2);\n\
         static_assert(mem.size_of.<Node>() == if build.ARCH == \"wasm32\" { 8 } else { 16 });\n\
         static_assert(build.ARCH != \"aarch64\", build.OS);\n\
         println(comptime if build.IS_RELEASE { \"release\" } else { \"debug\" });\n}\n",
    );
    for (flags, mode) in [(&[][..], "debug\n"), (&["--release"], "release\n"), (&[], "debug\n")] {
        assert_eq!(output(&project, &[&["run"], flags].concat()), mode);
    }
    assert_eq!(output(&project, &["check", "--target", "wasm32-wasi"]), "");
    assert_refused(&project, &["check", "--target", "aarch64-linux-gnu"], &["time: linux"]);
}

#[test]
fn a_type_cannot_be_asked_about_at_run_time() {
    let project = project("fn size(ty: type) -> i64 { ty.size() }\nfn main() { size(u8); }\n");
    assert_refused(&project, &["build"], &["main.osr:1:31", "only at compile time", "comptime {"]);
}

#[test]
fn an_edit_evaluates_only_what_it_changes() {
    let project = Project::new(&[
        (
            "main.osr",
            "import work;\nconst SUM: i64 = work.sum();\nconst PRODUCT: i64 = work.product();\n\
             const LINES: i64 = @embed(\"text\").lines().map(|_| work.sum()).count();\n\
             fn main() { println(f\"{SUM} {PRODUCT} {LINES} {[0; SUM].len()}\"); }\n",
        ),
        (
            "work.osr",
            "fn term(n: i64) -> i64 { n % 2 }\npub fn sum() -> i64 { (0..100).map(term).sum() }\n\
             pub fn product() -> i64 { (0..100).fold(1, |all, n| all * (n + 1) % 101) }\n",
        ),
        ("text", "a\n"),
    ]);
    let evaluated = |flags: &[&str], printed: &str| {
        let text = output(&project, &[&["run", "--timings"], flags].concat());
        assert!(text.starts_with(printed), "{text}");
        text.lines().find_map(|line| line.strip_prefix("evaluated ")).unwrap_or("").to_string()
    };
    assert_eq!(evaluated(&[], "50 100 1 50\n"), "SUM, PRODUCT, LINES");
    project.replace("main.osr", "fn main() {", "// Moved.\nfn main() { print(\"!\");");
    assert_eq!(evaluated(&[], "!50 100 1 50\n"), "");
    assert_eq!(evaluated(&["--release"], "!50 100 1 50\n"), "");
    project.replace("work.osr", "n % 2", "n % 3");
    assert_eq!(evaluated(&[], "!99 100 1 99\n"), "SUM, LINES");
    project.replace("work.osr", "% 101", "% 103");
    assert_eq!(evaluated(&[], "!99 51 1 99\n"), "PRODUCT");
    project.write("text", "a\nb\n");
    assert_eq!(evaluated(&[], "!99 51 2 99\n"), "LINES");
}

#[test]
fn an_embedded_file_is_an_input_inside_the_package() {
    let project = Project::new(&[
        ("app/osier.toml", "[package]\nname = \"app\"\n"),
        ("app/src/main.osr", "fn main() { print(@embed(\"../a b.txt\")); }\n"),
        ("app/a b.txt", "inside"),
        ("secret", "outside"),
    ]);
    assert_eq!(output(&project, &["run", "app"]), "inside");
    output(&project, &["build", "app", "-o", "out", "--depfile", "out.d"]);
    assert!(std::fs::read_to_string(project.path("out.d")).unwrap().contains("a\\ b.txt"));
    project.write("app/a b.txt", b"\xff");
    assert_refused(&project, &["run", "app"], &["is not UTF-8 text", "`&[u8]`"]);
    std::fs::remove_file(project.path("app/a b.txt")).unwrap();
    assert_refused(&project, &["run", "app"], &["cannot embed `../a b.txt`: No such file"]);
    symlink("../secret", project.path("app/a b.txt")).unwrap();
    assert_refused(&project, &["run", "app"], &["it is outside the package"]);
}

#[test]
fn a_library_carries_its_macros_derives_and_embedded_files() {
    let library = format!(
        "{META}pub const TEXT: &str = @embed(\"text.osr\");\n\
         @derive_with(name)\npub trait Named {{ fn name() -> &str; }}\n\
         fn name(ty: type) -> Code {{ @quote {{ fn name() -> &str {{ $(ty.name()) }} }} }}\n\
         @derive(Named)\npub record Own;\npub fn own() -> &str {{ Own.name() }}\n\
         pub fn text() -> Code {{ @quote {{ @embed(\"text.osr\") }} }}\n"
    );
    let main = "import kit;\nimport kit.{Named};\n@derive(Named)\nrecord Mine;\n\
                fn main() { print(f\"{kit.TEXT} {@kit.text()} {kit.own()} {Mine.name()}\"); }\n";
    let project = Project::new(&[
        ("kit/osier.toml", "[package]\nname = \"kit\"\n"),
        ("kit/src/lib.osr", &library),
        ("kit/src/text.osr", "//! t"),
        ("main.osr", main),
    ]);
    output(&project, &["build", "kit", "--emit", "library", "-o", "kit.osrl"]);
    std::fs::remove_dir_all(project.path("kit")).unwrap();
    assert_eq!(output(&project, &["run", "--use", "kit.osrl"]), "//! t //! t Own Mine");
}

#[test]
fn stage_0_refuses_each_feature_by_name() {
    for (text, name) in [
        ("fn main() { comptime { } }", "`comptime`"),
        ("fn main() { @twice(1); }", "macros"),
        ("fn main() { @quote { 1 }; }", "macros"),
        ("fn main() { type(u8); }", "type values"),
        ("fn main() { static_assert(true); }", "`static_assert`"),
        ("type Index = index_type(300);", "computed types"),
        ("import std.meta;", "`std.meta`"),
        ("import std.build;", "`std.build`"),
        ("@derive_with(f)\ntrait Named {}", "`@derive_with`"),
        ("import std.json.{ToJson};\n@derive(ToJson)\nrecord A(@rename(1) u8);", "derives only"),
    ] {
        let project = project(text);
        let mut command = Command::new(project.compiler.with_file_name("osier0"));
        let output = command.arg("check").arg(project.path("main.osr")).output().unwrap();
        let errors = String::from_utf8(output.stderr).unwrap();
        assert!(errors.contains("comptime-unsupported") && errors.contains(name), "{errors}");
    }
}
