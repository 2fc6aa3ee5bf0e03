//! Markdown within one cell, heading or list item.

use pulldown_cmark::{Event, Parser};

use crate::import::html;

/// The parser's work can grow faster than its input, and no row that is kept comes near this.
const MAX_PARSED: usize = 32 * 1_024;

/// The words without their emphasis, links and escapes. Dice and `[[…]]` stay as they are.
pub fn plain(markdown: &str) -> String {
    let markdown = markdown.trim();
    let has_markup = markdown.contains(['*', '_', '`', '\\', '<', '&', '[']);
    if !has_markup || markdown.len() > MAX_PARSED {
        return markdown.to_owned();
    }
    // The leading sign keeps `1. ` or `# ` from starting a block.
    let source = format!("§ {}", protected(&html::with_raised_digits(markdown)));
    let mut text = String::new();
    for event in Parser::new(&source) {
        match event {
            Event::Text(words) | Event::Code(words) => text.push_str(&words),
            Event::InlineHtml(tag) => {
                text.push_str(html::in_place_of(tag.trim_matches(['<', '>'])).unwrap_or(&tag));
            }
            _ => {}
        }
    }
    text.strip_prefix('§').unwrap_or(&text).trim().to_owned()
}

/// Escapes the signs that multiply or are part of a name, lest two of them pass for emphasis.
fn protected(markdown: &str) -> String {
    let mut source = String::with_capacity(markdown.len());
    let mut previous = ' ';
    let mut in_brackets = false;
    let mut in_code = false;
    let mut chars = markdown.chars().peekable();
    while let Some(c) = chars.next() {
        let multiplies = (previous.is_ascii_digit() || previous == ')')
            && chars.peek().is_some_and(|&next| next.is_ascii_digit() || next == '(');
        match c {
            '`' => in_code = !in_code,
            '[' | ']' if previous == c => in_brackets = c == '[',
            '*' | '_' if !in_code && (in_brackets || multiplies) => source.push('\\'),
            _ => {}
        }
        source.push(c);
        if c == '\\' {
            source.extend(chars.next());
        }
        previous = c;
    }
    source
}

/// Markdown for one cell that shows the text as it is.
pub fn escaped(text: &str) -> String {
    let mut markdown = String::with_capacity(text.len());
    // Reading would take these brackets for one of Obsidian's links.
    let has_link_signs = text.contains(['|', '#', '^']);
    for c in text.chars() {
        let is_markup = matches!(c, '\\' | '|' | '*' | '_' | '`' | '<' | '>' | '&' | '~')
            || (c == '(' && markdown.ends_with(']'))
            || (c == '[' && has_link_signs);
        match c {
            '\n' => markdown.push_str("<br>"),
            _ if is_markup => markdown.extend(['\\', c]),
            _ => markdown.push(c),
        }
    }
    markdown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_goes_and_dice_stay() {
        for (markdown, text) in [
            ("**Bold** and [a link](x.md)", "Bold and a link"),
            ("1. *one*<br>two &amp; <villain>", "1. one\ntwo & <villain>"),
            ("2d6*10 gp and 1d4*100 sp", "2d6*10 gp and 1d4*100 sp"),
            ("[[d6*d6]] *of* [[d4*d4 x _gems_]]", "[[d6*d6]] of [[d4*d4 x _gems_]]"),
        ] {
            assert_eq!(plain(markdown), text);
        }
    }
}
