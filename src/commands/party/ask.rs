//! `/ask`: one check, which each player answers once with their own character.

use serde::{Deserialize, Serialize};

use super::check::{Check, Edge, Response, one_roll};
use super::vetting::vet;
use crate::app::reply::{Audience, Delivery, Example, Line, Reply, fitted};
use crate::app::{Call, Command, Error, Kind, Opt, Result};
use crate::base::random::Seed;
use crate::commands::luck;
use crate::commands::roll::suggest;
use crate::store::Transaction;

const MAX_ANSWERS: usize = 40;
/// One person's oldest checks give way to their new ones.
const MAX_OPEN: usize = 50;

#[derive(Deserialize)]
pub struct Ask {
    dice: String,
    #[serde(default)]
    gm: bool,
}

impl Command for Ask {
    const PATH: &str = "ask";
    const MAY_BE_OVERHEARD: bool = true;
    const DESCRIPTION: &str =
        "Ask the party for a check, which each rolls with their own character";
    const OPTIONS: &[Opt] = &[
        Kind::Text
            .required("dice", "Such as perception vs 15")
            .suggesting(&suggest::dice_for_others),
        Kind::Flag.optional("gm", "Only the GMs see the results").idle_in_terminal(),
    ];
    const EXAMPLES: &[&str] = &["ask dice:perception vs 15 · one message that fills in; also gm"];

    async fn run(self, call: &Call) -> Result<Reply> {
        let check = Check {
            asker: call.caller.user,
            dice: self.dice.trim().to_owned(),
            is_for_gms: self.gm,
        };
        if check.dice.contains(';') {
            return Err(one_roll());
        }
        vet(call, vec![check.dice.clone()], |dice| Example::of(Self::PATH).with("dice", dice))
            .await?;
        if call.caller.limits.buttons == 0 {
            // No one else is there to answer.
            let (answer, _) = check.answer(call, None).await?;
            return Ok(check.results(&[answer]));
        }
        call.expect(call.audience(false));
        let id = Seed::fresh().to_string();
        let mut change = call.change_campaign().await?;
        let own = change.authored::<Check>(Some(check.asker)).await?;
        for old in own.iter().rev().skip(MAX_OPEN - 1) {
            change.delete_document::<Check>(&old.name).await?;
            for (name, _) in change.documents_under::<Response>(&old.name).await? {
                change.delete_document::<Response>(&name).await?;
            }
        }
        change.save_document(&id, &check).await?;
        change.commit().await?;
        Ok(check.message(&id, &[]))
    }
}

/// The check, and its answers in the order in which they came.
async fn stored(transaction: &mut Transaction, id: &str) -> Result<(Check, Vec<Response>)> {
    let check = transaction
        .document(id)
        .await?
        .ok_or_else(|| Error::input("That check is over. Ask for a new one."))?;
    let answers = transaction.documents_under::<Response>(id).await?;
    let mut answers = Vec::from_iter(answers.into_iter().map(|(_, answer)| answer));
    answers.sort_by_key(|answer| answer.place);
    Ok((check, answers))
}

impl Check {
    /// What the channel sees.
    fn message(&self, id: &str, answers: &[Response]) -> Reply {
        let mut reply = if self.is_for_gms {
            let names = Vec::from_iter(answers.iter().map(|it| fitted(&it.name, 60))).join(", ");
            let rolled = (!answers.is_empty()).then(|| Line::from("Rolled: ").user(names));
            Reply::public().title(self.title()).line("Only the GMs see the results.").lines(rolled)
        } else {
            self.results(answers)
        };
        for (label, edge) in
            [("Roll", None), ("Advantage", Some(Edge::Adv)), ("Disadvantage", Some(Edge::Dis))]
        {
            reply = reply.button(Respond { id: id.to_owned(), edge }.button(label));
        }
        reply
            .buttons
            .extend(self.is_for_gms.then(|| ShowResults { id: id.to_owned() }.button("Results")));
        reply
    }
}

/// Roll, Advantage and Disadvantage.
#[derive(Serialize, Deserialize)]
pub struct Respond {
    id: String,
    edge: Option<Edge>,
}

impl Command for Respond {
    const PATH: &str = "ask answer";

    async fn run(self, call: &Call) -> Result<Reply> {
        let (check, _) = stored(&mut call.open_campaign().await?, &self.id).await?;
        let (mut answer, tally) = check.answer(call, self.edge).await?;

        let mut change = call.change_campaign().await?;
        let (check, mut answers) = stored(&mut change, &self.id).await?;
        // A second press only brings the message up to date.
        if answers.iter().all(|other| other.player != answer.player) {
            if answers.len() >= MAX_ANSWERS {
                return Err(Error::input(format!(
                    "The limit is {MAX_ANSWERS} answers to one check."
                )));
            }
            answer.place = answers.last().map_or(0, |last| last.place + 1);
            change.save_document(&format!("{}:{}", self.id, answer.player.0), &answer).await?;
            change.commit().await?;
            answers.push(answer);
            luck::count(call, &tally, check.is_for_gms).await?;
        }
        Ok(check.message(&self.id, &answers).delivered(Delivery::Replace))
    }
}

#[derive(Serialize, Deserialize)]
pub struct ShowResults {
    id: String,
}

impl Command for ShowResults {
    const PATH: &str = "ask results";

    async fn run(self, call: &Call) -> Result<Reply> {
        if !call.runs_game().await? {
            return Err(Error::input("Only the GMs can see these results."));
        }
        let (check, answers) = stored(&mut call.open_campaign().await?, &self.id).await?;
        Ok(check.results(&answers).to(Audience::Private))
    }
}
