//! Rebuilds with the cache: they equal clean builds, redo little, and survive a damaged cache.
mod damage;
mod edits;
mod patching;
mod reach;
mod release;
mod template;

use runner::project::Project;
