//! `osier bindgen`, on headers of its own and on the system's.
use runner::project::Project;
use std::fs;
use std::process::Command;

/// Returns the standard output and the standard error. `line` has no quoted words.
#[track_caller]
fn expect(project: &Project, line: &str, status: i32) -> (String, String) {
    let output = project.command(&line.split(' ').collect::<Vec<_>>()).output().unwrap();
    let [out, errors] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    assert_eq!(output.status.code(), Some(status), "osier {line}\n{out}{errors}");
    (out, errors)
}

/// Writes `module`, sees that it is accepted and formatted, and returns its text and the warnings.
#[track_caller]
fn bind(project: &Project, module: &str, arguments: &str) -> (String, String) {
    let warnings = expect(project, &format!("bindgen -o {module} {arguments}"), 0).1;
    project.write(
        "importer.osr",
        format!("pub import {};\nfn main() {{}}\n", module.replace(".osr", "")),
    );
    assert_eq!(expect(project, "check importer.osr", 0).1, "");
    expect(project, &format!("fmt --check {module}"), 0);
    (fs::read_to_string(project.path(module)).unwrap(), warnings)
}

#[test]
fn the_sqlite_example_runs() {
    let project =
        Project::new(&[("main.osr", include_str!("../../../../examples/sqlite/main.osr"))]);
    bind(&project, "sqlite3.osr", "/usr/include/sqlite3.h");
    expect(&project, "check main.osr --deny-warnings", 0);
    let expected = "name=white height=25.0\nname=osier height=6.5\n\
                    refused: UNIQUE constraint failed: willows.name\n";
    assert_eq!(expect(&project, "run main.osr -l sqlite3", 0).0, expected);
}

#[test]
fn the_zlib_example_runs() {
    let project = Project::new(&[("main.osr", include_str!("../../../../examples/zlib/main.osr"))]);
    bind(&project, "zlib.osr", "/usr/include/zlib.h");
    expect(&project, "check main.osr --deny-warnings", 0);
    let expected = "less than a tenth: true\nrestored: true\nCRC-32: 5bde5a91\n";
    assert_eq!(expect(&project, "run main.osr -l z", 0).0, expected);
}

#[test]
fn layouts_calls_and_constants_agree_with_c() {
    let project = Project::new(&[
        ("shapes.h", include_str!("shapes.h")),
        ("shapes.c", include_str!("shapes.c")),
        ("main.osr", include_str!("shapes_user.osr")),
    ]);
    let warnings = bind(&project, "bound.osr", "shapes.h").1;
    assert_eq!(
        warnings,
        "shapes.h:24: warning: `either` is opaque: Osier cannot express a union\n"
    );
    let mut compiler = Command::new("gcc");
    compiler.args(["-c", "-fPIC", "shapes.c"]).current_dir(project.folder.path());
    assert!(compiler.status().unwrap().success());
    let expected = "2147483648 -9223372036854775808 18446744073709551615 97 \
                    0.33333334 -2.5e-300 inf\n-1 0 1 200 4294967296\n\
                    -1 [[0, 0, 0], [0, 0, 2]] true 3\n200 5 7 6\n\
                    1.5 3.0 12\n24 -1\n4 true\n2.5 true 77\n";
    for backend in ["native", "llvm"] {
        let line = format!("run main.osr -l shapes.o --backend {backend}");
        assert_eq!(expect(&project, &line, 0).0, expected, "{backend}");
    }
}

