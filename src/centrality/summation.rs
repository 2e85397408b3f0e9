//! Sums betweenness over the sources, to the same bits on any number of threads and shards.
//!
//! The sources are divided into tasks in a way that depends only on the graph. Each task is summed in
//! floats, in order. The tasks are then added up in fixed point, where the order cannot matter.

use fearless_simd::{Level, dispatch};

use super::brandes::Batch;
use super::core_graph::{Core, Scored, Sums};
use super::counts::{Counts, Huge};
use super::hop_paths::{HopSearch, SOURCES};
use super::reduction::{Expanded, Reduction};
use super::strategy::Strategy;
use super::weighted_paths::{BatchSearch, SingleSearch};
use crate::graph::Csr;
use crate::memory::check_memory;
use crate::parallel::{chunk, run_tasks, threads_for};
use crate::progress::Tracker;
use crate::search::{LANES, Lanes, Mask, Stored};
use crate::shard::{Shard, add_sums, damaged};
use crate::{Progress, Result};

/// The number 1 in fixed point. Sums stay under 2⁶², so 63 of 128 bits are free for the fraction.
const FIXED_ONE: f64 = (1u64 << 63) as f64;

/// A task ends with a pass over its components' sums, so long tasks are cheaper, but many tasks keep
/// the threads evenly loaded. Tasks grow, up to the second limit, only while there are this many.
const LEAST_TASKS: usize = 32;
const MOST_BATCHES_PER_TASK: usize = 16;

fn to_fixed(sum: f64) -> u128 {
    let whole = sum as i64;
    (whole as u128) << 63 | ((sum - whole as f64) * FIXED_ONE) as i64 as u128
}

fn from_fixed(total: u128) -> f64 {
    (total >> 63) as i64 as f64 + (total as i64 & i64::MAX) as f64 / FIXED_ONE
}

/// One shard's [`Sums`], as one list in fixed point.
pub(super) fn sum_over_sources(
    core: &Core,
    shard: Shard,
    progress: &Progress,
) -> Result<Vec<u128>> {
    let weighted = (0..).zip(&core.sources).filter(|&(_, &weight)| weight > 0.0);
    let sources: Vec<u32> = weighted.map(|(node, _)| node).collect();
    let batches = (sources.len() / (LANES * LEAST_TASKS)).clamp(1, MOST_BATCHES_PER_TASK);
    let size = LANES * batches.next_power_of_two();
    let tasks = shard.dealt(sources.len().div_ceil(size));
    let tasks: Vec<&[u32]> = tasks.map(|task| &sources[chunk(task, size, sources.len())]).collect();
    let count = tasks.iter().map(|task| task.len()).sum();
    let name = if core.scored == Scored::Edges { "edge betweenness" } else { "node betweenness" };
    let tracker = progress.start(name, count)?;
    let work = count.saturating_mul(core.shape.graph.arc_count())
        / if core.shape.lengths.is_some() { 1 } else { 2 };
    check_memory(name, Worker::bytes(core, size) * threads_for(work).min(tasks.len()))?;
    let strategy = Strategy::choose(core, &sources);
    let new_worker = || Worker::new(core);
    let workers = run_tasks(tasks.len(), work, new_worker, |worker, task| {
        worker.add_task(tasks[task], &strategy, &tracker)
    })?;
    let mut parts = workers.into_iter().map(|worker| worker.totals);
    let mut totals = parts.next().unwrap_or_else(|| vec![0; Sums::size(core)]);
    parts.for_each(|part| add_sums(&mut totals, &part));
    Ok(totals)
}

/// The sums for the whole graph, from the totals of all shards.
pub(super) fn expand_totals(
    csr: &Csr,
    reduction: &Reduction,
    totals: Vec<u128>,
) -> Result<Expanded> {
    if totals.len() != Sums::size(&reduction.core) {
        return Err(damaged());
    }
    Ok(reduction.expand(csr, &Sums::new(&reduction.core, totals.into_iter().map(from_fixed))))
}

/// One thread's searches and sums. Buffers that a graph may not need are made on first use.
struct Worker<'a> {
    core: &'a Core,
    hop_search: HopSearch,
    batch_search: Option<BatchSearch>,
    single_search: Option<SingleSearch>,
    /// A length of 1 for each arc, for searching a thin graph as if it had lengths.
    unit_lengths: Vec<f64>,
    /// Path counts by node, which are zero between searches.
    batch_counts: Vec<Stored>,
    single_counts: Vec<f64>,
    huge_counts: Vec<Huge>,
    /// Whether each source is searched alone, as it must be once path counts pass the range of a float.
    goes_singly: bool,
    /// The current task's sums, and the finished tasks' in fixed point.
    sums: Sums,
    totals: Vec<u128>,
}

