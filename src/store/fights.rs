//! Fights, each under its channel's id.

use super::Document;
use crate::base::ids::UserId;
use crate::party::fight::Encounter;

impl Document for Encounter {
    const KIND: &str = "fight";
    const DAYS: Option<i64> = Some(30);

    fn author(&self) -> Option<UserId> {
        Some(self.runner)
    }

    fn is_over(&self) -> bool {
        self.fight.is_over
    }
}
