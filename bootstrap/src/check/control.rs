//! Blocks, branches, loops and jumps. `while`, `for` and `?` become loops and matches.

use super::path::construct;
use super::tree::{Arm, Expr, Kind, Label, Local, Pattern, PatternKind, Statement, node, pattern};
use super::{Checker, Expect};
use crate::diagnostic::Result;
use crate::source::Position;
use crate::support::Id;
use crate::syntax::ast::{self, Child, ExprKind, Name, Operator, Word};
use crate::types::{self, Head, Ty};

/// Brings branches to one type: the expected one, else that of the first that does not diverge.
#[derive(Clone, Copy)]
pub struct Join {
    pub ty: Option<Ty>,
    expect: Expect,
}

impl Join {
    pub(super) fn new(expect: Expect) -> Join {
        Join { ty: expect.ty().filter(|_| matches!(expect, Expect::Type(_))), expect }
    }

    fn expect(self) -> Expect {
        self.ty.map_or(self.expect, Expect::Type)
    }

    fn result(self) -> Ty {
        self.ty.unwrap_or(types::never())
    }
}

/// Something that a jump can leave, or must not.
pub struct Target {
    kind: TargetKind,
    name: Option<Name>,
    label: Label,
    join: Join,
    is_left: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum TargetKind {
    Loop,
    /// A `while` or `for`, whose `break` takes no value.
    UnitLoop,
    Block,
    Body,
    Defer,
}

impl Checker {
    pub(super) fn branch(&mut self, join: &mut Join, syntax: Child) -> Result<Expr> {
        let closure = join.ty.map(Ty::resolve).filter(|ty| matches!(ty.head, Head::Closure(_)));
        let value = self.check(syntax, closure.map_or(join.expect(), Expect::Hint))?;
        let callable =
            matches!(value.ty().head, Head::Closure(_) | Head::Function(_) | Head::Constructor(..));
        if let Some(first) = closure
            && callable
            && first != value.ty()
        {
            join.ty = Some(first.last());
        }
        self.join(join, value)
    }

    /// Converts an earlier branch once more, as a later one may have made closures into pointers.
    pub(super) fn rejoin(&mut self, join: Join, value: Expr) -> Result<Expr> {
        match (join.ty, value.ty().head) {
            (Some(ty), Head::Closure(_)) => self.convert(value, ty),
            _ => Ok(value),
        }
    }

    fn join(&mut self, join: &mut Join, value: Expr) -> Result<Expr> {
        if let Some(ty) = join.ty {
            return self.convert(value, ty);
        }
        let value = self.reify(value)?;
        join.ty = Some(value.ty()).filter(|ty| ty.head != Head::Never);
        Ok(value)
    }

    /// Only a constant is checked outside the body of any function or closure.
    pub(super) fn refuse_in_constant(&self, at: Position) -> Result<()> {
        let message = "a constant expression has no statements, patterns, loops or labels";
        ensure!(!self.targets.is_empty(), NotConstant, at, "{message}");
        Ok(())
    }

    /// Runs a check and says whether it diverged, without recording that.
    fn apart<T>(&mut self, check: impl FnOnce(&mut Self) -> Result<T>) -> Result<(T, bool)> {
        let outer = std::mem::take(&mut self.diverges);
        let value = check(self)?;
        Ok((value, std::mem::replace(&mut self.diverges, outer)))
    }

    pub(super) fn block(&mut self, block: &'static ast::Block, expect: Expect) -> Result<Expr> {
        let outer = self.locals.len();
        let (body, tail) = match &block.statements[..] {
            [body @ .., ast::Statement::Expr(tail)] => (body, Some(tail)),
            body => (body, None),
        };
        if !body.is_empty() {
            self.refuse_in_constant(block.at)?;
        }
        let ((statements, tail), diverges) = self.apart(|checker| {
            let statements = body.iter().map(|it| checker.statement(it)).collect::<Result<_>>()?;
            let tail = tail.map(|tail| match Join::new(expect).ty {
                Some(ty) => checker.expect(tail, ty),
                None => checker.check(tail, expect),
            });
            Ok((statements, tail.transpose()?))
        })?;
        self.locals.truncate(outer);
        self.diverges |= diverges;
        let empty = if diverges { types::never() } else { types::unit() };
        Ok(node(Kind::Block(statements, tail), tail.map_or(empty, |tail| tail.ty()), block.at))
    }

    fn block_of(&mut self, block: &'static ast::Block, ty: Ty) -> Result<Expr> {
        let value = self.block(block, Expect::Type(ty))?;
        self.convert(value, ty)
    }

