//! The options of global efficiency, and its exact value.

use super::hops::{PairCounts, WIDE_BATCH, batch_size, count_in_batches};
use crate::graph::{Adjacency, Csr};
use crate::parallel::{SharedValues, chunk, run_tasks, threads_for};
use crate::progress::Tracker;
use crate::sample::Draw;
use crate::search::{Clustered, LANES, LaneSearch};
use crate::shard::{Shard, ShardNumbers, Shardable, Split, Totals, add_sums};
use crate::structure::distances::{hop_length, ordered_pairs};
use crate::{Id, Network, Progress, Result, Sampled, Settings, ToNetwork};

pub(super) const TASK: &str = "global efficiency";

/// The mean of 1/d(s, t) over ordered pairs of nodes. See [`Efficiency`].
///
/// ```
/// use graph_ricci::{petgraph::graph::UnGraph, structure::global_efficiency};
///
/// let graph = UnGraph::<(), ()>::from_edges([(0, 1), (1, 2), (3, 4)]);
/// assert_eq!(global_efficiency(&graph)?, 7.0 / 20.0);
/// # Ok::<(), graph_ricci::Error>(())
/// ```
pub fn global_efficiency(graph: &impl ToNetwork) -> Result<f64> {
    Efficiency::default().run(graph)
}

/// Global efficiency, with options: the mean of 1/d(s, t) over ordered pairs s ≠ t.
///
/// Distances use lengths and follow arcs. An unreachable pair gives 0, and so does a graph with
/// fewer than two nodes. With lengths the result is in their reciprocal unit, and may exceed 1.
///
/// # Cost
///
/// O(nm) time at worst, and about a hundredth of that on a graph of small diameter; O(nm log n)
/// with lengths. Each thread takes O(n + m) memory. Isolated nodes cost almost nothing.
///
/// # Source
///
/// Latora and Marchiori (2001).
///
/// ```
/// use graph_ricci::{petgraph::graph::DiGraph, structure::Efficiency};
///
/// assert_eq!(Efficiency::default().run(&DiGraph::<(), ()>::from_edges([(0, 1)]))?, 0.5);
/// # Ok::<(), graph_ricci::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Efficiency {
    pub(super) progress: Progress,
}

impl Efficiency {
    /// Sets the hook for progress and cancelling.
    pub fn progress(self, progress: Progress) -> Self {
        Self { progress }
    }

    /// Estimates the efficiency from this many sources. See [`Sampled`].
    ///
    /// ```
    /// use graph_ricci::{generate, structure::Efficiency};
    ///
    /// let graph = generate::barabasi_albert(2_000, 3, 1)?;
    /// let estimate = Efficiency::default().sampled(200, 7).run(&graph)?;
    /// let miss = estimate.value - Efficiency::default().run(&graph)?;
    /// assert!(miss.abs() < 3.0 * estimate.standard_error.unwrap());
    /// # Ok::<(), graph_ricci::Error>(())
    /// ```
    pub fn sampled(self, sources: usize, seed: u64) -> Sampled<Self> {
        Sampled { measure: self, draw: Draw { sources, seed } }
    }

    /// Measures a graph.
    pub fn run(&self, graph: &impl ToNetwork) -> Result<f64> {
        let network = graph.to_network()?;
        mean_over_pairs(network.csr(), self.search(network.csr(), Shard::WHOLE)?.into())
    }

    /// Searches from one shard's sources. The result's `sums` are the pairs at each number of hops, or
    /// with lengths, its `values` are each source's Σ 1/d.
    fn search(&self, csr: &Csr, shard: Shard) -> Result<ShardNumbers> {
        check_search_memory(csr, csr.node_count())?;
        let size = if csr.unequal_lengths().is_some() { LANES } else { WIDE_BATCH };
        let clustered = (csr.node_count() > size).then(|| Clustered::new(csr, size, |_| true));
        let (graph, lengths) = match clustered {
            Some(Clustered { ref graph, lengths, .. }) => (graph, lengths),
            None => (&csr.outgoing, arc_lengths(csr)),
        };
        let sources =
            sources_of_shard(&(0..graph.node_count() as u32).collect::<Vec<_>>(), size, shard);
        let (tracker, mut numbers) =
            (self.progress.start(TASK, sources.len())?, ShardNumbers::default());
        if let Some(lengths) = lengths {
            numbers.values = sums_by_lengths(graph, &lengths, &sources, &tracker)?;
        } else {
            let size = batch_size(graph, &sources);
            let counted = count_in_batches::<PairCounts>(graph, &sources, size, &tracker)?;
            counted.iter().for_each(|counts| add_sums(&mut numbers.sums, &counts.by_distance));
        }
        Ok(numbers)
    }
}

