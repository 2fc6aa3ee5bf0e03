//! A fight: the order of turns, hit points and conditions.

mod combatant;
mod order;
#[cfg(test)]
mod tests;

pub use combatant::{Combatant, FightError, HitPoints, Wound};
pub use order::Fight;
