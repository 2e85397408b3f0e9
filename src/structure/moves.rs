//! Moving single nodes to the communities where they raise modularity most.
//!
//! Each node keeps the strength of its edges inside and outside its community. No move can gain more
//! than the strength outside, so most visits end without reading the node's edges.

use std::hint::select_unpredictable;

use super::null_model::{Objective, Share, shares_by_label};
use super::quotient::{Quotient, StrengthSums};
use crate::Result;
use crate::graph::NONE;
use crate::progress::Tracker;

/// Gains that differ by less than this fraction of a node's share tie, and the first one found wins.
/// It is far above rounding error, so that the unit of weight cannot decide a move and moves cannot
/// go round in a circle, and far below any gain that shows in a modularity.
pub(super) const GAIN_TOLERANCE: f64 = 1e-9;

/// How many nodes are visited between two chances to cancel. They take some milliseconds.
const VISITS_PER_REPORT: usize = 1 << 14;

/// The least difference between two gains of a node or group that is not a tie.
#[inline]
pub(super) fn tolerance(share: Share) -> f64 {
    GAIN_TOLERANCE * (share.outgoing + share.incoming)
}

/// Gives the progress hook a chance to cancel once in many visits.
#[inline]
pub(super) fn report_visit(tracker: &Tracker<'_>, visit: usize) -> Result<()> {
    if visit.is_multiple_of(VISITS_PER_REPORT) { tracker.advance(0) } else { Ok(()) }
}

/// The best community so far for one node or group to join.
pub(super) struct Best {
    pub(super) label: u32,
    /// The strength between the two.
    pub(super) strength: f64,
    gain_to_beat: f64,
    tolerance: f64,
}

impl Best {
    /// Starts from a choice with this `gain`, for a node or group with this `share`.
    #[inline]
    pub(super) fn new(share: Share, label: u32, gain: f64) -> Self {
        let tolerance = tolerance(share);
        Self { label, strength: 0.0, gain_to_beat: gain + tolerance, tolerance }
    }

    #[inline]
    pub(super) fn is_beaten_by(&self, gain: f64) -> bool {
        gain > self.gain_to_beat
    }

    #[inline]
    pub(super) fn offer(&mut self, label: u32, strength: f64, gain: f64) {
        if self.is_beaten_by(gain) {
            (self.label, self.strength, self.gain_to_beat) =
                (label, strength, gain + self.tolerance);
        }
    }
}

/// The strength of a node's edges to its own community, and of all its edges.
#[derive(Clone, Copy)]
pub(super) struct Attachment {
    pub(super) inside: f64,
    total: f64,
}

impl Attachment {
    fn of(graph: &Quotient, node: u32, labels: &[u32]) -> Self {
        let (own, none) = (labels[node as usize], Self { inside: 0.0, total: 0.0 });
        graph.neighbours(node).fold(none, |Self { inside, total }, (other, strength)| Self {
            inside: inside + select_unpredictable(labels[other as usize] == own, strength, 0.0),
            total: total + strength,
        })
    }
}

/// How things stand after the moves.
pub(super) struct Moved {
    pub(super) has_moved: bool,
    /// By node.
    pub(super) attachments: Vec<Attachment>,
}

/// Moves nodes to their best communities. Every node is visited once, in the given order, and after
/// that only if one of its neighbours has moved.
pub(super) fn move_nodes(
    graph: &Quotient,
    objective: Objective,
    order: &[u32],
    labels: &mut [u32],
    tracker: &Tracker<'_>,
) -> Result<Moved> {
    let nodes = graph.node_count();
    let (mut shares, mut sizes) =
        (shares_by_label(&graph.shares, labels, nodes), vec![0u32; nodes]);
    labels.iter().for_each(|&label| sizes[label as usize] += 1);
    let mut unused: Vec<u32> = (0..nodes as u32).filter(|&c| sizes[c as usize] == 0).collect();
    let mut attachments: Vec<_> =
        (0..nodes as u32).map(|v| Attachment::of(graph, v, labels)).collect();
    let (mut sums, mut has_moved) = (StrengthSums::new(nodes), false);
    // The nodes to visit in this pass and in the next. Each list has a spare entry, so that a node can
    // be written before it is known whether it is wanted.
    let (mut queue, mut next_queue) = ([order, &[0]].concat(), vec![0; nodes + 1]);
    let (mut queued, mut is_queued) = (nodes, vec![true; nodes]);
    while queued > 0 {
        for (visit, &node) in queue[..std::mem::take(&mut queued)].iter().enumerate() {
            report_visit(tracker, visit)?;
            is_queued[node as usize] = false;
            let (old, share) = (labels[node as usize], graph.shares[node as usize]);
            let is_alone = sizes[old as usize] == 1;
            let rest = if is_alone { Share::default() } else { shares[old as usize] - share };

            // Gains are relative to the node being alone, which `NONE` stands for.
            let Attachment { inside, total } = attachments[node as usize];
            let mut best = Best::new(share, old, objective.gain(inside, share, rest));
            if !best.is_beaten_by((total - inside) * objective.per_strength) {
                continue;
            }
            best.offer(NONE, 0.0, 0.0);
            sums.add_neighbours(graph, node, labels);
            for (label, strength) in sums.drain() {
                // The old community's share still includes the node's, so this cannot beat staying.
                best.offer(
                    label,
                    strength,
                    objective.gain(strength, share, shares[label as usize]),
                );
            }
            if best.label == old {
                continue;
            }

            let new = if best.label == NONE { unused.pop() } else { Some(best.label) };
            let new = new.expect("a node that is alone gains nothing by leaving");
            unused.extend(is_alone.then_some(old));
            shares[old as usize] = rest;
            shares[new as usize] += share;
            sizes[old as usize] -= 1;
            sizes[new as usize] += 1;
            (labels[node as usize], attachments[node as usize].inside) = (new, best.strength);
            has_moved = true;
            for (other, strength) in graph.neighbours(node) {
                let label = labels[other as usize];
                let sign = i32::from(label == new) - i32::from(label == old);
                attachments[other as usize].inside += f64::from(sign) * strength;
                let is_wanted = !is_queued[other as usize] & (label != new);
                is_queued[other as usize] |= is_wanted;
                next_queue[queued] = other;
                queued += usize::from(is_wanted);
            }
        }
        std::mem::swap(&mut queue, &mut next_queue);
    }
    Ok(Moved { has_moved, attachments })
}
