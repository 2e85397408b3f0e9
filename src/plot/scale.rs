//! The colour of each score, and the colour bar that explains it.

use std::ops::RangeInclusive;

use maud::html;

use super::axes::number;
use super::colours::{BLUES, Colour, NEUTRAL, REDS, SAND_TO_PLUM};
use super::svg::{Anchor, Block, TEXT_SIZE, px, shortened, text};
use crate::graph::TermSize;
use crate::{EdgeScores, Id, LeastSignificant};

/// The share of signed scores that lie within the colour bar. The rest get its strongest colours,
/// so that a few extreme scores do not leave all the others pale.
const WITHIN_BAR: f64 = 0.97;
/// Scores that differ by at most this share of their terms get the same colour.
const ROUNDING: f64 = 1e-12;
/// The positions along the colour bar that are labelled.
const TICKS: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// How one score is turned into colours.
pub(super) struct Scale {
    /// All the scores, in rising order.
    pub(super) sorted: Vec<f64>,
    kind: Kind,
}

enum Kind {
    /// Red below zero and blue above it. Scores up to `zero` in size are grey. The colours are palest
    /// at the size `palest`, which is 0 unless all scores have one sign, and strongest from `limit` on.
    BySign { zero: f64, palest: f64, limit: f64 },
    /// From pale for the least significant score to dark for the most. It goes by rank among the
    /// `distinct` scores, since scores such as betweenness span orders of magnitude.
    ByRank { distinct: Vec<f64>, least_significant: LeastSignificant },
}

fn sort(mut values: Vec<f64>) -> Vec<f64> {
    values.sort_unstable_by(f64::total_cmp);
    values
}

impl Kind {
    fn by_sign(sorted: &[f64], zero: f64) -> Self {
        let sizes =
            sort(sorted.iter().map(|score| score.abs()).filter(|&size| size > zero).collect());
        let within = (WITHIN_BAR * sizes.len().saturating_sub(1) as f64) as usize;
        let limit = sizes.get(within).copied().unwrap_or(1.0);
        // Both ends are rounded outwards, to a fifth of the limit's leading power of ten.
        let step = (10f64.powf(limit.log10().floor()) / 5.0).max(f64::MIN_POSITIVE);
        let limit = ((limit / step).ceil() * step).min(f64::MAX);
        let has_one_sign = sorted[0] > zero || sorted[sorted.len() - 1] < -zero;
        let palest = if has_one_sign { (sizes[0] / step).floor() * step } else { 0.0 };
        Self::BySign { zero, palest: if palest < limit { palest } else { 0.0 }, limit }
    }
}

impl Scale {
    pub(super) fn new<N: Id, E: Id>(scores: &EdgeScores<N, E>) -> Self {
        let (sorted, least_significant) =
            (sort(scores.values().to_vec()), scores.least_significant());
        // A curvature has a sign even where all its values are positive. It is known by being
        // pruned from the top and summed from terms that cancel.
        let terms_cancel = !matches!(scores.term_size(), TermSize::Own);
        let is_curvature = terms_cancel && least_significant == LeastSignificant::Highest;
        let kind = if sorted.first().is_some_and(|&least| least < 0.0 || is_curvature) {
            let zero = if let TermSize::Uniform(size) = scores.term_size() {
                ROUNDING * size
            } else {
                0.0
            };
            Kind::by_sign(&sorted, zero)
        } else {
            let mut distinct = sorted.clone();
            distinct.dedup_by(|next, last| *next - *last <= ROUNDING * *last);
            Kind::ByRank { distinct, least_significant }
        };
        Self { sorted, kind }
    }

