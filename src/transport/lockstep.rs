//! The network simplex on eight small problems at once, with one vector lane for each.
//!
//! On a small problem, a simplex spends most of its time on branches that cannot be predicted. Here
//! every lane takes the same steps, and no step branches on a problem's numbers.
//!
//! Each route of the basis has a *slot*. A row's or a column's potential is a sum of the slots'
//! costs, each taken −1, 0 or 1 times, and its [`Signs`] hold those factors. The cycle of an entering
//! route is then the difference of its ends' signs. No tree is stored.
//!
//! A lane's result depends neither on the other lanes nor on how far its problem is padded.

use fearless_simd::{Simd, f64x8, i64x8, mask64x8, prelude::*};

/// The number of problems that are solved at once.
pub(super) const PROBLEMS: usize = 8;
/// The most rows and columns together, so that the signs of all slots fit one word.
pub(super) const MAX_NODES: usize = 32;

/// A route enters only if it gains this share of the greatest cost, which exceeds the potentials' rounding.
const LEAST_GAIN: f64 = 32.0 * f64::EPSILON;
/// Rounding errors are in proportion to the greatest cost. A result is given up if that is more
/// than this many times the plan's mean cost.
const TOLERATED_EXCESS: f64 = 64.0;
/// Pivots that move no mass could come round again, so a problem is given up after this many. The
/// largest problems usually take about 30.
const MAX_PIVOTS: usize = 128;

/// One number for each problem.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Numbers(pub(super) [f64; PROBLEMS]);

impl Numbers {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> f64x8<S> {
        f64x8::load_array_ref(simd, &self.0)
    }
}

/// For each problem, a factor of −1, 0 or 1 for each slot. It is kept as a number in base 4 whose
/// digits are those factors plus 1, so that adding two such numbers adds all their factors.
type Signs<S> = i64x8<S>;

/// The signs that are all 0.
const NO_SIGNS: i64 = 0x5555_5555_5555_5555;

/// What raises a slot's factor by 1. It is also the bit that is set while the factor is 0.
#[inline(always)]
fn unit(slot: usize) -> i64 {
    1 << (2 * slot)
}

/// Eight problems of one size. Smaller ones are padded with masses and costs of 0.
#[derive(Default)]
pub(super) struct Group {
    /// The columns' masses, and then the rows'.
    pub(super) masses: Vec<Numbers>,
    /// The costs, row by row.
    pub(super) costs: Vec<Numbers>,
    pub(super) columns: usize,
}

/// A row or a column, and the slot that has its index.
#[derive(Clone, Copy)]
struct Node<S: Simd> {
    /// On a route of the basis, the row's potential less the column's is the cost.
    potential: f64x8<S>,
    signs: Signs<S>,
    /// The flow on the slot's route.
    flow: f64x8<S>,
}

/// The route that would lower the cost most.
struct Entering<S: Simd> {
    reduced_cost: f64x8<S>,
    row: Signs<S>,
    column: Signs<S>,
}

impl Group {
    /// Each problem's least cost, or NaN if it needs a more careful solver.
    #[inline(always)]
    pub(super) fn solve<S: Simd>(&self, simd: S) -> [f64; PROBLEMS] {
        let zero = f64x8::splat(simd, 0.0);
        let mut nodes =
            [Node { potential: zero, signs: Signs::splat(simd, NO_SIGNS), flow: zero }; MAX_NODES];
        let nodes = &mut nodes[..self.masses.len()];
        self.start_at_corner(simd, nodes);

        let mut greatest_cost = zero;
        for cost in &self.costs {
            greatest_cost = greatest_cost.max(cost.load(simd));
        }
        let mut is_improving = mask64x8::splat(simd, true);
        for _ in 0..MAX_PIVOTS {
            let entering = self.best_route(simd, nodes);
            is_improving = entering.reduced_cost.simd_lt(greatest_cost * -LEAST_GAIN);
            if is_improving.all_false() {
                break;
            }
            pivot(simd, nodes, entering, is_improving);
        }

        // At the optimum, the cost equals the dual objective.
        let (mut cost, mut total) = (zero, zero);
        for (index, (mass, node)) in self.masses.iter().zip(&*nodes).enumerate() {
            let mass = mass.load(simd);
            let value = mass.simd_gt(0.0).select(mass * node.potential, zero);
            (cost, total) = if index < self.columns {
                (cost - value, total + mass)
            } else {
                (cost + value, total)
            };
        }
        let is_accurate =
            (greatest_cost * total).simd_le(cost * TOLERATED_EXCESS) & cost.is_finite();
        (is_accurate & !is_improving).select(cost, f64x8::splat(simd, f64::NAN)).to_array()
    }

