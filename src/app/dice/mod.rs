//! `/roll`, `/odds` and `/macro`.

mod charts;
pub mod macros;
mod mistake;
pub mod odds;
pub mod roll;
mod roll_text;
pub mod suggest;

use self::macros::Shelves;
use super::reply::Example;
use super::{Call, Result};
use crate::dice::{Macros, Odds, Script};
use crate::words::percent;

/// Reads dice as this caller means them, and gives their expansion if they name a macro.
///
/// `example` makes the command that a refusal suggests, from dice that work.
async fn read(
    call: &Call,
    dice: &str,
    example: impl FnOnce(&str) -> Example,
) -> Result<(Script, Option<String>)> {
    let (macros, dice) = (macros_for(call, dice).await?, dice.to_owned());
    let parsed = call.quick(move || macros.parse(&dice)).await?;
    parsed.map_err(|error| mistake::refusal(&error).or_example(example(error.suggestion())))
}

/// The caller's macros, unless these dice could not name one and the database can be spared.
async fn macros_for(call: &Call, dice: &str) -> Result<Macros> {
    Ok(if Macros::may_be_in(dice) { Shelves::of(call).await?.macros() } else { Macros::default() })
}

/// A chance that was read from these odds, marked if they are only an estimate.
fn chance_text(chance: f64, odds: &Odds) -> String {
    match odds.samples() {
        None => percent(chance),
        Some(_) if chance > 0.0 && chance < 1.0 => format!("about {}", percent(chance)),
        Some(_) => format!("about {:.0}%", chance * 100.0),
    }
}
