//! The RWNN paper's experiment: how much can each measure prune a randomly wired network without
//! a loss?
//!
//! For each model and seed the unpruned network is trained. Then for each measure a bisection
//! trains pruned networks, afresh from the same initial weights, and accepts one whose accuracy,
//! specificity and sensitivity on the *validation* images are no worse. The test images only
//! report. Random pruning is the control.
//!
//! ```
//! use graph_ricci::study::rwnn::{Measure, Study};
//! use graph_ricci::train::{ImageTask, Recipe, RwnnTrainer};
//! use graph_ricci::wiring::Model;
//!
//! let task = ImageTask::generated(8, 0)?;
//! let trainer = RwnnTrainer::new(&task, Recipe::default().epochs(1));
//! let study = Study::default().models([Model::WattsStrogatz]).seeds([3]).measures([Measure::Forman]);
//! # let folder = tempfile::tempdir().unwrap();
//! # let journal = folder.path().join("journal.jsonl");
//! let results = study.depth(1).run(&trainer, task.architecture(4), journal)?;
//! assert_eq!(results.rows[0].before.stage.edge_count(), 64);
//! # Ok::<(), graph_ricci::Error>(())
//! ```

mod measure;
mod report;
mod results;
mod runner;
mod summary;

use std::hash::Hash;
use std::path::Path;

pub use self::measure::Measure;
pub use self::results::{Results, Row, Scores, Trained, Trial, Verdict};
pub use self::summary::Summary;
use crate::error::check_share;
use crate::prune::Search;
use crate::shard::Shard;
use crate::study::Experiment;
use crate::train::{Blueprint, Settings, Trainer};
use crate::wiring::{Architecture, Model};
use crate::{Error, Progress, Result};

/// Runs the whole experiment with [`Study`]'s defaults.
///
/// # Errors
///
/// As for [`Study::run`].
///
/// ```no_run
/// use graph_ricci::{study::rwnn, train::{Recipe, RwnnTrainer, read_images}};
///
/// let task = read_images("xrays", 64)?;
/// let results = rwnn::run(&RwnnTrainer::new(&task, Recipe::default()), task.architecture(16), "journal.jsonl")?;
/// assert_eq!(results.rows.len(), 3 * 10 * 4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn run(
    trainer: &(impl Trainer<Blueprint> + ?Sized),
    architecture: Architecture,
    journal: impl AsRef<Path>,
) -> Result<Results> {
    Study::default().run(trainer, architecture, journal)
}

/// How many trials run at once. Only the recorded times depend on it.
///
/// ```
/// use graph_ricci::study::rwnn::{Concurrency, Study};
///
/// let for_small_networks = Study::default().concurrency(Concurrency::TrialPerThread);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Concurrency {
    /// One, which has all threads, or the whole GPU, to itself.
    #[default]
    OneTrial,
    /// One for each thread of the pool. Faster for small networks, and memory grows to match.
    TrialPerThread,
}

/// The options of the experiment. See the [module](self).
///
/// ```
/// use graph_ricci::{study::rwnn::*, train::*, wiring::Model};
/// let (task, journal) = (ImageTask::generated(8, 0)?, tempfile::NamedTempFile::new()?);
/// let study = Study::default().models([Model::WattsStrogatz]).seeds([3]).measures([Measure::Forman]).depth(1);
/// let results = study.run(&RwnnTrainer::new(&task, Recipe::default().epochs(1)), task.architecture(4), &journal)?;
/// assert_eq!(results.rows[0].trials.len(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Study {
    models: Vec<Model>,
    seeds: Vec<u64>,
    measures: Vec<Measure>,
    threshold: f64,
    tolerance: f64,
    depth: u32,
    concurrency: Concurrency,
    progress: Progress,
}

impl Default for Study {
    fn default() -> Self {
        Self {
            models: vec![Model::ErdosRenyi, Model::WattsStrogatz, Model::BarabasiAlbert],
            seeds: Model::PAPER_SEEDS.into(),
            measures: vec![
                Measure::Forman,
                Measure::Ollivier,
                Measure::Betweenness,
                Measure::Random,
            ],
            threshold: 0.1,
            tolerance: 0.0,
            depth: 5,
            concurrency: Concurrency::OneTrial,
            progress: Progress::default(),
        }
    }
}

