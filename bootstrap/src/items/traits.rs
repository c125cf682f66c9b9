//! What traits imply: supertraits, the bounds of associated types, and use as `dyn`.

use super::*;
use crate::diagnostic::{Code, Result};
use crate::syntax::ast::{Receiver, TypeKind};
use crate::types::solver::sized;
use crate::types::{Head, Number, Types};

/// How a call uses what it calls; a closure of one kind also serves as the later ones.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum CallKind {
    Shared,
    Mutable,
    Once,
}

impl CallKind {
    pub const ALL: [CallKind; 3] = [CallKind::Shared, CallKind::Mutable, CallKind::Once];

    pub fn trait_name(self) -> &'static str {
        ["Fn", "FnMut", "FnOnce"][self as usize]
    }
}

impl Id<Trait> {
    pub fn name(self) -> Name {
        self.syntax.name.text
    }

    /// Whether this is the trait of `std` that has the name.
    pub fn is(self, name: &str) -> bool {
        self.name() == name && self.scope.module.is_std
    }

    pub fn call_kind(self) -> Option<CallKind> {
        CallKind::ALL.into_iter().find(|kind| self.is(kind.trait_name()))
    }

    pub fn family(self) -> Option<Number> {
        let families = [("Integer", Number::Integer), ("Float", Number::Float)];
        families.into_iter().find_map(|(name, number)| self.is(name).then_some(number))
    }

    pub fn goal(self, arguments: &[Ty]) -> Goal {
        Head::Implements(self).of(arguments)
    }

    pub fn own_type(self) -> Ty {
        self.scope.parameters[0].ty()
    }

    pub fn impls(self) -> Vec<Id<Impl>> {
        program().impls.get(self)
    }

    pub fn member(self, name: &str) -> Option<Id<Definition>> {
        self.members.iter().copied().find(|member| member.name.text == name)
    }

    pub fn type_index(self, name: &str) -> Option<usize> {
        self.types.iter().position(|ty| ty.syntax.name.text == name)
    }

