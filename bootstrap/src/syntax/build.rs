//! The constructors that the grammar's actions call.

use super::ast::*;
use crate::diagnostic::Result;
use crate::source::Position;
use crate::support::leak;

pub enum Suffix {
    Member(Word),
    Apply(Vec<Argument>),
    Call(Vec<Expr>),
    Index(Expr),
    Try,
}

type Predicates = Vec<(Type, Vec<Bound>)>;

pub fn push<T>(mut list: Vec<T>, last: T) -> Vec<T> {
    list.push(last);
    list
}

pub fn prepend<T>(first: T, mut list: Vec<T>) -> Vec<T> {
    list.insert(0, first);
    list
}

/// Parentheses around one element without a comma only group it.
pub fn group<T>((mut elements, comma): (Vec<T>, bool), tuple: impl FnOnce(Vec<T>) -> T) -> T {
    if elements.len() == 1 && !comma { elements.remove(0) } else { tuple(elements) }
}

pub fn field_number(at: Position, literal: Literal) -> Result<Word> {
    let Literal::Int(number, None) = literal else {
        bail!(InvalidLiteral, at, "a field's number takes no suffix");
    };
    Ok(Word { text: number.to_string().leak(), at })
}

pub fn generics(parameters: Vec<Generic>, predicates: Predicates) -> Generics {
    Generics { parameters, predicates }
}

pub fn record(
    linear: bool,
    name: Word,
    parameters: Vec<Generic>,
    (shape, fields, predicates): (Shape, Vec<Field>, Predicates),
) -> ItemKind {
    let variants = vec![Variant { attributes: vec![], name, shape, fields, discriminant: None }];
    ItemKind::Record(Data { name, linear, generics: generics(parameters, predicates), variants })
}

pub fn function(mode: Option<Mode>, head: Function, body: Option<Block>) -> ItemKind {
    ItemKind::Function(Function { mode, body, ..head })
}

pub fn alternatives(patterns: Vec<Pattern>) -> Pattern {
    let at = patterns[0].at;
    group((patterns, false), |patterns| Pattern { at, kind: PatternKind::Or(patterns) })
}

pub fn bind((mutable, name): (bool, Word), inner: Option<&'static Pattern>) -> Pattern {
    Pattern { at: name.at, kind: PatternKind::Bind { mutable, name, inner } }
}

pub fn tuple_pattern(at: Position, (patterns, comma): (Vec<Pattern>, bool)) -> Pattern {
    let rest = matches!(patterns[..], [Pattern { kind: PatternKind::Rest, .. }]);
    group((patterns, comma || rest), |patterns| Pattern { at, kind: PatternKind::Tuple(patterns) })
}

pub fn range_pattern(low: Option<Pattern>, high: Option<Pattern>, inclusive: bool) -> PatternKind {
    PatternKind::Range { low: low.map(leak), high: high.map(leak), inclusive }
}

/// A lone `;` ends the block-like statement before it, and is otherwise empty.
pub fn semicolon(mut statements: Vec<Statement>) -> Vec<Statement> {
    match statements.pop() {
        Some(Statement::Expr(value)) => push(statements, Statement::Semi(value)),
        Some(other) => push(statements, other),
        None => statements,
    }
}

pub fn name(word: Word) -> Expr {
    Expr { at: word.at, kind: ExprKind::Name(word) }
}

pub fn branch(at: Position, test: Expr, then: Block, otherwise: Option<Expr>) -> Expr {
    Expr { at, kind: ExprKind::If(leak(test), then, otherwise.map(leak)) }
}

pub fn binary(at: Position, left: Expr, operator: Operator, right: Expr) -> Expr {
    Expr { at, kind: ExprKind::Binary(operator, leak(left), leak(right)) }
}

pub fn range(at: Position, start: Option<Expr>, (inclusive, end): (bool, Option<Expr>)) -> Expr {
    Expr { at, kind: ExprKind::Range { start: start.map(leak), end: end.map(leak), inclusive } }
}

pub fn prefixed(at: Position, prefixes: &[Prefix], operand: Expr) -> Expr {
    let apply = |inner, &prefix| Expr { at, kind: ExprKind::Prefix(prefix, leak(inner)) };
    prefixes.iter().rfold(operand, apply)
}

pub fn suffixed(at: Position, base: Expr, suffix: Suffix) -> Expr {
    let base = leak(base);
    let kind = match suffix {
        Suffix::Member(word) => ExprKind::Member(base, word),
        Suffix::Apply(arguments) => ExprKind::Apply(base, arguments),
        Suffix::Call(arguments) => ExprKind::Call(base, arguments),
        Suffix::Index(index) => ExprKind::Index(base, leak(index)),
        Suffix::Try => ExprKind::Try(base),
    };
    Expr { at, kind }
}

pub fn closure(
    at: Position,
    (is_move, parameters): (bool, Vec<(Pattern, Option<Type>)>),
    result: Option<Type>,
    body: Expr,
) -> Expr {
    Expr { at, kind: ExprKind::Closure(leak(Closure { is_move, parameters, result, body })) }
}

pub fn record_literal(path: Expr, fields: Vec<(Word, Expr)>, rest: Option<Option<Child>>) -> Expr {
    Expr { at: path.at, kind: ExprKind::Record { path: leak(path), fields, rest } }
}

/// `@word { … }`, where the brace is at `brace`.
pub fn quote(word: Word, brace: Position, splices: Vec<Expr>) -> Result<ExprKind> {
    ensure!(word.text == "quote", UnexpectedToken, brace, "expected `(`, found `{{`");
    Ok(ExprKind::Quote(splices))
}
