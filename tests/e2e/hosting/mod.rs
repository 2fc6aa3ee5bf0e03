//! Running the bot: its start, its faults, its data and its upkeep.

mod copying;
mod faults;
mod forgetting;
mod operating;
mod startup;
