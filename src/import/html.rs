//! HTML as tokens, and as the plain text of a row.

use std::borrow::Cow;
use std::sync::LazyLock;

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};
use regex::{Captures, Regex};

use crate::base::budget;

const BREAKS: [&str; 16] = [
    "blockquote",
    "br",
    "div",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "hr",
    "li",
    "ol",
    "p",
    "section",
    "tr",
    "ul",
];
const STYLES: [&str; 25] = [
    "a", "b", "big", "caption", "center", "code", "del", "em", "figure", "font", "i", "img",
    "mark", "pre", "s", "small", "span", "strike", "strong", "sub", "sup", "table", "tbody",
    "thead", "u",
];

/// What stands for the tag `<inside>` in plain text. Nothing does if it is not HTML: `<villain>`
/// is a blank to fill in.
pub fn in_place_of(inside: &str) -> Option<&'static str> {
    let name = inside.trim_start_matches('/').split([' ', '\n', '/']).next()?.to_ascii_lowercase();
    match name.as_str() {
        name if BREAKS.contains(&name) => Some("\n"),
        name if STYLES.contains(&name) || name.starts_with("!--") => Some(""),
        "td" | "th" => Some(" "),
        _ => None,
    }
}

/// The markup with each raised number as one, lest a footnote's mark join the word before it.
pub fn with_raised_digits(markup: &str) -> Cow<'_, str> {
    const DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    static RAISED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)<sup(?: [^<>\n]*)?>(?:<a [^<>\n]*>)?([0-9]{1,3})(?:</a>)?</sup>")
            .expect("the pattern is sound")
    });
    RAISED.replace_all(markup, |found: &Captures| {
        found[1].bytes().map(|digit| DIGITS[usize::from(digit - b'0')]).collect::<String>()
    })
}

/// The words of some HTML, with a line for each paragraph.
pub fn plain(html: &str) -> String {
    let html = with_raised_digits(html);
    let mut pieces = html.split('<');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let tag = piece.split_once('>').and_then(|(tag, rest)| Some((in_place_of(tag)?, rest)));
        let (mark, rest) = tag.unwrap_or(("<", piece));
        text.extend([mark, rest]);
    }
    tidied(&html_escape::decode_html_entities(&text))
}

/// The text as a browser spaces it.
pub fn tidied(text: &str) -> String {
    let lines = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}

pub fn tokens(markup: &str) -> impl Iterator<Item = Token<usize>> {
    let mut emitter = DefaultEmitter::<usize>::new_with_span();
    emitter.naively_switch_states(true);
    Tokenizer::new_with_emitter(markup, emitter).flatten().inspect(|_| budget::spend(200))
}

pub fn attribute<'a>(tag: &'a StartTag<usize>, name: &str) -> Option<&'a str> {
    str::from_utf8(tag.attributes.get(name.as_bytes())?).ok().map(str::trim)
}

/// HTML that shows the text as it is.
pub fn escaped(text: &str) -> String {
    html_escape::encode_text(text).replace('\n', "<br>")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tags_go_and_words_stay() {
        let html = "<p>A <b class='x'>bold</b>&nbsp; <villain></p><p>1 < 2 &amp; 3<br/>end</p>";
        assert_eq!(plain(html), "A bold <villain>\n1 < 2 & 3\nend");
    }

    #[test]
    fn escaped_text_comes_back() {
        let text = "<b> &amp; <br>\nnext";
        assert_eq!(plain(&escaped(text)), text);
    }
}
