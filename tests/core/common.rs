//! Small graphs, written out or drawn at random, and checks on them.

use graph_ricci::petgraph::EdgeType;
use graph_ricci::petgraph::prelude::*;
use graph_ricci::{EdgeScores, Network, WeightKind};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// A graph as a plain list, which the slow versions read too.
#[derive(Clone, Debug)]
pub struct Listed {
    pub nodes: usize,
    pub directed: bool,
    pub kind: Option<WeightKind>,
    pub edges: Vec<(usize, usize, f64)>,
}

impl Listed {
    /// `0-1` is an edge, `0>1` an arc, and `0-1:2.5` has a length.
    pub fn parse(text: &str) -> Self {
        let edge = |item: &str| {
            let mut parts = item.split(['-', '>', ':']).map(str::to_owned);
            let mut node = || parts.next().unwrap().parse().unwrap();
            (node(), node(), item.split_once(':').map_or(1.0, |(_, w)| w.parse().unwrap()))
        };
        let edges: Vec<(usize, usize, f64)> = text.split_whitespace().map(edge).collect();
        let nodes = edges.iter().map(|&(u, v, _)| u.max(v) + 1).max().unwrap_or(0);
        Self {
            nodes,
            directed: text.contains('>'),
            kind: text.contains(':').then_some(WeightKind::Length),
            edges,
        }
    }

    pub fn from_pairs(pairs: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let edges: Vec<_> = pairs.into_iter().map(|(u, v)| (u, v, 1.0)).collect();
        let nodes = edges.iter().map(|&(u, v, _)| u.max(v) + 1).max().unwrap_or(0);
        Self { nodes, directed: false, kind: None, edges }
    }

    pub fn from_graph<N, Ty: EdgeType>(graph: &Graph<N, (), Ty>) -> Self {
        let pairs =
            graph.raw_edges().iter().map(|edge| (edge.source().index(), edge.target().index()));
        Self { nodes: graph.node_count(), directed: Ty::is_directed(), ..Self::from_pairs(pairs) }
    }

    /// The same graph with fixed, uneven lengths.
    pub fn with_uneven_lengths(mut self) -> Self {
        (0..)
            .zip(&mut self.edges)
            .for_each(|(i, edge)| edge.2 = 0.5 + f64::from(i * 37 % 101) / 64.0);
        Self { kind: Some(WeightKind::Length), ..self }
    }

    pub fn graph<Ty: EdgeType>(&self) -> Graph<(), f64, Ty> {
        let mut graph = Graph::default();
        (0..self.nodes).for_each(|_| _ = graph.add_node(()));
        graph.extend_with_edges(self.edges.iter().map(|&(u, v, w)| (u as u32, v as u32, w)));
        graph
    }

    pub fn try_network(&self) -> graph_ricci::Result<Network> {
        fn convert<Ty: EdgeType>(listed: &Listed) -> graph_ricci::Result<Network> {
            let graph = listed.graph::<Ty>();
            match listed.kind {
                None => Network::unweighted(&graph),
                Some(WeightKind::Length) => Network::with_lengths(&graph, |e| *e.weight()),
                Some(WeightKind::Strength) => Network::with_strengths(&graph, |e| *e.weight()),
            }
        }
        if self.directed { convert::<Directed>(self) } else { convert::<Undirected>(self) }
    }

    pub fn network(&self) -> Network {
        self.try_network().unwrap()
    }

    /// The same edges in the same order, between renamed nodes, with scaled weights.
    pub fn disguised(&self, shift: usize, scale: f64) -> Self {
        let rename = |node: usize| (self.nodes - 1 - node + shift) % self.nodes;
        let edges = self.edges.iter().map(|&(u, v, w)| (rename(u), rename(v), w * scale)).collect();
        Self { edges, ..*self }
    }

    /// The edges that get a score.
    pub fn scored(&self) -> impl Iterator<Item = (usize, usize)> {
        self.edges.iter().filter(|(u, v, _)| u != v).map(|&(u, v, _)| (u, v))
    }
}

pub fn network(text: &str) -> Network {
    Listed::parse(text).network()
}

pub fn complete(n: usize) -> Listed {
    Listed::from_pairs((0..n).flat_map(|u| (0..u).map(move |v| (v, u))))
}

pub fn cycle(n: usize) -> Listed {
    Listed::from_pairs((0..n).map(|u| (u, (u + 1) % n)))
}

