//! Interned types. A goal, such as `T: Show`, has the same form, so one set of tools serves both.

mod display;
pub mod instance;
pub mod layout;
mod select;
pub mod solver;

use std::cell::{Cell, RefCell};

use crate::check::tree::Closure;
use crate::items::{Data, Definition, Opaque, Parameter, Trait};
use crate::support::{Id, Map};

pub type Ty = Id<Type>;
pub type Goal = Ty;
pub type Types = &'static [Ty];

pub struct Type {
    pub head: Head,
    pub arguments: Types,
    /// The number of nodes, shared ones counted each time.
    pub size: u32,
    flags: u8,
}

/// The outermost form of a type. The comments list the arguments.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Head {
    Bool,
    Char,
    Int(Int),
    Float(u32),
    Str,
    Never,
    Tuple,
    /// The element and the length.
    Array,
    Slice,
    Ref(bool),
    Pointer(bool),
    /// The parameters and then the result. Signatures have this form too.
    FnPointer {
        is_unsafe: bool,
    },
    Data(Id<Data>),
    Function(Id<Definition>),
    Constructor(Id<Data>, usize),
    /// The generic arguments of the enclosing function, and then the signature.
    Closure(Id<Closure>),
    /// The trait's arguments after `Self`, and then each of its `projections`.
    Dyn {
        principal: Id<Trait>,
        send: bool,
        sync: bool,
    },
    Opaque(Id<Opaque>),
    /// An associated type, by index: the trait's arguments, `Self` first.
    Projection(Id<Trait>, usize),
    Parameter(Id<Parameter>),
    Constant(i128),
    Variable(Id<Variable>),
    /// A goal: the trait's arguments, `Self` first.
    Implements(Id<Trait>),
    /// A goal: a projection and its value.
    Equals,
    /// A goal: a type that is not linear.
    Plain,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Int {
    pub signed: bool,
    pub bits: u32,
}

impl Int {
    pub fn min(self) -> i128 {
        if self.signed { -(1 << (self.bits - 1)) } else { 0 }
    }

    pub fn max(self) -> i128 {
        self.min() + (1 << self.bits) - 1
    }

    pub fn holds(self, value: i128) -> bool {
        (self.min()..=self.max()).contains(&value)
    }

