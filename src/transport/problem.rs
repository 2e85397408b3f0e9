//! A transport problem, as every solver takes it, and the moves that solve it.

use crate::Result;
use crate::error::check_limit;

/// The most routes in one problem. Their costs take 2 GiB.
pub(crate) const MAX_ROUTES: usize = 1 << 28;

/// Refuses a problem between two neighbourhoods that has too many routes.
pub(crate) fn check_size(rows: usize, columns: usize) -> Result<()> {
    let what = "the number of routes between two neighbourhoods";
    check_limit(what, rows as u128 * columns as u128, MAX_ROUTES)
}

/// Positive masses to move and the cost of each route. Supplies and demands have equal totals, up to rounding.
#[derive(Clone, Debug, Default)]
pub(crate) struct Problem {
    pub(crate) supplies: Vec<f64>,
    pub(crate) demands: Vec<f64>,
    /// One row for each supply, one column for each demand.
    pub(crate) costs: Vec<f64>,
}

impl Problem {
    /// The cost of a move's route, for each unit of mass.
    #[inline]
    pub(super) fn cost(&self, step: &Move) -> f64 {
        self.costs[step.from * self.demands.len() + step.to]
    }

    /// What a plan costs.
    #[inline]
    pub(super) fn cost_of(&self, moves: &[Move]) -> f64 {
        moves.iter().fold(0.0, |sum, step| sum + step.mass * self.cost(step))
    }

    /// Removes the supplies and demands that are not positive, with their costs.
    pub(crate) fn drop_empty_nodes(&mut self) {
        let Self { supplies, demands, costs } = self;
        let mut is_kept =
            supplies.iter().flat_map(|&from| demands.iter().map(move |&to| from > 0.0 && to > 0.0));
        costs.retain(|_| is_kept.next() == Some(true));
        supplies.retain(|&mass| mass > 0.0);
        demands.retain(|&mass| mass > 0.0);
    }
}

/// A supply or a demand of a [`TabledProblem`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Point {
    pub(crate) mass: f64,
    pub(crate) offset: usize,
}

/// A problem whose costs lie in a larger table, each at the sum of its two points' offsets.
#[derive(Clone, Copy)]
pub(crate) struct TabledProblem<'a> {
    pub(crate) supplies: &'a [Point],
    pub(crate) demands: &'a [Point],
    pub(crate) table: &'a [f64],
}

impl TabledProblem<'_> {
    /// The same problem or its reverse, whichever has at least as many supplies as demands. The two
    /// cost the same.
    #[inline]
    pub(super) fn tall(self) -> Self {
        let Self { supplies, demands, table } = self;
        if supplies.len() < demands.len() {
            Self { supplies: demands, demands: supplies, table }
        } else {
            self
        }
    }

    #[inline(always)]
    pub(super) fn cost(&self, from: &Point, to: &Point) -> f64 {
        self.table[from.offset + to.offset]
    }
}

/// Mass that goes from one point to another. The points are indices, or nodes of a graph.
///
/// ```
/// use graph_ricci::{ndarray::array, transport::Transport};
///
/// let plan = Transport::default().run(&array![2.0], &array![0.0, 2.0], &array![[1.0, 3.0]])?;
/// assert_eq!((plan.moves[0].to, plan.moves[0].mass), (1, 2.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Move<Place = usize> {
    /// Where it starts.
    pub from: Place,
    /// Where it ends.
    pub to: Place,
    /// How much, which is positive.
    pub mass: f64,
}

impl<Place> Move<Place> {
    pub(crate) fn new(from: Place, to: Place, mass: f64) -> Self {
        Self { from, to, mass }
    }
}
