//! Words and labels that hold notation. As a comment it would leave a wrong total that looks right.

use std::ops::Range;

use super::loop_slips;
use super::offers::{inside_group, or_comment};
use super::prose::{self, Scope};
use crate::dice::syntax::cursor::Cursor;
use crate::dice::syntax::dialect::Dialect;
use crate::dice::syntax::error::DiceError;
use crate::dice::syntax::surface::lexer;
use crate::dice::syntax::surface::modifiers::spells_modifiers;
use crate::dice::syntax::surface::parser::Setting;
use crate::dice::syntax::surface::part::{Dice, Kind, Part, Shape, Sides, end_of_pool};
use crate::dice::syntax::surface::printer::{continuing, print, replacing};

type Settled = Result<(), DiceError>;

/// Gives any warning that the roll is left with.
pub fn check(
    parts: &[Part],
    runs: &[Range<usize>],
    scope: Scope,
    dialect: Dialect,
    setting: Setting<'_>,
) -> Result<Option<&'static str>, DiceError> {
    loop_slips::check(parts, runs, setting)?;
    // A game minds its own options.
    let is_game = setting.adds_to.is_some_and(<[_]>::is_empty);
    if !is_game {
        edge_label(parts)?;
        term_after_name(parts, scope)?;
    }
    repeat_in_comment(parts, setting)?;
    let hint = rolls_in_words(parts, runs, dialect, setting)?;
    for run in runs.iter().filter(|_| !is_game) {
        name_in_words(parts, run, setting)?;
        modifier_in_words(parts, run, scope)?;
    }
    for (index, part) in
        parts.iter().enumerate().filter(|(index, _)| runs.iter().all(|run| !run.contains(index)))
    {
        if let Some(group) = part.group() {
            let inner = prose::runs(&group.parts, Scope::Brackets);
            check(&group.parts, &inner, Scope::Brackets, dialect, setting)
                .map_err(|error| inside_group(error, parts, index))?;
        }
    }
    Ok(hint)
}

/// `d20+7 to hit, 2d6+4 damage`
fn rolls_in_words(
    parts: &[Part],
    runs: &[Range<usize>],
    dialect: Dialect,
    setting: Setting<'_>,
) -> Result<Option<&'static str>, DiceError> {
    let is_word = |index: usize, words: &[&str]| {
        words.iter().any(|word| parts[index].text.eq_ignore_ascii_case(word))
    };
    let joins = |index: usize| is_word(index, &[",", "and", "then", "&"]);
    let is_roll = |index: usize| match &parts[index].kind {
        Kind::Dice(Dice { sides: Sides::Next, .. }) => {
            parts.get(index + 1).is_some_and(|next| next.group().is_some())
        }
        Kind::Dice(_) => true,
        Kind::Group(group) => group.shape != Shape::Round && parts[index].has_dice(),
        Kind::Word if index > 0 && joins(index - 1) => setting
            .names
            .shortest(&print(&parts[index..]))
            .is_some_and(|(name, _)| !setting.names.is_number(name)),
        _ => false,
    };
    let mut hint = None;
    // What stands between each roll and the one before it.
    let mut joints = Vec::new();
    for run in runs {
        let mut start = run.start;
        for roll in run.clone().filter(|&index| is_roll(index)) {
            // Other bots take `I rolled a d20` for a comment. So do their dialects, with a warning.
            let is_added = (start..roll)
                .any(|index| joins(index) || is_word(index, &["plus", "minus", "add", "with"]));
            if dialect != Dialect::default()
                && roll > start
                && is_word(roll - 1, &["a", "the", "my"])
                && !is_added
            {
                hint = Some(
                    "The dice in the comment were not rolled. If they should be, put a + before them.",
                );
                continue;
            }
            let end = (start..roll).rfind(|&index| joins(index)).map_or(roll, |joint| joint + 1);
            let first = (start..end).rev().take_while(|&index| joins(index)).last().unwrap_or(end);
            joints.push((first..end, run.start));
            start = roll + 1;
        }
    }
    let Some((first, words)) = joints.first().cloned() else { return Ok(hint) };
    let joined = |sign: &str| {
        let mut parts = parts.to_vec();
        for (joint, _) in joints.iter().rev() {
            parts[joint.end].is_spaced = true;
            parts.splice(joint.clone(), [Part::touching(Kind::Stray, sign)]);
        }
        continuing(&parts)
    };
    let error = DiceError::new("There is more than one roll here, with no sign between them.")
        .answer("Separate rolls", joined(";"))
        .answer("Their sum", joined(" +"));
    let has_own_dice = setting.adds_to.is_some() || parts[..words].iter().any(Part::has_dice);
    Err(if first.is_empty() && has_own_dice {
        or_comment(error, parts, words..parts.len())
    } else {
        error
    })
}

