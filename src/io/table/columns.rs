//! Finds the columns of sources, targets and weights.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use foldhash::HashMap;

use super::layout::Layout;
use super::numbers::is_number;
use crate::Result;
use crate::io::source::{Source, excerpt};
use crate::io::{Reader, Separator, Weights};

/// Words for an edge's two ends, which may stand beside one of the [`NOUNS`].
const END_WORDS: [[&str; 2]; 9] = [
    ["source", "target"],
    ["from", "to"],
    ["src", "dst"],
    ["src", "dest"],
    ["src", "tgt"],
    ["source", "destination"],
    ["origin", "destination"],
    ["origin", "dest"],
    ["sender", "receiver"],
];
/// Words for a node. With 1 and 2, or A and B, they name the ends too.
const NOUNS: [&str; 9] =
    ["node", "nodeid", "id", "vertex", "name", "protein", "gene", "interactor", "character"];
/// Names of a weight, the surest first.
pub(in crate::io) const WEIGHT_NAMES: [&str; 10] = [
    "weight",
    "weights",
    "value",
    "strength",
    "length",
    "distance",
    "combinedscore",
    "score",
    "cost",
    "count",
];

/// Columns of numbers that are no weights: ids, and the scores that this crate writes.
const NO_WEIGHTS: [&str; 10] = [
    "id",
    "frc",
    "frcaugmented",
    "frcbalanced",
    "orc",
    "ebc",
    "ebcse",
    "flow",
    "jaccard",
    "random",
];

