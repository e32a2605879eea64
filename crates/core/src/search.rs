//! Search terms. They are folded here and not by the database, so that every database gives the same hits.
//!
//! An index only proposes messages; [`Query::matches`] has the last word.

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

/// Longer words are indexed by their beginning.
const TERM_CHARS: usize = 24;
/// More terms than this would narrow a search no further.
const QUERY_TERMS: usize = 16;

/// Scripts that put no space between words, so a word can begin anywhere.
pub fn is_unspaced(sign: char) -> bool {
    matches!(u32::from(sign),
        0x0E00..=0x0EFF | 0x1000..=0x109F | 0x1780..=0x17FF // Thai, Lao, Myanmar, Khmer
        | 0x3005..=0x3007 | 0x3040..=0x30FF | 0x31F0..=0x31FF // kana
        | 0x3400..=0x9FFF | 0xF900..=0xFAFF | 0x20000..=0x3FFFF) // Han
}

/// Marks that people leave out when they type: accents, Hebrew and Arabic vowel points, and invisible signs.
/// The vowel signs of Indic scripts and the voicing marks of kana make different words, and stay.
fn is_optional(sign: char) -> bool {
    match u32::from(sign) {
        0x00AD | 0x0640 | 0x200C | 0x200D | 0x2060 => true,
        0x0300..=0x06FF | 0x1AB0..=0x1AFF | 0x1DC0..=0x1DFF | 0xFE00..=0xFE2F => is_combining_mark(sign),
        _ => false,
    }
}

fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let mut folded = String::with_capacity(text.len());
    for sign in text.nfkd().flat_map(char::to_lowercase).filter(|&sign| !is_optional(sign)).nfc() {
        // These letters have no decomposition.
        match sign {
            'ß' => folded.push_str("ss"),
            'æ' => folded.push_str("ae"),
            'œ' => folded.push_str("oe"),
            'ø' => folded.push('o'),
            'ł' => folded.push('l'),
            'đ' => folded.push('d'),
            'ı' => folded.push('i'),
            'ς' => folded.push('σ'),
            '’' => folded.push('\''),
            _ => folded.push(sign),
        }
    }
    folded
}

fn is_in_word(sign: char) -> bool {
    sign.is_alphanumeric() || (!sign.is_ascii() && is_combining_mark(sign))
}

/// The words of folded text. A run of an unspaced script is one word.
fn words(folded: &str) -> impl Iterator<Item = &str> {
    let mut rest = folded;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|sign| !is_in_word(sign));
        let unspaced = is_unspaced(rest.chars().next()?);
        let end = rest.find(|sign| !is_in_word(sign) || is_unspaced(sign) != unspaced).unwrap_or(rest.len());
        let word;
        (word, rest) = rest.split_at(end);
        Some(word)
    })
}

/// Calls `each` with every word of a message. `e-mail` and `don't` are also found as `email` and `dont`.
fn for_each_word(content: &str, mut each: impl FnMut(&str)) {
    const JOINERS: [char; 2] = ['-', '\''];
    let folded = fold(content);
    for compound in folded.split(|sign| !is_in_word(sign) && !JOINERS.contains(&sign)) {
        words(compound).for_each(&mut each);
        if compound.trim_matches(JOINERS).contains(JOINERS) {
            words(&compound.replace(JOINERS, "")).for_each(&mut each);
        }
    }
}

/// A word's beginning or, in an unspaced script, the two characters from each place in it.
fn terms_of(word: &str) -> impl Iterator<Item = &str> {
    let (places, length) = if word.starts_with(is_unspaced) { (usize::MAX, 2) } else { (1, TERM_CHARS) };
    word.char_indices().take(places).map(move |(at, _)| crate::text::first_chars(&word[at..], length))
}

/// The terms under which a message is indexed, separated by spaces.
pub fn index_terms(content: &str) -> String {
    let mut terms = String::with_capacity(content.len());
    for_each_word(content, |word| terms_of(word).for_each(|term| terms.extend([term, " "])));
    terms
}

/// What someone searches for. Any text is valid.
#[derive(Clone, Debug)]
pub struct Query {
    words: Vec<String>,
}

impl Query {
    /// `None` if the text has no word, and so matches nothing.
    pub fn new(text: &str) -> Option<Self> {
        let mut words: Vec<String> = words(&fold(text)).map(Into::into).collect();
        words.sort();
        words.dedup();
        (!words.is_empty()).then_some(Self { words })
    }

    /// Each of these begins some indexed term of every message that matches.
    pub fn prefixes(&self) -> Vec<&str> {
        let mut prefixes: Vec<&str> = self.words.iter().flat_map(|word| terms_of(word)).collect();
        prefixes.sort_by_key(|prefix| std::cmp::Reverse(prefix.len()));
        prefixes.truncate(QUERY_TERMS);
        prefixes
    }

    pub fn matches(&self, content: &str) -> bool {
        let mut missing: Vec<&str> = self.words.iter().map(String::as_str).collect();
        for_each_word(content, |word| {
            let unspaced = word.starts_with(is_unspaced);
            missing.retain(|wanted| !if unspaced { word.contains(wanted) } else { word.starts_with(wanted) });
        });
        missing.is_empty()
    }
}
