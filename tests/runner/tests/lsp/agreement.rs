//! What the server says is what the compiler says.
use crate::client::Client;
use runner::project::root;
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// Each file with the texts that it goes through.
const VERSIONS: [(&str, &[&str]); 3] = [
    (
        "shapes.osr",
        &[
            "pub record Point { pub x: i64 }\npub fn origin() -> Point { Point { x: 0 } }\n",
            "pub record Point { pub y: i64 }\npub fn origin() -> Point { Point { y: 0 } }\n",
            "pub record Point { pub x: bool }\npub fn origin() -> Point { Point { x: 0 } }\n",
            "pub record Point { pub x: i64 }\npub fn origin(at: i64) -> Point { Point { x: at } \
                }\n",
        ],
    ),
    (
        "middle.osr",
        &[
            "import shapes.{self, Point};\npub fn start() -> Point { shapes.origin() }\n",
            "import shapes;\npub fn start() -> i64 { shapes.origin().x }\n",
            "import shapes.{self, Point};\npub fn start() -> Point { let a = 1; shapes.origin() \
                }\n",
        ],
    ),
    ("main.osr", &["import middle;\nfn main() { let _: i64 = middle.start().x; }\n"]),
];

#[test]
fn diagnostics_settle_on_those_of_a_clean_check() {
    let mut client = Client::start(&VERSIONS.map(|(name, texts)| (name, texts[0])));
    let saved = runner::project::Project::new(&VERSIONS.map(|(name, texts)| (name, texts[0])));
    VERSIONS[..2].iter().for_each(|(name, texts)| client.open(name, texts[0]));
    let mut random = runner::random::Random::scattered(1);
    for round in 0..30 {
        for _ in 0..=random.below(3) {
            let (name, texts) = VERSIONS[random.below(2)];
            let text = texts[random.below(texts.len())];
            client.change(name, text);
            saved.write(name, text);
            let params = client.params(name, &text[..random.below(text.len())]);
            client.request("textDocument/completion", params);
        }
        let mut expected: BTreeMap<String, Vec<Value>> = BTreeMap::new();
        for line in saved.outcome(&["check", "--format", "json"], true).errors.lines() {
            let found: Value = serde_json::from_str(line).unwrap();
            let uri = client.uri(found["file"].as_str().unwrap());
            expected.entry(uri).or_default().push(found["code"].clone());
        }
        client.context = format!("round {round}, in want of {expected:?}");
        while client.published != expected {
            client.wait_for(|_| true);
        }
    }
}

/// A name that the server does not know would be missed by a rename.
#[test]
fn every_name_in_the_compiler_is_known() {
    let mut client = Client::start(&[]);
    for folder in ["check", "lsp", "borrow"] {
        for entry in std::fs::read_dir(root().join("stage1").join(folder)).unwrap() {
            let path = entry.unwrap().path().canonicalize().unwrap();
            let (name, text) = (path.to_str().unwrap(), std::fs::read_to_string(&path).unwrap());
            client.open(name, &text);
            let params = json!({"textDocument": {"uri": client.uri(name)}});
            let tokens = client.request("textDocument/semanticTokens/full", params);
            let mut lines: Vec<Vec<u16>> =
                text.lines().map(|it| it.encode_utf16().collect()).collect();
            let (mut line, mut column) = (0, 0);
            for token in tokens["result"]["data"].as_array().unwrap().chunks(5) {
                let [down, right, length] =
                    [0, 1, 2].map(|at| token[at].as_u64().unwrap() as usize);
                (line, column) = (line + down, if down == 0 { column + right } else { right });
                lines[line][column..column + length].fill(b' '.into());
            }
            for (index, left) in lines.iter().map(|it| String::from_utf16_lossy(it)).enumerate() {
                // The folders of imports and the formats of holes are no names.
                let whole = text.lines().nth(index).unwrap();
                let is_exempt = whole.contains("import ") || whole.contains("f\"");
                assert!(
                    is_exempt || !left.contains(char::is_alphabetic),
                    "{name}: {whole}\n{left}"
                );
            }
        }
    }
}

#[test]
fn names_in_the_arguments_of_macros_are_known() {
    let text = "import std.meta.{Code};
fn one() -> i64 { 1 }
fn twice(value: Code) -> Code { @quote { let count = one(); $value + $value + count } }
fn main() { let count = 2; assert_eq(@twice(count * 2), 9); }
";
    let mut client = Client::start(&[]);
    client.open("a.osr", text);
    let mut ask = |feature: &str, place: &str| {
        let params = client.params("a.osr", &text[..text.find(place).unwrap()]);
        client.request(&format!("textDocument/{feature}"), params).to_string()
    };
    assert!(ask("hover", "count * 2").contains("let count: i64"));
    assert!(ask("completion", "ount * 2").contains("\"label\":\"count\""));
    for place in ["count * 2", "twice(count"] {
        assert_eq!(ask("rename", place).matches("newText").count(), 2, "{place}");
    }
    assert_eq!(ask("rename", "value: Code").matches("newText").count(), 3);
    assert!(ask("rename", "one() ->").contains("also stands at a.osr:3"));
}
