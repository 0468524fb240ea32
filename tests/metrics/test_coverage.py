"""The simulation behind docs/methods.md, in the settings that defeat the textbook methods, with fewer studies."""

import math

import pytest

from support import simulation

STUDIES = 800


@pytest.mark.parametrize(
    ("check", "setting"),
    [
        ("metrics", "strong"),
        ("metrics", "sampled"),
        ("metrics", "clusters"),
        ("calibration", "weights"),
        ("calibration", "sampled"),
        ("chosen", "rare"),
        ("chosen", "weights"),
        ("models", "small"),
        ("groups", "sampled"),
    ],
)
def test_intervals_and_tests_hold_their_level(check, setting):
    figures = simulation.measured(check, [setting], STUDIES)[setting]
    noise = 2 * 100 * math.sqrt(0.05 * 0.95 / (STUDIES * simulation.CHECKS[check][2]))
    levels = {"covers": (93, 99 if check == "chosen" else 98), "rejects": (3, 7)}
    for kind, own in figures.groupby(level=0):
        lowest, highest = levels[kind]
        assert lowest <= own.mean() <= highest
        assert own[~own.between(lowest - noise, highest + noise)].to_dict() == {}
