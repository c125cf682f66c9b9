//! Patterns, and the expressions that match them.
use super::Generator;
use super::scope::Access;
use super::types::{Integer, Type};
use crate::shrink::part;

impl Generator {
    fn integer_pattern(&mut self, integer: Integer) -> String {
        let [a, b] = [(); 2].map(|()| self.integer_value(integer));
        match self.random.below(5) {
            0 => format!("{}..={}", a.min(b), a.max(b)),
            1 => format!("..={a}"),
            2 => format!("({a} | {b})"),
            _ => a.to_string(),
        }
    }

    /// Declares its variables, which are bound in the way of `mode`; with `Nothing` it has none.
    pub fn pattern(&mut self, ty: &Type, mode: Access, depth: usize) -> String {
        let variants = ty.variants();
        if depth > 0 && (depth > 2 || self.random.one_in(2)) {
            return self.binding(ty, mode);
        }
        match ty {
            Type::Integer(integer) => self.integer_pattern(*integer),
            Type::Bool => self.random.one_in(2).to_string(),
            Type::Char => self.random.pick(&["'a'", "'b'..='z'", "'\\u{80}'.."]).into(),
            Type::Array(inner, length) => {
                let count = self.random.below(length + 1);
                let mut parts: Vec<_> =
                    (0..count).map(|_| self.pattern(inner, mode, depth + 1)).collect();
                if count < *length {
                    parts.insert(self.random.below(count + 1), "..".into());
                }
                format!("[{}]", parts.join(", "))
            }
            _ if variants.is_empty() => self.binding(ty, mode),
            _ => {
                let mut variant = self.random.pick(&variants);
                if let Some((_, name)) = variant.path.rsplit_once('.') {
                    variant.path = name.to_string();
                }
                let mode =
                    if mode == Access::Move && ty.has_drop() { Access::Nothing } else { mode };
                let fields = variant.fields.iter().map(|it| self.pattern(&it.1, mode, depth + 1));
                variant.written(&fields.collect::<Vec<_>>())
            }
        }
    }

    fn binding(&mut self, ty: &Type, mode: Access) -> String {
        match mode {
            _ if mode == Access::Nothing || self.random.one_in(4) => "_".into(),
            Access::Move => format!("var {}", self.bind(ty, mode)),
            _ => self.bind(ty, mode),
        }
    }

    /// What to match, its type, and how the patterns bind. A borrow lasts until the scope ends.
    pub fn scrutinee(&mut self) -> (String, Type, Access) {
        let mode = self.random.pick(&[Access::Read, Access::Change, Access::Move, Access::Move]);
        if mode == Access::Move && self.random.one_in(2) {
            // Only what the patterns bind is moved out of the place.
            if let Some(place) = self.place(mode, |it| !it.variants().is_empty()) {
                self.scope.limits.push((place.root, Access::Nothing));
                self.scope.variables[place.root].is_spent |= !place.ty.is_copy();
                return (place.text, place.ty, mode);
            }
        } else if mode != Access::Move
            && let Some(place) = self.borrow(mode, |_| true)
        {
            return (format!("{}{}", mode.sigil(), place.text), place.ty, mode);
        }
        let ty = self.any_type();
        (self.temporary(&ty), ty, Access::Move)
    }

    pub fn matching(&mut self, result: Option<&Type>) -> String {
        self.scoped(|this| {
            let (scrutinee, ty, mode) = this.scrutinee();
            // Many dense arms make a jump table.
            let is_dense = matches!(ty, Type::Integer(_)) && this.random.one_in(3);
            let mut arms = String::new();
            for number in 0..if is_dense { 6 } else { 1 + this.random.below(3) } {
                let arm = this.scoped(|this| {
                    let pattern = match is_dense {
                        true => (number + number / 4).to_string(),
                        false => this.pattern(&ty, mode, 0),
                    };
                    let guard = if this.random.one_in(5) { this.guard() } else { String::new() };
                    format!("{pattern}{guard} => {},\n", this.short_block(result))
                });
                arms += &part(&arm, "");
            }
            let scrutinee = if is_dense { format!("({scrutinee}) & 7") } else { scrutinee };
            format!("match {scrutinee} {{\n{arms}_ => {},\n}}", this.short_block(result))
        })
    }

    fn guard(&mut self) -> String {
        self.scoped(|this| {
            this.scope.limit_all(Access::Read);
            this.scope.closures.clear();
            format!(" if {}", this.expression(&Type::Bool))
        })
    }
}
