//! Markdown as text with styles beside it.
//!
//! The text is the source less the marks that became styles. Whatever a chat has no style for stays as it was
//! written, so plain text comes out as it went in.

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag};
use std::{ops::Range, rc::Rc};
use url::Url;

/// A longer address stays in the text, where it can be split.
const LINK_BYTES: usize = 600;
const LANGUAGE_BYTES: usize = 32;

#[derive(Clone, Default, PartialEq)]
pub struct Style {
    pub bold: bool,
    pub italic: bool,
    pub struck: bool,
    pub code: bool,
    pub link: Option<Rc<str>>,
    /// The language of a block of code, which may be empty.
    pub block: Option<Rc<str>>,
}

#[derive(Default)]
pub struct Styled {
    pub text: String,
    /// In order, and covering the text.
    runs: Vec<(Range<usize>, Style)>,
}

impl Styled {
    pub fn of(source: &str) -> Self {
        let mut reader = Reader { source, done: 0, open: Vec::new(), styled: Self::default() };
        let mut events =
            Parser::new_ext(source, Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TABLES).into_offset_iter();
        let mut last_end = 0;
        while let Some((event, range)) = events.next() {
            match event {
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                    let code: String = events.by_ref().map_while(|(event, _)| text_of(event)).collect();
                    reader.block(range.clone(), code.trim_end_matches(['\r', '\n']), &info);
                }
                Event::Start(tag @ Tag::Table(_)) => {
                    let end = Event::End(tag.to_end());
                    events.find(|(event, _)| *event == end);
                    reader.block(range.clone(), source[range.clone()].trim_end(), "");
                }
                Event::Start(tag) => reader.open(&tag, range.clone()),
                Event::End(_) => reader.close(range.clone(), last_end),
                Event::Code(code) => reader.replace(range.clone(), &code, Style { code: true, ..reader.style() }),
                _ => {}
            }
            last_end = range.end;
        }
        reader.copy_to(source.len());
        reader.styled
    }

    pub fn blocks(&self) -> Vec<Range<usize>> {
        self.runs.iter().filter(|(_, style)| style.block.is_some()).map(|(range, _)| range.clone()).collect()
    }

    pub fn runs_in(&self, part: Range<usize>) -> impl Iterator<Item = (&str, &Style)> {
        let from = &self.runs[self.runs.partition_point(|(run, _)| run.end <= part.start)..];
        let within = from.iter().take_while(move |(run, _)| run.start < part.end);
        within.map(move |(run, style)| (&self.text[run.start.max(part.start)..run.end.min(part.end)], style))
    }

    fn push(&mut self, text: &str, style: Style) {
        let range = self.text.len()..self.text.len() + text.len();
        self.text += text;
        match self.runs.last_mut() {
            _ if text.is_empty() => {}
            Some((last, same)) if *same == style => last.end = range.end,
            _ => self.runs.push((range, style)),
        }
    }
}

fn text_of(event: Event<'_>) -> Option<String> {
    if let Event::Text(text) = event { Some(text.into_string()) } else { None }
}

struct Reader<'a> {
    source: &'a str,
    /// How much of the source has been copied or skipped.
    done: usize,
    /// For each open element: the style within it, and whether its marks are dropped.
    open: Vec<(Style, bool)>,
    styled: Styled,
}

impl Reader<'_> {
    fn style(&self) -> Style {
        self.open.last().map(|(style, _)| style.clone()).unwrap_or_default()
    }

    fn copy_to(&mut self, end: usize) {
        let end = end.max(self.done);
        self.styled.push(&self.source[self.done..end], self.style());
        self.done = end;
    }

    /// The line break that ends an element stays.
    fn skip(&mut self, range: Range<usize>) {
        self.done = self.done.max(range.start + self.source[range].trim_end().len());
    }

    fn replace(&mut self, range: Range<usize>, text: &str, style: Style) {
        if !text.trim().is_empty() {
            self.copy_to(range.start);
            self.styled.push(text, style);
            self.skip(range);
        }
    }

    fn block(&mut self, range: Range<usize>, code: &str, info: &str) {
        let language = info.split([' ', ',']).next().filter(|word| word.len() <= LANGUAGE_BYTES).unwrap_or_default();
        self.replace(range, code, Style { block: Some(language.into()), ..Style::default() });
    }

    fn open(&mut self, tag: &Tag, range: Range<usize>) {
        match self.styling(tag, range.clone()) {
            Some((style, mark)) => {
                self.copy_to(range.start);
                self.done += mark;
                self.open.push((style, true));
            }
            None => self.open.push((self.style(), false)),
        }
    }

    fn close(&mut self, range: Range<usize>, content_end: usize) {
        if let Some((_, true)) = self.open.last() {
            self.copy_to(content_end);
            self.skip(range);
        }
        self.open.pop();
    }

    /// The style that an element gives, and the length of its opening mark.
    fn styling(&self, tag: &Tag, range: Range<usize>) -> Option<(Style, usize)> {
        let (style, written) = (self.style(), &self.source[range.clone()]);
        // 2*3*4 is arithmetic, and __init__ a name.
        let is_in_a_word = self.source[..range.start].ends_with(|sign: char| sign.is_ascii_alphanumeric());
        match tag {
            Tag::Emphasis if !is_in_a_word => Some((Style { italic: true, ..style }, 1)),
            Tag::Strong if !is_in_a_word && written.starts_with("**") => Some((Style { bold: true, ..style }, 2)),
            Tag::Strikethrough if written.starts_with("~~") => Some((Style { struck: true, ..style }, 2)),
            Tag::Heading { .. } => {
                let title = written.strip_prefix('#')?.trim_start_matches('#').strip_prefix(' ')?.trim_start();
                let has_words = title.contains(char::is_alphanumeric) && !title.trim_end().contains('\n');
                has_words.then(|| (Style { bold: true, ..style }, written.len() - title.len()))
            }
            Tag::Link { link_type: LinkType::Inline, dest_url, .. }
            | Tag::Image { link_type: LinkType::Inline, dest_url, .. } => {
                let (mark, url) = (written.find('[')? + 1, web_address(dest_url)?);
                let has_label = !written[mark..].trim_start().starts_with(']');
                let is_usable = has_label && url.as_str().len() <= LINK_BYTES;
                is_usable.then(|| (Style { link: Some(url.as_str().into()), ..style }, mark))
            }
            _ => None,
        }
    }
}

/// Other schemes can mention someone, and Telegram refuses a message that links to a host without a dot.
fn web_address(text: &str) -> Option<Url> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
    url.domain()?.trim_matches('.').contains('.').then_some(url)
}

/// Whether what follows `text` would be in the path of a URL that a service makes a link of.
pub fn ends_in_a_url(text: &str) -> bool {
    let near = &text[text.ceil_char_boundary(text.len().saturating_sub(LINK_BYTES))..];
    let word = near.rsplit(|sign: char| sign.is_whitespace() || "<>()\"".contains(sign)).next().unwrap_or_default();
    word.matches('/').count() > 2 && web_address(word).is_some()
}
