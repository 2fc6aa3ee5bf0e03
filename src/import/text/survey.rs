//! What a list is like as a whole, which decides what each of its lines is.

use super::{Line, lines};
use crate::import::error::ReadError;
use crate::import::{grid, stated_die};

/// How many lines show how the list is laid out.
const SAMPLE: usize = 500;

#[derive(Default)]
pub struct Survey {
    /// Lines other than headings.
    pub entries: usize,
    pub paragraphs: usize,
    /// Whether the entries are the lines with bullets, and the others prose.
    pub has_bullets: bool,
    /// Whether blank lines part it into several runs of lines, and whether each has a title.
    pub has_groups: bool,
    pub has_titled_groups: bool,
    /// Whether entries start with dice, as "d4 rats" does.
    has_dice_in_entries: bool,
}

impl Survey {
    pub fn of(text: &str) -> Result<Self, ReadError> {
        let mut survey = Self::default();
        let mut bullets = 0;
        let mut has_headings = false;
        let mut dates = 0;
        let mut first_date = None;
        for line in lines(text) {
            has_headings |= line.is_heading;
            bullets += usize::from(line.is_bullet);
            survey.entries += usize::from(!line.is_heading);
            survey.paragraphs += usize::from(line.starts_paragraph());
            survey.has_dice_in_entries |=
                !line.starts_paragraph() && stated_die::leading(&line.text).is_some();
            if let Some(date) = line.date_for_roll() {
                dates += 1;
                first_date.get_or_insert(date);
            }
        }
        survey.has_bullets = bullets > 1 && (has_headings || bullets * 2 >= survey.entries);
        let first: Vec<_> = lines(text).take(SAMPLE).collect();
        let groups: Vec<_> = first.chunk_by(|_, next| !next.follows_blank).collect();
        let is_titled = |group: &&[Line]| {
            grid::is_headed(&group.iter().map(|line| &*line.text).collect::<Vec<_>>())
        };
        // The sample may have cut the last one short.
        let whole = &groups[..groups.len() - usize::from(first.len() == SAMPLE)];
        survey.has_groups =
            groups.len() > 1 && !survey.has_bullets && whole.iter().all(|group| group.len() > 2);
        survey.has_titled_groups =
            survey.has_groups && !has_headings && whole.iter().all(is_titled);
        first_date.filter(|_| dates * 2 > survey.entries).map_or(Ok(survey), Err)
    }

    /// `d6 Weather` is a title, but `1d6 goblins` is an entry unless six lines follow it.
    pub fn is_die_title(&self, line: &Line) -> bool {
        let may_be_title = line.starts_paragraph() && !line.is_bullet;
        let Some((die, _)) = stated_die::leading(&line.text).filter(|_| may_be_title) else {
            return false;
        };
        let fits =
            line.number == 1 && stated_die::fits(&die, (self.entries as u64).saturating_sub(1));
        if die.starts_with('d') {
            fits || !self.has_dice_in_entries
        } else {
            fits && !self.has_dice_in_entries
        }
    }
}
