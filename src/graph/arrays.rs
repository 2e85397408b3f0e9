//! Networks from arrays: lists of edges, edge indices, and dense or sparse matrices.

use std::fmt::Display;

use ndarray::{ArrayRef1, ArrayRef2};

use super::builder::Entries;
use super::merge::BUILDING;
use super::petgraphs::counting_ids;
use super::weights::USABLE;
use super::{
    Direction, IntoWeight, MAX_COUNT, Merged, Mirrors, Network, NetworkBuilder, Nonpositive,
    WeightKind, diagonal_holds_loops, first_asymmetry,
};
use crate::error::check_limit;
use crate::memory::{check_memory, make_room};
use crate::{Error, Result};

impl NetworkBuilder {
    /// A network on the nodes `0..nodes` from a list of `[source, target]`. Every entry is an edge of
    /// its own, as in a multigraph.
    pub fn edges<I: Copy + TryInto<u32> + Display>(
        &self,
        nodes: usize,
        ends: impl IntoIterator<Item = [I; 2]>,
        weights: Option<&[f64]>,
    ) -> Result<Network> {
        let direction = self.direction.or(Some(Direction::Undirected));
        let ends = checked_ends(nodes, ends)?;
        let values = self.checked_values(&ends, weights)?;
        self.numbered(nodes, Entries { ends, values, direction, ..Entries::default() })
    }

    /// A network from an edge index in coordinate form, where an undirected edge may be listed in
    /// both directions.
    pub fn coo<I: Copy + TryInto<u32> + Display>(
        &self,
        nodes: usize,
        sources: &[I],
        targets: &[I],
        weights: Option<&[f64]>,
    ) -> Result<Network> {
        self.edge_index(nodes, zipped(sources, targets)?, weights)
    }

    fn edge_index<I: Copy + TryInto<u32> + Display>(
        &self,
        nodes: usize,
        ends: impl IntoIterator<Item = [I; 2]>,
        weights: Option<&[f64]>,
    ) -> Result<Network> {
        let ends = checked_ends(nodes, ends)?;
        let values = self.checked_values(&ends, weights)?;
        self.numbered(nodes, self.listed(ends, values))
    }

    /// A network from a square sparse matrix in coordinate form. Each stored entry gets an edge id.
    ///
    /// A missing entry (NaN) is no edge, and nor is a stored 0 unless it is a length, which needs
    /// a choice of [`nonpositive`](Self::nonpositive). A diagonal that is the same everywhere, or
    /// is not finite, holds no loops.
    pub fn sparse<I: Copy + TryInto<u32> + Display>(
        &self,
        nodes: usize,
        rows: &[I],
        columns: &[I],
        entries: &[f64],
    ) -> Result<Network> {
        self.stored_entries(nodes, checked_ends(nodes, zipped(rows, columns)?)?, entries)
    }

    /// The same as [`sparse`](Self::sparse), in compressed sparse rows. Row `i` holds the entries
    /// from `offsets[i]` up to `offsets[i + 1]`.
    ///
    /// ```
    /// use graph_ricci::NetworkBuilder;
    ///
    /// let path = NetworkBuilder::default().csr(&[0, 1, 3, 4], &[1, 0, 2, 1], &[1.0; 4])?;
    /// assert_eq!((path.node_count(), path.edge_count(), path.is_directed()), (3, 2, false));
    /// # Ok::<(), graph_ricci::Error>(())
    /// ```
    pub fn csr<I: Copy + TryInto<u32> + Display>(
        &self,
        offsets: &[I],
        columns: &[I],
        entries: &[f64],
    ) -> Result<Network> {
        let offset = |&offset: &I| offset.try_into().map_or(usize::MAX, |offset| offset as usize);
        let offsets: Vec<usize> = offsets.iter().map(offset).collect();
        if offsets.first() != Some(&0)
            || offsets.last() != Some(&columns.len())
            || !offsets.is_sorted()
        {
            let entries = columns.len();
            return Err(Error::Mismatch(format!(
                "the row offsets must rise from 0 to the number of entries, which is {entries}"
            )));
        }
        let nodes = offsets.len() - 1;
        let mut ends = checked_ends(nodes, columns.iter().map(|&column| [column; 2]))?;
        for (row, &[start, end]) in (0..).zip(offsets.array_windows()) {
            ends[start..end].iter_mut().for_each(|ends| ends[0] = row);
        }
        self.stored_entries(nodes, ends, entries)
    }

