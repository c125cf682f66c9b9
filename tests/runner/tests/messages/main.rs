//! What diagnostics advise, `check --fix` and `explain`.
mod advice;
mod explanations;
mod fixing;
mod reasons;
mod warnings;

use runner::project::Project;

/// Returns the exit status and all that the command has printed.
fn run(project: &Project, words: &[&str]) -> (i32, String) {
    let output = project.command(words).output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.code().unwrap(), text)
}

fn read(project: &Project, name: &str) -> String {
    std::fs::read_to_string(project.path(name)).unwrap()
}

/// Text that starts with a space becomes the body of a function.
fn program(text: &str) -> String {
    if text.starts_with(' ') {
        format!("fn main() {{\n   {text}\n}}\n")
    } else {
        format!("{text}\n")
    }
}
