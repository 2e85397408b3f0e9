//! Small graphs under small limits, so that they take the paths that large graphs take.

use petgraph::{Directed, EdgeType, Graph, Undirected};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::curvature::Spread;
use crate::curvature::ollivier::edge_lengths;
use crate::shard::{Shard, Shardable};
use crate::{Direction, Network, NetworkBuilder, Progress, WeightKind, generate};

/// A ring with hubs and pendant trees, whose lengths are uneven.
fn network<Ty: EdgeType>() -> Network {
    let ring = generate::watts_strogatz(256, 4, 0.02, 1).unwrap();
    let ends = ring
        .raw_edges()
        .iter()
        .map(|edge| (edge.source().index() as u32, edge.target().index() as u32));
    let spokes = (5..30).map(|node| (0, node)).chain((256..270).map(|node| (node, node - 7)));
    // These shortcuts make the problem of the edge 0 → 1 too large for a queue, so it gets a warm start.
    let spokes = spokes.chain((60..90).flat_map(|u| [(u, 0), (u, u + 40), (1, u + 40)]));
    let edges =
        ends.chain(spokes).zip(0..).map(|((u, v), i)| (u, v, 0.5 + f64::from(i * 37 % 101) / 64.0));
    Network::with_lengths(&Graph::<(), f64, Ty>::from_edges(edges), |edge| *edge.weight()).unwrap()
}

fn curvatures(kernel: &Transporter<'_>) -> Vec<f64> {
    let progress = Progress::default();
    let [curvatures, _] =
        kernel.run(&edge_lengths(kernel.csr), &progress.start("test", 0).unwrap()).unwrap();
    curvatures
}

fn assert_close(found: &[f64], expected: &[f64]) {
    assert_eq!(found.len(), expected.len());
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-12));
}

#[test]
fn limits_change_no_curvature() {
    let options = Ollivier::default().idleness(Idleness::Fixed(0.2));
    for network in [network::<Undirected>(), network::<Directed>()] {
        let (csr, edges) = (network.csr(), network.csr().every_edge());
        let with = |limits| Transporter::with_limits(csr, &edges, &options, limits);
        let expected = curvatures(&with(LIMITS));

        let overflowing = [1, 50, 300].map(|batch_distances| Limits { batch_distances, ..LIMITS });
        for limits in overflowing.into_iter().chain([Limits { least_batch_nodes: 1, ..LIMITS }]) {
            let kernel = with(limits);
            let needs_several_batches = |view| {
                let mut batches = Batches::new(&kernel, view, &[], &kernel.order);
                batches.fill(&mut Batch::new(view));
                !batches.is_finished()
            };
            assert!(View::all(csr).any(needs_several_batches), "one batch holds everything");
            assert_eq!(curvatures(&kernel), expected);
        }

        let small_tables =
            with(Limits { table_routes: 10, hub_degree: 1, arcs_per_receiver: 0.0, ..LIMITS });
        assert!(csr.ends.iter().any(|&ends| small_tables.is_too_large(View::of(csr), ends)));
        assert_close(&curvatures(&small_tables), &expected);

        assert!(with(Limits { basis_nodes: 100, ..LIMITS }).warm_started().bases.is_empty());
        let warm = with(LIMITS).warm_started();
        assert_eq!(curvatures(&warm), expected);
        assert!(warm.bases.iter().any(|basis| !basis.lock().unwrap().is_empty()));
        assert_close(&curvatures(&warm), &expected);
    }
}

/// Up to 14 nodes, with lengths that tie often or that span six orders of magnitude.
fn small_networks() -> impl Strategy<Value = Network> {
    let edges = prop::collection::vec(([0..14usize, 0..14], 1..30), 1..50);
    (edges, any::<bool>(), any::<bool>()).prop_map(|(edges, is_directed, is_wide)| {
        let length = |size| if is_wide { 1.6f64.powi(size) } else { f64::from(size) / 10.0 };
        let (ends, lengths): (Vec<_>, Vec<_>) =
            edges.into_iter().map(|(ends, size)| (ends, length(size))).unzip();
        let direction = if is_directed { Direction::Directed } else { Direction::Undirected };
        let builder = NetworkBuilder::default().weights(WeightKind::Length).direction(direction);
        builder.edges(14, ends, Some(&lengths)).unwrap()
    })
}

fn any_options() -> impl Strategy<Value = Ollivier> {
    let idleness =
        [Idleness::Fixed(0.0), Idleness::Fixed(0.3), Idleness::Closed, Idleness::LinLuYau];
    let spread = prop::sample::select(vec![Spread::Uniform, Spread::Strength]);
    (prop::sample::select(idleness.to_vec()), spread)
        .prop_map(|(idleness, spread)| Ollivier::default().idleness(idleness).spread(spread))
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(400) })]

    #[test]
    fn hubs_and_reduced_graphs_equal_whole_problems(network in small_networks(), options in any_options()) {
        let (csr, edges) = (network.csr(), network.csr().every_edge());
        let (lengths, progress) = (edge_lengths(csr), Progress::default());
        let [expected, _] =
            Pairs::new(&options, csr, &lengths)?.curvatures(&csr.ends, &progress.start("test", 0)?)?;
        let only_hubs = Limits { hub_degree: 1, arcs_per_receiver: 1e3, ..LIMITS };
        let some_hubs = Limits { hub_degree: 3, arcs_per_receiver: 2.0, ..LIMITS };
        let reduced = Limits { landmark_ratio: 1, detour_routes: 0, ..LIMITS };
        let contracted = Limits { least_shaped_nodes: 1, ..LIMITS };
        for limits in [only_hubs, some_hubs, reduced, contracted] {
            let found = curvatures(&Transporter::with_limits(csr, &edges, &options, limits));
            for (found, expected) in found.iter().zip(&expected) {
                prop_assert!((found - expected).abs() < 1e-9 * expected.abs().max(1.0), "{found} {expected}");
            }
        }
    }
}

