"""schemathesis sends what openapi.yaml allows and forbids, and checks each answer against it."""

import os
import subprocess
from pathlib import Path

from tests.support.servers import GAZEWAY, KEY, serving

CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_schema_conformance",
]
# The first stream until the client leaves, and the demo takes no input.
LEFT_OUT = "^watch|^add_demo"


def test_no_request_gives_a_500_or_an_undocumented_answer(tmp_path, thorough):
    examples = 10 if thorough else 2
    with serving(workers=1) as client:
        command = [
            *(GAZEWAY.with_name("schemathesis"), "run", f"{client.base_url}/openapi.json"),
            *("--header", f"Authorization: Bearer {KEY}", "--checks", ",".join(CHECKS)),
            *("--phases", "fuzzing", "--seed", "1", "--max-examples", str(examples), "--no-shrink"),
            *("--exclude-operation-id-regex", LEFT_OUT, "--request-timeout", "30"),
        ]
        variables = {
            "SCHEMATHESIS_HOOKS": "tests.support.contract_hooks",
            "PYTHONPATH": str(Path(__file__).parents[2]),
            "OWN_KEY_ID": client.get("/keys").json()["items"][0]["id"],
            "WEBHOOK_URL": f"{client.base_url}/healthz",
        }
        done = subprocess.run(
            command, cwd=tmp_path, env=os.environ | variables, capture_output=True, text=True
        )
        assert client.get("/keys").status_code == 200  # so the key worked throughout
    assert done.returncode == 0, done.stdout