    /// A network from a square matrix, in which 0 or a missing entry (NaN) is no edge. A diagonal
    /// that is the same everywhere, or is not finite, holds no loops.
    ///
    /// Edge ids count the other entries row by row. If the matrix is symmetric and is not said to be
    /// directed, they count only those from the diagonal on.
    pub fn dense<A: Copy + IntoWeight<Group>, Group>(
        &self,
        matrix: &ArrayRef2<A>,
    ) -> Result<Network> {
        let size = square_size(matrix)?;
        let entry = |row: usize, column: usize| matrix[(row, column)].into_weight();
        let is_halved =
            self.direction != Some(Direction::Directed) && first_asymmetry(size, entry).is_none();
        let has_loops = diagonal_holds_loops((0..size).map(|node| entry(node, node)));
        let (mut ends, mut values) = (Vec::new(), Vec::new());
        let tracker = self.progress.start("reading the matrix", size)?;
        for row in 0..size {
            make_room(BUILDING, &mut ends, size)?;
            make_room(BUILDING, &mut values, size)?;
            for column in if is_halved { row } else { 0 }..size {
                let value = entry(row, column);
                if value != 0.0 && !value.is_nan() && (row != column || has_loops) {
                    ends.push([row as u32, column as u32]);
                    values.push(if is_halved { value.midpoint(entry(column, row)) } else { value });
                }
            }
            tracker.advance(1)?;
        }
        let found = if is_halved { Direction::Undirected } else { Direction::Directed };
        let direction = self.direction.or(Some(found));
        self.matrix(size, Entries { direction, ..self.listed(ends, values) })
    }

    fn stored_entries(
        &self,
        nodes: usize,
        ends: Vec<[u32; 2]>,
        entries: &[f64],
    ) -> Result<Network> {
        check_count(entries.len(), ends.len())?;
        let stored = || ends.iter().zip(entries).filter(|([row, column], _)| row == column);
        let unstored_zero = (stored().count() < nodes).then_some(0.0);
        let has_loops =
            diagonal_holds_loops(stored().map(|(_, &entry)| entry).chain(unstored_zero));
        // From here on, NaN marks an entry that is no edge whatever the weights mean.
        let value = |(&[row, column], &entry): (&[u32; 2], &f64)| {
            if row == column && (!has_loops || entry == 0.0) { f64::NAN } else { entry }
        };
        let values = ends.iter().zip(entries).map(value).collect();
        self.matrix(nodes, self.listed(ends, values))
    }

    /// Entries that only mark edges still decide whether a matrix is symmetric, so they are merged
    /// as strengths and then forgotten.
    fn matrix(&self, nodes: usize, entries: Entries) -> Result<Network> {
        let mut entries = Entries { missing_is_no_edge: true, ..entries };
        if self.kind.is_some() {
            return self.numbered(nodes, entries);
        }
        for value in entries.values.iter_mut().filter(|value| **value != 0.0) {
            *value = value.abs().clamp(*USABLE.start(), *USABLE.end()).copysign(*value);
        }
        let marks = Self {
            kind: Some(WeightKind::Strength),
            nonpositive: self.nonpositive.or(Some(Nonpositive::Abs)),
            ..self.clone()
        };
        let Merged { mut csr, merged_indices, .. } =
            marks.merge(&counting_ids::<u32>(nodes, 0).0, entries)?;
        csr.forget_weights();
        Ok(Network::numbered(csr, merged_indices))
    }

    /// Entries among which an undirected edge may stand in both directions.
    fn listed(&self, ends: Vec<[u32; 2]>, values: Vec<f64>) -> Entries {
        Entries {
            ends,
            values,
            mirrors: Mirrors::IfAgreeing,
            direction: self.direction,
            ..Entries::default()
        }
    }

    fn checked_values(&self, ends: &[[u32; 2]], weights: Option<&[f64]>) -> Result<Vec<f64>> {
        self.check_meaning(weights.is_some())?;
        check_count(weights.map_or(ends.len(), <[f64]>::len), ends.len())?;
        Ok(weights.unwrap_or_default().to_vec())
    }

    fn numbered(&self, nodes: usize, entries: Entries) -> Result<Network> {
        let merged = self.merge(&counting_ids::<u32>(nodes, 0).0, entries)?;
        Ok(Network::numbered(merged.csr, merged.merged_indices))
    }
}

fn check_count(weights: usize, edges: usize) -> Result<()> {
    if weights == edges {
        return Ok(());
    }
    Err(Error::Mismatch(format!("there are {weights} weights for {edges} edges")))
}

fn zipped<'a, I: Copy>(sources: &'a [I], targets: &'a [I]) -> Result<impl Iterator<Item = [I; 2]>> {
    if sources.len() != targets.len() {
        let (sources, targets) = (sources.len(), targets.len());
        return Err(Error::Mismatch(format!("there are {sources} sources for {targets} targets")));
    }
    Ok(sources.iter().zip(targets).map(|(&source, &target)| [source, target]))
}

