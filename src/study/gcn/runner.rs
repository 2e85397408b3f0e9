//! One run of a study. Pruning is always done again; a training is looked up by what it would see.

use std::collections::HashMap;
use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::method::{control, graph_seed};
use super::{Controls, Method, Results, Row, Runs, Study};
use crate::parallel::map_tasks;
use crate::progress::Tracker;
use crate::prune::{Ncp, Pruning};
use crate::shard::Shard;
use crate::study::experiment::{Experiment, Keep};
use crate::train::{GraphTask, Outcome, Part, Predictions, Settings, Trainer};
use crate::{Error, Network, Progress, Result};

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Record {
    /// The pruned task's fingerprint.
    graphs: String,
    seed: u64,
    seconds: f64,
    /// On the validation and the test part, unless the loss diverged.
    accuracies: Option<[f64; 2]>,
}

struct Runner<'a, T: ?Sized> {
    study: &'a Study,
    trainer: &'a T,
    task: &'a GraphTask,
    keep: Keep<'a, Record>,
    progress: &'a Progress,
    shard: Shard,
    /// Each distinct training's number, by which it is dealt to a shard.
    numbers: HashMap<(String, u64), usize>,
    done: HashMap<(String, u64), Record>,
    tracker: Tracker<'a>,
}

pub(super) struct Setup<'a, T: ?Sized> {
    study: &'a Study,
    trainer: &'a T,
    task: &'a GraphTask,
    settings: Settings,
}

impl<'a, T: Trainer<GraphTask> + ?Sized> Setup<'a, T> {
    pub(super) fn new(study: &'a Study, trainer: &'a T, task: &'a GraphTask) -> Self {
        let graphs = format!(
            "{} graphs, fingerprint {:016x}",
            task.set().samples().len(),
            task.fingerprint()
        );
        let settings = Settings::default()
            .with("study", "gcn")
            .with("set", task.set().name())
            .with("graphs", graphs)
            .and(trainer.settings());
        Self { study, trainer, task, settings }
    }
}

impl<T: Trainer<GraphTask> + ?Sized> Experiment for Setup<'_, T> {
    type Record = Record;
    type Results = Results;

    fn settings(&self) -> &Settings {
        &self.settings
    }

    #[cfg(feature = "cluster")]
    fn extent(&self) -> Settings {
        let Study { methods, runs, walk_length, controls, .. } = self.study;
        Settings::default()
            .with("the methods", format!("{methods:?}"))
            .with("the runs", runs)
            .with("the walk length", walk_length)
            .with("the controls", format!("{controls:?}"))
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
        let Self { study, trainer, task, .. } = *self;
        let done =
            done.into_iter().map(|record| ((record.graphs.clone(), record.seed), record)).collect();
        let controls =
            if study.controls == Controls::Trained { study.methods.len() + 1 } else { 0 };
        let tracker = progress
            .start(crate::study::TASK, (study.methods.len() + controls) * study.runs as usize)?;
        let numbers = HashMap::new();
        let runner = Runner { study, trainer, task, keep, progress, shard, numbers, done, tracker };
        train_all(runner, self.settings.clone())
    }
}

fn train_all<T: Trainer<GraphTask> + ?Sized>(
    mut runner: Runner<'_, T>,
    settings: Settings,
) -> Result<Results> {
    let Runner { study, task, .. } = runner;
    let controlled = study.controls == Controls::Trained;
    let mut rows = Vec::new();
    let same_beta = |a: &Method, b: &Method| matches!((a, b), (Method::Ncp { beta: a, .. }, Method::Ncp { beta: b, .. }) if a == b);
    for methods in study.methods.chunk_by(same_beta) {
        let start = Instant::now();
        let by_graph = runner.for_each_graph(|graph, network| {
            prune_together(methods, network, study.walk_length, graph_seed(0, graph))
        })?;
        let seconds = start.elapsed().as_secs_f64() / methods.len() as f64;
        let mut by_graph: Vec<_> = by_graph.into_iter().map(Vec::into_iter).collect();
        for &method in methods {
            let prunings: Vec<Pruning> = by_graph.iter_mut().filter_map(Iterator::next).collect();
            rows.push(runner.row(
                method,
                &prunings,
                if method == Method::Unpruned { 0.0 } else { seconds },
            )?);
        }
    }
    let no_edges = |runner: &mut Runner<'_, T>| {
        let bare = task.pruned(
            &runner.for_each_graph(|_, network| Method::Random(1.0).prune(network, 0, 0))?,
        )?;
        runner.runs(|_, _| Ok(bare.clone()))
    };
    let no_edges = controlled.then(|| no_edges(&mut runner)).transpose()?;
    Ok(Results { settings, rows, no_edges, largest_class_share: task.largest_class_share() })
}