    /// How strong a score's colour is, from 0 to 1.
    pub(super) fn emphasis(&self, score: f64) -> f64 {
        match &self.kind {
            Kind::BySign { palest, limit, .. } => {
                ((score.abs() - palest) / (limit - palest)).min(1.0)
            }
            Kind::ByRank { distinct, .. } if distinct.len() == 1 => 0.5,
            Kind::ByRank { distinct, least_significant } => {
                let rank = distinct.partition_point(|&other| other <= score) - 1;
                let share = rank as f64 / (distinct.len() - 1) as f64;
                if *least_significant == LeastSignificant::Lowest { share } else { 1.0 - share }
            }
        }
    }

    pub(super) fn colour(&self, score: f64) -> Colour {
        let ramp = match self.kind {
            Kind::BySign { zero, .. } if score.abs() <= zero => return NEUTRAL,
            Kind::BySign { .. } if score < 0.0 => REDS,
            Kind::BySign { .. } => BLUES,
            Kind::ByRank { .. } => SAND_TO_PLUM,
        };
        ramp.at(self.emphasis(score))
    }

    /// The score at a position from 0 to 1 along the colour bar.
    fn score_at(&self, position: f64) -> f64 {
        let [low, high] = match self.kind {
            Kind::ByRank { ref distinct, .. } => {
                return distinct[(position * (distinct.len() - 1) as f64).round() as usize];
            }
            Kind::BySign { palest: 0.0, limit, .. } => [-limit, limit],
            Kind::BySign { palest, limit, .. } if self.sorted[0] < 0.0 => [-limit, -palest],
            Kind::BySign { palest, limit, .. } => [palest, limit],
        };
        (1.0 - position) * low + position * high
    }

    /// The labels at [`TICKS`], with as few digits as tell them apart.
    fn labels(&self) -> [String; TICKS.len()] {
        const DIGITS: RangeInclusive<usize> = 3..=6;
        let scores = TICKS.map(|position| self.score_at(position));
        let are_distinct = |&digits: &usize| {
            scores.array_windows().all(|&[a, b]| a == b || number(a, digits) != number(b, digits))
        };
        let digits = DIGITS.into_iter().find(are_distinct).unwrap_or(*DIGITS.end());
        let mut labels = scores.map(|score| number(score, digits));
        if let Kind::BySign { limit, .. } = self.kind {
            if self.sorted[0] < -limit {
                labels[0].insert_str(0, "≤ ");
            }
            if self.sorted[self.sorted.len() - 1] > limit {
                labels[TICKS.len() - 1].insert_str(0, "≥ ");
            }
        }
        labels
    }

    /// The colour bar under the score's name, centred in `width`. There must be at least one score.
    pub(super) fn bar(&self, name: &str, width: f64) -> Block {
        /// An odd number, so that the middle step shows the colour of zero.
        const STEPS: u32 = 45;
        const STEP_WIDTH: f64 = 8.0;
        const BAR_HEIGHT: f64 = 10.0;
        let (length, line) = (f64::from(STEPS) * STEP_WIDTH, 1.5 * TEXT_SIZE);
        let left = (width - length) / 2.0;
        let name = match self.kind {
            Kind::BySign { .. } => name.to_owned(),
            Kind::ByRank { .. } => format!("{name}, coloured by rank"),
        };
        let name = shortened(&name, TEXT_SIZE, width);
        let markup = html! {
            (text(&name, [width / 2.0, line / 2.0], TEXT_SIZE, Anchor::Middle))
            @for step in (0..STEPS).map(f64::from) {
                @let colour = self.colour(self.score_at(step / f64::from(STEPS - 1)));
                // Each step reaches to the end, under the later ones, so that no seams show.
                rect x=(px(left + step * STEP_WIDTH)) y=(px(line)) height=(BAR_HEIGHT)
                    width=(px(length - step * STEP_WIDTH)) fill=(colour) {}
            }
            @for (position, label) in TICKS.into_iter().zip(self.labels()) {
                @let at = [left + position * length, 1.5 * line + BAR_HEIGHT];
                (text(&label, at, TEXT_SIZE, Anchor::Middle))
            }
        };
        Block { markup, height: 2.3 * line + BAR_HEIGHT }
    }
}
