//! Expressions of numbers and truth values.
use super::Generator;
use super::scope::Access;
use super::types::{I64, Integer, Type, U8, U64};

const FLOATS: [&str; 10] =
    ["0.0", "-0.0", "1.0", "-1.0", "0.1", "16777217.0", "1e30", "1e-40", "255.5", "-2147483648.5"];
const COMPARISONS: [&str; 6] = ["<", "<=", ">", ">=", "==", "!="];

impl Generator {
    /// Mostly near zero, a limit or a power of two.
    pub fn integer_value(&mut self, integer: Integer) -> i128 {
        let near = self.random.below(3) as i128 - 1;
        integer.wrap(match self.random.below(6) {
            0 | 1 => self.random.below(12) as i128 - 2,
            2 => integer.greatest() + near,
            3 => (1 << self.random.below(integer.bits as usize)) + near,
            4 => -(1 << self.random.below(integer.bits as usize)),
            _ => self.random.bits().into(),
        })
    }

    pub fn number_literal(&mut self, ty: &Type) -> String {
        let digits = match ty {
            Type::Integer(integer) => self.integer_value(*integer).to_string(),
            _ if self.random.one_in(2) => self.random.pick(&FLOATS).to_string(),
            _ => format!("{:?}", f64::from(self.random.bits() as i16) / 16.0),
        };
        if digits.starts_with('-') { format!("({digits}{ty})") } else { format!("{digits}{ty}") }
    }

    /// Uses only what both compilers evaluate in a constant, and cannot panic.
    pub fn constant_expression(&mut self, ty: &Type, depth: usize) -> String {
        if depth == 0 {
            return self.number_literal(ty);
        }
        let is_float = matches!(ty, Type::Float(_));
        let source = if is_float { self.number_type() } else { self.integer_type() };
        let [a, b] = [(); 2].map(|()| self.constant_expression(ty, depth - 1));
        let other = self.constant_expression(&source, depth / 2);
        match (self.random.below(5), is_float) {
            (0, true) => format!("({other} as {ty})"),
            (0, false) => format!("({other} as% {ty})"),
            (1, _) => format!("(if {a} < {b} {{ {b} }} else {{ {} }})", self.number_literal(ty)),
            (2, false) => format!("({a} {} ({other} & 7))", self.random.pick(&["<<", ">>"])),
            (_, true) => format!("({a} {} {b})", self.random.pick(&["+", "-", "*", "/", "%"])),
            _ => format!("({a} {} {b})", self.random.pick(&["+%", "-%", "*%", "&", "|", "^"])),
        }
    }

    /// A right operand of `/` or `%`.
    fn divisor(&mut self, integer: Integer) -> String {
        let ty = Type::Integer(integer);
        let value = self.integer_value(integer);
        if self.is_daring {
            self.expression(&ty)
        } else if self.random.one_in(2) && value != 0 && value != -1 {
            format!("({value}{ty})")
        } else {
            // Neither 0 nor -1.
            format!("(({} & !2) | 1)", self.expression(&ty))
        }
    }

    fn shift_count(&mut self, integer: Integer) -> String {
        if self.random.one_in(2) {
            return self.random.below(integer.bits as usize).to_string();
        }
        let ty = self.integer_type();
        let mask = if self.is_daring { 127 } else { integer.bits - 1 };
        format!("({} & {mask})", self.expression(&ty))
    }

    /// An operator, and a right operand with which it does not panic unless the program dares.
    pub fn operation(&mut self, ty: &Type) -> (&'static str, String) {
        let &Type::Integer(integer) = ty else {
            return (self.random.pick(&["+", "-", "*", "/", "%"]), self.expression(ty));
        };
        match self.random.below(8) {
            0 => (self.random.pick(&["/", "%"]), self.divisor(integer)),
            1 => (self.random.pick(&["<<", ">>"]), self.shift_count(integer)),
            2..5 if self.is_daring => (self.random.pick(&["+", "-", "*"]), self.expression(ty)),
            _ => (self.random.pick(&["+%", "-%", "*%", "+%", "&", "|", "^"]), self.expression(ty)),
        }
    }

    fn binary(&mut self, ty: &Type) -> String {
        let left = self.expression(ty);
        let (operator, right) = self.operation(ty);
        format!("({left} {operator} {right})")
    }

