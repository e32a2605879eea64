//! The routing document: Markdown, in which each fenced `route` block is a rule.

use super::Reading;
use crate::{Error, Result, keywords, name, text};
use minijinja::value::{Serde, Value};
use minijinja::{Environment, ErrorKind, Expression, UndefinedBehavior, context};
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;
use toml::Spanned;
use utoipa::ToSchema;

/// Instructions that one expression or template may run.
const FUEL: u64 = 50_000;
/// MiniJinja recurses once for each link of a chain like `a + b + …`, and for each level of a value.
const MOST_OPERATORS: usize = 250;
const MOST_NESTED_BLOCKS: usize = 8;
const KEY_CHARS: usize = 200;

/// Naming a missing field is an error, and so is writing a null: `order:none` would join unrelated events.
static JINJA: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut jinja = Environment::new();
    jinja.set_undefined_behavior(UndefinedBehavior::Strict);
    jinja.set_fuel(Some(FUEL));
    jinja.set_recursion_limit(MOST_NESTED_BLOCKS);
    // With it, a loop could nest a value in itself without end.
    jinja.remove_global("namespace");
    jinja.set_debug(false);
    jinja.set_formatter(|out, _, value| match value.is_none() || value.is_undefined() {
        true => Err(ErrorKind::UndefinedError.into()),
        false => Ok(write!(out, "{value}")?),
    });
    jinja
});

keywords! {
    DecidedBy { Rule = "rule", Model = "model", BuiltIn = "built_in" }
}

keywords! {
    /// What an event does when its session's run is under way.
    OnBusy { Fresh = "fresh", Queue = "queue" }
}

/// Where one event goes.
#[derive(Clone, Debug, PartialEq)]
pub struct Decision {
    pub decided_by: DecidedBy,
    pub reason: String,
    pub ignore: bool,
    pub session_key: Option<String>,
    /// If none, the session keeps its profile, or a new one gets the source's.
    pub profile: Option<String>,
    pub request: String,
    pub on_busy: Option<OnBusy>,
}

impl Reading {
    /// The built-in key, as it is stored.
    pub fn key(&self) -> Option<String> {
        self.session_key.as_deref().and_then(bounded_key)
    }
}

