//! The breadth-first searches that count the nodes within a few hops of a source.

use std::ops::Range;

use crate::graph::Adjacency;

/// What is counted.
#[derive(Clone, Copy)]
pub(super) struct Walks<'a> {
    /// The arcs that a walk may follow.
    pub(super) lists: &'a Adjacency,
    /// Each edge's strength, in units of the median.
    pub(super) strengths: Option<&'a [f64]>,
    /// The most hops in a walk.
    pub(super) length: usize,
}

impl Walks<'_> {
    /// The least that a node adds to a count.
    pub(super) fn least_strength(&self) -> f64 {
        // Positive floats sort as their bits do, and integers compare faster.
        let least = self.strengths.unwrap_or_default().iter().map(|s| s.to_bits()).min();
        least.map_or(1.0, f64::from_bits)
    }

    fn strength(&self, edge: u32) -> f64 {
        self.strengths.map_or(1.0, |strengths| strengths[edge as usize])
    }
}

/// The result of a search that may stop at a hub.
pub(super) struct Found<'a> {
    pub(super) count: f64,
    /// Empty unless the search stopped at a hub. Then it holds the nodes as far from the source as
    /// that hub, and the count is too low.
    pub(super) unfinished: &'a [u32],
    /// How far from the source those nodes are.
    pub(super) hops: usize,
}

impl Found<'_> {
    pub(super) fn finished(count: f64) -> Self {
        Self { count, unfinished: &[], hops: 0 }
    }
}

/// The search without strengths. It needs only a bit for each node, which stays in the cache.
pub(super) struct Bitset {
    seen: Vec<u64>,
    queue: Vec<u32>,
}

impl Bitset {
    pub(super) fn new(nodes: usize) -> Self {
        Self { seen: vec![0; nodes.div_ceil(64)], queue: Vec::new() }
    }

    /// Counts until there are `enough` nodes, or until a node has more than `most_degree` arcs.
    #[inline]
    pub(super) fn count(
        &mut self,
        Walks { lists, length, .. }: Walks<'_>,
        source: u32,
        enough: f64,
        most_degree: usize,
    ) -> Found<'_> {
        let is_enough = |count: usize| count as u32 as f64 >= enough;
        let (seen, queue) = (&mut self.seen[..], &mut self.queue);
        queue.drain(..).for_each(|node| seen[node as usize / 64] = 0);
        seen[source as usize / 64] = 1 << (source % 64);
        queue.push(source);
        let mut level = 0..1;
        for hops in 0..length {
            match queue[level.clone()].iter().map(|&node| lists.degree(node)).max() {
                None => break,
                Some(degree) if is_enough(degree + 1) => return Found::finished(enough),
                Some(degree) if degree > most_degree => {
                    return Found { count: 0.0, unfinished: &queue[level], hops };
                }
                Some(_) => {}
            }
            for index in level.clone() {
                for &next in lists.neighbours(queue[index]) {
                    let (word, bit) = (&mut seen[next as usize / 64], 1 << (next % 64));
                    if *word & bit == 0 {
                        *word |= bit;
                        queue.push(next);
                    }
                }
                if is_enough(queue.len()) {
                    return Found::finished(queue.len() as f64);
                }
            }
            level = level.end..queue.len();
        }
        Found::finished(queue.len() as f64)
    }
}

/// How a search reached a node.
#[derive(Clone, Copy)]
struct Visit {
    hops: usize,
    /// What the node adds to the count: the strength of its strongest edge from the hop before.
    adds: f64,
}

const UNVISITED: Visit = Visit { hops: usize::MAX, adds: 0.0 };

/// The nodes that a search has reached, with what each adds to the count.
pub(super) struct Ball {
    visits: Vec<Visit>,
    /// The reached nodes, nearest first.
    queue: Vec<u32>,
    /// The sum of what they add.
    total: f64,
}

impl Ball {
    pub(super) fn new(nodes: usize) -> Self {
        Self { visits: vec![UNVISITED; nodes], queue: Vec::new(), total: 0.0 }
    }

