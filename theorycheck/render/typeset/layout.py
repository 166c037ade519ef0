"""From a term to its layout. Each rule returns a row with its level, and asks a level of each operand."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from theorycheck.language.printer import at_the_outcome, bound_variable, conditions_of, family_of, numeral
from theorycheck.logic import terms as T
from theorycheck.logic.terms import Term
from theorycheck.logic.types import BOOL, COMMON, FOLDS, INTEGER, OUTCOME, REAL, RELATIONS, Type
from theorycheck.render.typeset.boxes import (
    COMMA,
    DOT,
    TIMES,
    Atom,
    Box,
    Fence,
    Fraction,
    Grid,
    Root,
    Row,
    Script,
    joined,
    kind,
    relation,
    text,
)
from theorycheck.render.typeset.names import symbol

# OPEN is an operator such as Σ, which reaches to the end of its product.
QUANTIFIER, IMPLICATION, OR, AND, NOT, RELATION, SUM, OPEN, PRODUCT, FACTOR, ATOM = range(11)
Laid = tuple[Row, int]

SIGNS = dict(zip(RELATIONS, "<≤>≥=≠", strict=True))
_INFIX = {
    "implies": (relation("⟹"), IMPLICATION, OR, OR),
    "iff": (relation("⟺"), IMPLICATION, OR, OR),
    "or": (text(" or "), OR, NOT, OR),
    "and": (text(" and "), AND, NOT, AND),
    "chain": (text(" and "), AND, NOT, AND),
    **{op: (relation(sign), RELATION, SUM, SUM) for op, sign in SIGNS.items()},
    "add": (Atom("binary", "+"), SUM, SUM, OPEN),
    "sub": (Atom("binary", "−"), SUM, SUM, OPEN),
}
_MINUS, _ZERO, _D = Atom("prefix", "−"), Atom("number", "0"), Atom("word", "d")
_CONSTANTS: dict[str, Box] = {
    "pi": Atom("name", "π"),
    "oo": Atom("mark", "∞"),
    "ones": Atom("number", "1", "bf"),
    "simplex": Atom("name", "Δ"),
    "zero_vector": _ZERO,
    "identity": Atom("name", "I"),
}
_FENCES = {"abs": "||", "floor": "⌊⌋", "ceil": "⌈⌉", "dot": "⟨⟩", "matrix_dot": "⟨⟩", "norm": "‖‖", "points": "{}"}
_WORDS = {"trace": "tr", "atan": "arctan", "Theta": "Θ", "Omega": "Ω", "symmetric_part": "sym", "minimum": "min"}
_WORDS |= {"maximum": "max", "polytope": "conv"}
_MEANS = {"expectation": "E", "conditional": "E", "probability": "P", "variance": "Var", "covariance": "Cov"}
_LAWS = {"normal": "Normal", "bernoulli": "Bernoulli", "rademacher": "Rademacher", "uniform": "Uniform"}
_LAWS |= {"exponential": "Exp", "uniform_index": "Uniform"}
_SENTENCES = {
    "convex": "0| is convex",
    "smooth": "0| is |1|-smooth",
    "strongly_convex": "0| is |1|-strongly convex",
    "lipschitz": "0| is |1|-Lipschitz",
    "minimizer": "1| minimises |0",
    "differentiable": "0| is differentiable at |1",
    "continuous": "0| is continuous at |1",
    "psd": "0| is positive semidefinite",
    "tends": "0| tends to |1",
    "diverges": "0| grows without bound",
    "integrable": "0| is integrable from |1| to |2",
    "pd": "0| is positive definite",
    "twice_differentiable": "0| is twice differentiable at |1",
    "convex_set": "0| is convex",
    "closed": "0| is closed",
    "subgradient": "2| is a subgradient of |0| at |1",
    "minimizer_on": "1| minimises |0| over |2",
    "known": "0| is determined by |1",
    "independent": "0| is independent of |1",
    "alike": "0| has the law of |1",
    "subgaussian": "0| is |1|-sub-Gaussian",
}


def layout(t: Term, level: int = QUANTIFIER) -> Row:
    row, own = _laid(t)
    return row if own >= level else (_round(row),)


def space(type: Type) -> Row:
    """The set of a type's values."""
    if type.domain and type.codomain:
        return (*space(type.domain), relation("→"), *space(type.codomain))
    numbers = Atom("name", "Z" if type == INTEGER else "R", "bb")
    sizes = joined((layout(T.size(size)) for size in type.shape), Atom("mark", "×"))
    return (Script(numbers, sup=sizes) if sizes else numbers,)


