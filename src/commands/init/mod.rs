//! `/init`: a fight for each channel.

mod change;
mod harm;
mod joining;
mod order;
mod rolling;
mod stored;
mod turns;

use crate::app::reply::Reply;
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
            declared::<joining::Add>(),
            declared::<turns::NextTurn>(),
            declared::<harm::ChangeHitPoints>(),
            declared::<harm::AddNote>(),
            declared::<harm::Remove>(),
            declared::<turns::Show>(),
            declared::<turns::Undo>(),
            declared::<turns::End>(),
        ],
        page: |lines| {
            let note = "Whoever starts a fight runs it, with the GMs. A creature's hit points are seen only by whoever added it, and the GMs.";
            Reply::private().title("Initiative").lines(lines).line("").line(note)
        },
    }],
    buttons: &[
        declared::<turns::PressNext>(),
        declared::<turns::TurnPage>(),
        declared::<joining::PressJoin>(),
    ],
};
