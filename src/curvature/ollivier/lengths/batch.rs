//! The distances that a batch of edges needs, found with one search from each node.
//!
//! An owner's edges share a table. It has a row for each *receiver*, which is the owner or one of its
//! out-neighbours, and that row holds the distances to the receiver from all the edges' *senders*. A
//! node is a receiver in many tables, and one backward search from it fills all its rows.
//!
//! Neighbours across a pendant edge are in no table, since the only way to them is that edge.

use std::ops::Range;

use super::Transporter;
use super::searches::Search;
use crate::curvature::owners::View;
use crate::graph::{Adjacency, NONE};
use crate::parallel::{SharedValues, threads_for};
use crate::search::{LANES, Mask};

/// A batch may end early once it has no more than this many receivers for each node that it has
/// passed, since few of them will then be searched from again. On grids and nearest-neighbour
/// graphs that keeps the tables in the cache; the value was set by judgement.
const RECEIVERS_PER_NODE: f64 = 1.25;

/// A stretch suits one thread if it has at most so many receivers, and so many distances, for each
/// owner. More would repeat too many searches, or leave one thread with a hub's long problems.
const RECEIVERS_PER_STRETCH_NODE: usize = 2;
const DISTANCES_PER_STRETCH_NODE: usize = 400;

/// A batch's memory grows with the number of threads up to this many, which gives 1 GB.
const MAX_BUDGETS: usize = 8;

/// A table is large if it has this many senders. A lower value would split up more balls of close
/// receivers. It was set by judgement.
const LARGE_TABLE: usize = 256;

/// A sender's distances to this many consecutive rows lie side by side, and fill a vector.
pub(super) const ROWS_PER_VECTOR: usize = 8;

/// A table with more rows than this is cut into strips of one vector's rows, so that a search writes
/// to consecutive cache lines. A smaller one is a single strip, which needs no padding.
const MAX_STRIP_ROWS: usize = 32;

pub(super) struct Table {
    pub(super) owner: u32,
    /// Its range of [`Batch::senders`], the first of which is the owner.
    senders: Range<usize>,
    /// Where its distances start.
    start: usize,
    /// The number of rows in a strip. Each strip holds its distances sender by sender.
    strip_rows: usize,
}

/// One edge `y → owner`.
pub(super) struct Job {
    pub(super) table: u32,
    pub(super) y: u32,
    pub(super) edge: u32,
    /// Where its entries start in [`Batch::entries`].
    first_entry: u32,
}

/// Where a table has a node.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    /// Its index among the senders, or `NONE`.
    pub(super) sender: u32,
    /// Its index in the owner's closed neighbourhood, or `NONE`.
    pub(super) neighbour: u32,
}

const ABSENT: Entry = Entry { sender: NONE, neighbour: NONE };

pub(super) struct Batch<'a> {
    pub(super) view: View<'a>,
    pub(super) tables: Vec<Table>,
    pub(super) jobs: Vec<Job>,
    /// For each job, an entry for `y` and one for each of its in-neighbours.
    entries: Vec<Entry>,
    senders: Vec<u32>,
    /// The number of distances in all the tables.
    pub(super) size: usize,
    /// The distinct receivers.
    receivers: Vec<u32>,
    /// For each of those, the tables that it is in and its row in each.
    rows: Adjacency,
    /// Indices of receivers, with those that are searched from together side by side.
    search_order: Vec<u32>,
    /// Where each search's receivers start in that order, and last, their number.
    search_starts: Vec<usize>,
}

/// Cuts the edges that are owned in one view into batches.
pub(super) struct Batches<'a> {
    kernel: &'a Transporter<'a>,
    view: View<'a>,
    /// The edges that have been solved without a table, in order.
    untabled: &'a [u32],
    /// The most distances in one batch.
    budget: usize,
    owners: &'a [u32],
    /// The next owner, as an index in that list, and the next of its incoming arcs.
    next_owner: usize,
    next_arc: usize,
    /// For each node, its entry in the table that is being made, and its index among the batch's receivers.
    entries: Vec<Entry>,
    receiver_indices: Vec<u32>,
    /// The batch's rows, each as its receiver's index, its table, and its index in the table.
    rows: Vec<(u32, u32, u32)>,
}

impl<'a> Batches<'a> {
    pub(super) fn new(
        kernel: &'a Transporter<'a>,
        view: View<'a>,
        untabled: &'a [u32],
        owners: &'a [u32],
    ) -> Self {
        let threads = threads_for(kernel.csr.edge_count());
        let budget = kernel.limits.batch_distances * threads.min(MAX_BUDGETS);
        let nodes = view.outgoing.node_count();
        let (entries, receiver_indices) = (vec![ABSENT; nodes], vec![NONE; nodes]);
        Self {
            kernel,
            view,
            untabled,
            budget,
            owners,
            next_owner: 0,
            next_arc: 0,
            entries,
            receiver_indices,
            rows: Vec::new(),
        }
    }

    pub(super) fn is_finished(&self) -> bool {
        self.next_owner == self.owners.len()
    }

