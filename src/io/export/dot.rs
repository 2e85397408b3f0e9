//! Graphviz's DOT.

use std::borrow::Cow;
use std::io::{self, Write};

use super::Export;
use super::column::{Column, escape_all, put};
use crate::Id;

/// Text for quotes. Graphviz shows a doubled backslash as one, and a single one could end the string.
fn escaped(text: &str) -> io::Result<Cow<'_, str>> {
    Ok(match text.contains(['\\', '"']) {
        true => text.replace('\\', "\\\\").replace('"', "\\\"").into(),
        false => text.into(),
    })
}

/// Ends a node's or an edge's statement.
fn attributes<'a>(
    out: &mut impl Write,
    columns: impl Iterator<Item = &'a Column<'a>>,
    index: usize,
) -> io::Result<()> {
    let mut is_open = false;
    for (column, value) in columns.filter_map(|column| Some((column, column.get(index)?))) {
        let before = if std::mem::replace(&mut is_open, true) { "\", \"" } else { " [\"" };
        put(out, [before, &escaped(&column.name)?, "\"=\""])?;
        value.write(out, escaped)?;
    }
    if is_open { put(out, ["\"];\n"]) } else { put(out, [";\n"]) }
}

pub(super) fn write<N: Id, E: Id>(
    export: &Export<'_, N, E>,
    out: &mut impl Write,
) -> io::Result<()> {
    let (keyword, link) =
        if export.network.is_directed() { ("digraph", "\" -> \"") } else { ("graph", "\" -- \"") };
    let (names, given) = (escape_all(&export.names, escaped)?, export.given_columns());
    writeln!(out, "{keyword} {{")?;
    for node in export.nodes() {
        put(out, ["  \"", &names[node], "\""])?;
        attributes(out, export.node_columns.iter(), node)?;
    }
    for ([u, v], index) in export.edges() {
        put(out, ["  \"", &names[u], link, &names[v], "\""])?;
        attributes(out, given.iter().chain(&export.edge_columns), index)?;
    }
    writeln!(out, "}}")
}
