//! Why a stored table could not be had.

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LoadError {
    /// The work is done again once it has been, so no one is told of this.
    #[error("a table has not been fetched")]
    NotFetched,
    #[error("The table “{0}” is damaged, and cannot be read. Undo its last change, or delete it.")]
    Damaged(String),
}
