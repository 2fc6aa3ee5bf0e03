//! The changes that commands make to a definition. [`Table::new`](super::Table::new) checks the result.

use std::collections::HashMap;

use super::machine::Probability;
use super::text::with_links_replaced;
use super::{
    Chance, Definition, Drawn, Range, Row, Style, TableError, TableName, TypedChance, Weight,
};
use crate::base::budget;
use crate::base::words::{closest, shortened};

impl Definition {
    /// Adds a row at the end. In a die table, no chance means the roll after the highest so far.
    pub fn add(&mut self, text: &str, chance: Option<&str>) -> Result<(), TableError> {
        let chance = self.read_chance(chance.unwrap_or(""), None)?;
        self.rows.push(Row { text: text.trim().to_owned(), chance });
        Ok(())
    }

    /// Gives a row another chance.
    pub fn set_chance(&mut self, row: usize, typed: &str) -> Result<(), TableError> {
        let chance = self.read_chance(typed, Some(row))?;
        self.rows[row].chance = chance;
        Ok(())
    }

    /// Takes a row out. Later rows move up.
    pub fn remove(&mut self, row: usize) -> Row {
        let others = self.drawn.iter().filter(|&&card| card != row);
        self.drawn = others.map(|&card| card - usize::from(card > row)).collect();
        self.rows.remove(row)
    }

    /// Moves a row to `position`, counted from 1, and returns its new index.
    pub fn reposition(&mut self, row: usize, position: i64) -> Result<usize, TableError> {
        let rows = self.rows.len();
        let target = usize::try_from(position).ok().filter(|it| (1..=rows).contains(it));
        let target = target.ok_or(TableError::NoSuchPosition { position, rows })? - 1;
        let was_out = self.drawn.contains(&row);
        let moved = self.remove(row);
        self.rows.insert(target, moved);
        let others = self.drawn.iter().map(|&card| card + usize::from(card >= target));
        self.drawn = others.chain(was_out.then_some(target)).collect();
        Ok(target)
    }

    /// Gives the table a die, or with `none` takes it away.
    ///
    /// Rows that are all of weight 1 are numbered from 1, as a list would be in a book. Any other
    /// row without a range is left for the check to refuse.
    pub fn set_die(&mut self, typed: &str) -> Result<(), TableError> {
        if typed.trim().eq_ignore_ascii_case("none") {
            return self.drop_die();
        }
        if self.rows.iter().all(|row| row.chance == Chance::Weight(Weight::ONE)) {
            for (roll, row) in (1..).zip(&mut self.rows) {
                row.chance = Chance::Range(Range::only(roll));
            }
        }
        self.die = Some(typed.trim().to_owned());
        Ok(())
    }

    /// Turns each range into the fixed chance that it really had.
    fn drop_die(&mut self) -> Result<(), TableError> {
        if self.die.is_some() {
            let plain = Self { style: Style::Repeat, ..self.clone() };
            let chances = super::Table::new(plain)?.real_chances();
            self.rows.iter_mut().zip(chances).for_each(|(row, it)| row.chance = Chance::Fixed(it));
            self.die = None;
        }
        Ok(())
    }

    /// The row that `choice` names: its text, in any case, or `#3`.
    pub fn find(&self, choice: &str) -> Result<usize, TableError> {
        let choice = choice.trim();
        let numbered = row_number(choice);
        if let Some(number) = numbered.filter(|number| (1..=self.rows.len()).contains(number)) {
            return Ok(number - 1);
        }
        let matching = |is_match: &dyn Fn(&str) -> bool| -> Vec<usize> {
            (0..self.rows.len()).filter(|&row| is_match(&self.rows[row].text)).collect()
        };
        let mut rows = matching(&|text| text == choice);
        if rows.is_empty() {
            let lowered = choice.to_lowercase();
            rows = matching(&|text| text.to_lowercase() == lowered);
        }
        match (rows.as_slice(), numbered) {
            (&[row], _) => Ok(row),
            ([], Some(number)) => Err(TableError::NoSuchNumber { number, rows: self.rows.len() }),
            ([], None) => Err(no_such_row(choice, self.rows.iter().map(|row| row.text.as_str()))),
            _ => Err(TableError::ambiguous(
                choice,
                rows.iter().map(|&row| {
                    let Row { text, chance } = &self.rows[row];
                    format!("#{} {} ({chance})", row + 1, shortened(text, 40))
                }),
            )),
        }
    }

