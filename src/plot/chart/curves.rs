//! Line charts, with error bars and reference levels.

use maud::{Html, html};

use super::style::Style;
use super::{Charts, chart};
use crate::Result;
use crate::plot::axes::{Axes, Axis};
use crate::plot::legend::{Entry, SYMBOL_WIDTH};
use crate::plot::svg::Stroke;

/// The fewest values that get an error bar. Two values say almost nothing about their spread.
const FEWEST_FOR_INTERVAL: usize = 3;
/// The most points of a curve that get markers. More would hide the line.
const MOST_MARKERS: usize = 25;
/// Curves with error bars are shifted sideways, so that bars at one x do not hide each other. The
/// shifts of all curves together span at most this many pixels, so that x can still be read.
const WIDEST_SHIFT: f64 = 14.0;
/// Half the width of the cap on an error bar, which is also the largest shift between two curves.
const CAP: f64 = 3.0;

/// A point of a curve.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Point {
    x: f64,
    y: f64,
    interval: Option<(f64, f64)>,
}

impl Point {
    pub(crate) fn new(x: f64, y: f64) -> Self {
        Self { x, y, interval: None }
    }

    /// Adds an error bar, if the interval comes from a sample of at least three values.
    pub(crate) fn interval(self, interval: Option<(f64, f64)>, sample_size: usize) -> Self {
        let is_drawn = |(low, high): &(f64, f64)| sample_size >= FEWEST_FOR_INTERVAL && low < high;
        Self { interval: interval.filter(is_drawn), ..self }
    }
}

enum Data {
    Curve(Vec<Point>),
    Control(Vec<Point>),
    Level(f64),
    Runs(Vec<Vec<Point>>),
}

/// What a line chart draws under one name. Points that are not finite are left out.
pub(crate) struct Series {
    name: String,
    data: Data,
}

fn finite(points: impl IntoIterator<Item = Point>) -> Vec<Point> {
    points.into_iter().filter(|point| point.x.is_finite() && point.y.is_finite()).collect()
}

fn sorted(points: impl IntoIterator<Item = Point>) -> Vec<Point> {
    let mut points = finite(points);
    points.sort_by(|a, b| a.x.total_cmp(&b.x));
    points
}

impl Series {
    /// A coloured line that joins the points from left to right.
    pub(crate) fn curve(name: impl Into<String>, points: impl IntoIterator<Item = Point>) -> Self {
        Self { name: name.into(), data: Data::Curve(sorted(points)) }
    }

    /// The curve of a control, such as random pruning, which is dashed and has no colour.
    pub(crate) fn control(
        name: impl Into<String>,
        points: impl IntoIterator<Item = Point>,
    ) -> Self {
        Self { name: name.into(), data: Data::Control(sorted(points)) }
    }

    /// A dashed line across the whole chart, such as the unpruned baseline.
    pub(crate) fn level(name: impl Into<String>, y: f64) -> Self {
        Self { name: name.into(), data: Data::Level(y) }
    }

    /// Several thin lines of one colour, such as one ROC curve for each seed.
    pub(crate) fn runs(
        name: impl Into<String>,
        lines: impl IntoIterator<Item = Vec<(f64, f64)>>,
    ) -> Self {
        let line = |points: Vec<_>| finite(points.into_iter().map(|(x, y)| Point::new(x, y)));
        Self { name: name.into(), data: Data::Runs(lines.into_iter().map(line).collect()) }
    }

    fn points(&self) -> impl Iterator<Item = &Point> {
        let lines = match &self.data {
            Data::Curve(points) | Data::Control(points) => std::slice::from_ref(points),
            Data::Level(_) => &[],
            Data::Runs(lines) => lines,
        };
        lines.iter().flatten()
    }

    /// Every y that the axis must hold.
    fn heights(&self) -> impl Iterator<Item = f64> {
        let level = if let Data::Level(y) = self.data { Some(y) } else { None };
        let ends = self.points().filter_map(|point| point.interval).flat_map(<[f64; 2]>::from);
        self.points().map(|point| point.y).chain(ends).chain(level)
    }

    fn has_markers(&self) -> bool {
        matches!(&self.data, Data::Curve(points) | Data::Control(points) if points.len() <= MOST_MARKERS)
    }

    fn entry(&self, style: &Style) -> Entry {
        let symbol = html! {
            (style.stroke.through([[-SYMBOL_WIDTH / 2.0, 0.0], [SYMBOL_WIDTH / 2.0, 0.0]]))
            @if self.has_markers() { (style.marker([0.0, 0.0])) }
        };
        Entry { symbol, name: self.name.clone() }
    }

    /// Draws the series `shift` pixels to the right of its true position.
    fn draw(&self, axes: &Axes, style: &Style, shift: f64) -> Html {
        let at = |x, y| {
            let [column, row] = axes.at(x, y);
            [column + shift, row]
        };
        let line = |stroke: Stroke, points: &[Point]| {
            stroke.through(points.iter().map(|point| at(point.x, point.y)))
        };
        let thin = Stroke::solid(style.stroke.colour, 1.0);
        match &self.data {
            Data::Level(y) => {
                let x = &axes.ranges[0];
                style.stroke.through([axes.at(x.start, *y), axes.at(x.end, *y)])
            }
            Data::Runs(lines) => html! {
                @for points in lines { (line(Stroke { opacity: Some(0.6), ..thin }, points)) }
            },
            Data::Curve(points) | Data::Control(points) => html! {
                (line(style.stroke, points))
                @for point in points {
                    @if let Some((low, high)) = point.interval {
                        @let ([x, low], [_, high]) = (at(point.x, low), at(point.x, high));
                        @let cap = |y| [[x, y], [x - CAP, y], [x + CAP, y], [x, y]];
                        (thin.through(cap(low).into_iter().chain(cap(high))))
                    }
                    @if self.has_markers() { (style.marker(at(point.x, point.y))) }
                }
            },
        }
    }
}

impl Charts {
    /// A line chart, as SVG. A series with nothing to draw is left out of the legend too.
    pub(crate) fn lines(
        &mut self,
        title: &str,
        x_name: &str,
        y_name: &str,
        series: &[Series],
    ) -> Result<String> {
        let styled = series.iter().filter(|series| series.heights().any(f64::is_finite));
        let styled: Vec<_> = styled
            .map(|series| match series.data {
                Data::Curve(_) | Data::Runs(_) => (series, self.series_style(&series.name)),
                Data::Control(_) | Data::Level(_) => (series, self.reference_style(&series.name)),
            })
            .collect();
        let x = Axis::around(x_name, series.iter().flat_map(Series::points).map(|point| point.x));
        let y = Axis::around(y_name, series.iter().flat_map(Series::heights));
        let entries: Vec<_> = styled.iter().map(|(series, style)| series.entry(style)).collect();

        let has_bars = |series: &Series| series.points().any(|point| point.interval.is_some());
        let with_bars: Vec<_> = (0..styled.len()).filter(|&i| has_bars(styled[i].0)).collect();
        let step = CAP.min(WIDEST_SHIFT / with_bars.len() as f64);
        let shift = |index| match with_bars.binary_search(&index) {
            Ok(rank) => step * (rank as f64 - (with_bars.len() - 1) as f64 / 2.0),
            Err(_) => 0.0,
        };
        chart(title, [x, y], &entries, |axes| {
            html! {
                @for (index, (series, style)) in styled.iter().enumerate() {
                    (series.draw(axes, style, shift(index)))
                }
            }
        })
    }
}
