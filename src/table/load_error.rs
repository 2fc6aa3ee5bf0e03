//! Why a stored table could not be had.

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LoadError {
    #[error("a table changed while it was being read")]
    Changed,
    #[error("The table “{0}” is damaged, and cannot be read. Undo its last change, or delete it.")]
    Damaged(String),
    #[error("the database is away")]
    Away,
    #[error("{0}")]
    Failed(String),
}
