//! A checked graph under the caller's ids.

use std::fmt;
use std::sync::{Arc, OnceLock};

use petgraph::EdgeType;
use petgraph::graph::{EdgeIndex, Graph, NodeIndex};

use super::ids::IdTable;
use super::merge::Dropped;
use super::petgraphs::{build_graph, counting_ids};
use super::{Adjacency, Csr, EdgeList, Id, MergedIndex, Mirrors, Petgraph, WeightKind};
use crate::{Element, Error, Result};

/// A checked, immutable graph that every measure accepts. Cloning it is free.
///
/// Convert once to run several measures, or to say what your edges' payloads mean. `N` and `E`
/// are your graph's own node and edge ids, and results come back under them.
/// [`NetworkBuilder`](crate::NetworkBuilder) makes one from arrays, and has more options.
///
/// Parallel edges count as one, with the least length or the summed strength, and each copy gets
/// that edge's score. Self-loops get no score and change none; only modularity counts them. A
/// strength of 0 means that there is no edge: it gets no score, and no pruning keeps it.
///
/// # Errors
///
/// Any other weight outside 10⁻³⁰⁰ to 10³⁰⁰ is an error that names its edge. A graph may have up to
/// 2³¹ − 1 nodes, and as many edges.
///
/// # Cost
///
/// O(n + m) time and memory.
///
/// ```
/// use graph_ricci::{Network, petgraph::graph::UnGraph};
///
/// let roads = UnGraph::<(), f64>::from_edges([(0, 1, 4.0), (1, 0, 2.5), (1, 2, 7.0)]);
/// let network = Network::with_lengths(&roads, |road| *road.weight())?;
/// assert_eq!(network.edge_count(), 2);
/// assert_eq!(network.weight(0.into()), Some(2.5));
/// # Ok::<(), graph_ricci::Error>(())
/// ```
pub struct Network<N = NodeIndex, E = EdgeIndex>(Arc<Parts<N, E>>);

struct Parts<N, E> {
    csr: Csr,
    nodes: IdTable<N>,
    edges: IdTable<E>,
    /// What became of each of the caller's edges. It is `None` if none was merged or set aside.
    merged_indices: Option<Vec<MergedIndex>>,
    /// For each merged edge and then each loop, the first of the caller's edges that it stands for.
    first_copies: OnceLock<Vec<u32>>,
}

impl<N: Id, E: Id> Network<N, E> {
    pub(super) fn from_parts(
        csr: Csr,
        (nodes, edges): (IdTable<N>, IdTable<E>),
        merged_indices: Option<Vec<MergedIndex>>,
    ) -> Self {
        Self(Arc::new(Parts { csr, nodes, edges, merged_indices, first_copies: OnceLock::new() }))
    }

    /// The number of nodes.
    pub fn node_count(&self) -> usize {
        self.csr().node_count()
    }

    /// The number of distinct edges, without loops.
    pub fn edge_count(&self) -> usize {
        self.csr().edge_count()
    }

    /// Whether edges have a direction.
    pub fn is_directed(&self) -> bool {
        self.csr().is_directed()
    }

    /// What the weights mean, if there are any.
    pub fn weight_kind(&self) -> Option<WeightKind> {
        self.csr().kind
    }

    /// The nodes' ids, in the graph's order.
    pub fn node_ids(&self) -> &[N] {
        self.0.nodes.as_slice()
    }

    /// The edges' ids, in the graph's order, with loops and parallel copies.
    pub fn edge_ids(&self) -> &[E] {
        self.0.edges.as_slice()
    }

    /// An edge's source and target. Undirected parallel copies share the first one's order.
    pub fn endpoints(&self, edge: E) -> Option<(N, N)> {
        let ([u, v], _) = self.csr().at(self.merged_index_of(edge)?);
        Some((self.0.nodes.id(u as usize), self.0.nodes.id(v as usize)))
    }

    /// An edge's weight after merging, in the meaning it was given; 1 if there are no weights.
    pub fn weight(&self, edge: E) -> Option<f64> {
        Some(self.csr().at(self.merged_index_of(edge)?).1)
    }

