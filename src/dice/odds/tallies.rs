//! The joint odds of some questions about a pool, without listing its hands.
//!
//! Faces are taken from the highest down, and at each the number of the remaining dice that show it
//! is binomial. A state is the dice left of each kind and what the questions have tallied so far,
//! and equal states merge.

use super::bags::{Bag, Bags, Kinds, size};
use super::binomial::Spreads;
use super::effort::Work;
use super::table::{Answers, Table};
use crate::dice::syntax::die::End;
use crate::dice::syntax::question::Question;

/// A row for each way in which the questions can be answered.
pub fn answers(
    kinds: &Kinds,
    bags: &Bags,
    questions: &[Question],
    work: &mut Work,
) -> Option<Answers> {
    let mut answers = Table::new(questions.len());
    for (bag, &chance) in &bags.0 {
        walk(kinds, bag, chance, questions, &mut answers, work)?;
    }
    answers.into_answers(work)
}

fn walk(
    kinds: &Kinds,
    bag: &Bag,
    chance: f64,
    questions: &[Question],
    answers: &mut Table,
    work: &mut Work,
) -> Option<()> {
    let dice = size(bag);
    let negligible = work.negligible_among(size(bag));
    // A state: the dice left of each kind, those that show this face, and the tallies' cells.
    let showing = bag.len();
    let mut row = Vec::from_iter(bag.iter().map(|it| it.1 as i64).chain([0]));
    let tallies: Vec<_> =
        questions.iter().map(|&question| Tally::new(question, dice, &mut row)).collect();
    let mut answer = Vec::new();
    let mut finish = |row: &[i64], chance| {
        answer.clear();
        answer.extend(tallies.iter().map(|it| row[it.cells.end - 1]));
        answers.add(&answer, chance)
    };
    if dice == 0 {
        return finish(&row, chance);
    }
    let mut states = Table::new(row.len());
    let mut state = row.clone();
    let mut before = Vec::new();
    let has_run = questions.contains(&Question::Run);
    let mut spreads = Spreads::new(dice, negligible);
    let settled_by = tallies.iter().map(|it| it.settled_by).max()?;
    states.add(&row, chance)?;
    let faces = faces(kinds, bag, questions, work)?;
    for (index, Face { value, hit, miss }) in faces.iter().enumerate().rev() {
        let follows = faces.get(index + 1).is_some_and(|above| above.value - 1 == *value);
        let last_kind = hit.iter().rposition(|&hit| hit > 0.0)?;
        for kind in (0..bag.len()).filter(|&kind| hit[kind] > 0.0) {
            work.spend(dice + 50, 2)?;
            spreads.start(hit[kind], miss[kind]);
            states.take_chances(&mut before);
            for (place, &chance) in before.iter().enumerate().filter(|it| *it.1 > 0.0) {
                state.copy_from_slice(states.row(place));
                let (fewest, chances) = spreads.of(state[kind] as usize);
                work.spend(chances.len(), 30 + 5 * row.len())?;
                let chances = (fewest..).zip(chances.iter().map(|it| it * chance));
                let placed_before = dice - state[..showing].iter().sum::<i64>() as usize;
                for (number, chance) in chances.filter(|it| it.1 > negligible) {
                    // Most often, no die shows the face and nothing changes.
                    let is_idle =
                        number == 0 && !has_run && (state[showing] == 0 || kind != last_kind);
                    if is_idle && placed_before < settled_by {
                        states.add_at(place, chance);
                        continue;
                    }
                    row.copy_from_slice(&state);
                    (row[kind], row[showing]) =
                        (row[kind] - number as i64, row[showing] + number as i64);
                    let placed = placed_before + number;
                    if kind == last_kind || placed >= settled_by {
                        let step = Step {
                            value: *value,
                            follows,
                            number: std::mem::take(&mut row[showing]),
                            placed,
                        };
                        tallies.iter().try_for_each(|tally| tally.take(step, &mut row))?;
                        if placed >= settled_by {
                            finish(&row, chance)?;
                            continue;
                        }
                    }
                    states.add(&row, chance)?;
                }
            }
            work.spend(1, states.cost())?;
            states.drop_empty_rows()?;
        }
    }
    Some(())
}

type Chances = smallvec::SmallVec<[f64; 4]>;

/// With, for each kind, the chance of it and of all that are lower.
struct Face {
    value: i64,
    hit: Chances,
    miss: Chances,
}

