//! Huge and deep programs: each is compiled or refused, and none crashes or hangs a compiler.
use crate::{Project, assert_mentions, with_both_compilers};
use anyhow::Result;
use runner::process::{Outcome, run};
use std::process::Command;

with_both_compilers!(
    deep_nesting_is_refused,
    growing_types_are_refused,
    endless_and_huge_things_are_refused,
    long_chains_are_compiled,
    chains_of_adapters_are_built_or_refused,
    each_of_many_variables_is_found,
    each_of_many_impls_is_found,
    an_overlap_among_many_impls_is_found
);

/// Under caps on processor time and memory. Most of the latter is reserved for stacks.
fn capped(compiler: &str, source: &str, command: &str) -> Result<Outcome> {
    let project = Project::new(compiler, source);
    let mut limited = Command::new("prlimit");
    limited.args(["--cpu=20", "--data=2000000000"]).arg(&project.compiler);
    limited.args([command, "main.osr"]).args(if compiler == "osier" { &["-j2"][..] } else { &[] });
    run(limited.current_dir(&project.folder).env("OSIER_CACHE", project.path("cache")))
}

fn assert_refused(compiler: &str, source: &str, code: &str) {
    let outcome = capped(compiler, source, "check");
    let outcome = outcome.and_then(|it| it.expect_status(1, "check")).expect(&source[..40]);
    assert_mentions(&outcome.stderr, &[code]);
}

fn numbered(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).map(piece).collect()
}

fn deep_nesting_is_refused(compiler: &str) {
    let shapes = [
        ("fn main() { let a = ", "(", "1", ")", "; }"),
        ("fn main() { let a = ", "[", "1", "]", "; }"),
        ("fn main() { let a = ", "{", "1", "}", "; }"),
        ("fn main() { let a = ", "!", "true", "", "; }"),
        ("fn main() { let a = ", "|| ", "1", "", "; }"),
        ("fn main() { let a = ", "return ", "", "", "; }"),
        ("fn main() { let a = ", "f\"{", "1", "}\"", "; }"),
        ("fn main() { var a = (); ", "a = ", "()", "", "; }"),
        ("fn main() { let a = 1", "", "", " + 1", "; }"),
        ("fn main() { let a = 1", "", "", ".abs()", "; }"),
        ("fn main() { let a = 1", "", "", " as i64", "; }"),
        ("fn main() { ", "if true {} else ", "{}", "", " }"),
        ("fn main() { let ", "&", "a", "", " = 1; }"),
        ("fn main() { let ", "a @ ", "b", "", " = 1; }"),
        ("type Deep = ", "Vec<", "u8", ">", ";"),
        ("type Deep = ", "fn() -> ", "u8", "", ";"),
        ("import ", "a.{", "b", "}", ";"),
    ];
    for (before, open, middle, close, after) in shapes {
        let [open, close] = [open, close].map(|part| part.repeat(100_000));
        assert_refused(compiler, &[before, &open, middle, &close, after].concat(), "nesting-limit");
    }
}

fn growing_types_are_refused(compiler: &str) {
    let doubled = format!("fn main() {{ let a = 1; {} }}", "let a = (a, a);".repeat(60));
    let aliases = numbered(60, |at| format!("type T{} = (T{at}, T{at});", at + 1));
    for source in [doubled, format!("type T0 = u8; {aliases}")] {
        assert_refused(compiler, &source, "instantiation-limit");
    }
}

fn endless_and_huge_things_are_refused(compiler: &str) {
    let records = numbered(60, |at| format!("record R{}(R{at}, R{at});", at + 1));
    let sources = [
        (
            "fn grow<T>(value: T) { grow(Some(value)); } fn main() { grow(1); }".into(),
            "instantiation-limit",
        ),
        (
            "fn fork<T>(a: T) { fork([a]); fork.<(T,)>((panic(\"\"),)); } fn main() { fork(1); }"
                .into(),
            "instantiation-limit",
        ),
        ("fn main() { let all = [0u64; 1 << 40]; drop(all); }".into(), "size-limit"),
        (
            format!("record R0(u8); {records} fn main() {{ drop(Vec.<R60>.with_capacity(1)); }}"),
            "size-limit",
        ),
    ];
    for (source, code) in sources {
        let outcome =
            capped(compiler, &source, "build").and_then(|it| it.expect_status(1, "build"));
        assert_mentions(&outcome.expect(&source).stderr, &[code]);
    }
}

