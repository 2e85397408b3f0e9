//! The Leiden algorithm for modularity.
//!
//! An iteration repeats three steps on ever smaller graphs. It *moves* single nodes to the community
//! that gains most. It *refines* each community into well-connected parts, which grow from single
//! nodes. It then *merges* each part into one node, which starts in its members' community. Once
//! neither moving nor refining changes anything, the nodes of the last graph are the communities.
//! They grew only along edges, so each is connected.

use super::Communities;
use super::moves::{Attachment, Best, move_nodes, report_visit, tolerance};
use super::null_model::{NullModel, Objective, Share, shares_by_label};
use super::quotient::{Quotient, StrengthSums, renumber};
use crate::graph::NONE;
use crate::parallel::chunk;
use crate::progress::Tracker;
use crate::random::{FastStream, Stream};
use crate::{Error, Progress, Result, ToNetwork};

/// Nodes are visited in runs of consecutive ones, whose edges lie together in memory. Longer runs are
/// quicker but less random, so there are at least this many runs, of at most this many nodes. Both
/// values are first guesses, kept because they cost no modularity on the benchmark graphs.
const LEAST_RUNS: usize = 256;
const LONGEST_RUN: usize = 64;

/// Finds communities by the Leiden algorithm, with the default settings. See [`Leiden`].
///
/// ```
/// use graph_ricci::{generate, structure::leiden_communities};
///
/// let graph = generate::planted_partition(&[30, 20], 0.6, 0.02, 1)?;
/// assert!(leiden_communities(&graph)?.iter().all(|(node, community)| community == graph[node]));
/// # Ok::<(), graph_ricci::Error>(())
/// ```
pub fn leiden_communities<G: ToNetwork>(graph: &G) -> Result<Communities<G::Node, G::Edge>> {
    Leiden::default().run(graph)
}

/// The Leiden algorithm, with options: communities of high [`Modularity`](super::Modularity), each
/// of them connected.
///
/// Strengths, directions and self-loops count as they do in modularity, and a length counts as its
/// reciprocal. Nodes are visited in a random order, so the result depends on the seed, but not on the
/// number of threads. The refinement takes the merge that gains most, which is the paper's rule as
/// its randomness θ tends to 0.
///
/// # Errors
///
/// A resolution outside 0 to 10¹², or no iterations.
///
/// # Cost
///
/// An iteration takes about O(n + m) time in practice, and O(n + m) memory.
///
/// # Source
///
/// Traag, Waltman and van Eck (2019).
///
/// ```
/// use graph_ricci::{petgraph::graph::UnGraph, structure::Leiden};
///
/// let barbell = UnGraph::<(), ()>::from_edges([(0, 1), (1, 2), (2, 0), (2, 3), (3, 4), (4, 5), (5, 3)]);
/// assert_eq!(Leiden::default().seed(7).run(&barbell)?.count(), 2);
/// assert_eq!(Leiden::default().resolution(0.1).run(&barbell)?.count(), 1);
/// # Ok::<(), graph_ricci::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Leiden {
    resolution: f64,
    iterations: usize,
    seed: u64,
    progress: Progress,
}

impl Default for Leiden {
    fn default() -> Self {
        Self { resolution: 1.0, iterations: 2, seed: 0, progress: Progress::default() }
    }
}

impl Leiden {
    /// Sets the resolution γ. The default is 1; larger values favour smaller communities.
    pub fn resolution(self, resolution: f64) -> Self {
        Self { resolution, ..self }
    }

    /// Sets the number of iterations. Each starts from the last one's partition and cannot lower its
    /// modularity. The default is 2, as in igraph.
    pub fn iterations(self, iterations: usize) -> Self {
        Self { iterations, ..self }
    }

    /// Sets the seed of the order in which nodes are visited. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the hook for progress and cancelling.
    pub fn progress(self, progress: Progress) -> Self {
        Self { progress, ..self }
    }

    /// Finds a graph's communities.
    pub fn run<G: ToNetwork>(&self, graph: &G) -> Result<Communities<G::Node, G::Edge>> {
        if self.iterations == 0 {
            return Err(Error::parameter("the number of iterations", 0, "at least 1"));
        }
        let network = graph.to_network()?;
        let model = NullModel::new(network.csr(), self.resolution)?;
        network.csr().check_memory_of_linked("Leiden communities", [80, 48])?;
        let graph = Quotient::of_nodes(&model);
        let mut search = Search {
            objective: model.objective,
            stream: FastStream::new(self.seed),
            sums: StrengthSums::new(graph.node_count()),
            tracker: self.progress.start("Leiden communities", self.iterations)?,
        };
        let mut labels = graph.each_alone();
        for _ in 0..self.iterations {
            labels = search.iterate(&graph, labels)?;
            search.tracker.advance(1)?;
        }
        Ok(Communities::of_model(&network, &model, &labels))
    }
}

