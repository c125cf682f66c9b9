//! Writes the tree as `docs/syntax-tree.md` says, and on the way enforces the nesting limits.

use std::fmt::Write;

use super::MAX_NESTING;
use super::ast::*;
use crate::diagnostic::Result;
use crate::source::Position;
use crate::support::join;

/// Leaves room for a flat chain of 10,000 method calls, each of two nodes.
const MAX_DEPTH: usize = 25_000;

#[derive(Default)]
struct Printer {
    text: String,
    depth: usize,
    nesting: usize,
    too_deep: Option<Position>,
}

pub fn print(file: &File) -> Result<String> {
    let mut printer = Printer::default();
    let mut lines = String::new();
    let mut line = |part: &dyn Print| {
        part.print(&mut printer);
        _ = writeln!(lines, "{}", &std::mem::take(&mut printer.text)[1..]);
    };
    if let Some(attributes) = &file.unsafe_module {
        line(&Node("unsafe-module", &[&Node("attributes", &[attributes])]));
    }
    file.items.iter().for_each(|item| line(item));
    match printer.too_deep {
        Some(at) => bail!(NestingLimit, at, "the code nests too deeply here"),
        None => Ok(lines),
    }
}

impl Printer {
    fn descend(&mut self, at: Position, nests: bool, print: impl FnOnce(&mut Printer)) {
        self.depth += 1;
        self.nesting += usize::from(nests);
        if self.depth > MAX_DEPTH || self.nesting > MAX_NESTING {
            self.too_deep.get_or_insert(at);
        } else {
            print(self);
        }
        self.depth -= 1;
        self.nesting -= usize::from(nests);
    }
}

/// Each part is printed after a space.
trait Print {
    fn print(&self, out: &mut Printer);
}

struct Node<'a>(&'a str, &'a [&'a dyn Print]);
struct Dotted<'a>(&'a [Word]);
struct Text<'a>(&'a [u8]);

macro_rules! node {
    ($out:ident, $head:expr $(, $part:expr)*) => { Node($head, &[$(&$part),*]).print($out) };
}

/// Implements `Print` for each of a list of types.
macro_rules! forms {
    ($this:ident, $out:ident; $($ty:ty => $body:expr;)*) => {
        $(impl Print for $ty {
            fn print(&self, $out: &mut Printer) {
                let $this = self;
                $body
            }
        })*
    };
}

impl<T: Print + ?Sized> Print for &T {
    fn print(&self, out: &mut Printer) {
        (**self).print(out);
    }
}

impl<T: Print> Print for Vec<T> {
    fn print(&self, out: &mut Printer) {
        self.iter().for_each(|part| part.print(out));
    }
}

impl<T: Print> Print for Option<T> {
    fn print(&self, out: &mut Printer) {
        match self {
            Some(part) => part.print(out),
            None => "-".print(out),
        }
    }
}

impl<T: Print> Print for (Word, T) {
    fn print(&self, out: &mut Printer) {
        node!(out, "field", self.0, self.1);
    }
}

fn flag(set: bool, word: &str) -> &str {
    if set { word } else { "-" }
}

fn either(second: bool, words: [&str; 2]) -> &str {
    words[usize::from(second)]
}

fn from(sources: &Option<Vec<String>>) -> String {
    let list = |sources: &Vec<String>| join(sources.iter().map(|name| format!(" {name}")), "");
    sources.as_ref().map_or("-".into(), |sources| format!("(from{})", list(sources)))
}

struct Fields<'a>(&'a Variant);
struct Bounds<'a>(&'a Vec<Bound>);
struct Where<'a>(&'a Generics);
struct Attributes<'a>(&'a Vec<Attribute>);

