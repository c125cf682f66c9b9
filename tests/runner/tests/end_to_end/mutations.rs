//! Damages the cases at random. No result may crash or hang a compiler.
use crate::{Project, with_both_compilers};
use runner::case::discover;
use runner::process::run;
use runner::random::Random;
use std::path::Path;
use std::{env, fs};

with_both_compilers!(damaged_programs_get_a_verdict);

fn setting(name: &str, default: u64) -> u64 {
    env::var(name).map_or(default, |value| value.parse().expect("a number"))
}

/// Tells apart lower names, upper names, numbers and the rest, which the grammar does not confuse.
fn class(piece: &[u8]) -> [bool; 3] {
    [piece[0].is_ascii_lowercase(), piece[0].is_ascii_uppercase(), piece[0].is_ascii_digit()]
}

fn mutate(text: &[u8], random: &mut Random) -> Vec<u8> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let mut pieces: Vec<&[u8]> = text.chunk_by(|a, b| is_word(a) && is_word(b)).collect();
    let (at, other) = (random.below(pieces.len()), random.below(pieces.len()));
    match random.below(8) {
        0 => _ = pieces.remove(at),
        1 => pieces.insert(at, pieces[other]),
        2 => _ = pieces.drain(at..pieces.len().min(at + random.below(20))),
        // Most changes keep the syntax, so that they reach the later phases.
        _ => {
            let word = pieces[at..].iter().position(|it| is_word(&it[0])).map_or(at, |it| at + it);
            let alike = pieces[other..].iter().find(|it| class(it) == class(pieces[word]));
            pieces[word] = alike.unwrap_or(&pieces[other]);
        }
    }
    pieces.concat()
}

/// `MUTATION_SEED` and `MUTATION_COUNT` give another or a longer run.
fn damaged_programs_get_a_verdict(compiler: &str) {
    let cases = discover(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../cases")).unwrap();
    let mut random = Random(setting("MUTATION_SEED", 1));
    for _ in 0..setting("MUTATION_COUNT", 200) {
        let text = fs::read(&cases[random.below(cases.len())].source).unwrap();
        let lines = text.split_inclusive(|&byte| byte == b'\n');
        let code: Vec<_> = lines.filter(|line| !line.starts_with(b"//")).collect();
        let source = mutate(&code.concat(), &mut random);
        let project = Project::new(compiler, &source);
        let outcome = run(&mut project.compiler(&["check", "main.osr"]));
        let (status, errors) = match outcome {
            Ok(outcome) => (outcome.status.code(), outcome.stderr),
            Err(error) => (None, error.to_string()),
        };
        let has_verdict = status == Some(0) || (status == Some(1) && errors.contains("error["));
        assert!(has_verdict, "{status:?}: {errors}\n{}", String::from_utf8_lossy(&source));
    }
}
