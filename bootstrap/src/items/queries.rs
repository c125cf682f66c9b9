//! What the declarations mean: their types, bounds and signatures.

use super::resolve::Resolver;
use super::*;
use crate::check;
use crate::diagnostic::{Code, Result};
use crate::syntax::ast::{ItemKind, Mode, ParameterKind, Receiver};
use crate::types::solver::{Solver, sized};
use crate::types::{self, Head, Types};

impl Id<Parameter> {
    pub fn ty(self) -> Ty {
        Head::Parameter(self).alone()
    }
}

impl Id<Scope> {
    pub fn resolver(self) -> Resolver {
        Resolver { scope: self, infers: false, result_of: None }
    }

    /// The parameters, as arguments for themselves.
    pub fn identity(self) -> Vec<Ty> {
        self.parameters.iter().map(|parameter| parameter.ty()).collect()
    }

    pub fn own_parameters(self) -> &'static [Id<Parameter>] {
        &self.get().parameters[self.parent.map_or(0, |parent| parent.parameters.len())..]
    }

    /// The record, union, trait or impl that `Self` refers to.
    pub fn container(self) -> Option<Owner> {
        self.parent.unwrap_or(self).owner.get().filter(|it| !matches!(it, Owner::Definition(_)))
    }

    pub fn is_derived(self) -> bool {
        matches!(self.container(), Some(Owner::Impl(owner)) if owner.derived)
    }

    /// What a user of the declaration must prove, the parent's bounds included.
    pub fn predicates(self) -> Result<Types> {
        let compute = || {
            let mut goals = self.parent.map_or(Ok(&[][..]), Id::predicates)?.to_vec();
            for &parameter in self.own_parameters() {
                self.parameter_goals(parameter, &mut goals)?;
            }
            for (subject, bounds) in &self.syntax.predicates {
                self.resolver().bounds(self.resolver().ty(subject)?, bounds, &mut goals)?;
            }
            if let Some(Owner::Definition(member)) = self.owner.get()
                && let Some(Owner::Trait(owner)) = member.container()
                && (member.moves_self()? || goals.contains(&sized(owner.own_type())))
            {
                goals.extend([sized(owner.own_type()), Head::Plain.of(&[owner.own_type()])]);
            }
            Ok(goals)
        };
        Ok(self.get().predicates.force((Code::TraitCycle, self.at, "this bound"), compute)?)
    }

    fn parameter_goals(self, parameter: Id<Parameter>, goals: &mut Vec<Goal>) -> Result<()> {
        let ty = parameter.ty();
        if parameter.constant.is_some() {
            return Ok(());
        }
        let bounds = self.resolver().written_bounds(parameter);
        let (mut is_sized, mut linear) = (!bounds.iter().any(|it| it.maybe), parameter.linear);
        match self.owner.get() {
            Some(Owner::Trait(owner)) if parameter.index == 0 => {
                (is_sized, linear) = (owner.needs_sized()?, !owner.needs_sized()?);
                goals.push(owner.goal(&self.identity()));
            }
            Some(Owner::Impl(owner)) if owner.derived => {
                let derived = *owner.implemented.get().expect("a derive has a trait");
                linear &= !derived.needs_sized()? && !derived.is("Default");
                goals.push(derived.goal(&[ty]));
                self.resolver().bounds(ty, parameter.bounds, goals)?;
            }
            _ => self.resolver().bounds(ty, parameter.bounds, goals)?,
        }
        goals.extend(is_sized.then(|| sized(ty)));
        goals.extend((!linear).then(|| Head::Plain.of(&[ty])));
        Ok(())
    }

    /// A solver that assumes the predicates.
    pub fn solver(self) -> Result<Solver> {
        let compute = || assume(self.predicates()?, self.at);
        let cycle = (Code::TraitCycle, self.at, "this bound");
        Ok(Solver::new(self.get().environment.force(cycle, compute)?))
    }
}

/// The goals and all that they imply, with associated types replaced by their values.
pub(super) fn assume(goals: &[Goal], at: Position) -> Result<Vec<Goal>> {
    let mut solver = Solver::new(elaborate(goals)?.leak());
    let mut environment = Vec::new();
    for &goal in solver.environment {
        let goal = solver.normalize(goal, at)?;
        solver.solve()?;
        if !environment.contains(&goal.resolve()) {
            environment.push(goal.resolve());
        }
    }
    Ok(environment)
}

impl Id<Data> {
    pub fn name(self) -> Name {
        self.syntax.name.text
    }

    pub fn ty(self) -> Ty {
        Head::Data(self).of(&self.scope.identity())
    }

    pub fn has_attribute(self, name: &str) -> bool {
        attributes::find(&self.item.attributes, name).is_some()
    }

    pub fn variant_count(self) -> usize {
        self.syntax.variants.len()
    }