#[test]
fn with_landmarks_neither_batches_nor_detours_change_a_bit() -> Result<()> {
    let graph = generate::barabasi_albert(600, 3, 1)?;
    // Sums of tenths tie but for their rounding, which shows any change in the order of adding.
    let length = |edge: petgraph::graph::EdgeReference<'_, ()>| {
        (petgraph::visit::EdgeRef::id(&edge).index() * 37 % 13 + 1) as f64 / 10.0
    };
    let (network, options) = (Network::with_lengths(&graph, length)?, Ollivier::default());
    let (csr, edges) = (network.csr(), network.csr().every_edge());
    let limits = Limits { landmark_ratio: 4, least_shaped_nodes: usize::MAX, ..LIMITS };
    assert!(!crate::search::choose_landmarks(csr, limits.landmark_ratio).is_empty());
    let with = |limits| curvatures(&Transporter::with_limits(csr, &edges, &options, limits));
    for other in [Limits { batch_distances: 1, ..limits }, Limits { detour_routes: 0, ..limits }] {
        assert_eq!(with(other), with(limits));
    }
    Ok(())
}

/// A network with these edges, whose lengths are tenths.
fn with_tenths(ends: Vec<[usize; 2]>, direction: Direction) -> Result<Network> {
    let nodes = ends.as_flattened().iter().max().map_or(0, |last| last + 1);
    let lengths: Vec<f64> =
        (0..ends.len()).map(|edge| (edge * 37 % 13 + 1) as f64 / 10.0).collect();
    let builder = NetworkBuilder::default().weights(WeightKind::Length).direction(direction);
    builder.edges(nodes, ends, Some(&lengths))
}

#[test]
fn a_contracted_graph_gives_the_same_curvatures_in_any_batches_and_shards() -> Result<()> {
    // Sixty nodes are too well joined to be removed. Each other node has two earlier neighbours.
    let core = (0..60).flat_map(|u| (1..=9).map(move |step| [u, (u + step * 3 - 1) % 60]));
    let rest = (60..700).flat_map(|u| [[u, u * 7 % 61 * u / 61], [u * u % 59, u]]);
    let options = Ollivier::default().idleness(Idleness::Fixed(0.3));
    for direction in [Direction::Undirected, Direction::Directed] {
        let network = with_tenths(core.clone().chain(rest.clone()).collect(), direction)?;
        let (csr, edges) = (network.csr(), network.csr().every_edge());
        let with = |limits| Transporter::with_limits(csr, &edges, &options, limits);
        let (lengths, progress) = (edge_lengths(csr), Progress::default());
        let metric = Pairs::new(&options, csr, &lengths)?.metric;
        let reduced = ReducedGraph::new(&with(LIMITS), &metric, &progress.start("test", 0)?)?;
        assert!(reduced.and_then(|graph| graph.core_size()).is_some_and(|size| size >= 60));

        let found = curvatures(&with(LIMITS));
        assert_close(
            &found,
            &curvatures(&with(Limits { least_shaped_nodes: usize::MAX, ..LIMITS })),
        );
        for other in
            [Limits { batch_distances: 1, ..LIMITS }, Limits { detour_routes: 0, ..LIMITS }]
        {
            assert_eq!(curvatures(&with(other)), found);
        }
        let shards = (0..20).map(|index| options.shard(&network, Shard::new(index, 20)?));
        let merged = options.merge(&network, shards.collect::<Result<Vec<_>>>()?)?;
        assert_eq!(merged.values(), found);
    }
    Ok(())
}

#[test]
fn stretches_change_no_bit() -> Result<()> {
    let side = 50;
    let rows = (0..side * side).filter(|node| node % side > 0).map(|node| [node - 1, node]);
    let columns = (side..side * side).map(|node| [node, node - side]);
    // The stretch that holds this clique's large tables is left to all threads.
    let clique = (0..60).flat_map(|u| (0..u).map(move |v| [u, v]));
    let options = Ollivier::default().idleness(Idleness::Fixed(0.3));
    for direction in [Direction::Undirected, Direction::Directed] {
        let ends = rows.clone().chain(columns.clone()).chain(clique.clone());
        let network = with_tenths(ends.collect(), direction)?;
        let (csr, edges) = (network.csr(), network.csr().every_edge());
        let with = |stretch_width| {
            Transporter::with_limits(csr, &edges, &options, Limits { stretch_width, ..LIMITS })
        };
        assert_eq!(with(4).shape, Shape::LargeWorld);
        assert_eq!(curvatures(&with(4)), curvatures(&with(side)));
    }
    Ok(())
}
