use super::*;
use crate::base::ids::UserId;

fn one(name: &str, total: i64, mean: f64) -> Combatant {
    let player = name.starts_with(char::is_uppercase).then_some(UserId(1));
    Combatant {
        hit_points: HitPoints::new(10).ok(),
        ..Combatant::new(name, total, mean, player).unwrap()
    }
}

fn fight(all: &[(&str, i64)]) -> Fight {
    let mut fight = Fight::default();
    fight.join(all.iter().map(|&(name, total)| one(name, total, 10.0)).collect()).unwrap();
    fight
}

fn turn(fight: &Fight) -> (u32, &str) {
    (fight.round, fight.current().map_or("", |it| &it.name))
}

#[test]
fn ties_go_to_the_higher_mean_and_then_the_first_and_names_are_unique() {
    let mut fight = fight(&[("rat", 9), ("rat", 9), ("ogre", 9)]);
    fight.join(vec![one("Ana", 9, 12.0), one("Rat", 3, 0.0), one("ogre", 20, 0.0)]).unwrap();
    assert!(
        fight
            .order
            .iter()
            .map(|it| &it.name)
            .eq(["ogre 2", "Ana", "rat 1", "rat 2", "ogre", "Rat 3"])
    );
    assert_eq!(fight.find("RAT2, an, ogre, rat 2,"), Ok(vec![1, 3, 4]));
    assert!(matches!(
        [fight.find("rat"), fight.find("")],
        [Err(FightError::Unclear(..)), Err(FightError::Unknown(_))]
    ));
}

#[test]
fn joining_and_leaving_keep_the_turn() {
    let mut fight = fight(&[("Ana", 20), ("Bo", 10), ("Cy", 5)]);
    (0..2).for_each(|_| fight.next().unwrap());
    fight.join(vec![one("bat", 15, 0.0), one("cat", 10, 0.0)]).unwrap();
    fight.remove(&[0, 3]);
    assert_eq!(turn(&fight), (1, "Bo"));
    for (leaver, next) in [(1, (1, "Cy")), (1, (2, "bat")), (0, (2, ""))] {
        fight.remove(&[leaver]);
        assert_eq!(turn(&fight), next);
    }
    assert_eq!(fight.next(), Err(FightError::NoOneLeft));
}

#[test]
fn down_creatures_are_skipped_and_conditions_end_on_their_bearers_turn() {
    let mut fight = fight(&[("Ana", 20), ("rat", 10), ("Bo", 5)]);
    fight.next().unwrap();
    fight.order[0].note("blessed", Some(2)).unwrap();
    fight.order[1].note("prone", Some(1)).unwrap();
    fight.order.iter_mut().for_each(|it| it.wound(Wound::Damage, 99).unwrap());
    for (round, name, ended) in [(1, "Bo", 1), (2, "Ana", 0), (2, "Bo", 0), (3, "Ana", 1)] {
        fight.next().unwrap();
        assert_eq!((turn(&fight), fight.ended.len()), ((round, name), ended));
    }
}

#[test]
fn hit_points_stay_between_0_and_the_most() {
    let mut rat = one("rat", 1, 0.0);
    for (wound, amount, now, health) in [
        (Wound::Damage, -3, 10, "healthy"),
        (Wound::Damage, 4, 6, "wounded"),
        (Wound::Set, 5, 5, "bloodied"),
        (Wound::Damage, i64::MAX, 0, "down"),
        (Wound::Set, 99, 10, "healthy"),
        (Wound::Healing, i64::MAX, 10, "healthy"),
    ] {
        rat.wound(wound, amount).unwrap();
        assert_eq!(rat.hit_points.map(|it| (it.now, it.health())), Some((now, health)));
    }
}

#[test]
fn a_players_run_of_changes_pushes_out_five_steps_of_others_at_most() {
    let mut encounter = Encounter::new(UserId(1), false, 0);
    for (user, changes) in [(1, 20), (2, 100)] {
        for _ in 0..changes {
            let fight = Fight { round: encounter.fight.round + 1, ..Fight::default() };
            encounter.change(encounter.actor(UserId(user), false), "a turn", fight);
        }
    }
    let rounds = std::iter::from_fn(|| encounter.undo().map(|_| encounter.fight.round));
    assert!(rounds.eq([119, 118, 117, 116].into_iter().chain((5..=20).rev())));
}

#[test]
fn the_largest_fight_keeps_fewer_steps_and_a_plain_one_keeps_20() {
    let mut plain = fight(&[("a creature with a long name", 9); 100]);
    plain.order.iter_mut().for_each(|it| it.adder = Some(UserId(u64::MAX / 2)));
    let mut largest = plain.clone();
    for (combatant, note) in (0..100).flat_map(|at| (0..8).map(move |note| (at, note))) {
        largest.order[combatant].note(&format!("{}{note}", "🎲".repeat(39)), Some(9)).unwrap();
    }
    for (fight, steps) in [(plain, 20), (largest, 3)] {
        let mut encounter = Encounter::new(UserId(1), false, 0);
        for _ in 0..25 {
            encounter.change(encounter.actor(UserId(1), true), "a turn", fight.clone());
        }
        assert_eq!(std::iter::from_fn(|| encounter.undo()).count(), steps);
    }
}
