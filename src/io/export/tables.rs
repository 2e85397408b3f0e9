//! CSV tables of edges and of nodes.

use std::fmt::NumBuffer;
use std::io::{self, Write};

use super::column::{Column, Item, Value, escape_all};
use super::document::Document;
use crate::io::formula::unescape_formula;
use crate::io::rows::Row;
use crate::io::{CsvWriter, csv_field};

/// The first headings and then the columns' names. A name that repeats a first heading gets a `_`.
fn header(first: &[&str], columns: &[&Column<'_>]) -> Vec<String> {
    let is_taken = |name: &str| first.iter().any(|heading| heading.eq_ignore_ascii_case(name));
    let name =
        |column: &&Column<'_>| column.name.clone() + if is_taken(&column.name) { "_" } else { "" };
    first.iter().map(|&heading| heading.to_owned()).chain(columns.iter().map(name)).collect()
}

/// Adds an item's values to the row, and ends it.
#[inline]
fn finish_row(
    csv: &mut CsvWriter<impl Write>,
    columns: &[&Column<'_>],
    item: Item,
) -> io::Result<()> {
    for column in columns {
        match column.get(item) {
            Some(Value::Number(number)) => csv.number(number),
            Some(Value::Count(count)) => csv.ready(count.format_into(&mut NumBuffer::new())),
            Some(Value::Role(role)) => csv.value(role),
            Some(Value::Text(text)) => csv.text(text),
            Some(Value::Plain(text)) => csv.ready(text),
            None => csv.empty(),
        };
    }
    csv.end_row()
}

pub(super) fn write_nodes(document: Document<'_>, out: impl Write) -> io::Result<()> {
    let Document { names, node_columns: columns, nodes, .. } = document;
    let mut csv = CsvWriter::new(out, header(&["node"], &columns))?;
    nodes.write(|node| finish_row(csv.text(&names[node.index as usize]), &columns, node))?;
    csv.finish()
}

pub(super) fn write_edges(document: Document<'_>, mut out: impl Write) -> io::Result<()> {
    let Document { names, edge_columns: columns, table, edges, .. } = document;
    let names = escape_all(names, |name| Ok(csv_field(name)))?;
    let Some((table, kept)) = table else {
        CsvWriter::new(&mut out, header(&["source", "target"], &columns))?.finish()?;
        return edges.write_in_parallel(&mut out, |edges, text| {
            // Looking all the names up first lets their cache misses overlap.
            let ends: Vec<_> =
                edges.iter().map(|&([u, v], _)| [&names[u as usize], &names[v as usize]]).collect();
            let mut csv = CsvWriter::without_header(text);
            for ([source, target], &(_, edge)) in ends.into_iter().zip(edges) {
                finish_row(csv.ready(source).ready(target), &columns, edge)?;
            }
            csv.finish()
        });
    };

    let headings: Vec<&str> = kept.iter().map(|&column| table.header[column].as_str()).collect();
    let mut csv = CsvWriter::new(out, header(&headings, &columns))?;
    // The edges come in the order of their rows. An added edge comes after the last, so its row is empty.
    let (mut rows, mut row, mut next_record) = (table.rows(), Row::default(), 0);
    edges.write(|(ends, edge)| {
        while next_record <= edge.owner && rows.read(&mut row) {
            next_record += 1;
        }
        for &column in &kept {
            match table.ends.iter().position(|&end| end == column) {
                Some(end) => csv.ready(&names[ends[end] as usize]),
                None => csv.text(unescape_formula(row.field(column))),
            };
        }
        finish_row(&mut csv, &columns, edge)
    })?;
    csv.finish()
}
