//! Which of a file's candidates are imported. Where the file and the options leave that open, it asks.

use super::candidate::{Candidate, Candidates, Standing};
use super::error::{Cause, ReadError};
use super::naming;
use super::notes::{Notes, excerpt};
use super::question::{Choices, Offer, Question};
use crate::base::words::grouped;
use crate::table::TableName;
use crate::table::limits::MAX_TABLES_IN_A_FILE;

/// How many of the tables that are left out are named.
const MAX_LISTED: usize = 12;

/// The chosen candidates, all of which have been read. `notes` tells of the others.
pub fn chosen(
    found: Candidates,
    typed: Option<&TableName>,
    pick: Option<&str>,
    notes: &mut Notes,
) -> Result<Vec<Candidate>, ReadError> {
    let named = typed.filter(|_| pick.is_none()).map(|typed| by_name(&found, typed));
    let is_by_name = named.as_ref().is_some_and(|named| !named.is_empty());
    let wanted = match (&named.unwrap_or_default()[..], pick) {
        (&[only], _) => vec![only],
        ([_, ..], _) => return Err(which(&found, typed)),
        ([], Some(pick)) => by_pick(&found, pick)?,
        ([], None) => by_standing(&found, typed)?,
    };
    if wanted.len() > MAX_TABLES_IN_A_FILE {
        return Err(Cause::TooManyTables.into());
    }
    if typed.is_some() && wanted.len() > 1 {
        return Err(Cause::OneName.into());
    }
    if let Some(error) = first_error(&found, &wanted) {
        return Err(error);
    }
    let mut chosen = Vec::new();
    let mut others = Vec::new();
    for (at, candidate) in found.all.into_iter().enumerate() {
        if wanted.contains(&at) { &mut chosen } else { &mut others }.push(candidate);
    }
    tell(&others, is_by_name || pick.is_some_and(|pick| pick.contains(char::is_numeric)), notes);
    Ok(chosen)
}

fn those(found: &Candidates, test: impl Fn(&Candidate) -> bool) -> Vec<usize> {
    (0..found.all.len()).filter(|&at| test(&found.all[at])).collect()
}

/// Those that answer to the name. A sure one has the better claim to it.
fn by_name(found: &Candidates, typed: &TableName) -> Vec<usize> {
    let answers = |candidate: &Candidate| naming::answers_to(&candidate.label, typed);
    let sure = those(found, |candidate| candidate.standing == Standing::Sure && answers(candidate));
    match sure.len() {
        0 => match those(found, |candidate| candidate.is_readable() && answers(candidate)) {
            unsure if !unsure.is_empty() => unsure,
            _ => naming::numbered(&found.all, typed).into_iter().collect(),
        },
        _ if found.are_marked => {
            let is_titled = |&&at: &&usize| naming::title(&found.all[at]).as_ref() == Some(typed);
            vec![*sure.iter().find(is_titled).unwrap_or(&sure[0])]
        }
        _ => sure,
    }
}

fn by_pick(found: &Candidates, pick: &str) -> Result<Vec<usize>, ReadError> {
    let sure = those(found, Candidate::is_settled);
    let readable = those(found, Candidate::is_readable);
    match &*pick.trim().to_lowercase() {
        Choices::SURE if !sure.is_empty() => return Ok(sure),
        Choices::SURE | Choices::ALL if !readable.is_empty() => return Ok(readable),
        Choices::SURE | Choices::ALL => return by_standing(found, None),
        _ => {}
    }
    let last = found.all.last().map_or(0, |last| last.place);
    let place = |typed: &str| typed.parse().ok().filter(|place| (1..=last).contains(place));
    let places = pick.split([',', ' ']).filter(|typed| !typed.is_empty()).map(place);
    let places = places.collect::<Option<Vec<usize>>>().filter(|places| !places.is_empty());
    let places = places.ok_or_else(|| Cause::NoSuchPick { typed: excerpt(pick), last })?;
    Ok(those(found, |one| one.standing != Standing::Unfit && places.contains(&one.place)))
}

/// For when no option says which. `typed` is then the name for one table.
fn by_standing(found: &Candidates, typed: Option<&TableName>) -> Result<Vec<usize>, ReadError> {
    let readable = those(found, Candidate::is_readable);
    let sure = those(found, |one| one.standing == Standing::Sure && one.is_readable());
    let settled = those(found, Candidate::is_settled);
    // With no sure table to read, the fault in one that was meant as such matters most.
    let likeliest = (0..found.all.len()).min_by_key(|&at| found.all[at].standing);
    let likeliest = likeliest.ok_or(Cause::NoRows)?;
    if readable.is_empty() || sure.is_empty() && found.all[likeliest].standing == Standing::Sure {
        return Ok(vec![likeliest]);
    }
    match typed {
        _ if readable.len() == 1 => Ok(readable),
        Some(_) if sure.len() == 1 => Ok(sure),
        None if settled == readable || found.are_marked && !settled.is_empty() => Ok(settled),
        _ => Err(which(found, typed)),
    }
}

