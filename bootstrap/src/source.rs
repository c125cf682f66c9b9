//! Source files and positions in them.

use std::cell::RefCell;

use crate::support::leak;

pub struct Source {
    /// The path as reachable from the working folder, for diagnostics.
    pub path: String,
    /// The path from the package root, for panics.
    pub name: String,
    pub text: String,
    line_starts: Vec<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    file: u32,
    pub offset: u32,
}

thread_local! {
    static SOURCES: RefCell<Vec<&'static Source>> = const { RefCell::new(Vec::new()) };
}

/// Registers a file and returns its first position.
pub fn add(path: String, name: String, text: &str) -> Position {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text).replace("\r\n", "\n");
    let breaks = text.match_indices('\n').map(|(offset, _)| offset + 1);
    let line_starts = std::iter::once(0).chain(breaks).collect();
    SOURCES.with_borrow_mut(|sources| {
        sources.push(leak(Source { path, name, text, line_starts }));
        Position { file: sources.len() as u32 - 1, offset: 0 }
    })
}

impl Position {
    pub fn source(self) -> &'static Source {
        SOURCES.with_borrow(|sources| sources[self.file as usize])
    }

    pub fn with_offset(self, offset: usize) -> Position {
        Position { offset: offset as u32, ..self }
    }

    /// Both start at 1, and a column counts characters.
    pub fn line_and_column(self) -> (usize, usize) {
        let (source, offset) = (self.source(), self.offset as usize);
        let line = source.line_starts.partition_point(|&start| start <= offset);
        (line, source.text[source.line_starts[line - 1]..offset].chars().count() + 1)
    }
}
