//! The colour, marker and dashes that tell one series from another.

use std::f64::consts::TAU;

use maud::{Html, html};

use super::Charts;
use crate::plot::colours::{CATEGORIES, GREY, INK};
use crate::plot::svg::{Pixel, Stroke, point_list};

const LINE_WIDTH: f64 = 1.8;

/// A marker, which is a regular polygon.
#[derive(Clone, Copy)]
struct Shape {
    corners: u32,
    /// The angle of the first corner, in turns clockwise from the top.
    rotation: f64,
    /// Shapes with fewer corners need a larger radius to look the same size.
    radius: f64,
}

/// A disc, a square, a triangle, a diamond, and triangles that point down and right.
const SHAPES: [Shape; 6] = [
    Shape { corners: 12, rotation: 0.0, radius: 3.4 },
    Shape { corners: 4, rotation: 0.125, radius: 4.2 },
    Shape { corners: 3, rotation: 0.0, radius: 4.6 },
    Shape { corners: 4, rotation: 0.0, radius: 4.4 },
    Shape { corners: 3, rotation: 0.5, radius: 4.6 },
    Shape { corners: 3, rotation: 0.25, radius: 4.6 },
];

/// The dashes of controls and reference levels. An odd count, so that they pair with both colours.
const DASHES: [&str; 3] = ["6 4", "2 3", "10 3 2 3"];

/// How one series is drawn.
#[derive(Clone, Copy)]
pub(super) struct Style {
    pub(super) stroke: Stroke,
    shape: Shape,
    is_hollow: bool,
}

impl Style {
    pub(super) fn marker(&self, [x, y]: Pixel) -> Html {
        let Shape { corners, rotation, radius } = self.shape;
        let corner = |index| {
            let (sin, cos) = (TAU * (f64::from(index) / f64::from(corners) + rotation)).sin_cos();
            [x + radius * sin, y - radius * cos]
        };
        let colour = self.stroke.colour;
        html! {
            polygon points=(point_list((0..corners).map(corner))) stroke=(colour) stroke-width="1.2"
                fill={ @if self.is_hollow { "white" } @else { (colour) } } {}
        }
    }
}

/// A name's index in the list, to which it is added if it is new.
fn index_of(names: &mut Vec<String>, name: &str) -> usize {
    names.iter().position(|known| known == name).unwrap_or_else(|| {
        names.push(name.to_owned());
        names.len() - 1
    })
}

impl Charts {
    /// The style of an ordinary series. Past the last colour, colours return with other markers.
    pub(super) fn series_style(&mut self, name: &str) -> Style {
        let index = index_of(&mut self.series, name);
        Style {
            stroke: Stroke::solid(CATEGORIES[index % CATEGORIES.len()], LINE_WIDTH),
            shape: SHAPES[(index + index / CATEGORIES.len()) % SHAPES.len()],
            is_hollow: index / SHAPES.len() % 2 == 1,
        }
    }

    /// The style of a control or a reference level.
    pub(super) fn reference_style(&mut self, name: &str) -> Style {
        let index = index_of(&mut self.references, name);
        let solid = Stroke::solid([GREY, INK][index % 2], 0.8 * LINE_WIDTH);
        Style {
            stroke: Stroke { dashes: Some(DASHES[index % DASHES.len()]), ..solid },
            shape: SHAPES[index % SHAPES.len()],
            is_hollow: true,
        }
    }
}
