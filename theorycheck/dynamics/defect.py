"""Trusted code: how far a given path can be from the gradient flow, for p = 2 and the two named losses.

L is convex, so its flow is non-expansive, and for any path P that is polynomial in pieces
    ‖P − w‖ ≤ the jumps of P + ∫ ‖P′ + e^clock ∇L(P)‖ ds,      clock = s + log τ,  t = τ(e^s − 1).
On a piece the defect is analytic. If it is at most M on the Bernstein ellipse of size r, it is within
4 M r^−n/(1 − 1/r) of its interpolant at n Chebyshev points, and that is at most (1 + (2/π) log n) times the largest
sample. Everything here is ball arithmetic on the exact data; nothing depends on where the path came from.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from flint import arb, arb_mat, ctx, fmpq, fmpq_mat, fmpq_poly

from theorycheck.dynamics.arithmetic import Array, convert, product, to_array, to_ball, to_matrix
from theorycheck.dynamics.instance import Instance

_ELLIPSES = (4, 2.5, 1.5)
_MOST_SAMPLES, _MOST_HALVINGS = 1200, 12


class NoEnclosure(Exception):
    """No bound was found; the message says why."""


@dataclass(frozen=True)
class Piece:
    """P(θ) = Σ_k coefficients[k] θ^k for θ in [0, 1], from the end of the piece before it until s = `end`."""

    end: arb
    coefficients: Array


def size_bound(v: Array) -> arb:
    """An upper bound on the Euclidean norm."""
    return sum((entry * entry for entry in v), arb(0)).abs_upper().sqrt().upper()


class Certifier:
    """Bounds for one instance. `slack` only steers the effort: terms far below it are bounded crudely."""

    def __init__(self, instance: Instance, log_tau: arb, slack: arb) -> None:
        if instance.eps and instance.p != 2:
            raise NoEnclosure("enclosures need an attack with p = 2")
        if instance.loss.name not in ("exp", "logistic"):
            raise NoEnclosure("enclosures need the exp or the logistic loss")
        self.instance, self.log_tau, self.slack = instance, log_tau, slack
        self.logistic = instance.loss.name == "logistic"
        self.x, self.eps = to_array(arb_mat(instance.data.matrix())), to_ball(instance.eps)
        self.shares = convert(instance.data.shares, True)
        self.reach = max(size_bound(row) for row in self.x)

    def radius(self, pieces: Sequence[Piece]) -> arb:
        """A bound on the distance from the end of the last piece to the flow at that time."""
        s, w, total = arb(0), convert(self.instance.start, True), arb(0)
        for piece in pieces:
            if not piece.end > s:
                raise NoEnclosure("the pieces of the path are not in order")
            total += size_bound(piece.coefficients[0] - w) + self._integral(piece.coefficients, s, piece.end - s, 0)
            s, w = piece.end, piece.coefficients.sum(axis=0)
        return total.upper()

    def _integral(self, c: Array, s: arb, h: arb, depth: int) -> arb:
        for r in map(arb, _ELLIPSES):
            pulls = self._pulls_on_ellipse(c, s, h, r)
            if pulls is None:
                continue
            light = [bool(pull < self.slack / len(pulls)) for pull in pulls]
            heavy = np.flatnonzero(np.logical_not(light))
            top = pulls[heavy].sum() + size_bound(_spread(_derivative(c), r, 0))
            needed = float((top / self.slack + 2).log() / r.log())
            if needed < (3 * len(c) + 40 if r > 2 else _MOST_SAMPLES):
                n = 16 * math.ceil(needed / 16)
                lebesgue = 1 + 2 * arb(n).log() / arb.pi()
                sampled = lebesgue * self._largest_sample(c, s, h, n, heavy)
                return sampled + 4 * top / r**n / (1 - 1 / r) + pulls[light].sum()
        if depth == _MOST_HALVINGS:
            raise NoEnclosure("the path passes through the kink at w = 0, or too close to it")
        left, right = (_apply(_halving(len(c), side, ctx.prec), c) for side in (0, 1))
        return self._integral(left, s, h / 2, depth + 1) + self._integral(right, s + h / 2, h / 2, depth + 1)

    def _largest_sample(self, c: Array, s: arb, h: arb, n: int, points: Array) -> arb:
        """The largest ‖dP/dθ + h e^clock ∇L(P)‖ at the Chebyshev points, with ∇L summed over `points`."""
        theta, powers = _samples(n, len(c), ctx.prec)
        defect = _apply(powers, _derivative(c))
        if len(points):
            speed = h * np.exp(theta * h + (s + self.log_tau))
            defect = defect - self._descent(_apply(powers, c), points) * speed[:, None]
        if not all(entry.is_finite() for entry in defect.ravel()):
            raise NoEnclosure("the field has no finite bound on the path")
        return max(size_bound(row) for row in defect)

    def _descent(self, w: Array, points: Array) -> Array:
        """−∇L at each row of w."""
        size = np.sqrt((w * w).sum(axis=1, keepdims=True)) if self.instance.eps else w[:, :1] * 0 + 1
        lifted = np.column_stack([self.x[points], np.ones(len(points), int)])
        margins = product(np.hstack([w, -self.eps * size]), lifted.T)
        slopes = 1 / (1 + np.exp(margins)) if self.logistic else np.exp(-margins)
        sums = product(slopes, lifted * self.shares[points, None])
        return sums[:, :-1] - w * (sums[:, -1:] * self.eps / size)

    def _pulls_on_ellipse(self, c: Array, s: arb, h: arb, r: arb) -> Array | None:
        """A bound on each point's term of h e^clock ∇L on the ellipse; None if it may not be analytic there."""
        model = self._norm_model(c, r) if self.instance.eps else (c[0] * 0, arb(0), arb(0))
        if model is None:
            return None
        v, stray, normal = model
        # Each margin is within ε·stray of a polynomial. Its first Chebyshev terms are taken point by point.
        series, shifted, head = _apply(_to_chebyshev(len(c), ctx.prec), c), self.x - self.eps * v, 6
        margins = product(series[:head], shifted.T)
        axes = np.array([(r**k + r**-k) / 2 for k in range(len(c))], object)
        rest = product(np.abs(shifted), (axes[head:] @ np.abs(series[head:]) + c[0] * 0)[:, None])[:, 0]
        rest = rest + axes[2:head] @ np.abs(margins[2:]) + self.eps * stray
        clock, half = s + self.log_tau + h / 2, h / 2
        # The clock and the margin are combined before the exponential is taken.
        factors = np.exp(clock - margins[0] + np.abs(half - margins[1]) * axes[1] + rest)
        if self.logistic:
            for i, (centre, slope) in enumerate(zip(margins[0], np.abs(margins[1]), strict=True)):
                real, imaginary = slope * axes[1] + rest[i], slope * (r - 1 / r) / 2 + rest[i]
                if centre - real > 0.1:
                    factors[i] *= 11  # 1/|1 + e^−m| ≤ 1/(1 − e^−0.1)
                elif centre + real < -0.1 or imaginary < 3:
                    factors[i] = 11 * factors[i].min((clock + half * axes[1]).exp())  # also 1/sin 3 < 11
                else:
                    return None
        return factors * self.shares * (h * (self.reach + self.eps * normal))

    def _norm_model(self, c: Array, r: arb) -> tuple[Array, arb, arb] | None:
        """A unit v, and bounds on |‖P‖ − v·P| and on the size of P/‖P‖, for ‖P‖ continued to the ellipse.

        With ρ = v·P and P = ρv + h, ‖P‖ = ρ√(1 + h·h/ρ²), and |√(1 + z) − 1| ≤ |z| for |z| < 1.
        A path that starts at 0 is θ times one that does not.
        """
        factor = arb(1)
        if all(entry.is_zero() for entry in c[0]):
            c, factor = np.vstack([c[1:], c[:1]]), (2 + r + 1 / r) / 4
        mean = _apply(_to_chebyshev(len(c), ctx.prec), c)[0]
        v = mean / (mean @ mean).sqrt()
        rho = c @ v
        least = mean @ v - _spread(rho[:, None], r, 1)[0]
        across = size_bound(_spread(c - np.outer(rho, v), r, 0))
        if not (least > 0 and across / least < 0.95):
            return None
        ratio = across / least
        return v, factor * across * ratio, (1 + ratio) / (1 - ratio * ratio).sqrt()

    def radius_at_rest(self, pieces: Sequence[Piece], goal: arb, w: Array) -> arb:
        """The same bound at s = `goal`, for a path that jumps to the exact point w after its pieces and stays there."""
        s = pieces[-1].end if pieces else arb(0)
        last = pieces[-1].coefficients.sum(axis=0) if pieces else convert(self.instance.start, True)
        if not goal > s:
            raise NoEnclosure("the pieces of the path are not in order")
        radius, elapsed = self.radius(pieces) + size_bound(last - w), (s + self.log_tau).exp() * (goal - s).expm1()
        if self.instance.eps and all(entry.is_zero() for entry in w):
            if not self.instance.origin_is_minimiser:
                raise NoEnclosure("the path passes through the kink at w = 0")
            # By convexity −d‖w‖/dt ≥ −ℓ′(0)(ε − ‖mean x_i‖) until the flow is at 0.
            closing = (self.eps - size_bound(self.shares @ self.x)) / (2 if self.logistic else 1)
            return arb(0) if closing * elapsed > radius else radius.upper()
        force = size_bound(self._descent(w[None], np.arange(len(self.x)))[0])
        # If ∇²L ⪰ μ within 3·force/μ of w, a minimiser lies within 2·force/μ, and the flow never moves away from it.
        centre = self._hessian(w).astype(float)
        mu = arb(np.linalg.eigvalsh(centre)[0] / 2 if np.isfinite(centre).all() else 0)
        if mu > 0:
            nearby = self._hessian(w + arb(0, (3 * force / mu).abs_upper()))
            if _positive_definite(nearby - np.eye(len(w), dtype=int).astype(object) * mu):
                return (radius + 4 * force / mu).upper()
        return (radius + force * elapsed).upper()

    def _hessian(self, w: Array) -> Array:
        size = np.sqrt(w @ w) if self.instance.eps else arb(1)
        normal, margins = w / size, self.x @ w - self.eps * size
        slopes = self.shares * (1 / (1 + np.exp(margins)) if self.logistic else np.exp(-margins))
        curvatures = slopes / (1 + np.exp(-margins)) if self.logistic else slopes
        attacked = self.x - self.eps * normal
        bend = (np.eye(len(w), dtype=int) - np.outer(normal, normal)) * (self.eps * slopes.sum() / size)
        return product(attacked.T * curvatures, attacked) + bend


