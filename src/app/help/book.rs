use super::{Topic, explained};
use crate::app::reply::{Example, Line, Reply};

pub const TOPIC: Topic = Topic {
    name: "book",
    aliases: &["read", "trials", "ledger", "duplication"],
    summary: "duplicate an object or destroy it, at even odds",
    example: || book("read", "50 bulk"),
    page,
};

fn book(command: &str, readings: &str) -> Example {
    Example::of(&format!("book {command}")).argument("readings", readings)
}

fn page() -> Reply {
    let read = |readings| book("read", readings);
    Reply::private()
        .title("The book of duplication")
        .line(
            "Read it to a small, solid, nonmagical object, and the object is duplicated or \
             destroyed for ever, at even odds. A reading takes one action: 6 seconds.",
        )
        .line("")
        .lines([
            explained(read("50"), "read to one object at a time"),
            explained(read("50 bulk"), "read to all of them at once"),
            explained(read("1 hour with 3 shields"), "game time, and a start"),
            explained(read("1 day").option("target", 10), "stop at 10"),
            explained(read("100").option("min_length", 50), "show only a run that lasts"),
            explained(read("100").option("chance", "60%"), "a blessed copy"),
            explained(book("odds", "100 bulk").option("target", 50), "the exact odds"),
            explained(book("trials", "50 bulk"), "1,000 runs at once"),
        ])
        .line("")
        .line(
            Line::new()
                .bold("Ledger")
                .text(" lists the count after each reading (sure) and each change (ups&downs). ")
                .bold("Read on")
                .text(" presses your luck from where you stopped."),
        )
}
