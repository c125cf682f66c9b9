//! Sources and manifests as editors and file systems really leave them.
use runner::process::{Outcome, run};
use runner::project::{Project, root};
use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::process::Command;

const MANIFEST: &str = "[package]\n    name = \"app\"\n";
const SHAPES: &str = "/// Doubles.\npub fn twice(n: u8) -> u8 {\n    n * 2\n}\n";
const MAIN: &str = "import shapes;\n\nfn main() {\n    println(\"café\ntwo \\\n    three\");\n    \
    println(f\"{shapes.twice(2)}\n{shapes.twice(3)}\"); // a comment\n}\n// the end\n";
const PRINTED: &str = "café\ntwo three\n4\n6\n";
const FILES: [(&str, &str); 3] =
    [("osier.toml", MANIFEST), ("src/main.osr", MAIN), ("src/shapes.osr", SHAPES)];

fn package(folder: &str, save: impl Fn(&str) -> Vec<u8>) -> Project {
    let project = Project::new(&[]);
    FILES.iter().for_each(|(name, text)| project.write(&format!("{folder}/{name}"), save(text)));
    project
}

fn outcome(project: &Project, compiler: &str, arguments: &[&str]) -> Outcome {
    let mut command = Command::new(root().join("build/bin").join(compiler));
    command.args(arguments).current_dir(&project.folder).env("OSIER_STD", &project.std);
    run(command.env("OSIER_CACHE", project.path("cache"))).unwrap()
}

#[track_caller]
fn assert_runs(project: &Project, path: &str) {
    for compiler in ["osier", "osier0"] {
        let Outcome { status, stdout, stderr } = outcome(project, compiler, &["run", path]);
        assert_eq!((status.code(), &*stdout, &*stderr), (Some(0), PRINTED, ""), "{compiler}");
    }
    for command in ["check", "test"] {
        outcome(project, "osier", &[command, path]).expect_status(0, command).unwrap();
    }
}

const HABITS: [fn(&str) -> String; 5] = [
    |text| format!("\u{FEFF}{text}"),
    |text| text.replace('\n', "\r\n"),
    |text| text.replace("    ", "\t"),
    |text| text.trim_end().to_string(),
    |text| format!("\u{FEFF}{}", text.trim_end().replace('\n', "\r\n").replace("    ", "\t")),
];

#[test]
fn the_habits_of_editors_change_nothing() {
    for habit in HABITS {
        assert_runs(&package("app", |text| habit(text).into()), "app");
    }
}

#[test]
fn the_habits_of_editors_move_no_error() {
    let wrong = "fn main() {\nlet a = 1;\nlet b: bool = a; }\nfn other() -> u8 { true }\n";
    let report = |text: &str| {
        let project = Project::new(&[("main.osr", text)]);
        ["osier", "osier0"].map(|it| outcome(&project, it, &["check", "--format", "json"]).stdout)
    };
    let clean = report(wrong);
    assert!(clean.iter().all(|it| it.contains("type-mismatch")));
    HABITS.iter().for_each(|habit| assert_eq!(report(&habit(wrong)), clean));
}

#[test]
fn paths_may_have_spaces_and_accents() {
    for folder in ["my programs/café", "cafe\u{301} (2)/日本語", "it's \"$HOME\" #1"] {
        let project = package(folder, |text| text.into());
        assert_runs(&project, folder);
        let built = outcome(&project, "osier", &["build", folder, "--backend", "llvm"]);
        built.expect_status(0, "build").unwrap();
        let program = project.path(&format!("{folder}/build/app"));
        assert_eq!(run(&mut Command::new(program)).unwrap().stdout, PRINTED);
    }
}

#[test]
fn any_file_or_folder_may_be_a_symbolic_link() {
    for linked in ["app", "app/src", "app/osier.toml", "app/src/main.osr", "app/src/shapes.osr"] {
        let project = package("app", |text| text.into());
        fs::rename(project.path(linked), project.path("elsewhere")).unwrap();
        symlink(project.path("elsewhere"), project.path(linked)).unwrap();
        assert_runs(&project, "app");
    }
}

#[test]
fn a_link_back_to_a_folder_above_is_not_followed_for_ever() {
    let project = package("app", |text| text.into());
    project.write("app/src/lib.osr", "");
    symlink(".", project.path("app/src/again")).unwrap();
    assert_runs(&project, "app");
}

#[test]
fn a_package_and_the_cache_may_be_read_only() {
    let project = package("app", |text| text.into());
    fs::copy(&project.compiler, project.path("osier")).unwrap();
    let copied = Command::new("cp").arg("-R").arg(&project.std).arg(project.path("std")).status();
    assert!(copied.unwrap().success());
    let set_mode = |mode| {
        for folder in [".", "app", "app/src"] {
            fs::set_permissions(project.path(folder), Permissions::from_mode(mode)).unwrap();
        }
    };
    let temporary = tempfile::tempdir().unwrap();
    fs::set_permissions(&temporary, Permissions::from_mode(0o777)).unwrap();
    let osier = |word: &str| {
        let mut command = Command::new(project.path("osier"));
        command.args([word, "app"]).current_dir(&project.folder).env("TMPDIR", temporary.path());
        command.env("OSIER_STD", project.path("std")).env("OSIER_CACHE", project.path("cache"));
        // Root may write anywhere.
        if project.path("osier").metadata().unwrap().uid() == 0 {
            std::os::unix::process::CommandExt::uid(&mut command, 65534);
        }
        run(&mut command).unwrap()
    };
    set_mode(0o555);
    let [checked, ran, tested, built] = ["check", "run", "test", "build"].map(osier);
    set_mode(0o755);
    assert_eq!(ran.expect_status(0, "run").unwrap().stdout, PRINTED);
    checked.expect_status(0, "check").and(tested.expect_status(0, "test")).unwrap();
    let refusal = built.expect_status(1, "build").unwrap().stderr;
    assert!(refusal.contains("app/build") && refusal.contains("ermission denied"), "{refusal}");
}

#[test]
fn another_encoding_is_named() {
    let wide =
        |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
    for (file, text) in FILES {
        let text = format!("{}{text}", if file.ends_with(".toml") { "# é\n" } else { "// é\n" });
        let ascii = text.replace('é', "e");
        let encodings: [(&str, Vec<u8>); 5] = [
            ("UTF-16", wide(&format!("\u{FEFF}{text}"), u16::to_le_bytes)),
            ("UTF-16", wide(&format!("\u{FEFF}{text}"), u16::to_be_bytes)),
            ("UTF-16", wide(&ascii, u16::to_le_bytes)),
            ("UTF-16", wide(&ascii, u16::to_be_bytes)),
            ("Latin-1", text.chars().map(|it| it as u8).collect()),
        ];
        for (name, bytes) in encodings {
            let project = package("app", |text| text.into());
            project.write(&format!("app/{file}"), bytes);
            // Stage 0 reads no manifest.
            for compiler in &["osier", "osier0"][..if file.ends_with(".toml") { 1 } else { 2 }] {
                let errors = outcome(&project, compiler, &["check", "app"]);
                let errors = errors.expect_status(1, "check").unwrap().stderr;
                let is_clear = [file, name, "UTF-8"].iter().all(|it| errors.contains(it));
                assert!(is_clear && !errors.contains('\0'), "{compiler}, {name}: {errors}");
            }
        }
    }
}
