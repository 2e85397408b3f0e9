//! Brandes' two passes over a batch's shortest-path arcs.
//!
//! Going out, each node gathers σ, its path counts, one lane for each source. Coming back, each
//! visit replaces its lanes by (targets + δ)/σ, and an arc carries the dot product of the two.

use super::fold::Core;
use super::paths::{Mask, Paths};

/// The sources in a batch.
pub(super) const LANES: usize = 16;

/// Path counts for the sources of a batch.
pub(super) trait Counts: Copy {
    const ZERO: Self;
    /// The same number in every lane.
    fn splat(value: f64) -> Self;
    /// These counts in the lanes of `mask`, and the others' elsewhere.
    fn within(self, mask: Mask, others: Self) -> Self;
    fn add(self, other: Self) -> Self;
    fn mul(self, other: Self) -> Self;
    fn div(self, other: Self) -> Self;
    fn sum(self) -> f64;
    /// Whether reciprocals and sums of these counts keep their precision.
    fn in_range(self) -> bool;

    #[inline(always)]
    fn masked(self, mask: Mask) -> Self {
        self.within(mask, Self::ZERO)
    }
}

/// Plain floats, which the compiler turns into vectors.
#[derive(Clone, Copy)]
pub(super) struct Lanes<const N: usize, Alignment = ()>([f64; N], [Alignment; 0]);

#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct CacheLine;

impl<const N: usize, A: Copy> Lanes<N, A> {
    #[inline(always)]
    fn from_fn(lane: impl Fn(usize) -> f64) -> Self {
        let mut lanes = [0.0; N];
        (0..N).for_each(|i| lanes[i] = lane(i));
        Self(lanes, [])
    }
}

impl<const N: usize, A: Copy> Counts for Lanes<N, A> {
    const ZERO: Self = Self([0.0; N], []);

    #[inline(always)]
    fn splat(value: f64) -> Self {
        Self([value; N], [])
    }

    #[inline(always)]
    fn within(self, mask: Mask, others: Self) -> Self {
        let mask = u64::from(mask);
        Self::from_fn(|i| if N == 1 || mask & (1 << i) != 0 { self.0[i] } else { others.0[i] })
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::from_fn(|i| self.0[i] + other.0[i])
    }

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self::from_fn(|i| self.0[i] * other.0[i])
    }

    #[inline(always)]
    fn div(self, other: Self) -> Self {
        Self::from_fn(|i| self.0[i] / other.0[i])
    }

    /// In a fixed order, so that every processor gives the same bits.
    #[inline(always)]
    fn sum(mut self) -> f64 {
        let mut half = N / 2;
        while half > 0 {
            (0..half).for_each(|i| self.0[i] += self.0[i + half]);
            half /= 2;
        }
        self.0[0]
    }

    #[inline(always)]
    fn in_range(self) -> bool {
        self.sum() < 1e280
    }
}

/// One count with an exponent of its own: `value`·2^(256·`scale`).
#[derive(Clone, Copy)]
pub(super) struct Huge {
    value: f64,
    scale: i32,
}

impl Huge {
    const STEP: f64 = f64::from_bits((1023 + 256) << 52);

    fn new(value: f64, scale: i32) -> Self {
        if value >= Self::STEP {
            Self { value: value / Self::STEP, scale: scale + 1 }
        } else if value > 0.0 && value < 1.0 {
            Self { value: value * Self::STEP, scale: scale - 1 }
        } else {
            Self { value, scale }
        }
    }

    fn at_scale(self, scale: i32) -> f64 {
        match self.scale - scale {
            ..-3 => 0.0,
            steps => self.value * f64::from_bits(((1023 + 256 * steps.min(3)) as u64) << 52),
        }
    }
}

impl Counts for Huge {
    const ZERO: Self = Self { value: 0.0, scale: i32::MIN / 4 };

    fn splat(value: f64) -> Self {
        Self::new(value, 0)
    }

    fn within(self, _: Mask, _: Self) -> Self {
        self
    }

    fn add(self, other: Self) -> Self {
        let scale = self.scale.max(other.scale);
        Self::new(self.at_scale(scale) + other.at_scale(scale), scale)
    }

    fn mul(self, other: Self) -> Self {
        Self::new(self.value * other.value, self.scale + other.scale)
    }

    fn div(self, other: Self) -> Self {
        Self::new(self.value / other.value, self.scale - other.scale)
    }

    fn sum(self) -> f64 {
        self.at_scale(0)
    }

    fn in_range(self) -> bool {
        true
    }
}

