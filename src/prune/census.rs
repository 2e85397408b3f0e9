//! Counting a graph's parts before and after a pruning.

use crate::graph::{Csr, DisjointSets};

/// A graph's size and how it hangs together. Loops and directions play no part.
///
/// ```
/// use graph_ricci::{petgraph::graph::UnGraph, prune};
///
/// let graph = UnGraph::<(), ()>::from_edges([(0, 1), (1, 2), (2, 0), (2, 3)]);
/// let after = prune::random(&graph, 1.0, 1)?.after();
/// assert_eq!((after.edges, after.components, after.isolated), (0, 4, 4));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Summary {
    /// The number of nodes.
    pub nodes: usize,
    /// The number of distinct edges.
    pub edges: usize,
    /// The sum of the edges' weights as given, each 1 in an unweighted graph.
    pub weight: f64,
    /// Connected components, isolated nodes among them.
    pub components: usize,
    /// Nodes with no edge.
    pub isolated: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Census {
    pub(super) before: Summary,
    pub(super) after: Summary,
    /// Nodes with a kept edge.
    pub(super) linked: Vec<bool>,
}

impl Census {
    pub(super) fn new(csr: &Csr, kept_nodes: &[bool], kept_edges: &[bool]) -> Self {
        let nodes = csr.node_count();
        let with_fate =
            |kept| (0..).zip(kept_edges).filter_map(move |(e, &k)| (k == kept).then_some(e));
        let (sets, linked) = (DisjointSets::new(nodes), vec![false; nodes]);
        let mut growing = Growing { csr, sets, linked, edges: 0, weight: 0.0 };
        let after = growing.add(with_fate(true), kept_nodes.iter().filter(|&&kept| kept).count());
        let linked = growing.linked.clone();
        Self { before: growing.add(with_fate(false), nodes), after, linked }
    }
}

/// Summarises a growing set of edges.
struct Growing<'a> {
    csr: &'a Csr,
    sets: DisjointSets,
    linked: Vec<bool>,
    edges: usize,
    weight: f64,
}

impl Growing<'_> {
    fn add(&mut self, edges: impl Iterator<Item = usize>, nodes: usize) -> Summary {
        for edge in edges {
            let ends = self.csr.ends[edge];
            self.sets.join(ends);
            ends.iter().for_each(|&end| self.linked[end as usize] = true);
            self.edges += 1;
            self.weight += self.csr.weights().map_or(1.0, |weights| weights[edge]);
        }
        let components = self.sets.count() - (self.csr.node_count() - nodes);
        let isolated = nodes - self.linked.iter().filter(|&&linked| linked).count();
        Summary { nodes, edges: self.edges, weight: self.weight, components, isolated }
    }
}
