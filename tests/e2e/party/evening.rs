//! One evening's game, from a party check to the loot. Dice of one side make it the same each time.

use futures_util::future::join_all;
use serde_json::json;

use crate::standin::{ANA, Answer, BORIN, GM, Person, World};
use crate::support::pasting::paste;
use crate::support::terminal::Terminal;

const CY: Person = Person { id: 4, name: "Cy", ..ANA };
const DI: Person = Person { id: 5, name: "Di", ..ANA };

async fn make(world: &World, player: Person, name: &str, entries: &[(&str, &str)]) {
    paste(world, player, &format!("/character use name:{name}")).await;
    for (entry, dice) in entries {
        let set = paste(world, player, &format!("/character set name:{entry} dice:{dice}")).await;
        assert!(!set.is_error(), "{}", set.text());
    }
}

async fn roll(world: &World, player: Person, dice: &str) -> Answer {
    world.slash(player, "r", json!({ "dice": dice })).await
}

/// Rolls until the d20 is no 1, which always misses.
async fn hit(world: &World, player: Person, dice: &str) -> Answer {
    loop {
        let answer = roll(world, player, dice).await;
        if !answer.text().contains("miss") {
            return answer;
        }
    }
}

/// Four players in the order in which they are made, and then the GM's goblins and ogre.
async fn start_fight(world: &World) -> Answer {
    let sword = ("sword", "attack(d20+30, 10)");
    for (player, name, init, own) in [
        (ANA, "Elara", "d1+40", ("fireball", "8d1+20")),
        (BORIN, "Borin", "d1+39", sword),
        (CY, "Vex", "d1+38", sword),
        (DI, "Mara", "d1+37", ("cure", "2d1+3")),
    ] {
        let perception = if name == "Vex" { "-30" } else { "d20+30" };
        make(
            world,
            player,
            name,
            &[("init", init), ("hp", "30"), ("ac", "14"), ("perception", perception), own],
        )
        .await;
    }
    make(
        world,
        GM,
        "goblin",
        &[("init", "d1+9"), ("hp", "7"), ("ac", "13"), ("dexsave", "d20+4321")],
    )
    .await;
    let club = ("attack", "attack(d20+30, 12)");
    make(
        world,
        GM,
        "ogre",
        &[("init", "d1"), ("hp", "67"), ("ac", "11"), ("dexsave", "-4321"), club],
    )
    .await;
    paste(world, GM, "/character use name:none").await;

    let order = paste(world, GM, "/init start").await;
    for player in [ANA, BORIN, CY, DI] {
        world.press(player, &order, "Join").await.assert_says("30/30 hp");
    }
    paste(world, GM, "/init add dice:4#goblin; ogre").await.assert_says("10 goblin 4 · healthy");
    world.press(GM, &order, "Next").await
}

