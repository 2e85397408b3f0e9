use super::{Matrix, lengths};
use crate::common::Listed;

/// Floyd and Warshall's method.
pub fn distances(graph: &Listed) -> Vec<Vec<f64>> {
    let (n, lengths) = (graph.nodes, lengths(graph));
    let direct =
        |u: usize, v: usize| if u == v { 0.0 } else { lengths[u][v].unwrap_or(f64::INFINITY) };
    let mut d: Vec<Vec<f64>> = (0..n).map(|u| (0..n).map(|v| direct(u, v)).collect()).collect();
    for k in 0..n {
        for u in 0..n {
            for v in 0..n {
                d[u][v] = d[u][v].min(d[u][k] + d[k][v]);
            }
        }
    }
    d
}

pub fn efficiency(graph: &Listed) -> f64 {
    let sum: f64 = distances(graph).iter().flatten().filter(|&&d| d > 0.0).map(|d| 1.0 / d).sum();
    if graph.nodes < 2 { 0.0 } else { sum / (graph.nodes * (graph.nodes - 1)) as f64 }
}

/// Adds every shortest path that begins with `path` to the list of its last node.
fn list_paths(
    lengths: &Matrix,
    from_source: &[f64],
    path: &mut Vec<usize>,
    found: &mut [Vec<Vec<usize>>],
) {
    let last = path[path.len() - 1];
    found[last].push(path.clone());
    for next in 0..lengths.len() {
        if lengths[last][next]
            .is_some_and(|length| from_source[last] + length < from_source[next] + 1e-9)
        {
            path.push(next);
            list_paths(lengths, from_source, path, found);
            path.pop();
        }
    }
}

/// Calls `visit(path, weight)` for every shortest path from the sources. The paths of an ordered pair
/// weigh 1 together, or ½ in an undirected graph.
fn for_each_path(
    graph: &Listed,
    sources: impl IntoIterator<Item = usize>,
    mut visit: impl FnMut(&[usize], f64),
) {
    let (lengths, distances) = (lengths(graph), distances(graph));
    let pair_weight = if graph.directed { 1.0 } else { 0.5 };
    for source in sources {
        let mut found = vec![Vec::new(); graph.nodes];
        list_paths(&lengths, &distances[source], &mut vec![source], &mut found);
        for paths in found {
            paths.iter().for_each(|path| visit(path, pair_weight / paths.len() as f64));
        }
    }
}

pub fn betweenness(graph: &Listed) -> Vec<f64> {
    betweenness_from(graph, 0..graph.nodes)
}

pub fn betweenness_from(graph: &Listed, sources: impl IntoIterator<Item = usize>) -> Vec<f64> {
    let mut load = vec![vec![0.0; graph.nodes]; graph.nodes];
    for_each_path(graph, sources, |path, weight| {
        path.windows(2).for_each(|step| load[step[0]][step[1]] += weight);
    });
    graph
        .scored()
        .map(|(u, v)| load[u][v] + if graph.directed { 0.0 } else { load[v][u] })
        .collect()
}

pub fn node_betweenness_from(graph: &Listed, sources: impl IntoIterator<Item = usize>) -> Vec<f64> {
    let mut load = vec![0.0; graph.nodes];
    for_each_path(graph, sources, |path, weight| {
        path[..path.len() - 1].iter().skip(1).for_each(|&node| load[node] += weight);
    });
    load
}

/// Brandes' method as he gives it, for simple graphs without lengths whose paths are too many to
/// list. It returns the edges' betweenness, and the nodes'.
pub fn brandes(graph: &Listed) -> [Vec<f64>; 2] {
    let mut arcs = vec![Vec::new(); graph.nodes];
    for (edge, (u, v)) in graph.scored().enumerate() {
        arcs[u].push((v, edge));
        arcs[v].extend((!graph.directed).then_some((u, edge)));
    }
    let (mut edges, mut nodes) = (vec![0.0; graph.edges.len()], vec![0.0; graph.nodes]);
    let pair_weight = if graph.directed { 1.0 } else { 0.5 };
    for source in 0..graph.nodes {
        let (mut hops, mut paths) = (vec![usize::MAX; graph.nodes], vec![0.0; graph.nodes]);
        (hops[source], paths[source]) = (0, 1.0);
        let (mut order, mut next) = (vec![source], 0);
        while let Some(&u) = order.get(next) {
            for &(v, _) in &arcs[u] {
                if hops[v] == usize::MAX {
                    hops[v] = hops[u] + 1;
                    order.push(v);
                }
                paths[v] += if hops[v] == hops[u] + 1 { paths[u] } else { 0.0 };
            }
            next += 1;
        }
        let mut beyond = vec![0.0; graph.nodes];
        for &u in order.iter().rev() {
            for &(v, edge) in arcs[u].iter().filter(|&&(v, _)| hops[v] == hops[u] + 1) {
                let load = paths[u] / paths[v] * (pair_weight + beyond[v]);
                edges[edge] += load;
                beyond[u] += load;
            }
            nodes[u] += if u == source { 0.0 } else { beyond[u] };
        }
    }
    [edges, nodes]
}
