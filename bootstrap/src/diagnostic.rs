//! Errors in the user's program, and their two renderings.

use std::fmt::{self, Display, Formatter};

use crate::source::Position;

macro_rules! codes {
    ($($kind:literal: $($code:ident)*;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Code { $($($code,)*)* }

        impl Code {
            fn kind(self) -> &'static str {
                match self { $($(Code::$code)|* => $kind,)* }
            }
        }
    };
}

codes! {
    "syntax": UnexpectedToken InvalidToken InvalidLiteral InvalidFormat InvalidEncoding
        InvalidAttribute MisplacedSyntax;
    "name": UnknownName UnknownModule UnknownField UnknownMethod UnknownLabel PrivateItem
        DuplicateDefinition AmbiguousMethod WrongKindOfName MissingMain UnreadableFile;
    "type": TypeMismatch CannotInfer ArgumentCount GenericArgumentCount MissingField MissingImpl
        InvalidOperand InvalidCast NotCallable LiteralOutOfRange UnsizedValue InvalidDyn
        ImplMismatch OverlappingImpls MisplacedImpl InvalidImpl InvalidMain InvalidAssignment
        InvalidForeignType ClosureKind;
    "pattern": NonExhaustive RefutablePattern InvalidPattern;
    "move": UseAfterMove Uninitialized CannotMoveOut;
    "linear": LinearNotConsumed LinearOverwritten LinearNotAllowed LinearSkipped LinearImpl;
    "unsafe": NeedsUnsafeBlock NeedsUnsafeModule UnsafeImpl;
    "comptime": NotConstant ConstantPanic ComptimeUnsupported;
    "cycle": InfiniteSize AliasCycle ConstantCycle TraitCycle ImportCycle;
    "limit": NestingLimit InstantiationLimit SizeLimit PatternLimit;
}

impl Code {
    /// `UnknownName` is written `unknown-name`.
    fn text(self) -> String {
        let mut text = String::new();
        for letter in format!("{self:?}").chars() {
            if letter.is_uppercase() && !text.is_empty() {
                text.push('-');
            }
            text.push(letter.to_ascii_lowercase());
        }
        text
    }
}

#[derive(Debug)]
pub struct Diagnostic {
    pub code: Code,
    pub at: Position,
    pub message: String,
}

pub type Error = Box<Diagnostic>;
pub type Result<T> = std::result::Result<T, Error>;

pub fn error(code: Code, at: Position, message: impl Into<String>) -> Error {
    Box::new(Diagnostic { code, at, message: message.into() })
}

pub fn fail<T>(code: Code, at: Position, message: impl Into<String>) -> Result<T> {
    Err(error(code, at, message))
}

/// Returns an error, whose message is a format string, unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $code:ident, $at:expr, $($message:tt)*) => {
        if !$condition {
            bail!($code, $at, $($message)*);
        }
    };
}

/// Returns an error whose message is a format string.
macro_rules! bail {
    ($code:ident, $at:expr, $($message:tt)*) => {
        return $crate::diagnostic::fail($crate::diagnostic::Code::$code, $at, format!($($message)*))
    };
}

impl std::error::Error for Diagnostic {}

impl Display for Diagnostic {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let (line, column) = self.at.line_and_column();
        let source = self.at.source();
        let (path, code) = (&source.path, self.code.text());
        writeln!(out, "{path}:{line}:{column}: error[{code}]: {}", self.message)?;
        if let Some(excerpt) = source.text.lines().nth(line - 1) {
            // A very long line is cut to the part around the error.
            let skipped = column.saturating_sub(120);
            let shown = |letter: char| if letter.is_control() { ' ' } else { letter };
            let excerpt: String = excerpt.chars().skip(skipped).take(200).map(shown).collect();
            let width = column - skipped;
            writeln!(out, "{line:>5} | {excerpt}\n      | {:>width$}", "^")?;
        }
        Ok(())
    }
}

impl Diagnostic {
    pub fn to_json(&self) -> String {
        let (line, column) = self.at.line_and_column();
        format!(
            "{{\"severity\":\"error\",\"kind\":\"{}\",\"code\":\"{}\",\"message\":{},\
             \"file\":{},\"line\":{line},\"column\":{column}}}\n",
            self.code.kind(),
            self.code.text(),
            json_string(&self.message),
            json_string(&self.at.source().path),
        )
    }
}

fn json_string(text: &str) -> String {
    let escaped = text.chars().map(|letter| match letter {
        '"' | '\\' => format!("\\{letter}"),
        '\0'..' ' => format!("\\u{:04x}", letter as u32),
        _ => letter.to_string(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}
