//! The ways in which a study prunes a set of graphs.

use petgraph::graph::UnGraph;

use crate::centrality::edge_betweenness;
use crate::curvature::{forman, ollivier};
use crate::prune::{self, Ncp, Pruning, WisOrder};
use crate::random::{FastStream, Stream};
use crate::{Network, Result};

/// One way to prune, with its setting. A bare number is the fraction of each graph's edges to remove.
///
/// ```
/// use graph_ricci::study::gcn::Method;
///
/// let method = Method::Ncp { beta: 4.0, theta: 0.2 };
/// assert_eq!((method.name(), method.setting().as_str()), ("ncp", "beta=4 theta=0.2"));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Method {
    /// The graphs as they are.
    Unpruned,
    /// Node-Centric Pruning.
    Ncp {
        /// The least count of a nexus.
        beta: f64,
        /// The least similarity of a kept connector.
        theta: f64,
    },
    /// Walk Index Sparsification.
    Wis(WisOrder, f64),
    /// By Forman curvature.
    Forman(f64),
    /// By Ollivier curvature, with idleness 0.
    Ollivier(f64),
    /// By edge betweenness.
    Betweenness(f64),
    /// At random, afresh for each run.
    Random(f64),
}

impl Method {
    /// `none`, `ncp`, `wis1`, `wis2`, `frc`, `orc`, `ebc` or `random`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Unpruned => "none",
            Self::Ncp { .. } => "ncp",
            Self::Wis(WisOrder::One, _) => "wis1",
            Self::Wis(WisOrder::Two, _) => "wis2",
            Self::Forman(_) => "frc",
            Self::Ollivier(_) => "orc",
            Self::Betweenness(_) => "ebc",
            Self::Random(_) => "random",
        }
    }

    /// The fraction of the edges that it removes, if that is its setting.
    pub fn fraction(self) -> Option<f64> {
        match self {
            Self::Unpruned | Self::Ncp { .. } => None,
            Self::Wis(_, f)
            | Self::Forman(f)
            | Self::Ollivier(f)
            | Self::Betweenness(f)
            | Self::Random(f) => Some(f),
        }
    }

    /// The setting as text, such as `beta=4 theta=0.2` or `0.3`; empty for no pruning.
    pub fn setting(self) -> String {
        match self {
            Self::Ncp { beta, theta } => format!("beta={beta} theta={theta}"),
            _ => self.fraction().map(|fraction| fraction.to_string()).unwrap_or_default(),
        }
    }

    /// Tries the setting on an empty graph, where only it can be at fault.
    pub(super) fn check(self, walk_length: usize) -> Result<()> {
        self.prune(&Network::unweighted(&UnGraph::<(), ()>::default())?, walk_length, 0).map(drop)
    }

    pub(super) fn prune(self, network: &Network, walk_length: usize, seed: u64) -> Result<Pruning> {
        match self {
            Self::Unpruned => prune::random(network, 0.0, seed),
            Self::Ncp { beta, theta } => {
                Ncp::default().length(walk_length).beta(beta).theta(theta).run(network)
            }
            Self::Wis(order, fraction) => prune::wis(network, order, fraction),
            Self::Forman(fraction) => prune::edges(&forman(network)?, fraction),
            Self::Ollivier(fraction) => prune::edges(&ollivier(network)?, fraction),
            Self::Betweenness(fraction) => prune::edges(&edge_betweenness(network)?, fraction),
            Self::Random(fraction) => prune::random(network, fraction, seed),
        }
    }
}

/// The seed of one graph's random pruning in one run.
pub(super) fn graph_seed(run: u64, graph: usize) -> u64 {
    crate::settings::fingerprint([run, graph as u64].into_iter().flat_map(u64::to_le_bytes))
}

/// A random pruning that removes as many nodes as `pruning`, or if that is none, as many edges.
pub(super) fn control(pruning: &Pruning, seed: u64) -> Result<Pruning> {
    let (before, after) = (pruning.before(), pruning.after());
    if after.nodes == before.nodes {
        return prune::random(
            pruning.unpruned(),
            (before.edges - after.edges) as f64 / before.edges.max(1) as f64,
            seed,
        );
    }
    // Each node in turn stays with the chance that the places left give it.
    let (mut stream, mut places) = (FastStream::new(seed), after.nodes as u32);
    let stays = |left: u32| (stream.below(left) < places).then(|| places -= 1).is_some();
    Ok(Pruning::keeping_nodes(
        pruning.unpruned(),
        (1..=before.nodes as u32).rev().map(stays).collect(),
    ))
}
