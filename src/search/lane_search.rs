//! Shortest paths by length from many close sources at once, with one vector lane for each source.
//!
//! A node is scanned again whenever one of its lanes improves, which needs no heap and no branch.
//! A node that was never scanned waits until the scanned ones have stopped improving, and then the
//! nearer half of the waiting nodes are released, so that all lanes advance in one front. While the
//! front is small, no node waits. Where all that takes too many scans, Dijkstra's search takes over.
//! Both find the same least sums, bit for bit.

use fearless_simd::{Level, Simd, dispatch};

use super::round_search::RoundSearch;
use super::targets::{LengthGraph, Targets};
use super::{Dijkstra, LANES, Lanes, Stored};
use crate::graph::Adjacency;

/// After this many scans for each node reached, the search gives way to one Dijkstra search for each
/// source. A lower value gives up on searches that would soon end. It was set by judgement.
const MAX_SCANS_PER_NODE: usize = 2 * LANES;

/// A search for targets lets no node wait while its front is smaller than this, and it has scanned
/// each node only a few times. That saves rounds at the cost of some scans. On roads and grids,
/// values from 64 to 128, and from 2 to 4, were equally quick.
const LEAST_SPLIT_FRONT: usize = 64;
const FEW_SCANS_PER_NODE: usize = 3;

/// Before a node of this degree is scanned, its distances are checked against the landmarks. For a
/// smaller node, the check took longer than the scans that it saved.
const LEAST_CHECKED_DEGREE: usize = 8;

const UNREACHED: Stored = Stored::INFINITE;

/// The flag of a node that is queued or waiting to be scanned.
const QUEUED: u8 = 1;
/// The flag of a node that has been scanned at least once.
const SCANNED: u8 = 2;
/// The flag of a node that has a distance.
const REACHED: u8 = 4;

/// One thread's search. Starting again costs only what the last search reached.
pub(crate) struct LaneSearch {
    level: Level,
    distances: Vec<Stored>,
    flags: Vec<u8>,
    /// The nodes that have a distance are the first `reached_count` of these.
    reached: Vec<u32>,
    reached_count: usize,
    /// The nodes to scan in this round, those for the next round, and those that wait for their
    /// first scan. Each has a spare entry, so that a node can be written before it is known to count.
    queues: [Vec<u32>; 3],
    /// The mean distance of each waiting node.
    keys: Vec<f64>,
    single: Option<Dijkstra>,
    rounds: Option<RoundSearch>,
}

impl LaneSearch {
    pub(crate) fn new(nodes: usize) -> Self {
        Self {
            level: Level::new(),
            distances: vec![UNREACHED; nodes],
            flags: vec![0; nodes],
            reached: vec![0; nodes + 1],
            reached_count: 0,
            queues: [(); 3].map(|()| vec![0; nodes + 1]),
            keys: Vec::new(),
            single: None,
            rounds: None,
        }
    }

    /// Finds each node's distance from each of the distinct `sources`. `lengths` are in arc order.
    pub(crate) fn run(&mut self, graph: &Adjacency, lengths: &[f64], sources: &[u32]) {
        if !dispatch!(self.level, simd => self.run_together(simd, graph, lengths, sources, None)) {
            for (lane, &source) in sources.iter().enumerate() {
                self.run_alone(graph, lengths, source, lane, |_, _| true);
            }
        }
    }

    /// Finds the distances from the distinct `sources` to their targets, and then forgets the
    /// targets. The distances of other nodes are only upper bounds.
    pub(crate) fn run_to(&mut self, sources: &[u32], targets: &mut Targets<'_>) {
        if targets.are_scattered() && self.run_in_rounds(sources, targets) {
            return targets.clear();
        }
        let (graph, lengths) = (targets.graph.arcs, targets.graph.lengths);
        dispatch!(self.level, simd => {
            targets.start(simd, sources);
            let has_ended = self.run_together(simd, graph, lengths, sources, Some(targets));
            targets.pull_inwards(simd, self);
            if !has_ended {
                self.run_each_alone(sources, targets);
            }
            for (node, bound) in targets.bounds() {
                self.lower(node, Lanes::load(simd, bound));
            }
        });
        targets.clear();
    }