def member(names: Row, type: Type) -> Row:
    if type.domain and type.codomain == BOOL:
        return (*names, relation("⊆"), *space(type.domain))
    if type.domain == INTEGER and type.codomain:
        return (text("a sequence "), *names, text(" in "), *space(type.codomain))
    return (*names, Atom("comma", ":") if type.domain else relation("∈"), *space(type))


def indexed(base: Row, index: Row) -> Box:
    box = _single(base)
    if isinstance(box, Script) and not box.sub and all(kind(mark) == "mark" for mark in box.sup):
        return replace(box, sub=index)
    return Script(_round((box,)) if isinstance(box, Script) else box, index)


def _round(row: Row) -> Fence:
    return Fence("(", row, ")")


def _single(row: Row) -> Box:
    return row[0] if len(row) == 1 else _round(row)


def _listed(terms: tuple[Term, ...]) -> Row:
    return joined((layout(t, IMPLICATION) for t in terms), COMMA)


@lru_cache(maxsize=1 << 14)
def _cached(t: Term, spelling: int) -> Laid:
    op, args = t.op, _at_the_outcome(t)
    if op in _RULES:
        return _RULES[op](t)
    if op == "and" and {a.op for a in args} <= {"lt", "le"} and args[0].args[1] == args[1].args[0]:
        return _chain(t)
    if op in _INFIX:
        sign, own, left, right = _INFIX[op]
        if op == "or" and args[1].op != "or":
            right = NOT  # few readers know which of `and` and `or` binds tighter
        return (*layout(args[0], left), sign, *layout(args[1], right)), own
    if op in _CONSTANTS:
        return (_CONSTANTS[op],), ATOM
    if op in _FENCES:
        return (Fence(_FENCES[op][0], _listed(args), _FENCES[op][1]),), ATOM
    if op in _SENTENCES:
        parts = _SENTENCES[op].split("|")
        return joined(layout(args[int(p)], PRODUCT) if p.isdigit() else (text(p),) for p in parts), RELATION
    name = t.data if op == "order" else op
    head: Box = Atom("name" if op == "order" else "word", _WORDS.get(name, name))
    if op.startswith(("lambda_", "sigma_")):
        head = symbol(op)
    return ((head, _round(_listed(args))), FACTOR) if args else ((head,), ATOM)


def _at_the_outcome(t: Term) -> tuple[Term, ...]:
    """The arguments, with each random one as it is written."""
    return tuple(at_the_outcome(a) if a.type.domain == OUTCOME else a for a in t.args)


def _laid(t: Term) -> Laid:
    # Equal terms may be spelled differently (0.5 and 1/2), so the cache, which keeps them alive, goes by identity.
    return _cached(t, id(t))


def _number(t: Term) -> Laid:
    spelling = t.hint or numeral(t.data)
    top, _, bottom = spelling.lstrip("-").partition("/")
    digits, _, exponent = top.lower().partition("e")
    row: Row = (Atom("number", digits),)
    level = ATOM
    if bottom:
        row, level = (Fraction(row, (Atom("number", bottom),)),), PRODUCT
    elif exponent:
        power = Script(Atom("number", "10"), sup=layout(T.num(int(exponent))))
        row, level = ((power,), FACTOR) if digits == "1" else ((*row, DOT, power), PRODUCT)
    return ((_MINUS, *row), SUM) if spelling[0] == "-" else (row, level)


def _starts_with_digit(box: Box) -> bool:
    return _starts_with_digit(box.top[0]) if isinstance(box, Fraction) else kind(box) == "number"


def _product(t: Term) -> Laid:
    left, own = _laid(t.args[0])
    if not (own == SUM and _is_signed_product(t.args[0])):
        left, own = layout(t.args[0], PRODUCT), PRODUCT
    right = layout(t.args[1], OPEN)
    # A letter before a bracket would read as a function.
    applied = isinstance(right[0], Fence) and right[0].left == "(" and isinstance(left[-1], Atom)
    applied = applied and kind(left[-1]) == "name" and left[-1].text.isascii()  # type: ignore[union-attr]
    base = t.args[1].args[0] if t.args[1].op == "pow" else t.args[1]
    sign = DOT if applied or _starts_with_digit(right[0]) or base.op == "num" else TIMES
    return (*left, sign, *right), min(own, OPEN if _laid(t.args[1])[1] == OPEN else PRODUCT)


