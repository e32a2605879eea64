//! GitHub's webhooks.

use super::delivery::require;
use super::fields::{Fields, joined};
use super::{Delivery, GithubThread, Meaning, Parcel, ReplyTo, Service, Unpacked, generic, strangers};
use crate::reaction::Source;
use crate::{Result, Timestamp};
use serde_json::Value;

/// Ends each of our comments, unseen. The account cannot tell an echo, because the token may be a person's.
pub const OWN_MARK: &str = "<!-- synapse-hub -->";

const LISTED_COMMITS: usize = 20;
const THREADS: [&str; 3] = ["issue", "pull_request", "discussion"];
/// What someone wrote. An event is about the first that it has.
const WRITINGS: [&str; 6] = ["comment", "review", "answer", "issue", "pull_request", "discussion"];
/// The fields of a writing that its author cannot fill with text.
const NOT_THE_AUTHORS: &str = "node_id url html_url state state_reason author_association user labels assignee \
    assignees requested_reviewers milestone category base pull_request created_at updated_at closed_at merged_at";
/// Anyone can cause the events that have these, and GitHub does not tell how they stand to the repository.
const OPEN_TO_ALL: [&str; 4] = ["forkee", "pages", "sponsorship", "repository_advisory"];

/// The type of an event that has lost its header, by its fields.
const KINDS: [(&[&str], &str); 10] = [
    (&["comment", "issue"], "issue_comment"),
    (&["comment", "pull_request"], "pull_request_review_comment"),
    (&["comment", "discussion"], "discussion_comment"),
    (&["comment"], "commit_comment"),
    (&["review"], "pull_request_review"),
    (&["issue"], "issues"),
    (&["pull_request"], "pull_request"),
    (&["discussion"], "discussion"),
    (&["commits"], "push"),
    (&["zen"], "ping"),
];

pub(super) struct Github;

impl Service for Github {
    fn verify(&self, delivery: &Delivery, secret: &str, _: Timestamp) -> Result<()> {
        let is_signed = delivery.is_signed("x-hub-signature-256", "sha256=", secret, "");
        require(is_signed, "X-Hub-Signature-256 does not match; give the webhook the source's secret")
    }

    fn unpack(&self, delivery: &Delivery, max_depth: usize) -> Result<Unpacked> {
        let payload = delivery.unwrapped_payload(max_depth)?;
        let parcel = match delivery.header("x-github-event") {
            Some(kind) => Parcel::new(kind, payload),
            None => self.parcel(payload),
        };
        Ok(parcel.keyed(delivery.header("x-github-delivery")).into())
    }

    fn parcel(&self, payload: Value) -> Parcel {
        let found = KINDS.iter().find(|(fields, _)| fields.iter().all(|field| payload.has(field)));
        Parcel::new(found.map_or("event", |&(_, kind)| kind), payload)
    }

    fn read(&self, source: &Source, kind: &str, payload: &Value) -> Meaning {
        let (writing, action) = (first_of(payload, &WRITINGS), payload["action"].words().unwrap_or_default());
        let meaning = match writing {
            Some(_) => Meaning::new(kind, key(payload), describe_writing(kind, payload)),
            None if payload.has("sender") => Meaning::new(kind, None, describe_other(kind, payload)),
            None => generic::read(kind, payload),
        };
        // When a maintainer labels or closes a stranger's issue, the event is the maintainer's.
        let is_the_authors = |writing: &Value| {
            matches!(action, "created" | "opened" | "submitted")
                || !payload.has("sender")
                || writing["user"]["id"] == payload["sender"]["id"]
        };
        let outsiders = writing.map(|(_, it)| it).filter(|it| is_the_authors(it) && !is_insiders(it, &owner(payload)));
        let sender = outsiders.and_then(|it| it["user"]["id"].id().or_else(|| payload["sender"]["id"].id()));
        let ignored = match kind {
            "ping" => Some("it is GitHub's test of the webhook"),
            _ if action == "deleted" => Some(Meaning::DELETION),
            _ => is_echo(source, payload).then_some(Meaning::ECHO),
        };
        Meaning { ignored, sender, reply_to: reply_to(payload), ..meaning }
    }

