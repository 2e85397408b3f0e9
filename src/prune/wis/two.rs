//! 2-WIS. Two sorted lists of scores compare as their differences from the present list do, so an
//! edge's key holds only the few scores that its removal changes.
//!
//! Scores only fall, and that only worsens a key, so keys are refreshed lazily, at the top of the
//! queue. Edges are grouped under their highest-scoring node, whose part of the key is left out
//! within the group: otherwise each edge taken from a hub would make all its others stale.
//!
//! A key starts with the lowest new score, which three nodes bound. So an edge *sleeps*, with no
//! key, until that bound is among the best. It sleeps again if the bound falls, or if it loses a
//! triangle, which can improve its key.

use std::collections::{BTreeSet, BinaryHeap};
use std::rc::Rc;

use foldhash::HashMap;

use super::LiveGraph;
use super::triangles::{Fall, Triangles};
use crate::{Progress, Result};

/// Changes in how many nodes have each score, from the lowest score. Larger keys are better.
type Key = Rc<[[i64; 2]]>;
/// What a group's edges share.
type Anchor = Fall;

/// A key's entry for a net gain of nodes at one score. Gains are bad, the more so the lower they
/// come; losses are good likewise; and the closing `[0, 0]` lies between.
fn entry(score: i64, gain: i64) -> [i64; 2] {
    [gain.signum() * (score - i64::MAX), -gain]
}

/// The lowest new score of a whole key.
fn lowest(key: &Key) -> i64 {
    key[0][0] + i64::MAX
}

/// Sums `(score, gain)` pairs into a key.
fn key_of(changes: &mut [(i64, i64)]) -> Key {
    changes.sort_unstable_by_key(|&(score, _)| score);
    let net = |same: &[(i64, i64)]| (same[0].0, same.iter().map(|&(_, gain)| gain).sum::<i64>());
    let changes = changes.chunk_by(|a, b| a.0 == b.0).map(net).filter(|&(_, gain)| gain != 0);
    changes.map(|(score, gain)| entry(score, gain)).chain([[0, 0]]).collect()
}

#[derive(Default)]
struct Group {
    /// Edges by their keys without the anchor's part. The keys may be too good.
    members: BTreeSet<(Key, u32)>,
    /// The group's entry in the queue, at least as good as any member's whole key.
    bound: Option<(Key, u32)>,
}

pub(super) struct Remover<'a> {
    graph: Triangles<'a>,
    groups: HashMap<Anchor, Group>,
    queue: BTreeSet<(Key, u32, Anchor)>,
    filed: Vec<Option<(Anchor, Key)>>,
    /// By edge, its ceiling when it was last filed or put to sleep.
    ceilings: Vec<i64>,
    /// An entry counts only while it holds its edge's ceiling.
    sleepers: BinaryHeap<(i64, u32)>,
    changes: Vec<(i64, i64)>,
}

impl<'a> Remover<'a> {
    pub(super) fn new(graph: LiveGraph<'a>, progress: &Progress) -> Result<Self> {
        let edges = graph.csr.edge_count();
        let graph = Triangles::new(graph, progress)?;
        let ceilings: Vec<i64> = (0..edges as u32).map(|edge| graph.ceiling(edge)).collect();
        Ok(Self {
            graph,
            groups: HashMap::default(),
            queue: BTreeSet::new(),
            filed: vec![None; edges],
            sleepers: ceilings.iter().copied().zip(0..).collect(),
            ceilings,
            changes: Vec::new(),
        })
    }

    pub(super) fn remove_next(&mut self) -> Option<u32> {
        loop {
            while self.has_sleeper_from(self.queue.last().map_or(0, |(key, ..)| lowest(key))) {
                self.rouse();
            }
            let (bound, bound_edge, anchor) = self.queue.pop_last()?;
            self.groups.get_mut(&anchor)?.bound = None;
            let Some((key, edge)) = self.best_member(anchor) else { continue };
            let leads = (&key, edge) == (&bound, bound_edge)
                || self
                    .queue
                    .last()
                    .is_none_or(|(next, next_edge, _)| (&key, edge) > (next, *next_edge));
            let is_best = leads && !self.has_sleeper_from(lowest(&key));
            // Even if the edge goes, its key bounds the rest of the group.
            self.raise_bound(anchor, key, edge);
            if is_best {
                self.put(edge, None);
                self.ceilings[edge as usize] = i64::MIN;
                self.graph.remove(edge).into_iter().for_each(|side| self.sleep(side));
                return Some(edge);
            }
        }
    }

