//! Ollivier curvature for any lengths and spread. Edges are taken in batches, which `tables` shares
//! out among threads. Searches find a batch's distances (`batch`), and then each edge is a transport
//! problem (`edge`). The edges of a hub are first tried without a table of distances (`hub`). Searches
//! run on a smaller graph, in a way that depends on its shape (`shape`, `reduced`, `searches`).

mod batch;
mod edge;
mod hub;
mod reduced;
mod searches;
mod shape;
mod tables;
#[cfg(test)]
mod tests;

use std::sync::Mutex;

use self::batch::{Batch, Batches};
use self::edge::Solution;
use self::hub::HubSolver;
use self::reduced::ReducedGraph;
use self::searches::SearchGraph;
use self::shape::Shape;
pub(in crate::curvature) use self::shape::renumbered;
use self::tables::BatchScorer;
use super::metric::Metric;
use super::pairs::Pairs;
use super::walk::Walk;
use super::{Coupling, Idleness, Ollivier};
use crate::Result;
use crate::curvature::owners::{ChosenEdges, View};
use crate::graph::{Adjacency, Csr};
use crate::parallel::{SharedValues, chunk, run_tasks};
use crate::progress::Tracker;
use crate::search::{Bipartite, LANES, cluster_nodes, remove_pendant_trees};
use crate::transport::Solver;

/// The edges that a thread takes at a time. More would prepare fewer tables twice, and fewer would
/// share a hub's long problems more evenly. The value was set by judgement.
const EDGES_PER_TASK: usize = 32;

/// The sizes at which the kernel changes its ways. Tests make them small.
#[derive(Clone, Copy)]
struct Limits {
    /// The most distances in one batch, for each thread. Every batch searches anew, so a graph of
    /// small diameter is the quicker the larger this is. The default takes 128 MB.
    batch_distances: usize,
    /// A batch passes at least this many nodes unless it is full, so that waking threads pays.
    least_batch_nodes: usize,
    /// An edge with more routes than this is solved by itself, since its table would fill a batch.
    table_routes: usize,
    /// An owner with this many out-neighbours is a hub. A smaller one's table is cheap enough not to
    /// try without it. The value was set by judgement.
    hub_degree: usize,
    /// A search for a hub's edge may follow this many arcs for each of the hub's neighbours. So a
    /// search that gives up has cost less than that sender's column of the table will.
    arcs_per_receiver: f64,
    /// A graph gets landmarks if a degree is more than this many times the mean. On a network of
    /// co-authors with 13 times, they cost more than they saved, and on citations with 42 they paid.
    landmark_ratio: usize,
    /// Searches leave out the edges with a shorter way round if the tables have this many routes
    /// for each edge of the graph. Finding those edges takes time too. The value was set by judgement.
    detour_routes: usize,
    /// A graph with fewer nodes than this has too few searches for its shape to matter.
    least_shaped_nodes: usize,
    /// A stretch has this many owners for each node along one side of a square of all the nodes. The
    /// order runs in rings, and a thinner ring would have too many receivers beside it.
    stretch_width: usize,
    /// Warm starts are kept only if their trees have no more nodes than this. The default takes 128 MB.
    basis_nodes: usize,
}

const LIMITS: Limits = Limits {
    batch_distances: 1 << 24,
    least_batch_nodes: 4096,
    table_routes: 1 << 24,
    hub_degree: 256,
    arcs_per_receiver: 0.25,
    landmark_ratio: 30,
    detour_routes: 1000,
    least_shaped_nodes: 512,
    stretch_width: 20,
    basis_nodes: 1 << 25,
};

/// Scores some edges of one graph, under lengths that may change from run to run.
pub(in crate::curvature) struct Transporter<'a> {
    csr: &'a Csr,
    options: &'a Ollivier,
    limits: Limits,
    edges: &'a [u32],
    chosen: ChosenEdges<'a>,
    /// For each node, whether it is in a pendant tree.
    is_pendant: Vec<bool>,
    /// The nodes that have edges, with close ones together, and each node's index in that order.
    order: Vec<u32>,
    ranks: Vec<u32>,
    shape: Shape,
    /// Each edge's last optimal basis. It is empty if there are no warm starts.
    bases: Vec<Mutex<Vec<u32>>>,
    /// For each view, the batch that holds all its edges, if there are warm starts and one batch can.
    sole_batches: [Option<Batch<'a>>; 2],
}

