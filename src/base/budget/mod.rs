//! Work and memory, counted as they are spent.
//!
//! Whatever loops calls [`spend`]. The count belongs to the thread, as tokio's own does, so that
//! even a `FromStr` can add to it. Work that passes its budget is unwound to [`Budget::run`], so
//! no half-made result can be returned or cached. Outside any budget, spending does nothing.

mod allowance;
mod memo;
mod memory;
mod meter;
mod priority;

pub use allowance::Allowance;
pub use memo::Memo;
pub use memory::{CountingAllocator, return_freed_memory};
pub use meter::{Budget, Spent, is_trial, spend, unmetered};
pub use priority::give_way;
