//! How large a table, a draw from one and a file of them may be.

/// Rows in a table.
pub const MAX_ROWS: usize = 10_000;
/// Bytes of text in all the rows of a table.
pub const MAX_TABLE_TEXT_BYTES: usize = 2 << 20;
/// Characters in one row's text, or in the default's.
pub const MAX_ROW_CHARACTERS: usize = 4_000;
/// Characters in a table's name.
pub const MAX_NAME_CHARACTERS: usize = 100;
/// Totals of a table's die, counting neighbours that are equally likely as one.
pub const MAX_DIE_STEPS: usize = 2_000;
/// Tables inside one another in a draw, the first included.
pub const MAX_DEPTH: usize = 20;
/// Draws from nested tables in one command.
pub const MAX_NESTED_DRAWS: usize = 1_000;
/// Bytes of text that one draw gives.
pub const MAX_DRAW_TEXT_BYTES: usize = 64 << 10;
/// Bytes of text that all the draws of one command give. Only the terminal's counts can reach it.
pub const MAX_COMMAND_TEXT_BYTES: usize = 256 << 20;
/// Rows tried in one command. Writing out a piece of text counts as ten.
pub const MAX_COMMAND_STEPS: usize = 1_000_000_000;

/// The largest file that is read.
pub const MAX_FILE_BYTES: usize = 8 << 20;
/// The most tables in one file, which is as many as a server may have.
pub const MAX_TABLES_IN_A_FILE: usize = 500;
/// The most columns that are read.
pub const MAX_COLUMNS: usize = 100;
