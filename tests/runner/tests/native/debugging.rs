//! Sessions of gdb, and the other ways to see where a program is.
use crate::{Folder, assert_in_order, finish};

const SOURCE: &str = include_str!("programs/debugged.osr");

/// The number of the line that ends in this comment.
fn line(comment: &str) -> usize {
    1 + SOURCE.lines().position(|line| line.ends_with(&format!("// {comment}"))).unwrap()
}

fn at(comment: &str) -> String {
    format!("main.osr:{}", line(comment))
}

fn gdb(folder: &Folder, commands: &[&str]) -> String {
    let mut gdb = folder.command("gdb -batch -nx ./main");
    gdb.env_remove("DEBUGINFOD_URLS");
    for command in commands {
        gdb.args(["-ex", command]);
    }
    finish(&mut gdb, 0).0
}

fn session(commands: &[&str]) -> String {
    let folder = Folder::with_main(SOURCE);
    folder.run("osier build main.osr");
    gdb(&folder, commands)
}

#[test]
fn values_print_as_they_are_written() {
    let expected = [
        ("point", "Point {x: 3, y: 4}"),
        ("text", "\"héllo\""),
        ("numbers", "[1, 2, 3]"),
        ("numbers[1]", "2"),
        ("words", "[\"a\", \"bcd\"]"),
        ("person", "Person {name: \"Ada\", age: 36, scores: "),
        ("person.scores", "[7, 8]"),
        ("shape", "Shape::Rect{w: 2, h: 3}"),
        ("shapes", "[Shape::Circle(1.5), Shape::Named(\"n\"), Shape::Empty]"),
        ("colour", "Green"),
        ("maybe", "Option<i64>::Some(5)"),
        ("pair", "(1, true)"),
        ("boxes[1]", "Option<Box<i64>>::None"),
        ("*boxes[0].0", "1"),
        ("grid[1]", "[3]"),
        ("total", "10"),
    ];
    let mut commands = vec![format!("break {}", at("all are set")), "run".into()];
    commands.extend(expected.iter().map(|(expression, _)| format!("print {expression}")));
    let output = session(&commands.iter().map(String::as_str).collect::<Vec<_>>());
    let values: Vec<&str> = output.lines().filter(|line| line.starts_with('$')).collect();
    assert_eq!(values.len(), expected.len(), "{output}");
    for (value, (expression, text)) in values.iter().zip(expected) {
        assert!(value.contains(&format!(" {text}")), "{expression} is {value}");
    }
}

#[test]
fn a_name_means_what_it_means_on_that_line() {
    let [in_loop, in_closure] =
        ["in the loop", "in the closure"].map(|comment| format!("break {}", at(comment)));
    let commands = [&in_loop, &in_closure, "run", "print pair", "continue", "print pair"];
    let more = ["continue", "print total", "print amount", "up", "info locals"];
    let output = session(&[&commands[..], &more].concat());
    assert_in_order(&output, &["$1 = 2", "$2 = 4", "$3 = 6", "$4 = 4", "pair = (1, true)"]);
    assert!(!output.contains("round =") && !output.contains("norm ="), "{output}");
}

#[test]
fn next_and_step_go_by_lines_and_pass_over_std() {
    let stop = format!("break {}", at("all are set"));
    let commands = ["break main", "run", "next", "step", &stop, "continue", "step", "finish"];
    let output = session(&[&commands[..], &["next", "step", "print a"]].concat());
    let stops = ["// first", "// second", "// third", "// all are set", "Point.norm (self="];
    assert_in_order(&output, &stops);
    let later = ["// in norm", "returned is $1 = 5", "// after norm", "largest (a=5, b=1)", "= 5"];
    assert_in_order(&output, &later);
}

