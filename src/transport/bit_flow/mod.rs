//! Maximum flow and minimum cut between rows and columns, on bitsets.
//!
//! Transport over hop distances reduces to two such flows. Rows have integer supplies and columns
//! integer capacities. Adding up the capacity that a row can reach settles most rows with no flow at all:
//!
//! - A row that can fill all its columns does so, and takes them out of the problem.
//! - A row whose columns could hold every remaining supply is sure to be emptied.
//!
//! The rows that remain are left to `shipping`, which finds their flow.
//!
//! Methods take the row width `W` in words as a constant, or 0 to read it at run time.

mod shipping;

use self::shipping::{Column, Shipment, Step};
use crate::Result;
use crate::error::check_limit;
use crate::graph::NONE;

/// Another pass of the counting rules follows only if the last one settled one row in this many.
/// The value was set by judgement.
const ROWS_PER_SETTLED_ROW: usize = 8;
/// Rows of up to this many words add up capacities only until they exceed the row's own supply.
/// Going on could settle a few more rows, but narrow rows are as quick to ship.
const NARROW_WORDS: usize = 2;
/// The most words in one problem. They take 4 GiB, and as much again if rows are left to ship.
const MAX_WORDS: usize = 1 << 29;

/// How much each column can take.
pub(crate) trait Capacities {
    fn of(&self, column: usize) -> u64;

    /// The sum over a set of `count` columns, given as its words of bits. It may stop at any sum above `enough`.
    fn total(&self, words: impl Iterator<Item = u64> + Clone, count: u64, enough: u64) -> u64;
}

#[derive(Clone, Copy)]
struct Row {
    /// Supply not yet shipped.
    excess: u64,
    covered: bool,
}

/// A row's index, packed so that rows sort by their number of columns.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct PendingRow(u64);

impl PendingRow {
    #[inline(always)]
    fn new(row: usize, columns: u64) -> Self {
        Self(columns << 32 | row as u64)
    }

    #[inline(always)]
    fn row(self) -> u32 {
        self.0 as u32
    }
}

/// One thread's flow problem, whose buffers are reused.
#[derive(Default)]
pub(crate) struct BitFlow {
    words: usize,
    bits: Vec<u64>,
    rows: Vec<Row>,
    /// The rows that are not yet settled.
    pending: Vec<PendingRow>,
    /// Valid only for the columns in `opened`.
    columns: Vec<Column>,
    shipments: Vec<Shipment>,
    /// Columns that are full for good: the columns' part of the minimum cut.
    covered: Vec<u64>,
    /// The columns that have room, and those that have had any flow.
    free: Vec<u64>,
    opened: Vec<u64>,
    /// For each pending row, the columns that it ships to. They are laid out as `bits` is.
    used: Vec<u64>,
    /// The columns that a search has not seen, and those that its last level saw first.
    unseen: Vec<u64>,
    front: Vec<u64>,
    /// The rows that a search has reached, level by level, and where each level starts.
    queue: Vec<u32>,
    level_starts: Vec<usize>,
    /// The covered rows that it has not reached.
    unreached: Vec<u32>,
    path: Vec<Step>,
}

/// The width of a row in words.
#[inline(always)]
pub(crate) fn width<const W: usize>(words: usize) -> usize {
    if W == 0 { words } else { W }
}

/// The positions of a word's set bits.
#[inline(always)]
pub(crate) fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        bit
    })
}

impl BitFlow {
    /// Sets the row width for the problems that follow.
    pub(crate) fn set_width(&mut self, words: usize) {
        self.words = words;
        for set in
            [&mut self.covered, &mut self.free, &mut self.opened, &mut self.unseen, &mut self.front]
        {
            set.resize(words, 0);
        }
        if self.columns.len() < words * 64 {
            self.columns.resize(words * 64, Column::default());
        }
    }

    /// Starts a problem with no rows.
    #[inline(always)]
    pub(crate) fn start<const W: usize>(&mut self) {
        self.rows.clear();
        self.pending.clear();
        self.covered[..width::<W>(self.words)].fill(0);
    }

    /// Where to write the columns of the next row.
    #[inline(always)]
    pub(crate) fn next_row<const W: usize>(&mut self) -> Result<&mut [u64]> {
        let words = width::<W>(self.words);
        let start = self.rows.len() * words;
        if self.bits.len() < start + words {
            let what = "the bit table between an edge's two neighbourhoods, in 64-bit words,";
            check_limit(what, (start + words) as u128, MAX_WORDS)?;
            self.bits.resize(start + words, 0);
        }
        Ok(&mut self.bits[start..][..words])
    }

