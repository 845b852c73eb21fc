"""The two plots of the docs, as SVG. They have a white ground, so that a dark page shows them."""

from math import ceil, sqrt

LEFT, TOP, SIDE = 56, 36, 300
OURS, THEIRS, INK, FAINT = "#0969da", "#bc4c00", "#1f2328", "#d8dee4"
# A share of fewer findings than this is mostly noise, and is left out.
FEWEST = 5


class Plot:
    """Both axes are in percent. The horizontal one ends at `widest`."""

    def __init__(self, title, across, up, widest=100):
        self._widest, self._title, self._parts = widest, title, []
        for x in range(0, widest + 1, 20 if widest > 60 else 10):
            self.line([(x, 0), (x, 100)], FAINT, 1)
            self.text(x, 0, x, down=16)
        for y in range(0, 101, 20):
            self.line([(0, y), (widest, y)], FAINT, 1)
            self.text(0, y, y, right=-6, down=4, anchor="end")
        self.text(widest / 2, 100, f'<tspan font-weight="bold">{title}</tspan>', down=-16)
        self.text(widest / 2, 0, across, down=36)
        turned = f"translate(18 {TOP + SIDE // 2}) rotate(-90)"
        self._parts.append(f'<text transform="{turned}" text-anchor="middle">{up}</text>')

    def _at(self, x, y):
        return round(LEFT + SIDE * x / self._widest, 1), round(TOP + SIDE * (1 - y / 100), 1)

    def line(self, points, colour, width, dashes="none"):
        path = " ".join("{},{}".format(*self._at(*point)) for point in points)
        style = f'fill="none" stroke="{colour}" stroke-width="{width}" stroke-dasharray="{dashes}"'
        self._parts.append(f'<polyline points="{path}" {style}/>')

    def dot(self, x, y, colour):
        x, y = self._at(x, y)
        self._parts.append(f'<circle cx="{x}" cy="{y}" r="4" fill="{colour}"/>')

    def text(self, x, y, words, right=0, down=0, anchor="middle", colour=INK):
        x, y = self._at(x, y)
        place = f'x="{x + right:g}" y="{y + down:g}" text-anchor="{anchor}"'
        self._parts.append(f'<text {place} fill="{colour}">{words}</text>')

    def svg(self):
        size = f'width="{LEFT + SIDE + 24}" height="{TOP + SIDE + 48}"'
        style = f'font-family="sans-serif" font-size="12" fill="{INK}"'
        head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} {style}>'
        ground = f'<title>{self._title}</title><rect {size} fill="white"/>'
        return "\n".join([head, ground, *self._parts, "</svg>\n"])


def _interval(share, count, z=1.96):
    """It returns Wilson's 95% interval of a proportion."""
    spread = z * sqrt(share * (1 - share) / count + (z / count / 2) ** 2)
    return [(share + z * z / count / 2 + x) / (1 + z * z / count) for x in (-spread, spread)]


def reliability(bins):
    plot = Plot(
        "Reliability on W&amp;I", "Mean confidence (%)", "Findings that are right (%), 95% interval"
    )
    plot.line([(0, 0), (100, 100)], "gray", 1, "4")
    bins = [x for x in bins if x.findings >= FEWEST]
    plot.line([(100 * x.confidence, 100 * x.right) for x in bins], OURS, 2)
    for x in bins:
        ends = _interval(x.right, x.findings)
        plot.line([(100 * x.confidence, 100 * end) for end in ends], OURS, 1)
        plot.dot(100 * x.confidence, 100 * x.right, OURS)
    return plot.svg()


def precision_recall(curve, sensitivities, harper):
    """It returns the plot of each threshold's score, each sensitivity's, and Harper's if given."""
    marks = [(name, x, OURS) for name, x in sensitivities.items()]
    marks += [("Harper", harper, THEIRS)] if harper else []
    most = max(x.recall for x in [*curve, *(score for _, score, _ in marks)])
    widest = min(100, 20 * ceil((most + 5) / 20))
    plot = Plot("Precision and recall on W&amp;I", "Recall (%)", "Precision (%)", widest)
    plot.line([(x.recall, x.precision) for x in curve if x.right + x.wrong >= FEWEST], OURS, 2)
    for name, x, colour in marks:
        plot.dot(x.recall, x.precision, colour)
        plot.text(x.recall, x.precision, name, right=7, down=-6, anchor="start", colour=colour)
    return plot.svg()
