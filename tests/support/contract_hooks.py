"""Loaded by schemathesis, so that it can try every operation safely."""

import os

import schemathesis

schemathesis.serializer.alias(["application/sdp", "application/trickle-ice-sdpfrag"], "text/plain")


@schemathesis.hook
def before_call(context, case, **_):
    if (case.path_parameters or {}).get("key_id") == os.environ["OWN_KEY_ID"]:
        case.path_parameters["key_id"] = "another"
    if "wait" in (case.query or {}):  # any longer only takes time
        case.query["wait"] = 0
    # A made-up host name would be looked up.
    for name in ("url", "issuer"):
        if isinstance(case.body, dict) and isinstance(case.body.get(name), str):
            case.body[name] = os.environ["WEBHOOK_URL"]
