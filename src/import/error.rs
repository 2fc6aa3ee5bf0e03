//! Why a file or pasted text cannot be read.

use std::fmt;

use super::question::Question;
use crate::base::words::grouped;
use crate::table::limits::{MAX_COLUMNS, MAX_FILE_BYTES, MAX_TABLES_IN_A_FILE};
use crate::table::{TableError, limits};

/// A refusal in words for the person who sent the file, with the line where there is one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct ReadError {
    /// The table, in a file that has several.
    table: Option<Box<str>>,
    /// "Line" or "Row", and its number.
    place: Option<(&'static str, usize)>,
    cause: Box<Cause>,
}

impl ReadError {
    /// What is asked, if an answer would let the file be read.
    pub fn question(&self) -> Option<&Question> {
        if let Cause::Question(question) = &*self.cause { Some(question) } else { None }
    }

    /// Gives a question these lines as its preview.
    pub(super) fn showing(self, lines: impl IntoIterator<Item = String>) -> Self {
        self.question().cloned().map_or(self, |question| question.showing(lines).into())
    }

    pub(super) fn within(self, table: String) -> Self {
        Self { table: Some(table.into()), ..self }
    }

    /// For a format whose rows are counted, and not its lines.
    pub(super) fn by_row(self) -> Self {
        Self { place: self.place.map(|(_, number)| ("Row", number)).filter(|it| it.1 > 0), ..self }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(table) = &self.table {
            write!(f, "In {table}: ")?;
        }
        if let Some((unit, number)) = self.place {
            write!(f, "{unit} {number}: ")?;
        }
        self.cause.fmt(f)
    }
}

impl<C: Into<Cause>> From<C> for ReadError {
    fn from(cause: C) -> Self {
        Self { table: None, place: None, cause: Box::new(cause.into()) }
    }
}

/// Ties a failure to a line of the file.
pub trait AtLine<T> {
    fn at(self, line: usize) -> Result<T, ReadError>;
}

impl<T, C: Into<Cause>> AtLine<T> for Result<T, C> {
    fn at(self, line: usize) -> Result<T, ReadError> {
        self.map_err(|cause| cause.into().at(line))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Cause {
    #[error(transparent)]
    Table(#[from] TableError),
    #[error("{}", .0.text)]
    Question(Question),

    #[error(
        "A file may have 8 MiB ({} bytes), and this one has {}. Split it and import the parts.",
        grouped(MAX_FILE_BYTES), grouped(*.0)
    )]
    FileTooLarge(u64),
    #[error(
        "A server may have {MAX_TABLES_IN_A_FILE} tables, and this file has {} or more. Split it.",
        MAX_TABLES_IN_A_FILE + 1
    )]
    TooManyTables,
    #[error("The tables in this file come to more than the 50 MB that a server may hold.")]
    TooMuchInAll,
    #[error(
        "A table may have {} rows, and this one runs to {} lines. Split it.",
        grouped(limits::MAX_ROWS), grouped(*.0)
    )]
    TooManyLines(usize),
    #[error("A table may have {} columns, and this line has more.", MAX_COLUMNS)]
    TooManyColumns,

    #[error("This is {format}, which cannot be imported. {advice}")]
    Unsupported { format: &'static str, advice: &'static str },
    #[error(
        "This is not a text file, nor an xlsx or ods workbook. If it holds text, save it again \
         as UTF-8."
    )]
    NotText,
    #[error("Some letters of the text are damaged. Save the file again as UTF-8.")]
    Encoding,
    #[error("There are no rows to read. Write one a line, such as “1-3 Goblin” or “25%, Potion”.")]
    NoRows,
    #[error("The rows have chances but no text. Give each a result, such as “25%, Potion”.")]
    NoText,
    #[error("This looks like a stat block. A random table has a row for each result.")]
    StatBlock,
    #[error("This is a character sheet, and no table. The command “character import” reads it.")]
    Character,
    #[error("The page has no table or numbered list. Copy the rows, and paste them into /pm edit.")]
    NoTableInPage,
    #[error("The workbook cannot be read: {0}. Save it again, or save the sheet as CSV (UTF-8).")]
    Workbook(String),
    #[error("Unpacked, this file would pass the limit of {0}. Split it and import the parts.")]
    Expands(&'static str),

    #[error("A quotation mark opens a cell and none closes it. Write it like \"Dwarf, hill\".")]
    UnclosedQuote,
    #[error(
        "This row has more cells than the others, so its chance is unclear. Put a cell that \
         holds “{0}” in quotes, like \"12{0}5\"."
    )]
    ExtraCells(char),
    #[error("There is no column “{typed}”. The columns are {known}.")]
    NoSuchColumn { typed: String, known: String },
    #[error("The column option picks among a table's columns, and this file has none. Omit it.")]
    NoColumns,
    #[error(
        "“{0}” is a date: a spreadsheet has probably changed a range such as 1-3 or a fraction \
         such as 1/3. Format the column as text and type it again, or write 1 to 3 or 1 in 3."
    )]
    Date(String),
    #[error("“{0}” has no roll, though other rows do. Give it one, such as 7 or 7-9.")]
    MissingRoll(String),
    #[error("“{0}” has no percentage, though other rows do. Give it one, such as 25.")]
    MissingPercentage(String),
    #[error("{0} could be a decimal or have a thousands separator. Write it like 1500 or 1.5.")]
    ThousandsOrDecimal(String),
    #[error("“{value}” is not a value of the setting {setting}. It takes {values}.")]
    UnknownSetting { setting: &'static str, value: String, values: &'static str },

    #[error("The JSON cannot be read: {0}. Export the file again, or mend that line.")]
    Json(String),
    #[error("The YAML cannot be read: {0}. Export the file again, or mend that line.")]
    Yaml(String),
    #[error(
        "No table was found in this file. Write one as a list, like [\"Rope\", \"Lamp\"], or by \
         its rolls, like {{\"1-3\": \"Rope\", \"4\": \"Lamp\"}}."
    )]
    NoTableInData,
    #[error("This file is in version {0} of the format, and only 1 can be read. Update the bot.")]
    NewerVersion(u64),
    #[error("The result “{0}” has a range that is not two rising whole numbers, like [1, 4].")]
    FoundryRange(String),
    #[error(
        "Roll20 lines look like “!import-table --Loot --show” and \
         “!import-table-item --Loot --Potion --3 --”, and this one does not."
    )]
    Roll20Line,

    #[error("The table needs a name. Give one with the table option, such as loot.")]
    Nameless,
    #[error("“{typed}” picks no table. Give numbers from 1 to {last}, such as 1,2, or all.")]
    NoSuchPick { typed: String, last: usize },
    #[error("The rows have no rolls for a die to pick from. Omit the die option.")]
    NoRolls,
    #[error("The table option names one table, and several are picked. Omit it, or pick one.")]
    OneName,
}

impl From<Question> for Cause {
    fn from(question: Question) -> Self {
        Self::Question(question)
    }
}

impl Cause {
    pub fn at(self, line: usize) -> ReadError {
        ReadError { place: Some(("Line", line)), ..self.into() }
    }
}
