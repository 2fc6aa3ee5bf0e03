//! Which parts of a roll are words, and what becomes of them: labels, or its comment.

use std::ops::Range;

use crate::dice::syntax::operator::{Operator, Rounding};
use crate::dice::syntax::surface::head::Times;
use crate::dice::syntax::surface::part::{Dice, Keyword, Kind, Part, Shape, Sides};
use crate::dice::syntax::surface::printer::{print, tidied};

/// Where a list of parts stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Roll,
    /// After the name of a macro or a game, which is its first term.
    Addition,
    Brackets,
}

/// All that was taken out of a roll's notation.
#[derive(Default)]
pub struct Remainder {
    pub comment: Option<String>,
    /// The part of the comment that had no `#` before it.
    pub unmarked: Option<String>,
    pub repeats: Option<Times>,
}

/// Each stretch of words.
pub fn runs(parts: &[Part], scope: Scope) -> Vec<Range<usize>> {
    let mut runs = Vec::new();
    let mut has_term = scope == Scope::Addition;
    let mut wants_term = !has_term;
    let mut commas_count = scope == Scope::Brackets;
    let mut index = 0;
    while let Some(part) = parts.get(index) {
        let is_leading = !has_term && scope == Scope::Roll && leads_to_dice(parts, index);
        if is_leading || !wants_term && starts_words(&parts[index..], commas_count) {
            let resumes = |&end: &usize| match parts[end].kind {
                Kind::Dice(_) => is_leading,
                Kind::Comma | Kind::Hash | Kind::Then => commas_count,
                _ => resumes_notation(parts, end),
            };
            let end = (index + 1..parts.len()).find(resumes).unwrap_or(parts.len());
            runs.push(index..end);
            index = end;
            continue;
        }
        match part.kind {
            Kind::Keyword(_) | Kind::Label | Kind::Repeats(_) | Kind::Halved => {}
            Kind::Operator(_) | Kind::Check(_) | Kind::Threshold(_) | Kind::Hash => {
                wants_term = true
            }
            Kind::Binding(..) | Kind::Comma | Kind::Then | Kind::Until => {
                wants_term = true;
                commas_count = part.kind != Kind::Comma || scope == Scope::Brackets;
            }
            _ => wants_term = false,
        }
        has_term |= !wants_term || matches!(part.kind, Kind::Operator(_) | Kind::Binding(..));
        index += 1;
    }
    runs
}

/// Whether words come before the roll's first dice, or after an `adv` that stands for a d20.
///
/// Any other word there is more likely a name that was mistyped, and so is a mistake.
fn leads_to_dice(parts: &[Part], index: usize) -> bool {
    let is_word =
        |part: &Part| part.kind == Kind::Word || part.kind == Kind::Stray && !part.text.is_ascii();
    let is_edge = |part: &Part| {
        matches!(part.kind, Kind::Keyword(Keyword::Advantage | Keyword::Disadvantage))
    };
    let is_passed = |part: &&Part| {
        matches!(
            part.kind,
            Kind::Word
                | Kind::Stray
                | Kind::Comma
                | Kind::Keyword(_)
                | Kind::Halved
                | Kind::Repeats(_)
        )
    };
    let is_dice = |part: &Part| part.is_spaced && matches!(part.kind, Kind::Dice(_));
    is_word(&parts[index])
        && (parts[..index].iter().any(is_edge)
            || parts[index..].iter().find(|part| !is_passed(part)).is_some_and(is_dice))
}

fn starts_words(parts: &[Part], commas_count: bool) -> bool {
    let first = &parts[0];
    let goes_on = parts.get(1).is_some_and(|next| !next.is_spaced);
    match &first.kind {
        Kind::Comma => {
            !commas_count && !matches!(parts.get(1), Some(Part { kind: Kind::Number(_), .. }))
        }
        Kind::Stray if [":", ".", "?"].contains(&first.text.as_str()) => {
            first.is_spaced || !goes_on
        }
        Kind::Stray => {
            first.is_spaced
                && !first.text.starts_with(|it: char| it.is_numeric() || "^)[!<>".contains(it))
        }
        Kind::Word | Kind::ForeignDice(Dice { count: None, .. }) => first.is_spaced,
        Kind::Group(_) => first.is_spaced && is_words_in_brackets(first),
        _ => false,
    }
}

