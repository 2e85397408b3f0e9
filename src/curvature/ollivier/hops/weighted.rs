//! Any masses, as integers that are finer than a float's rounding error.

use super::{Flows, Idleness, Masses, Walk};
use crate::Result;
use crate::curvature::neighbour_bits::NeighbourBits;
use crate::curvature::owners::View;
use crate::transport::bit_flow::{Capacities, set_bits};

/// The integer that stands for a mass of 1. Three times as much still fits an `i64`.
const WHOLE: f64 = (1u64 << 60) as f64;

/// A word with more columns than this is summed by taking the missing ones off the word's total. That
/// is quicker from half on, but cannot stop early. The value was set by judgement.
const NEARLY_FULL: u32 = 48;

#[inline(always)]
fn units(mass: f64) -> u64 {
    (mass * WHOLE) as i64 as u64
}

/// Each column's deficit, and the sum for each word of 64 columns.
#[derive(Default)]
struct Deficits {
    columns: Vec<u64>,
    words: Vec<u64>,
}

impl Deficits {
    #[inline(always)]
    fn set(&mut self, column: usize, deficit: u64) {
        let old = std::mem::replace(&mut self.columns[column], deficit);
        self.words[column / 64] = self.words[column / 64] - old + deficit;
    }
}

impl Capacities for Deficits {
    #[inline(always)]
    fn of(&self, column: usize) -> u64 {
        self.columns[column]
    }

    #[inline(always)]
    fn total(&self, words: impl Iterator<Item = u64> + Clone, _: u64, enough: u64) -> u64 {
        let mut total = 0;
        for ((bits, deficits), of_word) in
            words.zip(self.columns.as_chunks::<64>().0).zip(&self.words)
        {
            if bits.count_ones() > NEARLY_FULL {
                total += of_word - set_bits(!bits).map(|bit| deficits[bit % 64]).sum::<u64>();
            } else {
                for bit in set_bits(bits) {
                    total += deficits[bit % 64];
                    if total > enough {
                        return total;
                    }
                }
            }
        }
        total
    }
}

pub(super) struct Weighted<'a> {
    walk: &'a Walk,
    /// An idleness of at most ½, and the factor that turns its curvatures into the wanted ones.
    idleness: Idleness,
    factor: f64,
    /// The measures of the owner and of the other end, in arc order.
    demands: Vec<f64>,
    supplies: Vec<f64>,
    /// The owner's arc at which the search for the next pendant edge starts.
    next_arc: usize,
    /// The owner's measure by column, its sum, and the columns that get nothing.
    deficits: Deficits,
    total_demand: u64,
    empty_columns: Vec<usize>,
    /// The columns whose deficits the current edge has lowered, with their old deficits.
    lowered: Vec<(usize, u64)>,
}

impl<'a> Weighted<'a> {
    pub(super) fn new(idleness: Idleness, walk: &'a Walk) -> Self {
        let (idleness, factor) = idleness.reduced();
        Self {
            walk,
            idleness,
            factor,
            demands: Vec::new(),
            supplies: Vec::new(),
            next_arc: 0,
            deficits: Deficits::default(),
            total_demand: 0,
            empty_columns: Vec::new(),
            lowered: Vec::new(),
        }
    }
}

impl Masses for Weighted<'_> {
    #[inline(always)]
    fn start(&mut self, view: View<'_>, owner: u32, bits: Option<&NeighbourBits<'_>>) {
        self.walk.one_step(self.idleness, view, owner, &mut self.demands);
        self.next_arc = 0;
        let Some(bits) = bits else { return };
        let words = self.demands.len().div_ceil(64);
        // Entries past the last column may be stale, but each word's sum always matches its entries.
        if self.deficits.words.len() < words {
            self.deficits.columns.resize(64 * words, 0);
            self.deficits.words.resize(words, 0);
        }
        self.empty_columns.clear();
        self.total_demand = 0;
        for (node, &mass) in view.closed_neighbourhood(owner).zip(&self.demands) {
            let (column, demand) = (bits.column(node).unwrap_or(0), units(mass));
            self.deficits.set(column, demand);
            self.total_demand += demand;
            if demand == 0 {
                self.empty_columns.push(column);
            }
        }
    }

    #[inline(always)]
    fn pendant_curvature(&mut self, view: View<'_>, [y, x]: [u32; 2]) -> f64 {
        let arc_to =
            |end: u32, nodes: &[u32]| nodes.iter().take_while(|&&node| node != end).count();
        self.next_arc += arc_to(y, &view.outgoing.neighbours(x)[self.next_arc..]);
        self.walk.one_step(self.idleness, view.reversed(), y, &mut self.supplies);
        let held_by_y_side = 1.0 - self.supplies[1 + arc_to(x, view.incoming.neighbours(y))];
        let wanted_at_y = self.demands[1 + self.next_arc];
        let (into_y, out_of_x) =
            (held_by_y_side - self.supplies[0], 1.0 - self.demands[0] - wanted_at_y);
        self.factor * (1.0 - into_y - out_of_x - (held_by_y_side - wanted_at_y).abs())
    }

    #[inline(always)]
    fn curvature<const W: usize>(
        &mut self,
        flows: &mut Flows<'_>,
        view: View<'_>,
        [y, x]: [u32; 2],
    ) -> Result<f64> {
        let Self { supplies, deficits, lowered, .. } = self;
        self.walk.one_step(self.idleness, view.reversed(), y, supplies);
        let is_only_sender = flows.is_only_sender(view, [y, x]);
        if !is_only_sender {
            flows.start_edge::<W>(self.demands.len());
            self.empty_columns.iter().for_each(|&column| flows.close(column));
        }

        let (mut total_supply, mut staying, mut next_to_everything, mut surplus_at_y) =
            (0, 0, 0, 0);
        let neighbours = view.incoming.neighbours(y);
        for (index, &mass) in supplies.iter().enumerate().rev() {
            let node = if index == 0 { y } else { neighbours[index - 1] };
            let mut surplus = units(mass);
            total_supply += surplus;
            if let Some(column) = flows.bits.column(node) {
                let demand = deficits.of(column);
                let cancelled = surplus.min(demand);
                (surplus, staying) = (surplus - cancelled, staying + cancelled);
                lowered.push((column, demand));
                deficits.set(column, demand - cancelled);
                if node == y {
                    next_to_everything += demand - cancelled;
                }
                if node == y || cancelled == demand {
                    flows.close(column);
                }
            }
            if node == x {
                next_to_everything += surplus;
            } else if is_only_sender {
                surplus_at_y = surplus;
            } else {
                flows.add_sender::<W>(node, surplus);
            }
        }
        let total = total_supply.min(self.total_demand);
        let extra = match is_only_sender {
            true => surplus_at_y.saturating_sub(flows.one_hop_capacity(view, y, deficits)),
            false => flows.extra_cost::<W>(
                view,
                deficits,
                (total - staying).saturating_sub(next_to_everything),
            )?,
        };
        lowered.drain(..).for_each(|(column, demand)| deficits.set(column, demand));
        // Each unit that moves pays one hop, and `extra` pays for the further ones.
        Ok(self.factor * (staying as i64 - extra as i64) as f64 / WHOLE)
    }
}
