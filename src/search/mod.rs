//! The searches that several measures share: shortest paths, common neighbours, pendant trees, and
//! an order of the nodes that keeps searches in the cache.
//!
//! Shortest paths by length come from one source at a time (`dijkstra`), or from 16 at once
//! (`lane_search`), which may stop at their `targets` and at `landmarks`. Sources that share few
//! targets go one by one (`round_search`). On a small world, a search can instead cross a table of
//! the distances among its core nodes (`contraction`, `hierarchy`).

mod common_neighbours;
mod contraction;
mod dijkstra;
mod hierarchy;
mod landmarks;
mod lane_search;
mod lanes;
mod locality;
mod pendant;
mod round_search;
mod targets;

pub(crate) use common_neighbours::{count_marked, from_marked_ends};
pub(crate) use contraction::Contraction;
pub(crate) use dijkstra::{Dijkstra, Next};
pub(crate) use hierarchy::{Hierarchy, HierarchySearch};
pub(crate) use landmarks::{Landmarks, choose_landmarks, landmark_distances};
pub(crate) use lane_search::LaneSearch;
pub(crate) use lanes::{LANES, Lanes, Mask, Stored};
pub(crate) use locality::{Bipartite, Clustered, breadth_first, cluster_nodes};
pub(crate) use pendant::{Leaf, remove_pendant_trees};
pub(crate) use targets::{LengthGraph, Targets};
