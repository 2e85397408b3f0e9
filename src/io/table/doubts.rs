//! Looks for evidence against the reading of an edge list, and names the other readings if it finds any.

use super::columns::Columns;
use super::heading::{Table, is_distinct, names_columns};
use super::overlap::{MAX_COLUMNS, Overlap, overlaps};
use crate::io::Separator;
use crate::io::contents::Contents;
use crate::io::numbers::{is_missing, is_number, is_word, whole_number};
use crate::io::rows::Row;
use crate::io::source::excerpt;
use crate::io::vocabulary::{NODE_WORDS, is_end_word, plain_name, weight_position};
use crate::{Error, Result};

// The thresholds below are judgements, set so that small graphs with small whole weights raise no doubt.

/// Another pair of columns is a rival to the first two if it shares this many times as much of its names.
const RIVAL_FACTOR: f64 = 3.0;
/// A rival must share this much of its names, unless it shares [`MANY`] names.
const RIVAL_SHARE: f64 = 0.5;
/// A rival may have loops in at most this share of the rows.
const RIVAL_LOOPS: f64 = 0.1;
/// This many names or rows rule out a coincidence.
const MANY: usize = 16;
/// Rivals are looked for in this many rows, or in a sixteenth of the rows if that is more.
const RIVAL_ROWS: usize = 20_000;

/// Rows of many lengths, or of a new node each, may list neighbours rather than edges.
pub(super) fn check_ragged(table: &Table<'_>) -> Result<()> {
    let Table { body, options, .. } = table;
    let is_triangle = body.array_windows().all(|[row, next]| row.written + 1 == next.written);
    if options.format.is_some()
        || options.expects_weights()
        || table.header.is_some()
        || is_triangle && body.len() > 2 && body[0].written <= 2
    {
        return Ok(());
    }
    let mut widths: Vec<usize> = body.iter().map(|row| row.written).collect();
    widths.sort_unstable();
    widths.dedup();
    let holds_names = |row: &Row<'_>| {
        let is_like_first =
            |field: &str| could_name(field) && is_number(field) == is_number(row.field(0));
        row.fields.iter().all(|field| is_like_first(field))
    };
    let has_lists = widths.len() > 1 && widths.last() > Some(&2) && body.iter().all(holds_names);
    if has_lists && (widths.len() > 2 || is_distinct(body, 0)) {
        return Err(list_doubt(table, "the rows differ in length"));
    }
    Ok(())
}

/// So may rows of one length that start with a new node each, and hold nothing but nodes. One
/// column of small numbers proves nothing, since it may hold weights.
fn check_neighbour_lists(table: &Table<'_>, contents: &Contents) -> Result<()> {
    let Table { body, options, .. } = table;
    let extras = || body.iter().flat_map(|row| row.fields.iter().skip(2));
    let could_be_weights =
        extras().all(|field| is_number(field)) && (table.width <= 3 || options.expects_weights());
    let is_undecided = options.format.is_none() && table.header.is_none() && body.len() > 2;
    if is_undecided
        && !could_be_weights
        && extras().all(|name| contents.names.find(name).is_some())
        && is_distinct(body, 0)
    {
        return Err(list_doubt(table, "every field names a node"));
    }
    Ok(())
}

fn list_doubt(table: &Table<'_>, evidence: &str) -> Error {
    let reason = format!(
        "{evidence}, so this may be an adjacency list (`format` adjlist), a METIS graph (`format` \
         metis) or an edge list (`format` edges)"
    );
    table.source.ambiguous(None, reason, "format")
}

/// Checks the reading against all of its `rows`.
pub(super) fn check_whole(
    table: &Table<'_>,
    columns: &Columns,
    contents: &Contents,
    rows: usize,
) -> Result<()> {
    check_ends(table, columns, contents, rows)?;
    match (&table.header, table.body.first()) {
        _ if table.options.header.is_some() || table.konect.is_some() => Ok(()),
        (None, Some(first)) => {
            check_title(table, contents).and(check_first_row(table, first, columns, contents, rows))
        }
        (Some(header), _) => {
            check_title(table, contents).and(check_header(table, header, columns, contents))
        }
        (None, None) => Ok(()),
    }
}

/// Whether a field could be a node's name: a word or a whole number.
fn could_name(field: &str) -> bool {
    !field.starts_with('{') && (whole_number(field).is_some() || is_word(field))
}

