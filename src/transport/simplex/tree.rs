//! The basis: a rooted spanning tree on rows and columns, with flows and potentials.

use super::{Move, Problem};
use crate::graph::NONE;

/// A row or a column, with the route to its parent. Flow always runs from the row to the column.
#[derive(Clone, Copy)]
struct Node {
    flow: i64,
    cost: f64,
    potential: f64,
    /// The sum of the potentials' sizes from the root to here, which bounds their rounding error.
    magnitude: f64,
    parent: u32,
    depth: u32,
    first_child: u32,
    next: u32,
    previous: u32,
}

#[derive(Default)]
pub(super) struct Tree {
    /// Rows, then columns.
    nodes: Vec<Node>,
    rows: u32,
    root: u32,
    /// The potentials less their possible error.
    prices: Vec<f64>,
    /// The last subtree that was walked, parents first, and a spare place.
    walk: Vec<u32>,
    /// From the heaviest node up to the root.
    path: Vec<u32>,
    /// For each subtree, its supply less its demand, and their sum.
    balances: Vec<[f64; 2]>,
}

impl Tree {
    pub(super) fn prices(&self) -> &[f64] {
        &self.prices
    }

    pub(super) fn parents(&self) -> impl Iterator<Item = u32> {
        self.nodes.iter().map(|node| node.parent)
    }

    pub(super) fn potentials(&self) -> impl Iterator<Item = f64> {
        self.nodes.iter().map(|node| node.potential)
    }

    /// Takes a tree as the basis, and says whether it fits the problem with positive flows.
    pub(super) fn adopt(&mut self, problem: &Problem, parents: &[u32], masses: &[i64]) -> bool {
        let (rows, columns) = (problem.supplies.len(), problem.demands.len());
        let joins_sides = |(node, &parent): (usize, &u32)| {
            parent == NONE || (node < rows) != ((parent as usize) < rows)
        };
        if parents.len() != masses.len() || !parents.iter().enumerate().all(joins_sides) {
            return false;
        }
        self.rows = rows as u32;
        self.prices.resize(masses.len(), 0.0);
        self.walk.resize(masses.len() + 1, 0);
        self.nodes.clear();
        self.nodes.extend(masses.iter().map(|&flow| Node {
            flow,
            cost: 0.0,
            potential: 0.0,
            magnitude: 0.0,
            parent: NONE,
            depth: 0,
            first_child: NONE,
            next: NONE,
            previous: NONE,
        }));
        for (node, &parent) in (0..).zip(parents) {
            if parent == NONE {
                self.root = node;
            } else {
                let (row, column) = (node.min(parent) as usize, node.max(parent) as usize - rows);
                self.attach(node, parent);
                self.nodes[node as usize].cost = problem.costs[row * columns + column];
            }
        }
        let count = self.refresh(self.root);
        for &node in self.walk[1..count].iter().rev() {
            let Node { flow, parent, .. } = self.nodes[node as usize];
            if flow <= 0 {
                return false;
            }
            self.nodes[parent as usize].flow -= flow;
        }
        true
    }

    #[inline(always)]
    fn attach(&mut self, node: u32, parent: u32) {
        let next = std::mem::replace(&mut self.nodes[parent as usize].first_child, node);
        if let Some(sibling) = self.nodes.get_mut(next as usize) {
            sibling.previous = node;
        }
        let node = &mut self.nodes[node as usize];
        (node.parent, node.next, node.previous) = (parent, next, NONE);
    }

    #[inline(always)]
    fn detach(&mut self, node: u32) {
        let Node { parent, next, previous, .. } = self.nodes[node as usize];
        match self.nodes.get_mut(previous as usize) {
            Some(sibling) => sibling.next = next,
            None => self.nodes[parent as usize].first_child = next,
        }
        if let Some(sibling) = self.nodes.get_mut(next as usize) {
            sibling.previous = previous;
        }
    }

