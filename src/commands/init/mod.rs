//! `/init`: a fight for each channel.

mod adding;
mod aim;
mod blows;
pub mod change;
mod harm;
mod joining;
mod lineup;
mod odds;
mod order;
mod rolling;
mod sheets;
pub mod stored;
mod strike;
mod turns;

pub use aim::aimed;
pub use strike::strike;

use crate::app::reply::{Line, Reply};
use crate::app::{Feature, Topic, declared};

pub const FEATURE: Feature = Feature {
    groups: &[("init", "Turn order, hit points and conditions")],
    topics: &[Topic {
        name: "init",
        aliases: &["initiative", "fight", "combat"],
        summary: "a fight's turns, hit points and conditions",
        example: "init start",
        commands: &[
            declared::<turns::Start>(),
            declared::<joining::Join>(),
            declared::<adding::Add>(),
            declared::<turns::NextTurn>(),
            declared::<harm::ChangeHitPoints>(),
            declared::<harm::AddNote>(),
            declared::<harm::Remove>(),
            declared::<turns::Show>(),
            declared::<odds::FightOdds>(),
            declared::<turns::Undo>(),
            declared::<turns::End>(),
        ],
        page: |lines| {
            let note = "Whoever starts a fight runs it, with the GMs. A creature's numbers are \
                        seen only by whoever added it, and the GMs.";
            let targets = [
                "roll dice:attack(d20+7, 2d6+4) vs ogre · against its armour class, and deals \
                 the damage",
                "roll dice:8d6 vs goblins, ogre save dex 15 · each saves for half",
                "roll dice:2d4+2 heals ogre · or a friend",
            ];
            Reply::private()
                .title("Initiative")
                .lines(lines)
                .lines(targets.map(Line::explaining))
                .line("")
                .line(note)
        },
    }],
    buttons: &[
        declared::<turns::PressNext>(),
        declared::<turns::TurnPage>(),
        declared::<joining::PressJoin>(),
        declared::<blows::Revise>(),
    ],
};
