//! What kind of graph a kernel has, which decides how its distances are found.

use super::Transporter;
use crate::curvature::Ollivier;
use crate::graph::Csr;
use crate::search::{LANES, breadth_first, choose_landmarks};

/// A graph is a small world if three hops from a search's sources cover one arc in this many. Social
/// and citation networks had one in 2 to 5, and roads, grids and programs one in 25 or more.
const ARCS_PER_COVERED_ARC: usize = 8;
/// The searches from which that share is estimated.
const SAMPLES: u8 = 8;
/// Preparing the whole graph pays only if one edge in this many is scored. The value was set by judgement.
const EDGES_PER_SCORED_EDGE: usize = 8;

/// The searches' data for fewer nodes than this fit the second-level cache in any order.
const LEAST_RENUMBERED: usize = 1 << 14;

/// Whether it pays to prepare the whole graph for these edges. Preparing it changes the last bits,
/// so every shard decides as the whole does.
fn scores_many(csr: &Csr, edges: &[u32], options: &Ollivier) -> bool {
    options.is_for_shard || EDGES_PER_SCORED_EDGE * edges.len() >= csr.edge_count()
}

/// A copy of a large graph in which close nodes have close indices, so that its kernel seldom misses
/// the cache. There is none if the spread needs the nodes' own indices.
pub(in crate::curvature) fn renumbered(
    csr: &Csr,
    edges: &[u32],
    options: &Ollivier,
) -> Option<Csr> {
    let pays = csr.node_count().min(csr.edge_count()) >= LEAST_RENUMBERED
        && scores_many(csr, edges, options);
    (pays && !options.spread_on(csr.kind).refers_to_nodes()).then(|| breadth_first(csr))
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Shape {
    /// The graph is small, or few of its edges are scored, so nothing is worth preparing.
    Slight,
    /// Most searches cover much of the graph, even without passing its landmarks.
    SmallWorld,
    /// Most searches stay near their sources.
    LargeWorld,
}

impl Shape {
    pub(super) fn of(kernel: &Transporter<'_>) -> Self {
        let Transporter { csr, options, limits, edges, order, .. } = kernel;
        if !scores_many(csr, edges, options) || order.len() < limits.least_shaped_nodes {
            return Self::Slight;
        }
        let (graph, landmarks) = (&csr.outgoing, choose_landmarks(csr, limits.landmark_ratio));
        let enough = usize::from(SAMPLES) * graph.arc_count() / ARCS_PER_COVERED_ARC;
        let (mut marks, mut covered) = (vec![0; csr.node_count()], 0);
        for sample in 1..=SAMPLES {
            landmarks.iter().for_each(|&hub| marks[hub as usize] = sample);
            let mut is_new =
                |node: &u32| std::mem::replace(&mut marks[*node as usize], sample) != sample;
            let start = order.len() * usize::from(2 * sample - 1) / usize::from(2 * SAMPLES);
            let mut front: Vec<u32> =
                order[start..].iter().copied().take(LANES).filter(&mut is_new).collect();
            for hops in 0..=3 {
                if hops > 0 {
                    let next = front.iter().flat_map(|&node| graph.neighbours(node));
                    front = next.copied().filter(&mut is_new).collect();
                }
                covered += front.iter().map(|&node| graph.degree(node)).sum::<usize>();
                if covered >= enough {
                    return Self::SmallWorld;
                }
            }
        }
        Self::LargeWorld
    }
}
