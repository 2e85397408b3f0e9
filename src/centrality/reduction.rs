//! Reduces a graph to the core that has to be searched, and expands the core's sums to the whole graph.
//!
//! Every path out of a pendant tree passes the tree's root, so the root can stand for all the tree's
//! sources and targets. The betweenness of a tree's edge needs no search: it is the sources on one
//! side times the targets on the other.

use super::blocks::Blocks;
use super::core_graph::{Core, SQUARES_SCALE, Scored, Sums};
use super::twins::Twins;
use crate::Result;
use crate::graph::{Csr, gather};
use crate::search::{Clustered, LANES, Leaf, remove_pendant_trees};

/// A graph is split into blocks if it has this many pairs of nodes outside its pendant trees for each
/// edge. Splitting then takes at most about a tenth as long as searching the whole would.
const PAIRS_PER_SPLIT_EDGE: u64 = 200;

/// A graph's core, and what was taken away to leave it.
pub(super) struct Reduction {
    pub(super) core: Core,
    /// The graph that the other fields refer to, if it is not the given one.
    blocks: Option<Blocks>,
    /// The nodes of the pendant trees, in the order of their removal.
    leaves: Vec<Leaf>,
    is_pendant: Vec<bool>,
    twins: Option<Twins>,
    /// For each node, the sources in its subtree that reach it, and the targets there that it reaches.
    /// A node is in its own subtree.
    sources: Vec<f64>,
    targets: Vec<f64>,
}

/// The sums over ordered pairs for each scored edge or node of the whole graph.
pub(super) struct Expanded {
    pub(super) values: Vec<f64>,
    /// The sums of the squares of the sources' contributions; empty unless the sources are a sample.
    pub(super) squares: Vec<f64>,
}

impl Expanded {
    /// Adds the same `contribution` to one edge or node from each of so many `sources`.
    fn add(&mut self, index: usize, sources: f64, contribution: f64) {
        self.values[index] += sources * contribution;
        if let Some(squares) = self.squares.get_mut(index) {
            *squares += sources * contribution * contribution;
        }
    }
}

impl Reduction {
    /// The sources are the nodes marked in `sample`, or all nodes.
    pub(super) fn new(csr: &Csr, scored: Scored, sample: Option<&[bool]>) -> Result<Self> {
        csr.check_memory("betweenness", [80, 60])?;
        let mut leaves = Vec::new();
        let mut is_pendant = remove_pendant_trees(csr, |leaf| leaves.push(leaf));
        let pairs = ((csr.node_count() - leaves.len()) as u64).pow(2);
        let splits = sample.is_none()
            && !csr.is_directed()
            && pairs >= PAIRS_PER_SPLIT_EDGE * csr.edge_count() as u64;
        let blocks = splits.then(|| Blocks::new(csr)).transpose()?;
        let csr = blocks.as_ref().map_or(csr, |blocks| &blocks.csr);
        if blocks.is_some() {
            leaves.clear();
            is_pendant = remove_pendant_trees(csr, |leaf| leaves.push(leaf));
        }
        let mut targets = blocks
            .as_ref()
            .map_or_else(|| vec![1.0; csr.node_count()], |blocks| blocks.sizes.clone());
        let mut sources: Vec<f64> = sample
            .map_or_else(|| targets.clone(), |marks| marks.iter().map(|&is| is.into()).collect());
        for &Leaf { node, parent, up, down } in &leaves {
            let (node, parent) = (node as usize, parent as usize);
            sources[parent] += up.map_or(0.0, |_| sources[node]);
            targets[parent] += down.map_or(0.0, |_| targets[node]);
        }

        let merges_twins = scored == Scored::Edges
            && sample.is_none()
            && !csr.is_directed()
            && csr.unequal_lengths().is_none();
        let twins = merges_twins.then(|| Twins::find(csr, &is_pendant, &targets)).flatten();
        let shape = Clustered::new(csr, LANES, |node| {
            !is_pendant[node as usize]
                && twins.as_ref().is_none_or(|twins| twins.representatives[node as usize] == node)
        });
        let multiplicities = twins.as_ref().map_or(Vec::new(), |t| gather(&t.sizes, &shape.nodes));
        let [core_sources, core_targets] = [&sources, &targets].map(|counts| {
            let mut counts = gather(counts, &shape.nodes);
            counts.iter_mut().zip(&multiplicities).for_each(|(count, twins)| *count *= twins);
            counts
        });
        let core = Core {
            shape,
            sources: core_sources,
            targets: core_targets,
            multiplicities,
            scored,
            needs_reach: csr.is_directed() && !leaves.is_empty(),
            needs_squares: sample.is_some(),
        };
        Ok(Self { core, blocks, leaves, is_pendant, twins, sources, targets })
    }

