//! Generates programs that strain selection and register allocation, and compares what they print
//! under the two back ends.
use crate::{Folder, Random, seeds};

const FUNCTIONS: usize = 40;
const INTEGERS: [&str; 8] = ["i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64"];
const TYPES: [&str; 10] = ["i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "f32", "f64"];
const EDGES: [u64; 10] = [0, 1, 2, 3, 7, 10, 127, 1 << 31, 1 << 63, u64::MAX];

const PRELUDE: &str = "
    import std.mem;
    @derive(Copy, Clone) record Pair { low: u16, high: i64 }
    @derive(Copy, Clone) record Wide { first: i64, middle: u8, last: i32, more: [i64; 3] }
    fn tame(x: f64) -> f64 { if x.is_nan() { 0.5 } else { x.clamp(-1e18, 1e19) } }
    fn split(x: i64, y: f64) -> (f64, i64) { (y + 1.0, x ^ 5) }
";

#[derive(Clone)]
struct Variable {
    place: String,
    ty: &'static str,
    is_mutable: bool,
}

struct Generator {
    random: Random,
    variables: Vec<Variable>,
    /// The parameters and the result of each function so far.
    signatures: Vec<(Vec<&'static str>, &'static str)>,
    names: usize,
    loops: usize,
}

fn is_float(ty: &str) -> bool {
    ty.starts_with('f')
}

impl Generator {
    fn declare(&mut self, ty: &'static str, is_mutable: bool) -> String {
        self.names += 1;
        let place = format!("v{}", self.names);
        self.variables.push(Variable { place: place.clone(), ty, is_mutable });
        place
    }

    fn constant(&mut self, ty: &str) -> String {
        if is_float(ty) {
            return format!("({:?}{ty})", f64::from(self.random.bits() as i16) / 16.0);
        }
        let edge = self.random.below(2) == 0;
        let bits = if edge { self.random.pick(&EDGES) } else { self.random.bits() };
        format!("({bits}u64 as% {ty})")
    }

    fn leaf(&mut self, ty: &str) -> String {
        let fitting: Vec<_> = self.variables.iter().filter(|it| it.ty == ty).cloned().collect();
        if fitting.is_empty() || self.random.below(5) == 0 {
            return self.constant(ty);
        }
        self.random.pick(&fitting).place
    }

    fn condition(&mut self, depth: usize) -> String {
        if depth > 0 && self.random.below(3) == 0 {
            let (a, b) = (self.condition(depth - 1), self.condition(depth - 1));
            return format!("({a} {} {b})", self.random.pick(&["&&", "||", "^", "== !", "&"]));
        }
        let ty = self.random.pick(&TYPES);
        let (a, b) = (self.expression(ty, depth), self.expression(ty, depth));
        format!("({a} {} {b})", self.random.pick(&["<", "<=", ">", ">=", "==", "!="]))
    }

    fn call(&mut self, index: usize, depth: usize) -> String {
        let parameters = self.signatures[index].0.clone();
        let arguments: Vec<_> = parameters.iter().map(|ty| self.expression(ty, depth)).collect();
        format!("f{index}({})", arguments.join(", "))
    }

    fn expression(&mut self, ty: &str, depth: usize) -> String {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf(ty) };
        let (a, b) = (self.expression(ty, depth), self.expression(ty, depth.min(1)));
        let other = self.random.pick(&TYPES);
        match self.random.below(10) {
            0 => format!("(if {} {{ {a} }} else {{ {b} }})", self.condition(depth)),
            1 | 2 => convert(&self.expression(other, depth), other, ty),
            3 => {
                // The variable changes while its old value is still to be used.
                let (target, value) = (self.target(), self.expression(other, 0));
                let value = convert(&value, other, target.ty);
                format!("[{a}, {{ {} = {value}; {b} }}][{}]", target.place, self.random.below(2))
            }
            _ if is_float(ty) => match self.random.below(6) {
                0 => format!("(-{a}).abs().sqrt()"),
                _ => format!("({a} {} {b})", self.random.pick(&["+", "-", "*", "/"])),
            },
            _ => self.integer_operation(ty, &a, &b),
        }
    }

    fn integer_operation(&mut self, ty: &str, a: &str, b: &str) -> String {
        let width: usize = ty[1..].parse().unwrap();
        let operator = self.random.pick(&["/", "%"]);
        match self.random.below(12) {
            0 => format!("({a} {operator} ({b} & 63 | 2))"),
            1 => {
                let spare = 65 - width + self.random.below(width - 1);
                format!("({a} {operator} {})", (self.random.bits() >> spare).max(1))
            }
            2 => format!("({a} {} ({b} & {}))", self.random.pick(&["<<", ">>"]), width - 1),
            3 => format!("({a} {} {})", self.random.pick(&["<<", ">>"]), self.random.below(width)),
            4 => {
                let name = self.random.pick(&["add", "sub", "mul", "div"]);
                format!("{a}.checked_{name}({b}).unwrap_or(9)")
            }
            5 => {
                let name = self.random.pick(&["min", "max", "saturating_add", "saturating_mul"]);
                format!("{a}.{name}({b})")
            }
            6 => {
                let names = ["count_ones", "leading_zeros", "trailing_zeros", "swap_bytes"];
                format!("({a}.{}() as% {ty})", self.random.pick(&names))
            }
            7 => format!("((!{a} & 15) * 3 + ({b} & 31) + {} as {ty})", self.condition(0)),
            _ => format!("({a} {} {b})", self.random.pick(&["+%", "-%", "*%", "&", "|", "^"])),
        }
    }

    fn target(&mut self) -> Variable {
        let all: Vec<_> = self.variables.iter().filter(|it| it.is_mutable).cloned().collect();
        self.random.pick(&all)
    }

    fn block(&mut self, depth: usize) -> String {
        let outer = self.variables.len();
        let mut text: String = (0..=self.random.below(5)).map(|_| self.statement(depth)).collect();
        for Variable { place, ty, .. } in self.variables.split_off(outer) {
            text += &format!("sum = sum *% 31 +% {};\n", convert(&place, ty, "i64"));
        }
        text
    }

    fn statement(&mut self, depth: usize) -> String {
        let (ty, target) = (self.random.pick(&TYPES), self.target());
        match self.random.below(if depth == 0 { 9 } else { 14 }) {
            0..=2 => {
                let (value, is_mutable) = (self.expression(ty, 2), self.random.below(2) == 0);
                let keyword = if is_mutable { "var" } else { "let" };
                format!("{keyword} {}: {ty} = {value};\n", self.declare(ty, is_mutable))
            }
            // Only the first few are called, which keeps the running time small.
            3 if self.signatures.len() > 8 => {
                let index = self.random.below(8);
                let call = convert(&self.call(index, 1), self.signatures[index].1, target.ty);
                format!("{} = {call};\n", target.place)
            }
            4 => {
                let (x, y) = (self.expression("i64", 1), self.expression("f64", 1));
                let (first, second) = (self.declare("f64", false), self.declare("i64", false));
                format!("let ({first}, {second}) = split({x}, {y});\n")
            }
            5 => {
                let value = self.expression(target.ty, 1);
                let old = self.declare(target.ty, false);
                format!(
                    "let {old} = {{ let new = {value}; mem.replace(&mut {}, new) }};\n",
                    target.place
                )
            }
            6 if self.loops > 0 => {
                let jump = self.random.pick(&["break", "continue"]);
                format!("if {} {{ {jump}; }}\n", self.condition(1))
            }
            6..=8 | 3 => format!("{} = {};\n", target.place, self.expression(target.ty, 3)),
            9 | 10 => {
                let condition = self.condition(1);
                let (then, otherwise) = (self.block(depth - 1), self.block(depth - 1));
                format!("if {condition} {{\n{then}}} else {{\n{otherwise}}}\n")
            }
            11 => self.choice(depth),
            _ => self.repetition(depth),
        }
    }

    fn choice(&mut self, depth: usize) -> String {
        let (ty, step) = (self.random.pick(&INTEGERS), self.random.pick(&[1, 1, 2, 17]));
        let mut text = format!("match ({} & 7) * {step} {{\n", self.expression(ty, 1));
        for case in 0..8 {
            if self.random.below(4) > 0 {
                text += &format!("{} => {{\n{}}}\n", case * step, self.block(depth.min(2) - 1));
            }
        }
        text + "_ => {}\n}\n"
    }

    fn repetition(&mut self, depth: usize) -> String {
        let (outer, limit) = (self.variables.len(), self.expression("i64", 0));
        let source = match self.random.below(4) {
            0 => format!("(0..{limit} & 3).rev().map(|it| it * 5)"),
            1 => format!("[{limit}, 4, 9].iter().skip(1).copied()"),
            _ => format!("0..({limit} & 3)"),
        };
        let counter = self.declare("i64", false);
        self.loops += 1;
        let body = self.block(depth - 1);
        self.loops -= 1;
        self.variables.truncate(outer);
        format!("for {counter} in {source} {{\n{body}}}\n")
    }

    fn function(&mut self) -> String {
        let types: Vec<_> = (0..self.random.below(18)).map(|_| self.random.pick(&TYPES)).collect();
        let parameters: Vec<_> =
            types.iter().map(|ty| format!("var {}: {ty}", self.declare(ty, true))).collect();
        let fields = [("sum", "i64"), ("p.low", "u16"), ("p.high", "i64"), ("w.middle", "u8")];
        for (place, ty) in fields.into_iter().chain([("w.last", "i32"), ("w.more[1]", "i64")]) {
            self.variables.push(Variable { place: place.into(), ty, is_mutable: true });
        }
        let depth = if self.signatures.len() < 8 { 1 } else { 3 };
        let body: String = (0..8).map(|_| self.statement(depth)).collect();
        let all = std::mem::take(&mut self.variables);
        let terms: Vec<_> = all.iter().map(|it| convert(&it.place, it.ty, "i64")).collect();
        let result = self.random.pick(&["i64", "u32", "i16", "f64"]);
        let value = convert(&format!("({})", terms.join(" +% ")), "i64", result);
        self.signatures.push((types, result));
        format!(
            "fn f{}({}) -> {result} {{
                var (sum, p) = (0i64, Pair {{ low: 1, high: 2 }});
                var w = Wide {{ first: 3, middle: 4, last: 5, more: [6; 3] }};
                {body}{value}
            }}\n",
            self.signatures.len() - 1,
            parameters.join(", "),
        )
    }
}

