//! Exact integer masses for a uniform spread.
//!
//! Idleness adds the same amount t at y and at x. As in any minimum-cost flow with integer data, the
//! cost is linear in t between integers, so two solutions give any idleness exactly.

use std::hint::select_unpredictable;

use super::{Flows, Idleness, Masses};
use crate::Result;
use crate::curvature::neighbour_bits::NeighbourBits;
use crate::curvature::owners::View;
use crate::transport::bit_flow::Capacities;

pub(super) struct Uniform {
    /// The idle mass for each unit that moves, α / (1 − α). Closed idleness has none.
    idle_ratio: Option<f64>,
    /// The share of the mass that moves, 1 − α, or 1 in the Lin-Lu-Yau limit.
    moving_share: f64,
    is_directed: bool,
}

/// Integer masses for the arc y → x. Both measures sum to `total`.
#[derive(Clone, Copy)]
struct Units {
    /// The mass at each in-neighbour of y, which is at least `demand`, since x owns the arc.
    supply: u64,
    /// The mass at each out-neighbour of x.
    demand: u64,
    at_y: u64,
    at_x: u64,
    total: u64,
}

/// The masses of an arc, with the idle amount rounded down.
struct Rounded {
    units: Units,
    /// The fraction of a unit that rounding dropped.
    fraction: f64,
    /// What the total less the cost is divided by to give the curvature.
    divisor: f64,
}

/// The owner's deficit, and that of every other open column.
struct Deficits {
    owner: u64,
    others: u64,
}

impl Capacities for Deficits {
    #[inline(always)]
    fn of(&self, column: usize) -> u64 {
        if column == 0 { self.owner } else { self.others }
    }

    #[inline(always)]
    fn total(&self, words: impl Iterator<Item = u64> + Clone, count: u64, _: u64) -> u64 {
        let owner = words.clone().next().unwrap_or(0) & 1;
        (count - owner) * self.others + owner * self.owner
    }
}

impl Uniform {
    pub(super) fn new(idleness: Idleness, is_directed: bool) -> Self {
        let (idle_ratio, moving_share) = match idleness {
            Idleness::Fixed(alpha) => (Some(alpha / (1.0 - alpha)), 1.0 - alpha),
            Idleness::Closed => (None, 1.0),
            Idleness::LinLuYau => (Some(1.0), 1.0),
            Idleness::All => (Some(1.0), 0.0),
        };
        Self { idle_ratio, moving_share, is_directed }
    }

    #[inline(always)]
    fn masses(&self, view: View<'_>, [y, x]: [u32; 2]) -> Rounded {
        let (senders, receivers) = (view.incoming.degree(y) as u64, view.outgoing.degree(x) as u64);
        let Some(idle_ratio) = self.idle_ratio else {
            let (supply, demand) = (receivers + 1, senders + 1);
            let units =
                Units { supply, demand, at_y: supply, at_x: demand, total: supply * demand };
            return Rounded { units, fraction: 0.0, divisor: units.total as i64 as f64 };
        };
        let moving = senders.max(1) * receivers.max(1);
        // Past this, more idle mass changes nothing (Bourne et al., 2018, for undirected graphs).
        let enough = if self.is_directed { moving } else { senders } as i64;
        let wanted = idle_ratio * moving as i64 as f64;
        let idle = (wanted as i64).min(enough);
        let fraction = if idle < enough { wanted - idle as f64 } else { 0.0 };
        let at = |neighbours| idle as u64 + if neighbours == 0 { moving } else { 0 };
        let (supply, demand) = (receivers.max(1), senders.max(1));
        let units = Units {
            supply,
            demand,
            at_y: at(senders),
            at_x: at(receivers),
            total: moving + idle as u64,
        };
        Rounded { units, fraction, divisor: moving as i64 as f64 / self.moving_share }
    }
}

impl Units {
    #[inline(always)]
    fn with_more_idle(self, extra: u64) -> Self {
        Self { at_y: self.at_y + extra, at_x: self.at_x + extra, total: self.total + extra, ..self }
    }

    /// The total mass less the cost of moving it.
    #[inline(always)]
    fn gain(self, cost: u64) -> f64 {
        (self.total as i64 - cost as i64) as f64
    }

    #[inline(always)]
    fn pendant_cost(self) -> u64 {
        let (into_y, out_of_x) =
            (self.total - self.at_y - self.supply, self.total - self.at_x - self.demand);
        into_y + out_of_x + (self.total - self.supply).abs_diff(self.demand)
    }

    /// The least cost of moving one measure onto the other.
    #[inline(always)]
    fn cost<const W: usize>(
        self,
        flows: &mut Flows<'_>,
        view: View<'_>,
        [y, x]: [u32; 2],
    ) -> Result<u64> {
        let Self { supply, demand, at_y, at_x, total } = self;
        let y_column = flows.bits.column(y);
        let (wanted_at_y, held_at_x) = if y_column.is_some() { (demand, supply) } else { (0, 0) };
        let deficits = Deficits { owner: at_x.saturating_sub(held_at_x), others: demand };
        let surplus_at_y = at_y.saturating_sub(wanted_at_y);
        let mut moving = total - at_y.min(wanted_at_y) - at_x.min(held_at_x);
        if flows.is_only_sender(view, [y, x]) {
            return Ok(
                moving + surplus_at_y.saturating_sub(flows.one_hop_capacity(view, y, &deficits))
            );
        }

        flows.start_edge::<W>(view.outgoing.degree(x) + 1);
        y_column
            .into_iter()
            .chain((deficits.owner == 0).then_some(0))
            .for_each(|column| flows.close(column));
        for &node in view.incoming.neighbours(y) {
            // The mass at x was cancelled above. Testing for x would be a branch that cannot be predicted.
            let is_other = node != x;
            let staying = demand
                * u64::from(
                    flows.close_node::<W>(select_unpredictable(is_other, node, y)) & is_other,
                );
            moving -= staying;
            flows.add_sender::<W>(node, (supply - staying) * u64::from(is_other));
        }
        flows.add_sender::<W>(y, surplus_at_y);
        let next_to_everything = held_at_x.saturating_sub(at_x) + wanted_at_y.saturating_sub(at_y);
        Ok(moving
            + flows.extra_cost::<W>(view, &deficits, moving.saturating_sub(next_to_everything))?)
    }
}

impl Masses for Uniform {
    const IS_UNIFORM: bool = true;

    #[inline(always)]
    fn start(&mut self, _: View<'_>, _: u32, _: Option<&NeighbourBits<'_>>) {}

    #[inline(always)]
    fn pendant_curvature(&mut self, view: View<'_>, ends: [u32; 2]) -> f64 {
        let Rounded { units, fraction, divisor } = self.masses(view, ends);
        let [below, above] =
            [units, units.with_more_idle(1)].map(|units| units.gain(units.pendant_cost()));
        (below + fraction * (above - below)) / divisor
    }

    #[inline(always)]
    fn curvature<const W: usize>(
        &mut self,
        flows: &mut Flows<'_>,
        view: View<'_>,
        ends: [u32; 2],
    ) -> Result<f64> {
        let Rounded { units, fraction, divisor } = self.masses(view, ends);
        let mut gain = 0.0;
        // This is a loop so that the cost is inlined only once.
        for extra in 0..1 + u64::from(fraction > 0.0) {
            let units = units.with_more_idle(extra);
            let exact = units.gain(units.cost::<W>(flows, view, ends)?);
            gain = if extra == 0 { exact } else { gain + fraction * (exact - gain) };
        }
        Ok(gain / divisor)
    }
}
