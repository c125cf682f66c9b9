//! Prefix and binary operators, indexing and casts.

use super::tree::{Expr, Kind, Step, node};
use super::{Checker, Expect};
use crate::diagnostic::Result;
use crate::items::lang;
use crate::source::Position;
use crate::syntax::ast::{Child, ExprKind, Literal, Operator, Prefix, Word};
use crate::types::{self, Head, Number, Ty};

/// The method that an operator calls on other types than numbers.
fn method(operator: Operator) -> Option<&'static str> {
    Some(match operator {
        Operator::Add => "Add.add",
        Operator::Sub => "Sub.sub",
        Operator::Mul => "Mul.mul",
        Operator::Div => "Div.div",
        Operator::Rem => "Rem.rem",
        Operator::Eq | Operator::Ne => "Eq.eq",
        Operator::Lt => "Ord.lt",
        Operator::Le => "Ord.le",
        Operator::Gt => "Ord.gt",
        Operator::Ge => "Ord.ge",
        _ => return None,
    })
}

impl Checker {
    pub(super) fn is_primitive(&self, ty: Ty) -> bool {
        self.solver.number(ty).is_some() || matches!(ty.head, Head::Bool | Head::Char)
    }

    fn is_integer(&self, ty: Ty) -> bool {
        self.solver.number(ty) == Some(Number::Integer)
    }

    /// Checks an operand's type now, or at the end if nothing is known of it yet.
    fn once_known(
        &mut self,
        operand: Expr,
        check: impl FnOnce(&mut Checker, Ty) -> Result<()> + 'static,
    ) -> Result<()> {
        if !operand.ty().is_unknown() {
            return check(self, operand.ty());
        }
        self.later(move |checker| check(checker, operand.ty()));
        Ok(())
    }

    fn operand(&mut self, syntax: Child, expect: Expect) -> Result<Expr> {
        let value = self.check(syntax, expect)?;
        self.strip(value)
    }

    pub(super) fn prefix(
        &mut self,
        prefix: Prefix,
        operand: Child,
        expect: Expect,
        at: Position,
    ) -> Result<Expr> {
        match (prefix, &operand.kind) {
            (Prefix::Neg, ExprKind::Literal(number @ (Literal::Int(..) | Literal::Float(..)))) => {
                Ok(self.literal(*number, true, at))
            }
            (Prefix::Ref | Prefix::RefMut, _) => {
                let target = expect.ty().filter(|ty| ty.is_reference()).and_then(Ty::pointee);
                let hint = target.map_or(Expect::Nothing, Expect::Hint);
                let (value, mutable) = (self.check(operand, hint)?, prefix == Prefix::RefMut);
                Ok(node(Kind::Borrow(mutable, value), value.ty().reference(mutable), at))
            }
            (Prefix::Deref, _) => {
                let value = self.infer(operand)?;
                let ty = self.known(value.ty())?;
                ensure!(
                    !ty.is_unknown(),
                    CannotInfer,
                    at,
                    "the type must be known here; write it out"
                );
                let step = if let Head::Pointer(_) = ty.head {
                    self.require_unsafe("dereferencing a raw pointer", at)?;
                    Some((Step::BuiltIn, ty.first()))
                } else {
                    self.deref_step(ty, at)?
                };
                let Some((step, target)) = step else {
                    bail!(InvalidOperand, at, "`{ty}` cannot be dereferenced")
                };
                Ok(node(Kind::Deref(step, value), target, at))
            }
            (Prefix::Not, _) => {
                let value = self.operand(operand, Expect::Nothing)?;
                self.once_known(value, move |checker, ty| {
                    let valid = ty == types::bool() || checker.is_integer(ty);
                    ensure!(valid, InvalidOperand, at, "`{ty}` has no `!`");
                    Ok(())
                })?;
                Ok(node(Kind::Not(value), value.ty(), at))
            }
            (Prefix::Neg, _) => {
                let value = self.operand(operand, Expect::Nothing)?;
                let ty = value.ty();
                if self.solver.number(ty).is_none() && !ty.is_unknown() {
                    ensure!(
                        self.solver.implements(ty, "Neg", at)?,
                        InvalidOperand,
                        at,
                        "`{ty}` has no `-`"
                    );
                    return self.call_lang("Neg.neg", &[ty], vec![value.borrow(false)], at);
                }
                self.later(move |checker| {
                    let number = checker.solver.number(value.ty()).is_some();
                    let signed = value.ty().as_int().map_or(number, |int| int.signed);
                    ensure!(signed, InvalidOperand, at, "`{}` cannot be negated", value.ty());
                    Ok(())
                });
                Ok(node(Kind::Negate(value), value.ty(), at))
            }
        }
    }

    pub(super) fn binary(
        &mut self,
        operator: Operator,
        left: Child,
        right: Child,
        at: Position,
    ) -> Result<Expr> {
        if let Operator::And | Operator::Or = operator {
            let left = self.expect(left, types::bool())?;
            let diverges = self.diverges;
            let right = self.expect(right, types::bool())?;
            self.diverges = diverges;
            return Ok(node(Kind::Binary(operator, left, right), types::bool(), at));
        }
        let left = self.operand(left, Expect::Nothing)?;
        self.operation(operator, left, right, at)
    }

