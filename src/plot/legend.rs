//! A legend, which takes its own rows of a picture so that it never hides data.

use maud::{Html, html};

use super::svg::{Anchor, Block, TEXT_SIZE, moved, shortened, text, text_width};

/// The width of the box in which a symbol is drawn.
pub(super) const SYMBOL_WIDTH: f64 = 26.0;
const ROW_HEIGHT: f64 = 20.0;
/// The gap between a symbol and its name, and the wider gap before the next symbol.
const NAME_GAP: f64 = 5.0;
const ENTRY_GAP: f64 = 14.0;

/// One item of a legend.
pub(super) struct Entry {
    /// A sample of the line or marker, centred on the origin.
    pub(super) symbol: Html,
    pub(super) name: String,
}

/// The entries in as many centred columns as fit in `width`, to be read row by row.
pub(super) fn legend(entries: &[Entry], width: f64) -> Block {
    let padding = SYMBOL_WIDTH + NAME_GAP + ENTRY_GAP;
    let names: Vec<_> =
        entries.iter().map(|entry| shortened(&entry.name, TEXT_SIZE, width - padding)).collect();
    let column_widths = |columns: usize| -> Vec<f64> {
        let widest = |first| {
            let column = names.iter().skip(first).step_by(columns);
            padding + column.map(|name| text_width(name, TEXT_SIZE)).fold(0.0, f64::max)
        };
        (0..columns).map(widest).collect()
    };
    let most_columns = entries.len().min((width / padding) as usize);
    let fits = |&columns: &usize| column_widths(columns).iter().sum::<f64>() <= width;
    let widths = column_widths((2..=most_columns).rev().find(fits).unwrap_or(1));
    let left = (width - widths.iter().sum::<f64>() + ENTRY_GAP) / 2.0;
    let markup = html! {
        @for (index, (entry, name)) in entries.iter().zip(&names).enumerate() {
            @let x = left + widths[..index % widths.len()].iter().sum::<f64>();
            @let y = ROW_HEIGHT * ((index / widths.len()) as f64 + 0.5);
            (moved([x + SYMBOL_WIDTH / 2.0, y], &entry.symbol))
            (text(name, [x + SYMBOL_WIDTH + NAME_GAP, y], TEXT_SIZE, Anchor::Start))
        }
    };
    let rows = entries.len().div_ceil(widths.len());
    Block { markup, height: if rows == 0 { 0.0 } else { ROW_HEIGHT * (rows as f64 + 0.3) } }
}