/// One method, or several of NCP that differ only in θ.
fn prune_together(
    methods: &[Method],
    network: &Network,
    walk_length: usize,
    seed: u64,
) -> Result<Vec<Pruning>> {
    let Method::Ncp { beta, .. } = methods[0] else {
        return Ok(vec![methods[0].prune(network, walk_length, seed)?]);
    };
    let thetas: Vec<f64> = methods
        .iter()
        .filter_map(
            |method| if let Method::Ncp { theta, .. } = *method { Some(theta) } else { None },
        )
        .collect();
    Ncp::default().length(walk_length).sweep(network, &[beta], &thetas)
}

impl<T: Trainer<GraphTask> + ?Sized> Runner<'_, T> {
    fn for_each_graph<R: Send>(
        &self,
        work: impl Fn(usize, &Network) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let (graphs, quiet): (Vec<usize>, _) =
            ((0..self.task.set().samples().len()).collect(), Progress::default());
        let (task, tracker) = (self.task, &self.tracker);
        map_tasks(&graphs, &quiet.start("", 0)?, |&graph| {
            tracker.advance(0).and_then(|()| work(graph, task.network(graph)))
        })
    }

    fn row(&mut self, method: Method, prunings: &[Pruning], prune_seconds: f64) -> Result<Row> {
        let pruned = self.task.pruned(prunings)?;
        let at_random = |runner: &Self, run| {
            runner.task.pruned(
                &runner
                    .for_each_graph(|graph, _| control(&prunings[graph], graph_seed(run, graph)))?,
            )
        };
        let runs = self.runs(|runner, run| {
            if let Method::Random(_) = method { at_random(runner, run) } else { Ok(pruned.clone()) }
        })?;
        let random =
            (self.study.controls == Controls::Trained).then(|| self.runs(at_random)).transpose()?;
        let share = |count: fn(&Network) -> usize| {
            let [kept, all] = [&pruned, self.task].map(|task| {
                task.set().samples().iter().map(|sample| count(sample.network())).sum::<usize>()
            });
            if all == 0 { 1.0 } else { kept as f64 / all as f64 }
        };
        let emptied = pruned.set().samples().iter().filter(|sample| sample.is_emptied()).count();
        Ok(Row {
            method,
            nodes_kept: share(Network::node_count),
            edges_kept: share(Network::edge_count),
            emptied,
            prune_seconds,
            runs,
            random,
        })
    }

    fn runs(&mut self, task_for: impl Fn(&Self, u64) -> Result<GraphTask>) -> Result<Runs> {
        let mut runs = Runs::default();
        for seed in 0..self.study.runs {
            let task = task_for(self, seed)?.split(seed);
            let key = (format!("{:016x}", task.fingerprint()), seed);
            let next = self.numbers.len();
            let number = *self.numbers.entry(key.clone()).or_insert(next);
            if number % self.shard.count() == self.shard.index() {
                if !self.done.contains_key(&key) {
                    let record = self.train(&task, key.clone())?;
                    (self.keep)(&record)?;
                    self.done.insert(key.clone(), record);
                }
                runs.accuracies.push(self.done[&key].accuracies);
                runs.seconds.push(self.done[&key].seconds);
            }
            self.tracker.advance(1)?;
        }
        Ok(runs)
    }

    fn train(&self, task: &GraphTask, (graphs, seed): (String, u64)) -> Result<Record> {
        let start = Instant::now();
        let outcome = self.trainer.train(task, seed, self.progress)?;
        let seconds = start.elapsed().as_secs_f64();
        let accuracy = |predictions: Predictions, part: Part| {
            let fits = task
                .part(part)
                .iter()
                .map(|&graph| task.label(graph))
                .eq(predictions.labels().iter().copied());
            let accuracy = predictions.evaluate(0.5)?.metrics.accuracy.filter(|_| fits);
            accuracy.ok_or_else(|| {
                Error::Training(format!(
                    "the predictions are not for the {part:?} graphs, in order"
                ))
            })
        };
        let accuracies = match outcome {
            Outcome::Trained { validation, test } => {
                Some([accuracy(validation, Part::Validation)?, accuracy(test, Part::Test)?])
            }
            Outcome::Diverged => None,
        };
        Ok(Record { graphs, seed, seconds, accuracies })
    }
}
