//! Checks patterns against the type that they match, with default binding modes.

use super::Checker;
use super::path::const_parameter;
use super::tree::{Expr, Kind, Local, Pattern, PatternKind, node, pattern};
use crate::constant::{self, Value};
use crate::diagnostic::Result;
use crate::items::declare::distinct;
use crate::items::names::Meaning;
use crate::items::resolve::path_expression;
use crate::source::Position;
use crate::support::{Id, leak};
use crate::syntax::ast::{self, Operator, PatternKind as Syntax, Shape, Word};
use crate::types::PARAMETERS;
use crate::types::solver::sized;
use crate::types::{self, Head, Ty, instance};

/// Whether names bind references, and if so mutable ones.
type Mode = Option<bool>;

/// The variables of one whole pattern.
#[derive(Default)]
struct Bindings {
    /// All that any alternative declares; alternatives share them.
    declared: Vec<Id<Local>>,
    /// Those of the alternative that is being checked.
    current: Vec<Id<Local>>,
}

enum Resolved {
    Variant(usize),
    Constant(Expr),
}

fn is_rest(syntax: &ast::Pattern) -> bool {
    match syntax.kind {
        Syntax::Bind { inner: Some(inner), .. } => matches!(inner.kind, Syntax::Rest),
        _ => matches!(syntax.kind, Syntax::Rest),
    }
}

impl Checker {
    /// Checks a pattern and brings its variables into scope.
    pub(super) fn pattern(&mut self, syntax: &'static ast::Pattern, ty: Ty) -> Result<Pattern> {
        self.parameter(syntax, ty, self.locals.len())
    }

    /// Likewise, for names that must differ from the locals from `first` on.
    pub(super) fn parameter(
        &mut self,
        syntax: &'static ast::Pattern,
        ty: Ty,
        first: usize,
    ) -> Result<Pattern> {
        let mut bindings =
            Bindings { declared: Vec::new(), current: self.locals[first..].to_vec() };
        let checked = self.subpattern(syntax, ty, None, &mut bindings)?;
        self.locals.extend(bindings.declared);
        Ok(checked)
    }

    pub(super) fn bind_self(&mut self, ty: Ty, at: Position) -> Pattern {
        let local = Id::new(Local { name: "self", ty, at });
        self.locals.push(local);
        pattern(PatternKind::Bind { local, borrow: None, inner: None }, ty, at)
    }

    fn subpattern(
        &mut self,
        syntax: &'static ast::Pattern,
        ty: Ty,
        mode: Mode,
        bindings: &mut Bindings,
    ) -> Result<Pattern> {
        let (ty, at) = (self.known(ty)?, syntax.at);
        let kind = match (&syntax.kind, ty.head) {
            (Syntax::Wildcard, _) => PatternKind::Any,
            (Syntax::Rest, _) => bail!(MisplacedSyntax, at, "`..` cannot stand here"),
            (Syntax::Bind { mutable, name, inner }, _) => {
                let inner =
                    inner.map(|inner| self.subpattern(inner, ty, mode, bindings)).transpose()?;
                self.bind(*name, ty, mode.filter(|_| !mutable), inner, bindings)?
            }
            (Syntax::Or(alternatives), _) => self.alternatives(alternatives, ty, mode, bindings)?,
            (Syntax::Ref(mutable, inner), _) => {
                let pointee = self.fresh(at);
                self.demand(ty, pointee.reference(*mutable), at)?;
                PatternKind::Deref(self.subpattern(inner, pointee, None, bindings)?)
            }
            (_, Head::Ref(mutable)) => {
                let mode = Some(mutable && mode != Some(false));
                PatternKind::Deref(self.subpattern(syntax, ty.first(), mode, bindings)?)
            }
            (Syntax::Literal { negated, literal }, _) => {
                let value = self.literal(*literal, *negated, at);
                return self.constant_pattern(value, ty);
            }
            (Syntax::Range { low, high, inclusive }, _) => {
                self.range_pattern(*low, *high, *inclusive, ty, at)?
            }
            (Syntax::Tuple(parts), head) => {
                if head != Head::Tuple {
                    ensure!(
                        !ty.is_unknown() || !parts.iter().any(is_rest),
                        CannotInfer,
                        at,
                        "the tuple's length is not known"
                    );
                    let fields: Vec<_> = parts.iter().map(|part| self.fresh(part.at)).collect();
                    self.demand(ty, Head::Tuple.of(&fields), at)?;
                }
                self.positional(parts, ty.shallow(), 0, mode, bindings, at)?
            }
            (Syntax::Slice(parts), _) => self.slice_pattern(parts, ty, mode, bindings, at)?,
            (
                Syntax::Path(words)
                | Syntax::Positional(words, _)
                | Syntax::Named { path: words, .. },
                _,
            ) => match (self.pattern_path(words, ty)?, &syntax.kind) {
                (Resolved::Constant(value), Syntax::Path(_)) => {
                    return self.constant_pattern(value, ty);
                }
                (Resolved::Constant(_), _) => {
                    bail!(WrongKindOfName, at, "a constant has no fields to match")
                }
                (Resolved::Variant(index), _) => {
                    self.variant(syntax, ty.resolve(), index, mode, bindings)?
                }
            },
        };
        Ok(pattern(kind, ty, at))
    }

