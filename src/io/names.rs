//! Nodes' names and their indices.

use foldhash::HashMap;

use crate::graph::NONE;

/// A table of this many numbers stays in the cache by itself.
const CACHED_NUMBERS: usize = 1 << 18;

/// Names in order of first appearance.
///
/// Most large files name nodes by small numbers, which index a table and need no hashing.
#[derive(Clone, Debug, Default)]
pub(super) struct Names {
    text: String,
    ends: Vec<usize>,
    /// Numbers below this go in `by_number`.
    number_bound: usize,
    by_number: Vec<u32>,
    by_text: HashMap<Box<str>, u32>,
}

impl Names {
    /// For a file of `bytes`, which bounds the table of numbers.
    pub(super) fn new(bytes: usize) -> Self {
        Self { number_bound: bytes / 2 + 1024, ..Self::default() }
    }

    /// The names 1 to `count`.
    pub(super) fn numbered(count: usize) -> Self {
        let mut names = Self::new(2 * count);
        (1..=count).for_each(|number| _ = names.index(&number.to_string()));
        names
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.len()).filter_map(|index| self.get(index))
    }

    /// A name's value, if it is a small number in its one plain spelling.
    #[inline]
    fn number(&self, name: &str) -> Option<usize> {
        if !matches!(name.as_bytes(), [b'0'] | [b'1'..=b'9', ..]) || name.len() > 9 {
            return None;
        }
        let digit = |value: usize, byte: u8| {
            byte.is_ascii_digit().then(|| value * 10 + usize::from(byte - b'0'))
        };
        name.bytes().try_fold(0, digit).filter(|&value| value < self.number_bound)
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
        let next = self.len() as u32;
        if let Some(number) = self.number(name) {
            if self.by_number.len() <= number {
                self.by_number.resize(number + 1, NONE);
            }
            if self.by_number[number] != NONE {
                return self.by_number[number];
            }
            self.by_number[number] = next;
        } else if let Some(&index) = self.by_text.get(name) {
            return index;
        } else {
            self.by_text.insert(name.into(), next);
        }
        self.text.push_str(name);
        self.ends.push(self.text.len());
        next
    }

    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(super) fn get(&self, index: usize) -> Option<&str> {
        let end = *self.ends.get(index)?;
        Some(&self.text[index.checked_sub(1).map_or(0, |previous| self.ends[previous])..end])
    }
}
