"""What a casebook is made of. This module imports nothing heavy, so that `list` answers at once."""

from __future__ import annotations

import difflib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from importlib import import_module
from typing import TYPE_CHECKING, Any

from theorycheck.errors import InputError

if TYPE_CHECKING:
    from fractions import Fraction

    from theorycheck.readers.claims import Claim

GROUPS = ("parts", "steps", "readings", "repairs")


@dataclass(frozen=True)
class Trial:
    """What a numeric checker is asked. `effort` multiplies its usual number of cases; `data` is the user's file."""

    claim: Claim | None = None
    _: KW_ONLY
    seed: int = 0
    digits: int = 50
    effort: int = 1
    data: str | None = None
    eps: Fraction | None = None
    keep_index: bool = False  # for `read_data`


@dataclass(frozen=True)
class Plot:
    """Numbers for a report to draw: named `curves` and clouds of `points`, each a sequence of (x, y).

    `x` and `y` label the axes, `log` names the logarithmic ones ("x", "y" or "xy"), and `equal` gives both one scale.
    """

    title: str
    _: KW_ONLY
    x: str = ""
    y: str = ""
    log: str = ""
    equal: bool = False
    curves: Mapping[str, Sequence[tuple[float, float]]] = field(default_factory=dict)
    points: Mapping[str, Sequence[tuple[float, float]]] = field(default_factory=dict)


@dataclass(frozen=True)
class Observation:
    """What a source says an experiment shows, whether it came out, and the numbers that decide it, in words."""

    claim: str
    came_out: bool
    numbers: str


@dataclass(frozen=True)
class Experiment:
    """A rerun of a source's figure. `readings` has the choices that the source leaves open."""

    panels: Sequence[Plot]
    observations: Sequence[Observation] = ()
    readings: Sequence[str] = ()


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """What a numeric checker saw. It can make a statement `supported`, never more.

    `cases` counts those that met the assumptions, `instance` shows one, and `violations` describes those that failed.
    """

    cases: int = 0
    slack: float | None = None
    violations: Sequence[str] = ()
    instance: Mapping[str, Any] | None = None
    columns: Sequence[str] = ()
    rows: Sequence[Sequence[object]] = ()
    notes: Sequence[str] = ()
    plots: Sequence[Plot] = ()


@dataclass(frozen=True)
class Finding:
    """A statement under review. It takes the worst verdict of its claim and its `parts`.

    `steps` (of the printed proof), `readings` and `repairs` are judged on their own and never change that verdict.
    `uses` has the ids of the results that its printed proof rests on. `equation` or `footnote` is the one of the source
    that it checks. `definitions` has the equations that only define, each with the line of a claim that stands for it,
    and `restatements` those that repeat another equation.
    """

    id: str
    title: str
    claim: Claim | None = None
    _: KW_ONLY
    parts: Sequence[Finding] = ()
    steps: Sequence[Finding] = ()
    readings: Sequence[Finding] = ()
    repairs: Sequence[Finding] = ()
    equation: int | None = None
    uses: Sequence[str] = ()
    note: str = ""
    checker: Callable[[Trial], Evidence] | None = None
    footnote: int | None = None
    definitions: Mapping[int, str] = field(default_factory=dict, hash=False)
    restatements: Mapping[int, int] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        for name in (*GROUPS, "uses"):
            members = getattr(self, name)
            object.__setattr__(self, name, (members,) if isinstance(members, str) else tuple(members))


@dataclass(frozen=True)
class Casebook:
    """The results of one source: each id has a title and the place of its `Finding`, as "module:attribute".

    `equations` is the number of the source's last equation, so that a report can show that none is left out.
    `experiments` is like `results`; each place holds a function from a seed to an `Experiment`.
    """

    name: str
    title: str
    results: Mapping[str, tuple[str, str]]
    equations: int = 0
    experiments: Mapping[str, tuple[str, str]] = field(default_factory=dict)

    def finding(self, id: str) -> Finding:
        module, _, attribute = self.results[id][1].partition(":")
        found = getattr(import_module(module), attribute)
        if not isinstance(found, Finding):
            raise InputError(f"casebook {self.name}: {self.results[id][1]} is no Finding")
        return found

    def experiment(self, id: str, seed: int = 0) -> Experiment:
        module, _, attribute = self.experiments[id][1].partition(":")
        found = getattr(import_module(module), attribute)(seed)
        if not isinstance(found, Experiment):
            raise InputError(f"casebook {self.name}: {self.experiments[id][1]} returns no Experiment")
        return found


def casebooks() -> list[Casebook]:
    """Every installed casebook."""
    from importlib.metadata import entry_points

    found = []
    for entry in sorted(entry_points(group="theorycheck.casebooks"), key=lambda entry: entry.name):
        try:
            book = entry.load()
        except (ImportError, AttributeError) as error:
            raise InputError(f"casebook {entry.name} cannot be loaded: {error}") from None
        if not isinstance(book, Casebook):
            raise InputError(f"casebook {entry.name}: {entry.value} is no Casebook")
        found.append(book)
    return found


def find(id: str, also: Sequence[str] = ()) -> Finding:
    """The bundled result with this id. `also` has other words that a slip of the hand may have meant."""
    books = casebooks()
    match [book for book in books if id in book.results]:
        case [book]:
            return book.finding(id)
        case [first, second, *_]:
            raise InputError(f"the casebooks {first.name} and {second.name} both have a result {id!r}: rename one")
    nearest = difflib.get_close_matches(id.lower(), [*(name for book in books for name in book.results), *also], 1, 0.5)
    advice = f"did you mean {nearest[0]}?" if nearest else "`theorycheck list` names the results"
    raise InputError(f"there is no result or command {id!r}: {advice}")
