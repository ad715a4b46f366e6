"""A table for a paper. It needs the `booktabs` package."""

from crossword_cp.experiments.report.ranking import Table

_ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
    # After the end of a row, these would be read as its options.
    | {"[": "{[}", "*": "{*}", "\n": " ", "\r": " "}
)


def latex_table(caption: str, table: Table) -> str:
    head, *rows = (" & ".join(cell.translate(_ESCAPES) for cell in row) + r" \\" for row in table)
    return "\n".join(
        [
            r"\begin{table}",
            r"\centering\small",
            rf"\caption{{{caption.translate(_ESCAPES)}}}",
            rf"\begin{{tabular}}{{l{'r' * (len(table[0]) - 1)}}}",
            *(r"\toprule", head, r"\midrule", *rows, r"\bottomrule"),
            r"\end{tabular}",
            r"\end{table}",
            "",
        ]
    )
