//! The arithmetic of modularity, which every method of finding communities shares.
//!
//! Modularity compares the strength inside each community with what a random graph with the same
//! degrees (the *null model*) would put there. Isolated nodes add nothing to either, so the model
//! leaves them out and numbers the other nodes afresh. They then cost almost no time or memory.

use std::borrow::Cow;
use std::ops::{AddAssign, Sub};

use crate::graph::{Adjacency, Csr};
use crate::{Error, Result, WeightKind};

/// The largest resolution accepted. It keeps every product in the model finite.
pub(crate) const MAX_RESOLUTION: f64 = 1e12;

/// The fractions of the graph's total strength that leave and enter a node or a community. In an
/// undirected graph the two are equal.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Share {
    pub(crate) outgoing: f64,
    pub(crate) incoming: f64,
}

impl AddAssign for Share {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.outgoing += other.outgoing;
        self.incoming += other.incoming;
    }
}

impl Sub for Share {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self { outgoing: self.outgoing - other.outgoing, incoming: self.incoming - other.incoming }
    }
}

/// The two numbers that turn strengths and shares into modularity.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Objective {
    /// The reciprocal of the graph's total strength, or 0 if it has no edge.
    pub(crate) per_strength: f64,
    pub(crate) resolution: f64,
}

impl Objective {
    /// The fraction of the total strength that the null model expects between two communities,
    /// times the resolution.
    #[inline]
    pub(crate) fn expected(self, x: Share, y: Share) -> f64 {
        self.resolution * (x.outgoing * y.incoming + y.outgoing * x.incoming)
    }

    /// The change in modularity from merging two communities with this `strength` between them.
    #[inline]
    pub(crate) fn gain(self, strength: f64, x: Share, y: Share) -> f64 {
        self.per_strength * strength - self.expected(x, y)
    }
}

/// A graph's strengths and each node's share of them, without the isolated nodes.
///
/// Every node index that its methods take or give is an index into [`Self::nodes`].
pub(crate) struct NullModel<'a> {
    csr: &'a Csr,
    /// Each edge's strength; `None` if all count as 1.
    strengths: Option<Cow<'a, [f64]>>,
    /// The strength of each self-loop, in the order of [`Csr::loops`].
    loop_strengths: Vec<f64>,
    /// The nodes that have an edge or a self-loop, in the graph's order.
    pub(crate) nodes: Vec<u32>,
    /// For each of the graph's nodes that is in `nodes`, its index there.
    indices: Vec<u32>,
    pub(crate) shares: Vec<Share>,
    pub(crate) objective: Objective,
}

impl<'a> NullModel<'a> {
    /// The usual model, in which a length counts as its reciprocal.
    pub(crate) fn new(csr: &'a Csr, resolution: f64) -> Result<Self> {
        Self::build(csr, csr.kind, resolution)
    }

    /// The model for Ricci communities, in which strengths count but lengths do not. The reciprocal
    /// of one tiny length would outweigh all the other edges.
    pub(crate) fn ignoring_lengths(csr: &'a Csr, resolution: f64) -> Result<Self> {
        Self::build(csr, csr.kind.filter(|&kind| kind == WeightKind::Strength), resolution)
    }

