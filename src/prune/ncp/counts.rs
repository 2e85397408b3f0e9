//! How many nodes lie within a few hops of each node. Walks are never listed: a breadth-first search
//! finds the nodes, and stops as soon as it has counted enough.

use crate::Result;
use crate::graph::Adjacency;
use crate::parallel::{SharedValues, chunk, run_tasks};
use crate::progress::Tracker;

const NODES_PER_TASK: usize = 256;

/// What is counted.
#[derive(Clone, Copy)]
pub(super) struct Walks<'a> {
    pub(super) ahead: &'a Adjacency,
    pub(super) behind: &'a Adjacency,
    /// By edge.
    pub(super) strengths: Option<&'a [f64]>,
    pub(super) length: usize,
}

#[derive(Clone, Copy, Default)]
struct Mark {
    /// The search and the hop at which the node was reached, as one growing number.
    stamp: u64,
    /// What it adds to the count.
    adds: f64,
}

struct Search {
    /// With strengths. Without them a bit for each node does, which stays in the cache.
    marks: Vec<Mark>,
    seen: Vec<u64>,
    queue: Vec<u32>,
    /// The last search's first stamp, and its latest.
    first: u64,
    stamp: u64,
}

impl Walks<'_> {
    fn strength(&self, edge: u32) -> f64 {
        self.strengths.map_or(1.0, |strengths| strengths[edge as usize])
    }

    /// Each node's count, or any number of at least `enough` where the count is that large.
    pub(super) fn counts(&self, enough: f64, tracker: &Tracker<'_>) -> Result<Vec<f64>> {
        let nodes = self.ahead.node_count();
        let counts = SharedValues::zeros(nodes);
        let new_search = || Search {
            marks: vec![Mark::default(); self.strengths.map_or(0, |_| nodes)],
            seen: vec![0; nodes.div_ceil(64)],
            queue: Vec::new(),
            first: 0,
            stamp: 0,
        };
        let work = nodes.saturating_mul(enough.min(1e4) as usize);
        run_tasks(nodes.div_ceil(NODES_PER_TASK), work, new_search, |search, task| {
            let batch = chunk(task, NODES_PER_TASK, nodes);
            for node in batch.clone().map(|node| node as u32) {
                if self.ahead.degree(node) != 1 {
                    counts.set(node, search.count(self, node, self.length, enough));
                }
                // Nodes whose only arc leads here share one search, a hop shorter: a star is linear.
                let leaves =
                    self.behind.arcs(node).filter(|&(leaf, _)| self.ahead.degree(leaf) == 1);
                if leaves.clone().next().is_some() {
                    let most_adds =
                        |(leaf, _)| self.behind.edges(leaf).iter().map(|&edge| self.strength(edge));
                    let margin = leaves.clone().flat_map(most_adds).fold(0.0, f64::max);
                    let around = search.count(self, node, self.length - 1, enough + margin);
                    leaves.for_each(|(leaf, edge)| {
                        counts.set(leaf, around + (self.strength(edge) - search.adds(leaf)))
                    });
                }
            }
            tracker.advance(batch.len())
        })?;
        Ok(counts.into_vec())
    }
}

impl Search {
    /// What a node added to the last count.
    fn adds(&self, node: u32) -> f64 {
        match self.marks.get(node as usize) {
            Some(mark) if mark.stamp >= self.first => mark.adds,
            _ => (self.seen[node as usize / 64] >> (node % 64) & 1) as f64,
        }
    }

    fn count(&mut self, walks: &Walks<'_>, source: u32, length: usize, enough: f64) -> f64 {
        match walks.strengths {
            Some(_) => self.add_strengths(walks, source, length, enough),
            None => self.count_nodes(walks.ahead, source, length, enough),
        }
    }

    fn count_nodes(&mut self, graph: &Adjacency, source: u32, length: usize, enough: f64) -> f64 {
        let (seen, queue) = (&mut self.seen[..], &mut self.queue);
        queue.drain(..).for_each(|node| seen[node as usize / 64] = 0);
        seen[source as usize / 64] = 1 << (source % 64);
        queue.push(source);
        let mut level = 0..1;
        for _ in 0..length {
            let Some(most) = queue[level.clone()].iter().map(|&node| graph.degree(node)).max()
            else {
                break;
            };
            if (most + 1) as f64 >= enough {
                return (most + 1) as f64;
            }
            for index in level.clone() {
                for &next in graph.neighbours(queue[index]) {
                    let (word, bit) = (&mut seen[next as usize / 64], 1 << (next % 64));
                    if *word & bit == 0 {
                        *word |= bit;
                        queue.push(next);
                    }
                }
                if queue.len() as f64 >= enough {
                    return queue.len() as f64;
                }
            }
            level = level.end..queue.len();
        }
        queue.len() as f64
    }

    fn add_strengths(&mut self, walks: &Walks<'_>, source: u32, length: usize, enough: f64) -> f64 {
        self.stamp += 1;
        self.first = self.stamp;
        self.marks[source as usize] = Mark { stamp: self.stamp, adds: 1.0 };
        self.queue.clear();
        self.queue.push(source);
        let (mut count, mut level) = (1.0, 0..1);
        for _ in 0..length {
            self.stamp += 1;
            for index in level.clone() {
                let node = self.queue[index];
                for (next, edge) in walks.ahead.arcs(node) {
                    let (mark, strength) = (&mut self.marks[next as usize], walks.strength(edge));
                    if mark.stamp < self.first {
                        *mark = Mark { stamp: self.stamp, adds: strength };
                        self.queue.push(next);
                        count += strength;
                    } else if mark.stamp == self.stamp && strength > mark.adds {
                        count += strength - std::mem::replace(&mut mark.adds, strength);
                    }
                    if count >= enough {
                        return count;
                    }
                }
            }
            level = level.end..self.queue.len();
            if level.is_empty() {
                break;
            }
        }
        count
    }
}
