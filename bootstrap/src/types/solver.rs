//! Unification, and the list of goals that wait for their types.

use std::cell::RefCell;

use super::select::Selection;
use super::{Goal, Head, Number, OPAQUES, PROJECTIONS, Ty, Types, VARIABLES, Variable, variable};
use crate::diagnostic::{Code, Error, Result, error};
use crate::items::lang;
use crate::source::Position;
use crate::support::{Id, Map, Set};

pub const MAX_DEPTH: usize = 256;
pub const MAX_TYPE_SIZE: u32 = 10_000;

#[derive(Clone, Copy)]
pub struct Obligation {
    pub goal: Goal,
    pub at: Position,
    depth: usize,
    /// It was tried, and nothing in it has been decided since, unless a variable has a value.
    stalled: bool,
}

#[derive(Default)]
pub struct Solver {
    /// The goals that the signature lets a body assume.
    pub environment: Types,
    pub pending: Vec<Obligation>,
    /// Goals that decide no type, and so wait until the end.
    late: Vec<Obligation>,
    trail: Vec<Id<Variable>>,
    depth: usize,
    /// Whether `impl Trait` types give way to what they hide.
    pub reveals: bool,
}

thread_local! {
    static LINEAR_PARTS: RefCell<Map<Ty, Types>> = RefCell::default();
}

impl Solver {
    pub fn new(environment: Types) -> Solver {
        Solver { environment, ..Solver::default() }
    }

    /// Runs `action` and undoes all that it decided or required, unless `keep` likes its result.
    pub fn attempt<T>(
        &mut self,
        action: impl FnOnce(&mut Self) -> T,
        keep: impl FnOnce(&T) -> bool,
    ) -> T {
        let (trail, pending, late) = (self.trail.len(), self.pending.len(), self.late.len());
        let result = action(self);
        if !keep(&result) {
            self.trail.drain(trail..).for_each(|variable| variable.value.set(None));
            self.pending.truncate(pending);
            self.late.truncate(late);
        }
        result
    }

    pub fn probe<T>(&mut self, action: impl FnOnce(&mut Self) -> T) -> T {
        self.attempt(action, |_| false)
    }

    /// Makes two types equal, or changes nothing. Of two variables the first is the one bound.
    pub fn unify(&mut self, left: Ty, right: Ty) -> bool {
        left == right || self.attempt(|solver| solver.unify_parts(left, right), |&equal| equal)
    }

    fn unify_parts(&mut self, left: Ty, right: Ty) -> bool {
        let (left, right) = (left.shallow(), right.shallow());
        if left == right || self.bind(left, right) || self.bind(right, left) {
            return true;
        }
        left.head == right.head
            && left.arguments.len() == right.arguments.len()
            && left.arguments.iter().zip(right.arguments).all(|(&a, &b)| self.unify_parts(a, b))
    }

    fn bind(&mut self, unknown: Ty, value: Ty) -> bool {
        let Head::Variable(variable) = unknown.head else { return false };
        let value = value.resolve();
        let fits = match variable.number {
            Some(_) => self.number(value) == variable.number,
            None => !(value.has(VARIABLES) && value.mentions(unknown)),
        };
        if fits {
            variable.value.set(Some(value));
            self.trail.push(variable);
        }
        fits
    }

    pub fn number(&self, ty: Ty) -> Option<Number> {
        let ty = ty.shallow();
        match ty.head {
            Head::Int(_) => Some(Number::Integer),
            Head::Float(_) => Some(Number::Float),
            Head::Variable(variable) => variable.number,
            Head::Parameter(_) => family(self.environment, ty),
            _ => None,
        }
    }

    /// Replaces each associated type by its value, or by a variable that will get it.
    pub fn normalize(&mut self, ty: Ty, at: Position) -> Result<Ty> {
        if !ty.has(if self.reveals { PROJECTIONS | OPAQUES } else { PROJECTIONS }) {
            return Ok(ty);
        }
        if ty.head == Head::Equals {
            let projection = ty.first().try_map(|part| self.normalize(part, at))?;
            return Ok(Head::Equals.of(&[projection, self.normalize(ty.last(), at)?]));
        }
        let ty = ty.try_map(|part| self.normalize(part, at))?;
        match ty.head {
            Head::Opaque(opaque) if self.reveals => {
                let hidden = opaque.hidden()?.substitute(ty.arguments);
                self.deeper(at, |solver| solver.normalize(hidden, at))
            }
            Head::Projection(..) => {
                if let Some(value) = self.deeper(at, |solver| solver.project(ty, at))? {
                    return Ok(value);
                }
                let value = variable(None);
                self.push(Head::Equals.of(&[ty, value]), at);
                Ok(value)
            }
            _ => Ok(ty),
        }
    }

