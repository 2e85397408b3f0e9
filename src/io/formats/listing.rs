//! Nodes, edges and attributes as a file declares them, before names, direction and weights are settled.

use crate::io::Reader;
use crate::io::attributes::{Declared, Type, Values};
use crate::io::contents::{Contents, Stated, WeightSource};
use crate::io::names::Names;
use crate::io::numbers::{Numbers, is_digits, is_number};
use crate::io::source::{READING, Reading, Source, excerpt, excerpts};
use crate::io::vocabulary::{position, weight_position};
use crate::memory::{check_memory, make_room};
use crate::{Direction, Result};

/// What an attribute describes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Subject {
    Graph,
    Node,
    Edge,
}

/// An attribute of one graph, node or edge: where a value is to go.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub(super) subject: Subject,
    pub(super) attribute: usize,
    pub(super) owner: u32,
}

struct Edge {
    offset: usize,
    ends: [u32; 2],
    /// As the file states it for this edge, if it does.
    direction: Option<Direction>,
}

pub(super) struct Listing<'a> {
    pub(super) source: &'a Source,
    options: &'a Reader,
    reading: Reading<'a>,
    pub(super) ids: Names,
    /// The edges whose ends were not yet declared, with those ends' ids.
    unresolved: Vec<(usize, [String; 2])>,
    edges: Vec<Edge>,
    /// By [`Subject`].
    attributes: [Declared; 3],
    /// The direction of the whole graph, where the file states one.
    pub(super) direction: Option<Direction>,
    /// The weight of an edge that has none while others do, where the format defines one.
    pub(super) default_weight: Option<&'static str>,
}

/// Whether ids only count the nodes, as `0, 1, ...` and `n0, n1, ...` do.
fn are_serial(ids: &Names) -> bool {
    let is_counted = |first: usize| {
        let counts = (first..).zip(ids.iter());
        counts.into_iter().all(|(count, id)| id.trim_start_matches('n').parse() == Ok(count))
    };
    is_counted(0) || is_counted(1)
}

/// Whether an id is one that igraph or yEd made up: `n3`, or `n3::n0` in a nested graph.
pub(super) fn is_generated(id: &str) -> bool {
    id.split("::").all(|part| part.strip_prefix('n').is_some_and(is_digits))
}

impl<'a> Listing<'a> {
    pub(super) fn new(source: &'a Source, options: &'a Reader) -> Result<Self> {
        // The attributes take about as much memory as their text.
        check_memory(READING, source.size)?;
        Ok(Self {
            source,
            options,
            reading: Reading::start(&options.progress, source)?,
            ids: Names::new(source.size),
            unresolved: Vec::new(),
            edges: Vec::new(),
            attributes: Default::default(),
            direction: None,
            default_weight: None,
        })
    }

    /// Declares a node, and returns its index.
    pub(super) fn node(&mut self, offset: usize, id: &str) -> Result<u32> {
        let count = self.ids.len();
        self.reading.reach(offset)?;
        self.ids.check_room(1)?;
        match self.ids.index(id) {
            node if node as usize == count => Ok(node),
            _ => Err(self
                .source
                .invalid(offset, format!("the node {} is declared twice", excerpt(id)))),
        }
    }

    pub(super) fn edge_count(&self) -> usize {
        self.edges.len()
    }

    /// Adds an edge between two indices, and returns its record.
    pub(super) fn edge(
        &mut self,
        offset: usize,
        ends: [u32; 2],
        direction: Option<Direction>,
    ) -> Result<u32> {
        make_room(READING, &mut self.edges, 1)?;
        self.edges.push(Edge { offset, ends, direction });
        self.reading.reach(offset).map(|()| self.edges.len() as u32 - 1)
    }

    /// Adds an edge between two ids, which may be declared further on, and returns its record.
    pub(super) fn edge_between(
        &mut self,
        offset: usize,
        ids: [&str; 2],
        direction: Option<Direction>,
    ) -> Result<u32> {
        let ends = ids.map(|id| self.ids.find(id));
        if ends.contains(&None) {
            self.unresolved.push((self.edges.len(), ids.map(str::to_owned)));
        }
        self.edge(offset, ends.map(Option::unwrap_or_default), direction)
    }

    /// The index of an attribute, which is made if it is new.
    pub(super) fn declare(
        &mut self,
        offset: usize,
        subject: Subject,
        name: &str,
        kind: Type,
    ) -> Result<usize> {
        self.attributes[subject as usize].declare(self.source, offset, name, kind)
    }

    pub(super) fn values(&mut self, subject: Subject, attribute: usize) -> &mut Values {
        &mut self.attributes[subject as usize].all[attribute]
    }

    pub(super) fn set(&mut self, target: Target, text: &str) {
        self.values(target.subject, target.attribute).push(target.owner, text);
    }

    /// Gives an owner a value for an attribute that is known only by its name.
    pub(super) fn set_named(
        &mut self,
        offset: usize,
        (subject, owner): (Subject, u32),
        (name, kind): (&str, Type),
        text: &str,
    ) -> Result<()> {
        let attribute = self.declare(offset, subject, name, kind)?;
        self.set(Target { subject, attribute, owner }, text);
        Ok(())
    }

    fn resolve_ends(&mut self) -> Result<()> {
        for (edge, ids) in std::mem::take(&mut self.unresolved) {
            let Edge { offset, ends, .. } = &mut self.edges[edge];
            for (end, id) in ends.iter_mut().zip(ids) {
                *end = self.ids.find(&id).ok_or_else(|| {
                    self.source
                        .invalid(*offset, format!("the node {} is not declared", excerpt(&id)))
                })?;
            }
        }
        Ok(())
    }