/// The ends of edges share their names, and are seldom the same. Times, ids of rows, and a table of
/// nodes do not behave so.
fn check_ends(
    table: &Table<'_>,
    columns: &Columns,
    contents: &Contents,
    rows: usize,
) -> Result<()> {
    let (options, ends) = (table.options, &contents.list.ends);
    let [sources, targets] = columns.ends.map(|end| columns.describe(end));
    let doubt = |reason: String| {
        let reason = format!("{reason}; choose the ends with `source_column` and `target_column`");
        Err(table.source.ambiguous(None, reason, "source_column"))
    };
    // A first row of words may yet turn out to be a header.
    let may_be_header = table.header.is_none()
        && rows > 2
        && table.body[0].fields.iter().all(|field| is_word(field));
    if ends.is_empty() || options.source_column.is_some() || options.target_column.is_some() {
        return Ok(());
    } else if ends.iter().skip(may_be_header.into()).all(|[u, v]| u == v) {
        return doubt(format!(
            "{sources} equals {targets} in every row, which gives nothing but loops"
        ));
    } else if columns.ends_are_named || columns.count == 2 && columns.headings.is_empty() {
        return Ok(());
    }

    let own = Overlap::of_ends(ends, contents.names.len());
    let rivals = rivals(table, columns, own, rows);
    if !rivals.is_empty() {
        let pair =
            |&[u, v]: &[usize; 2]| format!("{} and {}", columns.describe(u), columns.describe(v));
        let rivals = rivals.iter().take(5).map(pair).collect::<Vec<_>>().join(", or ");
        return doubt(format!(
            "the edges may join {sources} and {targets}, or {rivals}, which have more names in common"
        ));
    }
    check_neighbour_lists(table, contents)?;
    let heads_ids = NODE_WORDS.contains(&plain_name(columns.heading(columns.ends[0])).as_str());
    if heads_ids && own.shared == 0 && rows > 2 && is_distinct(&table.body, columns.ends[0]) {
        return doubt(format!(
            "{sources} has a new name in every row, so this may be a table of nodes"
        ));
    }
    Ok(())
}

/// The other pairs of columns that look more like the ends than the first two do.
fn rivals(table: &Table<'_>, columns: &Columns, own: Overlap, rows: usize) -> Vec<[usize; 2]> {
    let cells = |column: usize| table.body.iter().map(move |row| row.field(column));
    let holds_names = |column: usize| cells(column).all(could_name);
    let counts_rows = |column: usize| {
        let numbers: Vec<_> = cells(column).take(MANY / 2).map(whole_number).collect();
        rows > MANY / 2
            && numbers
                .array_windows()
                .all(|&[first, next]| first.is_some_and(|number| next == number.checked_add(1)))
    };
    let [first, second] = columns.ends;
    let is_serial = counts_rows(first) && !counts_rows(second) && is_distinct(&table.body, first);
    let own_share = if is_serial || own.loop_share > RIVAL_SHARE { 0.0 } else { own.share() };
    if own_share * RIVAL_FACTOR > 1.0 {
        return Vec::new();
    }

    let is_weight = |column: usize| weight_position([columns.heading(column)]).is_some();
    let is_candidate = |&column: &usize| {
        !is_weight(column)
            && cells(column).all(|cell| could_name(cell) || is_missing(cell))
            && !cells(column).any(str::is_empty)
    };
    let candidates: Vec<usize> =
        (columns.row_numbers..columns.count).filter(is_candidate).take(MAX_COLUMNS).collect();
    if candidates.iter().all(|column| columns.ends.contains(column)) {
        return Vec::new();
    }
    let is_rival = |(pair, overlap): &([usize; 2], Overlap)| {
        let (is_large, is_close) = (overlap.shared >= MANY, overlap.share() >= RIVAL_SHARE);
        // Small whole weights easily share values with small node numbers.
        let could_be_weights =
            pair[1] + 1 == columns.count && cells(pair[1]).all(is_number) && holds_names(first);
        let is_convincing = match could_be_weights {
            true if table.options.expects_weights() || is_serial => is_large && is_close,
            true => is_close,
            false => is_large || is_close,
        };
        *pair != columns.ends
            && is_convincing
            && overlap.names > 2
            && overlap.loop_share <= RIVAL_LOOPS
            && overlap.share() >= RIVAL_FACTOR * own_share
    };
    let sample = table.rows_from(table.start()).take(RIVAL_ROWS.max(rows / 16));
    overlaps(sample, &candidates).into_iter().filter(is_rival).map(|(pair, _)| pair).collect()
}

