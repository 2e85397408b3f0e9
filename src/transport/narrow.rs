//! Problems with only two supplies or two demands, which need no simplex.
//!
//! The lighter of the two serves the points that gain the most from it, and the other serves the rest.

use super::{Move, Problem};

/// Writes an optimal plan's moves. One side of the problem must have two points. `order` is a buffer.
pub(super) fn solve(problem: &Problem, order: &mut Vec<(f64, u32)>, moves: &mut Vec<Move>) {
    let Problem { supplies, demands, costs } = problem;
    let is_from_two = supplies.len() == 2;
    let (two, others) = if is_from_two { (supplies, demands) } else { (demands, supplies) };
    let route =
        |of_two: usize, other: usize| if is_from_two { (of_two, other) } else { (other, of_two) };
    let cost = |(from, to): (usize, usize)| costs[from * demands.len() + to];
    let lighter = usize::from(two[1] < two[0]);

    order.clear();
    order.extend((0..others.len()).map(|other| {
        (cost(route(lighter, other)) - cost(route(1 - lighter, other)), other as u32)
    }));
    partition(order, others, two[lighter]);
    // Masses at rounding level are not moved: multiplied by a huge cost, they would spoil the total.
    let mut left = two[lighter];
    let rounding = (others.len() + 1) as f64 * f64::EPSILON * left;
    for &(_, other) in &*order {
        let mass = others[other as usize];
        let served = match left {
            _ if left <= rounding => 0.0,
            _ if mass <= left + rounding => mass,
            _ => left,
        };
        left -= served;
        for (of_two, mass) in [(lighter, served), (1 - lighter, mass - served)] {
            let (from, to) = route(of_two, other as usize);
            moves.extend((mass > 0.0).then(|| Move::new(from, to, mass)));
        }
    }
}

/// Orders points so that those of least key come first, as far as `mass` serves them. It takes
/// linear time, since only the points around the last one served need to be sorted.
fn partition(mut order: &mut [(f64, u32)], masses: &[f64], mut mass: f64) {
    /// A shorter list is quicker to sort than to halve.
    const LEAST_HALVED: usize = 16;
    let by_key = |a: &(f64, u32), b: &(f64, u32)| a.0.total_cmp(&b.0);
    while order.len() >= LEAST_HALVED {
        let middle = order.len() / 2;
        order.select_nth_unstable_by(middle, by_key);
        let (low, high) = order.split_at_mut(middle);
        let of_low: f64 = low.iter().map(|&(_, point)| masses[point as usize]).sum();
        (order, mass) = if of_low < mass { (high, mass - of_low) } else { (low, mass) };
    }
    order.sort_unstable_by(by_key);
}
