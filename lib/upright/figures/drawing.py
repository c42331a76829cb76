"""What a function draws with matplotlib and prints, caught as `interact` would show it."""

import base64
import contextlib
import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any
from unittest.mock import patch

import matplotlib.pyplot as plt
import numpy as np
from IPython.core.getipython import get_ipython
from IPython.utils.capture import capture_output
from matplotlib._pylab_helpers import Gcf
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from PIL import Image

from upright.figures.still.compose import encoded, stacked

DPI = 144
"""One and a half times a screen's."""


@dataclass(frozen=True, repr=False)
class Drawing:
    """Figures, one above another, and the words that came with them."""

    png: bytes | None
    note: str

    def __repr__(self) -> str:
        return self.note

    def picture(self) -> dict[str, Any]:
        """As the browser takes it."""
        return {"type": "Drawing", "png": self.png and base64.b64encode(self.png).decode()}


@dataclass(frozen=True)
class Caught:
    """All that came of one call."""

    result: object
    figures: list[Figure]
    printed: str

    def drawing(self) -> Drawing:
        """A number or words that the function returned are shown after what it printed."""
        said = [self.result] if isinstance(self.result, str | int | float | np.number) else []
        note = "\n".join(map(str, [*self.printed.rstrip().splitlines(), *said]))
        return Drawing(encoded(stacked(map(_image, self.figures))) if self.figures else None, note)


def caught(call: Callable[[], object]) -> Caught:
    """Make the call. It finds none of pyplot's figures open, and leaves none of its own."""
    figures: list[Figure] = []

    def show(*_: object, **__: object) -> None:
        figures.extend(plt.figure(number) for number in plt.get_fignums())
        plt.close("all")

    with (
        patch.dict(Gcf.figs, clear=True),
        patch.object(plt, "show", show),
        _displayed_by(figures.append),
        capture_output(stderr=False) as output,
    ):
        try:
            result = call()
        finally:
            show()
    figures = [f for f in dict.fromkeys([*figures, *_figures_of(result)]) if f.get_children()[1:]]
    displayed = "".join(f"{each.data.get('text/plain', '')}\n" for each in output.outputs)
    return Caught(result, figures, output.stdout + displayed)


@contextlib.contextmanager
def _displayed_by(take: Callable[[Figure], None]) -> Iterator[None]:
    """For `display(figure)`, `figure.show()`, and a `show` that was imported by name."""
    shell: Any = get_ipython()
    printers = shell.display_formatter.ipython_display_formatter.type_printers if shell else {}
    with patch.dict(printers, {Figure: take}):
        yield


def _figures_of(result: object) -> Iterator[Figure]:
    """Of a figure, axes or lines, or of any nest of them."""
    if isinstance(result, Artist) and result.figure is not None:
        yield result.figure.figure  # the whole, if that is a subfigure
    elif isinstance(result, list | tuple | dict):
        for item in result.values() if isinstance(result, dict) else result:
            yield from _figures_of(item)
    elif isinstance(result, np.ndarray) and result.dtype == object:
        yield from _figures_of(result.tolist())


def _image(figure: Figure) -> Image.Image:
    file = io.BytesIO()
    quick = {"compress_level": 0}
    figure.savefig(file, format="png", dpi=DPI, bbox_inches="tight", pil_kwargs=quick)
    return Image.open(file)
