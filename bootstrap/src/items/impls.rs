//! Checks an impl: where it stands, what it overlaps, and whether it matches its trait.

use super::queries::assume;
use super::*;
use crate::diagnostic::Result;
use crate::types::Head;
use crate::types::solver::{Solver, linear_parts};

impl Id<Impl> {
    pub(super) fn validate(self) -> Result<()> {
        let (header, at) = (self.header()?, self.scope.at);
        let projects = matches!(self.self_type()?.head, Head::Projection(..));
        ensure!(!projects, MisplacedImpl, at, "an impl cannot be for an associated type");
        self.check_parameters(header)?;
        self.check_placement(header)?;
        let mut solver = self.scope.solver()?;
        solver.require_well_formed(self.self_type()?, at)?;
        let Some(implemented) = header.as_trait() else {
            ensure!(!self.syntax.is_unsafe, UnsafeImpl, at, "an inherent impl cannot be `unsafe`");
            ensure!(self.types.is_empty(), ImplMismatch, at, "only a trait has associated types");
            self.members.iter().try_for_each(|&member| self.check_unique(member))?;
            return solver.finish();
        };
        let matches = self.syntax.is_unsafe == implemented.syntax.is_unsafe;
        ensure!(matches, UnsafeImpl, at, "an impl is `unsafe` exactly when its trait is");
        self.check_linearity(implemented, &solver)?;
        self.check_special(implemented, &mut solver)?;
        // Of two impls the later is blamed, but never one of `std` for one of a program.
        let all = implemented.impls();
        let earlier = all.iter().take_while(|&&other| other != self);
        let of_std = all.iter().filter(|it| it.scope.module.is_std && !self.scope.module.is_std);
        for &other in earlier.chain(of_std) {
            let overlap = !self.is_blanket()? && !other.is_blanket()? && self.overlaps(other)?;
            ensure!(
                !overlap,
                OverlappingImpls,
                at,
                "`{header}` is already implemented for this type"
            );
        }
        // The first predicate of a trait is the trait itself.
        let inherited =
            [&implemented.scope.predicates()?[1..], implemented.supertraits()?].concat();
        solver.require_all(&inherited, header.arguments, at)?;
        self.check_types(implemented, &mut solver)?;
        solver.finish()?;
        for required in implemented.members.iter().filter(|member| !member.has_body()) {
            let name = required.name.text;
            ensure!(self.member(name).is_some(), ImplMismatch, at, "this impl lacks `{name}`");
        }
        self.members.iter().try_for_each(|&member| self.check_member(implemented, member))
    }

    /// Each parameter must follow from the header, directly or through an associated type.
    fn check_parameters(self, header: Ty) -> Result<()> {
        fn decides(ty: Ty, parameter: Ty) -> bool {
            ty == parameter
                || (!matches!(ty.head, Head::Projection(..))
                    && ty.arguments.iter().any(|&part| decides(part, parameter)))
        }
        let equations = self.scope.predicates()?.iter().filter(|goal| goal.head == Head::Equals);
        let sources: Vec<_> = equations.map(|goal| goal.last()).chain([header]).collect();
        for parameter in &self.scope.parameters {
            let Word { text, at } = parameter.name;
            let decided = sources.iter().any(|&source| decides(source, parameter.ty()));
            ensure!(decided, InvalidImpl, at, "nothing in the impl's header decides `{text}`");
        }
        Ok(())
    }

    fn check_placement(self, header: Ty) -> Result<()> {
        let (module, own, at) = (self.scope.module, self.self_type()?, self.scope.at);
        let local = |ty: &Ty| module.is_home_of(*ty) || module.is_home_of(ty.without_references());
        let placed = match header.as_trait() {
            Some(it) if !it.is("Copy") && !it.is("Drop") => {
                it.scope.module.folder == module.folder || header.arguments.iter().any(local)
            }
            _ => module.is_home_of(own),
        };
        ensure!(
            placed,
            MisplacedImpl,
            at,
            "this impl must stand in the folder of its type or trait"
        );
        let blanket = self.is_blanket()? && !module.is_std;
        ensure!(!blanket, MisplacedImpl, at, "only `std` has impls for a bare type parameter");
        Ok(())
    }

    fn overlaps(self, other: Id<Impl>) -> Result<bool> {
        let mut solver = Solver::default();
        let (_, header) = solver.instantiate_impl(self, self.scope.at)?;
        Ok(solver.match_impl(other, header, self.scope.at)?.is_some())
    }

    fn check_unique(self, member: Id<Definition>) -> Result<()> {
        let Word { text, at } = member.name;
        for other in program().members.get(text).into_iter().take_while(|&it| it != member) {
            if let Some(Owner::Impl(other)) = other.container() {
                ensure!(
                    !self.overlaps(other)?,
                    DuplicateDefinition,
                    at,
                    "`{text}` is defined twice"
                );
            }
        }
        Ok(())
    }