    fn statement(&mut self, statement: &'static ast::Statement) -> Result<Statement> {
        Ok(match statement {
            ast::Statement::Semi(value) => Statement::Expr(self.infer(value)?),
            ast::Statement::Expr(value) => Statement::Expr(self.expect(value, types::unit())?),
            ast::Statement::Defer(value) => {
                // Each exit gets a copy of a deferred expression, and so of those inside it.
                let depth = self.targets.iter().filter(|it| it.kind == TargetKind::Defer).count();
                ensure!(depth < 4, NestingLimit, value.at, "`defer`s nest at most 4 deep");
                let check = |checker: &mut Self, _| checker.infer(value);
                Statement::Defer(self.within(TargetKind::Defer, None, Expect::Nothing, check)?.0)
            }
            ast::Statement::Let(syntax) => {
                let ty = match &syntax.ty {
                    Some(written) => self.annotation(written)?,
                    None => self.fresh(syntax.pattern.at),
                };
                let value =
                    syntax.value.as_ref().map(|value| self.expect(value, ty)).transpose()?;
                let otherwise = syntax.otherwise.as_ref().map(|block| {
                    let (value, _) = self.apart(|checker| checker.block(block, Expect::Nothing))?;
                    let leaves = value.ty().head == Head::Never;
                    ensure!(
                        leaves,
                        TypeMismatch,
                        block.at,
                        "this `else` block must not end normally"
                    );
                    Ok(value)
                });
                let otherwise = otherwise.transpose()?;
                Statement::Let { pattern: self.pattern(&syntax.pattern, ty)?, value, otherwise }
            }
        })
    }

    /// A `bool`, or a chain with `let` in it, whose variables stay in scope.
    fn condition(&mut self, syntax: Child) -> Result<Expr> {
        let kind = match syntax.kind {
            ExprKind::Is(pattern, value) => {
                self.refuse_in_constant(syntax.at)?;
                let value = self.infer(value)?;
                Kind::Is(self.pattern(pattern, value.ty())?, value)
            }
            ExprKind::Binary(Operator::And, left, right) => {
                let left = self.condition(left)?;
                Kind::Binary(Operator::And, left, self.apart(|it| it.condition(right))?.0)
            }
            _ => return self.expect(syntax, types::bool()),
        };
        Ok(node(kind, types::bool(), syntax.at))
    }

    pub(super) fn conditional(
        &mut self,
        test: Child,
        then: &'static ast::Block,
        otherwise: Option<Child>,
        expect: Expect,
        at: Position,
    ) -> Result<Expr> {
        let (outer, test) = (self.locals.len(), self.condition(test)?);
        let mut join =
            Join::new(if otherwise.is_some() { expect } else { Expect::Type(types::unit()) });
        let (then, first) = self.apart(|checker| {
            let value = checker.block(then, join.expect())?;
            checker.join(&mut join, value)
        })?;
        self.locals.truncate(outer);
        let (otherwise, second) =
            self.apart(|checker| otherwise.map(|it| checker.branch(&mut join, it)).transpose())?;
        self.diverges |= first && second;
        Ok(node(Kind::If(test, self.rejoin(join, then)?, otherwise), join.result(), at))
    }

    pub(super) fn match_arms(
        &mut self,
        value: Child,
        syntax: &'static [ast::Arm],
        expect: Expect,
        at: Position,
    ) -> Result<Expr> {
        let (scrutinee, outer) = (self.infer(value)?, self.locals.len());
        let (mut join, mut arms, mut all_diverge) = (Join::new(expect), Vec::new(), true);
        for arm in syntax {
            let pattern = self.pattern(&arm.pattern, scrutinee.ty())?;
            let (guard, _) = self
                .apart(|checker| arm.guard.as_ref().map(|it| checker.condition(it)).transpose())?;
            let (value, diverges) = self.apart(|checker| checker.branch(&mut join, &arm.value))?;
            self.locals.truncate(outer);
            all_diverge &= diverges;
            arms.push(Arm { pattern, guard, value });
        }
        for arm in &mut arms {
            arm.value = self.rejoin(join, arm.value)?;
        }
        self.diverges |= all_diverge;
        Ok(node(Kind::Match(scrutinee, arms), join.result(), at))
    }

    /// Checks something inside a new target.
    fn within(
        &mut self,
        kind: TargetKind,
        name: Option<Name>,
        expect: Expect,
        check: impl FnOnce(&mut Self, Label) -> Result<Expr>,
    ) -> Result<(Expr, Target)> {
        self.next_label += 1;
        let label = self.next_label;
        self.targets.push(Target { kind, name, label, join: Join::new(expect), is_left: false });
        let (value, _) = self.apart(|checker| check(checker, label))?;
        Ok((value, self.targets.pop().expect("pushed above")))
    }

    /// Checks the body of a function or closure.
    pub(super) fn returning(
        &mut self,
        result: Ty,
        check: impl FnOnce(&mut Self) -> Result<Expr>,
    ) -> Result<Expr> {
        let (value, target) =
            self.within(TargetKind::Body, None, Expect::Nothing, |checker, _| {
                checker.targets.last_mut().expect("just pushed").join.ty = Some(result);
                let value = check(checker)?;
                checker.convert(value, result)
            })?;
        Ok(node(Kind::Labelled(target.label, value), result, value.at))
    }

