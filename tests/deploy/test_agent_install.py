"""deploy/agent installs all that the agent imports, and nothing of the server's."""

import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import grimp

ROOT = Path(__file__).parents[2]
OURS = "gazeway_service", "gazeway_workers", "gazeway_models"
# Imported on use, by training and dlib's landmarks. A guided tree is not applied in the vehicle.
UNUSED = {"sklearn", "scipy", "dlib"}
UNUSED |= {"onnx", "tflite", "flatbuffers", "huggingface_hub"}  # its server converts the models
WITH_NO_IMPORT = {"tzdata"}


def project(folder):
    return tomllib.loads((folder / "pyproject.toml").read_text())["project"]


def test_its_dependencies_are_what_it_imports():
    graph = grimp.build_graph(*OURS, include_external_packages=True, cache_dir=None)
    reached = {
        name.partition(".")[0] for name in graph.find_upstream_modules(f"{OURS[0]}.cli.agent")
    }
    imported = reached - {*OURS, *sys.stdlib_module_names, *UNUSED, "_typeshed"}
    makers = packages_distributions()
    needed = {makers[name][0].lower().replace("_", "-").removesuffix("-gpu") for name in imported}
    agent, whole = project(ROOT / "deploy/agent"), project(ROOT)
    assert {re.split("[>=<]", line)[0] for line in agent["dependencies"]} == needed | WITH_NO_IMPORT
    assert set(agent["dependencies"]) <= set(whole["dependencies"])
    assert [agent[name] for name in ("version", "scripts")] == [whole["version"], whole["scripts"]]


def test_it_starts_with_nothing_of_the_servers():
    absent = {*UNUSED, "fastapi", "sqlalchemy", "redis", "aiortc", "matplotlib", "torch", "uvicorn"}
    program = f"import sys; sys.modules.update(dict.fromkeys({absent}))\n"
    program += "from gazeway_service.cli.main import main; main()"
    arguments = "agent", "none.mp4", "--server", "http://127.0.0.1", "--vehicle", "v", "--key", "k"
    done = subprocess.run(
        [sys.executable, "-c", program, *arguments], capture_output=True, text=True
    )
    assert done.stderr == "none.mp4: No such file or directory.\n"