impl<'a> Worker<'a> {
    fn new(core: &'a Core) -> Self {
        Self {
            core,
            hop_search: HopSearch::new(core.sources.len()),
            batch_search: None,
            single_search: None,
            unit_lengths: Vec::new(),
            batch_counts: Vec::new(),
            single_counts: Vec::new(),
            huge_counts: Vec::new(),
            goes_singly: false,
            sums: Sums::zeros(core),
            totals: vec![0; Sums::size(core)],
        }
    }

    /// An estimate of a worker's memory, for tasks of so many sources.
    fn bytes(core: &Core, task_size: usize) -> usize {
        let lists = if core.shape.lengths.is_some() { 1 } else { task_size.min(SOURCES) / LANES };
        500 * core.sources.len() + (30 + 50 * lists) * core.shape.edges.len()
    }

    /// Adds the paths from one task's sources to the totals.
    fn add_task(&mut self, task: &[u32], strategy: &Strategy, tracker: &Tracker<'_>) -> Result<()> {
        // An overflow counts only for its own task, so that the result does not depend on which
        // thread had which tasks before.
        self.goes_singly = matches!(strategy, Strategy::Singly);
        for sources in task.chunks(SOURCES) {
            let is_by_hops = !self.goes_singly && strategy.is_by_hops(sources[0]);
            if is_by_hops {
                self.hop_search.list(&self.core.shape.graph, sources, strategy.remoteness());
            }
            for (index, batch) in sources.chunks(LANES).enumerate() {
                let left_out = self.add_batch(batch, is_by_hops.then_some(index));
                for lane in (0..batch.len()).filter(|lane| left_out >> lane & 1 == 1) {
                    self.add_source(batch[lane]);
                }
                tracker.advance(batch.len())?;
            }
        }
        self.finish_task(task);
        Ok(())
    }

    /// Adds the paths from a batch of sources, and returns those that need a search of their own.
    /// `searched` is the batch's index in the last search by hops, if it was part of that.
    fn add_batch(&mut self, sources: &[u32], searched: Option<usize>) -> Mask {
        let (core, graph) = (self.core, &self.core.shape.graph);
        if self.goes_singly {
            return Mask::MAX;
        }
        let (paths, left_out) = match searched {
            Some(index) => (self.hop_search.paths(index), 0),
            None => {
                let lengths = core.shape.lengths.as_ref().unwrap_or_else(|| {
                    self.unit_lengths.resize(graph.arc_count(), 1.0);
                    &self.unit_lengths
                });
                let search =
                    self.batch_search.get_or_insert_with(|| BatchSearch::new(graph.node_count()));
                let left_out = search.list(graph, lengths, sources);
                (search.paths(), left_out)
            }
        };
        let batch = Batch { core, paths, sources, listed: !left_out };
        let (sums, counts) = (&mut self.sums, &mut self.batch_counts);
        self.goes_singly =
            !dispatch!(Level::new(), simd => batch.add_to(sums, Lanes::splat(simd, 0.0), counts));
        if self.goes_singly { Mask::MAX } else { left_out }
    }

    fn add_source(&mut self, source: u32) {
        let Self { core, sums, .. } = self;
        let graph = &core.shape.graph;
        let paths = if let Some(lengths) = &core.shape.lengths {
            let search =
                self.single_search.get_or_insert_with(|| SingleSearch::new(graph.node_count()));
            search.list(graph, lengths, source)
        } else {
            self.hop_search.list(graph, &[source], None);
            self.hop_search.paths(0)
        };
        let batch = Batch { core, paths, sources: &[source], listed: 1 };
        if !batch.add_to(sums, 0.0, &mut self.single_counts) {
            batch.add_to(sums, Huge::ZERO, &mut self.huge_counts);
        }
    }

    /// Moves a task's sums into the totals. Only the components of its sources can have any.
    fn finish_task(&mut self, sources: &[u32]) {
        let starts = &self.core.shape.component_starts;
        let after = |source: u32| starts.partition_point(|&(node, _)| node <= source as usize);
        let (first, end) =
            (starts[after(sources[0]) - 1], starts[after(sources[sources.len() - 1])]);
        let ranges = Sums::ranges(self.core, first.0..end.0, first.1..end.1);
        let mut totals = &mut self.totals[..];
        for (sums, range) in self.sums.lists().into_iter().zip(ranges) {
            let (own, rest) = totals.split_at_mut(sums.len());
            for (total, sum) in own[range.clone()].iter_mut().zip(&mut sums[range]) {
                *total += to_fixed(std::mem::take(sum));
            }
            totals = rest;
        }
    }
}
