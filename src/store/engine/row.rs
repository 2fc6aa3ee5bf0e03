//! Reading a row of either engine, from left to right.

use serde::de::DeserializeOwned;
use sqlx::postgres::PgRow;
use sqlx::sqlite::SqliteRow;
use sqlx::{Column, Decode, Postgres, Row as _, Sqlite, TypeInfo, ValueRef};

use super::value::{Value, with_nul};
use crate::base::ids::{Timestamp, UserId};
use crate::store::{Result, StoreError};

pub struct Row {
    native: Native,
    next: usize,
}

enum Native {
    Sqlite(SqliteRow),
    Postgres(PgRow),
}

/// What one column makes, or several in a row.
pub trait Fields: Sized {
    fn read(row: &mut Row) -> Result<Self>;
}

impl Row {
    pub(super) fn sqlite(row: SqliteRow) -> Self {
        Self { native: Native::Sqlite(row), next: 0 }
    }

    pub(super) fn postgres(row: PgRow) -> Self {
        Self { native: Native::Postgres(row), next: 0 }
    }

    /// Reads the next columns.
    pub fn take<T: Fields>(&mut self) -> Result<T> {
        T::read(self)
    }

    /// Reads what [`Value::word`] wrote.
    pub fn word<T: DeserializeOwned>(&mut self) -> Result<T> {
        serde_json::from_value(self.take::<String>()?.into()).or(Err(StoreError::Damaged("word")))
    }

    /// Each column's name and value, going by its declared type.
    pub fn into_values(mut self) -> Result<Vec<(String, Value)>> {
        fn described(column: &impl Column) -> (String, String) {
            (column.name().to_owned(), column.type_info().name().to_owned())
        }
        let columns: Vec<_> = match &self.native {
            Native::Sqlite(row) => row.columns().iter().map(described).collect(),
            Native::Postgres(row) => row.columns().iter().map(described).collect(),
        };
        let mut value = |kind: &str| match kind {
            "TEXT" => self.take().map(Value::Text),
            "BOOLEAN" | "BOOL" => self.take().map(Value::Flag),
            "BLOB" | "BYTEA" => self.take().map(Value::Bytes),
            _ => self.take().map(Value::Integer),
        };
        columns.into_iter().map(|(name, kind)| Ok((name, value(&kind)?))).collect()
    }

    /// The column's type is not checked, so that text that may be damaged can be read as bytes.
    fn decoded<T: for<'r> Decode<'r, Sqlite> + for<'r> Decode<'r, Postgres>>(
        &mut self,
    ) -> Result<T> {
        let at = self.next;
        self.next += 1;
        Ok(match &self.native {
            Native::Sqlite(row) => row.try_get_unchecked(at)?,
            Native::Postgres(row) => row.try_get_unchecked(at)?,
        })
    }
}

macro_rules! fields_of {
    ($row:ident; $($kind:ty => $read:expr,)*) => {$(
        impl Fields for $kind {
            fn read($row: &mut Row) -> Result<Self> {
                $read
            }
        }
    )*};
}

fields_of! {
    row;
    i64 => row.decoded(),
    bool => row.decoded(),
    Vec<u8> => row.decoded(),
    u64 => row.take().map(i64::cast_unsigned),
    UserId => row.take().map(UserId),
    Timestamp => row.take().map(Timestamp),
    String => match row.native {
        Native::Sqlite(_) => row.decoded(),
        Native::Postgres(_) => row.decoded().map(with_nul),
    },
}

impl<T: Fields> Fields for Option<T> {
    fn read(row: &mut Row) -> Result<Self> {
        let is_null = match &row.native {
            Native::Sqlite(native) => native.try_get_raw(row.next)?.is_null(),
            Native::Postgres(native) => native.try_get_raw(row.next)?.is_null(),
        };
        row.next += usize::from(is_null);
        (!is_null).then(|| row.take()).transpose()
    }
}

impl<A: Fields, B: Fields> Fields for (A, B) {
    fn read(row: &mut Row) -> Result<Self> {
        Ok((row.take()?, row.take()?))
    }
}
