//! The types of generated programs. Each implements `Clone`, `Eq`, `Ord` and `Show`.
use std::fmt;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq)]
pub struct Integer {
    pub is_signed: bool,
    pub bits: u32,
}

pub const U8: Type = Type::Integer(Integer { is_signed: false, bits: 8 });
pub const U64: Type = Type::Integer(Integer { is_signed: false, bits: 64 });
pub const I64: Type = Type::Integer(Integer { is_signed: true, bits: 64 });

#[derive(Clone, PartialEq)]
pub enum Type {
    Integer(Integer),
    Float(u32),
    Bool,
    Char,
    Noisy,
    Text,
    /// The `T` of a generic function.
    Parameter,
    Tuple(Vec<Type>),
    Array(Box<Type>, usize),
    Option(Box<Type>),
    Box(Box<Type>),
    Vec(Box<Type>),
    Pair(Vec<Type>),
    Either(Vec<Type>),
    Declared(Rc<Declaration>),
}

/// A record, which has one variant, or a union.
#[derive(PartialEq)]
pub struct Declaration {
    pub name: String,
    pub is_record: bool,
    pub is_copy: bool,
    pub has_drop: bool,
    pub variants: Vec<Variant>,
}

/// One way to build a value or take it apart.
#[derive(Clone, PartialEq)]
pub struct Variant {
    /// Empty for a tuple.
    pub path: String,
    pub is_positional: bool,
    pub fields: Vec<(String, Type)>,
}

impl Variant {
    pub fn positional(path: impl Into<String>, types: &[Type]) -> Variant {
        let fields = types.iter().enumerate().map(|(at, ty)| (at.to_string(), ty.clone()));
        Variant { path: path.into(), is_positional: true, fields: fields.collect() }
    }

    /// A literal, pattern or declaration with this text for each field.
    pub fn written(&self, parts: &[String]) -> String {
        let path = &self.path;
        if parts.is_empty() && !path.is_empty() {
            path.clone()
        } else if self.is_positional {
            let comma = if path.is_empty() && parts.len() == 1 { "," } else { "" };
            format!("{path}({}{comma})", parts.join(", "))
        } else {
            let named = self.fields.iter().zip(parts).map(|(it, part)| format!("{}: {part}", it.0));
            format!("{path} {{ {} }}", named.collect::<Vec<_>>().join(", "))
        }
    }
}

impl Integer {
    pub fn least(self) -> i128 {
        if self.is_signed { -(1 << (self.bits - 1)) } else { 0 }
    }

    pub fn greatest(self) -> i128 {
        self.least() + (1 << self.bits) - 1
    }

    pub fn wrap(self, value: i128) -> i128 {
        (value - self.least()).rem_euclid(1 << self.bits) + self.least()
    }
}

impl Type {
    pub fn is_copy(&self) -> bool {
        match self {
            Type::Integer(_) | Type::Float(_) | Type::Bool | Type::Char => true,
            Type::Noisy | Type::Text | Type::Parameter | Type::Box(_) | Type::Vec(_) => false,
            Type::Array(inner, _) | Type::Option(inner) => inner.is_copy(),
            Type::Tuple(parts) | Type::Pair(parts) | Type::Either(parts) => {
                parts.iter().all(Type::is_copy)
            }
            Type::Declared(declaration) => declaration.is_copy,
        }
    }

    pub fn has_drop(&self) -> bool {
        matches!(self, Type::Declared(it) if it.has_drop) || *self == Type::Noisy
    }