impl Study {
    /// Sets the models. Default: all three.
    pub fn models(self, models: impl IntoIterator<Item = Model>) -> Self {
        Self { models: distinct(models), ..self }
    }

    /// Sets the seeds, each of which decides a graph, its training and its control. Default: the
    /// paper's ten.
    pub fn seeds(self, seeds: impl IntoIterator<Item = u64>) -> Self {
        Self { seeds: distinct(seeds), ..self }
    }

    /// Sets the measures. Default: all three, and the control.
    pub fn measures(self, measures: impl IntoIterator<Item = Measure>) -> Self {
        Self { measures: distinct(measures), ..self }
    }

    /// Sets the probability past which an image is positive, of two classes. Default 0.1.
    pub fn threshold(self, threshold: f64) -> Self {
        Self { threshold, ..self }
    }

    /// Sets how far accuracy, specificity and sensitivity may each fall. Default 0.
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// Sets the steps of each bisection. Default 5.
    pub fn depth(self, depth: u32) -> Self {
        Self { depth, ..self }
    }

    /// Sets how many trials run at once. Default: one.
    pub fn concurrency(self, concurrency: Concurrency) -> Self {
        Self { concurrency, ..self }
    }

    /// Sets the hook for progress. It hears of the study as [`TASK`](super::TASK), and of the
    /// trainer's own tasks in between. A study that it cancels keeps its finished trials.
    pub fn progress(self, progress: Progress) -> Self {
        Self { progress, ..self }
    }

    /// Runs the trials that the file `journal` does not hold yet, adding each as it ends.
    ///
    /// A wiring is trained once, however many searches reach it. Models, seeds and measures may
    /// differ from run to run on one journal.
    ///
    /// # Errors
    ///
    /// A journal that is in use, is damaged, or was made with any other setting, which the error
    /// names; and the trainer's errors.
    pub fn run(
        &self,
        trainer: &(impl Trainer<Blueprint> + ?Sized),
        architecture: Architecture,
        journal: impl AsRef<Path>,
    ) -> Result<Results> {
        self.experiment(trainer, architecture)?
            .run_with_journal(Shard::WHOLE, Some(journal.as_ref()))
    }

    /// Runs one shard's searches into a journal of its own. [Merge](super::merge_journals) the
    /// shards' journals, and [`run`](Self::run) gives the results with no more training.
    ///
    /// A search is one model, seed and measure. Shards that share a model and seed each train its
    /// unpruned network.
    pub fn run_shard(
        &self,
        trainer: &(impl Trainer<Blueprint> + ?Sized),
        architecture: Architecture,
        journal: impl AsRef<Path>,
        shard: Shard,
    ) -> Result<()> {
        self.experiment(trainer, architecture)?
            .run_with_journal(shard, Some(journal.as_ref()))
            .map(drop)
    }

    pub(crate) fn experiment<'a, T: Trainer<Blueprint> + ?Sized>(
        &'a self,
        trainer: &'a T,
        architecture: Architecture,
    ) -> Result<impl Experiment<Results = Results>> {
        check_share("threshold", self.threshold)?;
        check_share("tolerance", self.tolerance)?;
        Search::default().depth(self.depth).check()?;
        let counts = [
            ("models", self.models.len()),
            ("seeds", self.seeds.len()),
            ("measures", self.measures.len()),
        ];
        if let Some((name, _)) = counts.into_iter().find(|&(_, count)| count == 0) {
            return Err(Error::parameter(name, "empty", "a list of one or more"));
        }
        let Architecture { channels, height, width, image_channels, classes, .. } = architecture;
        let settings = Settings::default()
            .with("study", "rwnn")
            .with("channels", channels)
            .with("image size", format!("{height}x{width}x{image_channels}"))
            .with("classes", classes)
            .with("threshold", self.threshold)
            .with("tolerance", self.tolerance)
            .with("depth", self.depth)
            .and(trainer.settings());
        Ok(runner::Setup { study: self, trainer, architecture, settings })
    }
}

/// The items in order, without repeats.
fn distinct<T: Copy + Eq + Hash>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = std::collections::HashSet::new();
    items.into_iter().filter(|&item| seen.insert(item)).collect()
}
