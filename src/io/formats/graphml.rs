//! GraphML. Nested graphs are flattened; ports are ignored; hyperedges are refused.

use foldhash::HashMap;
use quick_xml::XmlVersion;
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};

use super::check_depth;
use super::listing::Listing;
use crate::io::source::{Source, excerpt};
use crate::io::table::plain_name;
use crate::io::{GraphFile, Reader};
use crate::{Direction, Result};

/// What a `<key>` declares.
#[derive(Clone, Copy, Default)]
struct Key {
    edge_attribute: Option<usize>,
    names_nodes: bool,
}

/// An open element.
#[derive(Clone, Copy)]
enum Open {
    Root,
    Key(Key),
    Graph(Option<Direction>),
    Node(u32),
    Edge,
    /// Elements whose text is wanted.
    Default(usize),
    EdgeValue(usize),
    NodeName(u32),
    Other,
}

struct Parser<'a> {
    source: &'a Source,
    listing: Listing<'a>,
    keys: HashMap<String, Key>,
    open: Vec<Open>,
    text: String,
    graphs: usize,
}

fn damaged(source: &Source, offset: usize) -> impl Fn(&dyn std::fmt::Display) -> crate::Error {
    move |error| source.invalid(offset, format!("the XML is damaged: {error}"))
}

pub(super) fn read(source: &Source, options: &Reader) -> Result<GraphFile> {
    let listing = Listing::new(source, options)?;
    let mut parser = Parser {
        source,
        listing,
        keys: HashMap::default(),
        open: Vec::new(),
        text: String::new(),
        graphs: 0,
    };
    let mut xml = quick_xml::Reader::from_str(&source.text);
    xml.config_mut().expand_empty_elements = true;
    loop {
        let offset = xml.buffer_position() as usize;
        let damaged = damaged(source, offset);
        let wants_text = matches!(
            parser.open.last(),
            Some(Open::Default(_) | Open::EdgeValue(_) | Open::NodeName(_))
        );
        match xml.read_event().map_err(|error| damaged(&error))? {
            Event::Start(tag) => parser.start(offset, &tag)?,
            Event::End(_) => parser.end(),
            Event::Text(text) if wants_text => parser.text.push_str(&text.xml10_content()),
            Event::CData(text) if wants_text => parser.text.push_str(&text.xml10_content()),
            Event::GeneralRef(entity) if wants_text => {
                match entity.resolve_char_ref().map_err(|error| damaged(&error))? {
                    Some(character) => parser.text.push(character),
                    None => parser.text.push_str(
                        resolve_predefined_entity(&entity.xml10_content())
                            .ok_or_else(|| damaged(&"an unknown entity"))?,
                    ),
                }
            }
            Event::Eof if !parser.open.is_empty() => {
                return Err(damaged(&"it ends before its elements are closed"));
            }
            Event::Eof if parser.graphs == 0 => {
                return Err(source.invalid(offset, "the file has no <graph>"));
            }
            Event::Eof => break,
            _ => {}
        }
    }
    // igraph and yEd number their nodes n0, n1, ..., and keep the real names in an attribute.
    let is_serial = |id: &str| {
        id.strip_prefix('n').unwrap_or(id).bytes().all(|byte| byte.is_ascii_digit())
            && id.starts_with('n')
    };
    if !parser.listing.ids().iter().all(is_serial) {
        parser.listing.forget_labels();
    }
    parser.listing.finish()
}

