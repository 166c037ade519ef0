"""Terms and types: they cannot change, and a copy is the same."""

import copy
import pickle

import pytest

from theorycheck.logic import terms as T
from theorycheck.logic.types import INTEGER, REAL, IllTyped, array, arrow, named_type, resized

FAMILY = arrow(INTEGER, array("n"))


def test_a_type_exists_once():
    same = [pickle.loads(pickle.dumps(FAMILY)), copy.deepcopy(FAMILY), named_type(str(FAMILY))]
    assert all(other is FAMILY for other in [*same, resized(arrow(INTEGER, array("m")), {"m": "n"})])
    assert arrow(arrow(REAL, REAL), REAL) != arrow(REAL, arrow(REAL, REAL))  # though they print alike


@pytest.mark.parametrize(("thing", "field"), [(T.var("x") + 1, "op"), (T.ONE, "__class__"), (FAMILY, "scalar")])
def test_nothing_can_be_assigned(thing, field):
    with pytest.raises(AttributeError):
        setattr(thing, field, None)


def test_a_binder_is_opened_at_each_depth_and_for_its_own_type_only():
    i, x, y = T.var("i", INTEGER), T.var("x"), T.var("y")
    f = T.lam(x, x + T.make("sum", T.lam(i, i * x), 1, 3))
    assert f(y) == pickle.loads(pickle.dumps(f))(y) == y + T.make("sum", T.lam(i, i * y), 1, 3)
    with pytest.raises(IllTyped):
        T.Term("lambda", f.args, arrow(INTEGER, REAL))
