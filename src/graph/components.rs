//! Connected components by union-find.

/// Disjoint sets of nodes.
#[derive(Clone, Debug)]
pub(crate) struct DisjointSets {
    parents: Vec<u32>,
    count: usize,
}

impl DisjointSets {
    pub(crate) fn new(nodes: usize) -> Self {
        Self { parents: (0..nodes as u32).collect(), count: nodes }
    }

    /// The least node of a node's set.
    #[inline]
    pub(crate) fn find(&mut self, mut node: u32) -> u32 {
        while self.parents[node as usize] != node {
            let grandparent = self.parents[self.parents[node as usize] as usize];
            self.parents[node as usize] = grandparent;
            node = grandparent;
        }
        node
    }

    /// Joins the sets of an edge's ends, and says whether they were apart.
    #[inline]
    pub(crate) fn join(&mut self, [u, v]: [u32; 2]) -> bool {
        let (a, b) = (self.find(u), self.find(v));
        self.parents[a.max(b) as usize] = a.min(b);
        self.count -= usize::from(a != b);
        a != b
    }

    /// Each node's set, named by its least node.
    pub(crate) fn into_labels(mut self) -> Vec<u32> {
        (0..self.parents.len() as u32).map(|node| self.find(node)).collect()
    }

    pub(crate) fn count(&self) -> usize {
        self.count
    }
}
