//! The attributes that every format writes, as columns of values.

use std::borrow::Cow;
use std::io::{self, Write};
use std::sync::Arc;

use crate::graph::NONE;
use crate::io::attributes::{AttributeValue, Type, Values};
use crate::io::csv_writer::with_digits;
use crate::io::names::Texts;
use crate::io::numbers::parse;
use crate::prune::Role;

/// A node or an edge that is being written. An edge that was added has [`NONE`] for both numbers.
#[derive(Clone, Copy)]
pub(super) struct Item {
    /// Its index among the nodes, or among the distinct edges and loops.
    pub(super) index: u32,
    /// Its owner number in the attributes that were carried over from a file.
    pub(super) owner: u32,
}

#[derive(Debug)]
pub(super) enum Content<'a> {
    /// By index, with NaN for a missing value.
    Numbers(Arc<Vec<f64>>),
    Counts(Vec<usize>),
    Roles(Vec<Role>),
    Carried(&'a Values),
    /// The weights that parallel edges had before they were merged.
    OwnWeights(&'a Values),
    /// 1 for an edge that was added, and otherwise 0.
    Added,
    /// The same word for all.
    Word(&'static str),
}

#[derive(Clone, Copy)]
pub(super) enum Value<'a> {
    Number(f64),
    Count(usize),
    Role(Role),
    /// A user's text, which must be escaped.
    Text(&'a str),
    /// A number's digits or a word of our own, which no format needs to escape.
    Plain(&'a str),
}

impl<'a> Value<'a> {
    #[inline]
    pub(super) fn write(
        self,
        out: &mut impl Write,
        escape: impl Fn(&'a str) -> io::Result<Cow<'a, str>>,
    ) -> io::Result<()> {
        match self {
            Self::Number(number) => with_digits(number, |digits| out.write_all(digits.as_bytes())),
            Self::Count(count) => write!(out, "{count}"),
            Self::Role(role) => write!(out, "{role}"),
            Self::Plain(text) => out.write_all(text.as_bytes()),
            Self::Text(text) => out.write_all(escape(text)?.as_bytes()),
        }
    }
}

#[derive(Debug)]
pub(super) struct Column<'a> {
    pub(super) name: String,
    pub(super) kind: Type,
    pub(super) content: Content<'a>,
}

impl<'a> Column<'a> {
    pub(super) fn new(name: &str, kind: Type, content: Content<'a>) -> Self {
        Self { name: name.into(), kind, content }
    }

    pub(super) fn carried(values: &'a Values) -> Self {
        Self::new(&values.name, values.kind, Content::Carried(values))
    }

    #[inline]
    pub(super) fn get(&self, Item { index, owner }: Item) -> Option<Value<'_>> {
        match &self.content {
            Content::Numbers(all) => {
                all.get(index as usize).filter(|x| !x.is_nan()).map(|&x| Value::Number(x))
            }
            Content::Counts(all) => all.get(index as usize).copied().map(Value::Count),
            Content::Roles(all) => all.get(index as usize).copied().map(Value::Role),
            Content::Carried(values) => match values.kind {
                Type::String => values.text(owner).map(Value::Text),
                Type::Boolean => {
                    let is_true = values.value(owner)? == AttributeValue::Boolean(true);
                    Some(Value::Plain(if is_true { "true" } else { "false" }))
                }
                _ => values.text(owner).map(Value::Plain),
            },
            Content::OwnWeights(values) => parse(values.text(owner)?.trim()).map(Value::Number),
            Content::Added => Some(Value::Count((index == NONE).into())),
            Content::Word(word) => Some(Value::Plain(word)),
        }
    }
}

/// Escapes each name once, since every edge writes two of them.
pub(super) fn escape_all<'a>(
    names: &'a Texts,
    escape: impl Fn(&'a str) -> io::Result<Cow<'a, str>>,
) -> io::Result<Cow<'a, Texts>> {
    if names
        .iter()
        .all(|name| matches!(escape(name), Ok(Cow::Borrowed(same)) if std::ptr::eq(same, name)))
    {
        return Ok(Cow::Borrowed(names));
    }
    let mut escaped = Texts::default();
    for name in names.iter() {
        escaped.push(&escape(name)?);
    }
    Ok(Cow::Owned(escaped))
}

/// Writes pieces of text one after another, which is much quicker than formatting them.
#[inline(always)]
pub(super) fn put<const N: usize>(out: &mut impl Write, pieces: [&str; N]) -> io::Result<()> {
    for piece in pieces {
        out.write_all(piece.as_bytes())?;
    }
    Ok(())
}
