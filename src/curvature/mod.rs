//! Discrete Ricci curvature of edges, and Ricci flow.
//!
//! Edges inside a dense group curve positively, and bridges between groups negatively.
//! [`forman`] reads only degrees and takes linear time. [`ollivier`] compares whole neighbourhoods
//! by optimal transport. [`EdgeScores::node_means`](crate::EdgeScores::node_means) gives either
//! for nodes. [`ricci_flow`] stretches the bridges, and [`ricci_communities`] cuts them.

mod balanced;
mod flow;
mod forman;
mod hubs;
mod narrow_rows;
mod neighbour_bits;
mod node_map;
mod ollivier;
mod owners;
mod shards;

pub(crate) use balanced::CycleCounts;
pub use flow::{
    Cut, Flow, FlowRule, Hierarchy, RicciCommunities, RicciFlow, ricci_communities, ricci_flow,
};
pub use forman::{Forman, FormanVariant, forman};
pub(crate) use forman::{TERM_SIZE, curvature_scores};
pub use ollivier::{Coupling, Distance, Explanation, Idleness, Ollivier, Spread, Step, ollivier};

#[doc(no_inline)]
pub use crate::transport::Solver;
