//! Thousands of seeded edits. After each, the command must do what it does without a cache.
use crate::Project;
use crate::template::{COMPILE_TIME, PLAIN, Template};
use runner::random::Random;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::time::SystemTime;
use walkdir::WalkDir;

type Files = BTreeMap<String, String>;

struct Session {
    project: Project,
    template: Template,
    random: Random,
    chosen: Vec<usize>,
    /// By file, the lines before which a comment stands.
    comments: BTreeMap<String, Vec<usize>>,
    on_disk: Files,
    /// When each text of each file was first written.
    times: BTreeMap<(String, String), SystemTime>,
}

impl Session {
    fn new(program: &str, seed: u64) -> Session {
        let (mut project, template) = (Project::new(&[]), Template::read(program));
        for entry in WalkDir::new(&project.std).into_iter().map(Result::unwrap) {
            if entry.file_type().is_file() {
                let name = entry.path().strip_prefix(&project.std).unwrap().display();
                project
                    .write(&format!("lib std/{name}"), fs::read_to_string(entry.path()).unwrap());
            }
        }
        project.std = project.path("lib std");
        let chosen = vec![0; template.choices.len()];
        let (comments, on_disk, times) = Default::default();
        Session { project, template, random: Random(seed), chosen, comments, on_disk, times }
    }

    /// Makes one edit, and says what it is.
    fn edit(&mut self) -> String {
        let choices = &self.template.choices;
        let mistake =
            (0..choices.len()).find(|&index| choices[index].is_mistake[self.chosen[index]]);
        if let Some(index) = mistake.filter(|_| self.random.below(3) > 0) {
            self.chosen[index] = 0;
            return format!("mend {}", choices[index].name);
        }
        match self.random.below(100) {
            0 => {
                self.project.replace("lib std/core/vec.osr", "unsafe module;", "unsafe module;\n");
                "move the lines of std".to_string()
            }
            1..=12 => {
                let name = self.any_file(&self.on_disk.clone());
                let lines = self.comments.entry(name.clone()).or_default();
                lines.truncate(self.random.below(4));
                lines.push(self.random.below(30));
                format!("move the lines of {name}")
            }
            _ => {
                let index = self.random.below(choices.len());
                let count = choices[index].is_mistake.len();
                self.chosen[index] =
                    (self.chosen[index] + 1 + self.random.below(count - 1)) % count;
                format!("take text {} of {}", self.chosen[index], choices[index].name)
            }
        }
    }

    fn any_file(&mut self, files: &Files) -> String {
        files.keys().nth(self.random.below(files.len().max(1))).cloned().unwrap_or_default()
    }

    fn wanted_files(&self) -> Files {
        let mut files = self.template.files(&self.chosen);
        for (name, text) in &mut files {
            let mut lines: Vec<&str> = text.lines().collect();
            for &line in self.comments.get(name).into_iter().flatten() {
                lines.insert(line.min(lines.len()), "// moved");
            }
            *text = lines.join("\n");
        }
        files
    }

    /// Loses a file, a line or the end of a file, for one command only.
    fn spoil(&mut self, files: &mut Files) -> String {
        let name = self.any_file(files);
        let text = files.remove(&name).unwrap();
        let mut lines: Vec<&str> = text.lines().collect();
        let line = self.random.below(lines.len());
        match self.random.below(4) {
            0 => return format!(", and lose {name}"),
            1 => lines.truncate(line),
            _ => drop(lines.remove(line)),
        }
        files.insert(name.clone(), lines.join("\n"));
        format!(", and spoil line {line} of {name}")
    }

    /// A text that a file has had before comes back with its old time.
    fn save(&mut self, files: Files) {
        for name in self.on_disk.keys().filter(|name| !files.contains_key(*name)) {
            fs::remove_file(self.project.path(name)).unwrap();
        }
        for (name, text) in
            files.iter().filter(|(name, text)| self.on_disk.get(*name) != Some(text))
        {
            self.project.write(name, text);
            let file = File::options().write(true).open(self.project.path(name)).unwrap();
            let now = file.metadata().unwrap().modified().unwrap();
            file.set_modified(*self.times.entry((name.clone(), text.clone())).or_insert(now))
                .unwrap();
        }
        self.on_disk = files;
    }

