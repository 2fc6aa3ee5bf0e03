//! Which values of a die a modifier picks out.

use std::fmt;

use super::condition::Condition;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trigger {
    When(Condition),
    /// A bit for each value from 0 to [`Self::MAX_LISTED`].
    Among(u128),
}

impl Trigger {
    pub const MAX_LISTED: i64 = 127;
    pub const EVEN: Self = Self::Among(u128::MAX / 3);
    pub const ODD: Self = Self::Among(!(u128::MAX / 3));

    #[inline]
    pub fn holds(self, value: i64) -> bool {
        match self {
            Self::When(condition) => condition.holds(value),
            Self::Among(bits) => (0..=Self::MAX_LISTED).contains(&value) && bits >> value & 1 == 1,
        }
    }

    /// The values that it picks out, up to the highest that can be listed.
    pub fn listed(self) -> impl Iterator<Item = i64> {
        (0..=Self::MAX_LISTED).filter(move |&value| self.holds(value))
    }

    /// What either picks out among these values, if they can all be listed.
    pub fn or(self, other: Self, (least, most): (i64, i64)) -> Option<Self> {
        let values = self.listed().chain(other.listed()).filter(|it| (least..=most).contains(it));
        let is_lost = |it: Self| {
            least < 0 && (it.holds(least) || it.holds(-1))
                || matches!(it, Self::When(when) if most > Self::MAX_LISTED
                    && (when.holds(most) || when.number > Self::MAX_LISTED))
        };
        (!is_lost(self) && !is_lost(other))
            .then(|| Self::Among(values.fold(0, |bits, value| bits | 1 << value)))
    }
}

impl From<Condition> for Trigger {
    fn from(condition: Condition) -> Self {
        Self::When(condition)
    }
}

impl fmt::Display for Trigger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::When(condition) => condition.fmt(f),
            Self::EVEN => f.write_str("even numbers"),
            Self::ODD => f.write_str("odd numbers"),
            Self::Among(0) => f.write_str("nothing"),
            Self::Among(_) => {
                f.write_str(&Vec::from_iter(self.listed().map(|it| format!("{it}s"))).join(" or "))
            }
        }
    }
}
