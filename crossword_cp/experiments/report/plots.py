"""Cactus, scatter, scaling and score plots of one group. Importing this needs matplotlib."""

import io
import math
import warnings
from collections.abc import Sequence
from statistics import fmean
from typing import Any

import matplotlib
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from crossword_cp.experiments.report.breakdowns import growing_field
from crossword_cp.experiments.report.ranking import SHORTEST, median_seconds, ranked, shortfall
from crossword_cp.experiments.results import Result, grouped

_SETTINGS: Any = {"svg.fonttype": "none", "svg.hashsalt": "plots", "text.parse_math": False}
_MARKERS = "osD^vP<>*"
_UNSETTLED_AT = 2.5  # times the cap
_MOST_TICKS = 10

_Ranked = dict[str, list[Result]]


def plots(results: Sequence[Result]) -> dict[str, bytes]:
    """Draw each kind of plot that these results allow, as SVG."""
    runs, cap = ranked(results), max(each.timeout for each in results)
    drawn = {}
    with matplotlib.rc_context(_SETTINGS), warnings.catch_warnings():
        # The browser draws the text, with whatever fonts it has.
        warnings.filterwarnings("ignore", "Glyph")
        by_time = {"cactus": _cactus, "scatter": _scatter, "scaling": _scaling}
        for kind, draw in ({"score": _score} if results[0].goal == "best" else by_time).items():
            figure = Figure(figsize=(7, 3.8), layout="constrained")
            axes = figure.subplots()
            if kind in by_time:
                _time_axis(axes, "y", cap, min(map(_place, results)))
            axes.set(ylabel="CPU seconds", title=f"{results[0].group}: {kind}")
            if draw(axes, runs, cap):
                figure.legend(loc="outside right upper", frameon=False, fontsize="small")
                file = io.BytesIO()
                figure.savefig(file, format="svg", metadata={"Date": None, "Creator": None})
                drawn[kind] = file.getvalue()
    return drawn


def _cactus(axes: Axes, runs: _Ranked, cap: float) -> bool:
    for name, own in runs.items():
        times = sorted(_place(each) for each in own if each.is_settled)
        style = _style(name, runs)
        axes.plot(range(1, len(times) + 1), times, **style)
        rest = range(len(times) + 1, len(own) + 1)
        axes.plot(rest, [_lane(name, runs, cap)] * len(rest), **_crosses(style))
    axes.set_xlabel("runs, quickest first")
    axes.xaxis.set_major_locator(ticker.MaxNLocator(integer=True))
    return True


def _scatter(axes: Axes, runs: _Ranked, cap: float) -> bool:
    best, *others = [name for name in runs if name != "auto"] or ["auto"]
    baseline = {_pairing(each): _place(each) for each in runs[best]}
    for name in others:
        paired = [each for each in runs[name] if _pairing(each) in baseline]
        across = [baseline[_pairing(each)] for each in paired]
        up = [_place(each) if each.is_settled else _lane(name, runs, cap) for each in paired]
        axes.plot(across, up, linestyle="", **_style(name, runs))
    _time_axis(axes, "x", cap, min(_place(each) for own in runs.values() for each in own))
    axes.plot(axes.get_xlim(), axes.get_xlim(), color="grey", linewidth=0.8)
    axes.set_xlabel(f"CPU seconds of {best}")
    return bool(others)


def _scaling(axes: Axes, runs: _Ranked, cap: float) -> bool:
    every = [each for own in runs.values() for each in own]
    size = growing_field(every)
    for name, own in runs.items():
        by_size = sorted(grouped(own, size).items(), key=lambda item: item[0] or 0)
        sizes = [math.sqrt(n) if size == "cells" else n for n, _ in by_size]
        medians = [max(median_seconds(each), SHORTEST) for _, each in by_size]
        style = _style(name, runs)
        axes.plot(sizes, [time if time < math.inf else math.nan for time in medians], **style)
        beyond = [n for n, time in zip(sizes, medians, strict=True) if time == math.inf]
        axes.plot(beyond, [_lane(name, runs, cap)] * len(beyond), **_crosses(style))
    axes.set_ylabel("median CPU seconds")
    if size == "cells":
        axes.set_xlabel("cells a side")
    else:
        axes.set(xlabel="words in the list", xscale="log")
    ticks = sorted(round(math.sqrt(n)) if size == "cells" else n or 1 for n in grouped(every, size))
    axes.xaxis.set_major_locator(ticker.FixedLocator(ticks, nbins=_MOST_TICKS))
    axes.xaxis.set_major_formatter(ticker.EngFormatter(sep=""))
    axes.xaxis.set_minor_locator(ticker.NullLocator())
    return len(ticks) > 1


