//! From the typed tree to blocks: order of evaluation, temporaries, moves and drops.
//!
//! A scope schedules a drop for whatever might be left in a local. The move analysis then decides
//! what is left, so nothing here needs to know.

pub mod closure;
pub mod code;
mod coverage;
mod expression;
mod moves;
mod pattern;
mod place;
mod release;

use crate::check::tree::{self, Expr, Label, Pattern, PatternKind};
use crate::diagnostic::Result;
use crate::source::Position;
use crate::support::{Id, Map};
use crate::types::solver::Solver;
use crate::types::{Head, Ty};
use code::*;

#[derive(Clone, Copy)]
enum Cleanup {
    Drop(usize),
    Defer(Expr),
}

/// A block to jump to, and how many scopes are still open there.
#[derive(Clone, Copy)]
struct Exit {
    block: BlockId,
    depth: usize,
}

struct Target {
    destination: Place,
    leave: Exit,
    repeat: BlockId,
}

/// The scope that borrowed temporaries live on in, if it is not the usual one.
type Extend = Option<usize>;

struct Lowerer<'a> {
    solver: &'a mut Solver,
    body: Body,
    current: BlockId,
    scopes: Vec<Vec<Cleanup>>,
    /// The scope that drops the temporaries being made.
    temporaries: usize,
    variables: Map<Id<tree::Local>, Place>,
    /// The locals that stand for variables outside the closure being lowered.
    outer: Vec<(usize, Id<tree::Local>)>,
    targets: Map<Label, Target>,
    copyable: Map<Ty, bool>,
    /// The latest value of each index, which a place that is found a second time takes.
    positions: Map<*const tree::Expression, Place>,
    is_repeating: bool,
}

pub fn body(tree: &tree::Body, solver: &mut Solver) -> Result<Body> {
    let mut lowerer = Lowerer::new(solver);
    lowerer.function(tree, None)?;
    lowerer.finish()
}

