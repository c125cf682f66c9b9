//! For any source, the tree, comments and strings stay, and a second run changes nothing.
use crate::pieces::{is_comment, kept_texts, pieces};
use crate::{Folder, formatted, root, samples};
use runner::random::Random;
use std::fs;
use walkdir::WalkDir;

/// A name for messages, and a text.
type Source = (String, String);

fn files_in(folders: &[&str]) -> Vec<Source> {
    let walks = folders.iter().map(|folder| WalkDir::new(root().join(folder)).sort_by_file_name());
    walks
        .flatten()
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| path.extension().is_some_and(|ending| ending == "osr"))
        .filter_map(|path| Some((path.display().to_string(), fs::read_to_string(path).ok()?)))
        .collect()
}

fn sample_sources() -> Vec<Source> {
    samples::NAMES.iter().map(|name| (name.to_string(), samples::read(name, "in"))).collect()
}

/// Returns the formatted texts.
fn assert_faithful(sources: &[Source]) -> Vec<String> {
    let folder = Folder::new();
    let file = |index: usize| format!("{index}.osr");
    let mut trees = Vec::new();
    for (index, (name, text)) in sources.iter().enumerate() {
        folder.write(&file(index), text);
        trees.push(folder.tree(&file(index)).unwrap_or_else(|| panic!("{name} does not parse")));
    }
    folder.fmt(&[], "", 0);
    folder.fmt(&["--check"], "", 0);
    let check = |(index, ((name, text), tree)): (usize, (&Source, Vec<u8>))| {
        let result = folder.read(&file(index));
        assert!(folder.tree(&file(index)) == Some(tree), "the tree of {name} has changed");
        assert_eq!(kept_texts(&result), kept_texts(text), "{name}");
        let is_untidy = |piece: &&str| piece.trim().is_empty() && piece.contains(" \n");
        assert!(!pieces(&result).iter().any(is_untidy), "a line of {name} ends in a space");
        result
    };
    sources.iter().zip(trees).enumerate().map(check).collect()
}

#[test]
fn the_whole_project_is_kept() {
    let folder = Folder::new();
    let mut sources = files_in(&["bench", "examples", "stage1", "stdlib", "tests"]);
    sources.retain(|(_, text)| {
        folder.write("one.osr", text);
        folder.tree("one.osr").is_some()
    });
    assert!(sources.len() > 300);
    sources.extend(sample_sources());
    assert_faithful(&sources);
}

#[test]
fn only_strings_and_comments_pass_the_limit() {
    for text in assert_faithful(&files_in(&["stage1", "stdlib"])) {
        let without_texts = pieces(&text).into_iter().map(|piece| match piece {
            _ if is_comment(piece) => "",
            _ if piece.contains('\n') && piece.contains('"') => "\n",
            _ if piece.contains('"') && piece.len() > 40 => "",
            _ => piece,
        });
        for line in without_texts.collect::<String>().lines() {
            assert!(line.trim_end().chars().count() <= 100, "{line}");
        }
    }
}

/// Puts one of `fillers` before one piece in `rarity`. A `#` in it becomes a serial number.
fn scatter(text: &str, fillers: &[&str], rarity: usize, random: &mut Random) -> String {
    let mut result = String::new();
    for (serial, piece) in pieces(text).into_iter().enumerate() {
        if !piece.trim().is_empty() && random.below(rarity) == 0 {
            result += &fillers[random.below(fillers.len())].replace('#', &serial.to_string());
        }
        result += piece;
    }
    result
}

#[test]
fn scattered_comments_and_line_ends_are_harmless() {
    let fillers = [
        " ",
        "\t",
        "\n",
        "\r\n",
        "\n\n\n",
        " /* # */",
        " /* # */ ",
        " /* # */\n",
        "\n/* # */ ",
        " // #\n",
        "\n// #\n",
        "\n\n/// #\n\n",
        " /* #\n /* é */ */",
        " /* # */ // #\n/* # */",
    ];
    let mut sources = Vec::new();
    for seed in 0..40 {
        let mut originals = sample_sources();
        if seed < 2 {
            originals.extend(files_in(&["stage1/check", "stage1/syntax"]));
        }
        let mut random = Random(seed);
        let rarity = [30, 3, 1, 10][seed as usize % 4];
        sources.extend(originals.iter().map(|(name, text)| {
            (format!("{name} with seed {seed}"), scatter(text, &fillers, rarity, &mut random))
        }));
    }
    assert_faithful(&sources);
}

#[test]
fn spaces_within_lines_do_not_matter() {
    for (name, text) in sample_sources() {
        let spaced = scatter(&text, &[" ", "\t", "    "], 2, &mut Random(7));
        assert_eq!(formatted(&spaced), samples::read(&name, "out"));
    }
}

/// A method that tried each layout of each level would never finish these.
#[test]
fn long_chains_and_deep_nesting_work() {
    let nested = |opening: &str, closing: &str, depth: usize| {
        format!("{}x{}", opening.repeat(depth), closing.repeat(depth))
    };
    let bodies = [
        nested("", ".step(1)", 10_000),
        nested("", ".field", 20_000),
        nested("", " + f(1)", 20_000),
        nested("x = ", "", 20_000),
        nested("return ", "", 20_000),
        nested("if a { b } else ", "", 10_000).replace('x', "{ x }"),
        format!("[{}]", nested("1, ", "", 200_000)),
        nested("/* note */ ", "", 100_000),
        nested("(", ")", 250),
        nested("call(first, ", ")", 250),
        nested("a.map(|b| ", ").c()", 120),
        nested("Some(Node { next: match a { _ => ", " } })", 80),
    ];
    let source = |(index, body)| (format!("body {index}"), format!("fn f() {{ {body} }}"));
    let sources: Vec<Source> = bodies.iter().enumerate().map(source).collect();
    let results = assert_faithful(&sources);
    for result in &results[..3] {
        assert!(result.lines().all(|line| line.len() <= 100));
    }
}
