//! Tables and lists among headings and prose, in Markdown and HTML alike.

use super::error::Cause;
use super::grid::{Context, Grid, Grids, Header, Line};
use super::imported::{Doubt, ImportedTables};
use super::notes::{Lines, Notes};
use super::stated_die;
use crate::base::budget;
use crate::base::words::shortened;
use crate::table::limits;

/// How many items make a list that has no other sign of a die one for rolling on.
const DIE_SIZES: [usize; 8] = [4, 6, 8, 10, 12, 20, 30, 100];

/// What came last.
#[derive(Clone, Copy, Default, PartialEq)]
enum Last {
    Title,
    #[default]
    Prose,
    Table,
}

pub struct Document<'a> {
    pub grids: Grids<'a>,
    title: Option<String>,
    is_title_used: bool,
    die_in_prose: Option<String>,
    last: Last,
    /// The lines of the open list: a roll, which a bullet lacks, and a text.
    list: Grid,
    /// What belongs to no table, though it looks as if it should.
    pub outside: Lines,
    /// Prose that gives something by dice, which no draw will.
    unread_dice: Lines,
}

impl<'a> Document<'a> {
    pub fn new(picks: Option<&'a str>) -> Self {
        Self {
            grids: Grids::new(picks),
            title: None,
            is_title_used: false,
            die_in_prose: None,
            last: Last::Prose,
            list: Grid::default(),
            outside: Lines::default(),
            unread_dice: Lines::default(),
        }
    }

    pub fn heading(&mut self, text: &str) -> Result<(), Cause> {
        self.caption(text)?;
        self.die_in_prose = None;
        Ok(())
    }

    /// A title that starts no section.
    pub fn caption(&mut self, text: &str) -> Result<(), Cause> {
        self.end_list(None)?;
        self.title = Some(shortened(text, 200).into());
        (self.is_title_used, self.last) = (false, Last::Title);
        self.die_in_prose = die_to_roll(text).or(self.die_in_prose.take());
        Ok(())
    }

    pub fn prose(&mut self, line: usize, text: &str) -> Result<(), Cause> {
        self.end_list(None)?;
        if is_a_result(text) {
            self.unread_dice.add(line, text);
        }
        self.die_in_prose = die_to_roll(text).or(self.die_in_prose.take());
        self.last = Last::Prose;
        Ok(())
    }

    /// Opens a table, to which [`Self::grids`] then adds lines.
    pub fn table(&mut self, header: Header, separator: Option<char>) -> Result<(), Cause> {
        self.end_list(None)?;
        let context = Context { separator, ..self.context() };
        self.grids.start(Grid::new(header, context))
    }

    /// Names the list or table that has just ended.
    pub fn name(&mut self, name: &str) -> Result<(), Cause> {
        self.end_list(Some(name))?;
        if self.last == Last::Table {
            self.grids.open.context.name = Some(name.to_owned());
        }
        Ok(())
    }

    pub fn is_in_list(&self) -> bool {
        !self.list.lines.is_empty()
    }

    /// Whether a die has just been named, so that a bare number may be a roll.
    pub fn expects_rolls(&self) -> bool {
        self.last == Last::Title && self.title.as_deref().and_then(stated_die::named_in).is_some()
    }

    pub fn item(&mut self, line: usize, roll: &str, text: &str) -> Result<(), Cause> {
        let is_another =
            |last: &str| last.is_empty() != roll.is_empty() || (roll == "1" && last != "1");
        if self.list.lines.last().is_some_and(|last| is_another(last.cell(0))) {
            self.end_list(None)?;
        }
        self.list.push(line, vec![roll.into(), text.into()]);
        Ok(())
    }

    /// More of the last item.
    pub fn wrapped(&mut self, text: &str) {
        // Past this the row is refused in any case, and copying it again would take ever longer.
        const MAX_BYTES: usize = 4 * limits::MAX_ROW_CHARACTERS;
        if let Some(last) = self.list.lines.last_mut().filter(|it| it.cell(1).len() <= MAX_BYTES) {
            budget::spend(last.cell(1).len());
            last.cells[1] = format!("{} {text}", last.cell(1)).trim().into();
        }
    }

