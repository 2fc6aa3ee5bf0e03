//! What follows the name of a macro or a game, and which of its rolls each part of that goes to.

use super::given_names::GivenNames;
use super::phrase::{Body, Phrase};
use super::reader::{Read, Reader};
use crate::dice::syntax::cursor::Cursor;
use crate::dice::syntax::dialect::{Dialect, Spacing};
use crate::dice::syntax::error::DiceError;
use crate::dice::syntax::lower::lower;
use crate::dice::syntax::operator::Operator;
use crate::dice::syntax::surface::head::Sweep;
use crate::dice::syntax::surface::parser::{Setting, parse};
use crate::dice::syntax::surface::part::{Form, Keyword, Kind, Part, Shape, Sides, end_of_pool};
use crate::dice::syntax::surface::printer::{continuing, replacing};
use crate::dice::syntax::tree::Loop;
use crate::dice::syntax::words::prose::{Remainder, Scope};

/// What one of a macro's rolls is for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// It has an `attack(…)`.
    Attack,
    ToHit,
    Damage,
    Other,
}

/// What one part of an addition is for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    /// `+2`, or modifiers such as `kh3`.
    Bonus,
    /// `/2`, which applies to a whole roll.
    Scale,
    /// `adv` or `dis`.
    Edge,
    Critical,
    /// `vs 15`.
    Target,
    /// The `+2` of `vs 15 +2`: an attack's bonus, and for other rolls part of the target.
    LateBonus,
    /// `>= 15`.
    Comparison,
    /// What follows `dmg`.
    Damage,
}

impl Purpose {
    /// A part that suits none of the rolls goes to the first.
    fn suits(self, role: Role) -> bool {
        match self {
            Self::Bonus | Self::Scale | Self::Comparison => role == Role::Attack,
            Self::Edge | Self::Target | Self::LateBonus => {
                matches!(role, Role::Attack | Role::ToHit)
            }
            Self::Critical => role == Role::Damage,
            Self::Damage => matches!(role, Role::Attack | Role::Damage),
        }
    }
}

