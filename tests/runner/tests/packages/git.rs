//! Dependencies from git repositories, which are all local here, and `osier.lock`.
use crate::{assert_mentions, expect, manifest};
use runner::project::Project;
use std::fs;
use std::process::Command;

fn git(project: &Project, line: &str) -> String {
    let mut command = Command::new("git");
    command.args(["-c", "user.name=test", "-c", "user.email=test@example.invalid"]);
    command.env("GIT_CONFIG_GLOBAL", "/dev/null").current_dir(project.path("remote"));
    let output = command.args(line.split(' ')).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim().to_string()
}

/// Returns the commit.
fn publish(project: &Project, number: i32) -> String {
    project.write("remote/src/lib.osr", format!("pub const N: i64 = {number};\n"));
    git(project, "add .");
    git(project, "commit -qm next");
    git(project, "rev-parse HEAD")
}

fn require(project: &Project, keys: &str) {
    let url = format!("file://{}", project.path("remote").display());
    let dependency = format!("numbers = {{ git = '{url}'{keys} }}\n");
    project.write("osier.toml", &(manifest("app", &[]) + &dependency));
}

fn project() -> Project {
    let project = Project::new(&[
        ("remote/osier.toml", &manifest("numbers", &[])),
        ("src/main.osr", "import numbers;\nfn main() { println(f\"{numbers.N}\"); }\n"),
    ]);
    git(&project, "init -q -b main");
    require(&project, "");
    project
}

fn lock(project: &Project) -> String {
    fs::read_to_string(project.path("osier.lock")).unwrap()
}

#[test]
fn a_commit_stays_pinned_until_an_update() {
    let project = project();
    let first = publish(&project, 1);
    assert_eq!(expect(&project, "run", 0), "1\n");
    assert_mentions(&lock(&project), &["format = 1", &first]);
    let second = publish(&project, 2);
    assert_eq!(expect(&project, "run", 0), "1\n");
    fs::remove_dir_all(project.path("cache")).unwrap();
    assert_eq!(expect(&project, "run", 0), "1\n");
    expect(&project, "update", 0);
    assert!(lock(&project).contains(&second) && !lock(&project).contains(&first));
    fs::remove_dir_all(project.path("remote")).unwrap();
    assert_eq!(expect(&project, "run", 0), "2\n");
    assert_mentions(&expect(&project, "update", 1), &["osier.toml:4:", "cannot fetch `numbers`"]);
    assert_mentions(&lock(&project), &[&second]);
}

#[test]
fn a_branch_a_tag_or_a_commit_can_be_chosen() {
    let project = project();
    let first = publish(&project, 1);
    publish(&project, 2);
    git(&project, "tag v2");
    publish(&project, 3);
    git(&project, "branch stable");
    publish(&project, 4);
    let by_commit = format!(", rev = '{}'", &first[..10]);
    for (keys, printed) in
        [(&*by_commit, "1\n"), (", tag = 'v2'", "2\n"), (", branch = 'stable'", "3\n"), ("", "4\n")]
    {
        require(&project, keys);
        assert_eq!(expect(&project, "run", 0), printed);
        assert_eq!(lock(&project).matches("[[dependency]]").count(), 1);
    }
    require(&project, ", tag = 'v9'");
    assert_mentions(&expect(&project, "run", 1), &["osier.toml:4:", "v9"]);
}

#[test]
fn a_wrong_lock_is_named_and_kept() {
    let project = project();
    let commit = publish(&project, 1);
    expect(&project, "check", 0);
    let wrong = lock(&project).replace(&commit, "main");
    project.write("osier.lock", &wrong);
    assert_mentions(&expect(&project, "check", 1), &["osier.lock:7:", "full name of a commit"]);
    assert_eq!(lock(&project), wrong);
}

#[test]
fn the_text_of_a_manifest_is_never_a_command() {
    let project = project();
    publish(&project, 1);
    let mark = project.path("ran").display().to_string();
    for keys in [
        format!("git = 'ext::touch {mark}'"),
        format!("git = '--upload-pack=touch {mark};:'"),
        format!("git = 'remote', rev = '--output={mark}'"),
    ] {
        project.write("osier.toml", format!("{}numbers = {{ {keys} }}\n", manifest("app", &[])));
        assert_mentions(&expect(&project, "check", 1), &["cannot fetch"]);
        assert!(!project.path("ran").exists(), "{keys}");
    }
}