fn long_chains_are_compiled(compiler: &str) {
    const COUNT: usize = 10_000;
    let branches = numbered(COUNT, |at| format!("if n == {at} {{ {at} }} else "));
    let arms = numbered(COUNT, |at| format!("{at} => {at},"));
    let constants = numbered(1000, |at| format!("const C{}: i64 = C{at} + 1;", at + 1));
    let records = numbered(1000, |at| format!("record R{}(R{at});", at + 1));
    let sources = [
        format!("fn sum(n: i64) -> i64 {{ n{} }}", " + 1".repeat(COUNT)),
        format!("fn all(yes: bool) -> bool {{ yes{} }}", " && yes".repeat(COUNT)),
        format!("fn copy(text: String) -> String {{ text{} }}", ".clone()".repeat(COUNT)),
        format!("fn pick(n: i64) -> i64 {{ {branches} {{ 0 }} }}"),
        format!("fn pick(n: i64) -> i64 {{ match n {{ {arms} _ => 0 }} }}"),
        format!("fn count() {{ let n = 0; {} }}", "let n = n + 1;".repeat(COUNT)),
        format!("fn total() -> i64 {{ (0..9){}.sum() }}", ".map(|n| n + 1)".repeat(40)),
        format!("const ONES: [i64; 30000] = [{}];", "1,".repeat(30_000)),
        format!("const C0: i64 = 0; {constants} fn last() -> i64 {{ C1000 }}"),
        format!("record R0(String); {records} fn last(value: R1000) {{}}"),
    ];
    for source in sources {
        let outcome = capped(compiler, &source, "check");
        outcome.and_then(|it| it.expect_status(0, "check")).expect(&source[..40]);
    }
}

fn chains_of_adapters_are_built_or_refused(compiler: &str) {
    let chain = |count| {
        format!(
            "fn main() {{ assert((0..9){}.count() == 9); }}",
            ".filter(|n| n >= 0)".repeat(count)
        )
    };
    // Stage 0 takes cubic time for such a chain.
    let count = if compiler == "osier0" { 40 } else { 120 };
    assert_runs(compiler, &chain(count));
    if compiler != "osier0" {
        assert_refused(compiler, &chain(1000), "instantiation-limit");
    }
}

fn assert_runs(compiler: &str, source: &str) {
    capped(compiler, source, "run").and_then(|it| it.expect_status(0, "run")).unwrap();
}

fn each_of_many_variables_is_found(compiler: &str) {
    let declare = |plus| numbered(600, |at| format!("let v{at} = {at} + {plus};"));
    let expect = |plus| numbered(600, |at| format!("assert(v{at} == {at} + {plus});"));
    let shadowed = format!("{{ {} {} }}", declare(2), expect(2));
    let inner = format!("{{ {} {shadowed} {} }}", declare(1), expect(1));
    assert_runs(compiler, &format!("fn main() {{ {} {inner} {} }}", declare(0), expect(0)));
}

/// Forty impls of each kind for the one head `Wrapper`, which differ only in its arguments.
fn many_impls() -> String {
    let impls = numbered(40, |at| {
        format!(
            "record R{at};
            impl Wrapper<R{at}, u8> {{ fn own(&self) -> i64 {{ {at} }} }}
            impl Numbered for Wrapper<R{at}, u8> {{ fn number(&self) -> i64 {{ {at} }} }}
            impl<T> Numbered for Wrapper<Vec<T>, R{at}> {{ fn number(&self) -> i64 {{ -{at} }} }}
            impl<T> From<R{at}> for Wrapper<Option<T>, i64> {{
                fn from(_: R{at}) -> Self {{ Wrapper(None, {at}) }}
            }}"
        )
    });
    format!(
        "record Wrapper<A, B>(A, B);
        trait Numbered {{ fn number(&self) -> i64; }}
        impl<T> Numbered for Wrapper<T, bool> {{ fn number(&self) -> i64 {{ 100 }} }}
        {impls}"
    )
}

fn each_of_many_impls_is_found(compiler: &str) {
    let uses = numbered(40, |at| {
        format!(
            "assert(Wrapper(R{at}, 0u8).own() == {at});
            assert(Wrapper(R{at}, 0u8).number() == {at});
            assert(Wrapper(R{at}, true).number() == 100);
            assert(Wrapper(Vec.from([1]), R{at}).number() == -{at});
            let made: Wrapper<Option<u8>, i64> = Wrapper.from(R{at});
            assert(made.1 == {at});"
        )
    });
    assert_runs(compiler, &format!("{} fn main() {{ {uses} }}", many_impls()));
}

fn an_overlap_among_many_impls_is_found(compiler: &str) {
    let number = "{ fn number(&self) -> i64 { 0 } }";
    for (rival, code) in [
        (format!("impl Numbered for Wrapper<R7, bool> {number}"), "overlapping-impls"),
        (format!("impl Numbered for Wrapper<Vec<u8>, R7> {number}"), "overlapping-impls"),
        (format!("impl<T> Numbered for Wrapper<T, R7> {number}"), "overlapping-impls"),
        ("impl<T> Wrapper<R7, T> { fn own(&self) {} }".to_string(), "duplicate-definition"),
    ] {
        assert_refused(compiler, &format!("{} {rival} fn main() {{}}", many_impls()), code);
    }
}
