"""The examples of the README, the manual and /llms.txt, run as they are written."""

import re
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest

from conftest import PATIENCE_SECONDS, SETUP_CODE, Hub

ROOT = Path(__file__).parents[2]
USUAL_ADDRESS = "http://127.0.0.1:8876"
# Any refusal ends the script.
STRICT = 'set -euo pipefail\ncurl() { command curl --fail-with-body "$@"; }\n'
SAY_HELLO = """curl -s -H "Authorization: Bearer $JWT" "$HUB/chat/send" -d '{"content": "Hello"}'\n"""


def examples(page):
    return re.findall(r"^```sh\n(.*?)^```$", (ROOT / page).read_text(), re.MULTILINE | re.DOTALL)


@pytest.fixture
def run(tmp_path):
    """Runs a script on a new hub, after the manual's own steps that make $JWT and $KEY."""
    with ExitStack() as cleanup:
        hub = Hub(tmp_path, cleanup, register=False)
        (hub.home / "build.log").write_text("All is well.\n")

        def run(script):
            whole = (STRICT + examples("docs/accounts.md")[0] + script).replace(USUAL_ADDRESS, hub.url)
            variables = {"HOME": str(hub.home), "PATH": f"{hub.binary.parent}:/usr/bin:/bin", "CODE": SETUP_CODE}
            done = subprocess.run(
                ["bash", "-c", whole],
                env=variables,
                cwd=hub.home,
                capture_output=True,
                text=True,
                timeout=PATIENCE_SECONDS,
                check=False,
            )
            assert done.returncode == 0, done.stdout + done.stderr
            return done.stdout

        yield run


@pytest.mark.parametrize(
    ("page", "shown"),
    [("chat", "CI is green."), ("tasks", '"released"'), ("reactions", "Order 7 was refunded")],
)
def test_a_page_of_curl_examples(run, page, shown):
    assert shown in run("".join(examples(f"docs/{page}.md")))


def test_the_command_line_page(run):
    script = "".join(examples("docs/cli.md")).replace("deployer", "scout")
    signed_in = 'export SYNAPSE_URL="$HUB" SYNAPSE_TOKEN="$JWT"\n'
    printed = run(signed_in + re.sub(r"^synapse-hub login .*\n", "", script, flags=re.MULTILINE))
    assert "Holding." in printed
    assert "deploying" in printed


def test_the_readme(run):
    (for_any_agent,) = [example for example in examples("README.md") if "curl" in example]
    assert "On it." in run(SAY_HELLO + for_any_agent)


def test_the_guide_for_agents(run):
    lines = re.findall(r"^    (curl .*)$", (ROOT / "crates/hub/src/http/llms.txt").read_text(), re.MULTILINE)
    with_first_ids = (
        re.sub(r"\b(12|7)\b", "1", "\n".join(lines)).replace("ask/13", "ask/3").replace("wait=60", "wait=0")
    )
    assert "On it." in run(SAY_HELLO + with_first_ids)


def test_each_guarantee_names_a_test_that_exists():
    tests = "".join(path.read_text() for path in (ROOT / "crates").glob("*/tests/**/*.rs"))
    pages = "".join((ROOT / "docs" / page).read_text() for page in ("guarantees.md", "security.md"))
    named = re.findall(r"`([a-z]+(?:_[a-z0-9]+){4,})`", pages)
    assert named
    assert [name for name in named if f"fn {name}(" not in tests] == []
