//! Cutting a text into parts that a service takes.

use std::ops::Range;
use unicode_segmentation::GraphemeCursor;

/// Parts of up to `most` UTF-16 units, which make up the whole text but for those that are blank.
///
/// `blocks`, in order, are cut only if they are too long for one part. `write` refuses a part that has become too
/// large in writing, and is offered a shorter one. It must take a single character.
pub fn split<T>(
    text: &str,
    blocks: &[Range<usize>],
    most: usize,
    mut write: impl FnMut(Range<usize>) -> Option<T>,
) -> Vec<T> {
    let (mut parts, mut start, mut room) = (Vec::new(), 0, most);
    while start < text.len() {
        let end = best_end(text, blocks, start..start + bytes_within(&text[start..], room));
        if !text[start..end].trim().is_empty() {
            let Some(part) = write(start..end) else {
                room = room * 3 / 4;
                continue;
            };
            parts.push(part);
        }
        // A text that is dense here is likely to stay so.
        (start, room) = (end, most.min(room * 2 + 1));
    }
    parts
}

/// The length of as many characters as fit in `units`, and of one at least.
fn bytes_within(text: &str, units: usize) -> usize {
    let mut used = 0;
    let over = text.char_indices().find(|&(at, sign)| {
        used += sign.len_utf16();
        at > 0 && used > units
    });
    over.map_or(text.len(), |(at, _)| at)
}

fn best_end(text: &str, blocks: &[Range<usize>], Range { start, end }: Range<usize>) -> usize {
    if end == text.len() {
        return end;
    }
    let half = text.ceil_char_boundary(start + (end - start) / 2);
    let after = |gap: &str| text[half..end].rfind(gap).map(|at| half + at + gap.len());
    let cut = ["\n\n", "\n", " "].into_iter().find_map(after).unwrap_or_else(|| between_signs(text, start..end));
    match block_around(blocks, cut) {
        Some(block) if block.end <= end => block.end,
        Some(block) if block.start > start => block.start,
        _ => cut,
    }
}

/// Keeps an accent with its letter, and an emoji in one piece.
fn between_signs(text: &str, Range { start, end }: Range<usize>) -> usize {
    let seen = &text[start..text.ceil_char_boundary(end + 1)];
    let last = GraphemeCursor::new(seen.len(), seen.len(), true).prev_boundary(seen, 0);
    last.ok().flatten().filter(|&at| at > 0).map_or(end, |at| start + at)
}

/// The block that a cut at `at` would go through.
pub fn block_around(blocks: &[Range<usize>], at: usize) -> Option<&Range<usize>> {
    blocks.get(blocks.partition_point(|block| block.end <= at)).filter(|block| block.start < at)
}
