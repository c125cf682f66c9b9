//! From text to the syntax tree.

pub mod ast;
mod build;
pub mod lexer;
mod literal;
pub mod print;

use lalrpop_util::{ParseError, lalrpop_mod};

use crate::diagnostic::{Code, Error, Result, error};
use crate::source::Position;
use crate::support::{join, leak};
use lexer::{Lexer, Token};

lalrpop_mod!(
    #[allow(clippy::all)]
    grammar,
    "/syntax/grammar.rs"
);

/// The most levels of brackets, or of prefix operators, closures and types.
const MAX_NESTING: usize = 256;

/// Parses the file that starts at `start`.
pub fn parse_file(start: Position) -> Result<&'static ast::File> {
    parse(Lexer::new(&start.source().text, start, false), start)
}

/// Parses text that the compiler wrote on behalf of the source at `origin`.
pub fn parse_generated(text: String, origin: Position) -> Result<&'static ast::File> {
    parse(Lexer::new(text.leak(), origin, true), origin)
}

fn parse(mut lexer: Lexer, start: Position) -> Result<&'static ast::File> {
    // A bad token is reported only if the grammar accepts everything before it.
    let failure = lexer.run().err().map(Err);
    let tokens = lexer.tokens.into_iter().map(Ok).chain(failure);
    grammar::FileParser::new().parse(tokens).map(leak).map_err(|failure| explain(failure, start))
}

fn explain(failure: ParseError<Position, Token, Error>, start: Position) -> Error {
    let (at, found, expected) = match failure {
        ParseError::User { error } => return error,
        ParseError::UnrecognizedToken { token: (at, _, end), expected } => {
            let text = &at.source().text[at.offset as usize..end.offset as usize];
            (at, format!("`{}`", text.lines().next().unwrap_or_default()), expected)
        }
        ParseError::UnrecognizedEof { location, expected } => {
            (location.max(start), "end of file".into(), expected)
        }
        ParseError::InvalidToken { location: at } | ParseError::ExtraToken { token: (at, ..) } => {
            (at, "token".into(), Vec::new())
        }
    };
    let mut message = format!("unexpected {found}");
    if (1..=6).contains(&expected.len()) {
        message += &format!("; expected {}", join(expected, " or ").replace('"', "`"));
    }
    error(Code::UnexpectedToken, at, message)
}
