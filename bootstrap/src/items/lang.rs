//! The items of `std.core.lang`, which the compiler itself uses.

use super::names::Meaning;
use super::{Data, Definition, Trait, program};
use crate::diagnostic::Result;
use crate::support::Id;
use crate::types::{Goal, Head, Ty};

const NAMES: &str = "Option Result Ordering Error String Vec Hasher Box Range RangeInclusive \
    RangeFrom RangeTo RangeToInclusive RangeFull Location Format Sized Fn FnMut FnOnce Clone Copy \
    Drop Default Hash Eq Ord Show Add Sub Mul Div Rem Neg Deref DerefMut Index IndexMut From \
    Iterator IntoIterator start finish finish_with panic_check panic_index deallocate new_string \
    append str_eq linear_iter linear_next linear_finish";

/// Makes sure that the other functions here cannot fail.
pub fn verify() -> Result<()> {
    let module = *program().lang.get().expect("std is loaded");
    for name in NAMES.split_whitespace() {
        let found = module.own_meaning(name)?.is_some();
        ensure!(found, UnknownName, module.start, "`std.core.lang` must provide `{name}`");
    }
    Ok(())
}

fn find(name: &'static str) -> Meaning {
    let meaning = program().lang.get().and_then(|module| module.own_meaning(name).ok()?);
    meaning.expect("the names are verified")
}

pub fn data(name: &'static str) -> Id<Data> {
    let Meaning::Data(data) = find(name) else { panic!("`{name}` must be a type in std") };
    data
}

pub fn ty(name: &'static str, arguments: &[Ty]) -> Ty {
    Head::Data(data(name)).of(arguments)
}

pub fn trait_named(name: &'static str) -> Id<Trait> {
    let Meaning::Trait(found) = find(name) else { panic!("`{name}` must be a trait in std") };
    found
}

pub fn goal(name: &'static str, arguments: &[Ty]) -> Goal {
    trait_named(name).goal(arguments)
}

/// The first associated type of a trait.
pub fn projection(name: &'static str, arguments: &[Ty]) -> Ty {
    Head::Projection(trait_named(name), 0).of(arguments)
}

/// A function, or for `Trait.method` a method.
pub fn function(path: &'static str) -> Id<Definition> {
    let found = match path.split_once('.') {
        Some((owner, name)) => trait_named(owner).member(name),
        None => match find(path) {
            Meaning::Definition(function) => Some(function),
            _ => None,
        },
    };
    found.unwrap_or_else(|| panic!("`{path}` must be a function in std"))
}

/// The type of that function with the given generic arguments.
pub fn callee(path: &'static str, arguments: &[Ty]) -> Ty {
    Head::Function(function(path)).of(arguments)
}