    /// Forgets the last search, and returns the first level of the new one.
    #[inline]
    fn start(&mut self, sources: &[u32], visit: Visit) -> Range<usize> {
        self.queue.drain(..).for_each(|node| self.visits[node as usize] = UNVISITED);
        sources.iter().for_each(|&source| self.visits[source as usize] = visit);
        self.queue.extend(sources);
        self.total = visit.adds * sources.len() as f64;
        0..sources.len()
    }

    /// Records that an edge of some strength reaches `node` at `hops` from the source.
    #[inline(always)]
    fn reach(&mut self, node: u32, hops: usize, strength: f64) {
        let visit = &mut self.visits[node as usize];
        if visit.hops == UNVISITED.hops {
            *visit = Visit { hops, adds: strength };
            self.queue.push(node);
            self.total += strength;
        } else if visit.hops == hops && strength > visit.adds {
            self.total += strength - std::mem::replace(&mut visit.adds, strength);
        }
    }

    /// Counts until the total is `enough`, or until a node has more than `most_degree` arcs.
    #[inline]
    pub(super) fn count(
        &mut self,
        walks: Walks<'_>,
        source: u32,
        enough: f64,
        most_degree: usize,
    ) -> Found<'_> {
        let mut level = self.start(&[source], Visit { hops: 0, adds: 1.0 });
        for hops in 0..walks.length {
            for index in level.clone() {
                let node = self.queue[index];
                // A hub's first few arcs are read only if they are likely to be enough.
                let is_hub = walks.lists.degree(node) > most_degree;
                let is_hopeless = is_hub && enough > most_degree as f64;
                for (next, edge) in
                    walks.lists.arcs(node).take(if is_hopeless { 0 } else { most_degree })
                {
                    self.reach(next, hops + 1, walks.strength(edge));
                    if self.total >= enough {
                        return Found::finished(self.total);
                    }
                }
                if is_hub {
                    return Found { count: self.total, unfinished: &self.queue[level], hops };
                }
            }
            level = level.end..self.queue.len();
            if level.is_empty() {
                break;
            }
        }
        Found::finished(self.total)
    }

    /// Finds what any source reaches through `hubs`, if they lie `first_hop` hops from it. Gives up,
    /// and returns `false`, rather than read more than `budget` arcs.
    pub(super) fn grow_from_hubs(
        &mut self,
        walks: Walks<'_>,
        hubs: &[u32],
        first_hop: usize,
        mut budget: usize,
    ) -> bool {
        let mut level = self.start(hubs, Visit { hops: first_hop, adds: 0.0 });
        for hops in first_hop..walks.length {
            for index in level.clone() {
                let node = self.queue[index];
                let Some(left) = budget.checked_sub(walks.lists.degree(node)) else { return false };
                budget = left;
                for (next, edge) in walks.lists.arcs(node) {
                    self.reach(next, hops + 1, walks.strength(edge));
                }
            }
            level = level.end..self.queue.len();
            if level.is_empty() {
                break;
            }
        }
        true
    }

    /// Counts for a source whose hubs have been searched from in `shared`. The search does not go
    /// on from a node that the hubs reach as soon, since `shared` holds all that lies beyond it.
    pub(super) fn count_beside(
        &mut self,
        shared: &Self,
        walks: Walks<'_>,
        source: u32,
        enough: f64,
    ) -> f64 {
        self.start(&[source], Visit { hops: 0, adds: 1.0 });
        // What the nodes in the queue add in the end, and what they added to the shared total.
        let (mut own, mut replaced, mut index) = (0.0, 0.0, 0);
        while let Some(&node) = self.queue.get(index) {
            index += 1;
            let (visit, by_hubs) = (self.visits[node as usize], shared.visits[node as usize]);
            if visit.hops > by_hubs.hops {
                continue;
            }
            replaced += by_hubs.adds;
            if visit.hops == by_hubs.hops {
                own += visit.adds.max(by_hubs.adds);
                continue;
            }
            own += visit.adds;
            if own >= enough {
                return own;
            }
            if visit.hops < walks.length {
                for (next, edge) in walks.lists.arcs(node) {
                    self.reach(next, visit.hops + 1, walks.strength(edge));
                }
            }
        }
        own + (shared.total - replaced).max(0.0)
    }
}
