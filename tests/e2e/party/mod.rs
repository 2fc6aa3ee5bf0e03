//! Characters, fights, the hoard and luck.

mod characters;
mod fights;
mod hoard;
mod luck;