impl Reader<'_> {
    /// Adds the text to the rolls. Gives its explicit notation, and what of it was not notation.
    pub(super) fn extend(
        &mut self,
        phrases: &mut [Phrase],
        head: &Phrase,
        text: &str,
    ) -> Read<(String, Remainder)> {
        if text.trim().is_empty() && head.comment.is_none() {
            return Ok(Default::default());
        }
        let dialect = phrases[0].prefix.dialect;
        let sweep = head.sweep.as_ref().or(phrases[0].sweep.as_ref()).cloned();
        let (options, text) = match &mut phrases[0].body {
            Body::Game(game) => {
                text.split_at(self.add_options(game, text, dialect, sweep.as_ref()))
            }
            Body::Dice(_) => ("", text),
        };
        let saved = phrases.iter_mut().map(role_and_check).collect::<Read<Vec<_>>>()?;
        let sum = match &phrases[0].body {
            Body::Dice(parts) => &parts[..saved[0].1],
            Body::Game(_) => &[],
        };
        let mut taken = GivenNames::of(sum, sweep.as_ref());
        let bound = sweep.as_ref().map(|sweep| sweep.word.as_str());
        let setting = Setting { names: self.macros, bound: bound.as_slice(), adds_to: Some(sum) };
        let mut parts = parse(Cursor::in_dialect(text, dialect), setting)?;
        let after_options =
            |error: DiceError| error.rewriting(|answer| format!("{options}{answer}"));
        if self.is_typed() {
            let mut head = head.clone();
            head.prefix.dialect = dialect;
            let starts_with_modifier = |parts: &[Part]| {
                matches!(parts.first(), Some(Part { kind: Kind::Modifier(_), .. }))
            };
            let was_typed = starts_with_modifier(&parts);
            let hint = self.heed(&head, &mut parts, Some(sum)).map_err(after_options)?;
            let last_pool = sum.iter().rposition(|part| part.dice().is_some());
            let is_one_pool = saved.len() == 1
                && last_pool.is_some_and(|pool| end_of_pool(sum, pool) == sum.len());
            if starts_with_modifier(&parts) && !was_typed && !is_one_pool {
                return Err(DiceError::new(
                    "Those words change one pool of dice, and this name stands for more.",
                ));
            }
            phrases[0].hint = hint;
        }
        let mut remainder = self.settled(&mut parts, Scope::Addition);
        if let Body::Game(game) = &phrases[0].body {
            self.check_words_after(game, &mut parts, &mut remainder).map_err(after_options)?;
        }
        let suits_any = |purpose: Purpose| saved.iter().any(|(role, _)| purpose.suits(*role));
        if self.is_typed() && suits_any(Purpose::Edge) && suits_any(Purpose::Damage) {
            self.ask_hit_or_damage(&parts, dialect).map_err(|error| {
                let words = Phrase { comment: remainder.comment.clone(), ..Phrase::default() };
                let repeats = remainder
                    .repeats
                    .as_ref()
                    .map(|it| format!(" {} times", it.count))
                    .unwrap_or_default();
                error.rewriting(|answer| {
                    words.print_with(format!("{answer}{repeats}"), Dialect::default())
                })
            })?;
        }
        let explicit = format!("{options}{}", continuing(&parts));
        taken.add(&parts);
        self.inline(&mut parts, Scope::Addition, dialect, &taken)?;

        let purposes = purposes(&parts);
        if purposes.contains(&Purpose::Damage) && !suits_any(Purpose::Damage) {
            return Err(DiceError::new("That rolls no damage to add to or to halve."));
        }
        for (index, (phrase, &(role, check))) in phrases.iter_mut().zip(&saved).enumerate() {
            let is_own = |(purpose, part): &(Purpose, &Part)| {
                part.kind != Kind::Damage
                    && (purpose.suits(role) || index == 0 && !suits_any(*purpose))
            };
            let own = purposes.iter().copied().zip(&parts).filter(is_own);
            // Beside other parts than before, a word must not run into them.
            let apart = |part: &Part| Part {
                is_spaced: part.is_spaced
                    || part.is_worded() && matches!(part.kind, Kind::Check(_) | Kind::Keyword(_)),
                ..part.clone()
            };
            let own = Vec::from_iter(own.map(|(purpose, part)| (purpose, apart(part))));
            add(phrase, check, own, sweep.as_ref());
        }
        Ok((explicit, remainder))
    }

    /// `rapier +sneak` and `maul smite +2d8`. A d4 is more likely a blessing.
    fn ask_hit_or_damage(&mut self, parts: &[Part], dialect: Dialect) -> Read<()> {
        let purposes = purposes(parts);
        for (index, pair) in parts.windows(2).enumerate() {
            let is_bonus =
                pair[0].is_sign() && matches!(purposes[index], Purpose::Bonus | Purpose::LateBonus);
            let label = index.checked_sub(1).filter(|&before| parts[before].kind == Kind::Label);
            let mut value = vec![pair[1].clone()];
            if !is_bonus || label.is_none() && !matches!(pair[1].kind, Kind::Macro(_)) {
                continue;
            }
            self.inline(&mut value, Scope::Addition, dialect, &GivenNames::default())?;
            if has_large_die(&value[0]) {
                let added = &pair[1].text;
                let term = label.unwrap_or(index)..index + 2;
                return Err(DiceError::new(format!("Is {added} added to hit, or to the damage?"))
                    .answer(
                        "To the damage",
                        replacing(parts, term.clone(), &format!(" dmg {}{added}", pair[0].text)),
                    )
                    .answer(
                        "To hit",
                        replacing(parts, term, &format!(" {}({added})", pair[0].text)),
                    ));
            }
        }
        Ok(())
    }
}

fn has_large_die(part: &Part) -> bool {
    part.dice().is_some_and(|dice| matches!(dice.sides, Sides::Number(5..) | Sides::Percent))
        || part.group().is_some_and(|group| group.parts.iter().any(has_large_die))
}

/// What the roll is for, and where its check starts or would.
fn role_and_check(phrase: &mut Phrase) -> Read<(Role, usize)> {
    let Body::Dice(parts) = &mut phrase.body else { return Ok((Role::Other, 0)) };
    // What is added to a roll that ends with its loop goes to the rounds, and not to the test.
    if parts.iter().rfind(|part| part.is_boundary()).is_some_and(|last| last.kind == Kind::Until) {
        let rounds = Part::spaced(Kind::Bound(Loop::ROUNDS.into()), Loop::ROUNDS);
        parts.extend([Part::touching(Kind::Comma, ","), rounds]);
    }
    let lowered = lower(parts, phrase.prefix.dialect, phrase.sweep.as_ref());
    let notation = lowered.map_err(|error| error.checking_answers(|_| None))?;
    let role = match &notation.tree {
        tree if tree.has_attack() => Role::Attack,
        tree if tree.starts_with_d20() => Role::ToHit,
        tree if tree.has_dice() => Role::Damage,
        _ => Role::Other,
    };
    Ok((role, notation.check.unwrap_or(parts.len())))
}

