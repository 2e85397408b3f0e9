//! Handing out tasks on the caller's rayon pool.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use crate::progress::Tracker;
use crate::{Error, Result};

/// A job of fewer simple steps than this runs on one thread, because waking another takes tens of
/// microseconds, which is about as long.
const LEAST_PARALLEL_WORK: usize = 50_000;

/// How many threads a job of about `work` simple steps should use.
pub(crate) fn threads_for(work: usize) -> usize {
    if work < LEAST_PARALLEL_WORK { 1 } else { rayon::current_num_threads() }
}

/// Runs tasks `0..tasks`, each thread taking the next free one, and returns the threads' states.
///
/// Tasks start in order, so the caller puts the longest first. Of several failures, the earliest
/// task's is returned.
pub(crate) fn run_tasks<S: Send>(
    tasks: usize,
    work: usize,
    new_state: impl Fn() -> S + Sync,
    run: impl Fn(&mut S, usize) -> Result<()> + Sync,
) -> Result<Vec<S>> {
    let next = AtomicUsize::new(0);
    let worker = || -> Result<Option<S>, (usize, Error)> {
        let mut state = None;
        loop {
            let task = next.fetch_add(1, Relaxed);
            if task >= tasks {
                return Ok(state);
            }
            if let Err(error) = run(state.get_or_insert_with(&new_state), task) {
                next.store(tasks, Relaxed);
                return Err((task, error));
            }
        }
    };
    let mut outcomes: Vec<_> = (0..threads_for(work).min(tasks)).map(|_| Ok(None)).collect();
    match outcomes.as_mut_slice() {
        [] => {}
        [only] => *only = worker(),
        // The calling thread works too, rather than sleep while another wakes.
        [own, others @ ..] => rayon::in_place_scope(|scope| {
            for outcome in others {
                scope.spawn(|_| *outcome = worker());
            }
            *own = worker();
        }),
    }
    outcomes.sort_by_key(|outcome| outcome.as_ref().err().map(|&(task, _)| task));
    outcomes.into_iter().filter_map(|outcome| outcome.map_err(|(_, e)| e).transpose()).collect()
}

/// Runs `run` on each item in parallel, and returns the results in order. It suits items that are
/// each a sizeable job.
pub(crate) fn map_tasks<T: Sync, R: Send>(
    items: &[T],
    tracker: &Tracker<'_>,
    run: impl Fn(&T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let done = run_tasks(items.len(), usize::MAX, Vec::new, |done, index| {
        done.push((index, run(&items[index])?));
        tracker.advance(1)
    })?;
    let mut done: Vec<_> = done.into_iter().flatten().collect();
    done.sort_unstable_by_key(|&(index, _)| index);
    Ok(done.into_iter().map(|(_, result)| result).collect())
}

/// Collects `value(i)` for each `i` in `0..count`. It suits values that cost a few steps each.
pub(crate) fn map_indices<T: Send>(
    count: usize,
    value: impl Fn(usize) -> T + Sync + Send,
) -> Vec<T> {
    /// A thread takes at least this many values at a time, so that handing them out costs little.
    const LEAST_RUN: usize = 4096;
    if threads_for(count) == 1 {
        (0..count).map(value).collect()
    } else {
        (0..count).into_par_iter().with_min_len(LEAST_RUN).map(value).collect()
    }
}

/// Cuts `0..count` into ranges of `size` items, and returns the one with this index.
pub(crate) fn chunk(index: usize, size: usize, count: usize) -> Range<usize> {
    index * size..count.min((index + 1) * size)
}

/// An array of results that several threads write into, each entry once.
pub(crate) struct SharedValues(Vec<AtomicU64>);

impl SharedValues {
    pub(crate) fn zeros(count: usize) -> Self {
        Self(map_indices(count, |_| AtomicU64::new(0)))
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub(crate) fn set(&self, index: u32, value: f64) {
        self.set_at(index as usize, value);
    }

    #[inline]
    pub(crate) fn set_at(&self, index: usize, value: f64) {
        self.0[index].store(value.to_bits(), Relaxed);
    }

    /// This conversion and its reverse keep the memory, and the compiler makes nothing of them.
    pub(crate) fn from_vec(values: Vec<f64>) -> Self {
        Self(values.into_iter().map(|value| AtomicU64::new(value.to_bits())).collect())
    }

    pub(crate) fn into_vec(self) -> Vec<f64> {
        self.0.into_iter().map(|bits| f64::from_bits(bits.into_inner())).collect()
    }
}