pub fn is_words_in_brackets(part: &Part) -> bool {
    let Some(group) = part.group() else { return false };
    match group.parts.first().map(|first| &first.kind) {
        None | Some(Kind::Word | Kind::Stray) => true,
        Some(Kind::Keyword(_) | Kind::Macro(_)) => {
            // `(wis+prof)` is a sum, where `(dex-based)` and `(dex)` are remarks.
            let is_sum = group.parts.iter().any(Part::is_sign)
                && group.parts.iter().all(|part| part.kind != Kind::Word);
            group.shape == Shape::Round && !part.has_dice() && !is_sum
        }
        Some(_) => false,
    }
}

fn resumes_notation(parts: &[Part], index: usize) -> bool {
    let part = &parts[index];
    let follows_word = parts[index - 1].kind == Kind::Word || parts[index - 1].group().is_some();
    let operand = &parts[index + 1..];
    let is_joined = operand.first().is_some_and(|next| !next.is_spaced);
    match part.kind {
        Kind::Keyword(_) | Kind::Repeats(_) | Kind::Halved | Kind::Comment | Kind::Damage => true,
        Kind::Check(_) => (part.is_spaced || follows_word) && starts_term(operand),
        Kind::Operator(Operator::Add) => starts_term(operand),
        // Neither `goblin-2`, `3/4 cover` nor `w/ 2 friends` is arithmetic.
        Kind::Operator(Operator::Multiply | Operator::Divide(_)) if follows_word && is_joined => {
            starts_term(operand)
        }
        Kind::Operator(_) => part.is_spaced && starts_term(operand),
        _ => false,
    }
}

/// Whether a number, dice, a name or notation in brackets comes first, after any sign.
pub fn starts_term(parts: &[Part]) -> bool {
    let is_signed = parts.len() > 1 && parts[0].is_sign() && !parts[1].is_spaced;
    let Some(first) = parts.get(usize::from(is_signed)) else { return false };
    match first.kind {
        Kind::Dice(Dice { sides: Sides::Next, .. }) => {
            parts.iter().take(3).any(|it| it.group().is_some())
        }
        Kind::Number(_) | Kind::Decimal(..) | Kind::Dice(_) | Kind::ForeignDice(_) => true,
        Kind::Macro(_) | Kind::Bound(_) => true,
        Kind::Group(ref group) => {
            !is_words_in_brackets(first)
                || matches!(group.parts[..], [Part { kind: Kind::Macro(_), .. }, ..])
        }
        _ => false,
    }
}

