//! Shortest paths by length from many close sources at once, one vector lane for each.
//!
//! Nodes wait in a plain queue and are scanned again whenever a lane improves, which needs no heap
//! and no branch. Where that takes too many rounds, Dijkstra's search takes over. Both end at the
//! same least sums, bit for bit.

use fearless_simd::{Level, dispatch};

use super::{Adjacency, Dijkstra};

/// The sources in one search.
pub(crate) const SEARCH_LANES: usize = 16;
/// Past this many scans of each node, single searches are faster.
const MOST_SCANS_PER_NODE: usize = 32;

/// One distance for each source.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Distances(pub(crate) [f64; SEARCH_LANES]);

const UNREACHED: Distances = Distances([f64::INFINITY; SEARCH_LANES]);

/// One thread's search. Starting again costs only what the last search reached.
pub(crate) struct LaneSearch {
    level: Level,
    distances: Vec<Distances>,
    queued: Vec<bool>,
    scanned: Vec<bool>,
    reached: Vec<u32>,
    /// This round's nodes and the next's, each with a spare place so that it can be written ahead.
    rounds: [Vec<u32>; 2],
    single: Option<Dijkstra>,
}

impl LaneSearch {
    pub(crate) fn new(nodes: usize) -> Self {
        Self {
            level: Level::new(),
            distances: vec![UNREACHED; nodes],
            queued: vec![false; nodes],
            scanned: vec![false; nodes],
            reached: Vec::new(),
            rounds: [vec![0; nodes + 1], vec![0; nodes + 1]],
            single: None,
        }
    }

    /// Finds each node's distance from each of the distinct `sources`, if that is within the
    /// source's radius. `lengths` are in arc order.
    pub(crate) fn run(
        &mut self,
        graph: &Adjacency,
        lengths: &[f64],
        sources: &[u32],
        radii: &[f64],
    ) {
        for node in self.reached.drain(..) {
            (self.distances[node as usize], self.scanned[node as usize]) = (UNREACHED, false);
        }
        if dispatch!(self.level, _ => self.together(graph, lengths, sources, radii)) {
            return;
        }
        let Self { distances, scanned, reached, .. } = self;
        let single = self.single.get_or_insert_with(|| Dijkstra::new(graph.node_count()));
        for (lane, (&source, &radius)) in sources.iter().zip(radii).enumerate() {
            single.run(graph, lengths, &[source], |node, distance| {
                if distance <= radius {
                    distances[node as usize].0[lane] = distance;
                    if !std::mem::replace(&mut scanned[node as usize], true) {
                        reached.push(node);
                    }
                }
                distance <= radius
            });
        }
    }

    /// Returns `false` if it gave up.
    #[inline(always)]
    fn together(
        &mut self,
        graph: &Adjacency,
        lengths: &[f64],
        sources: &[u32],
        radii: &[f64],
    ) -> bool {
        let (distances, queued, scanned) =
            (&mut self.distances[..], &mut self.queued[..], &mut self.scanned[..]);
        let [mut current, mut next] = self.rounds.each_mut().map(Vec::as_mut_slice);
        let mut limits = [0.0; SEARCH_LANES];
        for (lane, (&source, radius)) in sources.iter().zip(radii).enumerate() {
            (distances[source as usize].0[lane], limits[lane]) = (0.0, radius.next_up());
            (current[lane], queued[source as usize]) = (source, true);
        }
        let (mut count, mut scans) = (sources.len(), 0);
        while count > 0 {
            let (mut next_count, gives_up) = (0, scans > MOST_SCANS_PER_NODE * self.reached.len());
            for &node in &current[..count] {
                queued[node as usize] = false;
                if !std::mem::replace(&mut scanned[node as usize], true) {
                    self.reached.push(node);
                }
                if gives_up {
                    continue;
                }
                let from = distances[node as usize].0;
                for (&target, &length) in
                    graph.neighbours(node).iter().zip(&lengths[graph.range(node)])
                {
                    let known = &mut distances[target as usize].0;
                    let mut improved = false;
                    for lane in 0..SEARCH_LANES {
                        let through = from[lane] + length;
                        let better = (through < known[lane]) & (through < limits[lane]);
                        known[lane] = if better { through } else { known[lane] };
                        improved |= better;
                    }
                    next[next_count] = target;
                    next_count += usize::from(improved & !queued[target as usize]);
                    queued[target as usize] |= improved;
                }
            }
            if gives_up {
                return false;
            }
            scans += count;
            (current, next, count) = (next, current, next_count);
        }
        true
    }

    /// By node: infinite where the last search did not reach.
    pub(crate) fn distances(&self) -> &[Distances] {
        &self.distances
    }

    /// Each source's Σ 1/d over the other nodes.
    pub(crate) fn reciprocal_sums(&self) -> [f64; SEARCH_LANES] {
        let mut sums = [0.0; SEARCH_LANES];
        dispatch!(self.level, _ => for &node in &self.reached {
            for (sum, distance) in sums.iter_mut().zip(self.distances[node as usize].0) {
                *sum += if distance > 0.0 { distance.recip() } else { 0.0 };
            }
        });
        sums
    }

    /// The nodes that any source reached.
    pub(crate) fn reached(&self) -> &[u32] {
        &self.reached
    }
}
