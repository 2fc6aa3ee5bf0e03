//! Plays docs/first-evening.md in the stand-in Discord, each line as the person whom it names.
//!
//! A reply's lines are indented under the command. Each must be in the real reply, in that order,
//! unless a die marks it as one that chance decides.

use crate::standin::{ANA, Answer, BORIN, GM, World};
use crate::support::pasting::paste;

const PAGE: &str = include_str!("../../../docs/first-evening.md");

/// What someone does, and the lines shown under it.
fn steps() -> Vec<(&'static str, Vec<&'static str>)> {
    let mut steps = Vec::<(&str, Vec<&str>)>::new();
    for block in PAGE.split("```text\n").skip(1) {
        for line in block.lines().take_while(|line| *line != "```") {
            match (line.strip_prefix("    "), steps.last_mut()) {
                (Some(shown), Some((_, reply))) => reply.push(shown),
                _ => steps.push((line, Vec::new())),
            }
        }
    }
    steps
}

#[tokio::test]
async fn the_first_evening_goes_as_it_is_told() {
    let world = World::start().await;
    let mut messages = Vec::<Answer>::new();
    for (step, shown) in steps() {
        let (name, deed) = step.split_once([':', ' ']).unwrap();
        let person = [GM, ANA, BORIN].into_iter().find(|person| person.name == name).expect(step);
        let answer = match deed.strip_prefix("presses ") {
            Some(label) => {
                let latest = messages.iter().rfind(|message| message.buttons().contains(&label));
                world.press(person, latest.expect(step), label).await
            }
            None => paste(&world, person, deed.trim()).await,
        };
        let text = answer.text();
        println!("{step}\n{text}\n");
        assert!(!answer.is_error(), "{step}");
        let mut lines = text.lines();
        for line in shown.into_iter().filter(|line| !line.starts_with('🎲')) {
            assert!(lines.any(|real| real == line), "{step} did not say: {line}");
        }
        messages.push(answer);
    }
    assert!(messages.len() > 20, "only {} steps were found", messages.len());
}
