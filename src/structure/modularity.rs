//! Modularity and its options.

use std::borrow::Cow;
use std::hash::Hash;

use foldhash::HashMap;

use super::{Communities, greedy};
use crate::graph::{Adjacency, Csr};
use crate::{Error, Progress, Result, ToNetwork, WeightKind};

/// The modularity of the partition in which nodes with equal labels belong together. See [`Modularity`].
///
/// ```
/// use graph_ricci::{petgraph::graph::UnGraph, structure::modularity};
///
/// let graph = UnGraph::<(), ()>::from_edges([(0, 1), (1, 2), (2, 0), (3, 4)]);
/// assert_eq!(modularity(&graph, |node| node.index() < 3)?, 3.0 / 8.0);
/// # Ok::<(), graph_ricci::Error>(())
/// ```
pub fn modularity<G: ToNetwork, L: Hash + Eq>(
    graph: &G,
    label: impl FnMut(G::Node) -> L,
) -> Result<f64> {
    Modularity::default().run(graph, label)
}

/// Communities by greedy merging. See [`Modularity::greedy_communities`].
///
/// ```
/// use graph_ricci::{petgraph::graph::UnGraph, structure::greedy_communities};
///
/// let graph = UnGraph::<(), ()>::from_edges([(0, 1), (1, 2), (2, 0), (3, 4)]);
/// assert_eq!(greedy_communities(&graph)?.modularity(), 3.0 / 8.0);
/// # Ok::<(), graph_ricci::Error>(())
/// ```
pub fn greedy_communities<G: ToNetwork>(graph: &G) -> Result<Communities<G::Node, G::Edge>> {
    Modularity::default().greedy_communities(graph)
}

/// Modularity, with options.
///
/// Q = Σ_c (W_c / W − γ·out_c·in_c / W²), where W is the total strength and W_c that inside the
/// community c. In a directed graph out_c and in_c are the strengths of the arcs that leave and enter
/// c's nodes; in an undirected one, each is half their summed degrees. Self-loops count. A graph with
/// no edges has modularity 0.
///
/// # Errors
///
/// A resolution outside 0 to 10¹².
///
/// # Source
///
/// Newman and Girvan (2004); Leicht and Newman (2008) for arcs.
///
/// ```
/// use graph_ricci::{petgraph::graph::UnGraph, structure::Modularity};
///
/// let graph = UnGraph::<(), ()>::from_edges([(0, 1), (2, 3)]);
/// assert_eq!(Modularity::default().resolution(0.5).run(&graph, |node| node.index() / 2)?, 0.75);
/// # Ok::<(), graph_ricci::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Modularity {
    resolution: f64,
    progress: Progress,
}

impl Default for Modularity {
    fn default() -> Self {
        Self { resolution: 1.0, progress: Progress::default() }
    }
}

impl Modularity {
    /// Sets γ. The default is 1; larger values favour smaller communities.
    pub fn resolution(self, resolution: f64) -> Self {
        Self { resolution, ..self }
    }

    /// Sets the hook for progress and cancelling.
    pub fn progress(self, progress: Progress) -> Self {
        Self { progress, ..self }
    }

    /// The modularity of the partition in which nodes with equal labels belong together, in O(n + m) time.
    pub fn run<G: ToNetwork, L: Hash + Eq>(
        &self,
        graph: &G,
        mut label: impl FnMut(G::Node) -> L,
    ) -> Result<f64> {
        let network = graph.to_network()?;
        let mut numbers = HashMap::default();
        let number = |&node| {
            let (label, next) = (label(node), numbers.len() as u32);
            numbers.get(&label).copied().unwrap_or_else(|| *numbers.entry(label).or_insert(next))
        };
        let labels: Vec<u32> = network.node_ids().iter().map(number).collect();
        Ok(NullModel::new(network.csr(), self.resolution)?.modularity(&labels))
    }