    pub(super) fn deeper<T>(
        &mut self,
        at: Position,
        action: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        ensure!(self.depth < MAX_DEPTH, InstantiationLimit, at, "these types never stop growing");
        self.depth += 1;
        let result = action(self);
        self.depth -= 1;
        result
    }

    pub fn require(&mut self, goal: Goal, at: Position) -> Result<()> {
        let goal = self.normalize(goal, at)?;
        if goal.head == Head::Plain || goal.as_trait().is_some_and(|it| it.is("Sized")) {
            self.postpone(goal, at);
        } else {
            self.push(goal, at);
        }
        Ok(())
    }

    pub fn require_all(&mut self, goals: &[Goal], arguments: &[Ty], at: Position) -> Result<()> {
        goals.iter().try_for_each(|goal| self.require(goal.substitute(arguments), at))
    }

    /// Requires that each record and union in a written type meets its bounds.
    pub fn require_well_formed(&mut self, ty: Ty, at: Position) -> Result<()> {
        match ty.head {
            Head::Data(data) => self.require_all(data.scope.predicates()?, ty.arguments, at)?,
            Head::Tuple | Head::Array | Head::Slice | Head::FnPointer { .. } => {
                self.require_all(
                    &ty.arguments.iter().map(|&part| sized(part)).collect::<Vec<_>>(),
                    &[],
                    at,
                )?;
            }
            Head::Projection(owner, _) => self.require(owner.goal(ty.arguments), at)?,
            _ => {}
        }
        ty.arguments.iter().try_for_each(|&part| self.require_well_formed(part, at))
    }

    fn push(&mut self, goal: Goal, at: Position) {
        self.pending.push(Obligation { goal, at, depth: self.depth, stalled: false });
    }

    pub(super) fn postpone(&mut self, goal: Goal, at: Position) {
        self.late.push(Obligation { goal, at, depth: 0, stalled: false });
    }

    pub fn waits_for_parameter(&self) -> bool {
        self.pending.iter().chain(&self.late).any(|it| it.goal.resolve().has(super::PARAMETERS))
    }

    /// Solves the goals that can be solved with what is known.
    pub fn solve(&mut self) -> Result<()> {
        self.first_failure()?.map_or(Ok(()), |failed| Err(self.explain(failed)))
    }

    /// Solves all goals, now that no more will be known.
    pub fn finish(&mut self) -> Result<()> {
        self.solve()?;
        self.pending.append(&mut self.late);
        self.solve()?;
        let Some(&Obligation { goal, at, .. }) = self.pending.first() else { return Ok(()) };
        bail!(CannotInfer, at, "the types here are not decided (`{}`: `{goal}`)", goal.first())
    }

    fn first_failure(&mut self) -> Result<Option<Obligation>> {
        let depth = self.depth;
        loop {
            let mut progress = false;
            for obligation in std::mem::take(&mut self.pending) {
                let Obligation { goal, at, stalled, .. } = obligation;
                if stalled && !goal.any(&mut |part| part.shallow() != part) {
                    self.pending.push(obligation);
                    continue;
                }
                let goal = goal.resolve();
                ensure!(goal.size <= MAX_TYPE_SIZE, InstantiationLimit, at, "a type is too large");
                self.depth = obligation.depth;
                let outcome = self.deeper(at, |solver| solver.step(goal, at))?;
                self.depth = depth;
                match outcome {
                    Some(true) => progress = true,
                    Some(false) => return Ok(Some(obligation)),
                    None => self.pending.push(Obligation { goal, stalled: true, ..obligation }),
                }
            }
            if !progress {
                return Ok(None);
            }
        }
    }

    /// Whether the goal holds if the goals that this adds do; `None` if that is still open.
    fn step(&mut self, goal: Goal, at: Position) -> Result<Option<bool>> {
        match goal.head {
            Head::Plain => return Ok(Some(!self.is_linear(goal.first())?)),
            Head::Equals => {
                let Head::Projection(owner, _) = goal.first().head else { unreachable!() };
                if let Some(value) = self.project(goal.first(), at)? {
                    return Ok(Some(self.unify(goal.last(), value)));
                }
                let selection = self.select(owner.goal(goal.first().arguments), at)?;
                return Ok(matches!(selection, Selection::Missing).then_some(false));
            }
            _ => {}
        }
        match self.select(goal, at)? {
            Selection::Impl(chosen, arguments) => {
                self.require_all(chosen.scope.predicates()?, &arguments, at)?;
            }
            Selection::BuiltIn(goals) => goals.into_iter().for_each(|goal| self.push(goal, at)),
            Selection::Assumed => {}
            Selection::Undecided => return Ok(None),
            Selection::Missing => return Ok(Some(false)),
        }
        Ok(Some(true))
    }