    /// Sums are taken in NetworkX's order, because rounding decides the greedy method's ties.
    fn build(csr: &'a Csr, kind: Option<WeightKind>, resolution: f64) -> Result<Self> {
        csr.check_memory_of_linked("modularity", [24, 8])?;
        check_resolution(resolution)?;
        let strengths = kind.and_then(|_| csr.weights_as(WeightKind::Strength));
        let loop_strength = |&(_, weight): &(u32, f64)| match kind {
            Some(WeightKind::Strength) => weight,
            Some(WeightKind::Length) => weight.recip(),
            None => 1.0,
        };
        let loop_strengths: Vec<f64> = csr.loops.iter().map(loop_strength).collect();

        let mut has_loop = vec![false; csr.node_count()];
        csr.loops.iter().for_each(|&(node, _)| has_loop[node as usize] = true);
        let (mut nodes, mut indices) =
            (Vec::with_capacity(has_loop.len()), vec![0; has_loop.len()]);
        for (node, has_loop) in (0..).zip(has_loop) {
            if has_loop || csr.degree(node) > 0 {
                indices[node as usize] = nodes.len() as u32;
                nodes.push(node);
            }
        }

        // The shares start as plain sums. An undirected graph has all of them under `outgoing`.
        let sum_at = |lists: &Adjacency, node| match strengths.as_deref() {
            Some(all) => lists.edges(node).iter().fold(0.0, |sum, &edge| sum + all[edge as usize]),
            None => lists.degree(node) as f64,
        };
        let sums_at = |&node: &u32| Share {
            outgoing: sum_at(&csr.outgoing, node),
            incoming: if csr.is_directed() { sum_at(csr.incoming(), node) } else { 0.0 },
        };
        let mut shares: Vec<Share> = nodes.iter().map(sums_at).collect();
        for (&(node, _), strength) in csr.loops.iter().zip(&loop_strengths) {
            let sums = &mut shares[indices[node as usize] as usize];
            sums.outgoing += strength;
            *if csr.is_directed() { &mut sums.incoming } else { &mut sums.outgoing } += strength;
        }
        let total = shares.iter().map(|sums| sums.outgoing + sums.incoming).sum::<f64>() / 2.0;
        if total.is_infinite() {
            return Err(Error::parameter("the total strength", total, "finite"));
        }
        let per_strength = if total > 0.0 { total.recip() } else { 0.0 };
        for Share { outgoing, incoming } in &mut shares {
            (*outgoing, *incoming) = if csr.is_directed() {
                (*outgoing * per_strength, *incoming * per_strength)
            } else {
                (*outgoing * per_strength * 0.5, *outgoing * per_strength * 0.5)
            };
        }
        let objective = Objective { per_strength, resolution };
        Ok(Self { csr, strengths, loop_strengths, nodes, indices, shares, objective })
    }

    pub(crate) fn csr(&self) -> &'a Csr {
        self.csr
    }

    #[inline]
    pub(crate) fn strength(&self, edge: u32) -> f64 {
        self.strengths.as_ref().map_or(1.0, |strengths| strengths[edge as usize])
    }

    /// The model's index for a node of the graph that is not isolated.
    #[inline]
    pub(crate) fn index_of(&self, node: u32) -> u32 {
        self.indices[node as usize]
    }

    #[inline]
    pub(crate) fn ends(&self, edge: u32) -> [u32; 2] {
        self.csr.ends[edge as usize].map(|end| self.index_of(end))
    }

    /// A node's neighbours, each with the strength of the edge to it. A neighbour with arcs in both
    /// directions comes twice.
    #[inline]
    pub(crate) fn neighbours(&self, node: u32) -> impl Iterator<Item = (u32, f64)> {
        let node = self.nodes[node as usize];
        let arcs = self.csr.directions().flat_map(move |lists| lists.arcs(node));
        arcs.map(|(other, edge)| (self.index_of(other), self.strength(edge)))
    }

    /// The modularity of the partition that gives each node a label below the number of nodes.
    pub(crate) fn modularity(&self, labels: &[u32]) -> f64 {
        let label = |node: u32| labels[self.index_of(node) as usize];
        let mut inside = 0.0;
        for (edge, &[u, v]) in (0..).zip(&self.csr.ends) {
            inside +=
                std::hint::select_unpredictable(label(u) == label(v), self.strength(edge), 0.0);
        }
        self.loop_strengths.iter().for_each(|strength| inside += strength);
        let label_count = labels.iter().max().map_or(0, |&last| last as usize + 1);
        let expected = shares_by_label(&self.shares, labels, label_count).into_iter();
        let expected = expected.fold(0.0, |sum, share| sum + share.outgoing * share.incoming);
        inside * self.objective.per_strength - self.objective.resolution * expected
    }
}

/// The summed share of the nodes with each label, for all labels below `count`.
pub(crate) fn shares_by_label(shares: &[Share], labels: &[u32], count: usize) -> Vec<Share> {
    let mut totals = vec![Share::default(); count];
    labels.iter().zip(shares).for_each(|(&label, &share)| totals[label as usize] += share);
    totals
}

pub(crate) fn check_resolution(resolution: f64) -> Result<()> {
    if (0.0..=MAX_RESOLUTION).contains(&resolution) {
        return Ok(());
    }
    Err(Error::parameter("resolution", resolution, format!("from 0 to {MAX_RESOLUTION:e}")))
}
