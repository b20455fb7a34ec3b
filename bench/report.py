"""Turns results into a Markdown table of winners and a self-contained HTML page."""
import math
from collections.abc import Callable
from html import escape

from tasks import Measurement, Result

MOST_GROWTH = 12  # in time or memory, for ten times the size
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"]
WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM = 480, 250, 76, 36, 26, 44
STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; max-width: 1200px; margin: 2em auto; padding: 0 1em; color: #222 }
h2 { margin: 2em 0 0; font-size: 1.15em } h2 + p { margin: .2em 0 }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; display: block; overflow-x: auto }
th, td { padding: .15em .8em; text-align: right; white-space: nowrap; border-bottom: 1px solid #ddd }
th:first-child, td:first-child { text-align: left }
td:last-child { white-space: normal }
svg { width: 540px; max-width: 100%; font-size: 12px } svg line { stroke: #e4e4e4 } .problem { color: #b00020 }
"""


def duration(seconds: float) -> str:
    scale, unit = (1e6, "µs") if seconds < 0.9995e-3 else (1e3, "ms") if seconds < 0.9995 else (1, "s")
    return f"{seconds * scale:.3g} {unit}"


def mebibytes(amount: float) -> str:
    return f"{amount:,.0f} MiB" if amount >= 10 else f"{amount:.2g} MiB"


def series(result: Result, name: str) -> list[Measurement]:
    return [point for point in result.measurements if point.implementation == name]


def growth(result: Result, point: Measurement) -> float | None:
    """How many times the CPU time or the memory, whichever grew more, ten times the size cost to get here."""
    earlier = [other for other in series(result, point.implementation) if other.size * 10 == point.size]
    if not earlier or not earlier[0].cpu_seconds:
        return None
    return max(point.cpu_seconds / earlier[0].cpu_seconds, point.peak_kib / earlier[0].peak_kib)


def is_baseline(result: Result, point: Measurement) -> bool:
    return result.task.implementations[point.implementation].baseline


def against_baseline(result: Result, point: Measurement) -> str:
    for other in result.measurements:
        if other.size == point.size and other is not point and is_baseline(result, other):
            return f"{point.seconds / other.seconds:.2f} × {other.implementation}"
    return ""


def problems(result: Result) -> list[str]:
    steep = [f"{point.implementation} grew {factor:.0f} times on the way to {point.size:,}"
             for point in result.measurements if (factor := growth(result, point) or 0) > MOST_GROWTH]
    return [f"{kind}: {' '.join(text.split())}"
            for kind, texts in [("FAILED", result.failed), ("skipped", result.skipped), ("steep", steep)]
            for text in texts]


def winner_row(result: Result) -> list[str]:
    """At the largest size that every implementation ran."""
    rivals = [point for point in result.measurements if not is_baseline(result, point)]
    sizes = [point.size for point in rivals]
    size = max(sizes, key=lambda size: (sizes.count(size), size))
    best, *rest = sorted((point for point in rivals if point.size == size), key=lambda point: point.seconds)
    return [result.task.name, f"{size:,} {result.task.unit}", best.implementation, duration(best.seconds),
            mebibytes(best.peak_kib / 1024), against_baseline(result, best),
            "; ".join(f"{point.implementation}: {point.seconds / best.seconds:.2f} ×" for point in rest)]


def winner_rows(results: list[Result]) -> list[list[str]]:
    return [["Task", "Size", "Winner", "Time", "Memory", "Against baseline", "The others take"]] + [
        winner_row(result) for result in results
        if any(not is_baseline(result, point) for point in result.measurements)]


def winners(results: list[Result]) -> str:
    head, *rows = winner_rows(results)
    lines = ["| " + " | ".join(row) + " |" for row in [head, ["---"] * len(head), *rows]]
    notes = [f"- {result.task.name}, {text}" for result in results for text in problems(result)]
    return "\n".join([*lines, "", *notes]).rstrip() + "\n"


def colour(result: Result, name: str) -> str:
    return COLOURS[list(result.task.implementations).index(name) % len(COLOURS)]


def log_scale(low: float, high: float, start: float, end: float) -> Callable[[float], float]:
    if low == high:
        return lambda _: (start + end) / 2
    return lambda value: round(start + (end - start) * math.log(value / low) / math.log(high / low), 1)


def chart(result: Result, title: str, value: Callable[[Measurement], float], show: Callable[[float], str]) -> str:
    sizes = sorted({point.size for point in result.measurements})
    powers = [math.log10(value(point)) for point in result.measurements]
    ticks = [10.0**power for power in range(math.floor(min(powers)), math.floor(max(powers)) + 2)]
    x = log_scale(sizes[0], sizes[-1], LEFT, WIDTH - RIGHT)
    y = log_scale(ticks[0], ticks[-1], HEIGHT - BOTTOM, TOP)
    parts = [f'<text x="{LEFT}" y="14" font-weight="bold">{title}</text>',
             f'<text x="{WIDTH / 2}" y="{HEIGHT - 6}" text-anchor="middle">{escape(result.task.unit)}</text>']
    parts += [f'<line x1="{LEFT}" x2="{WIDTH - RIGHT}" y1="{y(tick)}" y2="{y(tick)}"/>'
              f'<text x="{LEFT - 8}" y="{y(tick) + 4}" text-anchor="end">{show(tick)}</text>' for tick in ticks]
    parts += [f'<text x="{x(size)}" y="{HEIGHT - BOTTOM + 18}" text-anchor="middle">{size:,}</text>' for size in sizes]
    for name in result.task.implementations:
        points = [(x(point.size), y(value(point))) for point in series(result, name)]
        path = " ".join(f"{across},{down}" for across, down in points)
        parts.append(f'<polyline points="{path}" fill="none" stroke="{colour(result, name)}" stroke-width="2"/>')
        parts += [f'<circle cx="{at[0]}" cy="{at[1]}" r="3.5" fill="{colour(result, name)}"/>' for at in points]
    return f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{title} against size">{"".join(parts)}</svg>'


def table(rows: list[list[str]]) -> str:
    """The cells are HTML."""
    head, *body = rows
    return "".join(["<table><tr>", *(f"<th>{cell}" for cell in head),
                    *("<tr>" + "".join(f"<td>{cell}" for cell in row) for row in body), "</table>"])


def section(result: Result) -> str:
    parts = [f'<h2 id="{escape(result.task.name)}">{escape(result.task.name)}</h2><p>{escape(result.task.title)}</p>']
    parts += [f'<p class="problem">{escape(text)}</p>' for text in problems(result)]
    if not result.measurements:
        return "\n".join(parts)
    parts.append(chart(result, "Time", lambda point: point.seconds, duration))
    parts.append(chart(result, "Peak memory", lambda point: point.peak_kib / 1024, mebibytes))
    rows = [["Implementation", escape(result.task.unit), "Time", "CPU", "Memory", "Runs", "Growth", "Against baseline"]]
    for name in result.task.implementations:
        rows += [[f'<span style="color:{colour(result, name)}">●</span> {escape(name)}', f"{point.size:,}",
                  duration(point.seconds), duration(point.cpu_seconds), mebibytes(point.peak_kib / 1024),
                  str(point.runs), f"{factor:.1f} ×" if (factor := growth(result, point)) else "",
                  escape(against_baseline(result, point))] for point in series(result, name)]
    return "\n".join([*parts, table(rows)])


def page(results: list[Result], about: dict[str, str]) -> str:
    head, *rows = ([escape(cell) for cell in row] for row in winner_rows(results))
    return "\n".join([
        '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">',
        f"<title>racheck benchmarks</title><style>{STYLE}</style><h1>racheck benchmarks</h1>",
        "<p>" + "<br>".join(f"<b>{key.title()}:</b> {escape(value)}" for key, value in about.items()) + "</p>",
        "<p>Times are medians, and both axes are logarithmic. Growth is the cost of ten times the size, in CPU time or "
        "in memory, whichever rose more.</p>",
        table([head] + [[f'<a href="#{name}">{name}</a>', *rest] for name, *rest in rows]),
        *map(section, results), ""])
