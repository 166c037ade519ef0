"""A goal that follows from some facts by algebra: the facts, and then how they are put together."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from theorycheck.kernel.proof import polynomial as P
from theorycheck.kernel.proof.arithmetic import scalar_relation
from theorycheck.kernel.proof.ring import normal, poly
from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.terms import Term
from theorycheck.logic.types import REAL, RELATIONS
from theorycheck.provers.core.tactics import closed_subterms, mentions, pushed, slack
from theorycheck.provers.narration.citations import point_of, reason_for, textbook
from theorycheck.provers.narration.grounds import Fact, Grounds, is_side, is_sign
from theorycheck.provers.narration.lines import SHORT, Telling, called, listed
from theorycheck.provers.narration.signs import POSITIVE, Remainder, Signs
from theorycheck.provers.narration.tidying import balanced, collected, is_symbol, length, simplest
from theorycheck.provers.narration.weights import MAX_FACTS, Sum, as_a_sum, certified

MAX_SUMMANDS = 200  # a longer certificate is no weighted sum that a reader could follow
LONG = 70  # the size of a formula that is too long to read
# The simplest forms of the facts come first, and at last signs may be added up too.
_READINGS = ((True, True, False), (True, False, False), (False, False, False), (False, False, True))
_DEFINING = ("the definition", "a definition")


def _substitution(fact: Fact) -> tuple[Term, Term] | None:
    """An equation between vectors or matrices, or one that gives a number, solved for its longest lone term."""
    if fact.formula.op != "eq" or (fact.formula.args[0].type.scalar and all(side.free for side in fact.formula.args)):
        return None
    p, solved = poly(slack(fact.formula)), []
    for m, c in p.items():
        if len(m) == 1 and m[0][1] == 1:
            atom = P.ATOMS[m[0][0]]
            rest = P.to_term(P.scale(P.subtract(p, {m: c}), -1 / c), atom.type)
            solved += [(atom, rest)] * (not mentions(rest, atom) and atom.op not in ("norm", "sqrt", "abs"))
    return max(solved, key=lambda pair: pair[0].size, default=None)


def _elimination(fact: Fact) -> tuple[Term, Term] | None:
    """An equation between parameters, such as a² = b² − b, solved for a power of a name that it has only once."""
    if fact.formula.op != "eq" or not fact.formula.args[0].type.scalar:
        return None
    p = poly(slack(fact.formula))
    for m, c in p.items() if all(map(is_symbol, P.atoms(p))) else ():
        rest = P.scale(P.subtract(p, {m: c}), -1 / c)
        if len(m) == 1 and P.ATOMS[m[0][0]] not in P.atoms(rest):
            return P.to_term({m: P.rational(1)}, REAL), P.to_term(rest, REAL)
    return None


def _solved(fact: Fact) -> tuple[Term, Term] | None:
    return _substitution(fact) or _elimination(fact)


def _is_squared_distance(t: Term) -> bool:
    return t.op == "pow" and t.args[0].op == "norm" and len(poly(t.args[0].args[0])) > 1


def _put_in(formula: Term, pairs: Sequence[tuple[Term, Term]]) -> Term:
    for old, new in pairs:
        formula = T.rebuild(formula, (T.replace(normal(side), {old: new}) for side in formula.args))
    return formula


class Combination:
    """`known` are the relations that earlier lines have shown, and `standing` those that are assumed."""

    def __init__(
        self, telling: Telling, grounds: Grounds, known: Sequence[Fact], standing: Sequence[Term], alone: bool = False
    ) -> None:
        self.alone = alone  # whether what is known is all that may be cited
        self.telling, self.grounds, self.known = telling, grounds, known
        self.goal, self.standing = pushed(grounds.theorem.formula), standing
        self.used: list[Fact] = []

    def _facts(self, strongest: bool) -> list[Fact]:
        found = [*self.known, *(() if self.alone else self.grounds.facts(strongest))]
        return list({normal(fact.formula): fact for fact in reversed(found)}.values())[::-1]

    def _readings(self) -> Iterator[list[Fact]]:
        tried = []
        for weakest, above, strongest in _READINGS:
            found = [textbook(f, weakest, above) for f in self._facts(strongest)]
            found = [fact for fact in found if not is_side(fact.formula) or (strongest and is_sign(fact.formula))]
            found = [fact for fact in found if fact.formula.op in RELATIONS and fact.formula.op != "ne"]
            if found not in tried:
                tried.append(found)
                yield found

    def tell(self, role: str, lead: str = "") -> str:
        """Returns the idea."""
        idea = self.weighted(role, lead)
        return self._unweighted(role, lead) if idea is None else idea

    def weighted(self, role: str, lead: str = "") -> str | None:
        """None, with nothing said, unless the goal is a plain sum of what is known."""
        if (
            scalar_relation(self.goal)
            and sum(len(step.arguments[1]) for step in self.grounds.by("arith")) <= MAX_SUMMANDS
        ):
            plain = [fact.formula for fact in self._facts(True) if is_sign(fact.formula)]
            signs = Signs([*self.standing, *self.grounds.signs, *plain])
            counts = [(normal(a), normal(b)) for a, b in (s.formula.args[1].args for s in self.grounds.citing("count"))]
            for attempt, solve in ((as_a_sum, _substitution), (None, _substitution), (as_a_sum, _solved)):
                for found in self._readings() if solve != _solved or any(map(_elimination, self._facts(True))) else ():
                    moved = [fact for fact in found if solve(fact)]
                    pairs = [*filter(None, map(solve, moved)), *counts]
                    given = [fact for fact in found if scalar_relation(fact.formula) and fact not in moved]
                    goal, relations = _put_in(self.goal, pairs), [_put_in(fact.formula, pairs) for fact in given]
                    totals = certified(goal, relations, self.grounds.by("arith"), signs)
                    if total := attempt(goal, relations, signs) if attempt else next(totals, None):
                        return self._weighted(given, moved, total, role, lead)
        return None

    def _state(self, fact: Fact) -> str:
        """How to cite it, after a line of its own if it is new."""
        telling, formula = self.telling, fact.formula
        if formula.op == "eq" and len(set(telling.shown(formula).args)) == 1:
            return ""
        self.used.append(fact)
        if normal(formula) in telling.stated or (not fact.name and telling.length(formula) <= 2 * SHORT):
            return telling.cited(formula)
        where = fact.name and point_of(fact, telling)
        hint = f"{f'at {where}, ' * bool(where)}use {called(fact.words) if fact.name else 'an assumption'}"
        return telling.say(formula, reason_for(fact, telling), "fact", *fact.source.formula.free, hint=hint)

    def _matters(self, equation: Fact, given: Sequence[Fact]) -> bool:
        old = (_solved(equation) or (T.ZERO,))[0]
        return any(mentions(normal(t), old) for t in (self.goal, *(fact.formula for fact in given)))

    def _directly(self, fact: Fact, role: str, lead: str) -> str:
        """The goal is an instance of a textbook fact."""
        conditions = listed([self.telling.cited(known.formula) for known in self.known if not self.alone])
        reason = reason_for(fact, self.telling) + f"; this applies by {conditions}" * bool(conditions)
        self.used.append(fact)
        self.telling.say(self.goal, reason, role, *fact.source.formula.free, lead=lead)
        return self._idea()

    def _weighted(self, given: list[Fact], moved: list[Fact], total: Sum, role: str, lead: str) -> str:
        telling, taken = self.telling, [given[k] for k in total.weights]
        if len(taken) == 1 and taken[0].name and normal(taken[0].formula) == normal(self.goal):
            return self._directly(taken[0], role, lead)
        moved = [fact for fact in moved if self._matters(fact, taken)]
        if not taken and not moved:
            return self._alone(total.remainder, role, lead)
        cited = {k: self._state(given[k]) for k in total.weights}
        equations = [line for k, line in cited.items() if line and given[k].formula.op == "eq"]
        equations += filter(None, map(self._state, moved))
        added = {cited[k]: weight for k, weight in total.weights.items() if given[k].formula.op != "eq"}
        several, (extra, dropped) = len(added) > 1, self._left_over(total)
        reason = _recipe({line: telling.quoted(weight) for line, weight in (added | extra).items()}, equations)
        terms = [*total.weights.values(), total.remainder.term, *(fact.formula for fact in self.used)]
        if several and not equations and not extra and any(map(_is_squared_distance, closed_subterms(self.goal))):
            both = _sum_of(taken, [*total.weights.values()])
            if length(shown := telling.shown(both, False)) <= 1.5 * LONG:
                hint = "weigh the lines above so that what the claim does not mention cancels"
                added_up = telling.say(both, reason, "step", *terms, hint=hint, text=str(shown))
                reason = f"expand the squares in the claim, and compare with {added_up}"
        telling.say(self.goal, reason + dropped, role, *terms, lead=lead)
        ending = ", and only squares are left" * total.remainder.squares
        return self._idea(f": add these up with the right weights{ending}" * several)

    def _left_over(self, total: Sum) -> tuple[dict[str, Term], str]:
        """What the weighted sum leaves: a line of its own, with its weight, or else a remark."""
        telling, remainder = self.telling, total.remainder
        if remainder.term == T.ZERO or not (remainder.sides or remainder.term.free):
            return {}, ""
        if not remainder.squares and len(total.rest) > 1:
            strict = remainder.sign == POSITIVE and self.goal.op in ("lt", "gt")
            rest = balanced("gt" if strict else "ge", total.rest)
            if remainder.sides or (T.ZERO not in rest.args and telling.length(rest) <= LONG):
                hint = "find what the next line still needs, and prove it"
                return {telling.say(rest, self._plain(remainder), hint=hint): T.ONE}, ""
        if telling.length(remainder.term) > LONG:
            return {}, f"; what is left over is {'a sum of squares' if remainder.squares else 'not negative'}"
        return {}, f"; what is left over is {telling.quoted(remainder.term, False)}, which is not negative"

    def _plain(self, remainder: Remainder) -> str:
        gap = self.telling.quoted(remainder.term, False)
        if remainder.sides:
            sides = self.telling.quoted(T.le(*remainder.sides))
            return f"without fractions it says {sides}; square both sides: the squares differ by {gap}"
        return f"the sides differ by {gap}, which is {'positive' if remainder.sign == POSITIVE else 'not negative'}"

    def _alone(self, remainder: Remainder, role: str, lead: str) -> str:
        """With no facts, the difference of the sides shows its own sign."""
        telling, difference = self.telling, slack(self.goal)
        sign = "a square is never negative" if remainder.squares else "each factor has a known sign here"
        left, right = telling.shown(difference), telling.shown(remainder.term, False)
        if not self.goal.free:
            reason, idea = "work out both sides", "Work out both sides."
        elif remainder.term == T.ZERO:
            reason, idea = "expand both sides: they agree", "Expand both sides, and they agree."
        elif remainder.sides:
            reason, idea = self._plain(remainder), "Square both sides."
        elif left == right or normal(self.goal) in telling.signed:
            reason, idea = sign, "Look at the sign of each factor."
        elif lead or not remainder.term.free:
            reason, idea = self._plain(remainder), "Subtract one side from the other."
        else:
            how = "complete the square" if remainder.squares else "collect the terms, and factor"
            identity = T.eq(difference, remainder.term)
            line = telling.say(identity, f"{how}; to check it, multiply out", hint=how, text=f"{left} == {right}")
            form = (
                ("as a sum of squares" if right.op == "add" else "as a square")
                if remainder.squares
                else "as a product whose sign is plain"
            )
            reason, idea = f"by {line}, since {sign}", f"Write the difference of the two sides {form}."
        telling.say(self.goal, reason, role, remainder.term, lead=lead)
        return idea * (role == "goal")

    def _unweighted(self, role: str, lead: str) -> str:
        """The facts alone, where no natural weights were found."""
        telling, grounds = self.telling, self.grounds
        found = [textbook(fact, False) for fact in self._facts(True)]
        if same := next((f for f in found if f.name and normal(f.formula) == normal(self.goal)), None):
            return self._directly(same, role, lead)
        signs = [telling.quoted(fact.formula) for fact in found if not fact.name and is_side(fact.formula)]
        cited = self._cite([fact for fact in found if not is_side(fact.formula) or (fact.name and is_sign(self.goal))])
        if self.goal == T.FALSE:
            reason = f"{listed(cited + signs) or 'the assumptions'} cannot all hold"
            telling.say(None, reason, role, lead="This is a contradiction.")
            return ""
        algebra = "algebra that a computer has decided" if grounds.by("oracle") else "algebra"
        idea = self._idea()
        if any(normal(self.goal) in map(normal, (ball.formula, *ball.formula.args)) for ball in grounds.by("ball")):
            reason = "evaluate it" + " on small pieces of the range" * bool(self.goal.free) + ", with error bounds"
            idea = "Evaluate both sides, with rigorous error bounds."
        elif not cited:
            reason = "expand both sides" if self.goal.op == "eq" else f"by {algebra}"
        elif any(map(_has_squares, grounds.by("arith"))):
            reason = f"add suitable multiples of {listed(cited)}, and complete the squares"
        else:
            reason = f"{'by' if len(cited) == 1 else 'combine'} {listed(cited)}"
            reason += f"; the rest is {algebra}" * bool(grounds.by("oracle"))
        telling.say(self.goal, reason, role, *(fact.formula for fact in self.used), lead=lead)
        return idea

    def _cite(self, found: list[Fact]) -> list[str]:
        """A short relation gets a line. A definition, or a fact with cases, is only named."""
        telling = self.telling
        lines = [f for f in found if f in self.known or f.formula.op in RELATIONS]
        lines = [f for f in lines if not f.words.startswith(_DEFINING) and telling.length(f.formula) <= LONG]
        cited = list(filter(None, map(self._state, lines[:MAX_FACTS])))
        rest = [fact for fact in found if fact.name and fact.words not in {used.words for used in self.used}]
        self.used += rest
        cited += list(dict.fromkeys(called(fact.words) for fact in rest))[:3]
        for step in self.grounds.by("deriv", "gradient"):
            derivative, value = (step.formula.args[1] if step.formula.op == "implies" else step.formula).args[1].args
            equation = T.eq(derivative, simplest(poly(value)) if value.type == REAL else normal(value))
            if normal(equation) != normal(self.goal):
                known = telling.stated.get(normal(equation))
                cited.append(known or telling.say(equation, "differentiate", hint="differentiate"))
        return list(dict.fromkeys(cited))

    def _idea(self, how: str = "") -> str:
        cited = [fact for fact in self.used if fact.name]
        names = list(dict.fromkeys(called(f.words) for f in [f for f in cited if f.formula.op != "eq"] or cited))
        names = sorted(names[:3], key=lambda name: name.startswith("the fact"))  # a sentence reads best at the end
        assumed = ["the assumptions"] * any(fact.source.rule == "assume" for fact in self.used)
        return f"Use {listed(assumed + names)}{how}." if assumed or names else ""


def _recipe(weights: dict[str, str], equations: Sequence[str]) -> str:
    lines, factors, put = listed([*weights]), [*weights.values()], listed(equations)
    if not weights:
        return f"put in {put}, and simplify" if put else "simplify"
    if factors == ["`1`"]:
        return f"put {put} into {lines}, and rearrange" if put else f"rearrange {lines}"
    if len(factors) == 1:
        done = f"multiply {lines} by {factors[0]}"
    else:
        done = f"add {lines}" + f" with weights {listed(factors)}" * (set(factors) != {"`1`"})
    return done + f", and put in {put}" * bool(put)


def _sum_of(facts: Sequence[Fact], weights: Sequence[Term]) -> Term:
    """With its inner products on the right."""
    p = P.add(*(poly(weight * slack(fact.formula)) for fact, weight in zip(facts, weights, strict=True)))
    products = {m: c for m, c in p.items() if any(P.ATOMS[key].op == "dot" for key, _ in m)}
    return T.le(collected(P.subtract(products, p)), collected(products))


def _has_squares(combination: Theorem) -> bool:
    relations, summands = combination.arguments
    products = (r.args[0] for r in relations if r.op == "ge" and r.args[0].op == "dot")
    lengths = any(a.args[0] == a.args[1] and a.args[0].op == "add" for a in products)
    return lengths or any(multiplier.free and not numbers for _, numbers, multiplier in summands)
