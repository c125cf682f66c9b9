//! Finds the impl, bound or built-in rule that makes a type implement a trait.

use super::solver::{Solver, family};
use super::{Goal, Head, Ty, VARIABLES, signature, variable};
use crate::diagnostic::Result;
use crate::items::{CallKind, Impl, Trait, declared_bounds, lang};
use crate::source::Position;
use crate::support::Id;

pub enum Selection {
    Impl(Id<Impl>, Vec<Ty>),
    /// By a bound: of the signature, or of a `dyn`, `impl Trait` or associated type.
    Assumed,
    /// By a rule of the compiler, if these goals hold too.
    BuiltIn(Vec<Goal>),
    Undecided,
    Missing,
}

/// A quick test that rules out most impls.
fn may_unify(pattern: Ty, ty: Ty) -> bool {
    let ty = ty.shallow();
    matches!(pattern.head, Head::Parameter(_) | Head::Projection(..))
        || ty.is_variable()
        || (pattern.head == ty.head
            && pattern.arguments.iter().zip(ty.arguments).all(|(&a, &b)| may_unify(a, b)))
}

impl Solver {
    /// Chooses how a goal holds, and unifies it with that choice.
    pub(super) fn select(&mut self, goal: Goal, at: Position) -> Result<Selection> {
        let (goal, subject) = (goal.resolve(), goal.first());
        let wanted = goal.as_trait().expect("a goal with a trait");
        if ["Send", "Sync", "Owned"].iter().any(|name| wanted.is(name)) {
            return Ok(Selection::BuiltIn(Vec::new()));
        }
        if subject.is_unknown() {
            return Ok(Selection::Undecided);
        }
        let mut assumed = self.assumptions(subject, goal.head, at)?;
        assumed.retain(|&bound| self.probe(|solver| solver.unify(bound, goal)));
        if !assumed.is_empty() && (!subject.is_dyn() || wanted.holds_for_dyn()?) {
            let decided = assumed.len() == 1 && self.unify(assumed[0], goal);
            return Ok(if decided { Selection::Assumed } else { Selection::Undecided });
        }
        if let Some(selection) = self.built_in(wanted, goal, at)? {
            return Ok(selection);
        }
        self.select_impl(wanted, goal, at)
    }

    /// The bounds with the given head that may speak of `subject`.
    pub fn assumptions(&mut self, subject: Ty, head: Head, at: Position) -> Result<Vec<Goal>> {
        let mut found = Vec::new();
        if !subject.is_variable() {
            found.extend(self.environment.iter().filter(|bound| bound.head == head));
        }
        for bound in declared_bounds(subject)?.into_iter().filter(|bound| bound.head == head) {
            let bound = if head == Head::Equals { bound } else { self.normalize(bound, at)? };
            if !found.contains(&bound) {
                found.push(bound);
            }
        }
        Ok(found)
    }

    fn select_impl(&mut self, wanted: Id<Trait>, goal: Goal, at: Position) -> Result<Selection> {
        let mut fitting = Vec::new();
        for candidate in wanted.impls() {
            if !may_unify(candidate.self_type()?, goal.first()) {
                continue;
            }
            // An impl that fits as the goal stands hides the blanket impls after it.
            let fit = self.probe(|solver| {
                let fits = solver.match_impl(candidate, goal, at)?.is_some();
                Result::Ok(fits.then(|| !goal.has(VARIABLES) || goal.resolve() == goal))
            })?;
            if let Some(exact) = fit {
                fitting.push((candidate.is_blanket()?, exact, candidate));
            }
        }
        fitting.sort_by_key(|&(blanket, ..)| blanket);
        if fitting.first().is_some_and(|&(_, exact, _)| exact || wanted.is("Key")) {
            fitting.truncate(1);
        }
        let mut viable = Vec::new();
        for &(.., candidate) in &fitting {
            if fitting.len() == 1 || self.impl_applies(candidate, goal, at)? {
                viable.push(candidate);
            }
        }
        Ok(match viable[..] {
            [] => Selection::Missing,
            [only] => Selection::Impl(only, self.match_impl(only, goal, at)?.expect("it fitted")),
            _ => Selection::Undecided,
        })
    }