/// One shard's sources, when batches of `size` go to the shards in rotation.
pub(super) fn sources_of_shard(sources: &[u32], size: usize, shard: Shard) -> Vec<u32> {
    let batches = shard.dealt(sources.len().div_ceil(size));
    batches.flat_map(|batch| &sources[chunk(batch, size, sources.len())]).copied().collect()
}

/// Puts the shards' values back in the order of the sources, which went out in batches of [`LANES`].
pub(super) fn in_source_order(totals: Totals) -> Result<Vec<f64>> {
    let (shards, sources) = (totals.values.len(), totals.values.iter().map(Vec::len).sum());
    totals.gathered((0..sources).map(|source| source / LANES % shards))
}

/// The lengths in arc order, unless all are equal.
pub(super) fn arc_lengths(csr: &Csr) -> Option<Vec<f64>> {
    csr.unequal_lengths().map(|lengths| csr.outgoing.per_arc(&lengths))
}

/// The efficiency, from the results of all shards.
fn mean_over_pairs(csr: &Csr, totals: Totals) -> Result<f64> {
    let (pairs, hop) = (ordered_pairs(csr), hop_length(csr));
    let by_distance = totals.sums.iter().enumerate().skip(1).rev();
    let by_hops = by_distance.fold(0.0, |sum, (hops, &count)| sum + count as f64 / hops as f64);
    Ok(in_source_order(totals)?.iter().fold(by_hops / pairs / hop, |sum, own| sum + own / pairs))
}

/// Each source's Σ 1/d, in a graph whose `lengths` are given in arc order.
pub(super) fn sums_by_lengths(
    graph: &Adjacency,
    lengths: &[f64],
    sources: &[u32],
    tracker: &Tracker<'_>,
) -> Result<Vec<f64>> {
    let values = SharedValues::zeros(sources.len());
    run_tasks(
        sources.len().div_ceil(LANES),
        sources.len().saturating_mul(graph.arc_count()),
        || LaneSearch::new(graph.node_count()),
        |search, batch| {
            let batch = chunk(batch, LANES, sources.len());
            search.run(graph, lengths, &sources[batch.clone()]);
            let sums = batch.clone().zip(search.reciprocal_sums());
            sums.for_each(|(index, sum)| values.set_at(index, sum));
            tracker.advance(batch.len())
        },
    )?;
    Ok(values.into_vec())
}

/// Refuses searches from so many sources if their memory cannot be had.
pub(super) fn check_search_memory(csr: &Csr, sources: usize) -> Result<()> {
    let (batch, per_node) = match csr.kind {
        Some(_) => (LANES, 160),
        None => (WIDE_BATCH, 16 + sources.min(WIDE_BATCH) * 3 / 8),
    };
    let threads = threads_for(csr.edge_count()).min(sources.div_ceil(batch));
    csr.check_memory_of_linked(TASK, [16 + per_node * threads, 24])
}

impl Shardable for Efficiency {}

impl Split for Efficiency {
    type Output<N: Id, E: Id> = f64;

    fn settings<N: Id, E: Id>(&self, _: &Network<N, E>) -> Result<Settings> {
        Ok(Settings::default().with("the measure", TASK))
    }

    fn hook(&mut self) -> &mut Progress {
        &mut self.progress
    }

    fn compute_shard<N: Id, E: Id>(
        &self,
        network: &Network<N, E>,
        shard: Shard,
    ) -> Result<ShardNumbers> {
        self.search(network.csr(), shard)
    }

    fn finish<N: Id, E: Id>(&self, network: Network<N, E>, totals: Totals) -> Result<f64> {
        mean_over_pairs(network.csr(), totals)
    }
}
