//! One breadth-first search for up to 512 sources, with a bit for each (Then et al., 2014).

use fearless_simd::{Level, dispatch};

use crate::Result;
use crate::graph::Adjacency;
use crate::parallel::{chunk, run_tasks};
use crate::progress::Tracker;
use crate::transport::hops::set_bits;

const WORDS: usize = 8;
pub(super) const SOURCES: usize = 64 * WORDS;
/// The bits of more nodes do not stay in the cache.
const CACHED_NODES: usize = 1 << 16;

/// One bit for each source of a batch.
type Sources<const W: usize> = [u64; W];

/// What is kept of a sweep.
pub(super) trait Counter: Default + Send {
    /// A batch begins at this place among the sources.
    fn start(&mut self, _place: usize, _sources: usize) {}
    /// For each node, the sources that first reach it at this distance.
    fn count<const W: usize>(&mut self, distance: usize, arrivals: &[Sources<W>]);
}

#[derive(Default)]
pub(super) struct PairCounts {
    pub(super) by_distance: Vec<u128>,
}

impl Counter for PairCounts {
    #[inline(always)]
    fn count<const W: usize>(&mut self, distance: usize, arrivals: &[Sources<W>]) {
        let pairs: u64 =
            arrivals.as_flattened().iter().map(|word| u64::from(word.count_ones())).sum();
        if self.by_distance.len() == distance {
            self.by_distance.push(0);
        }
        self.by_distance[distance] += u128::from(pairs);
    }
}

/// Each source's Σ 1/d, with its place.
#[derive(Default)]
pub(super) struct SourceSums {
    pub(super) sums: Vec<(usize, f64)>,
    batch_start: usize,
    /// By source of the batch; zero between calls.
    counts: Vec<u32>,
}

impl Counter for SourceSums {
    fn start(&mut self, place: usize, sources: usize) {
        self.batch_start = self.sums.len();
        self.sums.extend((place..place + sources).map(|place| (place, 0.0)));
        self.counts.resize(SOURCES, 0);
    }

    /// All sources count at once, in binary: plane i holds bit i of every count.
    #[inline(always)]
    fn count<const W: usize>(&mut self, distance: usize, arrivals: &[Sources<W>]) {
        let mut planes = [[0u64; W]; 32];
        for &(mut carry) in arrivals {
            for plane in &mut planes {
                let old = *plane;
                (0..W).for_each(|i| (plane[i], carry[i]) = (old[i] ^ carry[i], old[i] & carry[i]));
                if carry == [0; W] {
                    break;
                }
            }
        }
        let planes = &planes[..=arrivals.len().max(1).ilog2() as usize];
        for word in 0..W {
            let counts = &mut self.counts[64 * word..];
            for (bit, plane) in planes.iter().enumerate() {
                set_bits(plane[word]).for_each(|source| counts[source] |= 1 << bit);
            }
            for source in set_bits(planes.iter().fold(0, |any, plane| any | plane[word])) {
                let count = f64::from(std::mem::take(&mut counts[source]));
                let sum = &mut self.sums[self.batch_start + 64 * word + source].1;
                *sum += if distance > 0 { count / distance as f64 } else { 0.0 };
            }
        }
    }
}

/// The sources to sweep from at a time. On a long thin graph they share no frontier, and narrow sets are quicker.
pub(super) fn batch_size(graph: &Adjacency, sources: &[u32]) -> usize {
    const MOST_THIN_FRONTIER: u128 = 8;
    if sources.len() <= SOURCES {
        return SOURCES;
    }
    let mut probe = PairCounts::default();
    Sweep::<1>::new(graph.node_count()).run(graph, &[sources[sources.len() / 2]], &mut probe);
    let (levels, reached) =
        (probe.by_distance.len() as u128, probe.by_distance.iter().sum::<u128>());
    if levels > 100 && reached <= MOST_THIN_FRONTIER * levels { 64 } else { SOURCES }
}

/// Sweeps from `size` sources at a time, and returns each thread's counter.
pub(super) fn sweep_batches<C: Counter>(
    graph: &Adjacency,
    sources: &[u32],
    size: usize,
    tracker: &Tracker<'_>,
) -> Result<Vec<C>> {
    match size.min(sources.len()) {
        ..=64 => sweep_in_words::<1, C>(graph, sources, size, tracker),
        _ => sweep_in_words::<WORDS, C>(graph, sources, size, tracker),
    }
}

