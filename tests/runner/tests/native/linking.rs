//! The executables that the compiler writes, and the libraries that it links them with.
use crate::{Folder, assert_in_order, finish};
use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::process::Stdio;

const EVERYTHING: &str = include_str!("programs/everything.osr");
const ASKS: &str = "unsafe module;
    extern fn answer() -> i32;
    fn main() { println(f\"{unsafe { answer() }}\"); }";

/// A program that calls `answer`, and an object that defines it.
fn with_answer() -> Folder {
    let folder = Folder::with_main(ASKS);
    folder.write("answer.c", "int answer(void) { return 42; }");
    folder.run("gcc -fPIC -c answer.c");
    folder
}

#[test]
fn a_build_runs_no_other_program() {
    let folder = with_answer();
    folder.run("gcc -shared answer.o -o libanswer.so");
    let mut command = folder.command("osier run main.osr -l answer -l m -l pthread");
    assert_eq!(finish(command.env("PATH", "").env("OSIER_CLANG", "none"), 0).0, "42\n");
}

#[test]
fn an_executable_is_hardened_and_well_formed() {
    let folder = Folder::with_main(EVERYTHING);
    folder.run("osier build main.osr -g");
    let (_, complaints) = finish(&mut folder.command("readelf --all --debug-dump main"), 0);
    assert_eq!(complaints, "");
    let headers = folder.run("readelf -W --file-header --program-headers --dynamic main");
    assert_in_order(&headers, &["DYN", "TLS", "GNU_EH_FRAME", "GNU_RELRO", "BIND_NOW", "PIE"]);
    for line in headers.lines().filter(|line| line.contains("LOAD") || line.contains("STACK")) {
        assert!(!line.contains("RWE"), "{line}");
    }
    assert!(headers.contains("GNU_STACK"));
    let symbols = folder.run("nm --size-sort main");
    assert!(symbols.lines().any(|line| line.ends_with(" t main.main")), "{symbols}");
}

#[test]
fn the_executable_depends_only_on_the_source() {
    let builds = [1, 2, 7].map(|threads| {
        let folder = Folder::with_main(include_str!("programs/debugged.osr"));
        let mut command = folder.command(&format!("osier build -j {threads} -o main"));
        finish(command.arg(folder.path("main.osr")), 0);
        fs::read(folder.path("main")).unwrap()
    });
    assert!(builds[0] == builds[1] && builds[1] == builds[2]);
}

#[test]
fn a_function_gets_its_default_version() {
    let folder = Folder::with_main(ASKS);
    folder.write(
        "versions.c",
        "int old(void) { return 1; } __asm__(\".symver old, answer@OLD\");
        int new(void) { return 2; } __asm__(\".symver new, answer@@NEW\");",
    );
    folder.write("versions.map", "OLD { global: answer; local: *; }; NEW { global: answer; } OLD;");
    let options = "-Wl,--version-script=versions.map,-soname,libversions.so.1";
    folder.run(&format!("gcc -shared -fPIC versions.c {options} -o libversions.so.1"));
    // There is no `libversions.so`, as on a system without the files for developers.
    assert_eq!(folder.run("osier run main.osr -l versions"), "2\n");
}

#[test]
fn a_script_stands_for_its_libraries() {
    let folder = with_answer();
    folder.run("gcc -shared answer.o -o libreal.so");
    folder.run("gcc -shared -x c /dev/null -o libspare.so");
    folder.write("libscript.so", "/* GROUP(no) */\nGROUP ( -lreal, AS_NEEDED ( libspare.so ) )");
    folder.run("osier build main.osr -l script");
    assert_eq!(folder.run("./main"), "42\n");
    let needed = folder.run("readelf --dynamic main");
    assert!(needed.contains("[libreal.so]") && !needed.contains("spare"), "{needed}");
    folder.write("libloop.so", "INPUT(-lloop)");
    assert_in_order(&folder.fail("osier build main.osr -l loop", 1), &["libloop.so", "itself"]);
}

#[test]
fn archives_and_objects_go_through_the_system_linker() {
    let folder = with_answer();
    folder.run("ar rcs libanswer.a answer.o");
    for library in ["answer", "libanswer.a", "answer.o", "./answer.o"] {
        assert_eq!(folder.run(&format!("osier run main.osr -l {library}")), "42\n");
    }
    let (_, errors) = finish(folder.command("osier build main.osr -l answer").env("PATH", ""), 1);
    assert_in_order(&errors, &["cannot find cc", "static archive"]);
}

#[test]
fn the_static_part_of_the_c_library_is_found() {
    let folder = Folder::with_main(
        "unsafe module;
        extern fn atexit(action: fn()) -> i32;
        fn main() { unsafe { atexit(|| println(\"last\")) }; println(\"first\"); }",
    );
    assert_eq!(folder.run("osier run main.osr"), "first\nlast\n");
}

#[test]
fn what_is_missing_is_named_and_the_old_program_stays() {
    let folder = with_answer();
    folder.write("main", "old");
    for backend in ["native", "llvm"] {
        let build = format!("osier build main.osr --backend {backend}");
        assert_in_order(&folder.fail(&build, 1), &["C function `answer`", "-l"]);
        let errors = folder.fail(&format!("{build} -l absent"), 1);
        assert_in_order(&errors, &["library `absent`", "LIBRARY_PATH"]);
    }
    assert_in_order(&folder.fail("osier build main.osr -l no/such.so", 1), &["`no/such.so`"]);
    assert_eq!(fs::read(folder.path("main")).unwrap(), b"old");
}

#[test]
fn a_damaged_library_is_an_error_and_no_crash() {
    let folder = with_answer();
    folder.run("gcc -shared answer.o -o whole.so");
    let whole = fs::read(folder.path("whole.so")).unwrap();
    for length in [0, 3, 40, 64, whole.len() / 2, whole.len() - 1] {
        folder.write("libanswer.so", &whole[..length]);
        let errors = folder.fail("osier build main.osr -l answer", 1);
        assert_in_order(&errors, &["libanswer.so", "damaged"]);
    }
    // The headers of the sections are at the end.
    for start in (whole.len() - 1600..whole.len()).step_by(56) {
        let mut damaged = whole.clone();
        damaged[start..start + 8].fill(0xff);
        folder.write("libanswer.so", damaged);
        let outcome = folder.command("osier build main.osr -l answer").output().unwrap();
        assert!(matches!(outcome.status.code(), Some(0 | 1)), "{outcome:?}");
    }
}

#[test]
fn a_running_program_can_be_rebuilt() {
    let waits = "import std.io;
        fn main() { eprintln(\"old\"); let _ = io.stdin().lines().count(); panic(\"still old\"); }";
    let folder = Folder::with_main(waits);
    folder.run("osier build main.osr");
    let mut command = folder.command("./main");
    let mut old = command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut errors, mut text) = (BufReader::new(old.stderr.take().unwrap()), String::new());
    errors.read_line(&mut text).unwrap();

    folder.write("main.osr", "\n\n\nfn main() { println(\"new\"); }");
    folder.run("osier build main.osr");
    assert_eq!(folder.run("./main"), "new\n");

    drop(old.stdin.take());
    errors.read_to_string(&mut text).unwrap();
    assert_eq!(old.wait().unwrap().code(), Some(101));
    assert_in_order(&text, &["old\n", "panic: still old\n", "at main.main (main.osr:2)"]);
}
