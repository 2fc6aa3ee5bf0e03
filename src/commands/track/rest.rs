//! `/rest`: filling counters again.

use serde::Deserialize;

use super::changing::WHO;
use super::holder::{self, Whose};
use super::wording::{json_of, lines};
use crate::app::reply::{Audience, Example, Line, Reply};
use crate::app::{Call, Command, Error, Kind, Opt, Result, Suggestion, Typing};
use crate::party::counter::{Counter, Counters, Refill, Tracked};
use crate::party::hoard::PARTY;

#[derive(Deserialize)]
pub struct Rest {
    kind: Option<Refill>,
    who: Option<String>,
}

/// A holder's name, and the counters that a rest filled.
type Rested = (String, Vec<Counter>);

impl Command for Rest {
    const PATH: &str = "rest";
    const MAY_BE_OVERHEARD: bool = true;
    const DESCRIPTION: &str = "Fill your counters again";
    const OPTIONS: &[Opt] = &[
        Kind::Choice(&["long", "short"])
            .optional("kind", "A long rest (at first) or a short one")
            .positional(),
        WHO.described("For a GM, party or one character").suggesting(&suggest),
    ];
    const EXAMPLES: &[&str] = &["rest · a long one; also kind:short, and for a GM who:party"];

    async fn run(self, call: &Call) -> Result<Reply> {
        let length = self.kind.unwrap_or(Refill::Long);
        let is_party = self.who.as_ref().is_some_and(|who| who.trim().eq_ignore_ascii_case(PARTY));
        let (audience, rested) = if is_party {
            (Audience::Channel, rest_party(call, length).await?)
        } else {
            let whose = Whose::named(call, self.who.as_deref()).await?;
            let audience = whose.audience(call)?;
            let rest = |counters: &mut Counters, _| Ok(counters.rest(length));
            (audience, vec![whose.change(call, rest).await?])
        };
        let holders = || rested.iter().map(|(holder, counters)| (holder.as_str(), &counters[..]));
        let whose = if is_party { "player's " } else { "" };
        let is_idle = holders().all(|(_, counters)| counters.is_empty());
        let none = is_idle.then(|| Line::from(format!("No {whose}counter needed it.")));
        Ok(Reply::public()
            .to(audience)
            .title(if length == Refill::Short { "A short rest" } else { "A long rest" })
            .lines(holders().flat_map(|(holder, counters)| lines(holder, counters)))
            .lines(none)
            .json(json_of(holders())))
    }
}

/// Every character of the campaign, and the table. A GM's own may be monsters, so they go untold.
async fn rest_party(call: &Call, length: Refill) -> Result<Vec<Rested>> {
    if !call.runs_game().await? {
        return Err(
            Error::input("Only a GM can rest the whole party.").or_example(Example::of("rest"))
        );
    }
    let mut change = call.change_campaign().await?;
    let mut rested = Vec::new();
    for name in change.document_names::<Tracked>().await? {
        let Some(mut tracked) = change.document::<Tracked>(&name).await? else { continue };
        let before = tracked.counters.clone();
        let filled = tracked.counters.rest(length);
        if tracked.counters != before {
            change.save_counters(&name, &tracked).await?;
            let is_secret = call.caller.limits.buttons > 0
                && (tracked.is_gms || tracked.player == Some(call.caller.user));
            rested.extend((!is_secret).then_some((tracked.holder, filled)));
        }
    }
    change.commit().await?;
    Ok(rested)
}

async fn suggest(typing: Typing<'_>) -> Result<Vec<Suggestion>> {
    let party = PARTY
        .contains(&typing.typed.trim().to_lowercase())
        .then(|| Suggestion::new(PARTY.into(), PARTY));
    Ok(party.into_iter().chain(holder::suggest(typing).await?).collect())
}
