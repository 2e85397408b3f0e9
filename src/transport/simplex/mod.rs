//! The network simplex for small dense transport problems.
//!
//! The basis is a spanning tree on rows and columns. Masses are scaled to integers and perturbed
//! so that no flow in any tree is zero, and a route enters only if it gains more than the rounding
//! error of its two potentials. So every pivot lowers the cost, and none can come round again.
//! Pricing is a pass of vector instructions along a few rows. Nothing is allocated once the buffers have grown.

mod start;
mod tree;

use fearless_simd::{Level, Simd, dispatch, f64x8, prelude::*};

use super::{Move, Problem};
use crate::Result;
use crate::progress::Tracker;
use tree::Tree;

/// The routes that are priced for one pivot, for each node.
const BLOCK_SIZE: usize = 4;
/// Long solutions let the progress hook cancel after this many pivots.
const PIVOTS_PER_CHECK: usize = 4096;

#[derive(Default)]
pub(super) struct Simplex {
    tree: Tree,
    greedy: start::Greedy,
    /// By node: rows, then columns.
    masses: Vec<i64>,
}

impl Simplex {
    /// Adds an optimal plan to `moves`, and returns the size of the numbers that it worked with.
    pub(super) fn solve(
        &mut self,
        problem: &Problem,
        basis: Option<&mut Vec<u32>>,
        moves: &mut Vec<Move>,
        tracker: &Tracker<'_>,
    ) -> Result<f64> {
        start::integer_masses(problem, &mut self.masses);
        let warm =
            basis.as_deref().is_some_and(|parents| self.tree.adopt(problem, parents, &self.masses));
        dispatch!(Level::new(), simd => self.optimise(simd, problem, warm, tracker))?;
        if let Some(basis) = basis {
            basis.clear();
            basis.extend(self.tree.parents());
        }
        Ok(self.tree.plan(problem, moves))
    }

    /// The optimal dual values: the rows', then the columns'.
    pub(super) fn potentials(&self) -> impl Iterator<Item = f64> {
        self.tree.potentials()
    }

    #[inline(always)]
    fn optimise<S: Simd>(
        &mut self,
        simd: S,
        problem: &Problem,
        warm: bool,
        tracker: &Tracker<'_>,
    ) -> Result<()> {
        if !warm {
            let parents = self.greedy.tree(problem, &self.masses);
            let feasible = self.tree.adopt(problem, parents, &self.masses);
            debug_assert!(feasible);
        }
        let (rows, columns) = (problem.supplies.len(), problem.demands.len());
        if rows == 1 || columns == 1 {
            return Ok(());
        }
        // The best route enters, of the next block of rows that has any.
        let block = (BLOCK_SIZE * (rows + columns)).div_ceil(columns);
        let (mut first, mut idle_rows, mut pivots) = (0, 0, 0);
        while idle_rows < rows {
            let end = rows.min(first + block);
            idle_rows += end - first;
            let (row_prices, column_prices) = self.tree.prices().split_at(rows);
            if let Some(route) = best_route(
                simd,
                &problem.costs[first * columns..end * columns],
                &row_prices[first..end],
                column_prices,
            ) {
                let route = first * columns + route;
                self.tree.pivot(
                    (route / columns) as u32,
                    (rows + route % columns) as u32,
                    problem.costs[route],
                );
                (idle_rows, pivots) = (0, pivots + 1);
                if pivots % PIVOTS_PER_CHECK == 0 {
                    tracker.advance(0)?;
                }
            }
            first = if end == rows { 0 } else { end };
        }
        Ok(())
    }
}

/// The place of the cost that lies farthest below its row's and column's prices, if any does.
#[inline(always)]
fn best_route<S: Simd>(
    simd: S,
    costs: &[f64],
    row_prices: &[f64],
    column_prices: &[f64],
) -> Option<usize> {
    const LANES: usize = 8;
    let columns = column_prices.len();
    let rows = costs.chunks_exact(columns).zip(row_prices).enumerate();
    let mut best = (0.0, 0);
    let mut offer = |gain: f64, place: usize| {
        best = std::hint::select_unpredictable(gain < best.0, (gain, place), best)
    };
    if columns < LANES {
        for (row, (costs, row_price)) in rows {
            (0..columns).for_each(|column| {
                offer(costs[column] - column_prices[column] - row_price, row * columns + column)
            });
        }
    } else {
        let (mut least, mut starts) = (f64x8::splat(simd, 0.0), f64x8::splat(simd, 0.0));
        for (row, (costs, &row_price)) in rows {
            // The last vector overlaps the one before, which a minimum does not mind.
            for column in (0..columns).step_by(LANES).map(|column| column.min(columns - LANES)) {
                let [costs, prices] =
                    [&costs[column..][..LANES], &column_prices[column..][..LANES]];
                let gains =
                    f64x8::from_slice(simd, costs) - f64x8::from_slice(simd, prices) - row_price;
                let better = gains.simd_lt(least);
                least = gains.min(least);
                starts = better
                    .select(f64x8::splat(simd, (row * columns + column) as i64 as f64), starts);
            }
        }
        let (least, starts) = (least.to_array(), starts.to_array());
        (0..LANES).for_each(|lane| offer(least[lane], starts[lane] as i64 as usize + lane));
    }
    (best.0 < 0.0).then_some(best.1)
}
