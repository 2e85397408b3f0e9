//! The rounds of a Ricci flow, and the surgeries between them.

use super::components::Components;
use super::hierarchy::by_length;
use super::options::{FlowRule, RicciFlow};
use super::outcome::Flow;
use crate::curvature::ollivier::{Transporter, bytes_by_paths, edge_lengths, renumbered};
use crate::graph::{Csr, EdgeList, gather};
use crate::progress::Tracker;
use crate::ranking::share_of;
use crate::{EdgeScores, Error, Id, LeastSignificant, Network, Result, ToNetwork};

/// Under [`FlowRule::Distance`], no length falls below this fraction of the mean. A curvature divides
/// by a length, so the floor leaves it about half of a float's digits.
const DISTANCE_RULE_FLOOR: f64 = 1e-8;

/// The same under [`FlowRule::Length`]. GraphRicciCurvature has no floor, so this one only replaces
/// the zeros and negative lengths that rounding or a long step would give.
const LENGTH_RULE_FLOOR: f64 = f64::EPSILON;

/// Runs Ricci flow with the default settings. See [`RicciFlow`].
///
/// ```
/// use graph_ricci::{curvature::ricci_flow, petgraph::graph::UnGraph};
///
/// let barbell = UnGraph::<(), ()>::from_edges([(0, 1), (1, 2), (2, 0), (2, 3), (3, 4), (4, 5), (5, 3)]);
/// let flow = ricci_flow(&barbell)?;
/// assert!(flow.lengths().get(3.into()) > Some(2.5)); // the bridge
/// # Ok::<(), graph_ricci::Error>(())
/// ```
pub fn ricci_flow<G: ToNetwork>(graph: &G) -> Result<Flow<G::Node, G::Edge>> {
    RicciFlow::default().run(graph)
}

impl RicciFlow {
    /// Runs the flow.
    pub fn run<G: ToNetwork>(&self, graph: &G) -> Result<Flow<G::Node, G::Edge>> {
        let network = graph.to_network()?;
        let components = Components::of(network.csr());
        self.run_from(network, components, None)
    }

    /// Goes on with a flow under [`FlowRule::Length`], after a surgery of your own.
    ///
    /// `graph` has the lengths to go on from, and may have lost or gained edges. The next round uses
    /// each edge's given `curvature`. Nodes with the same `component` count as one component, so that
    /// the pieces of one that the surgery split can still be rescaled together; see
    /// [`Flow::components`]. An edge belongs to its source's component.
    ///
    /// ```
    /// use graph_ricci::{Network, curvature::{FlowRule, RicciFlow}, petgraph::prelude::*};
    ///
    /// let graph = UnGraph::<(), ()>::from_edges([(0, 1), (1, 2), (2, 0), (2, 3)]);
    /// let one_round = RicciFlow::default().rule(FlowRule::Length).rounds(1);
    /// let first = one_round.run(&graph)?;
    /// let (lengths, curvatures) = (first.lengths().to_array(), first.curvatures_after().unwrap());
    /// let network = Network::with_lengths(&graph, |edge| lengths[edge.id().index()])?;
    /// let second = one_round.resume(&network, |edge| curvatures.get(edge).unwrap(), |_| 0)?;
    /// let unbroken = one_round.rounds(2).run(&graph)?;
    /// assert_eq!(second.lengths().to_array(), unbroken.lengths().to_array());
    /// # Ok::<(), graph_ricci::Error>(())
    /// ```
    pub fn resume<G: ToNetwork>(
        &self,
        graph: &G,
        curvature: impl FnMut(G::Edge) -> f64,
        component: impl FnMut(G::Node) -> usize,
    ) -> Result<Flow<G::Node, G::Edge>> {
        if self.rule != FlowRule::Length {
            return Err(Error::parameter(
                "the rule of a resumed flow",
                self.rule,
                FlowRule::Length,
            ));
        }
        let network = graph.to_network()?;
        let curvatures = EdgeScores::from_fn(&network, LeastSignificant::Highest, curvature)?;
        let components = Components::from_labels(network.node_table().iter().map(component));
        self.run_from(network, components, Some(curvatures.values().to_vec()))
    }

    fn run_from<N: Id, E: Id>(
        &self,
        network: Network<N, E>,
        components: Components,
        curvatures: Option<Vec<f64>>,
    ) -> Result<Flow<N, E>> {
        let (surgery, whole) = (self.checked_surgery()?, network.csr());
        let [per_node, per_edge] = bytes_by_paths(whole);
        whole.check_memory("Ricci flow", [per_node, 2 * per_edge])?;
        let needs_first_curvatures = self.rule == FlowRule::Length && curvatures.is_none();
        let scorings = self.rounds.saturating_add(usize::from(needs_first_curvatures));
        let total_work = scorings.saturating_mul(whole.edge_count());
        let mut state = State {
            options: self,
            tracker: self.progress.start("Ricci flow", total_work)?,
            components: &components,
            remaining: whole.every_edge(),
            severed: Vec::new(),
            lengths: edge_lengths(whole),
            curvatures_before: curvatures.clone(),
            curvatures,
            changes: Vec::new(),
            converged: whole.edge_count() == 0,
        };
        let unit = if self.rule == FlowRule::Distance { rescale(&mut state.lengths) } else { 1.0 };
        loop {
            let remaining = subgraph(whole, &state.remaining);
            state.run_rounds(&remaining, surgery.period)?;
            if state.converged || state.changes.len() == self.rounds {
                break;
            }
            state.sever_longest(&remaining, surgery.fraction);
        }
        state.tracker.finish()?;
        state.lengthen_severed_edges();

        let scores = |values, end| EdgeScores::new(network.clone(), values, end);
        let curvatures = |values: Option<Vec<f64>>| {
            values.map(|values| scores(values, LeastSignificant::Highest)).transpose()
        };
        let lengths = state.lengths.iter().map(|length| length * unit).collect();
        Ok(Flow {
            lengths: scores(lengths, LeastSignificant::Lowest)?,
            curvatures_before: curvatures(state.curvatures_before)?,
            curvatures_after: curvatures(state.curvatures)?,
            changes: state.changes,
            converged: state.converged,
            severed: state.severed.concat(),
            components,
        })
    }
}