    /// Replaces a batch's content with the next edges.
    pub(super) fn fill(&mut self, batch: &mut Batch<'_>) {
        self.add_tables(batch, self.budget, self.kernel.limits.least_batch_nodes);
        self.plan(batch);
    }

    /// Replaces a batch's content with all edges of these owners, and says whether they suit one thread.
    pub(super) fn fill_stretch(&mut self, batch: &mut Batch<'_>, owners: &'a [u32]) -> bool {
        (self.owners, self.next_owner, self.next_arc) = (owners, 0, 0);
        self.add_tables(
            batch,
            self.kernel.limits.batch_distances.min(DISTANCES_PER_STRETCH_NODE * owners.len()),
            owners.len(),
        );
        let suits = self.is_finished()
            && batch.receivers.len() <= RECEIVERS_PER_STRETCH_NODE * owners.len();
        if suits {
            self.plan(batch);
        }
        suits
    }

    /// Starts a batch afresh, and adds tables until it is full, or compact with at least so many owners.
    fn add_tables(&mut self, batch: &mut Batch<'_>, budget: usize, least_owners: usize) {
        batch.clear();
        self.rows.clear();
        let first_owner = self.next_owner;
        while let Some(&owner) = self.owners.get(self.next_owner) {
            let passed = self.next_owner - first_owner;
            let is_compact = batch.receivers.len() as f64 <= RECEIVERS_PER_NODE * passed as f64;
            // A batch ends early only if as many owners remain as it has passed. In a small world,
            // even a few last owners would need half of all the searches again.
            let may_end = (least_owners..=self.owners.len() - self.next_owner).contains(&passed)
                && self.next_owner.is_multiple_of(LANES);
            if batch.is_full(budget) || is_compact && may_end {
                break;
            }
            self.add_table(batch, owner, budget);
            if self.next_arc == self.view.incoming.degree(owner) {
                (self.next_owner, self.next_arc) = (self.next_owner + 1, 0);
            }
        }
        batch.receivers.iter().for_each(|&node| self.receiver_indices[node as usize] = NONE);
    }

    fn plan(&self, batch: &mut Batch<'_>) {
        batch.rows =
            Adjacency::from_arcs(batch.receivers.len(), self.rows.iter().map(|&row| [row]));
        batch.plan_searches(&self.kernel.ranks);
    }

    /// Adds a table for an owner's next edges, until they end or the batch is full.
    fn add_table(&mut self, batch: &mut Batch<'_>, owner: u32, budget: usize) {
        let Self { kernel, view, untabled, ref mut entries, .. } = *self;
        let arcs = (1..).zip(view.incoming.arcs(owner)).skip(self.next_arc);
        let is_tabled = |&(_, (y, edge)): &(usize, (u32, u32))| {
            kernel.is_owned(view, [y, owner], edge) && untabled.binary_search(&edge).is_err()
        };
        let mut edges = arcs.filter(is_tabled).peekable();
        self.next_arc = view.incoming.degree(owner);
        if edges.peek().is_none() {
            return;
        }
        let (table, first, start) = (batch.tables.len() as u32, batch.senders.len(), batch.size);
        let mut rows = 0;
        for (neighbour, node) in (0..).zip(view.closed_neighbourhood(owner)) {
            entries[node as usize].neighbour = neighbour;
            rows += usize::from(kernel.is_tabled_neighbour(owner, node));
        }
        let (strip_rows, rows) = match rows {
            ..=MAX_STRIP_ROWS => (rows, rows),
            _ => (ROWS_PER_VECTOR, rows.next_multiple_of(ROWS_PER_VECTOR)),
        };
        entries[owner as usize].sender = 0;
        batch.senders.push(owner);
        for (next_arc, (y, edge)) in edges {
            batch.jobs.push(Job { table, y, edge, first_entry: batch.entries.len() as u32 });
            let is_pendant = kernel.is_pendant_edge([y, owner]);
            for node in view.reversed().closed_neighbourhood(y) {
                let entry = &mut entries[node as usize];
                if entry.sender == NONE && !is_pendant && kernel.is_tabled_neighbour(y, node) {
                    entry.sender = (batch.senders.len() - first) as u32;
                    batch.senders.push(node);
                }
                batch.entries.push(*entry);
            }
            batch.size = start + rows * (batch.senders.len() - first);
            if batch.is_full(budget) {
                self.next_arc = next_arc;
                break;
            }
        }
        batch.senders[first..].iter().for_each(|&node| entries[node as usize] = ABSENT);
        view.closed_neighbourhood(owner).for_each(|node| entries[node as usize] = ABSENT);
        batch.tables.push(Table { owner, senders: first..batch.senders.len(), start, strip_rows });

        // A table with one entry holds only the owner's distance to itself.
        let receivers = view
            .closed_neighbourhood(owner)
            .filter(|&node| kernel.is_tabled_neighbour(owner, node));
        for (row, node) in (0..).zip(receivers).filter(|_| batch.size > start + 1) {
            let index = &mut self.receiver_indices[node as usize];
            if *index == NONE {
                *index = batch.receivers.len() as u32;
                batch.receivers.push(node);
            }
            self.rows.push((*index, table, row));
        }
    }
}

