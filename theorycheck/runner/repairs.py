"""What is true instead of a refuted claim: a missing assumption, the best range or constant, or a usual slip undone."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import chain, combinations, islice

from theorycheck.errors import InputError
from theorycheck.language.claim import Claim
from theorycheck.logic import terms as T
from theorycheck.logic.terms import Term, make
from theorycheck.logic.types import MATRIX, REAL, IllTyped
from theorycheck.runner.cases import Case, whole
from theorycheck.runner.constants import Quest
from theorycheck.runner.result import Result
from theorycheck.verdicts import FAILED

_LOOSER = {"lt": "le", "gt": "ge"}
_FLIPPED = {"le": "ge", "ge": "le", "lt": "ge", "gt": "le"}
_SWAPPED = {"add": "sub", "sub": "add", "min": "max", "max": "min", "minimum": "maximum", "maximum": "minimum"}
_SIGNS = {"le": "<=", "lt": "<", "ge": ">=", "gt": ">", "eq": "=="}
Change = tuple[str, Claim]


def repaired(claim: Claim, broken: Case, cases: Sequence[Case]) -> Result | None:
    """The first nearby statement that survives a search and is proved."""
    claim = replace(claim.with_real_names() if claim.let is None else claim, id=f"{claim.id}.repair", proof="")
    links, k = [case.statement.conclusion for case in cases], cases.index(broken)
    relations = list(_relations(links[k])) if broken.finds.refuted else []
    strict = links[k].op in _LOOSER
    assumed = (
        (f"assuming {', '.join(more)}", replace(claim, assume=[*claim.assume, *more])) for more in _missing(claim)
    )
    trial = _Trial(broken)
    return (
        trial.first(chain(_changed(claim, links, k, relations[:strict]), assumed))
        or (trial.first(_best(claim, links, k)) if relations else None)
        or trial.first(_changed(claim, links, k, relations[strict:]))
    )


class _Trial:
    """Each counterexample rules out later changes without a search."""

    def __init__(self, broken: Case) -> None:
        self.known, self.proofs = [broken.finds.refuted or broken.finds.undefined], 3

    def first(self, changes: Iterator[Change]) -> Result | None:
        searches = 3
        for words, candidate in changes:
            try:
                links = [Case(candidate, link, 0, 1) for link in candidate.statement.links]
            except InputError:
                continue
            if any(case.hunt.examine(w, likely=True) in FAILED for case in links for w in self.known if w):
                continue
            for case in links:
                case.hasten(briefly=True)
                if not case.hastened:
                    case.glance()
            searches -= 1
            self.known += [case.finds.refuted or case.finds.undefined for case in links]
            if all(case.finds.instance and not case.finds.refuted and not case.undefined for case in links):
                self.proofs -= 1
                for case in links:
                    case.prove_briefly()
                if (result := whole(candidate, [case.result() for case in links])).verdict == "proved":
                    return replace(result, title=words)
            if not searches or self.proofs <= 0:
                break
        return None


def _shown(links: Sequence[Term], k: int, new: Term) -> str | None:
    """The chain with this for link k. Its neighbours change with it, so that it still meets and runs one way."""
    if len(links) == 1:
        return str(new)
    signs = [link.op for link in (*links[:k], new, *links[k + 1 :])]
    if not {*signs} <= _SIGNS.keys() or {"l", "g"} <= {sign[0] for sign in signs}:
        return None
    members = [*(link.args[0] for link in links[:k]), *new.args, *(link.args[1] for link in links[k + 1 :])]
    texts = [f"({member})" if member.op == "if" else str(member) for member in members]
    return texts[0] + "".join(f" {_SIGNS[sign]} {text}" for sign, text in zip(signs, texts[1:], strict=True))


def _changed(claim: Claim, links: Sequence[Term], k: int, relations: Sequence[tuple[str, Term]]) -> Iterator[Change]:
    return ((words, replace(claim, show=show)) for words, new in relations if (show := _shown(links, k, new)))


def _best(claim: Claim, links: Sequence[Term], k: int) -> Iterator[Change]:
    """The widest range of one parameter in which the claim holds, and then the best value of one constant."""
    scale = T.fresh("C", REAL, *(T.var(name) for name in claim.statement.scope.names), *links)
    for name, sign, bound in islice(_bounds(claim), 2):
        narrowed = [*claim.assume, str(make(sign, name, scale * bound))]
        value = _value(replace(claim, assume=narrowed), scale, "greatest" if sign == "le" else "least")
        if value is not None and _has_room(claim, make(sign[0] + "t", name, end := _times(value, bound))):
            line = str(make(sign, name, end))
            yield f"assuming {line}", replace(claim, assume=[*claim.assume, line])
    if links[k].op in _FLIPPED and (chosen := _scalable(links[k])):
        part, helps = chosen
        link = make(_LOOSER.get(links[k].op, links[k].op), *links[k].args)
        # The best constant may be short where its ratio to the written one is not.
        number, rest = _literal(part) or (Fraction(1), part)
        unit = rest if number > 0 else -rest
        if show := _shown(links, k, _with(link, part, scale * unit)):
            value = _value(replace(claim, show=show), scale, "least" if helps else "greatest", abs(number))
            if value is not None and (show := _shown(links, k, _with(link, part, new := _times(value, unit)))):
                yield f"with {new} for {part}, the best constant", replace(claim, show=show)


def _value(claim: Claim, scale: Term, sense: str, size: Fraction = Fraction(1)) -> Term | None:
    """The best factor, if it is short, and positive beside this size. Any other would change a sign."""
    with suppress(InputError):
        quest = Quest(replace(claim, find=f"{sense} {scale}"), 0)
        for values in islice(quest.guesses.tight(wide=False), 1):
            short = sum(map(str.isdigit, values[str(scale)])) <= 4
            if short and (quest.guesses.estimate or 0) > min(size, Fraction(1)) / 1000:
                return T.unfold(quest.claim.at(values).statement.scope.names[str(scale)])
    return None


def _has_room(claim: Claim, inside: Term) -> bool:
    """A range that has shrunk to one point is no repair."""
    narrowed = replace(claim, assume=[*claim.assume, str(inside)], show="true")
    (case := Case(narrowed, narrowed.statement, 0, 1)).glance()
    return case.finds.instance is not None


def _bounds(claim: Claim) -> Iterator[tuple[Term, str, Term]]:
    """Each real with a positive-looking bound from the assumptions, the upper bounds first."""
    reals = {v.term for v in claim.statement.variables if v.term.type == REAL}
    parts = [part for premise in claim.statement.premises for part in T.conjuncts(T.unfold(premise))]
    ordered = [part.args[:: 1 if part.op[0] == "l" else -1] for part in parts if part.op in _FLIPPED]
    for sign, pairs in (("le", ordered), ("ge", [pair[::-1] for pair in ordered])):
        for name, bound in reversed(pairs):
            positive = (T.rational(bound) or 0) > 0 or (bound.free and bound.op not in ("var", "neg"))
            if name in reals and name not in bound.free and positive:
                yield name, sign, bound


def _summands(t: Term, sign: int) -> Iterator[tuple[Term, int]]:
    if t.op in ("add", "sub", "neg"):
        for k, part in enumerate(t.args):
            yield from _summands(part, -sign if t.op == "neg" or (t.op == "sub" and k) else sign)
    elif t != T.ZERO:
        yield t, sign


def _literal(t: Term) -> tuple[Fraction, Term] | None:
    """A product or quotient as its first written number, and the same with 1 for that number."""
    if (q := T.rational(t)) is not None:
        return q, T.ONE
    for k, part in enumerate(t.args if t.op in ("mul", "div") else ()):
        if found := _literal(part):
            q, rest = found
            other = t.args[1 - k]
            plain = (
                other if rest == T.ONE and (t.op == "mul" or k) else T.rebuild(t, [other, rest] if k else [rest, other])
            )
            return (1 / q if t.op == "div" and k else q), plain
    return None


def _scalable(link: Term) -> tuple[Term, bool] | None:
    """The last term of the right side with a number in front, or else that side. And whether more of it helps."""
    sign = 1 if link.op[0] == "l" else -1
    right, left = ([*_summands(side, s)] for side, s in ((link.args[1], sign), (link.args[0], -sign)))
    numbered = [(part, s) for part, s in [*left, *right] if _literal(part) and (part.free or len(right) == 1)]
    numbered = numbered or [(part, s) for part, s in right if _literal(part)]
    part, s = numbered[-1] if numbered else (link.args[1], sign) if right else (None, 0)
    return None if part is None else (part, s > 0)


def _with(link: Term, part: Term, new: Term) -> Term:
    """In the last side that has it as a term."""

    def put(t: Term) -> Term:
        return new if t == part else T.rebuild(t, [*map(put, t.args)]) if t.op in ("add", "sub", "neg") else t

    left, right = link.args
    return make(link.op, *((left, put(right)) if put(right) != right else (put(left), right)))


def _times(factor: Term, t: Term) -> Term:
    q, (own, rest) = T.rational(factor), _literal(t) or (Fraction(1), t)
    if q is None:
        return factor if t == T.ONE else factor * t
    q *= own
    if rest.op == "div" and rest.args[0] == T.ONE:
        return q.numerator / (rest.args[1] if q.denominator == 1 else q.denominator * rest.args[1])
    return T.num(q) if rest == T.ONE else rest if q == 1 else rest / q.denominator if q.numerator == 1 else q * rest


def _missing(claim: Claim) -> Iterator[list[str]]:
    variables = claim.statement.variables
    for relation in (">=", ">"):
        signs = [f"{v.name} {relation} 0" for v in variables if v.value.type.scalar and v.sort != "size"]
        signs += [f"{v.name}[i] {relation} 0" for v in variables if v.kind.removeprefix("random ").startswith("real[")]
        yield from ([sign] for sign in signs)
        yield from [signs] * (len(signs) > 1)
    nonzero = [f"norm({v.name}) > 0" for v in variables if v.term.type.vector]
    yield from [nonzero] * bool(nonzero)
    yield from ([f"psd({v.name})"] for v in variables if v.sort == "symmetric" and not v.length)
    yield from ([f"transpose({v.name}) == {v.name}"] for v in variables if v.kind == str(MATRIX))
    yield from ([f"convex({v.name})"] for v in variables if v.kind in ("function", "vector -> real"))
    yield from ([f"convex({v.name})", f"closed({v.name})"] for v in variables if v.sort == "set")
    yield from ([f"independent({v.name})"] for v in variables if v.random and v.length)
    plain = [v.name for v in variables if v.random and v.value.type.linear]
    yield from ([f"independent({a}, {b})"] for a, b in combinations(plain[:3], 2))


def _relations(t: Term) -> Iterator[tuple[str, Term]]:
    if t.op not in (*_FLIPPED, "eq"):
        return
    left, right = t.args
    if t.op in _LOOSER:
        yield "with equality allowed", make(_LOOSER[t.op], left, right)
    if t.op in _FLIPPED:
        yield "the other way round", make(_FLIPPED[t.op], left, right)
    for words, new in (("2", 2 * right), ("1/2", right / 2), ("-1", -right), ("4", 4 * right), ("1/4", right / 4)):
        if words != "-1" or t.op == "eq" or right.op not in ("add", "sub"):  # nobody negates all of a bound by a slip
            yield f"with a factor {words} on the right", make(t.op, left, new)
    for s in [s for s in T.subterms(t) if not s.loose and s.type.linear][:60]:
        with suppress(IllTyped):
            swaps = [make(_SWAPPED[s.op], *s.args)] if s.op in _SWAPPED else [s.args[0]] if s.op == "neg" else []
            swaps += [s**2] if s.op in ("norm", "abs") or (s.op == "var" and s.type.scalar) else []
            yield from ((f"with {new} for {s}", T.replace(t, {s: new})) for new in swaps)
    if t.op == "eq" and left.type.scalar:
        yield from (("as an inequality", make(op, left, right)) for op in ("le", "ge"))
