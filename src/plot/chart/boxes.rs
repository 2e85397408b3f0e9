//! Box plots, which also show every value.

use maud::{Html, html};

use super::style::Style;
use super::{Charts, chart};
use crate::Result;
use crate::plot::axes::{Axes, Axis, Ticks};
use crate::plot::legend::Entry;
use crate::plot::svg::{Anchor, Stroke, TEXT_SIZE, point_list, shortened, text};

/// The fewest values that get a box. A box shows five numbers, so fewer values are only drawn.
const FEWEST_FOR_BOX: usize = 5;
/// The share of a group's width that its boxes stand in, and the share of that which they fill.
const GROUP_FILL: f64 = 0.84;
const BOX_FILL: f64 = 0.76;

impl Charts {
    /// A box plot, as SVG. Each of `groups` has a box for each of `names`, which shows the range,
    /// quartiles and median of the finite `values(group, name)`, with a marker at each.
    pub(crate) fn boxes(
        &mut self,
        title: &str,
        y_name: &str,
        groups: &[&str],
        names: &[&str],
        values: impl Fn(usize, usize) -> Vec<f64>,
    ) -> Result<String> {
        // A name that an earlier chart drew as a control stays without colour.
        let style = |name: &&str| match self.references.iter().any(|known| known == name) {
            true => self.reference_style(name),
            false => self.series_style(name),
        };
        let styles: Vec<_> = names.iter().map(style).collect();
        let pitch = GROUP_FILL / names.len() as f64;
        let mut samples = Vec::new();
        for group in 0..groups.len() {
            for (name, &style) in styles.iter().enumerate() {
                let mut sorted = values(group, name);
                sorted.retain(|value| value.is_finite());
                sorted.sort_unstable_by(f64::total_cmp);
                let x = group as f64 + (1.0 - GROUP_FILL) / 2.0 + pitch * (name as f64 + 0.5);
                samples.push(Sample { x, half_width: BOX_FILL * pitch / 2.0, sorted, style });
            }
        }
        let x = Axis { name: "", range: 0.0..groups.len().max(1) as f64, ticks: Ticks::Hidden };
        let y = Axis::around(y_name, samples.iter().flat_map(|sample| &sample.sorted).copied());
        let entry = |(name, style): (&&str, &Style)| Entry {
            symbol: style.marker([0.0, 0.0]),
            name: (*name).to_owned(),
        };
        let entries: Vec<_> = names.iter().zip(&styles).map(entry).collect();
        chart(title, [x, y], &entries, |axes| {
            let bottom = axes.ranges[1].start;
            let group_width = axes.at(1.0, bottom)[0] - axes.at(0.0, bottom)[0];
            html! {
                @for (index, group) in groups.iter().enumerate() {
                    @let [x, y] = axes.at(index as f64 + 0.5, bottom);
                    @let name = shortened(group, TEXT_SIZE, group_width);
                    (text(&name, [x, y + TEXT_SIZE], TEXT_SIZE, Anchor::Middle))
                }
                @for sample in &samples { (sample.draw(axes)) }
            }
        })
    }
}

/// The values of one box, and where it stands on the axis of groups.
struct Sample {
    x: f64,
    half_width: f64,
    sorted: Vec<f64>,
    style: Style,
}

impl Sample {
    fn draw(&self, axes: &Axes) -> Html {
        let colour = self.style.stroke.colour;
        // `across` runs from -1 at the box's left edge to 1 at its right.
        let at = |across: f64, y| axes.at(self.x + across * self.half_width, y);
        html! {
            @if self.sorted.len() >= FEWEST_FOR_BOX {
                @let [least, lower, median, upper, most] =
                    [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| quantile(&self.sorted, share));
                @let corners = [at(-1.0, lower), at(1.0, lower), at(1.0, upper), at(-1.0, upper)];
                polygon points=(point_list(corners)) fill=(colour) fill-opacity="0.2"
                    stroke=(colour) {}
                (Stroke::solid(colour, 1.0).through([at(0.0, least), at(0.0, lower)]))
                (Stroke::solid(colour, 1.0).through([at(0.0, upper), at(0.0, most)]))
                (Stroke::solid(colour, 2.5).through([at(-1.0, median), at(1.0, median)]))
            }
            // Neighbouring values stand left, centre and right in turn, so that equal ones show.
            @for (&value, across) in self.sorted.iter().zip([0.0, -0.4, 0.4].into_iter().cycle()) {
                (self.style.marker(at(across, value)))
            }
        }
    }
}

/// The value that a `share` of the sorted values lie below, interpolated between neighbours.
fn quantile(sorted: &[f64], share: f64) -> f64 {
    let index = share * (sorted.len() - 1) as f64;
    let (below, above) = (sorted[index as usize], sorted[index.ceil() as usize]);
    if below == above { below } else { (1.0 - index.fract()) * below + index.fract() * above }
}
