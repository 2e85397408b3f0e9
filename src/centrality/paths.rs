//! The arcs on the shortest paths from a batch of sources, in one order that suits all the sources.
//!
//! An arc is listed together with some of the sources, after all their shortest paths to its tail.
//! One source's arcs from one node lie side by side.
//! Close sources can mostly share an entry, so a batch needs few more than a single source does.

use crate::search::Mask;

#[derive(Clone, Copy, Default)]
pub(super) struct PathArc {
    /// Its tail and its head.
    pub(super) ends: [u32; 2],
    pub(super) edge: u32,
    /// The sources on whose shortest paths it lies.
    pub(super) mask: Mask,
}

impl PathArc {
    #[inline(always)]
    pub(super) fn head(&self) -> usize {
        self.ends[1] as usize
    }
}

/// The result of one search.
#[derive(Clone, Copy)]
pub(super) struct Paths<'a> {
    pub(super) arcs: &'a [PathArc],
    /// The nodes that the sources reach, each once. A batch's list may hold other nodes too.
    pub(super) reached: &'a [u32],
}

/// Makes a list at least `size` long, with a quarter to spare so that it seldom grows again.
///
/// A list that is longer than its content lets a loop write an entry before it knows whether the
/// entry is wanted, which avoids a branch that cannot be predicted.
#[inline(always)]
pub(super) fn lengthen<T: Clone + Default>(list: &mut Vec<T>, size: usize) {
    if list.len() < size {
        list.resize(size + size / 4, T::default());
    }
}