    /// Recomputes depths and potentials from `top` down, and gives that subtree's size.
    /// They come from the parents' afresh, so that errors do not pile up from pivot to pivot.
    #[inline(always)]
    fn refresh(&mut self, top: u32) -> usize {
        let (nodes, prices, walk) = (&mut self.nodes[..], &mut self.prices[..], &mut self.walk[..]);
        walk[0] = top;
        let (mut done, mut count) = (0, 1);
        // Each node queues its first child and its next sibling, with no branch to mispredict.
        while done < count {
            let index = walk[done] as usize;
            let parent = nodes.get(nodes[index].parent as usize);
            let (above, magnitude, depth) =
                parent.map_or((0.0, 0.0, 0), |node| (node.potential, node.magnitude, node.depth));
            let node = &mut nodes[index];
            node.potential = node.cost - above;
            (node.magnitude, node.depth) = (magnitude + node.potential.abs(), depth + 1);
            prices[index] = node.potential - 2.0 * f64::EPSILON * node.magnitude;
            walk[count] = node.first_child;
            count += usize::from(node.first_child != NONE);
            walk[count] = node.next;
            count += usize::from((node.next != NONE) & (done > 0));
            done += 1;
        }
        count
    }

    /// Brings the route from `row` to `column` into the tree.
    #[inline(always)]
    pub(super) fn pivot(&mut self, row: u32, column: u32, cost: f64) {
        // Round the cycle, flow falls on the routes above nodes of the same kind as their side's end.
        let (nodes, rows) = (&mut self.nodes[..], self.rows);
        let falls = |side: usize, node: u32| (node < rows) == (side == 0);
        let (mut ends, mut amount, mut leaving) = ([row, column], i64::MAX, (0, row));
        while ends[0] != ends[1] {
            let side = usize::from(nodes[ends[0] as usize].depth < nodes[ends[1] as usize].depth);
            let Node { flow, parent, .. } = nodes[ends[side] as usize];
            let tighter = falls(side, ends[side]) & (flow < amount);
            (amount, leaving) = std::hint::select_unpredictable(
                tighter,
                (flow, (side, ends[side])),
                (amount, leaving),
            );
            ends[side] = parent;
        }
        for (side, mut node) in [row, column].into_iter().enumerate() {
            while node != ends[0] {
                nodes[node as usize].flow += if falls(side, node) { -amount } else { amount };
                node = nodes[node as usize].parent;
            }
        }

        // The path from the entering route up to the leaving one turns over.
        let (top, mut parent) = if leaving.0 == 0 { (row, column) } else { (column, row) };
        let (mut node, mut route) = (top, (amount, cost));
        while parent != leaving.1 {
            let old = self.nodes[node as usize];
            self.detach(node);
            self.attach(node, parent);
            (self.nodes[node as usize].flow, self.nodes[node as usize].cost) = route;
            (parent, node, route) = (node, old.parent, (old.flow, old.cost));
        }
        self.refresh(top);
    }

    /// Adds the tree's moves, with flows from the true masses, and returns the potentials' size.
    pub(super) fn plan(&mut self, problem: &Problem, moves: &mut Vec<Move>) -> f64 {
        let rows = self.rows as usize;
        let masses = problem
            .supplies
            .iter()
            .map(|&mass| [mass, mass])
            .chain(problem.demands.iter().map(|&mass| [-mass, mass]));
        self.balances.clear();
        self.balances.extend(masses);
        let count = self.refresh(self.root);
        let balances = &mut self.balances[..];
        // Flows are summed towards the heaviest node, so that tiny masses keep their digits.
        let heaviest =
            (0..balances.len()).max_by(|&a, &b| balances[a][1].total_cmp(&balances[b][1]));
        let path = &mut self.path;
        path.clear();
        let mut node = heaviest.map_or(NONE, |node| node as u32);
        while let Some(above) = self.nodes.get_mut(node as usize) {
            path.push(node);
            above.depth = 0; // No other node has it, so it marks the path.
            node = above.parent;
        }
        let upwards =
            self.walk[..count].iter().rev().filter(|&&node| self.nodes[node as usize].depth > 0);
        let upwards = upwards.map(|&node| [node, self.nodes[node as usize].parent]);
        for [node, towards] in upwards.chain(path.windows(2).rev().map(|pair| [pair[1], pair[0]])) {
            let (node, towards) = (node as usize, towards as usize);
            let [net, gross] = balances[node];
            balances[towards][0] += net;
            balances[towards][1] += gross;
            let mass = if node < rows { net } else { -net };
            // Less is what is left when equal masses cancel, and must not ride on a huge cost.
            if mass > 2.0 * f64::EPSILON * gross {
                moves.push(Move { from: node.min(towards), to: node.max(towards) - rows, mass });
            }
        }
        self.nodes.iter().map(|node| node.potential.abs()).fold(0.0, f64::max)
    }
}
