use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::time::Duration;

use graph_ricci::curvature::{
    Distance, Explanation, Forman, FormanVariant, Idleness, Ollivier, Solver, Spread,
};
use graph_ricci::petgraph::graph::{EdgeIndex, NodeIndex};
use graph_ricci::{Direction, Network, NetworkBuilder, Progress, WeightKind, generate};
use proptest::prelude::*;

use crate::common::*;
use crate::slow;

fn lazy() -> Ollivier {
    Ollivier::default().idleness(Idleness::Fixed(0.5))
}

#[track_caller]
pub(super) fn assert_every_solver(options: Ollivier, network: &Network, expected: &[f64]) {
    for solver in [Solver::Auto, Solver::Simplex, Solver::LinearProgram] {
        assert_close(&values(options.clone().solver(solver).run(network)), expected, 1e-12);
    }
}

#[test]
fn closed_forms() {
    let lin_lu_yau = Ollivier::default().idleness(Idleness::LinLuYau);
    for (graph, simple, limit) in [
        (complete(6), 4.0 / 5.0, 6.0 / 5.0),
        (cycle(4), 0.0, 1.0),
        (cycle(5), 0.0, 0.5),
        (cycle(6), 0.0, 0.0),
        (star(9), 0.0, 2.0 / 9.0),
        (hypercube(4), 0.0, 0.5),
    ] {
        let (network, edges) = (graph.network(), graph.edges.len());
        assert_every_solver(Ollivier::default(), &network, &vec![simple; edges]);
        assert_every_solver(lin_lu_yau.clone(), &network, &vec![limit; edges]);
    }
}

#[test]
fn trees_follow_their_degrees() {
    let graph = tree(40);
    let degree = |node| graph.scored().filter(|&(u, v)| u == node || v == node).count() as f64;
    let limits: Vec<f64> =
        graph.scored().map(|(u, v)| 2.0 / degree(u) + 2.0 / degree(v) - 2.0).collect();
    assert_every_solver(
        Ollivier::default().idleness(Idleness::LinLuYau),
        &graph.network(),
        &limits,
    );
    let simple: Vec<f64> = limits.iter().map(|limit| limit.min(0.0)).collect();
    assert_every_solver(Ollivier::default(), &graph.network(), &simple);
}

#[test]
fn divides_by_the_distance_and_not_the_length() {
    assert_every_solver(lazy(), &network("0-1:2 1-2:3 0-2:9"), &[0.75; 3]);
}

#[test]
fn loops_have_no_curvature_and_change_none() {
    let network = network("0-1 1-2 2-0 2-3 3-3 4-4");
    assert_every_solver(lazy(), &network, &[0.75, 5.0 / 12.0, 5.0 / 12.0, 1.0 / 3.0]);
    assert_eq!(lazy().run(&network).unwrap().get(EdgeIndex::new(4)), None);
}

#[test]
fn heat_masses_do_not_underflow() {
    let network = network("0-1:40 1-2:50 2-3:40 1-4:60");
    assert_every_solver(lazy().spread(Spread::Heat), &network, &[1.0, -0.8, 1.0, 1.0 / 6.0]);
}

#[test]
fn the_unit_of_length_does_not_matter() {
    for unit in ["100", "1e-9", "1e12"] {
        assert_every_solver(
            lazy(),
            &network(&"0-1:u 1-2:u 2-3:u 3-0:u".replace('u', unit)),
            &[0.5; 4],
        );
    }
}

#[test]
fn sources_and_sinks_keep_their_mass() {
    assert_every_solver(lazy(), &network("0>1 0>2 1>2 2>3"), &[0.0, -0.5, -0.5, -0.5]);
}

#[test]
fn parallel_edges_count_once() {
    assert_every_solver(lazy(), &network("0-1 0-1 1-2 2-3"), &[0.5, 0.5, 0.0, 0.5]);
}

#[test]
fn large_stars_stay_feasible() {
    let chosen = lazy()
        .solver(Solver::LinearProgram)
        .run_on(&star(1_000).network(), (0..5).map(EdgeIndex::new));
    assert_all(&chosen.unwrap(), 1e-3);
    for leaves in [1_000, 1_000_000] {
        let curvatures = values(lazy().run(&star(leaves).network()));
        assert!(curvatures.iter().all(|&kappa| kappa == 1.0 / leaves as f64));
    }
}

#[test]
fn a_large_weighted_star_follows_its_closed_form() {
    let graph = star(1_000_000).with_uneven_lengths();
    let mean = graph.edges.iter().map(|edge| edge.2).sum::<f64>() / 1e6;
    let expected: Vec<f64> =
        graph.edges.iter().map(|edge| 0.5 - 0.5 * mean / edge.2 + 1.0 / 1e6).collect();
    assert_close(&values(lazy().run(&graph.network())), &expected, 1e-11);
}