/// For each edge of the graph, its curvature and the distance between its ends.
struct Results {
    curvatures: SharedValues,
    distances: SharedValues,
}

impl Results {
    fn set(&self, context: Context<'_>, edge: u32, Solution { cost, distance }: Solution) {
        self.curvatures.set(edge, context.kernel.options.curvature(context.factor, cost, distance));
        self.distances.set(edge, distance);
    }
}

/// What the edges that are owned in one view share.
#[derive(Clone, Copy)]
struct Context<'a> {
    kernel: &'a Transporter<'a>,
    view: View<'a>,
    walk: &'a Walk,
    metric: &'a Metric<'a>,
    /// An idleness of at most ½, and the factor that turns its curvatures into the wanted ones.
    idleness: Idleness,
    factor: f64,
    tracker: &'a Tracker<'a>,
}

impl<'a> Transporter<'a> {
    pub(in crate::curvature) fn new(csr: &'a Csr, edges: &'a [u32], options: &'a Ollivier) -> Self {
        Self::with_limits(csr, edges, options, LIMITS)
    }

    fn with_limits(csr: &'a Csr, edges: &'a [u32], options: &'a Ollivier, limits: Limits) -> Self {
        let symmetric =
            csr.is_directed().then(|| Adjacency::symmetric(csr.node_count(), &csr.ends));
        let order =
            cluster_nodes(symmetric.as_ref().unwrap_or(&csr.outgoing), LANES, Bipartite::Mix).order;
        let mut ranks = vec![0; csr.node_count()];
        (0..).zip(&order).for_each(|(rank, &node)| ranks[node as usize] = rank);
        let is_pendant = match options.coupling {
            Coupling::Optimal => remove_pendant_trees(csr, drop),
            Coupling::Average => vec![false; csr.node_count()],
        };
        let chosen = ChosenEdges::new(csr, Some(edges));
        let (bases, sole_batches) = Default::default();
        let shape = Shape::Slight;
        let kernel = Self {
            csr,
            options,
            limits,
            edges,
            chosen,
            is_pendant,
            order,
            ranks,
            shape,
            bases,
            sole_batches,
        };
        Self { shape: Shape::of(&kernel), ..kernel }
    }

    /// Makes each run start from the last one's plans and layout, if they fit in memory.
    pub(in crate::curvature) fn warm_started(mut self) -> Self {
        let ends = self.edges.iter().flat_map(|&edge| self.csr.ends[edge as usize]);
        if ends.map(|end| self.csr.degree(end) + 1).sum::<usize>() <= self.limits.basis_nodes {
            self.bases.resize_with(self.csr.edge_count(), Mutex::default);
        }
        for view in View::all(self.csr) {
            let (mut batches, mut batch) =
                (Batches::new(&self, view, &[], &self.order), Batch::new(view));
            batches.fill(&mut batch);
            let is_all = batches.is_finished();
            self.sole_batches[view.directions[0]] = is_all.then_some(batch);
        }
        self
    }

    #[inline]
    fn is_pendant_edge(&self, [u, v]: [u32; 2]) -> bool {
        self.is_pendant[u as usize] | self.is_pendant[v as usize]
    }

    /// Whether a node of the closed neighbourhood of `end` is in its edges' tables.
    #[inline]
    fn is_tabled_neighbour(&self, end: u32, node: u32) -> bool {
        (node == end) | !self.is_pendant_edge([end, node])
    }

    /// Whether the table of the edge `y → x` would fill a batch.
    fn is_too_large(&self, view: View<'_>, [y, x]: [u32; 2]) -> bool {
        let (senders, receivers) = (view.incoming.neighbours(y), view.outgoing.neighbours(x));
        let tabled =
            |nodes: &[u32]| nodes.iter().filter(|&&node| !self.is_pendant[node as usize]).count();
        senders.len() * receivers.len() > self.limits.table_routes
            && tabled(senders) * tabled(receivers) > self.limits.table_routes
    }

