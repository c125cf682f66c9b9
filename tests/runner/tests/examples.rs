//! Uses the programs of `examples/` as their comments say.
use runner::process::{Outcome, run};
use runner::project::{Project, root};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::os::unix::fs::symlink;
use std::process::{Child, Command, Stdio};

/// Runs the example's own tests, and builds it.
fn built(example: &str, files: &[(&str, &str)]) -> Project {
    let (project, source) = (Project::new(files), root().join("examples").join(example));
    for words in [&["check", "--deny-warnings"][..], &["test"], &["build", "-o", "program"]] {
        let outcome = run(project.command(words).arg(&source)).unwrap();
        outcome.expect_status(0, example).unwrap();
    }
    project
}

fn command(project: &Project, arguments: &[&str]) -> Command {
    let mut command = Command::new(project.path("program"));
    command.args(arguments).current_dir(&project.folder);
    command
}

#[track_caller]
fn outcome(project: &Project, arguments: &[&str], status: i32) -> Outcome {
    run(&mut command(project, arguments)).unwrap().expect_status(status, "the example").unwrap()
}

#[test]
fn grep_searches_folders_in_order() {
    let files = [
        ("in/b", "oak\nWillow\n"),
        ("in/a/c", "willow"),
        ("in/.d", "willow"),
        ("in/e", "willow\0"),
    ];
    let project = built("grep.osr", &files);
    assert_eq!(
        outcome(&project, &["-i", "willow", "in"], 0).stdout,
        "in/a/c:1:willow\nin/b:2:Willow\n"
    );
    assert_eq!(outcome(&project, &["ash", "in"], 1).stdout, "");
    let partial = outcome(&project, &["oak", "missing", "in"], 2);
    assert!(partial.stdout == "in/b:1:oak\n" && partial.stderr.contains("missing"));
}

#[test]
fn the_json_formatter_keeps_the_value() {
    let text = r#"{"z": [1, 2.5, {"é\n": null}], "a": {"long": ["some text", "some more text"]}}"#;
    let project = built("json_format.osr", &[("good", text), ("bad", "[1,\n2")]);
    let parse = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
    for (width, lines) in [("200", 1), ("40", 9), ("0", 15)] {
        let formatted = outcome(&project, &["--width", width, "good"], 0).stdout;
        assert_eq!((parse(&formatted), formatted.lines().count()), (parse(text), lines));
    }
    assert!(outcome(&project, &["bad"], 1).stderr.contains("line 2"));
}

#[test]
fn the_interpreter_runs_its_sample() {
    let sample = root().join("examples/interpreter/primes.lisp");
    let printed = outcome(&built("interpreter", &[]), &[sample.to_str().unwrap()], 0).stdout;
    assert_eq!(printed, "2\n3\n5\n7\n11\n13\n17\n19\n23\n29\n");
}

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[test]
fn the_server_serves_its_folder_and_nothing_else() {
    let files = [
        ("site/café au lait.txt", "text"),
        ("site/a/index.html", "<p>"),
        ("site/.hidden", "no"),
        ("outside", "no"),
    ];
    let project = built("server", &files);
    symlink("../outside", project.path("site/link")).unwrap();
    let mut server =
        Server(command(&project, &["site", "0"]).stderr(Stdio::piped()).spawn().unwrap());
    let mut greeting = String::new();
    BufReader::new(server.0.stderr.as_mut().unwrap()).read_line(&mut greeting).unwrap();
    let address = greeting.split('/').nth(2).unwrap();
    let exchanges = [
        ("GET /caf%C3%A9%20au%20lait.txt?v=2", "200", "\r\n\r\ntext"),
        (
            "GET /a/",
            "200",
            "text/html; charset=utf-8\r\nContent-Length: 3\r\nConnection: close\r\n\r\n<p>",
        ),
        ("HEAD /a/", "200", "Content-Length: 3\r\nConnection: close\r\n\r\n"),
        ("GET //a", "301", "Permanently\n"),
        ("GET /../outside", "404", "Found\n"),
        ("GET /%2e%2e/outside", "404", "Found\n"),
        ("GET /link", "404", "Found\n"),
        ("GET /.hidden", "404", "Found\n"),
        ("PUT /a/", "405", "Allowed\n"),
        ("nonsense", "400", "Request\n"),
    ];
    for (request, status, end) in exchanges {
        let (mut stream, mut answer) = (TcpStream::connect(address).unwrap(), String::new());
        stream.write_all(format!("{request} HTTP/1.1\r\nHost: test\r\n\r\n").as_bytes()).unwrap();
        stream.read_to_string(&mut answer).unwrap();
        assert!(answer[9..].starts_with(status) && answer.ends_with(end), "{request}: {answer}");
    }
}
