"""The objects that several results share, stated once."""

# Gradient descent with a constant step, on a smooth function that has a minimiser.
DESCENT = ["f: function", "x_init, x_star: vector", "L, eta: real", "k: integer"]
ITERATES = ["x[0] = x_init", "x[j+1] = x[j] - eta*grad(f, x[j])"]
SMOOTH = ["L > 0", "smoothness: smooth(f, L)", "short: 0 < eta <= 1/L", "lowest: minimizer(f, x_star)"]

# One coordinate of Adam or AMSGrad. The gradients are arbitrary, since the linear losses g[s]·θ give any sequence.
ADAPTIVE = ["T, t: integer", "g: real[T]", "alpha0, beta2: real"]
AVERAGED = "beta2*v[s-1] + (1 - beta2)*g[s]^2"
MOMENT = ["v[0] = 0", f"v[s] = {AVERAGED}", "alpha(s: integer) = alpha0/sqrt(s)"]
ROUNDS = ["alpha0 > 0", "1 <= t < T"]
