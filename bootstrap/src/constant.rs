//! Folds constant expressions, straight from the typed tree.

use std::cell::RefCell;

use crate::check;
use crate::check::tree::{Expr, Kind, Local, PatternKind, Step};
use crate::diagnostic::{Code, Result, error};
use crate::items::Definition;
use crate::source::Position;
use crate::support::{Id, Map, leak};
use crate::syntax::ast::Operator;
use crate::types::instance::{self, Target};
use crate::types::layout::layout;
use crate::types::solver::MAX_DEPTH;
use crate::types::{Head, Int, PARAMETERS, Ty, VARIABLES};

#[derive(Clone, Copy)]
pub enum Value {
    /// Also a `bool`, a `char` or an address.
    Int(i128),
    Float(f64),
    /// A record, variant, tuple or array.
    Parts(usize, &'static [Value]),
    /// A `str` or an array of bytes.
    Bytes(&'static [u8]),
    Repeat(&'static Value, usize),
    /// A reference, with the type of what it refers to before any conversion.
    Ref(&'static Value, Ty),
    /// The place of a static. Only its address is constant.
    Static(Id<Definition>),
    /// A function item or closure, or a pointer to one.
    Function(Ty),
    Undefined,
}

impl Value {
    pub fn length(self) -> usize {
        match self {
            Value::Parts(_, parts) => parts.len(),
            Value::Bytes(bytes) => bytes.len(),
            Value::Repeat(_, count) => count,
            _ => 0,
        }
    }

    pub fn part(self, index: usize) -> Value {
        match self {
            Value::Parts(_, parts) => parts[index],
            Value::Bytes(bytes) => Value::Int(bytes[index].into()),
            Value::Repeat(value, _) => *value,
            _ => Value::Undefined,
        }
    }
}

thread_local! {
    static VALUES: RefCell<Map<Ty, Value>> = RefCell::default();
    /// The constants and calls that are being folded.
    static ACTIVE: RefCell<Vec<Ty>> = RefCell::default();
}

struct Folder<'a> {
    arguments: &'a [Ty],
    locals: Vec<(Id<Local>, Value)>,
}

/// `arguments` replace the generic parameters.
pub fn evaluate(expr: Expr, arguments: &[Ty]) -> Result<Value> {
    Folder { arguments, locals: Vec::new() }.value(expr)
}

/// The value of a constant or static, given as `Head::Function` with concrete arguments.
pub fn value_of(named: Ty, at: Position) -> Result<Value> {
    instance::memoized(&VALUES, named, || call(named, Vec::new(), at))
}

fn not_constant<T>(at: Position) -> Result<T> {
    bail!(NotConstant, at, "osier0 cannot run this at compile time; use `osier`")
}

fn call(named: Ty, values: Vec<Value>, at: Position) -> Result<Value> {
    let Head::Function(definition) = named.head else { return not_constant(at) };
    let Target::Direct(named) = instance::target(definition, named.arguments, at)? else {
        return not_constant(at);
    };
    let Head::Function(definition) = named.head else { unreachable!() };
    let (name, is_std) = (definition.name.text, definition.scope.module.is_std);
    match (name, &values[..]) {
        _ if definition.function().is_none()
            || definition.has_attribute("foldable") && definition.has_body() => {}
        ("len", [Value::Ref(value, _)])
            if is_std
                && matches!(
                    signature_subject(named, at)?.head,
                    Head::Str | Head::Slice | Head::Array
                ) =>
        {
            return Ok(Value::Int(value.length() as i128));
        }
        _ if !definition.has_attribute("intrinsic") => return not_constant(at),
        ("size_of", _) => return Ok(Value::Int(layout(named.first(), at)?.size.into())),
        ("align_of", _) => return Ok(Value::Int(layout(named.first(), at)?.align.into())),
        ("uninit", _) => return Ok(Value::Undefined),
        ("pointer_from_address", &[address]) => return Ok(address),
        _ => return not_constant(at),
    }
    let cyclic =
        ACTIVE.with_borrow(|active| active.contains(&named) || active.len() > MAX_DEPTH * 40);
    ensure!(!cyclic, ConstantCycle, definition.name.at, "`{name}` is defined in terms of itself");
    let body = &check::definition(definition)?.tree;
    let mut folder = Folder { arguments: named.arguments, locals: Vec::new() };
    for (parameter, value) in body.parameters.iter().zip(values) {
        let PatternKind::Bind { local, .. } = parameter.kind else { return not_constant(at) };
        folder.locals.push((local, value));
    }
    ACTIVE.with_borrow_mut(|active| active.push(named));
    let value = folder.value(body.value);
    ACTIVE.with_borrow_mut(Vec::pop);
    value
}

fn signature_subject(method: Ty, at: Position) -> Result<Ty> {
    Ok(instance::signature(method, at)?.first().without_references())
}

impl Folder<'_> {
    fn concrete(&self, ty: Ty, at: Position) -> Result<Ty> {
        let ty = ty.resolve().substitute(self.arguments);
        ensure!(
            !ty.has(PARAMETERS | VARIABLES),
            NotConstant,
            at,
            "this depends on a generic parameter"
        );
        instance::concrete(ty, &[], at)
    }

    fn value(&self, expr: Expr) -> Result<Value> {
        match self.place(expr)? {
            Value::Static(_) => bail!(NotConstant, expr.at, "a constant cannot read a static"),
            value => Ok(value),
        }
    }

    fn integer(&self, expr: Expr) -> Result<i128> {
        if let Value::Int(value) = self.value(expr)? { Ok(value) } else { not_constant(expr.at) }
    }

    fn place(&self, expr: Expr) -> Result<Value> {
        let at = expr.at;
        let ty = self.concrete(expr.ty(), at)?;
        Ok(match &expr.kind {
            Kind::Int(value) => Value::Int(*value),
            Kind::Float { digits, negated } => Value::Float(float_literal(digits, *negated, ty)),
            Kind::Text(bytes) => Value::Ref(leak(Value::Bytes(bytes)), ty.first()),
            Kind::Item | Kind::Closure => Value::Function(ty),
            Kind::Constant(named) => value_of(self.concrete(*named, at)?, at)?,
            Kind::ConstParameter(parameter) => {
                Value::Int(self.concrete(*parameter, at)?.as_constant().expect("a constant"))
            }
            Kind::Limit(owner, name) => {
                let int = self.concrete(*owner, at)?.as_int().expect("an integer type");
                Value::Int(match *name {
                    "MIN" => int.min(),
                    "MAX" => int.max(),
                    _ => int.bits.into(),
                })
            }
            Kind::Local(local) => match self.locals.iter().find(|known| known.0 == *local) {
                Some(&(_, value)) => value,
                None => return not_constant(at),
            },
            Kind::Static(definition) => Value::Static(*definition),
            Kind::Field(base, index) => self.value(base)?.part(*index),
            Kind::Deref(Step::Slice, base) => self.place(base)?,
            Kind::Convert(base) | Kind::Labelled(_, base) => self.value(base)?,
            Kind::Deref(Step::BuiltIn, base) => match self.value(base)? {
                Value::Ref(pointee, _) => *pointee,
                _ => return not_constant(at),
            },
            Kind::Index { base, index, overloaded: false, .. } => {
                let (items, index) = (self.value(base)?, self.integer(index)?);
                let inside = (0..items.length() as i128).contains(&index);
                ensure!(inside, ConstantPanic, at, "the index {index} is out of bounds");
                items.part(index as usize)
            }
            Kind::Borrow(false, value) => match value.kind {
                Kind::Deref(Step::BuiltIn, reference) if reference.ty().is_reference() => {
                    self.value(reference)?
                }
                _ => {
                    // Constant memory is read-only, so only a static may hold a cell.
                    let pointee = self.place(value)?;
                    let fixed = matches!(pointee, Value::Static(_))
                        || !instance::holds_cell(ty.first(), at)?;
                    ensure!(
                        fixed,
                        NotConstant,
                        at,
                        "a constant cannot borrow a value that can change"
                    );
                    let sized = if let Kind::Deref(Step::Slice, array) = value.kind {
                        array
                    } else {
                        value
                    };
                    Value::Ref(leak(pointee), self.concrete(sized.ty(), at)?)
                }
            },
            Kind::Negate(value) => match self.value(value)? {
                Value::Float(value) => Value::Float(-value),
                _ => fit(Some(-self.integer(value)?), ty, at)?,
            },
            Kind::Not(value) => {
                let value = self.integer(value)?;
                Value::Int(ty.as_int().map_or(1 - value, |int| int.wrap(!value)))
            }
            Kind::Binary(operator @ (Operator::And | Operator::Or), left, right) => {
                let decided = i128::from(*operator == Operator::Or);
                Value::Int(if self.integer(left)? == decided {
                    decided
                } else {
                    self.integer(right)?
                })
            }
            Kind::Binary(operator, left, right) => {
                binary(*operator, self.value(left)?, self.value(right)?, ty, at)?
            }
            Kind::Cast { wrapping, value } => cast(self.value(value)?, *wrapping, ty, at)?,
            Kind::Discriminant(value) => {
                match (self.value(value)?, self.concrete(value.ty(), at)?.head) {
                    (Value::Parts(variant, _), Head::Data(data)) => {
                        Value::Int(data.discriminants()?[variant])
                    }
                    _ => return not_constant(at),
                }
            }
            Kind::Construct { variant, fields, base } => {
                let mut parts = vec![Value::Undefined; fields.len()];
                if let Some(base) = base.map(|base| self.value(base)).transpose()? {
                    parts = (0..base.length()).map(|index| base.part(index)).collect();
                }
                for &(index, field) in fields {
                    parts[index] = self.value(field)?;
                }
                Value::Parts(*variant, parts.leak())
            }
            Kind::Repeat(value) => {
                layout(ty, at)?;
                Value::Repeat(
                    leak(self.value(value)?),
                    ty.last().as_constant().unwrap_or(0) as usize,
                )
            }
            Kind::Call(callee, arguments) => {
                let values = arguments.iter().map(|argument| self.value(argument));
                call(self.concrete(*callee, at)?, values.collect::<Result<_>>()?, at)?
            }
            Kind::Block(statements, tail) if statements.is_empty() => self.optional(*tail)?,
            Kind::If(test, then, _) if self.integer(test)? != 0 => self.value(then)?,
            Kind::If(_, _, otherwise) => self.optional(*otherwise)?,
            _ => return not_constant(at),
        })
    }

    fn optional(&self, expr: Option<Expr>) -> Result<Value> {
        expr.map_or(Ok(Value::Parts(0, &[])), |expr| self.value(expr))
    }
}

/// The digits are rounded once, to the type itself.
pub fn float_literal(digits: &str, negated: bool, ty: Ty) -> f64 {
    let value = if ty.head == Head::Float(32) {
        digits.parse::<f32>().map(f64::from)
    } else {
        digits.parse()
    };
    value.expect("the lexer checks the digits") * if negated { -1.0 } else { 1.0 }
}

fn round(value: f64, ty: Ty) -> Value {
    Value::Float(if ty.head == Head::Float(32) { (value as f32).into() } else { value })
}

fn fit(value: Option<i128>, ty: Ty, at: Position) -> Result<Value> {
    let fitting = value.filter(|&value| ty.as_int().is_none_or(|int| int.holds(value)));
    let message = || format!("this has no value of type `{ty}`: it would panic");
    fitting.map(Value::Int).ok_or_else(|| error(Code::ConstantPanic, at, message()))
}

fn compare<T: PartialOrd>(operator: Operator, left: T, right: T) -> Value {
    let holds = match operator {
        Operator::Eq => left == right,
        Operator::Ne => left != right,
        Operator::Lt => left < right,
        Operator::Le => left <= right,
        Operator::Gt => left > right,
        _ => left >= right,
    };
    Value::Int(holds.into())
}

fn binary(operator: Operator, left: Value, right: Value, ty: Ty, at: Position) -> Result<Value> {
    use Operator::*;
    let (left, right) = match (left, right) {
        (Value::Int(left), Value::Int(right)) if operator.compares() => {
            return Ok(compare(operator, left, right));
        }
        (Value::Int(left), Value::Int(right)) => (left, right),
        (Value::Float(left), Value::Float(right)) => {
            return Ok(match operator {
                Add => round(left + right, ty),
                Sub => round(left - right, ty),
                Mul => round(left * right, ty),
                Div => round(left / right, ty),
                Rem => round(left % right, ty),
                _ => compare(operator, left, right),
            });
        }
        _ => return not_constant(at),
    };
    let int = ty.as_int().unwrap_or(Int { signed: false, bits: 1 });
    let count = u32::try_from(right).ok().filter(|&count| count < int.bits);
    let value = match operator {
        Add => Some(left + right),
        Sub => Some(left - right),
        Mul => left.checked_mul(right),
        Div => left.checked_div(right),
        Rem => {
            left.checked_div(right).filter(|&quotient| int.holds(quotient)).map(|_| left % right)
        }
        WrapAdd => Some(int.wrap(left + right)),
        WrapSub => Some(int.wrap(left - right)),
        WrapMul => Some(int.wrap(left.wrapping_mul(right))),
        BitAnd => Some(left & right),
        BitOr => Some(left | right),
        BitXor => Some(left ^ right),
        Shl => count.map(|count| int.wrap(left << count)),
        _ => count.map(|count| left >> count),
    };
    fit(value, ty, at)
}

fn cast(value: Value, wrapping: bool, ty: Ty, at: Position) -> Result<Value> {
    match (value, ty.head) {
        (Value::Int(value), Head::Int(int)) if wrapping => Ok(Value::Int(int.wrap(value))),
        (Value::Int(value), Head::Float(32)) => Ok(Value::Float((value as f32).into())),
        (Value::Int(value), Head::Float(_)) => Ok(Value::Float(value as f64)),
        (Value::Int(value), _) => fit(Some(value), ty, at),
        (Value::Float(value), Head::Int(_)) => {
            fit((!value.is_nan()).then_some(value as i128), ty, at)
        }
        (Value::Float(value), _) => Ok(round(value, ty)),
        _ => Ok(value),
    }
}
