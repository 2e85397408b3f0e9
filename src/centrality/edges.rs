//! The options of edge betweenness.

use strum::{EnumIter, EnumMessage, IntoStaticStr};

use super::core_graph::Scored;
use super::reduction::Reduction;
use super::summation::{expand_totals, sum_over_sources};
use crate::choice::named_choice;
use crate::graph::Csr;
use crate::sample::Draw;
use crate::shard::{Shard, ShardNumbers, Shardable, Split, Totals};
use crate::{
    EdgeScores, Id, LeastSignificant, Network, Progress, Result, Sampled, Settings, ToNetwork,
};

/// The exact betweenness of every edge, not normalised. See [`Betweenness`].
///
/// ```
/// use graph_ricci::{centrality::edge_betweenness, ndarray::array, petgraph::graph::UnGraph};
///
/// let path = UnGraph::<(), ()>::from_edges([(0, 1), (1, 2), (2, 3)]);
/// assert_eq!(edge_betweenness(&path)?.to_array(), array![3.0, 4.0, 3.0]);
/// # Ok::<(), graph_ricci::Error>(())
/// ```
pub fn edge_betweenness<G: ToNetwork>(graph: &G) -> Result<EdgeScores<G::Node, G::Edge>> {
    Betweenness::default().run(graph)
}

/// What betweenness is divided by.
///
/// ```
/// use graph_ricci::{centrality::{Betweenness, Normalization}, petgraph::graph::UnGraph};
///
/// let graph = UnGraph::<(), ()>::from_edges([(0, 1), (1, 2), (2, 0), (2, 3)]);
/// let shares = Betweenness::default().normalization(Normalization::Pairs).run(&graph)?;
/// assert_eq!(shares.get(3.into()), Some(0.5));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumIter, EnumMessage, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Normalization {
    /// Nothing, so that a score is a number of pairs.
    #[default]
    None,
    /// The number of pairs, so that a score is a share of them.
    ///
    /// That is n(n − 1) for an edge and (n − 1)(n − 2) for a node, or half as many in an undirected graph.
    Pairs,
}

named_choice!(Normalization, "the normalization");

impl Normalization {
    /// What a sum over the ordered pairs of so many `nodes` is divided by to give this normalisation.
    pub(super) fn divisor(self, csr: &Csr, nodes: usize) -> f64 {
        match self {
            Self::Pairs => (nodes as f64 * (nodes as f64 - 1.0)).max(1.0),
            Self::None if csr.is_directed() => 1.0,
            Self::None => 2.0,
        }
    }
}

/// Edge betweenness, with options.
///
/// B(e) = Σ σ(s, t | e) / σ(s, t), where σ counts shortest paths. The sum is over unordered pairs,
/// or ordered pairs in a directed graph. Paths use lengths, and two of them tie when their lengths
/// differ by no more than the rounding error of their sums. Path counts cannot overflow.
///
/// # Cost
///
/// O(nm) time, or O(nm log n) with lengths, where n and m count only what is left once pendant
/// trees are removed. An undirected graph is also split at its cut vertices, so that the bound
/// holds for each part, and if it has no lengths, nodes with the same neighbours are merged. Each
/// thread takes O(n + m) memory: on a large graph, two threads peak at about 330 bytes an edge, the
/// graph included.
///
/// # Source
///
/// Girvan and Newman (2002); Brandes (2001) for the algorithm.
///
/// ```
/// use graph_ricci::{centrality::{Betweenness, Normalization}, petgraph::graph::UnGraph};
///
/// let star = UnGraph::<(), ()>::from_edges([(0, 1), (0, 2), (0, 3)]);
/// let scores = Betweenness::default().normalization(Normalization::Pairs).run(&star)?;
/// assert_eq!(scores.mean(), Some(0.5));
/// # Ok::<(), graph_ricci::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Betweenness {
    normalization: Normalization,
    pub(super) progress: Progress,
}

