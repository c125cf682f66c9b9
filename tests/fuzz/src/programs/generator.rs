//! The declarations of a generated program, and the choice of types.
use super::scope::{Access, Exit, Function, Scope};
use super::types::{Declaration, Integer, Type, U64, Variant};
use crate::shrink::part;
use runner::random::Random;
use std::rc::Rc;

const IMPORTS: &str = "import std.mem;\n\
    import support.{Either, Noisy, Pair, Probe, call_if, choose, probe_dynamic, probe_static};\n\
    import support.{say, traced, within};\n";

pub struct Generator {
    pub random: Random,
    pub scope: Scope,
    /// The types that this program mostly uses, so that values meet.
    pub palette: Vec<Type>,
    pub functions: Vec<Function>,
    pub constants: Vec<(String, Type)>,
    /// The types that implement `Probe`.
    pub probes: Vec<Type>,
    /// How many more statements and compound expressions the current body may have.
    pub fuel: usize,
    /// Whether operations that can panic go unguarded.
    pub is_daring: bool,
    names: usize,
}

/// The module for a seed, with the shrinker's marks. Its entry is `run`.
pub fn program(seed: u64, size: usize) -> String {
    let mut random = Random::scattered(seed);
    let mut generator = Generator {
        is_daring: random.one_in(25),
        random,
        scope: Scope::default(),
        palette: Vec::new(),
        functions: Vec::new(),
        constants: Vec::new(),
        probes: Vec::new(),
        fuel: 0,
        names: 0,
    };
    generator.module(size)
}

impl Generator {
    pub fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    pub fn integer_type(&mut self) -> Type {
        let bits = self.random.pick(&[8, 16, 32, 64]);
        Type::Integer(Integer { is_signed: self.random.one_in(2), bits })
    }

    pub fn number_type(&mut self) -> Type {
        if self.random.one_in(4) {
            Type::Float(self.random.pick(&[32, 64]))
        } else {
            self.integer_type()
        }
    }

    pub fn any_type(&mut self) -> Type {
        if self.palette.is_empty() || self.random.one_in(5) {
            return self.number_type();
        }
        self.random.pick(&self.palette)
    }

    fn types(&mut self, least: usize, most: usize) -> Vec<Type> {
        (0..least + self.random.below(most - least + 1)).map(|_| self.any_type()).collect()
    }

    fn compound_type(&mut self) -> Type {
        let inner = Box::new(self.any_type());
        match self.random.below(9) {
            0 | 1 => Type::Tuple(self.types(0, 3)),
            2 => Type::Array(inner, 1 + self.random.below(4)),
            3 | 4 => Type::Option(inner),
            5 => Type::Box(inner),
            6 => Type::Vec(inner),
            7 => Type::Pair(self.types(2, 2)),
            _ => Type::Either(self.types(2, 2)),
        }
    }

    fn module(&mut self, size: usize) -> String {
        let mut text = IMPORTS.to_string();
        let number = self.number_type();
        let other = self.random.pick(&[Type::Bool, Type::Char, Type::Text, Type::Noisy]);
        self.palette.extend([number, other, Type::Noisy]);
        self.palette.truncate(1 + self.random.below(5));
        for _ in 0..self.random.below(4) {
            if self.random.one_in(2) {
                text += &self.declaration(size);
            } else {
                let ty = self.compound_type();
                self.palette.push(ty);
            }
        }
        if self.random.one_in(4) {
            let (name, ty) = (self.name("C"), self.number_type());
            let value = self.constant_expression(&ty, 3);
            text += &part(&format!("const {name}: {ty} = {value};\n"), "");
            self.constants.push((name, ty));
        }
        for _ in 0..self.random.below(2 + size / 30) {
            text += &part(&self.function(size / 2), "");
        }
        self.fuel = size;
        self.scope.declare("input".into(), &U64, Access::Read);
        let body = self.entry();
        format!("{text}pub fn run(input: u64) {body}\n")
    }

    fn variant(&mut self, path: String, least: usize) -> Variant {
        let mut variant = Variant::positional(path, &self.types(least, 4));
        if self.random.one_in(2) {
            variant.is_positional = false;
            variant.fields.iter_mut().for_each(|field| field.0.insert(0, 'm'));
        }
        variant
    }

