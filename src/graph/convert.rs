//! petgraph in and out. Its visitor traits appear only here.

use std::hash::BuildHasher;

use petgraph::EdgeType;
use petgraph::graph::{self, EdgeIndex, Graph, IndexType, NodeIndex};
use petgraph::graphmap::{GraphMap, NodeTrait};
use petgraph::stable_graph::{self, StableGraph};
use petgraph::visit::{EdgeRef, IntoEdgeReferences, IntoNodeIdentifiers, NodeIndexable};

use super::ids::{IdScheme, IdTable};
use super::{EdgeList, Id, MAX_COUNT, Network};
use crate::Result;
use crate::error::check_limit;

mod sealed {
    pub trait Sealed {}
}

/// A petgraph graph that this crate reads: `Graph`, `StableGraph` or `GraphMap`, directed or not.
///
/// ```
/// use graph_ricci::{Network, Petgraph, Result, petgraph::graph::UnGraph};
///
/// fn distinct_edges(graph: &impl Petgraph) -> Result<usize> {
///     Ok(Network::unweighted(graph)?.edge_count())
/// }
/// assert_eq!(distinct_edges(&UnGraph::<(), ()>::from_edges([(0, 1), (1, 0)]))?, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Petgraph: sealed::Sealed + Sized {
    /// The graph's node id.
    type Node: Id;
    /// The graph's edge id.
    type Edge: Id;
    /// What each edge carries.
    type Payload;
    /// petgraph's reference to one edge, which a weight function receives.
    type EdgeRef<'a>: Copy
    where
        Self: 'a;

    #[doc(hidden)]
    fn outline(&self) -> Result<Outline<Self::Node, Self::Edge>>;
    #[doc(hidden)]
    fn edge_refs(&self) -> impl Iterator<Item = Self::EdgeRef<'_>>;
    #[doc(hidden)]
    fn directed(&self) -> bool;
    #[doc(hidden)]
    fn node_list(&self) -> impl Iterator<Item = Self::Node>;
    #[doc(hidden)]
    fn edge_list(&self) -> impl Iterator<Item = (Self::Edge, [Self::Node; 2])>;
}

/// A [`Petgraph`] whose payloads can be cloned into a pruned copy.
///
/// ```
/// use graph_ricci::{Network, Result, Subgraph, petgraph::graph::UnGraph, prune};
///
/// fn halved<G: Subgraph>(graph: &G) -> Result<G> {
///     Ok(prune::random(&Network::unweighted(graph)?, 0.5, 1)?.apply(graph)?.graph)
/// }
/// let graph = UnGraph::<(), ()>::from_edges([(0, 1), (1, 2), (2, 0), (2, 3)]);
/// assert_eq!(halved(&graph)?.edge_count(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Subgraph: Petgraph {
    /// The nodes and edges whose places are marked, in the same order.
    #[doc(hidden)]
    fn subgraph(&self, nodes: &[bool], edges: &[bool]) -> Self;
}

/// What a measure accepts: a [`Network`], or a petgraph graph whose edges carry nothing.
///
/// ```
/// use graph_ricci::{ToNetwork, petgraph::graph::UnGraph};
///
/// let graph = UnGraph::<(), ()>::from_edges([(0, 1), (1, 2), (2, 0), (2, 3)]);
/// assert_eq!(graph.to_network()?.edge_count(), 4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not say what its edges' payloads mean",
    note = "convert it with `Network::with_lengths`, `Network::with_strengths` or `Network::unweighted`"
)]
pub trait ToNetwork {
    /// The id under which nodes come back.
    type Node: Id;
    /// The id under which edges come back.
    type Edge: Id;

    /// Converts a graph, or shares a network without copying it.
    fn to_network(&self) -> Result<Network<Self::Node, Self::Edge>>;
}

impl<N: Id, E: Id> ToNetwork for Network<N, E> {
    type Node = N;
    type Edge = E;

    fn to_network(&self) -> Result<Self> {
        Ok(self.clone())
    }
}

#[diagnostic::do_not_recommend]
impl<G: Petgraph<Payload = ()>> ToNetwork for G {
    type Node = G::Node;
    type Edge = G::Edge;

    fn to_network(&self) -> Result<Network<G::Node, G::Edge>> {
        Network::unweighted(self)
    }
}

/// A graph without its payloads.
pub struct Outline<N, E> {
    pub(crate) nodes: IdTable<N>,
    pub(crate) edges: IdTable<E>,
    pub(crate) list: EdgeList,
}

fn outline<G>(
    graph: G,
    directed: bool,
    edge_count: usize,
    (node_scheme, edge_scheme): (IdScheme<G::NodeId>, IdScheme<G::EdgeId>),
) -> Result<Outline<G::NodeId, G::EdgeId>>
where
    G: IntoNodeIdentifiers<NodeId: Id, EdgeId: Id> + IntoEdgeReferences + NodeIndexable,
{
    check_limit("the number of nodes", graph.node_bound() as u128, MAX_COUNT)?;
    let nodes: Vec<_> = graph.node_identifiers().collect();
    let mut ends: Vec<[u32; 2]> = Vec::with_capacity(edge_count);
    let index = |node| graph.to_index(node) as u32;
    let indices = |edge: G::EdgeRef| [index(edge.source()), index(edge.target())];
    ends.extend(graph.edge_references().map(indices));
    if nodes.len() < graph.node_bound() {
        let mut places = vec![0; graph.node_bound()];
        (0..).zip(&nodes).for_each(|(place, &node)| places[graph.to_index(node)] = place);
        ends.as_flattened_mut().iter_mut().for_each(|end| *end = places[*end as usize]);
    }
    let list = EdgeList { directed, nodes: nodes.len(), ends, ..EdgeList::default() };
    let edges = graph.edge_references().map(|edge| edge.id()).collect();
    Ok(Outline {
        nodes: IdTable::new(nodes, node_scheme),
        edges: IdTable::new(edges, edge_scheme),
        list,
    })
}

