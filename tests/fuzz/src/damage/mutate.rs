//! Damages real files, by bytes and by tokens.
use anyhow::Result;
use runner::project::root;
use runner::random::Random;
use std::fs;
use walkdir::WalkDir;

/// A longer source file is cut between its items, so that a mutant is quick to read.
const LONGEST: usize = 2500;

const SPICE: [&str; 24] = [
    "\"",
    "'",
    "\\",
    "{",
    "}",
    "/*",
    "//",
    "f\"{",
    "\r",
    "\n",
    "\0",
    "\u{FEFF}",
    "é",
    "\u{1F331}",
    "\\u{",
    "0x",
    "1e",
    ".",
    "_",
    "r#\"",
    "9223372036854775808",
    "2147483648",
    "<<",
    "\t",
];

pub struct Corpus(Vec<Vec<u8>>);

fn is_word(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}

fn tokens(text: &[u8]) -> Vec<&[u8]> {
    text.chunk_by(|a, b| (is_word(a) && is_word(b)) || (*a == b' ' && *b == b' ')).collect()
}

/// Tells apart what the grammar does not confuse, so that a change can reach the later phases.
fn class(token: &[u8]) -> u8 {
    match token[0] {
        b'a'..=b'z' => 0,
        b'A'..=b'Z' => 1,
        b'0'..=b'9' => 2,
        b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'^' => 3,
        other => other,
    }
}

impl Corpus {
    /// The checkout's files with this extension.
    pub fn gather(extension: &str) -> Result<Corpus> {
        let mut texts = Vec::new();
        for folder in ["bench", "bootstrap", "examples", "stage1", "stdlib", "tests"] {
            for entry in WalkDir::new(root().join(folder)).sort_by_file_name() {
                let path = entry?.into_path();
                if path.extension().is_some_and(|it| it == extension) {
                    let text = String::from_utf8_lossy(&fs::read(&path)?).into_owned();
                    let is_case = path.starts_with(root().join("tests"));
                    let weight = if is_case { 3 } else { 1 };
                    texts.extend(std::iter::repeat_n(pieces(&text, is_case), weight).flatten());
                }
            }
        }
        Ok(Corpus(texts))
    }

    pub fn mutant(&self, seed: u64) -> Vec<u8> {
        let mut random = Random::scattered(seed);
        let original = random.pick(&self.0);
        let mut text = original.clone();
        while text == original || random.one_in(4) {
            let donor =
                if random.one_in(4) { &self.0[random.below(self.0.len())] } else { &original };
            text = match text.is_empty() || random.one_in(4) {
                true => by_bytes(text, &mut random),
                false => by_tokens(&text, donor, &mut random),
            };
        }
        text
    }
}

/// A case loses the comments at its top, where most changes would be lost.
fn pieces(text: &str, is_case: bool) -> Vec<Vec<u8>> {
    let mut pieces = vec![String::new()];
    let mut is_after_blank = false;
    for line in text.split_inclusive('\n').skip_while(|line| is_case && line.starts_with("//")) {
        let longest = if is_case { 4 * LONGEST } else { LONGEST };
        let is_full = pieces.last().is_some_and(|piece| piece.len() > longest);
        if is_full && is_after_blank && !line.starts_with(' ') {
            pieces.push(String::new());
        }
        pieces.last_mut().expect("never empty").push_str(line);
        is_after_blank = line == "\n";
    }
    let is_useful = |piece: &String| (1..5 * LONGEST).contains(&piece.len());
    pieces.into_iter().filter(is_useful).map(String::into_bytes).collect()
}

fn by_bytes(mut text: Vec<u8>, random: &mut Random) -> Vec<u8> {
    let at = random.below(text.len() + 1);
    let end = text.len().min(at + 1);
    match random.below(8) {
        0 => text.truncate(at),
        1 => _ = text.drain(at..end),
        2 => _ = text.splice(at..end, [random.below(256) as u8]),
        3 | 4 => _ = text.splice(at..end, [b' ' + random.below(95) as u8]),
        _ => _ = text.splice(at..at, random.pick(&SPICE).bytes()),
    }
    text
}

fn by_tokens(text: &[u8], donor: &[u8], random: &mut Random) -> Vec<u8> {
    let by_lines = random.one_in(4);
    let split = |text| match by_lines {
        true => <[u8]>::split_inclusive(text, |&byte| byte == b'\n').collect(),
        false => tokens(text),
    };
    let (mut parts, given): (Vec<&[u8]>, Vec<&[u8]>) = (split(text), split(donor));
    let (at, other) = (random.below(parts.len()), random.below(given.len()));
    match random.below(if by_lines { 3 } else { 12 }) {
        0 => _ = parts.remove(at),
        1 => parts.insert(at, given[other]),
        2 => {
            let next = (at + 1 + random.below(4)).min(parts.len() - 1);
            parts.swap(at, next);
        }
        3 => _ = parts.drain(at..parts.len().min(at + random.below(20))),
        4 => {
            let stretch = &given[other..given.len().min(other + random.below(12))];
            let count = if random.one_in(8) { 300 } else { 1 };
            parts.splice(at..at, stretch.repeat(count));
        }
        _ => {
            let at = parts[at..].iter().position(|it| class(it) < 4).map_or(at, |it| at + it);
            let alike = given[other..].iter().find(|it| class(it) == class(parts[at]));
            parts[at] = alike.unwrap_or(&given[other]);
        }
    }
    parts.concat()
}
