//! From written types and bounds to types and goals.

use super::names::Meaning;
use super::traits::projections;
use super::*;
use crate::check;
use crate::diagnostic::Result;
use crate::syntax::ast::{Argument, Bound, ExprKind, Path, TypeKind};
use crate::types::solver::{MAX_DEPTH, MAX_TYPE_SIZE};
use crate::types::{self, Head, primitive};

#[derive(Clone, Copy)]
pub struct Resolver {
    pub scope: Id<Scope>,
    /// Whether `_` may stand for a fresh variable.
    pub infers: bool,
    /// The function whose result is being read, where `impl Trait` hides a type.
    pub result_of: Option<Id<Definition>>,
}

thread_local! {
    /// How many searches for an associated type, or for a default, wait for each other.
    static DEPTH: Cell<usize> = const { Cell::new(0) };
}

fn guarded<T>(word: Word, action: impl FnOnce() -> Result<T>) -> Result<T> {
    ensure!(DEPTH.get() < MAX_DEPTH, AliasCycle, word.at, "`{}` depends on itself", word.text);
    DEPTH.set(DEPTH.get() + 1);
    let result = action();
    DEPTH.set(DEPTH.get() - 1);
    result
}

fn last_word(words: &[Word]) -> Word {
    words[words.len() - 1]
}

impl Resolver {
    pub fn ty(self, syntax: &'static ast::Type) -> Result<Ty> {
        let at = syntax.at;
        let ty = match &syntax.kind {
            TypeKind::Path(path) => self.named_type(&path.words, &path.arguments)?,
            TypeKind::Qualified(qualifier, words) => {
                let subject = self.ty(&qualifier.ty)?;
                let first = match &qualifier.trait_path {
                    Some(path) => self.type_of_trait(self.plain_trait(subject, path)?, words[0])?,
                    None => self.associated_type(subject, words[0])?,
                };
                words[1..].iter().try_fold(first, |ty, &word| self.associated_type(ty, word))?
            }
            TypeKind::Computed(..) | TypeKind::Type => {
                bail!(ComptimeUnsupported, at, "osier0 has no computed types; use `osier`");
            }
            TypeKind::Never => types::never(),
            TypeKind::Infer if self.infers => types::variable(None),
            TypeKind::Infer => bail!(MisplacedSyntax, at, "`_` cannot stand for a type here"),
            TypeKind::Tuple(parts) => Head::Tuple.of(&self.types(parts)?),
            TypeKind::Slice(element) => Head::Slice.of(&[self.ty(element)?]),
            TypeKind::Array(element, length) => {
                Head::Array.of(&[self.ty(element)?, self.length(length)?])
            }
            TypeKind::Ref(mutable, pointee) => self.ty(pointee)?.reference(*mutable),
            TypeKind::Pointer(mutable, pointee) => Head::Pointer(*mutable).of(&[self.ty(pointee)?]),
            TypeKind::Function(is_unsafe, signature) => {
                if *is_unsafe {
                    self.scope.module.require_unsafe(at)?;
                }
                types::signature(
                    &self.types(&signature.parameters)?,
                    self.result(signature)?,
                    *is_unsafe,
                )
            }
            TypeKind::Dyn(bounds) => self.dyn_type(bounds, at)?,
            TypeKind::Impl(bounds) => self.impl_type(bounds, at)?,
        };
        ensure!(ty.size <= MAX_TYPE_SIZE, InstantiationLimit, at, "this type is too large");
        Ok(ty)
    }

    fn types(self, syntax: &'static [ast::Type]) -> Result<Vec<Ty>> {
        syntax.iter().map(|ty| self.ty(ty)).collect()
    }

    fn result(self, signature: &'static ast::Signature) -> Result<Ty> {
        signature.result.map_or(Ok(types::unit()), |ty| self.ty(ty))
    }

    pub fn own_type(self) -> Result<Option<Ty>> {
        Ok(match self.scope.container() {
            Some(Owner::Data(data)) => Some(data.ty()),
            Some(Owner::Trait(owner)) => Some(owner.own_type()),
            Some(Owner::Impl(owner)) => Some(owner.self_type()?),
            _ => None,
        })
    }

    /// The meaning of a path's first word.
    pub fn lookup(self, word: Word) -> Result<Meaning> {
        if let Some(parameter) = self.scope.parameters.iter().find(|it| it.name.text == word.text) {
            return Ok(Meaning::Type(parameter.ty()));
        }
        match if word.text == "Self" { self.own_type()? } else { None } {
            Some(ty) => Ok(Meaning::Type(ty)),
            None => self.scope.module.lookup(word),
        }
    }

