//! An order of the nodes in which close ones sit together.
//!
//! Searches that start from close sources cross the graph nearly in step, so a batch of them can
//! share one pass over each frontier. In a bipartite graph, such as a grid, sources of one colour reach
//! a node only after an even or only after an odd number of hops, so a batch can keep to one colour.

use crate::graph::{Adjacency, Csr, EdgeList, NONE, gather};

/// Searches remember how far they got in the list of a node with more neighbours than this. For a
/// shorter list that saves too little. The value was set by judgement.
const HUB_DEGREE: usize = 256;

/// A node's colour is 1 or 2 in a bipartite component, and otherwise none, until it is ordered.
const UNCOLOURED: u8 = 0;
const ORDERED: u8 = 3;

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

/// The same graph without its loops, with its nodes numbered breadth first and its edges as they were.
pub(crate) fn breadth_first(csr: &Csr) -> Csr {
    let nodes = csr.node_count();
    let (mut indices, mut queue, mut count, mut next) =
        (vec![NONE; nodes], vec![0; nodes + 1], 0, 0);
    for root in 0..nodes as u32 {
        let mut list = |nodes: &[u32], queue: &mut [u32]| {
            for &node in nodes {
                let index = &mut indices[node as usize];
                (queue[count as usize], *index) = (node, count.min(*index));
                count += u32::from(*index == count);
            }
            count
        };
        let mut end = list(&[root], &mut queue);
        while next < end {
            let node = queue[next as usize];
            csr.directions().for_each(|arcs| end = list(arcs.neighbours(node), &mut queue));
            next += 1;
        }
    }
    let ends = csr.ends.iter().map(|ends| ends.map(|end| indices[end as usize])).collect();
    let weights = csr.weights().unwrap_or_default().to_vec();
    Csr::from_simple(EdgeList { directed: csr.is_directed(), nodes, ends, kind: csr.kind, weights })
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
    let (mut component_starts, mut are_bipartite) = (vec![0], true);
    let mut search = Search {
        graph: symmetric,
        marks: vec![NONE; nodes],
        round: 0,
        queue: vec![0; nodes + 1],
        colours: vec![UNCOLOURED; nodes],
        skipped: vec![0; nodes],
        order: vec![0; nodes + 1],
        ordered: 0,
    };
    let mut component = Vec::new();
    for root in 0..nodes as u32 {
        if search.colours[root as usize] == ORDERED || symmetric.degree(root) == 0 {
            continue;
        }
        let count = search.run::<false>(root, nodes + 1);
        search.queue[..count].clone_into(&mut component);
        let is_bipartite =
            bipartite == Bipartite::Separate && colour(symmetric, &component, &mut search.colours);
        are_bipartite &= is_bipartite;
        if !is_bipartite {
            component.iter().for_each(|&node| search.colours[node as usize] = UNCOLOURED);
        }
        // From the rim inwards, so that no ball is made of stragglers left far apart.
        for &seed in component.iter().rev() {
            if search.colours[seed as usize] != ORDERED {
                search.run::<true>(seed, (search.ordered + 1).next_multiple_of(size));
            }
        }
        component_starts.push(search.ordered);
    }
    search.order.truncate(search.ordered);
    Clusters { order: search.order, component_starts, is_bipartite: are_bipartite }
}

/// Breadth-first search whose marks need no clearing.
struct Search<'a> {
    graph: &'a Adjacency,
    marks: Vec<u32>,
    round: u32,
    queue: Vec<u32>,
    colours: Vec<u8>,
    /// How many of a hub's first neighbours are ordered. Every ball through it would pass them again.
    skipped: Vec<u32>,
    /// The first `ordered` of these are the nodes that have been given to a ball.
    order: Vec<u32>,
    ordered: usize,
}

impl Search<'_> {
    /// Lists the nodes around `root` in the queue, and counts them. If it `ORDERS`, it also orders those
    /// of the root's colour, and stops once `goal` nodes are ordered.
    fn run<const ORDERS: bool>(&mut self, root: u32, goal: usize) -> usize {
        self.round += 1;
        let (marks, queue, colours) =
            (&mut self.marks[..], &mut self.queue[..], &mut self.colours[..]);
        let (order, mut ordered, wanted) =
            (&mut self.order[..], self.ordered, colours[root as usize]);
        let (mut candidates, mut next, mut count) = (std::slice::from_ref(&root), 0, 0);
        loop {
            // This loop has no branch that depends on which nodes are new.
            for &node in candidates {
                queue[count] = node;
                count += usize::from(
                    std::mem::replace(&mut marks[node as usize], self.round) != self.round,
                );
                if ORDERS {
                    let colour = &mut colours[node as usize];
                    order[ordered] = node;
                    ordered += usize::from(*colour == wanted);
                    *colour = std::hint::select_unpredictable(*colour == wanted, ORDERED, *colour);
                    if ordered == goal {
                        break;
                    }
                }
            }
            if ordered == goal || next == count {
                self.ordered = ordered;
                return count;
            }
            let node = queue[next];
            (candidates, next) = (self.graph.neighbours(node), next + 1);
            if candidates.len() > HUB_DEGREE {
                let skipped = &mut self.skipped[node as usize];
                let rest = candidates[*skipped as usize..].iter();
                *skipped +=
                    rest.take_while(|&&next| colours[next as usize] == ORDERED).count() as u32;
                candidates = &candidates[*skipped as usize..];
            }
        }
    }
}
