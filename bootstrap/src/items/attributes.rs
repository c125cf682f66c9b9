//! Which attributes may stand where, and with what arguments.

use super::Module;
use crate::diagnostic::Result;
use crate::support::Id;
use crate::syntax::ast::{Attribute, Expr, ExprKind, ItemKind, Literal, Mode, Name};

pub fn find(attributes: &'static [Attribute], name: &str) -> Option<&'static Attribute> {
    attributes.iter().find(|attribute| attribute.path[0].text == name)
}

pub fn word(argument: &Expr) -> Option<Name> {
    if let ExprKind::Name(word) = argument.kind { Some(word.text) } else { None }
}

pub fn text(argument: &Expr) -> Option<&'static str> {
    let ExprKind::Literal(Literal::String(bytes)) = argument.kind else { return None };
    std::str::from_utf8(bytes).ok()
}

pub enum Site<'a> {
    Item(&'a ItemKind),
    Variant,
    Other,
}

pub fn check(attributes: &[Attribute], site: Site, module: Id<Module>) -> Result<()> {
    use ItemKind::{Function, Impl, Record, Static, Union};
    for Attribute { at, path, arguments } in attributes {
        let name = path[0].text;
        let valid = match (name, &site, &arguments[..]) {
            _ if path.len() > 1 => false,
            ("intrinsic" | "foldable" | "non_null" | "may_dangle" | "in_debug", ..)
                if !module.is_std =>
            {
                false
            }
            // The traits of `std` can be used and implemented by hand all the same.
            ("derive_with", ..) if module.is_std => true,
            ("derive_with", ..) => {
                bail!(ComptimeUnsupported, *at, "osier0 has no `@derive_with`; use `osier`")
            }
            ("derive", Site::Item(Record(_) | Union(_)), traits) => {
                traits.iter().try_for_each(|it| super::derive::built_in(it).map(drop))?;
                true
            }
            ("repr", Site::Item(Record(_) | Union(_)), [layout]) => word(layout) == Some("c"),
            ("symbol", Site::Item(Function(function)), [symbol]) => {
                let plain = |text: &str| !text.is_empty() && !text.contains(char::is_control);
                matches!(function.mode, Some(Mode::Extern | Mode::Export))
                    && text(symbol).is_some_and(|text| plain(text) && !text.starts_with("llvm."))
            }
            ("in_debug", Site::Item(Function(_)), [twin]) => word(twin).is_some(),
            ("intrinsic", Site::Item(Function(_)), [mode]) => word(mode) == Some("safe"),
            ("inline" | "noinline" | "cold" | "caller_location", Site::Item(Function(_)), [])
            | ("intrinsic" | "foldable", Site::Item(Function(_)), [])
            | ("non_null", Site::Item(Record(_)), [])
            | ("may_dangle", Site::Item(Impl(_)), [])
            | ("default", Site::Variant, []) => true,
            ("thread_local", Site::Item(Static(_)), []) => {
                module.require_unsafe(*at)?;
                true
            }
            _ => false,
        };
        ensure!(
            valid,
            InvalidAttribute,
            *at,
            "`@{name}` is unknown, misplaced or has wrong arguments"
        );
    }
    Ok(())
}
