//! The part of a graph that betweenness has to search, and the sums that the searches make.

use std::ops::Range;

use crate::search::Clustered;

/// What gets a score.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scored {
    Edges,
    Nodes,
}

/// A graph without its pendant trees, in which one node stands for each set of twins.
pub(super) struct Core {
    pub(super) shape: Clustered,
    /// For each node, how many sources it stands for: itself, its twins, and the nodes of their trees
    /// that reach them.
    pub(super) sources: Vec<f64>,
    /// Likewise, how many targets it stands for.
    pub(super) targets: Vec<f64>,
    /// For each node, the size of its set of twins. It is empty if no twins were merged.
    pub(super) multiplicities: Vec<f64>,
    pub(super) scored: Scored,
    /// Whether the searches must count who reaches whom. In an undirected graph, the components tell.
    pub(super) needs_reach: bool,
    /// Whether they must add up squares, for a standard error.
    pub(super) needs_squares: bool,
}

/// Sums over sources, indexed like the core. A list that is not needed is empty.
pub(super) struct Sums {
    /// The betweenness of each scored edge or node, over ordered pairs.
    pub(super) betweenness: Vec<f64>,
    /// The squares of the sources' contributions to that, times [`SQUARES_SCALE`].
    pub(super) squares: Vec<f64>,
    /// For each node, how many sources reach it, and how many targets it reaches.
    pub(super) reached_by: Vec<f64>,
    pub(super) reaches: Vec<f64>,
}

/// Scales a sum of up to 2³¹ squares, each under 2⁶², into the range of a betweenness.
pub(super) const SQUARES_SCALE: f64 = 1.0 / (1u64 << 31) as f64;

impl Sums {
    /// The indices that some nodes and edges of the core have in each of the four lists.
    pub(super) fn ranges(
        core: &Core,
        nodes: Range<usize>,
        edges: Range<usize>,
    ) -> [Range<usize>; 4] {
        let scored = if core.scored == Scored::Edges { edges } else { nodes.clone() };
        let squares = if core.needs_squares { scored.clone() } else { 0..0 };
        let reach = if core.needs_reach { nodes } else { 0..0 };
        [scored, squares, reach.clone(), reach]
    }

    fn lengths(core: &Core) -> [usize; 4] {
        Self::ranges(core, 0..core.sources.len(), 0..core.shape.edges.len()).map(|range| range.end)
    }

    /// How many numbers the four lists hold together.
    pub(super) fn size(core: &Core) -> usize {
        Self::lengths(core).iter().sum()
    }

    /// Fills the four lists, one after the other.
    pub(super) fn new(core: &Core, mut numbers: impl Iterator<Item = f64>) -> Self {
        let [betweenness, squares, reached_by, reaches] =
            Self::lengths(core).map(|length| numbers.by_ref().take(length).collect());
        Self { betweenness, squares, reached_by, reaches }
    }

    pub(super) fn zeros(core: &Core) -> Self {
        Self::new(core, std::iter::repeat(0.0))
    }

    /// Adds to a node's betweenness, and to its squares if those are needed.
    #[inline(always)]
    pub(super) fn add_to_node(&mut self, node: usize, load: f64, squares: f64) {
        self.betweenness[node] += load;
        if let Some(sum) = self.squares.get_mut(node) {
            *sum += squares * SQUARES_SCALE;
        }
    }

    pub(super) fn lists(&mut self) -> [&mut [f64]; 4] {
        [&mut self.betweenness, &mut self.squares, &mut self.reached_by, &mut self.reaches]
    }
}
