//! Ollivier curvature between any two nodes, after any number of steps.
//!
//! Each pair is solved by itself: two walks give the measures, searches from the smaller one give
//! the distances to the other, and a transport solver gives the cost. The kernels for edges share
//! work between neighbouring edges, and are much faster where they apply.

use foldhash::HashMap;
use ndarray::Array2;

use super::coupling::average_cost;
use super::metric::{Metric, edge_lengths};
use super::walk::{Measure, Walk};
use super::{Coupling, Idleness, Ollivier, TASK, bytes_by_paths};
use crate::curvature::owners::View;
use crate::graph::{Csr, check_score};
use crate::parallel::{SharedValues, run_tasks};
use crate::progress::Tracker;
use crate::search::{LANES, LaneSearch, Mask, Targets};
use crate::transport::{Move, Workspace, check_size};
use crate::{Element, Error, Id, Network, Result, ToNetwork};

/// A rough count of the simple steps that one pair takes, which decides whether to wake threads.
const WORK_PER_PAIR: usize = 20_000;

/// The moves of a transport plan between node indices, each with the distance that it covers.
type PlanWithDistances = Vec<(Move<u32>, f64)>;

impl Ollivier {
    /// The curvature between each of the given pairs of nodes, which need not be adjacent.
    ///
    /// The formula is that of an edge. In a directed graph the first node's measure lies on its
    /// in-neighbours and the second's on its out-neighbours.
    ///
    /// # Errors
    ///
    /// An unknown node, a node paired with itself, or a pair with no path from the first node to
    /// the second.
    ///
    /// ```
    /// use graph_ricci::{curvature::Ollivier, petgraph::graph::UnGraph};
    ///
    /// // Opposite corners of a square have the same neighbours.
    /// let square = UnGraph::<(), ()>::from_edges([(0, 1), (1, 2), (2, 3), (3, 0)]);
    /// let pairs = [(0.into(), 2.into()), (0.into(), 1.into())];
    /// assert_eq!(Ollivier::default().between(&square, pairs)?, [1.0, 0.0]);
    /// # Ok::<(), graph_ricci::Error>(())
    /// ```
    pub fn between<G: ToNetwork>(
        &self,
        graph: &G,
        pairs: impl IntoIterator<Item = (G::Node, G::Node)>,
    ) -> Result<Vec<f64>> {
        self.check()?;
        let network = graph.to_network()?;
        let csr = network.csr();
        let pairs = pairs
            .into_iter()
            .map(|pair| chosen_pair(&network, pair))
            .collect::<Result<Vec<_>>>()?;
        csr.check_memory(TASK, bytes_by_paths(csr))?;
        let tracker = self.progress.start(TASK, pairs.len())?;

        // Adjacent pairs go to the faster kernels for edges.
        let edges: Vec<_> = pairs.iter().map(|&[u, v]| csr.find_edge(u, v)).collect();
        let apart: Vec<_> = pairs
            .iter()
            .zip(&edges)
            .filter(|(_, edge)| edge.is_none())
            .map(|(&pair, _)| pair)
            .collect();
        let [of_apart, distances] =
            Pairs::new(self, csr, &edge_lengths(csr))?.curvatures(&apart, &tracker)?;
        apart
            .iter()
            .zip(distances)
            .try_for_each(|(&pair, distance)| check_connected(&network, pair, distance))?;
        let adjacent: Vec<u32> = edges.iter().flatten().copied().collect();
        let mut found =
            [of_apart, self.values_tracked(csr, Some(&adjacent), &tracker)?].map(Vec::into_iter);
        let values: Vec<f64> =
            edges.iter().filter_map(|edge| found[usize::from(edge.is_some())].next()).collect();
        for (&value, &pair) in values.iter().zip(&pairs) {
            check_score(value, || pair_name(&network, pair))?;
        }
        Ok(values)
    }

