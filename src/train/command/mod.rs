//! A trainer that hands each trial to another program.

mod process;

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

use ndarray::Array2;
use safetensors::Dtype;
use serde::Deserialize;
use serde_json::{Value, json};

use self::process::TrainerProcess;
use super::storage::{RawTensor, save_tensors};
use super::{Blueprint, ImageTask, Images, Outcome, Predictions, Recipe, Rwnn, Settings, Trainer};
use crate::error::check_limit;
use crate::io::io_error;
use crate::{Error, Progress, Result};

/// The version of the request's format.
const VERSION: u32 = 1;
/// How often a running command is checked on, and the progress hook is asked whether to go on. It
/// only has to be short beside a training, and was not tuned.
const POLL: Duration = Duration::from_millis(20);
/// The most images that one training may show the network. All are listed beforehand, at 32 bytes
/// each, so this keeps the list within 8 GiB.
const MAX_DRAWS: usize = 1 << 28;
/// How many characters an error quotes from the end of a failed command's output: about one Python
/// traceback.
const QUOTED_OUTPUT: usize = 2000;
/// How many characters an error quotes from the start of an answer that is not valid.
const QUOTED_ANSWER: usize = 200;

/// Trains by running a command, so that any framework and device can do the work.
///
/// For each trial the command reads one JSON object on standard input. It gives the wiring and the
/// recipe, and the paths of two safetensors files: the initial weights, and the images with the
/// order to train in. The last line that the command prints is its answer:
/// `{"validation": [[p, ...], ...], "test": [[p, ...], ...]}` or `{"diverged": true}`.
/// `docs/training.md` has the details, and `examples/torch_trainer.py` is such a command.
///
/// The command ends when its trial does. On Unix that includes the processes that it started, and
/// holds even if this process is interrupted or killed.
///
/// ```no_run
/// use graph_ricci::train::{CommandTrainer, ImageTask, Recipe};
///
/// let task = ImageTask::generated(32, 0)?;
/// let command = ["python3", "examples/torch_trainer.py"];
/// let trainer = CommandTrainer::new(command, &task, Recipe::default(), "study/exchange")?;
/// # Ok::<(), graph_ricci::Error>(())
/// ```
#[derive(Debug)]
pub struct CommandTrainer<'a> {
    /// The program, then its arguments.
    words: Vec<OsString>,
    task: &'a ImageTask,
    recipe: Recipe,
    folder: PathBuf,
    time_limit: Option<Duration>,
}

/// The last line that the command prints.
#[derive(Deserialize)]
struct Answer {
    #[serde(default)]
    diverged: bool,
    validation: Option<Vec<Vec<f64>>>,
    test: Option<Vec<Vec<f64>>>,
}

impl<'a> CommandTrainer<'a> {
    /// `command` is a program and its arguments, which are passed as they are, without a shell.
    /// Each trial's files are kept in a new folder inside `folder` until the trial ends.
    ///
    /// # Errors
    ///
    /// The command must not be empty, and the recipe must be valid.
    pub fn new(
        command: impl IntoIterator<Item = impl Into<OsString>>,
        task: &'a ImageTask,
        recipe: Recipe,
        folder: impl Into<PathBuf>,
    ) -> Result<Self> {
        let words: Vec<_> = command.into_iter().map(Into::into).collect();
        if words.is_empty() {
            return Err(Error::parameter("the command", "empty", "a program and its arguments"));
        }
        recipe.check()?;
        let draws = recipe.epochs as u128 * recipe.epoch_length(task) as u128;
        check_limit("epochs times training images", draws, MAX_DRAWS)?;
        Ok(Self { words, task, recipe, folder: folder.into(), time_limit: None })
    }

    /// Sets how long one trial may run. A command that takes longer is ended, and the trial is an
    /// error. By default there is no limit.
    #[must_use]
    pub fn time_limit(self, limit: Duration) -> Self {
        Self { time_limit: Some(limit), ..self }
    }

    fn name(&self) -> String {
        self.words.iter().map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ")
    }

    fn failure(&self, reason: impl std::fmt::Display) -> Error {
        Error::Training(format!("`{}` {reason}", self.name()))
    }

    /// Writes the initial weights and the images to `folder`, and returns the request that names them.
    fn request(&self, blueprint: &Blueprint, seed: u64, folder: &Path) -> Result<Value> {
        let (weights, data) = (folder.join("weights.safetensors"), folder.join("data.safetensors"));
        Rwnn::new(blueprint, seed)?.save(&weights)?;
        self.save_data(seed, &data)?;
        let Blueprint { architecture: sizes, stage } = blueprint;
        let Recipe { epochs, batch, rate, momentum, weight_decay, .. } = self.recipe;
        let stage: Value = serde_json::from_str(&stage.to_json()).map_err(|e| self.failure(e))?;
        Ok(json!({
            "version": VERSION, "seed": seed, "stage": stage, "channels": sizes.channels,
            "image": [sizes.height, sizes.width, sizes.image_channels], "classes": self.task.classes(),
            "epochs": epochs, "batch": batch, "rate": rate, "momentum": momentum,
            "weight_decay": weight_decay,
            "weights": weights.to_string_lossy(), "data": data.to_string_lossy(),
        }))
    }

