//! Which of one node's neighbours any other node reaches in one hop or two, as rows of bits.
//!
//! The owner is column 0, and its out-neighbours are the other columns. One pass over the columns'
//! own lists gives every one-hop row. A node's two-hop row is the union of its out-neighbours' one-hop
//! rows. It is made when it is first needed, and is shared by all the owner's edges.
//!
//! In a large graph whose neighbours lie far apart in memory, most of the time goes to cache misses.
//! There the maps are hashed, a small filter answers most look-ups, and lists are fetched together
//! before they are needed.
//!
//! A wide one-hop row is a linked list of its non-empty blocks, so memory grows with the edges that
//! were read, and not with the width times the number of nodes. `W` is the width of a row in words,
//! or 0 if it is known only at run time.

use super::hubs::{Hubs, LEAST_DEGREE, Reached};
use super::narrow_rows::NarrowRows;
use super::node_map::{BloomFilter, NodeMap};
use super::owners::{OwnedEdges, View};
use crate::graph::Adjacency;
use crate::transport::bit_flow::{set_bits, width};

/// The words in one block of a wide row. They fill one cache line.
pub(super) const BLOCK: usize = 8;
/// The two-hop rows are forgotten when they fill this many words, which is 16 MB. More would save
/// a large hub from making some rows twice.
const TWO_HOP_CACHE_WORDS: usize = 1 << 21;
/// A narrow two-hop row is kept only for a node of this degree, since a shorter list is quicker to
/// read again. The value was set by judgement.
const LEAST_KEPT_DEGREE: usize = 32;
/// The data of two nodes whose indices differ by this much do not fit the second-level cache together.
const FAR_APART: u32 = 1 << 17;
/// The senders' lists of this many edges are fetched together. That is enough to overlap their cache
/// misses, and few enough that they are still in the cache when they are read.
pub(super) const EDGES_PER_FETCH: usize = 16;

/// Which block of a wide row an entry holds, and the entry of the row's previous block.
#[derive(Clone, Copy, Default)]
struct Link {
    block: u32,
    previous: u32,
}

/// One thread's rows for the current owner.
pub(super) struct NeighbourBits<'a> {
    hubs: &'a Hubs,
    words: usize,
    columns: Vec<u32>,
    column_of: NodeMap,
    one_hop_entries: NodeMap,
    /// One block for each entry. Entry 0 is all zeros, and so is everything after the last entry.
    one_hop_rows: Vec<u64>,
    used_one_hop_words: usize,
    links: Vec<Link>,
    /// These take the place of the entries if a row is one word, and the neighbours are not scattered.
    narrow_rows: NarrowRows,
    two_hop_entries: NodeMap,
    /// How many nodes may need a two-hop row, if they are scattered.
    two_hop_nodes: Option<usize>,
    two_hop_rows: Vec<u64>,
    /// The size at which the two-hop rows are forgotten. Tests make it small.
    pub(super) two_hop_cache_words: usize,
    /// The hubs among the columns whose lists are too long to read. They are looked up in `hubs`.
    hub_columns: u64,
    column_of_hub: [u32; 64],
    /// Whether the owner's neighbours lie far apart in memory. Only then is `filter` filled.
    is_scattered: bool,
    /// The columns, and the nodes with a one-hop row.
    filter: BloomFilter,
    senders: Vec<u32>,
}

/// Brings the nodes' lists into the cache. The loads do not wait for each other.
#[inline(always)]
fn fetch_lists(lists: &Adjacency, nodes: &[u32]) -> usize {
    let arcs = nodes.iter().map(|&node| lists.degree(node)).sum();
    let mut sum = 0;
    for &node in nodes {
        let list = lists.neighbours(node);
        sum ^= list.first().unwrap_or(&0) ^ list.last().unwrap_or(&0);
    }
    std::hint::black_box(sum);
    arcs
}

#[inline(always)]
const fn block_words<const W: usize>() -> usize {
    if W == 0 { BLOCK } else { W }
}

impl<'a> NeighbourBits<'a> {
    pub(super) fn new(nodes: usize, hubs: &'a Hubs) -> Self {
        Self {
            hubs,
            words: 0,
            columns: Vec::new(),
            column_of: NodeMap::new(nodes),
            one_hop_entries: NodeMap::new(nodes),
            one_hop_rows: Vec::new(),
            used_one_hop_words: 0,
            links: Vec::new(),
            narrow_rows: NarrowRows::new(nodes),
            two_hop_entries: NodeMap::new(nodes),
            two_hop_nodes: None,
            two_hop_rows: Vec::new(),
            two_hop_cache_words: TWO_HOP_CACHE_WORDS,
            hub_columns: 0,
            column_of_hub: [0; 64],
            is_scattered: false,
            filter: BloomFilter::default(),
            senders: Vec::new(),
        }
    }

