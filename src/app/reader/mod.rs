//! Reading a person's file in a child process of this binary.
//!
//! A budget stops only code that calls `spend`, which other crates' parsers never do. The kernel
//! stops a process, whatever it is running.

mod child;
mod parent;
mod protocol;

pub use child::{read_for_parent, requested_reader};
pub use protocol::FileReader;
