//! One-hop rows of a single word, kept in an array with an entry for every node.
//!
//! Most neighbour lists are short, and a loop over one ends unpredictably. So lists are read in
//! pieces of a fixed length, and all of an owner's lists are marked, and later cleared, in one loop.

use crate::graph::Adjacency;

/// Lists are copied in pieces of this many nodes, which fill a cache line.
const COPIED: usize = 16;
/// A union reads this many nodes of a list at a time.
const READ: usize = 4;

pub(super) struct NarrowRows {
    rows: Vec<u64>,
    /// The first `count` of these are the listed nodes, and the column that each is adjacent to.
    nodes: Vec<u32>,
    columns: Vec<u8>,
    count: usize,
}

impl NarrowRows {
    pub(super) fn new(nodes: usize) -> Self {
        Self { rows: vec![0; nodes], nodes: Vec::new(), columns: Vec::new(), count: 0 }
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        let rows = &mut self.rows[..];
        self.nodes[..std::mem::take(&mut self.count)]
            .iter()
            .for_each(|&node| rows[node as usize] = 0);
    }

    /// Lists the nodes that are adjacent to a column's `node`. Their rows change at [`Self::mark`].
    #[inline(always)]
    pub(super) fn list(&mut self, lists: &Adjacency, node: u32, column: usize) {
        let (arcs, start) = (lists.range(node), self.count);
        self.count += arcs.len();
        if self.nodes.len() < self.count + COPIED {
            self.nodes.resize(2 * (self.count + COPIED), 0);
            self.columns.resize(2 * (self.count + COPIED), 0);
        }
        // What a piece holds beyond the list is overwritten by the next list.
        match lists.all_arcs().0[arcs.start..].first_chunk::<COPIED>() {
            Some(piece) if arcs.len() <= COPIED => {
                self.nodes[start..][..COPIED].copy_from_slice(piece);
                self.columns[start..][..COPIED].fill(column as u8);
            }
            _ => {
                self.nodes[start..self.count].copy_from_slice(lists.neighbours(node));
                self.columns[start..self.count].fill(column as u8);
            }
        }
    }

    #[inline(always)]
    pub(super) fn mark(&mut self) {
        let rows = &mut self.rows[..];
        for (&node, &column) in self.nodes[..self.count].iter().zip(&self.columns) {
            rows[node as usize] |= 1 << (column % 64);
        }
    }

    #[inline(always)]
    pub(super) fn of(&self, node: u32) -> u64 {
        self.rows[node as usize]
    }

    /// The union of some nodes' rows.
    #[inline(always)]
    pub(super) fn union(&self, nodes: &[u32]) -> u64 {
        let (rows, Some(last)) = (&self.rows[..], nodes.len().checked_sub(1)) else { return 0 };
        let (pieces, _) = nodes[..last].as_chunks::<READ>();
        // The last piece repeats the last node as often as it needs to.
        let rest: [u32; READ] =
            std::array::from_fn(|index| nodes[last.min(READ * pieces.len() + index)]);
        let of_piece =
            |piece: &[u32; READ]| piece.iter().fold(0, |sum, &node| sum | rows[node as usize]);
        pieces.iter().fold(of_piece(&rest), |sum, piece| sum | of_piece(piece))
    }
}