    /// Fills each lane by a [`RoundSearch`]. Returns `false` if one of them gave up.
    fn run_in_rounds(&mut self, sources: &[u32], targets: &mut Targets<'_>) -> bool {
        self.clear();
        targets.span_two_arcs();
        let mut search = self.rounds.take().unwrap_or_else(|| RoundSearch::new(self.flags.len()));
        let has_ended = sources.iter().enumerate().all(|(lane, &source)| {
            search.run(source, targets, lane, |node, distance| {
                self.distances[node as usize].0[lane] = distance;
                self.touch(node);
            })
        });
        self.rounds = Some(search);
        has_ended
    }

    #[inline(never)]
    fn run_each_alone(&mut self, sources: &[u32], targets: &Targets<'_>) {
        for (lane, &source) in sources.iter().enumerate() {
            let (mut unsettled, radius) = (targets.count_in_lane(lane), targets.radius(lane));
            let LengthGraph { arcs, lengths, .. } = targets.graph;
            self.run_alone(arcs, lengths, source, lane, |node, distance| {
                let is_needed = unsettled > 0 && distance <= radius;
                unsettled -= usize::from(targets.is_in_lane(node, lane));
                is_needed
            });
        }
    }

    /// Forgets the last search.
    #[inline(always)]
    fn clear(&mut self) {
        let (distances, flags) = (&mut self.distances[..], &mut self.flags[..]);
        for &node in &self.reached[..std::mem::take(&mut self.reached_count)] {
            (distances[node as usize], flags[node as usize]) = (UNREACHED, 0);
        }
    }

    /// Records that a node has a distance, so that the next search clears it.
    #[inline(always)]
    fn touch(&mut self, node: u32) {
        self.reached[self.reached_count] = node;
        let flag = std::mem::replace(&mut self.flags[node as usize], REACHED);
        self.reached_count += usize::from(flag == 0);
    }

    /// Lowers a node's distances to these where they are less, and says whether any fell.
    #[inline(always)]
    pub(super) fn lower<S: Simd>(&mut self, node: u32, distances: Lanes<S>) -> bool {
        self.touch(node);
        distances.lower(&mut self.distances[node as usize], None)
    }

    /// Lowers a node's distances by way of each of its `incoming` arcs, and says whether any fell.
    #[inline(always)]
    pub(super) fn pull<S: Simd>(
        &mut self,
        simd: S,
        incoming: &Adjacency,
        lengths: &[f64],
        node: u32,
    ) -> bool {
        let (distances, mut least) = (&self.distances[..], Lanes::splat(simd, f64::INFINITY));
        for (&tail, &length) in incoming.neighbours(node).iter().zip(&lengths[incoming.range(node)])
        {
            least = least
                .min(Lanes::load(simd, &distances[tail as usize]) + Lanes::splat(simd, length));
        }
        self.lower(node, least)
    }

    /// Fills one lane by Dijkstra's search, for as long as `is_needed(node, distance)`.
    fn run_alone(
        &mut self,
        graph: &Adjacency,
        lengths: &[f64],
        source: u32,
        lane: usize,
        mut is_needed: impl FnMut(u32, f64) -> bool,
    ) {
        let mut single = self.single.take().unwrap_or_else(|| Dijkstra::new(graph.node_count()));
        single.run(graph, lengths, &[source], |node, distance| {
            let is_needed = is_needed(node, distance);
            if is_needed {
                self.distances[node as usize].0[lane] = distance;
                self.touch(node);
            }
            is_needed
        });
        self.single = Some(single);
    }

