//! Multiplies square matrices, once by indexes and once by iterators.

fn by_indexes(a: &[f64], b: &[f64], size: usize) -> Vec<f64> {
    let mut product = vec![0.0; size * size];
    for i in 0..size {
        for k in 0..size {
            let factor = a[i * size + k];
            for j in 0..size {
                product[i * size + j] += factor * b[k * size + j];
            }
        }
    }
    product
}

fn by_iterators(a: &[f64], b: &[f64], size: usize) -> Vec<f64> {
    let mut product = vec![0.0; size * size];
    for (sums, factors) in product.chunks_mut(size).zip(a.chunks(size)) {
        for (factor, row) in factors.iter().zip(b.chunks(size)) {
            for (sum, x) in sums.iter_mut().zip(row) {
                *sum += factor * x;
            }
        }
    }
    product
}

fn main() {
    let size: usize = std::env::args().nth(1).unwrap().parse().unwrap();
    let a: Vec<f64> = (0..size * size).map(|i| (i % 17) as f64 / 16.0).collect();
    let b: Vec<f64> = (0..size * size).map(|i| (i % 13) as f64 / 8.0 - 0.75).collect();
    let product = by_iterators(&by_indexes(&a, &b, size), &b, size);
    println!("{:.3}", product.iter().sum::<f64>());
}
