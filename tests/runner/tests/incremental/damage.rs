//! A cache that is damaged, shared, full or closed never gives a wrong result.
use crate::Project;
use crate::template::{PLAIN, Template};
use runner::random::Random;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

fn project() -> Project {
    let (project, template) = (Project::new(&[]), Template::read(PLAIN));
    template
        .files(&vec![0; template.choices.len()])
        .iter()
        .for_each(|(name, text)| project.write(name, text));
    project
}

fn edit(project: &Project, round: usize) {
    let text = fs::read_to_string(project.path("geo/first.osr")).unwrap();
    project.write("geo/first.osr", format!("{}{{ {round} }}", text.split_once('{').unwrap().0));
}

fn entries(project: &Project) -> Vec<PathBuf> {
    let all = fs::read_dir(project.path("cache")).unwrap().map(|entry| entry.unwrap().path());
    let mut found: Vec<PathBuf> = all.filter(|file| file.extension().is_some()).collect();
    found.sort_by_key(|file| file.metadata().unwrap().len());
    found
}

#[test]
fn damaged_entries_are_ignored() {
    let (project, mut random) = (project(), Random(1));
    let mut earlier: Vec<(PathBuf, Vec<u8>)> = Vec::new();
    for round in 0..120 {
        edit(&project, round);
        assert!(project.assert_as_if_clean(&["build"], &format!("round {round}")));
        let files = entries(&project);
        let file = &files[random.below(files.len())];
        let mut bytes = fs::read(file).unwrap();
        let at = random.below(bytes.len().max(1));
        earlier.push((file.clone(), bytes.clone()));
        let (older_file, older_bytes) = &earlier[random.below(earlier.len())];
        match round % 5 {
            0 => bytes.truncate(at),
            1 if !bytes.is_empty() => bytes[at] ^= 1 << random.below(8),
            2 => bytes.clone_from(older_bytes),
            3 => bytes[at..].fill(0),
            _ => {
                // An entry from an earlier build is sound, but does not go with the others.
                fs::write(older_file, older_bytes).unwrap();
                continue;
            }
        }
        fs::write(file, bytes).unwrap();
    }
}

#[test]
fn a_killed_build_leaves_nothing_wrong() {
    let (project, mut random) = (project(), Random(2));
    for round in 0..60 {
        edit(&project, round);
        if round % 3 == 0 {
            project.command(&["clean"]).status().unwrap();
        }
        let mut build = project.command(&["build", "-o", "out"]).spawn().unwrap();
        std::thread::sleep(Duration::from_micros(random.below(25_000) as u64));
        build.kill().unwrap();
        build.wait().unwrap();
        assert!(project.assert_as_if_clean(&["build"], &format!("round {round}")));
    }
    let names = fs::read_dir(project.path("")).unwrap().map(|entry| entry.unwrap().file_name());
    assert_eq!(names.filter(|name| name.to_string_lossy().starts_with('.')).count(), 0);
}

#[test]
fn builds_at_once_agree() {
    let project = project();
    for round in 0..30 {
        edit(&project, round);
        let outputs = ["a", "b", "c"];
        let builds =
            outputs.map(|output| project.command(&["build", "-o", output]).spawn().unwrap());
        assert!(
            builds.map(|mut build| build.wait().unwrap()).iter().all(|status| status.success())
        );
        assert!(project.assert_as_if_clean(&["build"], &format!("round {round}")));
        let clean = fs::read(project.path("clean")).unwrap();
        assert!(outputs.iter().all(|output| fs::read(project.path(output)).unwrap() == clean));
    }
}

#[test]
fn a_cache_that_cannot_be_written_is_done_without() {
    let project = project();
    project.write("cache", "a file is in the way");
    assert!(project.assert_as_if_clean(&["build"], "without a folder"));
    assert_eq!(fs::read_to_string(project.path("cache")).unwrap(), "a file is in the way");
}

#[test]
fn a_full_disk_loses_only_the_entry() {
    let project = project();
    // Past this limit on the size of files, a write fails as it does on a full disk.
    let script = "trap '' XFSZ; ulimit -f 8; exec \"$0\" check";
    let mut limited = Command::new("sh");
    limited.args(["-c", script]).arg(&project.compiler).current_dir(project.path(""));
    limited.env("OSIER_CACHE", project.path("cache")).env("OSIER_STD", &project.std);
    assert!(limited.env_remove("OSIER_CACHE_LIMIT").status().unwrap().success());
    assert_eq!(entries(&project), Vec::<PathBuf>::new());
    assert!(project.assert_as_if_clean(&["build"], "afterwards"));
}

#[test]
fn the_cache_keeps_to_its_limit_and_spares_other_files() {
    let project = Project::new(&[("cache/notes.txt", "mine")]);
    for number in 0..30 {
        let name = format!("program{number}.osr");
        project.write(&name, "fn main() {}");
        let mut build = project.command(&["build", &name, "-o", "out"]);
        assert!(build.env("OSIER_CACHE_LIMIT", "2").status().unwrap().success());
        let size: u64 = entries(&project).iter().map(|file| file.metadata().unwrap().len()).sum();
        assert!(size <= 2 << 20, "{size} bytes");
    }
    assert!(entries(&project).len() > 4);
    assert!(project.command(&["clean"]).stdout(Stdio::null()).status().unwrap().success());
    assert_eq!(entries(&project), [project.path("cache/notes.txt")]);
}

#[test]
fn a_wrong_limit_is_named() {
    let output = project().command(&["check"]).env("OSIER_CACHE_LIMIT", "1G").output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8(output.stderr).unwrap().contains("OSIER_CACHE_LIMIT is `1G`"));
}