    fn path(self, words: &[Word]) -> Result<Meaning> {
        let mut meaning = self.lookup(words[0])?;
        for (index, &word) in words.iter().enumerate().skip(1) {
            meaning = match meaning {
                Meaning::Type(ty) => {
                    let own = if words[index - 1].text == "Self" {
                        self.find_own_type(word)?
                    } else {
                        None
                    };
                    Meaning::Type(own.map_or_else(|| self.associated_type(ty, word), Ok)?)
                }
                _ => meaning.member(word, self.scope.module)?,
            };
        }
        Ok(meaning)
    }

    pub fn named_type(self, words: &[Word], written: &'static [Argument]) -> Result<Ty> {
        let meaning = match primitive(words[0].text) {
            Some(ty) if words.len() == 1 => Meaning::Type(ty),
            _ => self.path(words)?,
        };
        self.apply(meaning, last_word(words), Some(written))
    }

    /// The type that a name means. Without written arguments it gets fresh variables.
    pub fn apply(
        self,
        meaning: Meaning,
        word: Word,
        written: Option<&'static [Argument]>,
    ) -> Result<Ty> {
        let Word { text, at } = word;
        let arguments = |scope| self.arguments(scope, Vec::new(), written, word);
        let binding = written.unwrap_or_default().iter().any(|argument| !is_positional(argument));
        ensure!(!binding, MisplacedSyntax, at, "`{text}` has no associated types to set");
        match meaning {
            Meaning::Data(data) => Ok(Head::Data(data).of(&arguments(data.scope)?)),
            Meaning::Alias(alias) => Ok(alias.ty()?.substitute(&arguments(alias.scope)?)),
            Meaning::Type(ty) if !matches!(ty.head, Head::Parameter(it) if it.constant.is_some()) =>
            {
                let bare = written.is_none_or(|written| written.is_empty());
                ensure!(bare, GenericArgumentCount, at, "`{text}` takes no generic arguments");
                Ok(ty)
            }
            _ => bail!(WrongKindOfName, at, "`{text}` is not a type"),
        }
    }

    /// Completes `arguments` for all parameters of a scope.
    pub fn arguments(
        self,
        scope: Id<Scope>,
        mut arguments: Vec<Ty>,
        written: Option<&'static [Argument]>,
        word: Word,
    ) -> Result<Vec<Ty>> {
        let Word { text, at } = word;
        let mut given = written.unwrap_or_default().iter().filter(|it| is_positional(it));
        for parameter in &scope.parameters[arguments.len()..] {
            let argument = if written.is_none() || parameter.name.text == "impl" {
                types::variable(None)
            } else if let Some(argument) = given.next() {
                self.argument(scope, *parameter, argument)?
            } else if let Some(default) = parameter.default {
                guarded(word, || scope.resolver().ty(default))?.substitute(&arguments)
            } else {
                bail!(GenericArgumentCount, at, "`{text}` needs `{}`", parameter.name.text);
            };
            arguments.push(argument);
        }
        ensure!(given.next().is_none(), GenericArgumentCount, at, "`{text}` takes fewer arguments");
        Ok(arguments)
    }

    fn argument(
        self,
        scope: Id<Scope>,
        parameter: Id<Parameter>,
        given: &'static Argument,
    ) -> Result<Ty> {
        let name = parameter.name.text;
        match (parameter.constant, given) {
            (None, Argument::Type(ty))
            | (Some(_), Argument::Type(ty @ ast::Type { kind: TypeKind::Infer, .. })) => {
                self.ty(ty)
            }
            (Some(ty), Argument::Value(value)) => self.constant(value, scope.resolver().ty(ty)?),
            (Some(ty), Argument::Type(ast::Type { kind: TypeKind::Path(path), .. })) => {
                self.constant(path_expression(&path.words), scope.resolver().ty(ty)?)
            }
            (_, Argument::Value(ast::Expr { at, .. }) | Argument::Type(ast::Type { at, .. })) => {
                bail!(WrongKindOfName, *at, "this is the wrong kind of argument for `{name}`");
            }
            _ => unreachable!("only positional arguments arrive"),
        }
    }

    fn constant(self, value: &'static ast::Expr, ty: Ty) -> Result<Ty> {
        match &value.kind {
            ExprKind::Underscore if self.infers => return Ok(types::variable(None)),
            ExprKind::Name(word) => {
                if let Meaning::Type(parameter) = self.lookup(*word)?
                    && let Head::Parameter(declared) = parameter.head
                    && let Some(written) = declared.constant
                {
                    let found = self.ty(written)?;
                    ensure!(found == ty, TypeMismatch, word.at, "expected `{ty}`, found `{found}`");
                    return Ok(parameter);
                }
            }
            _ => {}
        }
        Ok(Head::Constant(check::constant_integer(self.scope, value, ty)?).alone())
    }

