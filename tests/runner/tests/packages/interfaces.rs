//! `osier interface`, locked modules, and checking against interfaces alone.
use crate::{assert_mentions, expect, three_packages};
use runner::project::Project;
use std::fs;
use std::path::{Path, PathBuf};

const MODULES: [&str; 3] = ["units/src/lib", "geo/src/lib", "geo/src/shapes"];

fn locked() -> Project {
    let project = three_packages();
    for module in MODULES {
        expect(&project, &format!("interface {module}.osr -o {module}.osri"), 0);
    }
    expect(&project, "check geo", 0);
    project
}

#[test]
fn an_interface_has_declarations_and_docs_but_no_bodies() {
    let text = expect(&three_packages(), "interface geo/src/shapes.osr", 0);
    assert!(text.starts_with("// Osier interface, format 1\n//! Shapes.\n"));
    let method = "    /// Makes one.\n    pub fn new(radius: f64) -> Circle { .. }\n";
    assert_mentions(&text, &[method, "/// A circle.\n", "impl Area for Circle {}", "record Tag"]);
    for private in ["serial", "MADE", "units", "self.radius"] {
        assert!(!text.contains(private), "{private} in:\n{text}");
    }
}

#[test]
fn a_module_is_held_to_its_interface() {
    let (project, file) = (locked(), "geo/src/shapes.osr");
    let is_right = |context| project.assert_as_if_clean(&["check", "geo"], context);
    let allowed = [
        ("* 3.0", "* 3.14"),
        ("/// A circle.", "/// A round thing."),
        ("pub fn steps(count: i64)", "pub fn steps(\n    count: i64, // How many.\n)"),
        ("fn next_serial()", "fn unused() {}\nfn next_serial()"),
    ];
    for (old, new) in allowed {
        project.replace(file, old, new);
        assert!(is_right(new));
    }
    let refused = [
        ("2 + 1", "2 + 2", "`SIDES` is not as geo/src/shapes.osri:"),
        ("<T: Area>", "<T: Area + Clone>", "`total` is not as"),
        ("pub fn new", "pub fn make", "`new` of `impl Circle`, which this module lacks"),
        ("fn unused", "pub fn unused", "`unused` is public"),
        ("Rc<String> }", "Rc<String>, more: Rc<u8> }", "`Tag` is not as"),
    ];
    for (old, new, cause) in refused {
        project.replace(file, old, new);
        assert!(!is_right(new));
        assert_mentions(&expect(&project, "check geo", 1), &["interface-mismatch", cause]);
        project.replace(file, new, old);
        assert!(is_right(old));
    }
}

#[test]
fn an_edit_to_the_interface_counts_too() {
    let (project, file) = (locked(), "geo/src/shapes.osri");
    let is_right = |context| project.assert_as_if_clean(&["check", "geo"], context);
    for (old, new) in
        [("count: i64", "count: u8"), ("format 1", "format 2"), ("pub trait", "pub pub")]
    {
        project.replace(file, old, new);
        assert!(!is_right(new));
        project.replace(file, new, old);
        assert!(is_right(old));
    }
    let text = fs::read_to_string(project.path(file)).unwrap();
    project.write(file, format!("\u{feff}{}", text.replace('\n', "\r\n")));
    assert!(is_right("as another editor saves it"));
    project.write(file, "");
    assert!(!is_right("empty"));
    fs::remove_file(project.path(file)).unwrap();
    assert!(is_right("gone"));
}

#[test]
fn a_client_checks_against_interfaces_alone() {
    let project = locked();
    assert!(project.assert_as_if_clean(&["build", "app"], "with source"));
    for module in MODULES {
        fs::rename(project.path(&format!("{module}.osr")), project.path(&format!("{module}.away")))
            .unwrap();
    }
    assert!(project.assert_as_if_clean(&["check", "app"], "without"));
    assert_mentions(&expect(&project, "build app", 1), &["only the interface"]);
    let wrong = "import geo.shapes.{Circle};\nimport std.thread;
        fn a() { Circle.new(1); }
        fn b() -> Circle { Circle { radius: 1.0 } }
        fn c(circle: Circle) { thread.spawn(move || drop(circle)).join(); }
        fn main() {}";
    project.write("app/src/main.osr", wrong);
    assert_mentions(&expect(&project, "check app", 1), &["main.osr:4:", "main.osr:5:"]);
    project.write("app/src/main.osr", crate::APP);
    for module in MODULES {
        fs::rename(project.path(&format!("{module}.away")), project.path(&format!("{module}.osr")))
            .unwrap();
    }
    assert!(project.assert_as_if_clean(&["build", "app"], "with source again"));
}

fn modules_under(folder: &Path, inner: &Path, found: &mut Vec<PathBuf>) {
    for entry in fs::read_dir(folder.join(inner)).unwrap() {
        let name = inner.join(entry.unwrap().file_name());
        if folder.join(&name).is_dir() {
            modules_under(folder, &name, found);
        } else {
            found.push(name);
        }
    }
}

#[test]
fn the_compiler_keeps_to_its_own_interfaces() {
    let project = Project::new(&[("osier.toml", "package.name = 'compiler'\n")]);
    let (stage1, mut modules) = (project.std.join("../stage1"), Vec::new());
    modules_under(&stage1, Path::new(""), &mut modules);
    for module in &modules {
        let text = fs::read_to_string(stage1.join(module)).unwrap();
        project.write(&format!("src/{}", module.display()), &text);
    }
    for module in modules.iter().map(|module| module.display()) {
        expect(&project, &format!("interface src/{module} -o src/{module}i"), 0);
    }
    expect(&project, "check", 0);
    // Other folders see only what is public.
    for module in modules.iter().filter(|it| !it.starts_with("driver") && !it.ends_with("main.osr"))
    {
        fs::remove_file(project.path("src").join(module)).unwrap();
    }
    expect(&project, "check", 0);
}
