//! Nodes, edges and attributes as a file lists them, before names, direction and weights are settled.

use std::borrow::Cow;

use foldhash::HashMap;

use crate::io::builder::Builder;
use crate::io::names::Names;
use crate::io::source::{Source, excerpt};
use crate::io::table::{Numbers, WEIGHT_NAMES, is_number, plain_name};
use crate::io::{GraphFile, Reader};
use crate::progress::Reading;
use crate::{Direction, Result};

struct Edge {
    offset: usize,
    ends: [u32; 2],
    /// As the file states it, if it does.
    direction: Option<Direction>,
}

#[derive(Default)]
struct Attribute<'a> {
    name: String,
    default: Option<Cow<'a, str>>,
    /// By ascending edge.
    values: Vec<(usize, Cow<'a, str>)>,
}

pub(super) struct Listing<'a> {
    source: &'a Source,
    options: &'a Reader,
    reading: Reading<'a>,
    ids: Names,
    labels: Vec<Option<String>>,
    /// Edges whose ends are ids, which may be declared further on.
    unresolved: Vec<(usize, [String; 2])>,
    edges: Vec<Edge>,
    attributes: Vec<Attribute<'a>>,
    attribute_places: HashMap<String, usize>,
    /// The direction of the whole graph, where the file states one.
    pub(super) direction: Option<Direction>,
}

impl<'a> Listing<'a> {
    pub(super) fn new(source: &'a Source, options: &'a Reader) -> Result<Self> {
        Ok(Self {
            source,
            options,
            reading: Reading::start(&options.progress, &source.text)?,
            ids: Names::new(source.text.len()),
            labels: Vec::new(),
            unresolved: Vec::new(),
            edges: Vec::new(),
            attributes: Vec::new(),
            attribute_places: HashMap::default(),
            direction: None,
        })
    }

    pub(super) fn node(&mut self, offset: usize, id: &str) -> Result<u32> {
        let count = self.ids.len();
        match self.ids.index(id) {
            node if node as usize == count => Ok(node),
            _ => Err(self
                .source
                .invalid(offset, format!("the node {} is declared twice", excerpt(id)))),
        }
    }

    /// Declares the nodes 1 to `count`.
    pub(super) fn numbered_nodes(&mut self, count: usize) {
        self.ids = Names::numbered(count);
    }

    pub(super) fn ids(&self) -> &Names {
        &self.ids
    }

    /// Labels replace the ids as names if every node has one and no two are equal.
    pub(super) fn label(&mut self, node: u32, label: &str) {
        self.labels.resize(self.labels.len().max(node as usize + 1), None);
        self.labels[node as usize] = Some(label.to_owned()).filter(|label| !label.is_empty());
    }

    pub(super) fn forget_labels(&mut self) {
        self.labels.clear();
    }

    pub(super) fn edge(
        &mut self,
        offset: usize,
        ends: [u32; 2],
        direction: Option<Direction>,
    ) -> Result<()> {
        self.edges.push(Edge { offset, ends, direction });
        self.reading.reach(offset)
    }

    pub(super) fn edge_between(
        &mut self,
        offset: usize,
        ids: [&str; 2],
        direction: Option<Direction>,
    ) -> Result<()> {
        let ends = ids.map(|id| self.ids.find(id));
        if ends.contains(&None) {
            self.unresolved.push((self.edges.len(), ids.map(str::to_owned)));
        }
        self.edge(offset, ends.map(Option::unwrap_or_default), direction)
    }

    /// The place of an edge attribute, which is made if it is new.
    pub(super) fn attribute(&mut self, name: &str) -> usize {
        self.attribute_places.get(name).copied().unwrap_or_else(|| {
            self.attribute_places.insert(name.to_owned(), self.attributes.len());
            self.attributes.push(Attribute { name: name.to_owned(), ..Attribute::default() });
            self.attributes.len() - 1
        })
    }