/// In rising order. Neighbours that no question tells apart are one.
fn faces(kinds: &Kinds, bag: &Bag, questions: &[Question], work: &mut Work) -> Option<Vec<Face>> {
    const MAX_FACES: usize = 200_000;

    let mut chances = Vec::new();
    for (place, &(kind, _)) in bag.iter().enumerate() {
        work.spend(kinds.dice[kind].len(), 100 + 10 * bag.len())?;
        chances.extend(
            kinds.dice[kind].entries().iter().map(|&(value, chance)| (value, place, chance)),
        );
        if chances.len() > MAX_FACES {
            return None;
        }
    }
    chances.sort_by_key(|&(value, ..)| value);
    let is_same = |one: i64, other: i64| {
        questions.iter().all(|question| match question {
            Question::Count(test) | Question::RankMeets(.., test) => {
                test.holds(one) == test.holds(other)
            }
            _ => *question == Question::Size,
        })
    };
    let sums = |one: &[f64], other: &[f64]| one.iter().zip(other).map(|(a, b)| a + b).collect();
    let mut faces: Vec<Face> = Vec::new();
    for equals in chances.chunk_by(|one, other| one.0 == other.0) {
        let value = equals[0].0;
        let mut hit = Chances::from_elem(0.0, bag.len());
        equals.iter().for_each(|&(_, place, chance)| hit[place] = chance);
        match faces.last_mut() {
            Some(last) if is_same(last.value, value) => last.hit = sums(&last.hit, &hit),
            last => {
                let miss = last.map_or_else(
                    || Chances::from_elem(0.0, bag.len()),
                    |it| sums(&it.hit, &it.miss),
                );
                faces.push(Face { value, hit, miss });
            }
        }
    }
    Some(faces)
}

/// So many dice show this value.
#[derive(Clone, Copy)]
struct Step {
    value: i64,
    /// Whether it is one below the value before.
    follows: bool,
    number: i64,
    /// With these, how many dice now have their faces.
    placed: usize,
}

struct Tally {
    question: Question,
    /// Its part of a state. The last is the answer so far.
    cells: std::ops::Range<usize>,
    /// How many dice must have their faces for the answer to be final.
    settled_by: usize,
    /// How many of the highest dice a total leaves out.
    passed_over: usize,
}

impl Tally {
    fn new(question: Question, dice: usize, state: &mut Vec<i64>) -> Self {
        let (width, settled_by) = match question {
            Question::Rank(_, rank) | Question::RankMeets(_, rank, _) | Question::Same(rank)
                if rank > dice =>
            {
                (1, 0)
            }
            Question::Rank(End::Highest, rank) | Question::RankMeets(End::Highest, rank, _) => {
                (1, rank)
            }
            Question::Rank(End::Lowest, rank) | Question::RankMeets(End::Lowest, rank, _) => {
                (1, dice + 1 - rank)
            }
            Question::Size => (1, 0),
            Question::Same(rank) => (rank, dice),
            Question::Run => (2, dice),
            Question::Total | Question::Count(_) => (1, dice),
            Question::Kept(..) | Question::Left(..) => (1, dice - question.summed(dice).start),
        };
        let start =
            if question == Question::Size { Some(dice as i64) } else { question.answer(&[]) };
        state.extend(std::iter::repeat_n(start.unwrap_or_default(), width));
        Self {
            question,
            cells: state.len() - width..state.len(),
            settled_by,
            passed_over: dice - question.summed(dice).end,
        }
    }

    fn take(&self, Step { value, follows, number, placed }: Step, state: &mut [i64]) -> Option<()> {
        let cells = &mut state[self.cells.clone()];
        let is_at_rank = (placed - number as usize + 1..=placed).contains(&self.settled_by);
        match self.question {
            _ if self.settled_by == 0 => {}
            Question::Total => cells[0] = cells[0].checked_add(value.checked_mul(number)?)?,
            Question::Kept(..) | Question::Left(..) => {
                let first = self.passed_over.max(placed - number as usize);
                let kept = self.settled_by.min(placed).saturating_sub(first);
                cells[0] = cells[0].checked_add(value.checked_mul(kept as i64)?)?;
            }
            Question::Count(test) if test.holds(value) => cells[0] += number,
            Question::Rank(..) if is_at_rank => cells[0] = value,
            Question::RankMeets(.., test) if is_at_rank => cells[0] = test.holds(value).into(),
            Question::Same(_) => {
                cells
                    .iter_mut()
                    .fold(number, |size, cell| std::mem::replace(cell, size.max(*cell)).min(size));
            }
            Question::Run => {
                cells[0] = if number == 0 {
                    0
                } else if follows {
                    cells[0] + 1
                } else {
                    1
                };
                cells[1] = cells[1].max(cells[0]);
            }
            _ => {}
        }
        Some(())
    }
}