#[test]
fn breakpoints_go_by_short_and_full_names() {
    for name in ["norm", "Point.norm", "main.Point.norm"] {
        let output =
            session(&[&format!("break {name}"), "run", "print *self", "next", "print squares"]);
        assert_in_order(&output, &[&at("in norm"), "Point {x: 3, y: 4}", "$2 = 25"]);
    }
    let output = session(&["break largest", "run", "continue"]);
    assert_in_order(&output, &["2 locations", "largest (a=5, b=1)", "largest (a=10, b=2)"]);
    let output = session(&["break visit", "run", "print label", "print numbers", "print person"]);
    assert_in_order(&output, &["index=10)", "// in visit", "\"héllo\"", "[1, 2, 3]", "age: 36"]);
}

#[test]
fn the_frames_above_a_panic_keep_their_locals() {
    let commands = ["break std.core.panics.panic_at", "run", "backtrace"];
    let more = ["frame function visit", "print length", "print index", "up", "print norm"];
    let output = session(&[&commands[..], &more].concat());
    let frames = ["in visit (", &at("out of bounds"), "in main () at ", &at("the last call")];
    assert_in_order(&output, &[&frames[..], &["$1 = 9", "$2 = 10", "$3 = 5"]].concat());
}

#[test]
fn the_source_is_found_from_where_it_was_built() {
    let folder = Folder::with_main("");
    folder.write("app/main.osr", SOURCE);
    folder.run("osier build app -o main");
    assert_in_order(&gdb(&folder, &["break main", "run"]), &["// first"]);
    // With `-g`, so is that of `std`.
    folder.run("osier build app -g -o main");
    let output = gdb(&folder, &["break main", "run", "next", "cd /", "step", "list"]);
    assert_in_order(&output, &["// second", "std.core.", ".osr:", "fn "]);
}

#[test]
fn a_panic_prints_a_backtrace() {
    let folder = Folder::with_main(SOURCE);
    let message =
        format!("{}:14: panic: index 10 is out of bounds for length 3\n", at("out of bounds"));
    let [inner, outer] = ["out of bounds", "the last call"].map(at);
    let whole = format!("{message}  at main.visit ({inner})\n  at main.main ({outer})\n");
    folder.run("osier build main.osr");
    assert_eq!(folder.fail("./main", 101), whole);
    assert_eq!(finish(folder.command("./main").env("OSIER_BACKTRACE", "0"), 101).1, message);
    folder.run("strip main");
    assert_eq!(folder.fail("./main", 101), message);
    folder.run("osier build main.osr --emit obj");
    folder.write("other.c", "int other(void) { return 1; }");
    folder.run("gcc -g other.c main.o -o linked -lm");
    assert_eq!(folder.fail("./linked", 101), whole);
}

#[test]
fn a_release_build_has_symbols_and_with_g_lines() {
    let folder = Folder::with_main(SOURCE);
    let commands = ["catch syscall exit_group", "run", "backtrace"];
    folder.run("osier build main.osr --release");
    assert_in_order(&gdb(&folder, &commands), &["std.core.panics.panic_at"]);
    assert!(!folder.run("readelf -S main").contains(".debug_line"));
    folder.run("osier build main.osr --release -g");
    let frames = ["main.visit", &at("out of bounds"), "main.main", &at("the last call")];
    assert_in_order(&gdb(&folder, &commands), &frames);
}

#[test]
fn valgrind_names_functions_and_lines() {
    let folder = Folder::with_main(
        "unsafe module;
        extern fn malloc(size: i64) -> *mut i64;
        record Buffer(*mut i64);
        impl Buffer { fn overrun(&self) { unsafe { *self.0.add(1) = 1; } } }
        fn main() { Buffer(unsafe { malloc(8) }).overrun(); }",
    );
    folder.run("osier build main.osr");
    let report = folder.fail("valgrind --quiet --error-exitcode=9 ./main", 9);
    let frames = ["Invalid write", "main.Buffer.overrun (main.osr:4)", "main.main (main.osr:5)"];
    assert_in_order(&report, &frames);
}
