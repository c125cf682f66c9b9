//! The dispatch over expressions, and those that build or take apart values.

use super::control::Join;
use super::path::construct;
use super::tree::{Expr, Kind, Piece, node};
use super::{Checker, Expect};
use crate::diagnostic::Result;
use crate::items::declare::distinct;
use crate::items::lang;
use crate::source::Position;
use crate::syntax::ast::{self, Child, ExprKind, Literal, Word};
use crate::types::{self, Head, Number, Ty};

impl Checker {
    pub(super) fn expression(
        &mut self,
        syntax: &'static ast::Expr,
        expect: Expect,
    ) -> Result<Expr> {
        let at = syntax.at;
        if let ExprKind::Match(..)
        | ExprKind::Loop(_)
        | ExprKind::While(..)
        | ExprKind::For(..)
        | ExprKind::Label(..) = syntax.kind
        {
            self.refuse_in_constant(at)?;
        }
        if let Some(path) = self.path(syntax)? {
            return self.path_value(path, at);
        }
        match &syntax.kind {
            ExprKind::Name(word) => {
                let local =
                    *self.locals.iter().rfind(|it| it.name == word.text).expect("not a path");
                Ok(node(Kind::Local(local), local.ty, at))
            }
            ExprKind::Literal(literal) => Ok(self.literal(*literal, false, at)),
            ExprKind::Format(pieces) => self.format(pieces, at),
            ExprKind::Member(base, word) => self.field(base, *word),
            ExprKind::Call(callee, arguments) => self.call(callee, arguments, expect, at),
            ExprKind::Index(base, index) => self.index(base, index, at),
            ExprKind::Try(value) => self.propagate(value, at),
            ExprKind::Tuple(values) => self.tuple(values, expect, at),
            ExprKind::Array(values) => self.array(values, expect, at),
            ExprKind::Repeat(value, count) => self.repeat(value, count, expect, at),
            ExprKind::Record { path, fields, rest } => self.record(path, fields, *rest, expect),
            ExprKind::Prefix(prefix, operand) => self.prefix(*prefix, operand, expect, at),
            ExprKind::Binary(operator, left, right) => self.binary(*operator, left, right, at),
            ExprKind::Assign(None, place, value) => self.assign(place, value, at),
            ExprKind::Assign(Some(operator), place, value) => {
                self.update(*operator, place, value, at)
            }
            ExprKind::Cast { wrapping, value, target } => self.cast(*wrapping, value, *target, at),
            ExprKind::Range { start, end, inclusive } => {
                self.range(*start, *end, *inclusive, expect, at)
            }
            ExprKind::Closure(closure) => self.closure(closure, expect, at),
            ExprKind::Block(block) => self.block(block, expect),
            ExprKind::Unsafe(block) => {
                self.scope.module.require_unsafe(at)?;
                let outer = std::mem::replace(&mut self.in_unsafe, true);
                let value = self.block(block, expect);
                self.in_unsafe = outer;
                value
            }
            ExprKind::If(test, then, otherwise) => {
                self.conditional(test, then, *otherwise, expect, at)
            }
            ExprKind::Match(value, arms) => self.match_arms(value, arms, expect, at),
            ExprKind::Loop(_) | ExprKind::While(..) | ExprKind::For(..) => {
                self.labelled(None, syntax, expect)
            }
            ExprKind::Label(label, inner) => self.labelled(Some(label.text), inner, expect),
            ExprKind::Break(label, value) => self.break_to(*label, *value, at),
            ExprKind::Continue(label) => self.continue_at(*label, at),
            ExprKind::Return(value) => self.return_value(*value, at),
            ExprKind::Underscore => bail!(MisplacedSyntax, at, "`_` is not a value"),
            ExprKind::Is(..) => bail!(MisplacedSyntax, at, "`let` cannot stand here"),
            ExprKind::Apply(..) | ExprKind::Qualified(..) => {
                bail!(GenericArgumentCount, at, "this takes no generic arguments")
            }
            ExprKind::Comptime(_) => {
                bail!(ComptimeUnsupported, at, "osier0 has no `comptime`; use `osier`")
            }
            ExprKind::Macro(_) | ExprKind::Quote(_) => {
                bail!(ComptimeUnsupported, at, "osier0 has no macros; use `osier`")
            }
            ExprKind::TypeValue(_) => {
                bail!(ComptimeUnsupported, at, "osier0 has no type values; use `osier`")
            }
        }
    }