    /// A loop or a labelled block.
    pub(super) fn labelled(
        &mut self,
        name: Option<Name>,
        syntax: Child,
        expect: Expect,
    ) -> Result<Expr> {
        let (at, unit, outer) = (syntax.at, types::unit(), self.locals.len());
        let value = match &syntax.kind {
            ExprKind::Loop(body) => {
                let (body, target) =
                    self.within(TargetKind::Loop, name, expect, |it, _| it.block_of(body, unit))?;
                let ty = if target.is_left { target.join.result() } else { types::never() };
                node(Kind::Loop(target.label, body), ty, at)
            }
            ExprKind::While(test, body) => {
                let (body, target) = self.within(
                    TargetKind::UnitLoop,
                    name,
                    Expect::Type(unit),
                    |checker, label| {
                        let (test, body) =
                            (checker.condition(test)?, checker.block_of(body, unit)?);
                        Ok(node(Kind::If(test, body, Some(leave(label, None, at))), unit, at))
                    },
                )?;
                node(Kind::Loop(target.label, body), unit, at)
            }
            ExprKind::For(pattern, items, body) => self.for_loop(name, pattern, items, body)?,
            _ => {
                let (body, target) =
                    self.within(TargetKind::Block, name, expect, |checker, _| {
                        let value = checker.check(syntax, expect)?;
                        checker.deliver(checker.targets.len() - 1, value)
                    })?;
                node(Kind::Labelled(target.label, body), target.join.result(), at)
            }
        };
        self.locals.truncate(outer);
        Ok(value)
    }

    fn for_loop(
        &mut self,
        name: Option<Name>,
        item: &'static ast::Pattern,
        items: Child,
        body: &'static ast::Block,
    ) -> Result<Expr> {
        let (at, unit, items) = (items.at, types::unit(), self.infer(items)?);
        let ty = self.decided(items.ty(), at)?;
        let linear = ty.is("Vec") && self.solver.is_linear(ty)?;
        let start = match linear {
            true => self.call_lang("linear_iter", &[ty.first()], vec![items], at)?,
            false => self.call_lang("IntoIterator.into_iter", &[ty], vec![items], at)?,
        };
        let (binding, iterator) = hidden_local("the iterator", self.known(start.ty())?, at);
        let (step, generic) =
            if linear { ("linear_next", ty.first()) } else { ("Iterator.next", iterator.ty()) };
        let next = self.call_lang(step, &[generic], vec![iterator.borrow(true)], at)?;
        let option = self.known(next.ty())?;
        let (body, target) =
            self.within(TargetKind::UnitLoop, name, Expect::Type(unit), |checker, label| {
                let (element, value) = hidden_local("the item", option.first(), item.at);
                let pattern = checker.pattern(item, option.first())?;
                let bind = Statement::Let { pattern, value: Some(value), otherwise: None };
                let body =
                    node(Kind::Block(vec![bind], Some(checker.block_of(body, unit)?)), unit, at);
                let finish = linear
                    .then(|| checker.call_lang("linear_finish", &[generic], vec![iterator], at));
                let done = leave(label, finish.transpose()?, at);
                let arms = vec![
                    arm(option, "Some", vec![element], body),
                    arm(option, "None", vec![], done),
                ];
                Ok(node(Kind::Match(next, arms), unit, at))
            })?;
        let value = node(Kind::Loop(target.label, body), unit, at);
        Ok(node(Kind::Match(start, vec![Arm { pattern: binding, guard: None, value }]), unit, at))
    }

    /// The innermost target that is wanted. No jump leaves a closure or a `defer`.
    fn target(
        &self,
        wanted: impl Fn(&Target) -> bool,
        label: Option<Word>,
        at: Position,
    ) -> Result<usize> {
        let body = self.targets.iter().rposition(|it| it.kind == TargetKind::Body).unwrap_or(0);
        let Some(index) = self.targets.iter().rposition(wanted).filter(|&index| index >= body)
        else {
            if let Some(Word { text, at }) = label {
                bail!(UnknownLabel, at, "there is no label `'{text}` here");
            }
            bail!(MisplacedSyntax, at, "there is nothing here for this jump to leave");
        };
        let deferred = self.targets[index..].iter().any(|it| it.kind == TargetKind::Defer);
        ensure!(!deferred, MisplacedSyntax, at, "a jump cannot leave a `defer`");
        Ok(index)
    }

