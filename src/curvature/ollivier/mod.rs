//! Ollivier curvature: its options, and the choice of kernel.
//!
//! `hops` scores edges when distances count hops, and `lengths` when they sum lengths. Both give each
//! edge to one of its ends, and score a node's edges together. `pairs` solves each problem by itself,
//! and so serves any two nodes, longer walks, the linear program and explanations.

mod coupling;
mod distance;
mod explain;
mod hops;
mod idleness;
mod lengths;
mod metric;
mod pairs;
mod spread;
mod walk;

pub use coupling::Coupling;
pub use distance::Distance;
pub use explain::Explanation;
pub use idleness::Idleness;
pub(super) use lengths::{Transporter, renumbered};
pub(super) use metric::edge_lengths;
pub use spread::{Spread, Step};

use std::borrow::Cow;

use self::walk::Walk;
use super::shards;
use crate::graph::{Csr, check_score};
use crate::parallel::threads_for;
use crate::progress::Tracker;
use crate::shard::{Shard, ShardNumbers, Shardable, Split, Totals};
use crate::transport::Solver;
use crate::{EdgeScores, Error, Id, Network, Progress, Result, Settings, ToNetwork, WeightKind};

const TASK: &str = "Ollivier curvature";

/// The longest walk. Time grows with the length, and so do the measures, until they fill a component.
const MAX_WALK_LENGTH: usize = 1000;

/// Ollivier curvature of every edge, with the default options. See [`Ollivier`].
///
/// ```
/// use graph_ricci::{curvature::ollivier, petgraph::graph::UnGraph};
///
/// let triangle = UnGraph::<(), ()>::from_edges([(0, 1), (1, 2), (2, 0)]);
/// assert_eq!(ollivier(&triangle)?.mean(), Some(0.5));
/// # Ok::<(), graph_ricci::Error>(())
/// ```
pub fn ollivier<G: ToNetwork>(graph: &G) -> Result<EdgeScores<G::Node, G::Edge>> {
    Ollivier::default().run(graph)
}

/// Ollivier-Ricci curvature, with options.
///
/// κ(u, v) = 1 − W₁(m_u, m_v) / d(u, v), where d is the shortest-path distance in the whole graph
/// and W₁ the exact Wasserstein distance under d. The measure m_x keeps the [`Idleness`] at x and
/// [spreads](Spread) the rest over its neighbours.
///
/// On strengths, d counts hops and mass is spread in proportion to strength. On lengths, d sums the
/// lengths and mass is spread uniformly. [`distance`](Self::distance) and [`spread`](Self::spread)
/// each change one of those defaults.
///
/// In a directed graph m_u lies on u and its in-neighbours, m_v on v and its out-neighbours, and d
/// follows the arcs. A node with no such neighbour keeps all its mass.
///
/// # Errors
///
/// An option outside its range, or a custom spread that gives no usable mass. With distances by
/// paths, an edge is refused if its problem has more than 2²⁸ routes. That counts only the
/// neighbours that have a shorter way to the other end's neighbours than through the edge.
///
/// # Cost
///
/// Memory is O(n + m) for each thread, and one edge's table. With distances by hops, an edge takes
/// about d_u·d_v / 64 steps and a pass over the lists of its smaller end's neighbours.
///
/// With distances by paths, each edge is a transport problem of at most d_u × d_v routes. Their
/// distances are found in batches of up to 128 MB for each thread and 1 GB in all, by searches that
/// stop once they have found what the batch needs. On roads, grids and nearest-neighbour graphs of
/// few dimensions the time is linear, however uneven the lengths. With many dimensions it grows
/// faster than the edges. A graph of small diameter is first contracted to a core, whose table of
/// distances takes up to 256 MB. If its core is too large for that, each search covers most of the
/// graph. An edge of a pendant tree takes constant time, and so does a hub's edge
/// if the hub's neighbours are far from each other but for the hub.
///
/// # Source
///
/// Ollivier (2009); Lin, Lu and Yau (2011).
///
/// ```
/// use graph_ricci::{Network, curvature::{Idleness, Ollivier}, petgraph::graph::UnGraph};
///
/// let roads = UnGraph::<(), f64>::from_edges([(0, 1, 2.0), (1, 2, 3.0), (0, 2, 9.0)]);
/// let network = Network::with_lengths(&roads, |road| *road.weight())?;
/// let scores = Ollivier::default().idleness(Idleness::Fixed(0.5)).run(&network)?;
/// assert!(scores.iter().all(|(_, kappa)| (kappa - 0.75).abs() < 1e-12));
/// # Ok::<(), graph_ricci::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Ollivier {
    idleness: Idleness,
    spread: Option<Spread>,
    distance: Option<Distance>,
    walk_length: Option<usize>,
    coupling: Coupling,
    zero_within: f64,
    solver: Solver,
    progress: Progress,
    /// Whether the chosen edges are one of several shards, which must give the bits of a whole run.
    is_for_shard: bool,
}

