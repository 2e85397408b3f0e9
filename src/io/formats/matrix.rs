//! Adjacency matrices. A zero is no edge; a symmetric matrix is undirected; zeros and ones are no weights.

use std::borrow::Cow;

use super::Format;
use super::listing::Listing;
use crate::io::formula::unescape_formula;
use crate::io::source::{Source, excerpt};
use crate::io::table::{
    Numbers, Row, Rows, find_separator, is_number, names_both_ends, plain_name,
};
use crate::io::{GraphFile, Reader};
use crate::{Direction, Result};

/// With no header, this many columns of numbers are too many for an edge list.
const WIDE: usize = 8;

/// A matrix's entries other than zero: offset, row and column, value, and text.
pub(super) struct Entries<'a> {
    numbers: Numbers<'a>,
    entries: Vec<(usize, [u32; 2], f64, Cow<'a, str>)>,
}

impl<'a> Entries<'a> {
    pub(super) fn new(source: &'a Source) -> Self {
        Self { numbers: Numbers::new(source), entries: Vec::new() }
    }

    #[inline]
    pub(super) fn add(&mut self, offset: usize, ends: [u32; 2], cell: Cow<'a, str>) -> Result<()> {
        let value =
            if matches!(&*cell, "" | "0") { 0.0 } else { self.numbers.read(offset, &cell)? };
        if value != 0.0 {
            self.entries.push((offset, ends, value, cell));
        }
        Ok(())
    }

    fn is_symmetric(&self) -> bool {
        let sorted = |flip: usize| {
            let side = self.entries.iter().filter(|(_, ends, ..)| ends[flip] < ends[1 - flip]);
            let place = |ends: &[u32; 2]| u64::from(ends[flip]) << 32 | u64::from(ends[1 - flip]);
            let mut keys: Vec<_> =
                side.map(|(_, ends, value, _)| (place(ends), value.to_bits())).collect();
            keys.sort_unstable_by_key(|&(place, _)| place);
            keys
        };
        sorted(0) == sorted(1)
    }

    pub(super) fn list(
        self,
        listing: &mut Listing<'a>,
        options: &Reader,
        stated: Option<Direction>,
    ) -> Result<()> {
        self.numbers.finish()?;
        let direction = stated.or_else(|| (!self.is_symmetric()).then_some(Direction::Directed));
        let once = direction.is_none() && options.direction != Some(Direction::Directed);
        let weight =
            self.entries.iter().any(|entry| entry.2 != 1.0).then(|| listing.attribute("weight"));
        for (offset, ends, _, cell) in
            self.entries.into_iter().filter(|(_, [u, v], ..)| !once || u <= v)
        {
            listing.edge(offset, ends, direction)?;
            weight.into_iter().for_each(|weight| listing.set(weight, cell.clone()));
        }
        Ok(())
    }
}

/// Where a table keeps its matrix.
struct Grid<'a> {
    /// The columns' names, if it has any.
    names: Vec<Cow<'a, str>>,
    size: usize,
    /// Whether each row begins with its name.
    named_rows: bool,
    first: Row<'a>,
    rest: Rows<'a>,
}

impl<'a> Grid<'a> {
    fn find(source: &'a Source, options: &Reader) -> Option<Self> {
        let mut rest = Rows::new(&source.text, 0, find_separator(&source.text, options));
        let widest =
            rest.clone().filter(|row| !row.comment).take(25).map(|row| row.fields.len()).max()?;
        let top = rest
            .find(|row| !row.comment && row.fields.len() + 1 >= widest && row.fields.len() > 1)?;
        let (mut after_second, numeric) =
            (rest.clone(), top.fields.iter().all(|field| is_number(field)));
        let second = after_second.find(|row| !row.comment)?;
        // R leaves out the corner cell when it parts fields by spaces.
        let no_corner = second.fields.len() == top.fields.len() + 1;
        if numeric && !no_corner {
            return Some(Self {
                names: Vec::new(),
                size: top.fields.len(),
                named_rows: false,
                first: top,
                rest,
            });
        }
        let corner = !no_corner
            && (top.fields[0].is_empty()
                || !is_number(&second.fields[0])
                || top.fields[1] == second.fields[0]);
        let names = top.fields[usize::from(corner)..].to_vec();
        Some(Self {
            size: names.len(),
            names,
            named_rows: corner || no_corner,
            first: second,
            rest: after_second,
        })
    }

    fn rows(&self) -> impl Iterator<Item = Row<'a>> {
        std::iter::once(self.first.clone()).chain(self.rest.clone().filter(|row| !row.comment))
    }

    /// The node that a named row is for. R turns `1st year` into `X1st.year` in the header only.
    fn node_of(&self, row: &Row<'_>, place: usize) -> Option<usize> {
        let same = |column: &Cow<'_, str>| {
            let (column, row) = (plain_name(column), plain_name(&row.fields[0]));
            column == row || column.strip_prefix(['x', 'v']) == Some(&row)
        };
        let exact = || self.names.iter().position(|name| *name == row.fields[0]);
        if self.names.get(place) == Some(&row.fields[0]) {
            Some(place)
        } else {
            exact().or(self.names.get(place).filter(|name| same(name)).map(|_| place))
        }
    }
}

