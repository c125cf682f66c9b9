//! Each `samples/NAME.in` formats to `samples/NAME.out`.
use crate::{formatted, root};
use similar::TextDiff;
use std::fs;

pub const NAMES: [&str; 5] = ["comments", "expressions", "items", "statements", "types"];

pub fn read(name: &str, ending: &str) -> String {
    fs::read_to_string(root().join(format!("tests/runner/tests/format/samples/{name}.{ending}")))
        .unwrap()
}

#[test]
fn samples_give_their_expected_output() {
    for name in NAMES {
        let expected = read(name, "out");
        for ending in ["in", "out"] {
            let found = formatted(&read(name, ending));
            let difference = TextDiff::from_lines(&expected, &found);
            assert!(found == expected, "{name}.{ending}:\n{}", difference.unified_diff());
        }
    }
}

#[test]
fn the_form_of_a_file_is_made_plain() {
    let plain = "fn main() {\n    run(); // now\n}\n";
    let cases = [
        ("", ""),
        (" \n\t\n", ""),
        ("// alone", "// alone\n"),
        ("fn main() {\n\trun();\t// now \t\n}", plain),
        ("\u{feff}fn main() {\r\n    run(); // now\r\n}\r\n", plain),
        ("#!/usr/bin/env osier", "#!/usr/bin/env osier\n"),
        ("\u{feff}#!/bin/osier\r\n\r\nfn f(){}", "#!/bin/osier\n\nfn f() {}\n"),
        (
            "/* a\r\n\tb */\r\nconst A:&str=\"a\r\n\tb\";",
            "/* a\n\tb */\nconst A: &str = \"a\n\tb\";\n",
        ),
        ("const A:&str=r\"a\r\r\nb\";", "const A: &str = r\"a\r\r\nb\";\n"),
    ];
    for (source, expected) in cases {
        assert_eq!(formatted(source), expected, "{source:?}");
    }
}

#[test]
fn a_line_has_exactly_100_columns() {
    let shapes = [
        ("fn f() {\n    call(first(), ", ");\n}\n"),
        ("fn f() {\n    outer(inner(a(), ", "));\n}\n"),
        ("fn f() {\n    let x = a.b().c(", ")?;\n}\n"),
        ("fn f() {\n    if a && ", " {\n        b\n    }\n}\n"),
        ("fn f() {\n    call(a, ", ", |x| {\n        b\n    });\n}\n"),
        ("fn f() {\n    match a {\n        A => b(", "),\n    }\n}\n"),
        ("fn f(", ": i64) -> Vec<i64> { b }\n"),
        ("import a.{b, ", "};\n"),
    ];
    for (before, after) in shapes {
        let used = before.lines().last().unwrap().len() + after.find('\n').unwrap();
        let source = |width: usize| format!("{before}{}{after}", "x".repeat(width - used));
        assert_eq!(formatted(&source(100)), source(100));
        let wrapped = formatted(&source(101));
        assert!(wrapped.lines().all(|line| line.len() <= 100), "{wrapped}");
    }
}
