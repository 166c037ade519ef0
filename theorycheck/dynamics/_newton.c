/* Field.linearise and radau.collocate for small Euclidean problems, one instance at a time.
 *
 * The NumPy versions are the reference and the fallback; compiled.py is the only caller.
 * Arrays are C-contiguous doubles, with one leading row for each instance.
 */
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <math.h>

#define MOST_D 10
#define LANES 8
#define EACH(s) for (int s = 0; s < LANES; s++)

/* One number for each stage. Loops of a fixed length become vector instructions; spare lanes do no harm. */
typedef double Lanes[LANES];
/* How the equations of one coordinate depend on another coordinate, at all stages. */
typedef Lanes Block[LANES];

/* One instance. Points are `stride` apart; only the first n of them and their first d coordinates are not padding. */
typedef struct {
    const double *x, *log_shares;
    double eps, g, negligible;
    int logistic, n, d, stride;
} Row;

/* The field at each stage. `gross` sums the sizes of the velocity's terms; `hessian` has the lower triangle. */
typedef struct {
    Lanes velocity[MOST_D], gross[MOST_D], hessian[MOST_D][MOST_D];
} Linear;

/* All instances, as Python passes them. */
typedef struct {
    Py_buffer x, log_shares, eps, g;
    int logistic, n, d;
} Batch;

static Row row_of(const Batch *batch, Py_ssize_t k) {
    Row row = {(double *)batch->x.buf + k * batch->n * batch->d, (double *)batch->log_shares.buf + k * batch->n,
               ((double *)batch->eps.buf)[k], ((double *)batch->g.buf)[k], -INFINITY,
               batch->logistic, batch->n, batch->d, batch->d};
    while (row.n > 1 && row.log_shares[row.n - 1] == -INFINITY) row.n--;
    return row;
}

static inline void add(double *restrict sum, double factor, const double *restrict term) {
#pragma GCC unroll 4
    EACH(s) sum[s] += factor * term[s];
}

/* See field.py for the formulas. */
static void evaluate(const Row *row, Lanes *y, const double *clock, int stages, int gross, Linear *restrict out) {
    const int d = row->d;
    Lanes mixed[MOST_D], across = {0}, size, excess, common = {0}, total = {0}, stiffness = {0};
    for (int j = 0; j < d; j++) {
        EACH(s) out->velocity[j][s] = out->gross[j][s] = mixed[j][s] = 0;
        memset(out->hessian[j], 0, sizeof(Lanes) * (j + 1));
        if (j) EACH(s) across[s] += y[j][s] * y[j][s];
    }
    for (int s = 0; s < stages; s++) {
        const double rho = y[0][s], norm = sqrt(rho * rho + across[s]);
        size[s] = norm > 0 ? norm : 1;
        excess[s] = rho > 0 ? across[s] / (norm + rho) : norm - rho;
        common[s] = row->g * rho - row->eps * excess[s];
    }
    for (int i = 0; i < row->n; i++) {
        const double *x = row->x + i * row->stride;
        Lanes own = {0}, pull = {0}, weight = {0};
        int counts = 0;
        for (int j = 0; j < d; j++) add(own, x[j], y[j]);
        for (int s = 0; s < stages; s++) {
            const double margin = own[s] + common[s];
            double exponent = (clock[s] - common[s]) - own[s] + row->log_shares[i], curvature = 1;
            if (exponent < row->negligible) continue;
            if (row->logistic && margin < 40) {
                curvature = 1 / (1 + exp(margin < -40 ? 40 : -margin));
                if (margin < -40) exponent = clock[s] + row->log_shares[i] + 40;
            }
            pull[s] = exp(exponent < -600 ? -600 : exponent) * curvature;
            weight[s] = pull[s] * curvature;
            counts = 1;
        }
        if (!counts) continue;
        add(total, 1, pull);
        add(stiffness, 1, weight);
        for (int j = 0; j < d; j++) {
            add(out->velocity[j], x[j], pull);
            add(mixed[j], x[j], weight);
            if (gross) add(out->gross[j], fabs(x[j]), pull);
            for (int k = 0; k <= j; k++) add(out->hessian[j][k], x[j] * x[k], weight);
        }
    }
    for (int s = 0; s < stages; s++) {
        const double inverse = 1 / size[s], bend = row->eps * total[s] * inverse;
        double normal[MOST_D], gradient[MOST_D];
        for (int j = 0; j < d; j++) {
            normal[j] = y[j][s] * inverse;
            gradient[j] = j ? -row->eps * normal[j] : row->g + row->eps * excess[s] * inverse;
            out->velocity[j][s] += total[s] * gradient[j];
            out->gross[j][s] += total[s] * fabs(gradient[j]);
            mixed[j][s] += 0.5 * stiffness[s] * gradient[j];
            for (int k = 0; k <= j; k++) {
                /* 1 - (rho/size)^2 would cancel. */
                const double curve = j ? (j == k) - normal[j] * normal[k] : across[s] * inverse * inverse;
                out->hessian[j][k][s] += mixed[j][s] * gradient[k] + mixed[k][s] * gradient[j] + bend * curve;
            }
        }
    }
}

