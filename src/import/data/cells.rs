//! The lines of cells that a list or map of rows makes.

use super::markup;
use super::node::Node;
use crate::base::budget;
use crate::import::error::Cause;
use crate::import::grid::{Grid, Header};
use crate::table::limits::MAX_COLUMNS;

/// Fields that say how a value is shown or where it is from.
const UNSHOWN: [&str; 6] = ["type", "style", "source", "page", "id", "width"];

/// All the words of a value, as one cell.
pub fn words(node: &Node) -> String {
    let joined = |parts: Vec<String>, between| {
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(between)
    };
    match node {
        Node::Text(text) => markup::without_tags(text),
        Node::List(items) => joined(items.iter().map(words).collect(), "; "),
        Node::Map(fields) => {
            let is_named = node.text_at(&["name", "text", "result"]).is_some();
            node.get("entry")
                .map(words)
                .or_else(|| roll(node).filter(|_| !is_named))
                .unwrap_or_else(|| {
                    let shown = fields
                        .iter()
                        .filter(|(key, _)| !UNSHOWN.contains(&&**key) && !is_private(key));
                    joined(shown.map(|(_, value)| words(value)).collect(), " · ")
                })
        }
    }
}

pub fn is_private(key: &str) -> bool {
    key.starts_with(['_', '$'])
}

/// The rolls of `{"min": 1, "max": 4}`, `{"roll": {"exact": 5}}` or `{"range": [1, 4]}`.
pub fn roll(node: &Node) -> Option<String> {
    if let Some((low, high)) =
        node.text_at(&["min", "floor"]).zip(node.text_at(&["max", "ceiling"]))
    {
        // 5etools writes a d100's last face as 0.
        return Some(format!(
            "{low} to {}",
            if high == "0" && !low.starts_with(['0', '-']) { "00" } else { high }
        ));
    }
    let exact = node
        .text_at(&["exact"])
        .map(|face| if face == "0" && node.get("pad").is_some() { "00" } else { face });
    match exact.ok_or_else(|| node.get("roll").or_else(|| node.get("range"))) {
        Ok(face) => Some(face.to_owned()),
        Err(inner) => rolls_in(inner?),
    }
}

fn rolls_in(node: &Node) -> Option<String> {
    match node {
        Node::Text(text) => Some(text.clone()).filter(|text| !text.is_empty()),
        Node::List(faces) => {
            let between = if faces.len() == 2 { " to " } else { ", " };
            Some(faces.iter().map(Node::text).collect::<Option<Vec<_>>>()?.join(between))
        }
        Node::Map(_) => roll(node),
    }
}

/// Rows count from 1, below the header if there is one.
pub fn grid(header: Vec<String>, rows: impl Iterator<Item = Vec<String>>) -> Result<Grid, Cause> {
    let marked = if header.iter().all(String::is_empty) { Header::Absent } else { Header::First };
    let mut grid = Grid::new(marked, Default::default());
    for (number, cells) in std::iter::once(header).chain(rows).enumerate() {
        if cells.len() > MAX_COLUMNS {
            return Err(Cause::TooManyColumns);
        }
        budget::spend(50 * cells.len());
        grid.push(number, cells.into_iter().map(Into::into).collect());
    }
    Ok(grid)
}

/// Rows that are lists of cells.
pub fn of_lists(header: &[Node], rows: &[Node]) -> Result<Grid, Cause> {
    let cells = |row: &[Node]| row.iter().map(words).collect();
    grid(cells(header), rows.iter().map(|row| cells(row.get("row").unwrap_or(row).items())))
}

/// Rows that are maps, with a column for each key.
pub fn of_records(rows: &[Node]) -> Result<Grid, Cause> {
    let mut keys: Vec<&str> = Vec::new();
    for (key, _) in rows.iter().flat_map(Node::fields) {
        budget::spend(10 * keys.len());
        if !is_private(key) && !keys.contains(&&**key) && keys.len() <= MAX_COLUMNS {
            keys.push(key);
        }
    }
    let cells = |row: &Node| {
        let cell = |(at, &key): (usize, &&str)| match row.get(key) {
            Some(value) if matches!(key, "roll" | "range") => rolls_in(value).unwrap_or_default(),
            Some(value) => words(value),
            // A bare text among records is a row with nothing else stated.
            None if at == 0 => row.text().unwrap_or_default().to_owned(),
            None => String::new(),
        };
        keys.iter().enumerate().map(cell).collect()
    };
    // Alone, or beside only its odds, "value" is the result and not its price.
    let label = |key: &&str| {
        if *key == "value" && keys.len() <= 2 && !keys.contains(&"name") { "text" } else { key }
            .to_owned()
    };
    grid(keys.iter().map(label).collect(), rows.iter().map(cells))
}
