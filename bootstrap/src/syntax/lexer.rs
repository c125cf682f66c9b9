//! Turns text into tokens. `literal.rs` reads what is inside numbers and quotes.

use logos::Logos;

use super::MAX_NESTING;
use super::ast::{Literal, Name, Operator, Spec};
use crate::diagnostic::Result;
use crate::source::Position;

#[derive(Clone, Copy, Debug)]
pub enum Token {
    /// A keyword or punctuation, under its name in the grammar.
    Fixed(&'static str),
    Lower(Name),
    Upper(Name),
    Label(Name),
    Int(Literal),
    Float(Literal),
    Char(Literal),
    Bytes(Literal),
    String(&'static [u8]),
    Text(&'static [u8]),
    HoleEnd(Option<&'static Spec>),
    Compound(Operator),
}

/// How a token starts.
#[derive(Logos)]
#[logos(skip r"[ \t\r\n]+|//[^\n]*")]
enum Start {
    #[token("/*")]
    Comment,
    #[regex(r"#?[A-Za-z_][A-Za-z0-9_]*")]
    Word,
    #[regex("[0-9]")]
    Digit,
    #[regex(r#"b?"|b?r#*""#)]
    Quote,
    #[token("f\"")]
    Format,
    #[regex("b?'")]
    Apostrophe,
    #[token(">")]
    Greater,
    #[regex(r"([-+*]%?|[/%&|^]|<<)=")]
    Compound,
    #[regex(r"[-+*]%?|[()\[\]{},;:.@$?!=</%&|^]|\.\.[.=]?|->|=>|[=!<]=|<<|&&|\|\||as%")]
    Punctuation,
}

const KEYWORDS: [&str; 40] = [
    "_", "as", "break", "comptime", "const", "continue", "defer", "dyn", "else", "export",
    "extern", "false", "fn", "for", "from", "if", "impl", "import", "in", "let", "linear", "loop",
    "match", "module", "move", "mut", "pub", "record", "return", "self", "static", "test", "trait",
    "true", "type", "union", "unsafe", "var", "where", "while",
];

pub struct Lexer {
    text: &'static str,
    pub(super) offset: usize,
    origin: Position,
    /// Text that the compiler wrote: all of it stands at `origin`, and a name may start with `#`.
    generated: bool,
    depth: usize,
    pub tokens: Vec<(Position, Token, Position)>,
}

impl Lexer {
    pub fn new(text: &'static str, origin: Position, generated: bool) -> Lexer {
        let offset = if text.starts_with("#!") { text.find('\n').unwrap_or(text.len()) } else { 0 };
        Lexer { text, offset, origin, generated, depth: 0, tokens: Vec::new() }
    }

    /// After an error, `tokens` holds everything before it.
    pub fn run(&mut self) -> Result<()> {
        while self.token(None)? {}
        Ok(())
    }

    pub(super) fn at(&self, offset: usize) -> Position {
        if self.generated { self.origin } else { self.origin.with_offset(offset) }
    }

    pub(super) fn rest(&self) -> &'static str {
        &self.text[self.offset..]
    }

    pub(super) fn eat(&mut self, prefix: &str) -> bool {
        let found = self.rest().starts_with(prefix);
        self.offset += if found { prefix.len() } else { 0 };
        found
    }

    pub(super) fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'static str {
        let rest = self.rest();
        let length = rest.find(|letter| !wanted(letter)).unwrap_or(rest.len());
        self.offset += length;
        &rest[..length]
    }

    fn push(&mut self, start: usize, token: Token) {
        self.tokens.push((self.at(start), token, self.at(self.offset)));
    }

    /// Reads a token or comment, unless the text ends or the hole that is open at a depth does.
    fn token(&mut self, hole: Option<usize>) -> Result<bool> {
        let mut scanner = Start::lexer(self.rest());
        let Some(kind) = scanner.next() else { return Ok(false) };
        let start = self.offset + scanner.span().start;
        let at = self.at(start);
        self.offset = start;
        let (Ok(kind), true) = (kind, self.generated || !self.rest().starts_with('#')) else {
            let letter = self.rest().chars().next().unwrap_or_default();
            bail!(InvalidToken, at, "the character {letter:?} cannot stand here");
        };
        let text = scanner.slice();
        if hole == Some(self.depth) && matches!(text, ":" | "}") {
            return Ok(false);
        }
        self.offset += text.len();
        let token = match kind {
            Start::Comment => return self.comment(at).map(|()| true),
            Start::Word if KEYWORDS.binary_search(&text).is_ok() => Token::Fixed(text),
            Start::Word if text.as_bytes()[0].is_ascii_uppercase() => Token::Upper(text),
            Start::Word => Token::Lower(text),
            Start::Digit => {
                self.offset = start;
                self.number(matches!(self.tokens.last(), Some((_, Token::Fixed("."), _))))?
            }
            Start::Quote => self.string(text, at)?,
            Start::Format => return self.format_string(start).map(|()| true),
            Start::Apostrophe => self.character_or_label(text == "b'", at)?,
            Start::Greater => Token::Fixed(match self.rest().as_bytes() {
                [b'>', b'=', ..] => "> before >=",
                [b'>', ..] => "> before >",
                [b'=', ..] => "> before =",
                _ => ">",
            }),
            Start::Compound => {
                Token::Compound(Operator::parse(&text[..text.len() - 1]).expect("an operator"))
            }
            Start::Punctuation => {
                match text {
                    "(" | "[" | "{" => self.open_bracket(at)?,
                    ")" | "]" | "}" => self.depth = self.depth.saturating_sub(1),
                    _ => {}
                }
                Token::Fixed(text)
            }
        };
        self.push(start, token);
        Ok(true)
    }

    fn open_bracket(&mut self, at: Position) -> Result<()> {
        self.depth += 1;
        ensure!(self.depth <= MAX_NESTING, NestingLimit, at, "brackets nest too deeply here");
        Ok(())
    }

    fn comment(&mut self, at: Position) -> Result<()> {
        let mut depth = 1;
        while depth > 0 {
            if self.eat("/*") {
                depth += 1;
            } else if self.eat("*/") {
                depth -= 1;
            } else {
                self.next_character(at, "comment")?;
            }
        }
        Ok(())
    }

    pub(super) fn next_character(&mut self, opened: Position, what: &str) -> Result<char> {
        let Some(letter) = self.rest().chars().next() else {
            bail!(InvalidToken, opened, "this {what} is never closed");
        };
        self.offset += letter.len_utf8();
        Ok(letter)
    }

    fn format_string(&mut self, start: usize) -> Result<()> {
        let at = self.at(start);
        self.push(start, Token::Fixed("f-string"));
        let mut text = Vec::new();
        loop {
            let here = self.offset;
            if self.eat("{{") || self.eat("}}") {
                text.push(self.text.as_bytes()[here]);
            } else if self.eat("}") {
                bail!(InvalidFormat, self.at(here), "write `}}}}` for a brace in an f-string");
            } else if self.rest().starts_with(['{', '"']) {
                if !text.is_empty() {
                    self.push(here, Token::Text(std::mem::take(&mut text).leak()));
                }
                if self.eat("\"") {
                    self.push(here, Token::Fixed("end of f-string"));
                    return Ok(());
                }
                self.hole()?;
            } else {
                self.string_part(false, at, &mut text)?;
            }
        }
    }

    fn hole(&mut self) -> Result<()> {
        let at = self.at(self.offset);
        self.offset += 1;
        self.push(self.offset - 1, Token::Fixed("hole"));
        self.open_bracket(at)?;
        let depth = self.depth;
        while self.token(Some(depth))? {}
        self.depth = depth - 1;
        let end = self.offset;
        let spec = if self.eat(":") { Some(self.spec()?) } else { None };
        ensure!(self.eat("}"), InvalidFormat, at, "this hole needs a valid format and a `}}`");
        self.push(end, Token::HoleEnd(spec));
        Ok(())
    }
}
