//! Works out a table's separator, and where its title and header end, from its first rows.

use super::columns::names_both_ends;
use super::numbers::is_number;
use super::rows::{Row, Rows};
use crate::io::{Header, Reader, Separator};

/// How many rows are looked at.
const SAMPLE: usize = 200;
/// In finding the separator, fewer rows do if they hold this many fields.
const ENOUGH_FIELDS: usize = 1 << 12;
/// The most rows of title and header.
const MOST_HEADING_ROWS: usize = 20;

pub(super) struct Layout<'a> {
    pub(super) separator: Separator,
    /// Rows above the header, or above the edges if there is none.
    pub(super) title: Vec<Row<'a>>,
    pub(super) header: Option<Row<'a>>,
    /// Whether the header is certain, by its words or the caller's.
    pub(super) sure: bool,
    /// The first rows of edges.
    pub(super) body: Vec<Row<'a>>,
    /// The usual number of fields in them.
    pub(super) width: usize,
}

fn sample(text: &str, separator: Separator, enough_fields: usize) -> Vec<Row<'_>> {
    let (mut rows, mut fields) = (Vec::new(), 0);
    for row in Rows::new(text, 0, separator).filter(|row| !row.comment).take(SAMPLE) {
        fields += row.fields.len();
        rows.push(row);
        if fields >= enough_fields && rows.len() >= 2 * MOST_HEADING_ROWS {
            break;
        }
    }
    rows
}

/// The rows that are surely past any title.
fn later<'a, 'b>(rows: &'b [Row<'a>]) -> &'b [Row<'a>] {
    &rows[(rows.len() / 2).min(MOST_HEADING_ROWS)..]
}

fn most(rows: &[Row<'_>], test: impl Fn(&Row<'_>) -> bool) -> bool {
    2 * rows.iter().filter(|row| test(row)).count() > rows.len()
}

/// The commonest number of fields; among equals, the earliest row's.
fn usual_width(rows: &[Row<'_>]) -> usize {
    let count = |width: &usize| rows.iter().filter(|row| row.fields.len() == *width).count();
    let runs = rows.chunk_by(|a, b| a.fields.len() == b.fields.len());
    runs.rev().map(|run| run[0].fields.len()).max_by_key(count).unwrap_or(0)
}

pub(in crate::io) fn find_separator(text: &str, options: &Reader) -> Separator {
    if let Some(given) = options.separator {
        return given;
    }
    let spaced = sample(text, Separator::Space, ENOUGH_FIELDS);
    let next = spaced.last().and_then(|row| Rows::new(text, row.start, Separator::Space).nth(1));
    let (end, spaced) = (next.map_or(text.len(), |row| row.start), later(&spaced));
    let occurs = |separator: &Separator| {
        separator.byte().is_some_and(|byte| text.as_bytes()[..end].contains(&byte))
    };
    // A header settles it, but not for tabs: rows under such a header may still be parted by spaces.
    let is_header = |row: Row<'_>| !row.comment && names_both_ends(&row.fields, &Reader::default());
    let has_header = |&separator: &Separator| {
        Rows::new(text, 0, separator).take(MOST_HEADING_ROWS).any(is_header)
    };
    if let Some(separator) = [Separator::Comma, Separator::Semicolon, Separator::Bar]
        .into_iter()
        .filter(occurs)
        .find(has_header)
    {
        return separator;
    }

    let numbers_from =
        |row: &Row<'_>, first: usize| row.fields.iter().skip(first).all(|field| is_number(field));
    for separator in [Separator::Tab, Separator::Semicolon, Separator::Comma, Separator::Bar]
        .into_iter()
        .filter(occurs)
    {
        let rows = sample(text, separator, ENOUGH_FIELDS);
        let rows = later(&rows);
        if !most(rows, |row| row.fields.len() >= 2 && !row.broken) {
            continue;
        }
        // `1<tab>2 0.5` and `a b 0,5` are parted by blanks after all.
        let blanks_part = |row: &Row<'_>| match row.fields.as_slice() {
            [u, v, rest @ ..] if separator == Separator::Comma => {
                let attributes = rest.first().is_some_and(|field| field.starts_with('{'));
                !u.contains(',')
                    && !v.contains(',')
                    && !rest.is_empty()
                    && (attributes || numbers_from(row, 2))
            }
            _ => numbers_from(row, 0) && row.fields.len() >= usual_width(rows),
        };
        let mixed =
            usual_width(spaced) > usual_width(rows) || rows.iter().any(|row| row.fields.len() < 2);
        return if mixed && spaced.iter().all(blanks_part) { Separator::Space } else { separator };
    }
    Separator::Space
}

impl<'a> Layout<'a> {
    pub(super) fn find(text: &'a str, options: &Reader) -> Self {
        let separator = find_separator(text, options);
        let mut title = sample(text, separator, usize::MAX);
        let width = usual_width(later(&title));
        let named = |row: &Row<'_>| names_both_ends(&row.fields, options);
        let named_row = title.iter().take(MOST_HEADING_ROWS).position(named);
        let (heading, sure) = match (options.header, named_row) {
            (Some(Header::Absent), _) => (0, true),
            (_, Some(row)) => (row + 1, true),
            (Some(Header::Present), None) => (
                title.iter().position(|row| row.fields.len() >= width).map_or(0, |row| row + 1),
                true,
            ),
            (None, None) => (unlike_the_rest(&title, width), false),
        };
        let body = title.split_off(heading);
        let mut header = title.pop_if(|row| sure || row.fields.len() == width);
        if header.is_none() && options.header.is_none() {
            // SNAP and STRING keep the header in the last comment.
            let first_edge = body.first().map_or(text.len(), |row| row.start);
            let comment = Rows::new(&text[..first_edge], 0, separator).last();
            header = comment.filter(|row| row.comment && row.fields.len() == width && named(row));
        }
        let sure = sure || header.as_ref().is_some_and(|row| row.comment);
        Self {
            separator,
            title,
            header,
            sure,
            width: if heading > 0 { usual_width(&body) } else { width },
            body,
        }
    }
}

/// How many rows at the top have another width than the rest, or words where they have numbers.
fn unlike_the_rest(rows: &[Row<'_>], width: usize) -> usize {
    let number_at =
        |row: &Row<'_>, column: usize| row.fields.get(column).is_some_and(|field| is_number(field));
    let numeric: Vec<usize> = (0..width.min(64))
        .filter(|&column| most(later(rows), |row| number_at(row, column)))
        .collect();
    let is_heading = |row: &&Row<'_>| {
        let wordy = !numeric.is_empty() && !numeric.iter().any(|&column| number_at(row, column));
        wordy || row.fields.len() != width && !number_at(row, 0)
    };
    rows[..rows.len() - later(rows).len()].iter().take_while(is_heading).count()
}