    pub(super) fn literal(&mut self, literal: Literal, negated: bool, at: Position) -> Expr {
        let mut number = |suffix: Option<&str>, number| {
            suffix
                .and_then(types::primitive)
                .unwrap_or_else(|| self.track(types::variable(Some(number)), at))
        };
        let (kind, ty) = match literal {
            Literal::Int(value, suffix) => {
                let value = if negated { -i128::from(value) } else { value.into() };
                (Kind::Int(value), number(suffix, Number::Integer))
            }
            Literal::Float(digits, suffix) => {
                (Kind::Float { digits, negated }, number(suffix, Number::Float))
            }
            Literal::Char(letter) => (Kind::Int(u32::from(letter).into()), Head::Char.alone()),
            Literal::Bool(value) => (Kind::Int(value.into()), types::bool()),
            Literal::String(text) => (Kind::Text(text), Head::Str.alone().reference(false)),
            Literal::Bytes(text) => {
                (Kind::Text(text), types::array(types::u8(), text.len()).reference(false))
            }
        };
        let value = node(kind, ty, at);
        if let Literal::Int(..) | Literal::Float(..) = literal {
            self.later(move |_| check_range(value, negated));
        }
        value
    }

    fn format(&mut self, syntax: &'static [ast::Piece], at: Position) -> Result<Expr> {
        let mut pieces = Vec::new();
        for piece in syntax {
            pieces.push(match *piece {
                ast::Piece::Text(text) => {
                    Piece::Text(self.literal(Literal::String(text), false, at))
                }
                ast::Piece::Hole(ref value, spec) => {
                    let value = self.infer(value)?;
                    let value = self.strip(value)?;
                    self.solver.require(lang::goal("Show", &[value.ty()]), value.at)?;
                    let spec = spec.filter(|spec| !spec.text.is_empty());
                    Piece::Hole(
                        value.borrow(false),
                        spec.map(|it| self.spec(it, value)).transpose()?,
                    )
                }
            });
        }
        Ok(node(Kind::Format(pieces), lang::ty("String", &[]), at))
    }

    fn spec(&mut self, spec: &'static ast::Spec, value: Expr) -> Result<Expr> {
        let (ty, at, style) = (lang::ty("Format", &[]), value.at, char::from(spec.style));
        self.later(move |checker| {
            let wanted = if style == 'e' { Number::Float } else { Number::Integer };
            let fits = style == '\0'
                || checker.solver.number(value.ty().without_references()) == Some(wanted);
            ensure!(fits, InvalidOperand, at, "`{}` has no format `{style}`", value.ty());
            Ok(())
        });
        let numbers = [
            u32::from(spec.fill).into(),
            spec.align.into(),
            spec.zero.into(),
            spec.width,
            spec.precision,
            spec.style.into(),
        ];
        let names = ["fill", "align", "zero", "width", "precision", "style"];
        let field = |name: &str, ty| {
            let index = names.iter().position(|&it| it == name).expect("a field of `Format`");
            Ok(node(Kind::Int(numbers[index].into()), ty, at))
        };
        self.lang_record(ty, at, |_, name, ty| field(name, ty))
    }

    /// Builds a record of `std`, asking for each field by its name and type.
    fn lang_record(
        &mut self,
        ty: Ty,
        at: Position,
        mut field: impl FnMut(&mut Self, &str, Ty) -> Result<Expr>,
    ) -> Result<Expr> {
        let data = ty.as_data().expect("a record");
        let types = self.solver.fields(ty, 0, at)?.into_iter().enumerate();
        let fields = types.map(|(index, ty)| field(self, &data.field_name(0, index), ty));
        Ok(construct(ty, 0, fields.collect::<Result<_>>()?, at))
    }