/// A name without its case, spaces and punctuation.
pub(in crate::io) fn plain_name(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn position(header: &[Cow<'_, str>], name: &str) -> Option<usize> {
    let plain = plain_name(name);
    let loosely =
        || header.iter().position(|field| !plain.is_empty() && plain_name(field) == plain);
    header.iter().position(|field| field == name).or_else(loosely)
}

/// Each plain name of an end, with its pair's rank, the surest first, and which end it is.
static END_NAMES: LazyLock<HashMap<String, Vec<[usize; 2]>>> = LazyLock::new(|| {
    let worded = std::iter::once("").chain(NOUNS).flat_map(|noun| {
        END_WORDS.into_iter().flat_map(move |ends| {
            [ends.map(|end| [end, noun].concat()), ends.map(|end| [noun, end].concat())]
        })
    });
    let numbered = NOUNS
        .into_iter()
        .flat_map(|noun| [["1", "2"], ["a", "b"]].map(|ends| ends.map(|end| [noun, end].concat())));
    let mut names = HashMap::<_, Vec<_>>::default();
    for (rank, pair) in worded.chain(numbered).enumerate() {
        (0..).zip(pair).for_each(|(end, name)| names.entry(name).or_default().push([rank, end]));
    }
    names
});

fn ends_by_name(header: &[Cow<'_, str>]) -> Option<[usize; 2]> {
    let mut pairs = BTreeMap::<usize, [Option<usize>; 2]>::new();
    for (column, field) in
        header.iter().enumerate().filter(|(_, field)| field.contains(char::is_alphabetic))
    {
        for &[rank, end] in END_NAMES.get(&plain_name(field)).into_iter().flatten() {
            pairs.entry(rank).or_default()[end].get_or_insert(column);
        }
    }
    pairs.into_values().find_map(|[source, target]| Some([source?, target?]))
}

/// Whether a row names the sources and targets, in the usual words or the caller's.
pub(in crate::io) fn names_both_ends(fields: &[Cow<'_, str>], options: &Reader) -> bool {
    let given = [&options.source_column, &options.target_column, &options.weight_column];
    let mut given =
        given.into_iter().flatten().filter(|name| name.parse::<usize>().is_err()).peekable();
    given.peek().is_some() && given.all(|name| position(fields, name).is_some())
        || ends_by_name(fields).is_some()
}

/// Where a row keeps its edge.
pub(super) struct Columns {
    pub(super) ends: [usize; 2],
    /// The column, and what a message calls it.
    pub(super) weight: Option<(usize, String)>,
    /// A name for every column.
    pub(super) names: Vec<String>,
}

impl Columns {
    pub(super) fn find(source: &Source, layout: &Layout<'_>, options: &Reader) -> Result<Self> {
        let mut header = layout.header.as_ref().map_or_else(Vec::new, |row| row.fields.clone());
        if layout.separator == Separator::Space
            && !header.is_empty()
            && header.len() + 1 == layout.width
        {
            // R's `write.table` gives the column of row numbers no heading.
            let numbered =
                (1..).zip(&layout.body).all(|(number, row)| row.fields[0] == number.to_string());
            header.splice(..0, numbered.then_some("".into()));
        }
        let width = layout.width.max(header.len());
        let given = |choice: &Option<String>, option| {
            let Some(name) = choice else { return Ok(None) };
            let by_number =
                || name.parse::<usize>().ok()?.checked_sub(1).filter(|&column| column < width);
            position(&header, name).or_else(by_number).map(Some).ok_or_else(|| {
                let known = match header.is_empty() {
                    true => format!("no header, and {width} columns"),
                    false => format!(
                        "the columns {}",
                        header
                            .iter()
                            .take(30)
                            .map(|name| excerpt(name))
                            .collect::<Vec<_>>()
                            .join(", ")
                    ),
                };
                source.ambiguous(
                    None,
                    format!("there is no column {}: the file has {known}", excerpt(name)),
                    option,
                )
            })
        };

        // pandas and R put row numbers first, under an empty heading.
        let first = usize::from(header.first().is_some_and(|name| name.is_empty()));
        let usual = ends_by_name(&header).unwrap_or([first, first + 1]);
        let ends = [
            given(&options.source_column, "source_column")?.unwrap_or(usual[0]),
            given(&options.target_column, "target_column")?.unwrap_or(usual[1]),
        ];
        if ends[0] == ends[1] {
            let reason = format!("column {} cannot hold both sources and targets", ends[0] + 1);
            return Err(source.ambiguous(None, reason, "target_column"));
        }
        let is_weight = |column: usize| {
            header.get(column).is_some_and(|name| plain_name(name) == WEIGHT_NAMES[0])
        };
        if options.target_column.is_none() && ends.into_iter().any(is_weight) {
            return Err(source.ambiguous(
                None,
                "the column of weights stands where an edge's end should",
                "target_column",
            ));
        }
        let others: Vec<usize> = (first..width).filter(|column| !ends.contains(column)).collect();
        let weight = match given(&options.weight_column, "weight_column")? {
            Some(column) => Some(column),
            None if options.weights == Some(Weights::Ignore) => None,
            None if header.is_empty() => unnamed_weight(source, layout, &others)?,
            None => named_weight(&header, layout, &others),
        };
        let describe = |column: usize| match header.get(column) {
            Some(name) => format!("the column {}", excerpt(name)),
            None => format!("column {}", column + 1),
        };
        let name = |column: usize| match (
            header.get(column),
            ends.iter().position(|&end| end == column),
        ) {
            (Some(name), _) => name.to_string(),
            (None, Some(end)) => ["source", "target"][end].to_owned(),
            _ if weight == Some(column) => "weight".to_owned(),
            _ => format!("column {}", column + 1),
        };
        Ok(Self {
            ends,
            names: (0..width).map(name).collect(),
            weight: weight.map(|column| (column, describe(column))),
        })
    }
}

/// The column with a weight's name, or else the only other column of numbers.
fn named_weight(header: &[Cow<'_, str>], layout: &Layout<'_>, others: &[usize]) -> Option<usize> {
    let name = |column: usize| header.get(column).map(|name| plain_name(name)).unwrap_or_default();
    let named = WEIGHT_NAMES
        .iter()
        .find_map(|&weight| others.iter().copied().find(|&column| name(column) == weight));
    let has_numbers = |column: usize| {
        layout.body.iter().any(|row| row.fields.get(column).is_some_and(|field| is_number(field)))
    };
    named.or_else(|| {
        others
            .iter()
            .copied()
            .find(|&column| !NO_WEIGHTS.contains(&name(column).as_str()) && has_numbers(column))
            .filter(|_| others.len() == 1)
    })
}

/// Without a header, the first column after the ends.
fn unnamed_weight(source: &Source, layout: &Layout<'_>, others: &[usize]) -> Result<Option<usize>> {
    let Some(&column) = others.first() else { return Ok(None) };
    if others.len() > 1 && layout.separator == Separator::Comma {
        let reason = format!("with no header, any of {} columns could hold weights", others.len());
        return Err(source.ambiguous(None, reason, "weight_column"));
    }
    let mut fields = layout.body.iter().filter_map(|row| row.fields.get(column));
    Ok(fields
        .any(|field| !field.starts_with('{') || networkx_weight(field).is_some())
        .then_some(column))
}

/// The weight in NetworkX's `{'weight': 4, 'colour': 'red'}`.
pub(super) fn networkx_weight(field: &str) -> Option<&str> {
    let (_, rest) = field.strip_prefix('{')?.split_once("'weight':")?;
    let value = rest.split([',', '}']).next()?.trim();
    // NumPy's numbers print as `np.float64(0.5)`.
    Some(value.split_once('(').map_or(value, |(_, inside)| inside.trim_end_matches(')')))
}
