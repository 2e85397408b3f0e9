//! Nodes' names and their indices.

use std::fmt::{Display, NumBuffer, Write};
use std::hash::BuildHasher;
use std::ops::Index;
use std::sync::OnceLock;

use foldhash::HashMap;
use smol_str::SmolStr;
use unicode_normalization::UnicodeNormalization;

use super::numbers::{leading_number, whole_number};
use super::source::READING;
use crate::Result;
use crate::graph::NONE;
use crate::memory::check_memory;

/// Up to this many entries, 1 MiB, the table of numbers stays in a typical second-level cache, so
/// prefetching from it would only add work.
const CACHED_NUMBERS: usize = 1 << 18;

/// A list of texts that share one allocation.
#[derive(Clone, Debug, Default)]
pub(super) struct Texts {
    all: String,
    ends: Vec<usize>,
}

impl Texts {
    #[inline]
    pub(super) fn push(&mut self, text: &str) {
        self.all.push_str(text);
        self.ends.push(self.all.len());
    }

    /// Adds to the last text, of which there must be one.
    pub(super) fn extend_last(&mut self, text: &str) {
        self.ends.pop();
        self.push(text);
    }

    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.len()).map(|index| &self[index])
    }
}

impl Index<usize> for Texts {
    type Output = str;

    #[inline]
    fn index(&self, index: usize) -> &str {
        &self.all[index.checked_sub(1).map_or(0, |previous| self.ends[previous])..self.ends[index]]
    }
}

/// Names in order of first appearance.
///
/// Most large files name nodes by small numbers, which index a table and need no hashing. While all
/// names are such numbers, that table is all that is kept, and their texts are made when first needed.
#[derive(Clone, Debug, Default)]
pub(super) struct Names {
    count: usize,
    texts: OnceLock<Texts>,
    /// Numbers below this go in `by_number`.
    number_bound: usize,
    by_number: Vec<u32>,
    /// The other names. Short ones are stored in the table itself, which saves a cache miss.
    by_text: HashMap<SmolStr, u32>,
}

impl Names {
    /// An empty list for a file of `bytes`. The table of numbers is kept in proportion to the file.
    pub(super) fn new(bytes: usize) -> Self {
        Self { number_bound: bytes / 2 + 1024, ..Self::default() }
    }

    /// `count` names that are the numbers from `first` on.
    pub(super) fn numbered(first: usize, count: usize) -> Self {
        Self::listed(first..first + count).unwrap_or_default()
    }

    /// These names in order, or the first that is empty or comes again.
    pub(super) fn listed(all: impl ExactSizeIterator<Item: Display>) -> Result<Self, String> {
        let (mut names, mut text) = (Self::new(4 * all.len()), String::new());
        for (index, name) in (0..).zip(all) {
            text.clear();
            if write!(text, "{name}").is_err() || text.is_empty() || names.index(&text) != index {
                return Err(text);
            }
        }
        Ok(names)
    }

    pub(super) fn into_texts(self) -> Texts {
        self.texts();
        self.texts.into_inner().unwrap_or_default()
    }

    pub(super) fn texts(&self) -> &Texts {
        self.texts.get_or_init(|| {
            let mut numbers = vec![0u32; self.count];
            for (number, &index) in (0..).zip(&self.by_number).filter(|&(_, &index)| index != NONE)
            {
                numbers[index as usize] = number;
            }
            let mut texts = Texts { ends: Vec::with_capacity(self.count), ..Texts::default() };
            numbers
                .into_iter()
                .for_each(|number| texts.push(number.format_into(&mut NumBuffer::new())));
            texts
        })
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &str> {
        self.texts().iter()
    }

    /// Refuses to go on if `more` names would make a table grow past the memory that can be had.
    #[inline]
    pub(super) fn check_room(&self, more: usize) -> Result<()> {
        /// What a name takes, in the texts and in a hash table of twice the size.
        const BYTES_PER_TEXT: usize = 100;
        let grows = self.by_text.len() + more > self.by_text.capacity();
        check_memory(READING, if grows { BYTES_PER_TEXT * self.by_text.len() } else { 0 })
    }

    /// A name's value, if it is a small number in its one plain spelling.
    #[inline]
    fn number(&self, name: &str) -> Option<usize> {
        let (value, rest) = leading_number(name.as_bytes())?;
        (rest.is_empty() && (value as usize) < self.number_bound).then_some(value as usize)
    }

    pub(super) fn find(&self, name: &str) -> Option<u32> {
        match self.number(name) {
            Some(number) => self.by_number.get(number).copied().filter(|&index| index != NONE),
            None => self.by_text.get(name).copied(),
        }
    }

    /// Brings the entries of names that are about to be looked up into the cache, so that the waits overlap.
    #[inline]
    pub(super) fn prefetch<'a>(&self, names: impl Iterator<Item = &'a str>) {
        if self.by_number.len() > CACHED_NUMBERS {
            let entries = names.filter_map(|name| self.by_number.get(self.number(name)?));
            std::hint::black_box(entries.fold(0, |all, entry| all ^ entry));
        }
    }

