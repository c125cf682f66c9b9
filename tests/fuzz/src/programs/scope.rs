//! What a generated expression may use. The rules are stricter than the language's, so that every
//! program is valid without a borrow check here.
use super::Generator;
use super::types::Type;

/// What may be done with a place. Each allows all that the earlier ones do.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Access {
    Nothing,
    Read,
    Change,
    Move,
}

impl Access {
    /// What goes before a place or type that is passed in this way.
    pub fn sigil(self) -> &'static str {
        match self {
            Access::Read => "&",
            Access::Change => "&mut ",
            _ => "",
        }
    }
}

#[derive(Clone)]
pub struct Place {
    pub text: String,
    pub ty: Type,
    /// The index of its variable.
    pub root: usize,
}

pub struct Variable {
    /// Its name, or for a reference the place behind it.
    pub text: String,
    pub ty: Type,
    pub access: Access,
    /// Whether it may have been moved, in whole or in part.
    pub is_spent: bool,
    pub depth: usize,
}

#[derive(Clone)]
pub struct Function {
    pub name: String,
    /// `Read` is a `&`, `Change` a `&mut` and `Move` a value.
    pub parameters: Vec<(Access, Type)>,
    pub result: Type,
    pub is_generic: bool,
}

/// Where a jump may go.
#[derive(Clone)]
pub enum Exit {
    Return(Type),
    Loop(String),
    Block(String, Type),
}

#[derive(Default)]
pub struct Scope {
    pub variables: Vec<Variable>,
    /// Limits on variables, for as long as something borrows them or a loop repeats.
    pub limits: Vec<(usize, Access)>,
    pub closures: Vec<Function>,
    pub exits: Vec<Exit>,
    /// How many `defer`s are around.
    pub defers: usize,
    pub depth: usize,
}

impl Scope {
    pub fn access(&self, root: usize) -> Access {
        let limits = self.limits.iter().filter(|it| it.0 == root).map(|it| it.1);
        limits.fold(self.variables[root].access, |a, b| if b < a { b } else { a })
    }

    pub fn limit_all(&mut self, access: Access) {
        self.limits.extend((0..self.variables.len()).map(|root| (root, access)));
    }

    pub fn declare(&mut self, text: String, ty: &Type, access: Access) {
        let (ty, depth) = (ty.clone(), self.depth);
        self.variables.push(Variable { text, ty, access, is_spent: false, depth });
    }

    pub fn whole(&self, root: usize) -> Place {
        let variable = &self.variables[root];
        Place { text: variable.text.clone(), ty: variable.ty.clone(), root }
    }

    /// The variables and their parts that allow `access`.
    pub fn places(&self, access: Access) -> Vec<Place> {
        let is_usable =
            |&root: &usize| !self.variables[root].is_spent && self.access(root) >= access;
        let roots = (0..self.variables.len()).filter(is_usable);
        let mut places: Vec<Place> = roots.map(|root| self.whole(root)).collect();
        let mut next = 0;
        while let Some(Place { text, ty, root }) = places.get(next).cloned() {
            next += 1;
            let mut add = |text, ty| places.push(Place { text, ty, root });
            match ty {
                Type::Box(inner) => add(format!("(*{text})"), *inner),
                Type::Array(inner, length) if access < Access::Move => {
                    add(format!("{text}[{}]", next % length), *inner);
                }
                _ if access == Access::Move && ty.has_drop() => {}
                _ => ty.fields().into_iter().for_each(|it| add(format!("{text}.{}", it.0), it.1)),
            }
        }
        places
    }
}

impl Generator {
    /// What `work` declares and limits ends with it.
    pub fn scoped<T>(&mut self, work: impl FnOnce(&mut Generator) -> T) -> T {
        let Scope { variables, limits, closures, exits, .. } = &self.scope;
        let before = (variables.len(), limits.len(), closures.clone(), exits.clone());
        self.scope.depth += 1;
        let result = work(self);
        self.scope.depth -= 1;
        self.scope.variables.truncate(before.0);
        self.scope.limits.truncate(before.1);
        (self.scope.closures, self.scope.exits) = (before.2, before.3);
        result
    }

    /// Prefers later variables, whose values are the results of more work.
    pub fn place(&mut self, access: Access, fits: impl Fn(&Type) -> bool) -> Option<Place> {
        let mut places = self.scope.places(access);
        places.retain(|place| fits(&place.ty));
        places.sort_by_key(|place| place.root);
        let count = Some(places.len()).filter(|&count| count > 0)?;
        Some(places.swap_remove(self.random.below(count).max(self.random.below(count))))
    }

    /// Borrows a place until the scope ends: `Read` is shared, and `Change` exclusive.
    pub fn borrow(&mut self, access: Access, fits: impl Fn(&Type) -> bool) -> Option<Place> {
        let place = self.place(access, fits)?;
        let left = if access == Access::Read { Access::Read } else { Access::Nothing };
        self.scope.limits.push((place.root, left));
        Some(place)
    }

    /// Declares a variable that holds a value, or with less than `Move` a reference to one.
    pub fn bind(&mut self, ty: &Type, access: Access) -> String {
        let name = self.name("v");
        let text = if access == Access::Move { name.clone() } else { format!("(*{name})") };
        self.scope.declare(text, ty, access);
        name
    }
}
