//! Reads numbers, strings, characters and the formats of f-strings.

use super::ast::{Literal, Spec};
use super::lexer::{Lexer, Token};
use crate::diagnostic::Result;
use crate::source::Position;
use crate::support::leak;

fn in_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

fn in_digits(letter: char) -> bool {
    letter.is_ascii_digit() || letter == '_'
}

impl Lexer {
    /// After a member's `.`, digits are an integer, so `pair.0.1` holds no float.
    pub(super) fn number(&mut self, member: bool) -> Result<Token> {
        let at = self.at(self.offset);
        let prefixes = [("0x", 16), ("0o", 8), ("0b", 2)];
        let radix = prefixes.iter().find(|(prefix, _)| self.eat(prefix)).map_or(10, |pair| pair.1);
        let (start, text) = (self.offset, self.rest());
        self.take_while(|letter| in_digits(letter) || (radix == 16 && letter.is_ascii_hexdigit()));
        let float = radix == 10 && !member && self.fraction_and_exponent();
        let digits = text[..self.offset - start].replace('_', "");
        let suffix = Some(self.take_while(in_word)).filter(|suffix| !suffix.is_empty());
        match suffix {
            None | Some("f32" | "f64") if radix == 10 && (float || suffix.is_some()) => {
                ensure!(digits.parse::<f64>().is_ok(), InvalidLiteral, at, "the exponent is empty");
                return Ok(Token::Float(Literal::Float(digits.leak(), suffix)));
            }
            Some("i8" | "i16" | "i32" | "i64" | "u8" | "u16" | "u32" | "u64") if !float => {}
            Some(suffix) => bail!(InvalidLiteral, at, "`{suffix}` is no suffix for this number"),
            None => {}
        }
        let valid = !digits.is_empty() && digits.chars().all(|digit| digit.is_digit(radix));
        ensure!(valid, InvalidLiteral, at, "this number needs digits of base {radix}");
        match u64::from_str_radix(&digits, radix) {
            Ok(value) => Ok(Token::Int(Literal::Int(value, suffix))),
            Err(_) => bail!(LiteralOutOfRange, at, "this number fits no integer type"),
        }
    }

    fn fraction_and_exponent(&mut self) -> bool {
        let start = self.offset;
        let ends_number = |next: char| next == '.' || (in_word(next) && !next.is_ascii_digit());
        if self.rest().strip_prefix('.').is_some_and(|after| !after.starts_with(ends_number)) {
            self.offset += 1;
            self.take_while(in_digits);
        }
        if self.eat("e") || self.eat("E") {
            _ = self.eat("+") || self.eat("-");
            self.take_while(in_digits);
        }
        self.offset > start
    }

    /// `opening` is the text up to and including the first quote.
    pub(super) fn string(&mut self, opening: &str, at: Position) -> Result<Token> {
        let (bytes, raw) = (opening.starts_with('b'), opening.contains('r'));
        let closing = format!("\"{}", "#".repeat(opening.matches('#').count()));
        let mut value = Vec::new();
        while !self.eat(&closing) {
            if raw && self.eat("\\") {
                value.push(b'\\');
            } else {
                self.string_part(bytes, at, &mut value)?;
            }
        }
        let value = value.leak();
        Ok(if bytes { Token::Bytes(Literal::Bytes(value)) } else { Token::String(value) })
    }

    pub(super) fn string_part(
        &mut self,
        bytes: bool,
        at: Position,
        out: &mut Vec<u8>,
    ) -> Result<()> {
        if self.eat("\\\n") {
            self.take_while(|letter| letter.is_ascii_whitespace());
            return Ok(());
        }
        match self.character(bytes, at, "string")? {
            letter if bytes => out.push(letter as u8),
            letter => out.extend(letter.encode_utf8(&mut [0; 4]).bytes()),
        }
        Ok(())
    }

    pub(super) fn character_or_label(&mut self, byte: bool, at: Position) -> Result<Token> {
        let start = self.offset;
        let word = self.take_while(in_word);
        let named = word.starts_with(|first: char| !first.is_ascii_digit());
        if !byte && named && !self.rest().starts_with('\'') {
            return Ok(Token::Label(word));
        }
        self.offset = start;
        ensure!(!self.eat("'"), InvalidLiteral, at, "this character literal is empty");
        let letter = self.character(byte, at, "character literal")?;
        ensure!(self.eat("'"), InvalidToken, at, "a character literal ends after one character");
        Ok(Token::Char(if byte {
            Literal::Int(letter as u64, Some("u8"))
        } else {
            Literal::Char(letter)
        }))
    }

    /// One character or escape; of a byte literal, the byte as a character.
    fn character(&mut self, byte: bool, opened: Position, what: &str) -> Result<char> {
        let at = self.at(self.offset);
        let letter = self.next_character(opened, what)?;
        if letter != '\\' {
            ensure!(!byte || letter.is_ascii(), InvalidLiteral, at, "a byte literal must be ASCII");
            return Ok(letter);
        }
        let code = match self.next_character(opened, what)? {
            'n' => Some(10),
            'r' => Some(13),
            't' => Some(9),
            '0' => Some(0),
            letter @ ('\\' | '\'' | '"') => Some(letter as u32),
            'x' => {
                let digits = self.rest().get(..2).filter(|digits| !digits.starts_with('+'));
                let code = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
                self.offset += if code.is_some() { 2 } else { 0 };
                code.filter(|&code| byte || code < 128)
            }
            'u' if !byte && self.eat("{") => {
                let digits = self.take_while(in_word).replace('_', "");
                u32::from_str_radix(&digits, 16).ok().filter(|_| digits.len() <= 6 && self.eat("}"))
            }
            _ => None,
        };
        match code.and_then(char::from_u32) {
            Some(letter) => Ok(letter),
            None => bail!(InvalidLiteral, at, "this is not a valid escape"),
        }
    }

    /// `[[fill]align][0][width][.precision][style]`
    pub(super) fn spec(&mut self) -> Result<&'static Spec> {
        let (start, text) = (self.offset, self.rest());
        let mut letters = text.chars();
        let mut fill = ' ';
        if let (Some(first), Some('<' | '^' | '>')) = (letters.next(), letters.next())
            && first != '}'
        {
            fill = first;
            self.offset += first.len_utf8();
        }
        let align = self.one_of(b"<^>");
        let zero = self.eat("0");
        let has_width = self.rest().starts_with(|next: char| next.is_ascii_digit());
        let width = if has_width { self.count()? } else { 0 };
        let precision = if self.eat(".") { self.count()? } else { -1 };
        let style = self.one_of(b"xXboe");
        let text = &text[..self.offset - start];
        Ok(leak(Spec { text, fill, align, zero, width, precision, style }))
    }

    fn one_of(&mut self, choices: &[u8]) -> u8 {
        let found = self.rest().bytes().next().filter(|next| choices.contains(next));
        self.offset += usize::from(found.is_some());
        found.unwrap_or(0)
    }

    fn count(&mut self) -> Result<i64> {
        let at = self.at(self.offset);
        match self.take_while(|letter| letter.is_ascii_digit()).parse::<i32>() {
            Ok(count) => Ok(count.into()),
            Err(_) => bail!(InvalidFormat, at, "a width or precision is a number below 2³¹"),
        }
    }
}
