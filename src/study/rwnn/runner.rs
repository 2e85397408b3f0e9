//! One run of a study.
//!
//! Every search is replayed from its start, and a trial that the journal holds is looked up rather
//! than trained. So going on after a kill is no special case.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::{Concurrency, Measure, Results, Row, Scores, Study, Trained, Trial, Verdict};
use crate::parallel::run_tasks;
use crate::progress::Tracker;
use crate::prune::Search;
use crate::shard::Shard;
use crate::structure::{global_efficiency, greedy_communities};
use crate::study::experiment::{Experiment, Keep};
use crate::train::{Blueprint, Outcome, Settings, Trainer};
use crate::wiring::{Architecture, Model, Stage};
use crate::{Error, Progress, Result};

/// Keeps rounding from rejecting a metric that fell by exactly the tolerance.
const ROUNDING: f64 = 1e-12;

/// A piece of work that is done once.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(tag = "work", rename_all = "lowercase")]
enum Work {
    /// Scoring is quick and is always done again; its first time is kept so that tables agree.
    Scoring { model: String, seed: u64, measure: String },
    /// The edges are between the nodes' unpruned numbers.
    Trial { model: String, seed: u64, edges: Vec<[usize; 2]> },
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Record {
    #[serde(flatten)]
    work: Work,
    seconds: f64,
    /// Of a trial that did not diverge.
    scores: Option<Scores>,
}

struct Runner<'a, T: ?Sized> {
    study: &'a Study,
    trainer: &'a T,
    architecture: Architecture,
    keep: Keep<'a, Record>,
    progress: &'a Progress,
    done: HashMap<Work, Record>,
    tracker: Tracker<'a>,
    /// The first error, which stops the other threads before their next trial.
    failure: OnceLock<Error>,
}

/// The searches on one model and seed, which share their trained networks.
struct Searches<'a, T: ?Sized> {
    runner: &'a Runner<'a, T>,
    model: Model,
    seed: u64,
    networks: HashMap<Stage, Arc<Trained>>,
}

pub(super) struct Setup<'a, T: ?Sized> {
    pub(super) study: &'a Study,
    pub(super) trainer: &'a T,
    pub(super) architecture: Architecture,
    pub(super) settings: Settings,
}

impl<T: Trainer<Blueprint> + ?Sized> Experiment for Setup<'_, T> {
    type Record = Record;
    type Results = Results;

    fn settings(&self) -> &Settings {
        &self.settings
    }

    #[cfg(feature = "cluster")]
    fn extent(&self) -> Settings {
        let Study { models, seeds, measures, .. } = self.study;
        Settings::default().with("the searches", format!("{models:?} by {seeds:?} by {measures:?}"))
    }

    fn progress(&self) -> &Progress {
        &self.study.progress
    }

    fn run(
        &self,
        shard: Shard,
        done: Vec<Record>,
        keep: Keep<'_, Record>,
        progress: &Progress,
    ) -> Result<Results> {
        let Self { study, trainer, architecture, .. } = *self;
        let graphs = searches_of(study, shard);
        let steps = graphs.iter().map(|(.., measures)| 1 + measures.len() * study.depth as usize);
        let tracker = progress.start(crate::study::TASK, steps.sum())?;
        let done = done.into_iter().map(|record| (record.work.clone(), record)).collect();
        let failure = OnceLock::new();
        let runner =
            Runner { study, trainer, architecture, keep, progress, done, tracker, failure };
        Ok(Results { settings: self.settings.clone(), rows: search_all(runner, &graphs)? })
    }
}

/// A model and a seed, with the measures to search by.
type Graph<'a> = (Model, u64, &'a [Measure]);

/// A shard's searches are consecutive, so that few unpruned networks are trained in two shards.
fn searches_of(study: &Study, shard: Shard) -> Vec<Graph<'_>> {
    let each = study.measures.len();
    let count = study.models.len() * study.seeds.len() * each;
    let [first, end] = [0, 1].map(|next| ((shard.index() + next) * count).div_ceil(shard.count()));
    let graphs =
        study.models.iter().flat_map(|&model| study.seeds.iter().map(move |&seed| (model, seed)));
    let own = graphs.enumerate().map(|(graph, (model, seed))| {
        let [first, end] = [first, end].map(|search| search.saturating_sub(graph * each).min(each));
        (model, seed, &study.measures[first..end])
    });
    own.filter(|(.., measures)| !measures.is_empty()).collect()
}

