//! Nodes' names and their indices.

use std::fmt::{Display, Write};
use std::ops::Index;

use foldhash::HashMap;
use smol_str::SmolStr;

use crate::graph::NONE;

/// A table of this many numbers stays in the cache by itself.
const CACHED_NUMBERS: usize = 1 << 18;

/// Texts side by side, with no allocation for each.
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
/// Most large files name nodes by small numbers, which index a table and need no hashing.
#[derive(Clone, Debug, Default)]
pub(super) struct Names {
    pub(super) texts: Texts,
    /// Numbers below this go in `by_number`.
    number_bound: usize,
    by_number: Vec<u32>,
    /// Short names lie in the table itself.
    by_text: HashMap<SmolStr, u32>,
}

impl Names {
    /// For a file of `bytes`, which bounds the table of numbers.
    pub(super) fn new(bytes: usize) -> Self {
        Self { number_bound: bytes / 2 + 1024, ..Self::default() }
    }

    /// The names 1 to `count`.
    pub(super) fn numbered(count: usize) -> Self {
        Self::listed(1..count + 1).unwrap_or_default()
    }

    /// These names in order, or the first that is empty or comes again.
    pub(super) fn listed(all: impl ExactSizeIterator<Item: Display>) -> Result<Self, String> {
        let (mut names, mut text) = (Self::new(4 * all.len()), String::new());
        for (place, name) in (0..).zip(all) {
            text.clear();
            if write!(text, "{name}").is_err() || text.is_empty() || names.index(&text) != place {
                return Err(text);
            }
        }
        Ok(names)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &str> {
        self.texts.iter()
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
        self.texts.push(name);
        next
    }

    pub(super) fn len(&self) -> usize {
        self.texts.len()
    }

    pub(super) fn get(&self, index: usize) -> Option<&str> {
        (index < self.len()).then(|| &self.texts[index])
    }
}
