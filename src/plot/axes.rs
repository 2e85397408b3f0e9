//! A pair of numbered axes, drawn by plotters, and the map from data to the page.

use std::ops::Range;

use maud::Html;
use plotters::prelude::*;

use super::colours::{GREY, GRID, INK};
use super::svg::{FONT, Pixel, TEXT_SIZE, printable, shortened, text_width};
use crate::{Error, Result};

/// The largest magnitude on an axis. plotters never finishes an axis whose length overflows.
pub(super) const LARGEST_VALUE: f64 = 1e150;

/// plotters divides every font size by this when it writes SVG.
const PLOTTERS_FONT_SCALE: f64 = 1.24;

/// Which of an axis's round numbers are written beside it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ticks {
    All,
    /// Only whole numbers, for a count.
    Whole,
    /// None, for an axis of categories.
    #[cfg_attr(
        not(feature = "train"),
        allow(dead_code, reason = "only the studies draw box plots")
    )]
    Hidden,
}

/// One axis of a chart.
pub(super) struct Axis<'a> {
    pub(super) name: &'a str,
    pub(super) range: Range<f64>,
    pub(super) ticks: Ticks,
}

impl<'a> Axis<'a> {
    /// An axis that holds all the finite values, with a little room at each end.
    pub(super) fn around(name: &'a str, values: impl IntoIterator<Item = f64>) -> Self {
        const ROOM: f64 = 0.05;
        let values: Vec<f64> = values.into_iter().filter(|value| value.is_finite()).collect();
        let Range { start, end } = span(values.iter().copied());
        let are_whole = values.iter().all(|value| value.fract() == 0.0) && end - start >= 2.0;
        Self {
            name,
            range: start - ROOM * (end - start)..end + ROOM * (end - start),
            ticks: if are_whole { Ticks::Whole } else { Ticks::All },
        }
    }

    /// The text at a tick, with as many digits as it takes to tell it from the next.
    fn label(&self, value: f64) -> String {
        let length = self.range.end - self.range.start;
        let digits = (value.abs() / length).log10().ceil().max(0.0) as usize + 3;
        match self.ticks {
            Ticks::Whole if (value - value.round()).abs() > 1e-6 => String::new(),
            Ticks::Hidden => String::new(),
            // Adding up steps can leave 1e-17 where the tick means 0.
            _ if value.abs() < 1e-9 * length => "0".to_owned(),
            _ => number(value, digits),
        }
    }

    /// An estimate of the width of the longest tick label.
    fn label_width(&self) -> f64 {
        let ticks = plotters::coord::types::RangedCoordf64::from(self.range.clone());
        let labels = ticks.key_points(MOST_TICKS).into_iter().map(|tick| self.label(tick));
        labels.map(|label| text_width(&label, TEXT_SIZE)).fold(0.0, f64::max)
    }
}

/// The most ticks on an axis. Steps are 1, 2 or 5 times a power of ten, so at least three remain.
const MOST_TICKS: usize = 8;

/// Axes that have been drawn.
pub(super) struct Axes {
    pub(super) markup: Html,
    /// The ranges of x and y.
    pub(super) ranges: [Range<f64>; 2],
    /// Where the starts and ends of those ranges lie on the page.
    pixels: [Range<f64>; 2],
}

impl Axes {
    /// Draws axes that fill `size`, together with their labels and names.
    pub(super) fn draw([width, height]: Pixel, x: &Axis<'_>, y: &Axis<'_>) -> Result<Self> {
        const MARGIN: f64 = 8.0;
        /// The room for an axis's name and tick marks.
        const NAME_ROOM: f64 = 2.2 * TEXT_SIZE;
        let drawing_failed = |error: DrawingAreaErrorKind<_>| Error::Drawing(error.to_string());
        let fitting_labels = width / (x.label_width() + 2.0 * TEXT_SIZE);
        let x_ticks = if x.ticks == Ticks::Hidden { 0 } else { fitting_labels as usize };
        let mut svg = String::new();
        let [columns, rows] = {
            let size = (width as u32, height as u32);
            let area = SVGBackend::with_string(&mut svg, size).into_drawing_area();
            let mut chart = ChartBuilder::on(&area)
                .margin(MARGIN)
                .margin_right(MARGIN + x.label_width() / 2.0)
                .x_label_area_size(NAME_ROOM + TEXT_SIZE)
                .y_label_area_size(NAME_ROOM + y.label_width())
                .build_cartesian_2d(x.range.clone(), y.range.clone())
                .map_err(drawing_failed)?;
            chart
                .configure_mesh()
                .disable_x_mesh()
                .max_light_lines(0)
                .bold_line_style(RGBColor::from(GRID))
                .axis_style(RGBColor::from(GREY))
                .label_style((FONT, PLOTTERS_FONT_SCALE * TEXT_SIZE, &RGBColor::from(INK)))
                .x_labels(x_ticks.min(MOST_TICKS))
                .y_labels(MOST_TICKS)
                .x_label_formatter(&|&value| x.label(value))
                .y_label_formatter(&|&value| y.label(value))
                .x_desc(printable(&shortened(x.name, TEXT_SIZE, width)))
                .y_desc(printable(&shortened(y.name, TEXT_SIZE, height)))
                .draw()
                .map_err(drawing_failed)?;
            area.present().map_err(drawing_failed)?;
            let (left, bottom) = chart.backend_coord(&(x.range.start, y.range.start));
            let (right, top) = chart.backend_coord(&(x.range.end, y.range.end));
            [left..right, bottom..top]
        };
        Ok(Self {
            markup: Html::from_already_escaped(svg),
            ranges: [x.range.clone(), y.range.clone()],
            pixels: [columns, rows].map(|range| range.start.into()..range.end.into()),
        })
    }

    /// Where a data point lies on the page. A point beyond an axis is moved to its end.
    pub(super) fn at(&self, x: f64, y: f64) -> Pixel {
        [(0, x), (1, y)].map(|(axis, value)| {
            let (data, pixels) = (&self.ranges[axis], &self.pixels[axis]);
            let share = ((value - data.start) / (data.end - data.start)).clamp(0.0, 1.0);
            pixels.start + share * (pixels.end - pixels.start)
        })
    }
}

/// The range of the values, widened if they are too close together to draw an axis between.
pub(super) fn span(values: impl Iterator<Item = f64>) -> Range<f64> {
    /// Values that differ by less than this share of their size count as one.
    const RESOLUTION: f64 = 1e-9;
    let values = values.map(|value| value.clamp(-LARGEST_VALUE, LARGEST_VALUE));
    let (low, high) = values.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), value| {
        (low.min(value), high.max(value))
    });
    let size = low.abs().max(high.abs());
    if low > high {
        0.0..1.0
    } else if high - low <= RESOLUTION * size.max(RESOLUTION) {
        let room = 0.05 * if size > RESOLUTION { size } else { 1.0 };
        low - room..high + room
    } else {
        low..high
    }
}

/// A number rounded to some significant digits, with an exponent if it is very large or small.
pub(super) fn number(value: f64, digits: usize) -> String {
    let rounded: f64 = format!("{value:.*e}", digits - 1).parse().unwrap_or(value);
    match rounded.abs() {
        0.0 => "0".to_owned(),
        1e-4..1e7 => rounded.to_string(),
        _ => format!("{rounded:e}"),
    }
}