    pub fn variants(&self) -> Vec<Variant> {
        match self {
            Type::Noisy => vec![Variant::positional("Noisy", &[U8])],
            Type::Tuple(parts) => vec![Variant::positional("", parts)],
            Type::Option(inner) => vec![
                Variant::positional(format!("Option.<{inner}>.None"), &[]),
                Variant::positional("Some", &[(**inner).clone()]),
            ],
            Type::Pair(parts) => {
                let fields = ["first", "second"].map(String::from).into_iter().zip(parts.clone());
                vec![Variant {
                    path: "Pair".into(),
                    is_positional: false,
                    fields: fields.collect(),
                }]
            }
            Type::Either(parts) => {
                let path = |name| format!("Either.<{}, {}>.{name}", parts[0], parts[1]);
                let left = Variant::positional(path("Left"), &parts[..1]);
                vec![left, Variant::positional(path("Right"), &parts[1..])]
            }
            Type::Declared(declaration) => declaration.variants.clone(),
            _ => Vec::new(),
        }
    }

    /// The fields that can be named after a `.`.
    pub fn fields(&self) -> Vec<(String, Type)> {
        match self {
            Type::Noisy | Type::Tuple(_) | Type::Pair(_) => self.variants().remove(0).fields,
            Type::Declared(it) if it.is_record => it.variants[0].fields.clone(),
            _ => Vec::new(),
        }
    }

    pub fn with_parameter(&self, argument: &Type) -> Type {
        let one = |inner: &Type| Box::new(inner.with_parameter(argument));
        let all = |parts: &[Type]| parts.iter().map(|it| it.with_parameter(argument)).collect();
        match self {
            Type::Parameter => argument.clone(),
            Type::Tuple(parts) => Type::Tuple(all(parts)),
            Type::Pair(parts) => Type::Pair(all(parts)),
            Type::Either(parts) => Type::Either(all(parts)),
            Type::Array(inner, length) => Type::Array(one(inner), *length),
            Type::Option(inner) => Type::Option(one(inner)),
            Type::Box(inner) => Type::Box(one(inner)),
            Type::Vec(inner) => Type::Vec(one(inner)),
            other => other.clone(),
        }
    }

    /// The value that the shrinker puts in the place of an expression.
    pub fn plainest(&self) -> String {
        match self {
            Type::Integer(_) => format!("1{self}"),
            Type::Float(_) => format!("1.0{self}"),
            Type::Bool => "true".into(),
            Type::Char => "'a'".into(),
            Type::Text => "String.new()".into(),
            Type::Parameter => "(*sample).clone()".into(),
            Type::Array(inner, length) => {
                format!("[{}]", vec![inner.plainest(); *length].join(", "))
            }
            Type::Box(inner) => format!("Box.new({})", inner.plainest()),
            Type::Vec(inner) => format!("Vec.<{inner}>.new()"),
            _ => {
                let variant = self.variants().remove(0);
                let parts: Vec<_> = variant.fields.iter().map(|it| it.1.plainest()).collect();
                format!("({})", variant.written(&parts))
            }
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Type::Integer(it) => write!(out, "{}{}", if it.is_signed { 'i' } else { 'u' }, it.bits),
            Type::Float(bits) => write!(out, "f{bits}"),
            Type::Bool => write!(out, "bool"),
            Type::Char => write!(out, "char"),
            Type::Noisy => write!(out, "Noisy"),
            Type::Text => write!(out, "String"),
            Type::Parameter => write!(out, "T"),
            Type::Tuple(parts) => {
                let names: Vec<_> = parts.iter().map(Type::to_string).collect();
                write!(out, "{}", Variant::positional("", parts).written(&names))
            }
            Type::Array(inner, length) => write!(out, "[{inner}; {length}]"),
            Type::Option(inner) => write!(out, "Option<{inner}>"),
            Type::Box(inner) => write!(out, "Box<{inner}>"),
            Type::Vec(inner) => write!(out, "Vec<{inner}>"),
            Type::Pair(parts) => write!(out, "Pair<{}, {}>", parts[0], parts[1]),
            Type::Either(parts) => write!(out, "Either<{}, {}>", parts[0], parts[1]),
            Type::Declared(declaration) => write!(out, "{}", declaration.name),
        }
    }
}