struct Search<'a> {
    objective: Objective,
    stream: FastStream,
    sums: StrengthSums,
    tracker: Tracker<'a>,
}

/// A part of a community during the refinement.
#[derive(Clone, Copy)]
struct Part {
    community: u32,
    share: Share,
    /// The strength between this part and the rest of its community.
    strength_to_rest: f64,
    is_single_node: bool,
}

impl Search<'_> {
    /// Runs one iteration from the partition `labels`, and returns the improved one.
    fn iterate(&mut self, original: &Quotient, mut labels: Vec<u32>) -> Result<Vec<u32>> {
        let mut merged: Option<Quotient> = None;
        // For each original node, the node of the current graph that contains it.
        let mut containers = original.each_alone();
        loop {
            let graph = merged.as_ref().unwrap_or(original);
            let order = self.random_order(graph);
            let moved = move_nodes(graph, self.objective, &order, &mut labels, &self.tracker)?;
            let mut parts = self.refine(graph, &order, &labels, &moved.attachments)?;
            let count = renumber(&mut parts);
            if count < graph.node_count() {
                containers.iter_mut().for_each(|node| *node = parts[*node as usize]);
                renumber(&mut labels);
                let mut part_labels = vec![0; count];
                parts.iter().zip(labels).for_each(|(&part, own)| part_labels[part as usize] = own);
                labels = part_labels;
                merged = Some(graph.merged(&parts, count));
            } else if !moved.has_moved {
                return Ok(containers);
            }
        }
    }

    /// The nodes in runs, and the runs in a random order.
    fn random_order(&mut self, graph: &Quotient) -> Vec<u32> {
        let nodes = graph.node_count();
        let length = (nodes / LEAST_RUNS).clamp(1, LONGEST_RUN);
        let mut runs: Vec<usize> = (0..nodes.div_ceil(length)).collect();
        for last in 1..runs.len() {
            runs.swap(last, self.stream.below(last as u32 + 1) as usize);
        }
        runs.into_iter().flat_map(|run| chunk(run, length, nodes)).map(|node| node as u32).collect()
    }

    /// Splits each community into parts, and returns each node's part. A node that is still alone
    /// joins the part of its community that gains most, provided that both are well connected to the
    /// rest of the community: no less strongly than the null model expects.
    fn refine(
        &mut self,
        graph: &Quotient,
        order: &[u32],
        labels: &[u32],
        attachments: &[Attachment],
    ) -> Result<Vec<u32>> {
        let (objective, totals) =
            (self.objective, shares_by_label(&graph.shares, labels, labels.len()));
        let single_part = |node: usize| Part {
            community: labels[node],
            share: graph.shares[node],
            strength_to_rest: attachments[node].inside,
            is_single_node: true,
        };
        let mut parts: Vec<Part> = (0..graph.node_count()).map(single_part).collect();
        let mut part_of = graph.each_alone();
        for (visit, &node) in order.iter().enumerate() {
            report_visit(&self.tracker, visit)?;
            let (own, total) = (parts[node as usize], totals[labels[node as usize] as usize]);
            let is_well_connected = |part: &Part| {
                let gain = objective.gain(part.strength_to_rest, part.share, total - part.share);
                gain >= -tolerance(part.share)
            };
            if !own.is_single_node || !is_well_connected(&own) {
                continue;
            }
            self.sums.add_neighbours(graph, node, &part_of);
            // As in the paper, a merge that gains nothing is allowed.
            let mut best = Best::new(own.share, NONE, -2.0 * tolerance(own.share));
            for (label, strength) in self.sums.drain() {
                let part = &parts[label as usize];
                let gain = objective.gain(strength, own.share, part.share);
                if (part.community == own.community) & best.is_beaten_by(gain)
                    && is_well_connected(part)
                {
                    best.offer(label, strength, gain);
                }
            }
            if let Some(part) = parts.get_mut(best.label as usize) {
                part.share += own.share;
                part.strength_to_rest += own.strength_to_rest - 2.0 * best.strength;
                part.is_single_node = false;
                part_of[node as usize] = best.label;
            }
        }
        Ok(part_of)
    }
}
