//! The notation from the outside: how text is read, refused and expanded.

mod dialects;
mod forms;
mod games;
mod loops;
mod macros;
mod mistakes;
mod notation;
mod odds;
mod properties;
mod typed;
mod upgrade;

use super::{Effort, Odds, Roll, Script};

#[track_caller]
pub fn roll(text: &str) -> Roll {
    Script::parse(text).unwrap_or_else(|error| panic!("{text}: {error}")).rolls()[0].clone()
}

#[track_caller]
pub fn exact(text: &str) -> Odds {
    Odds::exact(&roll(text).tree, &mut Effort::thorough())
        .unwrap_or_else(|failure| panic!("{text} is not exact: {failure:?}"))
}