#[test]
fn two_vast_hubs_are_scored_since_their_problem_shrinks() {
    let leaves = 20_000;
    let spokes = (2..2 + 2 * leaves).map(|leaf| (leaf % 2, leaf, 2.0));
    let edges = [(0, 1, 1.0)].into_iter().chain(spokes).collect();
    let kind = Some(graph_ricci::WeightKind::Length);
    let mut hubs = Listed { nodes: 2 + 2 * leaves, directed: false, kind, edges };
    let expected = 1.0 - 3.0 * leaves as f64 / (leaves + 1) as f64;
    assert_close(&values(lazy().run(&hubs.network()))[..1], &[expected], 1e-11);

    hubs.edges.push((2, 3, 1.0));
    // The new edge takes the mass of one leaf to another at a cost of 1 in place of 5.
    let expected = expected + 4.0 * 0.5 / (leaves + 1) as f64;
    assert_close(&values(lazy().run(&hubs.network()))[..1], &[expected], 1e-11);
}

#[test]
fn remembered_neighbourhoods_equal_the_simplex() {
    // A ring with some short chords has every kind of small neighbourhood, and a few larger ones.
    let ring = graph_ricci::generate::watts_strogatz(12_000, 8, 0.0, 1).unwrap();
    let ring = Network::unweighted(&ring).unwrap();
    for (removed, idleness) in [(0.6, Idleness::Fixed(0.3)), (0.7, Idleness::Closed)] {
        let sparse = graph_ricci::prune::random(&ring, removed, 1).unwrap().to_network().unwrap();
        let options = Ollivier::default().idleness(idleness);
        let expected = values(options.clone().solver(Solver::Simplex).run(&sparse));
        assert_close(&values(options.run(&sparse)), &expected, 1e-12);
    }
}

#[test]
fn lengths_of_very_different_sizes_keep_their_precision() {
    let network = network("0-1:1e-9 1-2:1e-9 2-3:1e-9 3-0:1e-9 0-4:1e9 4-5:1 5-0:3e9");
    let scores = values(lazy().spread(Spread::Heat).run(&network));
    assert_close(&scores[..4], &[0.5; 4], 1e-12);
}

/// Hubs of every row width, with more of them than the hub table holds.
fn hubs_of_every_width(directed: bool) -> Listed {
    let mut graph = Listed::from_graph(&generate::erdos_renyi(1_500, 0.001, 5).unwrap());
    let degrees = [1_100, 520, 511, 256, 130, 127, 64, 63].into_iter().chain([97; 60]);
    for (hub, degree) in degrees.enumerate() {
        let ends = (0..degree).map(|i| (hub * 131 + i * 7) % 1_430 + 70);
        graph
            .edges
            .extend(ends.map(|end| if hub % 2 == 0 { (hub, end, 1.0) } else { (end, hub, 1.0) }));
    }
    graph.edges.extend([(7, 6, 1.0), (6, 7, 1.0)]);
    Listed { directed, ..graph }
}

#[test]
fn wide_rows_with_any_masses_equal_the_simplex() {
    for (directed, idleness) in [(false, Idleness::Fixed(0.0)), (true, Idleness::Fixed(0.3))] {
        let network = hubs_of_every_width(directed).with_uneven_lengths().network();
        let options = Ollivier::default()
            .idleness(idleness)
            .distance(Distance::Hops)
            .spread(Spread::Strength);
        let chosen = || (0..network.edge_count()).step_by(11).map(EdgeIndex::new);
        let expected = options.clone().solver(Solver::Simplex).run_on(&network, chosen()).unwrap();
        assert_close(&options.run_on(&network, chosen()).unwrap(), &expected, 1e-11);
    }
}

/// Two adjacent hubs take turns along a long path, so the flow between them has long augmenting paths.
#[test]
fn long_augmenting_paths_equal_the_simplex() {
    let spokes = (2..802).map(|node| (node % 2, node));
    let path = (2..801).map(|step| (step * 7 % 800 + 2, (step + 1) * 7 % 800 + 2));
    let network = Listed::from_pairs([(0, 1)].into_iter().chain(spokes).chain(path)).network();
    let by = |solver| lazy().solver(solver).run_on(&network, [0.into()]).unwrap();
    assert_close(&by(Solver::Auto), &by(Solver::Simplex), 1e-12);
}

