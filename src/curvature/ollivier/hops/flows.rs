//! How much mass must travel two hops, and how much three, across one edge.
//!
//! Moving K units over distances of 1, 2 or 3 costs 3K less a maximum-weight matching with weights 2
//! and 1. That splits into two maximum flows (Kao, Lam, Sung and Ting, 2001). The first runs over the
//! pairs that are one hop apart, and its minimum cut is a vertex cover. The second runs over the
//! one-hop pairs with exactly one covered end, and the two-hop pairs with none.
//!
//! An uncovered sender that is adjacent to x reaches every uncovered column in the second flow. A
//! cut that spares it holds all those columns, and the first flow fills the covered ones, so that
//! cut is never below the amount to be routed. Such a sender's supply therefore counts in full.
//!
//! For the arc y → x, a surplus at x or a deficit at y is one hop from everything. Callers leave
//! both out of the flows, and out of the amount that the flows must route.

use fearless_simd::{Level, dispatch};

use crate::Result;
use crate::curvature::neighbour_bits::NeighbourBits;
use crate::curvature::owners::{OwnedEdges, View};
use crate::graph::NONE;
use crate::transport::bit_flow::{BitFlow, Capacities, width};
use crate::transport::few_columns::{Columns, minimum_cut};

/// A node with mass to send.
#[derive(Clone, Copy)]
struct Sender {
    supply: u64,
    node: u32,
    /// Its row in the first flow, and whether that flow's cut covers it.
    row: u32,
    is_covered: bool,
    /// Whether it is adjacent to the owner. The first flow finds that out.
    reaches_owner: bool,
}

/// One thread's flow problems. The columns are the owner and its out-neighbours. Methods take the
/// width `W` of a row of bits in words as a constant, or 0 to read it at run time.
pub(super) struct Flows<'a> {
    pub(super) bits: NeighbourBits<'a>,
    flow: BitFlow,
    words: usize,
    senders: Vec<Sender>,
    /// The columns that have a deficit.
    open: Vec<u64>,
    /// The open columns that the first flow's cut does not cover.
    uncovered: Vec<u64>,
    /// For rows of one word, each sender's one-hop row, and its row in the current flow.
    near: [u64; 64],
    rows: [Columns; 64],
}

impl<'a> Flows<'a> {
    pub(super) fn new(bits: NeighbourBits<'a>) -> Self {
        Self {
            bits,
            flow: BitFlow::default(),
            words: 0,
            senders: Vec::new(),
            open: Vec::new(),
            uncovered: Vec::new(),
            near: [0; 64],
            rows: [Columns::default(); 64],
        }
    }

    /// Prepares for one owner's edges.
    #[inline(always)]
    pub(super) fn start<const W: usize>(&mut self, owned: OwnedEdges<'_>, words: usize) {
        if self.words != words {
            self.words = words;
            self.flow.set_width(words);
            self.open.resize(words, 0);
            self.uncovered.resize(words, 0);
        }
        self.bits.start::<W>(owned, words);
    }

    /// Whether `y` has no in-neighbour but `x`, and a list that is quicker to read than a row of bits.
    /// Then [`Self::one_hop_capacity`] settles its edge, so that a hub's leaves take constant time.
    #[inline(always)]
    pub(super) fn is_only_sender(&self, view: View<'_>, [y, x]: [u32; 2]) -> bool {
        view.outgoing.degree(y) <= self.words
            && view.incoming.neighbours(y).iter().all(|&node| node == x)
    }

    /// How much the columns one hop from `y` can take. All the others are two hops from it.
    #[inline(always)]
    pub(super) fn one_hop_capacity(
        &self,
        view: View<'_>,
        y: u32,
        capacities: &impl Capacities,
    ) -> u64 {
        let columns = view.outgoing.neighbours(y).iter().filter_map(|&node| self.bits.column(node));
        columns.map(|column| capacities.of(column)).sum()
    }

    /// Starts an edge's problem, with no sender and with this many open columns.
    #[inline(always)]
    pub(super) fn start_edge<const W: usize>(&mut self, columns: usize) {
        self.senders.clear();
        for (word, bits) in self.open[..width::<W>(self.words)].iter_mut().enumerate() {
            let count = columns.saturating_sub(64 * word);
            *bits = if count >= 64 { u64::MAX } else { (1 << count) - 1 };
        }
    }

    /// Marks a column as having no deficit.
    #[inline(always)]
    pub(super) fn close(&mut self, column: usize) {
        self.open[column / 64] &= !(1 << (column % 64));
    }

    /// Closes a node's column if it has one, and says whether it has. It does not branch on that.
    #[inline(always)]
    pub(super) fn close_node<const W: usize>(&mut self, node: u32) -> bool {
        let column = self.bits.column(node);
        let (index, bit) = (column.unwrap_or(0), u64::from(column.is_some()));
        self.open[if W == 1 { 0 } else { index / 64 }] &= !(bit << (index % 64));
        column.is_some()
    }

    /// Adds a sender unless its supply is 0. With wide rows a branch tests that, since it mostly goes
    /// one way. With rows of one word it cannot be predicted, so the sender is added and taken back.
    #[inline(always)]
    pub(super) fn add_sender<const W: usize>(&mut self, node: u32, supply: u64) {
        if W != 1 && supply == 0 {
            return;
        }
        let count = self.senders.len() + usize::from(supply > 0);
        self.senders.push(Sender {
            node,
            supply,
            row: NONE,
            is_covered: false,
            reaches_owner: false,
        });
        self.senders.truncate(count);
    }

