//! Takes the nodes of low degree out of a graph, and keeps the distances between the others.
//!
//! When a node goes, each pair of its neighbours gets an edge as long as the way through it (Geisberger,
//! Sanders, Schultes and Delling, 2008). Trees, chains and small cliques vanish, and a social or
//! citation network shrinks to a *core* of about a tenth of its nodes.

use std::collections::VecDeque;

use foldhash::HashMap;

use crate::WeightKind;
use crate::graph::{Csr, EdgeList, NONE};

/// Nodes go in rounds, each of which takes those of up to one of these degrees. Higher ones add many
/// edges, and made the cores of real networks little smaller.
const DEGREES: [usize; 4] = [2, 4, 8, 12];

/// The degree of a node that has been removed.
const REMOVED: usize = usize::MAX;

/// An edge as one of its ends sees it. A direction with no arc has an infinite length.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub(super) other: u32,
    /// The lengths to the other end, and back.
    pub(super) lengths: [f64; 2],
}

/// A graph's core, and the nodes that were taken out to leave it.
pub(crate) struct Contraction {
    /// Each node's rank. The core's nodes come first, and then the removed ones, from the last.
    pub(super) ranks: Vec<u32>,
    /// The edges that each removed node had when it went.
    pub(super) links: Vec<(u32, Link)>,
}

/// Half of an edge, in its node's linked list. Its other half has the index with the last bit changed.
struct HalfEdge {
    other: u32,
    next: u32,
    length: f64,
}

/// A graph to which edges can be added. The edges of a removed node stay listed.
struct Shrinking {
    halves: Vec<HalfEdge>,
    firsts: Vec<u32>,
    /// For each adjacent pair, the lesser first, the index of the lesser's half.
    indices: HashMap<(u32, u32), u32>,
    /// Each node's number of neighbours, or [`REMOVED`] once it is removed.
    degrees: Vec<usize>,
    /// The edges between the nodes that are left.
    edge_count: usize,
}

impl Shrinking {
    /// Joins two nodes with these lengths from `u` and from `v`, unless they have shorter ones.
    fn join(&mut self, [u, v]: [u32; 2], lengths: [f64; 2]) {
        let Self { halves, firsts, indices, degrees, edge_count } = self;
        let lesser = *indices.entry((u.min(v), u.max(v))).or_insert_with(|| {
            for [node, other] in [[u.min(v), u.max(v)], [u.max(v), u.min(v)]] {
                let next = std::mem::replace(&mut firsts[node as usize], halves.len() as u32);
                halves.push(HalfEdge { other, next, length: f64::INFINITY });
                degrees[node as usize] += 1;
            }
            *edge_count += 1;
            halves.len() as u32 - 2
        });
        for (side, length) in [u > v, u < v].into_iter().zip(lengths) {
            let half = &mut halves[lesser as usize + usize::from(side)];
            half.length = half.length.min(length);
        }
    }

    /// A node's edges to the nodes that are left.
    fn links(&self, node: u32) -> impl Iterator<Item = Link> {
        let listed = |&index: &u32| index != NONE;
        let first = Some(self.firsts[node as usize]).filter(listed);
        std::iter::successors(first, move |&index| {
            Some(self.halves[index as usize].next).filter(listed)
        })
        .map(|index| {
            let [own, back] = [index, index ^ 1].map(|index| &self.halves[index as usize]);
            Link { other: own.other, lengths: [own.length, back.length] }
        })
        .filter(|link| self.degrees[link.other as usize] != REMOVED)
    }

    /// Removes the nodes of up to this degree, and those whose degree then falls to it. It stops once
    /// there are more than `most_edges`.
    fn remove_nodes(
        &mut self,
        degree: usize,
        most_edges: usize,
        mut on_removal: impl FnMut(u32, &[Link]),
    ) {
        let nodes = 0..self.degrees.len() as u32;
        let mut queue: VecDeque<u32> =
            nodes.filter(|&v| self.degrees[v as usize] <= degree).collect();
        let mut links = Vec::new();
        while let Some(node) = queue.pop_front().filter(|_| self.edge_count <= most_edges) {
            if self.degrees[node as usize] > degree {
                continue;
            }
            links.clear();
            links.extend(self.links(node));
            self.degrees[node as usize] = REMOVED;
            ways_through(&links).for_each(|(ends, lengths)| self.join(ends, lengths));
            for &Link { other, .. } in &links {
                self.degrees[other as usize] -= 1;
                queue.extend((self.degrees[other as usize] == degree).then_some(other));
            }
            self.edge_count -= links.len();
            on_removal(node, &links);
        }
    }
}

/// For a node with these links, each pair of neighbours that a path through it joins, with the lengths.
fn ways_through(links: &[Link]) -> impl Iterator<Item = ([u32; 2], [f64; 2])> {
    let pairs = (0..).zip(links).flat_map(|(index, a)| links[..index].iter().map(move |b| (a, b)));
    pairs
        .map(|(a, b)| {
            ([a.other, b.other], [a.lengths[1] + b.lengths[0], b.lengths[1] + a.lengths[0]])
        })
        .filter(|(_, [there, back])| there.min(*back) < f64::INFINITY)
}

impl Contraction {
    /// Contracts a graph with these lengths of its edges, and also returns the core, whose nodes are
    /// their ranks. They keep the given `order`, which lists every node that has an edge. It gives up
    /// if the core has more than `most_nodes`.
    pub(crate) fn new(
        csr: &Csr,
        lengths: &[f64],
        order: &[u32],
        most_nodes: usize,
    ) -> Option<(Self, Csr)> {
        let (nodes, directed) = (csr.node_count(), csr.is_directed());
        let mut graph = Shrinking {
            halves: Vec::with_capacity(4 * lengths.len()),
            firsts: vec![NONE; nodes],
            indices: HashMap::with_capacity_and_hasher(2 * lengths.len(), Default::default()),
            degrees: vec![0; nodes],
            edge_count: 0,
        };
        for (&ends, &length) in csr.ends.iter().zip(lengths) {
            graph.join(ends, [length, if directed { f64::INFINITY } else { length }]);
        }
        let (mut removed, mut links) = (Vec::new(), Vec::new());
        for degree in DEGREES {
            graph.remove_nodes(degree, csr.edge_count(), |node, own| {
                removed.push(node);
                links.extend(own.iter().map(|&link| (node, link)));
            });
        }
        let kept: Vec<u32> =
            order.iter().copied().filter(|&node| graph.degrees[node as usize] != REMOVED).collect();
        if kept.len() > most_nodes {
            return None;
        }
        let mut ranks = vec![0; nodes];
        for (rank, &node) in (0..).zip(kept.iter().chain(removed.iter().rev())) {
            ranks[node as usize] = rank;
        }

        let kind = Some(WeightKind::Length);
        let mut core = EdgeList { directed, nodes: kept.len(), kind, ..EdgeList::default() };
        for &node in &kept {
            for Link { other, lengths: [length, _] } in graph.links(node) {
                if length < f64::INFINITY && (directed || node < other) {
                    core.ends.push([node, other].map(|end| ranks[end as usize]));
                    core.weights.push(length);
                }
            }
        }
        Some((Self { ranks, links }, Csr::from_simple(core)))
    }
}