impl Ollivier {
    /// Sets the mass that stays at each node. The default is 0.
    pub fn idleness(self, idleness: Idleness) -> Self {
        Self { idleness, ..self }
    }

    /// Sets how the rest is shared among the neighbours. The default is in proportion to strength
    /// on a graph with strengths, and otherwise uniform.
    pub fn spread(self, spread: Spread) -> Self {
        Self { spread: Some(spread), ..self }
    }

    /// Sets the distance that transport pays for. The default is hops on a graph with strengths,
    /// and otherwise paths.
    pub fn distance(self, distance: Distance) -> Self {
        Self { distance: Some(distance), ..self }
    }

    /// Takes each node's measure after this many steps of the walk, from 1 to 1,000. The default is 1.
    ///
    /// Every step has the same idleness and spread. Longer walks see larger structures, and cost
    /// far more, since each edge is then a transport problem between two balls of that radius.
    ///
    /// ```
    /// use graph_ricci::{curvature::{Idleness, Ollivier}, petgraph::graph::UnGraph};
    ///
    /// let triangle = UnGraph::<(), ()>::from_edges([(0, 1), (1, 2), (2, 0)]);
    /// assert_eq!(Ollivier::default().walk_length(2).run(&triangle)?.mean(), Some(0.75));
    /// # Ok::<(), graph_ricci::Error>(())
    /// ```
    pub fn walk_length(self, steps: usize) -> Self {
        Self { walk_length: Some(steps), ..self }
    }

    /// Chooses the plan that moves one measure onto the other. The default is the optimal one.
    pub fn coupling(self, coupling: Coupling) -> Self {
        Self { coupling, ..self }
    }

    /// Gives curvature 0 to two nodes that are closer than `distance`. The default is 0, so that it
    /// never applies. GraphRicciCurvature uses 10⁻⁷, which keeps a flow from dividing by almost nothing.
    pub fn zero_within(self, distance: f64) -> Self {
        Self { zero_within: distance, ..self }
    }

    /// The number of steps of the walk.
    pub(crate) fn steps(&self) -> usize {
        self.walk_length.unwrap_or(1)
    }

    pub(crate) fn has_custom_spread(&self) -> bool {
        matches!(self.spread, Some(Spread::Custom(_)))
    }

    /// Refuses options outside their ranges.
    pub(crate) fn check(&self) -> Result<()> {
        self.idleness.check()?;
        self.spread.as_ref().map_or(Ok(()), Spread::check)?;
        if !(1..=MAX_WALK_LENGTH).contains(&self.steps()) {
            Err(Error::parameter(
                "the walk length",
                self.steps(),
                format!("from 1 to {MAX_WALK_LENGTH}"),
            ))
        } else if self.zero_within.is_nan() || self.zero_within < 0.0 {
            Err(Error::parameter(
                "the distance within which curvature is 0",
                self.zero_within,
                "at least 0",
            ))
        } else {
            Ok(())
        }
    }

