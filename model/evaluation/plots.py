"""The report's three plots, as points in a unit square for the template to draw."""

from dataclasses import dataclass

import numpy as np

from .measures import calibration, curve
from .trial import Trial

Ticks = list[tuple[float, str]]
Points = list[list[float]]
_FIFTHS: Ticks = [(step / 5, f"{step * 20}%") for step in range(6)]
_RESOLUTION = 400  # points nearer than this part of a side are drawn as one


@dataclass(frozen=True)
class Plot:
    title: str
    caption: str
    x_label: str
    y_label: str
    lines: list[Points]  # one a model
    dots: list[Points]
    chance: Points
    x_ticks: Ticks
    y_ticks: Ticks


def plots(trials: list[Trial]) -> list[Plot]:
    malicious = trials[0].labelled.malicious
    curves = [curve(trial.scores, malicious) for trial in trials]
    warnings = [(trial.warned[malicious].sum(), trial.warned[~malicious].sum()) for trial in trials]
    bad, good = malicious.sum(), (~malicious).sum()
    decades = int(np.clip(np.ceil(np.log10(good)), 2, 4))

    def logarithmic(rates: np.ndarray | float) -> np.ndarray:
        return 1 + np.log10(np.maximum(rates, 10.0**-decades)) / decades

    rates = np.logspace(-decades, 0, _RESOLUTION)
    bands = [_points(*calibration(trial.scores, malicious)[:2]) for trial in trials]
    return [
        Plot(
            "ROC",
            "What each rate of false alarms buys, on a logarithmic scale. The dot marks the default verdicts.",
            "False alarms",
            "Caught",
            [_points(logarithmic(rates), np.array([each.caught_at(rate) for rate in rates])) for each in curves],
            [_points(logarithmic(alarms / good), caught / bad) for caught, alarms in warnings],
            _points(logarithmic(rates), rates),
            [(step / decades, f"{100 * 10.0 ** (step - decades):g}%") for step in range(decades + 1)],
            _FIFTHS,
        ),
        Plot(
            "Precision and recall",
            f"These lists are {bad / (bad + good):.0%} malicious. Where fewer links are, precision is lower.",
            "Caught (recall)",
            "Warnings that are right (precision)",
            [_points(each.catch_rate[1:], each.precision[1:]) for each in curves],
            [_points(caught / bad, caught / (caught + alarms)) if caught else [] for caught, alarms in warnings],
            [[side, bad / (bad + good)] for side in (0, 1)],
            _FIFTHS,
            _FIFTHS,
        ),
        Plot(
            "Calibration",
            "URLs in ten bands of score. On the dashed line, a score is the share that is malicious in these lists.",
            "Mean score",
            "Malicious",
            bands,
            bands,
            [[0, 0], [1, 1]],
            [(place, f"{place:g}") for place, _ in _FIFTHS],
            _FIFTHS,
        ),
    ]


def _points(x: np.ndarray | float, y: np.ndarray | float) -> Points:
    points = np.rint(np.column_stack([x, y]) * _RESOLUTION) / _RESOLUTION
    return points[np.r_[True, np.diff(points, axis=0).any(axis=1)]].tolist()