    /// Numbers an owner's columns, and finds the one-hop rows.
    #[inline(always)]
    pub(super) fn start<const W: usize>(
        &mut self,
        OwnedEdges { view, owner, others, .. }: OwnedEdges<'_>,
        words: usize,
    ) {
        self.words = words;
        self.columns.clear();
        self.columns.push(owner);
        self.columns.extend(view.outgoing.neighbours(owner));
        self.is_scattered = self.columns.iter().any(|node| node.abs_diff(owner) > FAR_APART);
        let one_hop_nodes = self.is_scattered.then(|| fetch_lists(view.incoming, &self.columns));
        if let Some(nodes) = one_hop_nodes {
            self.filter.clear(nodes + self.columns.len());
            self.filter.extend(&self.columns);
        }
        if W != 1 {
            // The greedy pass takes low columns first, and few rows want those of low degree.
            self.columns[1..].sort_unstable_by_key(|&node| view.incoming.degree(node));
        }
        self.column_of.clear(self.columns.len(), self.is_scattered.then_some(self.columns.len()));
        self.column_of.renew(&self.columns, 0, |_, _| ());
        let rows: usize = others.iter().map(|&other| view.incoming.degree(other) + 1).sum();
        self.two_hop_nodes = self.is_scattered.then_some(rows);
        self.forget_two_hop_rows();

        let expensive_degree = LEAST_DEGREE.max(rows);
        self.one_hop_rows[..self.used_one_hop_words].fill(0);
        self.one_hop_entries.clear(view.incoming.arc_count(), one_hop_nodes);
        self.narrow_rows.clear();
        self.hub_columns = 0;
        let mut block_start = 0;
        for column in 0..self.columns.len() {
            if column % (64 * block_words::<W>()) == 0 {
                block_start = self.one_hop_entries.count();
            }
            let node = self.columns[column];
            let before = view.incoming.neighbours(node);
            if before.len() >= expensive_degree
                && let Some(bit) = self.hubs.bit(node)
            {
                self.hub_columns |= 1 << bit;
                self.column_of_hub[bit] = column as u32;
            } else if self.is_narrow::<W>() {
                self.narrow_rows.list(view.incoming, node, column);
            } else {
                self.mark::<W>(before, column, block_start);
                if self.is_scattered {
                    self.filter.extend(before);
                }
            }
        }
        self.narrow_rows.mark();
        self.used_one_hop_words = (self.one_hop_entries.count() as usize + 1) * block_words::<W>();
        self.reserve::<W>(0);
    }

    #[inline(always)]
    fn is_narrow<const W: usize>(&self) -> bool {
        W == 1 && !self.is_scattered
    }

    /// Makes room for `more` blocks.
    #[inline(always)]
    fn reserve<const W: usize>(&mut self, more: usize) {
        let entries = self.one_hop_entries.count() as usize + more + 1;
        if self.one_hop_rows.len() < entries * block_words::<W>() {
            self.one_hop_rows.resize(entries * block_words::<W>(), 0);
        }
        if W == 0 && self.links.len() < entries {
            self.links.resize(entries, Link::default());
        }
    }

    /// Sets a column's bit in the rows of `nodes`. Entries up to `block_start` hold earlier blocks.
    #[inline(always)]
    fn mark<const W: usize>(&mut self, nodes: &[u32], column: usize, block_start: u32) {
        self.reserve::<W>(nodes.len());
        let size = block_words::<W>();
        let (block, word, bit) = (column / (64 * size), column / 64 % size, 1 << (column % 64));
        let (one_hop_rows, links) = (&mut self.one_hop_rows[word..], &mut self.links[..]);
        self.one_hop_entries.renew(
            nodes,
            block_start,
            #[inline(always)]
            |[previous, entry], next| {
                if W == 0 {
                    // This is written for every node, but counts only if the node took that entry.
                    links[next as usize] = Link { block: block as u32, previous };
                }
                one_hop_rows[entry as usize * size] |= bit;
            },
        );
    }

    #[inline(always)]
    fn forget_two_hop_rows(&mut self) {
        self.two_hop_entries.clear(TWO_HOP_CACHE_WORDS + 1, self.two_hop_nodes);
        self.two_hop_rows.clear();
    }

    /// Prepares for the rows of the in-neighbours of these nodes.
    #[inline(always)]
    pub(super) fn fetch_senders(&mut self, view: View<'_>, ends: &[u32]) {
        if self.is_scattered {
            self.senders.clear();
            ends.iter().for_each(|&end| self.senders.extend(view.incoming.neighbours(end)));
            if self.hub_columns != 0 {
                // Reading the senders' sets of hubs now brings them into the cache together.
                let reached = &self.hubs.reached[view.directions[0]];
                let sets =
                    self.senders.iter().map(|&node| reached.one_hop(node) ^ reached.two_hops(node));
                std::hint::black_box(sets.fold(0, |a, b| a ^ b));
            }
            fetch_lists(view.outgoing, &self.senders);
        }
    }

    /// Whether the filter shows that a node is no column and has no one-hop row.
    #[inline(always)]
    fn is_filter_miss(&self, node: u32) -> bool {
        self.is_scattered && !self.filter.may_hold(node)
    }

