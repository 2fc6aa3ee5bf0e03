//! `/pm import`: the tables of a file, all of them or none.

use std::sync::Arc;

use super::quoted;
use super::receipt::Receipt;
use super::save::save_all;
use crate::app::reply::{Audience, Example, Reply};
use crate::app::{Call, Error, Result, UseCase};
use crate::store::tables::{Change, Stored};
use crate::table::format::{self, Draft, Import, ReadError, Source};
use crate::table::{Access, Definition, TableName};

pub struct ImportTables {
    pub file_name: Option<String>,
    pub bytes: Vec<u8>,
    pub table: Option<String>,
    pub column: Option<String>,
    pub existing: Option<Existing>,
    pub access: Option<Access>,
}

/// What to do with a table that is there already.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Existing {
    Replace,
    Append,
}

impl From<ReadError> for Error {
    fn from(error: ReadError) -> Self {
        Self::input(error)
    }
}

impl UseCase for ImportTables {
    fn example() -> Example {
        Example::of("pm import").argument("file", "loot.csv")
    }

    async fn run(self, call: &Call) -> Result<Reply> {
        let Self { file_name, bytes, table, column, existing, access } = self;
        let table = table.map(|name| name.parse()).transpose()?;
        let import = read(call, bytes, file_name, table, column).await?;
        let file = Arc::clone(&import);
        let plan = move |index: usize, old: Option<&Stored>| {
            let (name, draft) = &file.tables[index];
            let mut definition = match (old, existing) {
                (None, _) => draft.over(&Definition::default()),
                (Some(old), Some(Existing::Replace)) => replacing(old, draft),
                (Some(old), Some(Existing::Append)) => appended(old, draft)?,
                (Some(_), None) => return Err(is_there(name)),
            };
            definition.access = access.unwrap_or(definition.access);
            Ok(definition)
        };
        let saved = save_all(call, Change::Import, names(&import), plan).await?;
        let verb = match (existing, &saved[..]) {
            (Some(Existing::Replace), [only]) if !only.is_new => "Replaced",
            (Some(Existing::Append), [only]) if !only.is_new => "Added rows to",
            _ => "Imported",
        };
        Ok(Receipt { verb, import: &import, saved: &saved }.reply(call))
    }
}

/// Reads a file off the async threads.
pub(super) async fn read(
    call: &Call,
    bytes: Vec<u8>,
    file_name: Option<String>,
    table: Option<TableName>,
    column: Option<String>,
) -> Result<Arc<Import>> {
    /// Read in some milliseconds, whatever it holds.
    const SMALL: usize = 64 << 10;

    let is_small = bytes.len() <= SMALL;
    let job = move || {
        let (file_name, column) = (file_name.as_deref(), column.as_deref());
        format::read(&bytes, Source { file_name, table: table.as_ref(), column })
    };
    let import = match is_small {
        true => call.quick(job).await??,
        false => call.long(Audience::Private, move |_| job()).await??,
    };
    Ok(Arc::new(import))
}

pub(super) fn names(import: &Import) -> Vec<TableName> {
    import.tables.iter().map(|(name, _)| name.clone()).collect()
}

/// The file's table in place of the old one. A file can make a table secret, but only the
/// `access` option can show it to more people.
pub(super) fn replacing(old: &Stored, draft: &Draft) -> Definition {
    let old = old.table.definition();
    let new = draft.over(old);
    Definition { access: if new.access == Access::Secret { new.access } else { old.access }, ..new }
}

/// The old table, with its die and settings, and the file's rows after its own.
fn appended(old: &Stored, draft: &Draft) -> Result<Definition> {
    let mut definition = old.definition();
    if definition.rows.is_empty() {
        definition.die.clone_from(&draft.die);
    }
    if definition.die.is_some() != draft.die.is_some() {
        let kind =
            |die: &Option<_>| if die.is_some() { "ranges on a die" } else { "chances or weights" };
        let (name, has, gets) = (quoted(&old.entry.name), kind(&definition.die), kind(&draft.die));
        let cause = format!(
            "The rows of {name} have {has}, and the file's have {gets}, so one table cannot hold \
             both. Import the file under another name."
        );
        return Err(
            Error::input(cause).or_example(ImportTables::example().option("table", "more loot"))
        );
    }
    definition.rows.extend_from_slice(&draft.rows);
    Ok(definition)
}

fn is_there(name: &TableName) -> Error {
    let cause = format!(
        "A table called {} already exists, so nothing was imported. Set existing to replace or \
         append, or choose another name with the table option.",
        quoted(name)
    );
    Error::input(cause).or_example(ImportTables::example().option("existing", "replace"))
}