    fn bind(
        &mut self,
        name: Word,
        ty: Ty,
        borrow: Mode,
        inner: Option<Pattern>,
        bindings: &mut Bindings,
    ) -> Result<PatternKind> {
        let Word { text, at } = name;
        let ty = borrow.map_or(ty, |mutable| ty.reference(mutable));
        let repeated = bindings.current.iter().any(|local| local.name == text);
        ensure!(!repeated, InvalidPattern, at, "`{text}` is bound twice");
        let local =
            bindings.declared.iter().copied().find(|local| local.name == text).unwrap_or_else(
                || {
                    bindings.declared.push(Id::new(Local { name: text, ty, at }));
                    bindings.declared[bindings.declared.len() - 1]
                },
            );
        bindings.current.push(local);
        self.demand(local.ty, ty, at)?;
        self.solver.require(sized(ty), at)?;
        Ok(PatternKind::Bind { local, borrow, inner })
    }

    fn alternatives(
        &mut self,
        syntax: &'static [ast::Pattern],
        ty: Ty,
        mode: Mode,
        bindings: &mut Bindings,
    ) -> Result<PatternKind> {
        let (outer, mut checked, mut first) = (bindings.current.len(), Vec::new(), None);
        for alternative in syntax {
            bindings.current.truncate(outer);
            checked.push(self.subpattern(alternative, ty, mode, bindings)?);
            let mut names: Vec<_> =
                bindings.current[outer..].iter().map(|local| local.name).collect();
            names.sort_unstable();
            let same = *first.get_or_insert(names.clone()) == names;
            ensure!(
                same,
                InvalidPattern,
                alternative.at,
                "each alternative must bind the same names"
            );
        }
        Ok(PatternKind::Or(checked))
    }

    /// A variant of the matched type needs no prefix.
    fn pattern_path(&mut self, words: &[Word], ty: Ty) -> Result<Resolved> {
        let Word { text, at } = words[0];
        if let ([_], Some(index)) = (words, ty.as_data().and_then(|data| data.variant_index(text)))
        {
            return Ok(Resolved::Variant(index));
        }
        let path = self.path(path_expression(words));
        ensure!(
            path.is_ok() || !ty.is_unknown(),
            CannotInfer,
            at,
            "the matched type must be known for `{text}`"
        );
        let Some(path) = path? else {
            bail!(WrongKindOfName, at, "this cannot be matched against")
        };
        let generic = matches!(path.meaning, Meaning::Type(ty) if const_parameter(ty).is_some())
            || (matches!(path.meaning, Meaning::Definition(_))
                && path.prefix.iter().any(|it| it.has(PARAMETERS)));
        ensure!(!generic, InvalidPattern, at, "this constant depends on a generic parameter");
        if !path.is_limit && !matches!(path.meaning, Meaning::Definition(_)) {
            let (found, index) = self.constructor(path)?;
            return self.demand(ty, found, at).map(|()| Resolved::Variant(index));
        }
        let value = self.path_value(path, at)?;
        ensure!(!value.is_place(), WrongKindOfName, at, "a static cannot be matched against");
        Ok(Resolved::Constant(value))
    }

