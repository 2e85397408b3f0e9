//! The colours of all pictures.

use maud::{Output, ToHtml};
use plotters::style::RGBColor;

use crate::prune::Role;

/// Red, green and blue, which maud writes as `#RRGGBB`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Colour([u8; 3]);

impl Colour {
    pub(super) const WHITE: Self = Self::hex(0xFFFFFF);

    pub(super) const fn hex(code: u32) -> Self {
        let [_, red, green, blue] = code.to_be_bytes();
        Self([red, green, blue])
    }
}

impl ToHtml for Colour {
    fn append_html_to(&self, output: &mut Output) {
        let [red, green, blue] = self.0;
        output.push(format_args!("#{red:02X}{green:02X}{blue:02X}"));
    }
}

impl From<Colour> for RGBColor {
    fn from(Colour([red, green, blue]): Colour) -> Self {
        Self(red, green, blue)
    }
}

/// The colour of text, and of nodes that have no other.
pub(super) const INK: Colour = Colour::hex(0x282830);
pub(super) const GREY: Colour = Colour::hex(0x82868E);
pub(super) const GRID: Colour = Colour::hex(0xE4E6EA);

/// The colours of series and communities: Okabe and Ito's colour-blind-safe set without its pale
/// yellow, followed by colours of Paul Tol's schemes. No twelve colours are distinct to everyone, so
/// charts also give each series its own marker.
pub(super) const CATEGORIES: [Colour; 12] = [
    Colour::hex(0x0072B2),
    Colour::hex(0xD55E00),
    Colour::hex(0x009E73),
    Colour::hex(0xCC79A7),
    Colour::hex(0xE69F00),
    Colour::hex(0x56B4E9),
    Colour::hex(0x882255),
    Colour::hex(0x999933),
    Colour::hex(0x332288),
    Colour::hex(0xEE3377),
    Colour::hex(0x225522),
    Colour::hex(0x44CCBB),
];

/// The colours that the Node-Centric Pruning paper gives its roles.
pub(super) fn of_role(role: Role) -> Colour {
    Colour::hex(match role {
        Role::Nexus => 0x1EA03C,
        Role::Connector => 0x2864DC,
        Role::PrunedConnector => 0xF0CD14,
        Role::Sparse => 0xDC2828,
    })
}

/// The edges that a rewiring added and removed.
pub(super) const ADDED: Colour = Colour::hex(0x008A4E);
pub(super) const REMOVED: Colour = Colour::hex(0xE08200);

/// A score of zero, and the nodes of the smallest communities.
pub(super) const NEUTRAL: Colour = Colour::hex(0xBEC1C6);

/// A gradient through evenly spaced colours, from pale to strong.
pub(super) struct Ramp(&'static [Colour]);

/// The ramps of negative and positive scores. Each shows its hue even at its palest.
pub(super) const REDS: Ramp =
    Ramp(&[Colour::hex(0xF2B9A8), Colour::hex(0xDB5A45), Colour::hex(0xA50F24)]);
pub(super) const BLUES: Ramp =
    Ramp(&[Colour::hex(0xAECFE8), Colour::hex(0x4F97CB), Colour::hex(0x134B96)]);
/// The ramp of scores that have no sign. It has neither red nor blue, so that it suggests none.
pub(super) const SAND_TO_PLUM: Ramp = Ramp(&[
    Colour::hex(0xE3D8A8),
    Colour::hex(0x8FC08A),
    Colour::hex(0x2A8A86),
    Colour::hex(0x3B1450),
]);

impl Ramp {
    /// The colour at a position from 0 to 1.
    pub(super) fn at(&self, position: f64) -> Colour {
        let position = position.clamp(0.0, 1.0) * (self.0.len() - 1) as f64;
        let (Colour(from), Colour(to)) =
            (self.0[position as usize], self.0[position.ceil() as usize]);
        Colour(std::array::from_fn(|channel| {
            let [from, to] = [from[channel], to[channel]].map(f64::from);
            (from + position.fract() * (to - from)).round() as u8
        }))
    }
}
