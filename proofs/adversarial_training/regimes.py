"""The true rate of Theorem 1, in each of the four regimes. `dynamics.asymptotics` tells which one given data are in.

The regime is decided by the support vectors alone, through the weights exp(−h·xᵢ) with which they pull along u.
"""

from theorycheck import Finding

from .checkers.regimes import InRegime
from .lemmas.bounded import STANDARD_RATE
from .lemmas.offset import EXACT_TAIL, OFFSET_RATE
from .lemmas.one_point import FLAT_RATE
from .setting import GAP, about_flow

_ON = "dot(u, x[i]) == gamma"

FLAT = about_flow("gap(t) == O(log(t)^(-gamma/g)) as t -> oo", define=GAP[:1], assume=[f"{_ON} => x[i] == gamma*u"])

# The weights q show which support vectors can share in ŵ. z is the shortest way to shed all the others.
_SHEDS = (
    f"dot({{0}}, u) == 0 and (forall i in 1..N, {_ON} =>"
    " (q[i] > 0 => dot({0}, x[i]) == 0) and (q[i] == 0 => dot({0}, x[i]) >= 1))"
)

UNATTAINED = about_flow(
    "limit(gap(t)*log(t)/log(log(t)), t, oo) == g*norm(z)",
    let=["q: real[N]", "z: vector"],
    define=GAP[:1],
    assume=[
        EXACT_TAIL,
        f"q[i] >= 0 and (q[i] > 0 => {_ON})",
        "sum(q[i]*x[i], i, 1, N) == w_hat",
        _SHEDS.format("z"),
        f"forall v: vector, {_SHEDS.format('v')} => 0 < norm(z) <= norm(v)",
    ],
)

# h falls under the pull of the support, or with the weight of the nearest other point, whichever is slower.
POWER = about_flow(
    "gap(t) == O(t^(-a)) as t -> oo",
    let=["a: real"],
    define=GAP[:1],
    assume=[
        EXACT_TAIL,
        f"sum(cases({_ON}, 1, 0)*(x[i] - gamma*u), i, 1, N) == 0",
        "forall z: vector, dot(z, u) == 0 and norm(z) == 1"
        f" => sum(cases({_ON}, dot(z, x[i])^2 - a*g^2, 0), i, 1, N) > 0",
        f"{_ON} or dot(u, x[i]) - gamma > a*g",
    ],
)

REPAIRS = [
    Finding(
        "theorem1.generic",
        "if the support vectors surround u, the gap is O(1/log t), for every loss",
        STANDARD_RATE,
        checker=InRegime("offset"),
    ),
    Finding(
        "theorem1.offset",
        "then gap·log t → g‖h*‖: an attack improves the constant, not the exponent",
        OFFSET_RATE,
        checker=InRegime("offset"),
    ),
    Finding(
        "theorem1.one-point",
        "on copies of one point the gap is Θ((log t)^−γ/g)",
        FLAT_RATE,
        checker=InRegime("flat", alone=True),
    ),
    Finding(
        "theorem1.flat",
        "with one support vector among other points, it is O((log t)^−γ/g)",
        FLAT,
        checker=InRegime("flat"),
        note="A proof still lacks that the other points, whose weights fall like a power of t, leave the order alone.",
    ),
    Finding(
        "theorem1.unattained",
        "if a support vector can have no weight, gap·log t/log log t → g‖z‖",
        UNATTAINED,
        checker=InRegime("unattained", slope=True),
        note="A proof still lacks a second time scale: in log log t, h follows the flow of the weightless vectors.",
    ),
    Finding(
        "theorem1.power",
        "if h* = 0 and the support spans, the gap is O(t^−a)",
        POWER,
        checker=InRegime("power"),
        note="theorem1.offset gives o(1/log t) here. The exponent still lacks the linearisation of the flow at h* = 0.",
    ),
]
