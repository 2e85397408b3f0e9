//! Shares the batches out among threads.
//!
//! Where a stretch of close owners needs few distances beyond its own, as on roads and grids, one
//! thread lays out, searches and solves it alone. Everything else goes into batches that are as large
//! as memory allows, since each batch searches anew, and all threads work on each of those together.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::batch::{Batch, Batches, ROWS_PER_VECTOR, Searcher};
use super::edge::{EdgeSolver, Tables};
use super::searches::SearchGraph;
use super::shape::Shape;
use super::{Context, EDGES_PER_TASK, Results};
use crate::Result;
use crate::curvature::ollivier::TASK;
use crate::memory::check_memory;
use crate::parallel::{SharedValues, chunk, run_tasks};
use crate::search::LANES;

/// With fewer stretches than this, threads would end too far apart.
const LEAST_STRETCHES: usize = 4;

/// Runs tasks as [`run_tasks`] does, with threads' states that are kept in `pool` between calls.
fn run_pooled<S: Send>(
    pool: &mut Vec<S>,
    [tasks, work]: [usize; 2],
    new_state: impl Fn() -> S + Sync,
    run: impl Fn(&mut S, usize) -> Result<()> + Sync,
) -> Result<()> {
    let idle = Mutex::new(&mut *pool);
    let take = || {
        let state = idle.lock().unwrap_or_else(PoisonError::into_inner).pop();
        state.unwrap_or_else(&new_state)
    };
    let used = run_tasks(tasks, work, take, run)?;
    pool.extend(used);
    Ok(())
}

/// Scores batches, and keeps its buffers from one to the next.
pub(super) struct BatchScorer<'a> {
    context: Context<'a>,
    /// Searches run backwards from the receivers.
    backwards: &'a SearchGraph<'a>,
    results: &'a Results,
    searchers: Vec<Searcher<'a>>,
    solvers: Vec<EdgeSolver>,
    distances: Vec<f64>,
}

impl<'a> BatchScorer<'a> {
    pub(super) fn new(
        context: Context<'a>,
        backwards: &'a SearchGraph<'a>,
        results: &'a Results,
    ) -> Self {
        let (searchers, solvers, distances) = Default::default();
        Self { context, backwards, results, searchers, solvers, distances }
    }

    /// Scores all edges that are owned in the view, but for those that are `untabled`.
    pub(super) fn score_all(mut self, untabled: &[u32]) -> Result<()> {
        let Context { kernel, view, .. } = self.context;
        if let (Some(batch), []) = (&kernel.sole_batches[view.directions[0]], untabled) {
            return self.score(batch, batch.work());
        }
        let others = self.score_stretches(untabled)?;
        let mut batches = Batches::new(kernel, view, untabled, &others);
        let (mut batch, mut next) = (Batch::new(view), Batch::new(view));
        batches.fill(&mut batch);
        while !batches.is_finished() {
            // One thread lays out the next batch while the others start on this one.
            rayon::join(|| batches.fill(&mut next), || self.score(&batch, batch.work())).1?;
            std::mem::swap(&mut batch, &mut next);
        }
        self.score(&batch, batch.work())
    }

    /// Scores the stretches that suit one thread, and returns the other owners in order.
    fn score_stretches(&mut self, untabled: &[u32]) -> Result<Vec<u32>> {
        let Self { context: context @ Context { kernel, view, .. }, backwards, results, .. } =
            *self;
        let order = &kernel.order;
        let length = (kernel.limits.stretch_width * order.len().isqrt()).next_multiple_of(LANES);
        if kernel.shape != Shape::LargeWorld || order.len() < LEAST_STRETCHES * length {
            return Ok(order.clone());
        }
        let stretch = |index| &order[chunk(index, length, order.len())];
        let new_state = || {
            let batches = Batches::new(kernel, view, untabled, &[]);
            (Self::new(context, backwards, results), batches, Batch::new(view), Vec::new())
        };
        let states =
            run_tasks(order.len().div_ceil(length), usize::MAX, new_state, |state, index| {
                let (scorer, batches, batch, left) = state;
                match batches.fill_stretch(batch, stretch(index)) {
                    true => scorer.score(batch, 0),
                    false => {
                        left.push(index);
                        Ok(())
                    }
                }
            })?;
        let mut left = Vec::new();
        for (scorer, _, _, own) in states {
            self.searchers.extend(scorer.searchers);
            left.extend(own);
        }
        left.sort_unstable();
        Ok(left.into_iter().flat_map(stretch).copied().collect())
    }

    /// Scores one batch, on as many threads as suit so much `work`.
    fn score(&mut self, batch: &Batch<'_>, work: usize) -> Result<()> {
        let Self { context, backwards, results, .. } = *self;
        // The last table's last vector may reach beyond it.
        let size = batch.size + ROWS_PER_VECTOR;
        let mut shared = SharedValues::from_vec(std::mem::take(&mut self.distances));
        if shared.len() < size {
            // The old array is freed first. A little room to spare saves growing it for every batch.
            drop(shared);
            check_memory(TASK, 8 * (size + size / 16))?;
            shared = SharedValues::from_vec(vec![0.0; size + size / 16]);
        }
        let new_searcher = || Searcher { search: backwards.search(), lanes: Vec::new() };
        run_pooled(
            &mut self.searchers,
            [batch.search_count(), work],
            new_searcher,
            |searcher, index| {
                batch.search(index, searcher, &shared);
                context.tracker.advance(0)
            },
        )?;
        self.distances = shared.into_vec();

        let tables = Tables { context, batch, distances: &self.distances, results };
        let tasks = batch.jobs.len().div_ceil(EDGES_PER_TASK);
        run_pooled(&mut self.solvers, [tasks, work], EdgeSolver::default, |solver, task| {
            let jobs = &batch.jobs[chunk(task, EDGES_PER_TASK, batch.jobs.len())];
            for jobs in jobs.chunk_by(|a, b| a.table == b.table) {
                solver.start(tables, jobs[0].table);
                jobs.iter().try_for_each(|job| solver.score(tables, job))?;
            }
            context.tracker.advance(jobs.len())
        })?;
        match &mut self.solvers[..] {
            [] => Ok(()),
            [only] => only.finish(tables),
            all => all.par_iter_mut().try_for_each(|solver| solver.finish(tables)),
        }
    }
}