#[tokio::test]
async fn an_evening_needs_no_number_typed_twice() {
    let mut world = World::start().await;
    start_fight(&world).await.assert_says("Round 1 · Elara's turn");
    paste(&world, ANA, "/track name:slots3 change:2/2").await.assert_says("Elara · slots3 ●● 2/2");

    let mut check = paste(&world, GM, "/ask dice:perception vs 15").await;
    for (player, label) in [(ANA, "Roll"), (BORIN, "Advantage"), (CY, "Roll"), (CY, "Advantage")] {
        check = world.press(player, &check, label).await;
    }
    check.assert_says("✓ · Borin").assert_says("✓ (adv) · Vex -").assert_says(" ✗");
    assert!(
        check.is_replacement
            && check.picture().is_some()
            && check.text().matches("Vex").count() == 1
    );

    // Each turn is one command and one press.
    let next = async |world: &World, player, turn: &Answer| world.press(player, turn, "Next").await;
    let fireball = roll(&world, ANA, "fireball vs goblins, ogre save dex 15").await;
    fireball.assert_says("goblin 4 saves: 14 damage. goblin 4 is down.");
    fireball.assert_says("ogre fails: 28 damage. ogre is wounded.");
    paste(&world, ANA, "/track name:slots3 change:-1").await.assert_says("●○ 1/2");
    assert!(!next(&world, ANA, &fireball).await.assert_says("Borin's turn").is_replacement);
    for round in 1..=3 {
        let mut last = fireball.clone();
        for (player, name) in [(BORIN, "Borin"), (CY, "Vex")] {
            last = hit(&world, player, "sword vs ogre").await;
            last.assert_says(&format!("{name} → ogre: ")).assert_says("10 damage. ogre is ");
            if round == 2 && player.id == CY.id {
                break;
            }
            next(&world, player, &last).await;
        }
        if round == 2 {
            last.assert_says("ogre is down.");
            world.press(CY, &last, "Undo").await.assert_says("ogre is bloodied.");
            next(&world, CY, &last).await;
            world.restart().await;
        }
        if round == 3 {
            break;
        }
        let cure = roll(&world, DI, "cure heals Borin").await;
        cure.assert_says(if round == 1 {
            "5 healed. Borin · 30/30"
        } else {
            "5 healed. Borin · 23/30"
        });
        next(&world, DI, &cure).await.assert_says("ogre's turn");
        let club = hit(&world, GM, "attack vs Borin").await;
        club.assert_says("ogre → Borin: ").assert_says("12 damage. Borin · ");
        let order = next(&world, GM, &club).await;
        world.press(ANA, order.assert_says("Elara's turn"), "Next").await;
    }
    paste(&world, GM, "/init end").await.assert_says("after 3 rounds");

    paste(&world, BORIN, "/track").await.assert_says("Borin · hp 11/30");
    let order = paste(&world, GM, "/init start").await;
    world.press(BORIN, &order, "Join").await.assert_says("11/30 hp");
    paste(&world, BORIN, "/rest who:party").await.assert_refused("Only a GM");
    let rest = paste(&world, GM, "/rest who:party").await;
    rest.assert_says("Borin · hp 30/30").assert_says("Elara · slots3 ●● 2/2");
    paste(&world, BORIN, "/init show").await.assert_says("30/30 hp");

    paste(&world, GM, "/pm add table:loot choice:[[10d1]] gold").await;
    let panel = paste(&world, GM, "/panel dice:d1+1 # luck; perception; loot").await;
    world.restart().await;
    world.press(DI, &panel, "perception").await.assert_says("Mara (Di)").assert_says("d20+30");
    world.press(DI, &panel, "luck").await.assert_says("= 2");
    let loot = world.press(ANA, &panel, "loot").await;
    world.press(ANA, &loot, "Take").await.assert_says("+10 gp");
    paste(&world, ANA, "/hoard remove items:5 sp").await.assert_says("9 gp, 5 sp");
}

#[tokio::test]
async fn no_secret_of_a_creature_reaches_a_player() {
    let world = World::start().await;
    start_fight(&world).await;
    let add = paste(&world, GM, "/init add dice:0 lurker hp:7777 ac:8888 hidden:true").await;
    assert!(add.assert_says("hidden").is_private);
    assert!(paste(&world, GM, "/init add dice:1 wall hp:7777 ac:8888").await.is_private);

    let typing = |command, option: &'static str, typed: &'static str| {
        world.autocomplete(ANA, command, option, json!({ option: typed }))
    };
    let seen = [
        paste(&world, ANA, "/init show").await,
        paste(&world, GM, "/init show public:true").await,
        paste(&world, ANA, "/init hp who:l change:-1").await,
        paste(&world, ANA, "/track who:wall").await,
        roll(&world, BORIN, "sword vs wall").await,
        roll(&world, BORIN, "sword vs lurkr").await,
        roll(&world, ANA, "9999 vs wall, ogre, goblins save dex 15").await,
        typing("init hp", "who", "").await,
        typing("track", "who", "").await,
        typing("r", "dice", "sword vs wall").await,
    ];
    for answer in &seen {
        let all = answer.body.to_string();
        for secret in ["lurker", "7777", "7,777", "8888", "8,888", "4321", "4,321", "/67"] {
            assert!(!all.contains(secret), "{secret} in {all}");
        }
    }
    seen[6].assert_says("ogre fails: 9,999 damage");
    roll(&world, BORIN, "sword vs lurker").await.assert_refused("No one in this fight is called");
    roll(&world, GM, "d6 vs lurker").await.assert_refused("is hidden");
    assert!(paste(&world, GM, "/init hp who:lurker change:-1").await.is_private);
    paste(&world, GM, "/init note who:lurker text:seen").await;
    paste(&world, ANA, "/init show").await.assert_says("lurker");
}

