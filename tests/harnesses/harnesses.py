"""How to point each harness at the scripted model, past its first-run dialogs."""

import json

from model import Call

API_KEY = "scripted"


def write(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)


class Claude:
    name = "claude"
    scripted = ["claude", "--permission-mode", "default", "--print"]
    interactive = ["claude", "--permission-mode", "default"]

    def prepare(self, home, folder, model_url):
        state = {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": [API_KEY]},
            "projects": {str(folder): {"hasTrustDialogAccepted": True}},
        }
        write(home / ".claude.json", json.dumps(state))
        return {
            "ANTHROPIC_BASE_URL": model_url,
            "ANTHROPIC_API_KEY": API_KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }

    def harmless_call(self):
        return Call("Bash", {"command": "ls"})

    def guarded_call(self, command):
        return Call("Bash", {"command": command})

    def subagent_call(self, prompt):
        return Call("Agent", {"description": "Look", "prompt": prompt, "run_in_background": False})

    def synapse_call(self, tool, arguments):
        return Call(f"mcp__synapse__{tool}", arguments)


class Codex:
    name = "codex"
    # These hooks are the test's own; a person trusts them once, in /hooks.
    scripted = ["codex", "exec", "--dangerously-bypass-hook-trust", "--skip-git-repo-check"]
    interactive = ["codex"]

    def prepare(self, home, folder, model_url):
        settings = f"""
            model = "scripted"
            model_provider = "scripted"
            check_for_update_on_startup = false
            [model_providers.scripted]
            name = "scripted"
            base_url = "{model_url}/v1"
            [projects."{folder}"]
            trust_level = "trusted"
        """
        write(home / ".codex/config.toml", settings)
        return {}

    def harmless_call(self):
        return Call("exec_command", {"cmd": "ls"})

    def guarded_call(self, command):
        return Call("exec_command", {"cmd": command, "sandbox_permissions": "require_escalated", "justification": "?"})

    def synapse_call(self, tool, arguments):
        return Call(tool, arguments, namespace="mcp__synapse")


class Gemini:
    name = "gemini"
    scripted = ["gemini", "--model", "gemini-2.5-flash", "--prompt"]

    def prepare(self, home, folder, model_url):
        write(home / ".gemini/settings.json", json.dumps({"security": {"auth": {"selectedType": "gemini-api-key"}}}))
        write(home / ".gemini/trustedFolders.json", json.dumps({str(folder): "TRUST_FOLDER"}))
        return {"GOOGLE_GEMINI_BASE_URL": model_url, "GEMINI_API_KEY": API_KEY}

    def harmless_call(self):
        return Call("list_directory", {"dir_path": "."})

    def subagent_call(self, prompt):
        return Call("invoke_agent", {"agent_name": "generalist", "prompt": prompt})

    def synapse_call(self, tool, arguments):
        return Call(f"mcp_synapse_{tool}", arguments)
