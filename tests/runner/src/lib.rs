//! What the runner shares with the tests beside it.
pub mod case;
pub mod process;
pub mod project;
pub mod random;
