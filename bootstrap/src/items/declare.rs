//! Enters the items of a parsed file into a module, and then connects the modules.

use std::path::PathBuf;

use super::attributes::{self, Site};
use super::names::Meaning;
use super::*;
use crate::diagnostic::Result;
use crate::syntax::ast::{Argument, ItemKind, ParameterKind, TypeKind};
use crate::syntax::parse_generated;

impl Module {
    pub fn create(
        name: String,
        folder: PathBuf,
        start: Position,
        is_std: bool,
        is_unsafe: bool,
    ) -> Id<Module> {
        let (items, traits, names) = Default::default();
        Id::new(Module { name, folder, start, is_std, is_unsafe, items, traits, names })
    }
}

impl Id<Module> {
    /// Declares everything but the imports.
    pub fn declare(self, file: &'static ast::File) -> Result<()> {
        attributes::check(file.unsafe_module.as_deref().unwrap_or_default(), Site::Other, self)?;
        file.items.iter().try_for_each(|item| self.declare_item(item))
    }

    /// Binds `name` to what `words` lead to inside `source`.
    pub fn import(
        self,
        name: Word,
        public: bool,
        source: Id<Module>,
        words: Vec<Word>,
    ) -> Result<()> {
        let binding = self.bind(name, public, Meaning::Module(source), Some(words))?;
        self.add(Item::Import(binding));
        Ok(())
    }

    pub fn require_unsafe(self, at: Position) -> Result<()> {
        let message = "this needs a file that starts with `unsafe module;`";
        ensure!(self.is_unsafe, NeedsUnsafeModule, at, "{message}");
        Ok(())
    }

    fn add(self, item: Item) {
        self.items.borrow_mut().push(item);
    }

    fn declare_item(self, item: &'static ast::Item) -> Result<()> {
        attributes::check(&item.attributes, Site::Item(&item.kind), self)?;
        let named = |name, meaning, declared| {
            self.add(declared);
            self.bind(name, item.public, meaning, None).map(drop)
        };
        match &item.kind {
            ItemKind::Import(_) => Ok(()),
            ItemKind::Record(syntax) | ItemKind::Union(syntax) => {
                let data = self.data(item, syntax)?;
                named(syntax.name, Meaning::Data(data), Item::Data(data))?;
                self.generate(derive::for_data(data)?, Some(&syntax.generics))
            }
            ItemKind::Alias(syntax) => {
                let scope = self.scope(None, &syntax.generics, item.at, Vec::new())?;
                let alias = Id::new(Alias { scope, syntax, ty: Lazy::default() });
                named(syntax.name, Meaning::Alias(alias), Item::Alias(alias))
            }
            ItemKind::Trait(syntax) => {
                let declared = self.declare_trait(item, syntax)?;
                named(syntax.name, Meaning::Trait(declared), Item::Trait(declared))
            }
            ItemKind::Impl(syntax) => self.declare_impl(item, syntax, &syntax.generics, false),
            ItemKind::Test(..) => {
                self.definition(item, None).map(|it| self.add(Item::Definition(it)))
            }
            ItemKind::Function(_) | ItemKind::Const(_) | ItemKind::Static(_) => {
                let definition = self.definition(item, None)?;
                named(
                    definition.name,
                    Meaning::Definition(definition),
                    Item::Definition(definition),
                )
            }
        }
    }

    /// Declares impls that the compiler wrote, with other generics than their own if given.
    fn generate(
        self,
        impls: Vec<(String, Position)>,
        generics: Option<&'static ast::Generics>,
    ) -> Result<()> {
        for (text, at) in impls {
            for item in &parse_generated(text, at)?.items {
                let ItemKind::Impl(syntax) = &item.kind else { unreachable!() };
                self.declare_impl(item, syntax, generics.unwrap_or(&syntax.generics), true)?;
            }
        }
        Ok(())
    }

