//! The words of a roll's reply, with as much detail as there is room for.

use super::chances::{afterwards, beforehand, of_damage};
use super::results::{Damage, Made};
use crate::app::Limits;
use crate::app::reply::{Line, Span, Style};
use crate::base::words::{grouped, shortened};
use crate::dice::{Face, Piece, Roll, Script, Verdict};

/// What the reply says of the command as a whole.
#[derive(Clone)]
pub struct Heading {
    pub name: Option<String>,
    /// What was typed, if it named a macro. The dice then show what that stands for.
    pub call: Option<String>,
    /// Such as `again`.
    pub occasion: Option<String>,
    pub is_sorted: bool,
    pub limits: Limits,
}

/// How much is shown. Totals and verdicts always are.
#[derive(Clone, Copy)]
struct Detail {
    /// How many dice of each pool are shown; `None` leaves out the breakdown.
    dice: Option<usize>,
    /// How much of each comment, label and reading is shown.
    characters: usize,
    /// Whether readings and chances are given.
    explains: bool,
    /// Whether attacks have a line for their sum.
    sums_attacks: bool,
}

const DOT: &str = " · ";

/// The lines of the reply, and those of its brief form, which are one for each roll.
pub fn lines(heading: &Heading, made: &[Made<'_>], damage: Option<&Damage>) -> [Vec<Line>; 2] {
    const BRIEF_ROOM: usize = 1_700;

    let limits = heading.limits;
    let shrinking = [
        (Some(limits.scaled(100)), limits.scaled(1_000)),
        (Some(30), 300),
        (Some(8), 120),
        (Some(0), 80),
        (None, 60),
        (None, 25),
    ];
    let fitted = |room: usize, write: &dyn Fn(Detail) -> Vec<Line>| {
        let written = |(dice, characters)| {
            write(Detail {
                dice,
                characters,
                explains: characters > 12,
                sums_attacks: damage.is_some(),
            })
        };
        let fits = |lines: &Vec<Line>| lines.iter().map(Line::size).sum::<usize>() <= room;
        shrinking.into_iter().map(written).find(fits).unwrap_or_else(|| written((None, 12)))
    };
    let sum = damage.map(|Damage { total, .. }| Line::new().bold(grouped(*total)).text(" damage"));
    let is_told = made.iter().any(|it| it.chance_to_hit.is_some());
    let chance =
        damage.filter(|_| !is_told).and_then(|it| of_damage(it.total, it.forecast.as_ref()?));
    let full = fitted(limits.text, &|detail| {
        let sum = sum.clone().map(|sum| joined(sum, chance.clone().map(Line::from)));
        detail.lines(heading, made).into_iter().chain(sum).collect()
    });
    let brief = fitted(BRIEF_ROOM, &|detail| {
        let line = |made: &Made<'_>| {
            let named = detail.named(made.rolled.roll, heading, false);
            let named = introduced(detail.opening(heading), heading, named);
            joined(named, Some(detail.result(made)))
        };
        let mut lines: Vec<_> = made.iter().map(line).collect();
        let last = lines
            .pop()
            .map(|last| joined(last, sum.clone().map(|it| Line::from("in all ").then(it))));
        lines.into_iter().chain(last).collect()
    });
    [full, brief]
}

impl Detail {
    /// Who rolls, and the macro that they named.
    fn opening(self, heading: &Heading) -> Line {
        let who = heading.name.iter().fold(Line::new(), Line::user_bold);
        let who = joined(who, heading.occasion.as_ref().map(|it| Line::new().user(it)));
        joined(who, heading.call.as_ref().map(|call| Line::new().code(self.cut(call))))
    }

    fn lines(self, heading: &Heading, made: &[Made<'_>]) -> Vec<Line> {
        let opening = self.opening(heading);
        if heading.is_sorted {
            return self.in_order(joined(opening, Some("highest first".into())), heading, made);
        }
        let groups: Vec<_> = made.chunk_by(|a, b| a.origin.0 == b.origin.0).collect();
        // A macro's rolls that are all alike, as in `2 sword`, are told as its repeats.
        let is_alike = |it: &Made<'_>| {
            it.rolled.roll.text == made[0].rolled.roll.text
                && it.rolled.roll.comment == made[0].rolled.roll.comment
        };
        if groups.len() == 1 || made.iter().all(is_alike) {
            return self.repeats(opening, heading, made);
        }
        let lines = groups.into_iter().flat_map(|group| {
            let [only] = group else { return self.repeats(Line::new(), heading, group) };
            let named = self.named(only.rolled.roll, heading, false);
            let chance = beforehand(group)
                .map_or_else(|| self.chance(only), |shared| shared.text)
                .filter(|_| self.explains);
            let line = joined(joined(named, Some(self.result(only))), chance.map(Line::from));
            let line = joined(line, self.reading(only.rolled.roll));
            self.trace(only).into_iter().chain([line]).collect()
        });
        [opening].into_iter().chain(lines).filter(|line| !line.spans().is_empty()).collect()
    }

