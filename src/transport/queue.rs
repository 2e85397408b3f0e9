//! Collects small transport problems, so that those of a similar size can be solved together.

use fearless_simd::{Level, dispatch};

use super::lockstep::{Group, MAX_NODES, Numbers, PROBLEMS};
use super::{Point, Solver, TabledProblem, Workspace};
use crate::Result;
use crate::progress::Tracker;

/// A queue is full at this many problems. More would make the groups more even, and fewer would
/// find their costs in a nearer cache.
const CAPACITY: usize = 512;

/// A problem that waits, with the caller's tag. Its longer side gives the rows.
struct Waiting<T> {
    tag: T,
    /// Where its rows start among the queue's points. Its columns follow them.
    start: usize,
    rows: usize,
    columns: usize,
}

/// One thread's waiting problems, which all have their costs in one table.
pub(crate) struct Queue<T> {
    waiting: Vec<Waiting<T>>,
    points: Vec<Point>,
    /// Each problem's columns, rows and index, as the digits of one number to sort by.
    order: Vec<u32>,
    group: Group,
}

impl<T> Default for Queue<T> {
    fn default() -> Self {
        Self { waiting: Vec::new(), points: Vec::new(), order: Vec::new(), group: Group::default() }
    }
}

impl<T> Queue<T> {
    /// Whether a problem is small enough to wait, and has more than one plan.
    #[inline]
    pub(crate) fn suits(&self, TabledProblem { supplies, demands, .. }: TabledProblem<'_>) -> bool {
        supplies.len().min(demands.len()) > 1 && supplies.len() + demands.len() <= MAX_NODES
    }

    /// Adds a problem that [suits](Self::suits) the queue, and says whether the queue is then full.
    #[inline]
    pub(crate) fn push(&mut self, problem: TabledProblem<'_>, tag: T) -> bool {
        let TabledProblem { supplies: rows, demands: columns, .. } = problem.tall();
        let size = columns.len() * MAX_NODES + rows.len();
        self.order.push((size * CAPACITY + self.waiting.len()) as u32);
        let start = self.points.len();
        self.waiting.push(Waiting { tag, start, rows: rows.len(), columns: columns.len() });
        self.points.extend(rows);
        // An edge's ends come last, and are the heaviest. With the columns reversed, the first basis
        // joins every other row and column to them, which is often near the optimum.
        self.points.extend(columns.iter().rev());
        self.waiting.len() == CAPACITY
    }

    /// Empties the queue, and reports each problem's least cost. `workspace` takes those that need care.
    pub(crate) fn solve(
        &mut self,
        table: &[f64],
        workspace: &mut Workspace,
        tracker: &Tracker<'_>,
        mut report: impl FnMut(&T, f64),
    ) -> Result<()> {
        let Self { waiting, points, order, group } = self;
        order.sort_unstable();
        let mut rest = &order[..];
        while !rest.is_empty() {
            let next = rest.iter().take(PROBLEMS).map(|&key| &waiting[key as usize % CAPACITY]);
            let problems = next.clone().map(|problem| {
                let (supplies, rest) = points[problem.start..].split_at(problem.rows);
                TabledProblem { supplies, demands: &rest[..problem.columns], table }
            });
            let (count, costs) =
                dispatch!(Level::new(), simd => (load(group, problems.clone()), group.solve(simd)));
            for ((waiting, problem), mut cost) in next.zip(problems).zip(costs).take(count) {
                if cost.is_nan() {
                    cost = workspace.solve_tabled(problem, Solver::Auto, None, tracker)?;
                }
                report(&waiting.tag, cost);
            }
            rest = &rest[count..];
        }
        waiting.clear();
        points.clear();
        order.clear();
        Ok(())
    }
}

/// Fills a group with as many of the problems as fit together, and counts them.
#[inline(always)]
fn load<'a>(group: &mut Group, problems: impl Iterator<Item = TabledProblem<'a>> + Clone) -> usize {
    let (mut rows, mut columns, mut count) = (0, 0, 0);
    for TabledProblem { supplies, demands, .. } in problems.clone() {
        if rows.max(supplies.len()) + columns.max(demands.len()) > MAX_NODES {
            break;
        }
        (rows, columns, count) = (rows.max(supplies.len()), columns.max(demands.len()), count + 1);
    }
    group.columns = columns;
    for (list, length) in [(&mut group.masses, columns + rows), (&mut group.costs, columns * rows)]
    {
        list.clear();
        list.resize(length, Numbers::default());
    }
    let (of_columns, of_rows) = group.masses.split_at_mut(columns);
    for (lane, problem) in (0..PROBLEMS).zip(problems).take(count) {
        of_columns.iter_mut().zip(problem.demands).for_each(|(mass, to)| mass.0[lane] = to.mass);
        for (row, (mass, from)) in of_rows.iter_mut().zip(problem.supplies).enumerate() {
            mass.0[lane] = from.mass;
            for (cost, to) in group.costs[row * columns..].iter_mut().zip(problem.demands) {
                cost.0[lane] = problem.cost(from, to);
            }
        }
    }
    count
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;
    use crate::Progress;

    /// The table has this many rows and columns.
    const SIDE: usize = 24;

    /// Masses that often tie and sum to 1, on rows or columns of the table that lie `step` apart.
    fn points(step: usize) -> impl Strategy<Value = Vec<Point>> {
        prop::collection::vec((1..4u32, 0..SIDE), 2..SIDE).prop_map(move |points| {
            let total = f64::from(points.iter().map(|point| point.0).sum::<u32>());
            let point =
                |&(mass, index)| Point { mass: f64::from(mass) / total, offset: index * step };
            points.iter().map(point).collect()
        })
    }

    /// Costs that tie often, or seldom, or of which a few are huge.
    fn tables() -> impl Strategy<Value = Vec<f64>> {
        let of = |costs: BoxedStrategy<f64>| prop::collection::vec(costs, SIDE * SIDE);
        let (tying, huge) =
            ((0..4).prop_map(f64::from), prop_oneof![30 => 0.5..2.0, 1 => Just(1e15)]);
        prop_oneof![of(tying.boxed()), of((0.0..1.0).boxed()), of(huge.boxed())]
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(200) })]

        #[test]
        fn costs_equal_the_simplex_and_do_not_depend_on_the_other_problems(
            table in tables(),
            sides in prop::collection::vec((points(SIDE), points(1)), 1..30),
        ) {
            let (mut queue, mut workspace, progress) = (Queue::default(), Workspace::default(), Progress::default());
            let tracker = progress.start("test", 0)?;
            let mut problems: Vec<_> =
                sides.iter().map(|(supplies, demands)| TabledProblem { supplies, demands, table: &table }).collect();
            problems.retain(|&problem| queue.suits(problem));
            let mut together = vec![f64::NAN; problems.len()];
            (0..).zip(&problems).for_each(|(index, &problem)| _ = queue.push(problem, index));
            queue.solve(&table, &mut workspace, &tracker, |&index: &usize, cost| together[index] = cost)?;
            for (problem, cost) in problems.into_iter().zip(together) {
                let expected = workspace.solve_tabled(problem, Solver::Simplex, None, &tracker)?;
                prop_assert!((cost - expected).abs() <= 1e-13 * expected, "{cost} {expected}");
                let mut alone = f64::NAN;
                queue.push(problem, 0);
                queue.solve(&table, &mut workspace, &tracker, |_, cost| alone = cost)?;
                prop_assert_eq!(alone, cost);
            }
        }
    }
}
