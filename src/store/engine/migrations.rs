//! The files in `migrations/`, embedded.
//!
//! sqlx's `migrate!` would do the same, but its crate builds SQLite and tokio a second time.

use include_dir::{Dir, include_dir};
use sqlx::SqlSafeStr;
use sqlx::migrate::{Migration, MigrationType, Migrator};

use super::location::Engine;

static FOLDER: Dir = include_dir!("$CARGO_MANIFEST_DIR/migrations");

impl Engine {
    /// The format that this release writes.
    pub fn latest_format(self) -> i64 {
        self.migration_files().map(|(version, ..)| version).max().unwrap_or(0)
    }

    pub(super) fn migrator(self) -> Migrator {
        let migrations = self.migration_files().map(|(version, name, text)| {
            let description = name.replace('_', " ").into();
            Migration::new(version, description, MigrationType::Simple, text.into_sql_str(), false)
        });
        Migrator::with_migrations(migrations.collect())
    }

    /// The number, name and text of each file such as `0003_macros.sql`.
    fn migration_files(self) -> impl Iterator<Item = (i64, &'static str, &'static str)> {
        let folder = self.pick(Some(&FOLDER), FOLDER.get_dir("postgres"));
        folder.into_iter().flat_map(Dir::files).filter_map(|file| {
            let name = file.path().file_name()?.to_str()?.strip_suffix(".sql")?;
            let (version, name) = name.split_once('_')?;
            Some((version.parse().ok()?, name, file.contents_utf8()?))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_file_is_a_migration_and_both_engines_end_at_one_format() {
        let versions =
            |engine: Engine| Vec::from_iter(engine.migrator().iter().map(|it| it.version));
        let latest = FOLDER.files().count() as i64;
        assert_eq!(versions(Engine::Sqlite), Vec::from_iter(1..=latest));
        assert_eq!(versions(Engine::Postgres), Vec::from_iter(8..=latest));
    }
}
