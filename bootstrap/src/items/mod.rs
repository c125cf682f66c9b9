//! Modules and their declarations. What a declaration means is worked out on first use.

mod attributes;
pub mod declare;
mod derive;
mod impls;
pub mod lang;
pub mod names;
mod queries;
pub mod resolve;
mod traits;
pub mod validate;

use std::cell::{Cell, OnceCell, RefCell};
use std::path::PathBuf;

use crate::check::Checked;
use crate::source::Position;
use crate::support::{Groups, Id, Lazy, Map, Set, leak};
use crate::syntax::ast::{self, Name, Word};
use crate::types::{Goal, Ty};
use names::Binding;
pub use traits::{CallKind, declared_bounds, elaborate};

/// The tables that span all modules.
#[derive(Default)]
pub struct Program {
    pub prelude: OnceCell<Id<Module>>,
    pub lang: OnceCell<Id<Module>>,
    /// The functions and constants of traits and of inherent impls, by name.
    pub members: Groups<Name, Id<Definition>>,
    impls: Groups<Id<Trait>, Id<Impl>>,
}

pub fn program() -> &'static Program {
    thread_local! {
        static PROGRAM: &'static Program = leak(Program::default());
    }
    PROGRAM.with(|program| *program)
}

pub struct Module {
    /// The dotted path, such as `std.mem`.
    pub name: String,
    pub folder: PathBuf,
    pub start: Position,
    pub is_std: bool,
    pub is_unsafe: bool,
    pub items: RefCell<Vec<Item>>,
    /// The traits that are declared or imported here.
    pub traits: RefCell<Set<Id<Trait>>>,
    names: RefCell<Map<Name, Id<Binding>>>,
}

#[derive(Clone, Copy)]
pub enum Item {
    Import(Id<Binding>),
    Data(Id<Data>),
    Alias(Id<Alias>),
    Trait(Id<Trait>),
    Impl(Id<Impl>),
    Definition(Id<Definition>),
}

/// The generic parameters in force inside a declaration.
pub struct Scope {
    pub module: Id<Module>,
    pub parent: Option<Id<Scope>>,
    /// Those of the parent come first.
    pub parameters: Vec<Id<Parameter>>,
    at: Position,
    syntax: &'static ast::Generics,
    owner: Cell<Option<Owner>>,
    predicates: Lazy<Vec<Goal>>,
    environment: Lazy<Vec<Goal>>,
}

#[derive(Clone, Copy)]
pub enum Owner {
    Data(Id<Data>),
    Trait(Id<Trait>),
    Impl(Id<Impl>),
    Definition(Id<Definition>),
}

pub struct Parameter {
    /// The name is `impl` for the parameter that an `impl Trait` stands for.
    pub name: Word,
    pub index: usize,
    /// The type of a `const` parameter.
    pub constant: Option<&'static ast::Type>,
    linear: bool,
    bounds: &'static [ast::Bound],
    default: Option<&'static ast::Type>,
}

/// A record or union.
pub struct Data {
    pub scope: Id<Scope>,
    pub syntax: &'static ast::Data,
    pub is_union: bool,
    item: &'static ast::Item,
    fields: Lazy<Vec<Vec<Ty>>>,
    discriminants: Lazy<Vec<i128>>,
}

/// A type alias, or the value that an impl gives an associated type.
pub struct Alias {
    scope: Id<Scope>,
    syntax: &'static ast::Alias,
    ty: Lazy<Ty>,
}

pub struct Trait {
    /// `Self` is its first parameter.
    pub scope: Id<Scope>,
    pub members: Vec<Id<Definition>>,
    pub types: Vec<AssociatedType>,
    syntax: &'static ast::Trait,
    parents: Lazy<Vec<Id<Trait>>>,
    supertraits: Lazy<Vec<Goal>>,
}

pub struct AssociatedType {
    pub syntax: &'static ast::Alias,
    bounds: Lazy<Vec<Goal>>,
}

pub struct Impl {
    pub scope: Id<Scope>,
    pub members: Vec<Id<Definition>>,
    /// Written by the compiler.
    pub derived: bool,
    pub implemented: OnceCell<Id<Trait>>,
    syntax: &'static ast::Impl,
    types: Vec<Id<Alias>>,
    self_type: Lazy<Ty>,
    header: Lazy<Ty>,
}

/// A function, constant, static or test.
pub struct Definition {
    pub name: Word,
    pub scope: Id<Scope>,
    pub item: &'static ast::Item,
    pub checked: Lazy<Checked>,
    signature: Lazy<Ty>,
}

/// An `impl Trait` in a function's result.
pub struct Opaque {
    pub bounds: &'static [ast::Bound],
    /// Set when the function's body is checked.
    pub value: Cell<Option<Ty>>,
    function: Id<Definition>,
    goals: Lazy<Vec<Goal>>,
}
