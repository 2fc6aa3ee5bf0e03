//! The words of a roll's reply, with as much detail as there is room for.

use super::results::{Damage, Made, chance_text};
use crate::command::Limits;
use crate::dice::{Face, Forecast, Piece, Roll, Script, Verdict};
use crate::reply::{Line, Span, Style};
use crate::words::{grouped, shortened};

/// What the reply says of the command as a whole.
pub struct Heading {
    pub name: Option<String>,
    /// What was typed and what it became, if it named a macro.
    pub expansion: Option<(String, String)>,
    /// What the person does, if they do more than roll.
    pub occasion: Option<String>,
    pub is_sorted: bool,
    pub limits: Limits,
}

/// How much is shown. Totals and verdicts always are.
#[derive(Clone, Copy)]
struct Detail {
    /// Of each pool; `None` leaves out the working.
    dice: Option<usize>,
    /// Of each comment, label and reading.
    characters: usize,
    /// Whether readings and chances are given.
    explains: bool,
    /// Whether attacks have their chance together, in place of one each.
    sums_attacks: bool,
}

const DOT: &str = " · ";

pub fn lines(heading: &Heading, made: &[Made<'_>], damage: Option<&Damage>) -> Vec<Line> {
    let detail = |dice, characters| Detail {
        dice,
        characters,
        explains: characters > 12,
        sums_attacks: damage.is_some(),
    };
    let limits = heading.limits;
    let shrinking = [
        (Some(limits.scaled(100)), limits.scaled(1_000)),
        (Some(30), 300),
        (Some(8), 120),
        (Some(0), 80),
        (None, 60),
        (None, 25),
    ];
    let sum = damage.map(|Damage { total, forecast }| {
        let chance = forecast.as_ref().map(|it| as_good(*total, it, Scale::Damage).into());
        joined(Line::from("In all: ").bold(grouped(*total)).text(" damage"), chance)
    });
    let written =
        |detail: Detail| Vec::from_iter(detail.lines(heading, made).into_iter().chain(sum.clone()));
    let fits = |lines: &Vec<Line>| lines.iter().map(Line::size).sum::<usize>() <= limits.text;
    let mut attempts = shrinking.iter().map(|&(dice, text)| written(detail(dice, text)));
    attempts.find(fits).unwrap_or_else(|| written(detail(None, 12)))
}

impl Detail {
    fn lines(self, heading: &Heading, made: &[Made<'_>]) -> Vec<Line> {
        let verb = heading.occasion.as_deref().unwrap_or("rolls");
        let mut opening = match &heading.name {
            Some(name) => Line::new().user_bold(name).text(" ").user(verb),
            None => Line::from("Rolling"),
        };
        if let Some((typed, expansion)) = &heading.expansion {
            opening = opening.text(" ").code(self.cut(typed)).text(" → ").code(self.cut(expansion));
        }
        if heading.is_sorted {
            return self.in_order(opening.text(", highest first"), made);
        }

        let groups: Vec<_> = made.chunk_by(|a, b| a.origin.0 == b.origin.0).collect();
        let mut lines = Vec::new();
        let mut lead = Line::new();
        if groups.len() == 1 && heading.expansion.is_none() {
            lead = opening.text(" ");
        } else {
            lines.push(opening);
        }
        for group in &groups {
            let roll = group[0].rolled.roll;
            let named =
                std::mem::take(&mut lead).then(self.named(roll, roll.times > 1 && group.len() > 1));
            match (groups.len(), *group) {
                (1, [only]) => {
                    // A macro's expansion has already named the roll.
                    lines.extend(heading.expansion.is_none().then_some(named));
                    lines.push(self.result(only));
                    lines.extend(self.reading(roll));
                    lines.extend(self.chances(only).map(|it| Line::new().user(it)));
                }
                _ => {
                    lines.push(joined(named, self.reading(roll)));
                    let line = |made| {
                        joined(self.result(made), self.chances(made).map(|it| Line::new().user(it)))
                    };
                    lines.extend(group.iter().map(line));
                }
            }
        }
        lines
    }

    /// One line a roll, ranked, as an initiative order is read out.
    fn in_order(self, opening: Line, made: &[Made<'_>]) -> Vec<Line> {
        let mut lines = vec![opening];
        for equals in made.chunk_by(|a, b| a.rolled.total == b.rolled.total) {
            let rank = lines.len();
            lines.extend(equals.iter().map(|made| {
                let roll = made.rolled.roll;
                let mut line = Line::from(format!("{rank}. ")).bold(grouped(made.rolled.total));
                if equals.len() > 1 {
                    line = line.text(" (tie)");
                }
                let number = (roll.times > 1).then(|| format!(" #{}", made.origin.1 + 1));
                let who = roll.comment.as_ref().map(|comment| {
                    Line::new().user(self.cut(comment)).text(number.unwrap_or_default())
                });
                let dice = Line::new().code(self.cut(&roll.text));
                let dice =
                    self.working(made).into_iter().fold(dice, |all, it| all.text(" ").then(it));
                self.verdict(joined(joined(line, who), Some(dice)), made)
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

    fn named(self, roll: &Roll, is_repeated: bool) -> Line {
        let line = Line::new().code(self.cut(&roll.text));
        let line = if is_repeated { line.text(format!(" {} times", roll.times)) } else { line };
        joined(line, roll.comment.as_ref().map(|comment| Line::new().user(self.cut(comment))))
    }

    fn reading(self, roll: &Roll) -> Option<Line> {
        (roll.needs_reading() && self.explains)
            .then(|| Line::new().span(Span::User(self.cut(&roll.reading()), Style::Italic)))
    }

    fn result(self, made: &Made<'_>) -> Line {
        let (rolled, working) = (&made.rolled, self.working(made));
        let total = |line: Line| line.text("= ").bold(grouped(rolled.total));
        if rolled.roll.hidden.total {
            return working.unwrap_or_else(|| "rolled".into());
        }
        let ends_in_a_miss = || matches!(rolled.working().last(), Some(Piece::Verdict(_)));
        let line = match working {
            Some(working)
                if rolled.roll.is_test() || rolled.strike().is_some() && ends_in_a_miss() =>
            {
                return self.verdict(working, made);
            }
            Some(working) => total(working.text(" ")),
            None => total(match rolled.strike().and_then(|strike| strike.outcome) {
                Some(outcome) => Line::new().bold(outcome.name()).text(" "),
                None => Line::new(),
            }),
        };
        let unit = rolled.roll.game().and_then(|play| play.unit(rolled.total));
        let unit = unit.or(rolled.roll.is_damage().then_some("damage"));
        self.verdict(
            unit.into_iter().fold(line, |line, unit| line.text(" ").user(self.cut(unit))),
            made,
        )
    }

    fn working(self, made: &Made<'_>) -> Option<Line> {
        let most = self.dice.filter(|_| !made.rolled.roll.hidden.dice)?;
        Some(made.rolled.working().into_iter().fold(Line::new(), |line, piece| match piece {
            Piece::Arithmetic(text) => line.text(text),
            // As code, so that a label cannot pass for more of the arithmetic.
            Piece::Label(label) => line.text(" ").code(self.cut(label)),
            Piece::Verdict(verdict) => line.bold(verdict),
            Piece::Dice { faces, subtotal } => dice(line, &faces, subtotal, most),
        }))
    }

    fn chances(self, Made { rolled, forecast, .. }: &Made<'_>) -> Option<String> {
        if self.sums_attacks && Script::is_summed(rolled.roll) || rolled.roll.hidden.total {
            return None;
        }
        let Some(forecast) = self.explains.then_some(forecast)? else {
            return Some("too many dice to work out the odds".into());
        };
        let (odds, total) = (&forecast.totals, rolled.total);
        if let Some(Verdict::Game { index, outcome, .. }) = rolled.verdict() {
            return Some(format!("{outcome}: {}", chance_text(forecast.outcomes[index].1, odds)));
        }
        let scale = match rolled.roll {
            roll if roll.is_damage() => Scale::Damage,
            roll if roll.rolls_under() => Scale::LowIsGood,
            _ => Scale::HighIsGood,
        };
        let of_total = (!rolled.roll.is_test()).then(|| as_good(total, forecast, scale));
        let to_pass =
            forecast.pass.map(|pass| format!("chance to pass: {}", chance_text(pass, odds)));
        Some(Vec::from_iter(of_total.into_iter().chain(to_pass)).join(DOT))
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

#[derive(Clone, Copy)]
enum Scale {
    HighIsGood,
    LowIsGood,
    Damage,
}

/// The chance of doing this well or better.
fn as_good(total: i64, Forecast { totals: odds, .. }: &Forecast, scale: Scale) -> String {
    let (what, chance) = match scale {
        Scale::Damage if total == 0 => ("no damage".into(), odds.at_most(0)),
        Scale::LowIsGood => (format!("{} or less", grouped(total)), odds.at_most(total)),
        _ => (format!("{} or more", grouped(total)), odds.at_least(total)),
    };
    // It has just been rolled, so it can be too rare for the odds to hold but not impossible.
    let chance = if odds.is_exact() { chance.max(f64::MIN_POSITIVE) } else { chance };
    format!("{what}: {}", chance_text(chance, odds))
}

fn joined(line: Line, more: Option<Line>) -> Line {
    more.into_iter().fold(line, |line, more| line.text(DOT).then(more))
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
        let (gap, count) = (if shown > 0 { ", … " } else { "" }, grouped(faces.len()));
        let sum = subtotal.map(|sum| format!(" making {}", grouped(sum))).unwrap_or_default();
        line = line.text(format!("{gap}{count} dice{sum}"));
    }
    line.text("]")
}
