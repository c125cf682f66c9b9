//! Writes the source text of derived impls, and of those for tuples.
//!
//! The text reaches `std.core.lang` as `#lang`, which no program can write or hide.

use super::{Data, attributes};
use crate::diagnostic::Result;
use crate::source::Position;
use crate::support::{Id, join};
use crate::syntax::ast::{Expr, Name, Shape};

const TRAITS: [&str; 7] = ["Clone", "Eq", "Ord", "Hash", "Show", "Default", "Copy"];
const LONGEST_TUPLE: usize = 12;

/// A record, a variant, or, if it has no name, a tuple.
struct Case {
    name: &'static str,
    path: String,
    shape: Shape,
    fields: Vec<String>,
    is_default: bool,
}

impl Case {
    fn each(&self, part: impl Fn(usize) -> String) -> String {
        join((0..self.fields.len()).map(part), "")
    }

    /// A pattern or an expression with the given text for each field.
    fn with(&self, part: impl Fn(usize) -> String) -> String {
        if self.name.is_empty() {
            return format!("({})", self.each(|index| format!("{},", part(index))));
        }
        let fields = self.each(|index| format!("{}: {},", self.fields[index], part(index)));
        format!("{} {{ {fields} }}", self.path)
    }

    fn pattern(&self, prefix: &str) -> String {
        self.with(|index| format!("{prefix}{index}"))
    }

    fn show(&self) -> String {
        let append = |text: String| format!("#lang.append(out, \"{text}\");");
        let (name, named) = (self.name, self.shape == Shape::Named);
        if self.fields.is_empty() {
            return append(if name.is_empty() { "()" } else { name }.into());
        }
        let fields = self.each(|index| {
            let label = if named { format!("{}: ", self.fields[index]) } else { String::new() };
            let before = match index {
                0 => format!("{name}{}{label}", if named { " { " } else { "(" }),
                _ => format!(", {label}"),
            };
            format!("{} #lang.Show.show_nested(a{index}, out);", append(before))
        });
        let lone = name.is_empty() && self.fields.len() == 1;
        fields
            + &append(
                if named {
                    " }"
                } else if lone {
                    ",)"
                } else {
                    ")"
                }
                .into(),
            )
    }
}

/// The members of one impl. In derived code any union can be cast to its discriminant.
fn members(name: &str, cases: &[Case], is_union: bool) -> String {
    let each = |body: &dyn Fn(usize, &Case) -> String| {
        let arms = cases.iter().enumerate();
        let arms =
            arms.map(|(index, it)| format!("{} => {{ {} }}", it.pattern("a"), body(index, it)));
        format!(
            "match {} {{ {} }}",
            if cases.is_empty() { "*self" } else { "self" },
            join(arms, "")
        )
    };
    // `step` returns from the function as soon as two values differ.
    let pairwise = |step: &dyn Fn(&str, &str) -> String| {
        let tags = if is_union { step("(self as i64)", "(other as i64)") } else { String::new() };
        let arms = cases.iter().filter(|case| !case.fields.is_empty()).map(|case| {
            let steps = case.each(|index| step(&format!("a{index}"), &format!("b{index}")));
            format!("({}, {}) => {{ {steps} }}", case.pattern("a"), case.pattern("b"))
        });
        format!("{tags} match (self, other) {{ {} _ => {{}} }}", join(arms, ""))
    };
    match name {
        "Clone" => {
            let body = each(&|_, case| case.with(|index| format!("#lang.Clone.clone(a{index})")));
            format!("fn clone(&self) -> Self {{ {body} }}")
        }
        "Eq" => {
            let body = pairwise(&|a, b| format!("if {a} != {b} {{ return false; }}"));
            format!("fn eq(&self, other: &Self) -> bool {{ {body} true }}")
        }
        "Ord" => {
            let arms = "{ Equal => {} order => return order }";
            let body = pairwise(&|a, b| format!("match #lang.Ord.cmp({a}, {b}) {arms}"));
            format!(
                "fn cmp(&self, other: &Self) -> #lang.Ordering {{ {body} #lang.Ordering.Equal }}"
            )
        }
        "Hash" => {
            let hash = |value: String| format!("#lang.Hash.hash({value}, state);");
            let body = each(&|index, case| {
                let tag = if is_union { hash(format!("{index}i64")) } else { String::new() };
                tag + &case.each(|index| hash(format!("a{index}")))
            });
            format!("fn hash(&self, state: &mut #lang.Hasher) {{ {body} }}")
        }
        "Show" => {
            format!("fn show(&self, out: &mut #lang.String) {{ {} }}", each(&|_, it| it.show()))
        }
        "Default" => {
            let chosen = cases.iter().filter(|case| case.is_default);
            let value =
                join(chosen.map(|case| case.with(|_| "#lang.Default.default()".into())), "");
            format!("fn default() -> Self {{ {value} }}")
        }
        _ => String::new(),
    }
}

/// The impls that `@derive` asks for. They get the type's own generics when they are declared.
pub fn for_data(data: Id<Data>) -> Result<Vec<(String, Position)>> {
    let cases = (0..data.variant_count()).map(|index| {
        let variant = data.variant(index);
        let name = variant.name.text;
        Case {
            name,
            path: if data.is_union { format!("Self.{name}") } else { "Self".into() },
            shape: variant.shape,
            fields: (0..variant.fields.len()).map(|field| data.field_name(index, field)).collect(),
            is_default: !data.is_union
                || attributes::find(&variant.attributes, "default").is_some(),
        }
    });
    let cases: Vec<_> = cases.collect();
    let ty = format!("{}<{}>", data.name(), join(data.scope.identity(), ", "));
    let derives = data.item.attributes.iter().filter(|it| it.path[0].text == "derive");
    let mut impls = Vec::new();
    for argument in derives.flat_map(|attribute| &attribute.arguments) {
        let at = argument.at;
        let name = built_in(argument)?;
        let decided = name != "Default" || cases.iter().filter(|it| it.is_default).count() == 1;
        ensure!(decided, InvalidAttribute, at, "exactly one variant must be marked `@default()`");
        let members = members(name, &cases, data.is_union);
        impls.push((format!("impl #lang.{name} for {ty} {{ {members} }}"), at));
    }
    Ok(impls)
}

pub fn for_tuples() -> String {
    let mut text = String::new();
    for length in 0..=LONGEST_TUPLE {
        let (path, fields) = (String::new(), vec![String::new(); length]);
        let cases = [Case { name: "", path, shape: Shape::Positional, fields, is_default: true }];
        let (generics, ty) = (cases[0].each(|index| format!("T{index},")), cases[0].pattern("T"));
        for name in TRAITS.into_iter().filter(|&name| name != "Copy") {
            let members = members(name, &cases, false);
            text += &format!("impl<{generics}> #lang.{name} for {ty} {{ {members} }}");
        }
    }
    text
}

/// The trait that an argument of `@derive` names.
pub fn built_in(argument: &Expr) -> Result<Name> {
    let Some(name) = attributes::word(argument).filter(|name| TRAITS.contains(name)) else {
        bail!(ComptimeUnsupported, argument.at, "osier0 derives only {}", TRAITS.join(", "));
    };
    Ok(name)
}