fn search_all<T: Trainer<Blueprint> + ?Sized>(
    runner: Runner<'_, T>,
    graphs: &[Graph<'_>],
) -> Result<Vec<Row>> {
    let work = |rows: &mut Vec<_>, graph: usize| {
        let (model, seed, measures) = graphs[graph];
        match (Searches { runner: &runner, model, seed, networks: HashMap::new() }).run(measures) {
            Ok(own) => rows.extend(own.into_iter().map(|row| (graph, row))),
            Err(error) => {
                runner.failure.get_or_init(|| error);
                return Err(Error::Cancelled);
            }
        }
        Ok(())
    };
    let parts = match runner.study.concurrency {
        Concurrency::OneTrial => run_tasks(graphs.len(), 0, Vec::new, work),
        // From inside the pool, or the calling thread's trials would be extra ones.
        Concurrency::TrialPerThread => {
            rayon::scope(|_| run_tasks(graphs.len(), usize::MAX, Vec::new, work))
        }
    };
    let parts = parts.map_err(|stopped| runner.failure.into_inner().unwrap_or(stopped))?;
    let mut rows: Vec<_> = parts.into_iter().flatten().collect();
    rows.sort_by_key(|&(graph, _)| graph);
    Ok(rows.into_iter().map(|(_, row)| row).collect())
}

impl<T: Trainer<Blueprint> + ?Sized> Runner<'_, T> {
    /// The journal's record of `work`, which `measure` gives if it has none.
    fn record(
        &self,
        work: Work,
        measure: impl FnOnce() -> Result<(f64, Option<Scores>)>,
    ) -> Result<Record> {
        if let Some(record) = self.done.get(&work) {
            return Ok(record.clone());
        }
        if self.failure.get().is_some() {
            return Err(Error::Cancelled);
        }
        let (seconds, scores) = measure()?;
        let record = Record { work, seconds, scores };
        (self.keep)(&record)?;
        Ok(record)
    }

    fn train(&self, stage: &Stage, seed: u64) -> Result<(f64, Option<Scores>)> {
        let (threshold, progress) = (&self.study.threshold, self.progress);
        let start = Instant::now();
        let outcome = self.trainer.train(
            &Blueprint::new(self.architecture, stage.clone()),
            seed,
            progress,
        )?;
        let seconds = start.elapsed().as_secs_f64();
        let scores = match outcome {
            Outcome::Trained { validation, test } => Some(Scores {
                validation: validation.evaluate(*threshold)?,
                test: test.evaluate(*threshold)?,
            }),
            Outcome::Diverged => None,
        };
        Ok((seconds, scores))
    }

    /// A metric that the validation images leave undefined decides nothing.
    fn judge(&self, before: &Trained, after: &Trained) -> Verdict {
        let Some((before, after)) = before.scores.as_ref().zip(after.scores.as_ref()) else {
            return Verdict::Diverged;
        };
        let [before, after] = [before, after].map(|scores| {
            let metrics = scores.validation.metrics;
            [metrics.accuracy, metrics.specificity, metrics.sensitivity]
        });
        let floors = before.map(|metric| metric.map(|x| x - self.study.tolerance - ROUNDING));
        match after.iter().zip(&floors).all(|(metric, floor)| metric >= floor) {
            true => Verdict::Accepted,
            false => Verdict::Worse,
        }
    }
}

impl<T: Trainer<Blueprint> + ?Sized> Searches<'_, T> {
    fn run(mut self, measures: &[Measure]) -> Result<Vec<Row>> {
        let before = self.network(&self.model.stage(self.seed)?)?;
        self.runner.tracker.advance(1)?;
        measures.iter().map(|&measure| self.search(&before, measure)).collect()
    }

    fn search(&mut self, before: &Arc<Trained>, measure: Measure) -> Result<Row> {
        let Self { runner, model, seed, .. } = *self;
        let start = Instant::now();
        let scores = before.stage.scores(measure.for_seed(seed))?;
        let seconds = start.elapsed().as_secs_f64();
        let work = Work::Scoring { model: model.to_string(), seed, measure: measure.to_string() };
        let scoring_seconds = runner.record(work, || Ok((seconds, None)))?.seconds;

        let (mut fraction, mut after, mut trials) = (0.0, before.clone(), Vec::new());
        let mut steps_left = runner.study.depth as usize;
        if before.scores.is_some() {
            let found = before.stage.search(
                &scores,
                &Search::default().depth(runner.study.depth),
                |stage| {
                    let network = self.network(stage)?;
                    steps_left -= 1;
                    runner.tracker.advance(1)?;
                    Ok::<_, Error>(runner.judge(before, &network) == Verdict::Accepted)
                },
            )?;
            let trial = |step: &crate::prune::Trial| {
                let stage = before.stage.prune(&scores, step.fraction).ok();
                let network = stage.and_then(|stage| self.networks.get(&stage).cloned());
                let verdict = network
                    .as_ref()
                    .map_or(Verdict::Empty, |network| runner.judge(before, network));
                Trial { fraction: step.fraction, verdict, network }
            };
            trials = found.trials.iter().map(trial).collect();
            (fraction, after) = (found.fraction, self.network(&found.best)?);
        }
        runner.tracker.advance(steps_left)?;
        Ok(Row {
            model,
            seed,
            measure,
            fraction,
            before: before.clone(),
            after,
            trials,
            scoring_seconds,
        })
    }

    fn network(&mut self, stage: &Stage) -> Result<Arc<Trained>> {
        if let Some(network) = self.networks.get(stage) {
            return Ok(network.clone());
        }
        let cost = self.runner.architecture.cost(stage)?;
        let edges = stage.arcs().map(|(tail, head)| [stage.original(tail), stage.original(head)]);
        let edges = edges.filter(|ends| !ends.contains(&0)).collect();
        let work = Work::Trial { model: self.model.to_string(), seed: self.seed, edges };
        let Record { seconds, scores, .. } =
            self.runner.record(work, || self.runner.train(stage, self.seed))?;

        let graph = stage.graph();
        let (modularity, efficiency) =
            (greedy_communities(&graph)?.modularity(), global_efficiency(&graph)?);
        let network = Arc::new(Trained {
            stage: stage.clone(),
            cost,
            modularity,
            efficiency,
            seconds,
            scores,
        });
        self.networks.insert(stage.clone(), network.clone());
        Ok(network)
    }
}