    /// A heading and a line for each repeat, with one chance among them all.
    fn repeats(self, opening: Line, heading: &Heading, made: &[Made<'_>]) -> Vec<Line> {
        let roll = made[0].rolled.roll;
        let shared = beforehand(made).filter(|_| self.explains);
        let is_repeated = made.len() > 1 && roll.swept.is_none();
        let named =
            introduced(opening, heading, self.named(roll, heading, is_repeated && roll.times > 1));
        let named = joined(
            joined(named, shared.clone().and_then(|chance| chance.text).map(Line::from)),
            self.reading(roll),
        );
        let merit = |made: &Made<'_>| {
            if roll.rolls_under() { !made.rolled.total } else { made.rolled.total }
        };
        let best = made.iter().rev().max_by_key(|it| merit(it));
        let line = |made: &Made<'_>| {
            let is_told = shared.is_none()
                && (!is_repeated || best.is_some_and(|best| std::ptr::eq(best, made)));
            joined(self.result(made), is_told.then(|| self.chance(made)).flatten().map(Line::from))
        };
        [named]
            .into_iter()
            .chain(made.iter().flat_map(|made| self.trace(made).into_iter().chain([line(made)])))
            .filter(|line| !line.spans().is_empty())
            .collect()
    }

    /// One line a roll, ranked, as an initiative order is read out.
    fn in_order(self, opening: Line, heading: &Heading, made: &[Made<'_>]) -> Vec<Line> {
        let mut lines = vec![opening];
        for equals in made.chunk_by(|a, b| a.rolled.total == b.rolled.total) {
            let rank = lines.len();
            lines.extend(equals.iter().map(|made| {
                let roll = made.rolled.roll;
                let mut line = Line::from(format!("{rank}. ")).bold(grouped(made.rolled.total));
                if equals.len() > 1 {
                    line = line.text(" (tie)");
                }
                let name = roll.comment.as_ref().map(|_| Line::new().user(self.cut(&made.name())));
                let shows_dice = name.is_none() || heading.call.is_some();
                let dice = shows_dice.then(|| Line::new().code(self.cut(&roll.text)));
                let who = joined(name.unwrap_or_default(), dice);
                self.verdict(joined(joined(line, Some(who)), self.breakdown(made)), made)
            }));
        }
        let mut rolls: Vec<_> = made.iter().filter(|made| made.origin.1 == 0).collect();
        rolls.sort_by_key(|made| made.origin);
        lines.extend(rolls.iter().filter_map(|made| {
            let roll = made.rolled.roll;
            Some(Line::new().code(self.cut(&roll.text)).text(": ").then(self.reading(roll)?))
        }));
        lines
    }

    /// A roll's dice, its game, and its comment unless the heading's macro has said that.
    ///
    /// The dice are always shown, since a name could stand for loaded ones.
    fn named(self, roll: &Roll, heading: &Heading, is_repeated: bool) -> Line {
        let is_said =
            |comment: &&String| heading.call.as_ref().is_some_and(|call| call.contains(*comment));
        let comment = roll
            .comment
            .as_ref()
            .filter(|it| !is_said(it))
            .map(|it| Line::new().user(self.cut(it)));
        let line = Line::new().code(self.cut(&roll.text));
        let line = if is_repeated { line.text(format!(" · {} times", roll.times)) } else { line };
        let game =
            roll.game().filter(|_| self.explains).map(|play| Line::new().user(play.game.title()));
        joined(joined(line, game), comment)
    }

    fn reading(self, roll: &Roll) -> Option<Line> {
        (self.explains && roll.is_doubtful())
            .then(|| Line::new().span(Span::User(self.cut(&roll.reading()), Style::Italic)))
    }

    fn result(self, made: &Made<'_>) -> Line {
        let rolled = &made.rolled;
        let breakdown = self.breakdown(made);
        let total = |line: Line| line.text("= ").bold(grouped(rolled.total));
        if rolled.roll.hidden.total {
            return breakdown.unwrap_or_else(|| "rolled".into());
        }
        let ends_in_a_miss = || matches!(rolled.breakdown().last(), Some(Piece::Verdict(_)));
        let line = match breakdown {
            Some(breakdown)
                if rolled.roll.is_test() || rolled.strike().is_some() && ends_in_a_miss() =>
            {
                return self.verdict(breakdown, made);
            }
            Some(breakdown) => total(breakdown.text(" ")),
            None => total(match rolled.strike().and_then(|strike| strike.outcome) {
                Some(outcome) => Line::new().bold(outcome.name()).text(" "),
                None => Line::new(),
            }),
        };
        let unit = rolled.roll.game().and_then(|play| play.unit(rolled.total));
        let is_summed = self.sums_attacks && Script::is_summed(rolled.roll);
        let unit = unit.or((rolled.roll.is_damage() && !is_summed).then_some("damage"));
        self.verdict(
            unit.into_iter().fold(line, |line, unit| line.text(" ").user(self.cut(unit))),
            made,
        )
    }

    fn breakdown(self, made: &Made<'_>) -> Option<Line> {
        let most = self.dice.filter(|_| !made.rolled.roll.hidden.dice)?;
        Some(self.written(made.rolled.breakdown(), most))
    }

    /// A line for each round of a loop, while there is room to show dice.
    fn trace(self, made: &Made<'_>) -> Vec<Line> {
        let most = self.dice.filter(|&most| most > 0 && !made.rolled.roll.hidden.dice);
        let Some(most) = most else { return Vec::new() };
        made.rolled.trace().into_iter().map(|round| self.written(round, most)).collect()
    }

    fn written(self, pieces: Vec<Piece<'_>>, most: usize) -> Line {
        pieces.into_iter().fold(Line::new(), |line, piece| match piece {
            Piece::Arithmetic(text) => line.text(text),
            // As code, so that a label cannot pass for more of the arithmetic.
            Piece::Label(label) => line.text(" ").code(self.cut(label)),
            Piece::Verdict(verdict) => line.bold(verdict),
            Piece::Dice { faces, subtotal } => dice(line, &faces, subtotal, most),
        })
    }

    fn chance(self, made: &Made<'_>) -> Option<String> {
        let is_summed = self.sums_attacks && Script::is_summed(made.rolled.roll);
        (self.explains && !is_summed).then(|| afterwards(made))?
    }

    fn verdict(self, line: Line, Made { rolled, .. }: &Made<'_>) -> Line {
        let verdict = rolled.verdict().map(|verdict| match verdict {
            Verdict::Check { passed } => Line::new().bold(if passed { "pass" } else { "fail" }),
            Verdict::Game { said, .. } => Line::new().user_bold(shortened(&said, 60)),
        });
        let remarks = rolled.played().map(|played| Vec::from_iter(played.remarks()).join(", "));
        let remarks = remarks.filter(|it| !it.is_empty()).map(|it| Line::new().user(self.cut(&it)));
        joined(
            joined(joined(line, verdict), remarks),
            rolled.natural().map(|face| format!("natural {face}").into()),
        )
    }

    fn cut(self, text: &str) -> String {
        shortened(text, self.characters).into_owned()
    }
}