/// `sword 15`
fn term_after_name(parts: &[Part], scope: Scope) -> Settled {
    let Some(term @ Part { kind: Kind::Number(_) | Kind::Dice(_), .. }) =
        parts.first().filter(|_| scope == Scope::Addition)
    else {
        return Ok(());
    };
    let with = |joint| replacing(parts, 0..0, joint);
    let error = DiceError::new(format!("An operator is missing before {}.", term.text))
        .answer("A bonus", with(" +"));
    let error = if term.has_dice() {
        error.answer("Separate rolls", with(";"))
    } else {
        error.answer("A target", with(" vs"))
    };
    Err(or_comment(error, parts, 0..parts.len()))
}

/// `a=d20, b=d6, a b`
fn name_in_words(parts: &[Part], run: &Range<usize>, setting: Setting<'_>) -> Settled {
    let word = lexer::name(&mut Cursor::new(&parts[run.start].text));
    let is_bound = setting.bound.contains(&word.as_str())
        || parts.iter().any(|part| part.kind == Kind::Binding(word.clone(), None));
    if !is_bound {
        return Ok(());
    }
    let error = DiceError::new(format!("An operator is missing before the name {word}."));
    Err(or_comment(error.fix(replacing(parts, run.start..run.start, " +")), parts, run.clone()))
}

/// `d20 p1`, `4d6 k 3`, `d8 odd + 2` and `4d6 strength kh3`
fn modifier_in_words(parts: &[Part], run: &Range<usize>, scope: Scope) -> Settled {
    let pool = parts[..run.start].iter().rposition(Part::has_dice);
    let is_pool = pool.and_then(|pool| parts[pool].dice()).is_some_and(|dice| dice.count > Some(1));
    let is_in_notation = scope == Scope::Brackets
        || parts
            .get(run.end)
            .is_some_and(|next| matches!(next.kind, Kind::Operator(_) | Kind::Check(_)));
    for index in run
        .clone()
        .filter(|&index| index > 0 || scope == Scope::Addition)
        .filter(|&index| parts[index].is_spaced)
    {
        let goes_on = |part: &&Part| {
            !part.is_spaced && !matches!(part.kind, Kind::Operator(_) | Kind::Comma | Kind::Comment)
        };
        let mut end = index + 1 + parts[index + 1..].iter().take_while(goes_on).count();
        let word = print(&parts[index..end]).to_lowercase();
        let mut after = Cursor::new(&word);
        let has_digit = word.contains(|letter: char| letter.is_ascii_digit());
        let is_keep = ["kh", "kl"].iter().any(|keep| { after }.eat_word(keep));
        let is_spelling =
            after.meaning().is_some_and(|meaning| !meaning.is_rare()) && after.is_at_end();
        let is_before_number =
            is_spelling && matches!(parts.get(end), Some(Part { kind: Kind::Number(_), .. }));
        let is_likely = if index == run.start {
            has_digit || is_in_notation || ["e", "ie"].contains(&&*word)
        } else {
            has_digit && is_pool && word.starts_with(['k', 'd'])
        };
        let is_alone = end == parts.len() && ["x", "dl", "dh"].contains(&&*word);
        let is_bare = index == run.start && (is_keep || is_alone || is_before_number);
        // Between terms, a word with a digit is seldom a label.
        let may_run_together = is_in_notation && has_digit;
        let may_open =
            |after_first: Cursor<'_>| may_run_together || !after_first.sees(char::is_alphabetic);
        if !(is_bare || is_likely && spells_modifiers(Cursor::new(&word), may_open)) {
            continue;
        }
        end += usize::from(is_before_number);
        let place = pool.map_or(0, |pool| end_of_pool(parts, pool).min(index));
        let modifier = print(&parts[index..end]).replace(' ', "");
        let moved = format!(
            "{}{modifier}{}",
            continuing(&parts[..place]),
            replacing(&parts[place..], index - place..end - place, "")
        );
        let error = DiceError::new(format!(
            "“{word}” is a modifier in some bot's notation, but is not one where it stands."
        ));
        return Err(or_comment(
            error.answer("A modifier", moved),
            parts,
            run.start..run.end.max(end),
        ));
    }
    Ok(())
}

