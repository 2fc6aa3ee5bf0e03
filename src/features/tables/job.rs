//! Running a command's work on the tables, with no lock held.
//!
//! A job reads from a listing and notes its changes, which are written afterwards. If another
//! command has changed the same tables meanwhile, the job is run again.

use std::sync::Arc;

use super::access::Viewer;
use super::commit::Changes;
use super::visible::VisibleTables;
use super::wording::quoted;
use crate::command::{Call, Error, Result};
use crate::reply::{Block, Line, Reply};
use crate::table::TableInfo;

const MAX_ATTEMPTS: usize = 100;

pub async fn with_tables<T: Send + 'static>(
    call: &Call,
    job: impl Fn(&mut VisibleTables) -> Result<T> + Send + Sync + 'static,
) -> Result<T> {
    let (job, viewer, mut turn) = (Arc::new(job), Viewer::of(call).await?, None);
    for attempt in 0..MAX_ATTEMPTS {
        let found: Arc<[_]> = match call.app.existing_store().await? {
            Some(store) => store.read(call.caller.realm).tables().await?.into(),
            None => Arc::default(),
        };
        // Tables from before format 4, or from before their maker was a GM, are not marked as a GM's.
        let is_unmarked = |table: &TableInfo| table.maker == viewer.user && !table.maker_is_gm;
        if attempt == 0 && viewer.is_gm && found.iter().any(is_unmarked) {
            // A draw goes on even if the database is locked.
            let _ = mark_as_gms(call, viewer).await;
            continue;
        }
        let (job, own_call, listed) = (Arc::clone(&job), call.clone(), Arc::clone(&found));
        let attempt = call.compute(move || {
            let (call, listed) = (own_call.clone(), listed.to_vec());
            let mut tables = VisibleTables { call, viewer, listed, changes: Changes::default() };
            job(&mut tables).map(|result| (result, tables.changes))
        });
        let (result, changes) = match attempt.await? {
            Err(Error::Overtaken) => continue,
            outcome => outcome?,
        };
        let contested =
            changes.names.first().map(|name| (call.caller.realm, name.key().to_owned()));
        match changes.commit(call, viewer, &found).await {
            Err(Error::Overtaken) => {}
            outcome => return outcome.map(|()| result),
        }
        // Otherwise all who lost would try again together, and all but one would lose again.
        if let Some(contested) = contested.filter(|_| turn.is_none()) {
            turn = Some(call.app.turns.enter(contested).await);
        }
    }
    Err(Error::Overtaken)
}

async fn mark_as_gms(call: &Call, viewer: Viewer) -> Result<()> {
    let mut change = call.begin_change(call.caller.realm).await?;
    change.set_maker_is_gm(viewer.user, true).await?;
    Ok(change.commit().await?)
}

/// [`with_tables`] for a reply, which is told of any table that changed hands.
pub async fn answer(
    call: &Call,
    job: impl Fn(&mut VisibleTables) -> Result<Reply> + Send + Sync + 'static,
) -> Result<Reply> {
    let job = move |tables: &mut VisibleTables| {
        let mut reply = job(tables)?;
        if let [first, others @ ..] = &tables.changes.taken_over[..] {
            let more = if others.is_empty() {
                String::new()
            } else {
                format!(" and {} more", others.len())
            };
            let note = format!(
                "You are now the maker of {}{more}, so that only GMs are in on the secret.",
                quoted(first)
            );
            reply.blocks.insert(1, Block::Line(Line::new().user(note)));
        }
        Ok(reply)
    };
    with_tables(call, job).await
}
