//! The targets of a [`LaneSearch`](super::LaneSearch), which tell it how far it must go.
//!
//! A distance found so far is an upper bound. A path that improves on it must still enter the
//! target, so the search need not continue from a node that is farther from the source than that
//! bound less the target's *margin*. At first the margin is the target's shortest incoming arc. In a
//! larger search it is the shortest path of two arcs, and the last arc is followed at the end.
//!
//! A few nodes that only long arcs enter would still send the search through the whole graph. So
//! when a search grows large, a small search backwards from each far target finds the nodes closest
//! to it. The margin grows to the distance of the next one, and distances are carried through those
//! nodes when the search has ended.

use fearless_simd::Simd;

use super::landmarks::Bounds;
use super::{Dijkstra, Landmarks, LaneSearch, Lanes, Mask, Stored};
use crate::graph::{Adjacency, NONE};

/// Margins span two arcs once a search has reached this many nodes for each target. Before that,
/// reading every target's arcs costs about as much as it saves. The value was set by judgement.
const NODES_PER_PULLED_TARGET: usize = 3;
/// A search looks backwards from its far targets once it has reached this many nodes for each
/// target. A lower value wastes backward searches on ordinary graphs, and a higher one notices a
/// barrier later. The value was set by judgement.
const NODES_PER_TARGET: usize = 16;
/// A target is far if the search must go this many times the lower quartile of the targets' distances
/// to settle it. Without this test, searches that are large only because of hubs looked backwards in
/// vain, which doubled the time on a control-flow graph. The value was set by judgement.
const FAR_FACTOR: f64 = 4.0;

/// Sources search together if a target is wanted by at least this many of them on average. With
/// fewer, separate searches were as quick or quicker on nearest-neighbour graphs of 3 to 16 dimensions.
const LANES_PER_SHARED_TARGET: usize = 5;
/// Sources with fewer targets than this always search together. Separate searches were slower on
/// roads and grids, which stay below it.
const LEAST_SCATTERED: usize = 200;

/// A path is followed unless it exceeds the way through a landmark by this share of the longest such
/// way. No rounding can make up for that, so a distance's bits do not depend on the other targets.
const SLACK: f64 = 1e-9;

/// A distance is raised by this factor before its margin is taken off. That allows for the rounding
/// of a path's last two additions, and of the subtraction.
pub(super) const ROUNDING: f64 = 1.0 + 8.0 * f64::EPSILON;

/// A graph with lengths, as a search for targets needs it. Lengths are in arc order.
#[derive(Clone, Copy)]
pub(crate) struct LengthGraph<'a> {
    pub(crate) arcs: &'a Adjacency,
    pub(crate) lengths: &'a [f64],
    pub(crate) reversed_arcs: &'a Adjacency,
    pub(crate) reversed_lengths: &'a [f64],
    /// For each node, the length of the shortest arc that enters it.
    pub(crate) shortest_incoming: &'a [f64],
    /// The hubs that were taken out of the graph, if any were. Distances still count ways through them.
    pub(crate) landmarks: Option<Landmarks<'a>>,
}

impl LengthGraph<'_> {
    /// The tail and the length of each arc that enters a node.
    #[inline(always)]
    pub(super) fn arcs_into(&self, node: u32) -> impl Iterator<Item = (u32, f64)> {
        let lengths = &self.reversed_lengths[self.reversed_arcs.range(node)];
        self.reversed_arcs.neighbours(node).iter().copied().zip(lengths.iter().copied())
    }
}

#[derive(Clone, Copy)]
pub(super) struct Target {
    pub(super) node: u32,
    /// The sources that need their distance to this node.
    lanes: Mask,
    /// The search need not continue from a node whose path to the target is shorter than this.
    pub(super) margin: f64,
}

/// One thread's targets for its next search.
pub(crate) struct Targets<'a> {
    pub(super) graph: LengthGraph<'a>,
    targets: Vec<Target>,
    /// For each node, its index in `targets`, or `NONE`.
    indices: Vec<u32>,
    /// The ways through the landmarks, and for each target their lengths. Without landmarks, the
    /// list is empty.
    ways: Option<Bounds<'a>>,
    bounds: Vec<Stored>,
    /// For each lane, by how much a path may exceed the way through a landmark and still be followed.
    slack: Stored,
    /// Whether the margins span two arcs, so that the last one must be followed when the search ends.
    pulls_last_arc: bool,
    /// The nodes that the backward searches settled.
    near_targets: Vec<u32>,
    /// How many nodes the search had reached when it last looked backwards.
    reached_at_last_look: usize,
    backward: Option<Dijkstra>,
}

