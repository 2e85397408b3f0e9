//! One edge's transport problem: making it small, and solving it.
//!
//! Mass that both measures hold at one node stays there. Then, for the edge y → x, a receiver that
//! every sender reaches by way of x can take its mass from x, at the same cost in every plan. So that
//! cost is paid at once, and the receiver's demand moves to x. Likewise the supply of a sender whose
//! every route passes y moves to y. Most of a hub's neighbours, and on roads most whole problems,
//! vanish in this way. What is left waits in a queue if it is small, and is otherwise solved at once.

use std::sync::PoisonError;

use fearless_simd::{Level, Simd, dispatch, f64x8, prelude::*};

use super::batch::{Batch, Job, ROWS_PER_VECTOR, Table};
use super::{Context, Results};
use crate::Result;
use crate::curvature::ollivier::Coupling;
use crate::curvature::ollivier::coupling::average_cost;
use crate::graph::NONE;
use crate::transport::bit_flow::set_bits;
use crate::transport::{Point, Queue, Solver, TabledProblem, Workspace};

/// A route is a shortcut if it is shorter than the way round by more than the rounding of their sums.
pub(super) const SHORTCUT: f64 = 1.0 - 4.0 * f64::EPSILON;

/// A batch whose distances have been found.
#[derive(Clone, Copy)]
pub(super) struct Tables<'a> {
    pub(super) context: Context<'a>,
    pub(super) batch: &'a Batch<'a>,
    pub(super) distances: &'a [f64],
    pub(super) results: &'a Results,
}

/// What moving the measures of an edge costs, and the distance between its ends.
#[derive(Clone, Copy)]
pub(super) struct Solution {
    pub(super) cost: f64,
    pub(super) distance: f64,
}

#[derive(Clone, Copy)]
struct Sender {
    point: Point,
    /// The length of its arc to y, and its distance to x.
    to_y: f64,
    to_x: f64,
    /// Whether one of its routes beats the way through y.
    has_shortcut: bool,
}

/// One thread's buffers, and what it has prepared for the current table.
#[derive(Default)]
pub(super) struct EdgeSolver {
    workspace: Workspace,
    /// The edges whose problems wait to be solved together, each with the cost of the rest.
    queue: Queue<(u32, Solution)>,
    /// The owner that it has prepared for.
    owner: Option<u32>,
    /// The measures of x and of y, in arc order.
    demands: Vec<f64>,
    supplies: Vec<f64>,
    /// For each node of x's closed neighbourhood, its row in the table, or `NONE`.
    rows: Vec<u32>,
    /// For each row, its receiver's demand. That of x includes its pendant neighbours'.
    row_demands: Vec<f64>,
    /// The cost of moving demand from x to its pendant neighbours, and to all its neighbours.
    pendant_cost: f64,
    spreading_cost: f64,
    /// For each row, its demand less what the current edge's senders hold there.
    deficits: Vec<f64>,
    senders: Vec<Sender>,
    /// The receivers and the senders that are left in the problem.
    open_rows: Vec<Point>,
    open_columns: Vec<Point>,
}

impl EdgeSolver {
    /// Prepares for the edges of one table.
    pub(super) fn start(&mut self, tables: Tables<'_>, table: u32) {
        let Tables { context, batch, distances, .. } = tables;
        let (view, table) = (context.view, &batch.tables[table as usize]);
        let x = table.owner;
        // A hub's edges span many tasks, and preparing for each would take quadratic time.
        if self.owner.replace(x) == Some(x) {
            return;
        }
        context.walk.one_step(context.idleness, view, x, &mut self.demands);
        self.rows.clear();
        self.rows.push(0);
        self.row_demands.clear();
        self.row_demands.push(self.demands[0]);
        let (mut pendant_cost, mut other_cost) = (0.0, 0.0);
        let arcs = view.outgoing.neighbours(x).iter().zip(context.metric.lengths_from(view, x));
        for ((&node, length), &demand) in arcs.zip(&self.demands[1..]) {
            if context.kernel.is_pendant_edge([x, node]) {
                self.rows.push(NONE);
                self.row_demands[0] += demand;
                pendant_cost += demand * length;
            } else {
                other_cost += demand * distances[table.row(self.row_demands.len())];
                self.rows.push(self.row_demands.len() as u32);
                self.row_demands.push(demand);
            }
        }
        self.row_demands.resize(self.row_demands.len().next_multiple_of(ROWS_PER_VECTOR), 0.0);
        (self.pendant_cost, self.spreading_cost) = (pendant_cost, pendant_cost + other_cost);
    }

