use graph_ricci::centrality::{
    Betweenness, NodeBetweenness, Normalization, edge_betweenness, node_betweenness,
};
use graph_ricci::{WeightKind, generate};
use proptest::prelude::*;

use crate::common::*;
use crate::slow;

fn betweenness(graph: &Listed) -> Vec<f64> {
    values(edge_betweenness(&graph.network()))
}

fn of_nodes(graph: &Listed) -> Vec<f64> {
    node_betweenness(&graph.network()).unwrap().to_array_or(f64::NAN).to_vec()
}

#[test]
fn closed_forms_for_nodes() {
    assert_eq!(of_nodes(&complete(20)), [0.0; 20]);
    assert_all(&of_nodes(&cycle(601)), 600.0 * 598.0 / 8.0);
    assert_eq!(of_nodes(&star(4)), [6.0, 0.0, 0.0, 0.0, 0.0]);
    assert_eq!(of_nodes(&Listed::parse("0>1:1 1>2:1e-20 2>0:1")), [1.0; 3]);
    let shares = NodeBetweenness::default().normalization(Normalization::Pairs);
    assert_eq!(shares.run(&network("0-1")).unwrap().get(0.into()), Some(0.0));
}

#[test]
fn closed_forms() {
    for (graph, expected) in [
        (complete(20), 1.0),
        (cycle(40), 200.0),
        (cycle(601), 45_150.0),
        (star(9), 9.0),
        (hypercube(6), 32.0),
    ] {
        assert_all(&betweenness(&graph), expected);
    }
    assert_all(&betweenness(&Listed { directed: true, ..cycle(50) }), 1_225.0);
}

#[test]
fn a_tree_edge_carries_the_product_of_its_sides() {
    let mut sizes = [1.0; 50];
    (1..50).rev().for_each(|node| sizes[node / 3] += sizes[node]);
    assert_eq!(
        betweenness(&tree(50)),
        sizes[1..].iter().map(|size| size * (50.0 - size)).collect::<Vec<_>>()
    );
}

#[test]
fn rounding_hides_no_tie_and_invents_none() {
    assert_eq!(betweenness(&Listed::parse("0-1:0.1 1-2:0.2 0-2:0.3")), [1.5, 1.5, 0.5]);
    assert_eq!(betweenness(&Listed::parse("0-1:1 1-2:1 0-2:2.00000000001")), [2.0, 2.0, 0.0]);
}

#[test]
fn a_long_sum_ties_with_one_edge() {
    let mut ring = Listed { kind: Some(WeightKind::Length), ..cycle(301) };
    ring.edges.iter_mut().for_each(|edge| edge.2 = if edge.1 == 0 { 30.0 } else { 0.1 });
    assert_eq!(betweenness(&ring)[300], 0.5);
}

#[test]
fn a_length_that_vanishes_in_a_sum_is_still_crossed() {
    assert_eq!(betweenness(&Listed::parse("0>1:1 1>2:1e-20 2>0:1")), [3.0; 3]);
}

#[test]
fn path_counts_do_not_overflow() {
    const DIAMONDS: usize = 1_030;
    let diamond = |i: usize| [(0, 1), (0, 2), (1, 3), (2, 3)].map(|(u, v)| (3 * i + u, 3 * i + v));
    let mut chain = Listed::from_pairs((0..DIAMONDS).flat_map(diamond));
    let loads = |i: usize| {
        let (left, right) = ((3 * i + 1) as f64, (3 * (DIAMONDS - i) - 2) as f64);
        [left, left, right, right].map(|side| left * right / 2.0 + side + 0.5)
    };
    let expected: Vec<f64> = (0..DIAMONDS).flat_map(loads).collect();
    assert_close(&betweenness(&chain), &expected, 1e-12);

    // The node between the first two diamonds also carries half of the paths across each of them.
    assert_close(&of_nodes(&chain)[3..4], &[3.0 * (3 * DIAMONDS - 3) as f64 + 1.0], 1e-12);

    chain.kind = Some(WeightKind::Length);
    chain.edges[..4].iter_mut().for_each(|edge| edge.2 = 2.0);
    assert_close(&betweenness(&chain), &expected, 1e-12);
}

#[test]
fn the_number_of_pairs_does_not_overflow() {
    let network = star(69_999).network();
    assert_all(&values(edge_betweenness(&network)), 69_999.0);
    let shares = values(Betweenness::default().normalization(Normalization::Pairs).run(&network));
    assert!(shares.iter().all(|&share| share == 2.0 / 70_000.0));
}

#[test]
fn gaps_in_node_ids() {
    let graph = Listed::parse("10-20 20-30 30-10 30-700 700-800 800-900 900-700");
    assert_eq!(betweenness(&graph), [1.0, 4.0, 4.0, 9.0, 4.0, 1.0, 4.0]);
}

#[test]
fn same_bits_on_any_threads() {
    let graph = Listed::from_graph(&generate::erdos_renyi(700, 0.005, 1).unwrap());
    assert_same_on_any_threads(|| (betweenness(&graph), of_nodes(&graph)));
    assert_same_on_any_threads(|| {
        betweenness(&Listed { directed: true, ..graph.clone().with_uneven_lengths() })
    });
}

