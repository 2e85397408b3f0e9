//! Lists the shortest paths of a batch of sources in a graph with lengths.
//!
//! An arc is *tight* for a source if it lies on one of its shortest paths. Far from a batch of close
//! sources, all their paths run the same way. So the nodes are visited in the order of their mean
//! distance, and most are visited once, for all the sources. When a source's paths run against that
//! order, the visits go back for it before they go on.

use fearless_simd::{Level, Simd, dispatch};

use super::paths::{PathArc, Paths, lengthen};
use crate::graph::Adjacency;
use crate::search::{Dijkstra, LANES, LaneSearch, Lanes, Mask, Stored};

/// The relative difference that rounding can make between two equal path lengths with these numbers
/// of hops. Each addition loses up to half an ulp, and the lengths themselves lose a little more when
/// they are read from decimals or inverted.
#[inline(always)]
fn rounding_error(hops: u32, other_hops: u32) -> f64 {
    (f64::from(hops) + f64::from(other_hops) + 2.0) * f64::EPSILON
}

#[derive(Clone, Copy, Default)]
struct Node {
    /// Its position in the order of mean distance.
    rank: u32,
    /// The sources that have a tight arc into it, and those that have several.
    entered: Mask,
    tied: Mask,
    /// The sources whose tight arcs into it are all listed, and that have not visited it yet.
    ready: Mask,
    /// Where its outgoing tight arcs start and end in [`BatchSearch::arcs`].
    arcs: [u32; 2],
}

/// A node below the leading bits of its mean distance, so that one integer sort orders the nodes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct ByDistance(u64);

impl ByDistance {
    #[inline(always)]
    fn new(distance: f64, node: u32) -> Self {
        Self(distance.to_bits() << 1 & !u64::from(u32::MAX) | u64::from(node))
    }

    #[inline(always)]
    fn node(self) -> u32 {
        self.0 as u32
    }
}

/// One thread's search from a batch of sources.
pub(super) struct BatchSearch {
    search: LaneSearch,
    nodes: Vec<Node>,
    /// The arcs that are tight for any source.
    arcs: Vec<PathArc>,
    /// The same arcs as they are visited. The first `listed_count` belong to the last search.
    listed: Vec<PathArc>,
    listed_count: usize,
    /// For each node and source, how many tight arcs into the node are not listed yet. It is kept
    /// only where paths tie.
    waiting: Vec<Stored>,
    /// The nodes, sorted by their mean distance from the sources.
    order: Vec<ByDistance>,
    /// One bit for each rank, which is set if that node has ready sources.
    due: Vec<u64>,
}

impl BatchSearch {
    pub(super) fn new(nodes: usize) -> Self {
        Self {
            search: LaneSearch::new(nodes),
            nodes: vec![Node::default(); nodes],
            arcs: Vec::new(),
            listed: Vec::new(),
            listed_count: 0,
            waiting: Vec::new(),
            order: Vec::new(),
            due: Vec::new(),
        }
    }

    /// Lists the sources' paths, and returns the sources that need a [`SingleSearch`] instead. Such a
    /// source has an arc whose length vanishes in a sum, or which is so nearly tight that only the
    /// paths' numbers of hops can decide.
    pub(super) fn list(&mut self, graph: &Adjacency, lengths: &[f64], sources: &[u32]) -> Mask {
        self.search.run(graph, lengths, sources);
        let level = Level::new();
        let doubtful = dispatch!(level, simd => self.find_tight_arcs(simd, graph, lengths));
        dispatch!(level, simd => self.rank_nodes(simd));
        let mut any_tied = 0;
        self.search.reached().iter().for_each(|&node| any_tied |= self.nodes[node as usize].tied);
        if any_tied & !doubtful != 0 {
            dispatch!(level, simd => self.count_waiting(simd));
        }
        for (lane, &source) in sources.iter().enumerate() {
            let node = &mut self.nodes[source as usize];
            node.ready = (1 << lane) & !doubtful;
            self.due[node.rank as usize / 64] |= 1 << (node.rank % 64);
        }
        dispatch!(level, simd => self.visit_by_rank(simd));
        doubtful
    }

