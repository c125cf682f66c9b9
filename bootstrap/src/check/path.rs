//! Names and dotted paths in expressions and patterns.

use super::Checker;
use super::tree::{Expr, Kind, node};
use crate::diagnostic::Result;
use crate::items::names::Meaning;
use crate::items::{Definition, Owner, declared_bounds, lang};
use crate::source::Position;
use crate::support::Id;
use crate::syntax::ast::{self, Argument, ExprKind, Shape, Word};
use crate::types::{self, Goal, Head, Number, Ty};

/// What a path names, before its generic arguments are complete.
pub struct Path {
    pub meaning: Meaning,
    pub word: Word,
    /// The arguments that the words before the last have decided.
    pub prefix: Vec<Ty>,
    pub written: Option<&'static [Argument]>,
    /// The path is `MIN`, `MAX` or `BITS` of the type that it means.
    pub is_limit: bool,
}

impl Path {
    pub fn new(meaning: Meaning, word: Word, prefix: Vec<Ty>) -> Path {
        Path { meaning, word, prefix, written: None, is_limit: false }
    }

    pub fn with(self, written: Option<&'static [Argument]>) -> Path {
        Path { written, ..self }
    }
}

impl Checker {
    /// Gives `None` for whatever is not a path, such as a local or a field of a constant.
    pub(super) fn path(&mut self, syntax: &'static ast::Expr) -> Result<Option<Path>> {
        Ok(match &syntax.kind {
            ExprKind::Name(word) if self.locals.iter().any(|local| local.name == word.text) => None,
            ExprKind::Name(word) => Some(Path::new(self.resolver().lookup(*word)?, *word, vec![])),
            ExprKind::Apply(base, written) => match self.path(base)? {
                Some(path) if path.written.is_none() => Some(path.with(Some(written))),
                _ => None,
            },
            ExprKind::Member(base, word) => match self.path(base)? {
                Some(base) => self.path_member(base, *word)?,
                None => None,
            },
            ExprKind::Qualified(qualifier, word) => {
                let ty = self.annotation(&qualifier.ty)?;
                Some(match &qualifier.trait_path {
                    Some(path) => {
                        self.trait_member(self.resolver().plain_trait(ty, path)?, *word)?
                    }
                    None => self.type_member(ty, *word)?,
                })
            }
            _ => None,
        })
    }

    fn path_member(&mut self, base: Path, word: Word) -> Result<Option<Path>> {
        Ok(Some(match base.meaning {
            Meaning::Definition(_) | Meaning::Variant(..) => return Ok(None),
            Meaning::Type(ty) if base.is_limit || const_parameter(ty).is_some() => return Ok(None),
            Meaning::Module(_) => {
                Path::new(base.meaning.member(word, self.scope.module)?, word, vec![])
            }
            Meaning::Trait(owner) => {
                let subject = vec![types::variable(None)];
                let arguments =
                    self.resolver().arguments(owner.scope, subject, base.written, base.word)?;
                self.trait_member(owner.goal(&arguments), word)?
            }
            _ => {
                let ty = self.resolver().apply(base.meaning, base.word, base.written)?;
                let variant = ty.as_data().and_then(|data| data.variant_index(word.text));
                let own = (base.word.text == "Self" && variant.is_none()).then_some(word);
                match own.map(|word| self.resolver().find_own_type(word)).transpose()?.flatten() {
                    Some(associated) => Path::new(Meaning::Type(associated), word, vec![]),
                    None => self.type_member(ty, word)?,
                }
            }
        }))
    }

    fn trait_member(&mut self, goal: Goal, word: Word) -> Result<Path> {
        let owner = goal.as_trait().expect("a goal with a trait");
        let meaning = match (owner.member(word.text), owner.type_index(word.text)) {
            (Some(member), _) => Meaning::Definition(member),
            (_, Some(index)) => Meaning::Type(Head::Projection(owner, index).of(goal.arguments)),
            _ => bail!(UnknownMethod, word.at, "`{}` has no `{}`", owner.name(), word.text),
        };
        Ok(Path::new(meaning, word, goal.arguments.to_vec()))
    }

    fn type_member(&mut self, ty: Ty, word: Word) -> Result<Path> {
        if let Some(associated) = self.resolver().find_associated_type(ty, word)? {
            return Ok(Path::new(Meaning::Type(associated), word, vec![]));
        }
        let ty = self.solver.normalize(ty, word.at)?;
        let ty = self.decided(ty, word.at)?;
        if let Some(data) = ty.as_data()
            && let Some(index) = data.variant_index(word.text)
        {
            return Ok(Path::new(Meaning::Variant(data, index), word, ty.arguments.to_vec()));
        }
        if self.solver.number(ty) == Some(Number::Integer)
            && ["MIN", "MAX", "BITS"].contains(&word.text)
        {
            return Ok(Path { is_limit: true, ..Path::new(Meaning::Type(ty), word, vec![]) });
        }
        self.associated(ty, word)
    }

