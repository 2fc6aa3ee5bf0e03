//! A secret table is not there for others, and stays out of the channel.

use serde_json::json;

use super::Player;
use crate::standin::{ANA, Answer, BORIN, GM, World};
use crate::support::database;

/// Ana's secret `lair`, which Gale's `road` leads to.
async fn prepare(world: &World) {
    let row = json!({ "choice": "Dragon", "chance": "100%", "access": "secret" });
    Player(world, ANA).with("add", "lair", row).await.assert_says("secret");
    Player(world, GM).add("road", "Ahead: [[lair]]").await;
}

/// Looks at all that was sent: the text, the picture's alt text and the buttons' ids.
#[track_caller]
fn assert_silent_on(answer: &Answer, secret: &str) {
    assert!(!answer.body.to_string().contains(secret), "{secret:?} in {}", answer.body);
}

#[tokio::test]
async fn others_get_the_very_answers_that_a_missing_table_gives() {
    let world = World::start().await;
    prepare(&world).await;
    Player(&world, GM.in_server(801)).add("road", "Ahead: [[lair]]").await;
    for gm in [GM, GM.in_server(801)] {
        Player(&world, gm).set("road", "access", "open").await;
    }
    let near = Player(&world, BORIN);
    let far = Player(&world, BORIN.in_server(801));

    let choice = || json!({ "choice": "Dragon" });
    for (command, table, options) in [
        ("choose", "lair", json!({})),
        ("show", "lair", json!({})),
        ("show", "lairs", json!({})),
        ("probability", "lair", choice()),
        ("remove", "lair", choice()),
        ("change", "lair", json!({ "choice": "#1", "text": "Kitten" })),
        ("reset", "lair", json!({})),
        ("delete", "lair", json!({})),
        ("undo", "lair", json!({})),
        ("shuffle", "lair", json!({})),
        ("settings", "lair", json!({})),
        ("rename", "lair", json!({ "name": "den" })),
        ("choose", "road", json!({})),
        ("show", "road", json!({})),
        ("probability", "road", choice()),
        ("add", "lair", json!({ "choice": "Kitten" })),
        ("rename", "lair", json!({ "name": "den" })),
        ("rename", "den", json!({ "name": "lair" })),
        ("delete", "lair", json!({})),
    ] {
        let secret = near.with(command, table, options.clone()).await;
        let missing = far.with(command, table, options).await;
        assert_eq!((secret.text(), secret.files), (missing.text(), missing.files), "{command}");
    }
    assert_eq!(near.list().await.text(), far.list().await.text());
    assert_eq!(near.offered("choose", "table", json!({ "table": "" })).await, ["road"]);
    for (command, table) in [("remove", "lair"), ("probability", "road")] {
        let typed = json!({ "table": table, "choice": "drag" });
        assert_eq!(near.offered(command, "choice", typed.clone()).await, [""; 0]);
        assert_eq!(Player(&world, GM).offered(command, "choice", typed).await, ["Dragon"]);
    }
    Player(&world, GM)
        .with("choose", "road", json!({ "private": true }))
        .await
        .assert_says("Ahead: Dragon");

    Player(&world, ANA).pm("delete", "lair").await.assert_says("Deleted");
    near.pm("undo", "lair").await.assert_says("Kitten");
    Player(&world, GM).list().await.assert_says("2 tables");
}

#[tokio::test]
async fn its_replies_are_private_and_reveal_posts_the_result_alone() {
    let world = World::start().await;
    prepare(&world).await;
    for person in [ANA, GM] {
        let player = Player(&world, person);
        let shown = player.with("show", "lair", json!({ "private": true })).await;
        assert!(shown.is_private && shown.buttons().is_empty());
        assert!(player.pm("show", "lair").await.is_private);
        assert!(player.with("probability", "road", json!({ "choice": "Dragon" })).await.is_private);

        let drawn = player.pm("choose", "lair").await;
        assert!(drawn.is_private && drawn.picture().is_some());
        world.press(BORIN, &drawn, "Again").await.assert_refused("only for the person");
        let revealed = world.press(person, &drawn, "Reveal").await;
        assert!(
            !revealed.is_private && revealed.files.is_empty() && revealed.buttons() == ["Take"]
        );
        assert_silent_on(revealed.assert_says("Dragon"), "lair");
        assert_silent_on(&revealed, "%");
    }
}

