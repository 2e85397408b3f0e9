//! A report as one self-contained HTML page, with no script and nothing loaded from elsewhere.

use std::fmt::Display;

use maud::{DOCTYPE, Html, html};

use crate::Settings;

/// A report that is written from top to bottom. All text is escaped.
pub(crate) struct Page {
    title: String,
    parts: Vec<Html>,
}

impl Page {
    /// A page that opens with its title and its `finding`: the answer, in a sentence or two.
    pub(crate) fn new(title: &str, finding: &str) -> Self {
        let opening = html! { h1 { (title) } p.finding { (finding) } };
        Self { title: title.to_owned(), parts: vec![opening] }
    }

    /// Adds named facts, such as the data, the number of seeds and the baseline.
    pub(crate) fn facts(&mut self, facts: impl IntoIterator<Item = (impl Display, impl Display)>) {
        self.parts.push(html! {
            dl { @for (name, value) in facts { dt { (name) } dd { (value) } } }
        });
    }

    /// Starts a section with a heading and its first paragraph.
    pub(crate) fn section(&mut self, heading: &str, text: &str) {
        self.parts.push(html! { h2 { (heading) } });
        self.paragraph(text);
    }

    pub(crate) fn paragraph(&mut self, text: &str) {
        self.parts.push(html! { p { (text) } });
    }

    /// Adds a table. Columns of numbers are aligned to the right.
    pub(crate) fn table(
        &mut self,
        header: impl IntoIterator<Item: Display>,
        rows: impl IntoIterator<Item: IntoIterator<Item: Display>>,
    ) {
        let rows = rows.into_iter().map(|row| row.into_iter().map(|cell| cell.to_string()));
        let rows: Vec<Vec<String>> = rows.map(Iterator::collect).collect();
        let holds_numbers = |column: usize| {
            let cells = rows.iter().filter_map(|row| row.get(column));
            !cells.filter_map(|cell| cell.chars().next()).any(char::is_alphabetic)
        };
        let header: Vec<_> = header.into_iter().collect();
        let is_numeric: Vec<bool> = (0..header.len()).map(holds_numbers).collect();
        self.parts.push(html! {
            div.table { table {
                thead { tr {
                    @for (name, &numeric) in header.iter().zip(&is_numeric) {
                        th.number[numeric] { (name) }
                    }
                } }
                tbody { @for row in &rows { tr {
                    @for (cell, &numeric) in row.iter().zip(&is_numeric) {
                        td.number[numeric] { (cell) }
                    }
                } } }
            } }
        });
    }

    /// Adds charts side by side, as many as fit. They must be SVG from this module, which is
    /// already escaped.
    pub(crate) fn figures(&mut self, charts: impl IntoIterator<Item = String>) {
        self.parts.push(
            html! { div.figures { @for chart in charts { (Html::from_already_escaped(chart)) } } },
        );
    }

    /// Adds one SVG picture from this module across the whole page.
    pub(crate) fn picture(&mut self, picture: String) {
        self.parts.push(html! { div { (Html::from_already_escaped(picture)) } });
    }

    /// Adds the section that lists the settings, with which a report ends.
    pub(crate) fn settings(&mut self, settings: &Settings) {
        self.section("Settings", "These are all the settings that the results depend on.");
        self.facts(settings.iter());
    }

    /// The page's HTML.
    pub(crate) fn finish(self) -> String {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width";
                    title { (self.title) }
                    style { (Html::from_already_escaped_const(include_str!("page.css"))) }
                }
                body { @for part in self.parts { (part) "\n" } }
            }
        };
        page.into_string() + "\n"
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_text_is_escaped_and_numbers_align_right() {
        let mut page = Page::new("<i>", "<i>");
        page.facts([("<i>", "<i>")]);
        page.section("<i>", "<i>");
        page.table(["<i>", "Edges"], [["a<i>", "-0.5"]]);
        let html = page.finish();
        assert_eq!((html.matches("<i>").count(), html.matches("&lt;i&gt;").count()), (0, 9));
        assert_eq!(html.matches("class=\"number\"").count(), 2);
    }
}
