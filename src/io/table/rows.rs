//! Cuts text into rows of fields. Runs of spaces as a separator, and comments, put this beyond a CSV library.

use std::borrow::Cow;

use super::numbers::is_number;
use crate::io::Separator;

/// One row that holds something.
#[derive(Clone, Debug, Default)]
pub(in crate::io) struct Row<'a> {
    /// The byte offset of its first character.
    pub(in crate::io) start: usize,
    /// Trimmed and unquoted, without empty fields at the end.
    pub(in crate::io) fields: Vec<Cow<'a, str>>,
    /// Whether it starts with `#` or `%`. The mark is not part of the fields, and quotes mean nothing.
    pub(in crate::io) comment: bool,
    /// Whether a field that starts with a comment mark is in quotes.
    pub(super) quotes_mark: bool,
    /// Whether a quote opens and never closes properly.
    pub(in crate::io) broken: bool,
}

impl Row<'_> {
    /// A field, or nothing if the row is too short.
    #[inline]
    pub(super) fn field(&self, column: usize) -> &str {
        self.fields.get(column).map_or("", |field| field.as_ref())
    }
}

impl Separator {
    /// `None` for runs of blanks.
    pub(super) fn byte(self) -> Option<u8> {
        match self {
            Self::Tab => Some(b'\t'),
            Self::Semicolon => Some(b';'),
            Self::Comma => Some(b','),
            Self::Bar => Some(b'|'),
            Self::Space => None,
        }
    }
}

#[derive(Clone)]
pub(in crate::io) struct Rows<'a> {
    text: &'a str,
    at: usize,
    /// `None` for runs of blanks.
    separator: Option<u8>,
    /// The bytes that end a field.
    stops: [bool; 256],
    /// Whether a row of numbers with no tab is parted by its spaces.
    mends_tabs: bool,
    /// The room that the next row is given.
    last_width: usize,
}

impl<'a> Rows<'a> {
    /// The rows from a byte offset on.
    pub(in crate::io) fn new(text: &'a str, at: usize, separator: Separator) -> Self {
        let separator = separator.byte();
        let mut stops = [false; 256];
        for byte in [b'\n', b'\r', separator.unwrap_or(b' '), separator.unwrap_or(b'\t')] {
            stops[usize::from(byte)] = true;
        }
        Self { text, at, separator, stops, mends_tabs: false, last_width: 0 }
    }

    /// The same for a table of edges whose separator is settled. Among tabs, a stray row may have spaces.
    pub(super) fn of_edges(text: &'a str, at: usize, separator: Separator) -> Self {
        Self { mends_tabs: separator == Separator::Tab, ..Self::new(text, at, separator) }
    }

    pub(in crate::io) fn offset(&self) -> usize {
        self.at
    }

    /// The next byte; the end of the text reads as the end of a line.
    #[inline]
    fn peek(&self) -> u8 {
        self.text.as_bytes().get(self.at).copied().unwrap_or(b'\n')
    }

    #[inline]
    fn skip_blanks(&mut self) {
        while matches!(self.peek(), b' ' | b'\t') && Some(self.peek()) != self.separator {
            self.at += 1;
        }
    }

    /// Reads the next row into `row`, and says whether there was one.
    #[inline]
    pub(in crate::io) fn read(&mut self, row: &mut Row<'a>) -> bool {
        row.fields.clear();
        while row.fields.is_empty() && self.at < self.text.len() {
            self.skip_blanks();
            (row.start, row.comment, row.broken) =
                (self.at, matches!(self.peek(), b'#' | b'%'), false);
            row.quotes_mark = false;
            self.at += usize::from(row.comment);
            self.read_fields(row);
            self.at += 1;
            while row.fields.last().is_some_and(|field| field.is_empty()) {
                row.fields.pop();
            }
        }
        if self.mends_tabs
            && let [Cow::Borrowed(line)] = row.fields[..]
            && line.split_whitespace().all(is_number)
        {
            row.fields = line.split_whitespace().map(Cow::from).collect();
        }
        !row.fields.is_empty()
    }

    /// Reads as many rows as fit, and returns them.
    #[inline]
    pub(in crate::io) fn read_batch<'b>(&mut self, batch: &'b mut [Row<'a>]) -> &'b [Row<'a>] {
        let count = batch.iter_mut().map_while(|row| self.read(row).then_some(())).count();
        &batch[..count]
    }

    /// Stops at the end of the line.
    #[inline]
    fn read_fields(&mut self, row: &mut Row<'a>) {
        loop {
            if !self.peek().is_ascii_alphanumeric() {
                self.skip_blanks();
            }
            let field = match self.peek() {
                byte if byte.is_ascii_alphanumeric() => self.plain().into(),
                b'\n' | b'\r' => return,
                b'"' if !row.comment => {
                    let quoted = self.quoted();
                    row.quotes_mark |=
                        quoted.as_ref().is_some_and(|field| field.starts_with(['#', '%']));
                    row.broken |= quoted.is_none();
                    quoted.unwrap_or_else(|| self.plain().into())
                }
                // NetworkX writes an edge's attributes as one Python dictionary.
                b'{' if self.separator.is_none() && row.fields.len() == 2 => {
                    self.rest_of_line().into()
                }
                b'#' | b'%' if self.separator.is_none() && row.fields.len() >= 2 => {
                    self.rest_of_line();
                    return;
                }
                _ => self.plain().into(),
            };
            row.fields.push(field);
            self.at += usize::from(!matches!(self.peek(), b'\n' | b'\r'));
        }
    }

    #[inline(always)]
    fn plain(&mut self) -> &'a str {
        let rest = &self.text[self.at..];
        let length =
            rest.bytes().position(|byte| self.stops[usize::from(byte)]).unwrap_or(rest.len());
        self.at += length;
        rest[..length].trim_ascii_end()
    }

    fn rest_of_line(&mut self) -> &'a str {
        let rest = &self.text[self.at..];
        let line = &rest[..rest.find(['\n', '\r']).unwrap_or(rest.len())];
        self.at += line.len();
        line.trim_ascii_end()
    }

    /// A field in double quotes, within which a quote is doubled. On `None`, nothing was consumed.
    fn quoted(&mut self) -> Option<Cow<'a, str>> {
        let (opening, text) = (self.at, self.text);
        let mut closing = opening + 1 + text[opening + 1..].find('"')?;
        while text.as_bytes().get(closing + 1) == Some(&b'"') {
            closing += 2 + text[closing + 2..].find('"')?;
        }
        self.at = closing + 1;
        if self.separator.is_some() {
            self.skip_blanks();
        }
        if !self.stops[usize::from(self.peek())] {
            self.at = opening;
            return None;
        }
        let inside = &text[opening + 1..closing];
        Some(if inside.contains('"') { inside.replace("\"\"", "\"").into() } else { inside.into() })
    }
}

impl<'a> Iterator for Rows<'a> {
    type Item = Row<'a>;

    fn next(&mut self) -> Option<Row<'a>> {
        let mut row = Row { fields: Vec::with_capacity(self.last_width), ..Row::default() };
        let is_read = self.read(&mut row);
        self.last_width = row.fields.len();
        is_read.then_some(row)
    }
}