    /// What moving `routed` units costs beyond one hop for each.
    #[inline(always)]
    pub(super) fn extra_cost<const W: usize>(
        &mut self,
        view: View<'_>,
        capacities: &impl Capacities,
        routed: u64,
    ) -> Result<u64> {
        if W == 1 {
            return self.narrow_extra_cost(view, capacities, routed);
        }
        let (mut cost, mut shortfall) = (0, routed);
        // This is a loop so that the flow is inlined only once.
        for hops in 1..=2 {
            if shortfall > 0 {
                shortfall =
                    routed.saturating_sub(self.flow_within::<W>(view, hops, capacities, routed)?);
                cost += shortfall;
            }
        }
        Ok(cost)
    }

    /// The same for rows of one word, which are quicker to keep than to look up twice.
    #[inline(always)]
    fn narrow_extra_cost(
        &mut self,
        view: View<'_>,
        capacities: &impl Capacities,
        routed: u64,
    ) -> Result<u64> {
        let Self { bits, flow, senders, open, near, rows, .. } = self;
        let (open, count) = (open[0], senders.len());
        let (near, rows, mut union) = (&mut near[..count], &mut rows[..count], 0);
        for ((sender, near), row) in senders.iter().zip(&mut *near).zip(&mut *rows) {
            bits.one_hop::<1>(view, sender.node, std::slice::from_mut(near));
            *row = Columns { bits: *near & open, amount: sender.supply };
            union |= row.bits;
        }
        let cut = narrow_cut(flow, rows, union, capacities, routed)?;
        if cut.amount >= routed {
            return Ok(0);
        }

        // A sender is covered if it reaches an uncovered column. The others are served, or look farther.
        let (uncovered, mut served, mut far_count) = (open & !cut.bits, 0, 0);
        let mut far_senders = [0u8; 64];
        for (index, (&near, row)) in near.iter().zip(&mut *rows).enumerate() {
            row.bits = near & uncovered;
            served += row.amount * u64::from((row.bits == 0) & (near & 1 == 1));
            far_senders[far_count % 64] = index as u8;
            far_count += usize::from((row.bits == 0) & (near & 1 == 0));
        }
        if served >= routed {
            return Ok(routed - cut.amount);
        }
        union &= uncovered;
        for &index in &far_senders[..far_count] {
            let far = bits.two_hops_in_word(view, senders[index as usize].node);
            rows[index as usize].bits = near[index as usize] & open | far & uncovered;
            union |= rows[index as usize].bits;
        }
        let second = narrow_cut(flow, rows, union, capacities, routed - served)?;
        Ok(routed - cut.amount + (routed - served).saturating_sub(second.amount))
    }

    /// The first flow, or after it the second. It may stop at any flow of `enough` or more.
    #[inline(always)]
    fn flow_within<const W: usize>(
        &mut self,
        view: View<'_>,
        hops: u32,
        capacities: &impl Capacities,
        enough: u64,
    ) -> Result<u64> {
        let words = width::<W>(self.words);
        let (open, uncovered) = (&self.open[..words], &mut self.uncovered[..words]);
        if hops == 2 {
            let covered = &self.flow.covered_columns()[..words];
            (0..words).for_each(|word| uncovered[word] = open[word] & !covered[word]);
            self.senders
                .iter_mut()
                .for_each(|sender| sender.is_covered = self.flow.covers_row(sender.row));
        }
        let is_served = |sender: &Sender| hops == 2 && sender.reaches_owner && !sender.is_covered;
        let mut flow = 0;
        if hops == 2 {
            flow = self.senders.iter().map(|from| from.supply * u64::from(is_served(from))).sum();
            if flow >= enough {
                return Ok(flow);
            }
        }
        self.flow.start::<W>();
        for sender in self.senders.iter_mut().filter(|sender| !is_served(sender)) {
            let row = &mut self.flow.next_row::<W>()?[..words];
            self.bits.one_hop::<W>(view, sender.node, row);
            sender.reaches_owner = row[0] & 1 == 1;
            let allowed = if sender.is_covered { &*uncovered } else { open };
            (0..words).for_each(|word| row[word] &= allowed[word]);
            if hops == 2 && !sender.is_covered {
                let far = self.bits.two_hops::<W>(view, sender.node);
                (0..words).for_each(|word| row[word] |= far[word] & uncovered[word]);
            }
            let (row, certain) = self.flow.add_row::<W>(sender.supply, capacities);
            sender.row = row;
            flow += certain;
            if flow >= enough {
                return Ok(flow);
            }
        }
        Ok(flow + self.flow.solve::<W>(enough - flow, capacities))
    }
}

/// A minimum cut of rows of one word. If its size is `enough` or more, its columns mean nothing.
#[inline(always)]
fn narrow_cut(
    flow: &mut BitFlow,
    rows: &[Columns],
    union: u64,
    capacities: &impl Capacities,
    enough: u64,
) -> Result<Columns> {
    match minimum_cut(rows, union, capacities) {
        Some(cut) => Ok(cut),
        None => dispatch!(Level::new(), _ => {
            flow.start::<1>();
            let mut amount = 0;
            for row in rows {
                flow.next_row::<1>()?[0] = row.bits;
                amount += flow.add_row::<1>(row.amount, capacities).1;
            }
            amount += flow.solve::<1>(enough.saturating_sub(amount), capacities);
            Ok(Columns { bits: flow.covered_columns()[0], amount })
        }),
    }
}
