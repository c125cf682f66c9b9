//! Calls between Osier and gcc's C, both ways, with generated signatures. Each side checks every
//! field of what it receives.
use crate::{Folder, Random, seeds};
use std::fmt::Write;

const SIGNATURES: usize = 120;
const SCALARS: [(&str, &str); 11] = [
    ("i8", "int8_t"),
    ("u8", "uint8_t"),
    ("i16", "int16_t"),
    ("u16", "uint16_t"),
    ("i32", "int32_t"),
    ("u32", "uint32_t"),
    ("i64", "int64_t"),
    ("u64", "uint64_t"),
    ("bool", "_Bool"),
    ("f32", "float"),
    ("f64", "double"),
];

#[derive(Clone)]
enum Type {
    Scalar(&'static str, &'static str),
    /// Its name and its fields, each with its length if it is an array.
    Record(String, Vec<(Type, Option<usize>)>),
}

/// A value as each language writes it, and each scalar in it with the path that leads there.
#[derive(Default)]
struct Value {
    osier: String,
    c: String,
    leaves: Vec<(String, String, String)>,
}

impl Type {
    fn names(&self) -> (&str, &str) {
        match self {
            Type::Scalar(osier, c) => (osier, c),
            Type::Record(name, _) => (name, name),
        }
    }

    fn value(&self, random: &mut Random, path: &str) -> Value {
        let Type::Record(name, fields) = self else {
            let (osier, c) = literal(self.names().0, random);
            let c = format!("({}){c}", self.names().1);
            return Value { leaves: vec![(path.into(), osier.clone(), c.clone())], osier, c };
        };
        let mut whole = Value::default();
        for (index, (field, length)) in fields.iter().enumerate() {
            let (mut osier, mut c) = (String::new(), String::new());
            for at in 0..length.unwrap_or(1) {
                let element = length.map_or(String::new(), |_| format!("[{at}]"));
                let part = field.value(random, &format!("{path}.f{index}{element}"));
                osier += &format!("{}, ", part.osier);
                c += &format!("{}, ", part.c);
                whole.leaves.extend(part.leaves);
            }
            if length.is_some() {
                (osier, c) = (format!("[{osier}], "), format!("{{{c}}}, "));
            }
            whole.osier += &format!("f{index}: {osier}");
            whole.c += &c;
        }
        whole.osier = format!("{name} {{ {} }}", whole.osier);
        whole.c = format!("({name}){{{}}}", whole.c);
        whole
    }
}

fn literal(name: &str, random: &mut Random) -> (String, String) {
    let bits = random.bits();
    let spare = 64 - name[1..].parse::<u32>().unwrap_or(64);
    let number = match name.as_bytes()[0] {
        b'b' => return ((bits & 1 == 1).to_string(), (bits & 1).to_string()),
        b'f' => format!("{:?}", f64::from(bits as i16) / 8.0),
        b'i' => ((bits | 1) as i64 >> spare).to_string(),
        _ => (bits >> spare).to_string(),
    };
    (format!("{number}{name}"), format!("{number}{}", if name == "u64" { "u" } else { "" }))
}

struct Generator {
    random: Random,
    records: usize,
    osier: String,
    c: String,
}

impl Generator {
    /// Floats are frequent, so that records mix classes and both kinds of registers run out.
    fn scalar(&mut self) -> Type {
        let first = if self.random.below(3) == 0 { 9 } else { 0 };
        let (osier, c) = self.random.pick(&SCALARS[first..]);
        Type::Scalar(osier, c)
    }

    fn record(&mut self, depth: usize) -> Type {
        let mut fields = Vec::new();
        for _ in 0..=self.random.below(3) {
            let is_nested = depth > 0 && self.random.below(5) == 0;
            let field = if is_nested { self.record(depth - 1) } else { self.scalar() };
            let is_array = self.random.below(6) == 0;
            fields.push((field, is_array.then(|| self.random.pick(&[1, 2, 3, 3, 4, 13]))));
        }
        self.records += 1;
        let name = format!("R{}", self.records);
        let (mut osier, mut c) = (String::new(), String::new());
        for (index, (field, length)) in fields.iter().enumerate() {
            let (own, foreign) = field.names();
            let own = length.map_or(own.to_string(), |length| format!("[{own}; {length}]"));
            let suffix = length.map_or(String::new(), |length| format!("[{length}]"));
            osier += &format!("f{index}: {own}, ");
            c += &format!("{foreign} f{index}{suffix}; ");
        }
        writeln!(self.osier, "@repr(c) record {name} {{ {osier}}}").unwrap();
        writeln!(self.c, "typedef struct {{ {c}}} {name};").unwrap();
        Type::Record(name, fields)
    }

    fn any(&mut self) -> Type {
        if self.random.below(5) < 2 { self.record(1) } else { self.scalar() }
    }