/* sum -= a v, where a block is stored by columns. */
static void subtract(double *restrict sum, Block a, const double *restrict v, int stages) {
    Lanes product = {0};
    for (int r = 0; r < stages; r++) add(product, v[r], a[r]);
    add(sum, -1, product);
}

/* Replace a block by minus its inverse: Gauss-Jordan elimination on the columns. */
static void invert(Block a, int stages) {
    for (int k = 0; k < stages; k++) {
        const double inverse = 1 / a[k][k];
        Lanes pivot = {0};
        a[k][k] = -1;
        add(pivot, inverse, a[k]);
        for (int c = 0; c < stages; c++) {
            const double factor = a[c][k];
            a[c][k] = 0;
            add(a[c], -factor, pivot);
        }
        memcpy(a[k], pivot, sizeof pivot);
    }
}

/* Solve (D + h H) correction = residual, in place, by elimination of one coordinate after another.
 *
 * Weighted by the quadrature, D has a semidefinite symmetric part, as has H. So, as in Cholesky's method, no pivots are
 * chosen, and a stiff coordinate cannot swamp a slow one.
 */
static void solve(Block derivative, Linear *field, double h, int d, int stages, Lanes *residual) {
    Block a[MOST_D][MOST_D];
    for (int j = 0; j < d; j++)
        for (int k = 0; k < d; k++) {
            if (j == k) memcpy(a[j][k], derivative, sizeof(Block));
            else memset(a[j][k], 0, sizeof(Block));
            const double *hessian = j < k ? field->hessian[k][j] : field->hessian[j][k];
            for (int s = 0; s < stages; s++) a[j][k][s][s] += h * hessian[s];
        }
    for (int p = 0; p < d; p++) {
        invert(a[p][p], stages);
        /* Row p is divided by its pivot, and then taken from the rows below it. */
        for (int k = p + 1; k <= d; k++)
            for (int c = 0; c < (k < d ? stages : 1); c++) {
                double *column = k < d ? a[p][k][c] : residual[p];
                Lanes divided = {0};
                if (p || k == d) subtract(divided, a[p][p], column, stages);
                else add(divided, -column[c], a[p][p][c]); /* so far the block is diagonal */
                memcpy(column, divided, sizeof divided);
                for (int j = p + 1; j < d; j++) {
                    double *below = k < d ? a[j][k][c] : residual[j];
                    if (p) subtract(below, a[j][p], divided, stages);
                    else EACH(s) below[s] -= h * field->hessian[j][0][s] * divided[s];
                }
            }
    }
    for (int p = d - 2; p >= 0; p--)
        for (int k = p + 1; k < d; k++) subtract(residual[p], a[p][k], residual[k], stages);
}

/* Leave out what cannot move the state: trailing coordinates that are 0 throughout, and points too light to count. */
static void trim(Row *row, const double *y, const double *z, int stages, double h, const double *scale) {
    double reach = row->eps + fabs(row->g), least = INFINITY;
    int d = 1;
    for (int j = 0; j < row->stride; j++) {
        double top = 0;
        for (int i = 0; i < row->n; i++)
            if (fabs(row->x[i * row->stride + j]) > top) top = fabs(row->x[i * row->stride + j]);
        int used = top != 0 || y[j] != 0;
        for (int s = 0; s < stages; s++) used |= z[s * row->stride + j] != 0;
        if (used) d = j + 1;
        if (scale[j] < least) least = scale[j];
        reach += top;
    }
    row->d = d;
    /* A tiny step moves less than the tolerance as a whole, yet its direction must be right. */
    row->negligible = log(1e-7 * least / ((h > 1 ? h : 1) * reach * row->n));
}

/* Newton's method on the increments, in place. Returns whether it converged. */
static int newton(const Row *row, const double *y, const double *clocks, double h, const double *scale,
                  Block derivative, int stages, int most, double *increments) {
    const int d = row->d;
    Lanes z[MOST_D], state[MOST_D], correction[MOST_D];
    Linear field;
    double before = 0;
    for (int iteration = 0; iteration < most; iteration++) {
        for (int j = 0; j < d; j++)
            EACH(s) {
                z[j][s] = s < stages ? increments[s * row->stride + j] : 0;
                state[j][s] = y[j] + z[j][s];
            }
        evaluate(row, state, clocks, stages, 0, &field);
        for (int j = 0; j < d; j++) {
            EACH(s) correction[j][s] = h * field.velocity[j][s];
            subtract(correction[j], derivative, z[j], stages);
        }
        solve(derivative, &field, h, d, stages, correction);
        double size = 0;
        for (int j = 0; j < d; j++)
            for (int s = 0; s < stages; s++) {
                const double part = fabs(correction[j][s]) / scale[j];
                if (!isfinite(part)) return 0;
                if (part > size) size = part;
                increments[s * row->stride + j] += correction[j][s];
            }
        if (size < 0.03 || (size < 0.01 * before && size * size < 0.01 * before)) return 1;
        if (iteration >= 2 && !(size < 2 * before)) return 0;
        before = size;
    }
    return 0;
}

