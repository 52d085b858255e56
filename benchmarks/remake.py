"""The `ffmpeg` command, with which the benchmarks make their videos."""

import subprocess


def ffmpeg(*arguments):
    subprocess.run(["ffmpeg", "-v", "error", *map(str, arguments)], check=True)
