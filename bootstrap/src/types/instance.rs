//! Questions about types whose parameters have all been replaced.

use std::cell::RefCell;

use super::select::Selection;
use super::solver::{MAX_TYPE_SIZE, Solver};
use super::{Head, OPAQUES, PARAMETERS, PROJECTIONS, Ty};
use crate::diagnostic::Result;
use crate::items::{Definition, Owner, declared_bounds};
use crate::source::Position;
use crate::support::{Id, Map};

thread_local! {
    static CONCRETE: RefCell<Map<Ty, Ty>> = RefCell::default();
    static SIGNATURES: RefCell<Map<Ty, Ty>> = RefCell::default();
    static TARGETS: RefCell<Map<Ty, Target>> = RefCell::default();
    static NEEDS_DROP: RefCell<Map<Ty, bool>> = RefCell::default();
}

/// Looks a type up in a table, or computes the entry, which may use the table again.
pub fn memoized<T: Copy>(
    table: &'static std::thread::LocalKey<RefCell<Map<Ty, T>>>,
    key: Ty,
    compute: impl FnOnce() -> Result<T>,
) -> Result<T> {
    if let Some(known) = table.with_borrow(|table| table.get(&key).copied()) {
        return Ok(known);
    }
    let value = compute()?;
    table.with_borrow_mut(|table| table.insert(key, value));
    Ok(value)
}

fn solved(action: impl FnOnce(&mut Solver) -> Result<Ty>) -> Result<Ty> {
    let mut solver = Solver::default();
    solver.reveals = true;
    let ty = action(&mut solver)?;
    solver.solve()?;
    Ok(ty.resolve())
}

/// Substitutes the arguments, and replaces associated and `impl Trait` types by their values.
pub fn concrete(ty: Ty, arguments: &[Ty], at: Position) -> Result<Ty> {
    if !ty.has(PARAMETERS | PROJECTIONS | OPAQUES) {
        return Ok(ty);
    }
    let ty = ty.substitute(arguments);
    ensure!(ty.size <= MAX_TYPE_SIZE, InstantiationLimit, at, "a type here grows too large");
    if !ty.has(PROJECTIONS | OPAQUES) {
        return Ok(ty);
    }
    memoized(&CONCRETE, ty, || solved(|solver| solver.normalize(ty, at)))
}

pub fn fields(ty: Ty, variant: usize, at: Position) -> Result<&'static [Ty]> {
    Ok(solved(|solver| Ok(Head::Tuple.of(&solver.fields(ty, variant, at)?)))?.arguments)
}

pub fn signature(ty: Ty, at: Position) -> Result<Ty> {
    let compute = |solver: &mut Solver| Ok(solver.signature_of(ty, at)?.expect("a callable type"));
    memoized(&SIGNATURES, ty, || solved(compute))
}

#[derive(Clone, Copy)]
pub enum Target {
    /// A definition with a body, with its own arguments.
    Direct(Ty),
    /// A method of a `dyn` type.
    Virtual,
    /// The `clone` of a type that is simply copied.
    Copy,
}

/// What a function or constant, perhaps of a trait, stands for with the given arguments.
pub fn target(definition: Id<Definition>, arguments: &[Ty], at: Position) -> Result<Target> {
    let named = Head::Function(definition).of(arguments);
    let Some(Owner::Trait(owner)) = definition.container() else {
        return Ok(Target::Direct(named));
    };
    memoized(&TARGETS, named, || {
        let (shared, own) = arguments.split_at(owner.scope.parameters.len());
        let goal = owner.goal(shared);
        let mut bounds = declared_bounds(goal.first())?.into_iter();
        if bounds.any(|bound| concrete(bound, &[], at).is_ok_and(|bound| bound == goal)) {
            return Ok(if definition.is_virtual()? {
                Target::Virtual
            } else {
                Target::Direct(named)
            });
        }
        let mut copies = false;
        let chosen = solved(|solver| match solver.select(goal, at)? {
            Selection::Impl(chosen, inner) => {
                solver.constrain_impl(chosen, &inner, at)?;
                let member = chosen.member(definition.name.text);
                Ok(member.map_or(named, |it| Head::Function(it).of(&[&inner, own].concat())))
            }
            Selection::BuiltIn(_) => {
                copies = !definition.has_body();
                Ok(named)
            }
            _ => bail!(MissingImpl, at, "`{}` does not implement `{goal}`", goal.first()),
        })?;
        Ok(if copies { Target::Copy } else { Target::Direct(chosen) })
    })
}

pub fn needs_drop(ty: Ty, at: Position) -> Result<bool> {
    memoized(&NEEDS_DROP, ty, || match ty.head {
        Head::Dyn { .. } => Ok(true),
        Head::Array | Head::Slice => needs_drop(ty.first(), at),
        Head::Data(data) if ty.is("Box") || data.has_drop()? => Ok(true),
        Head::Data(_) if ty.is("MaybeUninit") => Ok(false),
        _ => any_field(ty, at, needs_drop),
    })
}

/// Whether a value can change behind a shared reference.
pub fn holds_cell(ty: Ty, at: Position) -> Result<bool> {
    match ty.head {
        Head::Array => holds_cell(ty.first(), at),
        _ => Ok(ty.is("UnsafeCell") || any_field(ty, at, holds_cell)?),
    }
}

fn any_field(ty: Ty, at: Position, test: fn(Ty, Position) -> Result<bool>) -> Result<bool> {
    for variant in 0..ty.as_data().map_or(1, |data| data.variant_count()) {
        for &field in fields(ty, variant, at)? {
            if test(field, at)? {
                return Ok(true);
            }
        }
    }
    Ok(false)
}