    pub fn length(self, value: &'static ast::Expr) -> Result<Ty> {
        let length = self.constant(value, types::i64())?;
        let valid = length.as_constant().is_none_or(|length| length >= 0);
        ensure!(valid, ConstantPanic, value.at, "an array's length cannot be negative");
        Ok(length)
    }

    pub fn find_trait(self, path: &Path) -> Result<Id<Trait>> {
        let Word { text, at } = last_word(&path.words);
        match self.path(&path.words)? {
            Meaning::Trait(found) => Ok(found),
            _ => bail!(WrongKindOfName, at, "`{text}` is not a trait"),
        }
    }

    /// The goal that `subject` implements a trait, leaving out any associated types.
    fn trait_goal(
        self,
        subject: Ty,
        path: &'static Path,
        call: Option<&'static ast::Signature>,
    ) -> Result<Goal> {
        let (found, word) = (self.find_trait(path)?, last_word(&path.words));
        let Some(call) = call else {
            let written = Some(&path.arguments[..]);
            return Ok(found.goal(&self.arguments(found.scope, vec![subject], written, word)?));
        };
        let callable = found.call_kind().is_some();
        ensure!(callable, MisplacedSyntax, word.at, "only the `Fn` traits take `(…)`");
        Ok(found.goal(&[subject, Head::Tuple.of(&self.types(&call.parameters)?)]))
    }

    pub fn plain_trait(self, subject: Ty, path: &'static Path) -> Result<Goal> {
        let (plain, at) = (path.arguments.iter().all(is_positional), path.words[0].at);
        ensure!(plain, MisplacedSyntax, at, "associated types cannot be set here");
        self.trait_goal(subject, path, None)
    }