forms! { this, out;
    str => _ = write!(out.text, " {this}");
    String => this.as_str().print(out);
    Word => this.text.print(out);
    Dotted<'_> => join(this.0.iter().map(|word| word.text), ".").print(out);
    Node<'_> => {
        _ = write!(out.text, " ({}", this.0);
        this.1.iter().for_each(|part| part.print(out));
        out.text.push(')');
    };
    Text<'_> => {
        let bytes = this.0.iter().map(|&byte| match byte {
            b' '..=b'~' if byte != b'"' && byte != b'\\' => char::from(byte).to_string(),
            _ => format!("\\x{byte:02x}"),
        });
        format!("\"{}\"", join(bytes, "")).print(out);
    };
    Literal => match *this {
        Literal::Int(value, suffix) => node!(out, "int", value.to_string(), suffix),
        Literal::Float(digits, suffix) => node!(out, "float", digits, suffix),
        Literal::Char(letter) => node!(out, "char", u32::from(letter).to_string()),
        Literal::String(text) => node!(out, "string", Text(text)),
        Literal::Bytes(text) => node!(out, "bytes", Text(text)),
        Literal::Bool(value) => value.to_string().print(out),
    };
    Attribute => node!(out, "@", Dotted(&this.path), this.arguments);
    Attributes<'_> => node!(out, "attributes", this.0);
    Item => node!(out, "item", Attributes(&this.attributes), flag(this.public, "pub"), this.kind);
    Import => match this {
        Import::Use(path, name) => node!(out, "use", Dotted(path), name),
        Import::Group(path, trees) => node!(out, "group", Dotted(path), trees),
    };
    Fields<'_> => node!(out, ["unit", "positional", "named"][this.0.shape as usize], this.0.fields);
    Field => {
        let public = flag(this.public, "pub");
        node!(out, "field", Attributes(&this.attributes), public, this.name, this.ty);
    };
    Variant => {
        let attributes = Attributes(&this.attributes);
        node!(out, "variant", attributes, this.name, Fields(this), this.discriminant);
    };
    Generics => node!(out, "generics", this.parameters);
    Generic => match &this.constant {
        Some(ty) => node!(out, "const", this.name, ty),
        None => {
            let linear = flag(this.linear, "linear");
            node!(out, "type", this.name, linear, Bounds(&this.bounds), this.default);
        }
    };
    Where<'_> => node!(out, "where", this.0.predicates);
    (Type, Vec<Bound>) => node!(out, "predicate", this.0, Bounds(&this.1));
    Bounds<'_> => node!(out, "bounds", this.0);
    Bound => out.descend(this.path.words[0].at, true, |out| match &this.call {
        Some(call) => node!(out, "callable", this.path, call),
        None if this.maybe => node!(out, "maybe", this.path),
        None => this.path.print(out),
    });
    Signature => {
        node!(out, "types", this.parameters);
        this.result.print(out);
    };
    Parameter => match &this.kind {
        ParameterKind::Typed(pattern, ty) => node!(out, "param", pattern, ty, from(&this.from)),
        ParameterKind::Receiver(receiver) => {
            let kind = ["value", "var", "ref", "ref-mut"][*receiver as usize];
            node!(out, "receiver", kind, from(&this.from));
        }
        ParameterKind::Variadic => node!(out, "variadic"),
    };
    Path => node!(out, "path", Dotted(&this.words), this.arguments);
    Argument => match this {
        Argument::Type(ty) => ty.print(out),
        Argument::Value(value) => node!(out, "value", value),
        Argument::Equals(name, ty) => node!(out, "equals", name, ty),
        Argument::Bounded(name, bounds) => node!(out, "bounded", name, Bounds(bounds)),
    };
    Type => out.descend(this.at, true, |out| this.kind.print(out));
    Pattern => out.descend(this.at, true, |out| this.kind.print(out));
    Expr => {
        let nests = matches!(this.kind, ExprKind::Prefix(..) | ExprKind::Closure(_));
        out.descend(this.at, nests, |out| this.kind.print(out));
    };
    Block => node!(out, "block", this.statements);
    Statement => match this {
        Statement::Let(Let { mutable, pattern, ty, value, otherwise }) => {
            node!(out, either(*mutable, ["let", "var"]), pattern, ty, value, otherwise);
        }
        Statement::Defer(value) => node!(out, "defer", value),
        Statement::Semi(value) => node!(out, "semi", value),
        Statement::Expr(value) => value.print(out),
    };
    Piece => match this {
        Piece::Text(text) => Text(text).print(out),
        Piece::Hole(value, spec) => {
            node!(out, "hole", value, spec.map(|spec| Text(spec.text.as_bytes())));
        }
    };
    Arm => node!(out, "arm", this.pattern, this.guard, this.value);
    (Pattern, Option<Type>) => node!(out, "param", this.0, this.1);
}

