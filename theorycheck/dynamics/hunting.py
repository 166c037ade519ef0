"""A seeded search for the instance on which a claim is tightest.

Flows are cheap in batches, but Hypothesis asks about one example at a time. So the search has two parts. First many
instances are drawn, unjudged, and judged in one call. Then the tightest is handed to Hypothesis through its example
database: `target()` steers from there, and the shrinker simplifies a failure.
"""

import math
import random
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from theorycheck.dynamics.instance import Instance
from theorycheck.errors import InputError


@dataclass(frozen=True)
class Hunt:
    """`cases` has each distinct instance with its slack, tightest first; `undecided` those whose slack was NaN.

    `counterexample` is the simplest instance found with a negative slack.
    """

    cases: list[tuple[float, Instance]]
    undecided: list[Instance]
    counterexample: Instance | None


class _Found(Exception):
    """Tells Hypothesis that an example fails."""


class _Hunter:
    def __init__(self, slack: Callable[[list[Instance]], Sequence[float]], steer: int, shrink: int) -> None:
        self.slack, self.budget, self.shrink = slack, steer, shrink
        self.known: dict[Instance, float] = {}
        self.failure: Instance | None = None
        self.action: Callable[[Instance], None] = self.steer

    def judge(self, instances: list[Instance]) -> None:
        self.known.update(zip(instances, map(float, self.slack(instances)), strict=True))

    def steer(self, instance: Instance) -> None:
        from hypothesis import target

        if instance not in self.known and self.budget > 0:
            self.budget -= 1
            self.judge([instance])
        value = self.known.get(instance, math.nan)
        if value < 0:
            if self.failure is None:
                self.budget = self.shrink
            self.failure = instance
            raise _Found
        if math.isfinite(value):
            target(-value)


def _fail(_: Instance) -> None:
    raise _Found


def hunt(
    strategy: Any,
    slack: Callable[[list[Instance]], Sequence[float]],
    *,
    count: int = 200,
    steer: int = 20,
    shrink: int = 100,
    seed: int = 0,
) -> Hunt:
    """Search `strategy` for the smallest slack. `slack` maps a list of instances to numbers; negative means failure.

    `count` distinct instances are judged together. Then at most `steer` more are judged one at a time to lower the
    slack, and at most `shrink` to simplify a failure.
    """
    hunter = _Hunter(slack, steer, shrink)
    test = _hypothesis_test(strategy, hunter, seed, examples=2 * steer + 2)
    sources = _draw(test, hunter, count, random.Random(seed))
    if not sources:
        raise InputError("the strategy gave no instance")
    hunter.judge(list(sources))
    decided = [instance for instance in sources if not math.isnan(hunter.known[instance])]
    if decided:
        failures = [instance for instance in decided if hunter.known[instance] < 0]
        lead = min(failures, key=lambda i: len(repr(i))) if failures else min(decided, key=hunter.known.__getitem__)
        hunter.action = _fail
        with suppress(_Found):
            test.hypothesis.fuzz_one_input(sources[lead])
        hunter.action = hunter.steer
        with suppress(_Found):
            test()
    cases = [(value, instance) for instance, value in hunter.known.items() if not math.isnan(value)]
    cases.sort(key=lambda case: case[0])
    undecided = [instance for instance, value in hunter.known.items() if math.isnan(value)]
    return Hunt(cases, undecided, hunter.failure or (cases[0][1] if cases and cases[0][0] < 0 else None))


def _hypothesis_test(strategy: Any, hunter: _Hunter, seed: int, examples: int) -> Any:
    import hypothesis
    from hypothesis import HealthCheck, Phase, Verbosity
    from hypothesis.database import InMemoryExampleDatabase

    @hypothesis.settings(
        database=InMemoryExampleDatabase(),
        derandomize=False,
        phases=[Phase.reuse, Phase.target, Phase.shrink],
        max_examples=examples,
        deadline=None,
        suppress_health_check=list(HealthCheck),
        report_multiple_bugs=False,
        verbosity=Verbosity.quiet,
    )
    @hypothesis.seed(seed)
    @hypothesis.given(strategy)
    def test(instance: Instance) -> None:
        hunter.action(instance)

    return test


def _draw(test: Any, hunter: _Hunter, count: int, generator: random.Random) -> dict[Instance, bytes]:
    """Distinct instances, each with the bytes that make the strategy give it."""
    sources: dict[Instance, bytes] = {}
    drawn: list[Instance] = []
    hunter.action = drawn.append
    for _ in range(10 * count):
        source = generator.randbytes(4096)
        test.hypothesis.fuzz_one_input(source)
        if drawn:
            sources.setdefault(drawn.pop(), source)
        if len(sources) == count:
            break
    return sources
