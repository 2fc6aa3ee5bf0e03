//! Running a command's work on the tables, with no lock held.
//!
//! All is loaded first, the job only computes, and its changes are written afterwards. If another
//! command has changed the same tables meanwhile, the job is run again.

use std::cell::OnceCell;
use std::sync::Arc;

use super::access::Viewer;
use super::commit::Changes;
use super::fetched::{Fetched, Wanted};
use super::visible::VisibleTables;
use super::wording::quoted;
use crate::app::reply::{Block, Line, Reply};
use crate::app::{Call, Error, Result};
use crate::table::TableInfo;

const MAX_ATTEMPTS: usize = 100;

/// How one run of a job ended, short of a refusal.
enum Run<T> {
    Done(T, Changes),
    Missed(Wanted),
}

type Job<T> = Arc<dyn Fn(&mut VisibleTables) -> Result<T> + Send + Sync>;

pub async fn with_tables<T: Send + 'static>(
    call: &Call,
    job: impl Fn(&mut VisibleTables) -> Result<T> + Send + Sync + 'static,
) -> Result<T> {
    until_committed(call, Arc::new(job)).await
}

/// Apart from [`with_tables`] so that it is not compiled again for every command.
async fn until_committed<T: Send + 'static>(call: &Call, job: Job<T>) -> Result<T> {
    let viewer = Viewer::of(call).await?;
    let mut turn = None;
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
        let (result, changes) = match work_out(call, viewer, &found, &job).await {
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

/// Runs the job until it misses nothing.
async fn work_out<T: Send + 'static>(
    call: &Call,
    viewer: Viewer,
    listed: &Arc<[TableInfo]>,
    job: &Job<T>,
) -> Result<(T, Changes)> {
    let mut fetched = Arc::new(Fetched::default());
    loop {
        let run = {
            let call = call.clone();
            let listed = Arc::clone(listed);
            let job = Arc::clone(job);
            let fetched = Arc::clone(&fetched);
            move || {
                let mut tables = VisibleTables {
                    call: call.clone(),
                    viewer,
                    listed: listed.to_vec(),
                    changes: Changes::default(),
                    fetched: Arc::clone(&fetched),
                    missed: OnceCell::new(),
                };
                let result = job(&mut tables);
                match tables.missed.take() {
                    Some(wanted) => Ok(Run::Missed(wanted)),
                    None => result.map(|result| Run::Done(result, tables.changes)),
                }
            }
        };
        match call.compute(run).await?? {
            Run::Done(result, changes) => return Ok((result, changes)),
            Run::Missed(wanted) => Arc::make_mut(&mut fetched).add(wanted, listed, call).await?,
        }
    }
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