    /// Unifies an impl's header with a goal, or with the type of an inherent impl.
    pub fn match_impl(
        &mut self,
        chosen: Id<Impl>,
        target: Ty,
        at: Position,
    ) -> Result<Option<Vec<Ty>>> {
        if !may_unify(chosen.header()?, target) {
            return Ok(None);
        }
        let (arguments, header) = self.instantiate_impl(chosen, at)?;
        Ok(self.unify(header, target).then_some(arguments))
    }

    /// Fresh arguments for an impl, and its header in terms of them.
    pub fn instantiate_impl(&mut self, chosen: Id<Impl>, at: Position) -> Result<(Vec<Ty>, Ty)> {
        let bounds = chosen.scope.predicates()?;
        let fresh = |parameter| variable(family(bounds, parameter));
        let arguments: Vec<_> = chosen.scope.identity().into_iter().map(fresh).collect();
        let header = self.normalize(chosen.header()?.substitute(&arguments), at)?;
        Ok((arguments, header))
    }

    /// Whether an impl's header fits and its bounds do not fail already.
    pub fn impl_applies(&mut self, candidate: Id<Impl>, target: Ty, at: Position) -> Result<bool> {
        self.allows(|solver| match solver.match_impl(candidate, target, at)? {
            Some(arguments) => {
                solver.require_all(candidate.scope.predicates()?, &arguments, at).map(|()| true)
            }
            None => Ok(false),
        })
    }

    fn built_in(
        &mut self,
        wanted: Id<Trait>,
        goal: Goal,
        at: Position,
    ) -> Result<Option<Selection>> {
        let subject = goal.first();
        let provided =
            |holds| if holds { Selection::BuiltIn(Vec::new()) } else { Selection::Missing };
        let each = |parts: &[Ty]| {
            Selection::BuiltIn(parts.iter().map(|&part| wanted.goal(&[part])).collect())
        };
        if wanted.is("Sized") {
            let unknown = match subject.head {
                Head::Parameter(parameter) => parameter.constant.is_none(),
                head => matches!(head, Head::Projection(..)),
            };
            return Ok(Some(provided(!unknown && !subject.is_unsized())));
        }
        if wanted.family().is_some() {
            return Ok(Some(provided(self.number(subject) == wanted.family())));
        }
        if let Some(kind) = wanted.call_kind() {
            return self.callable(kind, goal, at).map(Some);
        }
        if !wanted.is("Copy") && !wanted.is("Clone") {
            return Ok(None);
        }
        Ok(Some(match subject.head {
            Head::Bool | Head::Char | Head::Int(_) | Head::Float(_) | Head::Never => provided(true),
            Head::Variable(_) | Head::Ref(false) | Head::Pointer(_) => provided(true),
            Head::FnPointer { .. } | Head::Function(_) | Head::Constructor(..) => provided(true),
            Head::Tuple if wanted.is("Copy") => each(subject.arguments),
            Head::Array if wanted.is("Copy") => each(&[subject.first()]),
            Head::Closure(closure) if closure.lowered.get().is_none() => {
                self.postpone(goal, at);
                provided(true)
            }
            Head::Closure(_) => {
                let captures = self.fields(subject, 0, at)?;
                Selection::BuiltIn(
                    captures.into_iter().map(|ty| lang::goal("Copy", &[ty])).collect(),
                )
            }
            _ => return Ok(None),
        }))
    }

