//! Blocks and statements: variables, loops, jumps, `defer` and closures.
use super::Generator;
use super::scope::{Access, Exit, Function};
use super::types::{I64, Type};
use crate::shrink::part;

/// How deep the language lets them nest.
const MOST_DEFERS: usize = 4;

/// A statement that the shrinker may leave out.
fn line(text: &str) -> String {
    part(&format!("{text}\n"), "")
}

impl Generator {
    /// The body of `run`, which calls each function and uses up the fuel.
    pub fn entry(&mut self) -> String {
        let mut text = line(&self.definition()) + &line(&self.definition());
        while self.fuel > 0 {
            text += &self.statement();
        }
        for function in self.functions.clone().iter().filter(|it| !it.is_generic) {
            text += &line(&format!("say({});", self.call_of(function)));
        }
        if let Some((call, _)) = self.call(None) {
            text += &line(&format!("say({call});"));
        }
        format!("{{\n{text}{}}}", self.report(0))
    }

    /// Prints the variables from `first` on.
    fn report(&mut self, first: usize) -> String {
        let is_readable = |&root: &usize| {
            !self.scope.variables[root].is_spent && self.scope.access(root) >= Access::Read
        };
        let roots = (first..self.scope.variables.len()).filter(is_readable);
        roots.map(|root| line(&format!("say({});", self.scope.variables[root].text))).collect()
    }

    pub fn block(&mut self, count: usize, result: Option<&Type>) -> String {
        let first = self.scope.variables.len();
        self.scoped(|this| {
            let mut text: String = (0..count).map(|_| this.statement()).collect();
            text += &this.report(first);
            let value = result.map(|ty| this.expression(ty)).unwrap_or_default();
            if text.is_empty() { format!("{{ {value} }}") } else { format!("{{\n{text}{value}}}") }
        })
    }

    pub fn short_block(&mut self, result: Option<&Type>) -> String {
        let count = self.random.below(2) + usize::from(result.is_none());
        self.block(count, result)
    }

    fn statement(&mut self) -> String {
        if !self.spend() {
            return String::new();
        }
        let text = match self.random.below(26) {
            0..5 => self.scoped(Generator::assignment),
            5 | 6 => self.refill(),
            7 | 8 => Some(self.branch()),
            9 | 10 => Some(self.matching(None)),
            11 | 12 => Some(self.scoped(Generator::repetition)),
            13..16 => self.jump().map(|(before, jump)| format!("{before} {{ {jump}; }};")),
            16 if self.scope.defers < MOST_DEFERS => Some(self.deferred()),
            17 | 18 => Some(self.scoped(Generator::closure)),
            19 => self.call(None).map(|(call, _)| format!("say({call});")),
            20 => {
                let ty = self.any_type();
                let before = self.random.pick(&["", "let _ = ", "_ = ", "drop"]);
                Some(format!("{before}({});", self.temporary(&ty)))
            }
            21 => self.scoped(Generator::reference),
            _ => None,
        };
        line(&text.unwrap_or_else(|| self.definition()))
    }

    fn definition(&mut self) -> String {
        let ty = self.any_type();
        if self.random.one_in(10) {
            // It stays without a value until `refill` finds it.
            let name = self.bind(&ty, Access::Move);
            self.scope.variables.last_mut().expect("just declared").is_spent = true;
            return format!("var {name}: {ty};");
        }
        let value = self.expression(&ty);
        format!("var {}: {ty} = {value};", self.bind(&ty, Access::Move))
    }

    fn assignment(&mut self) -> Option<String> {
        let place = self.place(Access::Change, |_| true)?;
        self.scope.limits.push((place.root, Access::Change));
        let target = &place.text;
        Some(match &place.ty {
            Type::Integer(_) | Type::Float(_) if !self.random.one_in(3) => {
                let (operator, value) = self.operation(&place.ty);
                format!("{target} {operator}= {value};")
            }
            Type::Vec(inner) if !self.random.one_in(3) => {
                self.scope.limits.push((place.root, Access::Read));
                format!("{target}.push({});", self.expression(inner))
            }
            Type::Array(inner, _) if !self.random.one_in(3) => {
                self.scope.limit_all(Access::Change);
                let value = self.expression(inner);
                format!("{} = {value};", self.element(Access::Change, inner)?)
            }
            ty if self.random.one_in(5) => {
                self.scope.limits.push((place.root, Access::Nothing));
                let other = self.place(Access::Change, |it| it == ty)?;
                format!("mem.swap(&mut {target}, &mut {});", other.text)
            }
            ty => format!("{target} = {};", self.expression(ty)),
        })
    }

    /// Assigns to a variable that may have no value, which needs a drop flag.
    fn refill(&mut self) -> Option<String> {
        let scope = &self.scope;
        let is_empty =
            |&root: &usize| scope.variables[root].is_spent && scope.access(root) == Access::Move;
        let place = scope.whole((0..scope.variables.len()).rfind(is_empty)?);
        if self.random.one_in(2) {
            let (condition, value) = (self.expression(&Type::Bool), self.expression(&place.ty));
            return Some(format!("if {condition} {{ {} = {value}; }}", place.text));
        }
        let value = self.expression(&place.ty);
        let variable = &mut self.scope.variables[place.root];
        variable.is_spent = variable.depth != self.scope.depth;
        Some(format!("{} = {value};", place.text))
    }