static int holds(const Py_buffer *buffer, Py_ssize_t count) {
    return buffer->len == count * (Py_ssize_t)sizeof(double);
}

static int fits(const Batch *b, Py_ssize_t rows) {
    return b->n > 0 && b->d > 0 && b->d <= MOST_D && holds(&b->x, rows * b->n * b->d) &&
           holds(&b->log_shares, rows * b->n) && holds(&b->eps, rows) && holds(&b->g, rows);
}

static PyObject *finish(Batch *batch, Py_buffer *buffers, int count, int valid) {
    Py_buffer *own[] = {&batch->x, &batch->log_shares, &batch->eps, &batch->g};
    for (int k = 0; k < 4 + count; k++) PyBuffer_Release(k < 4 ? own[k] : &buffers[k - 4]);
    if (!valid) PyErr_SetString(PyExc_ValueError, "the sizes of the arrays do not match");
    return valid ? Py_NewRef(Py_None) : NULL;
}

#define BATCH(b) &b.x, &b.log_shares, &b.eps, &b.g, &b.logistic, &b.n, &b.d
#define AT(k) ((double *)a[k].buf)

static PyObject *linearise(PyObject *self, PyObject *args) {
    enum { Y, CLOCK, VELOCITY, GROSS, HESSIAN, COUNT };
    Py_buffer a[COUNT];
    Batch b;
    int times;
    if (!PyArg_ParseTuple(args, "y*y*y*y*piiiy*y*w*w*w*", BATCH(b), &times, a, a + 1, a + 2, a + 3, a + 4)) return NULL;
    const Py_ssize_t rows = b.eps.len / sizeof(double), states = rows * times, d = b.d;
    const int valid = fits(&b, rows) && holds(a + Y, states * d) && holds(a + CLOCK, states) &&
                      holds(a + VELOCITY, states * d) && holds(a + GROSS, states * d) &&
                      holds(a + HESSIAN, states * d * d);
    for (Py_ssize_t k = 0; valid && k < states; k++) {
        const Row row = row_of(&b, k / times);
        Lanes y[MOST_D] = {{0}};
        Linear field;
        for (int j = 0; j < d; j++) y[j][0] = AT(Y)[k * d + j];
        evaluate(&row, y, AT(CLOCK) + k, 1, 1, &field);
        for (int j = 0; j < d; j++) {
            AT(VELOCITY)[k * d + j] = field.velocity[j][0];
            AT(GROSS)[k * d + j] = field.gross[j][0];
            for (int i = 0; i <= j; i++)
                AT(HESSIAN)[(k * d + j) * d + i] = AT(HESSIAN)[(k * d + i) * d + j] = field.hessian[j][i][0];
        }
    }
    return finish(&b, a, COUNT, valid);
}

static PyObject *collocate(PyObject *self, PyObject *args) {
    enum { Y, CLOCKS, H, SCALE, DERIVATIVE, Z, COUNT };
    Py_buffer a[COUNT];
    Batch b;
    int stages, most;
    if (!PyArg_ParseTuple(args, "y*y*y*y*piiiiy*y*y*y*y*w*", BATCH(b), &stages, &most, a, a + 1, a + 2, a + 3, a + 4,
                          a + 5))
        return NULL;
    const Py_ssize_t rows = b.eps.len / sizeof(double), d = b.d, m = stages * d;
    const int valid = fits(&b, rows) && stages > 0 && stages <= LANES && holds(a + Y, rows * d) &&
                      holds(a + CLOCKS, rows * stages) && holds(a + H, rows) && holds(a + SCALE, rows * d) &&
                      holds(a + DERIVATIVE, stages * stages) && holds(a + Z, rows * m);
    Block derivative = {{0}};
    for (int k = 0; valid && k < stages * stages; k++) derivative[k % stages][k / stages] = AT(DERIVATIVE)[k];
    for (Py_ssize_t k = 0; valid && k < rows; k++) {
        Row row = row_of(&b, k);
        double *y = AT(Y) + k * d, *z = AT(Z) + k * m;
        trim(&row, y, z, stages, AT(H)[k], AT(SCALE) + k * d);
        if (!newton(&row, y, AT(CLOCKS) + k * stages, AT(H)[k], AT(SCALE) + k * d, derivative, stages, most, z))
            for (int j = 0; j < m; j++) z[j] = NAN;
    }
    return finish(&b, a, COUNT, valid);
}

static PyMethodDef methods[] = {{"linearise", linearise, METH_VARARGS}, {"collocate", collocate, METH_VARARGS}, {NULL}};
static PyModuleDef module = {PyModuleDef_HEAD_INIT, "_newton", NULL, 0, methods};

PyMODINIT_FUNC PyInit__newton(void) { return PyModuleDef_Init(&module); }