def _score(axes: Axes, runs: _Ranked, cap: float) -> bool:
    """Plot the score over time. Several instances share no scale, so they get percentages."""
    every = [each for own in runs.values() for each in own]
    is_alone, percent = len(grouped(every, "instance")) == 1, shortfall(every)

    def height(run: Result, time: float) -> float:
        score = max(score for at, score in run.trace if at <= time)
        return score if is_alone else 100 - percent(run, score)

    for name, own in runs.items():
        if filled := [each for each in own if each.trace]:
            # A mean over a growing set of runs would fall whenever another found its first fill.
            first = max(each.trace[0][0] for each in filled)
            times = sorted({cap, *(at for each in filled for at, _ in each.trace if at >= first)})
            heights = [fmean(height(each, max(time, first)) for each in filled) for time in times]
            style = _style(name, runs)
            style["label"] += f" ({len(filled)}/{len(own)} filled)"
            places = [max(time, SHORTEST) for time in times]
            axes.step(places, heights, where="post", markevery=[0, -1], **style)
            if is_alone and (bounds := [each.bound for each in filled if each.bound is not None]):
                axes.axhline(min(bounds), color=style["color"], linestyle=":", linewidth=1)
    label = "mean score; dotted: the last bound" if is_alone else "mean score, % of the best found"
    axes.set(xscale="log", xlabel="CPU seconds", ylabel=label)
    axes.xaxis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_formatter(ticker.NullFormatter())
    return any(each.trace for each in every)


def _pairing(result: Result) -> tuple[str, int, int]:
    return result.instance, result.seed, result.repeat


def _time_axis(axes: Axes, which: str, cap: float, least: float) -> None:
    """Set up an axis of times, with a band beyond the cap for runs that settled nothing."""
    low, high = 10 ** math.floor(math.log10(min(least, cap))) / 1.3, cap * _UNSETTLED_AT**2
    axes.set(**{f"{which}scale": "log", f"{which}lim": (low, high)})
    axis, shade = (axes.xaxis, axes.axvspan) if which == "x" else (axes.yaxis, axes.axhspan)
    shade(cap, high, color="0.92", zorder=0)
    ticks = [10.0**power for power in range(-3, 8) if low <= 10.0**power <= cap]
    band = "\ntime or memory out" if which == "x" else "time or memory out"
    labels = [*(f"{tick:g}" for tick in ticks), band]
    axis.set_ticks([*ticks, cap * _UNSETTLED_AT], labels)
    axis.set_minor_formatter(ticker.NullFormatter())


def _place(result: Result) -> float:
    return max(result.seconds, SHORTEST) if result.is_settled else result.timeout * _UNSETTLED_AT


def _lane(name: str, runs: _Ranked, cap: float) -> float:
    """Give an encoding its own height in the band, so that its marks hide no others."""
    return cap * math.pow(_UNSETTLED_AT**2, (list(runs).index(name) + 1) / (len(runs) + 1))


def _style(name: str, runs: _Ranked) -> dict[str, Any]:
    index = sorted(runs).index(name)
    marker = _MARKERS[index % len(_MARKERS)]
    return {"label": name, "color": f"C{index % 10}", "marker": marker, "markersize": 4}


def _crosses(style: dict[str, Any]) -> dict[str, Any]:
    return style | {"label": None, "marker": "x", "linestyle": ""}
