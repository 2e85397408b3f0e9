//! The drawing of the graph itself: one panel, or two for before and after.
//!
//! Edges are opaque, so that many pale ones cannot add up to a strong colour, and the strongest
//! colours are drawn last.

use maud::{Html, html};

use super::key::{ADDED_EDGE, CUT_OFF_OPACITY, REMOVED_EDGE};
use super::{Picture, labels, layout};
use crate::Id;
use crate::plot::colours::{GREY, NEUTRAL};
use crate::plot::scale::Scale;
use crate::plot::svg::{Block, CAPTION_SIZE, Pixel, Stroke, counted, edge, moved, printable, px};
use crate::settings::fingerprint;

// These sizes were chosen by looking at drawings of real graphs.
/// The room around the nodes, which is wider at the sides of a drawing with names.
const MARGIN: f64 = 18.0;
const MARGIN_FOR_NAMES: f64 = 44.0;
/// A drawing of default height is at most this many times as tall as it is wide.
const TALLEST: f64 = 0.85;
/// The longest that one hop is drawn, so that a graph of three nodes does not fill the page.
const LONGEST_HOP: f64 = 200.0;
/// The most arcs that get arrowheads. More would hide the nodes.
const MOST_ARROWS: usize = 1_500;

/// A graph whose nodes have their positions, ready to be drawn at any size.
pub(super) struct Drawing<'a, N, E> {
    picture: &'a Picture<'a, N, E>,
    /// The scale of the first score.
    scale: Option<&'a Scale>,
    /// Each node's position from the top left corner, in hops or in a unit of the coordinates.
    positions: Vec<[f64; 2]>,
}

/// Where the nodes lie in a panel, and how large they and the edges are.
struct Geometry {
    size: Pixel,
    points: Vec<Pixel>,
    radius: f64,
    line_width: f64,
}

impl<'a, N: Id, E: Id> Drawing<'a, N, E> {
    pub(super) fn new(picture: &'a Picture<'a, N, E>, scale: Option<&'a Scale>) -> Self {
        let positions = match &picture.coordinates {
            Some(coordinates) => layout::from_coordinates(coordinates),
            None => layout::by_stress(picture.network.csr()),
        };
        Self { picture, scale, positions }
    }

    /// The panels side by side, in the given height or in the one that suits the graph's shape.
    pub(super) fn panels(&self, width: f64, height: Option<f64>) -> Block {
        let (nodes, table) = (self.positions.len(), self.picture.network.node_table());
        let Some(pruning) = self.picture.pruning else {
            let geometry = self.geometry(width, height);
            let markup = html! {
                (self.edges(&geometry, |_| true))
                (self.nodes(&geometry, 0..nodes))
                (self.names(&geometry, |_| true))
            };
            return Block { markup, height: geometry.size[1] };
        };

        let added = self.picture.added.unwrap_or_default();
        let (before, after) = (pruning.before(), pruning.after());
        let captions = [
            ("Before", before.nodes, before.edges),
            ("After", after.nodes, after.edges + added.len()),
        ];
        let captions = captions.map(|(when, nodes, edges)| {
            let caption = format!("{when}: {}, {}", counted(nodes, "node"), counted(edges, "edge"));
            Block::centred_text(&caption, CAPTION_SIZE, width / 2.0)
        });
        let top = captions[0].height.max(captions[1].height);
        let geometry = self.geometry(width / 2.0, height.map(|height| height - top));
        let (stays, is_cut_off) =
            (|node| pruning.keeps_node(table.id(node)), self.picture.cut_off_nodes());
        let removed = self.nodes(&geometry, (0..nodes).filter(|&node| !stays(node)));
        let cut_off =
            Shared::new(self.nodes(&geometry, (0..nodes).filter(|&node| is_cut_off[node])));
        let linked = (0..nodes).filter(|&node| stays(node) && !is_cut_off[node]);
        let linked = Shared::new(self.nodes(&geometry, linked));

        let ends = self.picture.network.csr().ends.iter().enumerate();
        let lost = ends.filter(|&(edge, _)| !self.picture.keeps(edge)).map(|(_, ends)| ends);
        let kept = self.edges(&geometry, |edge| self.picture.keeps(edge));
        let left = html! {
            @if self.picture.added.is_some() {
                (kept)
                @for &ends in lost { (self.edge(&geometry, &REMOVED_EDGE, ends)) }
            } @else {
                (self.edges(&geometry, |_| true))
            }
            (removed) (cut_off.original()) (linked.original())
            (self.names(&geometry, |_| true))
        };
        let right = html! {
            (kept)
            @for &ends in added { (self.edge(&geometry, &ADDED_EDGE, ends)) }
            g opacity=(CUT_OFF_OPACITY) { (cut_off.copy()) }
            (linked.copy())
            (self.names(&geometry, stays))
        };
        let markup = html! {
            @for ((x, caption), panel) in [0.0, width / 2.0].into_iter().zip(captions).zip([left, right]) {
                (moved([x, 0.0], &caption.markup))
                (moved([x, top], &panel))
            }
        };
        Block { markup, height: top + geometry.size[1] }
    }

