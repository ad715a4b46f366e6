"""Find the best 5x5 puzzle that has a given entry, over every layout with up to four blocks.

python examples/best_mini.py PIANO
"""

import sys

import crossword_cp as cw


def main(entry: str) -> None:
    words = cw.read_words()
    ranked = []
    for layout in cw.solve(cw.LayoutProblem(5, 5)):
        if not 0 < str(layout).count("#") <= 4:
            continue
        problem = cw.FillProblem(layout, words, min_score=65, required=[entry])
        search = cw.best(problem, timeout=0.3)
        if fills := list(search):
            ranked.append((search.summary.score or 0, fills[-1]))
    if not ranked:
        sys.exit(f"found no puzzle with {entry}")
    score, fill = max(ranked, key=lambda pair: pair[0])
    print(f"{fill}\ntotal score {score:g}")
    cw.write_puzzle(cw.Puzzle(fill, title=entry.title()), "mini.ipuz")


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "PIANO")