    /// For each edge, the moves of an optimal plan from its source's measure to its target's, each
    /// with its distance. Mass that both measures hold at one node stays there, and has no move.
    pub(crate) fn plans(&self, csr: &Csr, edges: &[u32]) -> Result<Vec<PlanWithDistances>> {
        self.check()?;
        let tracker = self.progress.start("transport plans", edges.len())?;
        let lengths = edge_lengths(csr);
        let pairs = Pairs::new(self, csr, &lengths)?;
        let new_state = || (pairs.solver(&tracker), Vec::new());
        let states = run_tasks(
            edges.len(),
            WORK_PER_PAIR * edges.len(),
            new_state,
            |(solver, plans), index| {
                let [mut source, mut target] = solver.measures(csr.ends[edges[index] as usize])?;
                solver.solve(&mut source, &mut target)?;
                let Workspace { problem, moves, .. } = &solver.workspace;
                let between_nodes = |step: &Move| {
                    let distance = problem.costs[step.from * target.nodes.len() + step.to];
                    (Move::new(source.nodes[step.from], target.nodes[step.to], step.mass), distance)
                };
                plans.push((index, moves.iter().map(between_nodes).collect()));
                tracker.advance(1)
            },
        )?;
        let mut plans: Vec<_> = states.into_iter().flat_map(|(_, plans)| plans).collect();
        plans.sort_unstable_by_key(|&(index, _)| index);
        Ok(plans.into_iter().map(|(_, plan)| plan).collect())
    }
}

fn pair_name<N: Id, E: Id>(network: &Network<N, E>, pair: [u32; 2]) -> String {
    let [u, v] = pair.map(|node| network.node_table().name(node));
    format!("the pair {u}-{v}")
}

fn pair_error<N: Id, E: Id>(
    network: &Network<N, E>,
    pair: [u32; 2],
    distance: f64,
    expected: &'static str,
) -> Error {
    Error::value(pair_name(network, pair), "distance", distance, expected)
        .about(Element::Pair(pair.map(|node| node as usize)))
}

/// The indices of two different nodes that the caller named.
pub(super) fn chosen_pair<N: Id, E: Id>(
    network: &Network<N, E>,
    (u, v): (N, N),
) -> Result<[u32; 2]> {
    let index = |node| network.require_node("a node of a pair", node).map(|index| index as u32);
    let pair = [index(u)?, index(v)?];
    if pair[0] == pair[1] {
        return Err(pair_error(
            network,
            pair,
            0.0,
            "positive: a node has no curvature with itself",
        ));
    }
    Ok(pair)
}

pub(super) fn check_connected<N: Id, E: Id>(
    network: &Network<N, E>,
    pair: [u32; 2],
    distance: f64,
) -> Result<()> {
    match distance.is_finite() {
        true => Ok(()),
        false => Err(pair_error(
            network,
            pair,
            distance,
            "finite: no path leads from the first node to the second",
        )),
    }
}

/// What all pairs of one graph share.
pub(super) struct Pairs<'a> {
    options: &'a Ollivier,
    view: View<'a>,
    pub(super) walk: Walk,
    pub(super) metric: Metric<'a>,
}

impl<'a> Pairs<'a> {
    pub(super) fn new(
        options: &'a Ollivier,
        csr: &'a Csr,
        edge_lengths: &'a [f64],
    ) -> Result<Self> {
        let walk = Walk::new(csr, edge_lengths, options.spread_on(csr.kind))?;
        let metric = Metric::new(csr, edge_lengths, options.distance_on(csr.kind));
        Ok(Self { options, view: View::of(csr), walk, metric })
    }