#[tokio::test]
async fn a_public_reply_through_it_has_the_result_but_not_the_name() {
    let world = World::start().await;
    prepare(&world).await;
    let gm = Player(&world, GM);
    let drawn = gm.pm("choose", "road").await;
    assert!(!drawn.is_private);
    assert_silent_on(drawn.assert_says("Ahead: Dragon"), "lair");
    assert_silent_on(&gm.pm("show", "road").await, "lair");
    let twice = gm.with("choose", "road", json!({ "count": 2 })).await;
    assert_silent_on(world.press(BORIN, &twice, "Trail").await.assert_says("Dragon"), "lair");
    assert_silent_on(&world.press(BORIN, &drawn, "Again").await, "Dragon");
    for command in ["choose", "show"] {
        let private = gm.with(command, "road", json!({ "private": true })).await;
        let detail = if command == "choose" {
            world.press(GM, &private, "Trail").await
        } else {
            private.clone()
        };
        assert!(detail.assert_says("lair").is_private);
        let revealed = world.press(GM, &private, "Reveal").await;
        assert_silent_on(&revealed, "lair");
        if revealed.buttons().contains(&"Trail") {
            assert_silent_on(&world.press(BORIN, &revealed, "Trail").await, "lair");
        }
    }
}

#[tokio::test]
async fn renaming_keeps_links_working_and_tells_no_one_the_new_name() {
    let world = World::start().await;
    prepare(&world).await;
    let ana = Player(&world, ANA);
    let borin = Player(&world, BORIN);
    let gm = Player(&world, GM);
    gm.with("rename", "lair", json!({ "name": "the duke did it" })).await.assert_says("old name");
    gm.pm("choose", "road").await.assert_says("Ahead: Dragon");
    assert_silent_on(&borin.pm("show", "road").await, "duke");
    assert_silent_on(&borin.pm("show", "lair").await, "duke");
    for table in ["road", "*"] {
        gm.pm("export", table).await.assert_says("players can read that name");
        assert_silent_on(&borin.pm("export", table).await, "duke");
    }

    // Nor does someone who renames their own table learn that a secret one links to it.
    borin.add("gems", "Opal").await;
    ana.with("change", "the duke did it", json!({ "choice": "#1", "text": "[[gems]]" })).await;
    assert_silent_on(
        &borin.with("rename", "gems", json!({ "name": "rocks" })).await,
        "other table",
    );
    gm.pm("choose", "road").await.assert_says("Ahead: Opal");
}

#[tokio::test]
async fn old_buttons_stop_working_when_a_table_turns_secret() {
    let world = World::start().await;
    let ana = Player(&world, ANA);
    for row in 0..21 {
        ana.add("plot", &format!("twist {row}")).await;
    }
    let shown = ana.pm("show", "plot").await;
    let drawn = ana.pm("choose", "plot").await;
    ana.set("plot", "access", "secret").await;
    for (message, button) in [(&shown, "Next"), (&drawn, "Again")] {
        world.press(BORIN, message, button).await.assert_refused("no table called");
        let own = world.press(ANA, message, button).await;
        assert!(own.assert_says("twist").is_private && !own.is_replacement);
    }

    Player(&world, BORIN).add("plot", "of land").await;
    let opened = ana.with("settings", "plot", json!({ "access": "open" })).await;
    opened.assert_refused("Another table is called “plot”");
    ana.list().await.assert_says("rename the one above");
}

#[tokio::test]
async fn a_guess_at_its_name_reads_as_missing_in_every_public_reply() {
    let world = World::start().await;
    prepare(&world).await;
    let mut seen = Vec::new();
    for server in [800, 801] {
        let [borin, gm] = [BORIN, GM].map(|it| Player(&world, it.in_server(server)));
        borin.add("bait", "[[lair]]").await;
        let posted = borin.pm("choose", "bait").await;
        let private = gm.with("show", "bait", json!({ "private": true })).await;
        let replies = [
            world.press(gm.1, &posted, "Again").await,
            gm.pm("show", "bait").await,
            gm.with("probability", "bait", json!({ "choice": "#1" })).await,
            posted,
        ];
        assert!(replies.iter().all(|it| !it.assert_says("is missing").is_private));
        world.press(gm.1, &private, "Reveal").await.assert_says("is missing");
        seen.push(replies.map(|it| (it.text(), it.buttons().len(), it.files)));
    }
    assert_eq!(seen[0], seen[1]);

    let gm = Player(&world, GM);
    let private = gm.with("choose", "bait", json!({ "private": true })).await;
    assert!(
        !private
            .assert_says("Dragon")
            .assert_says("cannot be revealed")
            .buttons()
            .contains(&"Reveal")
    );
    gm.add("bait", "More [[lair]]").await.assert_says("players can read its name");
    assert!(!gm.add("road", "More [[lair]]").await.text().contains("players can read"));
}

