//! Distances in a [contracted](Contraction) graph, with a table for its core.
//!
//! Some shortest path between any two nodes first climbs to nodes that were removed later and later,
//! then crosses the core, and then descends. So a search follows only the arcs that climb, which are
//! few. The table carries its distances across the core, and each removed node that is wanted takes
//! its own from the nodes above it (Delling, Goldberg, Nowatzyk and Werneck, 2011).

use std::sync::OnceLock;

use fearless_simd::{Level, dispatch};

use super::contraction::Contraction;
use super::{LANES, LaneSearch, Lanes, LengthGraph, Stored};
use crate::graph::Adjacency;
use crate::parallel::chunk;

/// Arcs, with their lengths in arc order.
struct Arcs {
    lists: Adjacency,
    lengths: Vec<f64>,
}

impl Arcs {
    /// Each arc is the node that lists it, its other end, and its length.
    fn new(nodes: usize, arcs: impl Iterator<Item = (u32, u32, f64)>) -> Self {
        let (ends, lengths): (Vec<_>, Vec<_>) =
            arcs.filter(|arc| arc.2 < f64::INFINITY).map(|(u, v, length)| ([u, v], length)).unzip();
        let lists = Adjacency::outgoing(nodes, &ends);
        Self { lengths: lists.per_arc(&lengths), lists }
    }
}

/// A contracted graph, for searches in one direction. It knows nodes by their ranks.
pub(crate) struct Hierarchy<'a> {
    ranks: &'a [u32],
    /// The arcs that climb, listed at their tails, and those that descend, listed at their heads.
    climbing: Arcs,
    descending: Arcs,
    core: LengthGraph<'a>,
    /// For each run of `LANES` nodes of the core, their rows of distances to all its nodes. Each is
    /// found when it is first needed.
    table: Vec<OnceLock<Vec<f64>>>,
}

impl<'a> Hierarchy<'a> {
    /// `core` may lack edges that are on no shortest path. `direction` is 1 if its arcs are reversed, and else 0.
    pub(crate) fn new(
        contraction: &'a Contraction,
        core: LengthGraph<'a>,
        direction: usize,
    ) -> Self {
        let ranks = &contraction.ranks;
        let [climbing, descending] = [direction, 1 - direction].map(|side| {
            let arcs = contraction.links.iter().map(|(node, link)| {
                (ranks[*node as usize], ranks[link.other as usize], link.lengths[side])
            });
            Arcs::new(ranks.len(), arcs)
        });
        let table = vec![OnceLock::new(); core.arcs.node_count().div_ceil(LANES)];
        Self { ranks, climbing, descending, core, table }
    }

    /// The distances from a node of the core to all its nodes. `search` is a buffer.
    fn row(&self, rank: usize, search: &mut LaneSearch) -> &[f64] {
        let size = self.core.arcs.node_count();
        let rows = self.table[rank / LANES].get_or_init(|| {
            let sources: Vec<u32> = chunk(rank / LANES, LANES, size).map(|v| v as u32).collect();
            search.run(self.core.arcs, self.core.lengths, &sources);
            let mut rows = Vec::with_capacity(sources.len() * size);
            for lane in 0..sources.len() {
                rows.extend(search.distances().iter().map(|found| found.0[lane % LANES]));
            }
            rows
        });
        &rows[rank % LANES * size..][..size]
    }
}

/// One thread's searches of a hierarchy.
pub(crate) struct HierarchySearch<'a> {
    hierarchy: &'a Hierarchy<'a>,
    search: LaneSearch,
    core_search: LaneSearch,
    /// For each rank, whether the next search must find its distances.
    is_wanted: Vec<bool>,
    /// The wanted ranks, from the last.
    wanted: Vec<u32>,
    /// For each node at which the sources enter the core, their distances to it, and its row.
    entries: Vec<(Stored, &'a [f64])>,
}

impl<'a> HierarchySearch<'a> {
    pub(crate) fn new(hierarchy: &'a Hierarchy<'a>) -> Self {
        Self {
            hierarchy,
            search: LaneSearch::new(hierarchy.ranks.len()),
            core_search: LaneSearch::new(hierarchy.core.arcs.node_count()),
            is_wanted: vec![false; hierarchy.ranks.len()],
            wanted: Vec::new(),
            entries: Vec::new(),
        }
    }

    /// Asks for the distances to these nodes.
    #[inline]
    pub(crate) fn add_targets(&mut self, nodes: &[u32]) {
        let (is_wanted, ranks) = (&mut self.is_wanted[..], self.hierarchy.ranks);
        nodes.iter().for_each(|&node| is_wanted[ranks[node as usize] as usize] = true);
    }

    /// Finds the distances from the distinct `sources` to the targets, and then forgets the targets.
    pub(crate) fn run(&mut self, sources: &[u32]) {
        let Self { hierarchy, search, core_search, is_wanted, wanted, entries } = self;
        let Hierarchy { ranks, climbing, descending, core, .. } = hierarchy;
        let core_size = core.arcs.node_count() as u32;
        let sources: Vec<u32> = sources.iter().map(|&node| ranks[node as usize]).collect();
        search.run(&climbing.lists, &climbing.lengths, &sources);
        entries.clear();
        entries.extend(search.reached().iter().filter(|&&rank| rank < core_size).map(|&rank| {
            (search.distances()[rank as usize], hierarchy.row(rank as usize, core_search))
        }));

        wanted.clear();
        let mut end = is_wanted.len();
        while let Some(rank) = is_wanted[..end].iter().rposition(|&is| is) {
            (is_wanted[rank], end) = (false, rank);
            let above = descending.lists.neighbours(rank as u32);
            above.iter().for_each(|&above| is_wanted[above as usize] = true);
            wanted.push(rank as u32);
        }
        let (removed, in_core) = wanted.split_at(wanted.partition_point(|&rank| rank >= core_size));
        dispatch!(Level::new(), simd => {
            for &rank in in_core.iter().rev() {
                let mut least = Lanes::splat(simd, f64::INFINITY);
                for (to_entry, row) in &*entries {
                    least = least.min(Lanes::load(simd, to_entry) + Lanes::splat(simd, row[rank as usize]));
                }
                search.lower(rank, least);
            }
            for &rank in removed.iter().rev() {
                search.pull(simd, &descending.lists, &descending.lengths, rank);
            }
        });
    }

    /// A target's distances in the last search.
    #[inline(always)]
    pub(crate) fn distances_to(&self, node: u32) -> &Stored {
        &self.search.distances()[self.hierarchy.ranks[node as usize] as usize]
    }
}
