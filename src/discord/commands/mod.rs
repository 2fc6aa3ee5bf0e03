//! The slash commands. Each is a short function whose doc comment is what Discord shows.

mod general;

use super::{Bot, Never};

pub fn all() -> Vec<poise::Command<Bot, Never>> {
    vec![general::settings(), general::help()]
}