    /// A name's index, which is the next free one if the name is new.
    #[inline]
    pub(super) fn index(&mut self, name: &str) -> u32 {
        if let Some(number) = self.number(name) {
            return self.index_of_small_number(number);
        } else if let Some(&index) = self.by_text.get(name) {
            return index;
        }
        // The table of numbers cannot give this name back, so texts are kept from here on.
        self.texts();
        self.by_text.insert(name.into(), self.count as u32);
        self.add(|texts| texts.push(name))
    }

    /// As [`index`](Self::index), for the name that is this number.
    #[inline]
    pub(super) fn index_of_number(&mut self, number: u32) -> u32 {
        match (number as usize) < self.number_bound {
            true => self.index_of_small_number(number as usize),
            false => self.index(number.format_into(&mut NumBuffer::new())),
        }
    }

    #[inline]
    fn index_of_small_number(&mut self, number: usize) -> u32 {
        if self.by_number.len() <= number {
            self.by_number.resize(number + 1, NONE);
        }
        if self.by_number[number] == NONE {
            self.by_number[number] =
                self.add(|texts| texts.push(number.format_into(&mut NumBuffer::new())));
        }
        self.by_number[number]
    }

    /// Gives a new name the next index. `push` writes its text, if texts are kept.
    #[inline]
    fn add(&mut self, push: impl FnOnce(&mut Texts)) -> u32 {
        if let Some(texts) = self.texts.get_mut() {
            push(texts);
        }
        self.count += 1;
        self.count as u32 - 1
    }

    pub(super) fn len(&self) -> usize {
        self.count
    }

    pub(super) fn get(&self, index: usize) -> Option<&str> {
        (index < self.len()).then(|| &self.texts()[index])
    }

    /// If every name is a whole number and some are written as `2.0`, gives them their plain
    /// spelling. The result is each old index's new one, since `2` and `2.0` become one node.
    pub(super) fn unify_whole_numbers(&mut self) -> Option<Vec<u32>> {
        let is_float = |name: &str| name.contains(['.', 'e', 'E']);
        let others = || self.by_text.keys();
        if !others().all(|name| whole_number(name).is_some())
            || !others().any(|name| is_float(name))
        {
            return None;
        }
        let mut plain = Self { number_bound: self.number_bound, ..Self::default() };
        let respell = |name| match whole_number(name).filter(|_| is_float(name)) {
            Some(number) => plain.index(&number.to_string()),
            None => plain.index(name),
        };
        let new_indices = self.iter().map(respell).collect();
        *self = plain;
        Some(new_indices)
    }

    /// How many names differ from another one only by letter case or Unicode form, not counting the
    /// first of each such group.
    pub(super) fn look_alikes(&self) -> usize {
        let is_folded =
            |name: &SmolStr| name.bytes().all(|b| b.is_ascii() && !b.is_ascii_uppercase());
        if self.by_text.keys().all(is_folded) {
            return 0;
        }
        // Comparing 64-bit hashes spares a copy of every name.
        let (hasher, mut folded) = (foldhash::quality::FixedState::default(), String::new());
        let hash = |name: &SmolStr| {
            folded.clear();
            if name.is_ascii() {
                folded.push_str(name);
                folded.make_ascii_lowercase();
            } else {
                folded.extend(name.nfc().flat_map(char::to_lowercase));
            }
            hasher.hash_one(&folded)
        };
        let mut hashes: Vec<u64> = self.by_text.keys().map(hash).collect();
        hashes.sort_unstable();
        hashes.array_windows().filter(|[a, b]| a == b).count()
    }
}