#[tokio::test]
async fn a_hidden_creatures_sheet_and_number_tell_the_players_nothing() {
    let world = World::start().await;
    make(&world, GM, "dragon", &[("hp", "256")]).await;
    paste(&world, GM, "/init start").await;
    for creature in
        ["dice:20 dragon hidden:true", "dice:1 orc hidden:true", "dice:2 orc attack:d20+6, 9"]
    {
        assert!(!paste(&world, GM, &format!("/init add {creature}")).await.is_error());
    }
    paste(&world, GM, "/init add dice:3 imp attack:d20+6").await.assert_refused("needs its damage");
    assert_eq!(paste(&world, ANA, "/init show").await.text().lines().last(), Some("2 orc"));
    paste(&world, ANA, "/track who:dragon").await.assert_refused("is not the table");
    let offered = world.autocomplete(ANA, "track", "who", json!({ "who": "" })).await;
    assert_eq!(offered.choices(), [("table", "table")]);

    paste(&world, GM, "/init next").await.assert_says("dragon's turn");
    assert!(paste(&world, GM, "/track name:hp change:-10").await.is_private);
    paste(&world, GM, "/init show").await.assert_says("246/256");
}

#[tokio::test]
async fn a_target_is_a_comment_a_question_or_a_refusal_where_it_changes_nothing() {
    let world = World::start().await;
    roll(&world, BORIN, "attack(d20+7, 8) vs ogre").await.assert_says("vs ogre");
    start_fight(&world).await;
    for comment in [
        "d20+5 vs ogre",
        "save +2 vs poison",
        "fitd2 vs ogre",
        "8d6 vs undead",
        "d20 vs ogre; d8",
        "d20 vs ac",
    ] {
        let answer = roll(&world, BORIN, comment).await;
        assert!(!answer.is_error() && !answer.buttons().contains(&"Undo"), "{}", answer.text());
    }
    for (player, dice, cause) in [
        (BORIN, "sword vs troll", "No one in this fight is called “troll”"),
        (BORIN, "d20 vs orge", "Did you mean ogre?"),
        (BORIN, "sword vs goblin", "could be goblin 1 or goblin 2"),
        (BORIN, "sword vs ogre save dex 15", "one at a time"),
        (BORIN, "8d6 vs ogre save", "as in save dex 15"),
        (BORIN, "8d6 vs ogre goblin 1", "what “goblin 1” should do"),
        (BORIN, "8d6 vs ogre dex 15", "what “dex 15” should do"),
        (Person { id: 9, ..ANA }, "8d6 vs ogre", "Join it first"),
    ] {
        roll(&world, player, dice).await.assert_refused(cause);
    }
    paste(&world, BORIN, "/r dice:sword vs ogre private:true")
        .await
        .assert_refused("cannot be private");
    paste(&world, GM, "/init show").await.assert_says("67/67");

    let slip = roll(&world, BORIN, "4d1 vs orge").await;
    world.press(BORIN, &slip, "4d1 vs ogre").await.assert_says("4 damage. ogre is wounded.");
    roll(&world, ANA, "fireball vs goblin 1 save dex 15 negates")
        .await
        .assert_says("saves: 0 damage");

    paste(&world, GM, "/init add dice:d1 troll hp:40").await;
    let mut waiting = roll(&world, BORIN, "sword vs troll").await;
    while waiting.text().contains("critical") {
        world.press(BORIN, &waiting, "Undo").await;
        waiting = roll(&world, BORIN, "sword vs troll").await;
    }
    world.press(BORIN, &waiting, "Apply").await.assert_refused("a GM");
    let applied = world.press(GM, &waiting, "Apply").await;
    world.press(GM, &waiting, "Apply").await.assert_refused("done already");
    world.press(GM, applied.assert_says("10 damage"), "Half").await.assert_says("5 damage");
    paste(&world, GM, "/init show").await.assert_says("35/40");
}