fn sweep_in_words<const W: usize, C: Counter>(
    graph: &Adjacency,
    sources: &[u32],
    size: usize,
    tracker: &Tracker<'_>,
) -> Result<Vec<C>> {
    let (batches, level) = (sources.len().div_ceil(size), Level::new());
    let new_state = || (Sweep::<W>::new(graph.node_count()), C::default());
    let work = 8 * batches * graph.arc_count();
    let states = run_tasks(batches, work, new_state, |(sweep, counter), batch| {
        let batch = chunk(batch, size, sources.len());
        counter.start(batch.start, batch.len());
        dispatch!(level, _ => sweep.run(graph, &sources[batch.clone()], counter));
        tracker.advance(batch.len())
    })?;
    Ok(states.into_iter().map(|(_, counter)| counter).collect())
}

/// One thread's search.
struct Sweep<const W: usize> {
    seen: Aligned<W>,
    /// Who arrives at each node at the next distance.
    arriving: Aligned<W>,
    listed: Vec<bool>,
    /// The nodes with arrivals. It has a spare place, so that it can be written ahead.
    arrivals: Vec<u32>,
    /// The nodes that sources reach first at this distance, and those sources.
    frontier: Vec<u32>,
    fresh: Vec<Sources<W>>,
    reached: Vec<u32>,
}

/// A set of sources for each node, none of which straddles two cache lines.
struct Aligned<const W: usize>(Vec<u64>);

impl<const W: usize> Aligned<W> {
    fn new(nodes: usize) -> Self {
        Self(vec![0; (nodes + 1) * W])
    }

    #[inline(always)]
    fn by_node(&mut self) -> &mut [Sources<W>] {
        let skipped = self.0.as_ptr().addr().wrapping_neg() / 8 % W;
        self.0[skipped..].as_chunks_mut().0
    }
}

impl<const W: usize> Sweep<W> {
    fn new(nodes: usize) -> Self {
        Self {
            seen: Aligned::new(nodes),
            arriving: Aligned::new(nodes),
            listed: vec![false; nodes],
            arrivals: vec![0; nodes + 1],
            frontier: Vec::with_capacity(nodes),
            fresh: Vec::with_capacity(nodes),
            reached: Vec::with_capacity(nodes),
        }
    }

    #[inline(always)]
    fn run(&mut self, graph: &Adjacency, sources: &[u32], counter: &mut impl Counter) {
        let Self { frontier, fresh, reached, .. } = self;
        let (seen, arriving) = (self.seen.by_node(), self.arriving.by_node());
        let (listed, arrivals) = (&mut self.listed[..], &mut self.arrivals[..]);
        for (bit, &node) in sources.iter().enumerate() {
            arriving[node as usize][bit / 64] = 1 << (bit % 64);
            arrivals[bit] = node;
        }
        let (mut distance, mut count) = (0, sources.len());
        while count > 0 {
            frontier.clear();
            fresh.clear();
            for &node in &arrivals[..count] {
                let mut new = std::mem::replace(&mut arriving[node as usize], [0; W]);
                let old = seen[node as usize];
                listed[node as usize] = false;
                (0..W).for_each(|word| new[word] &= !old[word]);
                if new != [0; W] {
                    (0..W).for_each(|word| seen[node as usize][word] |= new[word]);
                    frontier.push(node);
                    fresh.push(new);
                    if old == [0; W] {
                        reached.push(node);
                    }
                }
            }
            counter.count(distance, fresh);
            (distance, count) = (distance + 1, 0);
            // Past the cache, a wide frontier's arrivals are found sooner by a pass over all nodes.
            if listed.len() > CACHED_NODES && 4 * frontier.len() > listed.len() {
                spread(graph, (frontier, fresh), arriving, |_| ());
                (0..).zip(&mut *arrivals).for_each(|(node, arrival)| *arrival = node);
                count = listed.len();
            } else {
                spread(graph, (frontier, fresh), arriving, |next| {
                    arrivals[count] = next;
                    count += usize::from(!std::mem::replace(&mut listed[next as usize], true));
                });
            }
        }
        reached.drain(..).for_each(|node| seen[node as usize] = [0; W]);
    }
}

/// Passes each frontier node's fresh sources on to its neighbours.
#[inline(always)]
fn spread<const W: usize>(
    graph: &Adjacency,
    (frontier, fresh): (&[u32], &[Sources<W>]),
    arriving: &mut [Sources<W>],
    mut reach: impl FnMut(u32),
) {
    for (&node, &new) in frontier.iter().zip(fresh) {
        for &next in graph.neighbours(node) {
            let arriving = &mut arriving[next as usize];
            (0..W).for_each(|word| arriving[word] |= new[word]);
            reach(next);
        }
    }
}
