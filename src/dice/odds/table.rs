//! Rows of numbers, all as long, each with a chance.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

use super::mass::Mass;

/// Rows stay in the order in which they came, so no sum depends on the hashes.
pub struct Table {
    width: usize,
    cells: Vec<i64>,
    chances: Vec<f64>,
    places: HashTable<u32>,
    hasher: DefaultHashBuilder,
}

impl Table {
    pub fn new(width: usize) -> Self {
        const ROOM: usize = 48;
        let cells = Vec::with_capacity(ROOM * width);
        let chances = Vec::with_capacity(ROOM);
        Self {
            width,
            cells,
            chances,
            places: HashTable::with_capacity(ROOM),
            hasher: Default::default(),
        }
    }

    pub fn clear(&mut self) {
        self.cells.clear();
        self.chances.clear();
        self.places.clear();
    }

    pub fn rows(&self) -> impl Iterator<Item = (&[i64], f64)> {
        self.cells.chunks_exact(self.width).zip(self.chances.iter().copied())
    }

    /// Adds to a row's chance. `None` if the table is too large.
    pub fn add(&mut self, row: &[i64], chance: f64) -> Option<()> {
        const MAX_CELLS: usize = 1_500_000;

        let Self { width, cells, chances, places, hasher } = self;
        let at = |place: &u32| &cells[*place as usize * *width..][..*width];
        let hash = hasher.hash_one(row);
        match places.find(hash, |place| at(place).iter().eq(row)) {
            Some(&place) => chances[place as usize] += chance,
            None => {
                places
                    .insert_unique(hash, chances.len() as u32, |place| hasher.hash_one(at(place)));
                cells.extend_from_slice(row);
                chances.push(chance);
            }
        }
        (cells.len() + 2 * chances.len() <= MAX_CELLS).then_some(())
    }

    pub fn into_answers(self) -> Answers {
        let mut rows: Vec<_> = self.rows().map(|(row, chance)| (row.into(), chance)).collect();
        rows.sort_unstable_by(|one: &(Row, _), other| one.0.cmp(&other.0));
        Answers(rows)
    }
}

type Row = smallvec::SmallVec<[i64; 2]>;

/// Each way in which some questions can be answered, in rising order.
pub struct Answers(Vec<(Row, f64)>);

impl Answers {
    pub fn into_rows(self) -> impl Iterator<Item = (Vec<i64>, f64)> {
        self.0.into_iter().map(|(row, chance)| (row.into_vec(), chance))
    }

    /// About how many numbers it has room for.
    pub fn size(&self) -> usize {
        50 + self.0.first().map_or(0, |(row, _)| (row.len() + 5) * self.0.len())
    }

    /// The answers to the last question, given those to all before it.
    pub fn last_given(&self, known: &[i64]) -> Mass {
        let start = self.0.partition_point(|(row, _)| row[..known.len()] < *known);
        let rows = self.0[start..].iter().take_while(|(row, _)| row.starts_with(known));
        Mass::gather(Vec::from_iter(rows.map(|(row, chance)| (row[known.len()], *chance))))
            .normalised()
    }
}
