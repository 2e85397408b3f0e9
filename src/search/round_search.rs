//! Distances from one source to its targets, in rounds (Bellman, 1958; Ford, 1956).
//!
//! In a graph of many dimensions, such as the nearest neighbours of embeddings, even close sources
//! reach mostly different nodes. A [`LaneSearch`](super::LaneSearch) then uses few lanes of each
//! vector, and its vectors overflow the cache. This search keeps one number for each node instead.
//! It stops by the same margins (see `targets`), and finds the same least sums, bit for bit.

use super::targets::{LengthGraph, ROUNDING, Target, Targets};

/// A source's search gives up once it has followed this many arcs for each target of the whole batch
/// of sources, which happens among very uneven lengths. A higher value wastes more before the lanes
/// take over. Nearest-neighbour graphs needed fewer than ten on average.
const MAX_ARCS_PER_TARGET: usize = 64;

/// A record that a node's distance fell to this value. A later label for the node outdates it.
#[derive(Clone, Copy, Default)]
struct Label {
    node: u32,
    distance: f64,
}

/// One thread's search. Starting again costs only what the last search reached.
pub(super) struct RoundSearch {
    distances: Vec<f64>,
    /// The search's labels are the first `label_count` of these. The rest is room for more.
    labels: Vec<Label>,
    label_count: usize,
    /// The nodes from which this round continues.
    front: Vec<u32>,
    /// The targets that the current source needs.
    own_targets: Vec<Target>,
}

impl RoundSearch {
    pub(super) fn new(nodes: usize) -> Self {
        Self {
            distances: vec![f64::INFINITY; nodes],
            labels: vec![Label::default()],
            label_count: 0,
            front: Vec::new(),
            own_targets: Vec::new(),
        }
    }

    /// Reports the distance from `source` to each target in `lane`, or gives up and returns `false`.
    pub(super) fn run(
        &mut self,
        source: u32,
        targets: &Targets<'_>,
        lane: usize,
        mut report: impl FnMut(u32, f64),
    ) -> bool {
        let graph = &targets.graph;
        targets.of_lane(lane, &mut self.own_targets);
        for label in &self.labels[..self.label_count] {
            self.distances[label.node as usize] = f64::INFINITY;
        }
        self.distances[source as usize] = 0.0;
        (self.labels[0], self.label_count) = (Label { node: source, distance: 0.0 }, 1);
        let (mut first_new, mut limit, mut followed) = (0, f64::INFINITY, 0);
        while first_new < self.label_count {
            self.choose_front(first_new, limit);
            let arcs: usize = self.front.iter().map(|&node| graph.arcs.degree(node)).sum();
            followed += arcs;
            if followed > MAX_ARCS_PER_TARGET * targets.len() {
                return false;
            }
            first_new = self.label_count;
            self.follow_arcs(graph, arcs);
            limit = self.limit();
        }
        for &Target { node, .. } in &self.own_targets {
            report(node, self.with_last_arc(graph, node, limit));
        }
        true
    }

    /// Makes the front from the labels from `first` on, but for those outdated or beyond the limit.
    fn choose_front(&mut self, first: usize, limit: f64) {
        self.front.resize(self.label_count - first, 0);
        let (front, distances, mut count) = (&mut self.front[..], &self.distances[..], 0);
        for &Label { node, distance } in &self.labels[first..self.label_count] {
            front[count] = node;
            count += usize::from((distance < limit) & (distance == distances[node as usize]));
        }
        self.front.truncate(count);
    }

    /// Follows the arcs that leave the front. `arcs` is their number, and each may add a label.
    fn follow_arcs(&mut self, graph: &LengthGraph<'_>, arcs: usize) {
        self.labels.resize(self.labels.len().max(self.label_count + arcs), Label::default());
        let (labels, distances) = (&mut self.labels[..], &mut self.distances[..]);
        let mut count = self.label_count;
        for &tail in &self.front {
            let (from, lengths) =
                (distances[tail as usize], &graph.lengths[graph.arcs.range(tail)]);
            for (&node, &length) in graph.arcs.neighbours(tail).iter().zip(lengths) {
                let (distance, held) = (from + length, distances[node as usize]);
                distances[node as usize] = lesser(distance, held);
                labels[count] = Label { node, distance };
                count += usize::from(distance < held);
            }
        }
        self.label_count = count;
    }

