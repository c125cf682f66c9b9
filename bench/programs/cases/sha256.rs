//! `tests/cases/programs/sha256.osr` in Rust.

// The loops are those of the Osier program.
#![allow(clippy::needless_range_loop)]

const ROUND_KEYS: [u32; 64] = [
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2,
];

const INITIAL: [u32; 8] = [
    0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19,
];

trait Digest {
    fn new() -> Self;
    fn update(&mut self, data: &[u8]);
    fn finish(self) -> Vec<u8>;
}

struct Sha256 {
    state: [u32; 8],
    block: [u8; 64],
    used: usize,
    total: u64,
}

impl Sha256 {
    fn compress(&mut self) {
        let mut w = [0u32; 64];
        for (i, b) in self.block.chunks(4).enumerate() {
            w[i] = u32::from_be_bytes([b[0], b[1], b[2], b[3]]);
        }
        for i in 16..64 {
            let s0 = w[i - 15].rotate_right(7) ^ w[i - 15].rotate_right(18) ^ (w[i - 15] >> 3);
            let s1 = w[i - 2].rotate_right(17) ^ w[i - 2].rotate_right(19) ^ (w[i - 2] >> 10);
            w[i] = w[i - 16].wrapping_add(s0).wrapping_add(w[i - 7]).wrapping_add(s1);
        }
        let mut v = self.state;
        for i in 0..64 {
            let [a, b, c, d, e, f, g, h] = v;
            let s1 = e.rotate_right(6) ^ e.rotate_right(11) ^ e.rotate_right(25);
            let choice = (e & f) ^ (!e & g);
            let t1 = h
                .wrapping_add(s1)
                .wrapping_add(choice)
                .wrapping_add(ROUND_KEYS[i])
                .wrapping_add(w[i]);
            let s0 = a.rotate_right(2) ^ a.rotate_right(13) ^ a.rotate_right(22);
            let majority = (a & b) ^ (a & c) ^ (b & c);
            v = [t1.wrapping_add(s0).wrapping_add(majority), a, b, c, d.wrapping_add(t1), e, f, g];
        }
        for i in 0..8 {
            self.state[i] = self.state[i].wrapping_add(v[i]);
        }
    }
}

impl Digest for Sha256 {
    fn new() -> Sha256 {
        Sha256 { state: INITIAL, block: [0; 64], used: 0, total: 0 }
    }

    fn update(&mut self, mut data: &[u8]) {
        self.total += data.len() as u64;
        while !data.is_empty() {
            let count = data.len().min(64 - self.used);
            self.block[self.used..self.used + count].copy_from_slice(&data[..count]);
            self.used += count;
            data = &data[count..];
            if self.used == 64 {
                self.compress();
                self.used = 0;
            }
        }
    }

    fn finish(mut self) -> Vec<u8> {
        let bits = self.total * 8;
        self.update(&[0x80]);
        while self.used != 56 {
            self.update(&[0]);
        }
        self.update(&bits.to_be_bytes());
        let mut digest = Vec::with_capacity(32);
        for word in self.state {
            for shift in [24, 16, 8, 0] {
                digest.push((word >> shift) as u8);
            }
        }
        digest
    }
}

struct Crc32 {
    table: [u32; 256],
    value: u32,
}

impl Digest for Crc32 {
    fn new() -> Crc32 {
        let mut table = [0u32; 256];
        for (i, slot) in table.iter_mut().enumerate() {
            let mut c = i as u32;
            for _ in 0..8 {
                c = if c & 1 == 1 { 0xedb8_8320 ^ (c >> 1) } else { c >> 1 };
            }
            *slot = c;
        }
        Crc32 { table, value: u32::MAX }
    }

    fn update(&mut self, data: &[u8]) {
        for byte in data {
            let index = (self.value as u8) ^ byte;
            self.value = self.table[index as usize] ^ (self.value >> 8);
        }
    }

    fn finish(self) -> Vec<u8> {
        (!self.value).to_be_bytes().to_vec()
    }
}

fn digest<D: Digest>(parts: &[&[u8]]) -> Vec<u8> {
    let mut hasher = D::new();
    for part in parts {
        hasher.update(part);
    }
    hasher.finish()
}

fn hmac(key: &[u8], message: &[u8]) -> Vec<u8> {
    let mut padded = if key.len() > 64 { digest::<Sha256>(&[key]) } else { key.to_vec() };
    padded.resize(64, 0);
    let masked = |mask: u8| padded.iter().map(|b| b ^ mask).collect::<Vec<u8>>();
    let inner = digest::<Sha256>(&[masked(0x36).as_slice(), message]);
    digest::<Sha256>(&[masked(0x5c).as_slice(), inner.as_slice()])
}

fn hex(bytes: &[u8]) -> String {
    let mut text = String::new();
    for byte in bytes {
        text.push_str(&format!("{byte:02x}"));
    }
    text
}

fn report(label: &str, actual: &[u8], published: &str) {
    let text = hex(actual);
    let verdict = if text == published { "ok" } else { "WRONG" };
    println!("{label:<12} {text} {verdict}");
}

fn main() {
    let abc = "abc".as_bytes();
    let long = "abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq".as_bytes();
    report(
        "sha empty",
        &digest::<Sha256>(&[]),
        "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855",
    );
    report(
        "sha abc",
        &digest::<Sha256>(&[abc]),
        "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad",
    );
    report(
        "sha 448 bit",
        &digest::<Sha256>(&[long]),
        "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1",
    );

    let mut million = Sha256::new();
    let chunk = vec![b'a'; 1000];
    for _ in 0..1000 {
        million.update(&chunk);
    }
    report(
        "sha million",
        &million.finish(),
        "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0",
    );

    let mac = hmac(b"Jefe", b"what do ya want for nothing?");
    report("hmac Jefe", &mac, "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843");
    report("crc empty", &digest::<Crc32>(&[]), "00000000");
    report("crc abc", &digest::<Crc32>(&[abc]), "352441c2");
    report("crc digits", &digest::<Crc32>(&["123456789".as_bytes()]), "cbf43926");

    let data: Vec<u8> = (0..200).map(|i: i64| (i * i + 7) as u8).collect();
    let whole = digest::<Sha256>(&[data.as_slice()]);
    let agreeing = (0..=data.len())
        .filter(|&cut| digest::<Sha256>(&[&data[..cut], &data[cut..]]) == whole)
        .count();
    println!("{agreeing} splits agree on {}", hex(&whole[..8]));
}
