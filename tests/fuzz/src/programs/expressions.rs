//! Expressions of any type.
use super::Generator;
use super::scope::{Access, Exit, Function};
use super::types::{Type, U64};
use crate::shrink::part;

impl Generator {
    /// Takes a unit of fuel, if there is one.
    pub fn spend(&mut self) -> bool {
        let has_fuel = self.fuel > 0;
        self.fuel -= usize::from(has_fuel);
        has_fuel
    }

    /// A value, in a form that can be an operand or receiver.
    pub fn expression(&mut self, ty: &Type) -> String {
        let is_leaf = self.random.below(10) < 3 + self.scope.depth / 2 || !self.spend();
        let text = if is_leaf { self.leaf(ty) } else { self.scoped(|this| this.compound(ty)) };
        part(&text, &ty.plainest())
    }

    /// A shared reference. What it borrows stays so until the scope ends.
    pub fn lent(&mut self, ty: &Type) -> String {
        if !self.random.one_in(3)
            && let Some(place) = self.borrow(Access::Read, |it| it == ty)
        {
            return format!("&{}", place.text);
        }
        format!("&{}", self.temporary(ty))
    }

    /// A value that is no place, so that a borrow or `match` of it leaves all variables alone.
    pub fn temporary(&mut self, ty: &Type) -> String {
        format!("({{ {} }})", self.expression(ty))
    }

    fn leaf(&mut self, ty: &Type) -> String {
        let fits = |it: &Type| it == ty;
        if !ty.is_copy()
            && self.random.one_in(2)
            && let Some(place) = self.place(Access::Move, fits)
        {
            self.scope.variables[place.root].is_spent = true;
            return place.text;
        }
        if !self.random.one_in(4)
            && let Some(place) = self.place(Access::Read, fits)
        {
            return place.text + if ty.is_copy() { "" } else { ".clone()" };
        }
        self.literal(ty)
    }

    fn literal(&mut self, ty: &Type) -> String {
        if let Some((name, _)) = self.constants.iter().find(|it| it.1 == *ty) {
            return name.clone();
        }
        // An optimizer cannot know a value that comes from the input.
        let is_integer = |it: &Type| matches!(it, Type::Integer(_));
        let unknown = self.place(Access::Read, is_integer).filter(|_| self.random.one_in(2));
        match (ty, unknown) {
            (Type::Integer(_), Some(place)) => format!("({} as% {ty})", place.text),
            (Type::Float(_), Some(place)) => format!("({} as {ty})", place.text),
            (Type::Bool, Some(place)) => {
                format!("({} & {} == 0)", place.text, 1 << self.random.below(7))
            }
            (Type::Integer(_) | Type::Float(_), _) => self.number_literal(ty),
            (Type::Bool, _) => self.random.one_in(2).to_string(),
            (Type::Char, _) => self.random.pick(&["'a'", "'z'", "'é'", "'\\u{10FFFF}'"]).into(),
            (Type::Text, _) => format!("\"{}\".to_string()", self.name("é")),
            (Type::Parameter, _) => ty.plainest(),
            (Type::Array(inner, length), _) if inner.is_copy() && self.random.one_in(3) => {
                format!("[{}; {length}]", self.expression(inner))
            }
            (Type::Array(inner, length), _) => self.elements(inner, *length),
            (Type::Box(inner), _) => format!("Box.new({})", self.expression(inner)),
            (Type::Vec(inner), _) => {
                let length = 1 + self.random.below(3);
                format!("Vec.from({})", self.elements(inner, length))
            }
            _ => {
                let variant = self.random.pick(&ty.variants());
                let parts: Vec<_> =
                    variant.fields.iter().map(|it| self.expression(&it.1)).collect();
                format!("({})", variant.written(&parts))
            }
        }
    }

    fn elements(&mut self, ty: &Type, count: usize) -> String {
        format!("[{}]", (0..count).map(|_| self.expression(ty)).collect::<Vec<_>>().join(", "))
    }

