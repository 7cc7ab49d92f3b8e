//! BLAKE2b-512 (RFC 7693). A `.ptau` records this hash half-way through, and no library gives or takes that state.

use frumious_formats::ceremony::{Hash, RESPONSE_STATE};

const BLOCK: usize = 128;

const IV: [u64; 8] = [
    0x6a09e667f3bcc908,
    0xbb67ae8584caa73b,
    0x3c6ef372fe94f82b,
    0xa54ff53a5f1d36f1,
    0x510e527fade682d1,
    0x9b05688c2b3e6c1f,
    0x1f83d9abfb41bd6b,
    0x5be0cd19137e2179,
];

/// The order of the message's words in each round, a hexadecimal digit for each.
const SIGMA: [u64; 10] = [
    0x0123456789abcdef,
    0xea489fd61c02b753,
    0xb8c052fdae367194,
    0x7931dcbe265a40f8,
    0x905724afe1bc683d,
    0x2c6a0b834d75fe19,
    0xc51fed4a0763928b,
    0xdb7ec13950f4862a,
    0x6fe9b308c2d714a5,
    0xa2847615fb9e3cd0,
];

/// A hash under way.
#[derive(Clone)]
pub struct Blake2b {
    /// The last block, which waits until it is known not to end the message. Its tail is left over from earlier ones.
    buffer: [u8; BLOCK],
    buffered: usize,
    chain: [u64; 8],
    compressed: u64,
}

impl Default for Blake2b {
    fn default() -> Self {
        let mut chain = IV;
        // No key, no tree, and 64 bytes of digest.
        chain[0] ^= 0x0101_0040;
        Self { buffer: [0; BLOCK], buffered: 0, chain, compressed: 0 }
    }
}

#[inline(always)]
fn mix(v: &mut [u64; 16], [a, b, c, d]: [usize; 4], x: u64, y: u64) {
    v[a] = v[a].wrapping_add(v[b]).wrapping_add(x);
    v[d] = (v[d] ^ v[a]).rotate_right(32);
    v[c] = v[c].wrapping_add(v[d]);
    v[b] = (v[b] ^ v[c]).rotate_right(24);
    v[a] = v[a].wrapping_add(v[b]).wrapping_add(y);
    v[d] = (v[d] ^ v[a]).rotate_right(16);
    v[c] = v[c].wrapping_add(v[d]);
    v[b] = (v[b] ^ v[c]).rotate_right(63);
}

#[inline(never)]
fn compress(chain: &mut [u64; 8], block: &[u8; BLOCK], length: u64, is_last: bool) {
    let [h, i] = [*chain, IV];
    let (counter, flag) = (i[4] ^ length, if is_last { !i[6] } else { i[6] });
    let mut v = [h[0], h[1], h[2], h[3], h[4], h[5], h[6], h[7], i[0], i[1], i[2], i[3], counter, i[5], flag, i[7]];
    for round in 0..12 {
        let order = SIGMA[round % 10];
        let word = |place: u32| u64::from_le_bytes(block.as_chunks().0[(order >> (60 - 4 * place) & 15) as usize]);
        mix(&mut v, [0, 4, 8, 12], word(0), word(1));
        mix(&mut v, [1, 5, 9, 13], word(2), word(3));
        mix(&mut v, [2, 6, 10, 14], word(4), word(5));
        mix(&mut v, [3, 7, 11, 15], word(6), word(7));
        mix(&mut v, [0, 5, 10, 15], word(8), word(9));
        mix(&mut v, [1, 6, 11, 12], word(10), word(11));
        mix(&mut v, [2, 7, 8, 13], word(12), word(13));
        mix(&mut v, [3, 4, 9, 14], word(14), word(15));
    }
    let folded = |k: usize| h[k] ^ v[k] ^ v[k + 8];
    *chain = [folded(0), folded(1), folded(2), folded(3), folded(4), folded(5), folded(6), folded(7)];
}

impl Blake2b {
    /// The hash of some parts, end to end.
    pub fn of(parts: &[&[u8]]) -> Hash {
        let mut hash = Self::default();
        parts.iter().for_each(|part| hash.update(part));
        hash.digest()
    }

    /// Whole blocks go past the buffer, as they must for [`state`](Self::state) to equal snarkjs's.
    pub fn update(&mut self, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            if self.buffered == BLOCK {
                (self.compressed, self.buffered) = (self.compressed.wrapping_add(BLOCK as u64), 0);
                compress(&mut self.chain, &self.buffer, self.compressed, false);
            }
            while let (0, Some((block, rest @ [_, ..]))) = (self.buffered, bytes.split_first_chunk()) {
                (self.compressed, bytes) = (self.compressed.wrapping_add(BLOCK as u64), rest);
                compress(&mut self.chain, block, self.compressed, false);
            }
            let (now, rest) = bytes.split_at(bytes.len().min(BLOCK - self.buffered));
            self.buffer[self.buffered..][..now.len()].copy_from_slice(now);
            (self.buffered, bytes) = (self.buffered + now.len(), rest);
        }
    }

    /// The hash of what has come so far.
    pub fn digest(&self) -> Hash {
        let (mut chain, mut block) = (self.chain, self.buffer);
        block[self.buffered..].fill(0);
        compress(&mut chain, &block, self.compressed.wrapping_add(self.buffered as u64), true);
        std::array::from_fn(|byte| chain[byte / 8].to_le_bytes()[byte % 8])
    }

    /// The buffer, then as words of 64 bits: the chain, the bytes compressed, the bytes buffered, and zero.
    pub fn state(&self) -> [u8; RESPONSE_STATE] {
        let words = self.chain.into_iter().chain([self.compressed, self.buffered as u64, 0]);
        let bytes: Vec<_> = self.buffer.into_iter().chain(words.flat_map(u64::to_le_bytes)).collect();
        bytes.try_into().expect("a block and eleven words")
    }

    /// The reverse of [`state`](Self::state).
    pub fn resume(state: &[u8; RESPONSE_STATE]) -> Option<Self> {
        let (&buffer, words) = state.split_first_chunk()?;
        let word = |index: usize| u64::from_le_bytes(words.as_chunks().0[index]);
        let buffered = usize::try_from(word(9)).ok().filter(|&buffered| buffered <= BLOCK)?;
        Some(Self { buffer, buffered, chain: std::array::from_fn(word), compressed: word(8) })
    }
}
