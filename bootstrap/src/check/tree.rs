//! The typed tree: names are resolved, and every conversion and overloaded call is spelled out.

use std::cell::{Cell, OnceCell};

use crate::items::{CallKind, Definition};
use crate::lower::closure::Lowered;
use crate::source::Position;
use crate::support::{Id, leak};
use crate::syntax::ast::{Name, Operator};
use crate::types::{Head, Ty};

pub struct Local {
    pub name: Name,
    pub ty: Ty,
    pub at: Position,
}

pub type Expr = &'static Expression;

pub struct Expression {
    pub kind: Kind,
    /// May hold variables; read it with `ty`.
    raw_type: Ty,
    pub at: Position,
}

pub fn node(kind: Kind, ty: Ty, at: Position) -> Expr {
    leak(Expression { kind, raw_type: ty, at })
}

/// Names a loop, a labelled block, or the body that `return` leaves.
pub type Label = usize;

pub enum Kind {
    /// Also a `bool` or `char`.
    Int(i128),
    Float {
        digits: &'static str,
        negated: bool,
    },
    /// A reference to these bytes.
    Text(&'static [u8]),
    /// A function or constructor, which its type identifies.
    Item,
    /// A constant, as `Head::Function` with its generic arguments.
    Constant(Ty),
    ConstParameter(Ty),
    /// `MIN`, `MAX` or `BITS` of an integer type.
    Limit(Ty, Name),

    Local(Id<Local>),
    Static(Id<Definition>),
    Field(Expr, usize),
    Deref(Step, Expr),
    /// The last `steps` dereferences of `base` wait for the index.
    Index {
        base: Expr,
        steps: usize,
        index: Expr,
        overloaded: bool,
    },

    Borrow(bool, Expr),
    /// To a raw, `dyn`, slice or function pointer, or from `!`.
    Convert(Expr),
    Negate(Expr),
    Not(Expr),
    Binary(Operator, Expr, Expr),
    Cast {
        wrapping: bool,
        value: Expr,
    },
    Discriminant(Expr),
    /// A record, variant, tuple or array, with its fields in the order of their evaluation.
    Construct {
        variant: usize,
        fields: Vec<(usize, Expr)>,
        base: Option<Expr>,
    },
    Repeat(Expr),
    Call(Ty, Vec<Expr>),
    /// A closure decides its own kind of call.
    CallValue(Expr, CallKind, Vec<Expr>),
    /// Its type holds its body.
    Closure,
    Format(Vec<Piece>),
    Assign {
        place: Expr,
        value: Expr,
    },
    /// `place += value`, by `function` if that is not built in.
    Update {
        operator: Operator,
        function: Option<Ty>,
        place: Expr,
        value: Expr,
    },

    Block(Vec<Statement>, Option<Expr>),
    If(Expr, Expr, Option<Expr>),
    Is(Pattern, Expr),
    Match(Expr, Vec<Arm>),
    Loop(Label, Expr),
    Labelled(Label, Expr),
    Break(Label, Option<Expr>),
    Continue(Label),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Step {
    /// Through a reference, pointer or box.
    BuiltIn,
    /// Through `Deref` or `DerefMut`.
    Overloaded,
    /// From an array to the slice of its elements.
    Slice,
}

pub enum Piece {
    Text(Expr),
    /// A reference to the value, and its `Format`.
    Hole(Expr, Option<Expr>),
}

pub enum Statement {
    Let { pattern: Pattern, value: Option<Expr>, otherwise: Option<Expr> },
    Defer(Expr),
    Expr(Expr),
}

pub struct Arm {
    pub pattern: Pattern,
    pub guard: Option<Expr>,
    pub value: Expr,
}

pub struct Body {
    pub parameters: Vec<Pattern>,
    pub value: Expr,
}

pub struct Closure {
    pub at: Position,
    pub is_move: bool,
    pub body: Body,
    pub lowered: OnceCell<Lowered>,
    /// Whether its lowering has begun.
    pub started: Cell<bool>,
}

pub type Pattern = &'static PatternNode;

pub struct PatternNode {
    pub kind: PatternKind,
    raw_type: Ty,
    pub at: Position,
}

pub fn pattern(kind: PatternKind, ty: Ty, at: Position) -> Pattern {
    leak(PatternNode { kind, raw_type: ty, at })
}

pub enum PatternKind {
    Any,
    /// `borrow` says whether the local refers to the value, and if so whether mutably.
    Bind {
        local: Id<Local>,
        borrow: Option<bool>,
        inner: Option<Pattern>,
    },
    Deref(Pattern),
    /// A record, variant or tuple, with a pattern for every field.
    Variant(usize, Vec<Pattern>),
    /// Integers, characters or booleans, with both ends included.
    Range(Option<i128>, Option<i128>),
    /// Tests that a float must pass.
    Float(Vec<(Operator, Expr)>),
    /// Matches a `str`.
    Text(&'static [u8]),
    Slice {
        before: Vec<Pattern>,
        rest: Option<Pattern>,
        after: Vec<Pattern>,
    },
    Or(Vec<Pattern>),
}

impl Expression {
    pub fn ty(&self) -> Ty {
        self.raw_type.resolve()
    }

    pub fn is_place(&self) -> bool {
        use Kind::*;
        matches!(self.kind, Local(_) | Static(_) | Field(..) | Deref(..) | Index { .. })
    }

    pub fn borrow(&'static self, mutable: bool) -> Expr {
        match self.kind {
            Kind::Deref(Step::BuiltIn, inner)
                if !mutable && inner.ty() == self.ty().reference(false) =>
            {
                inner
            }
            _ => node(Kind::Borrow(mutable, self), self.ty().reference(mutable), self.at),
        }
    }

    /// Lends a `&mut` instead of moving it. Any other value stays as it is.
    pub fn reborrow(&'static self) -> Expr {
        match self.ty().head {
            Head::Ref(true) => self.follow(&[(Step::BuiltIn, self.ty().first())]).borrow(true),
            _ => self,
        }
    }

    pub fn follow(&'static self, steps: &[(Step, Ty)]) -> Expr {
        steps.iter().fold(self, |inner, &(step, ty)| node(Kind::Deref(step, inner), ty, self.at))
    }
}

impl PatternNode {
    pub fn ty(&self) -> Ty {
        self.raw_type.resolve()
    }

    pub fn children(&self) -> Vec<Pattern> {
        match &self.kind {
            PatternKind::Bind { inner, .. } => inner.iter().copied().collect(),
            PatternKind::Deref(inner) => vec![inner],
            PatternKind::Variant(_, parts) | PatternKind::Or(parts) => parts.clone(),
            PatternKind::Slice { before, rest, after } => [before, rest.as_slice(), after].concat(),
            _ => Vec::new(),
        }
    }

    /// The variables that the pattern declares, in order, and how each borrows.
    pub fn bindings(&self) -> Vec<(Id<Local>, Option<bool>)> {
        let inner = || self.children().into_iter().flat_map(PatternNode::bindings);
        match &self.kind {
            PatternKind::Or(alternatives) => alternatives[0].bindings(),
            PatternKind::Bind { local, borrow, .. } => inner().chain([(*local, *borrow)]).collect(),
            _ => inner().collect(),
        }
    }
}
