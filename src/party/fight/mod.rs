//! A fight: the order of turns, hit points and conditions.

mod blow;
mod combatant;
mod encounter;
mod order;
pub mod simulation;
mod targets;
#[cfg(test)]
mod tests;

pub use blow::{Blow, Hit};
pub use combatant::{Combatant, FightError, HitPoints, MAX_COMBATANTS, Wound};
pub use encounter::{Acting, Actor, Encounter};
pub use order::Fight;
pub use targets::Targets;
