//! The scores of 2-WIS, from the degrees and triangles of a graph that loses edges.

use foldhash::HashMap;

use super::LiveGraph;
use crate::graph::NONE;
use crate::{Progress, Result};

/// A node, and how far its score falls.
pub(super) type Fall = (u32, i64);

pub(super) struct Triangles<'a> {
    graph: LiveGraph<'a>,
    edge_between: HashMap<[u32; 2], u32>,
    at_node: Vec<i64>,
    on_edge: Vec<u32>,
    /// By edge, the common neighbour that scored lowest when last looked at, or `NONE`.
    weakest: Vec<u32>,
    /// For the edge last looked at: each common neighbour, with its edges to the two ends.
    common: Vec<(u32, [u32; 2])>,
}

impl<'a> Triangles<'a> {
    pub(super) fn new(graph: LiveGraph<'a>, progress: &Progress) -> Result<Self> {
        let csr = graph.csr;
        let mut counts = Self {
            graph,
            edge_between: csr.ends.iter().map(|&ends| csr.canonical(ends)).zip(0..).collect(),
            at_node: vec![0; csr.node_count()],
            on_edge: vec![0; csr.edge_count()],
            weakest: vec![NONE; csr.edge_count()],
            common: Vec::new(),
        };
        progress.for_each("counting triangles", csr.edge_count(), |edge| {
            counts.look_at(edge as u32);
            counts.on_edge[edge] = counts.common.len() as u32;
            counts.common.iter().for_each(|&(node, _)| counts.at_node[node as usize] += 1);
        })?;
        Ok(counts)
    }

    pub(super) fn score(&self, node: u32) -> i64 {
        1 + 3 * i64::from(self.graph.degree(node)) + 2 * self.at_node[node as usize]
    }

    pub(super) fn score_after(&self, (node, fall): Fall) -> i64 {
        // Only an isolated node would come down to 1.
        Some(self.score(node) - fall).filter(|&score| score > 1).unwrap_or(0)
    }

    /// Finds an edge's common neighbours.
    pub(super) fn look_at(&mut self, edge: u32) {
        let csr = self.graph.csr;
        let mut ends = csr.ends[edge as usize];
        ends.sort_by_key(|&end| self.graph.degree(end));
        self.graph.tidy(ends[0]);
        self.common.clear();
        for &(node, first) in self.graph.arcs(ends[0]) {
            if let Some(&second) = self.edge_between.get(&csr.canonical([node, ends[1]])) {
                self.common.push((node, [first, second]));
            }
        }
        let weakest =
            self.common.iter().map(|&(node, _)| node).min_by_key(|&node| self.score(node));
        self.weakest[edge as usize] = weakest.unwrap_or(NONE);
    }

    fn falls_at_ends(&self, edge: u32) -> [Fall; 2] {
        let fall = 3 + 2 * i64::from(self.on_edge[edge as usize]);
        self.graph.csr.ends[edge as usize].map(|end| (end, fall))
    }

    /// The nodes whose scores fall with the edge last looked at.
    pub(super) fn falls(&self, edge: u32) -> impl Iterator<Item = Fall> {
        self.falls_at_ends(edge).into_iter().chain(self.common.iter().map(|&(node, _)| (node, 2)))
    }

    /// At least the lowest new score that an edge's removal would leave, and just that for the edge
    /// last looked at. It rises only if the edge loses a triangle.
    pub(super) fn ceiling(&self, edge: u32) -> i64 {
        let [u, v] = self.falls_at_ends(edge).map(|fall| self.score_after(fall));
        match self.weakest[edge as usize] {
            NONE => u.min(v),
            node => u.min(v).min(self.score_after((node, 2))),
        }
    }

    /// Removes the edge last looked at, and gives the edges that lose a triangle.
    pub(super) fn remove(&mut self, edge: u32) -> Vec<u32> {
        let ends = self.graph.csr.ends[edge as usize];
        self.graph.remove(edge);
        self.edge_between.remove(&self.graph.csr.canonical(ends));
        ends.iter().for_each(|&end| self.at_node[end as usize] -= self.common.len() as i64);
        self.common.iter().for_each(|&(node, _)| self.at_node[node as usize] -= 1);
        let sides: Vec<u32> = self.common.iter().flat_map(|&(_, sides)| sides).collect();
        for &side in &sides {
            self.on_edge[side as usize] -= 1;
            if ends.contains(&self.weakest[side as usize]) {
                self.weakest[side as usize] = NONE;
            }
        }
        sides
    }
}
