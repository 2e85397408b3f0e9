//! The integer masses, and a first tree by a greedy plan.

use super::Problem;
use crate::graph::NONE;

/// Supplies, then demands, scaled to equal integer totals.
///
/// Each is a multiple of a unit larger than the number of rows; then each row gets 1 more, and one
/// column takes all that. No proper subset of rows can now match a subset of columns exactly.
pub(super) fn integer_masses(problem: &Problem, masses: &mut Vec<i64>) {
    let rows = problem.supplies.len();
    let unit = (rows + 1).next_power_of_two() as i64;
    masses.clear();
    let mut excess = 0;
    for (side, sign) in [(&problem.supplies, 1), (&problem.demands, -1)] {
        let (total, units) = (side.iter().sum::<f64>(), ((1 << 62) / unit) as f64);
        for mass in side {
            let mass = ((mass / total * units) as i64).max(1) * unit + i64::from(sign > 0);
            excess += sign * mass;
            masses.push(mass);
        }
    }
    let largest = (rows..masses.len()).max_by_key(|&column| masses[column]).unwrap_or(rows);
    masses[largest] += excess;
}

#[derive(Default)]
pub(super) struct Greedy {
    left: Vec<i64>,
    parents: Vec<u32>,
    /// The rows with mass left, each with how far its mean cost lies below the highest row's.
    live: Vec<(usize, f64)>,
    least: Vec<f64>,
    sums: Vec<f64>,
    order: Vec<u64>,
}

impl Greedy {
    /// Each node's parent. Columns with most to lose choose first, each taking the rows that are
    /// cheapest for it relative to their mean cost. Each choice uses up one node, which then hangs
    /// from the other.
    #[inline(always)]
    pub(super) fn tree(
        &mut self,
        Problem { supplies, demands, costs }: &Problem,
        masses: &[i64],
    ) -> &[u32] {
        let (rows, columns) = (supplies.len(), demands.len());
        let Self { left, parents, live, least, sums, order } = self;
        left.clear();
        left.extend(masses);
        refill(parents, rows + columns, NONE);
        refill(least, columns, f64::INFINITY);
        refill(sums, columns, 0.0);
        live.clear();
        let per_column = (columns as f64).recip();
        for row in costs.chunks_exact(columns) {
            let offset = sum_of(row) * per_column;
            live.push((live.len(), offset));
            for ((least, sum), cost) in least.iter_mut().zip(sums.iter_mut()).zip(row) {
                let relative = cost - offset;
                *least = if relative < *least { relative } else { *least };
                *sum += relative;
            }
        }
        let highest = live.iter().map(|&(_, mean)| mean).fold(0.0, f64::max);
        live.iter_mut().for_each(|(_, mean)| *mean = highest - *mean);
        order.clear();
        order.extend((0..columns).map(|column| {
            let regret = (sums[column] / rows as f64 - least[column]).abs().to_bits();
            !regret & !u64::from(u32::MAX) | column as u64
        }));
        order.sort_unstable();

        let place_bits = rows.next_power_of_two() as u64 - 1;
        for column in order.iter().map(|&key| key as u32 as usize) {
            let node = rows + column;
            while left[node] > 0 {
                // Floats that are not negative order as their bits do, so the place can ride in the last ones.
                let key = |(place, &(row, bonus)): (usize, &(usize, f64))| {
                    (costs[row * columns + column] + bonus).to_bits() & !place_bits | place as u64
                };
                let place = (live.iter().enumerate().map(key).fold(u64::MAX, u64::min) & place_bits)
                    as usize;
                let row = live[place].0;
                let moved = left[row].min(left[node]);
                left[row] -= moved;
                left[node] -= moved;
                if left[node] == 0 {
                    parents[node] = row as u32;
                } else {
                    parents[row] = node as u32;
                    live.swap_remove(place);
                }
            }
        }
        // The heaviest row has most routes, so as the root it leaves small subtrees to update.
        let heaviest = (0..rows).max_by_key(|&row| masses[row]);
        let (mut node, mut child) = (heaviest.map_or(NONE, |row| row as u32), NONE);
        while let Some(parent) = parents.get_mut(node as usize) {
            (node, child) = (std::mem::replace(parent, child), node);
        }
        parents
    }
}

/// A sum in four strands, which do not wait for each other.
#[inline(always)]
fn sum_of(values: &[f64]) -> f64 {
    let (runs, rest) = values.as_chunks::<4>();
    let strands = runs
        .iter()
        .fold([0.0; 4], |sums, run| [0, 1, 2, 3].map(|strand| sums[strand] + run[strand]));
    strands.iter().chain(rest).sum()
}

fn refill<T: Clone>(list: &mut Vec<T>, count: usize, value: T) {
    list.clear();
    list.resize(count, value);
}