impl Betweenness {
    /// Sets what the scores are divided by.
    pub fn normalization(self, normalization: Normalization) -> Self {
        Self { normalization, ..self }
    }

    /// Sets the hook for progress and cancelling.
    pub fn progress(self, progress: Progress) -> Self {
        Self { progress, ..self }
    }

    /// Scores every edge.
    pub fn run<G: ToNetwork>(&self, graph: &G) -> Result<EdgeScores<G::Node, G::Edge>> {
        let network = graph.to_network()?;
        let values = self.values(network.csr())?;
        EdgeScores::new(network, values, LeastSignificant::Lowest)
    }

    /// Estimates the scores from this many sources, in about that share of the time. See [`Sampled`].
    ///
    /// An edge's standard error is itself estimated from the sample. It is too small for an edge that
    /// owes much to a few sources, such as its own ends, if none of them was drawn.
    ///
    /// ```
    /// use graph_ricci::{centrality::Betweenness, generate};
    ///
    /// let (graph, edge) = (generate::barabasi_albert(2_000, 3, 1)?, 0.into());
    /// let estimate = Betweenness::default().sampled(200, 7).run(&graph)?;
    /// let exact = Betweenness::default().run(&graph)?.get(edge).unwrap();
    /// let error = estimate.standard_error.unwrap().get(edge).unwrap();
    /// assert!((estimate.value.get(edge).unwrap() - exact).abs() < 3.0 * error);
    /// # Ok::<(), graph_ricci::Error>(())
    /// ```
    pub fn sampled(self, sources: usize, seed: u64) -> Sampled<Self> {
        Sampled { measure: self, draw: Draw { sources, seed } }
    }

    /// The score of each merged edge.
    pub(crate) fn values(&self, csr: &Csr) -> Result<Vec<f64>> {
        let reduction = Reduction::new(csr, Scored::Edges, None)?;
        let totals = sum_over_sources(&reduction.core, Shard::WHOLE, &self.progress)?;
        self.normalised(csr, &reduction, totals)
    }

    fn normalised(&self, csr: &Csr, reduction: &Reduction, totals: Vec<u128>) -> Result<Vec<f64>> {
        let (sums, divisor) = (expand_totals(csr, reduction, totals)?.values, self.divisor(csr));
        Ok(sums.into_iter().map(|sum| sum / divisor).collect())
    }

    /// What a sum over ordered pairs is divided by to give the requested normalisation.
    pub(super) fn divisor(&self, csr: &Csr) -> f64 {
        self.normalization.divisor(csr, csr.node_count())
    }
}

impl Shardable for Betweenness {}

impl Split for Betweenness {
    type Output<N: Id, E: Id> = EdgeScores<N, E>;

    fn settings<N: Id, E: Id>(&self, _: &Network<N, E>) -> Result<Settings> {
        Ok(Settings::default()
            .with("the measure", "edge betweenness")
            .with("the normalization", format!("{:?}", self.normalization)))
    }

    fn hook(&mut self) -> &mut Progress {
        &mut self.progress
    }

    fn compute_shard<N: Id, E: Id>(
        &self,
        network: &Network<N, E>,
        shard: Shard,
    ) -> Result<ShardNumbers> {
        let reduction = Reduction::new(network.csr(), Scored::Edges, None)?;
        let sums = sum_over_sources(&reduction.core, shard, &self.progress)?;
        Ok(ShardNumbers { sums, ..ShardNumbers::default() })
    }

    fn finish<N: Id, E: Id>(
        &self,
        network: Network<N, E>,
        totals: Totals,
    ) -> Result<EdgeScores<N, E>> {
        let csr = network.csr();
        let values =
            self.normalised(csr, &Reduction::new(csr, Scored::Edges, None)?, totals.sums)?;
        EdgeScores::new(network, values, LeastSignificant::Lowest)
    }
}
