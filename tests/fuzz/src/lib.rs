//! Seeded searches for faults in the compilers. `docs/testing.md` describes them.
pub mod damage;
pub mod executors;
pub mod planted;
pub mod programs;
pub mod safety;
pub mod shrink;
