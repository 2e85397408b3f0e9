//! A transport problem in the layout that the simplex works on.

use std::ops::Range;

use fearless_simd::{Simd, f64x4, prelude::*};

use super::Problem;

/// The number of costs in one vector.
pub(super) const WIDTH: usize = 4;
pub(super) type Chunk = [f64; WIDTH];

/// A problem with at least as many rows as columns, and with integer masses.
#[derive(Default)]
pub(super) struct Table {
    pub(super) rows: usize,
    pub(super) columns: usize,
    /// Whether the rows are the problem's demands, and the columns its supplies.
    pub(super) is_transposed: bool,
    /// The columns' masses, and then the rows'.
    pub(super) masses: Vec<f64>,
    /// The same masses as integers with equal totals. No proper subset of the rows matches a subset
    /// of the columns exactly, so no route of a spanning tree can carry a flow of zero.
    pub(super) units: Vec<i64>,
    /// The column with the most mass.
    pub(super) heaviest: usize,
    pub(super) greatest_cost: f64,
    /// The costs row by row. Each row is padded with infinity to a whole number of chunks.
    costs: Vec<Chunk>,
}

impl Table {
    #[inline(always)]
    pub(super) fn load(&mut self, Problem { supplies, demands, costs }: &Problem) {
        self.is_transposed = supplies.len() < demands.len();
        let sides = if self.is_transposed { [demands, supplies] } else { [supplies, demands] };
        [self.rows, self.columns] = sides.map(Vec::len);
        // Floats that are not negative order as their bits do, and integers are quicker to compare.
        self.greatest_cost =
            f64::from_bits(costs.iter().map(|cost| cost.abs().to_bits()).fold(0, u64::max));
        let chunks = self.chunks();
        self.costs.resize(self.rows * chunks, [f64::INFINITY; WIDTH]);
        for (row, padded) in self.costs.chunks_exact_mut(chunks).enumerate() {
            padded[chunks - 1] = [f64::INFINITY; WIDTH];
            let padded = &mut padded.as_flattened_mut()[..self.columns];
            if self.is_transposed {
                padded
                    .iter_mut()
                    .zip(costs.chunks_exact(self.rows))
                    .for_each(|(cost, column)| *cost = column[row]);
            } else {
                padded.copy_from_slice(&costs[row * self.columns..][..self.columns]);
            }
        }

        // Every mass is a multiple of a unit larger than the number of rows. Then each row gets 1
        // more, and the heaviest column takes all of that.
        let unit = (self.rows + 1).next_power_of_two() as i64;
        self.masses.clear();
        self.units.clear();
        let mut excess = 0;
        for (masses, sign) in sides.into_iter().rev().zip([-1, 1]) {
            let (total, units) =
                (masses.iter().sum::<f64>(), ((1i64 << 62) >> unit.ilog2()) as f64);
            self.masses.extend(masses);
            self.units.extend(masses.iter().map(|mass| {
                let mass = ((mass / total * units) as i64).max(1) * unit + i64::from(sign > 0);
                excess += sign * mass;
                mass
            }));
        }
        self.heaviest = (0..self.columns).max_by_key(|&node| self.units[node]).unwrap_or(0);
        self.units[self.heaviest] += excess;
    }

    /// The number of chunks in a row.
    #[inline(always)]
    pub(super) fn chunks(&self) -> usize {
        self.columns.div_ceil(WIDTH)
    }

    #[inline(always)]
    pub(super) fn row(&self, row: usize) -> &[Chunk] {
        &self.costs[row * self.chunks()..][..self.chunks()]
    }

    /// The costs of the rows in a range.
    #[inline(always)]
    pub(super) fn rows_in(&self, rows: Range<usize>) -> impl Iterator<Item = &[Chunk]> {
        let chunks = self.chunks();
        rows.map(move |row| &self.costs[row * chunks..][..chunks])
    }

    #[inline(always)]
    pub(super) fn cost(&self, row: usize, column: usize) -> f64 {
        self.costs.as_flattened()[row * self.chunks() * WIDTH + column]
    }

    /// The column whose cost less its price is least in a row.
    #[inline(always)]
    pub(super) fn cheapest<S: Simd>(&self, simd: S, row: usize, prices: &[Chunk]) -> usize {
        let mut least = Least::new(simd, f64::INFINITY);
        for (chunk, (costs, prices)) in self.row(row).iter().zip(prices).enumerate() {
            least.offer(
                f64x4::load_array_ref(simd, costs) - f64x4::load_array_ref(simd, prices),
                chunk,
            );
        }
        let (_, chunk, lane) = least.best();
        chunk * WIDTH + lane
    }
}

/// For each vector lane, the least of a row's costs less their columns' prices.
#[inline(always)]
pub(super) fn least_in_row<S: Simd>(simd: S, costs: &[Chunk], prices: &[Chunk]) -> f64x4<S> {
    let mut least = f64x4::splat(simd, f64::INFINITY);
    for (costs, prices) in costs.iter().zip(prices) {
        least = least.min(f64x4::load_array_ref(simd, costs) - f64x4::load_array_ref(simd, prices));
    }
    least
}

/// The least value so far in each vector lane, and the index that came with it.
pub(super) struct Least<S: Simd> {
    values: f64x4<S>,
    indices: f64x4<S>,
}

impl<S: Simd> Least<S> {
    #[inline(always)]
    pub(super) fn new(simd: S, bound: f64) -> Self {
        Self { values: f64x4::splat(simd, bound), indices: f64x4::splat(simd, 0.0) }
    }

    #[inline(always)]
    pub(super) fn offer(&mut self, values: f64x4<S>, index: usize) {
        // The index travels as the bits of a float, and is never used in arithmetic.
        let index = f64x4::splat(values.simd, f64::from_bits(index as u64));
        self.indices = values.simd_lt(self.values).select(index, self.indices);
        self.values = self.values.min(values);
    }

    /// The least value of all, its index and its lane.
    #[inline(always)]
    pub(super) fn best(&self) -> (f64, usize, usize) {
        let value = self.values.reduce_min();
        let lane = self.values.simd_eq(value).to_bitmask().trailing_zeros() as usize % WIDTH;
        (value, self.indices.to_array()[lane].to_bits() as usize, lane)
    }
}
