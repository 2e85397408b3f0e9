//! Lists the shortest paths of up to four batches of sources in a graph without lengths, by one
//! breadth-first search for them all. Neither inner loop has a branch that depends on the graph.
//!
//! Sources share an arc's entry only if they arrive there in the same step. A source that lies
//! farther from most nodes therefore starts earlier, which saves about a third of the entries.

use super::paths::{PathArc, Paths, lengthen};
use super::remoteness::Remoteness;
use crate::graph::Adjacency;
use crate::search::{LANES, Mask};

/// The most sources in one search, so that a set of them fits one word.
pub(super) const SOURCES: usize = u64::BITS as usize;
const BATCHES: usize = SOURCES / LANES;

/// The nodes of a frontier are taken in blocks of this many, so that a block's arcs stay in the
/// cache between the two loops over them. Much smaller blocks would spend their time on
/// starting those loops; the value is a round number between the two.
const NODES_PER_BLOCK: usize = 128;

/// An arc by which some sources first reach a node. It is packed into one word, so that the loop
/// over a node's arcs makes one store for each.
#[derive(Clone, Copy, Default)]
struct FoundArc(u64);

impl FoundArc {
    /// `arc` indexes the graph's arcs, and `tail` the nodes of the current block.
    #[inline(always)]
    fn new(arc: usize, tail: usize) -> Self {
        Self((tail as u64) << 32 | arc as u64)
    }

    /// The next arc of the same tail.
    #[inline(always)]
    fn next(self) -> Self {
        Self(self.0 + 1)
    }

    #[inline(always)]
    fn arc(self) -> usize {
        self.0 as u32 as usize
    }

    #[inline(always)]
    fn tail(self) -> usize {
        (self.0 >> 32) as usize
    }
}

/// The arcs of one batch, which are the first `count`.
#[derive(Default)]
struct ArcList {
    arcs: Vec<PathArc>,
    count: usize,
}

/// One thread's search.
pub(super) struct HopSearch {
    /// For each node, the sources that have reached it, and those that reach it in the next step.
    seen: Vec<u64>,
    arriving: Vec<u64>,
    /// The nodes that sources reach in this step, with those sources.
    frontier: Vec<(u32, u64)>,
    /// The first `next_count` of these are the nodes with arriving sources.
    next: Vec<u32>,
    next_count: usize,
    /// The first `reached_count` of these are the nodes that any source has reached.
    reached: Vec<u32>,
    reached_count: usize,
    found: Vec<FoundArc>,
    lists: [ArcList; BATCHES],
}

impl HopSearch {
    pub(super) fn new(nodes: usize) -> Self {
        Self {
            seen: vec![0; nodes],
            arriving: vec![0; nodes],
            frontier: Vec::new(),
            next: vec![0; nodes + 1],
            next_count: 0,
            reached: vec![0; nodes + 1],
            reached_count: 0,
            found: Vec::new(),
            lists: Default::default(),
        }
    }

    /// Lists the paths of up to [`SOURCES`] distinct sources.
    pub(super) fn list(
        &mut self,
        graph: &Adjacency,
        sources: &[u32],
        remoteness: Option<&Remoteness>,
    ) {
        self.reached[..self.reached_count].iter().for_each(|&node| self.seen[node as usize] = 0);
        self.reached_count = 0;
        let mut lists = std::mem::take(&mut self.lists);
        lists.iter_mut().for_each(|list| list.count = 0);
        let mut waiting: Vec<(i32, usize)> = match remoteness {
            Some(remoteness) => remoteness.starts(sources).zip(0..).collect(),
            None => (0..sources.len()).map(|lane| (0, lane)).collect(),
        };
        waiting.sort_unstable_by(|a, b| b.cmp(a));
        while let Some(&(mut step, _)) = waiting.last() {
            loop {
                while let Some((_, lane)) = waiting.pop_if(|&mut (start, _)| start == step) {
                    self.start(sources[lane], lane);
                }
                if !self.advance() {
                    break;
                }
                match sources.len() {
                    ..=LANES => self.follow_arcs::<1>(graph, std::array::from_mut(&mut lists[0])),
                    _ => self.follow_arcs(graph, &mut lists),
                }
                step += 1;
            }
        }
        self.lists = lists;
        // Passes over the reached nodes are quicker in the order of memory.
        if self.reached_count > self.seen.len() / 2 {
            let nodes = (0..).zip(&self.seen).filter(|&(_, &seen)| seen != 0);
            self.reached.iter_mut().zip(nodes).for_each(|(entry, (node, _))| *entry = node);
        }
    }