    /// Whether nothing fails yet among the goals that `assume` requires. Nothing is changed.
    pub fn allows(&mut self, assume: impl FnOnce(&mut Self) -> Result<bool>) -> Result<bool> {
        let outer = std::mem::take(&mut self.pending);
        let result = self.probe(|solver| Ok(assume(solver)? && solver.first_failure()?.is_none()));
        self.pending = outer;
        result
    }

    pub fn may_hold(&mut self, goal: Goal, at: Position) -> Result<bool> {
        self.allows(|solver| {
            solver.push(goal, at);
            Ok(true)
        })
    }

    /// Whether a type may implement the parameterless trait of `std` that has the name.
    pub fn implements(&mut self, ty: Ty, name: &'static str, at: Position) -> Result<bool> {
        self.may_hold(lang::goal(name, &[ty]), at)
    }

    pub fn is_linear(&self, ty: Ty) -> Result<bool> {
        let plain = |part: &Ty| self.environment.contains(&Head::Plain.of(&[*part]));
        Ok(!linear_parts(ty.resolve())?.iter().all(plain))
    }

    fn explain(&self, Obligation { goal, at, .. }: Obligation) -> Error {
        let subject = goal.first();
        let (code, message) = match (goal.head, subject.head) {
            (Head::Plain, _) => (
                Code::LinearNotAllowed,
                format!("`{subject}` is linear, which is not allowed here"),
            ),
            (Head::Equals, _) => {
                let mut solver = Solver::new(self.environment);
                let found = solver.normalize(subject, at).unwrap_or(subject);
                _ = solver.solve();
                (Code::TypeMismatch, format!("`{subject}` is `{found}`, not `{}`", goal.last()))
            }
            (Head::Implements(wanted), _) if wanted.is("Sized") => {
                (Code::UnsizedValue, format!("the size of `{subject}` is not known"))
            }
            (Head::Implements(wanted), Head::Closure(closure))
                if wanted.call_kind().is_some() && closure.lowered.get().is_some() =>
            {
                let message = "changes or consumes what it captures, so it is not";
                (Code::ClosureKind, format!("the {subject} {message} `{}`", wanted.name()))
            }
            _ => (Code::MissingImpl, format!("`{subject}` does not implement `{goal}`")),
        };
        error(code, at, message)
    }
}

pub fn sized(ty: Ty) -> Goal {
    lang::goal("Sized", &[ty])
}

/// The family of numbers that some goals put a parameter in.
pub fn family(goals: &[Goal], parameter: Ty) -> Option<Number> {
    goals.iter().filter(|goal| goal.first() == parameter).find_map(|goal| goal.as_trait()?.family())
}

/// The declared linear types and the parameters that a type owns.
pub fn linear_parts(ty: Ty) -> Result<Types> {
    fn collect(ty: Ty, seen: &mut Set<Ty>, parts: &mut Vec<Ty>) -> Result<()> {
        // The size ends the walk through a type that holds ever larger instances of itself.
        if ty.size > 500 || !seen.insert(ty) {
            return Ok(());
        }
        let owned = match ty.head {
            Head::Parameter(parameter) if parameter.constant.is_some() => Vec::new(),
            _ if matches!(ty.head, Head::Parameter(_)) || ty.is_declared_linear() => {
                parts.push(ty);
                Vec::new()
            }
            Head::Data(data) if !ty.is("Box") && !ty.is("PhantomData") => {
                data.fields()?.concat().iter().map(|field| field.substitute(ty.arguments)).collect()
            }
            Head::Data(_) | Head::Tuple | Head::Array | Head::Slice => ty.arguments.to_vec(),
            _ => Vec::new(),
        };
        owned.into_iter().try_for_each(|part| collect(part, seen, parts))
    }
    if let Some(parts) = LINEAR_PARTS.with_borrow(|known| known.get(&ty).copied()) {
        return Ok(parts);
    }
    let mut parts = Vec::new();
    collect(ty, &mut Set::default(), &mut parts)?;
    Ok(LINEAR_PARTS.with_borrow_mut(|known| *known.entry(ty).or_insert(parts.leak())))
}
