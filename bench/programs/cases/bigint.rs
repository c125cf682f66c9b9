//! `tests/cases/programs/bigint.osr` in Rust.

use std::cmp::Ordering;
use std::error::Error;
use std::fmt;
use std::ops::{Add, Div, Mul, Neg, Rem, Sub};

const BASE: i64 = 1_000_000_000;

/// Limbs run from the least significant. Zero has none and is never negative.
#[derive(Clone, PartialEq, Eq)]
struct Big {
    negative: bool,
    limbs: Vec<u32>,
}

impl Big {
    fn new(negative: bool, mut limbs: Vec<u32>) -> Big {
        while let Some(0) = limbs.last() {
            limbs.pop();
        }
        Big { negative: negative && !limbs.is_empty(), limbs }
    }

    fn parse(text: &str) -> Result<Big, Box<dyn Error>> {
        let digits = text.strip_prefix("-").unwrap_or(text);
        if digits.is_empty() || !digits.bytes().all(|b| b.is_ascii_digit()) {
            return Err(format!("'{text}' is not an integer").into());
        }
        let mut limbs = Vec::new();
        let mut end = digits.len();
        while end > 0 {
            let start = end.saturating_sub(9);
            limbs.push(digits[start..end].parse::<u32>()?);
            end = start;
        }
        Ok(Big::new(digits.len() < text.len(), limbs))
    }

    fn limb(&self, index: usize) -> i64 {
        self.limbs.get(index).map_or(0, |limb| *limb as i64)
    }

    fn cmp_magnitude(&self, other: &Big) -> Ordering {
        if self.limbs.len() != other.limbs.len() {
            return self.limbs.len().cmp(&other.limbs.len());
        }
        for i in (0..self.limbs.len()).rev() {
            match self.limbs[i].cmp(&other.limbs[i]) {
                Ordering::Equal => {}
                unequal => return unequal,
            }
        }
        Ordering::Equal
    }

    /// Short division, by a positive number of at most 32 bits.
    fn divide(&self, other: &Big) -> (Big, i64) {
        assert!(!other.negative && other.limbs.len() <= 2);
        let divisor = (other.limb(1) * BASE + other.limb(0)) as u32;
        let mut limbs = self.limbs.clone();
        let mut rest: i64 = 0;
        for limb in limbs.iter_mut().rev() {
            let current = rest * BASE + *limb as i64;
            *limb = (current / divisor as i64) as u32;
            rest = current % divisor as i64;
        }
        (Big::new(self.negative, limbs), if self.negative { -rest } else { rest })
    }

    fn pow(&self, exponent: i64) -> Big {
        if exponent == 0 {
            return Big::from(1);
        }
        let half = self.pow(exponent / 2);
        let square = &half * &half;
        if exponent % 2 == 1 { &square * self } else { square }
    }
}

impl From<i64> for Big {
    fn from(value: i64) -> Big {
        let limbs = [value % BASE, value / BASE % BASE, value / BASE / BASE];
        Big::new(value < 0, limbs.iter().map(|limb| limb.unsigned_abs() as u32).collect())
    }
}

