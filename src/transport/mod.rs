//! Exact optimal transport between two discrete measures: the inner problem of Ollivier curvature.
//!
//! When costs count hops, maximum flows give the answer (`bit_flow`, `few_columns`). For any other
//! costs, `solve` chooses between a selection for two supplies or demands (`narrow`), the network
//! `simplex` and a linear program (`lp`). Small problems wait in a `queue`, and are solved eight at
//! a time (`lockstep`).

pub(crate) mod bit_flow;
pub(crate) mod few_columns;
mod lockstep;
mod lp;
mod narrow;
mod problem;
mod queue;
mod simplex;
mod solve;
mod wasserstein;

pub use problem::Move;
use problem::Problem;
pub(crate) use problem::{MAX_ROUTES, Point, TabledProblem, check_size};
pub(crate) use queue::Queue;
pub use solve::Solver;
pub(crate) use solve::Workspace;
pub use wasserstein::{Plan, Transport, wasserstein};