    fn callable(&mut self, kind: CallKind, goal: Goal, at: Position) -> Result<Selection> {
        let (subject, inputs) = (goal.first(), goal.last());
        let inner = |kind: CallKind| {
            Selection::BuiltIn(vec![lang::goal(kind.trait_name(), &[subject.first(), inputs])])
        };
        match subject.head {
            Head::Ref(false) => return Ok(inner(CallKind::Shared)),
            Head::Ref(true) if kind != CallKind::Shared => return Ok(inner(CallKind::Mutable)),
            Head::Data(_) if subject.is("Box") => return Ok(inner(kind)),
            Head::Closure(closure) => match closure.lowered.get() {
                Some(lowered) if lowered.kind > kind => return Ok(Selection::Missing),
                Some(_) => {}
                None => self.postpone(goal, at),
            },
            _ => {}
        }
        let fits = self.signature_of(subject, at)?.is_some_and(|found| {
            found.head == Head::FnPointer { is_unsafe: false }
                && self.unify(inputs, Head::Tuple.of(found.inputs()))
        });
        Ok(if fits { Selection::BuiltIn(Vec::new()) } else { Selection::Missing })
    }

    /// The signature of a function, constructor, closure or function pointer.
    pub fn signature_of(&mut self, ty: Ty, at: Position) -> Result<Option<Ty>> {
        let declared = match ty.head {
            Head::FnPointer { .. } => return Ok(Some(ty)),
            Head::Closure(_) => return Ok(Some(ty.last())),
            Head::Function(function) => function.signature()?,
            Head::Constructor(data, index) => signature(&data.fields()?[index], data.ty(), false),
            _ => return Ok(None),
        };
        self.normalize(declared.substitute(ty.arguments), at).map(Some)
    }

    /// The field types of a variant, a tuple, or a closure whose captures are known.
    pub fn fields(&mut self, ty: Ty, variant: usize, at: Position) -> Result<Vec<Ty>> {
        let declared = match ty.head {
            Head::Data(data) => data.fields()?[variant].clone(),
            Head::Closure(closure) => closure.capture_types(),
            Head::Tuple => return Ok(ty.arguments.to_vec()),
            _ => Vec::new(),
        };
        declared.iter().map(|field| self.normalize(field.substitute(ty.arguments), at)).collect()
    }

    /// The value of an associated type: itself if only a bound provides it, `None` if unknown.
    pub(super) fn project(&mut self, projection: Ty, at: Position) -> Result<Option<Ty>> {
        let (projection, subject) = (projection.resolve(), projection.first());
        let Head::Projection(owner, index) = projection.head else { unreachable!() };
        let goal = owner.goal(projection.arguments);
        let selection = self.select(goal, at)?;
        if let Selection::Undecided = selection {
            return Ok(None);
        }
        for bound in self.assumptions(subject, Head::Equals, at)? {
            if bound.first().head == projection.head {
                let known = bound.first().try_map(|part| self.normalize(part, at))?;
                if self.unify(known, projection) {
                    return self.normalize(bound.last(), at).map(Some);
                }
            }
        }
        let value = match selection {
            Selection::Assumed => return Ok(Some(projection)),
            Selection::Undecided | Selection::Missing => return Ok(None),
            Selection::Impl(chosen, arguments) => {
                // Doing this for every adapter of a chain would take exponential time.
                if arguments.iter().any(|argument| argument.shallow().is_unknown()) {
                    self.constrain_impl(chosen, &arguments, at)?;
                }
                chosen.associated_type(owner.types[index].syntax.name.text)?.substitute(&arguments)
            }
            Selection::BuiltIn(inner) => match inner.first() {
                Some(inner) => projection.head.of(inner.arguments),
                None => return Ok(self.signature_of(subject, at)?.map(Ty::last)),
            },
        };
        self.normalize(value, at).map(Some)
    }

    /// Requires the bounds that can decide an impl's parameters which its header leaves open.
    pub(super) fn constrain_impl(
        &mut self,
        chosen: Id<Impl>,
        arguments: &[Ty],
        at: Position,
    ) -> Result<()> {
        let mut equations =
            chosen.scope.predicates()?.iter().filter(|goal| goal.head == Head::Equals);
        equations.try_for_each(|goal| self.require(goal.substitute(arguments), at))
    }
}
