//! Calls of functions, methods and values, and closures.

use super::path::construct;
use super::tree::{Body, Closure, Expr, Kind, node};
use super::{Checker, Expect};
use crate::diagnostic::Result;
use crate::items::names::Meaning;
use crate::items::{CallKind, declared_bounds, lang};
use crate::source::Position;
use crate::support::Id;
use crate::syntax::ast::Shape;
use crate::syntax::ast::{self, ExprKind};
use crate::types::{self, Goal, Head, Ty};

type Arguments = &'static [ast::Expr];

impl Checker {
    pub(super) fn call(
        &mut self,
        callee: &'static ast::Expr,
        arguments: Arguments,
        expect: Expect,
        at: Position,
    ) -> Result<Expr> {
        let (named, written) = match &callee.kind {
            ExprKind::Apply(base, written) => (*base, Some(&written[..])),
            _ => (callee, None),
        };
        let path = if self.is_unit_receiver(named, arguments)? { None } else { self.path(callee)? };
        let mut at = at;
        let (value, receiver) = match (path, &named.kind) {
            (Some(path), _) => (self.path_value(path, at)?, None),
            // In `(a.f)(x)` the callee starts before its base, and is then a field.
            (None, ExprKind::Member(base, word))
                if callee.at == base.at && !word.text.starts_with(char::is_numeric) =>
            {
                let receiver = self.infer(base)?;
                let (path, receiver) = self.method(receiver, *word)?;
                // The method's name tells the calls of a chain apart.
                at = word.at;
                (self.path_value(path.with(written), word.at)?, Some(receiver))
            }
            _ => (self.infer(callee)?, None),
        };
        if !matches!(value.kind, Kind::Item) {
            return self.call_value(value, arguments, at);
        }
        let ty = value.ty();
        if matches!(ty.head, Head::Function(function) if function.name.text == "static_assert" && function.has_attribute("intrinsic"))
        {
            bail!(ComptimeUnsupported, at, "osier0 has no `static_assert`; use `osier`");
        }
        let signature = self.solver.signature_of(ty, at)?.expect("a function or constructor");
        if let Some(receiver) = receiver {
            self.demand(signature.first(), receiver.ty(), at)?;
        }
        self.anticipate(signature.last(), expect, ty.arguments)?;
        let variadic = matches!(ty.head, Head::Function(function) if function.is_variadic());
        let values = self.arguments(signature, receiver, arguments, variadic, at)?;
        let result = self.track(signature.last(), at);
        Ok(match ty.head {
            Head::Constructor(_, variant) => construct(result, variant, values, at),
            _ => node(Kind::Call(ty, values), result, at),
        })
    }

    /// A record without fields is a value as well as a type. The number of arguments tells which.
    fn is_unit_receiver(
        &mut self,
        callee: &'static ast::Expr,
        arguments: Arguments,
    ) -> Result<bool> {
        let ExprKind::Member(base, _) = callee.kind else { return Ok(false) };
        let Some(Meaning::Data(data)) = self.path(base)?.map(|path| path.meaning) else {
            return Ok(false);
        };
        if data.is_union || data.variant(0).shape != Shape::Unit {
            return Ok(false);
        }
        let Some(Meaning::Definition(method)) = self.path(callee)?.map(|path| path.meaning) else {
            return Ok(false);
        };
        let count = method.function().map_or(0, |function| function.parameters.len());
        Ok(method.receiver().is_some() && count == arguments.len() + 1)
    }

    /// Lets the expected type decide generic arguments, unless that would prevent a conversion.
    pub(super) fn anticipate(&mut self, result: Ty, expect: Expect, generics: &[Ty]) -> Result<()> {
        self.solver.solve()?;
        let Some(wanted) = expect.ty() else { return Ok(()) };
        if wanted.head == Head::Ref(false) && result.shallow().is_unknown() {
            self.unsizing.push((result, wanted));
            return Ok(());
        }
        let open: Vec<_> =
            generics.iter().map(|ty| ty.shallow()).filter(|ty| ty.is_unknown()).collect();
        let unsizing = self.solver.attempt(
            |solver| {
                solver.unify(result, wanted);
                let decided = open.iter().map(|&variable| (variable, variable.resolve()));
                decided.filter(|(_, ty)| ty.is_unsized()).collect::<Vec<_>>()
            },
            Vec::is_empty,
        );
        self.unsizing.extend(unsizing);
        Ok(())
    }

    fn arguments(
        &mut self,
        signature: Ty,
        receiver: Option<Expr>,
        written: Arguments,
        variadic: bool,
        at: Position,
    ) -> Result<Vec<Expr>> {
        if signature.head == (Head::FnPointer { is_unsafe: true }) {
            self.require_unsafe("this call", at)?;
        }
        let mut values = Vec::from_iter(receiver);
        let inputs = &signature.inputs()[values.len()..];
        let (wanted, given) = (inputs.len(), written.len());
        let fits = given == wanted || (variadic && given > wanted);
        ensure!(fits, ArgumentCount, at, "this call takes {wanted} argument(s), not {given}");
        for (argument, &ty) in written.iter().zip(inputs) {
            values.push(self.expect(argument, ty)?);
        }
        for argument in &written[wanted..] {
            let value = self.infer(argument)?;
            let value = self.reify(value)?;
            values.push(value);
            self.later(move |_| {
                let ty = value.ty();
                let fits = match ty.head {
                    Head::Int(_)
                    | Head::Float(64)
                    | Head::Bool
                    | Head::Char
                    | Head::FnPointer { .. } => true,
                    _ => ty.pointee().is_some_and(|pointee| !pointee.is_unsized()),
                };
                ensure!(fits, InvalidForeignType, value.at, "C takes no `{ty}` after `...`");
                Ok(())
            });
        }
        Ok(values)
    }

