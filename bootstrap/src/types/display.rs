//! Types and goals as they appear in messages and symbols.

use std::fmt::{Display, Formatter, Result};

use super::{Head, Number, Ty, unit};
use crate::support::join;

/// A name followed by its generic arguments, if there are any.
fn applied(name: &str, arguments: &[Ty]) -> String {
    if arguments.is_empty() { name.into() } else { format!("{name}<{}>", join(arguments, ", ")) }
}

impl Display for Ty {
    fn fmt(&self, out: &mut Formatter) -> Result {
        let ty = self.shallow();
        let arguments = ty.arguments;
        if ty.size > 60 && arguments.iter().any(|argument| argument.size > 1) {
            let shorten = |part: Ty| part.head.of(&vec![Head::Never.alone(); part.arguments.len()]);
            let short = ty.map(shorten);
            if short != ty {
                return out.write_str(&short.to_string().replace('!', "…"));
            }
        }
        out.write_str(&match ty.head {
            Head::Bool => "bool".into(),
            Head::Char => "char".into(),
            Head::Str => "str".into(),
            Head::Never => "!".into(),
            Head::Int(int) => format!("{}{}", if int.signed { 'i' } else { 'u' }, int.bits),
            Head::Float(bits) => format!("f{bits}"),
            Head::Tuple if arguments.len() == 1 => format!("({},)", arguments[0]),
            Head::Tuple => format!("({})", join(arguments, ", ")),
            Head::Array => format!("[{}]", join(arguments, "; ")),
            Head::Slice => format!("[{}]", arguments[0]),
            Head::Ref(mutable) => format!("&{}{}", if mutable { "mut " } else { "" }, arguments[0]),
            Head::Pointer(true) => format!("*mut {}", arguments[0]),
            Head::Pointer(false) => format!("*const {}", arguments[0]),
            Head::FnPointer { is_unsafe } => {
                let mode = if is_unsafe { "unsafe " } else { "" };
                let result = ty.last().shallow();
                let result = if result == unit() { String::new() } else { format!(" -> {result}") };
                format!("{mode}fn({}){result}", join(ty.inputs(), ", "))
            }
            Head::Data(data) => applied(data.name(), arguments),
            Head::Function(function) => format!("fn {}", applied(function.name.text, arguments)),
            Head::Constructor(data, index) => format!("fn {}", data.variant(index).name.text),
            Head::Closure(closure) => format!("closure of line {}", closure.at.line_and_column().0),
            Head::Dyn { principal, send, sync } => {
                let markers =
                    [if send { " + Send" } else { "" }, if sync { " + Sync" } else { "" }];
                format!("dyn {}{}", applied(principal.name(), arguments), markers.concat())
            }
            Head::Opaque(opaque) => {
                let names = opaque.bounds.iter().filter_map(|bound| bound.path.words.last());
                format!("impl {}", join(names.map(|word| word.text), " + "))
            }
            Head::Projection(owner, index) => {
                format!("{}.{}", arguments[0], owner.types[index].syntax.name.text)
            }
            Head::Parameter(parameter) => parameter.name.text.into(),
            Head::Constant(value) => value.to_string(),
            Head::Variable(variable) => match variable.number {
                Some(Number::Integer) => "{integer}".into(),
                Some(Number::Float) => "{float}".into(),
                None => "_".into(),
            },
            Head::Implements(owner) => applied(owner.name(), &arguments[1..]),
            Head::Equals => join(arguments, " = "),
            Head::Plain => format!("{} is not linear", arguments[0]),
        })
    }
}