/// One thread's buffers for searches.
pub(super) struct Searcher<'a> {
    pub(super) search: Search<'a>,
    /// For each table, the lanes of the current search that fill one of its rows.
    pub(super) lanes: Vec<Mask>,
}

impl<'a> Batch<'a> {
    pub(super) fn new(view: View<'a>) -> Self {
        Self {
            view,
            tables: Vec::new(),
            jobs: Vec::new(),
            entries: Vec::new(),
            senders: Vec::new(),
            size: 0,
            receivers: Vec::new(),
            rows: Adjacency::outgoing(0, &[]),
            search_order: Vec::new(),
            search_starts: Vec::new(),
        }
    }

    fn clear(&mut self) {
        self.tables.clear();
        self.jobs.clear();
        self.entries.clear();
        self.senders.clear();
        self.receivers.clear();
        self.size = 0;
    }

    fn is_full(&self, budget: usize) -> bool {
        self.size.max(self.entries.len()) >= budget
    }

    /// Groups the receivers into searches.
    ///
    /// The receivers of a large table go together, since each search for that table must reach all
    /// its senders. The others go by rank. Each run of `LANES` ranks is a ball of close nodes, and a
    /// ball that is complete gets a search of its own.
    fn plan_searches(&mut self, ranks: &[u32]) {
        let rank = |index: u32| ranks[self.receivers[index as usize] as usize] as usize;
        let size = |table: &u32| self.tables[*table as usize].senders.len();
        let large_table = |index: u32| {
            let largest = self.rows.neighbours(index).iter().copied().max_by_key(size);
            largest.filter(|table| size(table) >= LARGE_TABLE)
        };
        self.search_order.clear();
        self.search_order.extend(0..self.receivers.len() as u32);
        self.search_order.sort_by_cached_key(|&index| (large_table(index), rank(index) as u32));
        self.search_starts.clear();
        for (position, &index) in self.search_order.iter().enumerate() {
            let last_of_ball = self.search_order.get(position + LANES - 1);
            let starts_ball = rank(index) % LANES == 0
                && last_of_ball.is_some_and(|&last| rank(last) == rank(index) + LANES - 1);
            if starts_ball
                || self.search_starts.last().is_none_or(|start| position - start == LANES)
            {
                self.search_starts.push(position);
            }
        }
        self.search_starts.push(self.receivers.len());
    }

    pub(super) fn search_count(&self) -> usize {
        self.search_starts.len() - 1
    }

    /// A rough count of the steps that the batch takes.
    pub(super) fn work(&self) -> usize {
        20 * self.entries.len() + self.size
    }

    /// The entries of `y`, and then of its in-neighbours.
    #[inline]
    pub(super) fn entries(&self, job: &Job) -> &[Entry] {
        &self.entries[job.first_entry as usize..][..=self.view.incoming.degree(job.y)]
    }

    /// Runs one search, and writes its receivers' rows among the `distances`.
    pub(super) fn search(
        &self,
        index: usize,
        searcher: &mut Searcher<'_>,
        distances: &SharedValues,
    ) {
        let Searcher { search, lanes } = searcher;
        let indices = &self.search_order[self.search_starts[index]..self.search_starts[index + 1]];
        lanes.resize(lanes.len().max(self.tables.len()), 0);
        let mut sources = [0; LANES];
        for (lane, &index) in indices.iter().enumerate() {
            sources[lane] = self.receivers[index as usize];
            self.rows
                .neighbours(index)
                .iter()
                .for_each(|&table| lanes[table as usize] |= 1 << lane);
        }
        for &table in indices.iter().flat_map(|&index| self.rows.neighbours(index)) {
            let lanes = std::mem::take(&mut lanes[table as usize]);
            if lanes != 0 {
                search
                    .add_targets(lanes, &self.senders[self.tables[table as usize].senders.clone()]);
            }
        }
        search.run(&sources[..indices.len()]);
        for (lane, &index) in indices.iter().enumerate() {
            for (table, row) in self.rows.arcs(index) {
                let table = &self.tables[table as usize];
                let start = table.row(row as usize);
                for (sender, &node) in (0..).zip(&self.senders[table.senders.clone()]) {
                    let distance = search.distances_to(node).0[lane % LANES];
                    distances.set_at(start + table.column(sender), distance);
                }
            }
        }
    }
}

impl Table {
    /// Where a receiver's row starts among the batch's distances.
    #[inline]
    pub(super) fn row(&self, row: usize) -> usize {
        let first =
            if self.strip_rows == ROWS_PER_VECTOR { row - row % ROWS_PER_VECTOR } else { 0 };
        self.start + first * self.senders.len() + (row - first)
    }

    /// How far a sender's distance lies from the start of each row.
    #[inline]
    pub(super) fn column(&self, sender: u32) -> usize {
        sender as usize * self.strip_rows
    }
}
