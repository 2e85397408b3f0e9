//! Maximum flow and minimum cut between rows and columns, on bitsets.
//!
//! Transport over hop distances reduces to two such flows. Rows have integer supplies and columns
//! integer capacities. Adding up the capacity that a row can reach settles most rows with no flow at all:
//!
//! - A row that can fill all its columns does so, and takes them out of the problem.
//! - A row whose columns could hold every remaining supply is sure to be emptied.
//!
//! What remains gets a greedy pass, the rows with fewest columns first, then augmenting paths from
//! all rows at once, the shortest first (Hopcroft and Karp, 1973).
//!
//! Methods take the row width `W` in words as a constant, or 0 to read it at run time.

use std::ops::Range;

use crate::Result;
use crate::error::check_limit;
use crate::graph::NONE;

/// Another pass of the counting rules follows only if the last one settled one row in this many.
/// The value was set by judgement.
const ROWS_PER_SETTLED_ROW: usize = 8;
/// Rows of up to this many words add up capacities only until they exceed the row's own supply.
/// Going on could settle a few more rows, but narrow rows are as quick to ship.
const NARROW_WORDS: usize = 2;
/// Following a column's shipments takes about as long as testing this many words of rows, and a
/// narrow row takes as long as this many. Values from half to twice these were as quick.
const WORDS_PER_COLUMN: usize = 32;
const LEAST_WORDS_PER_ROW: usize = 4;
/// The most words in one problem. They take 4 GiB, and as much again if rows are left to ship.
const MAX_WORDS: usize = 1 << 29;

/// How much each column can take.
pub(crate) trait Capacities {
    fn of(&self, column: usize) -> u64;

    /// The sum over a set of `count` columns, given as its words of bits. It may stop at any sum above `enough`.
    fn total(&self, words: impl Iterator<Item = u64> + Clone, count: u64, enough: u64) -> u64;
}

/// Flow from one row into a column, in that column's linked list.
#[derive(Clone, Copy)]
struct Shipment {
    amount: u64,
    row: u32,
    next: u32,
}

#[derive(Clone, Copy, Default)]
struct Column {
    room: u64,
    shipments: u32,
}

#[derive(Clone, Copy)]
struct Row {
    /// Supply not yet shipped.
    excess: u64,
    covered: bool,
}

/// One step of an augmenting path, in which `parent` takes over some of a row's shipment into a column.
#[derive(Clone, Copy)]
struct Step {
    parent: u32,
    column: u32,
    shipment: u32,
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
        let mut flow = self.settle_by_counting::<W>(capacities);
        if self.pending.is_empty() || flow >= enough {
            return flow;
        }
        let words = width::<W>(self.words);
        self.shipments.clear();
        self.opened[..words].fill(0);
        for (free, covered) in self.free[..words].iter_mut().zip(&self.covered[..words]) {
            *free = !covered;
        }
        self.used.resize(self.used.len().max(self.rows.len() * words), 0);
        for index in 0..self.pending.len() {
            let row = self.pending[index].row();
            self.used[row as usize * words..][..words].fill(0);
            let shipped =
                self.ship_to_free::<W, false>(row, self.rows[row as usize].excess, capacities);
            self.rows[row as usize].excess -= shipped;
            flow += shipped;
            if flow >= enough {
                return flow;
            }
        }
        while let Some(last_level) = self.search::<W>() {
            for index in last_level {
                let row = self.queue[index];
                while self.meets::<W>(&self.bits, row, &self.free)
                    && let Some(root) = self.find_path::<W>(row)
                {
                    flow += self.augment::<W>(root, row, capacities);
                    if flow >= enough {
                        return flow;
                    }
                }
            }
        }
        flow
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

    /// Ships up to `amount` from a row into columns with room, and says how much went.
    #[inline(always)]
    fn ship_to_free<const W: usize, const MERGE: bool>(
        &mut self,
        row: u32,
        amount: u64,
        capacities: &impl Capacities,
    ) -> u64 {
        let words = width::<W>(self.words);
        let mut left = amount;
        for word in 0..words {
            for bit in set_bits(self.bits[row as usize * words + word] & self.free[word]) {
                let index = word * 64 + bit;
                let column = &mut self.columns[index];
                if self.opened[word] >> bit & 1 == 0 {
                    *column = Column { room: capacities.of(index), shipments: NONE };
                }
                self.opened[word] |= 1 << bit;
                let taken = left.min(column.room);
                column.room -= taken;
                self.free[word] &= !(u64::from(column.room == 0) << bit);
                self.ship::<W, MERGE>(row, index, taken);
                left -= taken;
                if left == 0 {
                    return amount;
                }
            }
        }
        amount - left
    }

    /// Records flow into an opened column; with `MERGE`, the row may already ship there.
    #[inline(always)]
    fn ship<const W: usize, const MERGE: bool>(&mut self, row: u32, column: usize, amount: u64) {
        self.used[row as usize * width::<W>(self.words) + column / 64] |= 1 << (column % 64);
        let first = &mut self.columns[column].shipments;
        let mut at = if MERGE { *first } else { NONE };
        while let Some(shipment) = self.shipments.get_mut(at as usize) {
            if shipment.row == row {
                shipment.amount += amount;
                return;
            }
            at = shipment.next;
        }
        let next = std::mem::replace(first, self.shipments.len() as u32);
        self.shipments.push(Shipment { amount, row, next });
    }

    /// Whether a row has a column in one of these sets, which are laid out as `bits` is.
    #[inline(always)]
    fn meets<const W: usize>(&self, sets: &[u64], row: u32, columns: &[u64]) -> bool {
        let words = width::<W>(self.words);
        let pairs = sets[row as usize * words..][..words].iter().zip(&columns[..words]);
        pairs.fold(0, |any, (a, b)| any | a & b) != 0
    }