    pub(super) fn solver(&'a self, tracker: &'a Tracker<'a>) -> PairSolver<'a> {
        PairSolver {
            pairs: self,
            tracker,
            search: LaneSearch::new(self.view.outgoing.node_count()),
            targets: [self.view, self.view.reversed()]
                .map(|view| Targets::new(self.metric.along(view))),
            workspace: Workspace::default(),
        }
    }

    /// Each pair's curvature, and each pair's distance. A pair with no path has an infinite distance.
    pub(super) fn curvatures(
        &self,
        pairs: &[[u32; 2]],
        tracker: &Tracker<'_>,
    ) -> Result<[Vec<f64>; 2]> {
        let [curvatures, distances] = [(); 2].map(|()| SharedValues::zeros(pairs.len()));
        run_tasks(
            pairs.len(),
            WORK_PER_PAIR * pairs.len(),
            || self.solver(tracker),
            |solver, index| {
                let distance = solver.distance(pairs[index])?;
                distances.set(index as u32, distance);
                if distance.is_finite() {
                    curvatures
                        .set(index as u32, self.curvature(solver.cost(pairs[index])?, distance));
                }
                tracker.advance(1)
            },
        )?;
        Ok([curvatures.into_vec(), distances.into_vec()])
    }

    /// The curvature of two nodes at this distance whose measures cost so much to move.
    pub(super) fn curvature(&self, cost: f64, distance: f64) -> f64 {
        // As idleness tends to 1, K steps move K times the mass that one step moves.
        let is_limit = self.options.idleness == Idleness::LinLuYau;
        let factor = if is_limit { 2.0 * self.options.steps() as f64 } else { 1.0 };
        self.options.curvature(factor, cost, distance)
    }
}

/// One thread's searches and transport solver.
pub(super) struct PairSolver<'a> {
    pairs: &'a Pairs<'a>,
    tracker: &'a Tracker<'a>,
    search: LaneSearch,
    /// The targets of a search along the arcs, and of one against them.
    targets: [Targets<'a>; 2],
    workspace: Workspace,
}

impl PairSolver<'_> {
    /// The measures of the source, on the nodes that lead to it, and of the target.
    pub(super) fn measures(&self, [u, v]: [u32; 2]) -> Result<[Measure; 2]> {
        let Pairs { options, view, walk, .. } = self.pairs;
        let steps = if options.idleness == Idleness::LinLuYau { 1 } else { options.steps() };
        let measure = |view, node| walk.measure(options.idleness, view, node, steps, self.tracker);
        Ok([measure(view.reversed(), u)?, measure(*view, v)?])
    }

    pub(super) fn distance(&mut self, [u, v]: [u32; 2]) -> Result<f64> {
        Ok(self.distances(&[u], &[v])?[(0, 0)])
    }

    /// The distance from each of the distinct nodes `from` to each of the distinct nodes `to`.
    pub(super) fn distances(&mut self, from: &[u32], to: &[u32]) -> Result<Array2<f64>> {
        check_size(from.len(), to.len())?;
        let mut table = Array2::zeros((from.len(), to.len()));
        // The searches start from the shorter list.
        let is_reversed = to.len() < from.len();
        let (sources, ends, mut rows) = match is_reversed {
            true => (to, from, table.view_mut().reversed_axes()),
            false => (from, to, table.view_mut()),
        };
        let targets = &mut self.targets[usize::from(is_reversed)];
        for (first, sources) in (0..).step_by(LANES).zip(sources.chunks(LANES)) {
            targets.add(Mask::MAX >> (LANES - sources.len()), ends);
            self.search.run_to(sources, targets);
            for (column, &end) in ends.iter().enumerate() {
                let found = &self.search.distances()[end as usize].0[..sources.len()];
                (first..).zip(found).for_each(|(row, &distance)| rows[(row, column)] = distance);
            }
            self.tracker.advance(0)?;
        }
        Ok(table)
    }

    /// The cost of moving the source's measure onto the target's.
    fn cost(&mut self, pair: [u32; 2]) -> Result<f64> {
        let [mut source, mut target] = self.measures(pair)?;
        if self.pairs.options.coupling == Coupling::Optimal {
            return self.solve(&mut source, &mut target);
        }
        let distances = self.distances(&source.nodes, &target.nodes)?;
        Ok(average_cost(&source.masses, &target.masses, |from, to| distances[(from, to)]))
    }

    /// Cancels the mass that both measures hold at one node, and moves the rest at the least cost.
    fn solve(&mut self, source: &mut Measure, target: &mut Measure) -> Result<f64> {
        let indices: HashMap<u32, usize> = target.nodes.iter().copied().zip(0..).collect();
        for (node, supply) in source.nodes.iter().zip(&mut source.masses) {
            if let Some(demand) = indices.get(node).map(|&index| &mut target.masses[index]) {
                (*supply, *demand) = (*supply - *demand, *demand - *supply);
            }
        }
        source.drop_empty_nodes();
        target.drop_empty_nodes();
        let (costs, _) = self.distances(&source.nodes, &target.nodes)?.into_raw_vec_and_offset();
        let problem = &mut self.workspace.problem;
        problem.costs = costs;
        problem.supplies.clone_from(&source.masses);
        problem.demands.clone_from(&target.masses);
        self.workspace.solve(self.pairs.options.solver, None, self.tracker)
    }
}
