//! The table that a grid of cells makes, whichever format it came from.

mod cells;
pub mod column;
pub mod digits;
mod entries;
pub mod header;
mod layout;
pub mod marked;
mod standing;
mod table;
mod unknown;

pub use self::cells::{Context, Grid, Header, Line, MAX_LINES, SAMPLE, add_cell};
pub use self::header::{LEAST_ALONE, is_file_name, is_headed, is_titled_list, is_usual};
pub use super::chances::Role;
