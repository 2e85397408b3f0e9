//! What the searches add up.

use super::fold::Core;

/// Sums over sources, on the core. A list that is not needed is empty.
pub(super) struct Sums {
    /// By edge, over ordered pairs.
    pub(super) betweenness: Vec<f64>,
    /// By edge, the squares of the sources' parts, times [`SQUARES_UNIT`].
    pub(super) squares: Vec<f64>,
    /// For each node, the sources that reach it; then the targets that it reaches.
    pub(super) reached_by: Vec<f64>,
    pub(super) reaches: Vec<f64>,
}

/// Keeps a sum of 2³¹ squares, each under 2⁶², as small as a score can be.
pub(super) const SQUARES_UNIT: f64 = 1.0 / (1u64 << 31) as f64;

impl Sums {
    fn lengths(core: &Core) -> [usize; 4] {
        let (edges, nodes) =
            (core.shape.edges.len(), core.sources.len() * usize::from(core.needs_reach));
        [edges, edges * usize::from(core.needs_squares), nodes, nodes]
    }

    /// The numbers in all lists.
    pub(super) fn size(core: &Core) -> usize {
        Self::lengths(core).iter().sum()
    }

    /// Fills the lists in turn.
    pub(super) fn new(core: &Core, mut numbers: impl Iterator<Item = f64>) -> Self {
        let [betweenness, squares, reached_by, reaches] =
            Self::lengths(core).map(|length| numbers.by_ref().take(length).collect());
        Self { betweenness, squares, reached_by, reaches }
    }

    pub(super) fn zeros(core: &Core) -> Self {
        Self::new(core, std::iter::repeat(0.0))
    }

    pub(super) fn lists(&mut self) -> [&mut [f64]; 4] {
        [&mut self.betweenness, &mut self.squares, &mut self.reached_by, &mut self.reaches]
    }
}
