//! Ollivier curvature for any lengths and spread: shortest paths wave by wave, then one transport
//! problem for each edge, after cancelling the mass that both measures hold at one node.

use std::sync::{Mutex, PoisonError};

use super::Ollivier;
use super::metric::Metric;
use super::wave::{Job, Wave};
use crate::Result;
use crate::curvature::groups::{Group, Groups};
use crate::error::check_limit;
use crate::graph::{Adjacency, Csr, Dijkstra, LANES, Sides, cluster_nodes};
use crate::parallel::{SharedValues, chunk, run_tasks};
use crate::progress::Tracker;
use crate::transport::{Solver, Workspace};

/// The most that warm starts may hold, in tree nodes: 128 MB.
const MOST_BASIS_NODES: usize = 1 << 25;

/// Refuses an edge whose table of distances would take 2 GiB, and its costs as much again.
pub(super) fn check_table(rows: usize, columns: usize) -> Result<()> {
    check_limit(
        "the product of the sizes of an edge's two neighbourhoods",
        rows as u128 * columns as u128,
        1 << 28,
    )
}

/// Scores some edges of one graph, under lengths that may change from run to run.
pub(in crate::curvature) struct Transporter<'a> {
    csr: &'a Csr,
    options: &'a Ollivier,
    edges: &'a [u32],
    groups: Groups<'a>,
    /// Close nodes together.
    order: Vec<u32>,
    /// Each edge's last optimal basis; empty if there are no warm starts.
    bases: Vec<Mutex<Vec<u32>>>,
}

/// For each edge, the curvature and the distance between its ends.
struct Results {
    curvatures: SharedValues,
    distances: SharedValues,
}

/// One thread's buffers.
#[derive(Default)]
struct Scratch {
    workspace: Workspace,
    /// By column: its demand less what the senders hold there.
    lack: Vec<f64>,
    senders: Vec<usize>,
}

impl<'a> Transporter<'a> {
    pub(in crate::curvature) fn new(csr: &'a Csr, edges: &'a [u32], options: &'a Ollivier) -> Self {
        let undirected =
            csr.is_directed().then(|| Adjacency::symmetric(csr.node_count(), &csr.ends));
        let (order, _) =
            cluster_nodes(undirected.as_ref().unwrap_or(&csr.outgoing), LANES, Sides::Mixed);
        Self { csr, options, edges, groups: Groups::new(csr, edges), order, bases: Vec::new() }
    }

    /// Makes each run start from the last one's plans, if they fit in memory.
    pub(in crate::curvature) fn warm_started(mut self) -> Self {
        let size = |&edge: &u32| {
            self.csr.ends[edge as usize].iter().map(|&end| self.csr.degree(end) + 1).sum::<usize>()
        };
        if self.edges.iter().map(size).sum::<usize>() <= MOST_BASIS_NODES {
            self.bases.resize_with(self.edges.len(), Mutex::default);
        }
        self
    }

    /// Each edge's curvature, and the distance between its ends.
    pub(in crate::curvature) fn run(
        &self,
        edge_lengths: &[f64],
        tracker: &Tracker<'_>,
    ) -> Result<[Vec<f64>; 2]> {
        for group in self.groups.iter() {
            let rows = group.others.iter().map(|&y| group.view.behind.degree(y)).max().unwrap_or(0);
            check_table(rows, group.view.ahead.degree(group.owner))?;
        }
        let metric = Metric::new(self.csr, edge_lengths, &self.options.spread)?;
        let count = self.edges.len();
        let results = Results {
            curvatures: SharedValues::zeros(count),
            distances: SharedValues::zeros(count),
        };
        let with_leaves: Vec<Group<'_>> = self
            .groups
            .iter()
            .filter(|group| group.others.iter().any(|&y| self.is_leaf(*group, y)))
            .collect();
        let new_search = || Dijkstra::new(self.csr.node_count());
        run_tasks(with_leaves.len(), 1000 * with_leaves.len(), new_search, |search, task| {
            tracker.advance(self.score_leaves(with_leaves[task], &metric, search, &results))
        })?;

        let mut groups = self.groups.iter().peekable();
        while let Some(first) = groups.peek() {
            let mut wave = Wave::new(first.view);
            while let Some(group) = groups.next_if(|group| group.view.sides == wave.view.sides) {
                let edges = group
                    .others
                    .iter()
                    .zip(group.places)
                    .filter(|&(&y, _)| !self.is_leaf(group, y));
                let length = |place: u32| edge_lengths[self.edges[place as usize] as usize];
                let mut edges = edges.map(|(&y, &place)| (y, place, length(place))).peekable();
                while edges.peek().is_some() {
                    wave.add(group.owner, &mut edges, &metric);
                    if wave.is_full() {
                        self.score_wave(&mut wave, &metric, &results, tracker)?;
                    }
                }
            }
            self.score_wave(&mut wave, &metric, &results, tracker)?;
        }
        Ok([results.curvatures.into_vec(), results.distances.into_vec()])
    }