    fn compound(&mut self, ty: &Type) -> String {
        let general = match self.random.below(32) {
            0 | 1 => {
                let condition = self.expression(&Type::Bool);
                let [then, otherwise] = [(); 2].map(|()| self.short_block(Some(ty)));
                Some(format!("(if {condition} {then} else {otherwise})"))
            }
            2 | 3 => Some(format!("({})", self.matching(Some(ty)))),
            4 => Some(format!("({})", self.block(1, Some(ty)))),
            5 => {
                let label = self.name("'b");
                self.scope.exits.push(Exit::Block(label.clone(), ty.clone()));
                Some(format!("({label}: {})", self.block(2, Some(ty))))
            }
            6 => Some(format!("traced.<{ty}>({})", self.expression(ty))),
            7 => {
                let condition = self.expression(&Type::Bool);
                let [first, second] = [(); 2].map(|()| self.expression(ty));
                Some(format!("choose.<{ty}>({condition}, {first}, {second})"))
            }
            8 => self
                .borrow(Access::Change, |it| it == ty)
                .map(|place| format!("mem.replace(&mut {}, {})", place.text, self.expression(ty))),
            9 | 10 => {
                let suffix = if ty.is_copy() { "" } else { ".clone()" };
                self.element(Access::Read, ty).map(|element| element + suffix)
            }
            11 | 12 if matches!(self.scope.exits.first(), Some(Exit::Return(Type::Option(_)))) => {
                Some(format!("{}?", self.temporary(&Type::Option(Box::new(ty.clone())))))
            }
            13 => {
                let other = self.any_type();
                let pair = Type::Tuple(vec![other, ty.clone()]);
                Some(format!("{}.1", self.literal(&pair)))
            }
            14..18 => self.call(Some(ty)).map(|it| it.0),
            _ => None,
        };
        general.unwrap_or_else(|| self.specific(ty))
    }

    fn specific(&mut self, ty: &Type) -> String {
        match ty {
            Type::Integer(integer) => self.integer(*integer),
            Type::Float(_) => self.float(ty),
            Type::Bool => self.condition(),
            Type::Char => self.character(),
            Type::Text => match self.place(Access::Read, |_| true) {
                Some(place) => format!("f\"<{{{}:>4}}>\"", place.text),
                None => format!("{}.to_string()", self.expression(&U64)),
            },
            Type::Option(inner) if self.random.one_in(2) => self.optional(ty, inner),
            _ => self.literal(ty),
        }
    }

    fn optional(&mut self, ty: &Type, inner: &Type) -> String {
        let source = Type::Vec(Box::new(inner.clone()));
        if self.random.one_in(2)
            && let Some(place) = self.borrow(Access::Change, |it| it == ty || *it == source)
        {
            return format!("{}.{}()", place.text, if place.ty == *ty { "take" } else { "pop" });
        }
        // The closure may move what it captures, and is dropped if it is not called.
        let condition = self.expression(&Type::Bool);
        self.scope.closures.clear();
        let empty = self.scope.variables.iter().enumerate().filter(|it| it.1.is_spent);
        self.scope.limits.extend(empty.map(|it| (it.0, Access::Nothing)));
        format!("call_if({condition}, || -> {inner} {})", self.body(inner))
    }

    /// A call with this result, or with any, and the type of its result.
    pub fn call(&mut self, wanted: Option<&Type>) -> Option<(String, Type)> {
        let argument = wanted.filter(|_| self.random.one_in(2)).cloned();
        let argument = argument.unwrap_or_else(|| self.any_type());
        let instance = |function: &Function| {
            let mut function = function.clone();
            if function.is_generic {
                function.name += &format!(".<{argument}>");
                function.result = function.result.with_parameter(&argument);
                function.parameters.iter_mut().for_each(|it| it.1 = it.1.with_parameter(&argument));
            }
            function
        };
        let all = self.functions.iter().chain(&self.scope.closures).map(instance);
        let fitting: Vec<_> = all.filter(|it| wanted.is_none_or(|ty| *ty == it.result)).collect();
        let function = (!fitting.is_empty()).then(|| self.random.pick(&fitting))?;
        Some((self.call_of(&function), function.result))
    }

    pub fn call_of(&mut self, function: &Function) -> String {
        self.scoped(|this| {
            this.scope.closures.retain(|it| it.name != function.name);
            let argument = |(access, ty): &(Access, Type)| match access {
                Access::Read => this.lent(ty),
                Access::Change => match this.borrow(Access::Change, |it| it == ty) {
                    Some(place) => format!("&mut {}", place.text),
                    None => format!("&mut {}", this.temporary(ty)),
                },
                _ => this.expression(ty),
            };
            let arguments: Vec<_> = function.parameters.iter().map(argument).collect();
            format!("{}({})", function.name, arguments.join(", "))
        })
    }
}
