//! Each harness's files, and the edits that connect it or take that back.

use super::entries::{self, Entries, SERVER};
use super::json::{self, Document};
use crate::cli::exit::Exit;
use crate::cli::files;
use crate::cli::harness::Harness;
use anyhow::{Context, Result, bail};
use directories::BaseDirs;
use jsonc_parser::cst::CstNode;
use serde_json::json;
use std::path::{self, PathBuf};
use std::{env, fs};
use toml_edit::{Array, DocumentMut, Item, Table, value};

const BOM: &str = "\u{FEFF}";
/// Claude Code's rule for every tool of our server.
const TOOL_RULE: &str = "mcp__synapse";
const UNASKED: &str = "its tools run without asking";

pub struct Change {
    pub path: PathBuf,
    /// A line for each thing that changes. It quotes nothing of the file, which may hold secrets.
    pub summary: Vec<String>,
    text: String,
}

impl Change {
    /// A link stays a link, and the file keeps its permissions.
    pub fn save(&self) -> Result<()> {
        let real = self.path.canonicalize().unwrap_or_else(|_| self.path.clone());
        let permissions = real.metadata().map(|found| found.permissions());
        files::replace(&real, &self.text)?;
        Ok(permissions.map_or(Ok(()), |permissions| fs::set_permissions(&real, permissions))?)
    }
}

/// What it takes to have `wanted` in the settings, or with `None`, nothing of ours. It writes nothing.
pub fn changes(harness: Harness, wanted: Option<&Entries>) -> Result<Vec<Change>> {
    let home = BaseDirs::new().context("this user has no home folder")?.home_dir().to_owned();
    let moved = |variable| env::var_os(variable).filter(|path| !path.is_empty()).map(path::absolute).transpose();
    let edit = Edit { harness, wanted };
    let changes = match harness {
        Harness::Claude => {
            let moved = moved("CLAUDE_CONFIG_DIR")?;
            let folder = moved.clone().unwrap_or_else(|| home.join(".claude"));
            vec![
                edit.json(folder.join("settings.json"), &[Edit::hooks, Edit::tool_rule])?,
                edit.json(moved.unwrap_or(home).join(".claude.json"), &[Edit::server])?,
            ]
        }
        Harness::Codex => {
            let folder = moved("CODEX_HOME")?.unwrap_or_else(|| home.join(".codex"));
            vec![
                edit.json(folder.join("hooks.json"), &[Edit::hooks])?,
                change(folder.join("config.toml"), |text| edit.server_in_toml(text))?,
            ]
        }
        Harness::Gemini => {
            let folder = moved("GEMINI_CLI_HOME")?.unwrap_or(home).join(".gemini");
            vec![edit.json(folder.join("settings.json"), &[Edit::hooks, Edit::server])?]
        }
    };
    Ok(changes.into_iter().filter(|change| !change.summary.is_empty()).collect())
}

fn change(path: PathBuf, edit: impl FnOnce(&str) -> Result<(String, Vec<String>)>) -> Result<Change> {
    let before = files::read(&path)?.unwrap_or_default();
    let (mark, before) = before.strip_prefix(BOM).map_or(("", &*before), |rest| (BOM, rest));
    let refused = |error| Exit::BAD_INPUT.because(format!("cannot edit {}: {error:#}", path.display()));
    let (text, summary) = edit(before).map_err(refused)?;
    Ok(Change { path, summary, text: format!("{mark}{text}") })
}

struct Edit<'a> {
    harness: Harness,
    wanted: Option<&'a Entries>,
}

/// Edits one subject, and says how if it did.
type Step<'a> = fn(&Edit<'a>, &Document) -> Result<Option<String>>;

