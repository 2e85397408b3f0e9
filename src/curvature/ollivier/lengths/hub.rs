//! The edges of a hub whose neighbours have few short ways to each other, except through the hub.
//!
//! A table would hold the distance from every sender to each of the hub's neighbours, and so take
//! quadratic time. For the edge y → x, this solver instead searches from each sender without passing
//! x or y. That finds only the *shortcuts*, the routes that beat the way through the edge's ends. As
//! in `edge`, a receiver with no shortcut takes its mass from x, and a sender with none gives its
//! mass to y. Where the searches spread too far, the solver gives up and leaves the edge to a table.

use super::Context;
use super::edge::{SHORTCUT, Solution};
use crate::Result;
use crate::graph::NONE;
use crate::search::{Dijkstra, Next};
use crate::transport::{MAX_ROUTES, Workspace, check_size};

/// Finding the distances from a hub to its neighbours may follow this many arcs for each of them.
/// A search that needs more shows that the hub lies in a small world. The value was set by judgement.
const ARCS_PER_NEIGHBOUR: usize = 64;

/// Taking at most this share off a sum loses no more than one digit.
const MOST_SUBTRACTED: f64 = 0.9;

/// The hub, or one of its out-neighbours.
#[derive(Clone, Copy)]
struct Receiver {
    node: u32,
    /// Its row in the current edge's problem, or `NONE`.
    row: u32,
    demand: f64,
    /// Its demand less what the current edge's senders hold there.
    deficit: f64,
    from_x: f64,
    /// The length of the shortcut to it from the current y, or infinity.
    from_y: f64,
}

/// A node with mass to send, and the lengths of the shortest ways found from it to the edge's ends.
#[derive(Clone, Copy)]
struct Sender {
    node: u32,
    supply: f64,
    to_y: f64,
    to_x: f64,
}

struct Shortcut {
    row: u32,
    column: u32,
    length: f64,
}

/// One thread's buffers, and what it has prepared for the current hub.
pub(super) struct HubSolver<'a> {
    context: Context<'a>,
    dijkstra: Dijkstra,
    workspace: Workspace,
    masses: Vec<f64>,
    /// The hub comes first.
    receivers: Vec<Receiver>,
    /// For each node of the graph, its index in `receivers`, or `NONE`.
    indices: Vec<u32>,
    /// The greatest distance from the hub to a receiver that can have a shortcut. It is `None` if
    /// the distances took too long to find.
    radius: Option<f64>,
    /// The hub's demand, and the cost of spreading it from the hub.
    total: Spreading,
    /// The receivers that the current edge's senders stand on, and those in its problem.
    cancelled: Vec<u32>,
    rows: Vec<u32>,
    /// The senders that are still to be searched from, and those in the problem, of which y is the first.
    waiting: Vec<Sender>,
    columns: Vec<Sender>,
    shortcuts: Vec<Shortcut>,
}

/// An amount of mass that receivers take from the hub, and what moving it costs.
#[derive(Clone, Copy, Default)]
struct Spreading {
    mass: f64,
    cost: f64,
}

impl Spreading {
    fn and(self, mass: f64, receiver: &Receiver) -> Self {
        Self { mass: self.mass + mass, cost: self.cost + mass * receiver.from_x }
    }
}

impl<'a> HubSolver<'a> {
    pub(super) fn new(context: Context<'a>) -> Self {
        let nodes = context.view.outgoing.node_count();
        Self {
            context,
            dijkstra: Dijkstra::new(nodes),
            workspace: Workspace::default(),
            masses: Vec::new(),
            receivers: Vec::new(),
            indices: vec![NONE; nodes],
            radius: None,
            total: Spreading::default(),
            cancelled: Vec::new(),
            rows: Vec::new(),
            waiting: Vec::new(),
            columns: Vec::new(),
            shortcuts: Vec::new(),
        }
    }

    /// Solves the edge `y → x`, which has this length and is in no pendant tree, or gives up.
    pub(super) fn solve(&mut self, [y, x]: [u32; 2], length: f64) -> Result<Option<Solution>> {
        if self.receivers.first().is_none_or(|hub| hub.node != x) {
            self.prepare(x);
        }
        let Some(radius) = self.radius else { return Ok(None) };
        let at_y = Sender { node: y, supply: self.cancel(y), to_y: 0.0, to_x: length };
        let solution = self.shrink(at_y, radius).and_then(|paid| {
            let Some(paid) = paid else { return Ok(None) };
            let cost = paid + self.solve_rest()?;
            Ok(Some(Solution { cost, distance: self.columns[0].to_x }))
        });
        for index in self.cancelled.drain(..).chain(self.rows.drain(..)) {
            let receiver = &mut self.receivers[index as usize];
            (receiver.row, receiver.deficit) = (NONE, receiver.demand);
            receiver.from_y = f64::INFINITY;
        }
        solution
    }

