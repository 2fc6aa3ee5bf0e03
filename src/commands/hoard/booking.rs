//! Working out what one change to the hoard writes.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::ledger::Ledger;
use super::log;
use crate::app::Result;
use crate::base::ids::UserId;
use crate::party::character::FirstPlayer;
use crate::party::hoard::{Deed, Entry, Hoard, Owner, Owners};
use crate::store::{Encoded, Fetched};

/// For each person.
const MAX_UNDO_STEPS: usize = 20;

/// All that it takes to work out one change.
pub struct Booking {
    pub before: Arc<Ledger>,
    pub entry: Entry,
    /// The entry's author, unless they are a GM.
    pub player: Option<UserId>,
    /// Who plays whom, if that matters.
    pub players: HashMap<String, FirstPlayer>,
    /// The owners of the holders that an undo brings back.
    pub restored: Owners,
    /// The numbers of the author's entries in the log.
    pub own_numbers: HashSet<u64>,
    /// The names of those that now give way.
    pub folded: Vec<String>,
    /// Those, and the sum that they join.
    pub to_sum: Vec<Fetched<Entry>>,
}

pub struct Booked {
    pub hoard: Hoard,
    pub ledger: Encoded<Ledger>,
    pub entry: Encoded<Entry>,
    pub sum: Option<Encoded<Entry>>,
}

impl Booking {
    pub fn work_out(&self) -> Result<Booked> {
        let (hoard, emptied) = self.hoard_after()?;
        let ledger = self.before.followed_by(hoard, self.standing_after());
        Ok(Booked {
            entry: Encoded::new(&Entry { emptied, ..self.entry.clone() })?,
            sum: Entry::sum(log::decoded(&self.to_sum)?).as_ref().map(Encoded::new).transpose()?,
            ledger: Encoded::new(&ledger)?,
            hoard: ledger.hoard,
        })
    }

    /// The hoard after the change, and the owners of the holders that are then gone.
    fn hoard_after(&self) -> Result<(Hoard, Owners)> {
        let Entry { deed, moves, .. } = &self.entry;
        let owner = |first: &FirstPlayer| Owner::Player(first.player);
        // An undo only brings back what there was, even if that takes a gift from its holder.
        let checked = self.player.filter(|_| *deed != Deed::Undo);

        let mut hoard = self.before.hoard.clone();
        // A purse that was filled before purses had owners must not go to whoever takes its name now.
        hoard.settle_owners(|name| self.players.get(name).filter(|it| it.is_of_old).map(owner));
        checked.map(|player| hoard.check_taking(player, moves)).transpose()?;
        let mut emptied = hoard.owners();

        let mut hoard = hoard.after(moves, self.player)?;
        let restored = |name: &str| self.restored.get(name).copied();
        hoard.settle_owners(|name| restored(name).or(self.players.get(name).map(owner)));
        checked.map(|player| hoard.check_share(player, &self.before.hoard)).transpose()?;
        let left = hoard.owners();
        emptied.retain(|name, _| !left.contains_key(name));
        Ok((hoard, emptied))
    }

    fn standing_after(&self) -> Vec<u64> {
        let mut standing = self.before.standing.clone();
        if self.entry.deed == Deed::Undo {
            standing.pop();
        } else {
            let own = standing.iter().rev().filter(|number| self.own_numbers.contains(number));
            let too_old: Vec<_> = own.skip(MAX_UNDO_STEPS - 1).copied().collect();
            standing.retain(|number| !too_old.contains(number));
            standing.push(self.before.next_number());
        }
        standing.retain(|number| !self.folded.contains(&number.to_string()));
        standing
    }
}