    fn declaration(&mut self, size: usize) -> String {
        let is_record = self.random.one_in(2);
        let name = self.name(if is_record { "R" } else { "U" });
        let variants: Vec<Variant> = if is_record {
            vec![self.variant(name.clone(), 1)]
        } else {
            let count = 1 + self.random.below(5);
            (0..count).map(|at| self.variant(format!("{name}.V{at}"), 0)).collect()
        };
        let has_drop = self.random.one_in(5);
        let is_plain = variants.iter().flat_map(|it| &it.fields).all(|it| it.1.is_copy());
        let is_copy = is_plain && !has_drop && !self.random.one_in(4);
        let written = |variant: &Variant| {
            let types: Vec<_> = variant.fields.iter().map(|it| it.1.to_string()).collect();
            variant.written(&types).trim_start_matches(&format!("{name}.")).to_string()
        };
        let body = variants.iter().map(written).collect::<Vec<_>>().join(", ");
        let mut text =
            format!("@derive({}Clone, Eq, Ord, Show)\n", ["", "Copy, "][is_copy as usize]);
        text += &match (is_record, variants[0].is_positional) {
            (true, true) => format!("record {body};\n"),
            (true, false) => format!("record {body}\n"),
            (false, _) => format!("union {name} {{ {body} }}\n"),
        };
        if has_drop {
            text += &format!("impl Drop for {name} {{ fn drop(&mut self) {{ say(*self); }} }}\n");
        }
        let declaration = Declaration { name, is_record, is_copy, has_drop, variants };
        let ty = Type::Declared(Rc::new(declaration));
        self.palette.push(ty.clone());
        if self.random.one_in(4) {
            text += &part(&self.probe_impl(&ty, size / 4), "");
            self.probes.push(ty);
        }
        text
    }

    fn probe_impl(&mut self, ty: &Type, size: usize) -> String {
        self.fuel = size;
        let body = self.scoped(|this| {
            this.scope.declare("(*self)".into(), ty, Access::Read);
            this.scope.declare("input".into(), &U64, Access::Read);
            this.body(&U64)
        });
        format!("impl Probe for {ty} {{\nfn probe(&self, input: u64) -> u64 {body}\n}}\n")
    }

    /// Declares parameters, and returns them with their text.
    pub fn parameters(&mut self, most: usize) -> (Vec<(Access, Type)>, Vec<String>) {
        let passings = [Access::Move, Access::Move, Access::Move, Access::Read, Access::Change];
        let (mut parameters, mut written) = (Vec::new(), Vec::new());
        for ty in self.types(0, most) {
            let access = self.random.pick(&passings);
            let name = self.bind(&ty, access);
            written.push(match access {
                Access::Move => format!("var {name}: {ty}"),
                _ => format!("{name}: {}{ty}", access.sigil()),
            });
            parameters.push((access, ty));
        }
        (parameters, written)
    }

    pub fn body(&mut self, result: &Type) -> String {
        self.scoped(|this| {
            this.scope.exits = vec![Exit::Return(result.clone())];
            let count = 1 + this.random.below(4);
            this.block(count, Some(result))
        })
    }

    fn function(&mut self, size: usize) -> String {
        self.fuel = size;
        let (name, is_generic) = (self.name("f"), self.random.one_in(3));
        let palette = self.palette.clone();
        let text = self.scoped(|this| {
            if is_generic {
                this.palette.extend([Type::Parameter, Type::Parameter]);
                let compound = this.compound_type();
                this.palette.push(compound);
                this.scope.declare("(*sample)".into(), &Type::Parameter, Access::Read);
            }
            // Some have more parameters than there are registers.
            let most = if this.random.one_in(6) { 11 } else { 3 };
            let (mut parameters, mut written) = this.parameters(most);
            let mut result = this.any_type();
            if this.random.one_in(4) {
                result = Type::Option(Box::new(result));
            }
            let body = this.body(&result);
            let generics = if is_generic { "<T: Clone + Ord + Show>" } else { "" };
            if is_generic {
                parameters.push((Access::Read, Type::Parameter));
                written.push("sample: &T".into());
            }
            let text = format!("fn {name}{generics}({}) -> {result} {body}\n", written.join(", "));
            this.functions.push(Function { name, parameters, result, is_generic });
            text
        });
        self.palette = palette;
        text
    }
}