    /// Finds a path back from a row of the search's last level to its root, unless flows that have
    /// changed since the search block the way.
    #[inline(always)]
    fn find_path<const W: usize>(&mut self, mut row: u32) -> Option<u32> {
        let words = width::<W>(self.words);
        self.path.clear();
        for &[start, end] in self.level_starts.array_windows().rev() {
            let used = &self.used[row as usize * words..][..words];
            let mut parents = self.queue[start..end].iter();
            let &parent = parents.find(|&&parent| {
                self.meets::<W>(&self.bits, parent, used)
                    & ((start > 0) | (self.rows[parent as usize].excess > 0))
            })?;
            let common = self.row::<W>(parent as usize).iter().zip(used).map(|(a, b)| a & b);
            let (word, bits) = common.enumerate().find(|&(_, bits)| bits != 0)?;
            let column = 64 * word as u32 + bits.trailing_zeros();
            let mut shipment = self.columns[column as usize].shipments;
            while self.shipments[shipment as usize].row != row {
                shipment = self.shipments[shipment as usize].next;
            }
            self.path.push(Step { parent, column, shipment });
            row = parent;
        }
        Some(row)
    }

    /// Moves what it can from the root, along the path and through `row`, into free columns.
    #[inline(always)]
    fn augment<const W: usize>(
        &mut self,
        root: u32,
        row: u32,
        capacities: &impl Capacities,
    ) -> u64 {
        let amounts = self.path.iter().map(|step| self.shipments[step.shipment as usize].amount);
        let most = amounts.fold(self.rows[root as usize].excess, u64::min);
        let amount = self.ship_to_free::<W, true>(row, most, capacities);
        for index in 0..self.path.len() {
            let Step { parent, column, shipment } = self.path[index];
            let Shipment { amount: left, row, .. } = &mut self.shipments[shipment as usize];
            *left -= amount;
            let word = *row as usize * width::<W>(self.words) + column as usize / 64;
            self.used[word] &= !(u64::from(*left == 0) << (column % 64));
            self.ship::<W, true>(parent, column as usize, amount);
        }
        self.rows[root as usize].excess -= amount;
        amount
    }

    /// One breadth-first search from all rows with excess. Returns the first level of the queue that
    /// meets room. If none does, all that it reached is full, which gives the minimum cut.
    #[inline(always)]
    fn search<const W: usize>(&mut self) -> Option<Range<usize>> {
        let words = width::<W>(self.words);
        (0..words).for_each(|word| self.unseen[word] = !self.covered[word]);
        self.unreached.resize(self.unreached.len().max(self.pending.len()), 0);
        self.queue.resize(self.queue.len().max(self.pending.len() + 1), 0);
        let (mut level, mut unreached) = (0..0, 0);
        for row in self.pending.iter().map(|pending| pending.row()) {
            let is_root = self.rows[row as usize].excess > 0;
            self.rows[row as usize].covered = !is_root;
            (self.queue[level.end], self.unreached[unreached]) = (row, row);
            (level.end, unreached) =
                (level.end + usize::from(is_root), unreached + usize::from(!is_root));
        }
        self.level_starts.clear();
        while !level.is_empty() {
            self.level_starts.push(level.start);
            let (front, unseen) = (&mut self.front[..words], &mut self.unseen[..words]);
            front.fill(0);
            for &row in &self.queue[level.clone()] {
                let bits = &self.bits[row as usize * words..][..words];
                front.iter_mut().zip(bits).for_each(|(front, bits)| *front |= bits);
            }
            for (front, unseen) in front.iter_mut().zip(unseen) {
                (*front, *unseen) = (*front & *unseen, *unseen & !*front);
            }
            if self.meets::<W>(&self.front, 0, &self.free) {
                return Some(level);
            }
            level = level.end..self.queue_shippers::<W>(level.end, &mut unreached);
        }
        (0..words).for_each(|word| self.covered[word] = !self.unseen[word]);
        None
    }

    /// Queues the covered rows that ship into the front, from `end` on, and returns the new end. It
    /// looks through those columns or through the `unreached` rows, whichever is quicker.
    #[inline(always)]
    fn queue_shippers<const W: usize>(&mut self, mut end: usize, unreached: &mut usize) -> usize {
        let front = &self.front[..width::<W>(self.words)];
        let columns: usize = front.iter().map(|bits| bits.count_ones() as usize).sum();
        if columns * WORDS_PER_COLUMN < *unreached * front.len().max(LEAST_WORDS_PER_ROW) {
            for (word, &bits) in front.iter().enumerate() {
                for bit in set_bits(bits) {
                    let mut at = self.columns[64 * word + bit].shipments;
                    while let Some(&Shipment { amount, row, next }) =
                        self.shipments.get(at as usize)
                    {
                        let covered = &mut self.rows[row as usize].covered;
                        let is_reached = *covered & (amount > 0);
                        (self.queue[end], *covered) = (row, *covered & !is_reached);
                        (end, at) = (end + usize::from(is_reached), next);
                    }
                }
            }
            return end;
        }
        for index in 0..std::mem::take(unreached) {
            let row = self.unreached[index];
            let meets = self.meets::<W>(&self.used, row, front);
            let covered = &mut self.rows[row as usize].covered;
            (self.queue[end], self.unreached[*unreached]) = (row, row);
            end += usize::from(*covered & meets);
            *covered &= !meets;
            *unreached += usize::from(*covered);
        }
        end
    }
}
