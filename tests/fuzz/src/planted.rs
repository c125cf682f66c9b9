//! Shows that the hunt for wrong code can fail: plants one bug at a time in a copy of stage 1.
use crate::executors::{Bench, Executor, Toolchain};
use crate::programs::{self, Tally};
use anyhow::{Result, ensure};
use runner::project::root;
use std::fs;
use std::ops::Range;
use std::process::Command;

pub struct Bug {
    pub title: &'static str,
    executor: Executor,
    /// Under `stage1/backend/`.
    file: &'static str,
    right: &'static str,
    wrong: &'static str,
}

pub const BUGS: [Bug; 10] = [
    Bug {
        title: "native: a float `<` is `<=`",
        executor: Executor::Native,
        file: "native/select_arithmetic.osr",
        right: "if is_strict { Condition.Above }",
        wrong: "if is_strict { Condition.AboveEqual }",
    },
    Bug {
        title: "native: a signed division by a power of two rounds down",
        executor: Executor::Native,
        file: "native/select_arithmetic.osr",
        right: "WORD, biased, bits)",
        wrong: "WORD, a, bits)",
    },
    Bug {
        title: "native: a u64 with its top bit set becomes the wrong float",
        executor: Executor::Native,
        file: "native/select_arithmetic.osr",
        right: "self.choose(is_large, WORD, half, value)",
        wrong: "self.choose(is_large, WORD, lowest, value)",
    },
    Bug {
        title: "native: a jump table misses its last case",
        executor: Executor::Native,
        file: "native/select_branches.osr",
        right: "(Condition.Above, Scalar.I64, index,",
        wrong: "(Condition.AboveEqual, Scalar.I64, index,",
    },
    Bug {
        title: "native: floats stay in registers across calls",
        executor: Executor::Native,
        file: "native/allocate.osr",
        right: "(true, true) => (0, 0),",
        wrong: "(true, true) => (FLOATS, 0),",
    },
    Bug {
        title: "native: an unsigned subtraction is checked as a signed one",
        executor: Executor::Native,
        file: "native/select_arithmetic.osr",
        right: "(Kind.Exact(Integer.Sub), Condition.AboveEqual)",
        wrong: "(Kind.Exact(Integer.Sub), Condition.NoOverflow)",
    },
    Bug {
        title: "LLVM: a NaN is not unequal",
        executor: Executor::Llvm,
        file: "llvm/body.osr",
        right: "fcmp une",
        wrong: "fcmp one",
    },
    Bug {
        title: "LLVM: a wrapping sum is said not to wrap",
        executor: Executor::Release,
        file: "llvm/body.osr",
        right: "else { \"add\" }",
        wrong: "else { \"add nsw\" }",
    },
    Bug {
        title: "VM: a signed remainder is never negative",
        executor: Executor::Vm,
        file: "vm/arithmetic.osr",
        right: "left.checked_rem(right)?",
        wrong: "left.checked_rem_euclid(right)?",
    },
    Bug {
        title: "VM: a float is negated by subtracting it from zero",
        executor: Executor::Vm,
        file: "vm/arithmetic.osr",
        right: "Negate => bits ^ 1 << (8 * from.size() - 1),",
        wrong: "Negate => bits_of(0.0 - float(bits, from), to),",
    },
];

/// The first seed on which the compiler with the bug disagrees with a right executor.
pub fn seek(
    tools: &Toolchain,
    bug: &Bug,
    batches: impl Iterator<Item = Range<u64>>,
) -> Result<Option<u64>> {
    let bench = Bench::new(tools)?;
    let copied =
        Command::new("cp").arg("-R").arg(root().join("stage1")).arg(bench.folder.path()).status();
    ensure!(copied?.success(), "cannot copy stage 1");
    let file = format!("stage1/backend/{}", bug.file);
    let text = fs::read_to_string(bench.folder.path().join(&file))?;
    ensure!(text.matches(bug.right).count() == 1, "{file} should hold `{}` once", bug.right);
    bench.write(&file, text.replace(bug.right, bug.wrong))?;
    bench.osier(&["build", "stage1", "-o", "faulty"])?.expect_status(0, "building the copy")?;

    let faulty = Toolchain { osier: bench.folder.path().join("faulty"), ..tools.clone() };
    let witness = if bug.executor == Executor::Native { Executor::Vm } else { Executor::Native };
    let mut tally = Tally::default();
    for seeds in batches {
        programs::hunt(&faulty, &[witness, bug.executor], seeds, programs::USUAL_SIZE, &mut tally)?;
        if let Some(&(seed, _)) = tally.faults.first() {
            return Ok(Some(seed));
        }
    }
    Ok(None)
}
