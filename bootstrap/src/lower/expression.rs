//! Expressions and statements, each evaluated into a destination.

use super::code::*;
use super::place::{Demand, is_promoted};
use super::{Cleanup, Exit, Extend, Lowerer, Target, closure, coverage, plain_variable};
use crate::check::tree::{self, Arm, Expr, Kind, Label, Pattern, Piece};
use crate::diagnostic::Result;
use crate::items::{CallKind, lang};
use crate::syntax::ast::Operator;
use crate::types::{self, Head, Ty};

impl Lowerer<'_> {
    /// `target` is a local that the expression cannot see. Nothing is stored for a `()`.
    pub(super) fn lower_into(&mut self, target: &Place, expr: Expr, extend: Extend) -> Result<()> {
        if expr.ty().head != Head::Never {
            return self.evaluate(target, expr, extend);
        }
        let nowhere = self.local(types::never(), expr.at);
        self.evaluate(&nowhere, expr, None)?;
        self.end(End::Unreachable);
        Ok(())
    }

    pub(super) fn discard(&mut self, expr: Expr) -> Result<()> {
        self.scoped(|lowerer| lowerer.value(expr).map(drop))
    }

    fn operands(&mut self, values: &[Expr], extend: Extend) -> Result<Vec<Operand>> {
        values.iter().map(|value| self.operand(value, extend)).collect()
    }

    fn evaluate(&mut self, target: &Place, expr: Expr, extend: Extend) -> Result<()> {
        let at = expr.at;
        // What a block, branch or arm borrows as its value lives as long as the whole.
        let whole = extend.or(Some(self.temporaries));
        let (operation, operands) = match &expr.kind {
            Kind::Int(_)
            | Kind::Float { .. }
            | Kind::Text(_)
            | Kind::Item
            | Kind::Constant(_)
            | Kind::ConstParameter(_)
            | Kind::Limit(..) => (Operation::Use, vec![Operand::Constant(expr)]),
            Kind::Local(_)
            | Kind::Static(_)
            | Kind::Field(..)
            | Kind::Deref(..)
            | Kind::Index { .. } => {
                let place = self.place(expr, Demand::default())?;
                (Operation::Use, vec![self.read(place, at)?])
            }
            Kind::Borrow(false, value) if is_promoted(value)? => {
                (Operation::Use, vec![Operand::Constant(expr)])
            }
            Kind::Borrow(mutable, value) => {
                let place =
                    self.place(value, Demand { mutable: *mutable, home: extend, extend })?;
                let borrow = Rvalue::Inspect(Inspection::Borrow(*mutable), place);
                self.emit(Statement::Assign(target.clone(), borrow), at);
                return Ok(());
            }
            Kind::Convert(value) if value.ty().head == Head::Never => {
                return self.lower_into(target, value, None);
            }
            Kind::Convert(value) => {
                if let Head::Closure(_) = value.ty().head {
                    let plain = closure::lower(value.ty(), self.solver)?.captures.is_empty();
                    ensure!(
                        plain,
                        TypeMismatch,
                        at,
                        "a closure that captures is no function pointer"
                    );
                }
                (Operation::Convert, self.operands(&[value], extend)?)
            }
            Kind::Negate(value) => (Operation::Negate, self.operands(&[value], None)?),
            Kind::Not(value) => (Operation::Not, self.operands(&[value], None)?),
            Kind::Binary(operator @ (Operator::And | Operator::Or), left, right) => {
                return self.short_circuit(target, *operator == Operator::Or, left, right);
            }
            Kind::Binary(operator, left, right) => {
                (Operation::Binary(*operator), self.operands(&[left, right], None)?)
            }
            Kind::Cast { wrapping, value } => {
                (Operation::Cast { wrapping: *wrapping }, self.operands(&[value], None)?)
            }
            Kind::Discriminant(value) => {
                let place = self.place(value, Demand::default())?;
                let tag = self.inspected(types::i64(), Inspection::Discriminant, &place, at);
                (Operation::Use, vec![Operand::Copy(tag)])
            }
            Kind::Construct { variant, fields, base } => {
                (Operation::Construct(*variant), self.fields(fields, *base, extend)?)
            }
            Kind::Repeat(value) if matches!(value.kind, Kind::Constant(_)) => {
                (Operation::Repeat, vec![Operand::Constant(value)])
            }
            Kind::Repeat(value) => (Operation::Repeat, self.operands(&[value], extend)?),
            Kind::Call(callee, arguments) => {
                (Operation::Call(callee.resolve()), self.operands(arguments, None)?)
            }
            Kind::CallValue(callee, kind, arguments) => {
                let mut operands = vec![self.callee(callee, *kind)?];
                operands.extend(self.operands(arguments, None)?);
                (Operation::CallValue, operands)
            }
            Kind::Closure => (Operation::Construct(0), self.captures(expr)?),
            Kind::Format(pieces) => (Operation::Use, vec![self.format(pieces, expr)?]),
            Kind::Assign { place, value } => {
                let value = self.operand(value, None)?;
                let place = self.place(place, Demand::new(true))?;
                return self.overwrite(&place, value, expr);
            }
            Kind::Update { operator, function, place, value } => {
                return self.update(*operator, *function, place, value);
            }
            Kind::Block(statements, tail) => {
                return self.scoped(|lowerer| {
                    statements.iter().try_for_each(|statement| lowerer.statement(statement))?;
                    tail.map_or(Ok(()), |tail| lowerer.branch(target, tail, whole))
                });
            }
            Kind::If(test, then, otherwise) => {
                return self.conditional(target, test, then, *otherwise, whole);
            }
            Kind::Match(value, arms) => return self.match_arms(target, value, arms, whole),
            Kind::Loop(label, body) => {
                let (repeat, done) = self.open_target(*label, target);
                self.discard(body)?;
                self.jump(repeat, done);
                return Ok(());
            }
            Kind::Labelled(label, body) => {
                let (_, done) = self.open_target(*label, target);
                self.branch(target, body, whole)?;
                self.continue_in(done);
                return Ok(());
            }
            Kind::Break(label, value) => {
                let Target { destination, leave, .. } = &self.targets[label];
                let (destination, leave) = (destination.clone(), *leave);
                value.map(|value| self.lower_into(&destination, value, None)).transpose()?;
                return self.leave(leave);
            }
            Kind::Continue(label) => {
                let Target { leave, repeat, .. } = self.targets[label];
                return self.leave(Exit { block: repeat, ..leave });
            }
            Kind::Is(..) => unreachable!("only a condition holds `let`"),
        };
        self.compute(target, operation, operands, at);
        Ok(())
    }

    fn branch(&mut self, target: &Place, value: Expr, extend: Extend) -> Result<()> {
        self.scoped(|lowerer| lowerer.lower_into(target, value, extend))
    }

    fn open_target(&mut self, label: Label, destination: &Place) -> (BlockId, BlockId) {
        let (repeat, leave) = (self.new_block(), self.new_exit());
        self.continue_in(repeat);
        self.targets.insert(label, Target { destination: destination.clone(), leave, repeat });
        (repeat, leave.block)
    }

    fn fields(
        &mut self,
        fields: &[(usize, Expr)],
        base: Option<Expr>,
        extend: Extend,
    ) -> Result<Vec<Operand>> {
        let mut operands = Vec::new();
        for &(index, value) in fields {
            operands.push((index, self.operand(value, extend)?));
        }
        if let Some(base) = base {
            let place = self.place(base, Demand::default())?;
            for (index, ty) in self.solver.fields(base.ty(), 0, base.at)?.into_iter().enumerate() {
                if fields.iter().all(|field| field.0 != index) {
                    let field = place.project(Projection::Field(0, index), self.settled(ty)?);
                    operands.push((index, self.read(field, base.at)?));
                }
            }
        }
        operands.sort_by_key(|pair| pair.0);
        Ok(operands.into_iter().map(|pair| pair.1).collect())
    }

    fn settled(&mut self, ty: Ty) -> Result<Ty> {
        self.solver.solve().map(|()| ty.resolve())
    }

    fn callee(&mut self, callee: Expr, kind: CallKind) -> Result<Operand> {
        let kind = match callee.ty().head {
            Head::Closure(_) => closure::lower(callee.ty(), self.solver)?.kind,
            Head::FnPointer { .. } => CallKind::Once,
            _ => kind,
        };
        self.operand(
            if kind == CallKind::Once { callee } else { callee.borrow(kind == CallKind::Mutable) },
            None,
        )
    }

    fn format(&mut self, pieces: &[Piece], whole: Expr) -> Result<Operand> {
        let (mut calls, at) = (Vec::new(), whole.at);
        for piece in pieces {
            calls.push(match *piece {
                Piece::Text(text) => {
                    (lang::callee("append", &[]), 0, self.operands(&[text], None)?)
                }
                Piece::Hole(value, format) => {
                    let method = if format.is_some() { "Show.show_formatted" } else { "Show.show" };
                    let operands: Vec<_> = [value].into_iter().chain(format).collect();
                    (
                        lang::callee(method, &[value.ty().first()]),
                        1,
                        self.operands(&operands, None)?,
                    )
                }
            });
        }
        let text =
            self.computed(whole.ty(), Operation::Call(lang::callee("new_string", &[])), vec![], at);
        for (callee, position, mut operands) in calls {
            operands.insert(position, Operand::Move(self.borrowed(&text, true, at)));
            self.computed(types::unit(), Operation::Call(callee), operands, at);
        }
        Ok(Operand::Move(text))
    }

    fn overwrite(&mut self, place: &Place, value: Operand, site: Expr) -> Result<()> {
        if !self.is_copy(place.ty(), site.at)? {
            self.emit(Statement::Drop(place.clone(), DropReason::Overwritten), site.at);
        }
        self.compute(place, Operation::Use, vec![value], site.at);
        Ok(())
    }

    fn update(
        &mut self,
        operator: Operator,
        function: Option<Ty>,
        site: Expr,
        value: Expr,
    ) -> Result<()> {
        let value = self.operand(value, None)?;
        let place = self.place(site, Demand::new(true))?;
        let (operation, old) = match function {
            Some(function) => {
                (Operation::Call(function.resolve()), self.borrowed(&place, false, site.at))
            }
            None => (Operation::Binary(operator), place.clone()),
        };
        let new = self.computed(place.ty(), operation, vec![Operand::Copy(old), value], site.at);
        self.overwrite(&place, Operand::Move(new), site)
    }

    fn short_circuit(
        &mut self,
        target: &Place,
        decides: bool,
        left: Expr,
        right: Expr,
    ) -> Result<()> {
        let (test, short, long, done) =
            (self.test(left)?, self.new_block(), self.new_block(), self.new_block());
        let (then, otherwise) = if decides { (short, long) } else { (long, short) };
        self.end(End::Branch(test.local, then, otherwise));
        self.current = short;
        self.compute(
            target,
            Operation::Use,
            vec![Operand::Int(decides.into(), types::bool())],
            left.at,
        );
        self.jump(done, long);
        self.branch(target, right, None)?;
        self.continue_in(done);
        Ok(())
    }

    fn test(&mut self, test: Expr) -> Result<Place> {
        self.scoped(|lowerer| lowerer.value(test))
    }

    /// Goes on if the condition holds, with its variables in the innermost scope.
    pub(super) fn condition(&mut self, test: Expr, otherwise: Exit) -> Result<()> {
        if let Kind::Binary(Operator::And, left, right) = test.kind {
            self.condition(left, otherwise)?;
            return self.condition(right, otherwise);
        }
        if let Kind::Is(pattern, value) = test.kind {
            self.refutable(pattern, value, None, otherwise)?;
            return self.declare(pattern, self.temporaries);
        }
        let (test, failed) = (self.test(test)?, self.new_block());
        self.require(&test, failed);
        self.aside(failed, |lowerer| lowerer.leave(otherwise))
    }

    /// Fills another block, and comes back to the current one.
    pub(super) fn aside(
        &mut self,
        block: BlockId,
        fill: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let current = std::mem::replace(&mut self.current, block);
        fill(self)?;
        self.current = current;
        Ok(())
    }

    fn conditional(
        &mut self,
        target: &Place,
        test: Expr,
        then: Expr,
        otherwise: Option<Expr>,
        extend: Extend,
    ) -> Result<()> {
        let (failed, done) = (self.new_exit(), self.new_block());
        self.scoped(|lowerer| {
            lowerer.condition(test, failed)?;
            lowerer.branch(target, then, extend)
        })?;
        self.jump(done, failed.block);
        otherwise.map(|value| self.branch(target, value, extend)).transpose()?;
        self.continue_in(done);
        Ok(())
    }

    fn match_arms(
        &mut self,
        target: &Place,
        value: Expr,
        arms: &[Arm],
        extend: Extend,
    ) -> Result<()> {
        let certain: Vec<_> =
            arms.iter().filter(|arm| arm.guard.is_none()).map(|arm| arm.pattern).collect();
        if let Some(missing) = coverage::missing(&certain, value.ty(), self.solver, value.at)? {
            bail!(NonExhaustive, value.at, "no arm matches `{missing}`");
        }
        let place = self.place(value, Demand::new(arms.iter().any(|arm| changes(arm.pattern))))?;
        let done = self.new_block();
        for (index, arm) in arms.iter().enumerate() {
            let next = self.new_block();
            let fallible = index + 1 < arms.len() || arm.guard.is_some();
            self.scoped(|lowerer| {
                lowerer.destructure(arm.pattern, &place, arm.guard, fallible.then_some(next))?;
                lowerer.declare(arm.pattern, lowerer.temporaries)?;
                lowerer.branch(target, arm.value, extend)
            })?;
            self.jump(done, next);
        }
        self.current = done;
        Ok(())
    }

    fn statement(&mut self, statement: &tree::Statement) -> Result<()> {
        let block = self.scopes.len() - 1;
        match *statement {
            tree::Statement::Expr(value) => self.discard(value),
            tree::Statement::Defer(value) => {
                // Its errors and closures count even if no exit ever runs it.
                let unreached = self.new_block();
                self.aside(unreached, |lowerer| lowerer.discard(value))?;
                self.scopes[block].push(Cleanup::Defer(value));
                Ok(())
            }
            tree::Statement::Let { pattern, value, otherwise } => {
                self.initialize(pattern, value, otherwise, Some(block))?;
                self.declare(pattern, block)
            }
        }
    }

    fn initialize(
        &mut self,
        pattern: Pattern,
        value: Option<Expr>,
        otherwise: Option<Expr>,
        extend: Extend,
    ) -> Result<()> {
        let Some(value) = value else {
            for (variable, _) in pattern.bindings() {
                let local = self.declared(variable).local;
                self.body.locals[local].tracked = true;
            }
            return self.require_irrefutable(pattern);
        };
        if let Some(otherwise) = otherwise {
            let failed = self.new_exit();
            self.scoped(|lowerer| lowerer.refutable(pattern, value, extend, failed))?;
            return self.aside(failed.block, |lowerer| lowerer.discard(otherwise));
        }
        if let Some(variable) = plain_variable(pattern) {
            let place = self.declared(variable);
            return self.branch(&place, value, extend);
        }
        self.scoped(|lowerer| {
            let place = lowerer.place(value, Demand { extend, ..Demand::new(changes(pattern)) })?;
            lowerer.irrefutable(pattern, &place)
        })
    }
}

/// Whether a pattern borrows part of what it matches mutably.
pub fn changes(pattern: Pattern) -> bool {
    pattern.bindings().iter().any(|&(_, borrow)| borrow == Some(true))
}
