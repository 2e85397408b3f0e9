//! Three types that count shortest paths: vector lanes for a batch of sources, a float for one
//! source, and a float with a wider exponent for one whose counts would overflow.

use std::ops::{Add, Div, Mul};

use fearless_simd::Simd;

use crate::search::{LANES, Lanes, Mask, Stored};

/// Counts below this are safe. The margin to the largest float leaves room for sums over 2³¹ arcs,
/// and keeps the reciprocals clear of the subnormal numbers.
const LARGEST_SAFE_COUNT: f64 = 1e280;

/// The path counts of one node, with a lane for each source.
///
/// The default methods are those of a single lane. `load` and `splat` take a `self` because a vector
/// can be made only by code that knows the processor's instructions, which another vector does.
pub(super) trait Counts:
    Copy + Add<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    type Stored: Copy;
    const ZERO: Self::Stored;

    fn load(self, stored: &Self::Stored) -> Self;
    fn store(self, stored: &mut Self::Stored);
    /// The given number in every lane.
    fn splat(self, value: f64) -> Self;
    fn sum(self) -> f64;

    /// These counts in the lanes of `mask`, and the others' elsewhere.
    #[inline(always)]
    fn within(self, mask: Mask, others: Self) -> Self {
        if mask & 1 == 1 { self } else { others }
    }

    /// The lanes whose counts are not zero. A single source's list of nodes holds no other.
    #[inline(always)]
    fn positive(self) -> Mask {
        1
    }

    /// Whether reciprocals and sums of these counts keep their precision.
    #[inline(always)]
    fn in_range(self) -> bool {
        self.sum() < LARGEST_SAFE_COUNT
    }
}

impl<S: Simd> Counts for Lanes<S> {
    type Stored = Stored;
    const ZERO: Stored = Stored([0.0; LANES]);

    #[inline(always)]
    fn load(self, stored: &Stored) -> Self {
        Lanes::load(self.simd(), stored)
    }

    #[inline(always)]
    fn store(self, stored: &mut Stored) {
        Lanes::store(self, stored);
    }

    #[inline(always)]
    fn splat(self, value: f64) -> Self {
        Lanes::splat(self.simd(), value)
    }

    #[inline(always)]
    fn sum(self) -> f64 {
        Lanes::sum(self)
    }

    #[inline(always)]
    fn within(self, mask: Mask, others: Self) -> Self {
        Lanes::within(self, mask, others)
    }

    #[inline(always)]
    fn positive(self) -> Mask {
        Counts::splat(self, 0.0).below(self)
    }
}

impl Counts for f64 {
    type Stored = Self;
    const ZERO: Self = 0.0;

    fn load(self, stored: &Self) -> Self {
        *stored
    }

    fn store(self, stored: &mut Self) {
        *stored = self;
    }

    fn splat(self, value: f64) -> Self {
        value
    }

    fn sum(self) -> f64 {
        self
    }
}

/// A count with an exponent of its own. It stands for `value`·2^(256·`scale`).
#[derive(Clone, Copy)]
pub(super) struct Huge {
    value: f64,
    scale: i32,
}

impl Huge {
    /// The factor between one scale and the next, 2²⁵⁶.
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

    /// What `value` would be at another scale. A float holds no more than three steps either way.
    fn at_scale(self, scale: i32) -> f64 {
        match self.scale - scale {
            ..-3 => 0.0,
            steps => self.value * f64::from_bits(((1023 + 256 * steps.min(3)) as u64) << 52),
        }
    }
}

impl Counts for Huge {
    type Stored = Self;
    const ZERO: Self = Self { value: 0.0, scale: i32::MIN / 4 };

    fn load(self, stored: &Self) -> Self {
        *stored
    }

    fn store(self, stored: &mut Self) {
        *stored = self;
    }

    fn splat(self, value: f64) -> Self {
        if value == 0.0 { Self::ZERO } else { Self::new(value, 0) }
    }

    fn sum(self) -> f64 {
        self.at_scale(0)
    }

    fn in_range(self) -> bool {
        true
    }
}

impl Add for Huge {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let scale = self.scale.max(other.scale);
        Self::new(self.at_scale(scale) + other.at_scale(scale), scale)
    }
}

impl Mul for Huge {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self::new(self.value * other.value, self.scale + other.scale)
    }
}

impl Div for Huge {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        Self::new(self.value / other.value, self.scale - other.scale)
    }
}
