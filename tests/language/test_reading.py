"""Pasted text, errors, limits, and text that is no claim at all."""

import random

import pytest

from theorycheck import Claim, InputError

LET = ["x, eps: real", "n: integer", "u, v: vector", "A: matrix", "a: real[n]", "f: function"]


def read(show):
    return Claim(show, let=LET).statement.conclusion


@pytest.mark.parametrize(
    ("pasted", "typed"),
    [
        ("\ufeff2x − ε ≤ x²", "2*x - eps <= x^2"),
        ("|⟨u, v⟩| ≤ ‖u‖·‖v‖₁", "abs(dot(u, v)) <= norm(u)*norm(v, 1)"),
        ("-x^2 < 2^-1", "-(x^2) < 2^(-1)"),
        ("Aᵀ @ ∇f(u) = 0", "transpose(A) @ grad(f, u) == zero_vector"),
    ],
)
def test_pasted_text(pasted, typed):
    assert read(pasted) == read(typed) == read(str(read(pasted)))


@pytest.mark.parametrize(
    ("show", "message"),
    [
        ("x + y > 0", "column 5 .* y is not declared"),
        ("u*v > 0", "write dot"),
        ("1/2x > 0", "two ways"),
        ("E[u, v] > 0", r"write E\[X\]"),
        ("x \\ 2 > 0", "cannot read"),
        ("9^9^9^9 > 0", "limit"),
        pytest.param("(" * 9000 + "x" + ")" * 9000, "limit", id="brackets"),
        ("x == O(eps)", "what tends where"),
    ],
)
def test_errors(show, message):
    with pytest.raises(InputError, match=message):
        read(show)


WORDS = (
    "x n u A a f 1 0 1e9 oo + - * / ^ @ ( ) [ ] , <= == and not forall in .. : -> | ‖ ² ' sum( norm( diff( limit( O("
)


def test_mangled_claims_are_read_or_refused_and_print_back():
    rng, accepted = random.Random(0), 0
    seeds = ["sum( a [ i ] , i , 1 , n ) <= x", "norm( A @ u ) ^ 2 <= diff( x ^ 2 , x )", "forall y > 0 , | y | >= - x"]
    for _ in range(1500):
        words = rng.choice(seeds).split()
        for _ in range(rng.randint(1, 2)):
            k = rng.randrange(len(words))
            words[k : k + rng.randint(0, 1)] = rng.choices(WORDS.split(), k=rng.randint(0, 2))
        try:
            term = read(" ".join(words))
        except InputError:
            continue
        accepted += 1
        assert read(str(term)) == term
    assert accepted > 50


def test_a_free_index_of_a_sequence_ranges_over_all_its_members():
    let = ["a: integer -> real"]
    [free] = Claim("a[1] <= a[0]", let=let, assume=["a[k+1] <= a[k]"]).statement.premises
    [bound] = Claim(
        "a[1] <= a[0]", let=let, assume=["forall k: integer, 0 <= k + 1 and 0 <= k => a[k+1] <= a[k]"]
    ).statement.premises
    assert free == bound