/// A flow in progress. Its lengths and curvatures cover all edges, severed ones included.
struct State<'a> {
    options: &'a RicciFlow,
    tracker: Tracker<'a>,
    components: &'a Components,
    /// The edges that no surgery has severed, in ascending order.
    remaining: Vec<u32>,
    /// The edges that each surgery severed.
    severed: Vec<Vec<u32>>,
    lengths: Vec<f64>,
    /// The first and the latest curvatures, which only [`FlowRule::Length`] keeps.
    curvatures_before: Option<Vec<f64>>,
    curvatures: Option<Vec<f64>>,
    changes: Vec<f64>,
    converged: bool,
}

impl State<'_> {
    /// Runs up to `rounds` rounds on `graph`, which holds the remaining edges.
    fn run_rounds(&mut self, graph: &Csr, rounds: usize) -> Result<()> {
        let RicciFlow { rule, step, tolerance, .. } = *self.options;
        let every_edge = graph.every_edge();
        let copy = renumbered(graph, &every_edge, &self.options.curvature);
        let solver =
            Transporter::new(copy.as_ref().unwrap_or(graph), &every_edge, &self.options.curvature)
                .warm_started();
        let score = |lengths: &[f64]| solver.run(lengths, &self.tracker);

        let mut lengths = gather(&self.lengths, &self.remaining);
        let mut curvatures = Vec::new();
        if rule == FlowRule::Distance {
            rescale(&mut lengths);
        } else if let Some(known) = &self.curvatures {
            curvatures = gather(known, &self.remaining);
        } else {
            [curvatures, _] = score(&lengths)?;
            self.curvatures_before = Some(curvatures.clone());
            self.curvatures = Some(curvatures.clone());
        }
        let stepped = |lengths: &[f64], curvatures: &[f64], floor: f64| -> Vec<f64> {
            let step = |(length, kappa): (&f64, &f64)| (length * (1.0 - step * kappa)).max(floor);
            lengths.iter().zip(curvatures).map(step).collect()
        };
        for _ in 0..rounds.min(self.options.rounds - self.changes.len()) {
            if self.converged {
                break;
            }
            let mut next;
            if rule == FlowRule::Distance {
                let [curvatures, distances] = score(&lengths)?;
                next = stepped(&distances, &curvatures, DISTANCE_RULE_FLOOR);
                rescale(&mut next);
                self.converged = largest_change(&lengths, &next) <= tolerance;
            } else {
                next = stepped(&lengths, &curvatures, LENGTH_RULE_FLOOR);
                self.components.rescale_each(graph, &mut next);
                [curvatures, _] = score(&next)?;
                self.converged = self.components.span_in_largest(graph, &curvatures) < tolerance;
            }
            self.changes.push(largest_change(&lengths, &next));
            lengths = next;
        }

        let scatter = |values: &[f64], all: &mut [f64]| {
            self.remaining
                .iter()
                .zip(values)
                .for_each(|(&edge, &value)| all[edge as usize] = value);
        };
        scatter(&lengths, &mut self.lengths);
        self.curvatures.iter_mut().for_each(|all| scatter(&curvatures, all));
        Ok(())
    }

    /// Severs the longest `fraction` of the remaining edges, which `graph` holds, but no part of a tie.
    fn sever_longest(&mut self, graph: &Csr, fraction: f64) {
        let ranking = by_length(graph, &gather(&self.lengths, &self.remaining));
        let mut kept = graph.edge_count() - share_of(fraction, graph.edge_count());
        while ranking.ties_at(kept) > 0 {
            kept += 1;
        }
        self.remaining = ranking.edges().map(|edge| self.remaining[edge as usize]).collect();
        self.severed.push(self.remaining.split_off(kept));
        self.remaining.sort_unstable();
        self.converged = self.remaining.is_empty();
    }

    /// Makes each severed edge longer than every edge that outlasted it, so that cuts remove it first.
    fn lengthen_severed_edges(&mut self) {
        let longest_of = |edges: &[u32], lengths: &[f64]| {
            edges.iter().map(|&edge| lengths[edge as usize]).fold(0.0, f64::max)
        };
        let mut longest = longest_of(&self.remaining, &self.lengths);
        for edges in self.severed.iter().rev() {
            edges.iter().for_each(|&edge| self.lengths[edge as usize] += longest);
            longest = longest.max(longest_of(edges, &self.lengths));
        }
    }
}

/// The graph of all the nodes and the given edges, without weights.
fn subgraph(whole: &Csr, edges: &[u32]) -> Csr {
    Csr::from_simple(EdgeList {
        directed: whole.is_directed(),
        nodes: whole.node_count(),
        ends: edges.iter().map(|&edge| whole.ends[edge as usize]).collect(),
        ..EdgeList::default()
    })
}

/// Scales lengths to a mean of 1, and returns the old mean.
fn rescale(lengths: &mut [f64]) -> f64 {
    let mean = lengths.iter().sum::<f64>() / lengths.len().max(1) as f64;
    lengths.iter_mut().for_each(|length| *length = (*length / mean).max(f64::MIN_POSITIVE));
    mean
}

fn largest_change(old: &[f64], new: &[f64]) -> f64 {
    old.iter().zip(new).map(|(old, new)| (new - old).abs()).fold(0.0, f64::max)
}
