//! Ollivier curvature over hop distances, by maximum flows on bitsets.
//!
//! Scale the masses to integers, and cancel what both measures hold at one node. The rest travels 1,
//! 2 or 3 hops, and `flows` finds how much must take the longer ways. `uniform` has exact masses for
//! a uniform spread, and `weighted` takes any masses. `patterns` remembers the results for small
//! neighbourhoods.
//!
//! An edge of a pendant tree needs no flow. As on any tree, each edge there carries the difference
//! between the two measures on one side of it.

mod flows;
mod patterns;
mod uniform;
mod weighted;

use fearless_simd::{Level, Simd, dispatch};

use self::flows::Flows;
use self::patterns::{MAX_DEGREE, Pattern, Patterns, Surroundings};
use self::uniform::Uniform;
use self::weighted::Weighted;
use super::walk::Walk;
use super::{Idleness, TASK};
use crate::curvature::hubs::Hubs;
use crate::curvature::neighbour_bits::{BLOCK, EDGES_PER_FETCH, NeighbourBits};
use crate::curvature::owners::{EdgesByOwner, OwnedEdges, Sink, View};
use crate::graph::Csr;
use crate::parallel::threads_for;
use crate::progress::Tracker;
use crate::search::remove_pendant_trees;
use crate::{Result, memory};

/// A way to put masses on the neighbourhoods of an arc `y → x` that `x` owns.
trait Masses: Send {
    /// Whether the masses depend on the degrees alone.
    const IS_UNIFORM: bool = false;

    /// Prepares for one owner's edges. `bits` has its columns, unless all the edges are pendant.
    fn start(&mut self, view: View<'_>, owner: u32, bits: Option<&NeighbourBits<'_>>);

    /// The curvature of an undirected edge of a pendant tree. Edges come in the order of the owner's arcs.
    fn pendant_curvature(&mut self, view: View<'_>, ends: [u32; 2]) -> f64;

    /// The curvature of any other edge. `W` is the width of a row of bits, as in [`Flows`].
    fn curvature<const W: usize>(
        &mut self,
        flows: &mut Flows<'_>,
        view: View<'_>,
        ends: [u32; 2],
    ) -> Result<f64>;
}

/// Refuses a graph if the memory for its results, its masses and each thread's rows cannot be had.
pub(super) fn check_memory(csr: &Csr, is_uniform: bool) -> Result<()> {
    let (nodes, edges) = (csr.node_count(), csr.edge_count());
    // The rows of a hub grow with the graph until they fill their cache.
    let per_thread = 20 * nodes + (32 * edges).min((32 << 20) + edges);
    let shared = 14 * nodes + if is_uniform { 8 } else { 40 } * edges;
    memory::check_memory(TASK, shared + per_thread * threads_for(edges))
}

/// The curvatures of the given edges or of all, for a walk with any spread.
pub(super) fn curvatures(
    csr: &Csr,
    edges: Option<&[u32]>,
    idleness: Idleness,
    walk: &Walk,
    tracker: &Tracker<'_>,
) -> Result<Vec<f64>> {
    match walk.is_uniform() {
        true => run(csr, edges, tracker, || Uniform::new(idleness, csr.is_directed())),
        false => run(csr, edges, tracker, || Weighted::new(idleness, walk)),
    }
}

fn run<M: Masses>(
    csr: &Csr,
    edges: Option<&[u32]>,
    tracker: &Tracker<'_>,
    new_masses: impl Fn() -> M + Sync,
) -> Result<Vec<f64>> {
    let (hubs, level) = (Hubs::new(csr), Level::new());
    let is_pendant = match csr.is_directed() {
        true => vec![false; csr.node_count()],
        false => remove_pendant_trees(csr, drop),
    };
    let new_kernel = || Kernel {
        is_pendant: &is_pendant,
        masses: new_masses(),
        flows: Flows::new(NeighbourBits::new(csr.node_count(), &hubs)),
        patterns: M::IS_UNIFORM.then(|| Patterns::new(csr)).flatten(),
    };
    EdgesByOwner::new(csr, edges).run(tracker, new_kernel, |kernel, owned, sink| {
        // Each width gets its own copy of the kernel, with the processor's widest instructions.
        match (owned.view.outgoing.degree(owned.owner) + 1).div_ceil(64) {
            1 => dispatch!(level, simd => {
                let mut patterns = [None; MAX_DEGREE];
                match kernel.recall(simd, owned, &mut patterns, sink)? {
                    true => Ok(()),
                    false => kernel.score::<1>(owned, 1, &patterns, sink),
                }
            }),
            2 => dispatch!(level, _ => kernel.score::<2>(owned, 2, &[], sink)),
            3..=4 => dispatch!(level, _ => kernel.score::<4>(owned, 4, &[], sink)),
            5..=BLOCK => dispatch!(level, _ => kernel.score::<BLOCK>(owned, BLOCK, &[], sink)),
            words => {
                dispatch!(level, _ => kernel.score::<0>(owned, words.next_multiple_of(BLOCK), &[], sink))
            }
        }
    })
}

/// One thread's buffers.
struct Kernel<'a, M> {
    is_pendant: &'a [bool],
    masses: M,
    flows: Flows<'a>,
    patterns: Option<Patterns>,
}

