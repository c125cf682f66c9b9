//! The allocator of `std` leaves valgrind able to follow each block.
use crate::{Folder, assert_in_order};

#[test]
fn valgrind_finds_a_use_after_free() {
    let folder = Folder::with_main(
        "unsafe module;
        import std.env;
        @noinline() fn peek(pointer: *const i64) -> i64 { unsafe { *pointer } }
        fn main() {
            let items = Vec.filled(7, env.args().len() + 2);
            let first = items.as_ptr();
            drop(items);
            println(f\"{peek(first)}\");
        }",
    );
    for options in ["-o planted", "-o planted --release"] {
        folder.run(&format!("osier build {options}"));
        let report = folder.fail("valgrind -q --error-exitcode=9 ./planted", 9);
        assert_in_order(&report, &["Invalid read of size 8", "inside a block of size 24 free'd"]);
    }
}
