//! `/init odds`: will the party win the fight as it stands?

use serde::Deserialize;
use serde_json::{Map, json};

use super::lineup::{Lineup, lacking};
use super::sheets::Sheet;
use super::stored::{must_run, read};
use crate::app::reply::{Audience, Example, Line, Reply};
use crate::app::{Call, Command, Error, Result};
use crate::base::random::Seed;
use crate::base::words::{counted, decimal};
use crate::chart::Chart;
use crate::chart::curves::Curves;
use crate::party::fight::Fight;
use crate::party::fight::simulation::{Prospects, Tactic};

/// Fewer say too little.
const MIN_RUNS: u64 = 400;

#[derive(Deserialize)]
pub struct FightOdds {}

impl Command for FightOdds {
    const PATH: &str = "init odds";
    const DESCRIPTION: &str = "The party's chance to win this fight, for the GM's eyes";
    const EXAMPLES: &[&str] = &["init odds · will the party win?"];

    async fn run(self, call: &Call) -> Result<Reply> {
        let (encounter, actor) = read(call).await?;
        must_run(actor, "see its odds")?;
        let fight = actor.view_of(&encounter.fight);
        if !fight.order.iter().all(|combatant| actor.sees_hit_points(combatant)) {
            return Err(Error::input("Only a GM can see the odds against another's creatures.")
                .or_example(Example::of("init show")));
        }
        let sheets = Sheet::of_each(call, &encounter, &Vec::from_iter(&fight.order)).await?;
        let seed = call.seed();
        call.long(Audience::Private, move |_| reply(&fight, &sheets, &seed)).await?
    }
}

fn reply(fight: &Fight, sheets: &[Sheet], seed: &Seed) -> Result<Reply> {
    let mut generator = seed.generator();
    let Lineup { skirmish, lacks } = Lineup::of(fight, sheets, &mut generator)?;
    let all = Tactic::ALL.map(|tactic| (tactic, skirmish.prospects(tactic, &mut generator)));
    let runs = all.iter().map(|(_, prospects)| prospects.runs).min().unwrap_or(0);
    if runs < MIN_RUNS {
        return Err(Error::input("This fight would last too many rounds to be played out.")
            .or_example(Example::of("init show")));
    }
    let mut tactics = Map::new();
    for (tactic, prospects) in &all {
        let Prospects { win, rounds, down, .. } = prospects;
        let figures = json!({ "win": win, "down": prospects.mean_down(), "rounds": rounds, "down_chances": down });
        tactics.insert(tactic.name().to_owned(), figures);
    }
    // Four standard errors of an even chance, in points.
    let margin = counted((200.0 / (runs as f64).sqrt()).ceil() as u64, "point");
    let note = format!(
        "The party strikes the weakest. Spells, healing and conditions are left out. From {} \
         each, to within {margin}.",
        counted(runs, "run")
    );
    let curve =
        |(tactic, prospects): &(Tactic, Prospects)| (aim(*tactic).into(), prospects.down.clone());
    let chart =
        Curves::new("how many are down at the end", 0, true, all.iter().map(curve).collect());
    Ok(Reply::private()
        .title("Will the party win?")
        .lines(all.iter().map(|(tactic, prospects)| told(*tactic, prospects)))
        .lines(lacking(&lacks))
        .line(note)
        .chart(Chart::Curves(chart.titled("How many of the party go down")))
        .seed(seed)
        .json(json!({ "seed": seed.as_str(), "runs": runs, "tactics": tactics, "lacks": lacks })))
}

fn aim(tactic: Tactic) -> &'static str {
    match tactic {
        Tactic::Random => "Creatures strike at random",
        Tactic::Weakest => "Creatures strike the weakest",
        Tactic::Toughest => "Creatures strike the toughest",
    }
}

fn told(tactic: Tactic, prospects: &Prospects) -> Line {
    // Runs can show that something is rare, but not that it cannot happen.
    let win = match (prospects.win * 100.0).round() {
        ..1.0 => "under 1%".to_owned(),
        100.0.. => "over 99%".to_owned(),
        points => format!("{points}%"),
    };
    let down = decimal(prospects.mean_down(), 1);
    let rounds = decimal(prospects.rounds, 1);
    Line::from(format!("{}: ", aim(tactic)))
        .bold(win)
        .text(format!(" to win · {down} down · {rounds} rounds"))
}