def _is_signed_product(t: Term) -> bool:
    """Whether t is a minus sign before factors, to which one more can be added without brackets."""
    if t.op in ("mul", "matmul"):
        return _laid(t.args[1])[1] != OPEN
    return t.op == "num" or (t.op == "neg" and _laid(t.args[0])[1] != OPEN)


def _quotient(t: Term) -> Laid:
    (top, above), (bottom, below) = map(_laid, t.args)
    if t.args[0].op == "neg" and _laid(t.args[0].args[0])[1] >= OPEN:
        return (_MINUS, *layout(T.make("div", t.args[0].args[0], t.args[1]), OPEN)), SUM
    return (Fraction(top, bottom, (above < PRODUCT or isinstance(top[-1], Fraction), below < FACTOR)),), PRODUCT


def _raised(base: Term, exponent: Row) -> Laid:
    row = layout(base, FACTOR if base.op == "apply" else ATOM)
    box = row[-1]
    if isinstance(box, Script) and not box.sup:
        return (*row[:-1], replace(box, sup=exponent)), FACTOR
    return (*row[:-1], Script(_round((box,)) if isinstance(box, Script) else box, sup=exponent)), FACTOR


def _norm(t: Term) -> Laid:
    which = layout(t.args[1]) if t.op == "pnorm" else (Atom("word", "op" if t.op == "opnorm" else "F"),)
    return (Script(Fence("‖", layout(t.args[0]), "‖"), which),), ATOM


def _item(t: Term) -> Laid:
    return (indexed(layout(t.args[0], ATOM), _listed(t.args[1:2] if t.op == "item" else t.args[1:])),), ATOM


def _application(t: Term) -> Laid:
    arguments: list[Term] = []
    if t.args[1].type == OUTCOME:
        return _laid(t.args[0](t.args[1]) if t.args[0].op == "lambda" else t.args[0])
    if t.type == BOOL and t.args[0].op == "var" and t.args[1].type.vector:
        return _laid(T.make("member", *t.args[::-1]))
    while t.op == "apply" and t.args[1].type != OUTCOME:
        t, arguments = t.args[0], [t.args[1], *arguments]
    if t.op == "lambda":
        for argument in arguments:
            t = t(argument)
        return _laid(t)
    if t.type.domain == INTEGER and (len(arguments) == 1 or arguments[1].type.vector):
        head = indexed(layout(t, ATOM), layout(arguments[0]))
        return ((head, _round(_listed(tuple(arguments[1:])))), FACTOR) if arguments[1:] else ((head,), ATOM)
    return (*layout(t, ATOM), _round(_listed(tuple(arguments)))), FACTOR


def _chain(t: Term) -> Laid:
    links = T.conjuncts(t)
    pairs = zip(links, links[1:], strict=False)  # noqa: RUF007
    if not links or any(s.op not in SIGNS for s in links) or any(a.args[1] != b.args[0] for a, b in pairs):
        return _laid(T.make("and", *t.args))
    rest = joined((relation(SIGNS[s.op]), *layout(s.args[1], SUM)) for s in links)
    return (*layout(links[0].args[0], SUM), *rest), RELATION


def _cases(t: Term) -> Laid:
    if t.args[1:] == (T.ONE, T.ZERO):
        return _indicator(t)
    rows = []
    while t.op == "if":
        rows.append((layout(t.args[1]), (text("if "), *layout(t.args[0]))))
        t = t.args[2]
    return (Fence("{", (Grid((*rows, (layout(t), (text("otherwise"),)))),), ""),), SUM


def _list(t: Term) -> Laid:
    if t.type.matrix and all(row.op == "list" for row in t.args):
        return (Fence("[", (Grid(tuple(tuple(map(layout, row.args)) for row in t.args)),), "]"),), ATOM
    return (Fence("[", _listed(t.args), "]"),), ATOM