    fn call_value(&mut self, callee: Expr, arguments: Arguments, at: Position) -> Result<Expr> {
        let start = self.decided(callee.ty(), at)?;
        let chain = self.chain(start, at)?;
        for (mut count, ty) in chain.types() {
            let (signature, kind) = match self.solver.signature_of(ty, at)? {
                Some(signature) => (signature, CallKind::Shared),
                None => {
                    let bounds = [self.solver.environment, &declared_bounds(ty)?].concat();
                    let Some((goal, kind)) = strongest_call(ty, &bounds) else { continue };
                    let goal = self.solver.normalize(goal, at)?;
                    let inputs = self.known(goal.last())?;
                    ensure!(
                        inputs.head == Head::Tuple,
                        NotCallable,
                        at,
                        "`{ty}` has no parameter list"
                    );
                    let result =
                        self.solver.normalize(lang::projection("FnOnce", goal.arguments), at)?;
                    (types::signature(inputs.arguments, result, false), kind)
                }
            };
            // An unsized value cannot move, so its box is called instead.
            if kind == CallKind::Once && ty.is_dyn() && count > 0 {
                count -= 1;
                let boxed = chain.apply(callee, count).ty().is("Box");
                ensure!(boxed, UnsizedValue, at, "`{ty}` can only be called in a `Box`");
            }
            let values = self.arguments(signature, None, arguments, false, at)?;
            let kind = Kind::CallValue(chain.apply(callee, count), kind, values);
            return Ok(node(kind, signature.last(), at));
        }
        bail!(NotCallable, at, "`{start}` cannot be called")
    }

    /// The parameters, as a tuple, and the result that a closure is expected to have.
    fn expected_signature(
        &mut self,
        expect: Expect,
        at: Position,
    ) -> Result<Option<(Ty, Option<Ty>)>> {
        let (Expect::Hint(ty) | Expect::Type(ty)) = expect else { return Ok(None) };
        let mut ty = self.known(ty)?.without_references();
        if let Some(&(_, object)) = self.unsizing.iter().find(|(open, _)| open.shallow() == ty) {
            ty = object.resolve();
        }
        if ty.is("Box") {
            ty = ty.first();
        }
        if let Head::FnPointer { .. } = ty.head {
            return Ok(Some((Head::Tuple.of(ty.inputs()), Some(ty.last()))));
        }
        let mut goals = declared_bounds(ty)?;
        goals.extend(self.solver.pending.iter().map(|pending| pending.goal.resolve()));
        let Some((goal, _)) = strongest_call(ty, &goals) else { return Ok(None) };
        let output = Head::Projection(lang::trait_named("FnOnce"), 0);
        let result = goals.iter().find(|goal| {
            goal.head == Head::Equals && goal.first().head == output && goal.first().first() == ty
        });
        let inputs = self.solver.normalize(goal.last(), at)?;
        Ok((inputs.head == Head::Tuple).then(|| (inputs, result.map(|goal| goal.last()))))
    }

    pub(super) fn closure(
        &mut self,
        syntax: &'static ast::Closure,
        expect: Expect,
        at: Position,
    ) -> Result<Expr> {
        let expected = self.expected_signature(expect, at)?;
        let (wanted, count) =
            (expected.map(|(inputs, _)| inputs.arguments), syntax.parameters.len());
        if let Some(wanted) = wanted.map(<[Ty]>::len) {
            ensure!(
                wanted == count,
                ArgumentCount,
                at,
                "this closure must take {wanted} parameter(s)"
            );
        }
        let (outer, diverges) = (self.locals.len(), self.diverges);
        let (mut inputs, mut parameters) = (Vec::new(), Vec::new());
        for (index, (pattern, written)) in syntax.parameters.iter().enumerate() {
            let ty = self.closure_part(written.as_ref(), wanted.map(|it| it[index]), pattern.at)?;
            inputs.push(ty);
            parameters.push(self.parameter(pattern, ty, outer)?);
        }
        let result = self.closure_part(syntax.result.as_ref(), expected.and_then(|it| it.1), at)?;
        let value = self.returning(result, |checker| checker.expect(&syntax.body, result))?;
        self.locals.truncate(outer);
        self.diverges = diverges;
        let body = Body { parameters, value };
        let (lowered, started) = Default::default();
        let closure = Id::new(Closure { at, is_move: syntax.is_move, body, lowered, started });
        let mut arguments = self.scope.identity();
        arguments.push(types::signature(&inputs, result, false));
        Ok(node(Kind::Closure, Head::Closure(closure).of(&arguments), at))
    }

    fn closure_part(
        &mut self,
        written: Option<&'static ast::Type>,
        wanted: Option<Ty>,
        at: Position,
    ) -> Result<Ty> {
        let ty = match written {
            Some(written) => self.annotation(written)?,
            None => self.fresh(at),
        };
        wanted.map_or(Ok(()), |wanted| self.demand(wanted, ty, at))?;
        self.known(ty)
    }
}

/// The bound among `goals` that lets `ty` be called in the least demanding way.
fn strongest_call(ty: Ty, goals: &[Goal]) -> Option<(Goal, CallKind)> {
    let about = goals.iter().filter(|goal| goal.first() == ty);
    about.filter_map(|&goal| Some((goal, goal.as_trait()?.call_kind()?))).min_by_key(|pair| pair.1)
}
