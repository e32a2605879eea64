//! Outside text, as a model gets it: between tags that it cannot close or imitate.

use crate::text;

const CUT: &str = "\n[shortened]";

/// At most about `bytes` of `text`, in a `tag` with these attributes.
///
/// Every `<` is escaped. That also defuses the `<|…|>` marks with which chat templates begin a role.
pub fn quoted(tag: &str, attributes: &[(&str, &str)], text: &str, bytes: usize) -> String {
    let attribute = |(name, value): &(&str, &str)| {
        let value = text::first_chars(value, 128).replace('"', "&quot;").replace(char::is_control, " ");
        format!(" {name}=\"{}\"", escaped(&value).replace('>', "&gt;"))
    };
    let attributes: String = attributes.iter().map(attribute).collect();
    format!("<{tag}{attributes}>\n{}\n</{tag}>", cut(&escaped(text), bytes))
}

fn escaped(text: &str) -> String {
    text.replace('<', "&lt;")
}

/// At most `bytes` of `text`, and a note if that is not all.
pub fn cut(text: &str, bytes: usize) -> String {
    if text.len() <= bytes {
        text.into()
    } else {
        text[..text.floor_char_boundary(bytes.saturating_sub(CUT.len()))].to_owned() + CUT
    }
}
