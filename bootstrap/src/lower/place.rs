//! Expressions as places and as operands, and the temporaries that this takes.

use super::code::*;
use super::{Extend, Lowerer};
use crate::check::tree::{self, Expr, Kind, Step, node};
use crate::diagnostic::Result;
use crate::items::lang;
use crate::support::Id;
use crate::types::{Head, OPAQUES, PARAMETERS, Ty, instance};

/// What is asked of a place.
#[derive(Clone, Copy, Default)]
pub struct Demand {
    pub mutable: bool,
    /// The scope for the temporary at the root of the place.
    pub home: Extend,
    /// The scope for the temporaries that this root borrows.
    pub extend: Extend,
}

impl Demand {
    pub fn new(mutable: bool) -> Demand {
        Demand { mutable, ..Demand::default() }
    }
}

/// Whether an expression is built from literals and constants alone.
fn is_literal(expr: Expr) -> bool {
    match &expr.kind {
        Kind::Int(_) | Kind::Float { .. } | Kind::Text(_) | Kind::Item => true,
        Kind::Constant(_) | Kind::Limit(..) => true,
        Kind::Construct { fields, base: None, .. } => {
            fields.iter().all(|field| is_literal(field.1))
        }
        Kind::Repeat(inner) | Kind::Convert(inner) | Kind::Deref(Step::Slice, inner) => {
            is_literal(inner)
        }
        Kind::Deref(Step::BuiltIn, inner) => inner.ty().is_reference() && is_literal(inner),
        Kind::Borrow(false, inner) => is_promoted(inner).unwrap_or(false),
        _ => false,
    }
}

/// Whether an expression leads from a variable to a place without a call, indexes aside.
fn is_path(expr: Expr) -> bool {
    match expr.kind {
        Kind::Local(_) => true,
        Kind::Field(base, _) | Kind::Deref(Step::BuiltIn | Step::Slice, base) => is_path(base),
        Kind::Index { base, overloaded: false, .. } => is_path(base),
        _ => false,
    }
}

/// Whether a shared borrow of the expression is static.
pub fn is_promoted(expr: Expr) -> Result<bool> {
    let ty = expr.ty();
    match &expr.kind {
        Kind::Deref(Step::Slice, array) => return is_promoted(array),
        Kind::Construct { fields, .. } if fields.is_empty() && ty.head == Head::Array => {
            return Ok(true);
        }
        _ if ty.has(PARAMETERS | OPAQUES) || !is_literal(expr) => return Ok(false),
        _ => {}
    }
    let linear = !crate::types::solver::linear_parts(ty)?.is_empty();
    Ok(!linear && !instance::needs_drop(ty, expr.at)? && !instance::holds_cell(ty, expr.at)?)
}