impl Parser<'_> {
    fn start(&mut self, offset: usize, tag: &BytesStart<'_>) -> Result<()> {
        let Self { source, listing, keys, open, .. } = self;
        check_depth(source, offset, open.len() + 1)?;
        let damaged = damaged(source, offset);
        // An edge's attributes are found in one pass, as there are many edges.
        let mut of_edge = ["source", "target", "directed"].map(|name| (name, None));
        let is_edge =
            matches!(open.last(), Some(Open::Graph(_))) && tag.local_name().as_ref() == "edge";
        for found in tag.attributes().with_checks(false).take_while(|_| is_edge) {
            let found = found.map_err(|error| damaged(&error))?;
            if let Some((_, held)) =
                of_edge.iter_mut().find(|(name, _)| *name == found.key.as_ref())
            {
                held.get_or_insert(found);
            }
        }
        let optional = |name: &str| {
            let found = match of_edge.iter().find(|(held, _)| is_edge && *held == name) {
                Some((_, held)) => held.clone(),
                None => tag.try_get_attribute(name).map_err(|error| damaged(&error))?,
            };
            let value = found.map(|found| found.normalized_value(XmlVersion::Implicit1_0));
            value.transpose().map_err(|error| damaged(&error))
        };
        let name = tag.local_name();
        let name: &str = name.as_ref();
        let required = |wanted: &str| {
            optional(wanted)?
                .ok_or_else(|| source.invalid(offset, format!("the <{name}> has no {wanted}")))
        };
        let direction = |attribute: &str, [yes, no]: [&[&str]; 2]| match optional(attribute)?
            .map(|value| value.to_lowercase())
        {
            None => Ok(None),
            Some(value) if yes.contains(&value.as_str()) => Ok(Some(Direction::Directed)),
            Some(value) if no.contains(&value.as_str()) => Ok(Some(Direction::Undirected)),
            Some(value) => Err(source.invalid(
                offset,
                format!("{attribute} is {}, but must be {} or {}", excerpt(&value), yes[0], no[0]),
            )),
        };
        let key = || {
            Ok::<_, crate::Error>(keys.get(required("key")?.as_ref()).copied().unwrap_or_default())
        };

        let element = match (open.last().copied(), name) {
            (None, "graphml") => Open::Root,
            (None, _) => {
                return Err(source.invalid(
                    offset,
                    format!("this is XML, but not GraphML: its root is {}", excerpt(name)),
                ));
            }
            (Some(Open::Root), "key") => {
                let (id, subject) = (required("id")?, optional("for")?.unwrap_or("all".into()));
                let name = optional("attr.name")?.unwrap_or_else(|| id.clone());
                let key = Key {
                    edge_attribute: (subject == "edge" || subject == "all")
                        .then(|| listing.attribute(&name)),
                    names_nodes: matches!(plain_name(&name).as_str(), "name" | "label"),
                };
                keys.insert(id.into_owned(), key);
                Open::Key(key)
            }
            (Some(Open::Key(key)), "default") => {
                key.edge_attribute.map_or(Open::Other, Open::Default)
            }
            (Some(Open::Root), "graph") if self.graphs > 0 => {
                return Err(
                    source.invalid(offset, "the file holds a second graph; keep one to a file")
                );
            }
            (Some(Open::Root | Open::Node(_) | Open::Edge), "graph") => {
                let default = direction("edgedefault", [&["directed"], &["undirected"]])?;
                listing.direction = listing.direction.or(default);
                self.graphs += 1;
                Open::Graph(default)
            }
            (Some(Open::Graph(_)), "node") => Open::Node(listing.node(offset, &required("id")?)?),
            (Some(Open::Graph(default)), "edge") => {
                let own = direction("directed", [&["true", "1"], &["false", "0"]])?;
                listing.edge_between(
                    offset,
                    [&required("source")?, &required("target")?],
                    own.or(default),
                )?;
                Open::Edge
            }
            (Some(Open::Graph(_)), "hyperedge") => {
                return Err(source.invalid(offset, "hyperedges are not read"));
            }
            (Some(Open::Edge), "data") => {
                key()?.edge_attribute.map_or(Open::Other, Open::EdgeValue)
            }
            (Some(Open::Node(node)), "data") if key()?.names_nodes => Open::NodeName(node),
            _ => Open::Other,
        };
        open.push(element);
        Ok(())
    }

    fn end(&mut self) {
        match self.open.pop() {
            Some(Open::Default(attribute)) => {
                self.listing.set_default(attribute, self.text.clone())
            }
            Some(Open::EdgeValue(attribute)) => self.listing.set(attribute, self.text.clone()),
            Some(Open::NodeName(node)) => self.listing.label(node, self.text.trim()),
            _ => return,
        }
        self.text.clear();
    }
}
