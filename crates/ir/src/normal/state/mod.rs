//! Rewrites of the state. Each maps positions to those of another game with the same moves.

mod classes;
mod counting;
mod lists;
mod marks;
mod masks;
mod pools;
mod slices;
mod symmetry;
mod trails;
mod unused;

use super::draft::{Departure, Draft};
use super::endings;

/// Each comes with a draft that is settled.
const REWRITES: &[fn(&Draft) -> Option<Draft>] = &[
    unused::unread_field,
    trails::trail_on_a_tree,
    classes::total_as_remainder,
    classes::items_as_counts,
    marks::mark_as_turn,
    masks::mask_as_set,
    lists::flags_as_set,
    lists::shrinking_list_as_set,
    lists::growing_list_as_set,
    pools::free_numbers,
    pools::pool_of_amounts,
    slices::slices_as_indices,
    symmetry::pair_in_either_order,
    counting::start_as_end,
    counting::count_down,
    counting::guards_as_floor,
    unused::unreached_end,
    unused::unread_param,
    endings::without_overshoot,
    endings::as_misere,
    unused::dead_values,
];

/// By the first rewrite that applies.
pub(super) fn rewritten(draft: &Draft) -> Option<Draft> {
    let rewritten = match draft.splits() {
        true => unused::unread_param(draft),
        false => REWRITES.iter().find_map(|rewrite| rewrite(draft)),
    }?;
    Some(Draft { departure: rewritten.departure.max(Departure::InPositions), ..rewritten })
}
