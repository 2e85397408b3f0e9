//! Betweenness of edges and nodes: how many shortest paths run through each.
//!
//! The graph is first reduced to a core, which is split into blocks, has no pendant trees, and has
//! twin nodes merged (`reduction`, `blocks`, `twins`, `core_graph`).
//!
//! For each batch of 16 close sources, a search lists the arcs on their shortest paths (`paths`,
//! `hop_paths`, `weighted_paths`). Which search does so depends on the graph (`strategy`,
//! `remoteness`). Brandes' two passes then run over those arcs alone, for the whole batch at once
//! (`brandes`, `counts`), and `summation` adds up the batches.

mod blocks;
mod brandes;
mod core_graph;
mod counts;
mod edges;
mod hop_paths;
mod nodes;
mod paths;
mod reduction;
mod remoteness;
mod sampled;
mod strategy;
mod summation;
mod twins;
mod weighted_paths;

pub use edges::{Betweenness, Normalization, edge_betweenness};
pub use nodes::{NodeBetweenness, node_betweenness};
