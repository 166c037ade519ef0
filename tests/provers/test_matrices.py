import pytest

TRUE = """vector-03 vector-06 vector-07 vector-09 vector-11 vector-16 vector-17 psd-cauchy-schwarz psd-congruence weyl
operator-frobenius ridge-inverse ridge-norm fenchel-young-matrix sherman-morrison projector rank-one-determinant
determinant-grows psd-kernel trace-commutator two-layers product-perturbation orthogonal-eigenvectors norm-order attack
reverse-minkowski worst-attack coordinate-sum hoelder-three"""
NEAR_MISSES = """vector-02 vector-08 vector-15 vector-19 square-monotone weyl-reversed oblique-projector
trace-square-indefinite attack-euclidean inverse-product determinant-indefinite hoelder-mismatched"""


@pytest.mark.parametrize("name", TRUE.split())
def test_proved_in_every_dimension(name, claims, trusted):
    assert trusted(claims[name]) is not None


@pytest.mark.parametrize("name", NEAR_MISSES.split())
def test_near_miss_is_not_proved(name, claims, trusted):
    assert trusted(claims[name], thorough=False) is None
