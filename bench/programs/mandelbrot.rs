//! Sums the escape times of a square grid of points.

fn escape_time(real: f64, imaginary: f64) -> i64 {
    let (mut x, mut y) = (0.0, 0.0);
    for time in 0..200 {
        if x * x + y * y > 4.0 {
            return time;
        }
        let next_x = x * x - y * y + real;
        y = 2.0 * x * y + imaginary;
        x = next_x;
    }
    200
}

fn main() {
    let size: i64 = std::env::args().nth(1).unwrap().parse().unwrap();
    let scale = 2.0 / size as f64;
    let mut total = 0;
    for row in 0..size {
        for column in 0..size {
            total += escape_time(column as f64 * scale - 1.5, row as f64 * scale - 1.0);
        }
    }
    println!("{total}");
}