impl Print for ItemKind {
    fn print(&self, out: &mut Printer) {
        match self {
            ItemKind::Import(tree) => node!(out, "import", tree),
            ItemKind::Const(Constant { name, ty, value }) => node!(out, "const", name, ty, value),
            ItemKind::Static(Constant { name, ty, value }) => node!(out, "static", name, ty, value),
            ItemKind::Alias(Alias { name, generics, bounds, ty }) => {
                node!(out, "alias", name, generics, Bounds(bounds), ty);
            }
            ItemKind::Record(Data { name, linear, generics, variants }) => {
                let linear = flag(*linear, "linear");
                node!(out, "record", name, linear, generics, Where(generics), Fields(&variants[0]));
            }
            ItemKind::Union(Data { name, linear, generics, variants }) => {
                let linear = flag(*linear, "linear");
                node!(out, "union", name, linear, generics, Where(generics), variants);
            }
            ItemKind::Trait(Trait { name, is_unsafe, generics, bounds, members }) => {
                let mode = flag(*is_unsafe, "unsafe");
                node!(out, "trait", name, mode, generics, Bounds(bounds), Where(generics), members);
            }
            ItemKind::Impl(Impl { is_unsafe, generics, trait_path, ty, members }) => {
                let mode = flag(*is_unsafe, "unsafe");
                node!(out, "impl", mode, generics, trait_path, ty, Where(generics), members);
            }
            ItemKind::Function(function) => {
                let Function { name, generics, result, body, .. } = function;
                let mode = function.mode.map(|mode| ["unsafe", "extern", "export"][mode as usize]);
                let (list, from) = (Node("params", &[&function.parameters]), from(&function.from));
                node!(out, "fn", name, mode, generics, list, result, from, Where(generics), body);
            }
            ItemKind::Test(name, body) => node!(out, "test", Text(name), body),
        }
    }
}

impl Print for TypeKind {
    fn print(&self, out: &mut Printer) {
        use TypeKind::*;
        match self {
            Path(path) => path.print(out),
            Qualified(base, names) => node!(out, "qualified", base.ty, base.trait_path, names),
            Computed(path, arguments) => node!(out, "computed", Dotted(path), arguments),
            Type => node!(out, "type"),
            Never => node!(out, "never"),
            Infer => node!(out, "infer"),
            Tuple(types) => node!(out, "tuple", types),
            Slice(element) => node!(out, "slice", element),
            Array(element, length) => node!(out, "array", element, length),
            Ref(mutable, ty) => node!(out, either(*mutable, ["ref", "ref-mut"]), ty),
            Pointer(mutable, ty) => node!(out, either(*mutable, ["pointer", "pointer-mut"]), ty),
            Function(is_unsafe, signature) => {
                node!(out, "fn", flag(*is_unsafe, "unsafe"), signature)
            }
            Dyn(bounds) => node!(out, "dyn", bounds),
            Impl(bounds) => node!(out, "impl", bounds),
        }
    }
}

