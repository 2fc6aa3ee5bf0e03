//! Ways to make another crate's parser spend the budget, and so stop when it has taken too much.

use std::io::{self, Cursor, Read, Seek, SeekFrom};

use crate::budget;

/// Bytes that are handed over a few at a time.
pub struct Metered<'a>(Cursor<&'a [u8]>);

impl<'a> Metered<'a> {
    /// In an archive, so many may unpack to a thousand times as much.
    const MAX_READ: usize = 256;

    pub fn new(bytes: &'a [u8]) -> Self {
        Self(Cursor::new(bytes))
    }
}

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = buffer.len().min(Self::MAX_READ);
        budget::spend(20 * length);
        self.0.read(&mut buffer[..length])
    }
}

impl Seek for Metered<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

/// A skipped field that charges for each struct that serde makes, even from `{}`.
pub struct Charge;

impl Default for Charge {
    fn default() -> Self {
        budget::spend(100);
        Self
    }
}
