//! Talking to Discord, whatever the command.

mod delivery;
mod gateway;
mod labels;
mod messages;
mod user_install;
