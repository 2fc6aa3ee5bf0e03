//! What a player may do to the hoard. A GM may do anything.

use super::holdings::{Hoard, MAX_HOLDERS, MAX_KINDS};
use super::owner::Owner;
use super::{HoardError, Move};
use crate::base::ids::UserId;

/// A quarter of each, so that no one player can leave the others without room.
const MAX_HOLDERS_BEGUN: usize = MAX_HOLDERS / 4;
const MAX_PILES_BEGUN: usize = MAX_KINDS / 4;

impl Hoard {
    /// Refuses moves that take from another player's holder.
    pub fn check_taking(&self, player: UserId, moves: &[Move]) -> Result<(), HoardError> {
        let losses = moves.iter().filter(|it| it.lot.quantity < 0);
        let mut losers = losses.filter_map(|it| self.find(&it.holder));
        match losers.find(|it| matches!(it.owner, Owner::Player(owner) if owner != player)) {
            Some(holder) => Err(HoardError::NotTheirs(holder.name.clone())),
            None => Ok(()),
        }
    }

    /// Refuses a change, from `before` to this, that takes a player further past their share.
    pub fn check_share(&self, player: UserId, before: &Self) -> Result<(), HoardError> {
        let (before, after) = (before.share_of(player), self.share_of(player));
        if after.holders > before.holders.max(MAX_HOLDERS_BEGUN) {
            return Err(HoardError::PastShare { limit: MAX_HOLDERS_BEGUN, of: "holders" });
        }
        if after.piles > before.piles.max(MAX_PILES_BEGUN) {
            return Err(HoardError::PastShare { limit: MAX_PILES_BEGUN, of: "piles of things" });
        }
        Ok(())
    }
}