    /// `c{k}` is written in C, `o{k}` in Osier, and `back{k}` calls the latter by name and through
    /// a pointer. `v{k}` takes the scalars among the arguments as variadic ones.
    fn signature(&mut self, k: usize) {
        let types: Vec<Type> = (0..self.random.below(17)).map(|_| self.any()).collect();
        let result_type = self.any();
        let (own_result, c_result) = result_type.names();
        let result = result_type.value(&mut self.random, "r");
        let values: Vec<Value> = (types.iter().enumerate())
            .map(|(index, it)| it.value(&mut self.random, &format!("a{index}")))
            .collect();
        let list = |each: &dyn Fn(usize) -> String| {
            (0..types.len()).map(each).collect::<Vec<_>>().join(", ")
        };
        let own_parameters = list(&|index| format!("a{index}: {}", types[index].names().0));
        let own_types = list(&|index| types[index].names().0.into());
        let c_parameters = list(&|index| format!("{} a{index}", types[index].names().1));
        let own_arguments = list(&|index| values[index].osier.clone());
        let c_arguments = list(&|index| values[index].c.clone());
        let (own_checks, c_checks) = checks(&values);
        let (own_result_checks, c_result_checks) = checks(std::slice::from_ref(&result));
        let (own_value, c_value) = (&result.osier, &result.c);

        let mut variadic = (String::new(), String::new());
        for (index, it) in types.iter().enumerate() {
            let &Type::Scalar(own, c) = it else { continue };
            let (cast, promoted) = match own {
                "f32" => (" as f64", "double"),
                "i8" | "u8" | "i16" | "u16" | "bool" => ("", "int"),
                _ => ("", c),
            };
            variadic.0 += &format!("{}{cast}, ", values[index].osier);
            variadic.1 += &format!("{c} a{index} = va_arg(list, {promoted}); ");
            variadic.1 += &checks(&values[index..=index]).1;
        }
        let (variadic_arguments, variadic_reads) = variadic;
        writeln!(
            self.osier,
            "extern fn c{k}({own_parameters}) -> {own_result};
            extern fn v{k}(first: i32, ...) -> {own_result};
            extern fn back{k}(callback: fn({own_types}) -> {own_result});
            export fn o{k}({own_parameters}) -> {own_result} {{ {own_checks} {own_value} }}
            fn test{k}() {{ unsafe {{
                let r = c{k}({own_arguments}); {own_result_checks}
                let r = v{k}(0, {variadic_arguments}); {own_result_checks}
                back{k}(o{k});
            }} }}"
        )
        .unwrap();
        writeln!(
            self.c,
            "{c_result} c{k}({c_parameters}) {{ {c_checks} return {c_value}; }}
            {c_result} v{k}(int first, ...) {{
                va_list list; va_start(list, first); {variadic_reads} va_end(list);
                return {c_value};
            }}
            {c_result} o{k}({c_parameters});
            void back{k}({c_result} (*callback)({c_parameters})) {{
                {c_result} r = o{k}({c_arguments}); {c_result_checks}
                r = callback({c_arguments}); {c_result_checks}
            }}"
        )
        .unwrap();
    }
}

fn checks(values: &[Value]) -> (String, String) {
    let (mut osier, mut c) = (String::new(), String::new());
    for (path, own, foreign) in values.iter().flat_map(|value| &value.leaves) {
        osier += &format!("assert({path} == {own}); ");
        c += &format!("assert({path} == {foreign}); ");
    }
    (osier, c)
}

fn generate(seed: u64) -> Folder {
    let mut generator = Generator {
        random: Random::new(seed),
        records: 0,
        osier: "unsafe module;\n".into(),
        c: "#include <assert.h>\n#include <stdarg.h>\n#include <stdint.h>\n".into(),
    };
    (0..SIGNATURES).for_each(|k| generator.signature(k));
    let calls: String = (0..SIGNATURES).map(|k| format!("test{k}(); ")).collect();
    let main = format!("fn main() {{ {calls} println(\"agreed\"); }}");
    let folder = Folder::with_main(&(generator.osier + &main));
    folder.write("other.c", generator.c);
    folder
}

#[test]
fn both_back_ends_agree_with_gcc() {
    for seed in seeds(2) {
        let folder = generate(seed);
        folder.run("gcc -O1 -fPIC -c other.c");
        folder.run("gcc -shared other.o -o libother.so");
        for options in ["-l other", "-l other.o", "-l other --backend llvm"] {
            let output = folder.run(&format!("osier run main.osr {options}"));
            assert_eq!(output, "agreed\n", "seed {seed}, {options}");
        }
    }
}

#[test]
fn the_other_targets_agree_with_clang() {
    for seed in seeds(1) {
        let folder = generate(seed);
        for target in crate::targets::FOREIGN {
            crate::targets::compile_c(&folder, target, "other.c");
            let output = folder.run(&format!("osier run main.osr -l other.o --target {target}"));
            assert_eq!(output, "agreed\n", "seed {seed}, {target}");
        }
    }
}
