//! Plain, compound and destructuring assignment.

use super::Checker;
use super::tree::{Expr, Kind, Statement, node};
use crate::diagnostic::Result;
use crate::source::Position;
use crate::support::leak;
use crate::syntax::ast::{self, Child, ExprKind, Operator, PatternKind, Word};
use crate::types;

impl Checker {
    fn assignee(&mut self, syntax: Child) -> Result<Expr> {
        let place = self.infer(syntax)?;
        ensure!(place.is_place(), InvalidAssignment, syntax.at, "this cannot be assigned to");
        Ok(place)
    }

    pub(super) fn assign(&mut self, place: Child, value: Child, at: Position) -> Result<Expr> {
        let mut places = Vec::new();
        let pattern = leak(destructure(place, &mut places));
        if let PatternKind::Bind { .. } = pattern.kind {
            let place = self.assignee(place)?;
            let value = self.expect(value, place.ty())?;
            return Ok(node(Kind::Assign { place, value }, types::unit(), at));
        }
        // `(a, b) = value` is `{ let (x, y) = value; a = x; b = y; }`.
        let (outer, value) = (self.locals.len(), self.infer(value)?);
        let pattern = self.parameter(pattern, value.ty(), outer)?;
        let mut statements = vec![Statement::Let { pattern, value: Some(value), otherwise: None }];
        for (word, place) in places {
            let part = leak(ast::Expr { at: word.at, kind: ExprKind::Name(word) });
            statements.push(Statement::Expr(self.assign(place, part, word.at)?));
        }
        self.locals.truncate(outer);
        Ok(node(Kind::Block(statements, None), types::unit(), at))
    }

    pub(super) fn update(
        &mut self,
        operator: Operator,
        place: Child,
        value: Child,
        at: Position,
    ) -> Result<Expr> {
        let place = self.assignee(place)?;
        let ty = self.known(place.ty())?;
        ensure!(!ty.is_reference(), TypeMismatch, at, "this is a reference; write `*` before it");
        let result = self.operation(operator, place, value, at)?;
        self.solver.solve()?;
        self.demand(ty, result.ty(), at)?;
        let (function, value) = match &result.kind {
            Kind::Binary(_, _, value) => (None, *value),
            Kind::Call(function, operands) => (Some(*function), operands[1]),
            _ => unreachable!("an arithmetic operation"),
        };
        Ok(node(Kind::Update { operator, function, place, value }, types::unit(), at))
    }
}

fn dotted(path: &ast::Expr) -> Option<Vec<Word>> {
    match path.kind {
        ExprKind::Name(word) => Some(vec![word]),
        ExprKind::Member(base, word) => Some([dotted(base)?, vec![word]].concat()),
        _ => None,
    }
}

/// The pattern that a left side spells. Each place in it becomes a name that no program can write.
fn destructure(left: Child, places: &mut Vec<(Word, Child)>) -> ast::Pattern {
    let constructor = |path| dotted(path).filter(|words| words[words.len() - 1].is_capitalized());
    let mut each =
        |parts: &'static [ast::Expr]| parts.iter().map(|it| destructure(it, places)).collect();
    let kind = match &left.kind {
        ExprKind::Underscore => PatternKind::Wildcard,
        ExprKind::Range { start: None, end: None, .. } => PatternKind::Rest,
        ExprKind::Tuple(parts) => PatternKind::Tuple(each(parts)),
        ExprKind::Array(parts) => PatternKind::Slice(each(parts)),
        ExprKind::Call(path, parts) if let Some(path) = constructor(path) => {
            PatternKind::Positional(path, each(parts))
        }
        ExprKind::Record { path, fields, rest: rest @ (None | Some(None)) }
            if let Some(path) = constructor(path) =>
        {
            let fields = fields.iter().map(|(word, it)| (*word, destructure(it, places))).collect();
            PatternKind::Named { path, fields, rest: rest.is_some() }
        }
        _ => {
            let name = Word { text: format!("part {}", places.len()).leak(), at: left.at };
            places.push((name, left));
            PatternKind::Bind { mutable: false, name, inner: None }
        }
    };
    ast::Pattern { at: left.at, kind }
}
