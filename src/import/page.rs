//! The tables and lists of a web page, or of HTML inside Markdown.

use html5gum::{StartTag, Token};

use super::error::{AtLine, Cause, ReadError};
use super::grid::{self, Header};
use super::html;
use super::segment::{Block, Segmenter};
use crate::base::budget;
use crate::base::words::shortened;
use crate::table::limits::{MAX_COLUMNS, MAX_ROW_CHARACTERS};

/// Whether the text is a page, and not Markdown with some HTML in it.
pub fn is_page(text: &str, extension: &str) -> bool {
    let start: String = text.trim_start().chars().take(20).collect::<String>().to_lowercase();
    let is_fragment = || {
        let is_markdown = |line: &str| line.starts_with(['#', '|']) || line.contains("-|");
        start.starts_with('<') && tables_opened(text).0 > 0 && !text.lines().any(is_markdown)
    };
    let is_named = matches!(extension, "html" | "htm" | "xhtml") && text.contains("</");
    is_named || start.starts_with("<!doctype html") || start.starts_with("<html") || is_fragment()
}

/// How many tables the text opens, and how many it closes.
pub fn tables_opened(text: &str) -> (usize, usize) {
    let count = |tag: &str| {
        let starts =
            |piece: &&str| piece.get(..tag.len()).is_some_and(|it| it.eq_ignore_ascii_case(tag));
        text.split('<').skip(1).filter(starts).count()
    };
    (count("table"), count("/table"))
}

/// Reads HTML that starts on this line of a document.
pub fn read(segmenter: &mut Segmenter, text: &str, line: usize) -> Result<(), ReadError> {
    let text = &*html::with_raised_digits(text);
    let mut page = Page { line, ..Page::default() };
    segmenter.is_prose = true;
    let mut counted = 0;
    // What is inside this element is not shown.
    let mut hidden: Option<Vec<u8>> = None;
    for token in html::tokens(text) {
        match token {
            Token::EndTag(tag) if hidden.is_some() => drop(hidden.take_if(|it| *it == **tag.name)),
            _ if hidden.is_some() => {}
            Token::StartTag(tag)
                if matches!(&**tag.name, b"script" | b"style" | b"title" | b"nav" | b"footer") =>
            {
                hidden = (!tag.self_closing).then(|| tag.name.to_vec());
            }
            Token::StartTag(tag) => {
                let passed = text.as_bytes().get(counted..tag.span.start).unwrap_or_default();
                counted += passed.len();
                page.line += passed.iter().filter(|&&byte| byte == b'\n').count();
                page.tag(segmenter, &String::from_utf8_lossy(&tag.name), Some(&tag))?;
            }
            Token::EndTag(tag) => page.tag(segmenter, &String::from_utf8_lossy(&tag.name), None)?,
            Token::String(words) => {
                page.words += &String::from_utf8_lossy(&words).replace('\n', " ")
            }
            _ => {}
        }
    }
    page.tag(segmenter, "table", None)
}

#[derive(Default)]
struct Page {
    line: usize,
    /// The text since the last tag that ended something.
    words: String,
    /// How much of it there was at the last end of bold type.
    bold_end: usize,
    is_in_table: bool,
    is_in_footer: bool,
    /// Whether the open row's first cell spans several columns.
    is_spanned: bool,
    /// Whether the last row was one cell across several columns.
    ends_in_note: bool,
    /// The line of the open row, and its cells.
    row: (usize, Vec<Box<str>>),
    /// The columns and rows that the open cell spans.
    cell: Option<(usize, usize)>,
    /// For each column, a cell from above and how many more rows it spans.
    spanning: Vec<(Box<str>, usize)>,
    /// How many lists are open, the next number of the outermost if it has any, and whether one of
    /// its items is open.
    lists: usize,
    number: Option<usize>,
    is_in_item: bool,
}

