//! The simple graph that kernels see, in which parallel edges are merged and loops are set aside.

use std::borrow::Cow;

use super::{Adjacency, WeightKind};
use crate::Result;
use crate::memory::check_memory;

/// The most nodes, and the most edges, in a graph. Both ends of every edge get a 32-bit index.
pub(crate) const MAX_COUNT: usize = i32::MAX as usize;

/// Edges as they were given, with checked weights. Loops and repeats may be among them.
#[derive(Clone, Debug, Default)]
pub(crate) struct EdgeList {
    pub(crate) directed: bool,
    pub(crate) nodes: usize,
    pub(crate) ends: Vec<[u32; 2]>,
    pub(crate) kind: Option<WeightKind>,
    /// One for each edge, or none when `kind` is `None`.
    pub(crate) weights: Vec<f64>,
}

impl EdgeList {
    /// Each node's out-neighbours; in an undirected graph, all its neighbours.
    pub(super) fn adjacency(&self) -> Adjacency {
        if self.directed {
            Adjacency::outgoing(self.nodes, &self.ends)
        } else {
            Adjacency::symmetric(self.nodes, &self.ends)
        }
    }
}

/// What became of one of the caller's edges. It is an index into [`Csr::ends`] or, with the top bit
/// set, into the edges that were set aside: [`Csr::loops`], followed by [`Csr::dropped`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct MergedIndex(u32);

impl MergedIndex {
    const SET_ASIDE: u32 = 1 << 31;

    pub(crate) fn of_edge(edge: usize) -> Self {
        Self(edge as u32)
    }

    pub(super) fn set_aside(index: usize) -> Self {
        Self(index as u32 | Self::SET_ASIDE)
    }

    /// The merged edge, unless this is a loop or a dropped edge.
    #[inline]
    pub(crate) fn edge(self) -> Option<usize> {
        (self.0 & Self::SET_ASIDE == 0).then_some(self.0 as usize)
    }

    pub(super) fn index(self) -> usize {
        (self.0 & !Self::SET_ASIDE) as usize
    }
}

/// A simple graph in compressed sparse rows. Edges are numbered by first appearance.
#[derive(Debug)]
pub(crate) struct Csr {
    pub(crate) ends: Vec<[u32; 2]>,
    /// Each node that has a loop, with the loop's weight, or 1.
    pub(crate) loops: Vec<(u32, f64)>,
    /// The ends of the caller's edges whose weights meant "no edge". They are kept so that results
    /// still line up with the caller's list.
    pub(super) dropped: Vec<[u32; 2]>,
    pub(crate) kind: Option<WeightKind>,
    weights: Vec<f64>,
    /// The arcs that leave each node; in an undirected graph, all its edges.
    pub(crate) outgoing: Adjacency,
    incoming: Option<Adjacency>,
}

impl Csr {
    /// Builds the graph from edges that are known to hold no loop and no repeat.
    pub(crate) fn from_simple(list: EdgeList) -> Self {
        let outgoing = list.adjacency();
        Self::assemble(list, outgoing)
    }

    pub(super) fn assemble(list: EdgeList, outgoing: Adjacency) -> Self {
        let EdgeList { directed, nodes, ends, kind, weights } = list;
        let incoming = directed.then(|| Adjacency::incoming(nodes, &ends));
        Self { ends, loops: Vec::new(), dropped: Vec::new(), kind, weights, outgoing, incoming }
    }

    /// Refuses a task if so many bytes for each node and for each edge cannot be had.
    pub(crate) fn check_memory(&self, task: &'static str, [node, edge]: [usize; 2]) -> Result<()> {
        check_memory(task, node * self.node_count() + edge * self.edge_count())
    }

    /// The same for a task that leaves out the isolated nodes.
    pub(crate) fn check_memory_of_linked(
        &self,
        task: &'static str,
        [node, edge]: [usize; 2],
    ) -> Result<()> {
        let linked = self.node_count().min(2 * self.edge_count());
        check_memory(task, 16 * self.node_count() + node * linked + edge * self.edge_count())
    }

    /// Keeps only the graph's shape.
    pub(crate) fn forget_weights(&mut self) {
        (self.kind, self.weights) = (None, Vec::new());
        self.loops.iter_mut().for_each(|(_, weight)| *weight = 1.0);
    }

