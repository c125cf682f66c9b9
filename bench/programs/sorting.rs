//! Sorts integers, records by a key, and strings.

struct Order {
    price: u64,
    number: usize,
}

fn next_random(state: &mut u64) -> u64 {
    *state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
    *state >> 33
}

fn main() {
    let count: usize = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut state = 1;
    for _ in 0..3 {
        let mut numbers: Vec<u64> = (0..count).map(|_| next_random(&mut state)).collect();
        numbers.sort_unstable();
        let mut orders: Vec<Order> = (0..count / 4)
            .map(|number| Order { price: next_random(&mut state) % 100_000, number })
            .collect();
        orders.sort_by_key(|order| order.price);
        let mut names: Vec<String> =
            (0..count / 16).map(|_| next_random(&mut state).to_string()).collect();
        names.sort();
        println!("{} {} {}", numbers[count / 2], orders[count / 8].number, names[count / 32]);
    }
}
