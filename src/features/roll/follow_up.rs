//! The buttons for a game's second step, such as a push.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::charts;
use super::results::Made;
use super::text::{Heading, lines};
use super::visible::read_stored;
use crate::command::{Call, Command, Error, Result};
use crate::dice::{Dialect, Effort, Offer, Piece, Rolled, Script};
use crate::random::Seed;
use crate::reply::{Button, Pressers, Reply};
use crate::words::percent;

/// With Reveal or Graph, and Again, they fill two rows.
const MAX_BUTTONS: usize = 8;

/// It holds the seed in place of the dice, and rolls them again just as they fell.
#[derive(Serialize, Deserialize)]
pub struct FollowUp {
    dice: String,
    dialect: Option<Dialect>,
    seed: String,
    /// Which of the rolls, and which of its game's follow-ups.
    places: (usize, usize),
    /// Of the dice as they fell, by which a change in the game's rules is noticed.
    digest: String,
    #[serde(default)]
    private: bool,
}

fn digest(rolled: &Rolled<'_>) -> String {
    let faces = rolled.working().into_iter().flat_map(|piece| match piece {
        Piece::Dice { faces, .. } => faces,
        _ => Vec::new(),
    });
    let faces: Vec<_> = faces.map(|face| face.text).collect();
    format!("{:x}", Sha256::digest(format!("{} {}", rolled.total, faces.join(" "))))
}

impl FollowUp {
    pub fn buttons(
        script: &Script,
        (dice, dialect): &(String, Option<Dialect>),
        seed: &Seed,
        private: bool,
        is_sorted: bool,
    ) -> Vec<Button> {
        let has_game = script.rolls().iter().any(|roll| roll.game().is_some());
        let all =
            has_game.then(|| script.roll(&mut seed.generator()).ok()).flatten().unwrap_or_default();
        let mut effort = Effort::quick();
        let offers = all.iter().enumerate().flat_map(|(at, it)| {
            it.offers(&mut effort).into_iter().map(move |offer| (at, it, offer))
        });
        let order = |at: usize| (is_sorted.then_some(Reverse(all[at].total)), at);
        let shown_before =
            |roll| (0..all.len()).filter(|&other| order(other) < order(roll)).count();
        let button = |(roll, rolled, Offer { place, label, chance })| {
            let number =
                if all.len() > 1 { format!(" #{}", shown_before(roll) + 1) } else { String::new() };
            let chance = chance.map(|it| format!(" · helps {}", percent(it))).unwrap_or_default();
            let (dice, seed, digest) = (dice.to_owned(), seed.to_string(), digest(rolled));
            let request =
                Self { dice, dialect: *dialect, seed, places: (roll, place), digest, private };
            request.button(format!("{label}{number}{chance}")).only_for(Pressers::Owner).once()
        };
        offers.take(MAX_BUTTONS).map(button).collect()
    }
}

impl Command for FollowUp {
    const PATH: &str = "follow up";

    async fn run(self, call: &Call) -> Result<Reply> {
        let changed =
            || Error::input("That game has been changed or removed since this was rolled.");
        let script = read_stored(call, &self.dice, self.dialect.unwrap_or_default())
            .await?
            .map_err(|_| changed())?;
        let (name, limits, seed, private) =
            (call.caller.name.clone(), call.caller.limits, call.seed(), self.private);
        let work = move || {
            let (all, (roll, place)) =
                (script.roll(&mut Seed::new(&self.seed).generator()).ok()?, self.places);
            let first = all.get(roll).filter(|rolled| digest(rolled) == self.digest)?;
            let label = first.played()?.follow_ups().find(|it| it.0 == place)?.1;
            let (rolled, forecast) = first.followed(place, &mut seed.generator())?.ok()?;
            let occasion = Some(format!("follows up ({label})"));
            let heading =
                Heading { name: name.clone(), expansion: None, occasion, is_sorted: false, limits };
            let made = [Made { rolled, forecast: forecast.as_ref(), origin: (0, 0) }];
            Some(Reply {
                chart: charts::of_rolls(&made, None),
                ..Reply::public().lines(lines(&heading, &made, None))
            })
        };
        let reply =
            call.obeying_charts_setting(call.compute(work).await?.ok_or_else(changed)?).await?;
        Ok(if private { call.revealing(reply.clone(), reply) } else { reply })
    }
}
