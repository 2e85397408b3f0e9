//! The values and names that every format writes.

use std::borrow::Cow;
use std::io::{self, Write};

use crate::io::names::Texts;
use crate::prune::Role;

/// One attribute's values, by simple edge or by node.
#[derive(Debug)]
pub(super) enum Values<'a> {
    Numbers(Vec<Option<f64>>),
    Counts(Vec<usize>),
    Roles(Vec<Role>),
    Texts(Vec<Option<Cow<'a, str>>>),
    /// One word of ours for all, which needs no escaping.
    Word(&'static str),
}

#[derive(Clone, Copy)]
pub(super) enum Value<'a> {
    Number(f64),
    Count(usize),
    Role(Role),
    Text(&'a str),
    Word(&'static str),
}

impl<'a> Value<'a> {
    /// Numbers keep all their digits, and only a user's text needs the format's `escape`.
    #[inline]
    pub(super) fn write(
        self,
        out: &mut impl Write,
        escape: impl Fn(&'a str) -> io::Result<Cow<'a, str>>,
    ) -> io::Result<()> {
        match self {
            Self::Number(x) if x != 0.0 && !(1e-7..1e16).contains(&x.abs()) => write!(out, "{x:e}"),
            Self::Number(x) if x != 0.0 && x == x as i32 as f64 => write!(out, "{}", x as i32),
            Self::Number(x) => write!(out, "{x}"),
            Self::Count(count) => write!(out, "{count}"),
            Self::Role(role) => write!(out, "{role}"),
            Self::Word(word) => out.write_all(word.as_bytes()),
            Self::Text(text) => out.write_all(escape(text)?.as_bytes()),
        }
    }
}

#[derive(Debug)]
pub(super) struct Column<'a> {
    pub(super) name: String,
    pub(super) values: Values<'a>,
}

impl Column<'_> {
    #[inline]
    pub(super) fn get(&self, index: usize) -> Option<Value<'_>> {
        match &self.values {
            Values::Numbers(values) => values.get(index).copied().flatten().map(Value::Number),
            Values::Counts(values) => values.get(index).copied().map(Value::Count),
            Values::Roles(values) => values.get(index).copied().map(Value::Role),
            Values::Word(word) => Some(Value::Word(word)),
            Values::Texts(values) => values.get(index)?.as_deref().map(Value::Text),
        }
    }
}

/// Each name is escaped once, since every edge writes two.
pub(super) fn escape_all<'a>(
    names: &'a Texts,
    escape: impl Fn(&'a str) -> io::Result<Cow<'a, str>>,
) -> io::Result<Texts> {
    let mut escaped = Texts::default();
    for name in names.iter() {
        escaped.push(&escape(name)?);
    }
    Ok(escaped)
}

/// Writes pieces of text with no formatting.
#[inline(always)]
pub(super) fn put<const N: usize>(out: &mut impl Write, pieces: [&str; N]) -> io::Result<()> {
    for piece in pieces {
        out.write_all(piece.as_bytes())?;
    }
    Ok(())
}
