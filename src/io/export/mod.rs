//! Writing a graph, with its scores, roles and communities as attributes.

mod column;
mod document;
mod dot;
mod measurements;
mod output;
mod tables;
mod write;
mod xml;

use std::borrow::Cow;
use std::fmt::Display;
use std::sync::Arc;

pub use output::Output;
use petgraph::graph::{EdgeIndex, NodeIndex};

use self::column::{Column, Content};
use super::GraphFile;
use super::attributes::Type;
use super::names::{Names, Texts};
use crate::prune::Pruning;
use crate::rewire::Rewiring;
use crate::structure::Communities;
use crate::{EdgeScores, Error, Id, Network, NodeScores, Progress, Result};

/// A graph and its attributes, ready to be written.
///
/// ```
/// use graph_ricci::{curvature::forman, io::{Output, Reader}, prune};
///
/// let file = Reader::default().read_from("ann bob\nbob cy\ncy dee\n".as_bytes(), "friends")?;
/// let scores = forman(file.network())?;
/// let mut text = Vec::new();
/// let export = file.export().edge_scores("frc", &scores)?.keeping(&prune::edges(&scores, 0.4)?)?;
/// export.write_to(&mut text, Output::EdgeTable)?;
/// assert_eq!(text, b"source,target,frc\nbob,cy,0\ncy,dee,1\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
#[must_use]
pub struct Export<'a, N = NodeIndex, E = EdgeIndex> {
    network: Network<N, E>,
    names: Cow<'a, Texts>,
    /// The file that the graph was read from, if what else it holds is to be written too.
    file: Option<&'a GraphFile>,
    has_weights: bool,
    has_loops: bool,
    /// Whether a table says that its edges are directed.
    states_direction: bool,
    pruning: Option<Pruning<N, E>>,
    /// The ends of the edges that a rewiring added.
    added: Vec<[u32; 2]>,
    edge_columns: Vec<Column<'a>>,
    node_columns: Vec<Column<'a>>,
    progress: Progress,
}

impl GraphFile {
    /// The graph under its names, to be written with the file's attributes.
    ///
    /// Each distinct edge is written once, with the attributes of its first copy. There are two
    /// exceptions, so that nothing is lost: a table with other columns keeps every row when it is
    /// written as a table, and parallel edges that had attributes in any other format stay apart.
    pub fn export(&self) -> Export<'_> {
        Export {
            file: Some(self),
            ..Export::with_names(&self.network, Cow::Borrowed(self.names.texts()))
        }
    }
}

