//! Implicit conversions, and the chain of types that dereferencing leads through.

use super::Checker;
use super::tree::{Expr, Kind, Step, node};
use crate::diagnostic::Result;
use crate::items::{declared_bounds, lang};
use crate::source::Position;
use crate::types::solver::{Solver, sized};
use crate::types::{Head, Ty};

/// Ends the chain of a type that dereferences to itself.
const MAX_STEPS: usize = 300;

/// A type, and each that dereferencing it gives.
pub struct Chain {
    start: Ty,
    pub steps: Vec<(Step, Ty)>,
}

impl Chain {
    /// Each type with the number of steps that lead to it.
    pub fn types(&self) -> impl Iterator<Item = (usize, Ty)> {
        [self.start].into_iter().chain(self.steps.iter().map(|step| step.1)).enumerate()
    }

    pub fn apply(&self, value: Expr, count: usize) -> Expr {
        value.follow(&self.steps[..count])
    }
}

impl Checker {
    pub(super) fn deref_step(&mut self, ty: Ty, at: Position) -> Result<Option<(Step, Ty)>> {
        if ty.is_reference() || ty.is("Box") {
            return Ok(Some((Step::BuiltIn, ty.first())));
        }
        use Head::{Data, Dyn, Opaque, Parameter, Projection};
        let nominal =
            matches!(ty.head, Data(_) | Parameter(_) | Projection(..) | Opaque(_) | Dyn { .. });
        if !nominal || !self.solver.implements(ty, "Deref", at)? {
            return Ok(None);
        }
        let target = self.solver.normalize(lang::projection("Deref", &[ty]), at)?;
        Ok(Some((Step::Overloaded, self.known(target)?)))
    }

    pub(super) fn chain(&mut self, ty: Ty, at: Position) -> Result<Chain> {
        let mut last = self.known(ty)?;
        let mut chain = Chain { start: last, steps: Vec::new() };
        while chain.steps.len() < MAX_STEPS
            && let Some(step) = self.deref_step(last, at)?
        {
            chain.steps.push(step);
            last = step.1;
        }
        if last.head == Head::Array {
            chain.steps.push((Step::Slice, Head::Slice.of(&[last.first()])));
        }
        Ok(chain)
    }

    /// Looks through all references. A diverging operand gets a type to infer.
    pub(super) fn strip(&mut self, mut value: Expr) -> Result<Expr> {
        loop {
            let ty = self.known(value.ty())?;
            match ty.head {
                Head::Ref(_) => value = value.follow(&[(Step::BuiltIn, ty.first())]),
                _ => return self.generalize(value),
            }
        }
    }

    pub(super) fn generalize(&mut self, value: Expr) -> Result<Expr> {
        if value.ty().head != Head::Never {
            return Ok(value);
        }
        let ty = self.fresh(value.at);
        self.convert(value, ty)
    }

    pub(super) fn convert(&mut self, value: Expr, wanted: Ty) -> Result<Expr> {
        let (found, wanted, at) = (self.known(value.ty())?, self.known(wanted)?, value.at);
        if found.head == Head::Never && wanted.head != Head::Never {
            self.fallbacks.extend(wanted.is_unknown().then_some((wanted, crate::types::unit())));
            return Ok(node(Kind::Convert(value), wanted, at));
        }
        if wanted.is_unknown()
            && found.head == Head::Ref(false)
            && let Some(&(_, target)) =
                self.unsizing.iter().rfind(|(open, _)| open.shallow() == wanted)
            && target.is_reference()
            && let Some(converted) = self.borrow_as(value, target.resolve().first(), false)?
        {
            return self.demand(wanted, target, at).map(|()| converted);
        }
        let converted = match wanted.head {
            _ if wanted.is_unknown() || (found == wanted && found.head != Head::Ref(true)) => None,
            Head::Ref(true) if found.is_unknown() => {
                self.demand(wanted, found, at)?;
                self.borrow_as(value, wanted.first(), true)?
            }
            _ if found.is_unknown() => None,
            Head::Ref(mutable) => self.borrow_as(value, wanted.first(), mutable)?,
            _ if self.converts_pointer(found, wanted, at)? => {
                Some(node(Kind::Convert(value.reborrow()), wanted, at))
            }
            _ if found.is_reference() => self.read_as(value, wanted)?,
            _ => None,
        };
        converted.map_or_else(|| self.demand(wanted, found, at).map(|()| value), Ok)
    }

