use crate::accounts::{Member, Roster};
use crate::{name, search};

/// The members whom `content` names as `@name`, each once. Of `@api` and `@api/2`, the longer name wins.
pub fn mentions<'a>(content: &str, roster: &'a Roster) -> Vec<&'a Member> {
    let mut found: Vec<&Member> = Vec::new();
    for (at, _) in content.match_indices('@') {
        let is_email = content[..at].chars().next_back().is_some_and(continues_a_name);
        let rest = crate::text::first_chars(&content[at + 1..], name::MAX_CHARS + 1);
        let rest = rest.split(['@', ',', '\n']).next().unwrap_or_default();
        let ends = rest.char_indices().filter(|&(_, next)| !continues_a_name(next)).map(|(end, _)| end);
        if !is_email && let Some(member) = ends.chain([rest.len()]).rev().find_map(|end| roster.named(&rest[..end])) {
            found.push(member);
        }
    }
    found.sort_by_key(|member| member.id);
    found.dedup_by_key(|member| member.id);
    found
}

fn continues_a_name(sign: char) -> bool {
    (sign.is_alphanumeric() && !search::is_unspaced(sign)) || sign == '_' || sign == '-'
}
