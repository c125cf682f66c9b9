//! Runs `build/bin/osier` on files of its own.
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

/// The checkout that these tests belong to.
pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// A temporary folder with a program and a cache of its own.
pub struct Project {
    pub folder: TempDir,
    pub compiler: PathBuf,
    pub std: PathBuf,
}

/// All that a user can see of a command.
#[derive(PartialEq)]
pub struct Outcome {
    pub status: Option<i32>,
    pub errors: String,
    pub executable: Option<Vec<u8>>,
}

impl Project {
    pub fn new(files: &[(&str, &str)]) -> Project {
        let (compiler, std) = (root().join("build/bin/osier"), root().join("stdlib"));
        let project = Project { folder: tempfile::tempdir().unwrap(), compiler, std };
        files.iter().for_each(|(name, text)| project.write(name, text));
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    #[track_caller]
    pub fn replace(&self, name: &str, old: &str, new: &str) {
        let text = fs::read_to_string(self.path(name)).unwrap();
        assert!(text.contains(old), "{name} lacks {old:?}");
        self.write(name, text.replace(old, new));
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(&self.compiler);
        command.args(arguments).current_dir(self.folder.path());
        command.env("OSIER_CACHE", self.path("cache")).env("OSIER_STD", &self.std);
        command.env_remove("OSIER_CACHE_LIMIT").env_remove("OSIER_VERIFY");
        command
    }

    /// `arguments` are those of `build` or `check`, without an output.
    pub fn outcome(&self, arguments: &[&str], is_clean: bool) -> Outcome {
        let (mut command, builds) = (self.command(arguments), arguments[0] == "build");
        let output = if is_clean { "clean" } else { "out" };
        if builds {
            command.args(["-o", output]);
        }
        if is_clean {
            command.env("OSIER_CACHE_LIMIT", "0");
        }
        let finished = command.output().expect("run scripts/bootstrap first");
        Outcome {
            status: finished.status.code(),
            errors: String::from_utf8([finished.stdout, finished.stderr].concat()).unwrap(),
            executable: (builds && finished.status.success())
                .then(|| fs::read(self.path(output)).unwrap()),
        }
    }

    /// Runs the command with the cache and without, and returns whether it has succeeded.
    #[track_caller]
    pub fn assert_as_if_clean(&self, arguments: &[&str], context: &str) -> bool {
        let (cached, clean) = (self.outcome(arguments, false), self.outcome(arguments, true));
        assert!(matches!(clean.status, Some(0 | 1)), "{context}\n{}", clean.errors);
        assert_eq!((cached.status, &cached.errors), (clean.status, &clean.errors), "{context}");
        assert!(cached == clean, "the executables differ: {context}");
        clean.status == Some(0)
    }
}
