//! The checked graph that every measure reads, and the scores that come back.
//!
//! [`Network`] joins the caller's ids to a [`Csr`], which is all that the kernels see.

mod adjacency;
mod components;
mod convert;
mod csr;
mod dijkstra;
mod ids;
mod lane_search;
mod lanes;
mod listed;
mod marked;
mod network;
mod peel;
mod ranking;
mod scores;
mod traversal;

pub(crate) use adjacency::Adjacency;
pub(crate) use components::DisjointSets;
pub use convert::{Petgraph, Subgraph, ToNetwork};
pub(crate) use convert::{build_graph, build_graph_for};
pub use csr::WeightKind;
pub(crate) use csr::{Csr, EdgeList, MAX_COUNT, Slot, check_weight};
pub(crate) use dijkstra::Dijkstra;
pub use ids::Id;
pub(crate) use lane_search::LaneSearch;
pub(crate) use lanes::{LANES, Lanes, Mask, Stored};
pub use listed::Direction;
pub(crate) use marked::{count_marked, from_marked_ends};
pub use network::Network;
pub(crate) use network::ranks;
pub(crate) use peel::{Leaf, peel};
pub use ranking::{First, Ties};
pub(crate) use ranking::{Ranking, share_of};
pub(crate) use scores::check_score;
pub use scores::{EdgeScores, LeastSignificant, NodeScores};
pub(crate) use traversal::{Clustered, Sides, cluster_nodes, gather};

/// Marks the lack of a node, edge or other index.
pub(crate) const NONE: u32 = u32::MAX;