    /// Searches in all lanes at once. Returns `false` if it gave up.
    #[inline(always)]
    fn run_together<S: Simd>(
        &mut self,
        simd: S,
        graph: &Adjacency,
        lengths: &[f64],
        sources: &[u32],
        mut targets: Option<&mut Targets<'_>>,
    ) -> bool {
        self.clear();
        let distances = &mut self.distances[..];
        let (flags, reached) = (&mut self.flags[..distances.len()], &mut self.reached[..]);
        let [mut current, mut next, waiting] = self.queues.each_mut().map(Vec::as_mut_slice);
        for (lane, &source) in sources.iter().enumerate() {
            distances[source as usize].0[lane] = 0.0;
            (current[lane], reached[lane], flags[source as usize]) =
                (source, source, QUEUED | REACHED);
        }
        // The search continues only from distances below these.
        let mut limits = Lanes::load(simd, &UNREACHED);
        let (mut count, mut reached_count, mut waiting_count) = (sources.len(), sources.len(), 0);
        let (mut scans, mut arcs_since_limits) = (0, 0);
        while count > 0 && scans <= MAX_SCANS_PER_NODE * reached_count {
            let (mut next_count, waited) = (0, waiting_count);
            for &node in &current[..count] {
                flags[node as usize] = SCANNED | REACHED;
                let mut from = Lanes::load(simd, &distances[node as usize]);
                if let Some(targets) = &targets {
                    let mut useful = from.below(limits);
                    if useful != 0 && graph.degree(node) >= LEAST_CHECKED_DEGREE {
                        useful &= targets.beats_landmarks(node, from);
                        from = from.within(useful, Lanes::load(simd, &UNREACHED));
                    }
                    if useful == 0 {
                        continue;
                    }
                }
                arcs_since_limits += graph.degree(node);
                for (&target, &length) in
                    graph.neighbours(node).iter().zip(&lengths[graph.range(node)])
                {
                    let (through, held) =
                        (from + Lanes::splat(simd, length), &mut distances[target as usize]);
                    let flag = &mut flags[target as usize];
                    let improved = through.lower(held, targets.is_some().then_some(limits));
                    next[next_count] = target;
                    next_count += usize::from(improved & (*flag & QUEUED == 0));
                    if targets.is_some() {
                        // A node beyond the limits gets a distance too, but is not queued.
                        reached[reached_count] = target;
                        reached_count += usize::from(*flag == 0);
                    }
                    *flag |= u8::from(improved) | REACHED;
                }
            }
            scans += count;
            let is_unsplit = targets.is_some()
                && waiting_count == 0
                && next_count < LEAST_SPLIT_FRONT
                && scans < FEW_SCANS_PER_NODE * reached_count;
            count = if is_unsplit { std::mem::take(&mut next_count) } else { 0 };
            for index in 0..next_count {
                let (node, is_new) = (next[index], flags[next[index] as usize] & SCANNED == 0);
                (next[count], waiting[waiting_count]) = (node, node);
                (count, waiting_count) =
                    (count + usize::from(!is_new), waiting_count + usize::from(is_new));
            }
            if targets.is_none() {
                let new = &waiting[waited..waiting_count];
                reached[reached_count..][..new.len()].copy_from_slice(new);
                reached_count += new.len();
            }
            let releases = count == 0 && waiting_count > 0;
            // The limits are renewed only as often as the arcs that were followed can pay for.
            if let Some(targets) = &mut targets
                && (releases || is_unsplit)
                && arcs_since_limits >= targets.len() << usize::from(is_unsplit)
            {
                limits = targets.limits(simd, distances, reached_count);
                arcs_since_limits = 0;
            }
            if releases {
                self.keys.clear();
                for &node in &waiting[..waiting_count] {
                    self.keys.push(Lanes::load(simd, &distances[node as usize]).mean_below(limits));
                }
                // The oldest node is always released, so that none is looked at too often.
                let middle = self.keys[0].max(self.keys.iter().sum::<f64>() / waiting_count as f64);
                waiting_count = 0;
                for (index, &key) in self.keys.iter().enumerate() {
                    let (node, is_released) = (waiting[index], key <= middle);
                    (next[count], waiting[waiting_count]) = (node, node);
                    (count, waiting_count) = (
                        count + usize::from(is_released),
                        waiting_count + usize::from(!is_released),
                    );
                }
            }
            (current, next) = (next, current);
        }
        self.reached_count = reached_count;
        count == 0
    }

    /// Each node's distances, which are infinite where the last search did not reach.
    pub(crate) fn distances(&self) -> &[Stored] {
        &self.distances
    }

    pub(super) fn into_distances(self) -> Vec<Stored> {
        self.distances
    }

    /// Each source's Σ 1/d over the other nodes.
    pub(crate) fn reciprocal_sums(&self) -> [f64; LANES] {
        let mut sums = Stored([0.0; LANES]);
        dispatch!(self.level, simd => {
            let (zero, one) = (Lanes::splat(simd, 0.0), Lanes::splat(simd, 1.0));
            let mut sum = zero;
            for &node in self.reached() {
                let distance = Lanes::load(simd, &self.distances[node as usize]);
                sum = sum + (one / distance).within(zero.below(distance), zero);
            }
            sum.store(&mut sums);
        });
        sums.0
    }

    /// The nodes that any source reached.
    pub(crate) fn reached(&self) -> &[u32] {
        &self.reached[..self.reached_count]
    }
}