    fn check_linearity(self, implemented: Id<Trait>, solver: &Solver) -> Result<()> {
        let (own, name) = (self.self_type()?, implemented.name());
        // A container of `std` is dropped only when its elements are not linear.
        let linear = match implemented.is("Drop") && self.scope.module.is_std {
            true => linear_parts(own)?.iter().any(|part| part.is_declared_linear()),
            false => solver.is_linear(own)?,
        };
        let mut forbidden = implemented.is("Drop") || implemented.needs_sized()?;
        for member in &implemented.members {
            forbidden |= member.moves_self()?;
        }
        ensure!(
            !(linear && forbidden),
            LinearImpl,
            self.scope.at,
            "the linear `{own}` cannot be `{name}`"
        );
        Ok(())
    }

    /// The rules for the traits that the compiler gives a meaning.
    fn check_special(self, implemented: Id<Trait>, solver: &mut Solver) -> Result<()> {
        let (own, name, at) = (self.self_type()?, implemented.name(), self.scope.at);
        let reserved = ["Sized", "Owned", "Integer", "Float", "Fn", "FnMut", "FnOnce"];
        let reserved = reserved.iter().any(|name| implemented.is(name));
        ensure!(!reserved, InvalidImpl, at, "only the compiler implements `{name}`");
        if !implemented.is("Copy") && !implemented.is("Drop") {
            return Ok(());
        }
        let Some(data) = own.as_data() else {
            bail!(InvalidImpl, at, "only a record or union can implement `{name}`");
        };
        if implemented.is("Drop") {
            let mut general = self.scope.identity() == own.arguments;
            let mut declared = data.scope.solver()?;
            for goal in self.scope.predicates()?.iter().filter(|goal| goal.head != Head::Plain) {
                general =
                    general && declared.may_hold(goal.substitute(&data.scope.identity()), at)?;
            }
            ensure!(general, InvalidImpl, at, "`Drop` must cover every `{}`", data.name());
            return Ok(());
        }
        ensure!(!data.has_drop()?, InvalidImpl, at, "a type with `Drop` cannot be `Copy`");
        for field in data.fields()?.concat() {
            let field = field.substitute(own.arguments);
            let goal = lang::goal("Copy", &[field]);
            let copies = solver.allows(|solver| solver.require(goal, at).map(|()| true))?;
            ensure!(copies, InvalidImpl, at, "`{own}` cannot be `Copy`, since `{field}` is not");
        }
        Ok(())
    }

    fn check_types(self, implemented: Id<Trait>, solver: &mut Solver) -> Result<()> {
        for alias in &self.types {
            let Word { text, at } = alias.syntax.name;
            let declared = implemented.type_index(text).is_some();
            ensure!(declared, ImplMismatch, at, "`{}` has no type `{text}`", implemented.name());
        }
        for (index, declared) in implemented.types.iter().enumerate() {
            let name = declared.syntax.name.text;
            let written = self.types.iter().map(|it| it.syntax.name).find(|it| it.text == name);
            let at = written.map_or(self.scope.at, |word| word.at);
            solver.require_well_formed(self.associated_type(name)?, at)?;
            solver.require_all(implemented.type_bounds(index)?, self.header()?.arguments, at)?;
        }
        Ok(())
    }

    fn check_member(self, implemented: Id<Trait>, member: Id<Definition>) -> Result<()> {
        let Word { text, at } = member.name;
        let Some(declared) = implemented.member(text) else {
            bail!(ImplMismatch, at, "`{}` has no member `{text}`", implemented.name());
        };
        let own = member.scope.own_parameters();
        let alike = own.len() == declared.scope.own_parameters().len()
            && member.receiver().is_some() == declared.receiver().is_some();
        ensure!(alike, ImplMismatch, at, "`{text}` has other parameters in the trait");
        let mut arguments = self.header()?.arguments.to_vec();
        arguments.extend(own.iter().map(|parameter| parameter.ty()));

        // The member may rely on the impl's bounds and on those that the trait gives it.
        let shared = self.scope.predicates()?;
        let promised = &declared.scope.predicates()?[implemented.scope.predicates()?.len()..];
        let promised = promised.iter().map(|goal| goal.substitute(&arguments));
        let assumed: Vec<_> = shared.iter().copied().chain(promised).collect();
        let mut solver = Solver::new(assume(&assumed, at)?.leak());
        let wanted = solver.normalize(declared.signature()?.substitute(&arguments), at)?;
        let found = solver.normalize(member.signature()?, at)?;
        solver.solve()?;
        ensure!(
            solver.unify(wanted, found),
            ImplMismatch,
            at,
            "`{text}` must be `{wanted}`, not `{found}`"
        );
        solver.require_all(&member.scope.predicates()?[shared.len()..], &[], at)?;
        match solver.finish() {
            Ok(()) => Ok(()),
            Err(error) => {
                bail!(ImplMismatch, at, "`{text}` asks more than the trait: {}", error.message)
            }
        }
    }
}

impl Id<Module> {
    /// Whether this module is in the folder of a type. All of `std` is, for the built-in ones.
    pub fn is_home_of(self, ty: Ty) -> bool {
        match ty.head {
            Head::Data(data) => data.scope.module.folder == self.folder,
            Head::Dyn { principal, .. } => principal.scope.module.folder == self.folder,
            _ => self.is_std,
        }
    }
}