impl<'a, N: Id, E: Id> Export<'a, N, E> {
    /// A network whose nodes are named by `name`. Two equal names, or an empty one, are an error.
    ///
    /// ```
    /// use graph_ricci::{Network, io::{Export, Output}, petgraph::graphmap::DiGraphMap};
    ///
    /// let network = Network::unweighted(&DiGraphMap::<_, ()>::from_edges([("main", "parse")]))?;
    /// let mut text = Vec::new();
    /// Export::new(&network, |name| name)?.write_to(&mut text, Output::Dot)?;
    /// assert!(String::from_utf8(text)?.contains(r#""main" -> "parse""#));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn new<Name: Display>(
        network: &Network<N, E>,
        mut name: impl FnMut(N) -> Name,
    ) -> Result<Self> {
        let names = Names::listed(network.node_ids().iter().map(|&node| name(node)));
        let names = names.map_err(|name| {
            Error::parameter("a node's name", format!("{name:?}"), "its own, and not empty")
        })?;
        Ok(Self::with_names(network, Cow::Owned(names.into_texts())))
    }

    fn with_names(network: &Network<N, E>, names: Cow<'a, Texts>) -> Self {
        Self {
            network: network.clone(),
            names,
            file: None,
            has_weights: true,
            has_loops: true,
            states_direction: network.is_directed(),
            pruning: None,
            added: Vec::new(),
            edge_columns: Vec::new(),
            node_columns: Vec::new(),
            progress: Progress::default(),
        }
    }

    fn check(&self, what: &str, other: &Network<N, E>) -> Result<()> {
        match self.network.is_same_graph(other) {
            true => Ok(()),
            false => Err(Error::Mismatch(format!(
                "the {what} is of another graph than the one being written"
            ))),
        }
    }

    /// Adds an edge attribute. It replaces one of the same name that the file had. If the scores
    /// are of a [thinned](crate::analysis::Options::thinned) graph, the other edges get no value.
    pub fn edge_scores(mut self, name: &str, scores: &EdgeScores<N, E>) -> Result<Self> {
        let network = &self.network;
        let values = match self.check("score", scores.network()) {
            Ok(()) => scores.shared_values(),
            // The scores are of a thinned graph, so some edges have none.
            Err(_) if network.lists_same_edges(scores.network()) => {
                let ids = (0..network.edge_count())
                    .map(|e| network.edge_table().id(network.first_copy(e)));
                Arc::new(ids.map(|id| scores.get(id).unwrap_or(f64::NAN)).collect())
            }
            Err(error) => return Err(error),
        };
        let column = Column::new(name, Type::Double, Content::Numbers(values));
        add_column(&mut self.edge_columns, column, &["source", "target", "node"])?;
        Ok(self)
    }

    fn node_column(mut self, network: &Network<N, E>, column: Column<'a>) -> Result<Self> {
        self.check("node attribute", network)?;
        add_column(&mut self.node_columns, column, &["node"])?;
        Ok(self)
    }

    /// Adds a node attribute. It replaces one of the same name that the file had.
    pub fn node_scores(self, name: &str, scores: &NodeScores<N, E>) -> Result<Self> {
        self.node_column(
            &scores.network,
            Column::new(name, Type::Double, Content::Numbers(scores.to_vec().into())),
        )
    }

    /// Adds each node's community as an attribute.
    pub fn communities(self, name: &str, communities: &Communities<N, E>) -> Result<Self> {
        let content = Content::Counts(communities.to_array().to_vec());
        self.node_column(communities.network(), Column::new(name, Type::Int, content))
    }

    /// Adds each node's role in Node-Centric Pruning as the attribute `role`.
    pub fn roles(self, pruning: &Pruning<N, E>) -> Result<Self> {
        let content = Content::Roles(pruning.roles().map(|(_, role)| role).collect());
        self.node_column(pruning.unpruned(), Column::new("role", Type::String, content))
    }

    /// Writes only what a pruning keeps.
    pub fn keeping(self, pruning: &Pruning<N, E>) -> Result<Self> {
        self.check("pruning", pruning.unpruned())?;
        Ok(Self { pruning: Some(pruning.clone()), ..self })
    }

    /// Writes the graph after a rewiring: the kept edges and then the added ones. The attribute
    /// `added` is 1 for those and 0 for the others. An added edge has no scores.
    pub fn rewired(self, rewiring: &Rewiring<N, E>) -> Result<Self> {
        let mut export = self.keeping(rewiring.removals())?;
        add_column(&mut export.edge_columns, Column::new("added", Type::Int, Content::Added), &[])?;
        Ok(Self { added: rewiring.added_ends().to_vec(), ..export })
    }

    /// Leaves out the weights.
    pub fn without_weights(self) -> Self {
        Self { has_weights: false, ..self }
    }

    /// Leaves out the self-loops.
    pub fn without_loops(self) -> Self {
        Self { has_loops: false, ..self }
    }

    /// Leaves out the attributes and the other columns of the file that the graph was read from, and
    /// the column `type`, by which a table says that it is directed. The weights are called `weight`.
    pub fn without_other_columns(self) -> Self {
        Self { file: None, states_direction: false, ..self }
    }

    /// Sets the hook for progress and cancelling.
    pub fn progress(self, progress: Progress) -> Self {
        Self { progress, ..self }
    }
}

/// Adds a column, unless its name is empty, reserved or already taken.
fn add_column<'a>(
    columns: &mut Vec<Column<'a>>,
    column: Column<'a>,
    reserved: &[&str],
) -> Result<()> {
    let mut taken =
        columns.iter().map(|column| column.name.as_str()).chain(reserved.iter().copied());
    if column.name.is_empty() || taken.any(|taken| taken.eq_ignore_ascii_case(&column.name)) {
        let expected = format!("its own, and not {}", reserved.join(", "));
        return Err(Error::parameter(
            "an attribute's name",
            format!("{:?}", column.name),
            expected,
        ));
    }
    columns.push(column);
    Ok(())
}
