//! OpenDocument's workbooks.
//!
//! calamine writes out every repeated cell before it can be asked to stop, so that a file of a
//! kilobyte takes gigabytes.

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::sheet::{self, Sheets, damaged};
use crate::import::error::{Cause, ReadError};
use crate::import::html;
use crate::import::segment::Segmenter;
use crate::table::limits::MAX_COLUMNS;

struct Cell {
    /// What it holds, if that is a number or a date.
    value: Option<String>,
    text: String,
    repeats: usize,
}

struct Row {
    number: usize,
    repeats: usize,
    cells: Vec<Cell>,
}

pub fn read(content: &str, segmenter: &mut Segmenter) -> Result<(), ReadError> {
    let mut sheets = Sheets::new(segmenter);
    let mut row = Row { number: 1, repeats: 1, cells: Vec::new() };
    let mut xml = Reader::from_str(content);
    xml.config_mut().expand_empty_elements = true;
    loop {
        match xml.read_event().map_err(damaged)? {
            Event::Start(tag) => match tag.name().as_ref() {
                "table:table" => {
                    sheets.start(&attribute(&tag, "table:name").unwrap_or_default())?;
                    row.number = 1;
                }
                "table:table-row" => {
                    row.repeats = repeats(&tag, "table:number-rows-repeated");
                    row.cells.clear();
                }
                "table:table-cell" | "table:covered-table-cell" => row.cells.push(Cell {
                    value: value(&tag),
                    text: String::new(),
                    repeats: repeats(&tag, "table:number-columns-repeated"),
                }),
                "office:annotation" => {
                    xml.read_to_end(tag.name()).map_err(damaged)?;
                }
                "text:p" | "text:line-break" => row.write("\n"),
                "text:s" | "text:tab" => row.write(" "),
                _ => {}
            },
            Event::End(tag) if tag.name().as_ref() == "table:table-row" => row.end(&mut sheets)?,
            Event::Text(text) => row.write(&text.replace('\n', " ")),
            Event::GeneralRef(name) => {
                row.write(&unescape(&format!("&{};", &*name)).map_err(damaged)?)
            }
            Event::Eof => return Ok(sheets.end_row()?),
            _ => {}
        }
    }
}

impl Row {
    /// Adds to the text of its last cell.
    fn write(&mut self, text: &str) {
        if let Some(cell) = self.cells.last_mut() {
            cell.text.push_str(text);
        }
    }

    /// Writes out its cells as often as they are repeated, but for those that are empty.
    fn end(&mut self, sheets: &mut Sheets) -> Result<(), ReadError> {
        let mut filled = Vec::new();
        let mut column = 0_usize;
        for cell in self.cells.drain(..) {
            let columns = column..column.saturating_add(cell.repeats);
            column = columns.end;
            let text = cell.value.unwrap_or_else(|| html::tidied(&cell.text));
            if text.is_empty() {
                continue;
            }
            if column > MAX_COLUMNS {
                return Err(Cause::TooManyColumns.at(self.number));
            }
            filled.push((columns, text));
        }
        let numbers = self.number..self.number.saturating_add(self.repeats);
        self.number = numbers.end;
        if filled.is_empty() {
            return Ok(());
        }
        for number in numbers {
            for (columns, text) in &filled {
                columns.clone().try_for_each(|column| sheets.put(number, column, text))?;
            }
        }
        Ok(())
    }
}

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let attribute = tag.try_get_attribute(name).ok()??;
    Some(unescape(&attribute.value).ok()?.trim().to_owned())
}

fn repeats(tag: &BytesStart, name: &str) -> usize {
    attribute(tag, name).and_then(|count| count.parse().ok()).unwrap_or(1).max(1)
}

/// What a cell holds, where its text may be rounded or in the spelling of some country. A zero's
/// text is kept, since it may be `00`.
fn value(tag: &BytesStart) -> Option<String> {
    let number = || attribute(tag, "office:value")?.parse().ok().filter(|&it| it != 0.0);
    match attribute(tag, "office:value-type")?.as_str() {
        "float" => Some(sheet::number(number()?, false)),
        "percentage" => Some(sheet::number(number()?, true)),
        "date" => attribute(tag, "office:date-value"),
        _ => None,
    }
}
