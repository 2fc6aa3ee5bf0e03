//! The table that a grid of cells makes, whichever format it came from.

mod cells;
mod column;
mod digits;
mod doubt;
mod entries;
mod gather;
mod header;
mod layout;
mod marked;
mod recast;
mod role;
mod table;

pub use self::cells::{Context, Grid, Header, Line, MAX_LINES, SAMPLE, add_cell};
pub use self::gather::Grids;
pub use self::header::{LEAST_ALONE, is_headed, is_label, kept_as_row};
pub use self::role::Role;
