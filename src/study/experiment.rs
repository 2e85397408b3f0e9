//! What both studies are to a journal, to a shard and to a cluster.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::journal::Journal;
use crate::shard::Shard;
use crate::{Progress, Result, Settings};

/// Stores a record as soon as its work ends.
pub(crate) type Keep<'a, Record> = &'a (dyn Fn(&Record) -> Result<()> + Sync);

/// A checked study, with its trainer and its data.
pub(crate) trait Experiment {
    type Record: Clone + Send + Serialize + DeserializeOwned;
    type Results;

    /// What decides a record.
    fn settings(&self) -> &Settings;

    /// What decides which records are wanted.
    #[cfg(feature = "cluster")]
    fn extent(&self) -> Settings;

    fn progress(&self) -> &Progress;

    /// Does the shard's work that is not `done`. Only the whole's results mean anything.
    fn run(
        &self,
        shard: Shard,
        done: Vec<Self::Record>,
        keep: Keep<'_, Self::Record>,
        progress: &Progress,
    ) -> Result<Self::Results>;

    fn run_with_journal(&self, shard: Shard, journal: Option<&Path>) -> Result<Self::Results> {
        Ledger::open(journal, self.settings())?.run(self, shard, self.progress())
    }
}

/// A study's records, in memory and in its journal if it has one.
pub(crate) struct Ledger<Record> {
    journal: Option<Journal<Record>>,
    records: Mutex<Vec<Record>>,
}

impl<Record: Clone + Send + Serialize + DeserializeOwned> Ledger<Record> {
    pub(crate) fn open(journal: Option<&Path>, settings: &Settings) -> Result<Self> {
        let (journal, records) =
            journal.map(|path| Journal::open(path, settings)).transpose()?.unzip();
        Ok(Self { journal, records: Mutex::new(records.unwrap_or_default()) })
    }

    pub(crate) fn records(&self) -> Vec<Record> {
        self.records.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub(crate) fn keep(&self, record: &Record) -> Result<()> {
        self.journal.iter().try_for_each(|journal| journal.append(record))?;
        self.records.lock().unwrap_or_else(PoisonError::into_inner).push(record.clone());
        Ok(())
    }

    pub(crate) fn run<X: Experiment<Record = Record> + ?Sized>(
        &self,
        experiment: &X,
        shard: Shard,
        progress: &Progress,
    ) -> Result<X::Results> {
        experiment.run(shard, self.records(), &|record| self.keep(record), progress)
    }
}
