//! The VM finds mistakes in unsafe code. The cases show that it runs right programs rightly.
use runner::project::Project;

const START: &str = "unsafe module;
extern fn malloc(size: i64) -> *mut i64;
extern fn free(block: *mut i64);
fn main() { unsafe { act(); } }
";

/// Returns the status and standard error.
fn run(text: &str) -> (i32, String) {
    let project = Project::new(&[("main.osr", &format!("{START}{text}"))]);
    let output = project.command(&["run", "--backend", "vm"]).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn each_mistake_is_named_with_a_backtrace() {
    let mistakes = [
        ("let p = malloc(8); free(p); *p = 1;", "use after free: a write of 8 bytes"),
        (
            "let p = malloc(8); free(p); for _ in 0..10000 { drop(Box.new(1)); } drop(*p + 1);",
            "use after free: a read of 8 bytes",
        ),
        ("let p = malloc(16); *p.add(2) = 1;", "at offset 16 of a block of 16 bytes"),
        ("let p = malloc(16); *p.add(-1) = 1;", "at offset -8 of a block of 16 bytes"),
        ("let all = [1, 2, 3]; drop(*all.as_ptr().add(3) + 1);", "out of bounds"),
        (
            "var all = Vec.from([1]); let p = all.as_ptr(); all.reserve(99); drop(*p + 1);",
            "use after free",
        ),
        ("drop(*local(1) + 1);", "use after return"),
        ("let p = malloc(8); free(p); free(p);", "freed already"),
        ("free(malloc(16).add(1));", "not the start of a block"),
        ("*\"text\".as_ptr().cast_mut() = 1;", "to a constant"),
        ("*ptr.null_mut.<i64>() = 1;", "at the address 0"),
        ("malloc(24);", "leak: a block of 24 bytes"),
        ("getuid();", "cannot call the C function `getuid`"),
    ];
    let rest = "import std.ptr;\nextern fn getuid() -> u32;\nfn local(x: i64) -> *const i64 { &x }";
    for (body, cause) in mistakes {
        let (status, errors) = run(&format!("unsafe fn act() {{ {body} }}\n{rest}"));
        assert!(status == 102 && errors.contains(cause), "{body}\n{errors}");
        assert!(
            errors.ends_with("main.act at main.osr:5\n    main.main at main.osr:4\n"),
            "{errors}"
        );
    }
}

#[test]
fn what_is_freed_or_leaked_on_purpose_is_no_mistake() {
    let text = "unsafe fn act() { free(malloc(8)); Box.leak(Box.new(1)); KEPT.lock().push(malloc(8).addr());
            keep((1, 2)); Vec.<i64>.with_capacity(4).leak(); }
        fn keep<T>(value: T) -> &mut T from static { Box.leak(Box.new(value)) }
        import std.sync.{Mutex};
        static KEPT: Mutex<Vec<u64>> = Mutex.new(Vec.new());";
    assert_eq!(run(text), (0, String::new()));
}

#[test]
fn a_program_gets_its_arguments_and_environment_and_gives_its_status() {
    let main = "import std.{env, process};
        fn main() { println(f\"{&env.args()[1..]} {env.variable(\"WORD\")}\"); process.exit(7); }";
    let project = Project::new(&[("main.osr", main)]);
    let mut command = project.command(&["run", "--backend", "vm", "--", "a b", "c"]);
    let output = command.env("WORD", "w").output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), "[\"a b\", \"c\"] Ok(\"w\")\n");
    assert_eq!(output.status.code(), Some(7));
    let building = project.command(&["build", "--backend", "vm"]).output().unwrap();
    assert_eq!(building.status.code(), Some(2));
}
