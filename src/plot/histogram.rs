//! How a score is distributed over the edges.
//!
//! Two things could flatten a histogram. A few far outliers would squeeze all other scores into one
//! bar, so they are left off the axis. One towering bar would make all others invisible, so it is
//! cut. A note under the histogram gives the numbers in both cases.

use std::ops::{Range, RangeInclusive};

use maud::{Html, html};

use super::axes::{Axes, Axis, LARGEST_VALUE, Ticks, number, span};
use super::colours::{Colour, GREY};
use super::scale::Scale;
use super::svg::{Block, Stroke, TEXT_SIZE, counted, moved, px};
use crate::{EdgeScores, Id, Result};

/// About how many bars a histogram has.
const BINS: f64 = 36.0;
/// The height of a histogram, and the narrowest and widest that it is drawn.
const HEIGHT: f64 = 200.0;
const WIDTHS: RangeInclusive<f64> = 300.0..=620.0;
/// At most this share of the scores at each end, or one score, can be left off the axis.
const TAIL: f64 = 0.02;
/// The fewest scores among which any counts as an outlier.
const FEWEST_FOR_OUTLIERS: usize = 8;
/// The tallest bar is cut if it is more than this many times as tall as the next.
const TOWERING: f64 = 8.0;

/// A histogram of each named score, over the distinct edges.
///
/// Far outliers are left off the axis, and a bar that towers over all others is cut. A note under
/// the histogram then gives their numbers.
///
/// ```
/// use graph_ricci::{curvature::forman, generate, plot};
///
/// let scores = forman(&generate::barabasi_albert(200, 2, 1)?)?;
/// assert!(plot::histograms(&[("Forman curvature", &scores)])?.contains("Forman curvature"));
/// # Ok::<(), graph_ricci::Error>(())
/// ```
pub fn histograms<N: Id, E: Id>(scores: &[(&str, &EdgeScores<N, E>)]) -> Result<String> {
    let width = [520.0, 1000.0][usize::from(scores.len() > 1)];
    let histogram = |&(name, scores): &(&str, &EdgeScores<N, E>)| {
        Histogram::new(name, scores.values(), &Scale::new(scores), |_| true)
    };
    Ok(grid(&Vec::from_iter(scores.iter().map(histogram)), width)?.into_document(width))
}

/// The histograms in centred rows that fit `width`.
pub(super) fn grid(histograms: &[Histogram], width: f64) -> Result<Block> {
    let most_across = ((width / WIDTHS.start()) as usize).max(1);
    let across = histograms.len().div_ceil(histograms.len().div_ceil(most_across).max(1)).max(1);
    let cell = (width / across as f64).min(*WIDTHS.end());
    let row = |row: &[Histogram]| {
        let blocks =
            row.iter().map(|histogram| histogram.draw(cell)).collect::<Result<Vec<_>>>()?;
        let left = (width - cell * row.len() as f64) / 2.0;
        let markup = html! {
            @for (column, block) in blocks.iter().enumerate() {
                (moved([left + cell * column as f64, 0.0], &block.markup))
            }
        };
        Ok(Block { markup, height: blocks.iter().map(|block| block.height).fold(0.0, f64::max) })
    };
    Ok(Block::stack(histograms.chunks(across).map(row).collect::<Result<Vec<_>>>()?))
}

#[derive(Clone, Copy, Default)]
struct Bar {
    edges: usize,
    kept: usize,
    /// The colour of the bar's median score, if it has any.
    colour: Option<Colour>,
}

/// The counts of one score, ready to be drawn at any width.
pub(super) struct Histogram {
    name: String,
    bins: Bins,
    bars: Vec<Bar>,
    /// What was left off the axis.
    notes: Vec<String>,
}

impl Histogram {
    /// The edges that are not `kept` become the hollow part of each bar.
    pub(super) fn new(
        name: &str,
        scores: &[f64],
        scale: &Scale,
        kept: impl Fn(usize) -> bool,
    ) -> Self {
        let sorted = &scale.sorted;
        let shown = without_outliers(sorted);
        let bins = Bins::new(&sorted[shown.clone()]);
        let mut bars = vec![Bar::default(); bins.count];
        for bin in sorted[shown.clone()].chunk_by(|&a, &b| bins.index(a) == bins.index(b)) {
            let colour = Some(scale.colour(bin[bin.len() / 2]));
            bars[bins.index(bin[0])] = Bar { edges: bin.len(), kept: 0, colour };
        }
        for (edge, &score) in scores.iter().enumerate() {
            if (sorted[shown.start]..=sorted[shown.end - 1]).contains(&score) && kept(edge) {
                bars[bins.index(score)].kept += 1;
            }
        }
        let note = |outliers: &[f64]| {
            let [least, most] = [outliers.first()?, outliers.last()?].map(|&x| number(x, 3));
            let scores = if least == most {
                format!("at {least}")
            } else {
                format!("from {least} to {most}")
            };
            Some(format!("Off the axis: {} {scores}.", counted(outliers.len(), "edge")))
        };
        let notes =
            [&sorted[..shown.start], &sorted[shown.end..]].into_iter().filter_map(note).collect();
        Self { name: name.to_owned(), bins, bars, notes }
    }