    pub fn wrap(self, value: i128) -> i128 {
        value.wrapping_sub(self.min()).rem_euclid(1 << self.bits) + self.min()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Number {
    Integer,
    Float,
}

/// A type that inference has yet to decide.
pub struct Variable {
    pub number: Option<Number>,
    value: Cell<Option<Ty>>,
}

pub const VARIABLES: u8 = 1;
pub const PARAMETERS: u8 = 2;
pub const PROJECTIONS: u8 = 4;
pub const OPAQUES: u8 = 8;

thread_local! {
    static INTERNED: RefCell<Map<Head, Map<Types, Ty>>> = RefCell::default();
}

impl Head {
    pub fn of(self, arguments: &[Ty]) -> Ty {
        let create = |arguments: Types| {
            let own = match self {
                Head::Variable(_) => VARIABLES,
                Head::Parameter(_) => PARAMETERS,
                Head::Projection(..) => PROJECTIONS,
                Head::Opaque(_) => OPAQUES,
                _ => 0,
            };
            let flags = arguments.iter().fold(own, |flags, ty| flags | ty.flags);
            let size = arguments.iter().fold(1u32, |size, ty| size.saturating_add(ty.size));
            Id::new(Type { head: self, arguments, size, flags })
        };
        if let Head::Variable(_) = self {
            return create(&[]);
        }
        INTERNED.with_borrow_mut(|interned| {
            let known = interned.entry(self).or_default();
            known.get(arguments).copied().unwrap_or_else(|| {
                let ty = create(arguments.to_vec().leak());
                known.insert(ty.arguments, ty);
                ty
            })
        })
    }

    pub fn alone(self) -> Ty {
        self.of(&[])
    }
}

pub fn unit() -> Ty {
    Head::Tuple.alone()
}

pub fn bool() -> Ty {
    Head::Bool.alone()
}

pub fn never() -> Ty {
    Head::Never.alone()
}

pub fn i64() -> Ty {
    Head::Int(Int { signed: true, bits: 64 }).alone()
}

pub fn u8() -> Ty {
    Head::Int(Int { signed: false, bits: 8 }).alone()
}

pub fn array(element: Ty, length: usize) -> Ty {
    Head::Array.of(&[element, Head::Constant(length as i128).alone()])
}

pub fn signature(parameters: &[Ty], result: Ty, is_unsafe: bool) -> Ty {
    Head::FnPointer { is_unsafe }.of(&[parameters, &[result]].concat())
}

pub fn variable(number: Option<Number>) -> Ty {
    Head::Variable(Id::new(Variable { number, value: Cell::new(None) })).alone()
}

pub fn primitive(name: &str) -> Option<Ty> {
    let head = match name {
        "bool" => Head::Bool,
        "char" => Head::Char,
        "str" => Head::Str,
        "f32" | "f64" => Head::Float(name[1..].parse().ok()?),
        "i8" | "i16" | "i32" | "i64" | "u8" | "u16" | "u32" | "u64" => {
            Head::Int(Int { signed: name.starts_with('i'), bits: name[1..].parse().ok()? })
        }
        _ => return None,
    };
    Some(head.alone())
}

impl Ty {
    pub fn has(self, flags: u8) -> bool {
        self.flags & flags != 0
    }

    /// The pointee, the element, or the `Self` of a goal.
    pub fn first(self) -> Ty {
        self.arguments[0].shallow()
    }

    pub fn last(self) -> Ty {
        self.arguments[self.arguments.len() - 1]
    }

    /// The parameters of a signature.
    pub fn inputs(self) -> Types {
        &self.arguments[..self.arguments.len() - 1]
    }

    pub fn reference(self, mutable: bool) -> Ty {
        Head::Ref(mutable).of(&[self])
    }

    /// Looks through decided variables at the top.
    pub fn shallow(mut self) -> Ty {
        while let Head::Variable(variable) = self.head
            && let Some(value) = variable.value.get()
        {
            self = value;
        }
        self
    }

    /// Replaces all decided variables.
    pub fn resolve(self) -> Ty {
        let ty = self.shallow();
        if ty.has(VARIABLES) { ty.map(Ty::resolve) } else { ty }
    }

    pub fn map(self, change: impl FnMut(Ty) -> Ty) -> Ty {
        if self.arguments.is_empty() {
            return self;
        }
        self.head.of(&self.arguments.iter().copied().map(change).collect::<Vec<_>>())
    }

    pub fn try_map<E>(self, change: impl FnMut(Ty) -> Result<Ty, E>) -> Result<Ty, E> {
        let arguments: Vec<_> =
            self.arguments.iter().copied().map(change).collect::<Result<_, E>>()?;
        Ok(if arguments.is_empty() { self } else { self.head.of(&arguments) })
    }

    pub fn substitute(self, arguments: &[Ty]) -> Ty {
        match self.head {
            Head::Parameter(parameter) => arguments.get(parameter.index).copied().unwrap_or(self),
            _ if self.has(PARAMETERS) => self.map(|ty| ty.substitute(arguments)),
            _ => self,
        }
    }

    /// Makes a goal about `old`, or about its associated types, speak of `new`.
    pub fn with_subject(self, old: Ty, new: Ty) -> Ty {
        match self.head {
            _ if self == old => new,
            Head::Implements(_) | Head::Projection(..) | Head::Equals | Head::Plain => self
                .head
                .of(&[&[self.first().with_subject(old, new)], &self.arguments[1..]].concat()),
            _ => self,
        }
    }

    /// Whether the type or any part of it passes the test. Variables are not looked through.
    pub fn any(self, test: &mut impl FnMut(Ty) -> bool) -> bool {
        test(self) || self.arguments.iter().any(|ty| ty.any(test))
    }

    pub fn mentions(self, part: Ty) -> bool {
        self.any(&mut |ty| ty == part)
    }

    pub fn is_variable(self) -> bool {
        matches!(self.head, Head::Variable(_))
    }

    /// Whether this is a variable that could still become any type.
    pub fn is_unknown(self) -> bool {
        matches!(self.head, Head::Variable(variable) if variable.number.is_none())
    }

    pub fn is_reference(self) -> bool {
        matches!(self.head, Head::Ref(_))
    }

    pub fn is_dyn(self) -> bool {
        matches!(self.head, Head::Dyn { .. })
    }

    pub fn is_unsized(self) -> bool {
        matches!(self.head, Head::Str | Head::Slice | Head::Dyn { .. })
    }

    /// Whether this is the record or union of `std` that has the name.
    pub fn is(self, name: &str) -> bool {
        matches!(self.head, Head::Data(data) if data.scope.module.is_std && data.name() == name)
    }

    pub fn is_declared_linear(self) -> bool {
        self.as_data().is_some_and(|data| data.syntax.linear)
    }

    /// What a reference, pointer or box points to.
    pub fn pointee(self) -> Option<Ty> {
        (matches!(self.head, Head::Ref(_) | Head::Pointer(_)) || self.is("Box"))
            .then(|| self.first())
    }

    pub fn without_references(self) -> Ty {
        let ty = self.shallow();
        if ty.is_reference() { ty.first().without_references() } else { ty }
    }

    pub fn as_data(self) -> Option<Id<Data>> {
        if let Head::Data(data) = self.head { Some(data) } else { None }
    }

    pub fn as_int(self) -> Option<Int> {
        if let Head::Int(int) = self.head { Some(int) } else { None }
    }

    pub fn as_constant(self) -> Option<i128> {
        if let Head::Constant(value) = self.head { Some(value) } else { None }
    }

    pub fn as_trait(self) -> Option<Id<Trait>> {
        if let Head::Implements(implemented) = self.head { Some(implemented) } else { None }
    }
}