    fn variant(
        &mut self,
        syntax: &'static ast::Pattern,
        ty: Ty,
        index: usize,
        mode: Mode,
        bindings: &mut Bindings,
    ) -> Result<PatternKind> {
        let (data, at) = (ty.as_data().expect("a record or union"), syntax.at);
        let declared = data.variant(index);
        let name = declared.name.text;
        if ty.is_declared_linear() && mode.is_none() {
            let visible =
                (0..declared.fields.len()).all(|it| data.shows_field(it, self.scope.module));
            ensure!(
                visible,
                PrivateItem,
                at,
                "taking the linear `{name}` apart needs all its fields visible"
            );
        }
        match (&syntax.kind, declared.shape) {
            (Syntax::Path(_), Shape::Unit) => Ok(PatternKind::Variant(index, Vec::new())),
            (Syntax::Positional(_, parts), Shape::Positional) => {
                let visible =
                    (0..declared.fields.len()).all(|it| data.shows_field(it, self.scope.module));
                ensure!(visible, PrivateItem, at, "`{name}` has private fields");
                self.positional(parts, ty, index, mode, bindings, at)
            }
            (Syntax::Named { fields, rest, .. }, _) => {
                distinct(fields.iter().map(|field| field.0)).or_else(|error| {
                    bail!(InvalidPattern, error.at, "this field is matched twice")
                })?;
                let types = self.solver.fields(ty, index, at)?;
                let mut parts: Vec<_> =
                    types.iter().map(|&ty| pattern(PatternKind::Any, ty, at)).collect();
                for (word, part) in fields {
                    let field = self.named_field(ty, index, *word)?;
                    parts[field] = self.subpattern(part, types[field], mode, bindings)?;
                }
                let complete = *rest || fields.len() == types.len();
                ensure!(
                    complete,
                    InvalidPattern,
                    at,
                    "name every field of `{name}`, or end with `..`"
                );
                Ok(PatternKind::Variant(index, parts))
            }
            _ => bail!(InvalidPattern, at, "this pattern does not have the form of `{name}`"),
        }
    }

    fn positional(
        &mut self,
        parts: &'static [ast::Pattern],
        ty: Ty,
        variant: usize,
        mode: Mode,
        bindings: &mut Bindings,
        at: Position,
    ) -> Result<PatternKind> {
        let types = self.solver.fields(ty, variant, at)?;
        let rest = parts.iter().position(|part| matches!(part.kind, Syntax::Rest));
        let (count, written) = (types.len(), parts.len() - usize::from(rest.is_some()));
        let fits = written == count || (rest.is_some() && written < count);
        ensure!(
            fits,
            InvalidPattern,
            at,
            "this pattern has {written} field(s), but the value has {count}"
        );
        let fields = types.into_iter().enumerate().map(|(index, ty)| match rest {
            Some(rest) if index >= rest + count - written => {
                self.subpattern(&parts[parts.len() + index - count], ty, mode, bindings)
            }
            Some(rest) if index >= rest => Ok(pattern(PatternKind::Any, ty, parts[rest].at)),
            _ => self.subpattern(&parts[index], ty, mode, bindings),
        });
        Ok(PatternKind::Variant(variant, fields.collect::<Result<_>>()?))
    }

    fn slice_pattern(
        &mut self,
        parts: &'static [ast::Pattern],
        ty: Ty,
        mode: Mode,
        bindings: &mut Bindings,
        at: Position,
    ) -> Result<PatternKind> {
        let split = parts.iter().position(is_rest);
        if ty.is_unknown() && split.is_none() {
            let element = self.fresh(at);
            self.demand(ty, types::array(element, parts.len()), at)?;
        }
        let (ty, written) = (self.decided(ty, at)?, parts.len() - usize::from(split.is_some()));
        let middle = match ty.head {
            Head::Slice => ty,
            Head::Array => {
                let left =
                    ty.last().as_constant().and_then(|it| (it as usize).checked_sub(written));
                let Some(left) = left.filter(|&left| left == 0 || split.is_some()) else {
                    bail!(InvalidPattern, at, "this pattern does not have the length of `{ty}`");
                };
                types::array(ty.first(), left)
            }
            _ => bail!(TypeMismatch, at, "expected `{ty}`, found a slice pattern"),
        };
        let (mut before, mut rest, mut after) = (Vec::new(), None, Vec::new());
        for (index, part) in parts.iter().enumerate() {
            if Some(index) != split {
                let checked = self.subpattern(part, ty.first(), mode, bindings)?;
                if rest.is_some() { &mut after } else { &mut before }.push(checked);
            } else if let Syntax::Bind { mutable, name, .. } = part.kind {
                let kind = self.bind(name, middle, mode.filter(|_| !mutable), None, bindings)?;
                rest = Some(pattern(kind, middle, part.at));
            } else {
                rest = Some(pattern(PatternKind::Any, middle, part.at));
            }
        }
        Ok(PatternKind::Slice { before, rest, after })
    }