def _towards(variable: Term, t: Term) -> Row:
    side = (Atom("mark", "+" if t.data == "+" else "−"),)
    end = (Script(_single(layout(t.args[1], ATOM)), sup=side),) if t.data else layout(t.args[1], SUM)
    return (*layout(variable), relation("→"), *end)


def _binder(t: Term) -> Laid:
    variable, body = bound_variable(t if t.op == "lambda" else t.args[0], t)
    name = layout(variable)
    if t.op in ("sup", "inf"):
        condition = t.args[1](variable) if t.args[1].op == "lambda" else T.make("member", variable, t.args[1])
        under = name if condition == T.TRUE else layout(condition)
        return (Script(Atom("big", t.op), under, limits=True), *layout(body, OPEN)), OPEN
    if t.op == "lambda":
        return (*name, relation("↦"), *layout(body, SUM)), QUANTIFIER
    if t.op == "integral":
        sign = Script(Atom("big", "∫"), *map(layout, t.args[1:]))  # type: ignore[arg-type]
        return (sign, *layout(body, PRODUCT), TIMES, _D, *name), OPEN
    if t.op in ("limit", "lim"):
        towards = _towards(variable, t) if t.op == "limit" else (*name, relation("→"), *layout(T.OO))
        return (Script(Atom("big", "lim"), towards, limits=True), *layout(body, OPEN)), OPEN
    if t.op in FOLDS:
        lo, hi = (layout(end, SUM) for end in t.args[1:])
        if t.op in _WORDS:
            sign = Script(Atom("big", _WORDS[t.op]), joined((lo, name, hi), relation("≤")), limits=True)
        else:
            sign = Script(Atom("big", "∑" if t.op == "sum" else "∏"), (*name, relation("="), *lo), hi, limits=True)
        return (sign, *layout(body, OPEN)), OPEN
    if t.op == "as" and (t.args[1] != T.OO or any(s.op == "order" for s in T.subterms(body))):
        return (*layout(body, NOT), text(" as "), *_towards(variable, t)), QUANTIFIER
    large = "for all large integers " if variable.type == INTEGER else "for all large "
    return (text(large), *name, text(", "), *layout(body)), QUANTIFIER


def _derivative(t: Term) -> Laid:
    function, at = t.args
    primes = 1
    while t.op == "diff" and function.op == "lambda":
        variable, body = T.opened(function)
        if body.op != "diff" or body.args[1] != variable or variable in body.args[0].free:
            break
        function, primes = body.args[0], primes + 1
    if function.op != "lambda":
        name = layout(function, ATOM)
        marks = (Atom("mark", "′"),) * primes
        head = (Atom("mark", "∇"), *name) if t.op == "grad" else _raised(function, marks)[0]
        return (*head, _round(layout(at))), FACTOR if t.op == "diff" else PRODUCT
    direct = at.op == "var" and at not in function.free and at.type == function.type.domain
    variable, body = (at, function(at)) if direct else bound_variable(function, t)
    name = layout(variable)
    sign: Box = Script(Atom("mark", "∇"), name)
    if t.op == "diff":
        order = layout(T.num(primes))
        below = (_D, *(name if primes == 1 else _raised(variable, order)[0]))
        sign = Fraction((_D if primes == 1 else Script(_D, sup=order),), below)
    row = (sign, TIMES, *layout(body, FACTOR))
    return (row, OPEN) if direct else ((Script(Fence("[", row, "]"), (*name, relation("="), *layout(at))),), FACTOR)


def extent(t: Term) -> tuple[Term, Term, Row, Term]:
    """A quantifier's variable, the condition that is part of its range, that range as a row, and the rest."""
    variable, body = bound_variable(t.args[0])
    name = layout(variable)
    if body.op == ("implies" if t.op == "forall" else "and"):
        guard, rest = body.args
        ends = guard.args if guard.op == "and" else ()
        if ends and all(s.op == "le" and all(a.type == INTEGER for a in s.args) for s in ends):
            (lo, i), (j, hi) = ends[0].args, ends[1].args
            if i == j == variable and variable not in lo.free | hi.free:
                return variable, guard, (*name, relation("∈"), _range(lo, hi)), rest
        elif guard.op == "member" and guard.args[0] == variable and variable not in guard.args[1].free:
            return variable, guard, layout(guard), rest
        elif guard.op in RELATIONS[:4] and guard.args[0] == variable and variable not in guard.args[1].free:
            whole = () if variable.type == REAL else (text("integer "),)
            return variable, guard, (*whole, *layout(guard)), rest
    if variable.type.domain == INTEGER and variable.type.codomain:
        items = (s for s in T.subterms(body) if s.op == "item" and s.args[0] == variable and not s.args[-1].loose)
        if (item := next(items, None)) is not None and variable.type.codomain.linear:  # a family, whose length shows
            first, last = ((indexed(name, layout(end)),) for end in item.args[2:])
            return variable, T.TRUE, member(joined((first, (Atom("mark", "…"),), last), COMMA), item.type), body
    return variable, T.TRUE, (text("outcomes"),) if variable.type == OUTCOME else member(name, variable.type), body


