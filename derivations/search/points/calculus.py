"""Rough values of integrals, limits, derivatives and minima from a few values of a function, with likely errors."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import TypeAlias

from flint import arb, ctx

from derivations.kernel.enclosures import UndefinedError, UnknownError

Values: TypeAlias = Callable[[list[arb]], list[arb]]  # of the function, at each of some points

_NIL = arb(0)
_GOOD, _WORST, _NEGLIGIBLE = 2.0**-20, 2.0**-4, 2.0**-34  # as shares of the integral of the absolute value
_FINEST, _REACH = 16, 4  # nodes to a unit of t, and the largest t


def _blurred(value: arb, error: arb) -> arb:
    return value + arb(0, abs(error).upper())


def integral(f: Values, low: arb, high: arb, roughness: float) -> arb:
    """Two of Gauss's rules if they agree, as on a polynomial. `roughness` is the error that a kink or jump may hide."""
    width = high - low
    if width.is_zero():
        return width
    if not roughness:
        rough, fine = (
            [w * y for w, y in zip(ws, f([low + width * t for t in ts]), strict=True)] for ts, ws in _gauss(ctx.prec)
        )
        error = sum(fine, _NIL) - sum(rough, _NIL)
        if abs(error) <= _GOOD * sum(map(abs, fine), _NIL):
            return width * _blurred(sum(fine, _NIL), 4 * error)

    def stretched(ys: list[arb]) -> list[arb]:
        values = f([low + width * y / (1 + y) for y in ys])
        return [value / ((1 + y) * (1 + y)) for y, value in zip(ys, values, strict=True)]

    return width * over_half_line(stretched, roughness)


@lru_cache(maxsize=16)
def _gauss(bits: int) -> list[tuple[list[arb], list[arb]]]:
    """Nodes and weights from 0 to 1. None is in the middle, where a body is apt to have no value."""
    rules = ([arb.legendre_p_root(n, k, weight=True) for k in range(n)] for n in (6, 8))
    return [([(1 + t) / 2 for t, _ in rule], [w / 2 for _, w in rule]) for rule in rules]


@lru_cache(maxsize=2048)
def _node(k: int, bits: int) -> tuple[arb, arb]:
    t = (k + arb(1) / 3) / _FINEST  # off the round numbers, where poles and kinks are
    y = (arb.pi() / 2 * t.sinh()).exp().mid()
    return y, (y * t.cosh() * arb.pi() / 2).mid()


def over_half_line(f: Values, roughness: float) -> arb:
    """From 0 to infinity, by the trapezium rule in t, where y = exp(pi/2*sinh(t)). A singular end does no harm."""

    def parts(places: range) -> list[arb]:
        ys, weights = zip(*(_node(k, ctx.prec) for k in places), strict=True)
        return [w * value for w, value in zip(weights, f(list(ys)), strict=True)]

    step = _FINEST // 2
    places = range(-_REACH * _FINEST, _REACH * _FINEST + 1, step)
    found = parts(places)
    size = sum(map(abs, found), _NIL)
    if not size.is_finite():
        raise UnknownError
    for last, before in ((found[0], found[1]), (found[-1], found[-2])):
        if last * before > 0 and abs(last) > abs(before) and abs(last) * len(found) > size:
            raise UndefinedError
    ends = abs(found[0]) + abs(found[-1])
    large = [k for k, part in zip(places, found, strict=True) if not abs(part) < _NEGLIGIBLE * size]
    first, last_place = max(large[0] - step, places[0]), min(large[-1] + step, places[-1])
    total = sum(found, _NIL) * step / _FINEST
    size *= step / _FINEST
    while step > 1:
        before, found = total, parts(range(first + step // 2, last_place, step))
        step //= 2
        total = total / 2 + sum(found, _NIL) * step / _FINEST
        size = size / 2 + sum(map(abs, found), _NIL) * step / _FINEST
        error = abs(total - before) + ends + size * (roughness + 4 * _NEGLIGIBLE)
        if error < _GOOD * size:
            break
    if not error <= _WORST * size or (size.is_zero() and roughness):
        raise UnknownError
    return _blurred(total, 3 * error)


def limit(f: Values) -> arb:
    """As the argument, an integer, grows. The values must close in quickly."""
    n = arb(2) ** (ctx.prec // 10)
    near, far, farthest = f([n, n * n + 1, n * n * n])
    if abs(farthest) > 16 * abs(far) > 256 * abs(near):
        raise UndefinedError
    step = abs(farthest - far)
    if not (step.contains(0) or (8 * step < abs(far - near) and 256 * step < 1 + abs(farthest))):
        raise UnknownError
    return _blurred(farthest, step)


def derivative(f: Values, at: arb) -> arb:
    step = (abs(at) + arb(2) ** -8).mid() * arb(2) ** (-ctx.prec // 4)
    before, here, after = f([at - step, at, at + step])
    return _blurred((after - before) / (2 * step), (after - 2 * here + before) / step)


def least(f: Callable[[arb], arb | None], ends: list[arb]) -> arb:
    """Of a function that is None outside its range: the best of a wide grid, and then of ever finer ones around it."""
    grid = {0.0, *(sign * 4.0**k for sign in (1, -1) for k in range(-5, 6)), *map(float, ends)}
    grid |= {(float(a) + float(b)) / 2 for a in ends for b in ends}
    places, values = sorted(grid), dict[float, arb | None]()
    for _ in range(14):
        values |= {place: f(arb(place)) for place in places if place not in values}
        found = {place: value for place in places if (value := values[place]) is not None and value.is_finite()}
        if not found:
            raise UnknownError
        k = places.index(best := min(found, key=lambda place: found[place].mid()))
        if k in (0, len(places) - 1):  # it may fall further, beyond the grid
            raise UnknownError
        near = [abs(found[place] - found[best]) for place in places[k - 1 : k + 2] if place in found]
        places = [places[k - 1], (places[k - 1] + best) / 2, best, (best + places[k + 1]) / 2, places[k + 1]]
    return _blurred(found[best], 2 * sum(near, _NIL) + abs(found[best]) * _GOOD)
