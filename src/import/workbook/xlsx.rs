//! Excel's workbooks.

use std::io::Cursor;

use calamine::{DataRef, Reader, SheetType, Xlsx};

use super::sheet::{self, Sheets, damaged};
use crate::import::error::ReadError;
use crate::import::segment::Segmenter;

pub fn read(bytes: &[u8], segmenter: &mut Segmenter) -> Result<(), ReadError> {
    let mut book = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut sheets = Sheets::new(segmenter);
    let listed = book.sheets_metadata().iter().filter(|it| it.typ == SheetType::WorkSheet);
    for name in listed.map(|it| it.name.clone()).collect::<Vec<_>>() {
        sheets.start(&name)?;
        // Cell by cell, since a whole sheet is as large as its furthest cell makes it.
        let mut cells = book.worksheet_cells_reader(&name).map_err(damaged)?;
        while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(damaged)? {
            let format = cells.styles().get(style).and_then(|it| it.number_format.as_ref());
            let code = format.map_or("", |it| &it.format_code);
            let text = match cell.get_value() {
                DataRef::Int(number) => shown(*number as f64, code),
                DataRef::Float(number) => shown(*number, code),
                DataRef::SharedString(text) => (*text).to_owned(),
                DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
                    text.clone()
                }
                DataRef::Bool(value) => value.to_string(),
                DataRef::DateTime(date) if (0.0..3e6).contains(&date.as_f64()) => {
                    let (year, month, day, ..) = date.to_ymd_hms_milli();
                    format!("{year}-{month:02}-{day:02}")
                }
                DataRef::DateTime(_) => "#NUM!".to_owned(),
                DataRef::Error(error) => error.to_string(),
                DataRef::Empty => String::new(),
            };
            let (row, column) = cell.get_position();
            sheets.put(row as usize + 1, column as usize, &text)?;
        }
    }
    Ok(sheets.end_row()?)
}

/// The format matters where it makes a percentage, or the `00` of percentile dice.
fn shown(number: f64, code: &str) -> String {
    match code {
        "00" | "000" | "0000" if number == 0.0 => code.to_owned(),
        _ => sheet::number(number, code.ends_with('%') && !code.ends_with("\\%")),
    }
}