fn checked_ends<I: Copy + TryInto<u32> + Display>(
    nodes: usize,
    ends: impl IntoIterator<Item = [I; 2]>,
) -> Result<Vec<[u32; 2]>> {
    check_limit("the number of nodes", nodes as u128, MAX_COUNT)?;
    let node = |end: I| {
        let known = end.try_into().ok().filter(|&node: &u32| (node as usize) < nodes);
        known.ok_or_else(|| {
            let expected = format!("at least 0 and less than {nodes}");
            Error::parameter("a node in the edge index", end, expected)
        })
    };
    let ends = ends.into_iter();
    // This allows for a copy of the weights too.
    check_memory(BUILDING, ends.size_hint().0.saturating_mul(16))?;
    let mut checked = Vec::with_capacity(ends.size_hint().0);
    for [source, target] in ends {
        checked.push([node(source)?, node(target)?]);
    }
    Ok(checked)
}

fn square_size<A>(matrix: &ArrayRef2<A>) -> Result<usize> {
    match matrix.dim() {
        (rows, columns) if rows == columns => Ok(rows),
        (rows, columns) => {
            Err(Error::parameter("the matrix's shape", format!("{rows} × {columns}"), "square"))
        }
    }
}

impl Network {
    /// A graph from a 2 × m edge index, as PyTorch Geometric has it, with a weight for each column
    /// if wanted. Each column's edge id is its number, so scores line up with the index.
    /// [`NetworkBuilder`] says when `u v` and `v u` are one edge, and has more options.
    ///
    /// ```
    /// use graph_ricci::{Direction, Network, curvature::forman, ndarray::array};
    ///
    /// let index = array![[0i64, 1, 1, 2], [1, 0, 2, 1]];
    /// let network = Network::from_edge_index(3, &index, Direction::Undirected, None)?;
    /// assert_eq!((network.edge_count(), forman(&network)?.to_array()), (2, array![1.0, 1.0, 1.0, 1.0]));
    /// # Ok::<(), graph_ricci::Error>(())
    /// ```
    pub fn from_edge_index<I: Copy + TryInto<u32> + Display>(
        nodes: usize,
        index: &ArrayRef2<I>,
        direction: Direction,
        weights: Option<(WeightKind, &ArrayRef1<f64>)>,
    ) -> Result<Self> {
        let (rows, edges) = index.dim();
        if rows != 2 {
            let shape = format!("{rows} × {edges}");
            return Err(Error::parameter("the edge index's shape", shape, "2 × m"));
        }
        let (kind, weights) = weights.map(|(kind, weights)| (kind, weights.to_vec())).unzip();
        let ends = (0..edges).map(|edge| [index[(0, edge)], index[(1, edge)]]);
        let builder = NetworkBuilder { kind, ..NetworkBuilder::default().direction(direction) };
        builder.edge_index(nodes, ends, weights.as_deref())
    }

    /// A graph from a square adjacency matrix, read as by [`NetworkBuilder::dense`]. Its entries are
    /// weights of the given kind, or with `None` only mark edges. An undirected one must be symmetric
    /// to one part in 10⁶.
    ///
    /// ```
    /// use graph_ricci::{Direction, Network, WeightKind, ndarray::array};
    ///
    /// let matrix = array![[0.0, 2.5], [2.5, 0.0]];
    /// let network = Network::from_adjacency(&matrix, Direction::Undirected, Some(WeightKind::Length))?;
    /// assert_eq!((network.edge_count(), network.weight(0.into())), (1, Some(2.5)));
    /// # Ok::<(), graph_ricci::Error>(())
    /// ```
    pub fn from_adjacency<A: Copy + IntoWeight<Group>, Group>(
        matrix: &ArrayRef2<A>,
        direction: Direction,
        weights: Option<WeightKind>,
    ) -> Result<Self> {
        let entry = |row: usize, column: usize| matrix[(row, column)].into_weight();
        if direction == Direction::Undirected
            && let Some([u, v]) = first_asymmetry(square_size(matrix)?, entry)
        {
            let (entry, mirror) = (entry(u, v), entry(v, u));
            return Err(Error::Mismatch(format!(
                "an undirected matrix must be symmetric, but ({u}, {v}) is {entry} and ({v}, {u}) is {mirror}"
            )));
        }
        NetworkBuilder { kind: weights, ..NetworkBuilder::default().direction(direction) }
            .dense(matrix)
    }
}
