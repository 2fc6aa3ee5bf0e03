//! A fight: the order of turns, hit points and conditions.

mod combatant;
mod encounter;
mod order;
#[cfg(test)]
mod tests;

pub use combatant::{Combatant, FightError, HitPoints, MAX_COMBATANTS, Wound};
pub use encounter::{Actor, Encounter};
pub use order::Fight;
