//! `tests/cases/programs/primes.osr` in Rust.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicI64, Ordering::SeqCst};
use std::sync::{Arc, Mutex, mpsc::channel};
use std::thread;

const LIMIT: i64 = 1_000_000;
const SEGMENT: i64 = 50_000;
const WORKERS: i64 = 4;
const SHARE: usize = 250;

static SEGMENTS_DONE: AtomicI64 = AtomicI64::new(0);

#[derive(Copy, Clone, Default)]
struct Gap {
    after: i64,
    width: i64,
}

struct Batch {
    index: i64,
    primes: Vec<i64>,
}

/// The primes in `low..high`, given every prime up to the square root of `high`.
fn sieve(low: i64, high: i64, base: &[i64]) -> Vec<i64> {
    let mut composite = vec![false; (high - low) as usize];
    for &p in base {
        let mut multiple = (p * p).max((low + p - 1) / p * p);
        while multiple < high {
            composite[(multiple - low) as usize] = true;
            multiple += p;
        }
    }
    (low.max(2)..high).filter(|n| !composite[(n - low) as usize]).collect()
}

fn join<A: Send, B>(first: impl FnOnce() -> A + Send, second: impl FnOnce() -> B) -> (A, B) {
    thread::scope(|scope| {
        let other = scope.spawn(first);
        let own = second();
        (other.join().unwrap(), own)
    })
}

fn small_primes(limit: i64) -> Vec<i64> {
    let mut primes: Vec<i64> = Vec::new();
    for n in 2..=limit {
        if primes.iter().take_while(|&&p| p * p <= n).all(|p| n % p != 0) {
            primes.push(n);
        }
    }
    primes
}

/// Workers claim segments from a shared counter and send what they find to this thread.
fn all_primes(base: &[i64], endings: &Mutex<[i64; 10]>) -> Vec<i64> {
    let cursor = AtomicI64::new(0);
    let (sender, receiver) = channel::<Batch>();
    let work = || loop {
        let index = cursor.fetch_add(1, SeqCst);
        if index * SEGMENT >= LIMIT {
            break;
        }
        let primes = sieve(index * SEGMENT, (index + 1) * SEGMENT, base);
        {
            let mut counts = endings.lock().unwrap();
            for p in &primes {
                counts[(p % 10) as usize] += 1;
            }
        }
        SEGMENTS_DONE.fetch_add(1, SeqCst);
        sender.send(Batch { index, primes }).unwrap();
    };
    thread::scope(|scope| (0..WORKERS).for_each(|_| drop(scope.spawn(work))));
    drop(sender);
    let mut batches: Vec<Batch> = Vec::new();
    while let Ok(batch) = receiver.recv() {
        batches.push(batch);
    }
    batches.sort_by_key(|batch| batch.index);
    batches.into_iter().flat_map(|batch| batch.primes).collect()
}

fn widest_gap(primes: &[i64]) -> Gap {
    let mut widest = Gap::default();
    for pair in primes.windows(2) {
        if pair[1] - pair[0] > widest.width {
            widest = Gap { after: pair[0], width: pair[1] - pair[0] };
        }
    }
    widest
}

/// Fills each slot with the number of ways to write twice its position, counted from `first`, as a sum of two primes.
fn goldbach(primes: &[i64], first: i64, ways: &mut [i64], holds: &AtomicBool) {
    if ways.len() > SHARE {
        let middle = ways.len() / 2;
        let (low, high) = ways.split_at_mut(middle);
        join(
            || goldbach(primes, first, low, holds),
            || goldbach(primes, first + middle as i64, high, holds),
        );
        return;
    }
    for (offset, slot) in ways.iter_mut().enumerate() {
        let half = first + offset as i64;
        let smaller = primes.iter().copied().take_while(|p| *p <= half);
        *slot = smaller.filter(|p| primes.binary_search(&(2 * half - p)).is_ok()).count() as i64;
        if *slot == 0 && half >= 2 {
            holds.store(false, SeqCst);
        }
    }
}

fn factor(mut n: i64, primes: &[i64]) -> String {
    let mut parts = Vec::new();
    for &p in primes {
        let mut power = 0;
        while n % p == 0 {
            n /= p;
            power += 1;
        }
        match power {
            0 => {}
            1 => parts.push(p.to_string()),
            _ => parts.push(format!("{p}^{power}")),
        }
    }
    if n > 1 {
        parts.push(n.to_string());
    }
    parts.join(" * ")
}

fn main() {
    let base = small_primes(1000);
    let endings = Mutex::new([0; 10]);
    let primes = all_primes(&base, &endings);
    println!("{} primes below {LIMIT} in {} segments", primes.len(), SEGMENTS_DONE.load(SeqCst));
    for (digit, count) in endings.into_inner().unwrap().into_iter().enumerate() {
        if count > 0 {
            println!("  ending in {digit}: {count:>5}");
        }
    }

    let (gap, close) = join(
        || widest_gap(&primes),
        || primes.windows(2).filter(|pair| pair[1] - pair[0] == 2).count(),
    );
    let sum: i64 = primes.iter().sum();
    println!(
        "sum {sum}, {close} pairs two apart, widest Gap {{ after: {}, width: {} }}",
        gap.after, gap.width
    );

    let mut ways = vec![0; 1000];
    let holds = AtomicBool::new(true);
    goldbach(&primes, 0, &mut ways, &holds);
    println!(
        "Goldbach holds below 2000: {}; 100 has {} sums, 1890 has {}",
        holds.load(SeqCst),
        ways[50],
        ways[945]
    );

    let shared = Arc::new(primes);
    let (sender, receiver) = channel();
    let mut handles = Vec::new();
    for n in [600_851_475_143, 4_294_967_297, 999_999_999_989, 963_761_198_400] {
        let (table, results) = (shared.clone(), sender.clone());
        handles.push(thread::spawn(move || results.send((n, factor(n, &table))).unwrap()));
    }
    drop(sender);
    let factored: BTreeMap<i64, String> = receiver.iter().collect();
    for handle in handles {
        handle.join().unwrap();
    }
    for (n, factors) in factored {
        println!("{n:>12} = {factors}");
    }
    println!("owners of the table: {}", Arc::strong_count(&shared));
}