fn convert(value: &str, from: &str, to: &str) -> String {
    match (is_float(from), is_float(to)) {
        (_, true) => format!("({value} as {to})"),
        (false, false) => format!("({value} as% {to})"),
        _ if to.starts_with('u') => format!("(tame({value} as f64).abs() as u64 as% {to})"),
        _ => format!("(tame({value} as f64).min(1e18) as i64 as% {to})"),
    }
}

fn program(seed: u64) -> String {
    let random = Random::new(seed);
    let mut generator =
        Generator { random, variables: Vec::new(), signatures: Vec::new(), names: 0, loops: 0 };
    let functions: String = (0..FUNCTIONS).map(|_| generator.function()).collect();
    let calls = (0..4 * FUNCTIONS).map(|turn| generator.call(turn % FUNCTIONS, 0));
    let lines: String = calls.map(|call| format!("println(f\"{{{call}}}\");\n")).collect();
    format!("{PRELUDE}{functions}fn main() {{\n{lines}}}\n")
}

#[test]
fn both_back_ends_compute_the_same() {
    for seed in seeds(3) {
        let folder = Folder::with_main(&program(seed));
        let expected = folder.run("osier run main.osr --backend llvm");
        assert_eq!(expected.lines().count(), 4 * FUNCTIONS);
        // With `--release`, no local is kept for debuggers.
        for options in ["--backend native", "--backend native --release"] {
            let output = folder.run(&format!("osier run main.osr {options}"));
            let difference = output.lines().zip(expected.lines()).position(|(a, b)| a != b);
            let function = difference.map(|line| line % FUNCTIONS);
            assert_eq!(function, None, "seed {seed}, {options}");
            assert_eq!(output, expected);
        }
    }
}