    /// The distance from which the search need not continue.
    fn limit(&self) -> f64 {
        let needed =
            |target: &Target| self.distances[target.node as usize] * ROUNDING - target.margin;
        self.own_targets.iter().map(needed).fold(0.0, f64::max)
    }

    /// A target's distance once the search has ended. The search did not continue from nodes beyond
    /// the limit, so the arcs into the target are read if one of those nodes could still improve it.
    fn with_last_arc(&self, graph: &LengthGraph<'_>, node: u32, limit: f64) -> f64 {
        let held = self.distances[node as usize];
        if held * ROUNDING - graph.shortest_incoming[node as usize] <= limit {
            return held;
        }
        let ways =
            graph.arcs_into(node).map(|(tail, length)| self.distances[tail as usize] + length);
        ways.fold(held, lesser)
    }
}

/// The lesser of two distances. This takes one instruction, where `f64::min` takes three to allow for NaN.
fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graph::Csr;
    use crate::random::{FastStream, Stream};
    use crate::search::{Dijkstra, LANES, LaneSearch};
    use crate::{Direction, NetworkBuilder, WeightKind};

    const NODES: usize = 3000;

    /// Asserts that sixteen sources find their targets at Dijkstra's distances, and counts those
    /// that a search in rounds can serve.
    fn ended_searches(csr: &Csr) -> usize {
        let (arcs, reversed_arcs) = (&csr.outgoing, csr.incoming());
        let [lengths, reversed_lengths] =
            &[arcs, reversed_arcs].map(|lists| lists.per_arc(csr.weights().unwrap()));
        let shortest = |node| reversed_lengths[reversed_arcs.range(node)].iter().copied();
        let shortest_incoming: &Vec<f64> =
            &(0..NODES as u32).map(|node| shortest(node).fold(f64::INFINITY, f64::min)).collect();
        let graph = LengthGraph {
            arcs,
            lengths,
            reversed_arcs,
            reversed_lengths,
            shortest_incoming,
            landmarks: None,
        };
        let (mut lanes, mut rounds, mut ended) =
            (LaneSearch::new(NODES), RoundSearch::new(NODES), 0);
        for first in [0, 1000, 2000] {
            let (sources, mut targets) = (Vec::from_iter(first..first + 16), Targets::new(graph));
            // Each source wants the ends of some walks of three arcs.
            let step = |&node: &u32| arcs.neighbours(node).iter().rev().take(3);
            let wanted =
                |source| Vec::from_iter(step(source).flat_map(step).flat_map(step).copied());
            (0..).zip(&sources).for_each(|(lane, source)| targets.add(1 << lane, &wanted(source)));
            assert!(targets.are_scattered());
            targets.span_two_arcs();
            let ends = |&lane: &usize| rounds.run(sources[lane], &targets, lane, |_, _| ());
            ended += (0..LANES).filter(ends).count();

            lanes.run_to(&sources, &mut targets);
            for (lane, source) in sources.iter().enumerate() {
                let mut expected = vec![f64::INFINITY; NODES];
                Dijkstra::new(NODES).run(arcs, lengths, &[*source], |node, distance| {
                    expected[node as usize] = distance;
                    true
                });
                for node in wanted(source).into_iter().map(|node| node as usize) {
                    assert_eq!(lanes.distances()[node].0[lane], expected[node]);
                }
            }
        }
        ended
    }

    #[test]
    fn scattered_targets_get_dijkstras_bits_even_if_a_search_gives_up() -> crate::Result<()> {
        let mut stream = FastStream::new(1);
        let ends = Vec::from_iter(
            (0..6 * NODES).map(|edge| [edge / 6, stream.below(NODES as u32) as usize]),
        );
        for direction in [Direction::Undirected, Direction::Directed] {
            let builder =
                NetworkBuilder::default().weights(WeightKind::Length).direction(direction);
            let ended = |length: fn(f64) -> f64| -> crate::Result<usize> {
                let sizes = (0..ends.len()).map(|edge| (edge * 37 % 13) as f64);
                let lengths: Vec<f64> = sizes.map(length).collect();
                Ok(ended_searches(builder.edges(NODES, ends.clone(), Some(&lengths))?.csr()))
            };
            // Sums of tenths tie but for their rounding.
            assert_eq!(ended(|size| (size + 7.0) / 10.0)?, 3 * LANES);
            assert!(ended(|size| 3f64.powf(size))? < 3 * LANES);
        }
        Ok(())
    }
}
