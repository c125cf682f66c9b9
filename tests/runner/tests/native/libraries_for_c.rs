//! `osier build --lib`, used from C, C++ and Python.
use crate::{Folder, assert_in_order};
use runner::project::Project;
use std::fs;

const PRINTED: &str = "9 words, 7 distinct, 3.89 letters each\nthe: 3\n";

fn example() -> Folder {
    Folder(Project::new(&[
        ("tally.osr", include_str!("../../../../examples/library/tally.osr")),
        ("main.c", include_str!("../../../../examples/library/main.c")),
        ("main.py", include_str!("../../../../examples/library/main.py")),
    ]))
}

#[test]
fn a_shared_library_serves_c_and_python() {
    let folder = example();
    folder.run("osier build --lib tally.osr --release");
    folder.run("gcc -std=c11 -Wall -Wextra -Werror -pedantic main.c -ltally -o user");
    assert_eq!(folder.run("./user"), PRINTED);
    assert_eq!(folder.run("valgrind -q --error-exitcode=9 --leak-check=full ./user"), PRINTED);
    assert_eq!(folder.run("python3 main.py"), PRINTED);
    let exported = folder.run("nm -D --defined-only --just-symbols libtally.so");
    assert_eq!(exported, "tally_add\ntally_free\ntally_new\ntally_repeated\ntally_summary\n");
}

#[test]
fn two_static_libraries_go_into_one_program() {
    let folder = example();
    let source = "unsafe module;\nexport fn halve(n: i64) { println(f\"{100 / n}\"); }";
    folder.write("other.osr", source);
    folder.write(
        "other.c",
        "#include \"other.h\"\n__attribute__((constructor)) void early(void) { halve(2); }",
    );
    folder.run("osier build --lib tally.osr -o libtally.a");
    folder.run("osier build --lib other.osr -o other.a");
    folder.run("gcc main.c other.c libtally.a other.a -lm -o user");
    assert_eq!(folder.run("./user"), format!("50\n{PRINTED}"));
    folder.replace("other.c", "halve(2)", "halve(0)");
    folder.run("gcc main.c other.c libtally.a other.a -lm -o user");
    assert_eq!(folder.fail("./user", 101), "other.osr:2:38: panic: division by zero\n");
}

#[test]
fn a_static_library_serves_c_on_the_other_targets() {
    let folder = example();
    let source =
        "unsafe module;\nextern fn use_tally() -> i32;\nfn main() { unsafe { use_tally() }; }";
    folder.write("main.osr", source);
    for target in crate::targets::FOREIGN {
        folder.run(&format!("osier build --lib tally.osr --target {target} -o libtally.a"));
        crate::targets::compile_c(&folder, target, "main.c -Dmain=use_tally -o user.o");
        let line = format!("osier run main.osr --target {target} -l user.o -l libtally.a");
        assert_eq!(folder.run(&line), PRINTED, "{target}");
    }
}

#[test]
fn the_header_has_the_layouts_and_suits_cpp() {
    let folder = Folder::with_main(
        "unsafe module;
        import std.mem;
        union Mood { Low = -1, High = 300 }
        @repr(c) record Inner(u8, f32);
        /// Holds */ much.
        @repr(c) record Outer {
            class: bool, grid: [[i16; 3]; 2], inner: Inner, next: *const Outer, mood: Mood,
            names: *const *mut u8, row: Option<&[f64; 4]>, hook: Option<fn(char) -> fn() -> i8>,
        }
        export fn measure(int: Outer, _: &mut [Inner], _rest: &Vec<u8>) -> i64 { int.grid[1][2] as i64 }
        export fn outer_size() -> i64 { mem.size_of.<Outer>() }
        export fn stop() -> ! { panic(\"stop\") }",
    );
    folder.run("osier build --lib main.osr -o libshapes.so");
    let header = fs::read_to_string(folder.path("libshapes.h")).unwrap();
    let parts = [
        "typedef int16_t Mood;",
        "/* Holds * / much. */",
        "int16_t grid[2][3];",
        "const Outer *next;",
        "uint8_t *const *names;",
        "const double (*row)[4];",
        "int8_t (*(*hook)(uint32_t))(void);",
    ];
    assert_in_order(&header, &parts);
    folder.write(
        "user.c",
        "#include \"libshapes.h\"
        int main(void) {
            static Outer outer; static OsierMutSlice_Inner none; static char rest[64];
            outer.grid[1][2] = Mood_High; none.data = &outer.inner;
            return outer_size() != sizeof outer || measure(outer, none, (Vec_u8 *)rest) != 300;
        }",
    );
    for language in ["c", "c++"] {
        let clang = crate::targets::clang();
        folder.run(&format!("{clang} -x {language} -Wall -Werror user.c -lshapes -o user"));
        folder.run("./user");
    }
}

#[test]
fn what_cannot_be_a_library_is_named() {
    let folder = Folder::with_main("fn main() {}");
    assert!(folder.fail("osier build --lib", 1).contains("needs an `export fn`"));
    folder.write("main.osr", "unsafe module;\nexport fn take(text: String) {}");
    let errors = folder.fail("osier build --lib -o take.so", 1);
    assert_in_order(&errors, &["main.osr:2:11", "`take`", "no type like `String`"]);
    folder.write("main.osr", "unsafe module;\nexport fn give() {}");
    folder.write("mine.h", "// by hand");
    assert!(folder.fail("osier build --lib -o mine.a", 2).contains("would replace `mine.h`"));
    assert_eq!(fs::read_to_string(folder.path("mine.h")).unwrap(), "// by hand");
    assert!(!folder.path("mine.a").exists() && !folder.path("take.so").exists());
}

#[test]
fn a_package_becomes_a_library_for_c_and_a_module_for_wasi() {
    let folder = Folder(Project::new(&[]));
    folder.run("osier new twin --lib");
    folder.write("twin/src/lib.osr", "unsafe module;\nexport fn twice(n: i32) -> i32 { n * 2 }");
    folder.run("osier build twin --lib -o libtwin.so.1");
    assert!(fs::read_to_string(folder.path("libtwin.h")).unwrap().contains("twice(int32_t n);"));
    folder.run("osier build twin --lib --target wasm32-wasi");
    folder.write(
        "host.js",
        "const wasi = new (require('node:wasi').WASI)({ version: 'preview1' });
        const code = new WebAssembly.Module(require('node:fs').readFileSync('twin/build/twin.wasm'));
        const library = new WebAssembly.Instance(code, wasi.getImportObject());
        wasi.initialize(library);
        console.log(library.exports.twice(21));",
    );
    assert_eq!(folder.run("node host.js"), "42\n");
}
