"""A tiny fill and a tiny diagramless, with their known answers."""

RING = "CA.\n.#.\n...\n"
SCORES = {"CAT": 60, "COW": 50, "TEN": 50, "WIN": 70, "TAN": 40}
WORDS = "".join(f"{word};{score}\n" for word, score in SCORES.items())
BEST, OTHER = "CAT/O#E/WIN", "CAT/O#A/WIN"
# With these, the highest total and the highest worst entry belong to different fills.
UNEVEN = {"CAT": 60, "COW": 60, "WIN": 60, "TEN": 60, "WET": 99, "TOT": 30}
UNEVEN_BEST = "CAT/O#O/WET"

ACROSS, DOWN = (1, 4, 6, 7, 8), (1, 2, 3, 4, 5)
CLUES = "Across: 1 4 6 7 8\nDown: 1 2 3 4 5\n"
CORNERS, STAIRS = "#...#/...../...../...../#...#", "##.../...../...../...../...##"
CERTAIN = ["#?..?", ".....", ".....", ".....", "?..?#"]
ODDS = [[1, 0.5, 0, 0, 0.5], [0] * 5, [0] * 5, [0] * 5, [0.5, 0, 0, 0.5, 1]]
ANSWERS = ["PUT", "FINAL", "ALIKE", "NOTED", "TEN", "PILOT", "UNITE", "TAKEN", "FAN", "LED"]
MINIS = ["#FAN#/PILOT/UNITE/TAKEN/#LED#", "#PUT#/FINAL/ALIKE/NOTED/#TEN#"]


def lines(flat):
    return flat.replace("/", "\n") + "\n"


def holds(record, **expected):
    """A record may have other fields besides the expected ones."""
    found = {name: record[name] for name in expected}
    assert found == expected, f"{found} is not {expected}"
