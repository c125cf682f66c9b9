//! Reads a document into a tree, sums a member and writes the tree again, five times.
use serde_json::Value;

fn main() {
    let text = std::fs::read_to_string(std::env::args().nth(1).unwrap()).unwrap();
    for _ in 0..5 {
        let document: Value = serde_json::from_str(&text).unwrap();
        let users = document.as_array().unwrap();
        let total: f64 = users.iter().map(|user| user["place"]["latitude"].as_f64().unwrap()).sum();
        println!("{total:.3} {}", serde_json::to_string(&document).unwrap().len());
    }
}