impl<'a> Targets<'a> {
    pub(crate) fn new(graph: LengthGraph<'a>) -> Self {
        let nodes = graph.arcs.node_count();
        Self {
            graph,
            targets: Vec::new(),
            indices: vec![NONE; nodes],
            ways: None,
            bounds: Vec::new(),
            slack: Stored::INFINITE,
            pulls_last_arc: false,
            near_targets: Vec::new(),
            reached_at_last_look: 0,
            backward: None,
        }
    }

    /// Asks for the distances to `nodes` from the sources in these lanes.
    #[inline]
    pub(crate) fn add(&mut self, lanes: Mask, nodes: &[u32]) {
        for &node in nodes {
            let index = &mut self.indices[node as usize];
            if let Some(target) = self.targets.get_mut(*index as usize) {
                target.lanes |= lanes;
            } else {
                *index = self.targets.len() as u32;
                let margin = self.graph.shortest_incoming[node as usize];
                self.targets.push(Target { node, lanes, margin });
            }
        }
    }

    /// Finds the ways through the landmarks from these sources.
    #[inline(always)]
    pub(super) fn start<S: Simd>(&mut self, simd: S, sources: &[u32]) {
        let Some(landmarks) = self.graph.landmarks else { return };
        let ways = self.ways.insert(Bounds::new(landmarks, sources));
        let (mut longest, infinite) = (Lanes::splat(simd, 0.0), Lanes::splat(simd, f64::INFINITY));
        self.bounds.resize(self.targets.len(), Stored::INFINITE);
        for (target, stored) in self.targets.iter().zip(&mut self.bounds) {
            let bound = ways.of(simd, target.node);
            bound.store(stored);
            longest = longest.max(bound.within(target.lanes & bound.below(infinite), longest));
        }
        (longest * Lanes::splat(simd, SLACK)).store(&mut self.slack);
    }

    /// The lanes in which a path to a node could lead on to beat every way through a landmark.
    #[inline(always)]
    pub(super) fn beats_landmarks<S: Simd>(&self, node: u32, path: Lanes<S>) -> Mask {
        let (Some(ways), simd) = (&self.ways, path.simd()) else { return Mask::MAX };
        path.at_most(ways.of(simd, node) + Lanes::load(simd, &self.slack))
    }

    /// Each target, with the lengths of its ways through a landmark, if there are landmarks.
    #[inline(always)]
    pub(super) fn bounds(&self) -> impl Iterator<Item = (u32, &Stored)> {
        self.targets.iter().map(|target| target.node).zip(&self.bounds)
    }

    /// The distance within which all of a lane's targets are known to lie.
    pub(super) fn radius(&self, lane: usize) -> f64 {
        let bounds = self.bounds().filter(|&(node, _)| self.is_in_lane(node, lane));
        bounds.map(|(_, bound)| bound.0[lane]).reduce(f64::max).unwrap_or(f64::INFINITY)
    }

    pub(super) fn clear(&mut self) {
        self.targets.drain(..).for_each(|target| self.indices[target.node as usize] = NONE);
        self.near_targets.clear();
        (self.pulls_last_arc, self.reached_at_last_look) = (false, 0);
    }

    pub(super) fn len(&self) -> usize {
        self.targets.len()
    }

    pub(super) fn count_in_lane(&self, lane: usize) -> usize {
        self.targets.iter().filter(|target| target.lanes >> lane & 1 == 1).count()
    }

    pub(super) fn is_in_lane(&self, node: u32, lane: usize) -> bool {
        let target = self.targets.get(self.indices[node as usize] as usize);
        target.is_some_and(|target| target.lanes >> lane & 1 == 1)
    }

    /// Widens each margin to the shortest path of two arcs into its target.
    pub(super) fn span_two_arcs(&mut self) {
        self.pulls_last_arc = true;
        for target in &mut self.targets {
            let two_arcs = self
                .graph
                .arcs_into(target.node)
                .map(|(before, length)| self.graph.shortest_incoming[before as usize] + length);
            target.margin =
                two_arcs.reduce(f64::min).map_or(target.margin, |margin| margin.max(target.margin));
        }
    }

    /// Replaces `own` with the targets of one lane.
    pub(super) fn of_lane(&self, lane: usize, own: &mut Vec<Target>) {
        own.clone_from(&self.targets);
        let mut count = 0;
        for target in &self.targets {
            own[count] = *target;
            count += usize::from(target.lanes >> lane & 1);
        }
        own.truncate(count);
    }