    pub fn end_list(&mut self, name: Option<&str>) -> Result<(), Cause> {
        let mut list = std::mem::take(&mut self.list);
        let Some(first) = list.lines.first() else { return Ok(()) };
        let count = list.lines.len();
        let is_numbered = !first.cell(0).is_empty();
        let is_under_title = self.last == Last::Title;
        let title = self.title.as_deref().filter(|_| !self.is_title_used);
        let fits = |die: &String| stated_die::fits(die, count as u64);
        let named = title
            .and_then(stated_die::named_in)
            .filter(|it| fits(it) || is_numbered && is_under_title);
        let die = named.or_else(|| self.die_in_prose.clone().filter(fits));
        let has_ranges =
            list.lines.iter().any(|line| line.bounds(0).is_some_and(|(low, high)| low < high));
        let has_figure = |line: &&Line| {
            line.cell(1).split(' ').skip(1).any(|word| word.starts_with(char::is_numeric))
                || line.cell(1).contains(':')
        };
        // Bullets with figures are the lines of a stat block, and four steps make a procedure.
        let has_die_size = DIE_SIZES.contains(&count)
            && if is_numbered {
                is_under_title || count > 4
            } else {
                count >= 20
                    || (is_under_title && list.lines.iter().filter(has_figure).count() * 2 < count)
            };
        let is_random = name.is_some() || die.is_some() || has_ranges || has_die_size;
        let goes_on = is_numbered && first.bounds(0).is_some_and(|(low, _)| low > 1);
        let may_be_named = title.is_some() && (is_numbered || is_under_title);
        if count < 2 || !(is_random || may_be_named) || (goes_on && !has_ranges && die.is_none()) {
            list.lines.iter().for_each(|line| self.outside.add(line.number, line.cell(1)));
            self.last = Last::Prose;
            return Ok(());
        }
        let is_all_ones = list.lines.iter().all(|line| line.cell(0) == "1");
        let lowest = die.as_deref().and_then(stated_die::totals).map_or(1, |(low, _)| low);
        for (roll, line) in (lowest..=i64::MAX).zip(&mut list.lines) {
            if is_all_ones || (!is_numbered && die.is_some()) {
                line.cells[0] = roll.to_string().into();
            } else if !is_numbered {
                line.cells.remove(0);
            }
        }
        // A list of notes leaves the heading and the die to the table below it.
        let kept = (!is_random).then(|| self.die_in_prose.clone());
        list.header = Header::Absent;
        list.context = Context {
            die,
            is_in_prose: false,
            doubt: (!is_random).then_some(Doubt::List),
            ..self.context()
        };
        if let Some(die_in_prose) = kept {
            (self.die_in_prose, self.is_title_used, self.last) = (die_in_prose, false, Last::Prose);
        }
        self.grids.start(list)
    }

    pub fn finish(mut self, notes: &mut Notes) -> Result<ImportedTables, Cause> {
        self.end_list(None)?;
        notes.warn_of(&self.outside, "Outside any table, so left out");
        notes.warn_of(&self.unread_dice, "Dice outside any table, which no draw will roll");
        self.grids.finish()
    }

    /// That of the table that starts here.
    fn context(&mut self) -> Context {
        let is_title_used = std::mem::replace(&mut self.is_title_used, true);
        Context {
            is_in_prose: true,
            is_adjacent: std::mem::replace(&mut self.last, Last::Table) == Last::Table,
            title: self.title.clone().filter(|_| !is_title_used),
            section: self.title.clone().filter(|_| is_title_used),
            die_in_prose: self.die_in_prose.take(),
            ..Context::default()
        }
    }
}

/// The die of "Each dawn, roll a d20."
fn die_to_roll(line: &str) -> Option<String> {
    let (_, rest) = line.split_once("Roll ").or_else(|| line.split_once("roll "))?;
    stated_die::mentioned_in(&rest[..rest.floor_char_boundary(40)])
}

/// Whether a line gives something by dice, as "Coins: 2d6 × 100 cp" does beside a hoard's table.
fn is_a_result(line: &str) -> bool {
    let is_coin =
        |word: &str| ["cp", "sp", "ep", "gp", "pp"].contains(&word.to_lowercase().as_str());
    let labelled = line.split_once(':').and_then(|(_, rest)| {
        rest.split_whitespace().find(|word| word.contains(char::is_alphanumeric))
    });
    die_to_roll(line).is_none()
        && stated_die::mentioned_in(line).is_some()
        && (labelled.and_then(stated_die::mentioned_in).is_some()
            || line.split(|it: char| !it.is_alphabetic()).any(is_coin))
}
