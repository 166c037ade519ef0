"""What Assumptions 1 and 2 say about a loss."""

from theorycheck import Claim

from ..setting import ASSUMPTION_2, LOSS, SHAPE

CONVEX_LOSS = Claim(
    "(forall r, s: real, r <= s => l(s) <= l(r) and l'(r) <= l'(s))"
    " and (forall r, s: real, l(s) >= l(r) + l'(r)*(s - r))",
    id="convex_loss",
    let=["l: real -> real"],
    assume=SHAPE,
    proof="""
    have falls: forall r, s: real, r <= s => l(s) <= l(r) by shape
    have flattens: forall r, s: real, r <= s => l'(r) <= l'(s) by shape
    have tangent: forall r, s: real, l(s) >= l(r) + l'(r)*(s - r) by flattens
    done by falls, flattens, tangent
    """,
)

LIKE_EXP = "forall s >= low, a*exp(-s) <= l(s) <= b*exp(-s) and a*exp(-s) <= -l'(s) <= b*exp(-s)"

# The exponential tail reaches down to any point, with other constants.
LONG_TAIL = Claim(
    f"exists a, b: real, a > 0 and b > 0 and {LIKE_EXP}",
    id="long_tail",
    let=[*LOSS, "low: real"],
    assume=[*SHAPE, *ASSUMPTION_2],
    uses=[CONVEX_LOSS],
    proof=f"""
    use convex_loss
    obtain k: real with shift: k > 0 and low + k > u0
        take abs(u0 - low) + 1
    have C2 > 0 by tail(u0 + 1)
    let a = C1*exp(-k)
    let b = C2 + (l(low) - l'(low))*exp(u0)
    have bounds: {LIKE_EXP}
        have a*exp(-s) <= l(s) and a*exp(-s) <= -l'(s) by shift, tail(s + k), convex_loss(s, s + k)
        case s > u0
            done by tail(s)
        case s <= u0
            have exp(u0)*exp(-s) >= 1 by exp_tangent(u0 - s)
            done by above, convex_loss(low, s)
    take a, b
    done by bounds
    """,
)
