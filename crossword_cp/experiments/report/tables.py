"""Lay out a table as text, Markdown, HTML or LaTeX. A name in a cell is never read as markup."""

Rows = list[list[str]]
"""A table: its headings, and then its rows."""


def render(table: Rows, style: str) -> str:
    """Lay out the table in one of tabulate's formats, with its figures aligned on the right."""
    from tabulate import tabulate

    headings, *rows = ([printable(cell) for cell in row] for row in table)
    alignment = ["left"] + ["right"] * (len(headings) - 1)
    return str(tabulate(rows, headings, style, disable_numparse=True, colalign=alignment))


def latex_table(caption: str, table: Rows) -> str:
    """Lay out a table for a paper. It needs the `booktabs` package."""
    from tabulate import LATEX_ESCAPE_RULES

    caption = printable(caption).translate(str.maketrans(LATEX_ESCAPE_RULES))
    body = f"\\caption{{{caption}}}\n{render(table, 'latex_booktabs')}"
    # At the start of a row, LaTeX would read [ or * as an option of the line break before it.
    body = body.replace("[", "{[}").replace("*", "{*}").replace("|", r"\textbar{}")
    return f"\\begin{{table}}\n\\centering\\small\n{body}\n\\end{{table}}\n"


def printable(text: str) -> str:
    return "".join(filter(str.isprintable, text))