    fn screen(&self, source: &Source, payload: &mut Value) -> bool {
        let (owner, kept) = (owner(payload), NOT_THE_AUTHORS.split_whitespace().collect::<Vec<_>>());
        let is_allowed = |user: &Value| source.allows(&user["id"].id().unwrap_or_default());
        let is_strangers = |it: &Value| {
            let is_writing = it.has("author_association") || (it.has("user") && (it.has("body") || it.has("title")));
            is_writing && !is_insiders(it, &owner) && !is_allowed(&it["user"])
        };
        let is_about_a_strangers = first_of(payload, &WRITINGS).is_some_and(|(_, it)| is_strangers(it));
        let is_strangers_code = is_strangers(&payload["pull_request"]);
        let is_from_anyone = !is_allowed(&payload["sender"]) && payload["sender"]["id"] != owner;
        let builds_a_fork = !source.allows_all() && builds_a_fork(payload);

        let mut found = is_about_a_strangers && strangers::remove(payload, &["changes"]);
        found |= is_from_anyone && strangers::remove(payload, &OPEN_TO_ALL);
        let of_a_fork = ["display_title", "head_branch", "head_commit", "head_repository", "pull_requests", "commit"];
        found
            | strangers::walk(payload, &mut |part| {
                if is_strangers(part) {
                    strangers::reduce(part, &kept, if part.has("title") { &["title", "body"] } else { &["body"] });
                    return true;
                }
                (is_strangers_code && strangers::remove(part, &["diff_hunk"]))
                    | (builds_a_fork && strangers::remove(part, &of_a_fork))
            })
    }
}

fn first_of<'a>(payload: &'a Value, fields: &[&'static str]) -> Option<(&'static str, &'a Value)> {
    fields.iter().map(|&field| (field, &payload[field])).find(|(_, value)| value.is_object())
}

fn owner(payload: &Value) -> Value {
    payload["repository"]["owner"]["id"].clone()
}

fn is_insiders(writing: &Value, owner: &Value) -> bool {
    match writing["author_association"].words() {
        Some(association) => matches!(association, "OWNER" | "MEMBER" | "COLLABORATOR"),
        None => owner.is_number() && writing["user"]["id"] == *owner,
    }
}

/// A check of a pull request from a fork quotes its title, branch and commit.
fn builds_a_fork(payload: &Value) -> bool {
    let built = &payload["workflow_run"]["head_repository"];
    (built.is_object() && built["id"] != payload["repository"]["id"])
        || payload["check_suite"].get("head_branch").is_some_and(Value::is_null)
        || payload["branches"].as_array().is_some_and(Vec::is_empty)
}

/// A person who quotes our comment may quote its mark too. And GitHub wraps each reply on a line, ours as well, in a
/// review that says nothing.
fn is_echo(source: &Source, payload: &Value) -> bool {
    let (comment, review) = (payload["comment"]["body"].as_str().unwrap_or_default(), &payload["review"]);
    comment.lines().any(|line| line.contains(OWN_MARK) && !line.trim_start().starts_with('>'))
        || (source.replies_outward() && review["state"] == "commented" && review["body"].words().is_none())
}

/// A pull request has another `id` as an issue, but the same number.
fn key(payload: &Value) -> Option<String> {
    let (field, thread) = first_of(payload, &THREADS)?;
    let (repository, number) = (payload["repository"]["id"].id()?, thread["number"].as_u64()?);
    Some(if field == "discussion" {
        format!("{repository}:discussion:{number}")
    } else {
        format!("{repository}:{number}")
    })
}

