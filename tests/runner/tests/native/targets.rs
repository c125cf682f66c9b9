//! Other targets and processors. The runner's `--target` takes the cases there.
use crate::{Folder, assert_in_order};
use std::process::Command;

pub const FOREIGN: [&str; 2] = ["aarch64-linux-gnu", "wasm32-wasi"];

pub fn clang() -> &'static str {
    let names = ["clang-22", "clang-21", "clang-20", "clang-19"];
    let is_there = |name: &&str| Command::new(name).arg("--version").output().is_ok();
    names.into_iter().find(is_there).unwrap_or("clang")
}

pub fn compile_c(folder: &Folder, target: &str, arguments: &str) {
    let position = if target.ends_with("wasi") { "-fno-PIC" } else { "-fPIC" };
    folder.run(&format!("{} --target={target} {position} -w -c {arguments}", clang()));
}

#[test]
fn what_is_missing_for_a_target_is_named() {
    let folder = Folder::with_main("fn main() {}");
    let errors = folder.fail("osier build --target riscv-sun", 2);
    assert_in_order(&errors, &["`riscv-sun` is not a target", "aarch64-linux-gnu, wasm32-wasi"]);
    folder.write("empty/nothing", "");
    for target in FOREIGN {
        let errors = folder.fail(&format!("osier build --target {target} --sysroot empty"), 1);
        assert_in_order(&errors, &["the sysroot `empty` has no C library", target]);
        let errors = folder.fail(&format!("osier build --target {target} --backend native"), 2);
        assert_in_order(&errors, &["`--backend native`", target]);
    }
    folder.run("osier run --target aarch64-linux-gnu --sysroot /usr/aarch64-linux-gnu");
    assert_in_order(&folder.fail("osier build --cpu abacus", 1), &["`--cpu`", "abacus"]);
    folder.write("main.osr", "import std.thread;\nfn main() { thread.spawn(|| 1).join(); }");
    let errors = folder.fail("osier build --target wasm32-wasi", 1);
    assert_in_order(&errors, &["`pthread_create`", "has no threads"]);
}

#[test]
fn tests_and_arguments_reach_a_program_on_each_target() {
    let folder = Folder::with_main(
        "import std.{env, fs, process};
        fn main() {
            println(f\"{env.ARCH} {env.args()[1]} {fs.read_to_string(\"note\").unwrap()}\");
            process.exit(7);
        }
        test \"sums\" { assert_eq(1 + 1, 2); }
        test \"fails\" { assert(false); }",
    );
    folder.write("note", "read");
    for target in FOREIGN {
        let run = |line: String, status| crate::finish(&mut folder.command(&line), status).0;
        let arch = target.split('-').next().unwrap();
        assert_eq!(
            run(format!("osier run --target {target} -- -e"), 7),
            format!("{arch} -e read\n")
        );
        assert!(run(format!("osier test --target {target}"), 1).ends_with("1 passed, 1 failed\n"));
    }
}

#[test]
fn a_size_beyond_the_memory_of_wasi_is_not_cut_short() {
    let source = "fn main() { Vec.<u8>.with_capacity((1 << 32) + 4096).push(1); }";
    let errors = Folder::with_main(source).fail("osier run --target wasm32-wasi", 101);
    assert!(errors.contains("out of memory"), "{errors}");
}

#[test]
fn simd_becomes_the_vector_instructions_of_the_chosen_processor() {
    let folder = Folder::with_main(
        "unsafe module;
        export fn scale(items: &mut [f32], by: f32) {
            (Simd.<f32, 8>.from_slice(items) * Simd.splat(by)).copy_to_slice(items);
        }
        fn main() {}",
    );
    let listing =
        |options: &str| folder.run(&format!("osier build --release --emit asm {options}"));
    let usual = listing("--target x86_64-linux-gnu");
    assert!(usual.contains("mulps") && !usual.contains("%ymm"));
    assert!(
        listing("--cpu x86-64-v3").lines().any(|it| it.contains("vmulps") && it.contains("%ymm"))
    );
    assert!(listing("--target aarch64-linux-gnu").contains("fmul\tv"));
    assert!(listing("--target wasm32-wasi").contains("f32x4.mul"));
    folder.run("osier run --release --cpu native");
}

#[test]
fn only_code_that_runs_rarely_goes_unoptimized() {
    let steps: String = (0..20).map(|n| format!("x = (x ^ x >> 3) * 5 % 1009 + {n}; ")).collect();
    let function = |name: String| format!("fn {name}(var x: i64) -> i64 {{ {steps} x }}\n");
    let mut source: String = (0..60).map(|n| function(format!("once{n}"))).collect();
    source += &(function("often".into()) + &function("pointed".into()));
    let calls: String = (0..60).map(|n| format!("x = once{n}(x); ")).collect();
    source += &format!(
        "import std.env;
        fn main() {{
            var x = env.args().len(); {calls}
            for _ in 0..x {{ x = often(x); }}
            let choices: [fn(i64) -> i64; 2] = [pointed, i64.abs];
            println(f\"{{choices[x & 1](x) + often(x)}}\");
        }}"
    );
    let folder = Folder::with_main(&source);
    folder.run("osier build --release -o fast");
    assert_eq!(folder.run("./fast"), folder.run("osier run"));
    // An optimizer turns the division by a constant into a product.
    let listing = folder.run("objdump -d --no-show-raw-insn fast");
    let divides = |name: &str| {
        listing
            .split("\n\n")
            .any(|it| it.lines().next().unwrap_or("").contains(name) && it.contains("idiv"))
    };
    assert!(divides("main.once7>"));
    assert!(!divides("main.often") && !divides("main.pointed") && !divides("main.main"));
}