    #[inline]
    pub(crate) fn node_count(&self) -> usize {
        self.outgoing.node_count()
    }

    #[inline]
    pub(crate) fn edge_count(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub(crate) fn is_directed(&self) -> bool {
        self.incoming.is_some()
    }

    /// The arcs that enter each node; in an undirected graph, all its edges.
    #[inline]
    pub(crate) fn incoming(&self) -> &Adjacency {
        self.incoming.as_ref().unwrap_or(&self.outgoing)
    }

    /// The outgoing lists and, in a directed graph, the incoming ones. Together they hold each edge
    /// once at each of its ends.
    pub(crate) fn directions(&self) -> impl Iterator<Item = &Adjacency> + Clone {
        std::iter::once(&self.outgoing).chain(&self.incoming)
    }

    /// The number of edges at a node, in either direction.
    pub(crate) fn degree(&self, node: u32) -> usize {
        self.directions().map(|lists| lists.degree(node)).sum()
    }

    /// The edge from `u` to `v`. It looks through the shorter of their two lists.
    pub(crate) fn find_edge(&self, u: u32, v: u32) -> Option<u32> {
        let (lists, node, other) = if self.outgoing.degree(u) <= self.incoming().degree(v) {
            (&self.outgoing, u, v)
        } else {
            (self.incoming(), v, u)
        };
        lists.arcs(node).find_map(|(neighbour, edge)| (neighbour == other).then_some(edge))
    }

    /// The weights, with the meaning that they were given.
    pub(crate) fn weights(&self) -> Option<&[f64]> {
        self.kind.map(|_| self.weights.as_slice())
    }

    /// The weights with the wanted meaning.
    pub(crate) fn weights_as(&self, wanted: WeightKind) -> Option<Cow<'_, [f64]>> {
        Some(if self.kind? == wanted {
            Cow::Borrowed(&self.weights)
        } else {
            self.weights.iter().map(|weight| weight.recip()).collect()
        })
    }

    /// The lengths. It is `None` if all are equal, since hops can then stand for them.
    pub(crate) fn unequal_lengths(&self) -> Option<Cow<'_, [f64]>> {
        let unequal = self.weights.array_windows().any(|[a, b]| a != b);
        unequal.then(|| self.weights_as(WeightKind::Length)).flatten()
    }

    /// An edge's ends and its weight. The weight is 1 in an unweighted graph, and 0 for a dropped edge.
    pub(crate) fn at(&self, merged_index: MergedIndex) -> ([u32; 2], f64) {
        let index = merged_index.index();
        match (merged_index.edge(), self.loops.get(index)) {
            (Some(edge), _) => (self.ends[edge], self.weights.get(edge).copied().unwrap_or(1.0)),
            (None, Some(&(node, weight))) => ([node; 2], weight),
            (None, None) => (self.dropped[index - self.loops.len()], 0.0),
        }
    }

    /// Whether an edge's weight meant "no edge".
    pub(crate) fn is_dropped(&self, merged_index: MergedIndex) -> bool {
        merged_index.edge().is_none() && merged_index.index() >= self.loops.len()
    }

    pub(crate) fn every_edge(&self) -> Vec<u32> {
        (0..self.edge_count() as u32).collect()
    }

    /// All merged edges, and then all loops.
    pub(crate) fn merged_indices(&self) -> impl Iterator<Item = MergedIndex> + use<> {
        let loops = (0..self.loops.len()).map(MergedIndex::set_aside);
        (0..self.edge_count()).map(MergedIndex::of_edge).chain(loops)
    }

    /// Where an edge or a loop comes in [`Self::merged_indices`].
    pub(crate) fn distinct_index(&self, merged_index: MergedIndex) -> usize {
        merged_index.edge().unwrap_or(self.edge_count() + merged_index.index())
    }

    /// An edge's ends in a form that is equal only for the same edge: undirected, the lesser first.
    pub(crate) fn canonical(&self, [u, v]: [u32; 2]) -> [u32; 2] {
        if self.is_directed() || u <= v { [u, v] } else { [v, u] }
    }
}
