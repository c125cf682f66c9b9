//! Finds what a closure captures, by lowering its body and seeing how it uses outer variables.

use super::Lowerer;
use super::code::*;
use super::moves::has_drop;
use crate::check::tree::{self, Closure, Expr};
use crate::diagnostic::Result;
use crate::items::CallKind;
use crate::support::Id;
use crate::types::solver::Solver;
use crate::types::{Head, Ty};

pub struct Lowered {
    pub kind: CallKind,
    pub captures: Vec<Capture>,
    /// It takes the captures by pointer; if its kind is `Once`, it also consumes them.
    pub code: Body,
}

pub struct Capture {
    variable: Id<tree::Local>,
    /// Rooted at the local that stands for the variable in the closure's body.
    place: Place,
    /// By shared or mutable reference, or with `Once` by value.
    mode: CallKind,
}

impl Capture {
    fn ty(&self) -> Ty {
        match self.mode {
            CallKind::Once => self.place.ty(),
            mode => self.place.ty().reference(mode == CallKind::Mutable),
        }
    }

    fn covers(&self, place: &Place) -> bool {
        self.place.local == place.local && place.projections.starts_with(&self.place.projections)
    }
}

impl Closure {
    pub fn capture_types(&self) -> Vec<Ty> {
        self.lowered.get().iter().flat_map(|lowered| &lowered.captures).map(Capture::ty).collect()
    }
}

/// The closure that a type names, lowered on first use.
pub fn lower(ty: Ty, solver: &mut Solver) -> Result<&'static Lowered> {
    let Head::Closure(closure) = ty.head else { unreachable!("the type of a closure") };
    let closure = closure.get();
    if let Some(lowered) = closure.lowered.get() {
        return Ok(lowered);
    }
    ensure!(!closure.started.replace(true), InfiniteSize, closure.at, "this closure holds itself");
    let mut lowerer = Lowerer::new(solver);
    lowerer.function(&closure.body, Some(Head::Pointer(true).of(&[ty])))?;
    let (kind, captures) = lowerer.find_captures(closure.is_move)?;
    lowerer.unpack(&captures, kind, closure)?;
    let lowered = Lowered { kind, captures, code: lowerer.finish()? };
    Ok(closure.lowered.get_or_init(|| lowered))
}

/// The part of a place that a use captures, and how.
fn captured(place: &Place, access: Access) -> Result<(Place, CallKind)> {
    let shared =
        place.steps().any(|(ty, _)| matches!(ty.head, Head::Ref(false) | Head::Pointer(_)));
    let mode = match access {
        Access::Move | Access::Drop(DropReason::Dismantled) => CallKind::Once,
        Access::Change | Access::Assign | Access::Drop(_) if !shared => CallKind::Mutable,
        _ => CallKind::Shared,
    };
    let mut length = 0;
    for (ty, projection) in place.steps() {
        let separate = match (projection, ty.head) {
            (Projection::Deref, head) => {
                mode != CallKind::Once && !matches!(head, Head::Pointer(_))
            }
            (Projection::Field(..), Head::Data(data)) => {
                data.variant_count() == 1 && (mode != CallKind::Once || !has_drop(ty)?)
            }
            (_, head) => head == Head::Tuple,
        };
        if !separate {
            break;
        }
        length += 1;
    }
    Ok((Place { projections: place.projections[..length].to_vec(), ..*place }, mode))
}

impl Lowerer<'_> {
    fn find_captures(&mut self, is_move: bool) -> Result<(CallKind, Vec<Capture>)> {
        let (mut kind, mut captures) = (CallKind::Shared, Vec::<Capture>::new());
        let statements = self.body.blocks.iter_mut().flat_map(|block| &mut block.statements);
        for (used, access) in statements.flat_map(|(statement, _)| statement.accesses()) {
            let Some(&(_, variable)) = self.outer.iter().find(|outer| outer.0 == used.local) else {
                continue;
            };
            let (place, mode) = captured(used, access)?;
            kind = kind.max(mode);
            let mut capture = Capture { variable, place, mode };
            if is_move {
                capture.place.projections.clear();
                capture.mode = CallKind::Once;
            }
            // Captures that overlap become one, of the larger place and the stronger mode.
            for other in
                captures.extract_if(.., |other| other.place.local == used.local).collect::<Vec<_>>()
            {
                let mode = capture.mode.max(other.mode);
                if other.covers(&capture.place) {
                    capture = Capture { mode, ..other };
                } else if capture.covers(&other.place) {
                    capture.mode = mode;
                } else {
                    captures.push(other);
                }
            }
            captures.push(capture);
        }
        captures.sort_by_key(|capture| capture.place.local);
        Ok((kind, captures))
    }

    /// Gives each capture a local, and redirects the body's uses to it.
    fn unpack(&mut self, captures: &[Capture], kind: CallKind, closure: &Closure) -> Result<()> {
        let end = std::mem::replace(&mut self.current, 0);
        let (mut roots, mut owned) = (Vec::new(), Vec::new());
        for (index, capture) in captures.iter().enumerate() {
            let (ty, name, at) = (capture.ty(), capture.variable.name, closure.at);
            ensure!(
                !self.solver.is_linear(ty)?,
                LinearNotAllowed,
                at,
                "the linear `{name}` cannot move into a closure"
            );
            let field = self.body.place(1).deref().project(Projection::Field(0, index), ty);
            if capture.mode == CallKind::Once && kind != CallKind::Once {
                roots.push(self.borrowed(&field, true, at).deref());
                continue;
            }
            let local = self.body.add_local(ty, Some(name), at);
            self.compute(&local, Operation::Use, vec![Operand::Copy(field)], at);
            owned.extend((capture.mode == CallKind::Once).then(|| local.clone()));
            roots.push(if capture.mode == CallKind::Once { local } else { local.deref() });
        }
        let statements = self.body.blocks.iter_mut().flat_map(|block| &mut block.statements);
        for (place, _) in statements.flat_map(|(statement, _)| statement.accesses()) {
            if let Some((capture, root)) = captures.iter().zip(&roots).find(|it| it.0.covers(place))
            {
                let rest = &place.projections[capture.place.projections.len()..];
                *place = Place { projections: [&root.projections, rest].concat(), ..*root };
            }
        }
        self.current = end;
        self.scoped(|lowerer| owned.iter().rev().try_for_each(|local| lowerer.schedule(local, 0)))
    }

    /// The fields of a closure that is being made.
    pub(super) fn captures(&mut self, closure: Expr) -> Result<Vec<Operand>> {
        let mut operands = Vec::new();
        for Capture { variable, place, mode } in &lower(closure.ty(), self.solver)?.captures {
            let mut source = self.variable(*variable);
            source.projections.extend(&place.projections);
            operands.push(match mode {
                CallKind::Once => self.read(source, closure.at)?,
                _ => Operand::Move(self.borrowed(&source, *mode == CallKind::Mutable, closure.at)),
            });
        }
        Ok(operands)
    }
}