    fn branch(&mut self) -> String {
        let first = self.scoped(|this| {
            if this.random.one_in(2) {
                return format!("if {} {}", this.expression(&Type::Bool), this.block(2, None));
            }
            let (scrutinee, ty, mode) = this.scrutinee();
            let pattern = this.pattern(&ty, mode, 0);
            let more =
                if this.random.one_in(3) { this.expression(&Type::Bool) } else { "true".into() };
            format!("if let {pattern} = {scrutinee} && {more} {}", this.block(1, None))
        });
        if self.random.one_in(2) { first } else { format!("{first} else {}", self.block(1, None)) }
    }

    fn repetition(&mut self) -> String {
        let (label, count) = (self.name("'l"), 1 + self.random.below(4));
        let (mut before, mut start) = (String::new(), String::new());
        let ty = self.any_type();
        let (head, element) = match self.random.below(4) {
            0 => {
                let counter = self.name("n");
                before = format!("var {counter} = 0; ");
                start = format!("{counter} += 1; ");
                (format!("while {counter} < {count}"), None)
            }
            1 => (format!("in 0..{count}i64"), Some((I64, Access::Move))),
            2 => {
                let items = match self.random.one_in(2) {
                    true => Type::Vec(Box::new(ty.clone())),
                    false => Type::Array(Box::new(ty.clone()), count),
                };
                (format!("in {}", self.temporary(&items)), Some((ty, Access::Move)))
            }
            _ => {
                let access = self.random.pick(&[Access::Read, Access::Change]);
                match self.borrow(access, |it| matches!(it, Type::Array(..) | Type::Vec(_))) {
                    Some(place) => {
                        let (Type::Array(inner, _) | Type::Vec(inner)) = place.ty else {
                            unreachable!("only these fit")
                        };
                        (format!("in {}{}", access.sigil(), place.text), Some((*inner, access)))
                    }
                    None => (format!("in (1..={count}i64).rev()"), Some((I64, Access::Move))),
                }
            }
        };
        self.scope.limit_all(Access::Change);
        self.scope.exits.push(Exit::Loop(label.clone()));
        let head = match element {
            Some((ty, Access::Move)) => format!("for var {} {head}", self.bind(&ty, Access::Move)),
            Some((ty, access)) => format!("for {} {head}", self.bind(&ty, access)),
            None => head,
        };
        format!("{before}{label}: {head} {{ {start}{} }}", self.block(3, None))
    }

    /// The head of an `if` or `let … else`, and the jump that goes into its block.
    fn jump(&mut self) -> Option<(String, String)> {
        let exit = (!self.scope.exits.is_empty()).then(|| self.random.pick(&self.scope.exits))?;
        let tested = self.random.one_in(4).then(|| self.any_type());
        let test = self.temporary(tested.as_ref().unwrap_or(&Type::Bool));
        let jump = self.scoped(|this| match exit {
            Exit::Return(ty) => format!("return {}", this.expression(&ty)),
            Exit::Block(label, ty) => format!("break {label} {}", this.expression(&ty)),
            Exit::Loop(label) => format!("{} {label}", this.random.pick(&["break", "continue"])),
        });
        Some(match tested {
            Some(ty) => (format!("let {} = {test} else", self.pattern(&ty, Access::Move, 0)), jump),
            None => (format!("if {test}"), jump),
        })
    }

    /// Hides all but a few variables. Returns those, which then allow at most `access`.
    fn capture(&mut self, access: Access) -> Vec<usize> {
        let mut roots: Vec<_> =
            (0..3).filter_map(|_| self.place(access, |_| true)).map(|it| it.root).collect();
        roots.dedup();
        for root in 0..self.scope.variables.len() {
            let left = if roots.contains(&root) { access } else { Access::Nothing };
            self.scope.limits.push((root, left));
        }
        self.scope.closures.clear();
        self.scope.exits.clear();
        roots
    }

    fn deferred(&mut self) -> String {
        self.scope.defers += 1;
        let (roots, block) = self.scoped(|this| (this.capture(Access::Read), this.block(2, None)));
        self.scope.defers -= 1;
        // They may still change, but must have a value at each exit.
        self.scope.limits.extend(roots.into_iter().map(|root| (root, Access::Change)));
        format!("defer {block};")
    }

    fn closure(&mut self) -> String {
        let (name, result) = (self.name("c"), self.any_type());
        let access = self.random.pick(&[Access::Read, Access::Change, Access::Move]);
        let (roots, parameters, text) = self.scoped(|this| {
            let roots = this.capture(access);
            this.scope.limit_all(Access::Change);
            let (parameters, written) = this.parameters(2);
            (
                roots,
                parameters,
                format!("|{}| -> {result} {}", written.join(", "), this.body(&result)),
            )
        });
        for root in roots {
            match access {
                Access::Read => self.scope.limits.push((root, Access::Read)),
                Access::Change => self.scope.limits.push((root, Access::Nothing)),
                _ => self.scope.variables[root].is_spent = true,
            }
        }
        let keyword = if access == Access::Move { "move " } else { "" };
        let types: Vec<_> =
            parameters.iter().map(|it| format!("{}{}", it.0.sigil(), it.1)).collect();
        let definition = match self.random.one_in(3) {
            true => format!(
                "let {name}: &mut dyn FnMut({}) -> {result} = &mut {keyword}{text};",
                types.join(", ")
            ),
            false => format!("var {name} = {keyword}{text};"),
        };
        let function = Function { name, parameters, result, is_generic: false };
        let call = line(&format!("say({});", self.call_of(&function)));
        self.scope.closures.push(function);
        format!("{{\n{definition}\n{call}{}\n}}", self.block(2, None))
    }

    fn reference(&mut self) -> Option<String> {
        let place = self.borrow(Access::Change, |_| true)?;
        let name = self.bind(&place.ty, Access::Change);
        Some(format!("{{\nlet {name} = &mut {};\n{}\n}}", place.text, self.block(2, None)))
    }
}
