//! Copies standard input line by line, numbering the lines that do not contain "qu".
use std::io::{self, BufWriter, Write};

fn main() -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    for (index, line) in io::stdin().lines().enumerate() {
        let line = line?;
        if !line.contains("qu") {
            writeln!(out, "{}: {}", index + 1, line.trim())?;
        }
    }
    out.flush()
}