fn header_doubt(table: &Table<'_>, row: &Row<'_>, evidence: &str) -> Result<()> {
    let shown = excerpt(&row.fields.join(" "));
    let reason = format!(
        "{shown} {evidence}, so it may be a heading (`header` yes) or an edge (`header` no)"
    );
    Err(table.source.ambiguous(Some(row.start), reason, "header"))
}

/// A title must not name nodes.
fn check_title(table: &Table<'_>, contents: &Contents) -> Result<()> {
    let names_nodes = |row: &&Row<'_>| {
        row.fields.len() <= table.width + 1
            && row.fields.iter().take(2).all(|name| contents.names.find(name).is_some())
    };
    table
        .title
        .iter()
        .find(names_nodes)
        .map_or(Ok(()), |row| header_doubt(table, row, "names nodes"))
}

/// Headings must not be nodes, unless their words leave no doubt.
fn check_header(
    table: &Table<'_>,
    header: &Row<'_>,
    columns: &Columns,
    contents: &Contents,
) -> Result<()> {
    let node = |column: usize| {
        Some(columns.heading(column))
            .filter(|name| is_word(name))
            .and_then(|name| contents.names.find(name))
    };
    let others = (0..columns.count).filter(|column| !columns.ends.contains(column));
    if table.options.format.is_none()
        && !names_columns(header, table.options)
        && others.filter_map(node).nth(1).is_some()
    {
        let reason = "the headings are also nodes, so this may be a matrix with extra columns, which \
                      must be removed, or an edge list (`format` edges)";
        return Err(table.source.ambiguous(Some(header.start), reason, "format"));
    }
    let is_sure = header.is_comment
        || columns.ends.iter().all(|&end| is_end_word(columns.heading(end)))
        || weight_position(&columns.headings).is_some()
        || table.options.chosen_columns().any(is_word);
    match columns.ends.map(node) {
        [Some(u), Some(v)] if contents.list.ends.contains(&[u, v]) => {
            header_doubt(table, header, "comes again further down, as in files that were joined")
        }
        [None, None] => Ok(()),
        _ if is_sure => Ok(()),
        _ => header_doubt(table, header, "names nodes"),
    }
}

/// A first row that was read as an edge must not look like a header, or like a count of the rest.
fn check_first_row(
    table: &Table<'_>,
    first: &Row<'_>,
    columns: &Columns,
    contents: &Contents,
    rows: usize,
) -> Result<()> {
    let (rest, ends) = (&table.body[1..], &contents.list.ends);
    if rest.len() < 2 {
        return Ok(());
    }
    let counts: Option<Vec<i64>> = first.fields.iter().map(|field| field.parse().ok()).collect();
    let counts_rest = match counts.as_deref() {
        Some(&[nodes, edges]) => Some((nodes, edges)),
        Some(&[nodes, columns, edges]) if nodes == columns => Some((nodes, edges)),
        _ => None,
    };
    let is_in_range = |row: &Row<'_>, nodes| {
        columns.ends.iter().all(|&end| row.field(end).parse().is_ok_and(|node: i64| node <= nodes))
    };
    if counts_rest.is_some_and(|(nodes, edges)| {
        edges == rows as i64 - 1 && rest.iter().all(|row| is_in_range(row, nodes))
    }) {
        return header_doubt(
            table,
            first,
            "counts the nodes and the rows below it, as in a file that has lost its banner",
        );
    }

    // The first row's ends are the nodes 0 and 1.
    let later_ends = || ends.iter().skip(1).flatten();
    let is_unlike = |end: usize| {
        rest.iter().all(|row| is_number(row.field(end)) != is_number(first.field(end)))
    };
    let is_alone = |node: u32| !later_ends().any(|&end| end == node);
    let is_wordy = first.fields.iter().all(|field| is_word(field));
    let is_plain_list = table.dialect.separator == Separator::Space;
    let is_narrow = rest.iter().all(|row| row.fields.len() > first.fields.len());
    let is_suspect = is_wordy && (!is_plain_list || is_narrow || rows >= MANY);
    let is_odd = (0..2).any(|end| is_unlike(columns.ends[end]) && is_alone(end as u32));
    // Where few names come twice, as in a matching, an isolated first row is nothing special.
    let names_recur = contents.names.len() < 2 * rows || !is_plain_list;
    if is_odd || is_suspect && names_recur && is_alone(0) && is_alone(1) {
        return header_doubt(table, first, "has names that appear nowhere else");
    }
    Ok(())
}
