//! Packages, their dependencies, interfaces and libraries, and the commands around them.
mod git;
mod interfaces;
mod libraries;
mod manifests;
mod testing;
mod watching;

use runner::project::Project;

/// Returns all that the command has printed. `line` has no quoted words.
#[track_caller]
fn expect(project: &Project, line: &str, status: i32) -> String {
    let words: Vec<&str> = line.split(' ').collect();
    let output = project.command(&words).output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(status), "osier {line}\n{text}");
    text
}

#[track_caller]
fn assert_mentions(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no {part:?} in:\n{text}"));
}

fn manifest(name: &str, dependencies: &[&str]) -> String {
    let lines = dependencies.iter().map(|it| format!("{it} = {{ path = \"../{it}\" }}\n"));
    format!("[package]\nname = \"{name}\"\n[dependencies]\n{}", lines.collect::<String>())
}

const SHAPES: &str = r#"//! Shapes.
import std.rc.{Rc};
import std.sync.{AtomicI64};
import units.{scale};

/// A circle.
@derive(Clone, Show)
pub record Circle { pub radius: f64, serial: i64, tag: Tag }

@derive(Clone, Show)
record Tag { text: Rc<String> }

pub const SIDES: i64 = 2 + 1;
static MADE: AtomicI64 = AtomicI64.new(0);

impl Circle {
    /// Makes one.
    pub fn new(radius: f64) -> Circle {
        Circle { radius, serial: next_serial(), tag: Tag { text: Rc.new("c".to_string()) } }
    }
}

fn next_serial() -> i64 { MADE.fetch_add(1) }

pub trait Area {
    fn area(&self) -> f64;
    fn twice(&self) -> f64 { self.area() * 2.0 }
}

impl Area for Circle {
    fn area(&self) -> f64 { self.radius * self.radius * 3.0 }
}

pub fn total<T: Area>(all: &[T]) -> f64 { all.iter().map(|it| it.area()).sum() }

pub fn steps(count: i64) -> impl Iterator<Item = i64> { (0..count).map(|it| scale(it)) }
"#;

const APP: &str = r#"import geo;
import geo.shapes.{Area, Circle, SIDES, steps, total};

record Square(f64);

impl Area for Square {
    fn area(&self) -> f64 { self.0 * self.0 }
}

fn main() {
    let (first, sides) = (Circle.new(1.0), [0; SIDES]);
    let object: &dyn Area = &first;
    println(f"{geo.name()} {object.twice()} {total([Square(2.0)])} {sides.len()}");
    println(f"{Circle.new(2.0)} {steps(3).sum.<i64>()}");
}
"#;

const PRINTED: &str =
    "geo 6.0 4.0 3\nCircle { radius: 2.0, serial: 1, tag: Tag { text: \"c\" } } 30\n";

/// `app` needs `geo`, which needs `units`.
fn three_packages() -> Project {
    Project::new(&[
        ("units/osier.toml", &manifest("units", &[])),
        ("units/src/lib.osr", "pub fn scale(x: i64) -> i64 { x * 10 }\n"),
        ("geo/osier.toml", &manifest("geo", &["units"])),
        ("geo/src/lib.osr", "pub fn name() -> &str { \"geo\" }\n"),
        ("geo/src/shapes.osr", SHAPES),
        ("app/osier.toml", &manifest("app", &["geo"])),
        ("app/src/main.osr", APP),
    ])
}
