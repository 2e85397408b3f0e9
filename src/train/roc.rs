//! The ROC curve (receiver operating characteristic), and the area under it.

use serde::{Deserialize, Serialize};

/// The ROC curve of one class against the rest.
///
/// Examples with equal scores make one sloping segment, so their order does not matter.
///
/// ```
/// use graph_ricci::{ndarray::array, train::Predictions};
///
/// let predictions = Predictions::new(vec![0, 1, 1], array![[0.8, 0.2], [0.6, 0.4], [0.1, 0.9]])?;
/// assert_eq!(predictions.evaluate(0.5)?.curves[0].points(), [(0.0, 0.0), (0.0, 1.0), (1.0, 1.0)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Roc(
    /// The numbers of false and true positives at each corner of the curve, as the threshold falls.
    Vec<[u64; 2]>,
);

impl Roc {
    /// Builds the curve from each example's score and whether it belongs to the class.
    pub(super) fn new(mut examples: Vec<(f64, bool)>) -> Self {
        examples.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut corners = vec![[0, 0]];
        let mut point = [0, 0];
        for tie in examples.chunk_by(|a, b| a.0 == b.0) {
            tie.iter().for_each(|&(_, positive)| point[usize::from(positive)] += 1);
            // A point in the middle of a straight segment is not a corner.
            if let [.., from, last] = corners[..]
                && (last[0] - from[0]) * (point[1] - last[1])
                    == (last[1] - from[1]) * (point[0] - last[0])
            {
                corners.pop();
            }
            corners.push(point);
        }
        Self(corners)
    }

    /// The false and true positive rates at the corners, from (0, 0) to (1, 1). Empty if the
    /// examples are all of the class, or none is.
    pub fn points(&self) -> Vec<(f64, f64)> {
        let Some([negatives, positives]) = self.totals() else { return Vec::new() };
        self.0.iter().map(|&[x, y]| (x as f64 / negatives, y as f64 / positives)).collect()
    }

    /// The area under the curve: the chance that an example of the class scores above another, with
    /// a tie as half. `None` where there are no [`points`](Self::points).
    pub fn area(&self) -> Option<f64> {
        let [negatives, positives] = self.totals()?;
        let doubled = |&[[x0, y0], [x1, y1]]: &[[u64; 2]; 2]| {
            (x1 as f64 - x0 as f64) * (y1 as f64 + y0 as f64)
        };
        Some(self.0.array_windows().map(doubled).sum::<f64>() / (2.0 * negatives * positives))
    }

    fn totals(&self) -> Option<[f64; 2]> {
        self.0.last().filter(|totals| !totals.contains(&0)).map(|totals| totals.map(|n| n as f64))
    }
}