#[tokio::test]
async fn changes_at_once_lose_nothing_and_each_undo_takes_back_only_its_own() {
    let world = World::start().await;
    let order = start_fight(&world).await;
    paste(&world, GM, "/init hp who:Borin change:+8 temp").await.assert_says("30/30 hp + 8 temp");
    paste(&world, GM, "/init hp who:Borin change:+5 temp").await.assert_says("+ 8 temp");
    let blows = [ANA, BORIN, CY, DI].map(|player| roll(&world, player, "3d1 vs Borin, ogre"));
    let spends = [(); 3].map(|()| paste(&world, BORIN, "/track name:hp change:-2"));
    let (blows, _) = tokio::join!(join_all(blows), join_all(spends));
    paste(&world, GM, "/init show").await.assert_says("Borin · 20/30 hp\n").assert_says("55/67");

    world.press(CY, &blows[0], "Undo").await.assert_refused("undo another's roll");
    for undone in join_all([ANA, ANA, GM].map(|it| world.press(it, &blows[0], "Undo"))).await {
        assert!(undone.text().contains("undoes") || undone.is_error());
    }
    paste(&world, GM, "/init show").await.assert_says("58/67");

    paste(&world, BORIN, "/track name:temp change:none").await;
    paste(&world, BORIN, "/track name:hp change:=20").await;
    paste(&world, GM, "/init hp who:Borin change:-5").await.assert_says("15/30");
    paste(&world, BORIN, "/track name:hp change:-1").await.assert_says("14/30");
    paste(&world, GM, "/init undo").await.assert_says("Borin · 19/30");

    let wound = roll(&world, GM, "40 vs Borin").await;
    paste(&world, BORIN, "/rest").await;
    world.press(GM, &wound, "Undo").await.assert_refused("has rested since");

    let old = Answer { is_old: true, ..order };
    assert!(!world.press(ANA, &old, "Next").await.assert_says("Borin's turn").is_replacement);
}

#[tokio::test]
async fn a_gms_check_shows_only_who_has_rolled() {
    let world = World::start().await;
    paste(&world, GM, "/ask dice:d100 vs 45").await.assert_refused("some games pass under");
    let check = paste(&world, GM, "/ask dice:d1+776 gm:true").await;
    let answers = join_all([ANA, BORIN, CY, DI].map(|it| world.press(it, &check, "Roll"))).await;
    assert!(
        answers.iter().all(|it| !it.body.to_string().contains("777") && it.picture().is_none())
    );
    world.press(ANA, &check, "Results").await.assert_refused("Only the GMs");
    let results = world.press(GM, &check, "Results").await;
    assert!(results.is_private && results.text().matches("777").count() == 4);

    let question = paste(&world, ANA, "/forget").await;
    world.press(ANA, &question, "Delete for good").await;
    assert!(!world.press(GM, &check, "Results").await.text().contains("Ana"));
}

#[test]
fn a_terminal_has_counters_targets_and_campaigns() {
    let terminal = Terminal::new();
    for line in [
        "character use Borin",
        "character set hp 20",
        "track san 60/99",
        "track slots1 2/2",
        "track slots1 -2",
    ] {
        terminal.run(line);
    }
    assert!(terminal.run("roll coc san").contains("coc 60"));
    let rested =
        json!([{ "holder": "Borin", "name": "slots1", "value": 2, "max": 2, "refill": "long" }]);
    assert_eq!(terminal.json("rest")["counters"], rested);

    terminal.run("init start");
    terminal.run("init add '2#goblin' --hp 7 --ac 10");
    assert_eq!(terminal.json("roll 5d1 vs goblins")["targets"][1]["health"], "bloodied");
    assert_eq!(terminal.json("ask d1+san")["answers"][0]["total"], 61);
    terminal.refuses("ask d20+luck", "luck");
    assert_eq!(terminal.json("panel 'd20; 2d6 # axe'")["buttons"][1]["label"], "axe");

    terminal.refuses("--campaign Strahd roll d20", "no campaign called");
    terminal.run("campaign use Strahd");
    terminal.run("campaign use none");
    assert_eq!(terminal.json("--campaign strahd track")["counters"], json!([]));
    terminal.refuses("--campaign strahd init show", "no fight");
    terminal.refuses("campaign delete Strahd", "--yes");
}
