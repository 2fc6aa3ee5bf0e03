//! Seeds and the generator. Every step from a seed's text to a number is fixed here, so a seed
//! gives the same result on every machine and in every release.

use std::fmt;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use sha2::{Digest, Sha256};

/// Any text, standing for one stream of random numbers.
///
/// ```
/// use oddtome::Seed;
///
/// let seed = Seed::new("the lich's lair");
/// assert_eq!(seed.generator(), seed.generator());
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Seed(String);

impl Seed {
    /// The seed with this text. Letter case and spaces count.
    pub fn new(text: impl Into<String>) -> Self {
        Self(text.into())
    }

    /// A new seed of 65 bits from the operating system, spelled so that it is easy to retype.
    ///
    /// # Panics
    ///
    /// If the operating system has no source of randomness.
    pub fn fresh() -> Self {
        // Crockford's base 32, which has no letter that passes for a digit.
        const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
        let mut bytes = [0; 13];
        getrandom::fill(&mut bytes).expect("the operating system supplies randomness");
        Self(bytes.iter().map(|byte| char::from(ALPHABET[usize::from(byte % 32)])).collect())
    }

    /// The seed's text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The start of this seed's stream: xoshiro256++ with the text's SHA-256 as its state.
    pub fn generator(&self) -> Generator {
        Generator(Xoshiro256PlusPlus::from_seed(Sha256::digest(&self.0).into()))
    }
}

impl fmt::Display for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// A stream of random numbers, made by [`Seed::generator`]. It is not for cryptography.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Generator(Xoshiro256PlusPlus);

impl Generator {
    /// The next 64 bits of the stream.
    #[inline]
    pub fn next_word(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// An exactly uniform number in `0..bound`, by Lemire's multiply-and-reject method.
    ///
    /// `rand` has the same, but reserves the right to change which number a stream gives.
    #[inline]
    pub(crate) fn below(&mut self, bound: u64) -> u64 {
        debug_assert!(bound > 0);
        loop {
            let product = u128::from(self.next_word()) * u128::from(bound);
            let fraction = product as u64;
            // The first test spares nearly every draw the division.
            if fraction >= bound || fraction >= bound.wrapping_neg() % bound {
                return (product >> 64) as u64;
            }
        }
    }

    /// [`Self::below`] for bounds of up to 128 bits.
    #[inline]
    pub(crate) fn below_wide(&mut self, bound: u128) -> u128 {
        if let Ok(narrow) = u64::try_from(bound) {
            return self.below(narrow).into();
        }
        let mask = u128::MAX >> (bound - 1).leading_zeros();
        loop {
            let bits = u128::from(self.next_word()) << 64 | u128::from(self.next_word());
            if bits & mask < bound {
                return bits & mask;
            }
        }
    }

    /// The stream as `rand_distr` takes it.
    pub(crate) fn as_rng(&mut self) -> &mut impl Rng {
        &mut self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::testing::assert_fits;

    /// The expected words come from a separate Python implementation of both algorithms.
    #[test]
    fn a_seed_always_gives_the_same_stream() {
        let mut generator = Seed::new("oddtome").generator();
        let words = [generator.next_word(), generator.next_word()];
        assert_eq!(words, [0xd82b_22d6_00cb_7431, 0xcf39_ac61_146c_9282]);
    }

    #[test]
    fn bounds_that_reject_often_stay_uniform() {
        let mut generator = Seed::new("thirds").generator();
        let mut narrow = [0; 3];
        let mut wide = [0; 3];
        for _ in 0..30_000 {
            narrow[(generator.below(3 << 62) % 3) as usize] += 1;
            wide[(generator.below_wide(3 << 100) >> 100) as usize] += 1;
        }
        assert_fits(narrow.map(|seen| (seen, 1.0 / 3.0)));
        assert_fits(wide.map(|seen| (seen, 1.0 / 3.0)));
    }

    #[test]
    fn fresh_seeds_differ() {
        assert_ne!(Seed::fresh(), Seed::fresh());
    }
}
