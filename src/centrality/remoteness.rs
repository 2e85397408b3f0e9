//! How far each node lies from the rest of a graph without lengths, as one search from a sample of
//! the nodes shows. It only guides the other searches, and changes no path.

use super::hop_paths::{HopSearch, SOURCES};
use crate::search::Clustered;

/// A graph is thin around a node that reaches fewer nodes than this for each hop of its mean
/// distance. A ring has 4. There sources share so few arcs that the search for graphs with lengths
/// is quicker; the value is a rough break-even point.
const THIN_WIDTH: f32 = 16.0;

/// A graph is deep if some node lies this many hops from another. Small worlds had under 20. On
/// roads and grids with more, sampled sources shared so few arcs that single searches took half as long.
const LEAST_DEPTH: u32 = 40;

/// Whether the graph is deep, as seen from one node.
pub(super) fn is_deep(shape: &Clustered, node: u32) -> bool {
    let mut depth = 0;
    HopSearch::new(shape.nodes.len())
        .measure(&shape.graph, std::iter::once(node), |_, hops, _| depth = hops);
    depth >= LEAST_DEPTH
}

/// The sampled nodes that one node reaches.
#[derive(Clone, Copy, Default)]
struct Reach {
    count: f32,
    total_distance: f32,
}

pub(super) struct Remoteness {
    reaches: Vec<Reach>,
    /// The number of nodes that each sampled one stands for.
    stride: usize,
    /// Starts differ by multiples of this. It is 2 in a bipartite graph, where sources of one colour
    /// would never meet if their starts differed by an odd number.
    step: f32,
}

impl Remoteness {
    pub(super) fn new(shape: &Clustered) -> Self {
        let (nodes, stride) = (shape.nodes.len(), shape.nodes.len().div_ceil(SOURCES));
        let (mut reaches, sample) =
            (vec![Reach::default(); nodes], (0..nodes as u32).step_by(stride));
        HopSearch::new(nodes).measure(&shape.graph.reversed(), sample, |node, distance, count| {
            reaches[node as usize].count += count as f32;
            reaches[node as usize].total_distance += count as f32 * distance as f32;
        });
        Self { reaches, stride, step: if shape.is_bipartite { 2.0 } else { 1.0 } }
    }

    fn mean_distance(&self, node: u32) -> f32 {
        let Reach { count, total_distance } = self.reaches[node as usize];
        total_distance / count.max(1.0)
    }

    pub(super) fn is_thin_at(&self, node: u32) -> bool {
        self.reaches[node as usize].count * (self.stride as f32)
            < THIN_WIDTH * self.mean_distance(node)
    }

    /// The step of a search in which each source should start. Only the differences matter.
    pub(super) fn starts(&self, sources: &[u32]) -> impl Iterator<Item = i32> {
        let mean = |&node: &u32| self.mean_distance(node) / self.step;
        // Rounding about the median keeps the many sources that lie near it together.
        let mut means: Vec<f32> = sources.iter().map(mean).collect();
        let median = *means.select_nth_unstable_by(sources.len() / 2, f32::total_cmp).1;
        sources.iter().map(move |node| ((median - mean(node)).round() * self.step) as i32)
    }
}
