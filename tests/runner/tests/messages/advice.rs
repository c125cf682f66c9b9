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
    (" let x = 1; x = 2;", " var x = 1; x = 2;"),
    (" let v = Vec.new(); v.push(1);", " var v = Vec.new(); v.push(1);"),
    (" let x; x = 1; x = 2;", " var x; x = 1; x = 2;"),
    (
        "record P;\nfn f(a: P) -> bool { a < a }",
        "@derive(Eq, Ord)\nrecord P;\nfn f(a: P) -> bool { a < a }",
    ),
    (
        "@derive(Eq)\nrecord P;\nfn f(a: &P) -> P { a.clone() }",
        "@derive(Eq, Clone)\nrecord P;\nfn f(a: &P) -> P { a.clone() }",
    ),
    (
        "record P;\nfn f() { println(f\"{Some(P)}\"); }",
        "@derive(Show)\nrecord P;\nfn f() { println(f\"{Some(P)}\"); }",
    ),
    (" let x = 1; print(f\"{x:?}\");", " let x = 1; print(f\"{x}\");"),
    (" let x: f64 = 1;", " let x: f64 = 1.0;"),
    (" let a = 1; if a === 1 {}", " let a = 1; if a == 1 {}"),
    ("type D = VecDeque<i64>;", "import std.collections.{Deque};\ntype D = Deque<i64>;"),
    (
        "import std.fs.{File};\ntype A = (File, Metadata);",
        "import std.fs.{File, Metadata};\ntype A = (File, Metadata);",
    ),
];

/// Each with a part of its message. `--fix` leaves these alone.
const ADVISED: &[(&str, &str)] = &[
    (" println!(\"{0} {0}\", 1);", "`println(f\""),
    (" println!(\"{}\", 1 /* one */);", "`println(f\""),
    (" println!(\"{}\", 1, 2);", "`println(f\""),
    ("import std.sync;\nfn f(a: sync.AtomicU8) -> bool { a }", "`AtomicU8`"),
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
    ("fn f(n: i64) { n += 1; }", "write `var n`"),
    ("record P { x: i64 }\nimpl P { fn set(&self) { self.x = 1; } }", "write `&mut self`"),
    ("fn f(v: &Vec<i64>) { v.push(1); }", "v: &mut Vec<i64>"),
    (" var v = Vec.from([1]); for x in &v { *x += 1; }", "for x in &mut v"),
    ("fn big<T>(a: T, b: T) -> bool { a > b }", "big<T: Ord>"),
    (" let s = f\"a\"; let t = s; println(s);", "let t = s.clone();"),
    (" let v = Vec.from([1]); for s in v {} v.len();", "for s in &v"),
    ("fn f() -> &str { let s = f\"a\"; s.as_str() }", "keep the value itself"),
    (" let x = 5 / 2.0;", "both operands"),
    ("fn f(n: i64) -> i64 { if n > 0 { return 1; } }", "without an `else`"),
    ("fn f() -> i64 { return; }", "`return value;`"),
    ("record P { x: i64 }\nfn f() -> P { P.new(1) }", "write `P { … }`"),
    ("record P { x: i64 }\nfn f() -> P { P { x = 1 } }", "P { x: 1 }"),
    ("record point { x: i64 }", "write `Point`"),
    ("fn Add() {}", "write `add`"),
    ("const limit: i64 = 1;", "write `LIMIT`"),
    (" let Total = 1;", "starts in lower case"),
    ("fn f(a: i64, b: i64) { f(1); }", "declared as `fn f(a: i64, b: i64)`"),
    ("fn f(int a) {}", "`a: i64`"),
    (" String s = f\"a\";", "`let s: String`"),
    (" const X: i64 = 1;", "move it out"),
    (" fn inner() {}", "write a closure"),
    (" var v = [1, 2]; v.push(3);", "`Vec.from([…])`"),
    (" let w = Vec.from([1]).map(|x| x + 1);", "`.iter().map(…)`"),
    (" let w: Vec<i64> = (0..3).map(|x| x + 1);", "x + 1).collect();"),
    (" let w = (0..3).collect();", "`.collect.<Vec<i64>>()`"),
    (" let n = len(\"a\");", "`value.len()`"),
    (" for i in range(10) {}", "`0..10`"),
    (" for i in 10 {}", "`0..10`"),
    (" for c in \"abc\" {}", "`.chars()`"),
    (" let f = (x) => x + 1;", "`|x| x + 1`"),
    (" match 1 { _: 2 };", "`pattern => value,`"),
    (" switch (1) { }", "`match value"),
    (" Some(f\"a\").len();", "the value inside"),
    (" if true println(\"a\");", "needs braces"),
    (" do { } while false;", "there is no `do`"),
    (" let a = 2 ** 3;", "`a.pow(b)`"),
    ("trait A { fn a(&self); }\nimpl A for i64 {}", "declares `fn a(&self)`"),
    ("record P;\nimpl Show for P { fn fmt(&self, out: &mut String) {} }", "declares `fn show("),
    ("record P;\nimpl P { fn g() {} }\nfn f(p: P) { p.g(); }", "`P.g(…)`"),
    ("import fs;", "import std.fs;"),
    ("fn f() -> Result<()> { println(\"a\"); }", "end the block with `Ok(())`"),
    ("fn f() -> Result<()> { Err(\"bad\") }", "Err(Error.new(\"bad\"))"),
    ("fn f(v: Vec<i64>) { &v[1:2]; }", "v[1..2]"),
    (" std.process.exit(1);", "imported first"),
    (" match f\"a\" { \"a\" => {} _ => {} }", "`.as_str()`"),
    ("union C { A, B(i64), D }\nfn f(c: C) { match c { A => {} } }", "no arm for `B(_)`, `D`"),
    (
        "linear record T;\nfn f(t: T, a: bool) { if a { return; } let T = t; }",
        "- it is lost where this is true",
    ),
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