    fn loop_target(&self, label: Option<Word>, at: Position) -> Result<usize> {
        let wanted = |target: &Target| match label {
            Some(word) => target.name == Some(word.text),
            None => !matches!(target.kind, TargetKind::Body | TargetKind::Defer),
        };
        let index = self.target(wanted, label, at)?;
        let clear = label.is_some() || self.targets[index].kind != TargetKind::Block;
        ensure!(clear, MisplacedSyntax, at, "a jump inside a labelled block needs a label");
        Ok(index)
    }

    /// Makes a value one of the results of a target.
    fn deliver(&mut self, index: usize, value: Expr) -> Result<Expr> {
        let mut join = self.targets[index].join;
        let value = self.join(&mut join, value)?;
        (self.targets[index].join, self.targets[index].is_left) = (join, true);
        Ok(value)
    }

    fn jump(&mut self, index: usize, value: Option<Child>, at: Position) -> Result<Expr> {
        let value = match value {
            Some(value) => self.check(value, self.targets[index].join.expect())?,
            None => construct(types::unit(), 0, Vec::new(), at),
        };
        let value = self.deliver(index, value)?;
        Ok(leave(self.targets[index].label, Some(value), at))
    }

    pub(super) fn break_to(
        &mut self,
        label: Option<Word>,
        value: Option<Child>,
        at: Position,
    ) -> Result<Expr> {
        let index = self.loop_target(label, at)?;
        let allowed = value.is_none() || self.targets[index].kind != TargetKind::UnitLoop;
        ensure!(allowed, MisplacedSyntax, at, "a `while` or `for` is left without a value");
        self.jump(index, value, at)
    }

    pub(super) fn continue_at(&mut self, label: Option<Word>, at: Position) -> Result<Expr> {
        let target = &self.targets[self.loop_target(label, at)?];
        ensure!(
            target.kind != TargetKind::Block,
            MisplacedSyntax,
            at,
            "only a loop can be continued"
        );
        Ok(node(Kind::Continue(target.label), types::never(), at))
    }

    pub(super) fn return_value(&mut self, value: Option<Child>, at: Position) -> Result<Expr> {
        self.jump(self.target(|target| target.kind == TargetKind::Body, None, at)?, value, at)
    }

    /// `value?`
    pub(super) fn propagate(&mut self, value: Child, at: Position) -> Result<Expr> {
        let value = self.infer(value)?;
        let ty = self.decided(value.ty(), at)?;
        ensure!(ty.is("Option") || ty.is("Result"), InvalidOperand, at, "`{ty}` has no `?`");
        let target =
            &self.targets[self.target(|target| target.kind == TargetKind::Body, None, at)?];
        let (label, result) = (target.label, target.join.result());
        let outer = ty.map(|_| self.fresh(at));
        self.solver.solve()?;
        let fits = self.solver.unify(outer, result);
        ensure!(
            fits,
            InvalidOperand,
            at,
            "`?` on `{ty}` cannot leave a function that returns `{result}`"
        );
        let (success, failure) = if ty.is("Option") { ("Some", "None") } else { ("Ok", "Err") };
        let (mut patterns, mut fields) = (Vec::new(), Vec::new());
        if ty.is("Result") {
            let (binding, mut error) = hidden_local("the error", ty.last(), at);
            // What decides the operand's error may come later, as for `text.parse()?`.
            let pending = ty.last().shallow().is_unknown() && !outer.last().shallow().is_unknown();
            self.fallbacks.extend(pending.then_some((ty.last(), outer.last())));
            if pending || !self.solver.unify(outer.last(), ty.last()) {
                error = self.call_lang("From.from", &[outer.last(), ty.last()], vec![error], at)?;
            }
            (patterns, fields) = (vec![binding], vec![error]);
        }
        let early = leave(label, Some(construct(outer, variant(ty, failure), fields, at)), at);
        let (binding, inner) = hidden_local("the value", ty.first(), at);
        let arms = vec![arm(ty, success, vec![binding], inner), arm(ty, failure, patterns, early)];
        Ok(node(Kind::Match(value, arms), ty.first(), at))
    }
}

fn leave(label: Label, value: Option<Expr>, at: Position) -> Expr {
    node(Kind::Break(label, value), types::never(), at)
}

/// A variable that no name reaches: the pattern that binds it, and its use.
fn hidden_local(name: Name, ty: Ty, at: Position) -> (Pattern, Expr) {
    let local = Id::new(Local { name, ty, at });
    let binding = PatternKind::Bind { local, borrow: None, inner: None };
    (pattern(binding, ty, at), node(Kind::Local(local), ty, at))
}

fn variant(ty: Ty, name: &str) -> usize {
    ty.as_data().and_then(|data| data.variant_index(name)).expect("a variant of std")
}

fn arm(ty: Ty, name: &str, fields: Vec<Pattern>, value: Expr) -> Arm {
    let pattern = pattern(PatternKind::Variant(variant(ty, name), fields), ty, value.at);
    Arm { pattern, guard: None, value }
}