fn which(found: &Candidates, typed: Option<&TableName>) -> ReadError {
    let fit = Vec::from_iter(found.all.iter().filter(|one| one.standing != Standing::Unfit));
    let readable = || fit.iter().filter(|one| one.is_readable());
    let sure = readable().filter(|one| one.is_settled()).count();
    let count = readable().count();
    let unmatched = typed.map(|typed| format!(" The name “{typed}” does not single one out."));
    let mut question = Question::new(format!(
        "This file has {} possible tables.{} Which should be imported? For several, give the \
         pick option their numbers, such as 1,3.",
        grouped(count),
        unmatched.unwrap_or_default()
    ));
    let line = |one: &&Candidate| {
        let tick = if one.is_settled() { '☑' } else { '☐' };
        format!("{tick} {}. {} · {}", one.place, one.described(), one.summary())
    };
    question.preview = fit.iter().take(MAX_TABLES_IN_A_FILE).map(line).collect();
    question.preview.extend(found.unread.described("In none of them"));
    let every = ("table", Choices::EACH);
    if 1 < sure && sure < count {
        question = question.offer(format!("The {} that are ticked", grouped(sure)), &[every]);
    }
    let all = Offer::new(format!("All {}", grouped(count)), &[every, ("pick", Choices::ALL)]);
    question.offers.extend(with_shared_answer(all, readable().copied()));
    for one in readable().take(MAX_TABLES_IN_A_FILE) {
        let place = one.place.to_string();
        question = question.offer(format!("{place}. {}", one.described()), &[("pick", &place)]);
    }
    question.into()
}

/// If each candidate asks the same, the offer once for each answer to that, to save a second question.
fn with_shared_answer<'a>(
    offer: Offer,
    candidates: impl Iterator<Item = &'a Candidate>,
) -> Vec<Offer> {
    let asked = candidates.map(|one| Some(&one.table.as_ref().err()?.question()?.offers));
    let asked = asked.collect::<Option<Vec<_>>>().unwrap_or_default();
    let Some(answers) = asked.first().filter(|first| asked.iter().all(|other| other == *first))
    else {
        return vec![offer];
    };
    let joined = |answer: &Offer| Offer {
        meaning: format!("{}: {}", offer.meaning, answer.meaning),
        options: [&offer.options[..], &answer.options].concat(),
    };
    answers.iter().map(joined).collect()
}

/// The first refusal or question among the wanted. Its answers keep to the same tables.
fn first_error(found: &Candidates, wanted: &[usize]) -> Option<ReadError> {
    let wanted = || wanted.iter().map(|&at| &found.all[at]);
    let (candidate, error) = wanted().find_map(|one| Some((one, one.table.as_ref().err()?)))?;
    if found.all.len() == 1 {
        return Some(error.clone());
    }
    let Some(mut question) = error.question().cloned() else {
        return Some(error.clone().within(candidate.described()));
    };
    question.text = format!("In {}: {}", candidate.described(), question.text);
    if wanted().filter(|one| one.table.is_err()).count() > 1 {
        question.text += " The answer holds for every table with that doubt. To answer for each, \
                          pick them one at a time.";
    }
    let places = Vec::from_iter(wanted().map(|one| one.place.to_string())).join(",");
    for offer in &mut question.offers {
        offer.options.push(("pick".into(), places.clone()));
    }
    Some(question.into())
}

/// A sure table that is left out is a loss, unless the person chose others.
fn tell(others: &[Candidate], were_passed_over: bool, notes: &mut Notes) {
    let (lost, others): (Vec<_>, Vec<_>) =
        others.iter().partition(|one| one.standing == Standing::Sure && !were_passed_over);
    for one in lost {
        let advice = if one.is_readable() { ". Import it by itself." } else { "" };
        notes.warn(format!("Left out {}, which {}{advice}", one.described(), one.summary()));
    }
    let mut names = Vec::from_iter(others.iter().take(MAX_LISTED).map(|one| one.described()));
    if others.len() > MAX_LISTED {
        names.push(format!("and {} more", grouped(others.len() - MAX_LISTED)));
    }
    if !names.is_empty() {
        notes.explain(format!("Not imported: {}.", names.join(", ")));
    }
}