    fn borrow_as(&mut self, value: Expr, pointee: Ty, mutable: bool) -> Result<Option<Expr>> {
        let (found, at) = (value.ty(), value.at);
        if mutable && found.head != Head::Ref(true) {
            return Ok(None);
        }
        let chain = self.chain(found, at)?;
        let mut order: Vec<_> = chain.types().collect();
        if found.is_reference() {
            order.rotate_left(1);
            order.truncate(order.len() - usize::from(mutable));
        }
        let reach = |count| chain.apply(value, count).borrow(mutable);
        if let Some(&(count, _)) = order.iter().find(|(_, ty)| self.solver.unify(*ty, pointee)) {
            return Ok(Some(reach(count)));
        }
        if !pointee.is_dyn() {
            return Ok(None);
        }
        let mut chosen = order.iter().copied().find(|&(_, ty)| self.drops_markers(ty, pointee));
        if chosen.is_none() {
            let leading = chain.types().take_while(|(_, ty)| ty.is_reference()).count();
            let mut candidates: Vec<_> = chain.types().skip(leading).collect();
            candidates.extend(chain.types().take(leading).last().filter(|_| !mutable));
            candidates.retain(|(_, ty)| !ty.is_unsized());
            for &(count, ty) in &candidates {
                let fits = |solver: &mut _| require_dyn(solver, ty, pointee, at).map(|()| true);
                if chosen.is_none() && self.solver.allows(fits)? {
                    chosen = Some((count, ty));
                }
            }
            chosen = chosen.or(candidates.first().copied());
            chosen.map(|(_, ty)| require_dyn(&mut self.solver, ty, pointee, at)).transpose()?;
        }
        Ok(chosen
            .map(|(count, _)| node(Kind::Convert(reach(count)), pointee.reference(mutable), at)))
    }

    /// Whether two `dyn` types differ only in that the second has fewer markers.
    fn drops_markers(&mut self, found: Ty, wanted: Ty) -> bool {
        let (Head::Dyn { principal, send, sync }, Head::Dyn { send: sends, sync: syncs, .. }) =
            (found.head, wanted.head)
        else {
            return false;
        };
        let head = Head::Dyn { principal, send: send && sends, sync: sync && syncs };
        self.solver.unify(head.of(found.arguments), wanted)
    }

    fn converts_pointer(&mut self, found: Ty, wanted: Ty, at: Position) -> Result<bool> {
        match (found.head, wanted.head) {
            (Head::Ref(from), Head::Pointer(to))
            | (Head::Pointer(from @ true), Head::Pointer(to @ false)) => {
                Ok((from || !to) && self.solver.unify(found.first(), wanted.first()))
            }
            (Head::Function(function), _) if function.is_variadic() => Ok(false),
            (_, Head::FnPointer { is_unsafe }) if found.head != wanted.head => {
                Ok(self.solver.signature_of(found, at)?.is_some_and(|signature| {
                    (is_unsafe || signature.head == wanted.head)
                        && self.solver.unify(wanted.head.of(signature.arguments), wanted)
                }))
            }
            _ if found.is("Box") && wanted.is("Box") => {
                let (from, to) = (found.first(), wanted.first());
                if to.is_dyn() && !from.is_unsized() && !from.is_unknown() {
                    return require_dyn(&mut self.solver, from, to, at).map(|()| true);
                }
                let to_slice = from.head == Head::Array && to.head == Head::Slice;
                Ok((to_slice && self.solver.unify(from.first(), to.first()))
                    || self.drops_markers(from, to))
            }
            _ => Ok(false),
        }
    }

    fn read_as(&mut self, value: Expr, wanted: Ty) -> Result<Option<Expr>> {
        let inner = value.ty().without_references();
        let copies = |solver: &mut Solver| {
            let fits = solver.unify(inner, wanted);
            solver.require(lang::goal("Copy", &[wanted]), value.at).map(|()| fits)
        };
        if !self.solver.allows(copies)? || !copies(&mut self.solver)? {
            return Ok(None);
        }
        self.strip(value).map(Some)
    }

    /// Among branches and elements, a function item becomes a function pointer.
    pub(super) fn reify(&mut self, value: Expr) -> Result<Expr> {
        let ty = value.ty();
        if !matches!(ty.head, Head::Function(_) | Head::Constructor(..)) {
            return Ok(value);
        }
        let signature = self.solver.signature_of(ty, value.at)?.expect("a function");
        Ok(node(Kind::Convert(value), signature, value.at))
    }
}

/// Requires all that a `dyn` type promises of the type behind it.
fn require_dyn(solver: &mut Solver, ty: Ty, object: Ty, at: Position) -> Result<()> {
    let object = object.resolve();
    for goal in declared_bounds(object)? {
        solver.require(goal.with_subject(object, ty), at)?;
    }
    solver.require_all(&[sized(ty), Head::Plain.of(&[ty])], &[], at)
}