#[test]
fn wide_rows_and_hub_tables_equal_the_other_solvers() {
    for (directed, idleness) in [(false, Idleness::Fixed(0.0)), (true, Idleness::Fixed(0.3))] {
        let network = hubs_of_every_width(directed).network();
        let options = Ollivier::default().idleness(idleness);
        let all = options.run(&network).unwrap();
        assert_close(
            &all.to_array().to_vec(),
            &values(options.clone().solver(Solver::Simplex).run(&network)),
            1e-11,
        );
        let chosen: Vec<_> = network.edge_ids().iter().copied().step_by(173).collect();
        let expected =
            options.clone().solver(Solver::LinearProgram).run_on(&network, chosen.clone()).unwrap();
        assert_close(
            &chosen.iter().map(|&edge| all.get(edge).unwrap()).collect::<Vec<_>>(),
            &expected,
            1e-9,
        );
        assert_close(&options.run_on(&network, chosen).unwrap(), &expected, 1e-9);
    }
}

/// A hook that fails a run on several threads unless two of them have reported work. It pauses the
/// first worker, so that a busy machine cannot leave all the work to it.
fn wait_for_a_second_thread() -> Progress {
    let workers = Mutex::new(HashSet::new());
    Progress::new(move |update| {
        let mut workers = workers.lock().unwrap();
        if update.done == 0 {
            workers.clear();
        } else if rayon::current_num_threads() > 1 {
            workers.insert(std::thread::current().id());
            if workers.len() == 1 {
                assert!(update.done < update.total, "one thread did all the work");
                std::thread::sleep(Duration::from_millis(5));
            }
        }
        ControlFlow::Continue(())
    })
}

#[test]
fn same_bits_on_any_threads() {
    let network = hubs_of_every_width(false).network();
    assert_same_on_any_threads(|| values(lazy().run(&network)));
    let network = Listed::from_graph(&generate::barabasi_albert(2_000, 4, 1).unwrap())
        .with_uneven_lengths()
        .network();
    for options in [lazy(), lazy().distance(Distance::Hops).spread(Spread::Strength)] {
        let options = options.progress(wait_for_a_second_thread());
        assert_same_on_any_threads(|| values(options.run(&network)));
    }
}

#[test]
fn bad_input_is_named() {
    let network = network("0-1 1-1");
    for alpha in [-0.1, 1.0, f64::NAN] {
        assert_error(
            Ollivier::default().idleness(Idleness::Fixed(alpha)).run(&network),
            &format!("idleness is {alpha}"),
        );
    }
    for share in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        assert_error(lazy().spread(Spread::custom(move |_| share)).run(&network), "node 0 has a");
    }
    assert_error(lazy().run_on(&network, [EdgeIndex::new(1)]), "edge 1-1, a loop");
    assert_error(lazy().run_on(&network, [EdgeIndex::new(2)]), "a chosen edge is 2");
}

/// A graph of this size is renumbered for a whole run, but not for a few chosen edges.
#[test]
fn renumbering_shows_in_no_value_and_no_error() {
    let nodes = 20_011;
    let scattered = |rank: usize| rank % nodes * 7_919 % nodes;
    let ends = (0..2 * nodes).map(|edge| [edge / 2, edge / 2 + 1 + edge % 2].map(scattered));
    let mut lengths: Vec<f64> =
        (0..2 * nodes).map(|edge| 0.5 + (edge * 37 % 101) as f64 / 64.0).collect();
    lengths[2 * 5_001] = 1e3;
    for direction in [Direction::Undirected, Direction::Directed] {
        let builder = NetworkBuilder::default().weights(WeightKind::Length).direction(direction);
        let network = builder.edges(nodes, ends.clone(), Some(&lengths)).unwrap();
        let chosen = (0..2 * nodes).step_by(41);
        let expected = lazy().run_on(&network, chosen.clone().map(EdgeIndex::new)).unwrap();
        let all = values(lazy().run(&network));
        assert_close(&chosen.map(|edge| all[edge]).collect::<Vec<_>>(), &expected, 1e-12);

        let overflowing = lazy().spread(Spread::Exponential { base: 0.1, power: 1.0 });
        assert_error(overflowing.run(&network), &format!("node {} has a", scattered(5_001)));
    }
}

/// Checks the plan and the potential against the distances `d`.
pub(super) fn assert_verifies(why: &Explanation<NodeIndex>, d: &[Vec<f64>], curvature: f64) {
    let (mut sent, mut received, mut cost) = (vec![0.0; d.len()], vec![0.0; d.len()], 0.0);
    for (step, distance) in &why.plan {
        assert_close(&[*distance], &[d[step.from.index()][step.to.index()]], 1e-13);
        sent[step.from.index()] += step.mass;
        received[step.to.index()] += step.mass;
        cost += step.mass * distance;
    }
    let f = |node| why.potential.iter().find(|&&(other, _)| other == node).unwrap().1;
    let mut dual = 0.0;
    for (measure, moved, sign) in [(&why.source, &sent, 1.0), (&why.target, &received, -1.0)] {
        assert!(measure.iter().all(|&(node, mass)| (moved[node.index()] - mass).abs() < 1e-13));
        dual += sign * measure.iter().map(|&(node, mass)| mass * f(node)).sum::<f64>();
    }
    for &(a, at_a) in &why.potential {
        assert!(
            why.potential.iter().all(|&(b, at_b)| at_a - at_b <= d[a.index()][b.index()] + 1e-12)
        );
    }
    assert_close(
        &[cost, dual, sent.iter().sum(), why.curvature],
        &[why.cost, why.cost, 1.0, curvature],
        1e-11,
    );
}

