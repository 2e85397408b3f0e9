//! Labelled images in memory, from folders or generated.

mod decode;
mod folder;
mod generated;

use ndarray::{Array4, ArrayView4};

pub use self::decode::Colour;
pub(super) use self::decode::decode_all;
pub use self::folder::{ImageFolder, read_images};
use super::Settings;
use super::kernels::depthwise::MAX_SIDE;
use crate::wiring::Architecture;
use crate::{Error, Result};

/// The most classes. A confusion matrix grows with their square.
const MAX_CLASSES: usize = 4096;

/// Labelled images of one shape, at a byte for each pixel and channel.
///
/// ```
/// use graph_ricci::train::ImageTask;
///
/// let task = ImageTask::generated(8, 0)?;
/// assert_eq!(task.test().pixels().shape(), [task.test().labels().len(), 8, 8, 1]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Images {
    pixels: Array4<u8>,
    labels: Vec<usize>,
}

impl Images {
    /// Takes pixels indexed by image, line, column and channel, and a class number for each image.
    ///
    /// # Errors
    ///
    /// There must be an image, a label for each, 1 or 3 channels, and sides of 1 to 2048 pixels.
    pub fn new(pixels: Array4<u8>, labels: Vec<usize>) -> Result<Self> {
        let (count, height, width, channels) = pixels.dim();
        check_image_shape(height, width, channels)?;
        if count == 0 {
            return Err(Error::parameter("the number of images", count, "at least 1"));
        }
        if labels.len() != count {
            return Err(Error::Mismatch(format!("{count} images have {} labels", labels.len())));
        }
        Ok(Self { pixels, labels })
    }

    /// The pixels, by image, line, column and channel.
    pub fn pixels(&self) -> ArrayView4<'_, u8> {
        self.pixels.view()
    }

    /// Each image's class number.
    pub fn labels(&self) -> &[usize] {
        &self.labels
    }
}

impl std::fmt::Debug for Images {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Images").field("shape", &self.pixels.shape()).finish_non_exhaustive()
    }
}

/// A classification task: images to train on, to choose by and to report on.
///
/// Of two classes, the second is the *positive* one. [`read_images`] reads a task from folders, and
/// [`generated`](Self::generated) makes one up.
///
/// ```
/// use graph_ricci::train::ImageTask;
///
/// let task = ImageTask::generated(8, 0)?;
/// assert_eq!((task.classes().len(), task.architecture(16).width), (2, 8));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ImageTask {
    classes: Vec<String>,
    /// Training, validation and test images.
    splits: [Images; 3],
    skipped: Vec<std::path::PathBuf>,
}

impl ImageTask {
    /// Takes the class names, in the order of their numbers, and the three sets of images.
    ///
    /// # Errors
    ///
    /// There must be 2 to 4096 classes, each with a training image. All images must have one
    /// shape, and every label must be a class's number.
    pub fn new(
        classes: Vec<String>,
        train: Images,
        validation: Images,
        test: Images,
    ) -> Result<Self> {
        check_class_count(classes.len())?;
        let task = Self { classes, splits: [train, validation, test], skipped: Vec::new() };
        for images in &task.splits {
            check_same_shape(images.pixels(), &task.architecture(2))?;
            super::metrics::check_labels(images.labels(), task.classes.len())?;
        }
        let trained = by_class(task.train().labels());
        match (0..task.classes.len()).find(|&class| trained.get(class).is_none_or(Vec::is_empty)) {
            Some(class) => {
                Err(Error::Mismatch(format!("class {} has no training image", task.classes[class])))
            }
            None => Ok(task),
        }
    }

    /// The names of the classes, in the order of their numbers.
    pub fn classes(&self) -> &[String] {
        &self.classes
    }

    /// The images to train on.
    pub fn train(&self) -> &Images {
        &self.splits[0]
    }

    /// The images by which a study chooses.
    pub fn validation(&self) -> &Images {
        &self.splits[1]
    }

    /// The images by which a study reports.
    pub fn test(&self) -> &Images {
        &self.splits[2]
    }

    /// The visible files that were passed over when the task was read from folders.
    pub fn skipped(&self) -> &[std::path::PathBuf] {
        &self.skipped
    }

    /// The sizes of a network for this task whose first stage has `channels` channels.
    pub fn architecture(&self, channels: usize) -> Architecture {
        let (_, height, width, colours) = self.train().pixels.dim();
        let architecture = Architecture::default().channels(channels);
        architecture.image(height, width, colours).classes(self.classes.len())
    }

    pub(super) fn check_fits(&self, architecture: &Architecture) -> Result<()> {
        check_same_shape(self.train().pixels(), architecture)?;
        let (own, other) = (self.classes.len(), architecture.classes);
        match own == other {
            true => Ok(()),
            false => {
                Err(Error::Mismatch(format!("the task has {own} classes, but the network {other}")))
            }
        }
    }

    /// Tells tasks apart by their content, wherever their files lie.
    pub(super) fn settings(&self) -> Settings {
        let classes = Settings::default().with("class names", self.classes.join(", "));
        let splits =
            ["training images", "validation images", "test images"].iter().zip(&self.splits);
        splits.fold(classes, |settings, (name, Images { pixels, labels })| {
            let label_bytes = labels.iter().flat_map(|&label| (label as u32).to_le_bytes());
            let hash = crate::settings::fingerprint(pixels.iter().copied().chain(label_bytes));
            settings.with(name, format!("{} with checksum {hash:016x}", labels.len()))
        })
    }
}

/// The places of each class's examples, up to the last class that has one.
pub(super) fn by_class(labels: &[usize]) -> Vec<Vec<usize>> {
    let mut classes = vec![Vec::new(); labels.iter().max().map_or(0, |last| last + 1)];
    labels.iter().enumerate().for_each(|(place, &label)| classes[label].push(place));
    classes
}

pub(super) fn check_class_count(classes: usize) -> Result<()> {
    match (2..=MAX_CLASSES).contains(&classes) {
        true => Ok(()),
        false => Err(Error::parameter(
            "the number of classes",
            classes,
            format!("from 2 to {MAX_CLASSES}"),
        )),
    }
}

pub(super) fn check_image_shape(height: usize, width: usize, channels: usize) -> Result<()> {
    if let Some(side) = [height, width].iter().find(|side| !(1..=MAX_SIDE).contains(side)) {
        return Err(Error::parameter(
            "the image size",
            side,
            format!("from 1 to {MAX_SIDE} pixels"),
        ));
    }
    match channels {
        1 | 3 => Ok(()),
        _ => Err(Error::parameter("the number of image channels", channels, "1 or 3")),
    }
}

pub(super) fn check_same_shape(pixels: ArrayView4<'_, u8>, network: &Architecture) -> Result<()> {
    let (found, wanted) =
        (&pixels.shape()[1..], [network.height, network.width, network.image_channels]);
    match found == wanted {
        true => Ok(()),
        false => Err(Error::Mismatch(format!(
            "the images' height, width and channels are {found:?}, but must be {wanted:?}"
        ))),
    }
}