def quantifiers(t: Term) -> tuple[Row, Term]:
    """Those that a formula begins with, in words, and the rest."""
    if t.op not in ("forall", "exists"):
        return (), t
    spans, body = list[Row](), t
    while body.op == t.op:
        _, _, span, body = extent(body)
        if span[0] == text("integer "):
            span = (text("integers " if t.op == "forall" else "an integer "), *span[1:])
        spans.append((text("sequences "), *span[1:]) if (t.op, span[0]) == ("forall", text("a sequence ")) else span)
    some = "there is " if len(spans) == 1 and COMMA not in spans[0] else "there are "
    before, after = ("for all ", ", ") if t.op == "forall" else (some, " such that ")
    more, body = quantifiers(body)
    return (text(before), *joined(spans, text(" and ")), text(after), *more), body


def _quantified(t: Term) -> Laid:
    lead, body = quantifiers(t)
    return (*lead, *layout(body)), QUANTIFIER


def _convex_on(t: Term) -> Laid:
    x = T.var(t.data, T.domain(t.args[0])) if t.data else bound_variable(t.args[0], t)[0]
    region = t.args[1](x)
    where = () if region == T.TRUE else (text(" where "), *layout(region, AND))
    return (*layout(t.args[0](x), SUM), text(" is convex in "), *layout(x), *where), QUANTIFIER if where else RELATION


def _nearby(t: Term) -> Laid:
    variable, body = bound_variable(t.args[0], t)
    ends = joined((layout(end, SUM) for end in t.args[1:]), text(" and "))
    words = ("for all ", " close to ") if t.op == "near" else ("for all but finitely many ", " between ")
    return (text(words[0]), *layout(variable), text(words[1]), *ends, text(", "), *layout(body)), QUANTIFIER


def _outer(t: Term) -> Laid:
    return (*layout(t.args[0], FACTOR), TIMES, *_raised(t.args[1], (Atom("mark", "⊤"),))[0]), PRODUCT


def _indicator(t: Term) -> Laid:
    return (Atom("number", "1", "bf"), Fence("{", layout(t.args[0]), "}")), FACTOR


def _mean(t: Term) -> Laid:
    args, name = _at_the_outcome(t), _MEANS[t.op]
    given = tuple(conditions_of(args[-2])) if args[-1].type == OUTCOME else ()
    inside = (*_listed(args[:-2]), relation("∣"), *_listed(given)) if given else _listed(args)
    return (Atom("name", name, "bb") if len(name) == 1 else Atom("word", name), Fence("[", inside, "]")), FACTOR


def _law(t: Term) -> Laid:
    quantity, *parameters = _at_the_outcome(t)
    given: Row = (_round(_listed(tuple(parameters))),) * bool(parameters)
    if t.op == "uniform_index":
        given = (_range(T.ONE, *parameters),)
    return (*layout(quantity, SUM), relation("∼"), Atom("word", _LAWS[t.op]), *given), RELATION


def _range(lo: Term, hi: Term) -> Fence:
    return Fence("{", joined((layout(lo), (Atom("mark", "…"),), layout(hi)), COMMA), "}")


def _family(t: Term) -> Laid:
    """All the members at once."""
    function, lo, hi = t.args
    if (family := family_of(function)) is None:
        return (Atom("word", t.op), _round(_listed(t.args))), FACTOR
    ends = [(indexed(layout(family, ATOM), layout(end)),) for end in (lo, hi)]
    row = joined((ends[0], (Atom("mark", "…"),), *ends[1:] * (hi != T.OO)), COMMA)
    if t.op == "members":
        return (_round(row),), ATOM
    return (*row, text(" are independent" + ", with one law" * (t.op == "iid"))), RELATION


