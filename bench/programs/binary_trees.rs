//! Builds, walks and frees many binary trees while a large one stays alive.

struct Node {
    left: Option<Box<Node>>,
    right: Option<Box<Node>>,
}

fn build(depth: i64) -> Box<Node> {
    if depth == 0 {
        return Box::new(Node { left: None, right: None });
    }
    Box::new(Node { left: Some(build(depth - 1)), right: Some(build(depth - 1)) })
}

fn count(node: &Node) -> i64 {
    match (&node.left, &node.right) {
        (Some(left), Some(right)) => 1 + count(left) + count(right),
        _ => 1,
    }
}

fn main() {
    let most: i64 = std::env::args().nth(1).unwrap().parse().unwrap();
    let lasting = build(most);
    for depth in (4..=most).step_by(2) {
        let total: i64 = (0..1 << (most - depth + 3)).map(|_| count(&build(depth))).sum();
        println!("{depth} {total}");
    }
    println!("{}", count(&lasting));
}
