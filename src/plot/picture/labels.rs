//! Puts the nodes' names where they cover neither a node nor each other.

use std::cmp::Reverse;

use maud::{Html, html};

use crate::graph::Csr;
use crate::plot::svg::{Anchor, Pixel, px, shortened, text, text_width};

const FONT_SIZE: f64 = 11.0;
/// A longer name is cut short. It holds about 24 letters.
const WIDEST: f64 = 160.0;

/// Where a name may lie, in order of preference: to the right and left of its node, above and below
/// it, and then at the corners.
const DIRECTIONS: [[f64; 2]; 8] =
    [[1., 0.], [-1., 0.], [0., -1.], [0., 1.], [1., -1.], [-1., -1.], [1., 1.], [-1., 1.]];

#[derive(Clone, Copy)]
struct Rectangle {
    centre: Pixel,
    half_size: Pixel,
}

impl Rectangle {
    fn overlaps(&self, other: &Self) -> bool {
        (0..2).all(|axis| {
            (self.centre[axis] - other.centre[axis]).abs()
                < self.half_size[axis] + other.half_size[axis]
        })
    }

    fn lies_within(&self, size: Pixel) -> bool {
        (0..2).all(|axis| {
            (self.half_size[axis]..=size[axis] - self.half_size[axis]).contains(&self.centre[axis])
        })
    }

    /// The distance from a point to the nearest point of the rectangle.
    fn distance_to(&self, point: Pixel) -> f64 {
        let gap =
            |axis: usize| ((point[axis] - self.centre[axis]).abs() - self.half_size[axis]).max(0.0);
        gap(0).hypot(gap(1))
    }
}

/// A name that has found room.
pub(super) struct Label {
    pub(super) node: usize,
    name: String,
    bounds: Rectangle,
    /// -1, 0 or 1, as the name lies to the left of its node, in line with it or to its right.
    side: f64,
}

impl Label {
    /// The name on a pale patch, which keeps it legible over edges. The end of the text that is
    /// nearest to the node is fixed, so that it stays beside the node in a narrower font.
    pub(super) fn draw(&self) -> Html {
        let Rectangle { centre: [x, y], half_size: [half_width, half_height] } = self.bounds;
        let anchor = match self.side {
            ..0.0 => Anchor::End,
            0.0 => Anchor::Middle,
            _ => Anchor::Start,
        };
        html! {
            rect x=(px(x - half_width)) y=(px(y - half_height)) width=(px(2.0 * half_width))
                height=(px(2.0 * half_height)) rx="4" fill="white" opacity="0.7" {}
            (text(&self.name, [x - self.side * half_width, y], FONT_SIZE, anchor))
            "\n"
        }
    }
}

/// Labels for as many of the names as find room in a panel of the given size. Nodes of higher degree
/// choose first. Each takes the free position that is farthest from all other nodes, so that it is
/// clear which node a name belongs to.
pub(super) fn arrange(
    names: &[String],
    csr: &Csr,
    points: &[Pixel],
    radius: f64,
    size: Pixel,
) -> Vec<Label> {
    /// Beyond this distance from other nodes, a position is as good as any.
    const CLEAR: f64 = 14.0;
    let mut order: Vec<usize> = (0..names.len()).collect();
    order.sort_by_key(|&node| Reverse(csr.degree(node as u32)));
    let mut labels: Vec<Label> = Vec::new();
    for node in order {
        let name = shortened(&names[node], FONT_SIZE, WIDEST);
        let half_size = [text_width(&name, FONT_SIZE) / 2.0, 0.55 * FONT_SIZE];
        let candidate = |direction: [f64; 2]| {
            let gap = (radius + 2.0) / direction[0].hypot(direction[1]);
            let centre =
                [0, 1].map(|axis| points[node][axis] + direction[axis] * (gap + half_size[axis]));
            let bounds = Rectangle { centre, half_size };
            let others = (0..points.len()).filter(|&other| other != node);
            let clearance = others
                .map(|other| bounds.distance_to(points[other]) - radius)
                .fold(CLEAR, f64::min);
            let is_free = clearance >= 0.0
                && bounds.lies_within(size)
                && !labels.iter().any(|label| label.bounds.overlaps(&bounds));
            is_free.then_some((clearance, bounds, direction[0]))
        };
        let best = DIRECTIONS.into_iter().filter_map(candidate).min_by(|a, b| b.0.total_cmp(&a.0));
        labels.extend(best.map(|(_, bounds, side)| Label { node, name, bounds, side }));
    }
    labels
}
