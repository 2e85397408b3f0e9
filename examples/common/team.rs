//! Sharing the work with the same example on other machines.

use std::mem::ManuallyDrop;
use std::path::PathBuf;
use std::time::Duration;

use clap::{ArgMatches, Command, CommandFactory};
use gag::Gag;
use graph_ricci::cluster::{Cluster, Hosts};
use graph_ricci::petgraph::graph::{EdgeIndex, NodeIndex};
use graph_ricci::shard::Shardable;
use graph_ricci::{Network, Result, Settings};

use super::Outcome;

/// The options that may differ from host to host. The library compares what the paths hold.
const OWN_OPTIONS: &[&str] = &[
    "file",
    "folder",
    "data",
    "out",
    "plot",
    "removed",
    "hosts",
    "process",
    "threads",
    "timing",
    "trial_per_thread",
];

#[derive(clap::Args)]
#[command(next_help_heading = "Several machines, on a trusted network")]
pub struct Machines {
    /// A file with one HOST:PORT for each process. Start the same command on every host
    #[arg(long, value_name = "FILE", requires = "process")]
    pub hosts: Option<PathBuf>,
    /// This process's line in that file, from 0. Process 0 prints the result
    #[arg(long, value_name = "I", requires = "hosts")]
    process: Option<usize>,
    /// How long to wait for the others to connect, or for a sign of life
    #[arg(long, value_name = "SECONDS", default_value_t = 120, requires = "hosts")]
    patience: u32,
}

/// This process alone, or its place in a cluster.
#[derive(Default)]
pub struct Team {
    pub cluster: Option<Cluster>,
    /// Hides what timely prints while it connects. After a failure it stays, as timely may go on.
    gag: Option<ManuallyDrop<Gag>>,
}

impl Machines {
    /// `Args` is the example's command line, which must be the same on every host.
    pub fn join<Args: CommandFactory>(&self) -> Outcome<Team> {
        let Some((hosts, process)) = self.hosts.as_ref().zip(self.process) else {
            return Ok(Team::default());
        };
        let hosts = Hosts::read(hosts)?
            .patience(Duration::from_secs(self.patience.into()))
            .settings(shared_options(&Args::command(), &Args::command().get_matches()));
        // A broken connection comes back as an error, so timely's panics would only bury it.
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            if !std::thread::current().name().is_some_and(|name| name.starts_with("timely")) {
                report(panic);
            }
        }));
        let gag = Some(ManuallyDrop::new(Gag::stdout()?));
        Ok(Team { cluster: Some(hosts.join(process)?), gag })
    }
}

fn shared_options(command: &Command, matches: &ArgMatches) -> Settings {
    let mut settings = Settings::default().with("the example", command.get_name());
    for option in
        command.get_arguments().filter(|arg| !OWN_OPTIONS.contains(&arg.get_id().as_str()))
    {
        if let Some(values) = matches.get_raw(option.get_id().as_str()) {
            let values: Vec<_> = values.map(|value| value.to_string_lossy()).collect();
            let name =
                option.get_long().map_or(option.get_id().to_string(), |long| format!("--{long}"));
            settings = settings.with(&name, values.join(","));
        }
    }
    match matches.subcommand().and_then(|(name, of)| Some((command.find_subcommand(name)?, of))) {
        Some((command, matches)) => settings.and(shared_options(command, matches)),
        None => settings,
    }
}

impl Team {
    /// Runs a measure over the cluster, or else `alone`.
    pub fn run<M: Shardable>(
        &self,
        measure: &M,
        network: &Network,
        alone: impl FnOnce(&M, &Network) -> Result<M::Output<NodeIndex, EdgeIndex>>,
    ) -> Result<M::Output<NodeIndex, EdgeIndex>> {
        match &self.cluster {
            Some(cluster) => cluster.run(measure, network),
            None => alone(measure, network),
        }
    }

    /// Waits until all have done their work, and says whether this process gives the result.
    pub fn finish(self) -> Outcome<bool> {
        let is_first = self.cluster.as_ref().is_none_or(|cluster| cluster.process() == 0);
        self.cluster.map(Cluster::finish).transpose()?;
        drop(self.gag.map(ManuallyDrop::into_inner));
        Ok(is_first)
    }
}