    pub(super) fn paths(&self) -> Paths<'_> {
        Paths { arcs: &self.listed[..self.listed_count], reached: self.search.reached() }
    }

    /// Finds each node's tight arcs, and returns the sources for which one is in doubt.
    #[inline(always)]
    fn find_tight_arcs<S: Simd>(&mut self, simd: S, graph: &Adjacency, lengths: &[f64]) -> Mask {
        let (distances, reached) = (self.search.distances(), self.search.reached());
        let least_error = Lanes::splat(simd, rounding_error(1, 1));
        let greatest_error =
            Lanes::splat(simd, rounding_error(reached.len() as u32, reached.len() as u32));
        lengthen(&mut self.arcs, graph.arc_count());
        let (nodes, arcs) = (&mut self.nodes[..], &mut self.arcs[..]);
        reached.iter().for_each(|&node| nodes[node as usize] = Node::default());
        let (mut count, mut doubtful) = (0, 0);
        for &tail in reached {
            let (from, first) = (Lanes::load(simd, &distances[tail as usize]), count);
            for ((head, edge), &length) in graph.arcs(tail).zip(&lengths[graph.range(tail)]) {
                let to = Lanes::load(simd, &distances[head as usize]);
                // A tail that a source has not reached gives infinity or NaN, so its arc is not tight.
                let excess = from + Lanes::splat(simd, length) - to;
                let mask = excess.below(to * greatest_error);
                doubtful |= mask & !(excess.at_most(to * least_error) & from.below(to));
                arcs[count] = PathArc { ends: [tail, head], edge, mask };
                count += usize::from(mask != 0);
            }
            nodes[tail as usize].arcs = [first as u32, count as u32];
        }
        for arc in &arcs[..count] {
            let head = &mut nodes[arc.head()];
            head.tied |= head.entered & arc.mask;
            head.entered |= arc.mask;
        }
        doubtful
    }

    #[inline(always)]
    fn rank_nodes<S: Simd>(&mut self, simd: S) {
        let (distances, reached) = (self.search.distances(), self.search.reached());
        self.order.clear();
        for &node in reached {
            let mean = Lanes::load(simd, &distances[node as usize]).finite_mean();
            self.order.push(ByDistance::new(mean, node));
        }
        self.order.sort_unstable();
        (0..).zip(&self.order).for_each(|(rank, key)| self.nodes[key.node() as usize].rank = rank);
        self.due.resize(reached.len().div_ceil(64), 0);
    }

    #[inline(always)]
    fn count_waiting<S: Simd>(&mut self, simd: S) {
        self.waiting.resize(self.nodes.len(), Stored([0.0; LANES]));
        let reached = self.search.reached();
        reached.iter().for_each(|&node| self.waiting[node as usize] = Stored([0.0; LANES]));
        let count = reached.last().map_or(0, |&last| self.nodes[last as usize].arcs[1]);
        for arc in &self.arcs[..count as usize] {
            let waiting = &mut self.waiting[arc.head()];
            let old = Lanes::load(simd, waiting);
            (old + Lanes::splat(simd, 1.0)).within(arc.mask, old).store(waiting);
        }
    }

    /// Visits the node of lowest rank that has ready sources, until no node has any.
    #[inline(always)]
    fn visit_by_rank<S: Simd>(&mut self, simd: S) {
        let (nodes, due) = (&mut self.nodes[..], &mut self.due[..]);
        let (mut word, mut arc_count) = (0, 0);
        while let Some(&bits) = due.get(word) {
            if bits == 0 {
                word += 1;
                continue;
            }
            due[word] &= bits - 1;
            let node = self.order[64 * word + bits.trailing_zeros() as usize].node();
            let (mask, [first, end]) =
                (std::mem::take(&mut nodes[node as usize].ready), nodes[node as usize].arcs);
            lengthen(&mut self.listed, arc_count + (end - first) as usize);
            let (listed, start) = (&mut self.listed[..], arc_count);
            for arc in &self.arcs[first as usize..end as usize] {
                listed[arc_count] = PathArc { mask: arc.mask & mask, ..*arc };
                arc_count += usize::from(arc.mask & mask != 0);
            }
            for arc in &listed[start..arc_count] {
                let (head, mut ready) = (&mut nodes[arc.head()], arc.mask);
                if head.tied & arc.mask != 0 {
                    let (waiting, tied) = (&mut self.waiting[arc.head()], head.tied & arc.mask);
                    let (old, one) = (Lanes::load(simd, waiting), Lanes::splat(simd, 1.0));
                    (old - one).within(tied, old).store(waiting);
                    ready &= !tied | old.at_most(one);
                }
                head.ready |= ready;
                due[head.rank as usize / 64] |= u64::from(ready != 0) << (head.rank % 64);
                word = word.min(head.rank as usize / 64);
            }
        }
        self.listed_count = arc_count;
    }
}

/// One thread's search from a single source, which counts hops and so can decide every tie.
pub(super) struct SingleSearch {
    search: Dijkstra,
    /// The nodes in the order in which the search settled them, and each node's position there.
    settled: Vec<u32>,
    ranks: Vec<u32>,
    arcs: Vec<PathArc>,
}

impl SingleSearch {
    pub(super) fn new(nodes: usize) -> Self {
        let (search, ranks) = (Dijkstra::new(nodes), vec![0; nodes]);
        Self { search, settled: Vec::new(), ranks, arcs: Vec::new() }
    }

    pub(super) fn list(&mut self, graph: &Adjacency, lengths: &[f64], source: u32) -> Paths<'_> {
        let Self { search, settled, ranks, arcs } = self;
        settled.clear();
        arcs.clear();
        search.run(graph, lengths, &[source], |node, _| {
            ranks[node as usize] = settled.len() as u32;
            settled.push(node);
            true
        });
        let (distances, hops) = (search.distances(), search.hops());
        // No path has more hops than there are nodes, which rules out most arcs without reading `hops`.
        let loosest = 1.0 + rounding_error(settled.len() as u32, settled.len() as u32);
        for (rank, &tail) in (0..).zip(&*settled) {
            for ((head, edge), length) in graph.arcs(tail).zip(&lengths[graph.range(tail)]) {
                let (through, shortest) =
                    (distances[tail as usize] + length, distances[head as usize]);
                if through <= shortest * loosest {
                    let error = rounding_error(hops[tail as usize] + 1, hops[head as usize]);
                    if ranks[head as usize] > rank && through - shortest <= shortest * error {
                        arcs.push(PathArc { ends: [tail, head], edge, mask: 1 });
                    }
                }
            }
        }
        Paths { arcs, reached: settled }
    }
}