/// A roll after its opening. An arrow leads from a macro to what it stands for.
fn introduced(opening: Line, heading: &Heading, roll: Line) -> Line {
    if heading.call.is_some() && !opening.spans().is_empty() {
        opening.text(" → ").then(roll)
    } else {
        joined(opening, Some(roll))
    }
}

fn joined(line: Line, more: Option<Line>) -> Line {
    match more.filter(|more| !more.spans().is_empty()) {
        Some(more) if !line.spans().is_empty() => line.text(DOT).then(more),
        more => more.unwrap_or(line),
    }
}

fn dice(line: Line, faces: &[Face], subtotal: Option<i64>, most: usize) -> Line {
    // Two or three more dice take less room than saying that they are left out.
    let shown = if faces.len() <= most.saturating_add(3) { faces.len() } else { most };
    let mut line = line.text("[");
    for (index, face) in faces[..shown].iter().enumerate() {
        let style = match face {
            Face { counts: false, .. } => Style::Struck,
            Face { stands_out: true, .. } => Style::Bold,
            _ => Style::Plain,
        };
        line =
            line.text(if index > 0 { ", " } else { "" }).span(Span::User(face.text.clone(), style));
    }
    if shown < faces.len() {
        let gap = if shown > 0 { ", … " } else { "" };
        let count = grouped(faces.len());
        let sum = subtotal.map(|sum| format!(" making {}", grouped(sum))).unwrap_or_default();
        line = line.text(format!("{gap}{count} dice{sum}"));
    }
    line.text("]")
}
