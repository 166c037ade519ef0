"""The descent lemma: a function with a Lipschitz gradient lies under a parabola, so a short step lowers it.

The kernel's table of facts has the lemma too. This proof does not cite it, and starts from the Lipschitz gradient.
"""

from theorycheck import Claim, Finding

_BOUND = "f(y) <= f(x) + dot(grad(f, x), y - x) + L/2*norm(y - x)^2"
_LET = ["f: function", "x, y: vector", "L: real"]
_LIPSCHITZ = "lipschitz: forall u, v: vector, norm(grad(f, u) - grad(f, v)) <= L*norm(u - v)"

ALONG_A_SEGMENT = Claim(
    _BOUND,
    id="segment",
    title="a Lipschitz gradient, along a segment",
    let=_LET,
    assume=[_LIPSCHITZ],
    proof="""
    let z(t: real) = x + t*(y - x)  # walk along the segment from `x` to `y`
    let excess(t: real) = f(z(t)) - t*dot(grad(f, x), y - x) - L/2*t^2*norm(y - x)^2  # `f` less a parabola
    have forall t >= 0, dot(grad(f, z(t)) - grad(f, x), y - x) <= L*t*norm(y - x)^2  # the slope grows slowly
        have norm(z(t) - x) == t*norm(y - x) by norm_scaling(t, y - x)  # the distance walked
        have norm(grad(f, z(t)) - grad(f, x)) <= L*t*norm(y - x) by above, lipschitz(z(t), x)  # smoothness
        done by above, cauchy_schwarz(grad(f, z(t)) - grad(f, x), y - x)  # project on the direction of the walk
    have forall t >= 0, diff(excess(t), t) <= 0  # the chain rule
    have forall t >= 0, excess(t) <= excess(0)  # a function whose derivative is not positive falls
    done by above(1)  # at the end of the walk this is the claim
    """,
)

PARABOLA = Claim(
    _BOUND,
    id="parabola",
    title="the descent lemma",
    let=_LET,
    assume=["smoothness: smooth(f, L)"],
    uses=[ALONG_A_SEGMENT],
    proof=f"""
    have {_LIPSCHITZ} by smoothness, smooth_definition(f, L)  # this is what smooth means
    use segment by lipschitz  # integrate the gradient from `x` to `y`
    """,
)

STEP = Claim(
    "f(x - eta*grad(f, x)) <= f(x) - eta/2*norm(grad(f, x))^2",
    id="step",
    title="what one step gains",
    let=["f: function", "x: vector", "L, eta: real"],
    assume=["L > 0", "smoothness: smooth(f, L)", "short: 0 < eta <= 1/L"],
    uses=[PARABOLA],
    proof="""
    use parabola with y = x - eta*grad(f, x)  # the descent lemma, at the new point
    have eta*L <= 1 by short  # the step is short
    have eta^2*L*norm(grad(f, x))^2 <= eta*norm(grad(f, x))^2  # so curvature takes back at most half of the gain
    done by above, parabola  # add the two
    """,
)

FINDING = Finding(
    "gd-descent",
    "The descent lemma, and what one gradient step gains",
    parts=[
        Finding("gd-descent.parabola", "an L-smooth function lies under a parabola of curvature L", PARABOLA),
        Finding("gd-descent.step", "a step of size η ≤ 1/L gains at least η‖∇f‖²/2", STEP),
    ],
)
