//! What an edit makes the compiler do again, as `--timings` tells it.
use crate::Project;

const FILES: [(&str, &str); 5] = [
    (
        "main.osr",
        "import far;\nimport near;\nfn main() { println(f\"{near.sum()} {near.size()} {far.other()}\"); }\n",
    ),
    (
        "base.osr",
        "pub record Pair { pub a: i64 }
impl Pair {
    pub fn new() -> Pair { Pair { a: 1 } }
    pub fn first(&self) -> i64 { self.a }
}
pub fn twice(n: i64) -> i64 { n * 2 }
pub fn same<T>(value: T) -> T { value }
pub fn make() -> Pair { Pair.new() }
",
    ),
    (
        "near.osr",
        "import base;
pub fn sum() -> i64 { base.twice(base.same(1)) }
pub fn size() -> i64 { base.make().first() }
",
    ),
    (
        "far.osr",
        "import unread;
record Other;
impl Other { fn first(&self) -> i64 { 3 } }
fn twice() -> i64 { 2 }
pub fn other() -> i64 { (Other).first() + twice() }
",
    ),
    ("unread.osr", "fn idle(n: u8) { match n { _ => {} } }\n"),
];

fn built() -> Project {
    let project = Project::new(&FILES);
    assert!(project.assert_as_if_clean(&["build"], "at first"));
    project
}

/// The lines that tell what has been checked and generated, without the count of all functions.
fn redone(project: &Project) -> Vec<String> {
    let errors = project.outcome(&["build", "--timings"], false).errors;
    project.assert_as_if_clean(&["build"], "afterwards");
    let told = errors.lines().filter_map(|line| match line.strip_prefix("generated ") {
        Some(rest) => {
            Some(format!("generated {}", rest.split_once(": ").map_or("nothing", |it| it.1)))
        }
        None => Some(line.to_string())
            .filter(|_| line.starts_with("checked") || line.starts_with("nothing")),
    });
    told.collect()
}

fn after_edit(old: &str, new: &str) -> Vec<String> {
    let project = built();
    project.replace("base.osr", old, new);
    redone(&project)
}

#[test]
fn no_edit_redoes_nothing() {
    let project = built();
    assert_eq!(redone(&project), ["nothing has changed"]);
    project.replace("base.osr", "twice", "twice");
    assert_eq!(redone(&project), ["nothing has changed"]);
}

#[test]
fn a_lost_output_is_only_linked() {
    let project = built();
    std::fs::remove_file(project.path("out")).unwrap();
    assert_eq!(redone(&project), ["generated nothing"]);
}

#[test]
fn a_comment_moves_lines_without_new_code() {
    assert_eq!(after_edit("pub fn twice", "// Doubles.\npub fn twice"), ["generated nothing"]);
}

#[test]
fn a_body_reaches_only_itself() {
    assert_eq!(
        after_edit("n * 2", "n + n"),
        ["checked in base.osr: twice (edited)", "generated base.twice"]
    );
}

#[test]
fn a_generic_body_reaches_its_instances() {
    assert_eq!(
        after_edit("{ value }", "{ let kept = value; kept }"),
        ["checked in base.osr: same (edited)", "generated base.same<i64>"]
    );
}

#[test]
fn a_signature_reaches_its_users_and_not_those_of_a_namesake() {
    assert_eq!(
        after_edit("twice(n: i64) -> i64 { n * 2 }", "twice(n: u8) -> i64 { n as i64 }"),
        [
            "checked in base.osr: twice (edited)",
            "checked in near.osr: sum (uses `twice`)",
            "generated near.sum, base.same<u8>, base.twice"
        ]
    );
}

#[test]
fn a_method_reaches_those_who_can_have_its_type() {
    let told = after_edit("first(&self)", "first(self)");
    assert_eq!(
        told[..2],
        ["checked in base.osr: first (edited)", "checked in near.osr: size (uses `first`)"]
    );
    assert_eq!(told.len(), 3, "{told:?}");
}

#[test]
fn a_field_reaches_code_that_never_names_its_record() {
    let project = built();
    project.replace("base.osr", "pub a: i64", "b: u8, pub a: i64");
    project.replace("base.osr", "a: 1", "a: 1, b: 2");
    let told = redone(&project);
    assert_eq!(told[1], "checked in near.osr: size (uses `make`)");
    assert_eq!(told.len(), 3, "{told:?}");
}

#[test]
fn warnings_and_errors_come_again() {
    let project = built();
    project.replace("unread.osr", "_ => {}", "_ => {} 1 => {}");
    for (old, new, code) in [("n * 2", "n * 3", "unreachable-arm"), ("n * 3", "n * true", "error[")]
    {
        project.replace("base.osr", old, new);
        let first = project.outcome(&["build"], false).errors;
        let again = project.outcome(&["build", "--timings"], false).errors;
        assert!(first.contains(code) && again.starts_with(&first), "{again}");
        assert!(again.contains("nothing has changed"), "{again}");
    }
}

#[test]
fn a_generic_body_reaches_its_users_only_if_it_names_other_instances() {
    let generic = "fn pass<T>(value: T) -> T { value }
        pub fn same<T>(value: T) -> T { assert(1 < 2); pass(value) }";
    let project = built();
    project.replace("base.osr", "pub fn same<T>(value: T) -> T { value }", generic);
    redone(&project);
    project.replace("base.osr", "1 < 2", "1 < 3");
    assert_eq!(
        redone(&project),
        ["checked in base.osr: same (edited)", "generated base.same<i64>"]
    );
}

#[test]
fn an_edit_far_from_a_user_can_take_its_instance_past_a_limit() {
    let chain = "import types.{Cell};
        pub fn outer<T: Copy>(value: T) { inner(value); }
        fn inner<T: Copy>(value: T) { if false { drop([(value, Cell.default()); 10_000_000]); } }";
    let project = Project::new(&[
        ("main.osr", "import chain;\nfn main() { chain.outer(1u8); }"),
        ("chain.osr", chain),
        ("types.osr", "@derive(Copy, Clone, Default)\npub record Cell { a: [u64; 2] }"),
    ]);
    let is_right = |context| project.assert_as_if_clean(&["check"], context);
    assert!(is_right("at first"));
    for (file, old, new) in [
        ("types.osr", "; 2]", "; 32]"),
        ("chain.osr", "10_000_000", "200_000_000"),
        ("chain.osr", "inner(value);", "inner([value; 999]);"),
        ("chain.osr", "if false {", "if false { outer((value, 1));"),
    ] {
        project.replace(file, old, new);
        assert!(!is_right(new) && !is_right("again"), "{new}");
        project.replace(file, new, old);
        assert!(is_right(old));
    }
}

/// With a cost that grew as the cube of their number, this took many minutes.
#[test]
fn thousands_of_changed_modules_may_share_their_names() {
    let project = Project::new(&[]);
    let imports: String = (0..4000).map(|at| format!("import m{at};\n")).collect();
    project.write("main.osr", imports);
    for ty in ["u8", "i8"] {
        let text = format!("record Same({ty});\nfn make() -> Same {{ Same(1) }}\n");
        (0..4000).for_each(|at| project.write(&format!("m{at}.osr"), &text));
        let outcome = runner::process::run(&mut project.command(&["check", "main.osr"]));
        outcome.and_then(|it| it.expect_status(0, "check")).unwrap();
    }
}