    /// Turns the core's sums into those of the whole graph.
    pub(super) fn expand(&self, csr: &Csr, sums: &Sums) -> Expanded {
        let (nodes, csr) =
            (csr.node_count(), self.blocks.as_ref().map_or(csr, |blocks| &blocks.csr));
        let (count, indices) = match self.core.scored {
            Scored::Edges => (csr.edge_count(), &self.core.shape.edges),
            Scored::Nodes => (csr.node_count(), &self.core.shape.nodes),
        };
        let mut values = vec![0.0; count];
        let mut squares = vec![0.0; if self.core.needs_squares { count } else { 0 }];
        for (&index, &sum) in indices.iter().zip(&sums.betweenness) {
            values[index as usize] = sum;
        }
        for (&index, sum) in indices.iter().zip(&sums.squares) {
            squares[index as usize] = sum / SQUARES_SCALE;
        }
        if let Some(twins) = &self.twins {
            values = twins.expand(csr, &self.is_pendant, &self.targets, &values);
        }
        let mut expanded = Expanded { values, squares };
        self.add_pendant_trees(sums, &mut expanded);
        if let (Some(blocks), Scored::Nodes) = (&self.blocks, self.core.scored) {
            let of_copies = expanded.values.split_off(nodes);
            for (&node, value) in blocks.originals[nodes..].iter().zip(of_copies) {
                expanded.values[node as usize] += value;
            }
        }
        expanded
    }

    /// Adds the paths that run along each edge of a pendant tree, from the roots outwards.
    fn add_pendant_trees(&self, sums: &Sums, expanded: &mut Expanded) {
        let mut reached_by =
            self.in_whole_graph(&self.sources, &self.core.sources, &sums.reached_by);
        let mut reaches = self.in_whole_graph(&self.targets, &self.core.targets, &sums.reaches);
        for &Leaf { node, parent, up, down } in self.leaves.iter().rev() {
            let (node, parent) = (node as usize, parent as usize);
            let (sources, targets) = (self.sources[node], self.targets[node]);
            // A path along an arc runs through the arc's head, unless it ends there.
            let mut add =
                |edge: u32, head: usize, sources: f64, targets: f64| match self.core.scored {
                    Scored::Edges => expanded.add(edge as usize, sources, targets),
                    Scored::Nodes => expanded.add(head, sources, targets - 1.0),
                };
            if let Some(edge) = up {
                let outside = reaches[parent] - down.map_or(0.0, |_| targets);
                add(edge, parent, sources, outside);
                reaches[node] += outside;
            }
            if let Some(edge) = down {
                let outside = reached_by[parent] - up.map_or(0.0, |_| sources);
                add(edge, node, outside, targets);
                reached_by[node] += outside;
            }
        }
    }

    /// Widens a count of sources or targets from each node's subtree to the whole graph, for the nodes
    /// outside the pendant trees. `searched` is that count if the searches made it, and else empty.
    fn in_whole_graph(&self, in_subtree: &[f64], in_core: &[f64], searched: &[f64]) -> Vec<f64> {
        // A node that has no edge in the core is the whole core of its component, with its twins.
        let mut counts = in_subtree.to_vec();
        if let Some(twins) = &self.twins {
            counts.iter_mut().zip(&twins.sizes).for_each(|(count, size)| *count *= size);
        }
        for &[(start, _), (end, _)] in self.core.shape.component_starts.array_windows() {
            let component = start..end;
            let total = in_core[component.clone()].iter().sum();
            for index in component {
                counts[self.core.shape.nodes[index] as usize] =
                    *searched.get(index).unwrap_or(&total);
            }
        }
        match &self.twins {
            Some(twins) => gather(&counts, &twins.representatives),
            None => counts,
        }
    }
}
