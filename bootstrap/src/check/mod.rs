//! Checks a body's names and types once, in source order, and gives the typed tree.

mod assign;
mod call;
mod control;
mod convert;
mod expression;
mod member;
mod operator;
mod path;
mod pattern;
pub mod tree;

use crate::constant;
use crate::diagnostic::{Code, Result};
use crate::items::resolve::Resolver;
use crate::items::{Definition, Scope};
use crate::lower;
use crate::source::Position;
use crate::support::Id;
use crate::syntax::ast::{self, ItemKind, ParameterKind, Word};
use crate::types::solver::{MAX_TYPE_SIZE, Solver, sized};
use crate::types::{self, Head, Number, OPAQUES, Ty, VARIABLES};
use control::Target;
use tree::{Body, Expr, Local};

pub struct Checked {
    pub tree: Body,
    pub code: lower::code::Body,
}

/// What the surroundings know about an expression's type.
#[derive(Clone, Copy)]
enum Expect {
    Nothing,
    /// Guides inference, but nothing is converted to it.
    Hint(Ty),
    /// The value will be converted to it.
    Type(Ty),
}

impl Expect {
    fn ty(self) -> Option<Ty> {
        match self {
            Expect::Hint(ty) | Expect::Type(ty) => Some(ty.shallow()).filter(|ty| !ty.is_unknown()),
            Expect::Nothing => None,
        }
    }
}

type LateCheck = Box<dyn FnOnce(&mut Checker) -> Result<()>>;

struct Checker {
    scope: Id<Scope>,
    solver: Solver,
    locals: Vec<Id<Local>>,
    targets: Vec<Target>,
    next_label: usize,
    /// Whether control cannot reach the end of what was checked last.
    diverges: bool,
    in_unsafe: bool,
    /// Types that must be decided in the end.
    open: Vec<(Ty, Position)>,
    /// Variables, each with the type that it becomes unless something decides it.
    fallbacks: Vec<(Ty, Ty)>,
    /// Variables, each with the reference that it, or the unsized type that its `Box`, converts to.
    unsizing: Vec<(Ty, Ty)>,
    late: Vec<LateCheck>,
}

/// Checks and lowers a definition that has a body.
pub fn definition(definition: Id<Definition>) -> Result<&'static Checked> {
    let Word { text, at } = definition.name;
    definition.get().checked.force((Code::ConstantCycle, at, text), || {
        let mut checker = Checker::new(definition.scope, definition.scope.solver()?);
        let tree = checker.definition(definition)?;
        checker.finish()?;
        let code = lower::body(&tree, &mut checker.solver)?;
        // What closures capture is known only now.
        checker.solver.finish()?;
        Ok(Checked { tree, code })
    })
}

/// The value of a constant expression inside a type or declaration.
pub fn constant_integer(scope: Id<Scope>, syntax: &'static ast::Expr, ty: Ty) -> Result<i128> {
    let mut checker = Checker::new(scope, Solver::default());
    let value = checker.expect(syntax, ty)?;
    let generic = checker.solver.waits_for_parameter();
    ensure!(!generic, NotConstant, syntax.at, "this depends on a generic parameter");
    checker.finish()?;
    match constant::evaluate(value, &[])? {
        constant::Value::Int(value) => Ok(value),
        _ => bail!(TypeMismatch, syntax.at, "this must be an integer"),
    }
}

impl Checker {
    fn new(scope: Id<Scope>, solver: Solver) -> Checker {
        let (locals, targets, open, fallbacks, unsizing, late) = Default::default();
        let (next_label, diverges, in_unsafe) = (0, false, false);
        Checker {
            scope,
            solver,
            locals,
            targets,
            next_label,
            diverges,
            in_unsafe,
            open,
            fallbacks,
            unsizing,
            late,
        }
    }

    fn definition(&mut self, definition: Id<Definition>) -> Result<Body> {
        let at = definition.name.at;
        let signature = self.open_opaques(definition.signature()?, at)?;
        let signature = self.solver.normalize(signature, at)?;
        let mut parameters = Vec::new();
        let block = match &definition.item.kind {
            ItemKind::Const(constant) | ItemKind::Static(constant) => {
                let value = constant.value.as_ref().expect("a constant with a value");
                return Ok(Body { parameters, value: self.expect(value, signature.last())? });
            }
            ItemKind::Test(_, block) => block,
            _ => {
                let function = definition.function().expect("the remaining kind");
                self.in_unsafe = function.mode == Some(ast::Mode::Unsafe);
                for (parameter, &ty) in function.parameters.iter().zip(signature.inputs()) {
                    parameters.push(match &parameter.kind {
                        ParameterKind::Typed(pattern, _) => self.parameter(pattern, ty, 0)?,
                        _ => self.bind_self(ty, parameter.at),
                    });
                }
                function.body.as_ref().expect("a function with a body")
            }
        };
        let result = signature.last();
        let value = self.returning(result, |checker| checker.block(block, Expect::Type(result)))?;
        Ok(Body { parameters, value })
    }

