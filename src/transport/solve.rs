//! What all solvers share: their buffers, and the guard against one huge cost hiding the small ones.

use strum::{EnumIter, EnumMessage, IntoStaticStr};

use super::simplex::Simplex;
use super::{Move, Problem, TabledProblem, lp, narrow};
use crate::Result;
use crate::choice::named_choice;
use crate::progress::Tracker;

/// How transport problems are solved. Every choice is exact.
///
/// ```
/// use graph_ricci::{curvature::{Ollivier, Solver}, petgraph::graph::UnGraph};
///
/// let graph = UnGraph::<(), ()>::from_edges([(0, 1), (1, 2), (2, 0), (2, 3)]);
/// let scores = Ollivier::default().solver(Solver::LinearProgram).run(&graph)?;
/// assert_eq!(scores.get(0.into()), Some(0.5));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumIter, EnumMessage, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Solver {
    /// The fastest that applies: maximum flows on bitsets when distances count hops, and otherwise
    /// the network simplex.
    #[default]
    Auto,
    /// The network simplex, made for small dense problems.
    Simplex,
    /// A linear program, through good_lp and microlp: far slower, but a second opinion.
    #[strum(serialize = "lp")]
    LinearProgram,
}

named_choice!(Solver, "the solver");

/// A problem is solved again with capped costs if the solver worked with numbers this many times
/// larger than the cap allows for. A lower value would solve more problems twice, to gain a few bits.
const TOLERATED_EXCESS: f64 = 64.0;

/// One thread's problem and solver, whose buffers are reused.
#[derive(Default)]
pub(crate) struct Workspace {
    pub(crate) problem: Problem,
    /// The optimal plan's moves of positive mass.
    pub(crate) moves: Vec<Move>,
    pub(super) simplex: Simplex,
    order: Vec<(f64, u32)>,
}

impl Workspace {
    /// The least cost. Costs too high to be used may be lowered. `basis`, if given, warm-starts
    /// the simplex when it fits, and is left optimal.
    #[inline]
    pub(crate) fn solve(
        &mut self,
        solver: Solver,
        basis: Option<&mut Vec<u32>>,
        tracker: &Tracker<'_>,
    ) -> Result<f64> {
        let Self { problem, moves, order, .. } = self;
        let Problem { supplies, demands, .. } = &*problem;
        moves.clear();
        match (supplies.len(), demands.len()) {
            (0, _) | (_, 0) => {}
            // With one supply or one demand there is only one plan.
            (1, _) => moves.extend((0..).zip(demands).map(|(to, &mass)| Move::new(0, to, mass))),
            (_, 1) => moves.extend((0..).zip(supplies).map(|(at, &mass)| Move::new(at, 0, mass))),
            (2, _) | (_, 2) if solver == Solver::Auto => narrow::solve(problem, order, moves),
            _ => return self.solve_with_potentials(solver, basis, tracker),
        }
        Ok(problem.cost_of(moves))
    }

    /// As [`Self::solve`], for a problem that is not in the workspace. It may leave no plan.
    #[inline]
    pub(crate) fn solve_tabled(
        &mut self,
        tabled: TabledProblem<'_>,
        solver: Solver,
        basis: Option<&mut Vec<u32>>,
        tracker: &Tracker<'_>,
    ) -> Result<f64> {
        let tabled = tabled.tall();
        if let (others, [only]) = (tabled.supplies, tabled.demands) {
            return Ok(others.iter().fold(0.0, |sum, to| sum + to.mass * tabled.cost(only, to)));
        }
        let Problem { supplies, demands, costs } = &mut self.problem;
        for (masses, points) in [(supplies, tabled.supplies), (demands, tabled.demands)] {
            masses.clear();
            masses.extend(points.iter().map(|point| point.mass));
        }
        costs.clear();
        for from in tabled.supplies {
            let row = &tabled.table[from.offset..];
            costs.extend(tabled.demands.iter().map(|to| row[to.offset]));
        }
        self.solve(solver, basis, tracker)
    }

    /// As [`Self::solve`], but the simplex runs on any problem, and is left with its dual values.
    pub(super) fn solve_with_potentials(
        &mut self,
        solver: Solver,
        mut basis: Option<&mut Vec<u32>>,
        tracker: &Tracker<'_>,
    ) -> Result<f64> {
        let Self { problem, moves, simplex, .. } = self;
        let (rows, columns) = (problem.supplies.len(), problem.demands.len());
        moves.clear();
        if rows == 0 || columns == 0 {
            return Ok(0.0);
        }
        loop {
            moves.clear();
            let scale = match solver {
                Solver::LinearProgram => lp::solve(problem, moves)?,
                _ => simplex.solve(problem, basis.as_deref_mut(), moves, tracker)?,
            };
            // A route that costs more than a whole cycle of this plan's routes is in no optimal plan, so its
            // cost can be capped there. If such routes set the solver's scale, solve again.
            let cap = moves.iter().map(|step| problem.cost(step)).fold(0.0, f64::max)
                * (rows.min(columns) + 1) as f64;
            if cap > 0.0 && scale > TOLERATED_EXCESS * (rows + columns) as f64 * cap {
                problem.costs.iter_mut().for_each(|cost| *cost = cost.min(cap));
            } else {
                return Ok(problem.cost_of(moves));
            }
        }
    }
}