impl Page {
    /// `start` is `None` for an end tag. Many of those may be left out, so a start ends things too.
    fn tag(
        &mut self,
        segmenter: &mut Segmenter,
        name: &str,
        start: Option<&StartTag<usize>>,
    ) -> Result<(), ReadError> {
        let number = |name| start.and_then(|tag| html::attribute(tag, name)?.parse::<usize>().ok());
        match name {
            "table" => {
                self.end_row(segmenter)?;
                self.end_block(segmenter)?;
                let ends_in_note = std::mem::take(&mut self.ends_in_note);
                if let Some(note) = segmenter.grid().lines.pop_if(|_| ends_in_note) {
                    segmenter.take(note.number, Block::Stray(note.cell(0)))?;
                }
                (self.is_in_table, self.is_in_footer, self.lists) = (start.is_some(), false, 0);
                self.spanning.clear();
                if start.is_some() {
                    segmenter.take(self.line, Block::Table(Header::Unmarked, None))?;
                }
            }
            "tfoot" | "tbody" => {
                self.end_row(segmenter)?;
                self.is_in_footer = name == "tfoot" && start.is_some();
            }
            "caption" if start.is_none() => {
                segmenter.grid().context.title = Some(self.take_words())
            }
            "tr" | "td" | "th" => {
                // After a table inside a cell, the rows of the outer one go on.
                if start.is_some() && !std::mem::replace(&mut self.is_in_table, true) {
                    segmenter.take(self.line, Block::Table(Header::Unmarked, None))?;
                }
                if name == "tr" {
                    self.end_row(segmenter)?
                } else {
                    self.end_cell().at(self.line)?
                }
                if name != "tr" && start.is_some() {
                    let span = |name| number(name).unwrap_or(1).max(1);
                    self.cell = Some((span("colspan").min(MAX_COLUMNS), span("rowspan")));
                    if self.row.1.is_empty() {
                        (self.row.0, self.is_spanned) = (self.line, span("colspan") > 1);
                    }
                    if segmenter.grid().lines.is_empty() && name == "th" {
                        segmenter.grid().header = Header::First;
                    }
                }
            }
            _ if self.is_in_table => self.words += html::in_place_of(name).unwrap_or_default(),
            "ol" | "ul" => {
                let is_outermost = self.lists == usize::from(start.is_none());
                if is_outermost {
                    self.end_block(segmenter)?;
                    segmenter.take(self.line, Block::Break)?;
                    // Menus are lists with bullets too, so a heading above one proves nothing.
                    if name == "ul" && start.is_some() && !segmenter.expects_rolls() {
                        segmenter.take(self.line, Block::Prose(""))?;
                    }
                    self.number = (name == "ol").then(|| number("start").unwrap_or(1));
                }
                self.lists =
                    if start.is_some() { self.lists + 1 } else { self.lists.saturating_sub(1) };
            }
            "li" if self.lists == 1 => {
                self.end_block(segmenter)?;
                self.is_in_item = start.is_some();
                self.number = self.number.map(|next| number("value").unwrap_or(next));
            }
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "figcaption" | "summary"
                if start.is_none() && self.lists == 0 =>
            {
                let title = self.take_words();
                segmenter
                    .take(self.line, Block::Heading(title.trim_end_matches("[edit]").trim_end()))?;
            }
            "b" | "strong" if start.is_none() => self.bold_end = self.words.len(),
            _ if html::in_place_of(name) != Some("\n") => {}
            _ if self.lists > 0 => self.words.push('\n'),
            _ => self.end_block(segmenter)?,
        }
        Ok(())
    }

    fn take_words(&mut self) -> String {
        self.bold_end = 0;
        html::tidied(&std::mem::take(&mut self.words))
    }

    fn end_block(&mut self, segmenter: &mut Segmenter) -> Result<(), Cause> {
        let is_bold = self.words.trim_end().len() <= self.bold_end && self.bold_end < 100;
        let words = self.take_words();
        if std::mem::take(&mut self.is_in_item) {
            let roll = self.number.map(|number| number.to_string());
            self.number = self.number.map(|number| number.saturating_add(1));
            return segmenter.take(self.line, Block::Item(roll.as_deref(), &words));
        }
        match &*words {
            "" => Ok(()),
            _ if is_bold => segmenter.take(self.line, Block::Caption(&words)),
            _ => segmenter.take(self.line, Block::Prose(&words)),
        }
    }

    fn end_cell(&mut self) -> Result<(), Cause> {
        let words = self.take_words();
        let Some((columns, rows)) = self.cell.take() else { return Ok(()) };
        self.fill_from_above();
        for text in std::iter::once(&*words).chain(std::iter::repeat("")).take(columns) {
            if rows > 1 && self.row.1.len() < MAX_COLUMNS {
                self.spanning.resize(MAX_COLUMNS, Default::default());
                self.spanning[self.row.1.len()] = (text.into(), rows - 1);
            }
            grid::add_cell(&mut self.row.1, text)?;
        }
        Ok(())
    }

    fn fill_from_above(&mut self) {
        while let Some((text, rows @ 1..)) = self.spanning.get_mut(self.row.1.len()) {
            budget::spend(100 + text.len());
            *rows -= 1;
            self.row.1.push(shortened(text, MAX_ROW_CHARACTERS + 1).into());
        }
    }

    fn end_row(&mut self, segmenter: &mut Segmenter) -> Result<(), ReadError> {
        if self.is_in_table {
            self.end_cell().at(self.line)?;
        }
        if !self.row.1.is_empty() {
            self.fill_from_above();
            let line = self.row.0;
            let cells = std::mem::take(&mut self.row.1);
            let is_note =
                std::mem::take(&mut self.is_spanned) && cells[1..].iter().all(|it| it.is_empty());
            if self.is_in_footer {
                segmenter.take(line, Block::Stray(&cells.join(" ")))?;
            } else {
                self.ends_in_note = is_note
                    && !cells[0].is_empty()
                    && segmenter.grid().lines.iter().rev().take(2).any(grid::Line::is_row);
                segmenter.take(line, Block::Cells(cells))?;
            }
        }
        Ok(())
    }
}