    fn range(
        &mut self,
        start: Option<Child>,
        end: Option<Child>,
        inclusive: bool,
        expect: Expect,
        at: Position,
    ) -> Result<Expr> {
        let name = match (start, end, inclusive) {
            (None, None, _) => return Ok(construct(lang::ty("RangeFull", &[]), 0, Vec::new(), at)),
            (Some(_), None, _) => "RangeFrom",
            (None, Some(_), false) => "RangeTo",
            (None, Some(_), true) => "RangeToInclusive",
            (Some(_), Some(_), false) => "Range",
            (Some(_), Some(_), true) => "RangeInclusive",
        };
        let ty = lang::ty(name, &[self.fresh(at)]);
        self.anticipate(ty, expect, &[])?;
        self.lang_record(ty, at, |checker, name, ty| {
            let Some(limit) = start.filter(|_| name == "start").or(end.filter(|_| name == "end"))
            else {
                return Ok(checker.literal(Literal::Bool(false), false, at));
            };
            let mut value = checker.check(limit, Expect::Type(ty))?;
            let inner = checker.known(value.ty())?.without_references();
            if checker.is_primitive(inner) {
                value = checker.strip(value)?;
            }
            checker.convert(value, ty)
        })
    }

    fn field(&mut self, base: Child, Word { text, at }: Word) -> Result<Expr> {
        let base = self.infer(base)?;
        let start = self.decided(base.ty(), base.at)?;
        let (chain, mut hidden) = (self.chain(start, at)?, false);
        for (count, ty) in chain.types() {
            let index = match ty.head {
                Head::Tuple => text.parse().ok().filter(|&index| index < ty.arguments.len()),
                Head::Data(data) if !data.is_union => data.field_index(0, text).filter(|&index| {
                    // The pointer of a box never hides a field of what it holds.
                    let visible = data.shows_field(index, self.scope.module);
                    hidden |= !visible && !ty.is("Box");
                    visible
                }),
                _ => None,
            };
            if let Some(index) = index {
                let field = self.solver.fields(ty, 0, at)?[index];
                return Ok(node(Kind::Field(chain.apply(base, count), index), field, base.at));
            }
        }
        ensure!(!hidden, PrivateItem, at, "the field `{text}` of `{start}` is private");
        bail!(UnknownField, at, "`{start}` has no field `{text}`")
    }

    /// The index of a field that a literal or pattern names.
    pub(super) fn named_field(
        &self,
        ty: Ty,
        variant: usize,
        Word { text, at }: Word,
    ) -> Result<usize> {
        let data = ty.as_data().expect("a record or union");
        let Some(index) = data.field_index(variant, text) else {
            bail!(UnknownField, at, "`{}` has no field `{text}`", data.variant(variant).name.text);
        };
        let visible = data.shows_field(index, self.scope.module);
        ensure!(visible, PrivateItem, at, "the field `{text}` of `{ty}` is private");
        Ok(index)
    }

    fn record(
        &mut self,
        path: Child,
        written: &'static [(Word, ast::Expr)],
        rest: Option<Option<Child>>,
        expect: Expect,
    ) -> Result<Expr> {
        let at = path.at;
        let Some(path) = self.path(path)? else {
            bail!(WrongKindOfName, at, "this is not a record")
        };
        let (ty, variant) = self.constructor(path)?;
        let data = ty.as_data().expect("a constructor's type");
        self.anticipate(ty, expect, ty.arguments)?;
        distinct(written.iter().map(|field| field.0))?;
        let (types, mut fields) = (self.solver.fields(ty, variant, at)?, Vec::new());
        for (word, value) in written {
            let index = self.named_field(ty, variant, *word)?;
            fields.push((index, self.expect(value, types[index])?));
        }
        let base = match rest {
            Some(Some(base)) if !data.is_union => {
                let base = self.check(base, Expect::Hint(ty))?;
                let base = self.strip(base)?;
                self.demand(ty, base.ty(), base.at)?;
                Some(base)
            }
            Some(_) => {
                bail!(MisplacedSyntax, at, "`..` needs a record to take the other fields from")
            }
            None => None,
        };
        for index in (0..types.len()).filter(|&index| fields.iter().all(|field| field.0 != index)) {
            let text = data.field_name(variant, index).leak();
            ensure!(base.is_some(), MissingField, at, "the field `{text}` is missing");
            self.named_field(ty, variant, Word { text, at })?;
        }
        Ok(node(Kind::Construct { variant, fields, base }, ty, at))
    }

