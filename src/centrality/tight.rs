//! The shortest-path arcs of a batch of sources with lengths, from one search for them all.
//!
//! Far from close sources, all their paths run the same way. So nodes take turns by their mean
//! distance, and most are visited once, for all sources. A source that runs against that order
//! catches up before the others go on.

use super::counts::LANES;
use super::paths::{Mask, PathArc, Paths, Visit, make_room};
use crate::graph::{Adjacency, LaneSearch, SEARCH_LANES};

const _: () = assert!(LANES == SEARCH_LANES);

/// How far apart, relatively, rounding can put two equal sums of these many terms: each addition
/// loses up to half an ulp, and the terms together a little more to decimals and reciprocals.
#[inline(always)]
pub(super) fn slack(hops: u32, other_hops: u32) -> f64 {
    (f64::from(hops) + f64::from(other_hops) + 2.0) * f64::EPSILON
}

#[inline(always)]
fn lanes_where(test: impl Fn(usize) -> bool) -> Mask {
    let mut mask = 0;
    (0..LANES).for_each(|lane| mask |= Mask::from(test(lane)) << lane);
    mask
}

#[derive(Clone, Copy, Default)]
struct Node {
    turn: u32,
    /// The sources with a tight arc into it, and those with several.
    entered: Mask,
    tied: Mask,
    /// The sources all of whose arcs into it are listed, and that have not visited it yet.
    ready: Mask,
    /// Its own tight arcs.
    arcs: [u32; 2],
}

pub(super) struct TightArcs {
    search: LaneSearch,
    nodes: Vec<Node>,
    arcs: Vec<PathArc>,
    /// By node, for each source, the arcs into it that are not listed yet. Only ties need it.
    waiting: Vec<[u32; LANES]>,
    /// The nodes by turn, each below the bits of its mean distance.
    order: Vec<u64>,
    /// A bit for each turn whose node has ready sources.
    due: Vec<u64>,
}

impl TightArcs {
    pub(super) fn new(nodes: usize) -> Self {
        Self {
            search: LaneSearch::new(nodes),
            nodes: vec![Node::default(); nodes],
            arcs: Vec::new(),
            waiting: Vec::new(),
            order: Vec::new(),
            due: Vec::new(),
        }
    }

    /// Lists the sources' paths, and returns the sources that it left out: those with an arc that
    /// only its paths' numbers of hops can decide, or whose length vanishes in the sum.
    #[inline(always)]
    pub(super) fn list(
        &mut self,
        graph: &Adjacency,
        lengths: &[f64],
        sources: &[u32],
        paths: &mut Paths,
    ) -> Mask {
        self.search.run(graph, lengths, sources, &[f64::INFINITY; LANES]);
        let doubtful = self.find(graph, lengths);
        self.take_turns();
        let mut any_tied = 0;
        self.search.reached().iter().for_each(|&node| any_tied |= self.nodes[node as usize].tied);
        if any_tied & !doubtful != 0 {
            self.count_waiting();
        }
        for (lane, &source) in sources.iter().enumerate() {
            let node = &mut self.nodes[source as usize];
            node.ready = (1 << lane) & !doubtful;
            self.due[node.turn as usize / 64] |= 1 << (node.turn % 64);
        }
        self.visit_in_turn(paths);
        doubtful
    }

    /// Finds each node's tight arcs, and returns the doubtful sources.
    #[inline(always)]
    fn find(&mut self, graph: &Adjacency, lengths: &[f64]) -> Mask {
        let (distances, reached) = (self.search.distances(), self.search.reached());
        let (surely, at_most) = (slack(1, 1), slack(reached.len() as u32, reached.len() as u32));
        make_room(&mut self.arcs, graph.arc_count());
        let (nodes, arcs) = (&mut self.nodes[..], &mut self.arcs[..]);
        reached.iter().for_each(|&node| nodes[node as usize] = Node::default());
        let (mut count, mut doubtful) = (0, 0);
        for &tail in reached {
            let (from, first) = (&distances[tail as usize].0, count);
            for ((head, edge), &length) in graph.arcs(tail).zip(&lengths[graph.range(tail)]) {
                let to = &distances[head as usize].0;
                // An unreached tail gives infinity or NaN here, and fails.
                let excess = |lane: usize| from[lane] + length - to[lane];
                let mask = lanes_where(|lane| excess(lane) < to[lane] * at_most);
                let sure = lanes_where(|i| (excess(i) <= to[i] * surely) & (from[i] < to[i]));
                doubtful |= mask & !sure;
                arcs[count] = PathArc { head, edge, mask };
                count += usize::from(mask != 0);
            }
            nodes[tail as usize].arcs = [first as u32, count as u32];
        }
        for arc in &arcs[..count] {
            let head = &mut nodes[arc.head as usize];
            head.tied |= head.entered & arc.mask;
            head.entered |= arc.mask;
        }
        doubtful
    }

