//! What the examples share: options, loading, progress and output.

// Each example uses its own part.
#![allow(dead_code)]

pub mod destination;
pub mod input;
pub mod output;
pub mod run;
pub mod scoring;
pub mod team;
pub mod watch;

use std::process::ExitCode;

use graph_ricci::Error;

/// The result of an example's step.
pub type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// Turns a failure into one message and a non-zero exit. A closed pipe, as after `head`, is none.
pub fn exit(outcome: Outcome) -> ExitCode {
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    if error
        .downcast_ref::<std::io::Error>()
        .is_some_and(|io| io.kind() == std::io::ErrorKind::BrokenPipe)
    {
        return ExitCode::SUCCESS;
    }
    let mut message = error.to_string();
    if let Some(Error::AmbiguousFile { option, .. }) = error.downcast_ref() {
        let flag = if *option == "direction" {
            "directed or --undirected".into()
        } else {
            option.replace('_', "-")
        };
        message = message.replace(&format!("`{option}`"), &format!("--{flag}"));
    }
    output::note(format_args!("error: {message}"));
    ExitCode::FAILURE
}

/// A number from 0 to 1. The library checks it too, but only after the work that leads up to its use.
pub fn parse_share(text: &str) -> Result<f64, &'static str> {
    let share = text.parse().ok().filter(|share| (0.0..=1.0).contains(share));
    share.ok_or("it must be a number from 0 to 1")
}