    fn range_pattern(
        &mut self,
        low: Option<&'static ast::Pattern>,
        high: Option<&'static ast::Pattern>,
        inclusive: bool,
        ty: Ty,
        at: Position,
    ) -> Result<PatternKind> {
        let mut limit = |syntax| {
            let checked = self.subpattern(syntax, ty, None, &mut Bindings::default())?;
            match checked.kind {
                PatternKind::Range(Some(value), _) if checked.ty() != types::bool() => {
                    Ok((value, None))
                }
                PatternKind::Float(ref tests) => Ok((0, Some(tests[0].1))),
                _ => bail!(TypeMismatch, at, "a range matches only numbers and characters"),
            }
        };
        let (low, high) = (low.map(&mut limit).transpose()?, high.map(&mut limit).transpose()?);
        let below = if inclusive { Operator::Le } else { Operator::Lt };
        let tests = [(Operator::Ge, low), (below, high)].into_iter();
        let tests: Vec<_> = tests.filter_map(|(test, limit)| Some((test, limit?.1?))).collect();
        if !tests.is_empty() {
            return Ok(PatternKind::Float(tests));
        }
        let (low, high) = (low.map(|it| it.0), high.map(|it| it.0 - i128::from(!inclusive)));
        let least = low.or(ty.shallow().as_int().map(|int| int.min()));
        let least = least.or((ty.shallow().head == Head::Char).then_some(0));
        ensure!(
            least.zip(high).is_none_or(|(low, high)| low <= high),
            InvalidPattern,
            at,
            "this range is empty"
        );
        Ok(PatternKind::Range(low, high))
    }

    /// The pattern for a literal or constant; `ty` is what is matched, without its references.
    fn constant_pattern(&mut self, value: Expr, ty: Ty) -> Result<Pattern> {
        let (found, at) = (self.known(value.ty())?, value.at);
        let (keeps_references, inner) = (ty.is_unknown(), found.without_references());
        let bytes = matches!(value.kind, Kind::Text(_))
            && inner.head == Head::Array
            && ty.head == Head::Slice;
        let inner = if bytes { Head::Slice.of(&[types::u8()]) } else { inner };
        self.demand(ty, if keeps_references { found } else { inner }, at)?;
        let mut checked = match value.kind {
            Kind::Int(number) => pattern(PatternKind::Range(Some(number), Some(number)), ty, at),
            Kind::Float { .. } => pattern(PatternKind::Float(vec![(Operator::Eq, value)]), ty, at),
            _ => value_pattern(constant::evaluate(value, &[])?, found, at)?,
        };
        while let (PatternKind::Deref(inner), false) = (&checked.kind, keeps_references) {
            checked = inner;
        }
        Ok(match &checked.kind {
            PatternKind::Slice { before, .. } if bytes => pattern(
                PatternKind::Slice { before: before.clone(), rest: None, after: vec![] },
                ty,
                at,
            ),
            _ => checked,
        })
    }
}

fn value_pattern(value: Value, ty: Ty, at: Position) -> Result<Pattern> {
    let kind = match (value, ty.head) {
        (Value::Int(number), Head::Int(_) | Head::Bool | Head::Char) => {
            PatternKind::Range(Some(number), Some(number))
        }
        (Value::Float(number), _) if !number.is_nan() => {
            let kind = Kind::Float { digits: leak(number.to_string()), negated: false };
            PatternKind::Float(vec![(Operator::Eq, node(kind, ty, at))])
        }
        (Value::Ref(pointee, _), Head::Ref(_)) => {
            PatternKind::Deref(value_pattern(*pointee, ty.first(), at)?)
        }
        (Value::Bytes(text), Head::Str) => PatternKind::Text(text),
        (_, Head::Array | Head::Slice) => {
            let elements =
                (0..value.length()).map(|index| value_pattern(value.part(index), ty.first(), at));
            PatternKind::Slice {
                before: elements.collect::<Result<_>>()?,
                rest: None,
                after: vec![],
            }
        }
        (Value::Parts(variant, parts), Head::Data(_) | Head::Tuple) => {
            let fields = parts.iter().zip(instance::fields(ty, variant, at)?);
            let fields = fields.map(|(&part, &ty)| value_pattern(part, ty, at));
            PatternKind::Variant(variant, fields.collect::<Result<_>>()?)
        }
        _ => bail!(InvalidPattern, at, "this constant of type `{ty}` cannot be matched against"),
    };
    Ok(pattern(kind, ty, at))
}