    /// `factor` times the curvature of two nodes at this distance whose measures cost so much to move.
    #[inline]
    fn curvature(&self, factor: f64, cost: f64, distance: f64) -> f64 {
        if distance < self.zero_within || factor == 0.0 {
            0.0
        } else {
            factor * (1.0 - cost / distance)
        }
    }

    /// The spread that applies to a graph with this kind of weights.
    pub(crate) fn spread_on(&self, weights: Option<WeightKind>) -> &Spread {
        self.spread.as_ref().unwrap_or(match weights {
            Some(WeightKind::Strength) => &Spread::Strength,
            _ => &Spread::Uniform,
        })
    }

    /// The distance that applies to a graph with this kind of weights.
    pub(crate) fn distance_on(&self, weights: Option<WeightKind>) -> Distance {
        self.distance.unwrap_or(match weights {
            Some(WeightKind::Strength) => Distance::Hops,
            _ => Distance::Paths,
        })
    }

    /// Chooses the solver.
    pub fn solver(self, solver: Solver) -> Self {
        Self { solver, ..self }
    }

    /// Sets the hook for progress and cancelling.
    pub fn progress(self, progress: Progress) -> Self {
        Self { progress, ..self }
    }

    /// Scores every edge.
    pub fn run<G: ToNetwork>(&self, graph: &G) -> Result<EdgeScores<G::Node, G::Edge>> {
        let network = graph.to_network()?;
        let values = self.values_of(network.csr(), None)?;
        super::curvature_scores(network, values)
    }

    /// The curvatures of the chosen edges, in the order given. A loop or an unknown id is an error.
    ///
    /// With distances by paths, the last bits can differ from those of [`run`](Self::run).
    ///
    /// ```
    /// use graph_ricci::{curvature::Ollivier, petgraph::graph::UnGraph};
    ///
    /// let graph = UnGraph::<(), ()>::from_edges([(0, 1), (1, 2), (2, 0), (2, 3)]);
    /// assert_eq!(Ollivier::default().run_on(&graph, [3.into(), 0.into()])?, [0.0, 0.5]);
    /// # Ok::<(), graph_ricci::Error>(())
    /// ```
    pub fn run_on<G: ToNetwork>(
        &self,
        graph: &G,
        edges: impl IntoIterator<Item = G::Edge>,
    ) -> Result<Vec<f64>> {
        let network = graph.to_network()?;
        let chosen =
            edges.into_iter().map(|id| chosen_edge(&network, id)).collect::<Result<Vec<_>>>()?;
        let values = self.values(network.csr(), &chosen)?;
        for (&value, &edge) in values.iter().zip(&chosen) {
            check_score(value, || network.edge_name(edge as usize))?;
        }
        Ok(values)
    }

    /// The curvature of each of the given edges.
    pub(crate) fn values(&self, csr: &Csr, edges: &[u32]) -> Result<Vec<f64>> {
        self.values_of(csr, Some(edges))
    }

    /// The curvature of each of the given edges, or of all. A list of all would take much memory.
    fn values_of(&self, csr: &Csr, edges: Option<&[u32]>) -> Result<Vec<f64>> {
        self.check()?;
        let count = edges.map_or(csr.edge_count(), <[_]>::len);
        self.values_tracked(csr, edges, &self.progress.start(TASK, count)?)
    }

