//! What programs do when their standard streams are shared, full or closed.
use crate::{Project, assert_mentions, finish, with_both_compilers};
use std::fs::File;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};

with_both_compilers!(
    error_from_main_gives_one,
    full_output_is_reported,
    closed_output_ends_quietly,
    shared_streams_keep_their_order,
    no_file_takes_the_place_of_a_missing_stream,
);

fn error_from_main_gives_one(compiler: &str) {
    let source = r#"fn main() -> Result<()> { print("so far"); Err(Error.new("no more")) }"#;
    let (output, errors) = finish(&mut Project::new(compiler, source).program(), 1);
    assert_eq!((&*output, &*errors), ("so far", "error: no more\n"));
}

fn full_output_is_reported(compiler: &str) {
    let project = Project::new(compiler, r#"fn main() { println("lost"); }"#);
    let full = File::options().write(true).open("/dev/full").unwrap();
    let (_, errors) = finish(project.program().stdout(full), 101);
    assert_mentions(&errors, &["standard output", "No space left"]);
}

fn closed_output_ends_quietly(compiler: &str) {
    const PIPE_SIGNAL: i32 = 13;
    let project = Project::new(compiler, r#"fn main() { loop { println("y"); } }"#);
    let mut program = project.program();
    let mut child = program.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let ended = child.wait_with_output().unwrap();
    assert_eq!((ended.status.signal(), ended.stderr.len()), (Some(PIPE_SIGNAL), 0));
}

fn no_file_takes_the_place_of_a_missing_stream(compiler: &str) {
    let source = r#"import std.fs.{File};
        fn main() { let _kept = File.create("kept").unwrap(); println("stray"); eprint(""); }"#;
    let project = Project::new(compiler, source);
    let mut shell = Command::new("sh");
    shell.args(["-c", r#""$0" >&-"#]).arg(project.program().get_program());
    let (_, errors) = finish(shell.current_dir(project.path("")), 101);
    assert_mentions(&errors, &["standard output", "Bad file descriptor"]);
    assert_eq!(project.read("kept"), "");
}

fn shared_streams_keep_their_order(compiler: &str) {
    let source = r#"fn main() { println("a"); eprintln("b"); println("c"); panic("d"); }"#;
    let project = Project::new(compiler, source);
    let log = File::create(project.path("log")).unwrap();
    finish(project.program().stdout(log.try_clone().unwrap()).stderr(log), 101);
    assert_eq!(project.read("log"), "a\nb\nc\nmain.osr:1:56: panic: d\n");
}
