//! A generic body as blocks of simple statements, with its moves and drops made explicit.

use crate::check::tree::Expr;
use crate::items::Definition;
use crate::source::Position;
use crate::support::Id;
use crate::syntax::ast::{Name, Operator};
use crate::types::Ty;

pub type BlockId = usize;

/// The local that holds the result. The parameters follow it.
pub const RESULT: usize = 0;

#[derive(Default)]
pub struct Body {
    pub locals: Vec<Local>,
    /// For a closure, the first is a pointer to its captures.
    pub parameter_count: usize,
    pub blocks: Vec<Block>,
}

pub struct Local {
    pub ty: Ty,
    pub name: Option<Name>,
    pub at: Position,
    /// Whether the move analysis follows its state.
    pub tracked: bool,
    /// Whether it is assigned once and needs no address, so that a register can hold it.
    pub is_simple: bool,
}

#[derive(Default)]
pub struct Block {
    pub statements: Vec<(Statement, Position)>,
    pub end: End,
}

#[derive(Clone, Copy, Default)]
pub enum End {
    Jump(BlockId),
    /// On a local of type `bool`: the blocks for true and for false.
    Branch(usize, BlockId, BlockId),
    Return,
    #[default]
    Unreachable,
}

#[derive(Clone, PartialEq)]
pub struct Place {
    pub local: usize,
    pub local_type: Ty,
    /// Each with the type that it leads to.
    pub projections: Vec<(Projection, Ty)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Projection {
    Deref,
    /// A variant and its field. Tuples, closures and arrays have the one variant 0.
    Field(usize, usize),
    /// An element of a slice, counted from the end if negative.
    Element(i64),
    /// An array or slice without so many elements at its start and its end.
    Middle(usize, usize),
}

pub enum Operand {
    Copy(Place),
    Move(Place),
    /// A constant expression.
    Constant(Expr),
    Int(i128, Ty),
}

pub enum Statement {
    Assign(Place, Rvalue),
    /// Drops whatever is left in the place. The move analysis turns it into `Release`.
    Drop(Place, DropReason),
    Release(Vec<Release>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum DropReason {
    EndOfScope,
    Overwritten,
    /// A pattern has taken a linear value apart.
    Dismantled,
}

pub enum Release {
    Whole(Place),
    /// Frees a box whose content is gone.
    FreeBox(Place),
    IfFlag(usize, Vec<Release>),
    IfVariant {
        place: Place,
        variant: usize,
        then: Vec<Release>,
        otherwise: Vec<Release>,
    },
}

pub enum Rvalue {
    /// An operation on values. A callee may change an operand, so each is a temporary.
    Compute(Operation, Vec<Operand>),
    /// An operation on a place, which stays as it is.
    Inspect(Inspection, Place),
}

#[derive(Clone, Copy)]
pub enum Operation {
    Use,
    Convert,
    Negate,
    Not,
    Binary(Operator),
    Cast {
        wrapping: bool,
    },
    Construct(usize),
    Repeat,
    StaticAddress(Id<Definition>),
    Call(Ty),
    /// Calls and consumes the first operand, which is often a reference.
    CallValue,
}

#[derive(Clone, Copy)]
pub enum Inspection {
    Borrow(bool),
    /// Borrows the element whose index is in a local, after checking the bounds.
    BorrowElement(bool, usize),
    IsVariant(usize),
    Discriminant,
    Length,
}

/// How a statement touches a place.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Copy,
    Inspect,
    Change,
    Move,
    Assign,
    Drop(DropReason),
}

impl Place {
    pub fn ty(&self) -> Ty {
        self.type_after(self.projections.len())
    }

    pub fn type_after(&self, count: usize) -> Ty {
        self.projections[..count].last().map_or(self.local_type, |projection| projection.1)
    }

    pub fn project(&self, projection: Projection, ty: Ty) -> Place {
        let mut place = self.clone();
        place.projections.push((projection, ty));
        place
    }

    pub fn deref(&self) -> Place {
        self.project(Projection::Deref, self.ty().first())
    }

    /// Each projection with the type that it applies to.
    pub fn steps(&self) -> impl Iterator<Item = (Ty, Projection)> {
        self.projections.iter().enumerate().map(|(index, step)| (self.type_after(index), step.0))
    }
}

impl Statement {
    /// The places that the statement touches, in order.
    pub fn accesses(&mut self) -> Vec<(&mut Place, Access)> {
        let (target, value) = match self {
            Statement::Assign(target, value) => (target, value),
            Statement::Drop(place, reason) => return vec![(place, Access::Drop(*reason))],
            Statement::Release(_) => return Vec::new(),
        };
        let mut accesses = match value {
            Rvalue::Inspect(
                Inspection::Borrow(true) | Inspection::BorrowElement(true, _),
                place,
            ) => {
                vec![(place, Access::Change)]
            }
            Rvalue::Inspect(_, place) => vec![(place, Access::Inspect)],
            Rvalue::Compute(_, operands) => {
                let places = operands.iter_mut().filter_map(|operand| match operand {
                    Operand::Copy(place) => Some((place, Access::Copy)),
                    Operand::Move(place) => Some((place, Access::Move)),
                    _ => None,
                });
                places.collect()
            }
        };
        accesses.push((target, Access::Assign));
        accesses
    }
}

impl End {
    pub fn successors(self) -> Vec<BlockId> {
        match self {
            End::Jump(next) => vec![next],
            End::Branch(_, then, otherwise) => vec![then, otherwise],
            End::Return | End::Unreachable => Vec::new(),
        }
    }
}

impl Body {
    pub fn add_local(&mut self, ty: Ty, name: Option<Name>, at: Position) -> Place {
        self.locals.push(Local { ty, name, at, tracked: false, is_simple: false });
        self.place(self.locals.len() - 1)
    }

    pub fn place(&self, local: usize) -> Place {
        Place { local, local_type: self.locals[local].ty, projections: Vec::new() }
    }

    /// The reachable blocks, each after those that dominate it.
    pub fn order(&self) -> Vec<BlockId> {
        fn visit(body: &Body, block: BlockId, seen: &mut [bool], order: &mut Vec<BlockId>) {
            if !std::mem::replace(&mut seen[block], true) {
                let successors = body.blocks[block].end.successors();
                successors.into_iter().rev().for_each(|next| visit(body, next, seen, order));
                order.push(block);
            }
        }
        let mut order = Vec::new();
        visit(self, 0, &mut vec![false; self.blocks.len()], &mut order);
        order.reverse();
        order
    }
}