def _moment(t: Term) -> Laid:
    x, p = _at_the_outcome(t)
    size = T.make("abs" if x.type.scalar else "norm" if x.type.vector else "frobenius", x)
    inside = layout(size if p == T.ONE else size**p)
    return (Atom("name", "E", "bb"), Fence("[", inside, "]"), relation("<"), *layout(T.OO)), RELATION


def _scripted(head: Box, below: Row, *arguments: Term) -> Laid:
    return (Script(head, below), _round(_listed(arguments))), FACTOR


def _proximal(t: Term) -> Laid:
    g, eta, x = t.args
    return _scripted(Atom("word", "prox"), (*layout(eta, FACTOR), TIMES, *layout(g, ATOM)), x)


def _hessian(t: Term) -> Laid:
    sign = Script(Atom("mark", "∇"), sup=layout(T.num(2)))
    return (sign, *layout(t.args[0], ATOM), _round(layout(t.args[1]))), PRODUCT


_RULES: dict[str, Callable[[Term], Laid]] = {
    **dict.fromkeys(("var", "named"), lambda t: ((symbol(t.data),), ATOM)),
    **dict.fromkeys(("mul", "matmul"), _product),
    **dict.fromkeys(("pnorm", "opnorm", "frobenius"), _norm),
    **dict.fromkeys(("item", "coordinate", "entry"), _item),
    **dict.fromkeys((*FOLDS, "integral", "limit", "lim", "lambda", "as", "eventually", "sup", "inf"), _binder),
    **dict.fromkeys(_MEANS, _mean),
    **dict.fromkeys(_LAWS, _law),
    **dict.fromkeys(("members", "independent_members", "iid"), _family),
    **dict.fromkeys(("sqrt", "matrix_root"), lambda t: ((Root(layout(t.args[0])),), FACTOR)),
    **dict.fromkeys(("diff", "grad"), _derivative),
    **dict.fromkeys(("forall", "exists"), _quantified),
    **dict.fromkeys(("near", "almost"), _nearby),
    "num": _number,
    "div": _quotient,
    "apply": _application,
    "chain": _chain,
    "if": _cases,
    "list": _list,
    "outer": _outer,
    "convex_on": _convex_on,
    "solution": lambda t: _laid(t.args[0]),
    "has_value": lambda t: ((_round(layout(t.args[0])), text(" has a value")), RELATION),
    "neg": lambda t: ((_MINUS, *layout(t.args[0], OPEN)), SUM),
    "not": lambda t: ((text("not "), _round(layout(t.args[0]))), NOT),
    "pow": lambda t: _raised(t.args[0], layout(t.args[1])),
    "transpose": lambda t: _raised(t.args[0], (Atom("mark", "⊤"),)),
    "inverse": lambda t: _raised(t.args[0], layout(T.num(-1))),
    "dim": lambda t: ((symbol(t.data or COMMON),), ATOM),
    "indicator": _indicator,
    "moment": _moment,
    "generated": lambda t: _laid(at_the_outcome(t.args[0])),
    "joined": lambda t: ((_round(_listed(tuple(conditions_of(t)))),), ATOM),
    "surely": lambda t: ((*layout(at_the_outcome(t.args[0]), NOT), text(" almost surely")), NOT),
    "member": lambda t: ((*layout(t.args[0], SUM), relation("∈"), *layout(t.args[1], SUM)), RELATION),
    "proj": lambda t: _scripted(Atom("name", "Π"), layout(t.args[0]), t.args[1]),
    "prox": _proximal,
    "bregman": lambda t: _scripted(Atom("name", "D"), layout(t.args[0], ATOM), *t.args[1:]),
    "hessian": _hessian,
    "hadamard": lambda t: ((*layout(t.args[0], PRODUCT), Atom("binary", "∘"), *layout(t.args[1], PRODUCT)), SUM),
    "factorial": lambda t: ((*layout(t.args[0], ATOM), Atom("mark", "!")), FACTOR),
    "basis": lambda t: ((Script(Atom("name", "e", "bf"), layout(t.args[0])),), ATOM),
}
