//! The minimum cut between rows and a few columns, found by trying every set of the columns.
//!
//! A cut holds some columns, and every row that has a column outside them. Each set has a vector
//! lane, so this takes a few instructions for each row, and no branch that depends on the problem.

use fearless_simd::{Level, Simd, dispatch, i64x8, prelude::*};

use super::bit_flow::Capacities;

/// A set of columns as one word of bits, with an amount: the supply of a row that has them, or the
/// size of a cut that holds them.
#[derive(Clone, Copy, Default)]
pub(crate) struct Columns {
    pub(crate) bits: u64,
    pub(crate) amount: u64,
}

/// A minimum cut, unless the rows have more than six columns. Each further one would double the
/// time, and a maximum flow is then as quick.
#[inline(always)]
pub(crate) fn minimum_cut(
    rows: &[Columns],
    union: u64,
    capacities: &impl Capacities,
) -> Option<Columns> {
    match union.count_ones() {
        0 => Some(Columns::default()),
        1..=3 => {
            Some(dispatch!(Level::new(), simd => best_set::<_, 1>(simd, rows, union, capacities)))
        }
        4..=6 => {
            Some(dispatch!(Level::new(), simd => best_set::<_, 8>(simd, rows, union, capacities)))
        }
        _ => None,
    }
}

/// Takes up to three columns out of a set. Returns the eight sets that they form, and their capacities.
#[inline(always)]
fn subsets<S: Simd>(simd: S, left: &mut u64, capacities: &impl Capacities) -> [i64x8<S>; 2] {
    let (mut sets, mut sizes) = (i64x8::splat(simd, 0), i64x8::splat(simd, 0));
    for index in 0..3 {
        // Once the set is empty, a column has no bit, and no best cut pays for it.
        let (bit, capacity) =
            (left.isolate_lowest_one(), capacities.of(left.trailing_zeros() as usize % 64));
        *left ^= bit;
        let holds =
            i64x8::load_array(simd, std::array::from_fn(|set| -((set >> index & 1) as i64)));
        sets |= holds & bit as i64;
        sizes += holds & capacity as i64;
    }
    [sets, sizes]
}

/// Tries 8·`N` sets, where `N` is 1 or 8.
#[inline(always)]
fn best_set<S: Simd, const N: usize>(
    simd: S,
    rows: &[Columns],
    mut union: u64,
    capacities: &impl Capacities,
) -> Columns {
    let [mut sets, mut sizes] = subsets(simd, &mut union, capacities).map(|lanes| [lanes; N]);
    let [more_sets, more_sizes] = subsets(simd, &mut union, capacities);
    for index in 1..N {
        sets[index] |= more_sets.to_array()[index];
        sizes[index] += more_sizes.to_array()[index];
    }
    for row in rows {
        for (&sets, sizes) in sets.iter().zip(&mut sizes) {
            *sizes =
                (!sets & row.bits as i64).simd_ne(0).select(*sizes + row.amount as i64, *sizes);
        }
    }
    let (mut best, mut least) = (sets[0], sizes[0]);
    for index in 1..N {
        best = sizes[index].simd_lt(least).select(sets[index], best);
        least = least.min(sizes[index]);
    }
    let size = least.reduce_min();
    let lane = least.simd_eq(size).to_bitmask().trailing_zeros() as usize % 8;
    Columns { bits: best.to_array()[lane] as u64, amount: size as u64 }
}
