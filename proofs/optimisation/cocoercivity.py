"""Co-coercivity: for a smooth convex function, ⟨∇f(x) − ∇f(y), x − y⟩ is at least ‖∇f(x) − ∇f(y)‖²/L."""

from theorycheck import Claim, Finding

from .descent import PARABOLA

_LET = ["f: function", "x, y: vector", "L: real"]
_CLASS = ["L > 0", "convexity: convex(f)", "smoothness: smooth(f, L)"]

GAP = Claim(
    "f(y) >= f(x) + dot(grad(f, x), y - x) + norm(grad(f, y) - grad(f, x))^2/(2*L)",
    id="gap",
    title="the gap above a tangent",
    let=_LET,
    assume=_CLASS,
    uses=[PARABOLA],
    proof="""
    let z = y - (grad(f, y) - grad(f, x))/L  # where the parabola at `y` comes nearest to the tangent at `x`
    have tangent: f(z) >= f(x) + dot(grad(f, x), z - x) by convexity  # a convex function lies above its tangents
    use parabola with x = y, y = z  # and a smooth one under its parabolas
    done by tangent, parabola  # so at `z` the tangent is under the parabola
    """,
)

COCOERCIVE = Claim(
    "dot(grad(f, x) - grad(f, y), x - y) >= norm(grad(f, x) - grad(f, y))^2/L",
    id="cocoercive",
    let=_LET,
    assume=_CLASS,
    uses=[GAP],
    proof="""
    use gap  # the gap above the tangent at `x`
    have forward: f(y) >= f(x) + dot(grad(f, x), y - x) + norm(grad(f, y) - grad(f, x))^2/(2*L)  # as just shown
    use gap with x = y, y = x  # the same with the points exchanged
    done by forward, gap  # add the two, and the values of `f` cancel
    """,
)

FINDING = Finding(
    "gd-cocoercivity", "The gradient of a smooth convex function is co-coercive", COCOERCIVE, uses=["gd-descent"]
)
