//! Patterns as tests, tried one arm after another, and then as bindings.

use super::code::*;
use super::expression::changes;
use super::moves::obstacle;
use super::place::Demand;
use super::{Exit, Extend, Lowerer, coverage};
use crate::check::tree::{self, Expr, Kind, Pattern, PatternKind, node};
use crate::diagnostic::Result;
use crate::items::lang;
use crate::support::Id;
use crate::syntax::ast::Operator;
use crate::types::{self, Head};

/// A variable, how it borrows, and what it is bound to.
type Binding = (Id<tree::Local>, Option<bool>, Place);

/// One way to match: patterns that must hold at their places, and then the bindings.
#[derive(Clone, Default)]
struct Way {
    tests: Vec<(Pattern, Place)>,
    bindings: Vec<Binding>,
}

/// The patterns directly inside a pattern, with their places.
fn parts(pattern: Pattern, place: &Place) -> Vec<(Pattern, Place)> {
    let length = place.ty().arguments.last().and_then(|length| length.as_constant());
    let projection = |index: usize| match (&pattern.kind, length) {
        (PatternKind::Deref(_), _) => Some(Projection::Deref),
        (PatternKind::Variant(variant, _), _) => Some(Projection::Field(*variant, index)),
        (PatternKind::Slice { before, rest, after }, _) => {
            let from_end =
                (before.len() + usize::from(rest.is_some()) + after.len() - index) as i64;
            let offset = if index < before.len() { index as i64 } else { -from_end };
            Some(match length {
                _ if index == before.len() && rest.is_some() => {
                    Projection::Middle(before.len(), after.len())
                }
                Some(length) => {
                    Projection::Field(0, i128::from(offset).rem_euclid(length) as usize)
                }
                None => Projection::Element(offset),
            })
        }
        _ => None,
    };
    let located = |(index, part): (usize, Pattern)| {
        (part, projection(index).map_or(place.clone(), |it| place.project(it, part.ty())))
    };
    pattern.children().into_iter().enumerate().map(located).collect()
}

/// Alternatives that bind make separate ways, since their variables come from different places.
fn expand(pattern: Pattern, place: &Place, mut ways: Vec<Way>) -> Vec<Way> {
    let inner = parts(pattern, place);
    match pattern.kind {
        PatternKind::Or(_) if !pattern.bindings().is_empty() => {
            let each =
                |way: Way| inner.iter().flat_map(move |it| expand(it.0, place, vec![way.clone()]));
            return ways.into_iter().flat_map(each).collect();
        }
        PatternKind::Any | PatternKind::Bind { .. } | PatternKind::Deref(_) => {}
        _ => ways.iter_mut().for_each(|way| way.tests.push((pattern, place.clone()))),
    }
    if !matches!(pattern.kind, PatternKind::Or(_)) {
        ways = inner.iter().fold(ways, |ways, (part, place)| expand(part, place, ways));
    }
    if let PatternKind::Bind { local, borrow, .. } = pattern.kind {
        ways.iter_mut().for_each(|way| way.bindings.push((local, borrow, place.clone())));
    }
    ways
}

