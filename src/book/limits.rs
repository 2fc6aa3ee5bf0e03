//! How much may be asked of the book.

/// Readings in one run, where each costs one random bit.
pub const MAX_FAIR_READINGS: u64 = 1_000_000_000;
/// Readings in one run, where each costs a whole draw.
pub const MAX_DRAWN_READINGS: u64 = 10_000_000;
/// Objects at the start.
pub const MAX_START: u64 = 1_000_000_000;
/// The highest target, and the count past which a run stops. Every count is exact as an `f64`.
pub const MAX_COUNT: u64 = 1_000_000_000_000_000;
/// A chance that is not 0 or 1 keeps at least 1 in this many away from both.
pub const MAX_ODDS: u128 = 1_000_000_000;
/// Runs in one set of trials.
pub const MAX_RUNS: u64 = 1_000_000;
/// Expected readings over all retries and runs, where each costs one random bit.
pub const MAX_FAIR_WORK: u64 = 10_000_000_000;
/// Expected readings over all retries and runs, where each costs a whole draw.
pub const MAX_DRAWN_WORK: u64 = 100_000_000;
/// Unlucky work is given up at this many times its limit.
pub const MAX_OVERRUN: u64 = 20;
/// Characters in the name of the object.
pub const MAX_OBJECT_NAME: usize = 100;
