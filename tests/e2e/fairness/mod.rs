//! No member can take the time, the room or the memory of the others.

mod queues;
mod shares;
mod uploads;
