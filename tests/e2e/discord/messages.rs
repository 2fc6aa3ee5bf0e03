//! Commands typed as ordinary messages.

use serde_json::json;

use crate::standin::payload::{message, server};
use crate::standin::{ANA, Discord, Fault, Folder, GM, Person, World};
use crate::support::pasting::paste;

const ALL: &[(&str, &str)] = &[("ODDTOME_MESSAGES", "all")];

/// Checks that the bot answers none of these, by an answer to what is sent after them.
async fn assert_ignored(world: &mut World, texts: &[&str]) {
    let before = world.discord.state().posts.len();
    texts.iter().for_each(|text| drop(world.send_message(ANA, text)));
    world.say(ANA, "@bot d6").await;
    // A clean stop waits for whatever is still in flight.
    world.bot.signal("TERM").await;
    assert!(world.bot.exit().await.success());
    assert_eq!(world.discord.state().posts.len(), before + 1);
}

#[tokio::test]
async fn a_mention_or_a_dm_runs_any_command() {
    let mut world = World::start().await;
    paste(&world, GM, "/settings typed:true").await;
    let roll = world.say(ANA, "@bot 2d1+5 # @everyone").await;
    assert!(roll.assert_says("Ana").assert_says("= 7").picture().is_some());
    world.press(GM, &roll, "Again").await.assert_says("= 7");
    world.say(ANA, "@bot book read 3 bulk --chance 1").await.assert_says("8 objects");
    world.say(ANA.in_dm(), "macro save axe 3d1").await;
    world.say(ANA.in_dm(), "axe").await.assert_says("= 3");
    world.say(ANA, "@bot d20 --seed a").await.assert_says("no option --seed");
    assert_ignored(&mut world, &["!r d20", "[[d20]]", "thanks @bot", "> @bot d20", "`@bot d20`"])
        .await;
}

#[tokio::test]
async fn nothing_private_or_secret_is_said_aloud() {
    let world = World::start().await;
    paste(&world, GM, "/pm add table:plot choice:Traitor access:secret").await;
    for line in [
        "d20 --private",
        "d20 --gm",
        "pm choose plot",
        "pm show plot",
        "pm list",
        "settings",
        "forget",
        "pm delete plot",
        "macro list",
    ] {
        let answer = world.say(GM, &format!("@bot {line}")).await;
        assert!(
            !answer.assert_says("/").text().contains("Traitor") && answer.files.is_empty(),
            "{line}"
        );
    }
    paste(&world, GM, "/pm show table:plot").await.assert_says("Traitor");
}

#[tokio::test]
async fn prefixes_and_brackets_need_both_the_host_and_the_server() {
    let discord = Discord::start().await;
    discord.state().may_read_content = true;
    let mut world = World::spawn(discord, Folder::new(), ALL);
    world.bot.wait_for_log("\"connected\"").await;
    paste(&world, GM.in_server(801), "/settings typed:true").await;
    let player = ANA.in_server(801);
    world.say(player, "!r 2d1").await.assert_says("= 2");
    world
        .say(player, "I swing [[3d1]] at [[the door]], then [[4d1]]")
        .await
        .assert_says("= 3")
        .assert_says("= 4");
    for text in ["see [[Waterdeep]] and [[fate]]", "`[[d6]]`", "[[1984]]", "!rank"] {
        world.send_message(player, text);
    }
    assert_ignored(&mut world, &["!r d20", "[[d20]]"]).await;
}

#[tokio::test]
async fn a_refused_intent_says_how_to_switch_it_on() {
    let mut world = World::spawn(Discord::start().await, Folder::new(), ALL);
    assert_eq!(world.bot.exit().await.code(), Some(1));
    assert!(world.bot.log().contains("Message Content"), "{}", world.bot.log());
}

#[tokio::test]
async fn with_messages_off_only_the_servers_intent_is_asked_for() {
    let world = World::start_with(&[("ODDTOME_MESSAGES", "off")]).await;
    assert_eq!(world.discord.state().intents, 1);
}

#[tokio::test]
async fn a_forbidden_channel_is_logged_once_and_runs_only_the_first_command() {
    let mut world = World::start().await;
    let closed = Person { channel: 501, ..ANA };
    world.discord.state().channels.entry(501).or_default().is_forbidden = true;
    (0..201).for_each(|_| drop(world.send_message(closed, "@bot hoard add '1 gp'")));
    world.bot.wait_for_log("the answer to a message was lost").await;
    assert_ignored(&mut world, &[]).await;
    assert_eq!(world.bot.log().matches("a permission is missing").count(), 1);
    assert_eq!(world.discord.state().channels[&501].refusals, 2);
    world.start_again().await;
    paste(&world, ANA, "/hoard show").await.assert_says("party · 1 gp in coins");
}

#[tokio::test]
async fn with_one_permission_missing_the_answer_is_plain_text() {
    let world = World::start().await;
    world.discord.state().channels.entry(ANA.channel).or_default().takes_only_text = true;
    for _ in 0..2 {
        let roll = world.say(ANA, "@bot 2d1+5 # @everyone").await;
        assert!(roll.assert_says("= 7").files.is_empty() && roll.buttons() == ["Again"]);
    }
    assert_eq!(world.discord.state().channels[&ANA.channel].refusals, 1);
}

/// The stand-in fails any test that posts a sixth time in 5 seconds.
#[tokio::test]
async fn a_flood_of_mentions_is_answered_whole_at_the_channels_pace() {
    let world = World::start().await;
    world.discord.fail_next("/messages", Fault::Refuse(429));
    let sent: Vec<_> = (0..12).map(|_| world.send_message(ANA, "@bot 2d1")).collect();
    for id in sent {
        let reply = world.post_for(&id).await;
        assert_eq!(reply.assert_says("= 2").body["message_reference"]["message_id"], id);
    }
    assert_eq!(world.discord.state().posts.len(), 12);
}

#[tokio::test]
async fn a_reply_to_the_bot_rolls_and_a_mention_of_its_role_gets_a_hint() {
    let mut world = World::start().await;
    world.discord.state().session().dispatch("GUILD_CREATE", server(800, 55));
    let reply = json!({ "type": 19, "referenced_message": message(0) });
    world
        .post_for(&world.send_message_with(ANA, "roll 3d1", reply.clone()))
        .await
        .assert_says("= 3");
    let by_role = world.send_message_with(ANA, "d20", json!({ "mention_roles": ["55"] }));
    world.post_for(&by_role).await.assert_says("my role");

    for talk in ["nice roll!", "20 again?", "forget"] {
        world.send_message_with(ANA, talk, reply.clone());
    }
    world.send_message_with(ANA, "d20", json!({ "mention_roles": ["56"] }));
    assert_ignored(&mut world, &[]).await;
}
