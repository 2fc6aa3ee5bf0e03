//! Workbooks, with a table or several on each sheet.

mod ods;
mod sheet;
mod xlsx;

use std::io::{self, Cursor, Read};

use zip::ZipArchive;

use self::sheet::damaged;
use super::error::{Cause, ReadError};
use super::segment::Segmenter;

const MAX_UNPACKED_BYTES: u64 = 32 << 20;
const MAX_PARTS: usize = 5_000;

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// Reads a workbook and names its format, unless the file is none.
pub fn read(bytes: &[u8], segmenter: &mut Segmenter) -> Result<Option<&'static str>, ReadError> {
    let archive = bytes.starts_with(b"PK").then(|| ZipArchive::new(Cursor::new(bytes)).ok());
    let Some(mut archive) = archive.flatten() else { return Ok(None) };
    let format = if archive.index_for_name("xl/workbook.xml").is_some() {
        check_unpacked_size(&mut archive)?;
        xlsx::read(bytes, segmenter)?;
        "an Excel workbook"
    } else if part(&mut archive, "mimetype", 100)
        .is_ok_and(|it| it.contains("opendocument.spreadsheet"))
    {
        check_unpacked_size(&mut archive)?;
        ods::read(&part(&mut archive, "content.xml", MAX_UNPACKED_BYTES)?, segmenter)?;
        "an OpenDocument workbook"
    } else {
        return Ok(None);
    };
    Ok(Some(format))
}

/// Unpacks every part to nowhere, since the sizes that an archive states may be false.
fn check_unpacked_size(archive: &mut Archive) -> Result<(), Cause> {
    if archive.len() > MAX_PARTS {
        return Err(Cause::Expands("5,000 parts"));
    }
    let mut left = MAX_UNPACKED_BYTES;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        let size = match part.size() {
            stated if stated > left => stated,
            _ => io::copy(&mut part.take(left + 1), &mut io::sink()).map_err(damaged)?,
        };
        left = left.checked_sub(size).ok_or(Cause::Expands("32 MiB"))?;
    }
    Ok(())
}

fn part(archive: &mut Archive, name: &str, most: u64) -> Result<String, Cause> {
    io::read_to_string(archive.by_name(name).map_err(damaged)?.take(most)).map_err(damaged)
}
