//! The SVG elements that all pictures share. They are written with maud, which escapes all text.
//!
//! Coordinates are in pixels from the top left corner. Styles are attributes rather than CSS, which
//! drawing programs and PDF converters read more reliably.

use maud::{Html, html};

use super::colours::{Colour, INK};

/// A position on the page: x to the right, then y downwards.
pub(super) type Pixel = [f64; 2];

/// The font sizes of a picture's title, of a panel's caption, and of all other text.
pub(super) const TITLE_SIZE: f64 = 18.0;
pub(super) const CAPTION_SIZE: f64 = 15.0;
pub(super) const TEXT_SIZE: f64 = 13.0;

/// The distance between two lines of text, in font sizes.
pub(super) const LINE_SPACING: f64 = 1.4;

pub(super) const FONT: &str = "Helvetica, Arial, sans-serif";

/// A part of a picture that is drawn from the origin, and whose height depends on its content.
pub(super) struct Block {
    pub(super) markup: Html,
    pub(super) height: f64,
}

impl Block {
    /// The blocks, each below the one before it.
    pub(super) fn stack(blocks: impl IntoIterator<Item = Self>) -> Self {
        let (mut parts, mut height) = (Vec::new(), 0.0);
        for block in blocks {
            parts.push(moved([0.0, height], &block.markup));
            height += block.height;
        }
        Self { markup: html! { @for part in parts { (part) } }, height }
    }

    /// Centred text, broken between words into lines that fit `width`.
    pub(super) fn centred_text(content: &str, size: f64, width: f64) -> Self {
        let mut lines: Vec<String> = Vec::new();
        for word in content.split_whitespace() {
            match lines.last_mut() {
                Some(line) if text_width(&format!("{line} {word}"), size) <= width => {
                    *line += &format!(" {word}");
                }
                _ => lines.push(shortened(word, size, width)),
            }
        }
        let spacing = LINE_SPACING * size;
        let markup = html! {
            @for (row, line) in lines.iter().enumerate() {
                (text(line, [width / 2.0, spacing * (row as f64 + 0.7)], size, Anchor::Middle))
            }
        };
        let height = if lines.is_empty() { 0.0 } else { spacing * (lines.len() as f64 + 0.3) };
        Self { markup, height }
    }

    /// A whole SVG document that shows this block on white.
    pub(super) fn into_document(self, width: f64) -> String {
        Self { height: self.height.ceil().max(1.0), ..self }.into_scaled_document(width, 1.0)
    }

    /// The same, shown at `scale` times its size.
    pub(super) fn into_scaled_document(self, width: f64, scale: f64) -> String {
        let (shown_width, shown_height) = ((scale * width).round(), (scale * self.height).round());
        let (width, height) = (px(width), px(self.height));
        let document = html! {
            svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"
                width=(shown_width) height=(shown_height) viewBox={ "0 0 " (width) " " (height) }
                font-family=(FONT) fill=(INK) {
                rect width=(width) height=(height) fill="white" {}
                (self.markup)
            }
        };
        document.into_string() + "\n"
    }
}