    /// Lists a hub's receivers, with their distances from it.
    fn prepare(&mut self, x: u32) {
        let Self { context, dijkstra, masses, receivers, indices, .. } = self;
        let Context { kernel, view, walk, metric, idleness, .. } = *context;
        receivers.drain(..).for_each(|receiver| indices[receiver.node as usize] = NONE);
        walk.one_step(idleness, view, x, masses);
        let lengths = std::iter::once(&0.0).chain(metric.lengths_from(view, x));
        let mut unsettled = 0;
        for ((node, &demand), &from_x) in view.closed_neighbourhood(x).zip(&*masses).zip(lengths) {
            indices[node as usize] = receivers.len() as u32;
            let from_y = f64::INFINITY;
            receivers.push(Receiver { node, row: NONE, demand, deficit: demand, from_x, from_y });
            unsettled += usize::from(kernel.is_tabled_neighbour(x, node));
        }

        let (degree, mut radius) = (view.outgoing.degree(x), 0.0);
        let mut arcs = budget(degree, degree, ARCS_PER_NEIGHBOUR * degree);
        let graph = metric.along(view);
        dijkstra.explore(graph.arcs, graph.lengths, &[x], |node, distance| {
            if let Some(receiver) = receivers.get_mut(indices[node as usize] as usize)
                && kernel.is_tabled_neighbour(x, node)
            {
                (receiver.from_x, radius, unsettled) = (distance, distance, unsettled - 1);
            }
            if unsettled == 0 { Next::Stop } else { spend(&mut arcs, graph.arcs.degree(node)) }
        });
        self.radius = (unsettled == 0).then_some(radius);
        self.total = receivers.iter().fold(Spreading::default(), |sum, to| sum.and(to.demand, to));
    }

    /// Cancels the mass that both measures hold at one node. Lists the senders other than y that
    /// have some left, and returns what is left at y.
    fn cancel(&mut self, y: u32) -> f64 {
        let Context { view, walk, metric, idleness, .. } = self.context;
        walk.one_step(idleness, view.reversed(), y, &mut self.masses);
        for (node, supply) in view.reversed().closed_neighbourhood(y).zip(&mut self.masses) {
            let index = self.indices[node as usize];
            if let Some(receiver) = self.receivers.get_mut(index as usize) {
                let staying = supply.min(receiver.demand);
                (*supply, receiver.deficit) = (*supply - staying, receiver.demand - staying);
                self.cancelled.push(index);
            }
        }
        let arcs = view.incoming.neighbours(y).iter().zip(metric.lengths_from(view.reversed(), y));
        let senders = arcs.zip(&self.masses[1..]).filter(|&(_, &supply)| supply > 0.0);
        let to_x = f64::INFINITY;
        self.waiting.clear();
        self.waiting.extend(senders.map(|((&node, &to_y), &supply)| Sender {
            node,
            supply,
            to_y,
            to_x,
        }));
        self.masses[0]
    }

    /// Finds the rows, the columns and the shortcuts of the problem. Returns the cost of moving the
    /// other senders' mass to y, unless it gives up.
    fn shrink(&mut self, mut at_y: Sender, radius: f64) -> Result<Option<f64>> {
        let Context { kernel, view, tracker, .. } = self.context;
        let (receivers, senders) = (self.receivers.len() - 1, view.incoming.degree(at_y.node));
        let mut arcs = budget(receivers, senders, view.outgoing.degree(at_y.node));
        let arcs_per_sender = (receivers as f64 * kernel.limits.arcs_per_receiver) as usize;
        self.columns.clear();
        self.shortcuts.clear();
        self.receivers[0].row = 0;
        self.rows.push(0);
        let mut paid = 0.0;
        for index in 0..=self.waiting.len() {
            arcs = arcs.map(|arcs| arcs.saturating_add(arcs_per_sender));
            let mut sender = index.checked_sub(1).map_or(at_y, |index| self.waiting[index]);
            let shortcuts = self.shortcuts.len();
            self.search(&mut sender, at_y, radius, &mut arcs);
            if arcs.is_none() {
                return Ok(None);
            } else if index == 0 {
                at_y = sender;
                self.columns.push(sender);
            } else if self.shortcuts.len() > shortcuts
                || sender.to_x < (sender.to_y + at_y.to_x) * SHORTCUT
            {
                self.columns.push(sender);
                check_size(self.rows.len(), self.columns.len())?;
                tracker.advance(0)?;
            } else {
                self.columns[0].supply += sender.supply;
                paid += sender.supply * sender.to_y;
            }
        }
        Ok(Some(paid))
    }

