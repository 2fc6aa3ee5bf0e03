//! This process's share of the gateway's shards.

use std::str::FromStr;

/// The shards from `first` to `last`, inclusive, out of `total`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shards {
    pub first: u32,
    pub last: u32,
    pub total: u32,
}

impl Shards {
    pub fn all(total: u32) -> Self {
        let total = total.max(1);
        Self { first: 0, last: total - 1, total }
    }

    pub fn count(self) -> usize {
        (self.last - self.first) as usize + 1
    }
}

/// Reads `0-3/16` or `5/16`.
impl FromStr for Shards {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (share, total) = text.split_once('/').ok_or("the total is missing")?;
        let (first, last) = share.split_once('-').unwrap_or((share, share));
        let number = |text: &str| {
            text.trim().parse::<u16>().map(u32::from).or(Err("a part is not a shard's number"))
        };
        let shards = Self { first: number(first)?, last: number(last)?, total: number(total)? };
        if shards.first > shards.last || shards.last >= shards.total {
            return Err("shards count upwards from 0, and the last is below the total");
        }
        Ok(shards)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_must_lie_within_its_total() {
        assert_eq!("0-3/16".parse(), Ok(Shards { first: 0, last: 3, total: 16 }));
        assert_eq!("15/16".parse(), Ok(Shards { first: 15, last: 15, total: 16 }));
        for text in ["0-16/16", "3-1/4", "0/0", "0-3", "a/b"] {
            assert!(text.parse::<Shards>().is_err(), "{text}");
        }
    }
}