    pub fn integer(&mut self, integer: Integer) -> String {
        let ty = &Type::Integer(integer);
        let source = if self.random.one_in(2) { self.number_type() } else { self.integer_type() };
        match self.random.below(16) {
            0..3 => match source {
                _ if self.is_daring => format!("({} as {ty})", self.expression(&source)),
                Type::Float(_) => {
                    // Some limits have no float of their own, and would round out of the range.
                    let high = integer.greatest() - (integer.greatest() >> 52);
                    let (low, value) = (integer.least(), self.expression(&source));
                    format!("(within({value} as f64, {low}.0, {high}.0) as {ty})")
                }
                _ => format!("({} as% {ty})", self.expression(&source)),
            },
            3 => format!("(!{})", self.expression(ty)),
            4 if integer.is_signed && self.is_daring => format!("(-{})", self.expression(ty)),
            4 => format!("({} as {ty})", self.expression(&Type::Bool)),
            5 => {
                let (half, operator) = (integer.bits / 2 + 1, self.random.pick(&["+", "*"]));
                let [a, b] = [(); 2].map(|()| self.expression(ty));
                format!("(({a} >> {half}) {operator} ({b} >> {half}))")
            }
            6 => {
                let [a, b] = [(); 2].map(|()| self.expression(ty));
                let name = self.random.pick(&["add", "sub", "mul"]);
                match self.random.below(4) {
                    0 => format!("{a}.saturating_{name}({b})"),
                    1 => format!("{a}.checked_{name}({b}).unwrap_or(7)"),
                    2 => format!("{a}.{}({b})", self.random.pick(&["min", "max"])),
                    _ => format!("{a}.rotate_left(({b} & 7) as i64)"),
                }
            }
            7 => {
                let method = self.random.pick(&["count_ones", "leading_zeros", "trailing_zeros"]);
                let source = self.integer_type();
                format!("({}.{method}() as {ty})", self.expression(&source))
            }
            8 => {
                let other = self.any_type();
                let (a, b) = self.scoped(|this| (this.lent(&other), this.lent(&other)));
                format!("(({a}).cmp({b}) as i8 as% {ty})")
            }
            9 | 10 if !self.probes.is_empty() => self.scoped(|this| {
                let receiver = this.random.pick(&this.probes);
                let function = this.random.pick(&["probe_static", "probe_dynamic"]);
                let (receiver, input) = (this.lent(&receiver), this.expression(&U64));
                format!("({function}({receiver}, {input}) as% {ty})")
            }),
            _ => self.binary(ty),
        }
    }

    pub fn float(&mut self, ty: &Type) -> String {
        match self.random.below(8) {
            0..3 => {
                let source = self.number_type();
                format!("({} as {ty})", self.expression(&source))
            }
            3 => format!("(-{})", self.expression(ty)),
            4 => {
                format!("{}.{}()", self.expression(ty), self.random.pick(&["abs", "sqrt", "floor"]))
            }
            _ => self.binary(ty),
        }
    }

    pub fn condition(&mut self) -> String {
        match self.random.below(8) {
            0 | 1 => {
                let [a, b] = [(); 2].map(|()| self.expression(&Type::Bool));
                format!("({a} {} {b})", self.random.pick(&["&&", "||", "&&", "||", "^", "&", "|"]))
            }
            2 => format!("(!{})", self.condition()),
            choice => {
                let ty = if choice < 5 { self.any_type() } else { self.number_type() };
                let (a, b) = self.scoped(|this| match ty {
                    Type::Integer(_) | Type::Float(_) => {
                        (this.expression(&ty), this.expression(&ty))
                    }
                    _ => (this.lent(&ty), this.lent(&ty)),
                });
                format!("({a} {} {b})", self.random.pick(&COMPARISONS))
            }
        }
    }

    pub fn character(&mut self) -> String {
        format!("({} as char)", self.expression(&U8))
    }

    /// An element of an array at a computed index. The array stays borrowed until the scope ends.
    pub fn element(&mut self, access: Access, ty: &Type) -> Option<String> {
        let array =
            self.borrow(access, |it| matches!(it, Type::Array(inner, _) if **inner == *ty))?;
        let Type::Array(_, length) = array.ty else { return None };
        let index = if self.is_daring {
            format!("{} % 5", self.expression(&I64))
        } else {
            format!("{} % {length}", self.expression(&U8))
        };
        Some(format!("{}[{index}]", array.text))
    }
}
