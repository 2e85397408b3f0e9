//! Greedy merging of communities (Clauset, Newman and Moore, 2004).
//!
//! Two ideas make it fast without changing a bit of the gains, on which ties depend.
//!
//! - The heap has one entry for each community, not for each pair. A merge changes the gain of every
//!   pair at the merged community, so it visits them all anyway, finds the best on the way, and
//!   becomes their *owner*. A community's heap entry is the best pair that it owned when it was last
//!   scanned. If another community owns that pair by now, the entry is still an upper bound, so the
//!   community is scanned again only if the entry reaches the top of the heap.
//! - Leaves of one node that have the same strength are *twins*: their gains stay equal, and the one
//!   with the lowest index merges first. Only that one has a pair, and the next twin inherits its
//!   gain. A star therefore takes linear time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use petgraph::unionfind::UnionFind;

use super::null_model::{Objective, Share};
use super::quotient::Quotient;
use crate::graph::NONE;
use crate::{Progress, Result};

/// Two adjacent communities.
#[derive(Clone, Copy)]
struct Pair {
    /// The change in modularity if they merge.
    gain: f64,
    /// The community that answers for this pair in the heap; `NONE` once the pair no longer exists.
    owner: u32,
    /// The XOR of the two communities' indices, so that either gives the other.
    both: u32,
}

#[derive(Clone, Copy)]
struct Community {
    share: Share,
    /// Its highest node, which is NetworkX's name for it and so breaks ties.
    label: u32,
    /// During a merge, its pair with the community that is absorbed; otherwise `NONE`.
    pair_with_absorbed: u32,
}

/// An entry of the heap. The fields are compared in order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    /// The bits of the gain, which order as the gains do because none is negative.
    gain_bits: u64,
    labels: Reverse<[u32; 2]>,
    community: u32,
    pair: u32,
    /// Which scan of the community made this entry. Entries from earlier scans are out of date.
    scan: u32,
}

/// The best pair so far at one community: the largest gain, then the least label at the other end.
struct Best {
    gain: f64,
    label: u32,
    pair: u32,
}

impl Best {
    /// Any pair whose gain is not negative beats this.
    const NONE: Self = Self { gain: 0.0, label: NONE, pair: NONE };

    #[inline]
    fn offer(&mut self, gain: f64, label: u32, pair: u32) {
        if gain >= self.gain && (gain > self.gain || label < self.label) {
            *self = Self { gain, label, pair };
        }
    }
}

struct Merger {
    objective: Objective,
    pairs: Vec<Pair>,
    communities: Vec<Community>,
    /// Each community's pairs. Some may no longer exist.
    lists: Vec<Vec<u32>>,
    /// For a leaf, the twin with the next higher index, or `NONE`.
    next_twins: Vec<u32>,
    /// How often each community has been scanned.
    scans: Vec<u32>,
    heap: BinaryHeap<Candidate>,
}

/// Merges communities until every merge would lower modularity. Returns each node's community.
pub(super) fn merge(
    graph: Quotient,
    objective: Objective,
    progress: &Progress,
) -> Result<Vec<u32>> {
    let nodes = graph.node_count();
    let mut merger = Merger::new(graph, objective);
    (0..nodes as u32).for_each(|community| merger.scan(community));
    let mut sets = UnionFind::new(nodes);
    progress.for_each("greedy communities", nodes, |_| {
        if let Some(Pair { gain, owner, both }) = merger.best_pair() {
            let ends = [owner, both ^ owner];
            sets.union(ends[0], ends[1]);
            merger.add_next_twin(ends, gain);
            merger.join(ends);
        }
    })?;
    Ok(sets.into_labeling())
}

impl Merger {
    fn new(graph: Quotient, objective: Objective) -> Self {
        let nodes = graph.node_count();
        let community = |(label, &share)| Community { share, label, pair_with_absorbed: NONE };
        let mut merger = Self {
            objective,
            pairs: Vec::new(),
            communities: (0..).zip(&graph.shares).map(community).collect(),
            lists: (0..nodes as u32).map(|node| Vec::with_capacity(graph.degree(node))).collect(),
            next_twins: vec![NONE; nodes],
            scans: vec![0; nodes],
            heap: BinaryHeap::new(),
        };
        // A pair's first owner is its end of higher degree, so a leaf never owns one with a hub.
        let rank = |node: u32| (graph.degree(node), node);
        let mut leaves = Vec::new();
        for (node, &share) in (0..).zip(&graph.shares) {
            for (other, strength) in graph.neighbours(node).filter(|&(v, _)| rank(v) < rank(node)) {
                let gain = objective.gain(strength, share, graph.shares[other as usize]);
                if graph.degree(other) == 1 {
                    leaves.push((other, gain));
                } else {
                    merger.add_pair([node, other], gain);
                }
            }
            let twin_key = |&(leaf, gain): &(u32, f64)| {
                let Share { outgoing, incoming } = graph.shares[leaf as usize];
                [gain, outgoing, incoming].map(f64::to_bits)
            };
            leaves.sort_unstable_by_key(|entry| (twin_key(entry), entry.0));
            for twins in leaves.chunk_by(|a, b| twin_key(a) == twin_key(b)) {
                merger.add_pair([node, twins[0].0], twins[0].1);
                for [twin, next] in twins.array_windows() {
                    merger.next_twins[twin.0 as usize] = next.0;
                }
            }
            leaves.clear();
        }
        merger
    }

