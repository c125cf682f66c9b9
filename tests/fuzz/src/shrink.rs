//! Text with parts that can be replaced by plainer ones, and the search for the smallest text that
//! still shows a fault.

const OPEN: char = '\u{1}';
const MIDDLE: char = '\u{2}';
const CLOSE: char = '\u{3}';

/// Marks `text` as a part that `plainer`, which has no marks, may replace.
pub fn part(text: &str, plainer: &str) -> String {
    format!("{OPEN}{plainer}{MIDDLE}{text}{CLOSE}")
}

/// The text without its marks.
pub fn plain(marked: &str) -> String {
    let mut is_hidden = false;
    let is_shown = |&character: &char| {
        is_hidden = character == OPEN || (is_hidden && character != MIDDLE);
        !is_hidden && character != MIDDLE && character != CLOSE
    };
    marked.chars().filter(is_shown).collect()
}

/// Replaces the part that opens at `start`.
fn replaced(marked: &str, start: usize) -> String {
    let (before, rest) = (&marked[..start], &marked[start + 1..]);
    let (plainer, rest) = rest.split_once(MIDDLE).expect("a part has a middle");
    let mut depth = 1;
    let end = rest.find(|character| {
        depth += i32::from(character == OPEN) - i32::from(character == CLOSE);
        depth == 0
    });
    [before, plainer, &rest[end.expect("a part is closed") + 1..]].concat()
}

/// Replaces parts, outer ones first, for as long as the plain text still has the fault.
pub fn shrink(marked: &str, mut has_fault: impl FnMut(&str) -> bool) -> String {
    let mut best = marked.to_string();
    loop {
        let (before, mut position) = (best.len(), 0);
        while let Some(start) = best[position..].find(OPEN).map(|at| position + at) {
            let candidate = replaced(&best, start);
            let text = plain(&candidate);
            if text == plain(&best) || has_fault(&text) {
                (best, position) = (candidate, start);
            } else {
                position = start + 1;
            }
        }
        if best.len() == before {
            return plain(&best);
        }
    }
}

#[test]
fn keeps_only_what_the_fault_needs() {
    let sum = part(&format!("{} + {}", part("f(1)", "0"), part("g(2)", "0")), "0");
    let marked = [part("a; ", ""), part(&format!("b({sum}); "), ""), part("c;", "")].concat();
    assert_eq!(plain(&marked), "a; b(f(1) + g(2)); c;");
    assert_eq!(shrink(&marked, |text| text.contains('g')), "b(0 + g(2)); ");
}
