"""Draw a scene as a frame: pieces of HTML that, joined, are the explorer's picture.

A frame comes in pieces so that the site can store once whatever settings have in common.
Whatever changes with the setting belongs inside one of the parts that `web/picture.js` names.
"""

import warnings
from collections.abc import Callable, Iterator
from html import escape
from itertools import groupby

from helpers.explorers.canvas import CHARACTER, Canvas, ticks
from helpers.explorers.marks import draw, legend_key
from helpers.explorers.scene import Image, Matrix, Panel, Scene, Text

Frame = list[str]


def describe(error: Exception) -> str:
    return f"{type(error).__name__}: {error}"


def safe_frame(make_scene: Callable[[], Scene]) -> Frame:
    """Draw a scene. An error or warning shows in the picture; in a callback it would be lost."""
    try:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            frame = draw_scene(make_scene())
    except Exception as error:
        return draw_scene(Scene([], error=describe(error)))
    messages = dict.fromkeys(str(warning.message).split("\n")[0] for warning in caught)
    return frame + [f'<p class="explorer-warning">Warning: {escape(m)}</p>' for m in messages]


def draw_scene(scene: Scene) -> Frame:
    readouts = "".join(
        f"<div><dt>{escape(name)}</dt> <dd>{escape(str(value))}</dd></div> "
        for name, value in scene.readouts.items()
    )
    frame = [f'<p class="explorer-error">{escape(scene.error)}</p>'] if scene.error else []
    if readouts:
        frame.append(f'<dl class="explorer-readouts">{readouts}</dl>')
    frame.append('<div class="explorer-panels">')
    for panel in scene.panels:
        frame += _panel(panel)
    frame.append("</div>")
    if scene.note:
        frame.append(f'<p class="explorer-note">{escape(scene.note)}</p>')
    return frame


def _panel(panel: Panel) -> Frame:
    canvas = Canvas(panel)
    box = f'x="{canvas.left}" y="{canvas.top}" width="{canvas.width}" height="{canvas.height}"'
    summary = panel.title
    if panel.x.label and panel.y.label:
        summary += f": {panel.y.label} against {panel.x.label}"
    # A wide panel scrolls sideways on a phone, so the keyboard must be able to reach it.
    scroller = ' tabindex="0"' if panel.wide else ""
    opening = (
        f'<div class="explorer-panel{" explorer-wide" if panel.wide else ""}">'
        f'<p class="explorer-panel-title">{escape(panel.title)}</p>'
        f'<div class="explorer-drawing"{scroller}>'
        f'<svg viewBox="0 0 {canvas.outer_width} {canvas.outer_height}" role="img">'
        f'<title class="x-name">{escape(summary)}</title>'
    )
    axes = "" if panel.bare else f'{_axes(canvas)}<rect class="x-box" {box}/>'
    legend = {
        mark.label: f"<span>{legend_key(mark)}{escape(mark.label)}</span> "
        for mark in panel.marks
        if not isinstance(mark, Text | Matrix | Image) and mark.label
    }
    return [
        opening,
        f'{axes}<svg class="x-clip" {box}>',
        *_marks(canvas),
        f'</svg></svg></div><p class="explorer-legend">{"".join(legend.values())}</p></div>',
    ]


def _marks(canvas: Canvas) -> Iterator[str]:
    """A group for each mark. A run of labels shares one, since each group is parsed apart."""
    for are_labels, run in groupby(canvas.panel.marks, lambda mark: isinstance(mark, Text)):
        drawn = [draw(mark, canvas) for mark in run]
        for inside in ["".join(drawn)] if are_labels else drawn:
            yield f'<g class="x-mark">{inside}</g>'


def _label(text: str, x: float, y: float, anchor: str = "middle", extra: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"{extra}>{escape(text)}</text>'


def _shorten(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def _axes(canvas: Canvas) -> str:
    panel, left, top = canvas.panel, canvas.left, canvas.top
    bottom = top + canvas.height
    x_ticks = ticks(panel.x, 10 if panel.wide else 6)
    if panel.x.ticks is None and sum(map(len, x_ticks.values())) * CHARACTER > 0.8 * canvas.width:
        x_ticks = ticks(panel.x, 3)
    room = max(5, int(canvas.width / max(len(x_ticks), 1) / (0.88 * CHARACTER)))
    grid, labels = "", ""
    for value, name in x_ticks.items():
        x = left + float(canvas.x(value))
        grid += f"M{x:.1f} {top}V{bottom}" if panel.x.ticks is None else ""
        labels += _label(name if panel.x.ticks is None else _shorten(name, room), x, bottom + 16)
    for value, name in canvas.y_ticks.items():
        y = top + float(canvas.y(value))
        grid += f"M{left} {y:.1f}h{canvas.width}" if panel.y.ticks is None else ""
        labels += _label(_shorten(name, 16), left - 5, y + 4, "end")
    titles = _label(panel.x.label, left + canvas.width / 2, bottom + 35) + _label(
        panel.y.label, -(top + canvas.height / 2), 12, extra=' transform="rotate(-90)"'
    )
    return (
        f'<path class="x-grid" d="{grid}"/><g class="x-ticks">{labels}</g>'
        f'<g class="x-titles">{titles}</g>'
    )
