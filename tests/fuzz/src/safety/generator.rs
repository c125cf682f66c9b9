//! Generates well-typed programs that move, borrow and store views with no regard for the rules.
use super::signature::Signature;
use runner::random::Random;
use std::sync::LazyLock;

static FORMS: LazyLock<Vec<(&str, &str)>> = LazyLock::new(|| {
    let lines = include_str!("forms.txt").lines().filter(|line| !line.starts_with('#'));
    lines.filter_map(|line| line.split_once(" | ")).collect()
});

const COMMON: [&str; 3] = ["String", "&str", "String"];

/// One line of a function, in Rust's syntax.
#[derive(Clone)]
pub struct Line {
    pub text: String,
    /// What to write if the line is refused: the same declarations, and no borrow or move.
    pub harmless: Option<String>,
}

#[derive(Clone)]
pub struct Function {
    pub signature: Signature,
    pub lines: Vec<Line>,
}

struct Generator {
    random: Random,
    /// The types that this program mostly uses, so that values meet.
    palette: Vec<&'static str>,
    variables: Vec<(String, &'static str)>,
    functions: Vec<Function>,
    lines: Vec<Line>,
    names: usize,
}

fn forms(kind: &str) -> Vec<&'static str> {
    FORMS.iter().filter(|it| it.0 == kind).map(|it| it.1).collect()
}

/// The last function is `run`.
pub fn program(seed: u64) -> Vec<Function> {
    let mut random = Random::scattered(seed);
    let all: Vec<_> = FORMS.iter().filter_map(|it| it.0.strip_prefix("use ")).collect();
    let mut palette = COMMON.to_vec();
    palette.extend((0..2 + random.below(3)).map(|_| random.pick(&all)));
    let (variables, functions, lines) = Default::default();
    let mut generator = Generator { random, palette, variables, functions, lines, names: 0 };
    for at in 0..generator.random.below(3) {
        let signature = Signature::random(format!("f{at}"), &mut generator.random);
        generator.palette.extend(signature.parameters.iter().map(|it| it.ty));
        generator.function(signature, 3);
    }
    generator.function(Signature::entry(), 9);
    generator.functions
}

impl Generator {
    fn name(&mut self) -> String {
        self.names += 1;
        format!("v{}", self.names)
    }

    fn add(&mut self, text: String, harmless: Option<&str>) {
        self.lines.push(Line { text, harmless: harmless.map(String::from) });
    }

    fn function(&mut self, signature: Signature, size: usize) {
        let parameters = signature.parameters.iter().enumerate();
        self.variables = parameters.map(|(at, it)| (format!("p{at}"), it.ty)).collect();
        if signature.parameters.is_empty() {
            self.palette.clone().into_iter().for_each(|ty| self.definition(ty));
        }
        self.statements(size, 0);
        if let Some(ty) = signature.result {
            let value = self.value(ty, 2);
            self.add(value, Some(forms(ty)[0]));
        }
        self.functions.push(Function { signature, lines: std::mem::take(&mut self.lines) });
    }

    fn definition(&mut self, ty: &'static str) {
        let (name, value) = (self.name(), self.value(ty, 2));
        let [text, harmless] =
            [&value, forms(ty)[0]].map(|it| format!("let mut {name}: {ty} = {it};"));
        self.add(text, Some(&harmless));
        self.variables.push((name, ty));
    }

    /// Ends by using some variables, so that what they borrow stays live.
    fn statements(&mut self, count: usize, depth: usize) {
        for _ in 0..1 + self.random.below(count) {
            match self.random.below(8) {
                0 | 1 => {
                    let ty = self.random.pick(&self.palette);
                    self.definition(ty);
                }
                2 if depth < 2 => {
                    let heads = ["{", "if yes() {", "if no() {", "for _ in 0..2 {"];
                    let (head, outer) = (self.random.pick(&heads), self.variables.len());
                    self.add(head.into(), None);
                    self.definition("String");
                    self.statements(3, depth + 1);
                    if head.starts_with("for") && self.random.one_in(3) {
                        self.add("if yes() { break; }".into(), Some(""));
                    }
                    self.add("}".into(), None);
                    self.variables.truncate(outer);
                }
                _ => {
                    let text = self.statement(2);
                    self.add(text, Some(""));
                }
            }
        }
        for (name, ty) in self.variables.clone() {
            if self.random.one_in(2 + 3 * depth) {
                self.add(forms(&format!("use {ty}"))[0].replace('#', &name), Some(""));
            }
        }
    }