/// Tells an adjacency matrix from an edge list.
pub(super) fn or_edges(source: &Source, options: &Reader) -> Result<Format> {
    let names_columns = options.source_column.is_some()
        || options.target_column.is_some()
        || options.weight_column.is_some();
    let Some(grid) = Grid::find(source, options)
        .filter(|grid| !names_columns && !names_both_ends(&grid.names, options))
    else {
        return Ok(Format::Edges);
    };
    let skip = usize::from(grid.named_rows);
    let numeric =
        |row: &Row<'_>| row.fields[skip..].iter().all(|cell| cell.is_empty() || is_number(cell));
    let column_of = |row: Row<'_>| grid.names.iter().position(|name| *name == row.fields[0]);
    let mut first_named: Vec<_> = grid.rows().take(3).filter_map(column_of).collect();
    first_named.sort_unstable();
    first_named.dedup();
    // Rows named as the columns are leave no doubt, whatever damage follows.
    if grid.named_rows && first_named.len() == 3 {
        return Ok(Format::Matrix);
    } else if !numeric(&grid.first) {
        return Ok(Format::Edges);
    }
    let square = grid.rows().take(grid.size + 1).count() == grid.size;
    let is_zero = |(place, row): (usize, Row<'_>)| {
        row.fields.get(skip + place).is_some_and(|cell| cell.parse() == Ok(0.0))
    };
    let named_alike = grid.named_rows
        && grid
            .rows()
            .take(grid.size)
            .enumerate()
            .all(|(place, row)| grid.node_of(&row, place).is_some());
    // In an edge list of three columns or more, a zero on the diagonal would be a weight of zero.
    if square && (grid.size >= WIDE || grid.size > 2 && grid.rows().enumerate().all(is_zero)) {
        Ok(Format::Matrix)
    } else if grid.size >= WIDE && (named_alike || grid.names.is_empty()) || square && named_alike {
        let reason = format!(
            "with {} columns of numbers, this may be an edge list or an adjacency matrix, perhaps a damaged one",
            grid.size
        );
        Err(source.ambiguous(Some(grid.first.start), reason, "format"))
    } else {
        Ok(Format::Edges)
    }
}

pub(super) fn read(source: &Source, options: &Reader) -> Result<GraphFile> {
    let grid = Grid::find(source, options)
        .ok_or_else(|| source.invalid(0, "a matrix needs two rows and two columns"))?;
    let (mut entries, mut names, size) = (Entries::new(source), grid.names.clone(), grid.size);
    let (mut has_row, mut has_zeros, mut blank_at) = (vec![false; size], false, None);
    for (place, mut row) in grid.rows().enumerate() {
        let node = if grid.named_rows { grid.node_of(&row, place) } else { Some(place) };
        let Some(node) = node.filter(|&node| has_row.get(node) == Some(&false)) else {
            let reason = format!(
                "the row that begins with {} has no column of its own: the matrix must be square",
                excerpt(&row.fields[0])
            );
            return Err(source.invalid(row.start, reason));
        };
        has_row[node] = true;
        if grid.named_rows {
            names[node] = row.fields.remove(0);
        }
        // Empty cells at a row's end are lost, which only a named row can afford.
        if row.fields.len() > size || row.fields.len() < size && !grid.named_rows {
            return Err(source.invalid(
                row.start,
                format!("the row has {} entries, not {size}", row.fields.len()),
            ));
        }
        let is_blank = |column: usize| {
            column != node && row.fields.get(column).is_none_or(|cell| cell.is_empty())
        };
        blank_at = blank_at.or((0..size).any(is_blank).then_some(row.start));
        has_zeros = has_zeros || row.fields.iter().any(|cell| cell.parse() == Ok(0.0));
        (0..)
            .zip(row.fields)
            .try_for_each(|(column, cell)| entries.add(row.start, [node as u32, column], cell))?;
    }
    if let Some(offset) = blank_at.filter(|_| has_zeros) {
        return Err(source.invalid(
            offset,
            "an entry is empty, though the matrix writes its zeros, so a value may be missing",
        ));
    } else if has_row.contains(&false) {
        let rows = has_row.iter().filter(|&&has| has).count();
        return Err(source.invalid(
            source.text.len(),
            format!("the matrix ends after {rows} of its {size} rows"),
        ));
    }
    let mut listing = Listing::new(source, options)?;
    for node in 0..size {
        listing.node(
            grid.first.start.saturating_sub(1),
            &names
                .get(node)
                .map_or_else(|| node.to_string(), |name| unescape_formula(name).to_owned()),
        )?;
    }
    entries.list(&mut listing, options, None)?;
    listing.finish()
}