    /// A node's distinct neighbours; in a directed graph, the targets of its arcs. An unknown id has
    /// none, and a loop does not make a node its own neighbour.
    ///
    /// ```
    /// use graph_ricci::{Network, petgraph::graphmap::DiGraphMap};
    ///
    /// let calls = DiGraphMap::<_, ()>::from_edges([("main", "parse"), ("parse", "read")]);
    /// let network = Network::unweighted(&calls)?;
    /// assert!(network.neighbours("parse").eq(["read"]) && network.in_neighbours("parse").eq(["main"]));
    /// assert_eq!((network.degree("parse"), network.out_degree("parse")), (Some(2), Some(1)));
    /// assert_eq!(network.find_edge("main", "parse"), Some(("main", "parse")));
    /// # Ok::<(), graph_ricci::Error>(())
    /// ```
    pub fn neighbours(&self, node: N) -> impl Iterator<Item = N> {
        self.neighbours_in(&self.csr().outgoing, node)
    }

    /// The sources of the arcs into a node; in an undirected graph, its [neighbours](Self::neighbours).
    pub fn in_neighbours(&self, node: N) -> impl Iterator<Item = N> {
        self.neighbours_in(self.csr().incoming(), node)
    }

    fn neighbours_in(&self, lists: &Adjacency, node: N) -> impl Iterator<Item = N> {
        let nodes = self.node_table();
        let indices = nodes.index_of(node).map_or(&[][..], |node| lists.neighbours(node as u32));
        indices.iter().map(|&index| nodes.id(index as usize))
    }

    /// The number of distinct edges at a node, in either direction and without loops.
    pub fn degree(&self, node: N) -> Option<usize> {
        Some(self.csr().degree(self.node_table().index_of(node)? as u32))
    }

    /// The number of a node's [`neighbours`](Self::neighbours).
    pub fn out_degree(&self, node: N) -> Option<usize> {
        Some(self.csr().outgoing.degree(self.node_table().index_of(node)? as u32))
    }

    /// The number of a node's [`in_neighbours`](Self::in_neighbours).
    pub fn in_degree(&self, node: N) -> Option<usize> {
        Some(self.csr().incoming().degree(self.node_table().index_of(node)? as u32))
    }

    /// The edge from `source` to `target`; of parallel copies, the first. It takes time in
    /// proportion to the lesser of their degrees.
    pub fn find_edge(&self, source: N, target: N) -> Option<E> {
        let (csr, nodes) = (self.csr(), self.node_table());
        let (u, v) = (nodes.index_of(source)? as u32, nodes.index_of(target)? as u32);
        let distinct = if u == v {
            csr.edge_count() + csr.loops.iter().position(|&(node, _)| node == u)?
        } else {
            csr.find_edge(u, v)? as usize
        };
        Some(self.edge_table().id(self.first_copy(distinct)))
    }

    /// The ends of each of [`edge_ids`](Self::edge_ids), as positions in [`node_ids`](Self::node_ids).
    /// Undirected parallel copies share the first one's order.
    pub fn end_indices(&self) -> impl ExactSizeIterator<Item = [usize; 2]> {
        let ends = |index| self.csr().at(self.merged_index(index)).0.map(|end| end as usize);
        (0..self.edge_table().len()).map(ends)
    }

    /// Back to petgraph: nodes carry their old ids, and the distinct edges, then the loops, their
    /// [weights](Self::weight). It is an error to ask for the other kind of direction.
    ///
    /// ```
    /// use graph_ricci::{Network, petgraph::prelude::*};
    ///
    /// let calls = DiGraphMap::<_, u32>::from_edges([("main", "parse", 3)]);
    /// let graph: DiGraph<_, _> = Network::with_strengths(&calls, |(_, _, &n)| n)?.to_graph()?;
    /// assert_eq!((graph[NodeIndex::new(1)], graph[EdgeIndex::new(0)]), ("parse", 3.0));
    /// # Ok::<(), graph_ricci::Error>(())
    /// ```
    pub fn to_graph<Ty: EdgeType>(&self) -> Result<Graph<N, f64, Ty>> {
        self.to_graph_with(self.node_table().iter())
    }

