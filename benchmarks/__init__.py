"""Measurements that the docs quote."""

import os

# As the `gazeway` command sets it: numpy's idle threads spin, and would be counted.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
