//! Finds the method, associated function or associated constant that a name means for a type.

use super::Checker;
use super::path::Path;
use super::tree::Expr;
use crate::diagnostic::Result;
use crate::items::names::Meaning;
use crate::items::{Definition, Owner, Trait, declared_bounds, program};
use crate::source::Position;
use crate::support::Id;
use crate::syntax::ast::{Receiver, Word};
use crate::types::{Head, Ty, variable};

/// Where a member comes from; the earliest wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tier {
    Inherent,
    /// Inherent, but a bound of its impl fails. Choosing it reports that bound.
    InherentUnmet,
    Bound,
    File,
    Prelude,
    Folder,
}

/// The search for one name.
struct Search {
    word: Word,
    candidates: Vec<Id<Definition>>,
    /// A member fitted, but is private.
    hidden: bool,
}

impl Search {
    fn new(word: Word) -> Search {
        Search { word, candidates: program().members.get(word.text), hidden: false }
    }

    fn failure<T>(&self, ty: Ty) -> Result<T> {
        let Word { text, at } = self.word;
        ensure!(!self.hidden, PrivateItem, at, "`{text}` of `{ty}` is private");
        ensure!(!self.word.is_capitalized(), UnknownName, at, "`{ty}` has no `{text}`");
        bail!(UnknownMethod, at, "`{ty}` has no method `{text}`")
    }
}

impl Checker {
    pub(super) fn associated(&mut self, ty: Ty, word: Word) -> Result<Path> {
        let mut search = Search::new(word);
        self.choose(&mut search, |_| Some(ty))?.map_or_else(|| search.failure(ty), Ok)
    }

    /// The method, and the receiver as it must be passed.
    pub(super) fn method(&mut self, receiver: Expr, word: Word) -> Result<(Path, Expr)> {
        let mut search = Search::new(word);
        let start = self.decided(receiver.ty(), receiver.at)?;
        let chain = self.chain(start, word.at)?;
        for (count, ty) in chain.types() {
            let ty = self.decided(ty, receiver.at)?;
            for borrow in [None, Some(false), Some(true)] {
                let passed = borrow.map_or(ty, |mutable| ty.reference(mutable));
                let subject = |method: Id<Definition>| match (method.receiver()?, passed.head) {
                    (Receiver::Value | Receiver::Var, Head::Str | Head::Slice) => None,
                    (Receiver::Value | Receiver::Var, _) => Some(passed),
                    (Receiver::Ref, Head::Ref(false)) | (Receiver::RefMut, Head::Ref(true)) => {
                        Some(passed.first())
                    }
                    _ => None,
                };
                let Some(path) = self.choose(&mut search, subject)? else { continue };
                let value = chain.apply(receiver, count);
                return Ok((path, borrow.map_or_else(|| value.reborrow(), |it| value.borrow(it))));
            }
        }
        search.failure(start)
    }

    /// `subject` says what `Self` would be for a candidate.
    fn choose(
        &mut self,
        search: &mut Search,
        subject: impl Fn(Id<Definition>) -> Option<Ty>,
    ) -> Result<Option<Path>> {
        let Word { text, at } = search.word;
        let mut found = Vec::new();
        for &member in &search.candidates {
            let Some(ty) = subject(member) else { continue };
            let tier = match member.container() {
                Some(Owner::Trait(owner)) => self.trait_tier(owner, ty, at)?,
                Some(Owner::Impl(owner)) => {
                    if self.solver.probe(|solver| solver.match_impl(owner, ty, at))?.is_none() {
                        continue;
                    }
                    let visible = self.scope.module.sees(member.scope.module, member.item.public);
                    search.hidden |= !visible;
                    let applies = self.solver.impl_applies(owner, ty, at)?;
                    visible.then_some(if applies { Tier::Inherent } else { Tier::InherentUnmet })
                }
                _ => None,
            };
            found.extend(tier.map(|tier| (tier, member, ty)));
        }
        found.sort_by_key(|&(tier, ..)| tier);
        let Some(&(tier, member, ty)) = found.first() else { return Ok(None) };
        let tie = found.get(1).is_some_and(|second| second.0 == tier);
        ensure!(!tie, AmbiguousMethod, at, "`{ty}` has more than one `{text}`");
        let prefix = match member.container() {
            Some(Owner::Impl(owner)) => self.solver.match_impl(owner, ty, at)?.expect("it fitted"),
            Some(Owner::Trait(owner)) => open_arguments(owner, ty),
            _ => unreachable!("a member has a container"),
        };
        Ok(Some(Path::new(Meaning::Definition(member), search.word, prefix)))
    }

    fn trait_tier(&mut self, owner: Id<Trait>, ty: Ty, at: Position) -> Result<Option<Tier>> {
        let ty = ty.resolve();
        let promises = |goal: &Ty| goal.as_trait() == Some(owner) && goal.first() == ty;
        if declared_bounds(ty)?.iter().any(promises) {
            let associated = matches!(ty.head, Head::Projection(..));
            return Ok(Some(if associated { Tier::Bound } else { Tier::Inherent }));
        }
        if self.solver.environment.iter().any(promises) {
            return Ok(Some(Tier::Bound));
        }
        let goal = owner.goal(&open_arguments(owner, ty));
        let tier = if self.scope.module.traits.borrow().contains(&owner) {
            Tier::File
        } else if program().prelude.get().is_some_and(|it| it.traits.borrow().contains(&owner)) {
            Tier::Prelude
        } else {
            for candidate in owner.impls().into_iter().filter(|it| it.scope.module.is_home_of(ty)) {
                if self.solver.impl_applies(candidate, goal, at)? {
                    return Ok(Some(Tier::Folder));
                }
            }
            return Ok(None);
        };
        Ok(self.solver.may_hold(goal, at)?.then_some(tier))
    }
}

/// A trait's arguments, all undecided but `Self`.
fn open_arguments(owner: Id<Trait>, subject: Ty) -> Vec<Ty> {
    let others = owner.scope.parameters[1..].iter().map(|_| variable(None));
    [subject].into_iter().chain(others).collect()
}