    /// The paths of one batch of the last search's sources.
    pub(super) fn paths(&self, batch: usize) -> Paths<'_> {
        let ArcList { arcs, count } = &self.lists[batch];
        Paths { arcs: &arcs[..*count], reached: &self.reached[..self.reached_count] }
    }

    /// Calls `visit(node, distance, how many of the sources lie at that distance from it)`, and lists
    /// no paths.
    pub(super) fn measure(
        mut self,
        graph: &Adjacency,
        sources: impl Iterator<Item = u32>,
        mut visit: impl FnMut(u32, u32, u32),
    ) {
        sources.enumerate().for_each(|(lane, source)| self.start(source, lane));
        let mut distance = 0;
        while self.advance() {
            self.frontier.iter().for_each(|&(node, set)| visit(node, distance, set.count_ones()));
            self.follow_arcs(graph, &mut []);
            distance += 1;
        }
    }

    /// Lets a source start in the next step.
    fn start(&mut self, source: u32, lane: usize) {
        self.next[self.next_count] = source;
        self.next_count += usize::from(self.arriving[source as usize] == 0);
        self.arriving[source as usize] |= 1 << lane;
    }

    /// Makes the nodes with arriving sources the frontier, and says whether there are any.
    fn advance(&mut self) -> bool {
        let Self { seen, arriving, frontier, next, reached, .. } = self;
        let (seen, reached, mut count) = (&mut seen[..], &mut reached[..], self.reached_count);
        frontier.clear();
        frontier.extend(next[..std::mem::take(&mut self.next_count)].iter().map(|&node| {
            let sources = std::mem::take(&mut arriving[node as usize]);
            reached[count] = node;
            count += usize::from(seen[node as usize] == 0);
            seen[node as usize] |= sources;
            (node, sources)
        }));
        self.reached_count = count;
        !frontier.is_empty()
    }

    /// Follows the frontier's arcs to the nodes that its sources have not seen, and adds those arcs
    /// to the lists of the first `N` batches.
    fn follow_arcs<const N: usize>(&mut self, graph: &Adjacency, lists: &mut [ArcList; N]) {
        let (arriving, next, mut next_count) = (&mut self.arriving[..], &mut self.next[..], 0);
        let ((heads, edges), seen) = (graph.all_arcs(), &self.seen[..arriving.len()]);
        for block in self.frontier.chunks(NODES_PER_BLOCK) {
            let found = find_arcs(graph, block, seen, &mut self.found);
            let mut counts = lists.each_ref().map(|list| list.count);
            let arcs = lists.each_mut().map(|ArcList { arcs, count }| {
                lengthen(arcs, *count + found.len());
                &mut arcs[..]
            });
            for found in found {
                let (head, edge) = (heads[found.arc()], edges[found.arc()]);
                let (tail, sources) = block[found.tail()];
                let sources = sources & !seen[head as usize];
                for batch in 0..N {
                    let mask = (sources >> (LANES * batch)) as Mask;
                    arcs[batch][counts[batch]] = PathArc { ends: [tail, head], edge, mask };
                    counts[batch] += usize::from(mask != 0);
                }
                next[next_count] = head;
                next_count += usize::from(arriving[head as usize] == 0);
                arriving[head as usize] |= sources;
            }
            lists.iter_mut().zip(counts).for_each(|(list, count)| list.count = count);
        }
        self.next_count = next_count;
    }
}

/// The arcs by which the sources at some nodes first reach another node. `found` is a buffer.
fn find_arcs<'a>(
    graph: &Adjacency,
    block: &[(u32, u64)],
    seen: &[u64],
    found: &'a mut Vec<FoundArc>,
) -> &'a [FoundArc] {
    lengthen(found, block.iter().map(|&(node, _)| graph.degree(node)).sum());
    let (found, mut count) = (&mut found[..], 0);
    for (index, &(tail, sources)) in block.iter().enumerate() {
        let mut arc = FoundArc::new(graph.range(tail).start, index);
        for &head in graph.neighbours(tail) {
            found[count] = arc;
            (arc, count) = (arc.next(), count + usize::from(sources & !seen[head as usize] != 0));
        }
    }
    &found[..count]
}
