//! Edge betweenness: how many shortest paths run through each edge.
//!
//! Trees are folded away first (`fold`). On the core that is left, a search lists the shortest-path
//! arcs from a batch of sources (`paths`, and with lengths `tight`), and Brandes' two passes run over
//! those arcs alone, for all the batch's sources at once (`passes`). `sources` sums the batches.

mod betweenness;
mod counts;
mod fold;
mod passes;
mod paths;
mod sampled;
mod sources;
mod sums;
mod tight;

pub use betweenness::{Betweenness, Normalization, edge_betweenness};
