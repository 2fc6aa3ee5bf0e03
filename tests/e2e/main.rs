//! The real binary with a real database: in a terminal, and against a stand-in Discord.
//!
//! The database is SQLite, or PostgreSQL if `ODDTOME_TEST_POSTGRES` names a server. These are one
//! test program, since each program takes seconds to link.

mod architecture;
mod book;
mod dice;
mod discord;
mod fairness;
mod hosting;
mod manual;
mod party;
mod postgres;
mod released;
mod replies;
#[path = "../standin/mod.rs"]
mod standin;
mod support;
mod tables;