impl Lowerer<'_> {
    pub(super) fn declare(&mut self, pattern: Pattern, scope: usize) -> Result<()> {
        let mut bindings = pattern.bindings();
        bindings.sort_by_key(|(variable, _)| variable.at.offset);
        for (variable, _) in bindings {
            let place = self.declared(variable);
            self.schedule(&place, scope)?;
        }
        Ok(())
    }

    pub(super) fn require_irrefutable(&mut self, pattern: Pattern) -> Result<()> {
        match coverage::missing(&[pattern], pattern.ty(), self.solver, pattern.at)? {
            Some(missing) => bail!(RefutablePattern, pattern.at, "this does not match `{missing}`"),
            None => Ok(()),
        }
    }

    pub(super) fn irrefutable(&mut self, pattern: Pattern, place: &Place) -> Result<()> {
        self.require_irrefutable(pattern)?;
        self.destructure(pattern, place, None, None)
    }

    /// The pattern of `if let`, `while let` or `let … else`.
    pub(super) fn refutable(
        &mut self,
        pattern: Pattern,
        value: Expr,
        extend: Extend,
        otherwise: Exit,
    ) -> Result<()> {
        let place = self.place(value, Demand { extend, ..Demand::new(changes(pattern)) })?;
        let failed = self.new_block();
        self.destructure(pattern, &place, None, Some(failed))?;
        self.aside(failed, |lowerer| {
            // The variants that do not match are consumed too, if nothing in them is linear.
            if lowerer.consumes(&place)? {
                let clean = coverage::leaves_nothing_linear(pattern, lowerer.solver)?;
                ensure!(clean, LinearSkipped, pattern.at, "if this fails, it skips a linear value");
                lowerer.emit(Statement::Drop(place, DropReason::Dismantled), pattern.at);
            }
            lowerer.leave(otherwise)
        })
    }

    /// Goes on with the variables bound. Without `otherwise`, the pattern is known to match.
    pub(super) fn destructure(
        &mut self,
        pattern: Pattern,
        place: &Place,
        guard: Option<Expr>,
        otherwise: Option<BlockId>,
    ) -> Result<()> {
        let consumes = self.consumes(place)?;
        if consumes {
            self.forbid_skipping(pattern)?;
            self.borrowed(place, false, pattern.at);
        }
        let (ways, matched) = (expand(pattern, place, vec![Way::default()]), self.new_block());
        for (index, way) in ways.iter().enumerate() {
            let last = index + 1 == ways.len();
            let next = otherwise.filter(|_| last).unwrap_or_else(|| self.new_block());
            if !last || otherwise.is_some() {
                way.tests
                    .iter()
                    .try_for_each(|(pattern, place)| self.test_pattern(pattern, place, next))?;
            }
            if let Some(guard) = guard {
                self.guard(guard, &way.bindings, next)?;
            }
            way.bindings.iter().try_for_each(|binding| self.bind(binding))?;
            self.jump(matched, next);
        }
        self.current = matched;
        if consumes {
            self.emit(Statement::Drop(place.clone(), DropReason::Dismantled), pattern.at);
        }
        Ok(())
    }

    fn consumes(&mut self, place: &Place) -> Result<bool> {
        Ok(self.solver.is_linear(place.ty())? && obstacle(place)?.is_none())
    }

    fn forbid_skipping(&mut self, pattern: Pattern) -> Result<()> {
        let ty = pattern.ty();
        match pattern.kind {
            PatternKind::Any if self.solver.is_linear(ty)? && !coverage::is_empty_array(ty) => {
                bail!(LinearSkipped, pattern.at, "this skips a value of the linear type `{ty}`")
            }
            PatternKind::Bind { .. } | PatternKind::Deref(_) => Ok(()),
            _ => pattern.children().into_iter().try_for_each(|part| self.forbid_skipping(part)),
        }
    }

    /// A guard sees the variables in the matched value, so that nothing has moved if it fails.
    fn guard(&mut self, guard: Expr, bindings: &[Binding], otherwise: BlockId) -> Result<()> {
        let mut real = Vec::new();
        for &(variable, borrow, ref place) in bindings {
            real.push((variable, self.declared(variable)));
            let reference = self.borrowed(place, borrow.unwrap_or(false), variable.at);
            self.variables
                .insert(variable, if borrow.is_some() { reference } else { reference.deref() });
        }
        self.condition(guard, Exit { block: otherwise, depth: self.scopes.len() - 1 })?;
        self.variables.extend(real);
        Ok(())
    }

    fn bind(&mut self, &(variable, borrow, ref place): &Binding) -> Result<()> {
        let (target, ty, at) = (self.declared(variable), place.ty(), variable.at);
        let value = match (borrow, place.projections.split_last()) {
            (Some(mutable), _) => Rvalue::Inspect(Inspection::Borrow(mutable), place.clone()),
            // The middle of an array moves element by element.
            (None, Some((&(Projection::Middle(start, _), _), outer)))
                if !self.is_copy(ty, at)? =>
            {
                let array = Place { projections: outer.to_vec(), ..*place };
                let indices = start..start + ty.last().as_constant().unwrap_or(0) as usize;
                ensure!(
                    indices.len() <= 4096,
                    PatternLimit,
                    at,
                    "a pattern moves at most 4096 elements of an array"
                );
                let elements =
                    indices.map(|index| array.project(Projection::Field(0, index), ty.first()));
                Rvalue::Compute(Operation::Construct(0), elements.map(Operand::Move).collect())
            }
            (None, _) => Rvalue::Compute(Operation::Use, vec![self.read(place.clone(), at)?]),
        };
        self.emit(Statement::Assign(target, value), at);
        Ok(())
    }

    /// Tests the pattern itself and not those inside it, unless they are alternatives.
    fn test_pattern(&mut self, pattern: Pattern, place: &Place, otherwise: BlockId) -> Result<()> {
        let (ty, at) = (place.ty(), pattern.at);
        let compare = |lowerer: &mut Self, place: &Place, operator, limit| {
            let operands = vec![Operand::Copy(place.clone()), limit];
            let test = lowerer.computed(types::bool(), Operation::Binary(operator), operands, at);
            lowerer.require(&test, otherwise);
        };
        match &pattern.kind {
            PatternKind::Variant(variant, _)
                if ty.as_data().is_some_and(|it| it.variant_count() > 1) =>
            {
                let test =
                    self.inspected(types::bool(), Inspection::IsVariant(*variant), place, at);
                self.require(&test, otherwise);
            }
            PatternKind::Range(Some(low), high) if Some(*low) == *high => {
                compare(self, place, Operator::Eq, Operand::Int(*low, ty))
            }
            PatternKind::Range(low, high) => {
                low.inspect(|&low| compare(self, place, Operator::Ge, Operand::Int(low, ty)));
                high.inspect(|&high| compare(self, place, Operator::Le, Operand::Int(high, ty)));
            }
            PatternKind::Float(tests) => {
                tests.iter().for_each(|&(operator, limit)| {
                    compare(self, place, operator, Operand::Constant(limit))
                });
            }
            PatternKind::Text(text) => {
                let text = Operand::Constant(node(Kind::Text(text), ty.reference(false), at));
                let operands = vec![Operand::Copy(self.borrowed(place, false, at)), text];
                let test = self.computed(
                    types::bool(),
                    Operation::Call(lang::callee("str_eq", &[])),
                    operands,
                    at,
                );
                self.require(&test, otherwise);
            }
            PatternKind::Slice { before, rest, after } if ty.head == Head::Slice => {
                let length = self.inspected(types::i64(), Inspection::Length, place, at);
                let least = Operand::Int((before.len() + after.len()) as i128, types::i64());
                compare(
                    self,
                    &length,
                    if rest.is_some() { Operator::Ge } else { Operator::Eq },
                    least,
                );
            }
            PatternKind::Or(alternatives) => {
                let matched = self.new_block();
                for alternative in alternatives {
                    let next = self.new_block();
                    for (part, place) in &expand(alternative, place, vec![Way::default()])[0].tests
                    {
                        self.test_pattern(part, place, next)?;
                    }
                    self.jump(matched, next);
                }
                self.jump(otherwise, matched);
            }
            _ => {}
        }
        Ok(())
    }
}
