//! `connect`, on settings as people have them.

use super::*;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

const CLAUDE_SETTINGS: &str = r#"{
    "model": "opus",
    "permissions": {
        "allow": ["Bash(ls:*)"]
    },
    "hooks": {
        "Stop": [
            {"hooks": [{"type": "command", "command": "say done"}]}
        ]
    }
}
"#;

/// For each harness, its files with what a user may have in them.
const SETTINGS: [(&str, &[(&str, &str)]); 3] = [
    ("claude", &[(".claude/settings.json", CLAUDE_SETTINGS), (".claude.json", "{\n  \"numStartups\": 1e3\n}")]),
    (
        "codex",
        &[
            (".codex/hooks.json", "{\n  \"description\": \"mine\"\n}\n"),
            (".codex/config.toml", "# Mine\nmodel = 'o9'  # cheap\n\n[mcp_servers.docs]\ncommand = \"docs\"\n"),
        ],
    ),
    ("gemini", &[(".gemini/settings.json", "\u{FEFF}{\r\n  // Dark\r\n  \"ui\": {\"theme\": \"Dracula\"}\r\n}\r\n")]),
];

impl Shell {
    pub fn put(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn key_of(&self, harness: &str) -> String {
        self.read(&key_file(harness)).parse::<toml::Table>().unwrap()["token"].as_str().unwrap().into()
    }
}

fn key_file(harness: &str) -> String {
    let folder = if cfg!(target_os = "macos") { "Library/Application Support" } else { ".config" };
    format!("{folder}/synapse-hub/agents/{harness}.toml")
}

#[tokio::test]
async fn connecting_twice_changes_nothing_and_removing_restores_every_byte() {
    let hub = Hub::start().await;
    for (harness, files) in SETTINGS {
        let shell = Shell::of(&hub.owner);
        files.iter().for_each(|(name, text)| shell.put(name, text));
        let contents = || files.iter().map(|(name, _)| shell.read(name)).collect::<Vec<_>>();
        let original = contents();

        assert!(shell.text(&format!("connect {harness} --dry-run")).await.contains("Would change"));
        assert!(contents() == original && !shell.path(&key_file(harness)).exists());

        let report = shell.text(&format!("connect {harness}")).await;
        let (connected, key) = (contents(), shell.key_of(harness));
        assert_eq!(hub.owner.with_token(&key).me().await.unwrap().name, harness);
        assert_eq!(shell.path(&key_file(harness)).metadata().unwrap().permissions().mode() & 0o777, 0o600);
        assert!(files.iter().all(|(name, _)| report.contains(name)) && !report.contains(&key), "{report}");
        assert!(connected.iter().all(|text| text.contains("--key-file") && !text.contains(&key)));

        assert!(shell.text(&format!("connect {harness}")).await.contains("need no change"));
        assert_eq!((contents(), shell.key_of(harness)), (connected, key));

        shell.text(&format!("connect {harness} --remove")).await;
        assert_eq!(contents(), original);
        assert!(!shell.path(&key_file(harness)).exists());
    }
}

#[tokio::test]
async fn settings_that_cannot_be_edited_are_refused_before_anything_is_made() {
    let hub = Hub::start().await;
    for (harness, name, text, cause) in [
        ("claude", ".claude.json", "{\"a\": 1 \"b\": 2}", "line 1"),
        ("claude", ".claude/settings.json", "{\"hooks\": []}", "hooks is not an object"),
        ("gemini", ".gemini/settings.json", r#"{"mcpServers": {"synapse": {"command": "x"}}}"#, "another MCP server"),
        ("codex", ".codex/config.toml", "a = 1\nkey = sk-secret", "line 2"),
    ] {
        let shell = Shell::of(&hub.owner);
        shell.put(name, text);
        let ended = shell.run(&format!("connect {harness}")).await;
        assert!(!ended.stderr.contains("sk-secret"));
        ended.failed(2, cause);
        assert_eq!((shell.read(name).as_str(), fs::read_dir(&shell.home).unwrap().count()), (text, 1));
    }
    assert!(hub.owner.minds().await.unwrap().is_empty());
}

#[tokio::test]
async fn the_key_of_a_mind_that_exists_is_replaced_only_on_request() {
    let hub = Hub::start().await;
    let (api, shell) = (hub.mind("api").await, Shell::of(&hub.owner));
    shell.run("connect claude --name API").await.failed(3, "--new-key");

    let second_machine = Shell::of(&api);
    second_machine.text("connect codex").await;
    assert_eq!(second_machine.key_of("codex"), api.token().unwrap());

    shell.text("connect claude --name API --new-key").await;
    assert_eq!(hub.owner.with_token(shell.key_of("claude")).me().await.unwrap().name, "api");
    assert!(api.me().await.is_err());
}

#[tokio::test]
async fn a_linked_file_stays_linked_and_hooks_of_a_moved_program_are_replaced() {
    let hub = Hub::start().await;
    let shell = Shell::of(&hub.owner);
    let mixed = json!([{"command": "exec /old/synapse-hub hook gemini --key-file k"}, {"command": "say done"}]);
    shell.put("dotfiles/gemini.json", &json!({"hooks": {"AfterAgent": [{"hooks": mixed}]}}).to_string());
    fs::set_permissions(shell.path("dotfiles/gemini.json"), PermissionsExt::from_mode(0o640)).unwrap();
    fs::create_dir(shell.path(".gemini")).unwrap();
    symlink("../dotfiles/gemini.json", shell.path(".gemini/settings.json")).unwrap();

    shell.text("connect Gemini").await;
    let groups = &shell.read("dotfiles/gemini.json").parse::<Value>().unwrap()["hooks"]["AfterAgent"];
    assert_eq!(groups[0], json!({"hooks": [{"command": "say done"}]}));
    assert!(groups[1]["hooks"][0]["command"].as_str().unwrap().contains(env!("CARGO_BIN_EXE_synapse-hub")));
    assert_eq!(shell.path("dotfiles/gemini.json").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}