    /// Merges the pair of communities that gains most, until every merge would lose (Clauset, Newman
    /// and Moore, 2004).
    ///
    /// The partition is the one that NetworkX gives when its labels are the nodes' places, ties and
    /// rounding included. A merge takes time in proportion to the two communities' neighbours, so
    /// O(n²) in all on a star; memory is O(n + m).
    pub fn greedy_communities<G: ToNetwork>(
        &self,
        graph: &G,
    ) -> Result<Communities<G::Node, G::Edge>> {
        let network = graph.to_network()?;
        let model = NullModel::new(network.csr(), self.resolution)?;
        let labels = greedy::merge(&model, &self.progress)?;
        let modularity = model.modularity(&labels);
        Ok(Communities::new(network, labels, modularity))
    }
}

/// A graph's strengths, and each node's share of them.
pub(crate) struct NullModel<'a> {
    pub(super) csr: &'a Csr,
    strengths: Option<Cow<'a, [f64]>>,
    /// One over the total strength; 0 if there is none.
    pub(crate) unit: f64,
    pub(crate) resolution: f64,
    /// Outgoing and incoming.
    pub(crate) shares: Vec<[f64; 2]>,
}

impl<'a> NullModel<'a> {
    /// Sums go in NetworkX's order, since rounding decides the greedy method's ties.
    pub(crate) fn new(csr: &'a Csr, resolution: f64) -> Result<Self> {
        if !(0.0..=1e12).contains(&resolution) {
            return Err(Error::parameter("resolution", resolution, "from 0 to 1e12"));
        }
        let strengths = csr.weights_as(WeightKind::Strength);
        let mut model = Self { csr, strengths, unit: 0.0, resolution, shares: Vec::new() };
        let at = |side: &Adjacency, node| match model.strengths.as_deref() {
            Some(all) => side.edges(node).iter().fold(0.0, |sum, &edge| sum + all[edge as usize]),
            None => side.degree(node) as f64,
        };
        let entering = |node| if csr.is_directed() { at(csr.incoming(), node) } else { 0.0 };
        let nodes = 0..csr.node_count() as u32;
        let mut sums: Vec<_> =
            nodes.map(|node| [at(&csr.outgoing, node), entering(node)]).collect();
        for (node, strength) in model.loops() {
            sums[node as usize][0] += strength;
            sums[node as usize][usize::from(csr.is_directed())] += strength;
        }
        let total = sums.iter().map(|[leaving, entering]| leaving + entering).sum::<f64>() / 2.0;
        if total.is_infinite() {
            return Err(Error::parameter("the total strength", total, "finite"));
        }
        let unit = if total > 0.0 { total.recip() } else { 0.0 };
        for sum in &mut sums {
            *sum = if csr.is_directed() {
                sum.map(|side| side * unit)
            } else {
                [sum[0] * unit * 0.5; 2]
            };
        }
        (model.unit, model.shares) = (unit, sums);
        Ok(model)
    }

    pub(crate) fn strength(&self, edge: usize) -> f64 {
        self.strengths.as_ref().map_or(1.0, |strengths| strengths[edge])
    }

    fn loops(&self) -> impl Iterator<Item = (u32, f64)> {
        let is_length = self.csr.kind == Some(WeightKind::Length);
        self.csr
            .loops
            .iter()
            .map(move |&(node, weight)| (node, if is_length { weight.recip() } else { weight }))
    }

    /// What joining two communities with these shares adds to the expected part of Q.
    #[inline]
    pub(crate) fn penalty(&self, x: [f64; 2], y: [f64; 2]) -> f64 {
        self.resolution * (x[0] * y[1] + y[0] * x[1])
    }

    pub(crate) fn modularity(&self, labels: &[u32]) -> f64 {
        let inner = self.csr.ends.iter().enumerate().map(|(edge, &[u, v])| {
            let is_inside = labels[u as usize] == labels[v as usize];
            std::hint::select_unpredictable(is_inside, self.strength(edge), 0.0)
        });
        let inside = inner.chain(self.loops().map(|(_, strength)| strength));
        let mut totals = vec![[0.0; 2]; labels.iter().max().map_or(0, |&last| last as usize + 1)];
        for (&label, share) in labels.iter().zip(&self.shares) {
            (0..2).for_each(|side| totals[label as usize][side] += share[side]);
        }
        let expected = totals.iter().fold(0.0, |sum, [leaving, entering]| sum + leaving * entering);
        inside.fold(0.0, |sum, strength| sum + strength) * self.unit - self.resolution * expected
    }
}
