//! Reading a file's tables, and putting to the person whatever the file leaves open.

use serde::{Deserialize, Serialize};

use crate::app::reply::{Answer, File, Line, Reply, Request};
use crate::app::{Call, Error, FileReader, Kind, Opt, Result};
use crate::import::{self, Choices, Import, Question, Source};
use crate::table::TableName;

pub const COLUMN: Opt = Kind::Text.optional("column", "The column to use, by header or number");
pub const PICK: Opt = Kind::Text.optional("pick", "Which of the file's tables: 2, or 1,3, or all");
pub const DIE: Opt = Kind::Text.optional("die", "The die that the table is rolled with");
pub const NUMBERS: Opt = Kind::Choice(&["weights", "rolls", "text"])
    .optional("numbers", "What the numbers under an unknown header are");
pub const HEADER: Opt =
    Kind::Choice(&["yes", "no"]).optional("header", "Whether the first line is a header");

/// Discord has room for 25 buttons.
const MAX_BUTTONS: usize = 20;

type Reading = std::result::Result<Import, Question>;

#[derive(Serialize, Deserialize)]
pub struct TablesReader {
    file_name: String,
    table: Option<TableName>,
    choices: Choices,
}

impl FileReader for TablesReader {
    const NAME: &str = "tables";
    type Output = Reading;

    fn read(self, bytes: &[u8]) -> std::result::Result<Reading, String> {
        let Self { file_name, table, choices } = self;
        let source = Source { file_name: Some(&file_name), table: table.as_ref(), choices };
        match import::read(bytes, source) {
            Ok(import) => Ok(Ok(import)),
            Err(error) => error.question().cloned().map(Err).ok_or_else(|| error.to_string()),
        }
    }
}

pub async fn read(
    call: &Call,
    file: File,
    table: Option<TableName>,
    choices: Choices,
) -> Result<Reading> {
    call.read_file(TablesReader { file_name: file.name, table, choices }, file.bytes).await
}

/// The refusal whose answers are the request `again`, each with its options.
pub fn asking(question: Question, again: &Request, call: &Call) -> Error {
    let mut reply = Reply::private()
        .line(Line::new().user(format!("Nothing is saved yet. {}", question.text)))
        .lines(question.preview.iter().map(|line| Line::new().user(line)));
    let most = if call.caller.limits.is_alone() { usize::MAX } else { MAX_BUTTONS };
    for offer in question.offers.into_iter().take(most) {
        let mut request = again.clone();
        request.options.extend(offer.options.into_iter().map(|(name, value)| (name, value.into())));
        reply.answers.push(Answer { meaning: Some(offer.meaning), text: String::new(), request });
    }
    Error::refusal(reply)
}
