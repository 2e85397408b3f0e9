//! Whole experiments, which survive being killed.
//!
//! [`rwnn`](mod@rwnn) runs the RWNN paper's experiment, and [`gcn`] the NCP paper's, on any
//! [`Trainer`](crate::train::Trainer).
//! A study writes each trial to a journal as it ends, and the same call goes on from there.

mod experiment;
pub mod gcn;
mod journal;
mod page;
pub mod rwnn;
mod statistics;

pub(crate) use experiment::Experiment;
#[cfg(feature = "cluster")]
pub(crate) use experiment::Ledger;
pub use journal::merge_journals;
pub use statistics::Estimate;

/// The [task](crate::Update::task) under which a study counts its trials.
///
/// ```
/// use graph_ricci::{Progress, study::TASK};
///
/// use std::ops::ControlFlow::{Break, Continue};
///
/// let ten_trials = Progress::new(|at| if at.task == TASK && at.done >= 10 { Break(()) } else { Continue(()) });
/// # assert_eq!(format!("{ten_trials:?}"), "Progress(hook)");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub const TASK: &str = "study";