    /// Adds the row just written. Returns its index and the flow that is already certain. A row that
    /// is settled at once is not kept, and has no index.
    #[inline(always)]
    pub(crate) fn add_row<const W: usize>(
        &mut self,
        supply: u64,
        capacities: &impl Capacities,
    ) -> (u32, u64) {
        let row = self.rows.len();
        let (count, room) = self.room::<W>(row, supply, capacities);
        if room <= supply {
            self.cover_columns::<W>(row);
            return (NONE, room);
        }
        self.pending.push(PendingRow::new(row, count));
        self.rows.push(Row { excess: supply, covered: true });
        (row as u32, 0)
    }

    /// Whether the minimum cut holds a row that [`Self::add_row`] numbered.
    #[inline(always)]
    pub(crate) fn covers_row(&self, row: u32) -> bool {
        self.rows.get(row as usize).is_some_and(|row| row.covered)
    }

    /// The columns that the minimum cut holds.
    #[inline(always)]
    pub(crate) fn covered_columns(&self) -> &[u64] {
        &self.covered
    }

    /// The maximum flow of the kept rows. It may stop at any flow of `enough` or more, and the cut
    /// is then meaningless.
    #[inline(always)]
    pub(crate) fn solve<const W: usize>(
        &mut self,
        enough: u64,
        capacities: &impl Capacities,
    ) -> u64 {
        if self.pending.is_empty() {
            return 0;
        }
        let flow = self.settle_by_counting::<W>(capacities);
        if self.pending.is_empty() || flow >= enough {
            return flow;
        }
        flow + self.ship_pending::<W>(enough - flow, capacities)
    }

    #[inline(always)]
    fn row<const W: usize>(&self, row: usize) -> &[u64] {
        let words = width::<W>(self.words);
        &self.bits[row * words..][..words]
    }

    /// How many uncovered columns a row has, and how much they can take, or any amount above `enough`.
    #[inline(always)]
    fn room<const W: usize>(
        &self,
        row: usize,
        enough: u64,
        capacities: &impl Capacities,
    ) -> (u64, u64) {
        let covered = &self.covered[..width::<W>(self.words)];
        let words = self.row::<W>(row).iter().zip(covered).map(|(bits, covered)| bits & !covered);
        let count = words.clone().map(|bits| u64::from(bits.count_ones())).sum();
        (count, capacities.total(words, count, enough))
    }

    #[inline(always)]
    fn cover_columns<const W: usize>(&mut self, row: usize) {
        let words = width::<W>(self.words);
        let bits = &self.bits[row * words..][..words];
        self.covered[..words].iter_mut().zip(bits).for_each(|(covered, bits)| *covered |= bits);
    }

    /// Applies the two counting rules, and leaves the other rows pending, fewest columns first.
    #[inline(always)]
    fn settle_by_counting<const W: usize>(&mut self, capacities: &impl Capacities) -> u64 {
        let mut flow = 0;
        let mut waiting: u64 = self.rows.iter().map(|row| row.excess).sum();
        loop {
            let (before, mut kept) = (self.pending.len(), 0);
            for index in 0..before {
                let row = self.pending[index].row() as usize;
                let supply = self.rows[row].excess;
                let (count, room) = self.room::<W>(
                    row,
                    if (1..=NARROW_WORDS).contains(&W) { supply } else { waiting },
                    capacities,
                );
                if room >= waiting {
                    flow += supply;
                    waiting -= supply;
                } else if room <= supply {
                    self.cover_columns::<W>(row);
                    self.rows[row].covered = false;
                    flow += room;
                    waiting -= supply;
                } else {
                    self.pending[kept] = PendingRow::new(row, count);
                    kept += 1;
                }
            }
            self.pending.truncate(kept);
            if kept == 0 {
                return flow;
            } else if (before - kept) * ROWS_PER_SETTLED_ROW < before {
                break;
            }
        }
        self.pending.sort_unstable();
        while let Some(row) = self.pending.last().map(|pending| pending.row() as usize)
            && self.room::<W>(row, waiting, capacities).1 >= waiting
        {
            flow += self.rows[row].excess;
            waiting -= self.rows[row].excess;
            self.pending.pop();
        }
        flow
    }
}
