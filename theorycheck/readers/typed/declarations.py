"""The lines of `let` for the names that a claim describes in words."""

from __future__ import annotations

import re

from theorycheck.language.definitions import defined_name
from theorycheck.language.syntax import ClaimError
from theorycheck.readers.typed.draft import Draft
from theorycheck.readers.typed.phrases import FUNCTION, Phrase
from theorycheck.readers.typed.text import NAME, names


def lines(kinds: dict[str, str]) -> list[str]:
    return [f"{', '.join(n for n in kinds if kinds[n] == kind)}: {kind}" for kind in dict.fromkeys(kinds.values())]


def declarations(draft: Draft) -> tuple[list[str], list[str]]:
    """And the definitions of sizes. One size is the common dimension, which a function or an undeclared vector has."""
    named, known = draft.said.named, draft.known().names
    for name, said in named.items():
        plain = draft.declared.get(name)
        if plain and (said.sizes or said.random or not _agree(said.kind, plain)):
            raise ClaimError(f"{name} is declared twice", field="let")
        if name not in known and (said.kind or said.likely or "real") != "real":
            raise ClaimError(f"declare the whole family: `{name.partition('_')[0]}: vector[n]`", field="let")
    kinds = {name: _kind(name, said, draft) for name, said in named.items() if name in {*known} - {*draft.declared}}
    shapes = {name: named[name].sizes for name in kinds if named[name].sizes}
    sizes = [size for shape in sorted(shapes.values(), key=len) for size in shape[::-1] if not size.isdigit()]
    common = "d" if "d" in sizes else next((s for s in sizes if s not in draft.declared and kinds.get(s) != "real"), "")
    kinds.pop(common, None)
    mentioned = {name for text in draft.texts for name in names(text)} - {*map(defined_name, draft.define)}
    kinds |= {size: "integer" for size in sizes if size not in (common, *draft.declared)}
    if common not in ("", "d") and "d" in mentioned - {*draft.declared}:
        kinds["d"] = kinds.get("d") or "real"
    for name, shape in shapes.items():
        if {*shape} != {common}:
            own = [size if size != common else "dim" if common != "d" and "d" in mentioned else "d" for size in shape]
            if kinds[name] == "symmetric" and len({*own}) > 1:
                raise ClaimError(f"{name} is symmetric, and so must be square", field="let")
            kinds[name] += f"({', '.join(own[: 1 if kinds[name] == 'symmetric' else 2])})"
    defined = [f"{common} = dim"] * (common != "d" and common in mentioned)
    return [*draft.let, *lines({name: kind for name, kind in kinds.items() if kind})], defined


def _agree(said: str, declared: str) -> bool:
    return said in declared or (said == "symmetric" and declared.startswith("matrix"))


def _kind(name: str, said: Phrase, draft: Draft) -> str:
    """A function is differentiable only if the claim needs that, and takes vectors unless it is given a real."""
    kind, text = said.kind or said.likely, " ".join(draft.texts)
    if kind == FUNCTION and re.search(rf"(grad|nabla|∇|hessian|bregman)[\s(]*{name}\b", text):
        kind = "function"
    arguments = re.findall(rf"\b{name}\(\s*({NAME}|[1-9]\d*)\s*\)", text)
    of_reals = re.search(rf"\b{name}'", text) or any(a.isdigit() or draft.kinds.get(a) == "real" for a in arguments)
    if of_reals and said.kind == "function" and not any(f"smooth({name}," in fact for fact in draft.said.facts):
        raise ClaimError(f"declare `{name}: real -> real`, and assume `forall x: real, differentiable({name}, x)`")
    kind = "real -> real" if of_reals and kind in (FUNCTION, "function") else kind
    return f"random {kind or 'real'}" if said.random else kind
