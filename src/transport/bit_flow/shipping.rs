//! The maximum flow of the rows that counting could not settle.
//!
//! A greedy pass ships what it can, the rows with fewest columns first. Augmenting paths are then
//! sought from all rows at once, the shortest first (Hopcroft and Karp, 1973).

use std::ops::Range;

use super::{BitFlow, Capacities, set_bits, width};
use crate::graph::NONE;

/// Following a column's shipments takes about as long as testing this many words of rows, and a
/// narrow row takes as long as this many. Values from half to twice these were as quick.
const WORDS_PER_COLUMN: usize = 32;
const LEAST_WORDS_PER_ROW: usize = 4;

/// Flow from one row into a column, in that column's linked list.
#[derive(Clone, Copy)]
pub(super) struct Shipment {
    amount: u64,
    row: u32,
    next: u32,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Column {
    room: u64,
    shipments: u32,
}

/// One step of an augmenting path, in which `parent` takes over some of a row's shipment into a column.
#[derive(Clone, Copy)]
pub(super) struct Step {
    parent: u32,
    column: u32,
    shipment: u32,
}

impl BitFlow {
    /// The maximum flow of the pending rows. It may stop at any flow of `enough` or more.
    #[inline(always)]
    pub(super) fn ship_pending<const W: usize>(
        &mut self,
        enough: u64,
        capacities: &impl Capacities,
    ) -> u64 {
        let mut flow = 0;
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