    /// Returns whether the program was right.
    fn step(&mut self, number: usize) -> bool {
        let mut story = self.edit();
        if self.random.below(8) == 0 {
            story = format!("{story}, and {}", self.edit());
        }
        let mut files = self.wanted_files();
        if self.random.below(12) == 0 {
            story += &self.spoil(&mut files);
        }
        self.save(files);
        let arguments: &[&str] = match self.random.below(12) {
            0 => &["build", "-g"],
            1 => &["build", "-j", "1"],
            2 => &["check", "--format", "json"],
            3 => &["check"],
            _ => &["build"],
        };
        let context = format!("{arguments:?} after edit {number}: {story}");
        let is_right = self.project.assert_as_if_clean(arguments, &context);
        if self.random.below(20) == 0 {
            self.project.assert_as_if_clean(arguments, &format!("again {context}"));
        }
        is_right
    }
}

/// `OSIER_EDIT_SEED` starts other sessions.
fn run_session(program: &str, index: u64, edits: usize) {
    let offset = std::env::var("OSIER_EDIT_SEED").map_or(0, |seed| seed.parse::<u64>().unwrap());
    let mut session = Session::new(program, 3 * offset + index);
    let right = (0..edits).filter(|number| session.step(*number)).count();
    assert!(right > edits / 2 && right < edits * 9 / 10, "{right} of the programs were right");
}

#[test]
fn first_session() {
    run_session(PLAIN, 1, 1000);
}

#[test]
fn second_session() {
    run_session(PLAIN, 2, 1000);
}

#[test]
fn a_session_on_what_runs_at_compile_time() {
    run_session(COMPILE_TIME, 3, 500);
}

#[test]
fn the_texts_that_are_called_mistakes_are_the_ones_that_fail() {
    assert_mistakes_fail(PLAIN);
    assert_mistakes_fail(COMPILE_TIME);
}

fn assert_mistakes_fail(program: &str) {
    let mut session = Session::new(program, 0);
    for index in 0..session.chosen.len() {
        for (text, is_mistake) in
            session.template.choices[index].is_mistake.clone().into_iter().enumerate().rev()
        {
            session.chosen[index] = text;
            session.save(session.wanted_files());
            let (name, outcome) =
                (&session.template.choices[index].name, session.project.outcome(&["check"], false));
            let has_failed = outcome.status != Some(0)
                || session.project.outcome(&["build"], false).status != Some(0);
            assert_eq!(has_failed, is_mistake, "text {text} of {name}\n{}", outcome.errors);
        }
    }
}

#[test]
fn an_edit_of_the_same_size_in_the_same_tick_is_seen() {
    let project = Project::new(&[]);
    let time = SystemTime::now();
    for number in 100..160 {
        project.write("main.osr", format!("fn main() {{ print(\"{number}\"); }}"));
        File::options()
            .write(true)
            .open(project.path("main.osr"))
            .unwrap()
            .set_modified(time)
            .unwrap();
        let output = project.command(&["run"]).output().unwrap();
        assert_eq!(output.stdout, number.to_string().as_bytes());
    }
}

#[test]
fn another_compiler_trusts_nothing() {
    let mut project = Project::new(&[("main.osr", "fn main() {}")]);
    project.outcome(&["build"], false);
    fs::copy(&project.compiler, project.path("other")).unwrap();
    project.compiler = project.path("other");
    // A thread of another test may have forked while the copy was open for writing.
    while project.command(&["--version"]).output().is_err() {}
    let errors = project.outcome(&["build", "--timings"], false).errors;
    assert!(errors.contains("checked everything"), "{errors}");
}