    /// Scores one of the current table's edges, now or by the next [`Self::finish`].
    pub(super) fn score(&mut self, tables: Tables<'_>, job: &Job) -> Result<()> {
        let Tables { context: context @ Context { kernel, .. }, batch, distances, results } =
            tables;
        let (table, entries) = (&batch.tables[job.table as usize], batch.entries(job));
        context.walk.one_step(context.idleness, batch.view.reversed(), job.y, &mut self.supplies);
        if kernel.is_pendant_edge([job.y, table.owner]) {
            results.set(context, job.edge, self.solve_pendant(tables, job));
            return Ok(());
        }
        let distance = distances[table.row(0) + table.column(entries[0].sender)];
        let cost = match kernel.options.coupling {
            Coupling::Average => average_cost(&self.supplies, &self.demands, |from, to| {
                distances[table.row(to) + table.column(entries[from].sender)]
            }),
            Coupling::Optimal => {
                let (cost, solver) = (self.shrink(tables, job), kernel.options.solver);
                // The receivers are the problem's supplies, since the cost is the same in either direction.
                let (supplies, demands) = (&self.open_rows, &self.open_columns);
                let problem = TabledProblem { supplies, demands, table: distances };
                if solver == Solver::Auto && self.queue.suits(problem) {
                    let is_full = self.queue.push(problem, (job.edge, Solution { cost, distance }));
                    return if is_full { self.finish(tables) } else { Ok(()) };
                }
                let basis = kernel.bases.get(job.edge as usize);
                let mut basis =
                    basis.map(|basis| basis.lock().unwrap_or_else(PoisonError::into_inner));
                cost + self.workspace.solve_tabled(
                    problem,
                    solver,
                    basis.as_deref_mut(),
                    context.tracker,
                )?
            }
        };
        results.set(context, job.edge, Solution { cost, distance });
        Ok(())
    }

    /// Scores the edges that wait.
    pub(super) fn finish(&mut self, tables: Tables<'_>) -> Result<()> {
        let Tables { context, distances, results, .. } = tables;
        self.queue.solve(distances, &mut self.workspace, context.tracker, |&(edge, paid), cost| {
            results.set(context, edge, Solution { cost: paid.cost + cost, ..paid });
        })
    }

    /// Solves an edge whose end y is in a pendant tree, in time that does not depend on the degree
    /// of x. All mass on y's side gathers at y, and all on x's side spreads from x.
    fn solve_pendant(&self, Tables { context, batch, .. }: Tables<'_>, job: &Job) -> Solution {
        let (view, x) = (context.view, batch.tables[job.table as usize].owner);
        let arcs = view
            .incoming
            .neighbours(job.y)
            .iter()
            .zip(context.metric.lengths_from(view.reversed(), job.y));
        let (mut held, mut gathering_cost, mut length_back) = (1.0, 0.0, 0.0);
        for ((&node, &length), supply) in arcs.zip(&self.supplies[1..]) {
            if node == x {
                (held, length_back) = (1.0 - supply, length);
            } else {
                gathering_cost += supply * length;
            }
        }
        // What y's side both holds and is owed stays there, and need not come from x.
        let owed = self.demands.get(batch.entries(job)[0].neighbour as usize);
        let staying = owed.map_or(0.0, |owed| owed.min(held));
        let distance = context.metric.length_of(job.edge);
        let cost = gathering_cost
            + (self.spreading_cost - staying * length_back)
            + (held - staying) * distance;
        Solution { cost, distance }
    }

    /// Lists the rows and the columns that are left of an edge's problem, and returns the cost of the rest.
    #[inline]
    fn shrink(&mut self, tables: Tables<'_>, job: &Job) -> f64 {
        let (table, distances) = (&tables.batch.tables[job.table as usize], tables.distances);
        let y_column = table.column(tables.batch.entries(job)[0].sender);
        let Ends { mut paid, y_row, mut at_y, mut at_x } = self.cancel(tables, job);
        let [mass, cost] =
            dispatch!(Level::new(), simd => self.find_shortcuts(simd, table, distances, y_column));
        (at_x, paid) = (at_x - mass, paid + cost);

        let Self { senders, open_rows, open_columns, .. } = self;
        let (x_row, y_row) = (table.row(0), y_row.map(|row| table.row(row)));
        let y_to_x = distances[x_row + y_column];
        open_columns.clear();
        for &Sender { point, to_y, to_x, has_shortcut } in &*senders {
            // The edge's ends may be receivers too, and a sender's own arc need not be its shortest way to y.
            let nearest_y = y_row.map_or(to_y, |row| distances[row + point.offset]);
            if has_shortcut | (to_x < (to_y + y_to_x) * SHORTCUT) | (nearest_y < to_y * SHORTCUT) {
                open_columns.push(point);
            } else {
                (at_y, paid) = (at_y + point.mass, paid + point.mass * to_y);
            }
        }
        for (surplus, row, column) in [(at_x, Some(x_row), 0), (at_y, y_row, y_column)] {
            if surplus > 0.0 {
                open_columns.push(Point { mass: surplus, offset: column });
            } else if let Some(offset) = row.filter(|_| surplus < 0.0) {
                open_rows.push(Point { mass: -surplus, offset });
            }
        }
        paid
    }

