//! The chances of a roll's totals: a low strip under a roll, and a full chart for the odds.

mod bars;
mod full;
mod overlaid;
mod strip;

pub use full::{Distribution, Series};
pub use overlaid::{View, overlaid};
pub use strip::{Panel, Strip};
