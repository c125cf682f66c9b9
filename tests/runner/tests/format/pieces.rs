//! Cuts source text into pieces without the compiler, so that the tests judge it independently.

/// White space may be put between any two pieces, unless the first is a `//` comment.
pub fn pieces(text: &str) -> Vec<&str> {
    let mut found = Vec::new();
    let mut rest = text.trim_start_matches('\u{feff}');
    while !rest.is_empty() {
        let (piece, after) = rest.split_at(length(rest));
        found.push(piece);
        rest = after;
    }
    found
}

pub fn is_comment(piece: &str) -> bool {
    ["//", "/*", "#!"].iter().any(|start| piece.starts_with(start))
}

/// The comments, and then the strings, each in its order.
pub fn kept_texts(text: &str) -> [Vec<String>; 2] {
    let all = pieces(text);
    let is_string = |piece: &str| !is_comment(piece) && piece.contains('"');
    [is_comment, is_string].map(|is_wanted: fn(&str) -> bool| {
        let wanted = all.iter().filter(|piece| is_wanted(piece));
        wanted.map(|piece| piece.trim_end().replace("\r\n", "\n")).collect()
    })
}

fn is_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

fn length(text: &str) -> usize {
    let run = |is_part: fn(char) -> bool| text.find(|it| !is_part(it)).unwrap_or(text.len());
    let first = text.chars().next().unwrap();
    let word = run(is_word);
    match (&text[..word], text[word..].chars().next()) {
        _ if text.starts_with("/*") => block_comment(text),
        _ if is_comment(text) => run(|it| it != '\n'),
        ("" | "b" | "f", Some('"')) => word + string(&text[word..], first == 'f'),
        ("r" | "br", Some('"' | '#')) => {
            let opening = text.find('"').unwrap();
            let closing = format!("\"{}", &text[word..opening]);
            opening + 1 + text[opening + 1..].find(&closing).unwrap() + closing.len()
        }
        ("" | "b", Some('\'')) => word + character_or_label(&text[word..]),
        ("as", Some('%')) => 3,
        _ if first.is_ascii_digit() => number(text, word),
        _ if word > 0 => word,
        _ if first.is_whitespace() => run(char::is_whitespace),
        _ if "()[]{},;:?@$".contains(first) => 1,
        _ if text.starts_with("..=") || text.starts_with("...") => 3,
        _ if first == '.' => run(|it| it == '.').min(2),
        _ => {
            let operator = run(|it| "+-*/%&|^!<>=".contains(it));
            assert!(operator > 0, "no piece starts with {first}");
            (1..operator).find(|at| is_comment(&text[*at..])).unwrap_or(operator)
        }
    }
}

fn number(text: &str, word: usize) -> usize {
    let rest = &text[word..];
    let has_exponent = text[..word].ends_with(['e', 'E']) && rest.starts_with(['+', '-']);
    let goes_on = (has_exponent || rest.starts_with('.'))
        && rest[1..].starts_with(|it: char| it.is_ascii_digit());
    let ends_in_dot =
        rest.starts_with('.') && !rest[1..].starts_with(|it| is_word(it) || it == '.');
    if goes_on { word + 1 + length(&rest[1..]) } else { word + usize::from(ends_in_dot) }
}

fn block_comment(text: &str) -> usize {
    let mut at = 2;
    loop {
        at += match &text.as_bytes()[at..at + 2] {
            b"*/" => return at + 2,
            b"/*" => block_comment(&text[at..]),
            _ => 1,
        };
    }
}

fn character_or_label(text: &str) -> usize {
    let first = text[1..].chars().next().unwrap();
    if first == '\\' {
        4 + text[3..].find('\'').unwrap()
    } else if text[1 + first.len_utf8()..].starts_with('\'') {
        2 + first.len_utf8()
    } else {
        1 + text[1..].find(|it| !is_word(it)).unwrap()
    }
}

fn string(text: &str, has_holes: bool) -> usize {
    let mut at = 1;
    loop {
        at += match &text.as_bytes()[at..] {
            [b'"', ..] => return at + 1,
            [b'\\', b'u', ..] => text[at..].find('}').unwrap() + 1,
            [b'\\', ..] | [b'{', b'{', ..] => 2,
            [b'{', ..] if has_holes => hole(&text[at..]),
            _ => 1,
        };
    }
}

fn hole(text: &str) -> usize {
    let (mut at, mut depth) = (1, 0);
    loop {
        match text.as_bytes()[at] {
            b'}' | b':' if depth == 0 => return at + text[at..].find('}').unwrap() + 1,
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth -= 1,
            _ => {}
        }
        at += length(&text[at..]);
    }
}
