//! OpenDocument's workbooks.
//!
//! calamine writes out every repeated cell before it can be asked to stop, so that a file of a
//! kilobyte takes gigabytes. The markup is plain enough for the tokenizer that reads HTML.

use html5gum::{StartTag, Token};

use super::sheet::{self, Sheets};
use crate::table::format::error::{Cause, ReadError};
use crate::table::format::grid::Grids;
use crate::table::format::html::{self, attribute};
use crate::table::limits::MAX_COLUMNS;

pub fn read(content: &str, grids: &mut Grids) -> Result<(), ReadError> {
    let mut sheets = Sheets::new(grids);
    let (mut row, mut repeats, mut is_in_note) = (1_usize, 1, false);
    // Each cell's value if it is a number or date, its text, and how often it is repeated.
    let mut cells: Vec<(Option<String>, String, usize)> = Vec::new();
    for token in html::tokens(content) {
        let mut words = String::new();
        match token {
            Token::StartTag(tag) => match &**tag.name {
                b"table:table" => {
                    sheets.start(attribute(&tag, "table:name").unwrap_or_default())?;
                    row = 1;
                }
                b"table:table-row" => {
                    repeats = count(&tag, "table:number-rows-repeated");
                    cells.clear();
                    row = row.saturating_add(if tag.self_closing { repeats } else { 0 });
                }
                b"table:table-cell" | b"table:covered-table-cell" => {
                    cells.push((
                        value(&tag),
                        String::new(),
                        count(&tag, "table:number-columns-repeated"),
                    ));
                }
                b"office:annotation" => is_in_note = !tag.self_closing,
                b"text:p" | b"text:line-break" => words.push('\n'),
                b"text:s" | b"text:tab" => words.push(' '),
                _ => {}
            },
            Token::EndTag(tag) if **tag.name == *b"office:annotation" => is_in_note = false,
            Token::EndTag(tag) if **tag.name == *b"table:table-row" => {
                let (mut filled, mut column) = (Vec::new(), 0_usize);
                for (value, text, count) in cells.drain(..) {
                    let (text, start) = (value.unwrap_or_else(|| html::tidied(&text)), column);
                    column = column.saturating_add(count);
                    if !text.is_empty() {
                        (column <= MAX_COLUMNS)
                            .then_some(())
                            .ok_or(Cause::TooManyColumns.at(row))?;
                        filled.push((start..column, text));
                    }
                }
                let rows = row..row.saturating_add(repeats);
                row = rows.end;
                for row in rows.take_while(|_| !filled.is_empty()) {
                    for (columns, text) in &filled {
                        columns.clone().try_for_each(|column| sheets.put(row, column, text))?;
                    }
                }
            }
            Token::String(text) => words = String::from_utf8_lossy(&text).replace('\n', " "),
            _ => {}
        }
        if let Some((_, text, _)) = cells.last_mut().filter(|_| !is_in_note) {
            text.push_str(&words);
        }
    }
    Ok(sheets.end_row()?)
}

fn count(tag: &StartTag<usize>, name: &str) -> usize {
    attribute(tag, name).and_then(|count| count.parse().ok()).unwrap_or(1).max(1)
}

/// What a cell holds, where its text may be rounded or in the spelling of some country. A zero's
/// text is kept, since it may be `00`.
fn value(tag: &StartTag<usize>) -> Option<String> {
    let number = || attribute(tag, "office:value")?.parse().ok().filter(|&it| it != 0.0);
    match attribute(tag, "office:value-type")? {
        "float" => Some(sheet::number(number()?, false)),
        "percentage" => Some(sheet::number(number()?, true)),
        "date" => attribute(tag, "office:date-value").map(str::to_owned),
        _ => None,
    }
}
