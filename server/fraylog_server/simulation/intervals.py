"""95% confidence intervals that stay honest for few fights and for one-sided ones."""

from math import sqrt
from statistics import NormalDist

from ..engine.values import Frozen

_Z = NormalDist().inv_cdf(0.975)
_DIGITS = 6


class Estimate(Frozen):
    value: float
    low: float
    high: float


def rate(count: int, fights: int) -> Estimate:
    """A share of the fights, with Wilson's score interval."""
    padded = fights + _Z**2
    middle = (count + _Z**2 / 2) / padded
    reach = _Z * sqrt(count * (fights - count) / fights + _Z**2 / 4) / padded
    return _estimate(count / fights, middle, reach)


def paired_change(gained: int, lost: int, fights: int) -> Estimate:
    """The change in a share between two runs on the same seeds, with Agresti and Min's interval.

    Fights that went the same way in both say nothing, which makes it narrower than two of `rate`.
    """
    padded, net = fights + 2, gained - lost
    reach = _Z * sqrt(gained + lost + 1 - net**2 / padded) / padded
    return _estimate(net / fights, net / padded, reach)


def _estimate(value: float, middle: float, reach: float) -> Estimate:
    low, high = max(middle - reach, -1), min(middle + reach, 1)
    # Adding zero turns -0.0 into 0.0.
    return Estimate(*(round(each, _DIGITS) + 0.0 for each in (value, low, high)))