    /// All supertraits, found from their names alone.
    pub(super) fn parents(self) -> Result<&'static Vec<Id<Trait>>> {
        self.get().parents.force((Code::TraitCycle, self.scope.at, self.name()), || {
            let (resolver, mut parents) = (self.scope.resolver(), Vec::new());
            for bound in resolver.written_bounds(self.scope.parameters[0]) {
                let parent = resolver.find_trait(&bound.path)?;
                for &found in [parent].iter().chain(parent.parents()?) {
                    parents.extend((!bound.maybe && !parents.contains(&found)).then_some(found));
                }
            }
            Ok(parents)
        })
    }

    /// Whether this trait or a supertrait passes the test.
    pub(super) fn inherits(self, test: impl Fn(Id<Trait>) -> bool) -> Result<bool> {
        Ok(test(self) || self.parents()?.iter().copied().any(test))
    }

    pub(super) fn needs_sized(self) -> Result<bool> {
        self.inherits(|it| it.is("Sized") || it.is("Clone"))
    }

    /// The goals that hold wherever this trait does.
    pub(super) fn supertraits(self) -> Result<Types> {
        let compute = || {
            let (resolver, own, mut goals) = (self.scope.resolver(), self.own_type(), Vec::new());
            resolver.bounds(own, &self.syntax.bounds, &mut goals)?;
            for (subject, bounds) in &self.syntax.generics.predicates {
                if matches!(&subject.kind, TypeKind::Path(path) if path.words[0].text == "Self") {
                    resolver.bounds(resolver.ty(subject)?, bounds, &mut goals)?;
                }
            }
            if self.is("Clone") {
                goals.push(sized(own));
            }
            Ok(goals)
        };
        Ok(self.get().supertraits.force((Code::TraitCycle, self.scope.at, self.name()), compute)?)
    }

    pub(super) fn type_bounds(self, index: usize) -> Result<Types> {
        let associated = &self.get().types[index];
        let ast::Alias { name, bounds, .. } = associated.syntax;
        let compute = || {
            let (ty, mut goals) =
                (Head::Projection(self, index).of(&self.scope.identity()), vec![]);
            self.scope.resolver().bounds(ty, bounds, &mut goals)?;
            if !bounds.iter().any(|bound| bound.maybe) {
                goals.extend([sized(ty), Head::Plain.of(&[ty])]);
            }
            Ok(goals)
        };
        Ok(associated.bounds.force((Code::TraitCycle, name.at, name.text), compute)?)
    }

    /// Whether a `dyn` type has all that a bound of this trait promises.
    pub fn holds_for_dyn(self) -> Result<bool> {
        for &member in &self.members {
            let mut clauses = member.scope.syntax.predicates.iter().flat_map(|clause| &clause.1);
            let exempt = clauses.any(|bound| bound.path.words[0].text == "Sized");
            if !member.has_body() && !exempt && !member.is_virtual()? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl Id<Definition> {
    /// Whether this member of a trait takes or returns `Self` by value.
    pub(super) fn moves_self(self) -> Result<bool> {
        fn by_value(ty: Ty) -> bool {
            match ty.head {
                Head::Parameter(parameter) => parameter.index == 0,
                Head::Ref(_) | Head::Pointer(_) | Head::Projection(..) => false,
                _ => ty.arguments.iter().copied().any(by_value),
            }
        }
        Ok(by_value(self.signature()?))
    }

    /// Whether this member of a trait can be called on a `dyn` type.
    pub fn is_virtual(self) -> Result<bool> {
        fn names_self(ty: Ty) -> bool {
            match ty.head {
                Head::Parameter(parameter) => parameter.index == 0,
                Head::Projection(..) => false,
                _ => ty.arguments.iter().copied().any(names_self),
            }
        }
        Ok(matches!(self.receiver(), Some(Receiver::Ref | Receiver::RefMut))
            && self.scope.own_parameters().is_empty()
            && !self.signature()?.arguments[1..].iter().copied().any(names_self)
            && !elaborate(self.scope.predicates()?)?
                .contains(&sized(self.scope.parameters[0].ty())))
    }
}

/// The goals and those that their supertraits add.
pub fn elaborate(goals: &[Goal]) -> Result<Vec<Goal>> {
    let (mut all, mut next) = (goals.to_vec(), 0);
    while let Some(&goal) = all.get(next) {
        next += 1;
        // The size ends the chain of a trait that bounds its associated type by itself.
        let Some(implied) = goal.as_trait().filter(|_| goal.size < 200) else { continue };
        for parent in implied.supertraits()? {
            let parent = parent.substitute(goal.arguments);
            all.extend((!all.contains(&parent)).then_some(parent));
        }
    }
    Ok(all)
}

/// The associated types of all traits among some goals.
pub(super) fn projections(goals: &[Goal]) -> Vec<Ty> {
    let of_goal = |goal: &Goal| {
        let owner = goal.as_trait().filter(|_| goal.first() == goals[0].first());
        let indices = 0..owner.map_or(0, |owner| owner.types.len());
        let arguments = goal.arguments;
        indices.filter_map(move |index| Some(Head::Projection(owner?, index).of(arguments)))
    };
    goals.iter().flat_map(of_goal).collect()
}

/// What a `dyn`, `impl Trait` or associated type promises by its declaration.
pub fn declared_bounds(ty: Ty) -> Result<Vec<Goal>> {
    let instantiate = |goals: Types| {
        elaborate(&goals.iter().map(|goal| goal.substitute(ty.arguments)).collect::<Vec<_>>())
    };
    match ty.head {
        Head::Opaque(opaque) => instantiate(opaque.goals()?),
        Head::Projection(owner, index) => {
            Ok([instantiate(owner.type_bounds(index)?)?, declared_bounds(ty.first())?].concat())
        }
        Head::Dyn { principal, .. } => {
            let (arguments, values) = ty.arguments.split_at(principal.scope.parameters.len() - 1);
            let mut goals = elaborate(&[principal.goal(&[&[ty], arguments].concat())])?;
            let pairs = projections(&goals).into_iter().zip(values);
            goals.extend(pairs.map(|(projection, &value)| Head::Equals.of(&[projection, value])));
            Ok(goals)
        }
        _ => Ok(Vec::new()),
    }
}
