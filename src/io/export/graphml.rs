//! GraphML, with each node's name as its id.

use std::borrow::Cow;
use std::io::{self, Write};

use super::Export;
use super::column::{Column, Values, escape_all, put};
use crate::Id;

/// Text for an attribute or an element. Line ends and tabs become references, or a parser would
/// turn them into spaces.
fn escaped(text: &str) -> io::Result<Cow<'_, str>> {
    if text.contains(|c| {
        matches!(c, '\0'..' ' | '\u{fffe}' | '\u{ffff}') && !matches!(c, '\t' | '\n' | '\r')
    }) {
        return Err(io::Error::new(
            io::ErrorKind::InvalidData,
            format!("{text:?} has a control character, which GraphML cannot hold"),
        ));
    }
    let text = quick_xml::escape::escape(text);
    Ok(match text.contains(['\t', '\n', '\r']) {
        true => text.replace('\t', "&#9;").replace('\n', "&#10;").replace('\r', "&#13;").into(),
        false => text,
    })
}

fn declare(out: &mut impl Write, subject: &str, columns: &[&Column<'_>]) -> io::Result<()> {
    for (key, column) in columns.iter().enumerate() {
        let kind = match column.values {
            Values::Numbers(_) => "double",
            Values::Counts(_) => "int",
            Values::Roles(_) | Values::Texts(_) | Values::Word(_) => "string",
        };
        writeln!(
            out,
            r#"  <key id="{subject}{key}" for="{subject}" attr.name="{}" attr.type="{kind}"/>"#,
            escaped(&column.name)?
        )?;
    }
    Ok(())
}

/// Writes an element's values and closes it.
fn close(
    out: &mut impl Write,
    subject: &str,
    columns: &[&Column<'_>],
    index: usize,
) -> io::Result<()> {
    for (key, value) in
        columns.iter().enumerate().filter_map(|(key, column)| Some((key, column.get(index)?)))
    {
        write!(out, r#"<data key="{subject}{key}">"#)?;
        value.write(out, escaped)?;
        put(out, ["</data>"])?;
    }
    put(out, ["</", subject, ">\n"])
}

pub(super) fn write<N: Id, E: Id>(
    export: &Export<'_, N, E>,
    out: &mut impl Write,
) -> io::Result<()> {
    let given = export.given_columns();
    let (of_nodes, of_edges): (Vec<_>, Vec<_>) =
        (export.node_columns.iter().collect(), given.iter().chain(&export.edge_columns).collect());
    let names = escape_all(&export.names, escaped)?;
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(out, r#"<graphml xmlns="http://graphml.graphdrawing.org/xmlns">"#)?;
    declare(out, "node", &of_nodes)?;
    declare(out, "edge", &of_edges)?;
    writeln!(
        out,
        r#"  <graph edgedefault="{}directed">"#,
        if export.network.is_directed() { "" } else { "un" }
    )?;
    for node in export.nodes() {
        put(out, ["    <node id=\"", &names[node], "\">"])?;
        close(out, "node", &of_nodes, node)?;
    }
    for ([u, v], index) in export.edges() {
        put(out, ["    <edge source=\"", &names[u], "\" target=\"", &names[v], "\">"])?;
        close(out, "edge", &of_edges, index)?;
    }
    writeln!(out, "  </graph>\n</graphml>")
}