proptest! {
    #![proptest_config(cases(400))]

    #[test]
    fn equals_path_enumeration(graph in prop_oneof![graphs(9), graphs(50)]) {
        let expected = slow::betweenness(&graph);
        assert_close(&betweenness(&graph), &expected, 1e-11);
        let pairs = (graph.nodes * (graph.nodes - 1)) as f64 / if graph.directed { 1.0 } else { 2.0 };
        let shares = values(Betweenness::default().normalization(Normalization::Pairs).run(&graph.network()));
        assert_close(&shares, &expected.iter().map(|load| load / pairs).collect::<Vec<_>>(), 1e-11);
    }

    #[test]
    fn node_scores_equal_path_enumeration(graph in prop_oneof![graphs(9), graphs(50)]) {
        let expected = slow::node_betweenness_from(&graph, 0..graph.nodes);
        assert_close(&of_nodes(&graph), &expected, 1e-11);
        prop_assert!(of_nodes(&graph).iter().zip(&expected).all(|(&ours, &slow)| (ours == 0.0) == (slow == 0.0)));
        let others = graph.nodes as f64 - 1.0;
        let pairs = (others * (others - 1.0) / if graph.directed { 1.0 } else { 2.0 }).max(1.0);
        let shares = NodeBetweenness::default().normalization(Normalization::Pairs).run(&graph.network()).unwrap();
        assert_close(&shares.to_array_or(f64::NAN).to_vec(), &expected.iter().map(|load| load / pairs).collect::<Vec<_>>(), 1e-11);
    }

    #[test]
    fn twins_equal_path_enumeration(mut graph in shapes(14), copies in prop::collection::vec((0..99usize, any::<bool>()), 1..8), leaves in prop::collection::vec(0..99usize, 0..12)) {
        graph.directed = false;
        for (original, are_adjacent) in copies {
            let (original, twin) = (original % graph.nodes, graph.nodes);
            let neighbours: Vec<_> = graph.scored().flat_map(|(u, v)| [(u, v), (v, u)]).filter(|&(u, _)| u == original).map(|(_, v)| v).collect();
            graph.edges.extend(neighbours.into_iter().chain(are_adjacent.then_some(original)).map(|v| (twin, v, 1.0)));
            graph.nodes += 1;
        }
        for parent in leaves {
            graph.edges.push((parent % graph.nodes, graph.nodes, 1.0));
            graph.nodes += 1;
        }
        assert_close(&betweenness(&graph), &slow::betweenness(&graph), 1e-11);
    }

    #[test]
    fn names_and_units_do_not_matter(graph in graphs(30), shift in 0..30usize, power in -12..12) {
        assert_close(&betweenness(&graph.disguised(shift, 1.7 * 10f64.powi(power))), &betweenness(&graph), 1e-11);
    }
}

#[test]
fn grids_and_thin_graphs_match_path_enumeration() {
    let ring_with_chords =
        Listed::from_pairs((0..600).map(|u| (u, (u + 1) % 600)).chain([(0, 7), (100, 102)]));
    let mut tied = grid(7).with_uneven_lengths();
    tied.edges.iter_mut().for_each(|edge| edge.2 = edge.2.ceil());
    for graph in [grid(7), tied, grid(12).with_uneven_lengths(), ring_with_chords] {
        assert_close(&betweenness(&graph), &slow::betweenness(&graph), 1e-11);
    }
}

/// These have enough sources for four batches to share a search, and for the sources to be staggered.
#[test]
fn large_graphs_match_the_plain_method() {
    let scattered = Listed::from_graph(&generate::erdos_renyi(3_200, 0.000_9, 2).unwrap());
    let mut parts = grid(36);
    let ring = cycle(900).edges.into_iter().map(|(u, v, w)| (u + parts.nodes, v + parts.nodes, w));
    parts.edges.extend(ring);
    parts.nodes += 900;
    let arcs = Listed::from_graph(&generate::erdos_renyi_directed(2_400, 0.000_8, 3).unwrap());
    for graph in [scattered, parts, arcs] {
        let [edges, nodes] = slow::brandes(&graph);
        assert_close(&betweenness(&graph), &edges, 1e-11);
        assert_close(&of_nodes(&graph), &nodes, 1e-11);
        assert_same_on_any_threads(|| betweenness(&graph));
    }
}

#[test]
fn graphs_of_many_blocks_match_path_enumeration() {
    // Each part hangs from an earlier node: a ring, a clique, or a single edge. Two start components.
    let mut graph = Listed::from_pairs([(0, 1)]);
    for index in 0..130 {
        let part = [cycle(4 + index % 5), complete(4), cycle(7), complete(2)][index % 4].clone();
        let joint = if index % 60 == 59 { graph.nodes } else { index * index * 7 % graph.nodes };
        let first = graph.nodes - usize::from(joint != graph.nodes);
        let rename = |node| if node == 0 { joint } else { first + node };
        graph.edges.extend(part.edges.iter().map(|&(u, v, w)| (rename(u), rename(v), w)));
        graph.nodes = first + part.nodes;
    }
    for graph in [graph.clone(), graph.with_uneven_lengths()] {
        assert_close(&betweenness(&graph), &slow::betweenness(&graph), 1e-11);
        assert_close(
            &of_nodes(&graph),
            &slow::node_betweenness_from(&graph, 0..graph.nodes),
            1e-11,
        );
    }
}
