"""Severity curves: where the lines of each chart lie, for the template to draw as SVG."""

from collections.abc import Iterable, Sequence
from math import floor
from typing import NamedTuple

from noisebench.metrics.across import CLEAN
from noisebench.report.pages.findings import Findings
from noisebench.report.pages.grid import Grid, Tile, against_clean
from noisebench.report.pages.overview import METRIC_NAMES, Noises
from noisebench.report.table import shown


class Frame(NamedTuple):
    width: int = 280
    height: int = 190
    left: int = 32
    right: int = 268
    top: int = 10
    bottom: int = 152


class Line(NamedTuple):
    model: int
    points: str
    band: str  # the outline of its 95% interval


class Chart(NamedTuple):
    noise: str
    lines: list[Line]
    summary: str


class Curves(NamedTuple):
    """All charts share their axes."""

    metric: str
    frame: Frame
    x_ticks: dict[str, float]
    y_ticks: dict[str, float]
    charts: list[Chart]
    drawn: list[int]
    values: Grid


def curves(models: Sequence[Findings], noises: Noises) -> Curves | None:
    sweeps = {n: model.evaluation.sweep for n, model in enumerate(models) if model.evaluation.sweep}
    if not sweeps:
        return None
    metric = models[min(sweeps)].evaluation.sets[CLEAN].ranking_metric
    series = {
        (noise, model): {p.rate: p for p in sweep[noise] if getattr(p, metric) is not None}
        for noise in noises
        for model, sweep in sweeps.items()
        if noise in sweep
    }
    scores = {
        key: {rate: getattr(point, metric) for rate, point in points.items()}
        for key, points in series.items()
        if points
    }
    if not scores:
        return None
    rates = sorted({rate for line in scores.values() for rate in line})
    lowest = 100 * min(min(line.values()) for line in scores.values())
    step = next(step for step in (1, 2, 5, 10, 20) if 100 - lowest <= 5 * step)
    start, widest, frame = min(step * floor(lowest / step), 100 - step), rates[-1] or 1, Frame()

    def x(rate: float) -> float:
        return round(frame.left + (frame.right - frame.left) * rate / widest, 1)

    def y(percent: float) -> float:
        height = max(0, percent - start) / (100 - start)
        return round(frame.bottom - (frame.bottom - frame.top) * height, 1)

    def path(points: Iterable[tuple[float, float]]) -> str:
        return " ".join(f"{x(rate)},{y(100 * score)}" for rate, score in points)

    def line(noise: str, model: int) -> Line:
        bounds = [
            (rate, point.intervals[metric])
            for rate, point in series[noise, model].items()
            if point.intervals and metric in point.intervals
        ]
        outline = [(r, low) for r, (low, _) in bounds] + [(r, up) for r, (_, up) in bounds[::-1]]
        return Line(model, path(scores[noise, model].items()), path(outline))

    def chart(noise: str) -> Chart:
        own = {model: list(scores[noise, model].values()) for n, model in scores if n == noise}
        ends = (f"{models[m].name} from {shown(v[0])} to {shown(v[-1])}" for m, v in own.items())
        return Chart(noise, [line(noise, model) for model in own], "; ".join(ends))

    rows = [
        [Tile(noise, models[model].name), *(against_clean(by.get(0), by.get(r)) for r in rates)]
        for (noise, model), by in scores.items()
    ]
    header = [Tile("noise", "model"), *(Tile(f"{rate:g}") for rate in rates)]
    return Curves(
        METRIC_NAMES[metric],
        frame,
        x_ticks={f"{widest * i / 4:g}": x(widest * i / 4) for i in range(5)},
        y_ticks={str(percent): y(percent) for percent in range(start, 101, step)},
        charts=[chart(noise) for noise in dict.fromkeys(noise for noise, _ in scores)],
        drawn=sorted({model for _, model in scores}),
        values=Grid(f"{METRIC_NAMES[metric]} at each rate", header, rows),
    )
