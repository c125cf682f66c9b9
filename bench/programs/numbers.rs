//! Writes integers and floats as text and reads them back.
use std::fmt::Write;

fn next_random(state: &mut u64) -> u64 {
    *state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
    *state >> 33
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let rounds: i64 = std::env::args().nth(1).unwrap().parse()?;
    let (mut state, mut whole_sum, mut float_sum) = (1, 0, 0.0);
    let mut text = String::new();
    for _ in 0..rounds {
        text.clear();
        for _ in 0..1000 {
            let whole = (next_random(&mut state) >> (state >> 60)) as i64 - 50_000;
            let float = next_random(&mut state) as f64 / 7001.0;
            writeln!(text, "{whole} {float:.3} {float}")?;
        }
        for line in text.lines() {
            let mut fields = line.split(' ');
            whole_sum += fields.next().unwrap().parse::<i64>()?;
            for field in fields {
                float_sum += field.parse::<f64>()?;
            }
        }
    }
    println!("{whole_sum} {float_sum:.6}");
    Ok(())
}
