"""schemathesis sends what openapi.yaml allows and forbids, and checks each answer against it."""

import os
import subprocess

from tests.support.servers import GAZEWAY, KEY, serving

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


def test_no_request_gives_a_500_or_an_undocumented_answer(tmp_path):
    with serving(workers=0) as client:
        command = [
            *(GAZEWAY.with_name("schemathesis"), "run", f"{client.base_url}/openapi.json"),
            *("--header", f"Authorization: Bearer {KEY}", "--checks", CHECKS),
            *("--phases", os.environ.get("CONTRACT_PHASES", "fuzzing"), "--seed", "1"),
            *("--max-examples", os.environ.get("CONTRACT_EXAMPLES", "5")),
            # The first never ends, the second resolves host names, and the third can revoke the key.
            *("--exclude-operation-id-regex", "watch|(create|add)_webhook|(revoke|delete)_key"),
        ]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