    /// Whether the sources have many targets and share few of them, so that each should search
    /// alone. It is never so with landmarks, since a search in rounds cannot use them.
    pub(super) fn are_scattered(&self) -> bool {
        let lanes = self.targets.iter().map(|target| target.lanes.count_ones() as usize);
        self.graph.landmarks.is_none()
            && self.len() >= LEAST_SCATTERED
            && lanes.sum::<usize>() < LANES_PER_SHARED_TARGET * self.len()
    }

    /// For each lane, the distance from which the search need not continue, given the `distances`
    /// that it has found after reaching so many nodes.
    #[inline(always)]
    pub(super) fn limits<S: Simd>(
        &mut self,
        simd: S,
        distances: &[Stored],
        reached: usize,
    ) -> Lanes<S> {
        if !self.pulls_last_arc && reached >= NODES_PER_PULLED_TARGET * self.len() {
            self.span_two_arcs();
        }
        let rounding = Lanes::splat(simd, ROUNDING);
        let lowest = Lanes::splat(simd, f64::NEG_INFINITY);
        let mut limits = lowest;
        for (index, &Target { node, lanes, margin }) in self.targets.iter().enumerate() {
            let mut found = Lanes::load(simd, &distances[node as usize]);
            if let Some(bound) = self.bounds.get(index) {
                found = found.min(Lanes::load(simd, bound));
            }
            let needed = found * rounding - Lanes::splat(simd, margin);
            limits = limits.max(needed.within(lanes, lowest));
        }
        if reached >= (NODES_PER_TARGET * self.len()).max(2 * self.reached_at_last_look) {
            self.widen_margins(distances, reached);
        }
        limits
    }

    /// Carries distances through the nodes that are close to far targets, which the search may have
    /// stopped short of.
    #[inline(always)]
    pub(super) fn pull_inwards<S: Simd>(&self, simd: S, search: &mut LaneSearch) {
        let LengthGraph { reversed_arcs: arcs, reversed_lengths: lengths, .. } = self.graph;
        if self.pulls_last_arc {
            for &Target { node, .. } in &self.targets {
                search.pull(simd, arcs, lengths, node);
            }
        }
        // Each backward search listed its nodes from the nearest on, so a second pass seldom changes anything.
        let mut is_changing = true;
        while std::mem::take(&mut is_changing) {
            for &node in self.near_targets.iter().rev() {
                is_changing |= search.pull(simd, arcs, lengths, node);
            }
        }
    }

    /// Searches backwards from the far targets. In all, these searches settle as many nodes as the
    /// forward search has reached.
    fn widen_margins(&mut self, distances: &[Stored], reached: usize) {
        self.reached_at_last_look = reached;
        let greatest_distance = |target: &Target| {
            let bound = self.bounds.get(self.indices[target.node as usize] as usize);
            let found = distances[target.node as usize].0.into_iter();
            let lanes = found.zip(bound.unwrap_or(&Stored::INFINITE).0).map(|(a, b)| a.min(b));
            let lanes = lanes.enumerate();
            let wanted =
                lanes.filter(|&(lane, found)| target.lanes >> lane & 1 == 1 && found.is_finite());
            wanted.map(|(_, found)| found).fold(0.0, f64::max)
        };
        let mut found: Vec<f64> =
            self.targets.iter().map(greatest_distance).filter(|&found| found > 0.0).collect();
        if found.is_empty() {
            return;
        }
        let quartile = found.len() / 4;
        let far = FAR_FACTOR * *found.select_nth_unstable_by(quartile, f64::total_cmp).1;
        let far_distance = |target: &Target| {
            Some(greatest_distance(target)).filter(|found| found - target.margin > far)
        };
        let far_count = self.targets.iter().filter_map(far_distance).count();
        let LengthGraph { reversed_arcs, reversed_lengths, .. } = self.graph;
        let backward = self.backward.get_or_insert_with(|| Dijkstra::new(distances.len()));
        for target in &mut self.targets {
            let Some(found) = far_distance(target) else { continue };
            let (mut settled, mut radius) = (0, found);
            backward.run(reversed_arcs, reversed_lengths, &[target.node], |node, distance| {
                if settled * far_count >= reached || distance >= found {
                    radius = distance.min(found);
                    return false;
                }
                settled += 1;
                self.near_targets.push(node);
                true
            });
            // The two searches add a path's lengths in opposite orders, and round differently.
            let rounding = 4.0 * (settled + 2) as f64 * f64::EPSILON * found;
            target.margin = target.margin.max(radius - rounding);
        }
    }
}
