//! Formats that people try and that cannot be read: each is named, with the way round.

use super::error::Cause;

const SAVE_AS_CSV: &str = "Save the sheet as CSV (UTF-8) and import that.";
const COPY_THE_TEXT: &str = "Copy the table's text into a .txt file, or paste it into /pm edit.";
const UNPACK: &str = "Unpack it and import the files one by one.";
const TYPE_IT: &str = "Put the table's text in a .txt file, one entry a line.";

/// Refuses a file by the bytes that it starts with.
pub fn check_bytes(bytes: &[u8]) -> Result<(), Cause> {
    let holds = |part: &[u8]| bytes.windows(part.len()).any(|window| window == part);
    let (format, advice) = match bytes {
        [b'P', b'K', 3, 4, ..] if holds(b"xl/") => ("an Excel workbook (xlsx)", SAVE_AS_CSV),
        [b'P', b'K', 3, 4, ..] if holds(b"word/") => ("a Word document (docx)", COPY_THE_TEXT),
        [b'P', b'K', 3, 4, ..] if holds(b"opendocument") => {
            ("an OpenDocument file (ods or odt)", SAVE_AS_CSV)
        }
        [b'P', b'K', 3 | 5, 4 | 6, ..] => (
            "a zip archive, or a workbook such as xlsx",
            "Unpack an archive, or save a sheet as CSV (UTF-8), and import that.",
        ),
        [0x1f, 0x8b, ..] => ("a gzip archive", UNPACK),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => ("an old Excel or Word file (xls or doc)", SAVE_AS_CSV),
        [0x89, b'P', b'N', b'G', ..] => ("a PNG picture", TYPE_IT),
        [0xff, 0xd8, 0xff, ..] => ("a JPEG picture", TYPE_IT),
        _ if bytes.starts_with(b"%PDF-") => ("a PDF", COPY_THE_TEXT),
        _ if bytes.starts_with(b"{\\rtf") => ("rich text (RTF)", COPY_THE_TEXT),
        _ if bytes.starts_with(b"SQLite format") => {
            ("an SQLite database", "Export its tables with /pm export and import that file.")
        }
        _ => return Ok(()),
    };
    Err(Cause::Unsupported { format, advice })
}

/// Refuses text that would otherwise pass for a list with one entry a line.
pub fn check_text(text: &str, extension: &str) -> Result<(), Cause> {
    let start: String = text.trim_start().chars().take(20).collect::<String>().to_lowercase();
    let starts_with_any = |marks: &[&str]| marks.iter().any(|mark| start.starts_with(mark));
    let (format, advice) = if starts_with_any(&["<!doctype", "<html", "<table"]) {
        ("a web page (HTML)", COPY_THE_TEXT)
    } else if starts_with_any(&["<?xml"]) {
        ("XML", "Export the table as CSV or JSON and import that.")
    } else if matches!(extension, "yaml" | "yml") || is_yaml(text) {
        ("YAML", "Export the table as JSON (in Foundry: Export Data) or CSV and import that.")
    } else {
        return Ok(());
    };
    Err(Cause::Unsupported { format, advice })
}

/// Whether a lower-case `key:` opens a block, with nothing but keys and items above it.
fn is_yaml(text: &str) -> bool {
    let is_filler = |line: &&str| line.trim().is_empty() || line.starts_with(['#', '%']);
    let mut lines = text.lines().filter(|line| !is_filler(line)).take(200).peekable();
    let has_marker = lines.next_if(|line| line.trim_end() == "---").is_some();
    let mut opens_block = false;
    while let Some(line) = lines.next() {
        if has_marker && line.trim_end() == "---" {
            return false; // That was a Markdown file's front matter.
        }
        let is_item = line.starts_with("- ");
        match value_of(line.trim_start_matches([' ', '-'])) {
            Some(value) => {
                let next_is_inside = lines.peek().is_some_and(|next| next.starts_with([' ', '-']));
                opens_block |= next_is_inside && (value.is_empty() || is_item);
            }
            None if is_item || line.starts_with(' ') => {}
            None => return false,
        }
    }
    opens_block
}

fn value_of(line: &str) -> Option<&str> {
    let (key, value) = line.split_once(':')?;
    let is_key = key.starts_with(|c: char| c.is_ascii_lowercase() || c == '_')
        && key.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-'));
    is_key.then(|| value.trim())
}
