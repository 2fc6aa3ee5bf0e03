//! Rows as they wait between being read and being saved.

use serde::{Deserialize, Serialize};

use crate::table::{Chance, Row};

/// Rows in a tenth of the room, since a file may hold a million.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct PackedRows {
    /// Each row's text, and then its chance as that is stored.
    text: String,
    lengths: Vec<(u32, u8)>,
}

impl PackedRows {
    pub(super) fn push(&mut self, text: &str, chance: Chance) {
        let chance = chance.to_string();
        self.text.extend([text, &chance]);
        self.lengths.push((text.len() as u32, chance.len() as u8));
    }

    pub fn unpacked(&self) -> impl ExactSizeIterator<Item = Row> {
        let mut rest = self.text.as_str();
        self.lengths.iter().map(move |&(text, chance)| {
            let (row, after) = rest.split_at(text as usize + usize::from(chance));
            let (text, chance) = row.split_at(text as usize);
            rest = after;
            let chance = chance.to_owned().try_into().expect("a chance reads what it wrote");
            Row { text: text.to_owned(), chance }
        })
    }
}

impl FromIterator<Row> for PackedRows {
    fn from_iter<I: IntoIterator<Item = Row>>(rows: I) -> Self {
        let mut packed = Self::default();
        rows.into_iter().for_each(|row| packed.push(&row.text, row.chance));
        packed
    }
}