    /// The text of each row and then of the default.
    pub fn texts_mut(&mut self) -> impl Iterator<Item = &mut String> {
        self.rows.iter_mut().map(|row| &mut row.text).chain([&mut self.default])
    }

    /// Points every link to the table `old` at the table `new`.
    pub fn relink(&mut self, old: &TableName, new: &TableName) {
        for text in self.texts_mut() {
            *text = with_links_replaced(text, |it| (it.table == *old).then(|| it.pointed_at(new)));
        }
        self.guesses.rename(old, new);
    }

    /// Makes the cards that are out of `later` the ones that are out of this earlier version, so
    /// that undoing an edit does not undo the draws made since. Cards are known by their text.
    pub fn follow_draws(&mut self, later: &Self) {
        if later.style != Style::Deck {
            return;
        }
        let mut copies = HashMap::<&str, Vec<bool>>::new();
        for (index, row) in later.rows.iter().enumerate().rev() {
            copies.entry(&row.text).or_default().push(later.drawn.contains(&index));
        }
        let mut drawn = Drawn::new();
        for (index, row) in self.rows.iter().enumerate() {
            let is_out = copies.get_mut(row.text.as_str()).and_then(Vec::pop);
            // A card that the edit reworded is still the same card.
            let reworded = self.rows.len() == later.rows.len() && later.drawn.contains(&index);
            if is_out.unwrap_or(reworded || self.drawn.contains(&index)) {
                drawn.insert(index);
            }
        }
        self.drawn = drawn;
    }

    /// What `typed` means in this table, for a new row or in place of the chance of `replacing`.
    fn read_chance(&self, typed: &str, replacing: Option<usize>) -> Result<Chance, TableError> {
        if self.die.is_some() {
            let range = if typed.trim().is_empty() { self.next_roll()? } else { typed.parse()? };
            return Ok(Chance::Range(range));
        }
        let is_drops = self.style == Style::Drops;
        let has_fixed = self.rows.iter().any(|row| matches!(row.chance, Chance::Fixed(_)));
        let index = replacing.unwrap_or(self.rows.len());
        Ok(match typed.parse()? {
            TypedChance::Fixed(probability) => Chance::Fixed(probability),
            TypedChance::Bare(zero) if zero == Weight::whole(0) => {
                if has_fixed || is_drops {
                    Chance::Fixed(Probability::ZERO)
                } else {
                    Chance::Weight(zero)
                }
            }
            _ if is_drops => return Err(TableError::DropsNeedFixedChances(index)),
            TypedChance::Bare(number) if has_fixed => {
                let fixed = number.as_percentage().unwrap_or("one like 25%".into());
                return Err(TableError::BareAmongFixed { number: number.to_string(), fixed });
            }
            TypedChance::Bare(number) => Chance::Weight(number),
            TypedChance::Weight(weight) => Chance::Weight(weight),
        })
    }

    fn next_roll(&self) -> Result<Range, TableError> {
        let highs = self.rows.iter().filter_map(|row| match row.chance {
            Chance::Range(range) => Some(range.bounds().1),
            _ => None,
        });
        let die = crate::table::die_odds::Die::parse(self.die.as_deref().unwrap_or_default())?;
        let passed = highs.max().map_or(0, |high| die.ways_below(i128::from(high) + 1));
        let next = (passed < die.ways()).then(|| Range::only(die.total_of(passed)));
        next.ok_or(TableError::NoRollLeft)
    }
}

/// Judging likeness is slow, and a linked set of tables may have a million rows.
pub(super) const MAX_COMPARED: usize = 2_000;

/// The 3 of `#3`.
pub(super) fn row_number(choice: &str) -> Option<usize> {
    choice.strip_prefix('#')?.trim().parse().ok()
}

/// The refusal for a text that is none of `known`, with the nearest that is.
pub(super) fn no_such_row<'a>(
    choice: &str,
    known: impl Iterator<Item = &'a str> + Clone,
) -> TableError {
    budget::spend(MAX_COMPARED * 1_000);
    let lowered = choice.to_lowercase();
    let guess = known.clone().find(|text| text.to_lowercase().contains(&lowered));
    let guess = guess.or_else(|| closest(choice, known.take(MAX_COMPARED)));
    TableError::NoSuchRow {
        choice: shortened(choice, 80).into_owned(),
        guess: guess.map(|text| shortened(text, 80).into_owned()),
    }
}