impl<M: Masses> Kernel<'_, M> {
    /// Finds the edges' `patterns`. If all are known, it scores the edges and returns `true`.
    #[inline(always)]
    fn recall<S: Simd>(
        &self,
        simd: S,
        OwnedEdges { view, owner, others, indices }: OwnedEdges<'_>,
        patterns: &mut [Option<Pattern>; MAX_DEGREE],
        sink: &mut Sink<'_>,
    ) -> Result<bool> {
        // Testing the constant lets the compiler leave this method out for other masses.
        let Some(known) = self.patterns.as_ref().filter(|_| M::IS_UNIFORM) else {
            return Ok(false);
        };
        let Some(around) = Surroundings::new(simd, view.outgoing, owner) else { return Ok(false) };
        let (mut curvatures, mut are_known) = ([0.0; MAX_DEGREE], true);
        for ((&y, pattern), curvature) in others.iter().zip(patterns).zip(&mut curvatures) {
            *pattern = around.pattern(view.outgoing, y);
            let found = pattern.and_then(|pattern| known.get(pattern));
            (*curvature, are_known) = (found.unwrap_or_default(), are_known & found.is_some());
        }
        if are_known {
            for (&edge, curvature) in indices.iter().zip(curvatures) {
                sink.put(edge, curvature)?;
            }
        }
        Ok(are_known)
    }

    /// Scores an owner's edges, and remembers the result for each that has one of the `patterns`.
    #[inline(always)]
    fn score<const W: usize>(
        &mut self,
        owned: OwnedEdges<'_>,
        words: usize,
        patterns: &[Option<Pattern>],
        sink: &mut Sink<'_>,
    ) -> Result<()> {
        let (
            Self { is_pendant, masses, flows, patterns: known },
            OwnedEdges { view, owner, others, indices },
        ) = (self, owned);
        let needs_flow = |y: u32| !(is_pendant[y as usize] | is_pendant[owner as usize]);
        let needs_bits = others.iter().any(|&y| needs_flow(y));
        if needs_bits {
            flows.start::<W>(owned, words);
        }
        masses.start(view, owner, needs_bits.then_some(&flows.bits));
        for (index, (&y, &edge)) in others.iter().zip(indices).enumerate() {
            if needs_bits && index % EDGES_PER_FETCH == 0 {
                flows
                    .bits
                    .fetch_senders(view, &others[index..others.len().min(index + EDGES_PER_FETCH)]);
            }
            let curvature = match needs_flow(y) {
                true => masses.curvature::<W>(flows, view, [y, owner])?,
                false => masses.pendant_curvature(view, [y, owner]),
            };
            if let (Some(known), Some(&Some(pattern))) = (&mut *known, patterns.get(index)) {
                known.insert(pattern, curvature);
            }
            sink.put(edge, curvature)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Network, Progress, generate};

    #[test]
    fn forgetting_two_hop_rows_changes_nothing() -> Result<()> {
        let network = Network::unweighted(&generate::barabasi_albert(400, 4, 1)?)?;
        let (csr, progress) = (network.csr(), Progress::default());
        let (hubs, tracker) = (Hubs::new(csr), progress.start("test", 0)?);
        let is_pendant = vec![false; csr.node_count()];
        let new_kernel = || {
            let mut bits = NeighbourBits::new(csr.node_count(), &hubs);
            bits.two_hop_cache_words = 2 * BLOCK;
            Kernel {
                is_pendant: &is_pendant,
                masses: Uniform::new(Idleness::Closed, false),
                flows: Flows::new(bits),
                patterns: None,
            }
        };
        let forgetful =
            EdgesByOwner::new(csr, None).run(&tracker, new_kernel, |kernel, owned, sink| {
                kernel.score::<0>(owned, BLOCK, &[], sink)
            })?;
        assert_eq!(forgetful, curvatures(csr, None, Idleness::Closed, &Walk::UNIFORM, &tracker)?);
        Ok(())
    }
}