    /// Whether `y`, with an arc to `owner`, has no other neighbour. The linear program takes no shortcut.
    fn is_leaf(&self, Group { view, owner, .. }: Group<'_>, y: u32) -> bool {
        self.options.solver != Solver::LinearProgram
            && view.ahead.degree(y) == 1
            && view.behind.neighbours(y).iter().all(|&node| node == owner)
    }

    /// All that leaves or enters a leaf passes the owner, so these edges need no transport problem,
    /// and a star takes linear time. Returns their number.
    fn score_leaves(
        &self,
        group @ Group { view, owner, others, places }: Group<'_>,
        metric: &Metric,
        search: &mut Dijkstra,
        results: &Results,
    ) -> usize {
        let neighbours = view.ahead.neighbours(owner);
        let distances =
            search.run_to(view.ahead, &metric.lengths[view.sides[0]], owner, neighbours);
        let masses =
            || neighbours.iter().copied().zip(metric.masses(self.options, view, owner).skip(1));
        let spreading: f64 = masses().map(|(node, mass)| mass * distances[node as usize]).sum();
        let wanted: foldhash::HashMap<u32, f64> =
            masses().filter(|&(node, _)| self.is_leaf(group, node)).collect();
        let leaves = others.iter().zip(places).filter(|&(&y, _)| self.is_leaf(group, y));
        let idleness = self.options.idleness;
        leaves.clone().for_each(|(&y, &place)| {
            let (distance, kept) =
                (metric.lengths_ahead(view, y)[0], idleness.kept(view.behind.degree(y)));
            // What the leaf both holds and is owed stays, and need not come from the owner.
            let (stays, back) =
                wanted.get(&y).map_or((0.0, 0.0), |mass| (mass.min(kept), distances[y as usize]));
            let moved = (spreading - stays * back) / distance + (kept - stays);
            results.curvatures.set(place, idleness.factor() * (1.0 - moved));
            results.distances.set(place, distance);
        });
        leaves.count()
    }

    /// Scores a wave's edges, and empties it.
    fn score_wave(
        &self,
        wave: &mut Wave<'_>,
        metric: &Metric,
        results: &Results,
        tracker: &Tracker<'_>,
    ) -> Result<()> {
        let jobs_per_task = if self.options.solver == Solver::LinearProgram { 1 } else { 16 };
        let (distances, jobs) = (wave.distances(metric, &self.order, tracker)?, &wave.jobs);
        run_tasks(
            jobs.len().div_ceil(jobs_per_task),
            wave.work(),
            Scratch::default,
            |scratch, task| {
                let jobs = &jobs[chunk(task, jobs_per_task, jobs.len())];
                for job in jobs {
                    self.pose(wave, job, metric, &distances, scratch);
                    let basis = self.bases.get(job.place as usize);
                    let mut basis =
                        basis.map(|basis| basis.lock().unwrap_or_else(PoisonError::into_inner));
                    let moved = scratch.workspace.solve(
                        self.options.solver,
                        basis.as_deref_mut(),
                        tracker,
                    )?;
                    let distance = distances.get(
                        wave.line(&wave.tables[job.table], 0) + wave.rows(job)[0].sender as usize,
                    );
                    results
                        .curvatures
                        .set(job.place, self.options.idleness.factor() * (1.0 - moved / distance));
                    results.distances.set(job.place, distance);
                }
                tracker.advance(jobs.len())
            },
        )?;
        wave.clear();
        Ok(())
    }

    /// Writes an edge's transport problem into the workspace.
    fn pose(
        &self,
        wave: &Wave<'_>,
        job: &Job,
        metric: &Metric,
        distances: &SharedValues,
        scratch: &mut Scratch,
    ) {
        let Scratch { workspace: Workspace { problem, .. }, lack, senders } = scratch;
        let table = &wave.tables[job.table];
        lack.clear();
        lack.extend(metric.masses(self.options, wave.view, table.owner));
        senders.clear();
        problem.supplies.clear();
        for (row, mut mass) in
            wave.rows(job).iter().zip(metric.masses(self.options, wave.view.reversed(), job.y))
        {
            if let Some(lack) = lack.get_mut(row.column as usize) {
                (mass, *lack) = (mass - *lack, *lack - mass);
            }
            if mass > 0.0 {
                senders.push(row.sender as usize);
                problem.supplies.push(mass);
            }
        }
        problem.demands.clear();
        problem.demands.extend(lack.iter().filter(|&&lack| lack > 0.0));
        let (rows, columns) = (senders.len(), problem.demands.len());
        problem.costs.resize(rows * columns, 0.0);
        // The cost is the same with the sides exchanged, and the solver likes long rows.
        let exchanged = rows > columns;
        if exchanged {
            std::mem::swap(&mut problem.supplies, &mut problem.demands);
        }
        let (sender_step, column_step) = if exchanged { (1, rows) } else { (columns, 1) };
        for (place, column) in (0..lack.len()).filter(|&column| lack[column] > 0.0).enumerate() {
            let (line, costs) = (wave.line(table, column), &mut problem.costs[..]);
            for (row, sender) in senders.iter().enumerate() {
                costs[row * sender_step + place * column_step] = distances.get(line + sender);
            }
        }
    }
}
