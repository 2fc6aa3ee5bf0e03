//! Characters, fights, the hoard and luck.

mod campaigns;
mod characters;
mod evening;
mod fights;
mod hoard;
mod luck;
mod prospects;