    /// Lists a sender's shortcuts for the next column, and lowers its distances to y and x. The
    /// search never passes x, and passes y only if it starts there.
    fn search(&mut self, sender: &mut Sender, y: Sender, radius: f64, arcs: &mut Option<usize>) {
        let Self { context, dijkstra, receivers, indices, rows, columns, shortcuts, .. } = self;
        let (graph, x) = (context.metric.along(context.view), receivers[0].node);
        let is_from_y = sender.node == y.node;
        sender.to_x = sender.to_y + y.to_x;
        dijkstra.explore(graph.arcs, graph.lengths, &[sender.node], |node, length| {
            if length >= sender.to_x + radius {
                return Next::Stop;
            } else if node == x {
                sender.to_x = sender.to_x.min(length);
                return Next::Skip;
            }
            let index = indices[node as usize];
            if let Some(to) = receivers.get_mut(index as usize)
                && to.deficit > 0.0
                && length < (sender.to_x + to.from_x).min(sender.to_y + to.from_y) * SHORTCUT
            {
                if to.row == NONE {
                    to.row = rows.len() as u32;
                    rows.push(index);
                }
                match is_from_y {
                    true => to.from_y = length,
                    false => shortcuts.push(Shortcut {
                        row: to.row,
                        column: columns.len() as u32,
                        length,
                    }),
                }
            }
            if node == y.node && !is_from_y {
                (sender.to_y, sender.to_x) = (length, sender.to_x.min(length + y.to_x));
                return Next::Skip;
            }
            spend(arcs, graph.arcs.degree(node))
        });
    }

    /// What the receivers outside the problem take from the hub.
    fn spreading(&self) -> Spreading {
        let receiver = |index: &u32| &self.receivers[*index as usize];
        let cancelled = self.cancelled.iter().map(receiver).map(|to| (to.demand - to.deficit, to));
        let rows = self.rows.iter().map(receiver).map(|to| (to.deficit, to));
        let gone =
            cancelled.chain(rows).fold(Spreading::default(), |sum, (mass, to)| sum.and(mass, to));
        // Subtracting takes no pass over all receivers, but loses digits if little is left.
        if gone.cost <= MOST_SUBTRACTED * self.total.cost {
            return Spreading {
                mass: self.total.mass - gone.mass,
                cost: self.total.cost - gone.cost,
            };
        }
        let outside = self.receivers.iter().filter(|to| to.row == NONE);
        outside.fold(Spreading::default(), |sum, to| sum.and(to.deficit, to))
    }

    /// The cost of everything but moving mass to y.
    fn solve_rest(&mut self) -> Result<f64> {
        let spreading = self.spreading();
        let Self { context, workspace, receivers, rows, columns, shortcuts, .. } = self;
        let problem = &mut workspace.problem;
        problem.demands.clear();
        problem.demands.extend(columns.iter().map(|from| from.supply));
        problem.supplies.clear();
        problem.costs.clear();
        for to in rows.iter().map(|&index| &receivers[index as usize]) {
            problem.supplies.push(to.deficit);
            let cost = |from: &Sender| (from.to_x + to.from_x).min(from.to_y + to.from_y);
            problem.costs.extend(columns.iter().map(cost));
        }
        problem.supplies[0] += spreading.mass;
        for &Shortcut { row, column, length } in &*shortcuts {
            problem.costs[row as usize * columns.len() + column as usize] = length;
        }
        problem.drop_empty_nodes();
        Ok(spreading.cost
            + workspace.solve(context.kernel.options.solver, None, context.tracker)?)
    }
}

/// The arcs that searches may follow for an edge between nodes with so many neighbours. There is no
/// limit if the edge could not be solved in any other way.
fn budget(receivers: usize, senders: usize, usual: usize) -> Option<usize> {
    Some(if (receivers + 1) * (senders + 1) > MAX_ROUTES { usize::MAX } else { usual })
}

/// Takes a node's arcs out of the budget. If they do not fit, the budget becomes `None`.
fn spend(budget: &mut Option<usize>, arcs: usize) -> Next {
    *budget = budget.and_then(|left| left.checked_sub(arcs));
    if budget.is_some() { Next::Follow } else { Next::Stop }
}
