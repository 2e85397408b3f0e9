//! The charts of a report: curves with error bars, and box plots.

mod boxes;
mod curves;
mod style;

pub(crate) use curves::{Point, Series};

use maud::{Html, html};

use super::axes::{Axes, Axis};
use super::legend::{Entry, legend};
use super::svg::{Block, CAPTION_SIZE};
use crate::Result;

/// The size of a chart without its title and legend. Two fit side by side on a report page.
const WIDTH: f64 = 520.0;
const HEIGHT: f64 = 310.0;

/// Draws the charts of one report.
///
/// A series gets its colour and marker when its name is first drawn, and keeps them in all later
/// charts. The first twelve series differ in both.
#[derive(Default)]
pub(crate) struct Charts {
    /// The names of the coloured series, in order of first appearance.
    series: Vec<String>,
    /// The same for controls and reference levels, which are grey or black and dashed.
    references: Vec<String>,
}

/// A whole chart: its title, the axes with the `marks` drawn on them, and the legend below.
fn chart(
    title: &str,
    [x, y]: [Axis<'_>; 2],
    entries: &[Entry],
    marks: impl FnOnce(&Axes) -> Html,
) -> Result<String> {
    let axes = Axes::draw([WIDTH, HEIGHT], &x, &y)?;
    let plot = Block { markup: html! { (axes.markup) (marks(&axes)) }, height: HEIGHT };
    let title = Block::centred_text(title, CAPTION_SIZE, WIDTH);
    Ok(Block::stack([title, plot, legend(entries, WIDTH)]).into_document(WIDTH))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn curve(name: &str, sample_size: usize) -> Series {
        let point = |x: f64| Point::new(x, x).interval(Some((x - 0.5, x + 0.5)), sample_size);
        Series::curve(name, [1.0, 2.0, f64::NAN].map(point))
    }

    fn lines(charts: &mut Charts, series: &[Series]) -> String {
        charts.lines("title", "x", "y", series).unwrap()
    }

    #[test]
    fn a_series_keeps_its_colour_in_later_charts() {
        let mut charts = Charts::default();
        let both = lines(&mut charts, &[curve("first", 1), curve("second", 1)]);
        let second = lines(&mut charts, &[curve("second", 1)]);
        assert!(both.contains("#0072B2") && both.contains("#D55E00"));
        assert!(!second.contains("#0072B2") && second.contains("#D55E00"));
    }

    #[test]
    fn two_values_make_no_error_bar_and_no_box() {
        let count_lines = |sample_size| {
            let svg = lines(&mut Charts::default(), &[curve("a", sample_size)]);
            svg.matches(r##"fill="none" stroke="#0072B2""##).count()
        };
        // The curve and its sample in the legend, and then a bar at each of the two points.
        assert_eq!((count_lines(2), count_lines(3)), (2, 4));
        let count_boxes = |values: &[f64]| {
            let svg = Charts::default().boxes("title", "y", &["g"], &["a"], |_, _| values.to_vec());
            svg.unwrap().matches("fill-opacity").count()
        };
        assert_eq!((count_boxes(&[1.0, 2.0]), count_boxes(&[1.0, 2.0, 3.0, 4.0, 9.0])), (0, 1));
    }

    #[test]
    fn empty_and_extreme_series_are_drawn_and_names_stay_text() {
        for heights in [[f64::NAN; 2], [0.0; 2], [-1.7e308, 1.7e308], [1e-300, 2e-300], [1e17; 2]] {
            let series = Series::curve("<b>", heights.map(|y| Point::new(y, y)));
            let svg = lines(&mut Charts::default(), &[series, Series::level("<i>", heights[0])]);
            assert!(!svg.contains("NaN") && !svg.contains("<b>") && !svg.contains("<i>"), "{svg}");
        }
    }
}