    /// Applies an operator to a left operand without references.
    pub(super) fn operation(
        &mut self,
        operator: Operator,
        left: Expr,
        right: Child,
        at: Position,
    ) -> Result<Expr> {
        let guides = operator.compares() || (self.is_primitive(left.ty()) && !operator.shifts());
        let right =
            self.operand(right, if guides { Expect::Hint(left.ty()) } else { Expect::Nothing })?;
        if self.known(left.ty())?.is_unknown() || right.ty().is_unknown() {
            self.demand(left.ty(), right.ty(), right.at)?;
        }
        let (first, second, sign) = (left.ty(), right.ty(), operator.text());

        // Arithmetic on operands of which nothing is known yet is taken to be built in.
        let undecided = first.is_unknown() && !operator.compares();
        if undecided || (self.is_primitive(first) && self.is_primitive(second)) {
            if !operator.shifts() {
                self.demand(first, second, right.at)?;
            }
            self.once_known(left, move |checker, first| {
                let second = right.ty();
                let bitwise =
                    matches!(operator, Operator::BitAnd | Operator::BitOr | Operator::BitXor);
                let valid = operator.compares()
                    || (checker.is_integer(first) && checker.is_integer(second))
                    || (checker.solver.number(first).is_some() && method(operator).is_some())
                    || (first == types::bool() && bitwise);
                ensure!(valid, InvalidOperand, at, "there is no `{first} {sign} {second}`");
                Ok(())
            })?;
            let ty = if operator.compares() { types::bool() } else { first };
            return Ok(node(Kind::Binary(operator, left, right), ty, at));
        }
        if operator.compares() {
            return self.compare(operator, left, right, at);
        }

        let chain = self.chain(second, at)?;
        for (count, ty) in chain.types() {
            if let Some(path) = method(operator)
                && self.solver.may_hold(lang::goal(&path[..3], &[first, ty]), at)?
            {
                let operands = vec![left.borrow(false), chain.apply(right, count).borrow(false)];
                return self.call_lang(path, &[first, ty], operands, at);
            }
        }
        bail!(InvalidOperand, at, "there is no `{first} {sign} {second}`")
    }

    fn compare(
        &mut self,
        operator: Operator,
        left: Expr,
        right: Expr,
        at: Position,
    ) -> Result<Expr> {
        let (lefts, rights) = (self.chain(left.ty(), at)?, self.chain(right.ty(), at)?);
        for (left_count, ty) in lefts.types() {
            if let Some((right_count, _)) =
                rights.types().find(|&(_, it)| self.solver.unify(it, ty))
            {
                let operands = [lefts.apply(left, left_count), rights.apply(right, right_count)];
                let operands = operands.map(|operand| operand.borrow(false)).to_vec();
                let test =
                    self.call_lang(method(operator).expect("a comparison"), &[ty], operands, at)?;
                return Ok(if operator == Operator::Ne {
                    node(Kind::Not(test), test.ty(), at)
                } else {
                    test
                });
            }
        }
        bail!(TypeMismatch, right.at, "`{}` cannot be compared with `{}`", left.ty(), right.ty())
    }

    pub(super) fn index(&mut self, base: Child, index: Child, at: Position) -> Result<Expr> {
        let base = self.infer(base)?;
        let start = self.decided(base.ty(), at)?;
        let (chain, index) = (self.chain(start, at)?, self.infer(index)?);
        let given = self.known(index.ty())?;
        // An impl for the index as it is comes before one that needs a conversion.
        for key in [given, given.without_references(), types::variable(None).reference(false)] {
            for (steps, ty) in chain.types() {
                let sequence = matches!(ty.head, Head::Array | Head::Slice);
                if sequence && given.is_unknown() {
                    self.demand(types::i64(), given, at)?;
                }
                let overloaded = !(sequence && self.is_integer(given.without_references()));
                let (index, element) = if !overloaded {
                    (self.strip(index)?, ty.first())
                } else if (key == given || !sequence)
                    && self.solver.may_hold(lang::goal("Index", &[ty, key]), at)?
                {
                    self.solver.require(lang::goal("Index", &[ty, key]), at)?;
                    let index = self.convert(index, key)?;
                    (index, self.solver.normalize(lang::projection("Index", &[ty, key]), at)?)
                } else {
                    continue;
                };
                let kind = Kind::Index { base: chain.apply(base, steps), steps, index, overloaded };
                return Ok(node(kind, self.track(element, at), at));
            }
        }
        bail!(InvalidOperand, at, "`{start}` cannot be indexed by `{given}`")
    }

    pub(super) fn cast(
        &mut self,
        wrapping: bool,
        value: Child,
        target: Word,
        at: Position,
    ) -> Result<Expr> {
        let mut value = self.operand(value, Expect::Nothing)?;
        let target = self.resolver().named_type(&[target], &[])?;
        let (target, source) = (self.solver.normalize(target, at)?, value.ty());
        if let Some(data) = source.as_data().filter(|data| data.is_union && self.is_integer(target))
            && (data.fields()?.iter().all(Vec::is_empty) || self.scope.is_derived())
            && !wrapping
        {
            value = node(Kind::Discriminant(value), types::i64(), at);
        }
        self.later(move |checker| {
            let from = value.ty();
            let valid = match (checker.solver.number(from), checker.solver.number(target)) {
                (Some(Number::Integer), Some(Number::Integer)) => true,
                _ if wrapping => false,
                (Some(_), Some(_)) => true,
                (None, Some(Number::Integer)) => checker.is_primitive(from),
                _ => from == target || (from == types::u8() && target.head == Head::Char),
            };
            ensure!(valid, InvalidCast, at, "`{source}` cannot be cast to `{target}` in this way");
            Ok(())
        });
        Ok(node(Kind::Cast { wrapping, value }, target, at))
    }
}