impl Lowerer<'_> {
    fn new(solver: &mut Solver) -> Lowerer<'_> {
        let (body, scopes, variables, outer, targets, copyable, positions) = Default::default();
        Lowerer {
            solver,
            body,
            current: 0,
            scopes,
            temporaries: 0,
            variables,
            outer,
            targets,
            copyable,
            positions,
            is_repeating: false,
        }
    }

    /// Leaves block 0 empty, for a closure to unpack its captures in.
    fn function(&mut self, tree: &tree::Body, captures: Option<Ty>) -> Result<()> {
        let at = tree.value.at;
        let result = self.local(tree.value.ty(), at);
        captures.map(|ty| self.local(ty, at));
        let parameters: Vec<_> =
            tree.parameters.iter().map(|it| self.local(it.ty(), it.at)).collect();
        self.body.parameter_count = self.body.locals.len() - 1;
        self.current = self.new_block();
        let start = self.new_block();
        self.continue_in(start);
        self.scoped(|lowerer| {
            for (&pattern, place) in tree.parameters.iter().zip(parameters) {
                if let Some(variable) = plain_variable(pattern) {
                    lowerer.body.locals[place.local].name = Some(variable.name);
                    lowerer.variables.insert(variable, place);
                } else {
                    lowerer.schedule(&place, 0)?;
                    lowerer.irrefutable(pattern, &place)?;
                }
                lowerer.declare(pattern, 0)?;
            }
            lowerer.lower_into(&result, tree.value, None)
        })
    }

    fn finish(mut self) -> Result<Body> {
        self.end(End::Return);
        let mut body = self.body;
        moves::analyze(&mut body, self.solver)?;
        Ok(body)
    }

    fn local(&mut self, ty: Ty, at: Position) -> Place {
        self.body.add_local(ty, None, at)
    }

    fn new_block(&mut self) -> BlockId {
        self.body.blocks.push(Block::default());
        self.body.blocks.len() - 1
    }

    fn emit(&mut self, statement: Statement, at: Position) {
        self.body.blocks[self.current].statements.push((statement, at));
    }

    fn compute(
        &mut self,
        target: &Place,
        operation: Operation,
        operands: Vec<Operand>,
        at: Position,
    ) {
        self.emit(Statement::Assign(target.clone(), Rvalue::Compute(operation, operands)), at);
    }

    /// Computes into a new local, which no scope drops.
    fn computed(
        &mut self,
        ty: Ty,
        operation: Operation,
        operands: Vec<Operand>,
        at: Position,
    ) -> Place {
        let target = self.local(ty, at);
        self.compute(&target, operation, operands, at);
        target
    }

    fn inspected(&mut self, ty: Ty, inspection: Inspection, place: &Place, at: Position) -> Place {
        let target = self.local(ty, at);
        self.emit(
            Statement::Assign(target.clone(), Rvalue::Inspect(inspection, place.clone())),
            at,
        );
        target
    }

    fn borrowed(&mut self, place: &Place, mutable: bool, at: Position) -> Place {
        self.inspected(place.ty().reference(mutable), Inspection::Borrow(mutable), place, at)
    }

    /// Ends the current block. What follows is unreachable until `current` is set.
    fn end(&mut self, end: End) {
        self.body.blocks[self.current].end = end;
        self.current = self.new_block();
    }

    fn jump(&mut self, target: BlockId, next: BlockId) {
        self.body.blocks[self.current].end = End::Jump(target);
        self.current = next;
    }

    fn continue_in(&mut self, block: BlockId) {
        self.jump(block, block);
    }

    /// Goes on if the local `test` is true.
    fn require(&mut self, test: &Place, otherwise: BlockId) {
        let next = self.new_block();
        self.body.blocks[self.current].end = End::Branch(test.local, next, otherwise);
        self.current = next;
    }

    fn new_exit(&mut self) -> Exit {
        Exit { block: self.new_block(), depth: self.scopes.len() }
    }

    /// Runs `action` in a new scope, which also takes its temporaries.
    fn scoped<T>(&mut self, action: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = std::mem::replace(&mut self.temporaries, self.scopes.len());
        self.scopes.push(Vec::new());
        let value = action(self)?;
        self.clean_up(self.scopes.len() - 1)?;
        self.scopes.pop();
        self.temporaries = outer;
        Ok(value)
    }

    fn clean_up(&mut self, depth: usize) -> Result<()> {
        for cleanup in self.scopes[depth..].concat().into_iter().rev() {
            match cleanup {
                Cleanup::Defer(expr) => self.discard(expr)?,
                Cleanup::Drop(local) => {
                    let drop = Statement::Drop(self.body.place(local), DropReason::EndOfScope);
                    self.emit(drop, self.body.locals[local].at);
                }
            }
        }
        Ok(())
    }

    fn leave(&mut self, exit: Exit) -> Result<()> {
        self.clean_up(exit.depth)?;
        self.end(End::Jump(exit.block));
        Ok(())
    }

    /// Makes a scope drop a local, unless its values are simply copied.
    fn schedule(&mut self, place: &Place, scope: usize) -> Result<()> {
        let local = &self.body.locals[place.local];
        let passing = local.name.is_none() && place.ty().is_reference();
        if local.tracked || !(passing || self.is_copy(place.ty(), local.at)?) {
            self.body.locals[place.local].tracked = true;
            self.scopes[scope].push(Cleanup::Drop(place.local));
        }
        Ok(())
    }

    fn is_copy(&mut self, ty: Ty, at: Position) -> Result<bool> {
        if let Some(&known) = self.copyable.get(&ty) {
            return Ok(known);
        }
        // What a closure captures decides whether it can be copied.
        let mut closures = Vec::new();
        ty.any(&mut |part| {
            closures.extend(matches!(part.head, Head::Closure(_)).then_some(part));
            false
        });
        for closure in closures {
            closure::lower(closure, self.solver)?;
        }
        let copies = self.solver.implements(ty, "Copy", at)?;
        self.copyable.insert(ty, copies);
        Ok(copies)
    }

    fn read(&mut self, place: Place, at: Position) -> Result<Operand> {
        Ok(if self.is_copy(place.ty(), at)? { Operand::Copy(place) } else { Operand::Move(place) })
    }
}

/// The variable that takes the whole value, if the pattern is no more than that.
fn plain_variable(pattern: Pattern) -> Option<Id<tree::Local>> {
    match pattern.kind {
        PatternKind::Bind { local, borrow: None, inner: None } => Some(local),
        _ => None,
    }
}
