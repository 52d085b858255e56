"""schemathesis sends what openapi.yaml allows and forbids, and checks each answer against it."""

import subprocess

from tests.support.servers import GAZEWAY, KEY, serving

CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_schema_conformance",
]
LEFT_OUT = [
    "watch",  # never ends
    "create_webhook",  # looks up host names
    "revoke_key",  # may revoke this test's
    "add_demo",  # slow, and takes no input
    *("publish", "trickle"),  # schemathesis cannot write SDP
]


def test_no_request_gives_a_500_or_an_undocumented_answer(tmp_path):
    with serving(workers=1) as client:
        command = [
            *(GAZEWAY.with_name("schemathesis"), "run", f"{client.base_url}/openapi.json"),
            *("--header", f"Authorization: Bearer {KEY}", "--checks", ",".join(CHECKS)),
            *("--phases", "fuzzing", "--seed", "1", "--max-examples", "10", "--no-shrink"),
            *(
                "--exclude-operation-id-regex",
                f"^({'|'.join(LEFT_OUT)})$",
                "--request-timeout",
                "30",
            ),
        ]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
