//! Formats that people try and that cannot be read: each is named, with the way round.

use super::error::Cause;

const SAVE_AS_CSV: &str = "Save the sheet as xlsx or CSV (UTF-8) and import that.";
const COPY_THE_TEXT: &str = "Copy the table's text into a .txt file, or paste it into /pm edit.";
const LIST_BY_LIST: &str = "Put each list under a line such as “# Gems”, with weights like \
                            “x3 Opal” and links like [[Gems]].";
const FROM_FOUNDRY: &str = "In Foundry, choose Export Data on a table and import that file.";
const UNPACK: &str = "Unpack it and import the files one by one.";
const TYPE_IT: &str = "Put the table's text in a .txt file, one entry a line.";

/// Refuses a file by the bytes that it starts with.
pub fn check_bytes(bytes: &[u8]) -> Result<(), Cause> {
    let holds = |part: &[u8]| bytes.windows(part.len()).any(|window| window == part);
    // A sorted table ends in this number; a log and a manifest start with a checksum and a length.
    let is_record = matches!(bytes.get(6), Some(1 | 2));
    let is_level_db = bytes.ends_with(&0xdb47_7524_8b80_fb57_u64.to_le_bytes())
        || (is_record && (holds(b"!tables") || holds(b"!folders") || holds(b"leveldb.")))
        || (bytes.starts_with(b"MANIFEST-0") && bytes.len() < 20)
        || (bytes.starts_with(b"PK") && holds(b"MANIFEST-0"));
    let (format, advice) = match bytes {
        _ if is_level_db => ("a LevelDB database, as Foundry keeps its packs in", FROM_FOUNDRY),
        [b'P', b'K', 3, 4, ..] if holds(b"word/") => ("a Word document (docx)", COPY_THE_TEXT),
        [b'P', b'K', 3, 4, ..] if holds(b"xl/") || holds(b"opendocument.spreadsheet") => {
            ("a damaged or binary workbook", SAVE_AS_CSV)
        }
        [b'P', b'K', 3, 4, ..] if holds(b"opendocument") => {
            ("an OpenDocument text (odt)", COPY_THE_TEXT)
        }
        [b'P', b'K', 3 | 5, 4 | 6, ..] => ("a zip archive", UNPACK),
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
pub fn check_text(text: &str, extension: &str, has_table: bool) -> Result<(), Cause> {
    let (format, advice) = if text.trim_start().starts_with("<?xml") {
        ("XML", "Export the table as CSV or JSON and import that.")
    } else if extension == "ipt" || is_inspiration_pad(text) {
        ("an Inspiration Pad Pro generator", LIST_BY_LIST)
    } else if !has_table && is_perchance(text) {
        ("a Perchance generator, or lists indented like one", LIST_BY_LIST)
    } else {
        return Ok(());
    };
    Err(Cause::Unsupported { format, advice })
}

/// The first lines that are neither blank nor comments.
fn code(text: &str) -> Vec<&str> {
    let is_code = |line: &&str| {
        !line.trim().is_empty() && !line.trim().starts_with("//") && !line.starts_with([';', '#'])
    };
    text.lines().filter(is_code).take(500).collect()
}

/// `Table: name`, with `[@name]`, `3:a weight` or another such command below it.
fn is_inspiration_pad(text: &str) -> bool {
    let lines = code(text);
    let key = |line: &str| {
        line.split_once(':').map(|(key, _)| key.trim().to_lowercase()).unwrap_or_default()
    };
    let is_command = |line: &str| {
        [
            "table", "header", "footer", "title", "use", "set", "define", "prompt", "type", "roll",
            "maxreps",
        ]
        .contains(&&*key(line))
    };
    let has_weight = |line: &str| {
        line.starts_with(char::is_numeric)
            && line
                .split_once(':')
                .is_some_and(|(it, rest)| !it.contains(' ') && !rest.starts_with(' '))
    };
    let has_call = |line: &str| ["[@", "[#", "[!", "[|"].iter().any(|call| line.contains(call));
    let is_numbered = lines.iter().any(|line| line.starts_with("1.") || line.starts_with("1 "));
    lines.first().is_some_and(|first| is_command(first))
        && lines.iter().any(|line| key(line) == "table")
        && (lines.iter().any(|line| has_call(line) || has_weight(line))
            || !is_numbered && lines.iter().filter(|line| key(line).ends_with("table")).count() > 1)
}

/// Lists that are indented under their names, several of them or with `[name]` or `^3` in them.
fn is_perchance(text: &str) -> bool {
    let lines = code(text);
    let is_inner = |line: &str| line.starts_with([' ', '\t']);
    let is_name = |line: &str| {
        let name = line.split('=').next().unwrap_or_default().trim_end();
        !name.starts_with(char::is_numeric)
            && name.chars().all(|c| c.is_alphanumeric() || "_$".contains(c))
    };
    let is_entry = |line: &str| {
        is_inner(line)
            && !line.trim_start().starts_with(|c: char| c.is_numeric() || "-*•".contains(c))
    };
    let lists = lines.windows(2).filter(|pair| !is_inner(pair[0]) && is_entry(pair[1])).count();
    let has_syntax = lines
        .iter()
        .any(|line| line.contains(['^', '{']) || line.contains('[') && !line.contains("[["));
    let are_names = lines.iter().all(|line| is_inner(line) || is_name(line));
    let has_weight = |line: &&str| {
        is_inner(line) && line.rsplit_once('^').is_some_and(|it| it.1.trim().parse::<f64>().is_ok())
    };
    lists > 0
        && (are_names && (lists > 1 || has_syntax) || has_syntax && lines.iter().any(has_weight))
}