    fn draw(&self, width: f64) -> Result<Block> {
        let mut heights: Vec<usize> = self.bars.iter().map(|bar| bar.edges).collect();
        heights.sort_unstable();
        let (tallest, second) = (heights.pop().unwrap_or(0), heights.pop().unwrap_or(0));
        let is_cut = second > 0 && tallest as f64 > TOWERING * second as f64;
        let top = if is_cut { 1.6 * second as f64 } else { 1.05 * tallest as f64 }.max(2.1);
        let cut_note = is_cut.then(|| format!("The cut bar holds {}.", counted(tallest, "edge")));

        let Bins { ticks, count, .. } = self.bins;
        let x = Axis { name: &self.name, range: self.bins.edge(0)..self.bins.edge(count), ticks };
        let y = Axis { name: "Edges", range: 0.0..top, ticks: Ticks::Whole };
        let axes = Axes::draw([width, HEIGHT], &x, &y)?;
        let markup = html! {
            (axes.markup)
            @for (index, bar) in self.bars.iter().enumerate() {
                (bar.draw(&axes, self.bins.edge(index)..self.bins.edge(index + 1)))
            }
        };
        let notes: Vec<_> = self.notes.iter().cloned().chain(cut_note).collect();
        let notes = Block::centred_text(&notes.join(" "), TEXT_SIZE - 1.0, width);
        Ok(Block::stack([Block { markup, height: HEIGHT }, notes]))
    }
}

impl Bar {
    fn draw(&self, axes: &Axes, scores: Range<f64>) -> Html {
        let Some(colour) = self.colour else { return html! {} };
        let ([left, bottom], [right, _]) = (axes.at(scores.start, 0.0), axes.at(scores.end, 0.0));
        let (left, right) = (left + 0.5, right - 0.5);
        // A bar that is not empty is at least a pixel tall.
        let top_of = |count: usize| axes.at(scores.start, count as f64)[1].min(bottom - 1.0);
        let (top, kept_top) = (top_of(self.edges), top_of(self.kept));
        html! {
            @if self.kept < self.edges {
                rect x=(px(left)) y=(px(top)) width=(px(right - left)) height=(px(bottom - top))
                    fill="white" stroke=(GREY) stroke-width="0.7" {}
            }
            @if self.kept > 0 {
                rect x=(px(left)) y=(px(kept_top)) width=(px(right - left))
                    height=(px(bottom - kept_top)) fill=(colour) {}
            }
            @if self.edges as f64 > axes.ranges[1].end {
                // The usual mark of a broken bar: a slanted gap near its top.
                (Stroke::solid(Colour::WHITE, 4.0).through([[left - 1.0, top + 16.0], [right + 1.0, top + 11.0]]))
            }
        }
    }
}

/// The indices of the sorted scores that the axis shows. An outlier lies in a tail, and is farther
/// from the scores between the tails than those are wide.
fn without_outliers(sorted: &[f64]) -> Range<usize> {
    let between_tails = |sorted: &[f64]| {
        let tail = (TAIL * sorted.len() as f64).ceil() as usize;
        let has_tails = sorted.len() >= FEWEST_FOR_OUTLIERS;
        let ends = has_tails.then(|| (sorted[tail], sorted[sorted.len() - 1 - tail]));
        ends.filter(|(low, high)| low < high)
    };
    // If all but the tails are one tie, the tails are taken among the distinct scores.
    let distinct = || Vec::from_iter(sorted.chunk_by(|a, b| a == b).map(|tie| tie[0]));
    let Some((low, high)) = between_tails(sorted).or_else(|| between_tails(&distinct())) else {
        return 0..sorted.len();
    };
    let width = high - low;
    sorted.partition_point(|&x| x < low - width)..sorted.partition_point(|&x| x <= high + width)
}

/// Bins of equal width, side by side.
#[derive(Clone, Copy)]
struct Bins {
    start: f64,
    width: f64,
    count: usize,
    ticks: Ticks,
}

impl Bins {
    /// Bins that cover the scores. Zero lies at a boundary, so that no bar mixes the two signs.
    fn new(scores: &[f64]) -> Self {
        let Range { start: low, end: high } = span(scores.iter().copied());
        let is_whole = |score: &f64| score.fract() == 0.0 && score.abs() < f64::from(u32::MAX);
        let (start, width, ticks) = if scores.iter().all(is_whole) {
            // Whole numbers need bins of whole widths, or some bins would hold more numbers than others.
            let width = ((high - low + 1.0) / BINS).ceil();
            ((low / width).floor() * width - 0.5, width, Ticks::Whole)
        } else {
            let width = (high - low) / BINS;
            ((low / width).floor() * width, width, Ticks::All)
        };
        Self { start, width, count: ((high - start) / width) as usize + 1, ticks }
    }

    fn edge(&self, index: usize) -> f64 {
        self.start + self.width * index as f64
    }

    fn index(&self, score: f64) -> usize {
        let score = score.clamp(-LARGEST_VALUE, LARGEST_VALUE);
        (((score - self.start) / self.width) as usize).min(self.count - 1)
    }
}
