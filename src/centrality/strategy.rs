//! Chooses which search lists the shortest paths. The choice depends only on the graph and its
//! sources, so every thread and shard makes the same one.

use super::core_graph::Core;
use super::hop_paths::SOURCES;
use super::remoteness::{Remoteness, is_deep};

/// With fewer sources than this, head starts save less than finding them costs.
const LEAST_STAGGERED_SOURCES: usize = 8 * SOURCES;

pub(super) enum Strategy {
    /// The graph has lengths, and each batch of sources shares a search.
    ByLengths,
    /// Several batches share a breadth-first search, in which all sources start together.
    ByHops,
    /// The same, but remote sources get a head start. Thin parts are searched as if they had lengths.
    Staggered(Remoteness),
    /// Each source gets its own search, since a few sampled ones in a deep graph share almost no arcs.
    Singly,
}

impl Strategy {
    pub(super) fn choose(core: &Core, sources: &[u32]) -> Self {
        let is_sample = core.needs_squares;
        if core.shape.lengths.is_some() {
            Self::ByLengths
        } else if sources.len() >= LEAST_STAGGERED_SOURCES {
            Self::Staggered(Remoteness::new(&core.shape))
        } else if is_sample && sources.last().is_some_and(|&source| is_deep(&core.shape, source)) {
            Self::Singly
        } else {
            Self::ByHops
        }
    }

    /// Whether the sources near this one share a breadth-first search.
    pub(super) fn is_by_hops(&self, source: u32) -> bool {
        match self {
            Self::ByLengths | Self::Singly => false,
            Self::ByHops => true,
            Self::Staggered(remoteness) => !remoteness.is_thin_at(source),
        }
    }

    /// What decides the sources' head starts, if they have any.
    pub(super) fn remoteness(&self) -> Option<&Remoteness> {
        match self {
            Self::Staggered(remoteness) => Some(remoteness),
            _ => None,
        }
    }
}