    fn values_tracked(
        &self,
        csr: &Csr,
        edges: Option<&[u32]>,
        tracker: &Tracker<'_>,
    ) -> Result<Vec<f64>> {
        let (spread, distance) = (self.spread_on(csr.kind), self.distance_on(csr.kind));
        let is_even =
            csr.weights().is_none_or(|weights| weights.iter().all(|&weight| weight == weights[0]));
        let is_plain =
            self.solver == Solver::Auto && self.steps() == 1 && self.coupling == Coupling::Optimal;
        if !(is_plain && (is_even || distance == Distance::Hops)) {
            csr.check_memory(TASK, bytes_by_paths(csr))?;
            let edges = edges.map_or_else(|| csr.every_edge().into(), Cow::Borrowed);
            let copy = renumbered(csr, &edges, self);
            let kernel = Transporter::new(copy.as_ref().unwrap_or(csr), &edges, self);
            let [curvatures, _] = kernel.run(&edge_lengths(csr), tracker)?;
            return Ok(curvatures);
        }

        // Hops stand for distances, so the ends of every edge are equally far apart.
        let apart = match (distance, csr.kind, csr.weights().and_then(<[f64]>::first)) {
            (Distance::Paths, Some(WeightKind::Length), Some(&length)) => length,
            (Distance::Paths, Some(WeightKind::Strength), Some(strength)) => strength.recip(),
            _ => 1.0,
        };
        if apart < self.zero_within || self.idleness == Idleness::All {
            let count = edges.map_or(csr.edge_count(), <[_]>::len);
            return tracker.advance(count).map(|()| vec![0.0; count]);
        }
        // With equal weights, every built-in spread is uniform.
        let is_uniform = is_even && !matches!(spread, Spread::Custom(_));
        hops::check_memory(csr, is_uniform)?;
        let walk = match is_uniform {
            true => Walk::UNIFORM,
            false => Walk::new(csr, &edge_lengths(csr), spread)?,
        };
        hops::curvatures(csr, edges, self.idleness, &walk, tracker)
    }
}

/// The bytes for each node and each edge that distances by paths take, apart from the batches.
pub(super) fn bytes_by_paths(csr: &Csr) -> [usize; 2] {
    [40 + 128 * csr.directions().count() + 200 * threads_for(csr.edge_count()), 150]
}

impl Shardable for Ollivier {}

impl Split for Ollivier {
    type Output<N: Id, E: Id> = EdgeScores<N, E>;

    fn settings<N: Id, E: Id>(&self, network: &Network<N, E>) -> Result<Settings> {
        let csr = network.csr();
        let mut spread = format!("{:?}", self.spread_on(csr.kind));
        if let Spread::Custom(_) = self.spread_on(csr.kind) {
            spread += &format!(
                " {:016x}",
                Walk::new(csr, &edge_lengths(csr), self.spread_on(csr.kind))?.fingerprint()
            );
        }
        Ok(Settings::default()
            .with("the measure", "Ollivier curvature")
            .with("the idleness", format!("{:?}", self.idleness))
            .with("the spread", spread)
            .with("the distance", self.distance_on(csr.kind))
            .with("the walk length", self.steps())
            .with("the coupling", self.coupling)
            .with("the distance within which curvature is 0", self.zero_within)
            .with("the solver", format!("{:?}", self.solver)))
    }

    fn hook(&mut self) -> &mut Progress {
        &mut self.progress
    }

    fn compute_shard<N: Id, E: Id>(
        &self,
        network: &Network<N, E>,
        shard: Shard,
    ) -> Result<ShardNumbers> {
        let options = Self { is_for_shard: true, ..self.clone() };
        shards::compute_shard(network.csr(), shard, |csr, edges| options.values(csr, edges))
    }

    fn finish<N: Id, E: Id>(
        &self,
        network: Network<N, E>,
        totals: Totals,
    ) -> Result<EdgeScores<N, E>> {
        shards::finish(network, totals)
    }
}

fn chosen_edge<N: Id, E: Id>(network: &Network<N, E>, id: E) -> Result<u32> {
    let merged_index = network.require_edge("a chosen edge", id)?;
    merged_index.edge().map(|edge| edge as u32).ok_or_else(|| Error::Undefined {
        method: "Ollivier curvature",
        input: format!(
            "{}, a loop",
            network.node_table().edge_name(network.csr().at(merged_index).0)
        ),
    })
}