impl From<Reading> for Decision {
    fn from(reading: Reading) -> Self {
        Self {
            decided_by: DecidedBy::BuiltIn,
            reason: "no rule matched".into(),
            ignore: false,
            session_key: reading.key(),
            profile: None,
            request: reading.request,
            on_busy: None,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct PreviewRequest {
    pub source: String,
    pub payload: serde_json::Value,
    /// An unsaved routing document to try. By default, the saved one.
    pub content: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Preview {
    #[schema(required)]
    pub session_key: Option<String>,
    pub profile: String,
    pub request: String,
    pub decided_by: DecidedBy,
    pub reason: String,
    pub ignored: bool,
}

/// A rule as it is written.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RuleText {
    source: Option<String>,
    when: Option<Spanned<String>>,
    session_key: Option<Spanned<String>>,
    profile: Option<String>,
    request: Option<Spanned<String>>,
    on_busy: Option<OnBusy>,
    #[serde(default)]
    ignore: bool,
}

struct Rule {
    line: u32,
    source: Option<String>,
    when: Option<Expression<'static, 'static>>,
    /// The names of templates in [`Rules::templates`].
    session_key: Option<String>,
    request: Option<String>,
    profile: Option<String>,
    on_busy: Option<OnBusy>,
    ignore: bool,
}

/// The rules of one routing document, compiled.
pub struct Rules {
    rules: Vec<Rule>,
    templates: Environment<'static>,
    prose: String,
}

impl Rules {
    /// The error of a broken rule has its line in the document.
    pub fn parse(document: &str) -> Result<Self> {
        let (blocks, prose) = split(&document.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace('\r', "\n"));
        let mut parsed = Self { rules: Vec::new(), templates: JINJA.clone(), prose };
        for (fence_line, block) in blocks {
            let rule = parsed.compile(fence_line, &block)?;
            parsed.rules.push(rule);
        }
        Ok(parsed)
    }

    /// What the document says beside its rules, for a model. Headings and comments alone say nothing.
    pub fn prose(&self) -> Option<&str> {
        Some(&*self.prose).filter(|prose| !prose.is_empty())
    }

    fn compile(&mut self, line: u32, block: &str) -> Result<Rule> {
        let broken = |at: usize, cause: &dyn std::fmt::Display| {
            let line = line + 1 + lines_before(block, at);
            Error { line: Some(line), ..Error::broken_rule(format!("line {line} of the routing document: {cause}")) }
        };
        let written: RuleText = toml::from_str(block)
            .map_err(|error| broken(error.span().map_or(0, |span| span.start), &error.message()))?;
        for code in [&written.when, &written.session_key, &written.request].into_iter().flatten() {
            if operators(code.get_ref()) > MOST_OPERATORS {
                let cause = format!("a field has at most {MOST_OPERATORS} operators and punctuation marks; shorten it");
                return Err(broken(code.span().start, &cause));
            }
        }
        let mut template = |field: &str, source: Option<Spanned<String>>| -> Result<Option<String>> {
            let Some(source) = source else { return Ok(None) };
            let (name, at) = (format!("{field} of the rule at line {line}"), source.span().start);
            self.templates.add_template_owned(name.clone(), source.into_inner()).map_err(|error| broken(at, &error))?;
            Ok(Some(name))
        };
        let expression = |when: Spanned<String>| {
            JINJA.compile_expression_owned(when.get_ref().clone()).map_err(|error| broken(when.span().start, &error))
        };
        Ok(Rule {
            line,
            source: written.source.map(|source| name::fold(source.trim()).into()),
            when: written.when.map(expression).transpose()?,
            session_key: template("session_key", written.session_key)?,
            request: template("request", written.request)?,
            profile: written.profile,
            on_busy: written.on_busy,
            ignore: written.ignore,
        })
    }

    /// The first rule that matches decides. What it leaves open comes from the source's own `reading`.
    pub fn decide(&self, source: &str, payload: &serde_json::Value, reading: Reading) -> Decision {
        let kind = reading.kind.clone();
        let built_in = Decision::from(reading);
        let folded = name::fold(source);
        let mut rules = self.rules.iter().filter(|rule| rule.source.as_ref().is_none_or(|only| *only == folded));
        let facts = LazyLock::new(|| context! { source, type => &*kind, payload => Value::from(Serde(payload)) });
        rules.find_map(|rule| self.apply(rule, &facts, &built_in)).unwrap_or(built_in)
    }

    /// `None` if the rule does not match, which includes naming a field that the payload lacks.
    fn apply(&self, rule: &Rule, facts: &Value, built_in: &Decision) -> Option<Decision> {
        if let Some(when) = &rule.when {
            when.eval(facts.clone()).ok().filter(Value::is_true)?;
        }
        let render = |template: &String| self.templates.get_template(template)?.render(facts.clone());
        let session_key = rule.session_key.as_ref().map(render).transpose().ok()?;
        let request = rule.request.as_ref().map(render).transpose().ok()?;
        Some(Decision {
            decided_by: DecidedBy::Rule,
            reason: format!("the rule at line {}", rule.line),
            ignore: rule.ignore,
            session_key: session_key.map_or_else(|| built_in.session_key.clone(), |key| bounded_key(&key)),
            profile: rule.profile.clone(),
            request: request.filter(|request| !request.trim().is_empty()).unwrap_or_else(|| built_in.request.clone()),
            on_busy: rule.on_busy,
        })
    }
}

/// An empty key is no key. A long one ends in its digest, so that it fits an index and stays distinct.
pub(super) fn bounded_key(key: &str) -> Option<String> {
    match (key.trim(), text::first_chars(key.trim(), KEY_CHARS)) {
        ("", _) => None,
        (key, beginning) if key == beginning => Some(key.into()),
        (key, beginning) => Some(format!("{beginning}#{}", text::digest(key))),
    }
}

/// The text of each `route` block, with the line of its opening fence; and the prose around them.
fn split(document: &str) -> (Vec<(u32, String)>, String) {
    let (mut blocks, mut prose) = (Vec::<(u32, String)>::new(), String::new());
    let (mut line, mut counted, mut copied) = (1, 0, 0);
    let (mut is_in_rule, mut is_in_heading, mut says_something) = (false, false, false);
    for (event, span) in Parser::new(document).into_offset_iter() {
        match (event, blocks.last_mut()) {
            (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))), _) if is_route(&info) => {
                line += lines_before(&document[counted..], span.start - counted);
                prose += &document[copied..span.start];
                (counted, copied, is_in_rule) = (span.start, span.end, true);
                blocks.push((line, String::new()));
            }
            (Event::Text(text), Some((_, block))) if is_in_rule => block.push_str(&text),
            (Event::Text(_) | Event::Code(_), _) => says_something |= !is_in_heading,
            (Event::Start(Tag::Heading { .. }), _) => is_in_heading = true,
            (Event::End(TagEnd::CodeBlock | TagEnd::Heading(_)), _) => (is_in_rule, is_in_heading) = (false, false),
            _ => {}
        }
    }
    prose += &document[copied..];
    (blocks, if says_something { prose.trim().into() } else { String::new() })
}

fn is_route(fence_info: &str) -> bool {
    fence_info.split_whitespace().next().is_some_and(|language| language.eq_ignore_ascii_case("route"))
}

/// At least as many as MiniJinja would find.
fn operators(code: &str) -> usize {
    let words = code.split(|sign: char| !sign.is_ascii_alphabetic());
    let words = words.filter(|word| matches!(*word, "and" | "or" | "not" | "if" | "elif" | "in" | "is"));
    words.count() + code.matches(|sign| "+-*/%~|.<>=([{".contains(sign)).count()
}

fn lines_before(text: &str, at: usize) -> u32 {
    text.bytes().take(at).filter(|&byte| byte == b'\n').count() as u32
}