impl PartialOrd for Big {
    fn partial_cmp(&self, other: &Big) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Big {
    fn cmp(&self, other: &Big) -> Ordering {
        match (self.negative, other.negative) {
            (false, false) => self.cmp_magnitude(other),
            (true, true) => self.cmp_magnitude(other).reverse(),
            (true, false) => Ordering::Less,
            (false, true) => Ordering::Greater,
        }
    }
}

impl Neg for &Big {
    type Output = Big;
    fn neg(self) -> Big {
        Big::new(!self.negative, self.limbs.clone())
    }
}

impl Add for &Big {
    type Output = Big;
    fn add(self, other: &Big) -> Big {
        let (large, small) =
            if self.cmp_magnitude(other) == Ordering::Less { (other, self) } else { (self, other) };
        let sign: i64 = if self.negative == other.negative { 1 } else { -1 };
        let mut limbs = Vec::with_capacity(large.limbs.len() + 1);
        let mut carry: i64 = 0;
        for i in 0..=large.limbs.len() {
            let sum = large.limb(i) + sign * small.limb(i) + carry;
            limbs.push(sum.rem_euclid(BASE) as u32);
            carry = sum.div_euclid(BASE);
        }
        Big::new(large.negative, limbs)
    }
}

impl Sub for &Big {
    type Output = Big;
    fn sub(self, other: &Big) -> Big {
        self + &-other
    }
}

impl Mul for &Big {
    type Output = Big;
    fn mul(self, other: &Big) -> Big {
        let mut limbs = vec![0u32; self.limbs.len() + other.limbs.len()];
        for i in 0..self.limbs.len() {
            let mut carry: i64 = 0;
            for j in 0..=other.limbs.len() {
                let sum = limbs[i + j] as i64 + self.limb(i) * other.limb(j) + carry;
                limbs[i + j] = (sum % BASE) as u32;
                carry = sum / BASE;
            }
        }
        Big::new(self.negative != other.negative, limbs)
    }
}

impl Div for &Big {
    type Output = Big;
    fn div(self, other: &Big) -> Big {
        self.divide(other).0
    }
}

impl Rem for &Big {
    type Output = i64;
    fn rem(self, other: &Big) -> i64 {
        self.divide(other).1
    }
}

impl fmt::Display for Big {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut out = String::new();
        let [lower @ .., top] = self.limbs.as_slice() else {
            return formatter.pad("0");
        };
        if self.negative {
            out.push('-');
        }
        out.push_str(&top.to_string());
        for limb in lower.iter().rev() {
            out.push_str(&format!("{limb:09}"));
        }
        formatter.pad(&out)
    }
}

fn factorial(n: i64) -> Big {
    (2..=n).fold(Big::from(1), |product, k| &product * &Big::from(k))
}

/// Returns F(n) and F(n + 1) by doubling.
fn fibonacci(n: i64) -> (Big, Big) {
    if n == 0 {
        return (Big::from(0), Big::from(1));
    }
    let (a, b) = fibonacci(n / 2);
    let even = &a * &(&(&b + &b) - &a);
    let odd = &(&a * &a) + &(&b * &b);
    if n % 2 == 0 {
        return (even, odd);
    }
    let next = &even + &odd;
    (odd, next)
}

fn describe(label: &str, number: &Big) {
    let digits = number.to_string();
    let length = digits.len();
    let sum: i64 = digits.bytes().map(|b| (b - b'0') as i64).sum();
    let brief = if length <= 33 {
        digits
    } else {
        format!("{}...{}", &digits[..15], &digits[length - 15..])
    };
    println!("{label:<9}{brief:>34}{length:>6} digits, sum {sum}");
}

fn main() -> Result<(), Box<dyn Error>> {
    for n in [0, 20, 30, 100, 1000] {
        describe(&format!("{n}!"), &factorial(n));
    }
    for n in [0, 93, 1000, 10_000] {
        describe(&format!("F({n})"), &fibonacci(n).0);
    }
    let mersenne = &Big::from(2).pow(521) - &Big::from(1);
    describe("2^521-1", &mersenne);
    println!("mod 1000000007 = {}", &mersenne % &Big::from(1_000_000_007));

    let mut choose = Big::from(1);
    for k in 1..=50 {
        choose = &(&choose * &Big::from(50 + k)) / &Big::from(k);
    }
    println!(
        "C(100, 50) = {choose}, agrees: {}",
        &choose * &factorial(50).pow(2) == factorial(100)
    );

    let a = Big::parse("-123456789012345678901234567890")?;
    let b = Big::parse("1000000000000000000")?;
    println!("a < b: {}", a < b);
    let mut values = vec![&a + &b, &a * &b, &b - &a, &a - &a.clone(), -&b, Big::from(i64::MIN)];
    values.sort();
    for value in values {
        println!("{value:>50}");
    }
    if let Err(error) = Big::parse("12x") {
        println!("{error}");
    }
    Ok(())
}