    fn tuple(
        &mut self,
        syntax: &'static [ast::Expr],
        expect: Expect,
        at: Position,
    ) -> Result<Expr> {
        let wanted = expect.ty().map(Ty::without_references);
        let wanted =
            wanted.filter(|ty| ty.head == Head::Tuple && ty.arguments.len() == syntax.len());
        let mut values = Vec::new();
        for (index, value) in syntax.iter().enumerate() {
            let ty = wanted.map_or_else(|| self.fresh(value.at), |ty| ty.arguments[index]);
            values.push(self.expect(value, ty)?);
        }
        let types: Vec<_> = values.iter().map(|value| value.ty()).collect();
        Ok(construct(Head::Tuple.of(&types), 0, values, at))
    }

    /// How the elements of an array literal come to one type.
    fn elements(&mut self, expect: Expect) -> Join {
        let (Expect::Hint(ty) | Expect::Type(ty)) = expect else { return Join::new(expect) };
        let unsizing = self.unsizing.iter().find(|(open, _)| open.shallow() == ty.shallow());
        let ty = unsizing.map_or(ty, |pair| pair.1).without_references();
        let sequence = matches!(ty.head, Head::Array | Head::Slice);
        Join::new(if sequence { Expect::Type(ty.first()) } else { Expect::Nothing })
    }

    fn array(
        &mut self,
        syntax: &'static [ast::Expr],
        expect: Expect,
        at: Position,
    ) -> Result<Expr> {
        let mut join = self.elements(expect);
        let values = syntax.iter().map(|value| self.branch(&mut join, value));
        let values: Vec<_> = values.collect::<Result<_>>()?;
        let element = join.ty.unwrap_or_else(|| self.fresh(at));
        let diverging = |value: Expr| value.ty().head == Head::Never;
        let values = values.into_iter().map(|it| {
            if diverging(it) { self.convert(it, element) } else { self.rejoin(join, it) }
        });
        Ok(construct(types::array(element, syntax.len()), 0, values.collect::<Result<_>>()?, at))
    }

    fn repeat(&mut self, value: Child, count: Child, expect: Expect, at: Position) -> Result<Expr> {
        let mut join = self.elements(expect);
        let value = self.branch(&mut join, value)?;
        if let ExprKind::Name(word) = count.kind {
            let variable = self.locals.iter().any(|local| local.name == word.text);
            ensure!(!variable, NotConstant, count.at, "a variable cannot be an array's length");
        }
        let length = self.resolver().length(count)?;
        if !matches!(value.kind, Kind::Constant(_)) && length.as_constant() != Some(1) {
            self.solver.require(lang::goal("Copy", &[value.ty()]), value.at)?;
        }
        Ok(node(Kind::Repeat(value), self.track(Head::Array.of(&[value.ty(), length]), at), at))
    }
}

fn check_range(literal: Expr, negated: bool) -> Result<()> {
    let (ty, at) = (literal.ty(), literal.at);
    let fits = match (&literal.kind, ty.head) {
        (Kind::Int(value), Head::Int(int)) => {
            ensure!(int.signed || !negated, InvalidOperand, at, "`{ty}` cannot be negated");
            int.holds(*value)
        }
        // A literal of an `Integer` parameter must fit every integer type.
        (Kind::Int(value), _) => (0..=127).contains(value),
        (Kind::Float { digits, .. }, Head::Float(64)) => digits.parse().is_ok_and(f64::is_finite),
        (Kind::Float { digits, .. }, _) => digits.parse().is_ok_and(f32::is_finite),
        _ => true,
    };
    ensure!(fits, LiteralOutOfRange, at, "this number does not fit `{ty}`");
    Ok(())
}