/// Sums over sources, on the core. A list that is not needed is empty.
pub(super) struct Sums {
    /// By edge, over ordered pairs.
    pub(super) betweenness: Vec<f64>,
    /// By edge, the squares of the sources' parts, times [`SQUARES_UNIT`].
    pub(super) squares: Vec<f64>,
    /// For each node, the sources that reach it; then the targets that it reaches.
    pub(super) reached_by: Vec<f64>,
    pub(super) reaches: Vec<f64>,
}

/// Keeps a sum of 2³¹ squares, each under 2⁶², as small as a score can be.
pub(super) const SQUARES_UNIT: f64 = 1.0 / (1u64 << 31) as f64;

impl Sums {
    fn lengths(core: &Core) -> [usize; 4] {
        let (edges, nodes) =
            (core.shape.edges.len(), core.sources.len() * usize::from(core.needs_reach));
        [edges, edges * usize::from(core.needs_squares), nodes, nodes]
    }

    /// The numbers in all lists.
    pub(super) fn size(core: &Core) -> usize {
        Self::lengths(core).iter().sum()
    }

    /// Fills the lists in turn.
    pub(super) fn new(core: &Core, mut numbers: impl Iterator<Item = f64>) -> Self {
        let [betweenness, squares, reached_by, reaches] =
            Self::lengths(core).map(|length| numbers.by_ref().take(length).collect());
        Self { betweenness, squares, reached_by, reaches }
    }

    pub(super) fn zeros(core: &Core) -> Self {
        Self::new(core, std::iter::repeat(0.0))
    }

    pub(super) fn lists(&mut self) -> [&mut [f64]; 4] {
        [&mut self.betweenness, &mut self.squares, &mut self.reached_by, &mut self.reaches]
    }
}

/// Adds the paths from the `sources` in the `listed` lanes to `sums`. Returns `false`, and adds
/// nothing, if counts overflow. `counts` are by node, and zero before and after.
#[inline(always)]
pub(super) fn add_paths<C: Counts>(
    core: &Core,
    paths: &Paths,
    sources: &[u32],
    listed: Mask,
    counts: &mut [C],
    sums: &mut Sums,
) -> bool {
    let lanes = || sources.iter().enumerate().map(|(lane, &node)| (node as usize, 1 << lane));
    let mut weights = C::ZERO;
    for (source, lane) in lanes().filter(|&(_, lane)| lane & listed != 0) {
        counts[source] = C::splat(1.0).masked(lane);
        weights = C::splat(core.sources[source]).within(lane, weights);
    }
    let in_range = count_paths(paths, counts);
    if in_range && core.needs_squares {
        share_out::<C, true>(core, paths, weights, counts, sums);
    } else if in_range {
        share_out::<C, false>(core, paths, weights, counts, sums);
    }
    if in_range && core.needs_reach {
        for visit in paths.visits() {
            sums.reached_by[visit.node as usize] += weights.masked(visit.mask).sum();
        }
        // A source's own share is the sum of all the targets that it reaches.
        for (source, lane) in lanes() {
            sums.reaches[source] += counts[source].masked(lane).sum().round();
        }
    }
    paths.wipe(counts, C::ZERO);
    in_range
}

#[inline(always)]
fn count_paths<C: Counts>(paths: &Paths, counts: &mut [C]) -> bool {
    let mut all = C::ZERO;
    for (index, visit) in paths.visits().iter().enumerate() {
        let sigma = counts[visit.node as usize];
        all = all.add(sigma);
        for arc in paths.arcs(index) {
            let head = &mut counts[arc.head as usize];
            *head = head.add(sigma.masked(arc.mask));
        }
    }
    all.in_range()
}

#[inline(always)]
fn share_out<C: Counts, const SQUARES: bool>(
    core: &Core,
    paths: &Paths,
    weights: C,
    counts: &mut [C],
    sums: &mut Sums,
) {
    let (betweenness, squares) = (&mut sums.betweenness[..], &mut sums.squares[..]);
    for (index, visit) in paths.visits().iter().enumerate().rev() {
        let (node, sigma) = (visit.node as usize, counts[visit.node as usize]);
        let weighted = sigma.mul(weights);
        let mut onward = C::ZERO;
        for arc in paths.arcs(index) {
            let share = counts[arc.head as usize].masked(arc.mask);
            let parts = weighted.mul(share);
            onward = onward.add(share);
            betweenness[arc.edge as usize] += parts.sum();
            if SQUARES {
                squares[arc.edge as usize] += parts.mul(sigma.mul(share)).sum() * SQUARES_UNIT;
            }
        }
        counts[node] =
            C::splat(core.targets[node]).div(sigma).add(onward).within(visit.mask, sigma);
    }
}
