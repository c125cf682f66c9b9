//! The syntax tree. `docs/syntax-tree.md` shows the source form of each node.

use crate::source::Position;

pub type Name = &'static str;

#[derive(Clone, Copy)]
pub struct Word {
    pub text: Name,
    pub at: Position,
}

impl Word {
    pub fn is_capitalized(self) -> bool {
        self.text.starts_with(|letter: char| letter.is_ascii_uppercase())
    }
}

pub struct File {
    /// The attributes before `unsafe module;`, if the file starts with that.
    pub unsafe_module: Option<Vec<Attribute>>,
    pub items: Vec<Item>,
}

pub struct Attribute {
    pub at: Position,
    pub path: Vec<Word>,
    pub arguments: Vec<Expr>,
}

pub struct Item {
    pub at: Position,
    pub attributes: Vec<Attribute>,
    pub public: bool,
    pub kind: ItemKind,
}

pub enum ItemKind {
    Import(Import),
    Const(Constant),
    Static(Constant),
    Alias(Alias),
    Record(Data),
    Union(Data),
    Trait(Trait),
    Impl(Impl),
    Function(Function),
    Test(&'static [u8], Block),
}

pub enum Import {
    Use(Vec<Word>, Option<Word>),
    Group(Vec<Word>, Vec<Import>),
}

pub struct Constant {
    pub name: Word,
    pub ty: Type,
    pub value: Option<Expr>,
}

pub struct Alias {
    pub name: Word,
    pub generics: Generics,
    pub bounds: Vec<Bound>,
    pub ty: Option<Type>,
}

/// A record, which has one variant of its own name, or a union.
pub struct Data {
    pub name: Word,
    pub linear: bool,
    pub generics: Generics,
    pub variants: Vec<Variant>,
}

pub struct Variant {
    pub attributes: Vec<Attribute>,
    pub name: Word,
    pub shape: Shape,
    pub fields: Vec<Field>,
    pub discriminant: Option<Expr>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Unit,
    Positional,
    Named,
}

pub struct Field {
    pub attributes: Vec<Attribute>,
    pub public: bool,
    pub name: Option<Word>,
    pub ty: Type,
}

pub struct Trait {
    pub name: Word,
    pub is_unsafe: bool,
    pub generics: Generics,
    pub bounds: Vec<Bound>,
    pub members: Vec<Item>,
}

pub struct Impl {
    pub is_unsafe: bool,
    pub generics: Generics,
    pub trait_path: Option<Path>,
    pub ty: Type,
    pub members: Vec<Item>,
}

pub struct Function {
    pub name: Word,
    pub mode: Option<Mode>,
    pub generics: Generics,
    pub parameters: Vec<Parameter>,
    pub result: Option<Type>,
    pub from: Option<Vec<String>>,
    pub body: Option<Block>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Unsafe,
    Extern,
    Export,
}

pub struct Parameter {
    pub at: Position,
    pub kind: ParameterKind,
    pub from: Option<Vec<String>>,
}

pub enum ParameterKind {
    Receiver(Receiver),
    Typed(Pattern, Type),
    Variadic,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Receiver {
    Value,
    Var,
    Ref,
    RefMut,
}

/// The parameter list and the `where` clause.
#[derive(Default)]
pub struct Generics {
    pub parameters: Vec<Generic>,
    pub predicates: Vec<(Type, Vec<Bound>)>,
}

pub struct Generic {
    pub name: Word,
    pub linear: bool,
    pub bounds: Vec<Bound>,
    pub default: Option<Type>,
    /// The type of a `const` parameter.
    pub constant: Option<Type>,
}

pub struct Bound {
    /// Written with `?`.
    pub maybe: bool,
    pub path: Path,
    /// The `(A) -> R` of `Fn(A) -> R`.
    pub call: Option<Signature>,
}

pub struct Signature {
    pub parameters: Vec<Type>,
    pub result: Option<&'static Type>,
}

pub struct Path {
    pub words: Vec<Word>,
    pub arguments: Vec<Argument>,
}

pub enum Argument {
    Type(Type),
    Value(Expr),
    Equals(Word, Type),
    Bounded(Word, Vec<Bound>),
}

/// `<T as Trait>`
pub struct Qualifier {
    pub ty: Type,
    pub trait_path: Option<Path>,
}

pub struct Type {
    pub at: Position,
    pub kind: TypeKind,
}

pub enum TypeKind {
    Path(Path),
    Qualified(&'static Qualifier, Vec<Word>),
    Computed(Vec<Word>, Vec<Expr>),
    Type,
    Never,
    Infer,
    Tuple(Vec<Type>),
    Slice(&'static Type),
    Array(&'static Type, &'static Expr),
    Ref(bool, &'static Type),
    Pointer(bool, &'static Type),
    Function(bool, Signature),
    Dyn(Vec<Bound>),
    Impl(Vec<Bound>),
}

#[derive(Clone, Copy, Debug)]
pub enum Literal {
    Int(u64, Option<Name>),
    /// The digits without underscores, and the suffix.
    Float(&'static str, Option<Name>),
    Char(char),
    String(&'static [u8]),
    Bytes(&'static [u8]),
    Bool(bool),
}

pub struct Pattern {
    pub at: Position,
    pub kind: PatternKind,
}

pub enum PatternKind {
    Wildcard,
    Rest,
    Literal { negated: bool, literal: Literal },
    Bind { mutable: bool, name: Word, inner: Option<&'static Pattern> },
    Path(Vec<Word>),
    Positional(Vec<Word>, Vec<Pattern>),
    Named { path: Vec<Word>, fields: Vec<(Word, Pattern)>, rest: bool },
    Tuple(Vec<Pattern>),
    Slice(Vec<Pattern>),
    Ref(bool, &'static Pattern),
    Range { low: Option<&'static Pattern>, high: Option<&'static Pattern>, inclusive: bool },
    Or(Vec<Pattern>),
}

pub struct Block {
    pub at: Position,
    pub statements: Vec<Statement>,
}

pub enum Statement {
    Let(&'static Let),
    Defer(Expr),
    Semi(Expr),
    Expr(Expr),
}

pub struct Let {
    pub mutable: bool,
    pub pattern: Pattern,
    pub ty: Option<Type>,
    pub value: Option<Expr>,
    pub otherwise: Option<Block>,
}

pub struct Expr {
    pub at: Position,
    pub kind: ExprKind,
}

pub type Child = &'static Expr;

pub enum ExprKind {
    Name(Word),
    Underscore,
    Literal(Literal),
    Format(Vec<Piece>),
    Member(Child, Word),
    Apply(Child, Vec<Argument>),
    Qualified(&'static Qualifier, Word),
    Call(Child, Vec<Expr>),
    Index(Child, Child),
    Try(Child),
    Tuple(Vec<Expr>),
    Array(Vec<Expr>),
    Repeat(Child, Child),
    Record {
        path: Child,
        fields: Vec<(Word, Expr)>,
        rest: Option<Option<Child>>,
    },
    Prefix(Prefix, Child),
    Binary(Operator, Child, Child),
    Assign(Option<Operator>, Child, Child),
    Cast {
        wrapping: bool,
        value: Child,
        target: Word,
    },
    Range {
        start: Option<Child>,
        end: Option<Child>,
        inclusive: bool,
    },
    Closure(&'static Closure),
    Block(Block),
    Unsafe(Block),
    Comptime(Child),
    If(Child, Block, Option<Child>),
    Is(&'static Pattern, Child),
    Match(Child, Vec<Arm>),
    Loop(Block),
    While(Child, Block),
    For(&'static Pattern, Child, Block),
    Label(Word, Child),
    Break(Option<Word>, Option<Child>),
    Continue(Option<Word>),
    Return(Option<Child>),
    Macro(Attribute),
    /// With its splices.
    Quote(Vec<Expr>),
    TypeValue(&'static Type),
}

pub enum Piece {
    Text(&'static [u8]),
    Hole(Expr, Option<&'static Spec>),
}

/// What follows the colon in a hole; the fields are those of `Format` in `std`.
#[derive(Debug)]
pub struct Spec {
    pub text: &'static str,
    pub fill: char,
    pub align: u8,
    pub zero: bool,
    pub width: i64,
    pub precision: i64,
    pub style: u8,
}

pub struct Closure {
    pub is_move: bool,
    pub parameters: Vec<(Pattern, Option<Type>)>,
    pub result: Option<Type>,
    pub body: Expr,
}

pub struct Arm {
    pub pattern: Pattern,
    pub guard: Option<Expr>,
    pub value: Expr,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Prefix {
    Neg,
    Not,
    Deref,
    Ref,
    RefMut,
}

macro_rules! operators {
    ($($name:ident $text:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Operator { $($name,)* }

        impl Operator {
            pub fn text(self) -> &'static str {
                match self { $(Operator::$name => $text,)* }
            }

            pub fn parse(text: &str) -> Option<Operator> {
                match text { $($text => Some(Operator::$name),)* _ => None }
            }
        }
    };
}

operators! {
    Add "+" Sub "-" Mul "*" Div "/" Rem "%" WrapAdd "+%" WrapSub "-%" WrapMul "*%"
    BitAnd "&" BitOr "|" BitXor "^" Shl "<<" Shr ">>"
    Eq "==" Ne "!=" Lt "<" Le "<=" Gt ">" Ge ">=" And "&&" Or "||"
}

impl Operator {
    pub fn compares(self) -> bool {
        use Operator::*;
        matches!(self, Eq | Ne | Lt | Le | Gt | Ge)
    }

    pub fn shifts(self) -> bool {
        matches!(self, Operator::Shl | Operator::Shr)
    }
}
