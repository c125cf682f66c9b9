//! Finds the spectral norm of a corner of an infinite matrix by the power method.

fn element(i: usize, j: usize) -> f64 {
    1.0 / ((i + j) * (i + j + 1) / 2 + i + 1) as f64
}

fn multiply(vector: &[f64], matrix: impl Fn(usize, usize) -> f64) -> Vec<f64> {
    (0..vector.len())
        .map(|i| vector.iter().enumerate().map(|(j, x)| matrix(i, j) * x).sum())
        .collect()
}

fn step(vector: &[f64]) -> Vec<f64> {
    multiply(&multiply(vector, element), |i, j| element(j, i))
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(x, y)| x * y).sum()
}

fn main() {
    let mut u = vec![1.0; std::env::args().nth(1).unwrap().parse().unwrap()];
    let mut v = Vec::new();
    for _ in 0..10 {
        v = step(&u);
        u = step(&v);
    }
    println!("{:.9}", (dot(&u, &v) / dot(&v, &v)).sqrt());
}