    pub(crate) fn to_graph_with<T, Ty: EdgeType>(
        &self,
        payloads: impl Iterator<Item = T>,
    ) -> Result<Graph<T, f64, Ty>> {
        if Ty::is_directed() != self.is_directed() {
            let (is, wanted) = if self.is_directed() {
                ("directed", "DiGraph")
            } else {
                ("undirected", "UnGraph")
            };
            return Err(Error::Mismatch(format!("the network is {is}, so ask for a `{wanted}`")));
        }
        Ok(build_graph(
            payloads,
            self.csr().merged_indices().map(|merged_index| self.csr().at(merged_index)),
        ))
    }

    pub(crate) fn csr(&self) -> &Csr {
        &self.0.csr
    }

    pub(crate) fn node_table(&self) -> &IdTable<N> {
        &self.0.nodes
    }

    pub(crate) fn edge_table(&self) -> &IdTable<E> {
        &self.0.edges
    }

    /// What became of the edge at an index in the caller's order.
    #[inline]
    pub(crate) fn merged_index(&self, index: usize) -> MergedIndex {
        self.0.merged_indices.as_ref().map_or(MergedIndex::of_edge(index), |all| all[index])
    }

    /// The index, in the caller's order, of a merged edge's first copy. Loops are numbered after
    /// the merged edges.
    pub(crate) fn first_copy(&self, distinct: usize) -> usize {
        let Some(merged_indices) = &self.0.merged_indices else { return distinct };
        let csr = self.csr();
        let first_copies = self.0.first_copies.get_or_init(|| {
            let mut first_copies = vec![0; csr.edge_count() + csr.loops.len()];
            for (index, &merged) in merged_indices.iter().enumerate().rev() {
                if !csr.is_dropped(merged) {
                    first_copies[csr.distinct_index(merged)] = index as u32;
                }
            }
            first_copies
        });
        first_copies[distinct] as usize
    }

    pub(crate) fn merged_index_of(&self, edge: E) -> Option<MergedIndex> {
        Some(self.merged_index(self.0.edges.index_of(edge)?))
    }

    /// The caller's edges in order, each with its merged-edge index.
    pub(crate) fn merged_indices(&self) -> impl Iterator<Item = (E, MergedIndex)> {
        self.edge_table().iter().enumerate().map(|(index, id)| (id, self.merged_index(index)))
    }

    /// The index of a node that the caller named. `role` says what for, in the error.
    pub(crate) fn require_node(&self, role: &'static str, node: N) -> Result<usize> {
        let table = self.node_table();
        table
            .index_of(node)
            .ok_or_else(|| Error::parameter(role, table.describe(node), "a node of the graph"))
    }

    /// The same for an edge.
    pub(crate) fn require_edge(&self, role: &'static str, edge: E) -> Result<MergedIndex> {
        let name = || self.edge_table().describe(edge);
        self.merged_index_of(edge)
            .ok_or_else(|| Error::parameter(role, name(), "an edge of the graph"))
    }

    /// A merged edge, for an error to carry.
    pub(crate) fn edge_element(&self, edge: usize) -> Element {
        Element::edge(self.first_copy(edge), self.csr().ends[edge])
    }

    /// A merged edge as a message shows it.
    pub(crate) fn edge_name(&self, edge: usize) -> String {
        self.node_table().edge_name(self.csr().ends[edge])
    }