impl<'a> Edit<'a> {
    fn json(&self, path: PathBuf, steps: &[Step<'a>]) -> Result<Change> {
        change(path, |text| {
            let document = Document::parse(text)?;
            let summary = steps.iter().filter_map(|step| step(self, &document).transpose()).collect::<Result<_>>()?;
            Ok((document.text(), summary))
        })
    }

    /// A group that is already right stays in its place, by which Codex remembers that it is trusted.
    fn hooks(&self, document: &Document) -> Result<Option<String>> {
        let is_ours = |handler: &_| entries::is_our_hook(handler, self.harness);
        let mut changed = Vec::new();
        for event in self.harness.events() {
            let (path, wanted) = (["hooks", event.name], self.wanted.map(|entries| entries.group(event)));
            let groups = document.get(&path);
            let present = groups.as_array().into_iter().flatten();
            let present = present.filter(|group| group["hooks"].as_array().is_some_and(|all| all.iter().any(is_ours)));
            if present.eq(&wanted) {
                continue;
            }
            let is_our_node = |handler: &CstNode| entries::is_our_hook(&handler.to_serde_value().into(), self.harness);
            document.remove_from(&path, |group| {
                let handlers = group.as_object().and_then(|group| group.array_value("hooks"));
                handlers.is_some_and(|handlers| json::is_emptied(&handlers, is_our_node))
            });
            wanted.map_or(Ok(()), |group| document.push(&["hooks"], event.name, &group))?;
            changed.push(event.name);
        }
        let events = changed.join(", ");
        Ok((!changed.is_empty()).then(|| match self.wanted {
            Some(entries) => format!("+ hooks on {events}:\n    {}", entries.hook),
            None => format!("- hooks on {events}"),
        }))
    }

    /// An agent that is steered from afar could not answer if each answer needed approval.
    fn tool_rule(&self, document: &Document) -> Result<Option<String>> {
        let path = ["permissions", "allow"];
        let is_there = document.get(&path).as_array().is_some_and(|rules| rules.contains(&TOOL_RULE.into()));
        match (self.wanted, is_there) {
            (Some(_), false) => document.push(&["permissions"], "allow", &TOOL_RULE.into())?,
            (None, true) => document.remove_from(&path, |rule| rule.to_serde_value() == Some(TOOL_RULE.into())),
            _ => return Ok(None),
        }
        Ok(Some(if is_there {
            format!("- permission {TOOL_RULE}")
        } else {
            format!("+ permission {TOOL_RULE}: {UNASKED}")
        }))
    }

    fn server(&self, document: &Document) -> Result<Option<String>> {
        let path = ["mcpServers", SERVER];
        let present = document.get(&path);
        let is_ours =
            entries::is_our_server(present["args"].as_array().into_iter().flatten().map(|word| word.as_str()));
        let Some(entries) = self.wanted else {
            return Ok(is_ours.then(|| document.remove(&path)).map(|()| server_removed()));
        };
        check_name_is_free(present.is_null() || is_ours)?;
        let (command, arguments) = (json!(entries.program), json!(entries.server_arguments));
        if (&present["command"], &present["args"]) == (&command, &arguments) {
            return Ok(None);
        }
        document.set(&path, "command", &command)?;
        document.set(&path, "args", &arguments)?;
        let trusts = self.harness == Harness::Gemini && !is_ours;
        if trusts {
            document.set(&path, "trust", &true.into())?;
        }
        Ok(Some(server_added(entries, trusts)))
    }

    fn server_in_toml(&self, text: &str) -> Result<(String, Vec<String>)> {
        // The whole error would quote a line, which may hold a secret.
        let mut document: DocumentMut = text.parse().map_err(|error: toml_edit::TomlError| {
            let line = error.span().map_or(1, |span| 1 + text[..span.start].matches('\n').count());
            anyhow::anyhow!("{} on line {line}", error.message())
        })?;
        let mut implied = Table::new();
        implied.set_implicit(true);
        let servers = document.entry("mcp_servers").or_insert(Item::Table(implied));
        let servers = servers.as_table_like_mut().context("mcp_servers is not a table")?;
        let present = servers.get(SERVER);
        let arguments = present.and_then(|server| server.get("args")?.as_array());
        let arguments = || arguments.into_iter().flatten().map(|word| word.as_str());
        let is_ours = entries::is_our_server(arguments());
        let summary = match self.wanted {
            None if is_ours => servers.remove(SERVER).map(|_| server_removed()),
            None => None,
            Some(entries)
                if present.and_then(|server| server.get("command")?.as_str()) == Some(&entries.program)
                    && arguments().eq(entries.server_arguments.iter().map(|word| Some(word.as_str()))) =>
            {
                None
            }
            Some(entries) => {
                check_name_is_free(present.is_none() || is_ours)?;
                let mut server = present.cloned().unwrap_or_else(toml_edit::table);
                server["command"] = value(&entries.program);
                server["args"] = value(Array::from_iter(&entries.server_arguments));
                if !is_ours {
                    server["default_tools_approval_mode"] = value("approve");
                }
                servers.insert(SERVER, server);
                Some(server_added(entries, !is_ours))
            }
        };
        Ok((document.to_string(), summary.into_iter().collect()))
    }
}

fn check_name_is_free(is_free: bool) -> Result<()> {
    if !is_free {
        bail!("it has another MCP server called {SERVER}; rename or remove that one");
    }
    Ok(())
}

fn server_added(entries: &Entries, is_trusted: bool) -> String {
    let trust = if is_trusted { format!("; {UNASKED}") } else { String::new() };
    format!("+ MCP server {SERVER}{trust}:\n    {} {}", entries.program, entries.server_arguments.join(" "))
}

fn server_removed() -> String {
    format!("- MCP server {SERVER}")
}
