"""No collection starts inside `dict.copy()`, where it can crash CPython 3.11."""

import subprocess
import sys

import pytest

# Runs a command up to where its work begins, and then one of the checks below in its place.
COMMAND = """
import gc, sys, threading, types, weakref
from gazeway_service import cli
from gazeway_service.cli import main

class Ring:
    def __init__(self):
        self.next = self

def copies(*_):
    def memoize():
        for number in range(100):
            setattr(table, f"memo{number}", number)

    def let_another_thread_in(*_):
        if table and threading.current_thread() is threading.main_thread():
            thread = threading.Thread(target=memoize)
            thread.start()
            thread.join()

    table, tables = None, [Ring() for _ in range(40)]
    dicts = [vars(each) for each in tables]
    gc.callbacks.append(let_another_thread_in)
    gc.set_threshold(1)
    copied = []
    for index in range(len(tables)):  # which allocates nothing but the copies
        table = tables[index]
        copied.append(dicts[index].copy())
    table = None
    print("done" if all(each["next"] in tables for each in copied) else "wrong")

def collects(*_):
    gone = threading.Event()
    weakref.finalize(Ring(), gone.set)
    kept = [Ring() for _ in range(2 * gc.get_threshold()[0])]
    print("done" if gone.wait(60) else "kept")

check = globals()[sys.argv.pop()]
cli.serve = types.SimpleNamespace(serve=check, worker=check, scorer=check)
main.preload = lambda *_: None
main.main()
"""


@pytest.mark.parametrize("check", ["copies", "collects"])
@pytest.mark.parametrize("command", ["serve", "worker", "scorer"])
def test_dicts_are_copied_whole_and_garbage_still_goes(command, check):
    done = subprocess.run([sys.executable, "-c", COMMAND, command, check], capture_output=True)
    assert (done.returncode, done.stdout.strip()) == (0, b"done"), done.stderr
