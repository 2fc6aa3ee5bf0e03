//! The stored hoard and its log, which change together or not at all.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::command::{Call, Error, Result};
use crate::hoard::{Deed, Entry, Hoard, HoardError, Holder, Lot, Move};
use crate::ids::Timestamp;
use crate::reply::{Example, Line, fitted};
use crate::store::{Document, Transaction};

/// Older entries are folded into one.
const MAX_ENTRIES: u64 = if cfg!(test) { 25 } else { 1_000 };
const MAX_UNDO_STEPS: usize = 20;
const NAME: &str = "";

#[derive(Default, Serialize, Deserialize)]
pub struct Ledger {
    pub hoard: Hoard,
    /// The numbers of the log's entries.
    pub entries: Range<u64>,
    /// Those that undo would take back, the last first.
    standing: Vec<u64>,
}

impl Document for Ledger {
    const KIND: &str = "hoard";
}

impl Document for Entry {
    const KIND: &str = "hoard entry";
}

impl From<HoardError> for Error {
    fn from(error: HoardError) -> Self {
        Self::input(error)
    }
}

pub async fn entry(transaction: &mut Transaction, number: u64) -> Result<Entry> {
    transaction
        .document(&number.to_string())
        .await?
        .ok_or(Error::internal("the hoard's log has a gap"))
}

impl Ledger {
    pub async fn of(transaction: &mut Transaction) -> Result<Self> {
        Ok(transaction.document(NAME).await?.unwrap_or_default())
    }

    pub async fn read(call: &Call) -> Result<Self> {
        let Some(store) = call.app.existing_store().await? else { return Ok(Self::default()) };
        Self::of(&mut store.read(call.caller.realm)).await
    }
}

pub async fn must_have_access(call: &Call) -> Result<()> {
    if call.settings().await?.guards_hoard && !call.is_gm().await? {
        return Err(Error::input("Only GMs can change the hoard here.")
            .or_example(Example::of("hoard show")));
    }
    Ok(())
}

/// A hoard that no one else can change until this is booked or dropped.
pub struct Held<'a> {
    call: &'a Call,
    pub change: Transaction,
    pub ledger: Ledger,
}

impl<'a> Held<'a> {
    pub async fn new(call: &'a Call) -> Result<Self> {
        must_have_access(call).await?;
        call.expect(call.audience(false));
        let mut change = call.store().await?.begin_change(call.caller.realm).await?;
        Ok(Self { call, ledger: Ledger::of(&mut change).await?, change })
    }

    pub async fn book(self, deed: Deed, moves: &[Move]) -> Result<Hoard> {
        let Self { call, mut change, ledger: Ledger { hoard, mut entries, mut standing } } = self;
        let hoard = hoard.after(moves)?;
        let new =
            Entry { author: call.caller.user, at: Timestamp::now(), deed, moves: moves.to_vec() };
        change.save_document(&entries.end.to_string(), &new).await?;
        standing.extend((deed != Deed::Undo).then_some(entries.end));
        entries.end += 1;
        if entries.end - entries.start > MAX_ENTRIES {
            let (first, second) = (
                entry(&mut change, entries.start).await?,
                entry(&mut change, entries.start + 1).await?,
            );
            change.delete_document::<Entry>(&entries.start.to_string()).await?;
            entries.start += 1;
            change.save_document(&entries.start.to_string(), &first.folded_with(second)).await?;
            standing.retain(|&it| it > entries.start);
        }
        standing.drain(..standing.len().saturating_sub(MAX_UNDO_STEPS));
        let ledger = Ledger { hoard, entries, standing };
        change.save_document(NAME, &ledger).await?;
        change.commit().await?;
        Ok(ledger.hoard)
    }

    /// Takes back the last change that stands, and gives the moves that did so.
    pub async fn undo(mut self, is_gm: bool) -> Result<(Hoard, Vec<Move>)> {
        let refusal = |cause| Error::input(cause).or_example(Example::of("hoard log"));
        let number =
            self.ledger.standing.pop().ok_or_else(|| refusal("There is nothing to undo."))?;
        let last = entry(&mut self.change, number).await?;
        if !is_gm && last.deed == Deed::Gamble {
            return Err(refusal("Only a GM can undo a gamble."));
        }
        if !is_gm && last.author != self.call.caller.user {
            return Err(refusal(
                "The last change was someone else's, so only they or a GM can undo it.",
            ));
        }
        let moves = Vec::from_iter(last.moves.iter().rev().map(Move::reversed));
        Ok((self.book(Deed::Undo, &moves).await?, moves))
    }
}

pub fn json_of(holder: &Holder) -> Value {
    let items =
        holder.lots().into_iter().map(|it| json!({ "text": it.text(), "quantity": it.quantity }));
    json!({ "holder": holder.name, "items": Value::from_iter(items), "worth_gp": holder.worth() })
}

pub fn listed<'a>(lots: impl IntoIterator<Item = &'a Lot>) -> String {
    Vec::from_iter(lots.into_iter().map(Lot::to_string)).join(", ")
}

/// Such as `party −3 shields · Ana +3 shields`, in this much room.
pub fn told(moves: &[Move], room: usize) -> Line {
    let signed = |Move { lot, .. }: &Move| {
        format!("{}{}", if lot.quantity < 0 { '−' } else { '+' }, lot.times(lot.quantity.abs()))
    };
    let holders = moves.chunk_by(|a, b| a.holder == b.holder);
    let texts = holders.map(|own| {
        format!("{} {}", own[0].holder, Vec::from_iter(own.iter().map(signed)).join(", "))
    });
    Line::new().user(fitted(&Vec::from_iter(texts).join(" · "), room))
}

/// Such as `party now has 170 gp, 3 shields.`, for each kind that these moves changed for it.
pub fn balance(holder: &Holder, moves: &[Move], room: usize) -> Line {
    let own = moves.iter().filter(|it| it.holder.to_lowercase() == holder.name.to_lowercase());
    let kinds = std::collections::BTreeSet::from_iter(own.map(|it| it.lot.key()));
    let left = Some(listed(holder.lots().into_iter().filter(|it| kinds.contains(&it.key()))))
        .filter(|it| !it.is_empty());
    Line::new()
        .user(&holder.name)
        .text(" now has ")
        .user_bold(fitted(left.as_deref().unwrap_or("none of that"), room))
        .text(".")
}