impl Print for PatternKind {
    fn print(&self, out: &mut Printer) {
        use PatternKind::*;
        match self {
            Wildcard => "_".print(out),
            Rest => node!(out, "rest"),
            Literal { negated: true, literal } => node!(out, "neg", literal),
            Literal { negated: false, literal } => literal.print(out),
            Bind { mutable, name, inner } => {
                let binding = Node(either(*mutable, ["bind", "bind-var"]), &[name]);
                match inner {
                    Some(inner) => node!(out, "at", binding, inner),
                    None => binding.print(out),
                }
            }
            Path(path) => node!(out, "path", Dotted(path)),
            Positional(path, patterns) => node!(out, "positional", Dotted(path), patterns),
            Named { path, fields, rest: false } => node!(out, "named", Dotted(path), fields),
            Named { path, fields, rest: true } => node!(out, "named", Dotted(path), fields, Rest),
            Tuple(patterns) => node!(out, "tuple", patterns),
            Slice(patterns) => node!(out, "slice", patterns),
            Ref(mutable, inner) => node!(out, either(*mutable, ["ref", "ref-mut"]), inner),
            Range { low, high, inclusive } => {
                node!(out, either(*inclusive, ["range", "range-inclusive"]), low, high);
            }
            Or(patterns) => node!(out, "or", patterns),
        }
    }
}

impl Print for ExprKind {
    fn print(&self, out: &mut Printer) {
        use ExprKind::*;
        match self {
            Name(name) => name.print(out),
            Underscore => "_".print(out),
            Literal(literal) => literal.print(out),
            Format(pieces) => node!(out, "format", pieces),
            Member(base, name) => node!(out, ".", base, name),
            Apply(base, arguments) => node!(out, "apply", base, arguments),
            Qualified(base, name) => node!(out, "qualified", base.ty, base.trait_path, name),
            Call(callee, arguments) => node!(out, "call", callee, arguments),
            Index(base, index) => node!(out, "index", base, index),
            Try(value) => node!(out, "try", value),
            Tuple(values) => node!(out, "tuple", values),
            Array(values) => node!(out, "array", values),
            Repeat(value, count) => node!(out, "repeat", value, count),
            Record { path, fields, rest: None } => node!(out, "record", path, fields),
            Record { path, fields, rest: Some(base) } => {
                node!(out, "record", path, fields, Node("rest", &[base]));
            }
            Prefix(prefix, value) => {
                node!(out, ["neg", "not", "deref", "ref", "ref-mut"][*prefix as usize], value);
            }
            Binary(operator, left, right) => node!(out, operator.text(), left, right),
            Assign(operator, place, value) => {
                node!(out, &format!("{}=", operator.map_or("", Operator::text)), place, value);
            }
            Cast { wrapping, value, target } => {
                node!(out, either(*wrapping, ["as", "as%"]), value, target);
            }
            Range { start, end, inclusive } => {
                node!(out, either(*inclusive, ["range", "range-inclusive"]), start, end);
            }
            Closure(closure) => {
                let mode = flag(closure.is_move, "move");
                let parameters = Node("params", &[&closure.parameters]);
                node!(out, "closure", mode, parameters, closure.result, closure.body);
            }
            Block(block) => block.print(out),
            Unsafe(block) => node!(out, "unsafe", block),
            Comptime(inner) => node!(out, "comptime", inner),
            If(test, then, otherwise) => node!(out, "if", test, then, otherwise),
            Is(pattern, value) => node!(out, "is", pattern, value),
            Match(value, arms) => node!(out, "match", value, arms),
            Loop(body) => node!(out, "loop", body),
            While(test, body) => node!(out, "while", test, body),
            For(pattern, items, body) => node!(out, "for", pattern, items, body),
            Label(name, inner) => node!(out, "label", name, inner),
            Break(label, value) => node!(out, "break", label, value),
            Continue(label) => node!(out, "continue", label),
            Return(value) => node!(out, "return", value),
            Macro(call) => call.print(out),
            Quote(splices) => node!(out, "quote", splices),
            TypeValue(ty) => node!(out, "type-value", ty),
        }
    }
}
