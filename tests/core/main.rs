//! Tests of everything but training, in one binary so that it links once.

mod architecture;
mod betweenness;
mod cluster;
mod common;
mod examples;
mod flow;
mod forman;
mod formats;
mod generate;
mod graph_sets;
mod ncp;
mod network;
mod ollivier;
mod plot;
mod progress;
mod prune;
mod real_networks;
mod rescoring;
mod sampling;
mod shards;
mod slow;
mod structure;
mod tables;
mod transport;
mod wiring;
mod wis;