    #[inline(always)]
    fn take_turns(&mut self) {
        let (distances, reached) = (self.search.distances(), self.search.reached());
        self.order.clear();
        for &node in reached {
            let mut sums =
                distances[node as usize].0.map(|d| if d < f64::INFINITY { d } else { 0.0 });
            let finite = lanes_where(|lane| distances[node as usize].0[lane] < f64::INFINITY);
            for half in [8, 4, 2, 1] {
                (0..half).for_each(|lane| sums[lane] += sums[lane + half]);
            }
            let mean = sums[0] / f64::from(finite.count_ones());
            self.order.push(mean.to_bits() << 1 & !u64::from(u32::MAX) | u64::from(node));
        }
        self.order.sort_unstable();
        (0..).zip(&self.order).for_each(|(turn, &key)| self.nodes[key as u32 as usize].turn = turn);
        self.due.resize(reached.len().div_ceil(64), 0);
    }

    #[inline(always)]
    fn count_waiting(&mut self) {
        self.waiting.resize(self.nodes.len(), [0; LANES]);
        let reached = self.search.reached();
        reached.iter().for_each(|&node| self.waiting[node as usize] = [0; LANES]);
        let count = reached.last().map_or(0, |&last| self.nodes[last as usize].arcs[1]);
        for arc in &self.arcs[..count as usize] {
            let waiting = &mut self.waiting[arc.head as usize];
            (0..LANES).for_each(|lane| waiting[lane] += u32::from(arc.mask) >> lane & 1);
        }
    }

    /// Visits the node of the earliest turn that has ready sources, until none has.
    #[inline(always)]
    fn visit_in_turn(&mut self, paths: &mut Paths) {
        let (nodes, due) = (&mut self.nodes[..], &mut self.due[..]);
        let (mut word, mut visit_count, mut arc_count) = (0, 0, 0);
        while let Some(&bits) = due.get(word) {
            if bits == 0 {
                word += 1;
                continue;
            }
            due[word] &= bits - 1;
            let node = self.order[64 * word + bits.trailing_zeros() as usize] as u32;
            let (mask, [first, end]) =
                (std::mem::take(&mut nodes[node as usize].ready), nodes[node as usize].arcs);
            make_room(&mut paths.arcs, arc_count + (end - first) as usize);
            let (listed, start) = (&mut paths.arcs[..], arc_count);
            for arc in &self.arcs[first as usize..end as usize] {
                listed[arc_count] = PathArc { mask: arc.mask & mask, ..*arc };
                arc_count += usize::from(arc.mask & mask != 0);
            }
            for arc in &listed[start..arc_count] {
                let (head, mut ready) = (&mut nodes[arc.head as usize], arc.mask);
                if head.tied & arc.mask != 0 {
                    let (waiting, tied) =
                        (&mut self.waiting[arc.head as usize], head.tied & arc.mask);
                    (0..LANES).for_each(|lane| waiting[lane] -= u32::from(tied) >> lane & 1);
                    ready &= !tied | lanes_where(|lane| waiting[lane] == 0);
                }
                head.ready |= ready;
                due[head.turn as usize / 64] |= u64::from(ready != 0) << (head.turn % 64);
                word = word.min(head.turn as usize / 64);
            }
            make_room(&mut paths.visits, visit_count + 1);
            paths.visits[visit_count] = Visit { node, mask, arcs_end: arc_count };
            visit_count += 1;
        }
        paths.visit_count = visit_count;
    }
}
