//! Text with one entry a line, as blocks.

use super::{Line, lines};
use crate::import::error::ReadError;
use crate::import::grid::{self, Role};
use crate::import::notes::excerpt;
use crate::import::question::{Choices, FirstLine, Question};
use crate::import::segment::{Block, Segmenter};
use crate::import::stated_die;

/// How many lines show how the list is laid out.
const SAMPLE: usize = 500;

pub fn read(text: &str, segmenter: &mut Segmenter) -> Result<(), ReadError> {
    let told = segmenter.choices.header;
    let survey = Survey::of(text)?;
    let sample = Vec::from_iter(lines(text).take(SAMPLE));
    let titles = survey.titles(&sample, segmenter.stem, told)?;
    let mut indent = 0;
    let mut lines = lines(text).enumerate().peekable();
    while let Some((index, line)) = lines.next() {
        let below = lines.peek().map(|(_, next)| next).filter(|next| !next.is_heading);
        let has_list_below =
            below.is_some_and(|next| !next.follows_blank || !segmenter.is_in_list());
        let is_title = match titles {
            Titles::First if index == 0 => true,
            Titles::OfIndented => below.is_some_and(|next| is_indented_under(&line, next)),
            Titles::OfEachGroup => line.starts_paragraph(),
            _ => told != Some(FirstLine::Row) && survey.is_title(&line),
        };
        let block = if line.is_heading {
            Block::Heading(&line.text)
        } else if is_title && has_list_below {
            Block::Caption(line.text.trim_end_matches(':'))
        } else if survey.has_bullets && !line.is_bullet
            || below.is_none() && is_footnote(&line, &sample)
        {
            Block::Prose(&line.text)
        } else {
            Block::Item(None, &line.text)
        };
        if matches!(titles, Titles::OfIndented)
            && line.indent < std::mem::replace(&mut indent, line.indent)
        {
            segmenter.take(line.number, Block::Break)?;
        }
        segmenter.take(line.number, block)?;
    }
    Ok(())
}

/// Which lines are titles, though nothing marks them.
#[derive(Clone, Copy)]
enum Titles {
    None,
    First,
    OfEachGroup,
    OfIndented,
}

fn is_indented_under(above: &Line, line: &Line) -> bool {
    above.is_bullet && line.is_bullet && line.indent >= above.indent + 2
}

/// What the text is like as a whole, which decides what each of its lines is.
#[derive(Default)]
struct Survey {
    /// Lines other than headings.
    entries: usize,
    has_headings: bool,
    /// Whether the entries are the lines with bullets, and the others prose.
    has_bullets: bool,
    /// Whether entries start with dice, as "d4 rats" does.
    has_dice_in_entries: bool,
}

impl Survey {
    fn of(text: &str) -> Result<Self, ReadError> {
        let mut survey = Self::default();
        let mut bullets = 0;
        let mut dates = 0;
        let mut first_date = None;
        for line in lines(text) {
            bullets += usize::from(line.is_bullet);
            survey.has_headings |= line.is_heading;
            survey.entries += usize::from(!line.is_heading);
            survey.has_dice_in_entries |=
                !line.starts_paragraph() && stated_die::leading(&line.text).is_some();
            if let Some(date) = line.date_for_roll() {
                dates += 1;
                first_date.get_or_insert(date);
            }
        }
        survey.has_bullets = bullets > 1 && (survey.has_headings || bullets * 2 >= survey.entries);
        first_date.filter(|_| dates * 2 > survey.entries).map_or(Ok(survey), Err)
    }

    /// `Gems:` and `d6 Weather` are titles, but `1d6 goblins` is an entry unless six lines follow.
    fn is_title(&self, line: &Line) -> bool {
        let names_die = stated_die::leading(&line.text).is_some_and(|(die, _)| {
            let fits =
                line.number == 1 && stated_die::fits(&die, (self.entries as u64).saturating_sub(1));
            if die.starts_with('d') {
                fits || !self.has_dice_in_entries
            } else {
                fits && !self.has_dice_in_entries
            }
        });
        let is_order = line.text.starts_with("Roll ")
            && line.text.len() < 12
            && stated_die::named_in(&line.text).is_some();
        line.starts_paragraph()
            && (line.text.ends_with(':') || is_order || names_die && !line.is_bullet)
    }

