//! Writes CSV in which users' text stays text. That takes quotes around fields that CSV itself would
//! leave bare, so [`csv_field`] chooses the quotes, and the writer only joins the fields.

use std::borrow::Cow;
use std::fmt::{Display, NumBuffer, Write as _};
use std::io::{self, BufWriter, Write};

use super::WRITE_BUFFER_BYTES;
use super::formula::escape_formula;

/// Text as one CSV field that stays text: quoted where any reader could misread it, and with an
/// apostrophe before what a spreadsheet would run as a formula. Our reader undoes both.
///
/// ```
/// use graph_ricci::io::csv_field;
///
/// assert_eq!(["=SUM(A1)", "-12", "St Paul, MN"].map(csv_field), ["'=SUM(A1)", "-12", "\"St Paul, MN\""]);
/// ```
pub fn csv_field(text: &str) -> Cow<'_, str> {
    let text = escape_formula(text);
    // Readers that guess the separator, skip comments or trim fields need more quotes than CSV does.
    let has_special = text.bytes().any(|byte| matches!(byte, b',' | b';' | b'|' | b'"' | ..b' '));
    if has_special || text.starts_with(['#', '%', ' ', '(', '[', '{']) || text.ends_with(' ') {
        return format!("\"{}\"", text.replace('"', "\"\"")).into();
    }
    text
}

/// Hands `take` a number's text, with all its digits. Very large and very small numbers get an
/// exponent. ryu is used where it writes what the standard library would, being quicker.
#[inline]
pub(super) fn with_digits<T>(number: f64, take: impl FnOnce(&str) -> T) -> T {
    let is_whole = number == f64::from(number as i32);
    match number.abs() {
        1.0.. if is_whole => take((number as i32).format_into(&mut NumBuffer::new())),
        1e-4..1e9 => take(ryu::Buffer::new().format_finite(number)),
        0.0 => take(if number.is_sign_negative() { "-0" } else { "0" }),
        1e-7..1e16 => take(&number.to_string()),
        _ => take(&format!("{number:e}")),
    }
}

/// Writes a CSV table field by field. A row of another length than the header is an error.
///
/// ```
/// use graph_ricci::io::CsvWriter;
///
/// let mut text = Vec::new();
/// let mut table = CsvWriter::new(&mut text, ["city", "score", "rank"])?;
/// table.text("St Paul, MN").number(0.25).value(1).end_row()?;
/// table.finish()?;
/// assert_eq!(text, b"city,score,rank\n\"St Paul, MN\",0.25,1\n");
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct CsvWriter<W: Write> {
    out: BufWriter<W>,
    /// The row so far, with a comma after each field, and how many fields it has.
    row: Vec<u8>,
    fields: usize,
    /// How many fields the first row had.
    columns: Option<usize>,
    /// The text of the latest value, kept so that it is allocated once.
    scratch: String,
}

impl<W: Write> CsvWriter<W> {
    /// Starts a table with its header.
    pub fn new(out: W, header: impl IntoIterator<Item: AsRef<str>>) -> io::Result<Self> {
        let mut table = Self::without_header(out);
        header.into_iter().for_each(|heading| _ = table.text(heading.as_ref()));
        table.end_row()?;
        Ok(table)
    }

    /// Starts a part of a table, whose header is written elsewhere.
    pub(super) fn without_header(out: W) -> Self {
        let out = BufWriter::with_capacity(WRITE_BUFFER_BYTES, out);
        Self { out, row: Vec::new(), fields: 0, columns: None, scratch: String::new() }
    }

    /// Adds a field that needs no quotes, or already has them.
    #[inline]
    pub(super) fn ready(&mut self, field: &str) -> &mut Self {
        self.row.extend_from_slice(field.as_bytes());
        self.row.push(b',');
        self.fields += 1;
        self
    }

    /// Adds a user's text, as [`csv_field`] writes it.
    pub fn text(&mut self, text: &str) -> &mut Self {
        self.ready(&csv_field(text))
    }

    /// Adds a number with all its digits. NaN leaves the field empty.
    #[inline]
    pub fn number(&mut self, number: f64) -> &mut Self {
        if number.is_nan() {
            self.empty()
        } else {
            with_digits(number, |digits| self.ready(digits))
        }
    }

    /// Adds anything that can be displayed, such as a count or a choice.
    pub fn value(&mut self, value: impl Display) -> &mut Self {
        let mut text = std::mem::take(&mut self.scratch);
        text.clear();
        write!(text, "{value}").expect("a string takes any text");
        self.text(&text);
        self.scratch = text;
        self
    }

    /// Adds an empty field.
    pub fn empty(&mut self) -> &mut Self {
        self.ready("")
    }

    /// Writes the row.
    #[inline]
    pub fn end_row(&mut self) -> io::Result<()> {
        let fields = std::mem::take(&mut self.fields);
        let written = match &mut self.row[..] {
            _ if fields != *self.columns.get_or_insert(fields) => Err(io::Error::new(
                io::ErrorKind::InvalidInput,
                "a row and the header differ in length",
            )),
            // A row of one empty field is written in quotes, since readers would skip an empty line.
            [] | [_] => self.out.write_all(b"\"\"\n"),
            [.., last_comma] => {
                *last_comma = b'\n';
                self.out.write_all(&self.row)
            }
        };
        self.row.clear();
        written
    }

    /// Writes whatever is still buffered.
    pub fn finish(mut self) -> io::Result<()> {
        self.out.flush()
    }
}
