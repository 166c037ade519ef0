"""The projection onto a convex set moves a point no further from any member of the set."""

from theorycheck import Claim

# The set is where `c` is at most 0. Every set has that form, since `c` need not be continuous or convex.
SET = ["c: vector -> real", "P: vector -> vector"]
PROJECTION = [
    "convex_set: forall a, b: vector, forall s: real, c(a) <= 0 and c(b) <= 0 and 0 <= s <= 1 => c(a + s*(b - a)) <= 0",
    "into: forall y: vector, c(P(y)) <= 0",
    "nearest: forall y, z: vector, c(z) <= 0 => norm(y - P(y)) <= norm(y - z)",
]

SLOPE = Claim(
    "a <= 0",
    id="slope",
    title="the slope at a minimum",
    let=["a, b: real"],
    assume=["b >= 0", "small: forall s: real, 0 <= s <= 1 => 2*s*a <= s^2*b"],
    proof="""
    assume a > 0  # aim for a contradiction
    obtain s: real with choice: 0 < s <= 1 and s*b <= a  # a short enough move
        take a/(a + b)  # this will do
    done by choice, small(s)  # there the linear term wins
    """,
)

PYTHAGORAS = Claim(
    "norm(P(y) - u)^2 <= norm(y - u)^2",
    id="pythagoras",
    title="a projection brings every member nearer",
    let=[*SET, "y, u: vector"],
    assume=[*PROJECTION, "member: c(u) <= 0"],
    uses=[SLOPE],
    proof="""
    have segment: forall s: real, 0 <= s <= 1 => 2*s*dot(y - P(y), u - P(y)) <= s^2*norm(u - P(y))^2  # vary the point
        let z = P(y) + s*(u - P(y))  # a point of the segment from the projection to `u`
        have c(z) <= 0 by convex_set(P(y), u, s), into(y), member  # the set is convex
        have norm(y - P(y)) <= norm(y - z) by above, nearest(y, z)  # so `z` is no nearer than the projection
        have norm(y - P(y))^2 <= norm(y - z)^2  # square both sides, then expand
    use slope with a = dot(y - P(y), u - P(y)), b = norm(u - P(y))^2 by segment  # so the angle at `P(y)` is not acute
    done by slope  # and the side opposite is the longest
    """,
)
