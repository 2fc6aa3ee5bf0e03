//! The buttons for a game's second step, such as a push.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::charts;
use super::results::{Made, tone};
use super::text::{Heading, lines};
use super::visible::read_stored;
use crate::app::reply::{Button, Pressers, Reply};
use crate::app::{Call, Command, Error, Result};
use crate::base::random::Seed;
use crate::base::words::percent;
use crate::dice::{Dialect, Effort, Offer, Piece, Rolled};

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
    let faces = rolled.breakdown().into_iter().flat_map(|piece| match piece {
        Piece::Dice { faces, .. } => faces,
        _ => Vec::new(),
    });
    let faces: Vec<_> = faces.map(|face| face.text).collect();
    hex::encode(Sha256::digest(format!("{} {}", rolled.total, faces.join(" "))))
}

impl FollowUp {
    /// `made` is in the order shown.
    pub fn buttons(
        made: &[Made<'_>],
        (dice, dialect): &(String, Option<Dialect>),
        seed: &Seed,
        private: bool,
    ) -> Vec<Button> {
        let mut effort = Effort::quick();
        let offers = made.iter().enumerate().flat_map(|(shown, it)| {
            it.rolled.offers(&mut effort).into_iter().map(move |offer| (shown, it, offer))
        });
        let button = |(shown, it, Offer { place, label, chance }): (usize, &Made<'_>, _)| {
            let number = if made.len() > 1 { format!(" #{}", shown + 1) } else { String::new() };
            let chance = chance.map(|it| format!(" · helps {}", percent(it))).unwrap_or_default();
            let places = (made.iter().filter(|other| other.origin < it.origin).count(), place);
            let dice = dice.clone();
            let seed = seed.to_string();
            let digest = digest(&it.rolled);
            let request = Self { dice, dialect: *dialect, seed, places, digest, private };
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
        let dialect = self.dialect.unwrap_or_default();
        let script = read_stored(call, &self.dice, dialect, |_| changed()).await?;
        let name = call.caller.name.clone();
        let limits = call.caller.limits;
        let seed = call.seed();
        let private = self.private;
        let work = move || {
            let all = script.roll(&mut Seed::new(&self.seed).generator()).ok()?;
            let (roll, place) = self.places;
            let first = all.get(roll).filter(|rolled| digest(rolled) == self.digest)?;
            let label = first.played()?.follow_ups().find(|it| it.0 == place)?.1;
            let (rolled, forecast) = first.followed(place, &mut seed.generator())?.ok()?;
            let occasion = Some(label.to_owned());
            let heading =
                Heading { name: name.clone(), call: None, occasion, is_sorted: false, limits };
            let made = [Made {
                rolled,
                forecast: forecast.as_ref(),
                may_fail: false,
                chance_to_hit: None,
                origin: (0, 0),
            }];
            let [full, brief] = lines(&heading, &made, None);
            let chart = charts::of_rolls(&made, None);
            Some(Reply { chart, brief, tone: tone(&made), ..Reply::public() }.lines(full))
        };
        let reply = call.obeying_settings(call.compute(work).await?.ok_or_else(changed)?).await;
        Ok(if private { call.revealing(reply.clone(), reply) } else { reply })
    }
}