    fn save_data(&self, seed: u64, path: &Path) -> Result<()> {
        fn integers(shape: &[usize], values: impl Iterator<Item = i64>) -> RawTensor<'static> {
            let bytes = values.flat_map(i64::to_le_bytes).collect();
            RawTensor { dtype: Dtype::I64, shape: shape.to_vec(), bytes }
        }
        fn pixels(images: &Images) -> RawTensor<'_> {
            let view = images.pixels();
            let bytes = view.to_slice().map_or_else(|| view.iter().copied().collect(), Into::into);
            RawTensor { dtype: Dtype::U8, shape: view.shape().to_vec(), bytes }
        }
        let (schedule, labels) =
            (self.recipe.schedule(self.task, seed)?, self.task.train().labels());
        let draws = (0..self.recipe.epochs).flat_map(|epoch| schedule.epoch(epoch)).flat_map(|d| {
            [d.image as i64, d.shift[0] as i64, d.shift[1] as i64, d.mirrored.into()]
        });
        let tensors = [
            ("train", pixels(self.task.train())),
            ("validation", pixels(self.task.validation())),
            ("test", pixels(self.task.test())),
            ("labels", integers(&[labels.len()], labels.iter().map(|&label| label as i64))),
            ("draws", integers(&[self.recipe.epochs, schedule.epoch_length(), 4], draws)),
        ];
        save_tensors(path, tensors.map(|(name, tensor)| (name.to_owned(), tensor)))
    }

    /// Runs the command and returns what it printed. Files stand in for pipes, which would block a
    /// command that reads less or prints more than expected.
    fn run(&self, request: &Value, folder: &Path, progress: &Progress) -> Result<String> {
        let [input, output, errors] = ["request.json", "stdout", "stderr"].map(|n| folder.join(n));
        fs::write(&input, format!("{request}\n")).map_err(io_error(&input))?;
        let mut command = Command::new(&self.words[0]);
        command
            .args(&self.words[1..])
            .stdin(File::open(&input).map_err(io_error(&input))?)
            .stdout(File::create(&output).map_err(io_error(&output))?)
            .stderr(File::create(&errors).map_err(io_error(&errors))?);
        let process = TrainerProcess::start(&mut command, folder)
            .map_err(|cause| self.failure(format!("could not be started: {cause}")))?;
        let status = self.wait(process, progress)?;
        let read = |path: &Path| -> Result<String> {
            Ok(String::from_utf8_lossy_owned(fs::read(path).map_err(io_error(path))?))
        };
        if status.success() {
            return read(&output);
        }
        let message = read(&errors)?;
        let message = if message.trim().is_empty() { read(&output)? } else { message };
        let start = message.char_indices().nth_back(QUOTED_OUTPUT).map_or(0, |(start, _)| start);
        Err(self.failure(format!("ended with {status}\n{}", &message[start..]).trim_end()))
    }

    fn wait(&self, mut process: TrainerProcess, progress: &Progress) -> Result<ExitStatus> {
        let tracker = progress.start("training command", 1)?;
        let start = Instant::now();
        loop {
            if let Some(status) = process.status().map_err(|cause| self.failure(cause))? {
                return tracker.advance(1).map(|()| status);
            }
            if let Some(limit) = self.time_limit.filter(|&limit| start.elapsed() > limit) {
                let seconds = limit.as_secs_f64();
                return Err(self.failure(format!("was ended at its time limit of {seconds} s")));
            }
            tracker.advance(0)?;
            std::thread::sleep(POLL);
        }
    }

    fn parse(&self, printed: &str) -> Result<Outcome> {
        let line =
            printed.trim_end().lines().last().ok_or_else(|| self.failure("printed nothing"))?;
        let answer: Answer = serde_json::from_str(line).map_err(|error| {
            let start: String = line.chars().take(QUOTED_ANSWER).collect();
            self.failure(format!(
                "must print its answer as one last line of JSON ({error}), but printed: {start}"
            ))
        })?;
        if answer.diverged {
            return Ok(Outcome::Diverged);
        }
        let classes = self.task.classes().len();
        let predictions = |name, rows: Option<Vec<Vec<f64>>>, images: &Images| {
            let count = images.labels().len();
            let fits = |rows: &Vec<Vec<f64>>| {
                rows.len() == count && rows.iter().all(|row| row.len() == classes)
            };
            let rows = rows.filter(fits).ok_or_else(|| {
                self.failure(format!(
                    "must answer with \"{name}\": {count} rows of {classes} probabilities"
                ))
            })?;
            let probabilities =
                Array2::from_shape_fn((count, classes), |(row, class)| rows[row][class]);
            Predictions::new(images.labels().to_vec(), probabilities)
                .map_err(|error| self.failure(format!("gave an unusable \"{name}\": {error}")))
        };
        Ok(Outcome::Trained {
            validation: predictions("validation", answer.validation, self.task.validation())?,
            test: predictions("test", answer.test, self.task.test())?,
        })
    }
}

impl Trainer<Blueprint> for CommandTrainer<'_> {
    fn train(&self, blueprint: &Blueprint, seed: u64, progress: &Progress) -> Result<Outcome> {
        self.check(blueprint)?;
        // Trials may run side by side, so each gets a folder of its own.
        let folder = fs::create_dir_all(&self.folder)
            .and_then(|()| tempfile::TempDir::with_prefix_in("trial-", &self.folder))
            .map_err(io_error(&self.folder))?;
        let request = self.request(blueprint, seed, folder.path())?;
        self.parse(&self.run(&request, folder.path(), progress)?)
    }

    fn check(&self, blueprint: &Blueprint) -> Result<()> {
        self.task.check_fits(&blueprint.architecture)?;
        blueprint.stage.check_trainable()
    }

    fn settings(&self) -> Settings {
        self.recipe.settings().and(self.task.settings()).with("trainer", self.name())
    }

    fn describe_data(&self) -> Option<String> {
        Some(self.task.describe())
    }
}
