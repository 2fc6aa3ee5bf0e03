//! Whether text is being typed now, or was accepted long ago.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grammar {
    Typed,
    /// For text that an earlier release accepted and that must still roll: a d20 may have `crit`,
    /// and a form among words is part of the comment.
    Stored,
}