/// `d4#attack(d20, d6)` and `2#a=d20, a+a`, where the `#` has started a comment.
fn repeat_in_comment(parts: &[Part], setting: Setting<'_>) -> Settled {
    let [roll @ .., last @ Part { kind: Kind::Comment, .. }] = parts else { return Ok(()) };
    let Some(comment) = Cursor::new(&last.text).after("#").filter(|it| it.peek() != Some(' '))
    else {
        return Ok(());
    };
    let is_binding = |part: &Part| matches!(part.kind, Kind::Binding(..));
    let has_dice = setting.adds_to.is_some() || roll.iter().any(Part::has_dice);
    let hides_dice = (0..comment.rest().len()).any(|offset| comment.past(offset).starts_dice());
    let takes_no_comment = roll.iter().any(is_binding) || !setting.bound.is_empty();
    if !(hides_dice
        && (!has_dice || lexer::sees_form(comment) || takes_no_comment && !last.is_spaced))
    {
        return Ok(());
    }
    if let [word] = roll
        && ["ore", "fortune", "group"].iter().any(|name| word.text.to_lowercase().starts_with(name))
    {
        let message = format!(
            "Rollem's {}#, which lists the matching dice in sets, is not built.",
            word.text
        );
        return Err(DiceError::new(message)
            .answer("The size of the largest set", format!("same({})", comment.rest())));
    }
    let (names, count) = roll.split_at(
        roll.iter().rposition(|part| part.kind == Kind::Comma).map_or(0, |comma| comma + 1),
    );
    let repeat = format!("{} ({}#{})", continuing(names), print(count), comment.rest());
    Err(DiceError::new(
        "A repeat like this goes inside brackets, and a comment has a space after its #.",
    )
    .answer("A repeat", repeat)
    .answer("A comment", format!("{} # {}", continuing(roll), comment.rest())))
}

/// Mothership writes advantage as `[+]`, which as a label would change nothing.
fn edge_label(parts: &[Part]) -> Settled {
    let Some(label) = parts.iter().position(|part| ["[+]", "[-]"].contains(&part.text.as_str()))
    else {
        return Ok(());
    };
    let error = DiceError::new(
        "As a label, this would change nothing. For the better of two rolls, throw both and keep one.",
    );
    let Some(Dice { count: None | Some(1), sides }) = parts[0].dice() else {
        return Err(error.example("(2#2d6)kh1"));
    };
    let rolls_under = [Sides::Number(100), Sides::Percent].contains(&sides)
        || parts.iter().any(|part| part.text.starts_with(['<', '≤']));
    let keep = if (parts[label].text == "[+]") == rolls_under { "kl1" } else { "kh1" };
    let die = parts[0].text.trim_start_matches('1');
    Err(error.fix(format!("2{die}{keep}{}", replacing(&parts[1..], label - 1..label, ""))))
}
