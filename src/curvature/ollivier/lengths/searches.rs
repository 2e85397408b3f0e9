//! The two ways in which the tables' distances are found, behind one interface.

use crate::search::{Hierarchy, HierarchySearch, LaneSearch, LengthGraph, Mask, Stored, Targets};

/// A graph for searches in one direction.
pub(super) enum SearchGraph<'a> {
    /// Each search stops once it has reached its targets.
    Local(LengthGraph<'a>),
    /// Each search crosses the graph's core by a table.
    Contracted(Box<Hierarchy<'a>>),
}

/// One thread's searches of a [`SearchGraph`].
pub(super) enum Search<'a> {
    Local(Box<LaneSearch>, Box<Targets<'a>>),
    Contracted(Box<HierarchySearch<'a>>),
}

impl SearchGraph<'_> {
    pub(super) fn search(&self) -> Search<'_> {
        match self {
            Self::Local(graph) => Search::Local(
                LaneSearch::new(graph.arcs.node_count()).into(),
                Targets::new(*graph).into(),
            ),
            Self::Contracted(hierarchy) => {
                Search::Contracted(HierarchySearch::new(hierarchy).into())
            }
        }
    }
}

impl Search<'_> {
    /// Asks for the distances to `nodes` from the sources in these lanes.
    #[inline]
    pub(super) fn add_targets(&mut self, lanes: Mask, nodes: &[u32]) {
        match self {
            Self::Local(_, targets) => targets.add(lanes, nodes),
            Self::Contracted(search) => search.add_targets(nodes),
        }
    }

    /// Finds the distances that were asked for.
    pub(super) fn run(&mut self, sources: &[u32]) {
        match self {
            Self::Local(search, targets) => search.run_to(sources, targets),
            Self::Contracted(search) => search.run(sources),
        }
    }

    /// A target's distances from the last search's sources.
    #[inline(always)]
    pub(super) fn distances_to(&self, node: u32) -> &Stored {
        match self {
            Self::Local(search, _) => &search.distances()[node as usize],
            Self::Contracted(search) => search.distances_to(node),
        }
    }
}
