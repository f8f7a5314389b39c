"""Tables of scores, in Markdown."""

from collections.abc import Container, Sequence
from statistics import mean, stdev


def table(header: Sequence[str], rows: Sequence[Sequence[str]], right: Container[int] = ()) -> str:
    """`right` has the numbers of the columns to align right."""
    lines = [header, ["--:" if column in right else "---" for column in range(len(header))], *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines)


def spread(values: Sequence[float], digits: int = 3) -> str:
    """The mean, and the standard deviation over the seeds."""
    return f"{mean(values):.{digits}f}" + (f" ± {stdev(values):.{digits}f}" if len(values) > 1 else "")