    fn has_sleeper_from(&self, score: i64) -> bool {
        self.sleepers.peek().is_some_and(|&(ceiling, _)| ceiling >= score)
    }

    /// Files the first sleeper, unless its ceiling has fallen.
    fn rouse(&mut self) {
        let Some((ceiling, edge)) = self.sleepers.pop() else { return };
        if ceiling != self.ceilings[edge as usize] || self.filed[edge as usize].is_some() {
            return;
        }
        if self.look_unless_fallen(edge) {
            self.file(edge);
        } else {
            self.enlist(edge);
        }
    }

    /// Whether an edge's ceiling stands. If so, it is the edge last looked at.
    fn look_unless_fallen(&mut self, edge: u32) -> bool {
        let stands = |graph: &Triangles<'_>| graph.ceiling(edge) == self.ceilings[edge as usize];
        stands(&self.graph) && {
            self.graph.look_at(edge);
            stands(&self.graph)
        }
    }

    fn sleep(&mut self, edge: u32) {
        let was_filed = self.filed[edge as usize].is_some();
        self.put(edge, None);
        if was_filed || self.graph.ceiling(edge) > self.ceilings[edge as usize] {
            self.enlist(edge);
        }
    }

    fn enlist(&mut self, edge: u32) {
        self.ceilings[edge as usize] = self.graph.ceiling(edge);
        self.sleepers.push((self.ceilings[edge as usize], edge));
    }

    fn change(&self, fall: Fall) -> [(i64, i64); 2] {
        [(self.graph.score(fall.0), -1), (self.graph.score_after(fall), 1)]
    }

    /// The key of the edge last looked at without the anchor's part. Its changes stay in `changes`.
    fn partial_key(&mut self, edge: u32, anchor: Anchor) -> Key {
        let mut changes = std::mem::take(&mut self.changes);
        changes.clear();
        for fall in self.graph.falls(edge).filter(|&fall| fall != anchor) {
            changes.extend(self.change(fall));
        }
        let key = key_of(&mut changes);
        self.changes = changes;
        key
    }

    /// The last partial key, with the anchor's part.
    fn whole_key(&mut self, anchor: Anchor) -> Key {
        self.changes.extend(self.change(anchor));
        key_of(&mut self.changes)
    }

    /// Files the edge last looked at.
    fn file(&mut self, edge: u32) {
        let highest =
            self.graph.falls(edge).max_by_key(|&(node, _)| (self.graph.score(node), node));
        let Some(anchor) = highest else { return };
        let key = self.partial_key(edge, anchor);
        self.put(edge, Some((anchor, key)));
        let whole = self.whole_key(anchor);
        self.raise_bound(anchor, whole, edge);
    }

    /// Moves an edge to another group or key, or to none.
    fn put(&mut self, edge: u32, place: Option<(Anchor, Key)>) {
        if let Some((anchor, key)) =
            std::mem::replace(&mut self.filed[edge as usize], place.clone())
        {
            self.groups.entry(anchor).or_default().members.remove(&(key, edge));
        }
        if let Some((anchor, key)) = place {
            self.groups.entry(anchor).or_default().members.insert((key, edge));
        }
    }

    fn raise_bound(&mut self, anchor: Anchor, key: Key, edge: u32) {
        let bound = &mut self.groups.entry(anchor).or_default().bound;
        if bound.as_ref().is_none_or(|(old, old_edge)| (&key, edge) > (old, *old_edge)) {
            if let Some((old, old_edge)) = bound.replace((key.clone(), edge)) {
                self.queue.remove(&(old, old_edge, anchor));
            }
            self.queue.insert((key, edge, anchor));
        }
    }

    /// A group's best edge and its whole key. An empty group is dropped.
    fn best_member(&mut self, anchor: Anchor) -> Option<(Key, u32)> {
        while let Some((filed, edge)) = self.groups[&anchor].members.last().cloned() {
            if !self.look_unless_fallen(edge) {
                self.sleep(edge);
                continue;
            }
            let key = self.partial_key(edge, anchor);
            if key == filed {
                return Some((self.whole_key(anchor), edge));
            }
            self.put(edge, Some((anchor, key)));
        }
        self.groups.remove(&anchor);
        None
    }
}
