"""Draw the chart in docs/census.md from the tallies of the 15x15 grids.

crossword-cp layout --size 15 --count --by entries --json > entries.json
crossword-cp layout --size 15 --count --by blocks --json > blocks.json
python scripts/draw_census.py entries.json blocks.json docs/images/census.svg
"""

import json
import sys
from pathlib import Path

import matplotlib.pyplot as plt

from crossword_cp.puzzle.style import AMERICAN

USUAL, UNUSUAL = "#1f5fa8", "#b4bcc6"


def main(by_entries: str, by_blocks: str, chart: str) -> None:
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "census"})
    figure, panels = plt.subplots(2, figsize=(8, 6), layout="constrained")
    tallies = [
        ("entries", by_entries, AMERICAN.usual_most_entries(15, 15), 1.6),
        ("blocks", by_blocks, AMERICAN.usual_most_blocks(15, 15), 0.8),
    ]
    for axes, (name, path, usual, bar_width) in zip(panels, tallies, strict=True):
        tally = {int(value): n for value, n in json.loads(Path(path).read_text())["by"].items()}
        colours = [USUAL if value <= usual else UNUSUAL for value in tally]
        axes.bar(list(tally), list(map(float, tally.values())), bar_width, color=colours, log=True)
        share = sum(n for value, n in tally.items() if value <= usual) / sum(tally.values())
        axes.set_title(f"{share:.2%} have at most {usual} {name} (dark bars)", loc="left")
        axes.set(xlabel=name, ylabel="grids (log scale)", ylim=(0.5, 1e15))
        axes.spines[["top", "right"]].set_visible(False)
    figure.suptitle("The 15×15 grids with a half turn", fontweight="bold")
    figure.savefig(chart, metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main(*sys.argv[1:])
