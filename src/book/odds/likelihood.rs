//! A chance that knows how far it can be trusted.

use std::fmt;

use crate::base::words::percent;

/// A computed chance. Its text claims no more than is known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Likelihood {
    pub value: f64,
    pub basis: Basis,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    /// It follows from the rules alone, so 0 is impossible and 1 is certain.
    Rules,
    /// It is exact but for rounding, which may have made it 0 or 1.
    Computed,
    Estimated,
    /// It is what other chances leave, and is smaller than their error.
    Negligible,
}

impl Likelihood {
    pub fn is_exact(self) -> bool {
        matches!(self.basis, Basis::Rules | Basis::Computed)
    }

    /// The value, kept off 0 and 1 unless it is truly there.
    pub fn honest(self) -> f64 {
        match self.basis {
            Basis::Rules => self.value,
            _ => self.value.clamp(f64::MIN_POSITIVE, 1.0 - f64::EPSILON),
        }
    }

    /// The text without any "about".
    pub fn figure(self) -> String {
        if self.basis == Basis::Negligible { "almost none".into() } else { percent(self.honest()) }
    }

    pub fn complement(self) -> Self {
        Self { value: 1.0 - self.value, ..self }
    }
}

impl fmt::Display for Likelihood {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = self.figure();
        let is_a_figure = text.starts_with(|first: char| first.is_ascii_digit());
        write!(f, "{}{text}", if is_a_figure && !self.is_exact() { "about " } else { "" })
    }
}
