//! `/roll`, `/odds` and `/macro`.

mod chances;
mod charts;
mod follow_up;
mod games;
mod macros;
pub mod mistake;
mod odds;
pub mod outcome;
pub mod results;
mod rolls;
pub mod suggest;
pub mod text;
pub mod visible;

pub use games::GameReader;
use macros::{DeleteMacro, ListMacros, SaveMacro};
pub use outcome::anonymous_reply;
pub use rolls::{for_presser, inline};

use crate::app::reply::{Line, Reply};
use crate::app::{Command, Feature, Topic, declared};

pub const FEATURE: Feature = Feature {
    groups: &[("macro", "Saved rolls"), ("game", "The games that can be rolled")],
    topics: &[ROLL, DIALECTS, ODDS, COOKBOOK, GAMES, MACROS],
    buttons: &[
        declared::<rolls::RollAgain>(),
        declared::<follow_up::FollowUp>(),
        declared::<odds::SwitchView>(),
        declared::<odds::GetData>(),
    ],
};

const ROLL: Topic = Topic {
    name: "roll",
    aliases: &["dice", "notation", "typed", "messages"],
    summary: "dice as you already type them, with the chance of each result",
    example: "roll dice:d20+5 adv",
    commands: &[declared::<rolls::RollDice>(), declared::<rolls::Short>()],
    page: |lines| {
        let notation = [
            ("4d6kh3", "keep the highest 3; also kl, d (drop the lowest), dh"),
            ("2d6r2", "reroll 2 or less once; ir2 until it stops; ro2 and rr2 for exactly 2"),
            ("3d6!", "explode; e once, !! into the same die, !p at −1, !5 on 5 or more"),
            ("8d6mi2", "each die at least 2; ma5 at most 5"),
            ("6d10t7f1", "count 7 or more, less the 1s; ds10 counts 10s twice"),
            ("ceil(8d6/2)", "+ - * / floor ceil round abs min max; also d% 4dF d66"),
        ];
        let explained = |(dice, meaning)| Line::new().code(dice).text(format!(" · {meaning}"));
        Reply::private()
            .title("Rolling dice")
            .lines(lines)
            .line("")
            .lines(notation.map(explained))
            .line("")
            .line("Or mention me in a message, with dice or any command after it.")
    },
};

const DIALECTS: Topic = Topic {
    name: "dialects",
    aliases: &[
        "dialect",
        "switch",
        "dice maiden",
        "dice-maiden",
        "avrae",
        "roll20",
        "foundry",
        "rollem",
    ],
    summary: "coming from Dice Maiden, Avrae, Roll20, Foundry or Rollem",
    example: "settings dialect:dice-maiden",
    commands: &[],
    page: |_| {
        let bots = [
            "settings dialect:dice-maiden · Dice Maiden: /roll as before, with its flags, labels and aliases",
            "settings dialect:avrae · Avrae: /roll in place of !r, and k3 keeps the 3s",
            "settings dialect:roll20 · Roll20: /roll as before, and > takes in its number",
            "settings dialect:foundry · Foundry: /roll as before, and x10 explodes",
            "settings dialect:rollem · Rollem: /roll before the dice, and ++2 adds to each die",
            "settings dialect:oddtome · back to the default",
            "roll dice:roll20: 3d6!>4 · one roll in another dialect",
        ];
        let note = "A GM sets it for the server, and you for your DMs. A macro keeps the dialect that it was saved in.";
        Reply::private()
            .title("Switching from another bot")
            .lines(bots.map(Line::explaining))
            .line("")
            .line(note)
    },
};

const ODDS: Topic = Topic {
    name: "odds",
    aliases: &["versus"],
    summary: "the exact odds of a roll, or of several side by side",
    example: "odds dice:2d6 versus:d12",
    commands: &[declared::<odds::ShowOdds>()],
    page: |lines| {
        let note = "Odds are exact unless they say “about”.";
        Reply::private().title("Odds").lines(lines).line("").line(note)
    },
};

const COOKBOOK: Topic = Topic {
    name: "cookbook",
    aliases: &["attack", "attacks", "language", "sweep", "repeat", "loops"],
    summary: "attacks, names, conditions, curves and loops, in eleven questions",
    example: "odds dice:attack(d20+7 vs 15, d8+4)",
    commands: &[],
    page: |_| {
        let questions = [
            "odds dice:2 attack(d20+7 vs 15, d8+4) · What do two attacks deal?",
            "odds dice:ac=10..22, attack(d20+2 vs ac, 2d6+14) versus:ac=10..22, attack(d20+7 vs ac, 2d6+4) · When does −5 for +10 pay?",
            "odds dice:rounds(45, 2#attack(d20+7 vs 15, d8+4)) · How long do 45 hit points last?",
            "odds dice:f=8d6, (4#if(d20+2 vs 15, f/2, f)) · What does a fireball deal to four who save for half?",
            "odds dice:d20+5 > d20+3 · Do I win the contest?",
            "odds dice:high(6#4d6kh3) · How good is my best ability score?",
            "odds dice:p=5d6, same(p)=3 and same(p,2)=2 · How often is it a full house?",
            "odds dice:3d(0,0,1,2) · What do my own dice give?",
            "odds dice:repeat(r=d20, good+=if(r=20, 3, r>=10), bad+=if(r=1, 2, r<10)) until good>=3 or bad>=3, good>=3 · Do I survive my death saves?",
            "odds dice:me=20, orc=15, repeat(orc-=attack(d20+5 vs 13, d8+3) then me-=attack(d20+5 vs 16, d12+3)) until orc<=0 or me<=0, me>0 · Do I win the duel?",
            "odds dice:repeat(p=3d6) until high(p)=6, p>=15 · Given that one die is a 6, is it 15 or more?",
        ];
        let note = "Each works in /roll, in a macro and in a table's row too.";
        Reply::private()
            .title("Cookbook")
            .lines(questions.map(Line::explaining))
            .line("")
            .line(note)
    },
};

const GAMES: Topic = Topic {
    name: "games",
    aliases: &["game", "sw", "fitd", "coc", "pbta"],
    summary: "over sixty games by their own rules, and your house rules",
    example: "roll dice:fitd3",
    commands: &[
        declared::<games::ListGames>(),
        declared::<games::ShowGame>(),
        declared::<games::GameSource>(),
        declared::<games::AddGame>(),
        declared::<games::RemoveGame>(),
    ],
    page: |lines| {
        let games = [
            "roll dice:vtm7h2 vs 3 · Vampire, with a Willpower button",
            "roll dice:gen yygpp · Genesys and Star Wars",
            "roll dice:pf2 +7 vs 20 · Pathfinder",
            "odds dice:coc 45 b1 · the chance of each outcome",
            "odds dice:n=1..10, (n)yz push · for each size of pool",
        ];
        Reply::private().title("Games").lines(games.map(Line::explaining)).line("").lines(lines)
    },
};

const MACROS: Topic = Topic {
    name: "macro",
    aliases: &["macros"],
    summary: "saved rolls",
    example: SaveMacro::EXAMPLES[0],
    commands: &[declared::<SaveMacro>(), declared::<ListMacros>(), declared::<DeleteMacro>()],
    page: |lines| Reply::private().title("Macros").lines(lines),
};