impl Lowerer<'_> {
    /// The place of a variable, which is from outside the closure if it was not declared here.
    pub(super) fn variable(&mut self, variable: Id<tree::Local>) -> Place {
        if !self.variables.contains_key(&variable) {
            let place = self.declared(variable);
            self.outer.push((place.local, variable));
        }
        self.variables[&variable].clone()
    }

    pub(super) fn declared(&mut self, variable: Id<tree::Local>) -> Place {
        let create =
            || self.body.add_local(variable.ty.resolve(), Some(variable.name), variable.at);
        self.variables.entry(variable).or_insert_with(create).clone()
    }

    fn temporary(&mut self, expr: Expr, demand: Demand) -> Result<Place> {
        let place = self.local(expr.ty(), expr.at);
        self.lower_into(&place, expr, demand.extend)?;
        self.schedule(&place, demand.home.unwrap_or(self.temporaries))?;
        Ok(place)
    }

    /// Evaluates the expression into a local of its own, so that later operands cannot change it.
    pub(super) fn value(&mut self, expr: Expr) -> Result<Place> {
        self.temporary(expr, Demand::default())
    }

    pub(super) fn operand(&mut self, expr: Expr, extend: Extend) -> Result<Operand> {
        if let Kind::Int(_) | Kind::Float { .. } | Kind::Text(_) | Kind::Item = expr.kind {
            return Ok(Operand::Constant(expr));
        }
        let place = self.temporary(expr, Demand { extend, ..Demand::default() })?;
        self.read(place, expr.at)
    }

    pub(super) fn place(&mut self, expr: Expr, demand: Demand) -> Result<Place> {
        let (ty, at) = (expr.ty(), expr.at);
        Ok(match expr.kind {
            Kind::Local(variable) => self.variable(variable),
            Kind::Static(definition) => self
                .computed(ty.reference(false), Operation::StaticAddress(definition), vec![], at)
                .deref(),
            // A table is read where it is, not copied first.
            Kind::Constant(_) if !demand.mutable && self.is_copy(ty, at)? && is_promoted(expr)? => {
                let address =
                    Operand::Constant(node(Kind::Borrow(false, expr), ty.reference(false), at));
                self.computed(ty.reference(false), Operation::Use, vec![address], at).deref()
            }
            Kind::Field(base, index) => {
                self.place(base, demand)?.project(Projection::Field(0, index), ty)
            }
            Kind::Deref(..) => self.steps(expr, 1, demand, |_| Ok(((), false)))?.0,
            Kind::Index { base, steps, index, overloaded: false } => {
                let (items, index) = self.steps(base, steps, demand, |it| it.position(index))?;
                let element = Inspection::BorrowElement(demand.mutable, index.local);
                self.inspected(ty.reference(demand.mutable), element, &items, at).deref()
            }
            Kind::Index { base, steps, index, overloaded: true } => {
                let generics = [base.ty(), index.ty()];
                let mutable = demand.mutable
                    && self.solver.may_hold(lang::goal("IndexMut", &generics), at)?;
                let demand = Demand { mutable, ..demand };
                let (items, index) =
                    self.steps(base, steps, demand, |it| Ok((it.operand(index, None)?, true)))?;
                let callee = lang::callee(
                    if mutable { "IndexMut.index_mut" } else { "Index.index" },
                    &generics,
                );
                let operands = vec![Operand::Move(self.borrowed(&items, mutable, at)), index];
                self.computed(ty.reference(mutable), Operation::Call(callee), operands, at).deref()
            }
            _ => self.temporary(expr, demand)?,
        })
    }

    /// The value of an index, and whether evaluating it may have changed a variable.
    fn position(&mut self, index: Expr) -> Result<(Place, bool)> {
        let key = std::ptr::from_ref(index);
        if self.is_repeating {
            return Ok((self.positions[&key].clone(), false));
        }
        let value = self.value(index)?;
        self.positions.insert(key, value.clone());
        Ok((value, !matches!(index.kind, Kind::Local(_) | Kind::Int(_))))
    }

    /// The place of an expression; `between` runs before its last `count` dereferences. If that may
    /// have replaced a pointer on the way, as in `a[0][{ a = b; 0 }]`, the way is gone again.
    fn steps<T>(
        &mut self,
        expr: Expr,
        count: usize,
        demand: Demand,
        between: impl FnOnce(&mut Self) -> Result<(T, bool)>,
    ) -> Result<(Place, T)> {
        let (Kind::Deref(step, base), 1..) = (&expr.kind, count) else {
            let (mut place, (value, may_change)) = (self.place(expr, demand)?, between(self)?);
            if may_change && is_path(expr) {
                self.is_repeating = true;
                place = self.place(expr, demand)?;
                self.is_repeating = false;
            }
            return Ok((place, value));
        };
        let (source, at) = (base.ty(), expr.at);
        let mutable = demand.mutable
            && match step {
                Step::Overloaded => self.solver.implements(source, "DerefMut", at)?,
                _ => !matches!(source.head, Head::Ref(false) | Head::Pointer(_)),
            };
        let (place, value) = self.steps(base, count - 1, Demand { mutable, ..demand }, between)?;
        let operation = match step {
            Step::BuiltIn => return Ok((place.deref(), value)),
            Step::Slice => Operation::Convert,
            Step::Overloaded => Operation::Call(deref_method(mutable, source)),
        };
        let operands = vec![Operand::Move(self.borrowed(&place, mutable, at))];
        Ok((self.computed(expr.ty().reference(mutable), operation, operands, at).deref(), value))
    }
}

fn deref_method(mutable: bool, source: Ty) -> Ty {
    lang::callee(if mutable { "DerefMut.deref_mut" } else { "Deref.deref" }, &[source])
}