    pub(super) fn set_default(&mut self, attribute: usize, value: impl Into<Cow<'a, str>>) {
        self.attributes[attribute].default = Some(value.into());
    }

    /// Gives the latest edge a value.
    pub(super) fn set(&mut self, attribute: usize, value: impl Into<Cow<'a, str>>) {
        let (values, edge) =
            (&mut self.attributes[attribute].values, self.edges.len().saturating_sub(1));
        values.pop_if(|(last, _)| *last == edge);
        values.push((edge, value.into()));
    }

    fn weights(&self) -> Result<Option<&Attribute<'a>>> {
        let used = || {
            self.attributes
                .iter()
                .filter(|attribute| !attribute.values.is_empty() || attribute.default.is_some())
        };
        let named =
            |name: &str| used().find(|attribute| plain_name(&attribute.name) == plain_name(name));
        let Some(name) = &self.options.weight_column else {
            let holds_numbers = |attribute: &&Attribute<'_>| {
                attribute.values.iter().any(|(_, value)| is_number(value.trim()))
            };
            return Ok(WEIGHT_NAMES.into_iter().filter_map(named).find(holds_numbers));
        };
        named(name).map(Some).ok_or_else(|| {
            let known: Vec<_> = used().take(30).map(|attribute| excerpt(&attribute.name)).collect();
            let reason = format!(
                "the edges have no attribute {}, only [{}]",
                excerpt(name),
                known.join(", ")
            );
            self.source.ambiguous(None, reason, "weight_column")
        })
    }

    pub(super) fn finish(mut self) -> Result<GraphFile> {
        let source = self.source;
        for (edge, ids) in std::mem::take(&mut self.unresolved) {
            let Edge { offset, ends, .. } = &mut self.edges[edge];
            for (end, id) in ends.iter_mut().zip(ids) {
                *end = self.ids.find(&id).ok_or_else(|| {
                    source.invalid(*offset, format!("the node {} is not declared", excerpt(&id)))
                })?;
            }
        }
        let stated = |edge: &Edge| edge.direction.or(self.direction);
        let has = |direction| self.edges.iter().any(|edge| stated(edge) == Some(direction));
        let has_arcs = has(Direction::Directed)
            || self.edges.is_empty() && self.direction == Some(Direction::Directed);
        if self.options.direction == Some(Direction::Directed)
            && !has_arcs
            && has(Direction::Undirected)
        {
            return Err(source.invalid(
                self.edges[0].offset,
                "the file says that its edges are undirected, so it cannot be read as directed",
            ));
        }
        let directed =
            self.options.direction.map_or(has_arcs, |given| given == Direction::Directed);

        let weights = self.weights()?;
        let place = weights.map(|attribute| format!("the attribute {}", excerpt(&attribute.name)));
        let has_others = self.attributes.iter().any(|attribute| !attribute.values.is_empty());
        let mut builder = Builder::new(
            source,
            directed,
            self.options.weight_kind(source, place.as_deref(), has_others)?,
        );
        self.labels.iter().flatten().for_each(|label| _ = builder.names.index(label));
        if builder.names.len() != self.ids.len() {
            builder.names = self.ids.clone();
        }
        let (mut numbers, mut values) = (
            Numbers::new(source),
            weights.iter().flat_map(|attribute| &attribute.values).peekable(),
        );
        for (index, edge @ &Edge { offset, ends: [u, v], .. }) in self.edges.iter().enumerate() {
            let own = values.next_if(|(owner, _)| *owner == index).map(|(_, value)| value);
            let value = own
                .or(weights.and_then(|attribute| attribute.default.as_ref()))
                .map_or("", |value| value.trim());
            builder.edge(offset, [u, v], || numbers.read(offset, value))?;
            if directed && u != v && stated(edge) == Some(Direction::Undirected) {
                builder.edge(offset, [v, u], || numbers.read(offset, value))?;
            }
        }
        numbers.finish()?;
        self.reading.finish()?;
        Ok(builder.finish()?.0)
    }
}