    /// A node's column, if it has one.
    #[inline(always)]
    pub(super) fn column(&self, node: u32) -> Option<usize> {
        if self.is_filter_miss(node) { None } else { self.column_of.get(node).checked_sub(1) }
    }

    /// Adds an entry's one-hop row, which lacks the hub columns, to `row`.
    #[inline(always)]
    fn add_stored_row<const W: usize>(&self, mut entry: usize, row: &mut [u64]) {
        let size = block_words::<W>();
        loop {
            let link = if W == 0 { self.links[entry] } else { Link::default() };
            let (into, from) = (
                &mut row[link.block as usize * size..][..size],
                &self.one_hop_rows[entry * size..][..size],
            );
            into.iter_mut().zip(from).for_each(|(into, from)| *into |= from);
            entry = link.previous as usize;
            if entry == 0 {
                return;
            }
        }
    }

    #[inline(always)]
    fn add_hubs(
        &self,
        view: View<'_>,
        node: u32,
        hops: impl Fn(&Reached, u32) -> u64,
        row: &mut [u64],
    ) {
        if self.hub_columns != 0 {
            for bit in
                set_bits(hops(&self.hubs.reached[view.directions[0]], node) & self.hub_columns)
            {
                let column = self.column_of_hub[bit] as usize;
                row[column / 64] |= 1 << (column % 64);
            }
        }
    }

    /// Writes the columns that a node reaches in one hop.
    #[inline(always)]
    pub(super) fn one_hop<const W: usize>(&self, view: View<'_>, node: u32, row: &mut [u64]) {
        row.fill(0);
        if self.is_narrow::<W>() {
            row[0] = self.narrow_rows.of(node);
        } else if !self.is_filter_miss(node) {
            self.add_stored_row::<W>(self.one_hop_entries.get(node), row);
        }
        self.add_hubs(view, node, Reached::one_hop, row);
    }

    /// The columns that a node reaches in two hops. Those that it reaches in one may be missing.
    #[inline(always)]
    pub(super) fn two_hops<const W: usize>(&mut self, view: View<'_>, node: u32) -> &[u64] {
        let words = width::<W>(self.words);
        let mut entry = self.two_hop_entries.get(node);
        if entry == 0 {
            if self.two_hop_rows.len() >= self.two_hop_cache_words {
                self.forget_two_hop_rows();
            }
            entry = self.two_hop_entries.add(node);
            let mut two_hop_rows = std::mem::take(&mut self.two_hop_rows);
            if W == 0 {
                two_hop_rows.resize(entry * words, 0);
                self.find_two_hops::<W>(view, node, &mut two_hop_rows[(entry - 1) * words..]);
            } else {
                let mut row = [0; W];
                self.find_two_hops::<W>(view, node, &mut row);
                two_hop_rows.extend(row);
            }
            self.two_hop_rows = two_hop_rows;
        }
        &self.two_hop_rows[(entry - 1) * words..][..words]
    }

    /// The same for a row of one word.
    #[inline(always)]
    pub(super) fn two_hops_in_word(&mut self, view: View<'_>, node: u32) -> u64 {
        if self.is_scattered || view.outgoing.degree(node) >= LEAST_KEPT_DEGREE {
            return self.two_hops::<1>(view, node)[0];
        }
        let mut row = [0];
        self.find_two_hops::<1>(view, node, &mut row);
        row[0]
    }

    #[inline(always)]
    fn find_two_hops<const W: usize>(&self, view: View<'_>, node: u32, row: &mut [u64]) {
        let next = view.outgoing.neighbours(node);
        if next.len() > self.columns.len().max(LEAST_DEGREE - 1)
            && let Some(bit) = self.hubs.bit(node)
        {
            let reached = &self.hubs.reached[view.directions[1]];
            for (word, columns) in row.iter_mut().zip(self.columns.chunks(64)) {
                let push =
                    |word: u64, &column: &u32| word << 1 | reached.two_hops(column) >> bit & 1;
                *word = columns.iter().rev().fold(0, push);
            }
            return;
        }
        let mut sum = [0; W];
        if self.is_narrow::<W>() {
            sum[0] = self.narrow_rows.union(next);
        } else if self.is_scattered {
            // Gathering the filter's hits first saves a branch that cannot be predicted.
            let mut hits = [0; 64];
            for nodes in next.chunks(hits.len()) {
                let mut count = 0;
                for &next in nodes {
                    hits[count % hits.len()] = next;
                    count += usize::from(self.filter.may_hold(next));
                }
                for &next in &hits[..count] {
                    let row = if W == 0 { &mut *row } else { &mut sum };
                    self.add_stored_row::<W>(self.one_hop_entries.get(next), row);
                }
            }
        } else {
            for &next in next {
                self.add_stored_row::<W>(
                    self.one_hop_entries.get_unhashed(next),
                    if W == 0 { row } else { &mut sum },
                );
            }
        }
        row[..W].copy_from_slice(&sum);
        self.add_hubs(view, node, Reached::two_hops, row);
    }
}
