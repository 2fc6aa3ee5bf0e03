//! The real binary with a real database: in a terminal, and against a stand-in Discord.
//!
//! The database is SQLite, or PostgreSQL if `ODDTOME_TEST_POSTGRES` names a server. These are one test program, since each program takes seconds to link.

mod database;
mod delivery;
mod fairness;
mod fixtures;
mod forgetting;
mod gateway;
mod labels;
mod pasting;
#[path = "../standin/mod.rs"]
mod standin;
mod terminal;
mod user_install;

mod book_discord;
mod book_terminal;
mod characters;
mod copying;
mod dice;
mod examples;
mod faults;
mod fights;
mod files;
mod general;
mod hoard;
mod hosting;
mod imports;
mod luck;
mod manual;
mod messages;
mod postgres;
mod released_buttons;
mod released_commands;
mod released_data;
mod replies;
mod shares;
mod startup;
mod tables;
mod uploads;
