//! Neighbour lists in flat arrays.

use std::ops::Range;

/// For each node, its neighbours and the edges that lead to them, in the order of the edges.
#[derive(Clone, Debug)]
pub(crate) struct Adjacency {
    offsets: Vec<u32>,
    targets: Vec<u32>,
    edges: Vec<u32>,
}

impl Adjacency {
    /// Lists each edge at its source.
    pub(crate) fn outgoing(nodes: usize, ends: &[[u32; 2]]) -> Self {
        Self::from_arcs(nodes, (0..).zip(ends).map(|(edge, &[u, v])| [(u, v, edge)]))
    }

    /// Lists each edge at its target.
    pub(crate) fn incoming(nodes: usize, ends: &[[u32; 2]]) -> Self {
        Self::from_arcs(nodes, (0..).zip(ends).map(|(edge, &[u, v])| [(v, u, edge)]))
    }

    /// Lists each edge at both ends.
    pub(crate) fn symmetric(nodes: usize, ends: &[[u32; 2]]) -> Self {
        Self::from_arcs(nodes, (0..).zip(ends).map(|(edge, &[u, v])| [(u, v, edge), (v, u, edge)]))
    }

    /// The same arcs, each listed at its other end.
    pub(crate) fn reversed(&self) -> Self {
        let from = |node| self.arcs(node).map(move |(other, edge)| [(other, node, edge)]);
        Self::from_arcs(self.node_count(), (0..self.node_count() as u32).flat_map(from))
    }

    /// A stable counting sort of `(node, neighbour, edge)` triples, given `K` at a time.
    pub(crate) fn from_arcs<const K: usize>(
        nodes: usize,
        arcs: impl Iterator<Item = [(u32, u32, u32); K]> + Clone,
    ) -> Self {
        // A node is counted at index node + 2, and its write cursor is at node + 1. Once its arcs are
        // written, that cursor has become the next node's offset, so no second array is needed.
        // The loops are nested because flattening the groups made conversion take half as long again.
        let mut offsets = vec![0u32; nodes + 2];
        for group in arcs.clone() {
            for (node, ..) in group {
                offsets[node as usize + 2] += 1;
            }
        }
        let mut total = 0;
        for offset in &mut offsets {
            total += *offset;
            *offset = total;
        }
        let (mut targets, mut edges) = (vec![0; total as usize], vec![0; total as usize]);
        for group in arcs {
            for (node, target, edge) in group {
                let index = offsets[node as usize + 1];
                offsets[node as usize + 1] = index + 1;
                (targets[index as usize], edges[index as usize]) = (target, edge);
            }
        }
        offsets.pop();
        Self { offsets, targets, edges }
    }

    #[inline]
    pub(crate) fn node_count(&self) -> usize {
        self.offsets.len() - 1
    }

    #[inline]
    pub(crate) fn arc_count(&self) -> usize {
        self.targets.len()
    }

    /// Where a node's arcs lie in arrays made by [`Self::per_arc`].
    #[inline]
    pub(crate) fn range(&self, node: u32) -> Range<usize> {
        self.offsets[node as usize] as usize..self.offsets[node as usize + 1] as usize
    }

    #[inline]
    pub(crate) fn degree(&self, node: u32) -> usize {
        (self.offsets[node as usize + 1] - self.offsets[node as usize]) as usize
    }

    #[inline]
    pub(crate) fn neighbours(&self, node: u32) -> &[u32] {
        &self.targets[self.range(node)]
    }

    #[inline]
    pub(crate) fn edges(&self, node: u32) -> &[u32] {
        &self.edges[self.range(node)]
    }

    /// A node's `(neighbour, edge)` pairs.
    #[inline]
    pub(crate) fn arcs(&self, node: u32) -> impl Iterator<Item = (u32, u32)> + Clone + '_ {
        self.neighbours(node).iter().copied().zip(self.edges(node).iter().copied())
    }

    /// Every arc's neighbour and edge, at the indices that [`Self::range`] gives.
    #[inline]
    pub(crate) fn all_arcs(&self) -> (&[u32], &[u32]) {
        (&self.targets, &self.edges[..self.targets.len()])
    }

    /// Lays out one value per edge in arc order, so that a search reads them in sequence.
    pub(crate) fn per_arc(&self, per_edge: &[f64]) -> Vec<f64> {
        gather(per_edge, &self.edges)
    }
}

/// The values at the given indices.
pub(crate) fn gather(values: &[f64], indices: &[u32]) -> Vec<f64> {
    indices.iter().map(|&index| values[index as usize]).collect()
}
