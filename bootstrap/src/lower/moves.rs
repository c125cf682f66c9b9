//! Follows which places hold a value, and refuses a use of one that may not.

use super::code::*;
use super::release::Planner;
use crate::diagnostic::Result;
use crate::source::Position;
use crate::types::Ty;
use crate::types::solver::Solver;

/// What may be true of a place; at a join, the bits of all paths are united.
pub type State = u8;
pub const FILLED: State = 1;
const UNSET: State = 2;
const MOVED: State = 4;

/// A tracked local, or a part of one that moves on its own. A place whose part has moved is still
/// `FILLED` itself.
pub struct Path {
    pub place: Place,
    pub children: Vec<(Projection, usize)>,
    /// Itself and all paths below it.
    pub family: Vec<usize>,
}

struct Paths {
    paths: Vec<Path>,
    roots: Vec<Option<usize>>,
}

pub fn has_drop(ty: Ty) -> Result<bool> {
    ty.as_data().map_or(Ok(false), |data| data.has_drop())
}

/// The type that nothing can move out of, if the place lies in one.
pub fn obstacle(place: &Place) -> Result<Option<Ty>> {
    for (ty, projection) in place.steps() {
        let open = match projection {
            Projection::Deref => ty.is("Box"),
            Projection::Field(..) => !has_drop(ty)?,
            _ => false,
        };
        if !open {
            return Ok(Some(ty));
        }
    }
    Ok(None)
}

impl Paths {
    fn add(&mut self, place: Place, ancestors: &[usize]) -> usize {
        let index = self.paths.len();
        self.paths.push(Path { place, children: Vec::new(), family: vec![index] });
        ancestors.iter().for_each(|&ancestor| self.paths[ancestor].family.push(index));
        index
    }

    /// The paths along a place, as far as there are any.
    fn along(&self, place: &Place) -> Vec<usize> {
        let mut found = Vec::from_iter(self.roots[place.local]);
        for &(projection, _) in &place.projections {
            let children = found.last().map_or(&[][..], |&last| &self.paths[last].children);
            let Some(&(_, child)) = children.iter().find(|child| child.0 == projection) else {
                break;
            };
            found.push(child);
        }
        found
    }

    fn exact(&self, place: &Place) -> Option<usize> {
        self.along(place).get(place.projections.len()).copied()
    }

    fn insert(&mut self, place: &Place) {
        let mut along = self.along(place);
        while let Some(&parent) = along.last()
            && let Some(&(projection, ty)) = place.projections.get(along.len() - 1)
        {
            let child = self.add(self.paths[parent].place.project(projection, ty), &along);
            self.paths[parent].children.push((projection, child));
            along.push(child);
        }
    }

    /// The paths that an access changes, and their new state.
    fn effect(&self, place: &Place, access: Access) -> (&[usize], State) {
        let state = match access {
            Access::Assign => FILLED,
            Access::Drop(DropReason::EndOfScope) => UNSET,
            Access::Move | Access::Drop(_) => MOVED,
            _ => return (&[], FILLED),
        };
        (self.exact(place).map_or(&[], |path| &self.paths[path].family), state)
    }

    fn apply(&self, place: &Place, access: Access, states: &mut [State]) {
        let (changed, state) = self.effect(place, access);
        changed.iter().for_each(|&path| states[path] = state);
    }

    fn check(
        &self,
        place: &Place,
        access: Access,
        states: &[State],
        name: &str,
        at: Position,
    ) -> Result<()> {
        let along = self.along(place);
        let needed = match (access, along.get(place.projections.len())) {
            (Access::Drop(_), _) => return Ok(()),
            (Access::Assign, Some(_)) => &along[..along.len() - 1],
            (_, Some(&exact)) => &self.paths[exact].family[..],
            (_, None) => &along[..],
        };
        let state = needed.iter().fold(0, |state, &path| state | states[path]);
        ensure!(
            state & MOVED == 0,
            UseAfterMove,
            at,
            "`{name}`, or a part of it, may have moved before this"
        );
        ensure!(state & UNSET == 0, Uninitialized, at, "`{name}` may have no value yet");
        Ok(())
    }
}

fn gather(body: &mut Body) -> Result<Paths> {
    let mut paths = Paths { paths: Vec::new(), roots: Vec::new() };
    for (index, local) in body.locals.iter().enumerate() {
        let root = local.tracked.then(|| paths.add(body.place(index), &[]));
        paths.roots.push(root);
    }
    for (statement, at) in body.blocks.iter_mut().flat_map(|block| &mut block.statements) {
        for (place, access) in statement.accesses() {
            if let Access::Move | Access::Drop(DropReason::Dismantled) = access {
                let ty = place.ty();
                ensure!(!ty.is_unsized(), UnsizedValue, *at, "the size of `{ty}` is not known");
                if let Some(owner) = obstacle(place)? {
                    bail!(
                        CannotMoveOut,
                        *at,
                        "this `{ty}` cannot move out of `{owner}`; borrow or clone it"
                    );
                }
                paths.insert(place);
            }
        }
    }
    Ok(paths)
}

/// The states on entry to each reachable block.
fn flow(body: &mut Body, order: &[BlockId], paths: &Paths) -> Vec<Vec<State>> {
    let mut entries = vec![Vec::new(); body.blocks.len()];
    let filled = |path: &Path| (1..=body.parameter_count).contains(&path.place.local);
    entries[0] = paths.paths.iter().map(|path| if filled(path) { FILLED } else { UNSET }).collect();
    let mut stale = vec![false; body.blocks.len()];
    order.iter().for_each(|&block| stale[block] = true);
    while stale.contains(&true) {
        for &block in order {
            if !std::mem::take(&mut stale[block]) {
                continue;
            }
            let mut states = entries[block].clone();
            for (statement, _) in &mut body.blocks[block].statements {
                for (place, access) in statement.accesses() {
                    paths.apply(place, access, &mut states);
                }
            }
            for next in body.blocks[block].end.successors() {
                entries[next].resize(states.len(), 0);
                for (entry, state) in entries[next].iter_mut().zip(&states) {
                    stale[next] |= state & !*entry != 0;
                    *entry |= state;
                }
            }
        }
    }
    entries
}

/// Checks the moves, and turns each `Drop` into the release of what may be left.
pub fn analyze(body: &mut Body, solver: &mut Solver) -> Result<()> {
    let (order, paths) = (body.order(), gather(body)?);
    let mut entries = flow(body, &order, &paths);
    let mut planner = Planner::new(&paths.paths, solver, body.locals.len());
    let mut effects = Vec::new();
    for &block in &order {
        let mut states = std::mem::take(&mut entries[block]);
        for (statement, at) in &mut body.blocks[block].statements {
            let release = match statement {
                Statement::Drop(place, reason) => {
                    let name = body.locals[place.local].name;
                    Some(planner.plan(place, paths.exact(place), &states, (*reason, name, *at))?)
                }
                _ => None,
            };
            let mut changes = Vec::new();
            for (place, access) in statement.accesses() {
                paths.check(
                    place,
                    access,
                    &states,
                    body.locals[place.local].name.unwrap_or("this"),
                    *at,
                )?;
                paths.apply(place, access, &mut states);
                changes.push(paths.effect(place, access));
            }
            effects.push(changes);
            if let Some(release) = release {
                *statement = Statement::Release(release);
            }
        }
    }
    planner.finish(body, &order, effects);
    Ok(())
}