    pub(super) fn path_value(&mut self, path: Path, at: Position) -> Result<Expr> {
        let Word { text, .. } = path.word;
        match path.meaning {
            Meaning::Type(ty) if path.is_limit => {
                Ok(node(Kind::Limit(ty, text), if text == "BITS" { types::i64() } else { ty }, at))
            }
            Meaning::Type(ty) if let Some(written) = const_parameter(ty) => {
                Ok(node(Kind::ConstParameter(ty), self.resolver().ty(written)?, at))
            }
            Meaning::Definition(definition) => {
                let (scope, word) = (definition.scope, path.word);
                let arguments =
                    self.resolver().arguments(scope, path.prefix, path.written, word)?;
                self.definition_value(definition, &arguments, at)
            }
            _ => {
                let (ty, variant) = self.constructor(path)?;
                let data = ty.as_data().expect("a constructor's type");
                let declared = data.variant(variant);
                let visible =
                    (0..declared.fields.len()).all(|it| data.shows_field(it, self.scope.module));
                match declared.shape {
                    Shape::Unit => Ok(construct(ty, variant, Vec::new(), at)),
                    Shape::Named => {
                        bail!(WrongKindOfName, at, "`{text}` needs its fields in braces")
                    }
                    Shape::Positional if !visible => {
                        bail!(PrivateItem, at, "`{text}` has private fields")
                    }
                    Shape::Positional => {
                        Ok(node(Kind::Item, Head::Constructor(data, variant).of(ty.arguments), at))
                    }
                }
            }
        }
    }

    /// The type and the variant that a path constructs.
    pub(super) fn constructor(&mut self, path: Path) -> Result<(Ty, usize)> {
        let Word { text, at } = path.word;
        let (ty, variant) = match path.meaning {
            Meaning::Variant(data, index) => {
                let arguments =
                    self.resolver().arguments(data.scope, vec![], path.written, path.word)?;
                for (argument, &decided) in arguments.iter().zip(&path.prefix) {
                    self.demand(decided, *argument, at)?;
                }
                (Head::Data(data).of(&arguments), Some(index))
            }
            Meaning::Data(_) | Meaning::Alias(_) | Meaning::Type(_) => {
                (self.resolver().apply(path.meaning, path.word, path.written)?, None)
            }
            _ => bail!(WrongKindOfName, at, "`{text}` is not a value, record or variant"),
        };
        let ty = self.solver.normalize(ty, at)?.resolve();
        let Some(data) = ty.as_data().filter(|data| data.is_union == variant.is_some()) else {
            bail!(WrongKindOfName, at, "`{text}` is a type, not a value");
        };
        self.solver.require_all(data.scope.predicates()?, ty.arguments, at)?;
        Ok((self.track(ty, at), variant.unwrap_or(0)))
    }

    fn definition_value(
        &mut self,
        definition: Id<Definition>,
        arguments: &[Ty],
        at: Position,
    ) -> Result<Expr> {
        let named = self.instantiate(definition, arguments, at)?;
        if definition.function().is_some() {
            return Ok(node(Kind::Item, named, at));
        }
        if definition.has_attribute("thread_local") {
            self.require_unsafe("a thread-local static", at)?;
        }
        let ty = self.solver.signature_of(named, at)?.expect("a definition").last();
        let kind =
            if definition.is_static() { Kind::Static(definition) } else { Kind::Constant(named) };
        Ok(node(kind, ty, at))
    }

    /// Requires a definition's bounds, and gives the type that names it with these arguments.
    fn instantiate(
        &mut self,
        definition: Id<Definition>,
        arguments: &[Ty],
        at: Position,
    ) -> Result<Ty> {
        let named = self.solver.normalize(Head::Function(definition).of(arguments), at)?;
        let mut goals = definition.scope.predicates()?.to_vec();
        if let Some(Owner::Trait(owner)) = definition.container() {
            let (subject, name) = (named.first().resolve(), definition.name.text);
            ensure!(!owner.is("Drop"), InvalidImpl, at, "call `drop(value)` instead");
            if subject.is_dyn()
                && let Some(&own) =
                    declared_bounds(subject)?.iter().find(|it| it.head == goals[0].head)
            {
                // A `dyn` type has its own methods, even if it does not meet the trait as a bound.
                ensure!(
                    definition.is_virtual()?,
                    InvalidDyn,
                    at,
                    "`{subject}` cannot use `{name}`"
                );
                self.demand(own, goals.remove(0).substitute(named.arguments), at)?;
            }
            // The impl decides whether `Self` may be linear.
            goals.retain(|&goal| goal != Head::Plain.of(&[owner.own_type()]));
        }
        self.solver.require_all(&goals, named.arguments, at)?;
        Ok(self.track(named, at))
    }

    /// Calls a function of `std.core.lang` on arguments that have the right types.
    pub(super) fn call_lang(
        &mut self,
        path: &'static str,
        generics: &[Ty],
        arguments: Vec<Expr>,
        at: Position,
    ) -> Result<Expr> {
        let callee = self.instantiate(lang::function(path), generics, at)?;
        let result = self.solver.signature_of(callee, at)?.expect("a function").last();
        Ok(node(Kind::Call(callee, arguments), self.track(result, at), at))
    }
}

pub fn const_parameter(ty: Ty) -> Option<&'static ast::Type> {
    if let Head::Parameter(parameter) = ty.head { parameter.constant } else { None }
}

pub fn construct(ty: Ty, variant: usize, fields: Vec<Expr>, at: Position) -> Expr {
    let fields = fields.into_iter().enumerate().collect();
    node(Kind::Construct { variant, fields, base: None }, ty, at)
}
