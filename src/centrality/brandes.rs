//! Brandes' two passes over the shortest-path arcs of a batch of sources, with one lane for each source.
//!
//! The forward pass gives each node σ, its number of shortest paths from the source. The backward
//! pass replaces σ by the node's *load per path*: the targets whose paths run through or end at it,
//! over σ. An arc then carries σ at its tail times the load per path at its head.

use super::core_graph::{Core, SQUARES_SCALE, Scored, Sums};
use super::counts::Counts;
use super::paths::{PathArc, Paths};
use crate::search::Mask;

/// Some sources and their shortest paths.
#[derive(Clone, Copy)]
pub(super) struct Batch<'a> {
    pub(super) core: &'a Core,
    pub(super) paths: Paths<'a>,
    /// The sources, one for each lane.
    pub(super) sources: &'a [u32],
    /// The lanes whose paths are listed.
    pub(super) listed: Mask,
}

impl Batch<'_> {
    /// Adds the paths to `sums`. If the path counts overflow, it adds nothing and returns `false`.
    /// `counts` is scratch space by node, which is zero before and after.
    #[inline(always)]
    pub(super) fn add_to<C: Counts>(
        self,
        sums: &mut Sums,
        zero: C,
        counts: &mut Vec<C::Stored>,
    ) -> bool {
        let Self { core, paths, sources, listed } = self;
        counts.resize(core.sources.len(), C::ZERO);
        // In each lane, how many sources that lane's source stands for.
        let (counts, mut weights) = (&mut counts[..], zero);
        let lanes = sources.iter().enumerate().map(|(lane, &node)| (node as usize, 1 << lane));
        let lanes = lanes.filter(|&(_, lane)| lane & listed != 0);
        for (source, lane) in lanes.clone() {
            zero.splat(1.0).within(lane, zero).store(&mut counts[source]);
            weights = zero.splat(core.sources[source]).within(lane, weights);
        }
        let in_range = self.forward(zero, counts);
        if in_range {
            self.end_paths(weights, counts, sums);
            match (core.scored, core.needs_squares) {
                (Scored::Edges, false) => self.backward::<C, true, false>(weights, counts, sums),
                (Scored::Edges, true) => self.backward::<C, true, true>(weights, counts, sums),
                (Scored::Nodes, _) => self.backward::<C, false, false>(weights, counts, sums),
            }
            // A source has one path to itself, so its load per path is all the targets that it reaches.
            for (source, lane) in lanes.filter(|_| core.needs_reach) {
                sums.reaches[source] += zero.load(&counts[source]).within(lane, zero).sum().round();
            }
        }
        paths.reached.iter().for_each(|&node| zero.store(&mut counts[node as usize]));
        in_range
    }

    /// Counts the paths to each node, and returns whether the counts stayed in range.
    #[inline(always)]
    fn forward<C: Counts>(self, zero: C, counts: &mut [C::Stored]) -> bool {
        let (mut total, twins) = (zero, &self.core.multiplicities[..]);
        for &PathArc { ends: [tail, head], mask, .. } in self.paths.arcs {
            // Masking the sum instead would make a masked store, which a later load cannot read at once.
            let arriving =
                times_twins(twins, head, zero.load(&counts[tail as usize])).within(mask, zero);
            (zero.load(&counts[head as usize]) + arriving).store(&mut counts[head as usize]);
            total = total + arriving;
        }
        total.in_range()
    }

    /// Replaces each node's σ by the load per path of the targets that it stands for itself.
    #[inline(always)]
    fn end_paths<C: Counts>(self, weights: C, counts: &mut [C::Stored], sums: &mut Sums) {
        let (core, zero) = (self.core, weights.splat(0.0));
        for &node in self.paths.reached {
            let (index, sigma) = (node as usize, zero.load(&counts[node as usize]));
            (zero.splat(core.targets[index]) / sigma).store(&mut counts[index]);
            if core.needs_reach {
                sums.reached_by[index] += weights.within(sigma.positive(), zero).sum();
            }
            // Paths to the other nodes that it stands for run through it.
            if core.scored == Scored::Nodes && core.targets[index] > 1.0 {
                let sources = weights.within(sigma.positive() & !self.lane_of(node), zero).sum();
                let load = core.targets[index] - 1.0;
                sums.add_to_node(index, sources * load, sources * load * load);
            }
        }
    }

    /// Adds the loads to the `EDGES`, with or without their `EDGE_SQUARES`, or else to the nodes.
    #[inline(always)]
    fn backward<C: Counts, const EDGES: bool, const EDGE_SQUARES: bool>(
        self,
        weights: C,
        counts: &mut [C::Stored],
        sums: &mut Sums,
    ) {
        let (zero, twins, targets) =
            (weights.splat(0.0), &self.core.multiplicities[..], &self.core.targets[..]);
        let mut arcs = self.paths.arcs;
        while let Some(&PathArc { ends: [tail, _], .. }) = arcs.last() {
            // A source lists all its arcs from one node together, so its lane there has not changed yet.
            let (own, at_tail) =
                (zero.splat(targets[tail as usize]), zero.load(&counts[tail as usize]));
            let sigma = own / at_tail;
            let (weighted, mut onward) = (sigma * weights, zero);
            let (betweenness, squares) = (&mut sums.betweenness[..], &mut sums.squares[..]);
            while let [rest @ .., PathArc { ends: [from, head], edge, mask }] = arcs
                && *from == tail
            {
                let per_path = times_twins(twins, *head, zero.load(&counts[*head as usize]))
                    .within(*mask, zero);
                let loads = weighted * per_path;
                (onward, arcs) = (onward + per_path, rest);
                if EDGES {
                    betweenness[*edge as usize] += loads.sum();
                }
                if EDGE_SQUARES {
                    squares[*edge as usize] += (loads * (sigma * per_path)).sum() * SQUARES_SCALE;
                }
            }
            (at_tail + onward).store(&mut counts[tail as usize]);
            if !EDGES {
                // A source's whole load is this and the one that `end_paths` added, whose square is there.
                let load = (sigma * onward).within(!self.lane_of(tail), zero);
                let more = load + zero.splat(2.0 * (targets[tail as usize] - 1.0));
                sums.add_to_node(
                    tail as usize,
                    (weights * load).sum(),
                    (weights * load * more).sum(),
                );
            }
        }
    }

    /// The lane in which a node is the source, if there is one.
    #[inline(always)]
    fn lane_of(self, node: u32) -> Mask {
        self.sources.iter().position(|&source| source == node).map_or(0, |lane| 1 << lane)
    }
}

/// A number at the head of an arc, times the twins that the head stands for.
#[inline(always)]
fn times_twins<C: Counts>(multiplicities: &[f64], head: u32, count: C) -> C {
    match multiplicities.get(head as usize) {
        Some(&twins) => count * count.splat(twins),
        None => count,
    }
}