    /// Fits the positions into a panel, at the same scale along both axes.
    fn geometry(&self, width: f64, height: Option<f64>) -> Geometry {
        let extent = layout::extent(&self.positions);
        let side_margin = if self.picture.names.is_empty() { MARGIN } else { MARGIN_FOR_NAMES };
        let room = [width - 2.0 * side_margin, height.unwrap_or(TALLEST * width) - 2.0 * MARGIN];
        let most = if self.picture.coordinates.is_some() { f64::MAX } else { LONGEST_HOP };
        let zoom =
            [0, 1].map(|axis| room[axis].max(1.0) / extent[axis]).into_iter().fold(most, f64::min);
        let size = [width, height.unwrap_or(zoom * extent[1] + 2.0 * MARGIN)];
        let point = |position: &[f64; 2]| {
            [0, 1].map(|axis| size[axis] / 2.0 + zoom * (position[axis] - extent[axis] / 2.0))
        };
        // Marks shrink with the distance that so many would have if they were spread evenly.
        let spacing =
            |count: usize| width.min(size[1] / TALLEST + width / 4.0) / (count as f64).sqrt();
        Geometry {
            size,
            points: self.positions.iter().map(point).collect(),
            radius: (0.075 * spacing(self.positions.len())).clamp(1.1, 6.5),
            line_width: (0.05 * spacing(self.picture.network.edge_count())).clamp(0.3, 1.8),
        }
    }

    fn edge(&self, geometry: &Geometry, stroke: &Stroke, ends: [u32; 2]) -> Html {
        let network = self.picture.network;
        let has_arrows = network.is_directed() && network.edge_count() <= MOST_ARROWS;
        let points = ends.map(|end| geometry.points[end as usize]);
        edge(stroke, points, has_arrows.then_some(geometry.radius))
    }

    /// The edges that are `shown`, in the colours of the first score.
    fn edges(&self, geometry: &Geometry, shown: impl Fn(usize) -> bool) -> Html {
        let ends = &self.picture.network.csr().ends;
        let scored = self.scale.zip(self.picture.scores.first().map(|(_, scores)| scores.values()));
        // The unchanged edges of a rewiring recede behind the changed ones.
        let plain = if self.picture.added.is_some() { NEUTRAL } else { GREY };
        let style = |edge: usize| match scored {
            Some((scale, scores)) => {
                (scale.emphasis(scores[edge]), scale.colour(scores[edge]), edge)
            }
            None => (0.0, plain, edge),
        };
        let mut styled: Vec<_> = (0..ends.len()).filter(|&edge| shown(edge)).map(style).collect();
        styled.sort_by(|a, b| a.0.total_cmp(&b.0));
        html! {
            @for (_, colour, edge) in styled {
                (self.edge(geometry, &Stroke::solid(colour, geometry.line_width), ends[edge]))
            }
        }
    }

    /// The nodes at these indices. A viewer shows a node's name when the pointer rests on it.
    fn nodes(&self, geometry: &Geometry, nodes: impl Iterator<Item = usize>) -> Html {
        let table = self.picture.network.node_table();
        html! {
            g stroke="white" stroke-width=(px(geometry.radius / 6.0)) {
                @for node in nodes {
                    @let [x, y] = geometry.points[node];
                    circle cx=(px(x)) cy=(px(y)) r=(px(geometry.radius))
                        fill=(self.picture.node_colour(table.id(node))) {
                        @if let Some(name) = self.picture.names.get(node) { title { (printable(name)) } }
                    }
                    "\n"
                }
            }
        }
    }

    /// The names of the nodes that are `shown`. Each lies where it would if all were shown, so that
    /// it is in the same position in both panels.
    fn names(&self, geometry: &Geometry, shown: impl Fn(usize) -> bool) -> Html {
        let Geometry { size, points, radius, .. } = geometry;
        let csr = self.picture.network.csr();
        let placed = labels::arrange(&self.picture.names, csr, points, *radius, *size);
        html! { @for label in placed.iter().filter(|label| shown(label.node)) { (label.draw()) } }
    }
}

/// Markup that both panels show, which is written once and then referred to.
struct Shared {
    /// It is made from the content, so that the pictures of one page or notebook do not clash.
    id: String,
    content: Html,
}

impl Shared {
    fn new(content: Html) -> Self {
        let text = content.into_string();
        let id = format!("nodes-{:x}", fingerprint(text.bytes()));
        Self { id, content: Html::from_already_escaped(text) }
    }

    fn original(&self) -> Html {
        html! { g id=(self.id) { (self.content) } }
    }

    fn copy(&self) -> Html {
        html! { use xlink:href={ "#" (self.id) } {} }
    }
}