    pub fn variant(self, index: usize) -> &'static ast::Variant {
        &self.syntax.variants[index]
    }

    pub fn variant_index(self, name: &str) -> Option<usize> {
        self.syntax.variants.iter().position(|variant| self.is_union && variant.name.text == name)
    }

    pub fn field_name(self, variant: usize, index: usize) -> String {
        self.variant(variant).fields[index].name.map_or(index.to_string(), |name| name.text.into())
    }

    pub fn field_index(self, variant: usize, name: &str) -> Option<usize> {
        let mut fields = self.variant(variant).fields.iter().enumerate();
        fields.position(|(index, field)| {
            field.name.map_or_else(|| name.parse() == Ok(index), |word| word.text == name)
        })
    }

    pub fn shows_field(self, index: usize, viewer: Id<Module>) -> bool {
        self.is_union || viewer.sees(self.scope.module, self.variant(0).fields[index].public)
    }

    /// The field types of each variant.
    pub fn fields(self) -> Result<&'static Vec<Vec<Ty>>> {
        let resolver = self.scope.resolver();
        let types = |variant: &'static ast::Variant| {
            variant.fields.iter().map(|field| resolver.ty(&field.ty)).collect()
        };
        let cycle = (Code::InfiniteSize, self.item.at, self.name());
        self.get().fields.force(cycle, || self.syntax.variants.iter().map(types).collect())
    }

    pub fn discriminants(self) -> Result<&'static Vec<i128>> {
        self.get().discriminants.force((Code::ConstantCycle, self.item.at, self.name()), || {
            let (mut values, mut seen) = (Vec::new(), Set::default());
            for ast::Variant { name, discriminant, .. } in &self.syntax.variants {
                let value = match discriminant {
                    Some(value) => check::constant_integer(self.scope, value, types::i64())?,
                    None => values.last().map_or(0, |previous| previous + 1),
                };
                let Word { text, at } = *name;
                ensure!(value <= i64::MAX.into(), ConstantPanic, at, "`{text}` is above `i64.MAX`");
                ensure!(seen.insert(value), DuplicateDefinition, at, "two variants are {value}");
                values.push(value);
            }
            Ok(values)
        })
    }

    pub fn has_drop(self) -> Result<bool> {
        for candidate in lang::trait_named("Drop").impls() {
            if candidate.self_type()?.head == Head::Data(self) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl Id<Alias> {
    pub fn ty(self) -> Result<Ty> {
        let Word { text, at } = self.syntax.name;
        let compute = || match &self.syntax.ty {
            Some(ty) => self.scope.resolver().ty(ty),
            None => bail!(MisplacedSyntax, at, "`{text}` needs a value"),
        };
        self.ty.force((Code::AliasCycle, at, text), compute).copied()
    }
}

impl Id<Impl> {
    pub fn self_type(self) -> Result<Ty> {
        let compute = || self.scope.resolver().ty(&self.syntax.ty);
        self.self_type.force((Code::AliasCycle, self.scope.at, "Self"), compute).copied()
    }

    /// The goal that the impl meets, or the type of an inherent impl.
    pub fn header(self) -> Result<Ty> {
        let compute = || match &self.syntax.trait_path {
            Some(path) => self.scope.resolver().plain_trait(self.self_type()?, path),
            None => self.self_type(),
        };
        self.header.force((Code::TraitCycle, self.scope.at, "this impl"), compute).copied()
    }

    pub fn is_blanket(self) -> Result<bool> {
        let (header, bounds) = (self.header()?, self.scope.predicates()?);
        let bare = |ty: Ty| {
            matches!(ty.head, Head::Parameter(_)) && types::solver::family(bounds, ty).is_none()
        };
        let converts = header.as_trait().is_some_and(|implemented| implemented.is("From"));
        Ok(bare(self.self_type()?) || (converts && bare(header.last())))
    }

    pub fn member(self, name: &str) -> Option<Id<Definition>> {
        self.members.iter().copied().find(|member| member.name.text == name)
    }

    pub fn associated_type(self, name: &str) -> Result<Ty> {
        if let Some(alias) = self.types.iter().find(|alias| alias.syntax.name.text == name) {
            return alias.ty();
        }
        let header = self.header()?;
        let owner = header.as_trait().expect("only a trait has associated types");
        match owner.type_index(name).and_then(|index| owner.types[index].syntax.ty.as_ref()) {
            Some(default) => Ok(owner.scope.resolver().ty(default)?.substitute(header.arguments)),
            None => bail!(ImplMismatch, self.scope.at, "this impl lacks the type `{name}`"),
        }
    }
}

impl Id<Definition> {
    pub fn function(self) -> Option<&'static ast::Function> {
        if let ItemKind::Function(function) = &self.item.kind { Some(function) } else { None }
    }

    pub fn container(self) -> Option<Owner> {
        self.scope.container()
    }

    pub fn is_constant_or_static(self) -> bool {
        matches!(self.item.kind, ItemKind::Const(_) | ItemKind::Static(_))
    }

    pub fn is_static(self) -> bool {
        matches!(self.item.kind, ItemKind::Static(_))
    }

    pub fn mode(self) -> Option<Mode> {
        self.function()?.mode
    }

    pub fn has_body(self) -> bool {
        match &self.item.kind {
            ItemKind::Function(function) => function.body.is_some(),
            ItemKind::Const(constant) => constant.value.is_some(),
            _ => true,
        }
    }

    pub fn has_attribute(self, name: &str) -> bool {
        attributes::find(&self.item.attributes, name).is_some()
    }

    /// Whether panics inside report the caller's position. A trait's method passes that on.
    pub fn takes_location(self) -> bool {
        let declared = match self.container() {
            Some(Owner::Impl(owner)) => {
                owner.implemented.get().and_then(|it| it.member(self.name.text))
            }
            _ => None,
        };
        self.has_attribute("caller_location") || declared.is_some_and(Id::takes_location)
    }

    /// The name that C code knows the function by.
    pub fn symbol(self) -> &'static str {
        let attribute = attributes::find(&self.item.attributes, "symbol");
        attribute.and_then(|it| attributes::text(&it.arguments[0])).unwrap_or(self.name.text)
    }

    pub fn receiver(self) -> Option<Receiver> {
        match self.function()?.parameters.first()?.kind {
            ParameterKind::Receiver(receiver) => Some(receiver),
            _ => None,
        }
    }

    pub fn is_variadic(self) -> bool {
        let last = self.function().and_then(|function| function.parameters.last());
        last.is_some_and(|parameter| matches!(parameter.kind, ParameterKind::Variadic))
    }

    /// A constant or static counts as a function without parameters.
    pub fn signature(self) -> Result<Ty> {
        let compute = || match &self.item.kind {
            ItemKind::Function(function) => self.function_signature(function),
            ItemKind::Const(constant) | ItemKind::Static(constant) => {
                Ok(types::signature(&[], self.scope.resolver().ty(&constant.ty)?, false))
            }
            _ => Ok(types::signature(&[], types::unit(), false)),
        };
        self.signature.force((Code::ConstantCycle, self.name.at, self.name.text), compute).copied()
    }

    fn function_signature(self, function: &'static ast::Function) -> Result<Ty> {
        let resolver = self.scope.resolver();
        let is_extern = function.mode == Some(Mode::Extern);
        let mut inputs = Vec::new();
        for (index, &ast::Parameter { at, ref kind, .. }) in function.parameters.iter().enumerate()
        {
            match kind {
                ParameterKind::Typed(_, ty) => inputs.push(resolver.ty(ty)?),
                ParameterKind::Variadic => {
                    let allowed = is_extern && index + 1 == function.parameters.len();
                    ensure!(
                        allowed,
                        MisplacedSyntax,
                        at,
                        "`...` can only end an `extern` function"
                    );
                }
                ParameterKind::Receiver(receiver) => {
                    let Some(own) = resolver.own_type()?.filter(|_| index == 0) else {
                        bail!(MisplacedSyntax, at, "`self` can only come first in a method");
                    };
                    inputs.push(match receiver {
                        Receiver::Value | Receiver::Var => own,
                        Receiver::Ref | Receiver::RefMut => {
                            own.reference(*receiver != Receiver::Ref)
                        }
                    });
                }
            }
        }
        let of_trait = match self.container() {
            Some(Owner::Impl(owner)) => owner.implemented.get().is_some(),
            container => container.is_some(),
        };
        let resolver =
            Resolver { result_of: (!of_trait && !is_extern).then_some(self), ..resolver };
        let result = function.result.as_ref().map_or(Ok(types::unit()), |ty| resolver.ty(ty))?;
        let intrinsic = attributes::find(&self.item.attributes, "intrinsic");
        let is_unsafe = (is_extern || function.mode == Some(Mode::Unsafe))
            && intrinsic.is_none_or(|attribute| attribute.arguments.is_empty());
        Ok(types::signature(&inputs, result, is_unsafe))
    }
}

impl Id<Opaque> {
    /// The bounds, in terms of the function's parameters.
    pub fn goals(self) -> Result<Types> {
        let scope = self.function.scope;
        let compute = || {
            let (ty, mut goals) = (Head::Opaque(self).of(&scope.identity()), Vec::new());
            let resolver = Resolver { result_of: Some(self.function), ..scope.resolver() };
            resolver.bounds(ty, self.bounds, &mut goals).map(|()| goals)
        };
        Ok(self.get().goals.force((Code::TraitCycle, scope.at, "impl Trait"), compute)?)
    }

    pub fn hidden(self) -> Result<Ty> {
        check::definition(self.function)?;
        Ok(self.value.get().expect("the body decides it").resolve())
    }
}
