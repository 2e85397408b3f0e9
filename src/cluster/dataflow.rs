//! The dataflow: one timely worker in each process, which exchanges messages by their addressee.
//!
//! The shards themselves run on the caller's rayon pool, so the worker is always free to notice a
//! failure.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use timely::communication::Hooks;
use timely::dataflow::channels::pact::Exchange;
use timely::dataflow::operators::{Input, Operator};
use timely::logging_core::Logger;
use timely::worker::Worker;
use timely::{CommunicationConfig, WorkerConfig};

use super::link::{Link, Message, TICK};
use crate::{Error, Result};

/// The addressee, the sender and the message.
type Letter = (usize, usize, Message);

/// Connects in the background, so that work can begin meanwhile.
pub(super) fn start(link: &Arc<Link>) -> Result<()> {
    let closing = Closing(Arc::clone(link));
    let run = move || {
        let Closing(link) = &closing;
        if let Err(cause) = connect_and_run(link) {
            link.fail(format!("{} could not join: {cause}", link.name(link.process)));
        }
    };
    let spawned = thread::Builder::new().name("timely:cluster".into()).spawn(run);
    spawned.map(drop).map_err(|cause| Error::Cluster(format!("no thread for the cluster: {cause}")))
}

fn connect_and_run(link: &Arc<Link>) -> Result<(), String> {
    let (addresses, process) = (link.addresses.clone(), link.process);
    let config = match addresses.len() {
        1 => CommunicationConfig::Thread,
        _ => CommunicationConfig::Cluster {
            threads: 1,
            process,
            addresses,
            report: false,
            zerocopy: false,
        },
    };
    let (watched, carried) = (Arc::clone(link), Arc::clone(link));
    let hooks = Hooks {
        // Each connection's threads own a logger, and drop it as they panic.
        log_fn: Arc::new(move |setup| {
            let connection = Connection(Arc::clone(&watched), setup.remote?);
            Some(Logger::new(Instant::now(), Duration::ZERO, move |_, _| _ = &connection))
        }),
        ..Hooks::default()
    };
    let (builders, threads) = config.try_build_with(hooks)?;
    let work = move |worker: &mut Worker| carry(worker, &carried);
    timely::execute::execute_from(builders, threads, WorkerConfig::default(), work)?.join();
    Ok(())
}

fn carry(worker: &mut Worker, link: &Arc<Link>) {
    link.open();
    let mut input = worker.dataflow::<u64, _, _>(|scope| {
        let ((input, letters), link) = (scope.new_input::<Vec<Letter>>(), Arc::clone(link));
        let by_addressee = Exchange::new(|&(to, ..): &Letter| to as u64);
        letters.sink(by_addressee, "Deliver", move |(arrivals, _)| {
            arrivals.for_each(|_, letters| {
                letters.drain(..).for_each(|(_, from, message)| link.deliver(from, message));
            });
        });
        input
    });
    let mut last_beat = Instant::now();
    loop {
        let (messages, is_last) = link.outgoing(&mut last_beat);
        if !messages.is_empty() {
            messages.into_iter().for_each(|(to, message)| input.send((to, link.process, message)));
            // Only the end of an epoch empties the exchange's buffers.
            input.advance_to(input.time() + 1);
        }
        if is_last {
            return;
        }
        worker.step_or_park(Some(TICK));
    }
}

/// Reports the end of timely's threads, by a panic or not.
struct Closing(Arc<Link>);

impl Drop for Closing {
    fn drop(&mut self) {
        self.0.close(
            "the connections broke; do all have the same hosts, and only they use these ports?"
                .into(),
        );
    }
}

/// Names the process at the other end if a thread that serves its connection panics.
struct Connection(Arc<Link>, usize);

impl Drop for Connection {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.fail(format!("lost the connection to {}", self.0.name(self.1)));
        }
    }
}