/// A coordinate, to a tenth of a pixel.
pub(super) fn px(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

/// `content`, with its origin moved to `[x, y]`.
pub(super) fn moved([x, y]: Pixel, content: &Html) -> Html {
    html! { g transform={ "translate(" (px(x)) " " (px(y)) ")" } { (content) } }
}

/// A list of points, as `polyline` and `polygon` take it.
pub(super) fn point_list(points: impl IntoIterator<Item = Pixel>) -> String {
    let pairs: Vec<_> = points.into_iter().map(|[x, y]| format!("{},{}", px(x), px(y))).collect();
    pairs.join(" ")
}

/// How a line is drawn.
#[derive(Clone, Copy)]
pub(super) struct Stroke {
    pub(super) colour: Colour,
    pub(super) width: f64,
    pub(super) opacity: Option<f64>,
    /// The lengths of the dashes and gaps, or `None` for a solid line.
    pub(super) dashes: Option<&'static str>,
}

impl Stroke {
    pub(super) const fn solid(colour: Colour, width: f64) -> Self {
        Self { colour, width, opacity: None, dashes: None }
    }

    /// A line through the points.
    pub(super) fn through(&self, points: impl IntoIterator<Item = Pixel>) -> Html {
        html! {
            polyline points=(point_list(points)) fill="none" stroke=(self.colour)
                stroke-width=(px(self.width)) opacity=[self.opacity]
                stroke-dasharray=[self.dashes] {}
        }
    }
}

/// An edge between two nodes. An arc has an arrowhead, which stops `head_gap` short of its end.
pub(super) fn edge(stroke: &Stroke, [from, to]: [Pixel; 2], head_gap: Option<f64>) -> Html {
    let (head_length, head_half_width) = (4.0 + 2.5 * stroke.width, 1.2 + stroke.width);
    let (dx, dy) = (to[0] - from[0], to[1] - from[1]);
    let length = dx.hypot(dy);
    let point = |back: f64, aside: f64| {
        [to[0] - (dx * back + dy * aside) / length, to[1] - (dy * back - dx * aside) / length]
    };
    html! {
        @if let Some(gap) = head_gap.filter(|gap| length > 2.0 * gap + head_length) {
            @let base = gap + head_length;
            @let corners = [point(gap, 0.0), point(base, head_half_width), point(base, -head_half_width)];
            (stroke.through([from, point(base - 1.0, 0.0)]))
            polygon points=(point_list(corners)) fill=(stroke.colour) {}
        } @else {
            (stroke.through([from, to]))
        }
        "\n"
    }
}

/// The part of a line of text that lies at its position.
#[derive(Clone, Copy, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
}

/// One line of text, centred vertically on its position.
pub(super) fn text(content: &str, [x, y]: Pixel, size: f64, anchor: Anchor) -> Html {
    /// How far the baseline lies below the middle of a capital letter, in font sizes.
    const BASELINE: f64 = 0.35;
    html! {
        text x=(px(x)) y=(px(y + BASELINE * size)) font-size=(size)
            text-anchor=(<&str>::from(anchor)) { (printable(content)) }
    }
}

/// The text, with U+FFFD in place of each character that XML cannot hold.
pub(super) fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), "\u{fffd}")
}

/// An estimate of a text's width.
///
/// The viewer chooses the font, so the true width is unknown here. These are roughly the widths of
/// DejaVu Sans, the widest of the usual choices, so that text laid out by them does not overlap.
pub(super) fn text_width(text: &str, size: f64) -> f64 {
    let width = |character| match character {
        'i' | 'j' | 'l' | 'I' | 'J' | ' ' | '.' | ',' | '\'' | ':' | ';' => 0.32,
        'f' | 'r' | 't' | '-' | '(' | ')' | '/' => 0.4,
        // East Asian scripts and emoji start here.
        'm' | 'w' | 'M' | 'W' | '%' | '@' | '…' | '\u{2e80}'.. => 1.0,
        _ if character.is_uppercase() => 0.74,
        _ => 0.63,
    };
    size * text.chars().map(width).sum::<f64>()
}

/// The text, cut short with an ellipsis if it is wider than `width`.
pub(super) fn shortened(text: &str, size: f64, width: f64) -> String {
    if text_width(text, size) <= width {
        return text.to_owned();
    }
    let mut used = text_width("…", size);
    let fits = |character: &char| {
        used += text_width(character.encode_utf8(&mut [0; 4]), size);
        used <= width
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

/// A count with its noun, such as `1 edge` or `12,345 edges`.
pub(super) fn counted(count: usize, noun: &str) -> String {
    let mut digits = count.to_string();
    (1..digits.len()).rev().skip(2).step_by(3).for_each(|index| digits.insert(index, ','));
    format!("{digits} {noun}{}", if count == 1 { "" } else { "s" })
}