pub fn star(leaves: usize) -> Listed {
    Listed::from_pairs((1..=leaves).map(|leaf| (0, leaf)))
}

pub fn hypercube(dimension: usize) -> Listed {
    let pairs = (0..1 << dimension).flat_map(|u| (0..dimension).map(move |bit| (u, u ^ 1 << bit)));
    Listed::from_pairs(pairs.filter(|(u, v)| u < v))
}

pub fn grid(side: usize) -> Listed {
    let line = |i: usize| {
        (1..side).flat_map(move |j| {
            [(i * side + j - 1, i * side + j), ((j - 1) * side + i, j * side + i)]
        })
    };
    Listed::from_pairs((0..side).flat_map(line))
}

/// Node v hangs from v / 3.
pub fn tree(nodes: usize) -> Listed {
    Listed::from_pairs((1..nodes).map(|v| (v / 3, v)))
}

/// Seeded, so that a failure comes back on every run.
pub fn cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2027), failure_persistence: None, ..Config::default() }
}

/// Sparse to dense, directed or not, with loops and parallel edges, and with no weights.
pub fn shapes(most_nodes: usize) -> impl Strategy<Value = Listed> {
    (1..=most_nodes, any::<bool>(), 1..=4usize).prop_flat_map(|(nodes, directed, density)| {
        let edges = prop::collection::vec((0..nodes, 0..nodes, Just(1.0)), 0..=nodes * density);
        edges.prop_map(move |edges| Listed { nodes, directed, kind: None, edges })
    })
}

/// The same with lengths, strengths or neither. Weights are quarters, so that many paths tie.
pub fn graphs(most_nodes: usize) -> impl Strategy<Value = Listed> {
    let kind =
        prop::sample::select(vec![None, Some(WeightKind::Length), Some(WeightKind::Strength)]);
    (shapes(most_nodes), kind, prop::collection::vec(1..=8, 4 * most_nodes)).prop_map(
        |(mut listed, kind, quarters)| {
            if kind.is_some() {
                listed
                    .edges
                    .iter_mut()
                    .zip(quarters)
                    .for_each(|(edge, w)| edge.2 = f64::from(w) / 4.0);
            }
            Listed { kind, ..listed }
        },
    )
}

pub fn values(scores: graph_ricci::Result<EdgeScores>) -> Vec<f64> {
    scores.unwrap().to_array().to_vec()
}

#[track_caller]
pub fn assert_close(actual: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(actual.len(), expected.len());
    for (place, (a, b)) in actual.iter().zip(expected).enumerate() {
        let close = approx::relative_eq!(a, b, epsilon = tolerance, max_relative = tolerance);
        assert!(close, "value {place} is {a}, not {b}");
    }
}

#[track_caller]
pub fn assert_all(actual: &[f64], expected: f64) {
    assert!(!actual.is_empty());
    assert_close(actual, &vec![expected; actual.len()], 1e-12);
}

#[track_caller]
pub fn assert_error<T>(result: graph_ricci::Result<T>, words: &str) {
    let Err(error) = result else { panic!("no error, where {words:?} was expected") };
    assert!(error.to_string().contains(words), "{error:?} lacks {words:?}: {error}");
}

/// Checks that one, two and five threads give the same result.
#[track_caller]
pub fn assert_same_on_any_threads<T: PartialEq + Send>(compute: impl Fn() -> T + Sync) {
    let on = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(&compute)
    };
    let alone = on(1);
    assert!(alone == on(2) && alone == on(5));
}

/// A polynomial hash of the sorted edges.
pub fn checksum(listed: &Listed) -> u64 {
    let ordered =
        |&(u, v, _): &(usize, usize, f64)| if listed.directed || u < v { [u, v] } else { [v, u] };
    let mut edges: Vec<_> = listed.edges.iter().map(ordered).collect();
    edges.sort_unstable();
    edges
        .as_flattened()
        .iter()
        .fold(0, |hash, &end| hash.wrapping_mul(1_000_003).wrapping_add(end as u64 + 1))
}

/// The rows of a table in `facts/`.
pub fn facts<const COLUMNS: usize>(table: &str) -> Vec<[&str; COLUMNS]> {
    let rows = table.lines().filter(|line| !line.starts_with('#'));
    rows.map(|row| row.split(' ').collect::<Vec<_>>().try_into().unwrap()).collect()
}