    /// Whether the arc `y → x` of a view is chosen, and owned by x. The end that is not pendant owns
    /// an edge between a pendant tree and the rest.
    #[inline]
    fn is_owned(&self, view: View<'_>, [y, x]: [u32; 2], edge: u32) -> bool {
        let (tail, head) = (self.is_pendant[y as usize], self.is_pendant[x as usize]);
        (if tail == head { view.head_owns([y, x]) } else { tail }) && self.chosen.contains(edge)
    }

    /// Each edge's curvature, and the distance between its ends.
    pub(in crate::curvature) fn run(
        &self,
        edge_lengths: &[f64],
        tracker: &Tracker<'_>,
    ) -> Result<[Vec<f64>; 2]> {
        let Self { csr, options, .. } = *self;
        options.check()?;
        let pairs = Pairs::new(options, csr, edge_lengths)?;
        // The linear program is a second opinion, so it shares no shortcut with the tables.
        if options.steps() > 1 || options.solver == Solver::LinearProgram {
            return pairs.curvatures(&self.ends_of(self.edges), tracker);
        }
        let reduced = ReducedGraph::new(self, &pairs.metric, tracker)?;
        let reduced = reduced.as_ref().map(|graph| (graph, graph.metric()));

        let [curvatures, distances] = [(); 2].map(|()| SharedValues::zeros(csr.edge_count()));
        let results = Results { curvatures, distances };
        let (walk, metric, (idleness, factor)) =
            (&pairs.walk, &pairs.metric, options.idleness.reduced());
        for view in View::all(csr) {
            let context = Context { kernel: self, view, walk, metric, idleness, factor, tracker };
            let untabled = self.score_hubs(context, &pairs, &results)?;
            let backwards = match &reduced {
                Some((graph, metric)) => graph.along(metric, view.reversed()),
                None => SearchGraph::Local(metric.along(view.reversed())),
            };
            BatchScorer::new(context, &backwards, &results).score_all(&untabled)?;
        }
        Ok([
            self.chosen.select(results.curvatures, tracker)?,
            self.chosen.select_unreported(results.distances),
        ])
    }

    fn ends_of(&self, edges: &[u32]) -> Vec<[u32; 2]> {
        edges.iter().map(|&edge| self.csr.ends[edge as usize]).collect()
    }

    /// Scores those of the hubs' edges that need no table or fit none, and returns them in order.
    fn score_hubs(
        &self,
        context: Context<'_>,
        pairs: &Pairs<'_>,
        results: &Results,
    ) -> Result<Vec<u32>> {
        let Context { view, metric, tracker, .. } = context;
        let nodes = 0..self.csr.node_count() as u32;
        let hubs = nodes.filter(|&x| view.outgoing.degree(x) >= self.limits.hub_degree);
        let arcs: Vec<([u32; 2], u32)> = hubs
            .flat_map(|x| view.incoming.arcs(x).map(move |(y, edge)| ([y, x], edge)))
            .filter(|&(ends, edge)| self.is_owned(view, ends, edge) && !self.is_pendant_edge(ends))
            .collect();
        let new_state = || (HubSolver::new(context), Vec::new(), Vec::new());
        let (tasks, work) =
            (arcs.len().div_ceil(EDGES_PER_TASK), self.limits.hub_degree * arcs.len());
        let states = run_tasks(tasks, work, new_state, |(solver, solved, too_large), task| {
            let before = solved.len();
            for &(ends, edge) in &arcs[chunk(task, EDGES_PER_TASK, arcs.len())] {
                if self.options.coupling == Coupling::Optimal
                    && let Some(solution) = solver.solve(ends, metric.length_of(edge))?
                {
                    results.set(context, edge, solution);
                    solved.push(edge);
                } else if self.is_too_large(view, ends) {
                    too_large.push(edge);
                }
            }
            tracker.advance(solved.len() - before)
        })?;

        let mut untabled = Vec::new();
        for (_, solved, too_large) in states {
            let [curvatures, distances] = pairs.curvatures(&self.ends_of(&too_large), tracker)?;
            for (index, &edge) in too_large.iter().enumerate() {
                results.curvatures.set(edge, curvatures[index]);
                results.distances.set(edge, distances[index]);
            }
            untabled.extend(solved.into_iter().chain(too_large));
        }
        untabled.sort_unstable();
        Ok(untabled)
    }
}
