//! The running count, and the end of work that passes its budget.

use std::any::Any;
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use super::memory;

/// What one piece of work may spend.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    /// A step is about a nanosecond, and the same work takes as many on every machine.
    pub steps: u64,
    /// What it may have allocated at once.
    pub bytes: usize,
    /// Whether work that passes it will be run again with more.
    pub is_trial: bool,
}

/// What work ran out of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spent {
    Steps,
    Memory,
}

thread_local! {
    static LEFT: Cell<Budget> = const { Cell::new(Budget::UNLIMITED) };
}

impl Budget {
    pub const UNLIMITED: Self = Self { steps: u64::MAX, bytes: usize::MAX, is_trial: false };

    /// The result of `work` unless it spends more than this, and the steps that it took.
    pub fn run<T>(self, work: impl FnOnce() -> T) -> (Result<T, Spent>, u64) {
        memory::forget_held();
        let outer = LEFT.replace(self);
        let outcome = catch_unwind(AssertUnwindSafe(work));
        let steps = self.steps - LEFT.replace(outer).steps;
        let spent =
            |cause: Box<dyn Any + Send>| *cause.downcast().unwrap_or_else(|it| resume_unwind(it));
        (outcome.map_err(spent), steps)
    }
}

/// Counts steps that are about to be taken, and ends the work if it is past its budget.
#[inline]
pub fn spend(steps: usize) {
    let left = LEFT.get();
    let Some(steps) = left.steps.checked_sub(steps as u64) else { stop(Spent::Steps) };
    LEFT.set(Budget { steps, ..left });
    if memory::held() > left.bytes {
        stop(Spent::Memory);
    }
}

/// Does work that may be slow but must not be refused. It counts only against a trial.
pub fn unmetered<T>(work: impl FnOnce() -> T) -> T {
    let left = LEFT.get();
    if left.is_trial {
        return work();
    }
    LEFT.set(Budget { steps: u64::MAX, ..left });
    let outcome = catch_unwind(AssertUnwindSafe(work));
    LEFT.set(left);
    outcome.unwrap_or_else(|cause| resume_unwind(cause))
}

/// Whether this thread's work is on a trial.
pub fn is_trial() -> bool {
    LEFT.get().is_trial
}

/// What work may keep of one kind of thing that it could make again.
pub fn spare_bytes() -> usize {
    LEFT.get().bytes / 8
}

/// Unlike a panic, this calls no hook and so logs nothing.
#[cold]
fn stop(spent: Spent) -> ! {
    resume_unwind(Box::new(spent))
}

#[cfg(test)]
mod tests {
    use super::*;

    const SMALL: Budget = Budget { steps: 100, bytes: 1 << 20, is_trial: false };

    #[test]
    fn work_stops_one_step_past_its_budget() {
        assert_eq!(SMALL.run(|| (0..100).for_each(|_| spend(1))), (Ok(()), 100));
        assert_eq!(SMALL.run(|| (0..101).for_each(|_| spend(1))), (Err(Spent::Steps), 100));
        assert_eq!(SMALL.run(|| unmetered(|| spend(101))), (Ok(()), 0));
        let trial = Budget { is_trial: true, ..SMALL };
        assert_eq!(trial.run(|| unmetered(|| spend(101))).0, Err(Spent::Steps));
    }

    #[test]
    fn memory_counts_only_while_it_is_held() {
        let block = || {
            let block = std::hint::black_box(vec![0_u8; 600_000]);
            spend(0);
            block
        };
        assert_eq!(SMALL.run(|| (0..9).map(|_| block().len()).sum::<usize>()).0, Ok(5_400_000));
        assert_eq!(SMALL.run(|| [block(), block()]).0.err(), Some(Spent::Memory));
    }

    #[test]
    #[should_panic(expected = "a real fault")]
    fn a_panic_is_not_taken_for_a_spent_budget() {
        let _ = SMALL.run(|| panic!("a real fault"));
    }
}
