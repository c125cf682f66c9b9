//! Reads a program like program.txt, and makes its files for any set of choices.
use std::collections::BTreeMap;

pub struct Choice {
    pub name: String,
    /// For each of its texts, whether it is a mistake.
    pub is_mistake: Vec<bool>,
}

enum Piece {
    Text(String),
    /// The index of a choice, and its texts here.
    Chosen(usize, Vec<String>),
}

pub const PLAIN: &str = include_str!("program.txt");
pub const COMPILE_TIME: &str = include_str!("compile_time.txt");

#[derive(Default)]
pub struct Template {
    pub choices: Vec<Choice>,
    files: BTreeMap<String, Vec<Piece>>,
}

impl Template {
    pub fn read(text: &str) -> Template {
        let mut template = Template::default();
        for file in text.split("\n=== ").skip(1) {
            let (name, text) = file.split_once('\n').unwrap();
            let parts = text.split(['«', '»']).enumerate();
            let pieces = parts.map(|(index, part)| match index % 2 {
                0 => Piece::Text(part.to_string()),
                _ => template.choice(name, part),
            });
            let pieces = pieces.collect();
            template.files.insert(name.to_string(), pieces);
        }
        template
    }

    fn choice(&mut self, file: &str, written: &str) -> Piece {
        let is_name = |name: &str| name.chars().all(|letter| letter.is_ascii_lowercase());
        let (name, texts) = match written.split_once(':') {
            Some((name, texts)) if is_name(name) => (name.to_string(), texts),
            _ => (format!("{file}, {}: {written}", self.choices.len()), written),
        };
        let index = self.choices.iter().position(|known| known.name == name).unwrap_or_else(|| {
            let is_mistake = texts.split('|').map(|text| text.starts_with('!')).collect();
            self.choices.push(Choice { name, is_mistake });
            self.choices.len() - 1
        });
        Piece::Chosen(index, texts.split('|').map(|it| it.trim_start_matches('!').into()).collect())
    }

    pub fn files(&self, chosen: &[usize]) -> BTreeMap<String, String> {
        let text = |pieces: &[Piece]| -> String {
            let parts = pieces.iter().map(|piece| match piece {
                Piece::Text(text) => text.as_str(),
                Piece::Chosen(index, texts) => &texts[chosen[*index]],
            });
            parts.collect::<String>().replace('¦', "|")
        };
        let all = self.files.iter().map(|(name, pieces)| (name.clone(), text(pieces)));
        all.filter(|(_, text)| !text.starts_with("-\n")).collect()
    }
}