/// Leaves only notation. Words between terms become labels, and any others the comment.
pub fn settle(parts: &mut Vec<Part>, scope: Scope) -> Remainder {
    if parts.iter().all(Part::is_bare_notation) {
        return Remainder::default();
    }
    let runs = runs(parts, scope);
    let is_between_terms = |run: &Range<usize>| {
        let is_first = scope == Scope::Roll
            && parts[..run.start].iter().all(|it| matches!(it.kind, Kind::Keyword(_)));
        !is_first && matches!(parts.get(run.end), Some(Part { kind: Kind::Operator(_), .. }))
    };
    // Once one term has a label, the words after the last are its own.
    let labels_all = scope == Scope::Brackets || runs.iter().any(is_between_terms);
    let check =
        parts.iter().position(|part| matches!(part.kind, Kind::Check(_))).unwrap_or(parts.len());
    let is_label = |run: &Range<usize>| {
        let follows_term = run.start > 0 && !matches!(parts[run.start - 1].kind, Kind::Keyword(_));
        is_between_terms(run)
            || labels_all && (scope == Scope::Brackets || follows_term && run.start < check)
    };
    let runs = Vec::from_iter(runs.into_iter().map(|run| (is_label(&run), run)));

    let marked = parts.pop_if(|last| last.kind == Kind::Comment);
    let runs_into_mark =
        runs.last().is_some_and(|(is_label, run)| !is_label && run.end == parts.len());
    let mut remarks = Vec::new();
    for (is_label, run) in runs.into_iter().rev() {
        set_apart(&mut parts[run.end..]);
        let words = print(&parts[run.clone()]);
        let words = words.trim_start_matches([',', ':', '.', '?', ' ']);
        let is_last = run.end == parts.len() && !is_label;
        let words = if is_last { words } else { words.trim_end_matches([',', ':']) };
        remarks.extend(tidied(words).filter(|_| !is_label));
        parts.splice(run, label(words).filter(|_| is_label));
    }
    remarks.reverse();
    for part in parts.iter_mut() {
        if let Kind::Group(group) = &mut part.kind {
            settle(&mut group.parts, Scope::Brackets);
        }
    }
    let repeats = if scope == Scope::Brackets { None } else { take_repeats(parts) };
    halve(parts, scope);
    let unmarked = (!remarks.is_empty()).then(|| remarks.join(", "));
    let comment = match (&unmarked, marked) {
        (unmarked, None) => unmarked.clone(),
        // The mark may be part of the words, as in `goblin #2`.
        (Some(words), Some(marked)) if runs_into_mark => {
            tidied(&format!("{words} {}", marked.text))
        }
        (words, Some(marked)) => {
            let text = tidied(&marked.text[marked.text.ceil_char_boundary(1)..]);
            tidied(&Vec::from_iter(words.iter().cloned().chain(text)).join(", "))
        }
    };
    Remainder { comment, unmarked, repeats }
}

fn take_repeats(parts: &mut Vec<Part>) -> Option<Times> {
    let part = parts.extract_if(.., |part| matches!(part.kind, Kind::Repeats(_))).next()?;
    let Kind::Repeats(count) = part.kind else { return None };
    let digits = part.text.split(' ').next().filter(|word| word.starts_with(char::is_numeric));
    Some(digits.map_or_else(
        || Times::of(count),
        |digits| Times { count, text: format!("{digits}#").into() },
    ))
}

/// Once words before them are gone, a check or a keyword must not run into the dice.
pub fn set_apart(parts: &mut [Part]) {
    match parts {
        [check @ Part { kind: Kind::Check(_), .. }, target, ..] => {
            check.is_spaced = true;
            target.is_spaced = true;
        }
        [
            word @ Part {
                kind: Kind::Keyword(_) | Kind::Word | Kind::Number(_) | Kind::Dice(_),
                ..
            },
            ..,
        ] => word.is_spaced = true,
        _ => {}
    }
}

fn label(words: &str) -> Option<Part> {
    let inside = words.strip_prefix('(').and_then(|it| it.strip_suffix(')'));
    let words = tidied(&inside.unwrap_or(words).replace(['[', ']'], " "))?;
    Some(Part::touching(Kind::Label, format!("[{words}]")))
}

/// Writes `halved` as a division of the whole sum that it stands in.
fn halve(parts: &mut Vec<Part>, scope: Scope) {
    let Some(mark) = parts.iter().position(|part| part.kind == Kind::Halved) else { return };
    parts.remove(mark);
    let mut division = vec![
        Part::touching(Kind::Operator(Operator::Divide(Rounding::Down)), "/"),
        Part::number(2),
    ];
    let start =
        parts[..mark].iter().rposition(Part::is_boundary).map_or(0, |boundary| boundary + 1);
    let is_end =
        |part: &Part| part.is_boundary() || part.is_spaced && matches!(part.kind, Kind::Check(_));
    let end = parts[start..].iter().position(is_end).map_or(parts.len(), |length| start + length);
    let sum = &parts[start..end];
    if scope == Scope::Addition {
        division[0].is_spaced = true;
        division.insert(0, Part::spaced(Kind::Damage, "dmg"));
    } else if sum.iter().any(|part| part.is_sign() || matches!(part.kind, Kind::Check(_))) {
        let sum = Part::brackets(sum.to_vec(), None);
        parts.splice(start..end, [sum].into_iter().chain(division));
        return;
    }
    parts.splice(end..end, division);
}
