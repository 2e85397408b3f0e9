//! How a node shares its mass among its neighbours.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use crate::error::check_positive;
use crate::graph::Adjacency;
use crate::{Element, Error, Result};

/// An exponential spread is uniform at a node whose terms sum to this or less. The value is
/// GraphRicciCurvature's.
const NEGLIGIBLE_TOTAL: f64 = 1e-7;

/// A step from a node to one of its neighbours, as a [custom spread](Spread::custom) sees it.
///
/// ```
/// use graph_ricci::{curvature::{Ollivier, Spread, Step}, petgraph::graph::UnGraph};
///
/// let graph = UnGraph::<(), ()>::from_edges([(0, 1), (1, 2), (2, 0), (2, 3)]);
/// let spread = Spread::custom(|step: Step| step.length.powi(-2));
/// assert_eq!(Ollivier::default().spread(spread).run(&graph)?.get(0.into()), Some(0.5));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// The node whose mass is spread, as its index in the graph's node order.
    pub node: usize,
    /// The neighbour's index.
    pub neighbour: usize,
    /// The length of the edge between them: the reciprocal of a strength, or 1 without weights.
    pub length: f64,
}

/// How a node shares the mass that it does not keep among its neighbours.
///
/// As text it is `uniform`, `strength` or `heat`. The first two do not depend on the unit of weight.
///
/// ```
/// use graph_ricci::{curvature::{Ollivier, Spread}, petgraph::graph::UnGraph};
///
/// let graph = UnGraph::<(), ()>::from_edges([(0, 1), (1, 2), (2, 0), (2, 3)]);
/// assert_eq!(Ollivier::default().spread(Spread::Heat).run(&graph)?.get(0.into()), Some(0.5));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default)]
#[non_exhaustive]
pub enum Spread {
    /// Equally.
    #[default]
    Uniform,
    /// In proportion to strength.
    Strength,
    /// In proportion to exp(−length²), however small those terms are.
    Heat,
    /// In proportion to base^(−length^power), but equally at a node whose terms sum to 10⁻⁷ or less.
    /// This is GraphRicciCurvature's rule.
    Exponential {
        /// The base, which must be positive. GraphRicciCurvature's default is e.
        base: f64,
        /// The power of the length. GraphRicciCurvature's default is 2.
        power: f64,
    },
    /// In proportion to the caller's function. See [`Spread::custom`].
    Custom(Arc<dyn Fn(Step) -> f64 + Send + Sync>),
}

impl Spread {
    /// The spreads that can be chosen by name.
    pub const NAMED: [Self; 3] = [Self::Uniform, Self::Strength, Self::Heat];

    /// The name in the command and in Python.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Uniform => "uniform",
            Self::Strength => "strength",
            Self::Heat => "heat",
            Self::Exponential { .. } => "exponential",
            Self::Custom(_) => "custom",
        }
    }

    /// Spreads in proportion to `share`, which must be finite, at least 0, and positive for at least
    /// one of each node's neighbours.
    ///
    /// ```
    /// use graph_ricci::{curvature::{Ollivier, Spread}, petgraph::graph::UnGraph};
    ///
    /// let triangle = UnGraph::<(), ()>::from_edges([(0, 1), (1, 2), (2, 0)]);
    /// let towards_two = Spread::custom(|step| if step.node == 2 || step.neighbour == 2 { 1.0 } else { 0.0 });
    /// assert_eq!(Ollivier::default().spread(towards_two).run(&triangle)?.get(0.into()), Some(1.0));
    /// # Ok::<(), graph_ricci::Error>(())
    /// ```
    pub fn custom(share: impl Fn(Step) -> f64 + Send + Sync + 'static) -> Self {
        Self::Custom(Arc::new(share))
    }

    pub(super) fn check(&self) -> Result<()> {
        match *self {
            Self::Exponential { power, .. } if !power.is_finite() => {
                Err(Error::parameter("the power of the spread", power, "finite"))
            }
            Self::Exponential { base, .. } => check_positive("the base of the spread", base),
            _ => Ok(()),
        }
    }

    /// Whether it is shown the nodes' indices, or can overflow and name a node in its error.
    pub(super) fn refers_to_nodes(&self) -> bool {
        matches!(*self, Self::Custom(_) | Self::Exponential { base: ..1.0, .. })
    }

    /// Each arc's share of the mass that its node spreads. Shares and `lengths` are in arc order.
    pub(super) fn shares(&self, arcs: &Adjacency, lengths: &[f64]) -> Result<Vec<f64>> {
        let mut shares = vec![1.0; lengths.len()];
        for node in (0..arcs.node_count() as u32).filter(|&node| arcs.degree(node) > 0) {
            let (shares, lengths) = (&mut shares[arcs.range(node)], &lengths[arcs.range(node)]);
            self.write_terms(node, arcs.neighbours(node), lengths, shares);
            let total: f64 = shares.iter().sum();
            let negative = shares.iter().copied().find(|&share| share < 0.0);
            if negative.is_some() || !(total > 0.0 && total.is_finite()) {
                let quantity = if negative.is_some() { "a share of" } else { "a total share of" };
                let expected = "made of finite shares that are at least 0, and not all 0";
                let error = Error::value(
                    format!("node {node}"),
                    quantity,
                    negative.unwrap_or(total),
                    expected,
                );
                return Err(error.about(Element::Node(node as usize)));
            }
            shares.iter_mut().for_each(|share| *share /= total);
        }
        Ok(shares)
    }

    /// Replaces the ones in `terms` by numbers in proportion to the neighbours' shares.
    #[inline]
    fn write_terms(&self, node: u32, neighbours: &[u32], lengths: &[f64], terms: &mut [f64]) {
        // Terms that are relative to the nearest neighbour's cannot all underflow.
        let least = || lengths.iter().copied().fold(f64::INFINITY, f64::min);
        let arcs = terms.iter_mut().zip(lengths);
        match self {
            Self::Uniform => {}
            Self::Strength => {
                let least = least();
                arcs.for_each(|(term, length)| *term = least / length);
            }
            Self::Heat => {
                let least = least();
                arcs.for_each(|(term, length)| *term = ((least - length) * (least + length)).exp());
            }
            Self::Exponential { base, power } => {
                arcs.for_each(|(term, length)| *term = base.powf(-length.powf(*power)));
                if terms.iter().sum::<f64>() <= NEGLIGIBLE_TOTAL {
                    terms.fill(1.0);
                }
            }
            Self::Custom(share) => {
                arcs.zip(neighbours).for_each(|((term, &length), &neighbour)| {
                    *term =
                        share(Step { node: node as usize, neighbour: neighbour as usize, length });
                })
            }
        }
    }
}

impl FromStr for Spread {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let is_named = |spread: &Self| spread.name().eq_ignore_ascii_case(text.trim());
        Self::NAMED.into_iter().find(is_named).ok_or_else(|| {
            let names = Self::NAMED.map(|spread| spread.name()).join(", ");
            Error::parameter("the spread of mass", format!("{text:?}"), format!("one of {names}"))
        })
    }
}

impl fmt::Display for Spread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Spread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Uniform => f.write_str("Uniform"),
            Self::Strength => f.write_str("Strength"),
            Self::Heat => f.write_str("Heat"),
            Self::Exponential { base, power } => {
                f.debug_struct("Exponential").field("base", base).field("power", power).finish()
            }
            Self::Custom(_) => f.write_str("Custom"),
        }
    }
}