    /// Makes the first basis by the north-west corner rule. With the rows' masses laid end to end,
    /// and the columns' too, each row and column is joined to the one in which its mass starts.
    #[inline(always)]
    fn start_at_corner<S: Simd>(&self, simd: S, nodes: &mut [Node<S>]) {
        let (zero, infinity) = (f64x8::splat(simd, 0.0), f64x8::splat(simd, f64::INFINITY));
        let (columns, rows) = nodes.split_at_mut(self.columns);
        let (demands, supplies) = self.masses.split_at(self.columns);
        let mut end = zero;
        let rows_and_costs = rows.iter_mut().zip(self.costs.chunks_exact(self.columns));
        for (index, ((row, costs), supply)) in rows_and_costs.zip(supplies).enumerate() {
            // Padding starts at infinity, so that nothing is joined to it.
            let start = supply.load(simd).simd_gt(0.0).select(end, infinity);
            end += supply.load(simd);
            let mut column_end = zero;
            // The last column that starts before the row is the row's parent. The columns after it
            // become the row's children, unless a later row takes them over.
            for (slot, ((column, cost), demand)) in
                columns.iter_mut().zip(costs).zip(demands).enumerate()
            {
                let (cost, demand) = (cost.load(simd), demand.load(simd));
                let column_start = demand.simd_gt(0.0).select(column_end, infinity);
                column_end += demand;
                let flow = (end.min(column_end) - start.max(column_start)).max(zero);
                let is_parent = column_start.simd_lt(start);
                let own = unit(self.columns + index);
                *row = Node {
                    potential: is_parent.select(column.potential + cost, row.potential),
                    signs: is_parent.select(column.signs + own, row.signs),
                    flow: is_parent.select(flow, row.flow),
                };
                *column = Node {
                    potential: is_parent.select(column.potential, row.potential - cost),
                    signs: is_parent.select(column.signs, row.signs - unit(slot)),
                    flow: is_parent.select(column.flow, flow),
                };
            }
        }
        // Padding gets a potential at which none of its routes can enter.
        for (index, (node, mass)) in nodes.iter_mut().zip(&self.masses).enumerate() {
            let barred = if index < self.columns { infinity } else { -infinity };
            node.potential = mass.load(simd).simd_gt(0.0).select(node.potential, barred);
        }
    }

    #[inline(always)]
    fn best_route<S: Simd>(&self, simd: S, nodes: &[Node<S>]) -> Entering<S> {
        let (columns, rows) = nodes.split_at(self.columns);
        let (infinity, none) = (f64x8::splat(simd, f64::INFINITY), Signs::splat(simd, NO_SIGNS));
        let mut best = Entering { reduced_cost: infinity, row: none, column: none };
        for (row, costs) in rows.iter().zip(self.costs.chunks_exact(self.columns)) {
            let (mut least, mut signs) = (infinity, none);
            for (column, cost) in columns.iter().zip(costs) {
                let priced = cost.load(simd) + column.potential;
                signs = priced.simd_lt(least).select(column.signs, signs);
                least = least.min(priced);
            }
            let reduced_cost = least - row.potential;
            let is_better = reduced_cost.simd_lt(best.reduced_cost);
            best = Entering {
                reduced_cost: best.reduced_cost.min(reduced_cost),
                row: is_better.select(row.signs, best.row),
                column: is_better.select(signs, best.column),
            };
        }
        best
    }
}

/// In each lane that `is_improving`, brings a route into the slot of the one that leaves.
#[inline(always)]
fn pivot<S: Simd>(
    simd: S,
    nodes: &mut [Node<S>],
    entering: Entering<S>,
    is_improving: mask64x8<S>,
) {
    let (zero, none) = (f64x8::splat(simd, 0.0), Signs::splat(simd, 0));
    // Flow falls in the slots where the cycle has a factor of 1, and rises where it has −1.
    let difference = is_improving.select(entering.row - entering.column, none);
    let cycle = difference + NO_SIGNS;
    let (mut amount, mut leaving) = (f64x8::splat(simd, f64::INFINITY), none);
    let (mut own, falling) = (Signs::splat(simd, 1), (cycle >> 1) & NO_SIGNS);
    for node in &*nodes {
        let flow = (falling & own).simd_ne(0).select(node.flow, f64x8::splat(simd, f64::INFINITY));
        leaving = flow.simd_lt(amount).select(own, leaving);
        (amount, own) = (amount.min(flow), own << 2);
    }

    // The entering route gets the flow that the leaving one had, so that slot's flow stays.
    let (falling, rising) = (falling ^ leaving, !(cycle | falling) & NO_SIGNS);
    // The nodes that depend on the leaving slot lie on the side of the entering row, or of the column.
    let is_row_side = (entering.row & leaving).simd_eq(0);
    let change = is_row_side.select(leaving - difference, difference - leaving);
    let gain = is_improving.select(entering.reduced_cost, zero);
    let shift = is_row_side.select(gain, -gain);
    let mut own = Signs::splat(simd, 1);
    for node in nodes {
        let is_below = (node.signs & leaving).simd_eq(0);
        let flow = (falling & own).simd_ne(0).select(node.flow - amount, node.flow);
        *node = Node {
            potential: is_below.select(node.potential + shift, node.potential),
            signs: is_below.select(node.signs + change, node.signs),
            flow: (rising & own).simd_ne(0).select(flow + amount, flow),
        };
        own <<= 2;
    }
}