#[test]
fn what_cannot_be_expressed_is_named_with_its_place() {
    let project = Project::new(&[("awkward.h", include_str!("awkward.h"))]);
    let (module, warnings) = bind(&project, "bound.osr", "awkward.h");
    let expected = [
        (2, "flags", "bit field `ready`"),
        (3, "number", "union"),
        (4, "tight", "packed"),
        (5, "wide", "long double"),
        (7, "nameless", "anonymous member"),
        (8, "precise", "long double"),
        (9, "twice", "inline"),
        (10, "take", "`holder` by value"),
        (11, "counter", "variable"),
        (12, "ancient", "prototype"),
        (13, "logger", "variadic"),
        (14, "foreign", "ms_abi"),
        (15, "SQUARE", "parameters"),
        (16, "OPEN", "no constant"),
        (17, "NOWHERE", "pointer"),
        (18, "HERE", "no constant"),
        (19, "BYTES", "UTF-8"),
        (20, "LIST", "no constant"),
        (21, "HUGE_ONE", "__int128"),
        (22, "COUNTER", "no constant"),
        (23, "VIA_BRACE", "no constant"),
        (24, "VIA_COMMA", "no constant"),
        (27, "pushed", "packed"),
    ];
    assert_eq!(warnings.lines().count(), expected.len(), "{warnings}");
    for (warning, (line, name, construct)) in warnings.lines().zip(expected) {
        let start = format!("awkward.h:{line}: warning: `{name}` ");
        assert!(warning.starts_with(&start) && warning.contains(construct), "{warning}");
        assert!(!(warning.contains("left out") && module.contains(name)), "{name} in {module}");
    }
    for part in [
        "Flags { pub storage: [u32; 2] }",
        "Tight { pub storage: [u8; 5] }",
        "Pushed { pub storage: [u16; 3] }",
        "Holder { pub number: Number }",
        "SURVIVOR: i32 = 7;",
    ] {
        assert!(module.contains(part), "no {part} in {module}");
    }
}

#[test]
fn included_files_count_on_request_and_clang_gets_its_arguments() {
    let project = Project::new(&[
        ("all.h", "#include <part.h>\n#define DOUBLED (2 * GIVEN)\n"),
        ("parts/part.h", "int part(void);\n"),
    ]);
    let module = expect(&project, "bindgen all.h -- -Iparts -DGIVEN=21", 0).0;
    assert!(module.contains("DOUBLED: i32 = 42;") && !module.contains("fn part"), "{module}");
    assert!(bind(&project, "bound.osr", "all.h --also parts -- -Iparts").0.contains("fn part()"));
}

#[test]
fn the_c_library_and_deep_expressions_are_translated() {
    let deep = format!("static int deep(int n) {{ return n{}; }}\n", " + n".repeat(100));
    let includes = ["stdio", "stdlib", "signal", "math", "pthread", "sys/socket", "sys/stat"];
    let includes = includes.map(|name| format!("#include <{name}.h>\n")).concat();
    let project = Project::new(&[("libc.h", &(deep + &includes))]);
    let module = bind(&project, "libc.osr", "libc.h --also /usr/include").0;
    assert!(module.contains("fn printf(") && module.contains("pub record Stat {"));
}

#[test]
fn failures_name_their_cause_and_keep_the_output() {
    let files = [("bad.h", "mystery f(void);\n"), ("good.h", "int f(void);\n")];
    let project = Project::new(&files);
    bind(&project, "old.osr", "good.h -- -Df=g");
    let old = bind(&project, "old.osr", "good.h").0;
    assert!(old.contains("fn f()"), "{old}");
    for (line, status, cause) in [
        ("bindgen bad.h -o old.osr", 1, "mystery"),
        ("bindgen absent.h -o old.osr", 1, "absent.h"),
        ("bindgen good.h -o good.h", 1, "would replace"),
        ("bindgen good.h -o old.osr -- --target=i686-linux-gnu", 1, "64 bits"),
        ("bindgen", 2, "needs a header"),
        ("bindgen good.h -Iparts", 2, "-Iparts"),
    ] {
        let errors = expect(&project, line, status).1;
        assert!(errors.contains(cause), "{line}: {errors}");
    }
    for (name, text) in [files[1], ("old.osr", &old)] {
        assert_eq!(fs::read_to_string(project.path(name)).unwrap(), text);
    }
}
