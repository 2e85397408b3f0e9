//! The graph that the tables' searches run on, which is smaller than the whole.
//!
//! A small world with a small core is contracted. Any other graph loses the edges of its landmarks.
//! Either may then lose the edges that have a shorter way round.

use super::Transporter;
use super::searches::SearchGraph;
use super::shape::Shape;
use crate::backbone::detour_ratios;
use crate::curvature::ollivier::metric::Metric;
use crate::curvature::ollivier::{Distance, TASK};
use crate::curvature::owners::View;
use crate::graph::{Csr, EdgeList};
use crate::memory::check_memory;
use crate::progress::Tracker;
use crate::search::{
    Contraction, Hierarchy, Landmarks, LengthGraph, Stored, choose_landmarks, landmark_distances,
};
use crate::{Result, WeightKind};

/// A way round must save this share of the greatest length. That is more than the rounding of a path
/// of a million arcs, so searches find the same bits without the edge.
const LEAST_SAVING: f64 = 1e-9;

/// A core may keep one node in this many. With more, as in random graphs, its table saved no time.
const NODES_PER_CORE_NODE: usize = 4;
/// The largest core. Its table takes 256 MB.
const MAX_CORE: usize = 5792;
/// A graph with more nodes than this is not tried, since its core would hardly be small enough.
const MAX_CONTRACTED: usize = 100 * MAX_CORE;

/// Whether the chosen edges' tables are large enough. Leaving detours out changes no distance.
fn finding_detours_pays(kernel: &Transporter<'_>) -> bool {
    let Transporter { csr, options, limits, edges, .. } = *kernel;
    let ends = edges.iter().map(|&edge| csr.ends[edge as usize]);
    let routes = ends
        .filter(|&ends| !kernel.is_pendant_edge(ends))
        .map(|[u, v]| csr.incoming().degree(u) * csr.outgoing.degree(v));
    options.distance_on(csr.kind) == Distance::Paths
        && routes.fold(0, usize::saturating_add) >= limits.detour_routes * csr.edge_count()
}

/// The graph of those edges that `is_kept` accepts, with these lengths.
fn with_edges(csr: &Csr, lengths: &[f64], is_kept: impl Fn(usize) -> bool) -> Csr {
    let kept = (0..csr.edge_count()).filter(|&edge| is_kept(edge));
    let (ends, weights) = kept.map(|edge| (csr.ends[edge], lengths[edge])).unzip();
    let (directed, nodes, kind) = (csr.is_directed(), csr.node_count(), Some(WeightKind::Length));
    Csr::from_simple(EdgeList { directed, nodes, ends, kind, weights })
}

fn without_detours(csr: &Csr, tracker: &Tracker<'_>) -> Result<Csr> {
    let lengths = csr.weights().unwrap_or_default();
    let margin = LEAST_SAVING * lengths.iter().copied().fold(0.0, f64::max);
    let ratios = detour_ratios(csr, lengths, |_| tracker.advance(0))?;
    Ok(with_edges(csr, lengths, |edge| lengths[edge] - lengths[edge] / ratios[edge] <= margin))
}

/// What stands in for the nodes that a reduced graph lacks.
enum Removed {
    Nothing,
    /// For each of the graph's directions, each node's distances from the landmarks.
    Landmarks(Vec<Vec<Stored>>),
    Contracted(Contraction),
}

pub(super) struct ReducedGraph {
    csr: Csr,
    removed: Removed,
}

impl ReducedGraph {
    /// Reduces a kernel's graph, unless there is nothing to leave out.
    pub(super) fn new(
        kernel: &Transporter<'_>,
        metric: &Metric<'_>,
        tracker: &Tracker<'_>,
    ) -> Result<Option<Self>> {
        let (csr, finds_detours) = (kernel.csr, finding_detours_pays(kernel));
        let hubs = choose_landmarks(csr, kernel.limits.landmark_ratio);
        let lengths =
            || (0..csr.edge_count()).map(|e| metric.length_of(e as u32)).collect::<Vec<_>>();
        let mut contracted = None;
        if kernel.shape == Shape::SmallWorld && kernel.order.len() <= MAX_CONTRACTED {
            csr.check_memory(TASK, [40, 200])?;
            let most_nodes = MAX_CORE.min(kernel.order.len() / NODES_PER_CORE_NODE);
            contracted = Contraction::new(csr, &lengths(), &kernel.order, most_nodes);
        }
        let (csr, removed) = if let Some((contraction, core)) = contracted {
            check_memory(TASK, 8 * core.node_count().pow(2))?;
            (core, Removed::Contracted(contraction))
        } else if !hubs.is_empty() {
            let graphs = View::all(csr).map(|view| metric.along(view));
            let landmarks =
                graphs.map(|graph| landmark_distances(graph.arcs, graph.lengths, &hubs));
            let is_kept = |edge: usize| !csr.ends[edge].iter().any(|end| hubs.contains(end));
            (with_edges(csr, &lengths(), is_kept), Removed::Landmarks(landmarks.collect()))
        } else if finds_detours {
            (with_edges(csr, &lengths(), |_| true), Removed::Nothing)
        } else {
            return Ok(None);
        };
        let csr = if finds_detours { without_detours(&csr, tracker)? } else { csr };
        Ok(Some(Self { csr, removed }))
    }

    #[cfg(test)]
    pub(super) fn core_size(&self) -> Option<usize> {
        matches!(self.removed, Removed::Contracted(_)).then(|| self.csr.node_count())
    }

    pub(super) fn metric(&self) -> Metric<'_> {
        Metric::new(&self.csr, self.csr.weights().unwrap_or_default(), Distance::Paths)
    }

    /// The graph for searches in the direction of a view of the whole graph. `metric` is its own.
    pub(super) fn along<'a>(&'a self, metric: &'a Metric<'_>, view: View<'_>) -> SearchGraph<'a> {
        let [forwards, backwards] = view.directions;
        let own = if forwards == 0 { View::of(&self.csr) } else { View::of(&self.csr).reversed() };
        let graph = metric.along(own);
        match &self.removed {
            Removed::Nothing => SearchGraph::Local(graph),
            Removed::Landmarks(distances) => {
                let landmarks = Landmarks { to: &distances[backwards], from: &distances[forwards] };
                SearchGraph::Local(LengthGraph { landmarks: Some(landmarks), ..graph })
            }
            Removed::Contracted(contraction) => {
                SearchGraph::Contracted(Hierarchy::new(contraction, graph, forwards).into())
            }
        }
    }
}
