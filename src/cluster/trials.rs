//! A study over a cluster. The first process alone keeps the journal: it tells the others what the
//! journal holds, adds every trial as it ends, and at last replays the whole study from it.

use std::path::Path;
use std::thread;

use super::link::Message;
use super::{Cluster, out_of_step};
use crate::shard::Shard;
use crate::study::{Experiment, Ledger, gcn, rwnn};
use crate::train::{Blueprint, GraphTask, Trainer};
use crate::wiring::Architecture;
use crate::{Error, Progress, Result};

impl Cluster {
    /// [`rwnn::Study::run`], with the searches shared out. Only the first process opens `journal`,
    /// and only it gets the results. After a failure, the same call goes on from the journal, on any
    /// number of processes.
    pub fn run_rwnn_study(
        &self,
        study: &rwnn::Study,
        trainer: &(impl Trainer<Blueprint> + ?Sized),
        architecture: Architecture,
        journal: impl AsRef<Path>,
    ) -> Result<Option<rwnn::Results>> {
        self.together(|| {
            self.share(&study.experiment(trainer, architecture)?, Some(journal.as_ref()))
        })
    }

    /// [`gcn::Study::run`], with the trainings shared out, in the way of [`Self::run_rwnn_study`].
    pub fn run_gcn_study(
        &self,
        study: &gcn::Study,
        trainer: &(impl Trainer<GraphTask> + ?Sized),
        task: &GraphTask,
    ) -> Result<Option<gcn::Results>> {
        self.together(|| self.share(&study.experiment(trainer, task)?, study.journal_path()))
    }

    fn share<X: Experiment>(
        &self,
        experiment: &X,
        journal: Option<&Path>,
    ) -> Result<Option<X::Results>> {
        let link = &*self.link;
        self.propose(experiment.settings().clone().and(experiment.extent()));
        link.await_agreement()?;
        let ledger = (self.process() == 0).then(|| Ledger::open(journal, experiment.settings()));
        let ledger = ledger.transpose()?;
        if let Some(ledger) = &ledger {
            link.broadcast(Message::Records(encode(&ledger.records())?));
        }
        let Message::Records(lines) = link.receive(0)? else { return Err(out_of_step()) };
        let done = decode(&lines)?;

        let (shard, progress) = (self.shard, self.watching(experiment.progress()));
        let collect = |ledger: &Ledger<X::Record>| {
            let mut busy: Vec<usize> = (0..shard.count()).collect();
            while !busy.is_empty() {
                match link.receive_any(&busy)? {
                    (_, Message::Records(lines)) => {
                        decode(&lines)?.iter().try_for_each(|r| ledger.keep(r))?
                    }
                    (from, _) => busy.retain(|&process| process != from),
                }
            }
            Ok(())
        };
        thread::scope(|scope| {
            let collecting =
                ledger.as_ref().map(|ledger| scope.spawn(|| link.guarded(|| collect(ledger))));
            let keep = |record: &X::Record| {
                link.send(0, Message::Records(encode(std::slice::from_ref(record))?));
                Ok(())
            };
            link.guarded(|| experiment.run(shard, done, &keep, &progress))?;
            link.send(0, Message::Done);
            collecting.map_or(Ok(()), |thread| thread.join().unwrap_or_else(|_| Err(out_of_step())))
        })?;
        // The hook has seen this process's share, and would take the replay for a second study.
        ledger.map(|ledger| ledger.run(experiment, Shard::WHOLE, &Progress::default())).transpose()
    }
}

/// Records travel as the journal's JSON, since timely's own encoding cannot hold their tagged forms.
fn encode<R: serde::Serialize>(records: &[R]) -> Result<Vec<String>> {
    records.iter().map(|record| serde_json::to_string(record).map_err(unreadable)).collect()
}

fn decode<R: serde::de::DeserializeOwned>(lines: &[String]) -> Result<Vec<R>> {
    lines.iter().map(|line| serde_json::from_str(line).map_err(unreadable)).collect()
}

fn unreadable(cause: serde_json::Error) -> Error {
    Error::Cluster(format!("a trial's record could not be passed on: {cause}"))
}