pub(super) fn index_schemes<Ix: IndexType>() -> (IdScheme<NodeIndex<Ix>>, IdScheme<EdgeIndex<Ix>>) {
    (IdScheme::indexed(|node| Some(node.index())), IdScheme::indexed(|edge| Some(edge.index())))
}

/// Lets `filter_map`, which visits in order, keep the items whose places are marked.
fn keep_marked<I, T: Clone>(marks: &[bool]) -> impl FnMut(I, &T) -> Option<T> {
    let mut marks = marks.iter();
    move |_, payload| (marks.next() == Some(&true)).then(|| payload.clone())
}

/// The methods that every kind of graph gets from the visitor traits.
macro_rules! visiting {
    () => {
        fn edge_refs(&self) -> impl Iterator<Item = Self::EdgeRef<'_>> {
            self.edge_references()
        }

        fn directed(&self) -> bool {
            Ty::is_directed()
        }

        fn node_list(&self) -> impl Iterator<Item = Self::Node> {
            self.node_identifiers()
        }

        fn edge_list(&self) -> impl Iterator<Item = (Self::Edge, [Self::Node; 2])> {
            self.edge_references().map(|edge| (edge.id(), [edge.source(), edge.target()]))
        }
    };
}

macro_rules! indexed_graph {
    ($module:ident :: $graph:ident) => {
        impl<N, E, Ty, Ix> sealed::Sealed for $graph<N, E, Ty, Ix> {}

        impl<N, E, Ty: EdgeType, Ix: IndexType> Petgraph for $graph<N, E, Ty, Ix> {
            type Node = NodeIndex<Ix>;
            type Edge = EdgeIndex<Ix>;
            type Payload = E;
            type EdgeRef<'a>
                = $module::EdgeReference<'a, E, Ix>
            where
                Self: 'a;

            fn outline(&self) -> Result<Outline<Self::Node, Self::Edge>> {
                outline(self, Ty::is_directed(), self.edge_count(), index_schemes())
            }

            visiting!();
        }

        impl<N: Clone, E: Clone, Ty: EdgeType, Ix: IndexType> Subgraph for $graph<N, E, Ty, Ix> {
            fn subgraph(&self, nodes: &[bool], edges: &[bool]) -> Self {
                // `filter_map` skips the edges of a removed node, so those go by index, not in turn.
                let bound = self.edge_indices().next_back().map_or(0, |last| last.index() + 1);
                let mut kept = vec![false; bound];
                self.edge_indices().zip(edges).for_each(|(edge, &keep)| kept[edge.index()] = keep);
                self.filter_map(keep_marked(nodes), |edge, payload| {
                    kept[edge.index()].then(|| payload.clone())
                })
            }
        }
    };
}

indexed_graph!(graph::Graph);
indexed_graph!(stable_graph::StableGraph);

impl<N, E, Ty, S: BuildHasher> sealed::Sealed for GraphMap<N, E, Ty, S> {}

impl<N: NodeTrait + Id, E, Ty: EdgeType, S: BuildHasher> Petgraph for GraphMap<N, E, Ty, S> {
    type Node = N;
    type Edge = (N, N);
    type Payload = E;
    type EdgeRef<'a>
        = (N, N, &'a E)
    where
        Self: 'a;

    fn outline(&self) -> Result<Outline<N, (N, N)>> {
        // An undirected map lists each edge with its lesser node first.
        let canonical = |(a, b): (N, N)| if Ty::is_directed() || a <= b { (a, b) } else { (b, a) };
        let schemes = (IdScheme::indexed(|_| None), IdScheme { index: |_| None, canonical });
        outline(self, Ty::is_directed(), self.edge_count(), schemes)
    }

    visiting!();
}

impl<N, E, Ty, S> Subgraph for GraphMap<N, E, Ty, S>
where
    N: NodeTrait + Id,
    E: Clone,
    Ty: EdgeType,
    S: BuildHasher + Default,
{
    fn subgraph(&self, nodes: &[bool], edges: &[bool]) -> Self {
        let mut kept = Self::default();
        for (node, _) in self.nodes().zip(nodes).filter(|&(_, &keep)| keep) {
            kept.add_node(node);
        }
        for ((a, b, payload), _) in self.all_edges().zip(edges).filter(|&(_, &keep)| keep) {
            kept.add_edge(a, b, payload.clone());
        }
        kept
    }
}

/// A petgraph graph with these nodes and edges, in order.
pub(crate) fn build_graph<N, E, Ty: EdgeType>(
    nodes: impl IntoIterator<Item = N>,
    edges: impl IntoIterator<Item = ([u32; 2], E)>,
) -> Graph<N, E, Ty> {
    let edges = edges.into_iter();
    build_graph_for(edges.size_hint().0, nodes.into_iter(), edges)
}

/// The same, with room for `capacity` edges from the start.
pub(crate) fn build_graph_for<N, E, Ty: EdgeType>(
    capacity: usize,
    nodes: impl Iterator<Item = N>,
    edges: impl Iterator<Item = ([u32; 2], E)>,
) -> Graph<N, E, Ty> {
    let mut graph = Graph::with_capacity(nodes.size_hint().0, capacity);
    for node in nodes {
        graph.add_node(node);
    }
    edges.for_each(|([u, v], payload)| {
        graph.add_edge(u.into(), v.into(), payload);
    });
    graph
}
