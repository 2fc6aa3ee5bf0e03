//! The buttons that lead from one page of a reply to the others.

/// The label and destination of each useful button on page `here` of `0..=last`. First and Last
/// are left out where Previous and Next go to the same page.
pub fn page_turns(here: usize, last: usize) -> impl Iterator<Item = (&'static str, usize)> {
    let turns = [
        ("First", (here > 1).then_some(0)),
        ("Previous", here.checked_sub(1)),
        ("Next", (here < last).then_some(here + 1)),
        ("Last", (here + 1 < last).then_some(last)),
    ];
    turns.into_iter().filter_map(|(label, page)| Some((label, page?)))
}
