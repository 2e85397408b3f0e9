//! Splits an undirected graph at its cut vertices (Sarıyüce et al., 2013).
//!
//! A *block* is a maximal part that no single node's removal disconnects. A shortest path between two
//! nodes of a block stays in it, and every other node reaches the block through one of its nodes. So
//! each block can be searched alone, with a copy of each cut vertex that stands for all behind it.

use crate::Result;
use crate::graph::{Csr, EdgeList, NONE};

/// A graph whose components are another's blocks. Its edges keep their indices.
pub(super) struct Blocks {
    pub(super) csr: Csr,
    /// For each node, the node that it copies. The original nodes come first, and copy themselves.
    pub(super) originals: Vec<u32>,
    /// For each node, how many nodes reach its block through it, itself included.
    pub(super) sizes: Vec<f64>,
}

/// A node on the path of the depth-first search.
struct Frame {
    node: u32,
    /// How many of its arcs have been followed.
    followed: usize,
    /// The earliest rank that an edge from its subtree reaches, and the nodes of that subtree.
    lowest: u32,
    subtree: f64,
    /// Where the edge into it lies among the edges that have no block yet.
    first_edge: usize,
}

impl Blocks {
    /// Finds the blocks by Hopcroft and Tarjan's search. A node stays in the block by which the search
    /// reaches it, and gets a copy in each block that hangs from it.
    pub(super) fn new(csr: &Csr) -> Result<Self> {
        csr.check_memory("betweenness", [200, 100])?;
        let (graph, nodes) = (&csr.outgoing, csr.node_count());
        let (mut originals, mut sizes): (Vec<u32>, _) =
            ((0..nodes as u32).collect(), vec![1.0; nodes]);
        let (mut ends, mut ranks, mut rank) = (csr.ends.clone(), vec![NONE; nodes], 0);
        let (mut path, mut edges) = (Vec::new(), Vec::new());
        for root in 0..nodes as u32 {
            if ranks[root as usize] != NONE {
                continue;
            }
            let (first_copy, mut entered) = (sizes.len(), Some(root));
            loop {
                if let Some(node) = entered.take() {
                    let first_edge = edges.len().saturating_sub(1);
                    path.push(Frame { node, followed: 0, lowest: rank, subtree: 1.0, first_edge });
                    (ranks[node as usize], rank) = (rank, rank + 1);
                }
                let Some(frame) = path.last_mut() else { break };
                if let Some(&next) = graph.neighbours(frame.node).get(frame.followed) {
                    let (edge, seen) =
                        (graph.edges(frame.node)[frame.followed], ranks[next as usize]);
                    (frame.followed, frame.lowest) = (frame.followed + 1, frame.lowest.min(seen));
                    // An edge to the parent is listed twice, which does no harm.
                    edges.extend(
                        (seen == NONE || seen < ranks[frame.node as usize]).then_some(edge),
                    );
                    entered = (seen == NONE).then_some(next);
                } else if let [.., parent, child] = &mut path[..] {
                    (parent.lowest, parent.subtree) =
                        (parent.lowest.min(child.lowest), parent.subtree + child.subtree);
                    if child.lowest >= ranks[parent.node as usize] {
                        for edge in edges.drain(child.first_edge..) {
                            let copy =
                                |end| if end == parent.node { sizes.len() as u32 } else { end };
                            ends[edge as usize] = csr.ends[edge as usize].map(copy);
                        }
                        sizes[parent.node as usize] += child.subtree;
                        // The copy stands for all but the subtree. The component's size is added below.
                        sizes.push(-child.subtree);
                        originals.push(parent.node);
                    }
                    path.pop();
                } else {
                    path.pop();
                }
            }
            let component = sizes[root as usize];
            sizes[first_copy..].iter_mut().for_each(|size| *size += component);
        }
        let (nodes, weights) = (sizes.len(), csr.weights().unwrap_or_default().to_vec());
        let csr =
            Csr::from_simple(EdgeList { directed: false, nodes, ends, kind: csr.kind, weights });
        Ok(Self { csr, originals, sizes })
    }
}
