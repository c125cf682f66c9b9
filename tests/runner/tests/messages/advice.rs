//! A newcomer's mistake gives one error, which leads to the fix.
use crate::{program, read, run};
use runner::project::Project;

/// Each with what `--fix` makes of it.
const MENDED: &[(&str, &str)] = &[
    (" let mut x = 1; x += 1;", " var x = 1; x += 1;"),
    (" if let Some(mut x) = Some(1) { x += 1; }", " if let Some(var x) = Some(1) { x += 1; }"),
    ("fn f(mut x: i64) {}", "fn f(var x: i64) {}"),
    ("struct P { x: i64 }\nfn f(p: P) {}", "record P { x: i64 }\nfn f(p: P) {}"),
    ("pub enum E { A }", "pub union E { A }"),
    ("pub(crate) fn f() {}", "pub fn f() {}"),
    ("def f() {}", "fn f() {}"),
    ("pub use std::fs::{self, File};", "pub import std.fs.{self, File};"),
    (
        "use std::collections::HashMap;\ntype M = HashMap<u8, u8>;",
        "import std.collections.Map;\ntype M = Map<u8, u8>;",
    ),
    (" let v: Vec<i64> = Vec::new();", " let v: Vec<i64> = Vec.new();"),
    (" let n = \"1\".parse::<i64>();", " let n = \"1\".parse.<i64>();"),
    (" let n: usize = 1;", " let n: i64 = 1;"),
    (" println!(\"hi\");", " println(\"hi\");"),
    (" let n = 1usize;", " let n = 1i64;"),
    (" println!();", " println(\"\");"),
    (
        " let x = 1; println!(\"{x} {:?} {{}} {:>4}\", (x, ','), x + 1);",
        " let x = 1; println(f\"{x} {(x, ',')} {{}} {x + 1:>4}\");",
    ),
    (" let s = format!(\"\\u{e9}{}\", i64::MAX);", " let s = f\"\\u{e9}{i64.MAX}\";"),
    (" let v = vec![vec![1], vec![]];", " let v = Vec.from([Vec.from([1]), Vec.new()]);"),
    (" let v = vec![0; 5];", " let v = Vec.filled(0, 5);"),
    (" assert_eq!(1, 1);", " assert_eq(1, 1);"),
    (" todo!();", " panic(\"todo\");"),
    (" let b = matches!(1, 1 | 2);", " let b = (match 1 { 1 | 2 => true, _ => false });"),
    ("#[derive(Debug, PartialEq, Eq)]\nrecord P;", "@derive(Show, Eq)\nrecord P;"),
    ("#[inline]\nfn f() {}", "@inline()\nfn f() {}"),
    ("fn f<'a>(x: &'a str) -> &'a str { x }", "fn f(x: &str) -> &str { x }"),
    ("record P<'a, T> { x: &'a mut T }", "record P<T> { x: &mut T }"),
    ("fn f<T: 'static>(x: T) {}", "fn f<T: Owned>(x: T) {}"),
    (" let a = true and false;", " let a = true && false;"),
    (" if true {} elif false {}", " if true {} else if false {}"),
    (" let x: int = 1;", " let x: i64 = 1;"),
    (" let x = True;", " let x = true;"),
    (" let x = 1\n    let y = 2;", " let x = 1;\n    let y = 2;"),
    (" let count = 1; let b = cuont;", " let count = 1; let b = count;"),
    ("//! A.\nfn f() { env.args(); }", "//! A.\nimport std.env;\nfn f() { env.args(); }"),
];

/// Each with a part of its message. `--fix` leaves these alone.
const ADVISED: &[(&str, &str)] = &[
    (" println!(\"{0} {0}\", 1);", "`println(f\""),
    (" println!(\"{}\", 1 /* one */);", "`println(f\""),
    (" println!(\"{}\", 1, 2);", "`println(f\""),
    (" dbg!(1);", "there is no macro `dbg!`"),
    ("#[test]\nfn t() {}", "test \"title\""),
    ("use std::fs::*;", "lists its names"),
    (" struct P { x: i64 }", "outside any function"),
    ("mod a;", "`import name;`"),
    ("static mut N: i64 = 0;", "`Mutex`"),
    ("let n = 1;", "const NAME"),
    ("const N = 1;", "`N` needs a type"),
    ("fn f(x) {}", "`x` needs a type"),
    ("fn f(): i64 { 1 }", "follows `->`"),
    ("record P { x: i64; y: i64 }", "separated by `,`"),
    (" var i = 0; i++;", "+= 1"),
    (" for (var i = 0; i < 3; i += 1) {}", "in 0..count"),
    (" let a = true ? 1 : 2;", "if a { b } else { c }"),
    (" # comment", "starts with `//`"),
    (" let x = null;", "`Option`"),
    (" let total = 1; totals = 2;", "`let totals`"),
    (" let (cart, card) = (1, 2); let b = carp;", "perhaps write `card`"),
    (" let s: String = \"a\";", ".to_string()"),
    (" println(\"{}\", 1);", "values go into the text"),
    (" println(1);", "turns a value into text"),
    (" let x: i64 = \"1\";", "parse.<i64>()"),
    (" let x: i32 = 1; let y: i64 = x;", "as i64"),
    (" let x = 1; if x {}", "!= 0"),
    (" var x = 1; if x = 1 {}", "`==` compares"),
    ("fn f() -> i64 { 1; }", "no `;` after it"),
    ("fn f() { 1 }", "-> i64"),
    (" let x: i64 = Some(1);", ".unwrap()"),
    (" let x: Option<i64> = 1;", "Some(…)"),
    ("fn f(v: &mut String) { var s = String.new(); f(s); }", "&mut value"),
    ("fn f(v: Vec<i64>) { v.length(); }", "write `len`"),
    ("fn f(v: Vec<i64>) { v.len; }", "`len()`"),
    (" let a = \"a\" + \"b\";", "join text"),
    (" let c = \"abc\"[0];", ".chars().nth(index)"),
    (" \"1\".parse.<i64>()?;", "`Result<…>`"),
    ("record P { x: i64 }\nimpl P { fn g(&self) -> i64 { x } }", "`self.x`"),
    ("record P;\nimpl P { fn g(&self) { g(); } }", "`self.g`"),
    ("union C { Red }\nfn f() { let c = Red; }", "`C.Red`"),
];

/// Returns the one error of `text`, and the status and text after `--fix`.
fn check_and_fix(project: &Project, text: &str) -> (String, i32, String) {
    project.write("main.osr", program(text));
    let (_, report) = run(project, &["check", "main.osr"]);
    assert_eq!(report.matches("error[").count(), 1, "{text}\n{report}");
    let (status, _) = run(project, &["check", "main.osr", "--fix"]);
    (report, status, read(project, "main.osr"))
}

#[test]
fn habits_are_mended() {
    let project = Project::new(&[]);
    for (wrong, right) in MENDED {
        let (report, status, fixed) = check_and_fix(&project, wrong);
        assert_eq!((status, fixed), (0, program(right)), "{report}");
    }
}

#[test]
fn other_mistakes_get_advice_and_no_change() {
    let project = Project::new(&[]);
    for (wrong, advice) in ADVISED {
        let (report, status, fixed) = check_and_fix(&project, wrong);
        assert!(report.contains(advice), "no {advice:?} in:\n{report}");
        assert_eq!((status, fixed), (1, program(wrong)), "{report}");
    }
}
