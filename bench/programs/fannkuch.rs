//! Counts the prefix reversals that bring 0 to the front, for every permutation.

fn flips(stack: &mut [usize]) -> usize {
    let mut count = 0;
    while stack[0] != 0 {
        let top = stack[0];
        stack[..=top].reverse();
        count += 1;
    }
    count
}

/// Steps to the next permutation in lexicographic order, if there is one.
fn advance(items: &mut [usize]) -> bool {
    let Some(i) = (1..items.len()).rfind(|&i| items[i - 1] < items[i]) else { return false };
    let j = (i..items.len()).rfind(|&j| items[j] > items[i - 1]).unwrap();
    items.swap(i - 1, j);
    items[i..].reverse();
    true
}

fn main() {
    let size: usize = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut items: Vec<usize> = (0..size).collect();
    let mut stack = items.clone();
    let (mut total, mut most) = (0, 0);
    while advance(&mut items) {
        stack.copy_from_slice(&items);
        let count = flips(&mut stack);
        total += count;
        most = count.max(most);
    }
    println!("{total} {most}");
}