    /// `unwritten` holds the parameters that no `<…>` lists: `Self` and each `impl Trait`.
    fn scope(
        self,
        parent: Option<Id<Scope>>,
        syntax: &'static ast::Generics,
        at: Position,
        unwritten: Vec<(Word, &'static [ast::Bound])>,
    ) -> Result<Id<Scope>> {
        let plain = |name, bounds| Parameter {
            name,
            bounds,
            index: 0,
            linear: false,
            constant: None,
            default: None,
        };
        let written = syntax.parameters.iter().map(|generic| Parameter {
            linear: generic.linear,
            constant: generic.constant.as_ref(),
            default: generic.default.as_ref(),
            ..plain(generic.name, &generic.bounds)
        });
        let mut own: Vec<_> = written.collect();
        own.extend(unwritten.into_iter().map(|(name, bounds)| plain(name, bounds)));
        own.sort_by_key(|parameter| parameter.name.text != "Self");
        let mut parameters = parent.map_or(Vec::new(), |parent| parent.parameters.clone());
        for parameter in own {
            parameters.push(Id::new(Parameter { index: parameters.len(), ..parameter }));
        }
        distinct(parameters.iter().map(|it| it.name).filter(|name| name.text != "impl"))?;
        let (owner, predicates, environment) = Default::default();
        let module = self;
        Ok(Id::new(Scope {
            module,
            parent,
            parameters,
            at,
            syntax,
            owner,
            predicates,
            environment,
        }))
    }

    fn data(self, item: &'static ast::Item, syntax: &'static ast::Data) -> Result<Id<Data>> {
        distinct(syntax.variants.iter().map(|variant| variant.name))?;
        for variant in &syntax.variants {
            attributes::check(&variant.attributes, Site::Variant, self)?;
            distinct(variant.fields.iter().filter_map(|field| field.name))?;
            for field in &variant.fields {
                attributes::check(&field.attributes, Site::Other, self)?;
            }
        }
        let scope = self.scope(None, &syntax.generics, item.at, Vec::new())?;
        let is_union = matches!(item.kind, ItemKind::Union(_));
        let (fields, discriminants) = Default::default();
        let data = Id::new(Data { scope, syntax, is_union, item, fields, discriminants });
        scope.owner.set(Some(Owner::Data(data)));
        Ok(data)
    }

    fn members(
        self,
        items: &'static [ast::Item],
        scope: Id<Scope>,
    ) -> Result<(Vec<Id<Definition>>, Vec<&'static ast::Alias>)> {
        let (mut members, mut types, mut names) = (Vec::new(), Vec::new(), Vec::new());
        for item in items {
            attributes::check(&item.attributes, Site::Item(&item.kind), self)?;
            if let ItemKind::Alias(alias) = &item.kind {
                types.push(alias);
                names.push(alias.name);
            } else {
                let member = self.definition(item, Some(scope))?;
                members.push(member);
                names.push(member.name);
            }
        }
        distinct(names.into_iter())?;
        Ok((members, types))
    }

    fn declare_trait(
        self,
        item: &'static ast::Item,
        syntax: &'static ast::Trait,
    ) -> Result<Id<Trait>> {
        if syntax.is_unsafe {
            self.require_unsafe(item.at)?;
        }
        let own_type = (Word { text: "Self", at: item.at }, &syntax.bounds[..]);
        let scope = self.scope(None, &syntax.generics, item.at, vec![own_type])?;
        let (members, types) = self.members(&syntax.members, scope)?;
        members.iter().for_each(|&member| program().members.add(member.name.text, member));
        let associated = |syntax| AssociatedType { syntax, bounds: Lazy::default() };
        let types = types.into_iter().map(associated).collect();
        let (parents, supertraits) = Default::default();
        let declared = Id::new(Trait { scope, members, types, syntax, parents, supertraits });
        scope.owner.set(Some(Owner::Trait(declared)));
        Ok(declared)
    }

    fn declare_impl(
        self,
        item: &'static ast::Item,
        syntax: &'static ast::Impl,
        generics: &'static ast::Generics,
        derived: bool,
    ) -> Result<()> {
        if syntax.is_unsafe {
            self.require_unsafe(item.at)?;
        }
        let scope = self.scope(None, generics, item.at, Vec::new())?;
        let (members, types) = self.members(&syntax.members, scope)?;
        if syntax.trait_path.is_none() {
            members.iter().for_each(|&member| program().members.add(member.name.text, member));
        }
        let alias = |syntax| Id::new(Alias { scope, syntax, ty: Lazy::default() });
        let types = types.into_iter().map(alias).collect();
        let (implemented, self_type, header) = Default::default();
        let declared = Id::new(Impl {
            scope,
            members,
            derived,
            implemented,
            syntax,
            types,
            self_type,
            header,
        });
        scope.owner.set(Some(Owner::Impl(declared)));
        self.add(Item::Impl(declared));
        Ok(())
    }

    fn definition(
        self,
        item: &'static ast::Item,
        parent: Option<Id<Scope>>,
    ) -> Result<Id<Definition>> {
        let mut anonymous = Vec::new();
        let (name, generics) = match &item.kind {
            ItemKind::Function(function) => {
                if function.mode.is_some() {
                    self.require_unsafe(item.at)?;
                }
                for parameter in &function.parameters {
                    if let ParameterKind::Typed(_, ty) = &parameter.kind {
                        find_impl_traits(ty, &mut anonymous);
                    }
                }
                (function.name, &function.generics)
            }
            ItemKind::Const(it) | ItemKind::Static(it) => (it.name, leak(ast::Generics::default())),
            _ => (Word { text: "test", at: item.at }, leak(ast::Generics::default())),
        };
        let scope = self.scope(parent, generics, item.at, anonymous)?;
        let (checked, signature) = Default::default();
        let definition = Id::new(Definition { name, scope, item, checked, signature });
        scope.owner.set(Some(Owner::Definition(definition)));
        Ok(definition)
    }
}

pub fn distinct(mut names: impl Iterator<Item = Word>) -> Result<()> {
    let mut seen = Set::default();
    match names.find(|name| !seen.insert(name.text)) {
        Some(Word { text, at }) => bail!(DuplicateDefinition, at, "`{text}` is defined twice"),
        None => Ok(()),
    }
}

fn find_impl_traits(ty: &'static ast::Type, found: &mut Vec<(Word, &'static [ast::Bound])>) {
    let paths: Vec<_> = match &ty.kind {
        TypeKind::Path(path) => vec![path],
        TypeKind::Dyn(bounds) => bounds.iter().map(|bound| &bound.path).collect(),
        TypeKind::Impl(bounds) => {
            found.push((Word { text: "impl", at: ty.at }, bounds));
            bounds.iter().map(|bound| &bound.path).collect()
        }
        TypeKind::Tuple(types) => return types.iter().for_each(|ty| find_impl_traits(ty, found)),
        TypeKind::Slice(inner)
        | TypeKind::Array(inner, _)
        | TypeKind::Ref(_, inner)
        | TypeKind::Pointer(_, inner) => return find_impl_traits(inner, found),
        _ => return,
    };
    for argument in paths.into_iter().flat_map(|path| &path.arguments) {
        if let Argument::Type(inner) | Argument::Equals(_, inner) = argument {
            find_impl_traits(inner, found);
        }
    }
}

/// Resolves the imports and enters each impl under its trait, once all files are declared.
pub fn connect(modules: &[Id<Module>]) -> Result<()> {
    let lang = *program().lang.get().expect("std is loaded");
    lang.generate(vec![(derive::for_tuples(), lang.start)], None)?;
    for &module in modules {
        for &item in module.items.borrow().iter() {
            match item {
                Item::Import(binding) => {
                    if let Meaning::Trait(imported) = binding.meaning()? {
                        module.traits.borrow_mut().insert(imported);
                    }
                }
                Item::Trait(declared) => _ = module.traits.borrow_mut().insert(declared),
                _ => {}
            }
        }
    }
    lang::verify()?;
    for item in modules.iter().flat_map(|module| module.items.borrow().clone()) {
        match item {
            Item::Trait(declared) => _ = declared.parents()?,
            Item::Impl(declared) => {
                if let Some(path) = &declared.syntax.trait_path {
                    let implemented = declared.scope.resolver().find_trait(path)?;
                    _ = declared.implemented.set(implemented);
                    program().impls.add(implemented, declared);
                }
            }
            _ => {}
        }
    }
    Ok(())
}