    /// How a graph differs from the one that this network was made from, if it does.
    pub(crate) fn difference<G: Petgraph<Node = N, Edge = E>>(
        &self,
        graph: &G,
    ) -> Option<&'static str> {
        let (nodes, mut edges) = (self.node_table().as_slice(), graph.edge_list());
        let is_next = |(own_id, merged_index)| {
            let ([u, v], _) = self.csr().at(merged_index);
            let (a, b) = (nodes[u as usize], nodes[v as usize]);
            edges.next().is_some_and(|(id, ends)| {
                id == own_id && (ends == [a, b] || !self.is_directed() && ends == [b, a])
            })
        };
        if G::directed() != self.is_directed() {
            Some("direction")
        } else if !graph.node_list().eq(nodes.iter().copied()) {
            Some("nodes")
        } else if !self.merged_indices().all(is_next) || edges.next().is_some() {
            Some("edges")
        } else {
            None
        }
    }

    /// Whether two networks have the same nodes and edges, under the same ids.
    pub(crate) fn is_same_graph(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
            || self.has_same_ids(other) && self.csr().ends == other.csr().ends
    }

    /// Whether both were given the same edges, although some may count as no edge in one of them.
    #[cfg(feature = "io")]
    pub(crate) fn lists_same_edges(&self, other: &Self) -> bool {
        let ends = |network: &Self, index| {
            network.csr().canonical(network.csr().at(network.merged_index(index)).0)
        };
        self.has_same_ids(other)
            && (0..self.edge_table().len()).all(|index| ends(self, index) == ends(other, index))
    }

    fn has_same_ids(&self, other: &Self) -> bool {
        self.is_directed() == other.is_directed()
            && self.node_table().iter().eq(other.node_table().iter())
            && self.edge_table().iter().eq(other.edge_table().iter())
    }

    /// The marked nodes and edges, under the same ids. A marked edge's ends must be marked too, and
    /// a dropped edge must not be.
    pub(crate) fn subnetwork(&self, nodes: &[bool], edges: &[bool]) -> Result<Self> {
        let ids = (self.0.nodes.filter(nodes), self.0.edges.filter(edges));
        let list = self.marked_edges(nodes, edges);
        if self.0.merged_indices.is_none() {
            return Ok(Self::from_parts(Csr::from_simple(list), ids, None));
        }
        let (csr, merged_indices) = Csr::merge(list)?;
        Ok(Self::from_parts(csr, ids, merged_indices))
    }

    /// The same nodes and edge ids, with the unmarked edges dropped. Results then still line up
    /// with the caller's edges.
    pub(crate) fn dropping_unmarked(&self, edges: &[bool]) -> Result<Self> {
        let nodes = vec![true; self.node_count()];
        let mut merged = self.marked_edges(&nodes, edges).merge(Mirrors::Parallel)?;
        let dropped = |index| Dropped { index, ends: self.csr().at(self.merged_index(index)).0 };
        merged.restore((0..edges.len()).filter(|&index| !edges[index]).map(dropped).collect());
        let ids = (self.0.nodes.filter(&nodes), self.0.edges.filter(&vec![true; edges.len()]));
        Ok(Self::from_parts(merged.csr, ids, merged.merged_indices))
    }

    /// The marked edges, between the marked nodes' new indices.
    pub(super) fn marked_edges(&self, nodes: &[bool], edges: &[bool]) -> EdgeList {
        let (csr, new_index) = (self.csr(), ranks(nodes));
        let mut list = EdgeList {
            directed: csr.is_directed(),
            nodes: nodes.iter().filter(|&&marked| marked).count(),
            kind: csr.kind,
            ..EdgeList::default()
        };
        let mut counted = vec![false; csr.edge_count() + csr.loops.len()];
        for index in (0..edges.len()).filter(|&index| edges[index]) {
            let merged_index = self.merged_index(index);
            let (ends, weight) = csr.at(merged_index);
            list.ends.push(ends.map(|end| new_index[end as usize]));
            // A strength is already the sum over the copies, so later copies add nothing.
            let repeat = std::mem::replace(&mut counted[csr.distinct_index(merged_index)], true);
            let adds_nothing = repeat && csr.kind == Some(WeightKind::Strength);
            list.weights.extend(csr.kind.map(|_| if adds_nothing { 0.0 } else { weight }));
        }
        list
    }
}

/// For each index, the number of marks before it. That is a marked item's index among the marked.
pub(crate) fn ranks(marks: &[bool]) -> Vec<u32> {
    let mut count = 0;
    let rank = |&marked: &bool| {
        count += u32::from(marked);
        count - u32::from(marked)
    };
    marks.iter().map(rank).collect()
}

impl Network {
    /// Numbers the nodes in order, and the edges as `merged_indices` lists them.
    pub(crate) fn numbered(csr: Csr, merged_indices: Option<Vec<MergedIndex>>) -> Self {
        let edges = merged_indices.as_ref().map_or(csr.edge_count(), Vec::len);
        let ids = counting_ids(csr.node_count(), edges);
        Self::from_parts(csr, ids, merged_indices)
    }
}

impl<N, E> Clone for Network<N, E> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<N, E> fmt::Debug for Network<N, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let csr = &self.0.csr;
        f.debug_struct("Network")
            .field("nodes", &csr.node_count())
            .field("edges", &csr.edge_count())
            .field("directed", &csr.is_directed())
            .field("weights", &csr.kind)
            .finish()
    }
}
