//! zlib's format (RFC 1950 and 1951) for pictures of flat colour, in which a pixel is most often
//! the one before it or the one above.
//!
//! It looks for no other match. zlib-rs, which does, took a sixth of the bot's time under load, and
//! fdeflate's one fixed code suits true colour only.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

const MIN_MATCH: usize = 4;
const MAX_MATCH: usize = 258;
const END: usize = 256;
const SYMBOLS: usize = 286;

/// The distances that start at [`FAR`] and have this symbol hold a row's length.
const FAR_SYMBOL: usize = 19;
const FAR: usize = 769;
const FAR_BITS: u32 = 8;

/// A byte or a match's length, and the bits that follow its code.
struct Token {
    symbol: u16,
    rest: u16,
    rest_bits: u8,
}

/// Compresses rows of `ROW` bytes.
pub fn zlib<const ROW: usize>(data: &[u8]) -> Vec<u8> {
    const { assert!(ROW >= FAR && ROW < FAR + (1 << FAR_BITS)) };

    let tokens = tokens(data, ROW);
    let lengths = code_lengths(&tokens);
    let mut out = Bits { bytes: vec![0x78, 0x01], pending: 0, count: 0 };
    // The last block, with codes of its own, and how many lengths of each kind it lists.
    for (value, bits) in [(1, 1), (2, 2), (SYMBOLS - 257, 5), (FAR_SYMBOL, 5), (15, 4)] {
        out.put(value as u64, bits);
    }
    // Each of those lengths is written as it is, in four bits.
    (0..19).for_each(|place| out.put(if place < 3 { 0 } else { 4 }, 3));
    let distances = (0..=FAR_SYMBOL).map(|symbol| u8::from(symbol % FAR_SYMBOL == 0));
    lengths
        .into_iter()
        .chain(distances)
        .for_each(|length| out.put((length.reverse_bits() >> 4).into(), 4));

    let codes = codes(&lengths);
    for Token { symbol, rest, rest_bits } in tokens {
        let (code, length) = (codes[usize::from(symbol)], lengths[usize::from(symbol)]);
        out.put(u64::from(code) | u64::from(rest) << length, (length + rest_bits).into());
    }
    let Bits { mut bytes, pending, count } = out;
    bytes.extend(&pending.to_le_bytes()[..count.div_ceil(8) as usize]);
    bytes.extend(simd_adler32::adler32(&data).to_be_bytes());
    bytes
}

fn tokens(data: &[u8], row: usize) -> Vec<Token> {
    let plain = |symbol: usize| Token { symbol: symbol as u16, rest: 0, rest_bits: 0 };
    let (mut tokens, mut at) = (Vec::with_capacity(data.len() / 16), 0);
    while at < data.len() {
        let ahead = &data[at..data.len().min(at + MAX_MATCH)];
        // Most bytes of a text match nothing, and four of them show it.
        let may_match = |distance| {
            at >= distance
                && data[at - distance..].first_chunk::<MIN_MATCH>() == ahead.first_chunk()
        };
        let matched = |distance| {
            if may_match(distance) { shared_length(&data[at - distance..], ahead) } else { 0 }
        };
        let run = matched(1);
        // A match from above takes a byte more to write.
        let above = if run < MAX_MATCH { matched(row).saturating_sub(1) } else { 0 };
        if run.max(above) < MIN_MATCH {
            tokens.push(plain(ahead[0].into()));
            at += 1;
            continue;
        }
        let (length, distance, distance_bits) = match above > run {
            true => (above + 1, 1 | (row - FAR) << 1, 1 + FAR_BITS),
            false => (run, 0, 1),
        };
        // Lengths come in sets of four symbols, each set with one more bit after its symbol.
        let extra_bits = if length == MAX_MATCH { 0 } else { (length - 3).max(4).ilog2() - 2 };
        let symbol =
            (257 + 4 * extra_bits as usize + ((length - 3) >> extra_bits)).min(SYMBOLS - 1);
        let rest = (length - 3) & ((1 << extra_bits) - 1) | distance << extra_bits;
        tokens.push(Token {
            rest: rest as u16,
            rest_bits: (extra_bits + distance_bits) as u8,
            ..plain(symbol)
        });
        at += length;
    }
    tokens.push(plain(END));
    tokens
}

/// How far `ahead` goes on as `behind`, which is no shorter.
#[inline]
fn shared_length(behind: &[u8], ahead: &[u8]) -> usize {
    let (words, _) = ahead.as_chunks::<16>();
    for (at, (word, other)) in words.iter().zip(behind.as_chunks().0).enumerate() {
        let difference = u128::from_le_bytes(*word) ^ u128::from_le_bytes(*other);
        if difference != 0 {
            return 16 * at + difference.trailing_zeros() as usize / 8;
        }
    }
    let whole = 16 * words.len();
    whole + ahead[whole..].iter().zip(&behind[whole..]).take_while(|(a, b)| a == b).count()
}

/// Those of a Huffman code. Each count is raised a little: a code longer than the 15 bits allowed
/// takes a symbol rarer than 1 in 2,584, the 18th Fibonacci number.
fn code_lengths(tokens: &[Token]) -> [u8; SYMBOLS] {
    let mut counts = [0; SYMBOLS];
    tokens.iter().for_each(|token| counts[usize::from(token.symbol)] += 1);
    let used = counts.into_iter().zip(0..).filter(|&(count, _)| count > 0);
    let mut trees: BinaryHeap<_> =
        used.map(|(count, symbol)| Reverse((count + tokens.len() / 2_000, symbol))).collect();
    let mut parents = vec![None; SYMBOLS];
    while let (Some(Reverse(one)), Some(Reverse(other))) = (trees.pop(), trees.pop()) {
        let joined = parents.len();
        (parents[one.1], parents[other.1]) = (Some(joined), Some(joined));
        parents.push(None);
        trees.push(Reverse((one.0 + other.0, joined)));
    }
    std::array::from_fn(|symbol| {
        std::iter::successors(parents[symbol], |&node| parents[node]).count() as u8
    })
}

/// The codes that the format gives these lengths, with their bits in the order of writing.
fn codes(lengths: &[u8; SYMBOLS]) -> [u16; SYMBOLS] {
    let (mut codes, mut next) = ([0; SYMBOLS], 0_u32);
    for length in 1..=15 {
        for symbol in (0..SYMBOLS).filter(|&symbol| lengths[symbol] == length) {
            codes[symbol] = (next.reverse_bits() >> (32 - length)) as u16;
            next += 1;
        }
        next <<= 1;
    }
    codes
}

struct Bits {
    bytes: Vec<u8>,
    pending: u64,
    count: u32,
}

impl Bits {
    /// Adds up to 32.
    fn put(&mut self, value: u64, bits: u32) {
        self.pending |= value << self.count;
        self.count += bits;
        if self.count >= 32 {
            self.bytes.extend((self.pending as u32).to_le_bytes());
            (self.pending, self.count) = (self.pending >> 32, self.count - 32);
        }
    }
}
