//! `views.osr` in Rust, with the lifetimes that the reference gives it.
use std::cell::Cell;

#[derive(Copy, Clone)]
pub struct View<'a> { pub left: &'a str, pub right: &'a str }
pub struct Pair { pub first: String, pub second: String }
pub struct Holder<'a> { pub target: &'a mut String }
pub struct Context<'a, 'b> { pub view: &'a mut View<'b> }
pub struct Shared<'a, 'b> { pub slot: &'a Cell<&'b str> }
pub struct Wrap<T> { pub inner: T }
pub enum Token<'a> { Word(&'a str), Owned(String), End }
pub struct Guard<'a> { pub text: &'a str }

impl Drop for Guard<'_> {
    fn drop(&mut self) {}
}

pub trait Text {
    fn text(&self) -> &str;
}

impl Text for View<'_> {
    fn text(&self) -> &str { self.left }
}

impl Text for Pair {
    fn text(&self) -> &str { &self.first }
}

impl<'a> View<'a> {
    pub fn peek(&self) -> &str { self.left }
    pub fn next_word(&mut self) -> &'a str { self.right }
    pub fn put(&mut self, text: &'a str) { self.right = text; }
}

pub fn read(_text: &str) {}
pub fn fresh() -> String { String::new() }
pub fn renew(_text: &mut String) {}
pub fn yes() -> bool { true }
pub fn no() -> bool { false }
pub fn same<T>(value: T) -> T { value }
pub fn second<T>(_first: T, second: T) -> T { second }
pub fn assign<T>(place: &mut T, value: T) { *place = value; }
pub fn leak<'a, T>(value: T) -> &'a mut T { Box::leak(Box::new(value)) }
pub fn lend(_work: impl FnMut(&str)) {}
pub fn apply(work: impl Fn(&str) -> &str, text: &str) -> &str { work(text) }
pub fn later(text: &str) -> impl Fn() -> usize { move || text.len() }
pub fn keep<T: 'static>(_value: T) {}
