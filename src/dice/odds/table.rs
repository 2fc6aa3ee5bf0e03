//! Rows of numbers, all as long, each with a chance.

use std::hash::{BuildHasher, Hasher};

use hashbrown::{DefaultHashBuilder, HashTable};
use smallvec::SmallVec;

use super::effort::Work;
use super::mass::Mass;

/// Rows stay in the order in which they came, so no sum depends on the hashes.
pub struct Table {
    width: usize,
    cells: Vec<i64>,
    chances: Vec<f64>,
    places: HashTable<u32>,
    hasher: DefaultHashBuilder,
}

fn hash(hasher: &DefaultHashBuilder, row: &[i64]) -> u64 {
    let mut state = hasher.build_hasher();
    row.iter().for_each(|&cell| state.write_i64(cell));
    state.finish()
}

impl Table {
    pub fn new(width: usize) -> Self {
        const ROOM: usize = 28;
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

    pub fn row(&self, place: usize) -> &[i64] {
        &self.cells[place * self.width..][..self.width]
    }

    pub fn rows(&self) -> impl Iterator<Item = (&[i64], f64)> {
        self.chances.iter().enumerate().map(|(place, &chance)| (self.row(place), chance))
    }

    /// Adds to a row's chance. `None` if the table is too large.
    #[inline]
    pub fn add(&mut self, row: &[i64], chance: f64) -> Option<()> {
        let place = self.place(row)?;
        self.chances[place] += chance;
        Some(())
    }

    pub fn add_at(&mut self, place: usize, chance: f64) {
        self.chances[place] += chance;
    }

    /// Moves each row's chance into `chances`, and leaves it 0.
    pub fn take_chances(&mut self, chances: &mut Vec<f64>) {
        chances.clear();
        chances.resize(self.len(), 0.0);
        std::mem::swap(&mut self.chances, chances);
    }

    /// Forgets the rows that have no chance, once they are many.
    pub fn drop_empty_rows(&mut self) -> Option<()> {
        let empty = self.chances.iter().filter(|&&chance| chance == 0.0).count();
        if empty < 500 || 3 * empty < self.len() {
            return Some(());
        }
        let old = std::mem::replace(self, Self::new(self.width));
        old.rows().filter(|row| row.1 > 0.0).try_for_each(|(row, chance)| self.add(row, chance))
    }

    /// Where a row is, which is last if it is new. `None` if the table is too large.
    #[inline]
    pub fn place(&mut self, row: &[i64]) -> Option<usize> {
        let is_it = |&place: &u32| {
            self.row(place as usize).iter().zip(row).all(|(own, other)| own == other)
        };
        match self.places.find(hash(&self.hasher, row), is_it) {
            Some(&place) => Some(place as usize),
            None => self.insert(row),
        }
    }

    fn insert(&mut self, row: &[i64]) -> Option<usize> {
        const MAX_CELLS: usize = 1_500_000;

        let Self { width, cells, chances, places, hasher } = self;
        let hash_at = |place: &u32| hash(hasher, &cells[*place as usize * *width..][..*width]);
        places.insert_unique(hash(hasher, row), chances.len() as u32, hash_at);
        cells.extend_from_slice(row);
        chances.push(0.0);
        (cells.len() + 2 * chances.len() <= MAX_CELLS).then(|| chances.len() - 1)
    }

    pub fn len(&self) -> usize {
        self.chances.len()
    }

    /// The steps that its rows took beyond being found. Those of a large one miss the cache.
    pub fn cost(&self) -> usize {
        self.len() * (10 + self.width) * (1 + (self.len() / 2_000).min(8))
    }

    pub fn into_answers(self, work: &mut Work) -> Option<Answers> {
        let comparisons = self.len() * (self.len().max(2).ilog2() as usize);
        work.spend(1, self.cost() + comparisons * (5 + self.width))?;
        let mut order = Vec::from_iter(0..self.len());
        order.sort_unstable_by_key(|&place| self.row(place));
        Some(Answers { table: self, order })
    }
}

/// Each way in which some questions can be answered.
pub struct Answers {
    table: Table,
    /// The places of the rows, in rising order of their answers.
    order: Vec<usize>,
}

impl Answers {
    pub fn rows(&self) -> impl Iterator<Item = (&[i64], f64)> {
        self.table.rows()
    }

    /// About how many numbers it has room for.
    pub fn size(&self) -> usize {
        200 + (2 * self.table.width + 4) * self.order.len()
    }

    /// The answers to the last question, given those to all before it.
    pub fn last_given(&self, known: &[i64]) -> Mass {
        let Self { table, order } = self;
        let start = order.partition_point(|&place| table.row(place)[..known.len()] < *known);
        let rows = order[start..]
            .iter()
            .take_while(|&&place| table.row(place).iter().zip(known).all(|(a, b)| a == b));
        let entries = rows.map(|&place| (table.row(place)[known.len()], table.chances[place]));
        Mass::gather(SmallVec::from_iter(entries)).normalised()
    }
}
