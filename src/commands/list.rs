//! The one list of features.

use super::{book, character, forget, hoard, init, luck, roll, settings, tables};
use crate::app::{Feature, Topic};

pub static FEATURES: &[Feature] = &[
    book::FEATURE,
    roll::FEATURE,
    tables::FEATURE,
    character::FEATURE,
    init::FEATURE,
    hoard::FEATURE,
    luck::FEATURE,
    settings::FEATURE,
    forget::FEATURE,
];

/// In the order of `/help`'s front page.
pub fn topics() -> impl Iterator<Item = &'static Topic> + Clone {
    FEATURES.iter().flat_map(|feature| feature.topics)
}
