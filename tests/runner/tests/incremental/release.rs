//! A build through LLVM compiles only the units that an edit has changed.
use crate::Project;

const MODULES: usize = 12;

fn project() -> Project {
    let project = Project::new(&[]);
    let (mut imports, mut calls) = (String::new(), String::new());
    for module in 0..MODULES {
        let steps: String =
            (0..3000).map(|step| format!("    x = x *% 31 ^ {step} ^ y;\n")).collect();
        let text = format!("pub fn f(var x: i64, y: i64) -> i64 {{\n{steps}    x +% 1\n}}\n");
        project.write(&format!("m{module}.osr"), &text);
        imports += &format!("import m{module};\n");
        calls += &format!("    println(f\"{{m{module}.f(1, 2)}}\");\n");
    }
    project.write("main.osr", format!("{imports}fn main() {{\n{calls}}}\n"));
    project
}

/// How many units have been compiled, and how many there are.
fn units(project: &Project, flags: &[&str]) -> (usize, usize) {
    let timings = project.outcome(&[flags, &["--timings"]].concat(), false).errors;
    let line = timings.lines().find_map(|line| line.strip_prefix("compiled ")).expect(&timings);
    let words: Vec<&str> = line.split(' ').collect();
    (words[0].parse().unwrap(), words[2].parse().unwrap())
}

#[test]
fn an_edit_compiles_its_own_unit_and_gives_what_a_clean_build_does() {
    let project = project();
    for flags in [&["build", "--release"][..], &["build", "--backend", "llvm", "-g"]] {
        let (compiled, all) = units(&project, flags);
        assert!(compiled == all && all >= 3, "{compiled} of {all}");
        project.replace("m3.osr", "x +% 1", "x +% 12");
        project.replace("m3.osr", "pub fn", "// Another line.\npub fn");
        assert_eq!(units(&project, flags), (1, all));
        assert!(project.assert_as_if_clean(flags, "after an edit"));
    }
}
