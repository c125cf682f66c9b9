//! Small containers. One process compiles one program, so long-lived data is simply never freed.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasherDefault, Hash, Hasher};
use std::ops::Deref;

use crate::diagnostic::{Code, Result, fail};
use crate::source::Position;

pub fn leak<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

/// A reference that lives forever and is compared by identity.
pub struct Id<T: 'static>(&'static T);

impl<T> Id<T> {
    pub fn new(value: T) -> Self {
        Id(leak(value))
    }

    pub fn get(self) -> &'static T {
        self.0
    }
}

impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Id<T> {}

impl<T> PartialEq for Id<T> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl<T> Eq for Id<T> {}

impl<T> Hash for Id<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.0, state);
    }
}

impl<T> Deref for Id<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0
    }
}

/// A value that is computed on first use and notices when it depends on itself.
pub struct Lazy<T> {
    started: Cell<bool>,
    value: OnceCell<T>,
}

impl<T> Default for Lazy<T> {
    fn default() -> Self {
        Lazy { started: Cell::new(false), value: OnceCell::new() }
    }
}

impl<T> Lazy<T> {
    /// `cycle` holds the error's code, its position and the name of what is computed.
    pub fn force(
        &self,
        cycle: (Code, Position, &str),
        compute: impl FnOnce() -> Result<T>,
    ) -> Result<&T> {
        if let Some(value) = self.value.get() {
            return Ok(value);
        }
        if self.started.replace(true) {
            let (code, at, name) = cycle;
            return fail(code, at, format!("`{name}` is defined in terms of itself"));
        }
        let value = compute()?;
        Ok(self.value.get_or_init(|| value))
    }
}

/// Lists of values by key, each in the order of insertion.
pub struct Groups<K, V>(RefCell<Map<K, Vec<V>>>);

impl<K, V> Default for Groups<K, V> {
    fn default() -> Self {
        Groups(RefCell::default())
    }
}

impl<K: Hash + Eq, V: Clone> Groups<K, V> {
    pub fn add(&self, key: K, value: V) {
        self.0.borrow_mut().entry(key).or_default().push(value);
    }

    pub fn get(&self, key: K) -> Vec<V> {
        self.0.borrow().get(&key).cloned().unwrap_or_default()
    }
}

/// A quick hash for short keys. No output may depend on the order of these tables.
#[derive(Default)]
pub struct WordHasher(u64);

impl Hasher for WordHasher {
    fn finish(&self) -> u64 {
        self.0 ^ (self.0 >> 29)
    }

    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_usize(byte.into()));
    }

    fn write_usize(&mut self, word: usize) {
        self.0 = (self.finish() ^ word as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }
}

pub type Map<K, V> = HashMap<K, V, BuildHasherDefault<WordHasher>>;
pub type Set<K> = HashSet<K, BuildHasherDefault<WordHasher>>;

pub fn join<T: ToString>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}
