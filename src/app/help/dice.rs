use super::{Topic, explained};
use crate::app::reply::{Example, Line, Reply};

pub const ROLL: Topic = Topic {
    name: "roll",
    aliases: &["dice", "initiative", "notation"],
    summary: "dice as you already type them, with the chance of each result",
    example: || roll("d20+5 adv"),
    page: roll_page,
};

pub const ODDS: Topic = Topic {
    name: "odds",
    aliases: &["versus"],
    summary: "the exact odds of a roll, or of one against another",
    example: || odds("2d6").option("versus", "d12"),
    page: odds_page,
};

pub const GAMES: Topic = Topic {
    name: "games",
    aliases: &["sw", "fitd", "coc", "pbta"],
    summary: "Savage Worlds, Forged in the Dark, Call of Cthulhu and PbtA",
    example: || roll("fitd3"),
    page: games_page,
};

pub const MACROS: Topic = Topic {
    name: "macro",
    aliases: &["macros"],
    summary: "saved rolls",
    example: || save("sword", "d20+7; 1d8+4"),
    page: macros_page,
};

fn roll(dice: &str) -> Example {
    Example::of("roll").argument("dice", dice)
}

fn odds(dice: &str) -> Example {
    Example::of("odds").argument("dice", dice)
}

fn save(name: &str, dice: &str) -> Example {
    Example::of("macro save").argument("name", name).argument("dice", dice)
}

fn roll_page() -> Reply {
    let notation = [
        ("4d6kh3", "keep the highest 3; also kl, d (drop the lowest), dh"),
        ("2d6r2", "reroll 2 or less once; ir2 until it stops; ro2 and rr2 for exactly 2"),
        ("3d6!", "explode; e once, !! into the same die, !p at −1, !5 on 5 or more"),
        ("8d6mi2", "each die at least 2; ma5 at most 5"),
        ("6d10t7f1", "count 7 or more, less the 1s; ds10 counts 10s twice"),
        ("ceil(8d6/2)", "+ - * / floor ceil round abs min max; also d% 4dF d66"),
    ];
    let initiative = roll("d20+3 Ana; 4#d20+2 goblin").option("sort", true);
    Reply::private()
        .title("Rolling dice")
        .line(explained(roll("d20+5 adv vs 15 # stealth"), "advantage, a check and a comment"))
        .line(explained(roll("d20+7; 2d6+4 crit"), "two rolls, the second with twice the dice"))
        .line(explained(roll("6 4d6d1"), "six times over"))
        .line(explained(initiative, "an initiative order"))
        .line(explained(roll("d20").option("private", true), "for you, until you press Reveal"))
        .line(explained(roll("d20").option("gm", true), "for you and the GMs"))
        .line("")
        .lines(notation.map(|(dice, meaning)| Line::new().code(dice).text(format!(" · {meaning}"))))
}

fn odds_page() -> Reply {
    Reply::private()
        .title("Odds")
        .line(explained(odds("4d6kh3"), "the mean, the spread, the range and the usual results"))
        .line(explained(odds("d20+5 adv vs 15"), "the chance to pass"))
        .line(explained(odds("2d6").option("versus", "d12"), "the chances to win, tie and lose"))
        .line("")
        .line("Odds are exact unless they say “about”.")
}

fn games_page() -> Reply {
    Reply::private()
        .title("Games")
        .line(explained(roll("sw8+1 vs 6"), "Savage Worlds: a trait die and the wild die"))
        .line(explained(roll("fitd3"), "Forged in the Dark: a pool of 0 or more"))
        .line(explained(
            roll("coc 45 b1"),
            "Call of Cthulhu: a skill; b for bonus dice, p for penalty",
        ))
        .line(explained(roll("pbta+2"), "Powered by the Apocalypse: 2d6 and a modifier"))
        .line(explained(odds("fitd3"), "the chance of each outcome"))
}

fn macros_page() -> Reply {
    Reply::private()
        .title("Macros")
        .line(explained(save("sword", "d20+7; 1d8+4"), "your own, wherever you play"))
        .line(explained(
            roll("sword adv crit"),
            "additions go to the first roll, crit to the others",
        ))
        .line(explained(save("pool", "{1}d10!t8").option("shared", true), "the server's, by a GM"))
        .line(explained(roll("pool 5 # perception"), "with 5 in place of {1}"))
        .line(explained(Example::of("macro list"), "all that you can roll here"))
        .line(explained(Example::of("macro delete").argument("name", "sword"), "deletes one"))
}
