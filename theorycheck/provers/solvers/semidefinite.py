"""A semidefinite program solved in floats, and a point of it then found exactly.

A tight certificate is singular, so rounding alone breaks it. An interior point method ends in the middle of the face
that holds every solution. That face is guessed in rationals and the program solved again on it, until there is room
to round. The coefficients may be surds, and then so may the face.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from operator import mul
from typing import Any

from flint import fmpq, fmpq_mat

from theorycheck.kernel.proof import polynomial as P
from theorycheck.kernel.proof.polynomial import Rational
from theorycheck.provers.core.context import Budget
from theorycheck.provers.solvers import surds
from theorycheck.provers.solvers.surds import Root

Column = Mapping[Any, Rational]
Square = tuple[Rational, list[Rational]]  # a positive weight, and the coefficients of what is squared
Solution = tuple[list[list[Square]], Sequence[Rational]]
Floats = Any  # numpy.ndarray
_ROOT_TWO = 2**0.5
_FLAT = 2e-6  # an eigenvalue below this share of the largest is taken for 0


def completed(matrix: Sequence[Sequence[Rational]]) -> list[Square] | None:
    """A quadratic form as a sum of squares, by exact LDLᵀ. None unless it is positive semidefinite."""
    rows, squares = [list(row) for row in matrix], []
    for k in range(len(rows)):
        row, pivot = rows[k], rows[k][k]
        if pivot < 0 or (pivot == 0 and any(row)):
            return None
        if pivot:
            unit = [x / pivot for x in row]
            squares.append((pivot, unit))
            rows = [[x - c * y for x, y in zip(r, unit, strict=True)] if (c := r[k]) else r for r in rows]
    return squares


def _unit(i: int, n: int) -> list[Rational]:
    return [fmpq(int(i == j)) for j in range(n)]


def _triangle(n: int) -> list[tuple[int, int]]:
    return [(i, j) for j in range(n) for i in range(j + 1)]


@dataclass
class _Face:
    """A block whose matrix is confined to the span of some vectors. Entry (i, j) pairs two of them."""

    span: list[list[Rational]]
    entries: list[list[Column]]

    def within(self, vectors: list[list[Rational]]) -> _Face:
        def mixed(columns: Sequence[Column], weights: Sequence[Rational]) -> Column:
            return P.add(*(P.scale(dict(c), w) for c, w in zip(columns, weights, strict=True) if w))

        half = [[mixed(row, v) for row in self.entries] for v in vectors]
        return _Face([self.spanned(v) for v in vectors], [[mixed(row, v) for v in vectors] for row in half])

    def spanned(self, weights: Sequence[Rational]) -> list[Rational]:
        used = [(w, row) for w, row in zip(weights, self.span, strict=True) if w]
        return [sum((w * row[k] for w, row in used if row[k]), fmpq(0)) for k in range(len(self.span[0]))]

    def columns(self) -> list[Column]:
        return [P.scale(dict(self.entries[i][j]), 1 + (i != j)) for i, j in _triangle(len(self.span))]

    def matrix(self, values: Sequence[Any]) -> list[list[Any]]:
        n = len(self.span)
        return [[values[max(i, j) * (max(i, j) + 1) // 2 + min(i, j)] for j in range(n)] for i in range(n)]


class _Program:
    def __init__(self, faces: list[_Face], free: Sequence[Column], target: object, roots: Sequence[Root]) -> None:
        import numpy as np

        self.faces, self.free, self.target, self.roots = faces, free, target, roots
        self.dual: Floats = None
        self.columns = [*(c for face in faces for c in face.columns()), *free]
        self.rows = list(dict.fromkeys([target, *(row for column in self.columns for row in column)]))
        number = {row: k for k, row in enumerate(self.rows)}
        self.matrix = np.zeros((len(self.rows), len(self.columns)))
        for k, column in enumerate(self.columns):
            for row, c in column.items():
                self.matrix[number[row], k] = float(c)
        self.scales = np.array([1, *abs(self.matrix[1:]).max(axis=1, initial=1e-300)])
        self.matrix /= self.scales[:, None]

    def on(self, faces: list[_Face]) -> _Program:
        return _Program(faces, self.free, self.target, self.roots)

    def parts(self, values: Sequence[Any]) -> tuple[list[list[list[Any]]], Sequence[Any]]:
        """The matrix of each block, and the free values."""
        matrices = []
        for face in self.faces:
            matrices.append(face.matrix(values))
            values = values[len(_triangle(len(face.span))) :]
        return matrices, values

    def centre(self, budget: Budget) -> Floats | None:
        budget.spend(3 + len(self.columns) / 15 + self.matrix.size / 1500)
        return self.solve() if self.matrix[0].any() else None

    def solve(self, sparing: bool = False) -> Floats | None:
        """A point in the middle of the solutions, or if `sparing` one that uses few of the blocks."""
        import clarabel
        import numpy as np
        from scipy import sparse

        sizes = [len(face.span) for face in self.faces if face.span]
        scales = [1 if i == j else _ROOT_TWO for n in sizes for i, j in _triangle(n)]
        count = len(self.columns)
        costs = [(scale == 1) * (2 + len(column)) ** 0.5 for scale, column in zip(scales, self.columns, strict=False)]
        inside = sparse.diags(-np.array(scales, float), shape=(len(scales), count))
        cones = [clarabel.PSDTriangleConeT(n) if n > 1 else clarabel.NonnegativeConeT(1) for n in sizes]
        settings = clarabel.DefaultSettings()
        settings.verbose, settings.max_iter, settings.max_threads = False, 60, 1
        settings.chordal_decomposition_enable = False
        settings.tol_feas = settings.tol_gap_abs = settings.tol_gap_rel = 1e-11
        status, rows = clarabel.SolverStatus, list(range(len(self.rows)))
        for _ in range(2):
            right = np.zeros(len(rows) + len(scales))
            right[0] = 1
            found = clarabel.DefaultSolver(
                sparse.csc_matrix((count, count)),
                sparing * np.array([*costs, *[0] * (count - len(costs))], float),
                sparse.vstack([sparse.csc_matrix(self.matrix[rows]), inside], format="csc"),
                right,
                [clarabel.ZeroConeT(len(rows)), *cones],
                settings,
            ).solve()
            dual = np.zeros(len(self.rows))
            dual[rows] = found.z[: len(rows)]
            if found.status != status.NumericalError or rows == (rows := self._independent()):
                break
        x = np.array(found.x)
        self.dual = self.dual if sparing else dual
        refuted = found.status in (
            status.PrimalInfeasible,
            status.DualInfeasible,
            status.AlmostPrimalInfeasible,
            status.AlmostDualInfeasible,
        )
        feasible = not refuted and abs(self.matrix @ x - np.eye(1, len(self.rows))[0]).max() < 1e-5
        return x if feasible else None

    def _independent(self) -> list[int]:
        """The target row, and a basis of the others. Equations that repeat each other can stall the solver."""
        from scipy.linalg import qr

        triangle, order = qr(self.matrix[1:].T, mode="r", pivoting=True)
        return [0, *sorted(1 + int(k) for k, size in zip(order, triangle.diagonal(), strict=False) if abs(size) > 1e-9)]

    def narrowed(self, x: Floats) -> list[_Face] | None:
        """Smaller faces, where the range of a block is plainly rational."""
        import numpy as np

        spectra = [np.linalg.eigh(np.array(m)) if m else None for m in self.parts(x)[0]]
        floor = _FLAT * max(s[0][-1] for s in spectra if s is not None)
        faces = []
        for face, spectrum in zip(self.faces, spectra, strict=True):
            flat = spectrum is not None and spectrum[0][0] < floor
            span = _rational_span(spectrum[1][:, spectrum[0] >= floor].T) if spectrum is not None and flat else None
            faces.append(face if span is None else face.within(span))
        return faces if any(a is not b for a, b in zip(faces, self.faces, strict=True)) else None

    def refined(self, x: Floats, budget: Budget) -> list[_Face] | None:
        """The smallest faces, from a solution to many more digits."""
        from theorycheck.provers.solvers.refinement import ranges

        scales = [P.rational(1 / Fraction(scale)) for scale in self.scales]
        exact = [[c.get(row, 0) * scale for c in self.columns] for row, scale in zip(self.rows, scales, strict=True)]
        faces = [face for face in self.faces if face.span]
        spans = ranges(exact, [len(face.span) for face in faces], x, self.dual, self.roots, budget)
        return spans and [face.within(spans.pop(0)) if face.span else face for face in self.faces]  # type: ignore[return-value]

    def spared(self) -> list[_Face] | None:
        """Without the rows of each block that a sparing solution leaves empty."""
        x = self.solve(sparing=True)
        if x is None:
            return None
        floor = _FLAT * abs(x).max()
        rows = [[i for i, row in enumerate(matrix) if row[i] > floor] for matrix in self.parts(x)[0]]
        return [
            face.within([_unit(i, len(face.span)) for i in own]) for face, own in zip(self.faces, rows, strict=True)
        ]

    def rounded(self, x: Floats) -> Solution | None:
        """Most values are rounded, as coarsely as will do, and the equations give the others."""
        from scipy.linalg import qr

        order = [int(k) for k in qr(self.matrix * (abs(x) + 1e-3), mode="r", pivoting=True)[1]]
        # Each unknown and each equation has one rational part for each member of the field's basis.
        basis = surds.basis(self.roots)
        size, table = len(basis), list[Sequence[Rational]]()
        for row in self.rows:
            entries = [c and c * b for k in order for c in [self.columns[k].get(row, 0)] for b in basis]
            entries.append(-int(row == self.target))
            table += zip(*(surds.coordinates(c, self.roots) for c in entries), strict=True) if size > 1 else [entries]
        echelon, rank = fmpq_mat([*map(list, table)]).rref()
        pivots: list[int] = []
        for r in range(rank):
            pivots.append(next(c for c in range(pivots[-1] if r else 0, size * len(order) + 1) if echelon[r, c]))
        if size * len(order) in pivots:
            return None
        for denominator in (1, 2, 12, 120, 10**4, 10**6, 10**9):
            guess = [fmpq(round(x[k] * denominator), denominator) for k in order]
            guess = [c for first in guess for c in (first, *[fmpq(0)] * (size - 1))]
            excess = echelon * fmpq_mat(len(guess) + 1, 1, [*guess, 1])
            for r, c in enumerate(pivots):
                guess[c] -= excess[r, 0]
            values = {k: sum(map(mul, basis, guess[size * j : size * (j + 1)])) for j, k in enumerate(order)}
            matrices, free = self.parts([values[k] for k in range(len(order))])
            found = []
            for face, matrix in zip(self.faces, matrices, strict=True):
                if (squares := completed(matrix)) is None:
                    break
                found.append([(w, face.spanned(v)) for w, v in squares])
            else:
                return found, free
        return None


def _rational_span(vectors: Floats) -> list[list[Rational]] | None:
    """Simple rational vectors with nearly the same span."""
    import numpy as np
    from scipy.linalg import qr

    if not len(vectors):
        return []
    pivots = sorted(qr(vectors, mode="r", pivoting=True)[1][: len(vectors)])
    echelon = np.linalg.solve(vectors[:, pivots], vectors)
    for largest, tolerance in ((12, 1e-3), (100, 2e-5), (3000, 2e-8)):
        guess = [[Fraction(x).limit_denominator(largest) for x in row] for row in echelon]
        if abs(echelon - np.array(guess, float)).max() < tolerance:
            return [[P.rational(x) for x in row] for row in guess]
    return None


def _descend(program: _Program, x: Floats | None, budget: Budget) -> Solution | None:
    for _ in range(6):
        smaller = None if x is None else program.narrowed(x)
        if smaller is None:
            break
        program = program.on(smaller)
        x = program.centre(budget)
    if x is None:
        return None
    budget.spend(program.matrix.size / 500)
    return program.rounded(x)


def exact_solution(
    blocks: Sequence[list[list[Column]]],
    free: Sequence[Column],
    target: object,
    budget: Budget,
    roots: Sequence[Root] = (),
) -> Solution | None:
    """Squares in each block, and weights of the free columns, that add up to 1 in the target row and 0 elsewhere."""
    program = _Program([_Face([_unit(i, len(b)) for i in range(len(b))], b) for b in blocks], free, target, roots)
    x = program.centre(budget)
    starts = [(program, x)]
    if x is not None and (faces := program.spared()):  # a shorter certificate, and an easier one to round
        starts.insert(0, (small := program.on(faces), small.centre(budget)))
    for each, point in starts:
        if found := _descend(each, point, budget):
            return found
    for each, point in starts:
        faces = each.refined(point, budget) if point is not None else None
        if faces and (found := _descend(exact := each.on(faces), exact.centre(budget), budget)):
            return found
    return None