    /// Inside its own function, each `impl Trait` of the result is a type to infer.
    fn open_opaques(&mut self, ty: Ty, at: Position) -> Result<Ty> {
        let Head::Opaque(opaque) = ty.head else {
            return if ty.has(OPAQUES) {
                ty.try_map(|it| self.open_opaques(it, at))
            } else {
                Ok(ty)
            };
        };
        if let Some(value) = opaque.value.get() {
            return Ok(value);
        }
        let value = self.fresh(at);
        opaque.value.set(Some(value));
        for &goal in [sized(value), Head::Plain.of(&[value])].iter().chain(opaque.goals()?) {
            let goal = self.open_opaques(goal, at)?;
            self.solver.require(goal, at)?;
        }
        Ok(value)
    }

    fn finish(&mut self) -> Result<()> {
        loop {
            self.solver.solve()?;
            let mut numbers = Vec::new();
            for (ty, _) in &self.open {
                ty.resolve().any(&mut |part| {
                    numbers.extend((part.is_variable() && !part.is_unknown()).then_some(part));
                    false
                });
            }
            if numbers.is_empty() && self.fallbacks.is_empty() {
                break;
            }
            if numbers.is_empty() {
                for (variable, ty) in std::mem::take(&mut self.fallbacks) {
                    self.solver.unify(variable, ty);
                    self.solver.solve()?;
                }
            }
            numbers.into_iter().for_each(|number| self.default_number(number));
        }
        if let Some(&(ty, at)) = self.open.iter().find(|(ty, _)| ty.resolve().has(VARIABLES)) {
            bail!(CannotInfer, at, "the type `{ty}` is not fully known here; write it out");
        }
        std::mem::take(&mut self.late).into_iter().try_for_each(|check| check(self))?;
        self.solver.finish()
    }

    fn default_number(&mut self, ty: Ty) {
        match self.solver.number(ty) {
            Some(Number::Integer) => self.solver.unify(ty, types::i64()),
            Some(Number::Float) => self.solver.unify(ty, Head::Float(64).alone()),
            None => false,
        };
    }

    fn later(&mut self, check: impl FnOnce(&mut Checker) -> Result<()> + 'static) {
        self.late.push(Box::new(check));
    }

    fn resolver(&self) -> Resolver {
        Resolver { infers: true, ..self.scope.resolver() }
    }

    /// Notes that the type must be decided in the end.
    fn track(&mut self, ty: Ty, at: Position) -> Ty {
        self.open.extend(ty.has(VARIABLES).then_some((ty, at)));
        ty
    }

    fn fresh(&mut self, at: Position) -> Ty {
        self.track(types::variable(None), at)
    }

    fn annotation(&mut self, syntax: &'static ast::Type) -> Result<Ty> {
        let ty = self.resolver().ty(syntax)?;
        self.solver.require_well_formed(ty, syntax.at)?;
        let ty = self.solver.normalize(ty, syntax.at)?;
        Ok(self.track(ty, syntax.at))
    }

    /// All that is known of a type by now.
    fn known(&mut self, ty: Ty) -> Result<Ty> {
        if ty.resolve().has(VARIABLES) {
            self.solver.solve()?;
        }
        Ok(ty.resolve())
    }

    /// A type whose outermost form, behind any references, is needed now.
    fn decided(&mut self, ty: Ty, at: Position) -> Result<Ty> {
        let inner = self.known(ty)?.without_references();
        ensure!(!inner.is_unknown(), CannotInfer, at, "the type must be known here; write it out");
        self.default_number(inner);
        Ok(ty.resolve())
    }

    fn demand(&mut self, expected: Ty, found: Ty, at: Position) -> Result<()> {
        let equal = self.solver.unify(found, expected);
        ensure!(equal, TypeMismatch, at, "expected `{expected}`, found `{found}`");
        Ok(())
    }

    fn require_unsafe(&self, what: &str, at: Position) -> Result<()> {
        ensure!(self.in_unsafe, NeedsUnsafeBlock, at, "{what} needs an `unsafe` block");
        Ok(())
    }

    fn check(&mut self, syntax: &'static ast::Expr, expect: Expect) -> Result<Expr> {
        let value = self.expression(syntax, expect)?;
        let ty = value.ty();
        ensure!(ty.size <= MAX_TYPE_SIZE, InstantiationLimit, syntax.at, "this type is too large");
        self.diverges |= ty.head == Head::Never;
        Ok(value)
    }

    fn infer(&mut self, syntax: &'static ast::Expr) -> Result<Expr> {
        self.check(syntax, Expect::Nothing)
    }

    /// Checks an expression at a conversion site.
    fn expect(&mut self, syntax: &'static ast::Expr, ty: Ty) -> Result<Expr> {
        let ty = self.known(ty)?;
        let value = self.check(syntax, Expect::Type(ty))?;
        self.convert(value, ty)
    }
}
