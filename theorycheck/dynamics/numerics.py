"""The conditions under which the integrators run."""

import importlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np


@cache
def _thread_pools() -> Any:
    # SciPy brings a BLAS of its own, which must be loaded to be found.
    importlib.import_module("scipy.linalg")
    return importlib.import_module("threadpoolctl").ThreadpoolController()


@contextmanager
def numerics() -> Iterator[None]:
    """One BLAS thread, since on small matrices more threads only wait for each other, at ten times the cost.

    And no warnings: a trial step may overflow, and is then rejected.
    """
    with _thread_pools().limit(limits=1, user_api="blas"), np.errstate(all="ignore"):
        yield
