use serde_json::json;

use super::{roll, totals};
use crate::standin::{ANA, Answer, BORIN, GM, Person, World};
use crate::terminal::Terminal;

async fn save(world: &World, person: Person, name: &str, dice: &str, shared: bool) -> Answer {
    world.slash(person, "macro save", json!({ "name": name, "dice": dice, "shared": shared })).await
}

#[tokio::test]
async fn a_persons_macros_follow_them_and_no_one_else() {
    let mut world = World::start().await;
    assert!(save(&world, ANA, "Sword", "d20+6", false).await.is_private);
    save(&world, ANA, "sword", "d20+7; 1d8+4", false).await.assert_says("It was: d20+6");
    save(&world, ANA, "sword", "sword", false).await.assert_refused("cannot loop");
    world.restart().await;

    let options = || json!({ "dice": "sword adv crit" });
    for ana in [ANA, ANA.in_dm(), ANA.in_server(801).with_own_install()] {
        let answer = world.slash(ana, "roll", options()).await;
        assert_eq!(totals(answer.assert_says("] + 7 = ").assert_says("] + 4 = ")).len(), 2);
        assert_eq!(answer.text().matches(", ").count(), 2, "both throw two dice");
    }
    world.slash(BORIN, "roll", options()).await.assert_refused("name that I know");
    let typing = world.autocomplete(ANA, "roll", "dice", json!({ "dice": "swo" })).await;
    assert_eq!(typing.choices()[0], ("sword → d20+7; 1d8+4", "sword"));

    let rolled = roll(&world, "sword").await;
    let delete = async |name| world.slash(ANA, "macro delete", json!({ "name": name })).await;
    delete("swrod").await.assert_refused("Did you mean “sword”?");
    delete("SWORD").await.assert_says("/macro save name:sword dice:d20+7; 1d8+4");
    world.slash(ANA, "macro list", json!({})).await.assert_says("No macros yet");
    assert_eq!(totals(&world.press(ANA, &rolled, "Again").await).len(), 2);
}

#[tokio::test]
async fn gms_keep_the_servers_macros() {
    let world = World::start().await;
    save(&world, ANA, "pool", "{1}d1", true).await.assert_refused("Only a GM");
    save(&world, GM.in_dm(), "pool", "{1}d1", true).await.assert_refused("needs a server");
    save(&world, GM, "pool", "{1}d1", true).await.assert_says("/roll dice:pool 5");
    assert_eq!(totals(roll(&world, "pool 7 # perception").await.assert_says("perception")), [7]);
    let elsewhere = world.slash(ANA.in_server(801), "macro list", json!({})).await;
    elsewhere.assert_says("No macros yet");

    let delete =
        async |person| world.slash(person, "macro delete", json!({ "name": "pool" })).await;
    delete(ANA).await.assert_refused("Only a GM");
    save(&world, ANA, "pool", "2", false).await;
    assert_eq!(totals(&roll(&world, "pool").await), [2]);
    world.slash(ANA, "macro list", json!({})).await.assert_says("your own comes first");
    delete(ANA).await;
    delete(GM).await.assert_says("shared:true");
    roll(&world, "pool 7").await.assert_refused("name that I know");
}

#[tokio::test]
async fn a_hundred_macros_is_the_limit() {
    let world = World::start().await;
    for shared in [false, true] {
        for number in 1..=100 {
            save(&world, GM, &format!("m{number}"), "d6", shared).await.assert_says("Saved");
        }
        save(&world, GM, "m101", "d6", shared)
            .await
            .assert_refused("100 macros, and this would make 101");
        save(&world, GM, "m100", "d8", shared).await.assert_says("It was: d6");
    }
    let list = world.slash(GM, "macro list", json!({})).await;
    let whole = String::from_utf8_lossy(list.file(".md").unwrap());
    assert_eq!(whole.matches(": `d").count(), 200);
}

#[test]
fn the_terminal_has_macros_too() {
    let terminal = Terminal::new();
    terminal.run("macro save sneak coc {1} b1");
    terminal.run("macro save boom 3d1 + 1 --shared --guild 800");
    assert_eq!(terminal.json("odds sneak 45")["dice"], "coc 45 b1");
    assert_eq!(terminal.json("roll boom --guild 800")["rolls"][0]["total"], 4);
    terminal.refuses("roll boom", "name that I know");
    terminal.run("macro delete sneak");
    assert_eq!(terminal.json("macro list")["macros"], json!([]));
}
