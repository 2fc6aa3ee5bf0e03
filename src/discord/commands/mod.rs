//! The slash commands. Each is a short function whose doc comment is what Discord shows.

mod book;
mod choices;
mod dice;
mod general;
mod pm;
mod pm_files;

use super::{Bot, Never};

pub fn all() -> Vec<poise::Command<Bot, Never>> {
    vec![
        book::book(),
        dice::roll(),
        dice::odds(),
        dice::macros(),
        pm::pm(),
        general::settings(),
        general::help(),
    ]
}
