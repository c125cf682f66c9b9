//! Signatures with `from` clauses, and the same in Rust with the lifetimes that they stand for.
use runner::random::Random;

/// Each type in Rust: `'o` is the lifetime of an outer reference, and `'i` that of what it views.
const PARAMETERS: [(&str, &str); 12] = [
    ("&str", "&'o str"),
    ("&str", "&'o str"),
    ("String", "String"),
    ("&String", "&'o String"),
    ("&mut String", "&'o mut String"),
    ("View", "View<'o>"),
    ("Holder", "Holder<'o>"),
    ("&View", "&'o View<'i>"),
    ("&mut View", "&'o mut View<'i>"),
    ("&mut &str", "&'o mut &'i str"),
    ("&mut Vec<&str>", "&'o mut Vec<&'i str>"),
    ("&Cell<&str>", "&'o Cell<&'i str>"),
];

const RESULTS: [(&str, &str); 7] = [
    ("&str", "&'r str"),
    ("&str", "&'r str"),
    ("&mut String", "&'r mut String"),
    ("View", "View<'r>"),
    ("Guard", "Guard<'r>"),
    ("Option<&str>", "Option<&'r str>"),
    ("Vec<&str>", "Vec<&'r str>"),
];

/// A parameter's position, and whether only what its target views is meant.
type Source = (usize, bool);

#[derive(Clone)]
pub struct Parameter {
    pub ty: &'static str,
    in_rust: &'static str,
    stores: Option<Source>,
}

#[derive(Clone)]
pub struct Signature {
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub result: Option<&'static str>,
    /// Empty for `from static`.
    sources: Option<Vec<Source>>,
}

fn clause(sources: &[Source]) -> String {
    let name = |&(at, is_inner): &Source| format!("{}p{at}", if is_inner { "*" } else { "" });
    match sources {
        [] => " from static".into(),
        [only] => format!(" from {}", name(only)),
        _ => format!(" from ({})", sources.iter().map(name).collect::<Vec<_>>().join(", ")),
    }
}

impl Signature {
    pub fn entry() -> Signature {
        Signature { name: "run".into(), parameters: Vec::new(), result: None, sources: None }
    }

    pub fn random(name: String, random: &mut Random) -> Signature {
        let kinds: Vec<_> = (0..1 + random.below(3)).map(|_| random.pick(&PARAMETERS)).collect();
        let views = (0..kinds.len()).filter(|&at| kinds[at].1.contains("'o"));
        let views: Vec<Source> =
            views.map(|at| (at, kinds[at].1.contains("'i") && random.one_in(2))).collect();
        let parameter = |(at, &(ty, in_rust)): (usize, &(&'static str, &'static str))| {
            let can_store = in_rust.contains("'i") && ty != "&View";
            let stores =
                views.iter().copied().find(|it| can_store && it.0 != at && random.one_in(2));
            Parameter { ty, in_rust, stores }
        };
        let parameters = kinds.iter().enumerate().map(parameter).collect();
        let result = (!random.one_in(4)).then(|| random.pick(&RESULTS).0);
        let has_clause = result.is_some() && !random.one_in(3);
        let sources =
            has_clause.then(|| views.iter().copied().filter(|_| !random.one_in(3)).collect());
        Signature { name, parameters, result, sources }
    }

    pub fn in_osier(&self) -> String {
        let written = self.parameters.iter().enumerate().map(|(at, it)| {
            format!("var p{at}: {}{}", it.ty, it.stores.map(|it| clause(&[it])).unwrap_or_default())
        });
        let result = self.result.map(|ty| format!(" -> {ty}")).unwrap_or_default();
        let sources = self.sources.as_deref().map(clause).unwrap_or_default();
        format!("pub fn {}({}){result}{sources}", self.name, written.collect::<Vec<_>>().join(", "))
    }

    pub fn in_rust(&self) -> String {
        let outlive = |(at, is_inner): Source, shorter: &str| {
            let lifetimes = if is_inner { &["'i"][..] } else { &["'o", "'i"] };
            let present = lifetimes.iter().filter(|it| self.parameters[at].in_rust.contains(**it));
            present.map(|it| format!("{it}{at}: {shorter}, ")).collect::<String>()
        };
        let (mut lifetimes, mut written, mut bounds) =
            ("'r".to_string(), String::new(), String::new());
        for (at, parameter) in self.parameters.iter().enumerate() {
            lifetimes += &format!(", 'o{at}, 'i{at}");
            let ty = parameter
                .in_rust
                .replace("'o", &format!("'o{at}"))
                .replace("'i", &format!("'i{at}"));
            written += &format!("mut p{at}: {ty}, ");
            bounds.extend(parameter.stores.map(|source| outlive(source, &format!("'i{at}"))));
        }
        let all: Vec<Source> = (0..self.parameters.len()).map(|at| (at, false)).collect();
        bounds.extend(self.sources.as_ref().unwrap_or(&all).iter().map(|&it| outlive(it, "'r")));
        let result = RESULTS.iter().find(|it| Some(it.0) == self.result).map_or("()", |it| it.1);
        format!("pub fn {}<{lifetimes}>({written}) -> {result} where {bounds}", self.name)
    }
}