    fn add_pair(&mut self, [owner, other]: [u32; 2], gain: f64) {
        self.lists[owner as usize].push(self.pairs.len() as u32);
        self.lists[other as usize].push(self.pairs.len() as u32);
        self.pairs.push(Pair { gain, owner, both: owner ^ other });
    }

    /// If one of two communities about to merge is a leaf, gives its next twin a pair with the other.
    fn add_next_twin(&mut self, [u, v]: [u32; 2], gain: f64) {
        for (leaf, hub) in [(u, v), (v, u)] {
            let twin = std::mem::replace(&mut self.next_twins[leaf as usize], NONE);
            if twin != NONE {
                self.add_pair([hub, twin], gain);
            }
        }
    }

    /// The pair of largest gain, unless every gain is negative.
    fn best_pair(&mut self) -> Option<Pair> {
        loop {
            let Candidate { community, pair, scan, .. } = self.heap.pop()?;
            if scan == self.scans[community as usize] {
                let pair = self.pairs[pair as usize];
                if pair.owner == community {
                    return Some(pair);
                }
                self.scan(community);
            }
        }
    }

    /// Finds the best pair that a community owns, and drops those that no longer exist from its list.
    fn scan(&mut self, community: u32) {
        let mut best = Best::NONE;
        self.lists[community as usize].retain(|&index| {
            let Pair { gain, owner, both } = self.pairs[index as usize];
            if owner == community {
                best.offer(gain, self.communities[(both ^ community) as usize].label, index);
            }
            owner != NONE
        });
        self.replace_candidate(community, &best);
    }

    fn replace_candidate(&mut self, community: u32, best: &Best) {
        self.scans[community as usize] += 1;
        if best.pair != NONE {
            let own = self.communities[community as usize].label;
            self.heap.push(Candidate {
                gain_bits: best.gain.abs().to_bits(),
                labels: Reverse([own.min(best.label), own.max(best.label)]),
                community,
                pair: best.pair,
                scan: self.scans[community as usize],
            });
        }
    }

    /// Merges two communities. The one with the longer list of pairs absorbs the other.
    fn join(&mut self, mut ends: [u32; 2]) {
        ends.sort_by_key(|&end| self.lists[end as usize].len());
        let [absorbed, kept] = ends;
        let (objective, pairs, communities) =
            (self.objective, &mut self.pairs[..], &mut self.communities[..]);
        let [mut absorbed_list, mut list] =
            ends.map(|end| std::mem::take(&mut self.lists[end as usize]));
        let [absorbed_share, kept_share] = ends.map(|end| communities[end as usize].share);
        absorbed_list.retain(|&index| {
            let pair = &mut pairs[index as usize];
            if pair.both == absorbed ^ kept {
                pair.owner = NONE;
            } else if pair.owner != NONE {
                communities[(pair.both ^ absorbed) as usize].pair_with_absorbed = index;
            }
            pair.owner != NONE
        });

        // First the neighbours of the kept community, some of which touch the absorbed one too.
        let mut best = Best::NONE;
        list.retain(|&index| {
            let Pair { mut gain, owner, both } = pairs[index as usize];
            if owner == NONE {
                return false;
            }
            let other = &mut communities[(both ^ kept) as usize];
            if other.pair_with_absorbed == NONE {
                gain -= objective.expected(absorbed_share, other.share);
            } else {
                let parallel = std::mem::replace(&mut other.pair_with_absorbed, NONE);
                pairs[parallel as usize].owner = NONE;
                gain += pairs[parallel as usize].gain;
            }
            pairs[index as usize] = Pair { gain, owner: kept, both };
            best.offer(gain, other.label, index);
            true
        });
        // Then those that touch only the absorbed community.
        for index in absorbed_list {
            let pair = &mut pairs[index as usize];
            if pair.owner != NONE {
                let other = &mut communities[(pair.both ^ absorbed) as usize];
                other.pair_with_absorbed = NONE;
                let gain = pair.gain - objective.expected(kept_share, other.share);
                *pair = Pair { gain, owner: kept, both: pair.both ^ absorbed ^ kept };
                best.offer(gain, other.label, index);
                list.push(index);
            }
        }

        let absorbed_label = communities[absorbed as usize].label;
        let merged = &mut communities[kept as usize];
        merged.label = merged.label.max(absorbed_label);
        merged.share += absorbed_share;
        self.lists[kept as usize] = list;
        self.scans[absorbed as usize] += 1;
        self.replace_candidate(kept, &best);
    }
}