    fn titles(
        &self,
        sample: &[Line],
        stem: &str,
        told: Option<FirstLine>,
    ) -> Result<Titles, Question> {
        let groups = Vec::from_iter(sample.chunk_by(|_, next| !next.follows_blank));
        // The sample may have cut the last one short.
        let whole = &groups[..groups.len() - usize::from(sample.len() == SAMPLE)];
        let has_groups = groups.len() > 1 && whole.iter().all(|group| group.len() > 2);
        let nested = sample.windows(2).find(|pair| is_indented_under(&pair[0], &pair[1]));
        let titles = match nested {
            Some(_) => Titles::OfIndented,
            None if has_groups => Titles::OfEachGroup,
            None => Titles::First,
        };
        let [first, second, rest @ ..] = sample else { return Ok(Titles::None) };
        let are_marked = self.is_title(first) || first.is_heading || first.is_bullet;
        match told {
            Some(FirstLine::Header) => return Ok(titles),
            Some(FirstLine::Row) => return Ok(Titles::None),
            None if let Some(pair) = nested => {
                let text = "Some entries have others indented under them. Is each a header?";
                return Err(about_groups(text).showing(pair.iter().map(|line| excerpt(&line.text))));
            }
            None if self.has_bullets || are_marked => return Ok(Titles::None),
            None => {}
        }
        let is_headed =
            |lines: &[Line]| grid::is_headed(&Vec::from_iter(lines.iter().map(|line| &*line.text)));
        let stands_out =
            sample.len() >= grid::LEAST_ALONE && is_headed(&sample[..sample.len().min(50)]);
        if has_groups && !self.has_headings && whole.iter().all(|group| is_headed(group)) {
            return Ok(Titles::OfEachGroup);
        } else if !has_groups
            && (is_header(&first.text) || stands_out && grid::is_usual(&first.text))
        {
            return Ok(Titles::First);
        }
        let has_digit = |line: &Line| line.text.contains(char::is_numeric);
        let is_apart =
            second.follows_blank && rest.first().is_some_and(|third| !third.follows_blank);
        let lacks_number = !has_digit(first) && rest.len() > 1 && sample[1..].iter().all(has_digit);

        if has_groups {
            let text = "Blank lines part this into groups. Is the first line of each its header?";
            let start = |group: &&[Line]| {
                format!("{}, {}, …", excerpt(&group[0].text), excerpt(&group[1].text))
            };
            Err(about_groups(text).showing(whole.iter().map(start)))
        } else if stands_out || is_apart || lacks_number || grid::is_file_name(&first.text, stem) {
            let question = Question::about_header(&excerpt(&first.text));
            Err(question.showing(sample.iter().map(|line| excerpt(&line.text))))
        } else {
            Ok(Titles::None)
        }
    }
}

/// Whether it starts with a mark that ends a line above.
fn is_footnote(line: &Line, above: &[Line]) -> bool {
    let mark = line.text.chars().next().filter(|mark| "*†‡¹".contains(*mark));
    mark.is_some_and(|mark| {
        above.iter().any(|row| row.text.ends_with(mark) && !row.text.starts_with(mark))
    })
}

fn about_groups(text: &str) -> Question {
    let each = [("header", "yes"), ("pick", Choices::ALL), ("table", Choices::EACH)];
    let question = Question::new(text).offer("A table for each", &each);
    question.offer("One table of every line", &[("header", "no")])
}

/// Words that head a column, and that nobody would put in a list.
fn is_header(text: &str) -> bool {
    Role::of(text) == Role::Text
        && !["treasure", "loot", "encounter", "event"].contains(&&*text.to_lowercase())
}
