//! Every code has an explanation, whose examples do what it says.
use crate::run;
use runner::project::Project;

/// No single file of text can cause these.
const PROSE_ONLY: [&str; 4] =
    ["invalid-encoding", "unreadable-file", "interface-mismatch", "import-cycle"];

/// From the compiler's own union, so that a new code cannot be forgotten.
fn codes() -> Vec<String> {
    let source = include_str!("../../../../stage1/diagnostics/codes.osr");
    let variants = source.split_once("pub union Code {").unwrap().1.split_once('}').unwrap().0;
    let hyphenated = |name: &str| {
        name.replace(char::is_whitespace, "").chars().fold(String::new(), |mut text, letter| {
            if letter.is_uppercase() && !text.is_empty() {
                text.push('-');
            }
            text.push(letter.to_ascii_lowercase());
            text
        })
    };
    variants.split(',').map(hyphenated).filter(|name| !name.is_empty()).collect()
}

#[test]
fn each_code_has_a_wrong_example_that_gives_it_and_a_right_one() {
    let (project, mut faults) = (Project::new(&[]), Vec::new());
    for code in codes() {
        let (status, text) = run(&project, &["explain", &code]);
        assert_eq!(status, 0, "{text}");
        let examples = text.split_once("\nWrong:\n").and_then(|it| it.1.split_once("\nRight:\n"));
        assert_eq!(examples.is_none(), PROSE_ONLY.contains(&code.as_str()), "{text}");
        let Some((wrong, right)) = examples else { continue };
        let is_about_use = code.starts_with("unused-") || code == "unreachable-code";
        let compile = |example: &str| {
            project.write("main.osr", example);
            let command = if code == "missing-main" { "build" } else { "check" };
            let (status, report) = run(&project, &[command, "main.osr", "--format", "json"]);
            // An example is a fragment, and need not use all that it declares.
            let is_shown = |line: &&str| is_about_use || !line.contains("\"kind\":\"unused\"");
            (status, report.lines().filter(is_shown).collect::<Vec<_>>().join("\n"))
        };
        let (wrong, right) = (compile(wrong).1, compile(right));
        let expected = format!("\"code\":\"{code}\"");
        if wrong.is_empty() || !wrong.lines().all(|line| line.contains(&expected)) {
            faults.push(format!("the wrong example of {code} gives: {wrong}"));
        }
        if right != (0, String::new()) {
            faults.push(format!("the right example of {code} gives: {}", right.1));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn codes_are_listed_and_others_refused() {
    let project = Project::new(&[]);
    assert_eq!(run(&project, &["explain"]).1.lines().collect::<Vec<_>>(), codes());
    let (status, text) = run(&project, &["explain", "E0382"]);
    assert!(status == 2 && text.contains("`E0382` is not an error code"), "{text}");
}
