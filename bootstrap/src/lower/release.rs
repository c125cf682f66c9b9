//! Plans what a drop releases, with a flag wherever only the running program can know.

use super::code::*;
use super::moves::{FILLED, Path, State};
use crate::diagnostic::Result;
use crate::source::Position;
use crate::syntax::ast::Name;
use crate::types::solver::Solver;
use crate::types::{self, Head};

/// Why something is dropped, the variable that it is in, and where.
type Site = (DropReason, Option<Name>, Position);

pub struct Planner<'a> {
    paths: &'a [Path],
    solver: &'a mut Solver,
    /// The paths that have a flag. The flags become the locals from `first_flag` on.
    flagged: Vec<usize>,
    first_flag: usize,
    /// The locals that some release needs the address of.
    addressed: Vec<usize>,
}

impl<'a> Planner<'a> {
    pub fn new(paths: &'a [Path], solver: &'a mut Solver, first_flag: usize) -> Self {
        Planner { paths, solver, flagged: Vec::new(), first_flag, addressed: Vec::new() }
    }

    pub fn plan(
        &mut self,
        place: &Place,
        path: Option<usize>,
        states: &[State],
        site: Site,
    ) -> Result<Vec<Release>> {
        let Some(path) = path else { return self.whole(place, site) };
        if states[path] & FILLED == 0 {
            return Ok(Vec::new());
        }
        let intact = self.paths[path].family[1..].iter().all(|&part| states[part] == FILLED);
        let steps = if intact { self.whole(place, site)? } else { self.open(path, states, site)? };
        if states[path] == FILLED || steps.is_empty() {
            return Ok(steps);
        }
        let flag =
            self.flagged.iter().position(|&other| other == path).unwrap_or(self.flagged.len());
        self.flagged.extend((flag == self.flagged.len()).then_some(path));
        Ok(vec![Release::IfFlag(self.first_flag + flag, steps)])
    }

    fn whole(&mut self, place: &Place, site: Site) -> Result<Vec<Release>> {
        let ty = place.ty();
        if ty.is_reference() || self.solver.number(ty).is_some() {
            return Ok(Vec::new());
        }
        if self.solver.is_linear(ty)? {
            refuse(place, site)?;
        }
        self.addressed.push(place.local);
        Ok(vec![Release::Whole(place.clone())])
    }

    /// Releases a place of which parts may have moved.
    fn open(&mut self, path: usize, states: &[State], site: Site) -> Result<Vec<Release>> {
        let Path { place, children, .. } = &self.paths[path];
        let ty = place.ty();
        self.addressed.push(place.local);
        if ty.is_declared_linear() {
            refuse(place, site)?;
        }
        let child = |projection| children.iter().find(|it| it.0 == projection).map(|it| it.1);
        if let Some(content) = child(Projection::Deref) {
            let mut steps = self.plan(&place.deref(), Some(content), states, site)?;
            steps.push(Release::FreeBox(place.clone()));
            return Ok(steps);
        }
        let count = ty.as_data().map_or(1, |data| data.variant_count());
        let touched = |&variant: &usize| {
            children.iter().any(|it| matches!(it.0, Projection::Field(own, _) if own == variant))
        };
        let touched: Vec<_> = (0..count).filter(touched).collect();
        let mut steps = if touched.len() < count { self.whole(place, site)? } else { Vec::new() };
        for variant in touched {
            let fields = match ty.head {
                Head::Array => vec![ty.first(); ty.last().as_constant().unwrap_or(0) as usize],
                _ => self.solver.fields(ty, variant, site.2)?,
            };
            self.solver.solve()?;
            let mut then = Vec::new();
            for (index, field) in fields.into_iter().enumerate() {
                let projection = Projection::Field(variant, index);
                then.extend(self.plan(
                    &place.project(projection, field.resolve()),
                    child(projection),
                    states,
                    site,
                )?);
            }
            steps =
                vec![Release::IfVariant { place: place.clone(), variant, then, otherwise: steps }];
        }
        Ok(steps)
    }

    /// Adds the flags and their upkeep. `effects` lists what each statement changes, in `order`.
    pub fn finish(self, body: &mut Body, order: &[BlockId], effects: Vec<Vec<(&[usize], State)>>) {
        let at = body.locals[RESULT].at;
        let mut flags = vec![None; self.paths.len()];
        for &path in &self.flagged {
            flags[path] = Some(body.add_local(types::bool(), None, at));
        }
        let set = |path: usize, value: bool| {
            let value =
                Rvalue::Compute(Operation::Use, vec![Operand::Int(value.into(), types::bool())]);
            Some((Statement::Assign(flags[path].clone()?, value), at))
        };
        let mut effects = effects.into_iter();
        for &block in order {
            let mut statements = Vec::new();
            if block == 0 {
                let filled = |path: usize| self.paths[path].place.local <= body.parameter_count;
                statements.extend(self.flagged.iter().filter_map(|&path| set(path, filled(path))));
            }
            for (statement, changes) in body.blocks[block].statements.drain(..).zip(&mut effects) {
                statements.push(statement);
                for (paths, state) in changes.into_iter().filter(|_| !self.flagged.is_empty()) {
                    statements.extend(paths.iter().filter_map(|&path| set(path, state == FILLED)));
                }
            }
            body.blocks[block].statements = statements;
        }
        mark_simple_locals(body, order, &self.addressed);
    }
}

fn refuse(place: &Place, (reason, name, at): Site) -> Result<()> {
    let (ty, name) = (place.ty(), name.map_or("a temporary".into(), |name| format!("`{name}`")));
    match reason {
        DropReason::EndOfScope => bail!(
            LinearNotConsumed,
            at,
            "{name} holds a linear `{ty}` that is not consumed on every path"
        ),
        DropReason::Overwritten => bail!(LinearOverwritten, at, "this overwrites a linear `{ty}`"),
        DropReason::Dismantled => Ok(()),
    }
}

fn mark_simple_locals(body: &mut Body, order: &[BlockId], addressed: &[usize]) {
    // Each assignment counts one, and a need for the address two.
    let mut weights = vec![0; body.locals.len()];
    weights[1..=body.parameter_count].fill(1);
    addressed.iter().for_each(|&local| weights[local] += 2);
    for &block in order {
        for (place, access) in
            body.blocks[block].statements.iter_mut().flat_map(|it| it.0.accesses())
        {
            weights[place.local] += match (place.projections.first(), access) {
                (Some((Projection::Deref, _)), _) | (None, Access::Copy | Access::Move) => 0,
                (None, Access::Assign) => 1,
                _ => 2,
            };
        }
    }
    body.locals.iter_mut().zip(weights).for_each(|(local, weight)| local.is_simple = weight == 1);
}
