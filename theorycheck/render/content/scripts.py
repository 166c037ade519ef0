"""A written proof as numbered moves, with its goals followed from line to line."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from theorycheck.kernel import meaning
from theorycheck.kernel.proof import facts
from theorycheck.language.scope import Scope
from theorycheck.logic import terms as T
from theorycheck.logic.terms import Term
from theorycheck.logic.types import INTEGER, OUTCOME, IllTyped, fits
from theorycheck.provers.narration.grounds import is_side
from theorycheck.provers.narration.lines import called
from theorycheck.provers.written.script import MOVES, commas
from theorycheck.render.content.derivations import Derivation, Frame, Lemma, Line, declaring, first_block
from theorycheck.render.content.goals import applied, as_random, bound, enter, in_names_of, instance_of, is_condition
from theorycheck.render.content.numbers import Numbers
from theorycheck.render.content.statements import LONG_LINE, Subject, asserted, formula, math, parsed, subject
from theorycheck.render.document import Code, Inline, Link, Math, Text, listed
from theorycheck.render.typeset import boxes
from theorycheck.render.typeset.layout import layout, member

_SILENT = ("norm", "reciprocal", "near_everywhere", "near_both", "near_each", "near_positive")  # facts that go unsaid


def derive(
    about: Subject,
    lines: Sequence[Line],
    anchor: str,
    cite: Callable[[Lemma], Link],
    numbers: Numbers | None = None,
    verdict: str = "proved",
) -> Derivation:
    kind = Script if lines and "label" in lines[0] else Derivation
    return kind(about, lines, anchor, cite, numbers, verdict)


class Script(Derivation):
    def read(self, frame: Frame, lines: list[Line]) -> None:
        statement, labels = self.about.statement, frame.labels
        labels |= {"assumptions": ["the assumptions"], "hypothesis": ["the induction hypothesis"]}
        labels |= {r.sequence.data: ["the recursion for ", math(r.sequence)] for r in statement.recursions}
        for k, (label, premise) in enumerate(zip(self.about.labels, statement.premises, strict=True), 1):
            labels |= dict.fromkeys((f"h{k}", label), (f"({label})",) if label else (math(premise),))
            frame.terms |= dict.fromkeys((f"h{k}", label), premise)
        self.by_cases = any(line.get("move") == "case" and not line["depth"] for line in lines)
        self.block(frame, lines)

    def in_the_end(self, frame: Frame) -> Text:
        return ["the cases cover everything"] if self.by_cases else self.before(frame)

    def block(self, frame: Frame, lines: list[Line]) -> None:
        while lines:
            line, inner = first_block(lines)
            word = line["text"].partition(" ")[0]
            move = line.get("move") or (word if word in MOVES else "have")
            body = line["text"] if move == "have" else line["text"].removeprefix(move).strip()
            self.lemmas(frame, line, body if move == "use" else "")
            getattr(self, f"_{move}")(frame, line, body, inner)

    def lemmas(self, frame: Frame, line: Line, use: str) -> None:
        for name, told in line.get("lemmas", {}).items():
            if "let" not in told:  # saved without its statement
                continue
            about, numbers = subject(told), frame.numbers
            if numbers is not None:
                given = self.substitution(frame, use)
                terms = {v.term: given.get(v.name) or frame.scope.find(v.name) for v in about.statement.variables}
                values = {v: numbers.value(t) for v, t in terms.items() if t is not None}
                numbers = Numbers(
                    {v: x for v, x in values.items() if x is not None}, numbers.dimension, about.statement
                )
            frame.labels[name] = [self.cite(Lemma(name, told["title"], about, told["lines"], numbers))]

    def substitution(self, frame: Frame, use: str) -> dict[str, Term]:
        pairs = (pair.partition("=") for pair in commas(use.partition(" with ")[2]))
        return {name.strip(): t for name, _, text in pairs if (t := parsed(text, frame.scope)) is not None}

    def why(self, frame: Frame, line: Line, otherwise: Text) -> Text:
        cited: list[Text] = []
        for name, arguments in line.get("by") or ():
            fact = facts.table().get(name)
            known = [name] if fact is None else [] if name in _SILENT else [called(fact.words)]
            if fact and line["reason"] and known != [fact.words]:  # a sentence, which the reason has put better
                known = []
            source = frame.last if name == "above" else frame.labels.get(name, known)
            values = [[formula(a, frame.scope)] for a in arguments]
            shown = (
                values and not any("fn(" in a for a in arguments) and not (line["reason"] or (fact and source == known))
            )
            if source and (mention := [*source, *([" at ", *_arguments(values)] if shown else ())]) not in cited:
                cited.append(mention)
        grounds = ["by ", *listed(cited)] if cited else []
        words = self.prose(line["reason"], frame.scope) if line["reason"] else []
        return [*words, " — ", *grounds] if words and grounds else words or grounds or otherwise

    def _have(self, frame: Frame, line: Line, body: str, inner: list[Line]) -> None:
        term = parsed(body, frame.scope)
        why = self.why(frame, line, () if inner else self.before(frame))
        if term is not None and not line["reason"] and not inner and is_condition(term):
            frame.labels[line["label"]] = frame.last = ()
            return
        if inner or term is None or not frame.last or term != self.steps[-1].term:  # else it only repeats a line
            self.add(frame, [Code(body)] if term is None else asserted(term), why, term)
        if inner:
            below = frame.nested(term)
            words, values = ([], []) if inner[0]["text"].startswith(("fix ", "induction ")) else enter(below, None)
            if words:
                self.add(below, _sentence(listed(words)), more=values)
                below.last = ()
            self.block(below, inner)
        frame.labels[line["label"]] = frame.last
        frame.terms |= dict.fromkeys((line["label"], "above"), term) if term is not None else {}

    def _obtain(self, frame: Frame, line: Line, body: str, inner: list[Line]) -> None:
        if found := re.fullmatch(r"(.+) from (\S+)", body) if " with " not in body else None:
            self.opened(frame, line, *found.groups())
            return
        declarations, _, rest = body.partition(" with ")
        label = re.match(r"([^\W\d]\w*):\s+", rest)
        outside, scope = frame.scope, declaring(frame.scope, declarations.split(";"))
        names = [name.strip() for part in declarations.split(";") for name in part.partition(":")[0].split(",")]
        variables = [scope.names[name] for name in names if name in scope.names]
        term = goal = parsed(rest[label.end() :] if label else rest, scope)
        for variable in reversed(variables):
            goal = goal if goal is None else T.exists(variable, goal)
        why = self.why(frame, line, () if inner else self.before(frame))
        numbers, values = frame.numbers, []
        taken = next((commas(s["text"][5:]) for s in inner if s["text"].startswith("take ")), [])
        for k, variable in enumerate(variables if frame.numbers else ()):
            assert frame.numbers is not None
            chosen = parsed(taken[k], outside) if k < len(taken) else None
            there = frame.numbers.given(variable, None if chosen is None else frame.numbers.value(chosen))
            frame.numbers = there if chosen is not None else next(there.choices(variable, term or T.FALSE), there)
            values += frame.numbers.assigned(variable)
        spans = listed([[Math(member(layout(v), v.type))] for v in variables])
        says = ["Choose ", *spans, " such that ", Code(rest) if term is None else math(term)]
        self.add(frame, says, why, term, values, role="")
        if inner:
            self.block(replace(frame.nested(goal), numbers=numbers), inner)
        frame.scope, frame.labels[label[1] if label else ""] = scope, frame.last
        frame.terms |= dict.fromkeys((label[1] if label else "", "above"), term) if term is not None else {}
        frame.suppose(term, possible=True)

    def opened(self, frame: Frame, line: Line, declarations: str, source: str) -> None:
        """Names for what a line or a lemma says to exist."""
        lemma = line.get("lemmas", {}).get(source, {})
        term = self.instance(frame, lemma, {}) if "let" in lemma else frame.terms.get(source)
        origin = frame.last if source == "above" else frame.labels.get(source, [source])
        frame.scope = declaring(frame.scope, declarations.split(";"))
        names = [name.strip() for part in declarations.split(";") for name in part.partition(":")[0].split(",")]
        variables, values = [v for name in names if (v := frame.scope.names.get(name)) is not None], list[Text]()
        for variable in variables:
            term = term and instance_of(term, variable)
            if frame.numbers:
                there = frame.numbers.given(variable, None)
                frame.numbers = next(there.choices(variable, term or T.FALSE), there)
                values += frame.numbers.assigned(variable)
        spans = listed([[math(v) if v.type.domain else Math(member(layout(v), v.type))] for v in variables])
        short = term is not None and boxes.width(layout(term)) < LONG_LINE
        says = [
            "Choose ",
            *spans,
            *([" such that ", math(term)] if term is not None and short else [" as in ", *origin]),
        ]
        why = self.why(frame, line, ())
        self.add(
            frame, says, [*why, *(["; " * bool(why) + "there is one by ", *origin] * short)], term, values, role=""
        )
        frame.labels[source] = frame.last
        frame.terms |= dict.fromkeys((source, "above"), term) if term is not None else {}
        frame.suppose(term, possible=True)

    def instance(self, frame: Frame, lemma: Line, given: dict[str, Term]) -> Term | None:
        """A lemma's conclusion, in the names of this proof."""
        statement = subject(lemma).statement
        values = {v.term: given.get(v.name) or frame.scope.find(v.name) for v in statement.variables}
        with suppress(IllTyped):
            known = {v: as_random(x) if v.type.domain == OUTCOME else x for v, x in values.items() if x is not None}
            return applied(T.substitute(in_names_of(statement.conclusion, frame.scope), known))
        return None

    def _use(self, frame: Frame, line: Line, body: str, _: list[Line]) -> None:
        name, given = body.partition(" with ")[0], self.substitution(frame, body)
        told = line.get("lemmas", {}).get(name, {})
        term = self.instance(frame, told, given) if "let" in told else None
        at = [[formula(key, Scope()), " = ", math(t)] for key, t in given.items() if t.op != "lambda"]
        source = [*frame.labels.get(name, [name]), *([" with ", *listed(at)] if at else ())]
        why = self.why(frame, line, ())
        says = [Code(told.get("show", name))] if term is None else asserted(term)
        if term is not None and not at and boxes.width(layout(term)) > 2 * LONG_LINE:  # the lemma itself is shown later
            self.add(frame, [*source, " applies."], why, term, role="")
        else:
            self.add(frame, says, [*why, "; this is " if why else "this is ", *source], term, role="fact")
        frame.labels[name] = frame.last
        frame.terms |= dict.fromkeys((name, "above"), term) if term is not None else {}

    def _let(self, frame: Frame, line: Line, body: str, _: list[Line]) -> None:
        self.define(frame, body, self.why(frame, line, ()), frame.scope)

    def _take(self, frame: Frame, line: Line, body: str, _: list[Line]) -> None:
        last, shown, values = frame.last, list[Text](), list[Text]()
        for source in commas(body):
            chosen, goal = parsed(source, frame.scope), frame.goal
            if chosen is None or goal is None or goal.op != "exists" or not fits(chosen.type, T.domain(goal.args[0])):
                frame.goal = None
                shown.append([formula(source, frame.scope)])
                continue
            variable = T.var(goal.args[0].hint or "z", T.domain(goal.args[0]))
            index, entry = T.opened(chosen) if chosen.op == "lambda" else (None, chosen)
            name = variable if index is None else T.make("apply", variable, index)
            same = entry.op in ("var", "named") and entry.data == variable.data
            shown += [] if same else [[Math((*layout(name), boxes.relation("="), *layout(entry)))]]
            frame.goal = applied(goal.args[0](chosen))
            if frame.numbers and chosen.free:
                values += frame.numbers.given(variable, frame.numbers.value(chosen)).assigned(variable)
        if shown or line["reason"]:  # else the proof has given them the names that the goal has
            says = ["Take ", *(listed(shown) or ["these values"])]
            self.add(frame, says, self.why(frame, line, ()), more=values)
        frame.last = last

    def _fix(self, frame: Frame, line: Line, body: str, _: list[Line]) -> None:
        last = frame.last
        words, values = enter(frame, commas(body))
        statement = self.about.statement
        for name in () if words else commas(body):  # in a refutation, the name is one that the statement binds
            binders = (
                s for t in (statement.conclusion, *statement.premises) for s in T.subterms(t) if s.op == "lambda"
            )
            if binder := next((s for s in binders if s.hint == name), None):
                frame.scope = bound(frame.scope, name, T.var(name, T.domain(binder)))
        says = _sentence(listed(words)) if words else ["Fix ", formula(body, frame.scope)]
        self.add(frame, says, self.why(frame, line, ()), more=values)
        frame.last = last

    def suppose(self, frame: Frame, term: Term | None) -> None:
        frame.suppose(term)
        frame.numbers = frame.numbers if frame.numbers and term is not None and frame.numbers.holds(term) else None

    def _assume(self, frame: Frame, line: Line, body: str, _: list[Line]) -> None:
        why = self.why(frame, line, ["otherwise the goal follows at once"])
        self.suppose(frame, parsed(body, frame.scope))
        self.add(frame, ["Suppose that ", formula(body, frame.scope)], why)
        frame.labels[line["label"]] = frame.last

    def _case(self, frame: Frame, line: Line, body: str, inner: list[Line]) -> None:
        why = self.why(frame, line, () if inner else ["then the goal follows at once"])
        self.add(frame, ["Case ", formula(body, frame.scope)], why)
        below = frame.nested(frame.goal)
        below.labels[line["label"]] = frame.last
        self.suppose(below, parsed(body, frame.scope))
        self.block(below, inner)

    def _induction(self, frame: Frame, line: Line, body: str, _: list[Line]) -> None:
        name, first = (part.strip() for part in body.partition(" from ")[::2])
        enter(frame, [name])
        k, goal = frame.scope.find(name) or T.var(name, INTEGER), frame.goal
        frame.scope, start = bound(frame.scope, name, k), parsed(first, frame.scope)
        while goal is not None and goal.op == "implies" and is_side(meaning.value(goal.args[0])):
            goal = goal.args[1]
        base = (
            T.substitute(goal, {k: start}) if goal is not None and start is not None and start.type == INTEGER else None
        )
        case: list[Inline] = ["First case, ", math(k), " = ", formula(first, frame.scope)]
        numbers, frame.numbers = frame.numbers, frame.numbers and frame.numbers.given(k, None)
        why = self.why(frame, line, ["it holds at once"])
        self.add(frame, [*case, *([": ", math(base)] if base is not None else ["."])], why, base, role="")
        frame.numbers = numbers
        step: list[Inline] = ["Step from ", math(k), " to ", math(k + 1), ": suppose "]
        self.add(
            frame, [*step, *(["the goal"] if goal is None else ["that ", math(goal)])], ["the induction hypothesis"]
        )
        frame.labels["hypothesis"] = frame.last
        frame.suppose(goal)
        frame.goal = None if goal is None else T.substitute(goal, {k: k + 1})

    def _refute(self, frame: Frame, line: Line, body: str, _: list[Line]) -> None:
        pairs = (pair.partition("=") for pair in commas(re.sub(r"^(in dimension \d+\s*)?(with )?", "", body)))
        values = [[formula(name, frame.scope), " = ", formula(given, Scope())] for name, _, given in pairs]
        says: Text = ["Take ", *listed(values)] if values else ["Look for a counterexample."]
        self.add(frame, says, self.why(frame, line, ["the assumptions will hold, and the conclusion will fail"]))
        frame.last = ()

    def _done(self, frame: Frame, line: Line, body: str, _: list[Line]) -> None:
        self.conclude(frame, self.why(frame, line, self.before(frame)))


def _sentence(text: Text) -> Text:
    return [str(text[0]).capitalize(), *text[1:]]


def _arguments(values: Sequence[Text]) -> Text:
    return values[0] if len(values) == 1 else ["(", *listed(values, ", "), ")"]
