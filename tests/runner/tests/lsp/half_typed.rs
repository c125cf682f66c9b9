//! Code that is being typed: every prefix of real files, and completion in unfinished places.
use crate::client::Client;
use runner::project::root;
use serde_json::Value;

pub const FEATURES: [&str; 15] = [
    "completion",
    "signatureHelp",
    "semanticTokens/full",
    "inlayHint",
    "hover",
    "documentSymbol",
    "codeAction",
    "formatting",
    "definition",
    "typeDefinition",
    "implementation",
    "documentHighlight",
    "prepareRename",
    "references",
    "rename",
];

/// Types the file from its start, alone and before the lines that follow. Each text is checked,
/// completed and asked about in one more way.
fn type_out(path: &str) {
    let text = std::fs::read_to_string(root().join(path)).unwrap();
    let mut client = Client::start(&[]);
    client.open("typed.osr", "");
    for (count, (offset, _)) in text.char_indices().enumerate() {
        let (before, after) = text.split_at(offset);
        let later_lines = &after[after.find('\n').unwrap_or(0)..];
        for (turn, typed) in
            [before.to_string(), format!("{before}{later_lines}")].iter().enumerate()
        {
            client.context = format!("{path}, turn {turn}:\n{before}");
            client.change("typed.osr", typed);
            for feature in ["completion", FEATURES[(count + turn * 7) % FEATURES.len()]] {
                let params = client.params("typed.osr", before);
                let response = client.request(&format!("textDocument/{feature}"), params);
                assert!(response.get("result").is_some() || response["error"]["code"] == -32803);
            }
        }
    }
    let command_line = client.project.command(&["check", "--format", "json", "whole.osr"]);
    client.project.write("whole.osr", &text);
    let expected = String::from_utf8({ command_line }.output().unwrap().stdout).unwrap();
    assert_eq!(client.change("typed.osr", &text).len(), expected.lines().count(), "{path}");
}

#[test]
fn every_prefix_of_a_program() {
    type_out("examples/words.osr");
}

/// `TYPED_FILES` may list others, with spaces between.
#[test]
fn every_prefix_of_a_module() {
    let paths = std::env::var("TYPED_FILES").unwrap_or("stage1/base/number.osr".to_string());
    paths.split_whitespace().for_each(type_out);
}

const DECLARATIONS: &str = "import std.fs;
record Point { x: i64, y: i64 }
union Shape { Circle(f64), Empty }
impl Point {
    fn origin() -> Point { Point { x: 0, y: 0 } }
    fn moved(&self, by: i64, twice: bool) -> Point { Point { x: self.x + by, y: 0 } }
}
";

/// `|` is the cursor. Labels that must be offered, and with `!` those that must not.
const COMPLETIONS: &[(&str, &str)] = &[
    ("    p.|\n    let later = 1;", "x y moved !origin !later"),
    ("    let near = 1;\n    |\n    let later = 1;", "near p shape Point println while !later"),
    ("    if p.|", "x moved"),
    ("    for n in names.iter().map(|name| name.|", "len trim !push_back"),
    ("    let total = (1 + p.moved(1, true).|\n    println(\"\");", "x"),
    ("    println(f\"é😀 {p.|}\");", "x"),
    ("    println(f\"{p.|", "x"),
    ("    names.|", "push first clone !x"),
    ("    (1, p).|", "0 1"),
    ("    Point.|", "origin moved !x"),
    ("    let s = Shape.|", "Circle Empty"),
    ("    match shape {\n        |\n    }", "Circle Empty"),
    ("    match shape {\n        Empty => {}\n        Ci|", "Circle"),
    ("    let q = Point { x: 1, | };", "y !moved"),
    ("    let Point { | } = p;", "x y"),
    ("    let v: Vec<Po|", "Point"),
    ("    fs.|", "read_to_string File"),
    ("    let q = Dequ|", "Deque"),
    ("    // p.|", "!x !while"),
    ("    println(\"p.|\");", "!x !p"),
    ("    let n = 1.5|", "!p"),
    ("}\nfn other<T>(a: |", "Point T i64"),
    ("}\nimport std.|", "collections thread !core"),
    ("}\nimport std.sync.{Arc, |", "Mutex"),
    ("}\nimpl Shape {\n    fn one(&self) {\n        self.|\n    fn two(&self) {}", "one two"),
    ("}\nre|", "record"),
];

fn ask(client: &mut Client, feature: &str, sample: &str) -> Value {
    let (before, after) = sample.rsplit_once('|').unwrap();
    let before =
        format!("{DECLARATIONS}fn f(p: Point, shape: Shape, names: Vec<String>) {{\n{before}");
    let ending = if sample.starts_with('}') { "" } else { "\n}\nfn last() {}\n" };
    client.context = sample.to_string();
    client.change("a.osr", &format!("{before}{after}{ending}"));
    let params = client.params("a.osr", &before);
    client.request(&format!("textDocument/{feature}"), params)["result"].take()
}

#[test]
fn completion_works_in_unfinished_code() {
    let (mut client, mut failures) = (Client::start(&[]), Vec::new());
    client.open("a.osr", "");
    for (sample, expected) in COMPLETIONS {
        let list = ask(&mut client, "completion", sample);
        let has =
            |label: &str| list["items"].as_array().unwrap().iter().any(|it| it["label"] == label);
        let is_wrong = |word: &&str| word.strip_prefix('!').map_or(!has(word), has);
        failures
            .extend(expected.split(' ').filter(is_wrong).map(|word| format!("{word} in {sample}")));
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn signature_help_marks_the_parameter() {
    let mut client = Client::start(&[]);
    client.open("a.osr", "");
    for (sample, expected) in [
        ("    p.moved(|", "by: i64"),
        ("    p.moved((1 + 2) * [3, 4].len(), |);", "twice: bool"),
        ("    Point.moved(p, |", "by: i64"),
        ("    if p.moved(1, (tr|", "twice: bool"),
        ("    p.moved(names.iter().fold(0, |a, b| a + 1), |", "twice: bool"),
        ("    let s = Shape.Circle(|", "f64"),
    ] {
        let help = ask(&mut client, "signatureHelp", sample);
        let signature = &help["signatures"][0];
        let range =
            &signature["parameters"][help["activeParameter"].as_u64().expect(sample) as usize];
        let [start, end] = [0, 1].map(|at| range["label"][at].as_u64().unwrap() as usize);
        assert_eq!(&signature["label"].as_str().unwrap()[start..end], expected, "{sample}");
    }
}
