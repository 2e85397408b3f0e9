//! An order of the nodes in which close ones sit together.
//!
//! Searches that start from close sources cross the graph nearly in step, so a batch of them can
//! share one pass over each frontier. In a bipartite graph, such as a grid, sources of one colour reach
//! a node only after an even or only after an odd number of hops, so a batch can keep to one colour.

use crate::graph::{Adjacency, Csr, NONE, gather};

/// Searches remember how far they got in the list of a node with more neighbours than this. For a
/// shorter list that saves too little. The value was set by judgement.
const HUB_DEGREE: usize = 256;

/// A graph renumbered component by component, and within each, ball by ball. Nodes with no edge
/// are left out.
pub(crate) struct Clustered {
    /// Outgoing arcs. Edges are numbered in the order of their sources.
    pub(crate) graph: Adjacency,
    /// The nodes' and the edges' old numbers.
    pub(crate) nodes: Vec<u32>,
    pub(crate) edges: Vec<u32>,
    /// The first node and the first edge of each component, and last, the counts.
    pub(crate) component_starts: Vec<(usize, usize)>,
    /// The lengths in arc order, or `None` if they are all equal, so that hops can stand for them.
    pub(crate) lengths: Option<Vec<f64>>,
    /// Whether the graph has no lengths and is bipartite, so that each ball keeps to one colour.
    pub(crate) is_bipartite: bool,
}

impl Clustered {
    /// Renumbers the nodes that `keep` accepts, so that each aligned run of `ball` is close together.
    pub(crate) fn new(csr: &Csr, ball: usize, keep: impl Fn(u32) -> bool) -> Self {
        let (lengths, mut ends) = (csr.unequal_lengths(), csr.ends.clone());
        ends.retain(|&[u, v]| keep(u) && keep(v));
        let is_changed = csr.is_directed() || ends.len() < csr.edge_count();
        let symmetric = is_changed.then(|| Adjacency::symmetric(csr.node_count(), &ends));
        let bipartite = if lengths.is_some() { Bipartite::Mix } else { Bipartite::Separate };
        let Clusters { order: nodes, component_starts: starts, is_bipartite } =
            cluster_nodes(symmetric.as_ref().unwrap_or(&csr.outgoing), ball, bipartite);
        drop(symmetric);
        let mut new_indices = vec![NONE; csr.node_count()];
        (0..).zip(&nodes).for_each(|(index, &node)| new_indices[node as usize] = index);

        let (mut edges, mut first_edges) =
            (Vec::with_capacity(ends.len()), Vec::with_capacity(nodes.len() + 1));
        ends.clear();
        first_edges.push(0);
        for (from, &node) in (0..).zip(&nodes) {
            for (to, edge) in
                csr.outgoing.arcs(node).map(|(other, edge)| (new_indices[other as usize], edge))
            {
                if to != NONE && (csr.is_directed() || from < to) {
                    ends.push([from, to]);
                    edges.push(edge);
                }
            }
            first_edges.push(ends.len());
        }
        let list = if csr.is_directed() { Adjacency::outgoing } else { Adjacency::symmetric };
        let graph = list(nodes.len(), &ends);
        let lengths = lengths.map(|lengths| graph.per_arc(&gather(&lengths, &edges)));
        let component_starts = starts.into_iter().map(|node| (node, first_edges[node])).collect();
        Self { graph, nodes, edges, component_starts, lengths, is_bipartite }
    }
}

/// Whether a ball may hold both colours of a bipartite component.
#[derive(PartialEq)]
pub(crate) enum Bipartite {
    Mix,
    Separate,
}

/// Gives the nodes of a component, listed breadth first, the colours 1 and 2 so that neighbours differ.
/// Returns `false` if that cannot be done.
fn colour(graph: &Adjacency, component: &[u32], colours: &mut [u8]) -> bool {
    colours[component[0] as usize] = 1;
    component.iter().all(|&node| {
        let own = colours[node as usize];
        graph
            .neighbours(node)
            .iter()
            .all(|&next| std::mem::replace(&mut colours[next as usize], 3 - own) != own)
    })
}

pub(crate) struct Clusters {
    /// The nodes that have edges.
    pub(crate) order: Vec<u32>,
    /// Where each component starts in that list, and last, its length.
    component_starts: Vec<usize>,
    /// Whether the colours of every component were kept apart.
    is_bipartite: bool,
}

/// Orders the nodes so that each aligned run of `size` is a ball of close nodes.
pub(crate) fn cluster_nodes(symmetric: &Adjacency, size: usize, bipartite: Bipartite) -> Clusters {
    let nodes = symmetric.node_count();
    let mut order = Vec::with_capacity(nodes);
    let (mut component_starts, mut are_bipartite) = (vec![0], true);

    let mut search = Search {
        marks: vec![NONE; nodes],
        round: 0,
        ordered: vec![false; nodes],
        skipped: vec![0; nodes],
    };
    let (mut component, mut ball, mut colours) = (Vec::new(), Vec::new(), vec![0; nodes]);
    for root in 0..nodes as u32 {
        if search.ordered[root as usize] || symmetric.degree(root) == 0 {
            continue;
        }
        search.run(symmetric, root, &mut component, |_, _| true);
        let is_bipartite =
            bipartite == Bipartite::Separate && colour(symmetric, &component, &mut colours);
        are_bipartite &= is_bipartite;
        // From the rim inwards, so that no ball is made of stragglers left far apart.
        for &seed in component.iter().rev() {
            if !search.ordered[seed as usize] {
                search.run(symmetric, seed, &mut ball, |node, ordered| {
                    let has_other_colour =
                        is_bipartite && colours[node as usize] != colours[seed as usize];
                    if has_other_colour || std::mem::replace(ordered, true) {
                        return true;
                    }
                    order.push(node);
                    order.len() % size != 0
                });
            }
        }
        component_starts.push(order.len());
    }
    Clusters { order, component_starts, is_bipartite: are_bipartite }
}

/// Breadth-first search whose marks need no clearing.
struct Search {
    marks: Vec<u32>,
    round: u32,
    ordered: Vec<bool>,
    /// How many of a hub's first neighbours are ordered. Every ball through it would pass them again.
    skipped: Vec<u32>,
}

impl Search {
    /// Lists nodes in `queue` for as long as `visit(node, whether it is ordered)` wants more.
    fn run(
        &mut self,
        graph: &Adjacency,
        root: u32,
        queue: &mut Vec<u32>,
        mut visit: impl FnMut(u32, &mut bool) -> bool,
    ) {
        self.round += 1;
        queue.clear();
        let mut candidates = std::slice::from_ref(&root);
        for next in 0.. {
            for &node in candidates {
                if std::mem::replace(&mut self.marks[node as usize], self.round) != self.round {
                    queue.push(node);
                    if !visit(node, &mut self.ordered[node as usize]) {
                        return;
                    }
                }
            }
            let Some(&node) = queue.get(next) else { return };
            candidates = graph.neighbours(node);
            if candidates.len() > HUB_DEGREE {
                let skipped = &mut self.skipped[node as usize];
                *skipped += candidates[*skipped as usize..]
                    .iter()
                    .take_while(|&&next| self.ordered[next as usize])
                    .count() as u32;
                candidates = &candidates[*skipped as usize..];
            }
        }
    }
}