    fn statement(&mut self, depth: usize) -> String {
        for _ in 0..30 {
            let ty = self.random.pick(&self.palette);
            let form = match self.random.below(10) {
                0..3 => format!("«@{ty}» = «{ty}»;"),
                3 => format!("drop(«${ty}»);"),
                4 | 5 => match self.call(None) {
                    Some(call) => call + ";",
                    None => continue,
                },
                _ => self.random.pick(&forms(";")).to_string(),
            };
            if (depth > 0 || !form.contains("«;»"))
                && let Some(text) = self.expand(&form, depth)
            {
                return text;
            }
        }
        String::new()
    }

    /// The form of a call of an earlier function, with this result or any.
    fn call(&mut self, result: Option<&str>) -> Option<String> {
        let all = self.functions.iter().map(|it| &it.signature);
        let fitting: Vec<_> = all.filter(|it| result.is_none() || it.result == result).collect();
        let signature = (!fitting.is_empty()).then(|| self.random.pick(&fitting))?;
        let holes: Vec<_> = signature.parameters.iter().map(|it| format!("«{}»", it.ty)).collect();
        Some(format!("{}({})", signature.name, holes.join(", ")))
    }

    fn variable(&mut self, ty: &str) -> Option<String> {
        let fitting: Vec<_> = self.variables.iter().filter(|it| it.1 == ty).collect();
        let count = Some(fitting.len()).filter(|&count| count > 0)?;
        Some(fitting[self.random.below(count).max(self.random.below(count))].0.clone())
    }

    fn place(&mut self, ty: &str, depth: usize) -> Option<String> {
        let forms = forms(&format!("@{ty}"));
        for _ in 0..if depth > 0 && !forms.is_empty() { 3 } else { 0 } {
            let form = self.random.pick(&forms);
            if let Some(text) = self.expand(form, depth) {
                return Some(text);
            }
        }
        self.variable(ty)
    }

    fn value(&mut self, ty: &str, depth: usize) -> String {
        let forms = forms(ty);
        for _ in 0..8 {
            let form = match self.random.below(8) {
                0 | 1 => Some(format!("«@{ty}»")),
                2 | 3 => self.call(Some(ty)),
                _ => Some(self.random.pick(&forms[1..]).to_string()),
            };
            let is_finite =
                |form: &String| depth > 0 || form.split('«').skip(1).all(|it| it.starts_with('@'));
            if let Some(text) =
                form.filter(is_finite).and_then(|form| self.expand(&form, depth.max(1)))
            {
                return format!("({text})");
            }
        }
        format!("({})", forms[0])
    }

    /// Fills the holes, unless there is no place for one.
    fn expand(&mut self, form: &str, depth: usize) -> Option<String> {
        let (outer, depth, name) = (self.variables.len(), depth.saturating_sub(1), self.name());
        let mut pieces = form.split('«');
        let mut fill = |piece: &str| {
            let (hole, after) = piece.split_once('»').expect("a hole is closed");
            let filling = match (hole.split_at(1), hole.strip_prefix("x: ")) {
                (_, Some(ty)) => {
                    let known = FORMS.iter().find(|it| it.0 == ty).expect("a type with forms");
                    self.variables.push((name.clone(), known.0));
                    String::new()
                }
                (("@", ty), _) => {
                    let more = usize::from(self.random.one_in(2));
                    self.place(ty, depth + more)?
                }
                (("$", ty), _) => self.variable(ty)?,
                ((";", _), _) => self.statement(depth),
                _ => self.value(hole, depth),
            };
            Some(filling + &renamed(after, &name))
        };
        let first = renamed(pieces.next().unwrap_or_default(), &name);
        let rest: Option<String> = pieces.map(&mut fill).collect();
        self.variables.truncate(outer);
        Some(first + &rest?)
    }
}

/// Gives the variable `x` of a form a name that hides no other.
fn renamed(text: &str, name: &str) -> String {
    let words = text.as_bytes().chunk_by(|a, b| a.is_ascii_alphabetic() == b.is_ascii_alphabetic());
    let words = words.map(|word| if word == b"x" { name.as_bytes() } else { word });
    String::from_utf8(words.collect::<Vec<_>>().concat()).expect("forms are cut between characters")
}