pub(super) fn distance_kinds() -> impl Strategy<Value = Distance> {
    prop_oneof![Just(Distance::Paths), Just(Distance::Hops)]
}

pub(super) fn idlenesses() -> impl Strategy<Value = Idleness> {
    let fixed = prop_oneof![Just(0.0), Just(0.5), 0.0..0.15, 0.0..1.0].prop_map(Idleness::Fixed);
    prop_oneof![4 => fixed, 1 => Just(Idleness::Closed), 1 => Just(Idleness::LinLuYau)]
}

proptest! {
    #![proptest_config(cases(400))]

    #[test]
    fn bitset_flows_equal_both_linear_programs(graph in shapes(16), idleness in idlenesses()) {
        let (options, network) = (Ollivier::default().idleness(idleness), graph.network());
        let fast = values(options.run(&network));
        assert_close(&fast, &values(options.solver(Solver::LinearProgram).run(&network)), 1e-9);
        assert_close(&fast, &slow::ollivier_by(&graph, idleness, &Spread::Uniform, Distance::Hops), 1e-9);
    }

    #[test]
    fn any_lengths_and_spread_equal_the_definition(graph in graphs(10), idleness in idlenesses(), spread in 0..4usize, distance in distance_kinds()) {
        let spread = &[Spread::Uniform, Spread::Strength, Spread::Heat, slow::custom_spread()][spread];
        let expected = slow::ollivier_by(&graph, idleness, spread, distance);
        for solver in [Solver::Auto, Solver::LinearProgram] {
            let options = Ollivier::default().idleness(idleness).spread(spread.clone()).distance(distance).solver(solver);
            assert_close(&values(options.run(&graph.network())), &expected, 1e-9);
        }
    }

    #[test]
    fn every_explanation_verifies(graph in graphs(10), idleness in idlenesses(), heat: bool, distance in distance_kinds()) {
        let options = Ollivier::default().idleness(idleness).distance(distance).spread(if heat { Spread::Heat } else { Spread::Uniform });
        let (network, d) = (graph.network(), slow::distances_by(&graph, distance));
        for (edge, curvature) in options.run(&network).unwrap().iter() {
            assert_verifies(&options.explain(&network, edge).unwrap(), &d, curvature);
        }
    }

    #[test]
    fn names_and_units_do_not_matter(graph in graphs(12), idleness in idlenesses(), shift in 0..12usize, power in -12..12) {
        let options = Ollivier::default().idleness(idleness);
        let disguised = graph.disguised(shift, 1.7 * 10f64.powi(power));
        assert_close(&values(options.run(&disguised.network())), &values(options.run(&graph.network())), 1e-9);
    }
}

#[test]
fn neighbours_with_distant_numbers_score_the_same() {
    let mut hubs = Listed::from_graph(&generate::barabasi_albert(1_500, 3, 1).unwrap());
    hubs.edges.extend(star(600).edges);
    for graph in [Listed { directed: true, ..hubs.clone() }, hubs, grid(9)] {
        let spread = |node: usize| node + node % 3 * 150_000;
        let edges = graph.edges.iter().map(|&(u, v, w)| (spread(u), spread(v), w)).collect();
        let scattered = Listed { nodes: 450_000, edges, ..graph };
        let orc = Ollivier::default().idleness(Idleness::Fixed(0.1));
        assert_close(
            &values(orc.run(&scattered.network())),
            &values(orc.run(&graph.network())),
            1e-14,
        );
        if !graph.directed {
            let balanced = Forman::default().variant(FormanVariant::Balanced);
            assert_eq!(
                values(balanced.run(&scattered.network())),
                values(balanced.run(&graph.network()))
            );
        }
    }
}

#[test]
fn a_directed_star_with_lengths_needs_no_transport() {
    let leaves = 100_000;
    let arcs = (1..=leaves).flat_map(|leaf| [(leaf, 0, 1.0), (0, leaves + leaf, 3.0)]);
    let kind = Some(graph_ricci::WeightKind::Length);
    let star = Listed { nodes: 2 * leaves + 1, directed: true, kind, edges: arcs.collect() };
    let expected = [-1.5, -1.0 / 6.0].repeat(leaves);
    assert_close(&values(lazy().run(&star.network())), &expected, 1e-10);
}
