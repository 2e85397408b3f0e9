//! Brandes' two passes over the shortest-path arcs of a batch of sources, with one lane for each source.
//!
//! The forward pass gives each node σ, its number of shortest paths from the source. The backward
//! pass gives it its *load per path*: the targets whose paths run through or end at it, over σ. An
//! arc then carries σ at its tail times the load per path at its head. Each pass is a single loop
//! over the arcs, since a loop for each node would end too unpredictably.

use super::core_graph::{Core, SQUARES_SCALE, Scored, Sums};
use super::counts::Counts;
use super::paths::{PathArc, Paths};
use crate::search::Mask;

/// One thread's numbers for each node.
pub(super) struct Scratch<T> {
    /// They are zero between batches.
    sigmas: Vec<T>,
    loads_per_path: Vec<T>,
}

impl<T> Default for Scratch<T> {
    fn default() -> Self {
        Self { sigmas: Vec::new(), loads_per_path: Vec::new() }
    }
}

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
    #[inline(always)]
    pub(super) fn add_to<C: Counts>(
        self,
        sums: &mut Sums,
        zero: C,
        Scratch { sigmas, loads_per_path }: &mut Scratch<C::Stored>,
    ) -> bool {
        let Self { core, paths, sources, listed } = self;
        sigmas.resize(core.sources.len(), C::ZERO);
        loads_per_path.resize(core.sources.len(), C::ZERO);
        let (sigmas, per_path) = (&mut sigmas[..], &mut loads_per_path[..]);
        // In each lane, how many sources that lane's source stands for. Loads include this factor.
        let mut weights = zero.splat(1.0);
        let lanes = sources.iter().enumerate().map(|(lane, &node)| (node as usize, 1 << lane));
        let lanes = lanes.filter(|&(_, lane)| lane & listed != 0);
        for (source, lane) in lanes.clone() {
            zero.splat(1.0).within(lane, zero).store(&mut sigmas[source]);
            weights = zero.splat(core.sources[source]).within(lane, weights);
        }
        self.forward(zero, sigmas);
        let mut total = zero;
        for &node in paths.reached {
            let sigma = zero.load(&sigmas[node as usize]);
            self.own_load(node, weights, sigma).store(&mut per_path[node as usize]);
            total = total + sigma;
        }
        let in_range = total.in_range();
        match (in_range, core.scored, core.needs_squares) {
            (false, ..) => {}
            (_, Scored::Edges, false) => {
                self.backward::<C, true, false>(weights, sigmas, per_path, sums)
            }
            (_, Scored::Edges, true) => {
                self.backward::<C, true, true>(weights, sigmas, per_path, sums)
            }
            (_, Scored::Nodes, _) => {
                self.backward::<C, false, false>(weights, sigmas, per_path, sums);
                self.score_nodes(weights, sigmas, per_path, sums);
            }
        }
        if in_range && core.needs_reach {
            for &node in paths.reached {
                let reaching = zero.load(&sigmas[node as usize]).positive();
                sums.reached_by[node as usize] += weights.within(reaching, zero).sum();
            }
            // A source has one path to itself, so its load per path counts all the targets that it reaches.
            for (source, lane) in lanes {
                let targets = zero.load(&per_path[source]) / weights;
                sums.reaches[source] += targets.within(lane, zero).sum().round();
            }
        }
        paths.reached.iter().for_each(|&node| zero.store(&mut sigmas[node as usize]));
        in_range
    }

    /// The load per path of the targets that a node itself stands for.
    #[inline(always)]
    fn own_load<C: Counts>(self, node: u32, weights: C, sigma: C) -> C {
        weights * weights.splat(self.core.targets[node as usize]) / sigma
    }

    /// Counts the paths to each node.
    #[inline(always)]
    fn forward<C: Counts>(self, zero: C, sigmas: &mut [C::Stored]) {
        let twins = &self.core.multiplicities[..];
        for &PathArc { ends: [tail, head], mask, .. } in self.paths.arcs {
            let arriving = times_twins(twins, head, zero.load(&sigmas[tail as usize]));
            let old = zero.load(&sigmas[head as usize]);
            // Masking the sum instead would make a masked store, which a later load cannot read at once.
            (old + arriving.within(mask, zero)).store(&mut sigmas[head as usize]);
        }
    }

    /// Completes the loads per path. It adds the arcs' loads to the `EDGES`, with or without their `SQUARES`.
    #[inline(always)]
    fn backward<C: Counts, const EDGES: bool, const SQUARES: bool>(
        self,
        weights: C,
        sigmas: &[C::Stored],
        per_path: &mut [C::Stored],
        sums: &mut Sums,
    ) {
        let (betweenness, squares) = (&mut sums.betweenness[..], &mut sums.squares[..]);
        let (zero, per_source) = (weights.splat(0.0), weights.splat(1.0) / weights);
        let (twins, per_path) = (&self.core.multiplicities[..], &mut per_path[..sigmas.len()]);
        for &PathArc { ends: [tail, head], edge, mask } in self.paths.arcs.iter().rev() {
            let onward = times_twins(twins, head, zero.load(&per_path[head as usize]));
            let onward = onward.within(mask, zero);
            let at_tail = &mut per_path[tail as usize];
            (zero.load(at_tail) + onward).store(at_tail);
            let loads = zero.load(&sigmas[tail as usize]) * onward;
            if EDGES {
                betweenness[edge as usize] += loads.sum();
            }
            if SQUARES {
                squares[edge as usize] += (loads * loads * per_source).sum() * SQUARES_SCALE;
            }
        }
    }

    /// Adds the paths that run through each node: to the targets beyond it, and to those in its pendant tree.
    #[inline(always)]
    fn score_nodes<C: Counts>(
        self,
        weights: C,
        sigmas: &[C::Stored],
        per_path: &[C::Stored],
        sums: &mut Sums,
    ) {
        let zero = weights.splat(0.0);
        for &node in self.paths.reached {
            let (index, sigma) = (node as usize, zero.load(&sigmas[node as usize]));
            let onward = zero.load(&per_path[index]) - self.own_load(node, weights, sigma);
            let loads = sigma * onward + weights * zero.splat(self.core.targets[index] - 1.0);
            let loads = loads.within(sigma.positive() & !self.lane_of(node), zero);
            sums.betweenness[index] += loads.sum();
            if let Some(squares) = sums.squares.get_mut(index) {
                *squares += (loads * loads / weights).sum() * SQUARES_SCALE;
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
