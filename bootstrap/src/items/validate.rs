//! Checks that declarations are sound in themselves, before any body relies on them.

use super::*;
use crate::diagnostic::Result;
use crate::syntax::ast::{ItemKind, Mode, ParameterKind};
use crate::types::solver::{MAX_DEPTH, sized};
use crate::types::{self, Head, instance};

thread_local! {
 static FINITE: std::cell::RefCell<Set<Ty>> = Default::default();
}

impl Id<Module> {
    pub fn validate(self) -> Result<()> {
        for &item in self.items.borrow().iter() {
            match item {
                Item::Import(_) => {}
                Item::Data(data) => validate_data(data)?,
                Item::Alias(alias) => validate_scope(alias.scope).and(alias.ty()).map(drop)?,
                Item::Definition(definition) => validate_definition(definition)?,
                Item::Trait(declared) => {
                    validate_scope(declared.scope)?;
                    (0..declared.types.len())
                        .try_for_each(|it| declared.type_bounds(it).map(drop))?;
                    declared.members.iter().copied().try_for_each(validate_definition)?;
                }
                Item::Impl(declared) => {
                    validate_scope(declared.scope)?;
                    declared.members.iter().copied().try_for_each(validate_definition)?;
                    declared.validate()?;
                }
            }
        }
        Ok(())
    }

    /// Every function, constant, static and test, members included, in source order.
    pub fn definitions(self) -> Vec<Id<Definition>> {
        let of_item = |item: &Item| match *item {
            Item::Definition(definition) => vec![definition],
            Item::Trait(declared) => declared.members.clone(),
            Item::Impl(declared) => declared.members.clone(),
            _ => Vec::new(),
        };
        self.items.borrow().iter().flat_map(of_item).collect()
    }

    pub fn main(self) -> Result<Option<Id<Definition>>> {
        let Some(names::Meaning::Definition(main)) = self.own_meaning("main")? else {
            return Ok(None);
        };
        let results = [types::unit(), lang::ty("Result", &[types::unit(), lang::ty("Error", &[])])];
        let signature = instance::concrete(main.signature()?, &[], main.name.at)?;
        let valid = main.scope.parameters.is_empty()
            && main.mode().is_none()
            && results.iter().any(|&result| signature == types::signature(&[], result, false));
        ensure!(
            valid,
            InvalidMain,
            main.name.at,
            "`main` takes nothing and returns `()` or `Result<()>`"
        );
        Ok(Some(main))
    }
}

fn validate_scope(scope: Id<Scope>) -> Result<()> {
    for parameter in scope.own_parameters() {
        if let Some(written) = parameter.constant {
            let integer = scope.resolver().ty(written)?.as_int().is_some();
            ensure!(integer, TypeMismatch, written.at, "a `const` parameter must be an integer");
        }
        if let Some(default) = parameter.default {
            let ty = scope.resolver().ty(default)?;
            let early =
                scope.identity()[parameter.index..].iter().all(|&later| !ty.mentions(later));
            ensure!(early, UnknownName, default.at, "a default names only earlier parameters");
        }
    }
    scope.solver().map(drop)
}

fn validate_data(data: Id<Data>) -> Result<()> {
    validate_scope(data.scope)?;
    data.discriminants()?;
    FINITE.with_borrow_mut(|finite| check_finite(data.ty(), &mut Vec::new(), finite, data))?;
    let mut solver = data.scope.solver()?;
    let written = data.syntax.variants.iter().flat_map(|variant| &variant.fields);
    for (field, ty) in written.zip(data.fields()?.concat()) {
        solver.require_well_formed(ty, field.ty.at)?;
        solver.require(sized(ty), field.ty.at)?;
    }
    solver.finish()
}

fn check_finite(ty: Ty, outer: &mut Vec<Ty>, finite: &mut Set<Ty>, root: Id<Data>) -> Result<()> {
    let parts = match ty.head {
        _ if finite.contains(&ty) => return Ok(()),
        Head::Data(data) => {
            data.fields()?.concat().iter().map(|it| it.substitute(ty.arguments)).collect()
        }
        Head::Tuple | Head::Array => ty.arguments.to_vec(),
        _ => return Ok(()),
    };
    let repeats = outer.iter().filter(|it| it.head == ty.head).count();
    if let Some(data) = ty.as_data().filter(|_| outer.contains(&ty) || repeats > MAX_DEPTH) {
        let data = if data.scope.module.is_std { root } else { data };
        bail!(InfiniteSize, data.item.at, "`{}` contains itself; put it in a `Box`", data.name());
    }
    outer.push(ty);
    parts.into_iter().try_for_each(|part| check_finite(part, outer, finite, root))?;
    finite.extend(outer.pop());
    Ok(())
}

fn validate_definition(definition: Id<Definition>) -> Result<()> {
    let Word { text, at } = definition.name;
    validate_scope(definition.scope)?;
    let signature = definition.signature()?;
    let (mode, container) = (definition.mode(), definition.container());
    let bodiless = mode == Some(Mode::Extern) || matches!(container, Some(Owner::Trait(_)));
    ensure!(definition.has_body() || bodiless, MisplacedSyntax, at, "`{text}` needs a body");
    if matches!(mode, Some(Mode::Extern | Mode::Export)) && !definition.has_attribute("intrinsic") {
        let plain = definition.scope.parameters.is_empty();
        ensure!(plain, InvalidForeignType, at, "a function shared with C cannot be generic");
    }
    let mut positions = Vec::new();
    if let Some(function) = definition.function() {
        let typed =
            function.parameters.iter().filter(|it| !matches!(it.kind, ParameterKind::Variadic));
        positions.extend(typed.map(|parameter| parameter.at));
        positions.extend(function.result.as_ref().map(|ty| ty.at));
    }
    let mut solver = definition.scope.solver()?;
    for (index, &ty) in signature.arguments.iter().enumerate() {
        let at = positions.get(index).copied().unwrap_or(at);
        solver.require_well_formed(ty, at)?;
        if definition.has_body() || mode == Some(Mode::Extern) {
            solver.require(sized(ty), at)?;
        }
    }
    if let ItemKind::Static(_) = definition.item.kind {
        solver.require(Head::Plain.of(&[signature.last()]), at)?;
    }
    solver.finish()
}