def _positive_definite(a: Array) -> bool:
    while len(a) and a[0, 0] > 0:
        a = a[1:, 1:] - np.outer(a[1:, 0], a[0, 1:]) / a[0, 0]
    return not len(a)


def _apply(matrix: arb_mat, c: Array) -> Array:
    return to_array(matrix * to_matrix(c))


def _derivative(c: Array) -> Array:
    return np.roll(c * np.arange(len(c)).astype(object)[:, None], -1, axis=0)


def _spread(c: Array, r: arb, first: int) -> Array:
    """For each column, a bound on the ellipse of its Chebyshev terms from `first` on: |T_k| ≤ r^k."""
    series = _apply(_to_chebyshev(len(c), ctx.prec), c)
    return np.array([r**k for k in range(first, len(c))], object) @ np.abs(series[first:])


@lru_cache(maxsize=8)
def _to_chebyshev(terms: int, bits: int) -> arb_mat:
    """θ^j = Σ_k entry[k, j] T_k(2θ − 1), from the binomial expansion of cos^2j."""
    rows = [
        [fmpq(math.comb(2 * j, j - k) * (2 if k else 1), 4**j) if k <= j else 0 for j in range(terms)]
        for k in range(terms)
    ]
    return arb_mat(fmpq_mat(rows))


@lru_cache(maxsize=8)
def _halving(terms: int, side: int, bits: int) -> arb_mat:
    """From the coefficients of P(θ) to those of P((side + θ)/2)."""
    powers = [(fmpq_poly([side, 1]) / 2) ** j for j in range(terms)]
    return arb_mat(fmpq_mat([[power[k] for power in powers] for k in range(terms)]))


@lru_cache(maxsize=32)
def _samples(n: int, terms: int, bits: int) -> tuple[Array, arb_mat]:
    """The n Chebyshev points of the first kind in (0, 1), and their powers."""
    theta = np.array([(1 + arb.cos_pi_fmpq(fmpq(2 * k + 1, 2 * n))) / 2 for k in range(n)], object)
    return theta, to_matrix(np.cumprod(np.column_stack([theta * 0 + 1, *[theta] * (terms - 1)]), axis=1))