fn purposes(parts: &[Part]) -> Vec<Purpose> {
    let mut current = if scales(parts) { Purpose::Scale } else { Purpose::Bonus };
    let purpose = |(index, part): (usize, &Part)| {
        let follows_check = index > 0 && matches!(parts[index - 1].kind, Kind::Check(_));
        current = match part.kind {
            Kind::Keyword(Keyword::Critical) => return Purpose::Critical,
            Kind::Keyword(_) => return Purpose::Edge,
            Kind::Damage => Purpose::Damage,
            Kind::Check(_) if part.is_worded() => Purpose::Target,
            Kind::Check(_) => Purpose::Comparison,
            _ if current == Purpose::Target
                && part.is_sign()
                && part.is_spaced
                && !follows_check =>
            {
                Purpose::LateBonus
            }
            _ => current,
        };
        current
    };
    parts.iter().enumerate().map(purpose).collect()
}

/// Whether the parts start, after any keywords or labels, by multiplying or dividing.
fn scales(parts: &[Part]) -> bool {
    let first = parts.iter().find(|part| !matches!(part.kind, Kind::Keyword(_) | Kind::Label));
    first.is_some_and(|part| {
        matches!(part.kind, Kind::Operator(Operator::Multiply | Operator::Divide(_)))
    })
}

/// Adds to a roll's sum, so that a bonus does not go to the target of its check, at `check`.
fn add(phrase: &mut Phrase, check: usize, mut own: Vec<(Purpose, Part)>, sweep: Option<&Sweep>) {
    let dialect = phrase.prefix.dialect;
    let mut take = |wanted: &[Purpose]| {
        Vec::from_iter(
            own.extract_if(.., |(purpose, _)| wanted.contains(purpose)).map(|(_, part)| part),
        )
    };
    let parts = match &mut phrase.body {
        Body::Dice(parts) => parts,
        Body::Game(text) => {
            return text.extend(own.into_iter().map(|(_, part)| continuing(&[part])));
        }
    };
    let saved_check = parts.split_off(check);
    if parts.iter().chain(&saved_check).any(has_attack) {
        let to_hit = take(&[Purpose::Bonus, Purpose::LateBonus, Purpose::Edge]);
        let target = take(&[Purpose::Target, Purpose::Comparison]);
        let damage = take(&[Purpose::Damage]);
        add_to_attacks(parts, [&to_hit, &target, &damage], dialect);
    }
    let damage = take(&[Purpose::Damage]);
    let mut added = Vec::from_iter(own.into_iter().map(|(_, part)| part));
    let comparison = added.iter().position(|part| matches!(part.kind, Kind::Check(_)));
    let comparison = added.split_off(comparison.unwrap_or(added.len()));
    append(parts, &added, dialect);
    append(parts, &damage, dialect);
    parts.extend_from_slice(&comparison);
    // A check of its own takes the place of the saved one, but a count of dice does not.
    let has_own_check =
        |parts: &mut [Part]| lower(parts, dialect, sweep).is_ok_and(|it| it.check.is_some());
    if !saved_check.is_empty() && (comparison.is_empty() || !has_own_check(parts)) {
        parts.extend(saved_check);
    }
}

pub(super) fn has_attack(part: &Part) -> bool {
    part.group().is_some_and(|group| {
        group.shape == Shape::Form(Form::Attack) || group.parts.iter().any(has_attack)
    })
}

/// What is added keeps its spacing, which decides what `!` and `>` mean.
fn append(sum: &mut Vec<Part>, added: &[Part], dialect: Dialect) {
    let choices = dialect.choices();
    if scales(added) && !choices.is_left_to_right && !sum.first().is_some_and(Part::is_sign) {
        *sum = vec![Part::brackets(std::mem::take(sum), None)];
    }
    let start = sum.len();
    sum.extend_from_slice(added);
    if let Some(first @ Part { kind: Kind::Modifier(_), .. }) = sum.get_mut(start) {
        first.is_spaced &= choices.spacing != Spacing::Signs;
    }
}

/// `added` are the parts for the roll to hit, its target and the damage.
pub(super) fn add_to_attacks(parts: &mut [Part], added: [&[Part]; 3], dialect: Dialect) {
    let [to_hit, target, damage] = added;
    for part in parts {
        let Kind::Group(group) = &mut part.kind else { continue };
        if group.shape != Shape::Form(Form::Attack) {
            add_to_attacks(&mut group.parts, added, dialect);
            continue;
        }
        let mut arguments =
            Vec::from_iter(group.parts.split(|part| part.kind == Kind::Comma).map(<[_]>::to_vec));
        let [roll, saved_damage, ..] = &mut arguments[..] else { continue };
        let check = roll.iter().position(|part| matches!(part.kind, Kind::Check(_)));
        let saved_target = roll.split_off(check.unwrap_or(roll.len()));
        append(roll, to_hit, dialect);
        roll.extend_from_slice(if target.is_empty() { &saved_target } else { target });
        append(saved_damage, damage, dialect);
        group.parts = arguments.join(&Part::touching(Kind::Comma, ","));
    }
}