    /// Lists the rows that a shortcut leads to, and marks the senders that one leads from. Returns
    /// the other rows' deficit, and the cost of moving it from x.
    #[inline(always)]
    fn find_shortcuts<S: Simd>(
        &mut self,
        simd: S,
        table: &Table,
        distances: &[f64],
        y_column: usize,
    ) -> [f64; 2] {
        let (y_to_x, zero) = (distances[table.row(0) + y_column], f64x8::splat(simd, 0.0));
        let (mut mass, mut cost) = (zero, zero);
        self.open_rows.clear();
        for (index, deficits) in self.deficits.as_chunks::<ROWS_PER_VECTOR>().0.iter().enumerate() {
            let start = table.row(index * ROWS_PER_VECTOR);
            let from = |column: usize| {
                f64x8::from_slice(simd, &distances[start + column..][..ROWS_PER_VECTOR])
            };
            let deficit = f64x8::load_array_ref(simd, deficits);
            let is_open = deficit.simd_gt(0.0);
            // In a closed row the way round seems so short that nothing beats it.
            let closed = f64x8::splat(simd, f64::NEG_INFINITY);
            let (from_x, from_y) =
                (is_open.select(from(0), closed), is_open.select(from(y_column), closed));
            let mut is_reached = from_y.simd_lt((from_x + y_to_x) * SHORTCUT);
            for sender in &mut self.senders {
                let length = from(sender.point.offset);
                is_reached |= length.simd_lt((from_x + sender.to_x) * SHORTCUT);
                sender.has_shortcut |= length.simd_lt((from_y + sender.to_y) * SHORTCUT).any_true();
            }
            let is_folded = is_open & !is_reached;
            mass += is_folded.select(deficit, zero);
            cost += is_folded.select(deficit * from_x, zero);
            for lane in set_bits(is_reached.to_bitmask()) {
                self.open_rows
                    .push(Point { mass: deficits[lane % ROWS_PER_VECTOR], offset: start + lane });
            }
        }
        [mass.reduce_sum(), cost.reduce_sum()]
    }

    /// Cancels the mass that both measures hold at one node. It lists the deficits of the rows, and
    /// the senders that have mass left, apart from x and y.
    #[inline]
    fn cancel(&mut self, Tables { context, batch, distances, .. }: Tables<'_>, job: &Job) -> Ends {
        let Self { deficits, senders, .. } = self;
        let (table, entries) = (&batch.tables[job.table as usize], batch.entries(job));
        let sender = |index: u32, supply: f64, to_y: f64| Sender {
            point: Point { mass: supply, offset: table.column(index) },
            has_shortcut: false,
            to_y,
            to_x: distances[table.row(0) + table.column(index)],
        };
        let row_of = |neighbour: u32| self.rows.get(neighbour as usize).map(|&row| row as usize);
        deficits.clone_from(&self.row_demands);
        senders.clear();
        let (mut paid, mut at_y, mut at_x) =
            (self.pendant_cost, self.supplies[0], -std::mem::take(&mut deficits[0]));
        let lengths = context.metric.lengths_from(context.view.reversed(), job.y);
        for ((entry, &length), &(mut supply)) in
            entries[1..].iter().zip(lengths).zip(&self.supplies[1..])
        {
            if entry.sender == 0 {
                at_x += supply;
            } else if entry.sender == NONE {
                (at_y, paid) = (at_y + supply, paid + supply * length);
            } else {
                if let Some(row) = row_of(entry.neighbour) {
                    (supply, deficits[row]) = (supply - deficits[row], deficits[row] - supply);
                }
                if supply > 0.0 {
                    senders.push(sender(entry.sender, supply, length));
                }
            }
        }
        let y_row = row_of(entries[0].neighbour);
        at_y -= y_row.map_or(0.0, |row| std::mem::take(&mut deficits[row]));
        Ends { paid, y_row, at_y, at_x }
    }
}

/// The state of an edge's two ends while its problem shrinks.
struct Ends {
    /// The cost of the mass that has been moved to or from them.
    paid: f64,
    /// The row of y, if it is a receiver.
    y_row: Option<usize>,
    /// The supply less the demand at each.
    at_y: f64,
    at_x: f64,
}
