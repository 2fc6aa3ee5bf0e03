//! What the manual and `/help` say is true, and their examples run.

mod evening;
mod examples;
mod help;
mod pages;