    pub fn bounds(
        self,
        subject: Ty,
        bounds: &'static [Bound],
        goals: &mut Vec<Goal>,
    ) -> Result<()> {
        for bound in bounds {
            let at = bound.path.words[0].at;
            if bound.maybe {
                let allowed = self.find_trait(&bound.path)?.is("Sized");
                ensure!(allowed, MisplacedSyntax, at, "only `Sized` can follow `?`");
                continue;
            }
            let goal = self.trait_goal(subject, &bound.path, bound.call.as_ref())?;
            goals.push(goal);
            if let Some(call) = &bound.call {
                let output = lang::projection("FnOnce", goal.arguments);
                goals.push(Head::Equals.of(&[output, self.result(call)?]));
            }
            for argument in &bound.path.arguments {
                match argument {
                    Argument::Equals(word, ty) => {
                        goals.push(
                            Head::Equals.of(&[self.type_of_trait(goal, *word)?, self.ty(ty)?]),
                        );
                    }
                    Argument::Bounded(word, inner) => {
                        self.bounds(self.type_of_trait(goal, *word)?, inner, goals)?;
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }

    /// The bounds of a parameter, from its declaration and from the `where` clauses in force.
    pub(super) fn written_bounds(self, parameter: Id<Parameter>) -> Vec<&'static Bound> {
        let scopes = [Some(self.scope), self.scope.parent].into_iter().flatten();
        let clauses = scopes.flat_map(|scope| &scope.syntax.predicates).filter(|(subject, _)| {
            matches!(&subject.kind, TypeKind::Path(path)
                if path.words.len() == 1 && path.words[0].text == parameter.name.text)
        });
        parameter.bounds.iter().chain(clauses.flat_map(|(_, bounds)| bounds)).collect()
    }

    fn associated_type(self, subject: Ty, word: Word) -> Result<Ty> {
        match self.find_associated_type(subject, word)? {
            Some(ty) => Ok(ty),
            None => {
                bail!(UnknownName, word.at, "no bound gives `{subject}` a type `{}`", word.text)
            }
        }
    }

    /// Reads only the bounds that declare the name, since the others may be what is asking.
    pub fn find_associated_type(self, subject: Ty, word: Word) -> Result<Option<Ty>> {
        let (resolver, owner, bounds) = match (subject.head, self.scope.container()) {
            (Head::Parameter(parameter), container) => {
                if let Some(Owner::Trait(owner)) = container
                    && let (0, Some(index)) = (parameter.index, owner.type_index(word.text))
                {
                    return Ok(Some(Head::Projection(owner, index).of(&owner.scope.identity())));
                }
                (self.scope.resolver(), subject, self.written_bounds(parameter))
            }
            (Head::Projection(owner, index), _) => {
                let bounds = owner.get().types[index].syntax.bounds.iter().collect();
                (owner.scope.resolver(), subject.head.of(&owner.scope.identity()), bounds)
            }
            _ => return Ok(None),
        };
        for Bound { path, call, .. } in bounds {
            if resolver.find_trait(path)?.inherits(|it| it.type_index(word.text).is_some())? {
                let goal = guarded(word, || resolver.trait_goal(owner, path, call.as_ref()))?;
                return self.find_in_trait(goal.substitute(subject.arguments), word);
            }
        }
        // A `where` clause such as `I.Item: Iterator` can provide the name too.
        let scopes = [Some(self.scope), self.scope.parent].into_iter().flatten();
        for (bounded, bounds) in scopes.flat_map(|scope| &scope.syntax.predicates) {
            for Bound { path, call, .. } in bounds {
                if self.find_trait(path)?.inherits(|it| it.type_index(word.text).is_some())?
                    && guarded(word, || self.ty(bounded))? == subject
                {
                    return self
                        .find_in_trait(self.trait_goal(subject, path, call.as_ref())?, word);
                }
            }
        }
        Ok(None)
    }

    /// `Self.Name` inside the impl of a trait.
    pub fn find_own_type(self, word: Word) -> Result<Option<Ty>> {
        match self.scope.container() {
            Some(Owner::Impl(owner)) if owner.implemented.get().is_some() => {
                self.find_in_trait(owner.header()?, word)
            }
            _ => Ok(None),
        }
    }

    fn find_in_trait(self, goal: Goal, word: Word) -> Result<Option<Ty>> {
        let owner = goal.as_trait().expect("a goal with a trait");
        let found = owner.scope.resolver().find_associated_type(owner.own_type(), word)?;
        Ok(found.map(|ty| ty.substitute(goal.arguments)))
    }

    fn type_of_trait(self, goal: Goal, word: Word) -> Result<Ty> {
        match self.find_in_trait(goal, word)? {
            Some(ty) => Ok(ty),
            None => bail!(UnknownName, word.at, "`{goal}` has no type `{}`", word.text),
        }
    }

    fn impl_type(self, bounds: &'static [Bound], at: Position) -> Result<Ty> {
        let mut anonymous = self.scope.parameters.iter().filter(|it| it.name.text == "impl");
        if let Some(parameter) = anonymous.find(|parameter| parameter.name.at == at) {
            return Ok(parameter.ty());
        }
        let Some(function) = self.result_of else {
            bail!(MisplacedSyntax, at, "`impl Trait` cannot stand here");
        };
        let opaque = Opaque { bounds, value: Cell::new(None), function, goals: Lazy::default() };
        Ok(Head::Opaque(Id::new(opaque)).of(&self.scope.identity()))
    }

    fn dyn_type(self, bounds: &'static [Bound], at: Position) -> Result<Ty> {
        let (subject, mut goals) = (types::variable(None), Vec::new());
        self.bounds(subject, bounds, &mut goals)?;
        let marker = |goal: &Goal, name| goal.as_trait().is_some_and(|it| it.is(name));
        let [send, sync] = ["Send", "Sync"].map(|name| goals.iter().any(|it| marker(it, name)));
        let mut traits: Vec<_> = goals.iter().filter(|goal| goal.as_trait().is_some()).collect();
        traits.retain(|goal| !["Send", "Sync", "Owned"].iter().any(|name| marker(goal, name)));
        let [&main] = traits[..] else {
            bail!(InvalidDyn, at, "`dyn` takes one trait, besides `Send` and `Sync`");
        };
        let principal = main.as_trait().expect("filtered above");
        ensure!(
            !principal.needs_sized()?,
            InvalidDyn,
            at,
            "`{main}` needs `Sized`, so cannot be `dyn`"
        );
        let implied = elaborate(&[main])?;
        let mut traits = implied.iter().filter(|goal| goal.as_trait().is_some());
        let reflexive = traits.any(|goal| goal.arguments[1..].contains(&subject));
        ensure!(!reflexive, InvalidDyn, at, "`Self` is an argument of `{}`", principal.name());
        let mut arguments = main.arguments[1..].to_vec();
        for projection in projections(&implied) {
            let mut equations = goals.iter().chain(&implied).filter(|it| it.head == Head::Equals);
            let Some(equation) = equations.find(|goal| goal.first() == projection) else {
                bail!(InvalidDyn, at, "this `dyn` type must say what `{projection}` is");
            };
            arguments.push(equation.last());
        }
        Ok(Head::Dyn { principal, send, sync }.of(&arguments))
    }
}

fn is_positional(argument: &Argument) -> bool {
    matches!(argument, Argument::Type(_) | Argument::Value(_))
}

/// The expression that is spelled like a dotted path.
pub fn path_expression(words: &[Word]) -> &'static ast::Expr {
    let at = words[0].at;
    let member = |base, &word| leak(ast::Expr { at, kind: ExprKind::Member(base, word) });
    words[1..].iter().fold(leak(ast::Expr { at, kind: ExprKind::Name(words[0]) }), member)
}