    fn stated_direction(&self) -> Result<Stated> {
        let has = |wanted| {
            self.edges.iter().any(|edge| edge.direction.or(self.direction) == Some(wanted))
        };
        if has(Direction::Directed)
            || self.edges.is_empty() && self.direction == Some(Direction::Directed)
        {
            Ok(Stated::Directed)
        } else if self.options.direction == Some(Direction::Directed) && has(Direction::Undirected)
        {
            let reason =
                "the file says that its edges are undirected, so it cannot be read as directed";
            Err(self.source.invalid(self.edges[0].offset, reason))
        } else {
            Ok(Stated::Nothing)
        }
    }

    /// The index of the weights among the edges' attributes, and where they are for a message.
    fn find_weights(&self, attributes: &[Values]) -> Result<(Option<usize>, WeightSource)> {
        let holds_numbers = |values: &Values| values.texts().any(|text| is_number(text.trim()));
        // An attribute without numbers goes by no name here.
        let names: Vec<&str> = attributes
            .iter()
            .map(|values| if holds_numbers(values) { &values.name } else { "" })
            .collect();
        let numeric = || excerpts(names.iter().filter(|name| !name.is_empty()));
        let index = match &self.options.weight_column {
            None => weight_position(&names),
            Some(choice) => Some(position(&names, choice).ok_or_else(|| {
                let is_text = attributes.iter().any(|values| values.name == *choice);
                let fault = if is_text { "holds text, not weights" } else { "does not exist" };
                let reason = format!(
                    "the edge attribute {} {fault}; those with numbers are [{}]",
                    excerpt(choice),
                    numeric()
                );
                self.source.ambiguous(None, reason, "weight_column")
            })?),
        };
        Ok(match index {
            Some(index) => (
                Some(index),
                WeightSource::Found(format!("the attribute {}", excerpt(names[index]))),
            ),
            None if names.iter().all(|name| name.is_empty()) => (None, WeightSource::Nowhere),
            None => (None, WeightSource::Among(format!("the attributes {}", numeric()))),
        })
    }

    /// The nodes' names: the values of the first of the attributes `labels` that gives each node its
    /// own, or else the ids. Ids that would be lost, and that do more than count, become an attribute.
    fn names(ids: Names, attributes: &mut Vec<Values>, labels: &[&str]) -> Names {
        let distinct = |label: &&str| {
            let values =
                attributes.iter().find(|values| values.name.eq_ignore_ascii_case(label))?;
            // Indented XML puts white space around a label, unless the label only repeats the id.
            let name = |node: usize| {
                let label = values.text(node as u32).unwrap_or_default();
                if ids.get(node) == Some(label) { label } else { label.trim() }
            };
            Names::listed((0..ids.len()).map(name)).ok()
        };
        let Some(names) = labels.iter().find_map(distinct) else { return ids };
        if !ids.iter().eq(names.iter()) && !are_serial(&ids) && !ids.iter().all(is_generated) {
            let mut values = Values::new("original_id", Type::Long);
            (0..).zip(ids.iter()).for_each(|(node, id)| values.push(node, id));
            attributes.push(values.settle());
        }
        names
    }

    /// Settles the names, the direction and the weights. `labels` are the node attributes that may
    /// replace the ids as names.
    pub(super) fn finish(mut self, format: &str, labels: &[&str]) -> Result<Contents> {
        self.resolve_ends()?;
        let (source, options, stated) = (self.source, self.options, self.stated_direction()?);
        let [graph, nodes, edges] = std::mem::take(&mut self.attributes).map(Declared::into_used);
        let mut nodes: Vec<Values> = nodes.map(Values::settle).collect();
        let mut edges: Vec<Values> = edges.collect();
        let names = Self::names(std::mem::take(&mut self.ids), &mut nodes, labels);
        let mut contents = Contents::new(format, names, stated);

        let (weight, found) = self.find_weights(&edges)?;
        if !self.edges.is_empty() {
            contents.settle_weights(source, options, found)?;
        }
        if let Some(index) = weight {
            let values = &mut edges[index];
            values.sort();
            values.default = values.default.take().or(self.default_weight.map(str::to_owned));
        }
        // In a directed graph, an undirected edge becomes an arc each way.
        let is_directed = options
            .direction
            .map_or(stated == Stated::Directed, |given| given == Direction::Directed);
        let mut numbers = Numbers::new(source);
        for (record, &Edge { offset, ends: [u, v], direction }) in self.edges.iter().enumerate() {
            let mut value = || {
                let text = weight.and_then(|index| edges[index].text(record as u32));
                numbers.read(offset, text.unwrap_or_default().trim())
            };
            contents.add(source, (offset, record), [u, v], &mut value)?;
            if is_directed && u != v && direction.or(self.direction) == Some(Direction::Undirected)
            {
                contents.add(source, (offset, record), [v, u], &mut value)?;
            }
        }
        numbers.finish()?;
        self.reading.finish()?;

        let carried = &mut contents.carried;
        carried.unread_weight =
            weight.map(|index| edges[index].name.clone()).filter(|_| !options.expects_weights());
        carried.weight =
            weight.filter(|_| options.expects_weights()).map(|index| edges.remove(index));
        carried.edges = edges.into_iter().map(Values::settle).collect();
        (carried.graph, carried.nodes) = (graph.map(Values::settle).collect(), nodes);
        Ok(contents)
    }
}
