//! Slow, obvious versions of the kernels, written from the definitions on dense matrices.

#![allow(clippy::needless_range_loop)]

mod curvature;
mod paths;
mod reduction;
mod structure;

pub use curvature::{
    balanced, custom_spread, distances_by, forman, ollivier, ollivier_between, ollivier_by, walks,
    wasserstein,
};
use graph_ricci::WeightKind;
pub use paths::{
    betweenness, betweenness_from, brandes, distances, efficiency, node_betweenness_from,
};
pub use reduction::{counts, counts_from_walks, jaccard, roles, wis};
pub use structure::{
    adjusted_rand_index, components, cutoffs, greedy, modularity, mutual_information,
};

use crate::common::Listed;

/// `None` where there is no edge.
pub type Matrix = Vec<Vec<Option<f64>>>;

/// The merged weights as given, with loops on the diagonal.
pub fn with_loops(graph: &Listed) -> Matrix {
    let mut matrix: Matrix = vec![vec![None; graph.nodes]; graph.nodes];
    for &(u, v, weight) in &graph.edges {
        matrix[u][v] = Some(match (matrix[u][v], graph.kind) {
            (Some(old), Some(WeightKind::Length)) => old.min(weight),
            (Some(old), Some(WeightKind::Strength)) => old + weight,
            _ => weight,
        });
        if !graph.directed {
            matrix[v][u] = matrix[u][v];
        }
    }
    matrix
}

pub fn weights(graph: &Listed) -> Matrix {
    let mut matrix = with_loops(graph);
    (0..graph.nodes).for_each(|node| matrix[node][node] = None);
    matrix
}

pub fn meaning(graph: &Listed, mut matrix: Matrix, wanted: WeightKind) -> Matrix {
    if graph.kind != Some(wanted) {
        matrix.iter_mut().flatten().flatten().for_each(|weight| *weight = 1.0 / *weight);
    }
    matrix
}

pub fn lengths(graph: &Listed) -> Matrix {
    meaning(graph, weights(graph), WeightKind::Length)
}
