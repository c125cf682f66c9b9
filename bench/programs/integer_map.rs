//! Updates, looks up and removes random keys, in maps of three sizes.
use std::collections::HashMap;

fn next_random(state: &mut u64) -> u64 {
    *state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
    *state >> 33
}

fn main() {
    let rounds: i64 = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut state = 1;
    for keys in [1_000, 50_000, 2_000_000] {
        let mut map: HashMap<u64, i64> = HashMap::new();
        let mut found = 0;
        for round in 0..rounds {
            *map.entry(next_random(&mut state) % keys).or_insert(0) += 1;
            found += map.get(&(next_random(&mut state) % keys)).copied().unwrap_or(0);
            if round % 4 == 0 {
                map.remove(&(next_random(&mut state) % keys));
            }
        }
        println!("{} {found} {}", map.len(), map.values().sum::<i64>());
    }
}
