//! Node-link JSON, as NetworkX and D3 write it, and Cytoscape's form of it.

use std::borrow::Cow;

use serde_json::{Map, Value};

use super::listing::{Listing, Subject};
use crate::io::Reader;
use crate::io::attributes::Type;
use crate::io::contents::Contents;
use crate::io::source::{READING, Source};
use crate::memory::check_memory;
use crate::{Direction, Result};

type Object = Map<String, Value>;

/// The memory that reading takes. Each object is a B-tree node with room for eleven entries, and
/// keys and values take a few times their text.
const BYTES_PER_OBJECT: usize = 700;
const BYTES_PER_BYTE: usize = 3;

/// A value as text. Lists and objects stay JSON.
fn text(value: &Value) -> Cow<'_, str> {
    value.as_str().map_or_else(|| value.to_string().into(), Cow::from)
}

/// A node's or an edge's values. Cytoscape keeps them under `data`.
fn values(item: &Value) -> Option<&Object> {
    let object = item.as_object()?;
    let is_plain = object.contains_key("id") || object.contains_key("source");
    object.get("data").and_then(Value::as_object).filter(|_| !is_plain).or(Some(object))
}

fn keep(
    listing: &mut Listing<'_>,
    owner: (Subject, u32),
    object: &Object,
    structure: &[&str],
) -> Result<()> {
    for (name, value) in object.iter().filter(|(name, _)| !structure.contains(&name.as_str())) {
        let kind = match value {
            Value::Null => continue,
            Value::Bool(_) => Type::Boolean,
            Value::Number(_) => Type::Long,
            _ => Type::String,
        };
        listing.set_named(0, owner, (name, kind), &text(value))?;
    }
    Ok(())
}

pub(in crate::io) fn read(source: &Source, options: &Reader) -> Result<Contents> {
    let objects = source.text.bytes().filter(|&byte| byte == b'{').count();
    check_memory(READING, BYTES_PER_OBJECT * objects + BYTES_PER_BYTE * source.size)?;
    let root: Value = serde_json::from_str(&source.text).map_err(|error| {
        let offset = source
            .text
            .split_inclusive('\n')
            .take(error.line().saturating_sub(1))
            .map(str::len)
            .sum();
        source.invalid(offset, format!("the JSON is damaged: {error}"))
    })?;
    // Parsed values no longer know their lines, so messages count the nodes and edges instead.
    let source = &Source::without_lines(&source.path, source.size);
    let lists = root.get("elements").unwrap_or(&root);
    let list = |name: &str| lists.get(name).and_then(Value::as_array);
    let (Some(nodes), Some(edges)) = (list("nodes"), list("links").or(list("edges"))) else {
        let reason = "this is JSON, but not node-link JSON, which has a list \"nodes\" and a list \"links\" or \"edges\"";
        return Err(source.invalid(0, reason));
    };
    let mut listing = Listing::new(source, options)?;
    let direction =
        |is_directed| if is_directed { Direction::Directed } else { Direction::Undirected };
    listing.direction = root.get("directed").and_then(Value::as_bool).map(direction);
    if let Some(graph) = root.get("graph").and_then(Value::as_object) {
        keep(&mut listing, (Subject::Graph, 0), graph, &[])?;
    }

    let all_have = |key: &&str| {
        nodes.iter().all(|node| values(node).is_some_and(|node| node.contains_key(*key)))
    };
    let id_key = ["id", "name", "key"].into_iter().find(all_have);
    let is_position = |edge: &Value| {
        let end = |key| values(edge).and_then(|edge| edge.get(key)?.as_u64());
        ["source", "target"]
            .into_iter()
            .all(|key| end(key).is_some_and(|end| end < nodes.len() as u64))
    };
    let id = |node: &'_ Value| id_key.and_then(|key| values(node)?.get(key).cloned());
    // D3 and early NetworkX refer to a node by its position in the list, whatever its id.
    let ids_are_numbers = nodes.iter().any(|node| id(node).is_some_and(|id| id.is_number()));
    let are_ids = id_key == Some("id") && ids_are_numbers;
    let by_position = !are_ids && edges.iter().all(is_position);
    for (index, node) in nodes.iter().enumerate() {
        let name = match (id(node), node) {
            (Some(id), _) if id_key == Some("id") || !by_position => text(&id).into_owned(),
            (None, Value::String(name)) => name.clone(),
            _ => index.to_string(),
        };
        let owner = (Subject::Node, listing.node(0, &name)?);
        values(node).map_or(Ok(()), |node| keep(&mut listing, owner, node, &["id"]))?;
        let position =
            node.get("position").and_then(Value::as_object).filter(|_| node.get("id").is_none());
        position.map_or(Ok(()), |position| keep(&mut listing, owner, position, &[]))?;
    }

    for (index, edge) in edges.iter().enumerate() {
        let offset = (index as f64 / edges.len() as f64 * source.size as f64) as usize;
        let ends = values(edge).and_then(|edge| {
            let ends = |keys: [&'static str; 2]| {
                Some((edge, keys, [edge.get(keys[0])?, edge.get(keys[1])?]))
            };
            ends(["source", "target"]).or_else(|| ends(["from", "to"]))
        });
        let (edge, keys, ends) = ends.ok_or_else(|| {
            source.invalid(0, format!("edge {} lacks a source or a target", index + 1))
        })?;
        let record = match by_position {
            true => listing.edge(
                offset,
                ends.map(|end| end.as_u64().unwrap_or_default() as u32),
                None,
            )?,
            false => listing.edge_between(offset, [&text(ends[0]), &text(ends[1])], None)?,
        };
        keep(&mut listing, (Subject::Edge, record), edge, &keys)?;
    }
    // Cytoscape numbers its nodes, and keeps their real names in an attribute.
    let has_names = id_key != Some("id") || root.get("elements").is_some();
    listing.finish("node-link JSON", if has_names { &["name"] } else { &[] })
}