fn reply_to(payload: &Value) -> Option<ReplyTo> {
    let (field, thread) = first_of(payload, &THREADS)?;
    let (number, comment) = (thread["number"].as_u64()?, &payload["comment"]);
    let thread = match (field, comment["in_reply_to_id"].as_u64().or(comment["id"].as_u64())) {
        ("pull_request", Some(comment)) => GithubThread::Review { number, comment },
        ("discussion", _) => GithubThread::Discussion {
            node: thread["node_id"].id()?,
            comment: comment["node_id"].id().filter(|_| !comment.has("parent_id")),
        },
        _ => GithubThread::Issue { number },
    };
    let is_name = |name: &str| {
        !matches!(name, "" | "." | "..")
            && name.chars().all(|sign| sign.is_ascii_alphanumeric() || "-_.".contains(sign))
    };
    let repository = payload["repository"]["full_name"].id()?;
    let is_plain = repository.split_once('/').is_some_and(|(owner, name)| is_name(owner) && is_name(name));
    is_plain.then_some(ReplyTo::Github { repository, thread })
}

fn describe_writing(kind: &str, payload: &Value) -> String {
    let (field, writing) = first_of(payload, &WRITINGS).unwrap_or(("", &Value::Null));
    let action = payload["action"].words().unwrap_or(kind);
    let did = match (field, action) {
        ("comment", "created") => "commented on".into(),
        ("comment", _) => format!("{action} a comment on"),
        ("review", _) => format!("{action} a review ({}) of", writing["state"].words().unwrap_or_default()),
        _ if payload.has("thread") => format!("{action} a review thread of"),
        _ => action.replace('_', " "),
    };
    let repository = payload["repository"]["full_name"].words().unwrap_or_default();
    let place = match first_of(payload, &THREADS) {
        Some((field, thread)) => {
            let noun = if thread.has("pull_request") { "pull request".into() } else { field.replace('_', " ") };
            format!("{noun} {repository}#{}: {}", thread["number"], thread["title"].words().unwrap_or_default())
        }
        None => format!("commit {} of {repository}", writing["commit_id"].words().unwrap_or_default()),
    };
    let who = payload["sender"]["login"].id().or_else(|| writing["user"]["login"].id());
    let line = writing.first_id(&["/line", "/original_line"]).map(|line| format!("line {line}"));
    let heading = [
        Some(joined([who, Some(did), Some(place)], " ")),
        (action == "closed" && writing["merged"] == true).then(|| "It was merged.".into()),
        payload["label"]["name"].words().map(|label| format!("Label: {label}")),
        payload.first_id(&["/assignee/login", "/requested_reviewer/login"]).map(|login| format!("Who: {login}")),
        writing["path"].id().map(|path| joined([Some(path), line], ", ")),
        writing["html_url"].id(),
    ];
    joined([Some(joined(heading, "\n")), writing["body"].id()], "\n\n")
}

/// Most events hold what they are about in a field of their own name.
fn describe_other(kind: &str, payload: &Value) -> String {
    let subject = [kind, "alert"].into_iter().find_map(|field| payload.get(field)).unwrap_or(payload);
    let heading = [
        payload["sender"]["login"].words().map(|login| format!("{login}:")),
        Some(kind.replace('_', " ")),
        payload["action"].id(),
        payload["repository"]["full_name"].words().map(|name| format!("in {name}")),
    ];
    let facts = ["name", "tag_name", "ref", "head_branch", "context", "state", "conclusion", "description", "body"];
    let facts = facts.into_iter().map(|fact| Some(format!("{fact}: {}", subject[fact].words()?)));
    let commits = payload["commits"].items().iter().take(LISTED_COMMITS);
    let commits = commits.map(|commit| Some(format!("- {}", commit["message"].words()?.lines().next()?)));
    let link = subject.first_id(&["/html_url", "/compare", "/target_url", "/repository/html_url"]);
    joined([Some(joined(heading, " "))].into_iter().chain(facts).chain(commits).chain([link]), "\n")
}
