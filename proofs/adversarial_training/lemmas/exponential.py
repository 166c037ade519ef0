"""The loss exp(-s), for which Lemma 4 holds with explicit constants from t = 0 on."""

from theorycheck import Claim

from ..premises import EXPONENTIAL_FLOW, RADIUS
from .growth import DECAY, LOGARITHMIC, NEGLIGIBLE, PROGRESS
from .margins import SVM_GEOMETRY

BOUNDS = Claim(
    "forall t >= 0, log((1/L(w(0)) + g^2*t)/N)/g <= rho(t) <= norm(w(t))"
    " <= norm(w(0)) + log(1 + L(w(0))*(R + eps)^2*t)/g",
    id="exponential_bounds",
    setting=[EXPONENTIAL_FLOW, RADIUS],
    uses=[SVM_GEOMETRY, PROGRESS, DECAY],
    proof="""
    use svm_geometry
    let E(t) = L(w(t))  # the loss along the flow
    have start: E(0) > 0 and 1/E(0) > 0
    have rate: forall t >= 0, diff(E(t), t) == -norm(w'(t))^2 by ode  # the chain rule
    have fast: forall t >= 0, norm(w'(t)) >= g*E(t)  # every point pulls along u
        use progress with v = w(t), c = 1
        done by progress, ode(t)
    have slow: forall t >= 0, norm(w'(t)) <= (R + eps)*E(t)  # and none by more than R + ε
        let pull(i: integer) = x[i] - eps*w(t)/norm(w(t))
        have forall i in 1..N, exp(-m(w(t), i))*dot(pull(i), w'(t)) <= exp(-m(w(t), i))*(R + eps)*norm(w'(t))
            have dot(pull(i), w'(t)) <= (R + eps)*norm(w'(t)) \\
                by radius(i), cauchy_schwarz(x[i], w'(t)), cauchy_schwarz(w(t), w'(t))
        have -dot(grad(L, w(t)), w'(t)) <= (R + eps)*E(t)*norm(w'(t))  # average over the points
        have norm(w'(t))^2 <= (R + eps)*E(t)*norm(w'(t)) by above, ode(t)
        done by above, fast(t)
    use decay with c = 1  # 1/L grows at least at the rate g²
    have lower: forall t >= 0, log((1/E(0) + g^2*t)/N) <= g*rho(t)
        obtain i: integer with close: 1 <= i <= N and dot(w(t), x[i]) <= gamma*rho(t) by svm_geometry(w(t))
        have g^2*t >= 0
        have (1/E(0) + g^2*t)/N > 0 by above, start
        have least: m(w(t), i) <= g*rho(t) by close, cauchy_schwarz(w_hat, w(t))  # as ρ ≤ ‖w‖
        have exp(-m(w(t), i)) <= N*E(t)  # one term is at most the sum
        have 1/E(t) <= N*exp(m(w(t), i))
        have (1/E(0) + g^2*t)/N <= exp(m(w(t), i)) by above, decay(t)
        done by above, least, log_increasing((1/E(0) + g^2*t)/N, exp(m(w(t), i)))  # take logarithms
    have forall t >= 0, diff(1/E(t), t) <= (R + eps)^2 by rate, slow
    have ceiling: forall t >= 0, 1/E(t) <= 1/E(0) + (R + eps)^2*t  # integrate
    have forall t >= 0, diff(g*norm(w(t)) + log(E(t)), t) <= 0  # the norm grows no faster than −log(L)/g
        have diff(norm(w(t)), t) <= norm(w'(t)) by cauchy_schwarz(w(t), w'(t))
        done by above, rate(t), fast(t)
    have length: forall t >= 0, g*norm(w(t)) + log(E(t)) <= g*norm(w(0)) + log(E(0))  # integrate
    have upper: forall t >= 0, g*norm(w(t)) <= g*norm(w(0)) + log(1 + E(0)*(R + eps)^2*t)
        have E(0)/E(t) <= 1 + E(0)*(R + eps)^2*t by ceiling(t)
        have log(E(0)/E(t)) <= log(1 + E(0)*(R + eps)^2*t) \\
            by above, log_increasing(E(0)/E(t), 1 + E(0)*(R + eps)^2*t)  # take logarithms
        done by above, length(t)
    have middle: forall t >= 0, rho(t) <= norm(w(t))
        done by cauchy_schwarz(w_hat, w(t))
    done by lower, middle, upper
    """,
)

LIMIT = Claim(
    "limit(g*rho(t)/log(t), t, oo) == 1",
    id="exponential_limit",
    setting=EXPONENTIAL_FLOW,
    uses=[SVM_GEOMETRY, DECAY, LOGARITHMIC, NEGLIGIBLE],
    proof="""
    use svm_geometry
    use decay with c = 1
    let low = -N*L(w(0))
    have forall t >= 0, forall i in 1..N, m(w(t), i) >= low  # the loss never rises, so Assumption 3 holds by itself
        have falls: L(w(t)) <= L(w(0)) by decay(t)
        have exp(-m(w(t), i)) <= N*L(w(t))  # one term is at most the sum
        done by above, falls, exp_tangent(-m(w(t), i))
    use logarithmic with a = 1, b = 1
    obtain K: real from logarithmic
    use negligible
    """,
)
