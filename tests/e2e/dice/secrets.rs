//! Private rolls and rolls for the GM.

use serde_json::json;

use super::totals;
use crate::standin::{ANA, BORIN, GM, Person, World};

#[tokio::test]
async fn reveal_posts_the_same_result_once() {
    let mut world = World::start().await;
    let private = world.slash(ANA, "roll", json!({ "dice": "d1000000", "private": true })).await;
    assert!(private.is_private && private.buttons() == ["Reveal", "Again"]);
    assert!(world.press(ANA, &private, "Again").await.is_private);

    world.restart().await;
    world.press(BORIN, &private, "Reveal").await.assert_refused("only for");
    let revealed = world.press(ANA, &private, "Reveal").await;
    revealed.assert_says(&private.text()).assert_says("Made in private by Ana on <t:");
    assert!(!revealed.is_private && revealed.picture() == private.picture());
    world.press(ANA, &private, "Reveal").await.assert_refused("has been used");
}

#[tokio::test]
async fn a_gm_roll_shows_to_the_roller_and_the_gms_alone() {
    let mut world = World::start().await;
    world.slash(GM, "settings", json!({ "gm_role": 77 })).await;
    let own = world.slash(ANA, "roll", json!({ "dice": "d1000000 # poison", "gm": true })).await;
    assert!(own.is_private, "anyone can read the options of a public reply");
    let notice = world.follow_up().await;
    assert!(!notice.is_private && notice.files.is_empty());
    assert_eq!(notice.text(), "Ana rolls for the GM's eyes.");
    assert!(!notice.body.to_string().contains("poison"));
    let result = world.press(ANA, &notice, "Show").await;
    assert_eq!(totals(result.assert_says("poison")).len(), 1);
    assert_eq!(result.text(), own.text());

    for is_restarted in [false, true] {
        if is_restarted {
            world.restart().await;
        }
        for stranger in [BORIN, BORIN.with_own_install(), BORIN.in_dm(), GM.in_server(801)] {
            let refused = world.press(stranger, &notice, "Show").await;
            assert!(refused.is_private && refused.files.is_empty() && refused.buttons().is_empty());
            assert_eq!(refused.text(), "That is only for the person who made it and for the GMs.");
        }
        for allowed in [ANA, GM, Person { role: Some(77), ..BORIN }] {
            let shown = world.press(allowed, &notice, "Show").await;
            assert!(shown.is_private && shown.picture().is_some());
            assert_eq!(shown.text(), result.text());
        }
    }
    assert!(world.press(ANA, &result, "Again").await.is_private);
    assert_eq!(world.follow_up().await.text(), notice.text());
}
