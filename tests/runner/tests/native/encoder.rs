//! Compares the encoder with the GNU assembler.
use crate::{Folder, root};
use std::fs;

/// Each instruction with its address. What depends on the choice between equal encodings is left
/// out: padding, a REX prefix without effect, and the distance to a target that is shown anyway.
fn instructions(folder: &Folder, file: &str) -> Vec<String> {
    let options = "-D -b binary -m i386:x86-64 -M intel --no-show-raw-insn";
    let listing = folder.run(&format!("objdump {options} {file}"));
    let lines = listing.lines().filter(|line| line.contains(":\t") && !line.ends_with("int3"));
    lines
        .map(|line| {
            let words: Vec<&str> = line.split_whitespace().filter(|word| *word != "rex").collect();
            let line = words.join(" ");
            match line.split_once("[rip") {
                Some((before, rest)) => format!("{before}[rip{}", &rest[rest.find(']').unwrap()..]),
                None => line,
            }
        })
        .collect()
}

#[test]
fn every_form_disassembles_as_that_of_the_assembler() {
    let folder = Folder::with_main(include_str!("programs/forms.osr"));
    for part in ["backend", "base"] {
        std::os::unix::fs::symlink(root().join("stage1").join(part), folder.path(part)).unwrap();
    }
    folder.run("osier run main.osr");
    folder.run("as forms.s -o forms.o");
    folder.run("objcopy -O binary -j .text forms.o expected.bin");
    let [own, expected] = ["forms.bin", "expected.bin"].map(|file| instructions(&folder, file));
    let listing = fs::read_to_string(folder.path("forms.s")).unwrap();
    let written = listing.lines().filter(|line| line.starts_with(' ') && !line.contains("balign"));
    assert_eq!(expected.len(), written.count());
    assert!(expected.len() > 30_000);
    for (own, expected) in own.iter().zip(&expected) {
        assert_eq!(own, expected);
    }
    assert_eq!(own.len(), expected.len());
}

/// This covers what needs a linker: imports, thread-local data, jump tables and data.
#[test]
fn the_assembly_of_a_program_builds_the_same_program() {
    let folder = Folder::with_main(include_str!("programs/everything.osr"));
    let expected = folder.run("osier run main.osr");
    assert_eq!(expected, "two \"words\" 3 [1, 4, 9] 7 1.5 square\n");
    folder.run("osier build main.osr --emit asm -o main.s");
    folder.run("gcc main.s -o assembled -lm");
    assert_eq!(folder.run("./assembled"), expected);
    folder.run("osier build main.osr --emit obj");
    for position in ["-pie", "-no-pie"] {
        folder.run(&format!("gcc {position} -Wl,--fatal-warnings main.o -o linked -lm"));
        assert_eq!(folder.run("./linked"), expected);
    }
}
