//! How many nodes lie within a few hops of each node.
//!
//! Walks are never listed. A breadth-first search finds the nodes, and stops as soon as it has
//! counted enough of them.
//!
//! When large counts are needed, every node near a hub would read the hub's whole list, which takes
//! quadratic time. So a search that meets hubs is put off. The searches that met the same hubs at
//! the same hop then share one search from those hubs, and each visits only the nodes that it
//! reaches sooner than the hubs do.

use foldhash::HashMap;

use super::ball::{Ball, Bitset, Found, Walks};
use crate::Result;
use crate::parallel::{SharedValues, chunk, run_tasks};
use crate::progress::Tracker;

/// A node of higher degree is a hub. A lower value shares more searches, but puts off more that
/// have nothing to share. This is about what putting one off costs, in arcs read; it is not tuned.
const HUB_DEGREE: usize = 64;
/// A shared search starts only from the hubs whose degrees are within this factor of the largest.
/// Including the smaller ones would give nearly every search a set of its own. It is not tuned.
const HUB_DEGREE_RATIO: usize = 4;
/// Enough searches that handing them to a thread costs little. It is not tuned.
const NODES_PER_TASK: usize = 256;

/// The hubs that a search met, sorted, and how many hops from its source they lie.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Meeting {
    hops: usize,
    hubs: Vec<u32>,
}

/// The sources of the searches that were put off, by what they met.
type Postponed = HashMap<Meeting, Vec<u32>>;

/// Each node's count. Where a count is at least `enough`, it may be any number that large.
pub(super) fn counts(walks: Walks<'_>, enough: f64, tracker: &Tracker<'_>) -> Result<Vec<f64>> {
    let nodes = walks.lists.node_count();
    let counts = SharedValues::zeros(nodes);
    let groups = Vec::from_iter(count_without_hubs(walks, enough, &counts, tracker)?);
    let new_state = || (Ball::new(nodes), Ball::new(nodes), Bitset::new(nodes));
    let work = groups.len().saturating_mul(HUB_DEGREE * HUB_DEGREE);
    run_tasks(groups.len(), work, new_state, |(shared, own, bitset), group| {
        let (Meeting { hops, hubs }, group) = &groups[group];
        // Sharing pays only if it reads fewer arcs than the separate searches would.
        let budget = (enough.max(HUB_DEGREE as f64) * group.len() as f64) as usize;
        let shares = group.len() > 1 && shared.grow_from_hubs(walks, hubs, *hops, budget);
        for batch in group.chunks(NODES_PER_TASK) {
            for &source in batch {
                let count = match walks.strengths {
                    _ if shares => own.count_beside(shared, walks, source, enough),
                    Some(_) => own.count(walks, source, enough, usize::MAX).count,
                    None => bitset.count(walks, source, enough, usize::MAX).count,
                };
                counts.set(source, count);
            }
            tracker.advance(batch.len())?;
        }
        Ok(())
    })?;
    Ok(counts.into_vec())
}

/// Sets the counts that need no hub's whole list, and returns the other searches.
fn count_without_hubs(
    walks: Walks<'_>,
    enough: f64,
    counts: &SharedValues,
    tracker: &Tracker<'_>,
) -> Result<Postponed> {
    let (nodes, degree) = (walks.lists.node_count(), |node: &u32| walks.lists.degree(*node));
    let new_state = || {
        (Ball::new(walks.strengths.map_or(0, |_| nodes)), Bitset::new(nodes), Postponed::default())
    };
    let work = nodes.saturating_mul(enough.min(nodes as f64) as usize);
    // Most sources have a neighbour whose own neighbours are enough, which needs no search.
    let ample_degree = ((enough - 1.0) / walks.least_strength()).ceil() as usize;
    let has_ample_neighbour = |source| {
        walks.length > 1 && walks.lists.neighbours(source).iter().any(|z| degree(z) >= ample_degree)
    };
    let tasks = nodes.div_ceil(NODES_PER_TASK);
    let states = run_tasks(tasks, work, new_state, |(ball, bitset, postponed), task| {
        let (mut meeting, mut finished) = (Meeting::default(), 0);
        for source in chunk(task, NODES_PER_TASK, nodes).map(|node| node as u32) {
            let found = match walks.strengths {
                _ if has_ample_neighbour(source) => Found::finished(enough),
                Some(_) => ball.count(walks, source, enough, HUB_DEGREE),
                None => bitset.count(walks, source, enough, HUB_DEGREE),
            };
            let Some(largest) = found.unfinished.iter().map(degree).max() else {
                counts.set(source, found.count);
                finished += 1;
                continue;
            };
            let is_large = |node: &&u32| degree(node) * HUB_DEGREE_RATIO >= largest;
            meeting.hops = found.hops;
            meeting.hubs.clear();
            meeting.hubs.extend(found.unfinished.iter().filter(is_large));
            meeting.hubs.sort_unstable();
            // A long list would take memory, and few other searches would share it.
            meeting.hubs.truncate(HUB_DEGREE);
            match postponed.get_mut(&meeting) {
                Some(sources) => sources.push(source),
                None => _ = postponed.insert(meeting.clone(), vec![source]),
            }
        }
        tracker.advance(finished)
    })?;
    let mut all = Postponed::default();
    for (meeting, sources) in states.into_iter().flat_map(|(.., postponed)| postponed) {
        all.entry(meeting).or_default().extend(sources);
    }
    Ok(all)
}