#[tokio::test]
async fn a_gms_link_to_it_is_a_secret_to_players_until_a_gm_resolves_it() {
    let world = World::start().await;
    prepare(&world).await;
    let borin = Player(&world, BORIN);
    // A table of the same name neither takes the link over nor shows that the guess was right.
    borin.add("lair", "Kitten").await;
    let drawn = borin.with("choose", "road", json!({ "count": 2 })).await;
    let row = json!({ "table": "road", "choice": "" });
    assert_silent_on(drawn.assert_says("2 × a secret"), "lair");
    for answer in [
        &world.press(BORIN, &drawn, "Trail").await,
        &borin.pm("show", "road").await,
        &borin.pm("settings", "road").await,
        &borin.with("probability", "road", json!({ "choice": "#1" })).await,
    ] {
        assert_silent_on(answer.assert_says("Ahead: a secret"), "lair");
    }
    assert_eq!(borin.offered("probability", "choice", row).await, ["Ahead: a secret"]);
    assert_silent_on(&borin.with("probability", "road", json!({ "choice": "air" })).await, "lair");
    for format in ["csv", "markdown", "json", "foundry"] {
        let export = borin.with("export", "road", json!({ "format": format })).await;
        let text = String::from_utf8_lossy(&export.files[0].1);
        assert!(text.contains("Ahead: a secret") && !text.contains("lair"), "{text}");
    }

    world.press(BORIN, &drawn, "Resolve (GM)").await.assert_refused("Only a GM");
    let resolved = world.press(GM, &drawn, "Resolve (GM)").await;
    assert!(resolved.assert_says("2 × Dragon").is_private);
    assert_silent_on(world.press(GM, &resolved, "Reveal").await.assert_says("Dragon"), "lair");
    world.press(GM, &drawn, "Resolve (GM)").await.assert_refused("works once");
}

#[tokio::test]
async fn a_gm_who_hides_someones_table_becomes_its_maker_until_that_is_undone() {
    let world = World::start().await;
    let ana = Player(&world, ANA);
    let gm = Player(&world, GM);
    // The second was secret already, as it would be if she were lying in wait.
    for (table, access) in [("villains", "locked"), ("plots", "secret")] {
        ana.with("add", table, json!({ "choice": "Bob", "access": access })).await;
        let hidden = gm.with("add", table, json!({ "choice": "Strahd", "access": "secret" })).await;
        hidden.assert_says("You are now the maker");
        for command in ["show", "export", "undo"] {
            ana.pm(command, table).await.assert_refused("no table called");
        }
        gm.pm("undo", table).await.assert_says("no longer secret");
        assert_silent_on(&ana.add(table, "Eve").await, "Strahd");
    }
}

#[tokio::test]
async fn a_player_cannot_take_over_the_links_to_a_secret_that_was_renamed_or_deleted() {
    let world = World::start().await;
    let gm = Player(&world, GM);
    let ana = Player(&world, ANA);
    let rename = ("rename", json!({ "name": "bosses" }));
    for (name, (command, options)) in [("villains", rename), ("twists", ("delete", json!({})))] {
        let road = format!("road {command}");
        gm.with("add", name, json!({ "choice": "Lich", "access": "secret" })).await;
        gm.add(&road, &format!("Meet [[{name}]]")).await;
        gm.with(command, name, options).await;
        ana.add(name, "Bunny").await;
        assert_silent_on(ana.with("choose", &road, json!({})).await.assert_says("a secret"), name);
        if command == "delete" {
            gm.with("undo", name, json!({ "which": "deleted" })).await.assert_says("old twists");
        }
        gm.with("choose", &road, json!({})).await.assert_says("Meet Lich");
    }
}

#[tokio::test]
async fn a_gms_link_from_before_format_4_draws_from_anothers_secret() {
    let world = World::start().await;
    prepare(&world).await;
    database::execute(&world.folder, "UPDATE loot_tables SET maker_is_gm = FALSE").await;
    Player(&world, GM).with("choose", "road", json!({})).await.assert_says("Ahead: Dragon");
    assert_silent_on(&Player(&world, BORIN).with("show", "road", json!({})).await, "lair");
}

#[tokio::test]
async fn resolving_a_unique_draw_gives_no_row_twice() {
    let world = World::start().await;
    prepare(&world).await;
    Player(&world, GM).add("horde", "[[3 x lair]]").await;
    let drawn = Player(&world, BORIN).with("choose", "horde", json!({ "unique": true })).await;
    let resolved = world.press(GM, &drawn, "Resolve (GM)").await;
    assert!(!resolved.assert_says("Dragon").text().contains("2 × Dragon"));
}
