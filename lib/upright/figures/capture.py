"""Captures what one call of a function prints, displays, draws with matplotlib and returns.

JupyterLab may move a slider on one thread while a cell is running on another. So output is
redirected for the calling thread alone, and the cell keeps its own.
"""

import base64
import io
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass
from functools import partial
from numbers import Number
from typing import Any
from unittest.mock import patch

import matplotlib.pyplot as plt
import numpy as np
from IPython.core.formatters import DisplayFormatter
from IPython.core.getipython import get_ipython
from matplotlib._pylab_helpers import Gcf
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from PIL import Image

from upright.figures.player import Player, animate
from upright.figures.plot import Panel, Plot
from upright.figures.still.compose import encode_png, stack_images
from upright.simulation.run import Run

DPI = 144
"""One and a half times a screen's."""

Output = dict[str, Any]
"""A stream or a display, in the form that a notebook stores."""

_LOCK = threading.RLock()
"""Two threads that patched the same objects at once could restore them in the wrong order."""


@dataclass(frozen=True)
class Captured:
    """All that one call showed."""

    picture: Plot | Player | None
    """What the browser draws."""
    png: bytes | None
    """The matplotlib figures, one above another."""
    outputs: list[Output]
    """Everything else, in order."""

    @property
    def text(self) -> str:
        """The outputs as plain text, without warnings."""
        return "".join(map(_plain_text, self.outputs)).rstrip()

    @property
    def is_rich(self) -> bool:
        """Whether the outputs have more than `text` has, such as a table or a formula."""
        return any(
            output.get("name") == "stderr" or output.get("data", {}).keys() - {"text/plain"}
            for output in self.outputs
        )


def capture(call: Callable[[], object], *, stderr: bool) -> Captured:
    """Make the call. It finds none of pyplot's figures open, and leaves none of its own."""
    shell: Any = get_ipython()
    with _LOCK, ExitStack() as patches:
        collector = _Collector(shell.display_formatter if shell else DisplayFormatter())
        redirections: list[tuple[Any, str, Callable[..., Any]]] = [
            (plt, "show", collector.take_pyplot_figures),
            (sys.stdout, "write", partial(collector.write, "stdout")),
        ]
        if stderr:
            redirections.append((sys.stderr, "write", partial(collector.write, "stderr")))
        if shell:
            redirections.append((shell.display_formatter, "format", collector.format))
            redirections.append((shell.display_pub, "publish", collector.publish))
            redirections.append((shell.display_pub, "clear_output", collector.clear_output))
        for redirection in redirections:
            patches.enter_context(_redirected(*redirection))
        patches.enter_context(patch.dict(Gcf.figs, clear=True))
        try:
            result = call()
        finally:
            collector.take_pyplot_figures()
        collector.take_result(result)
    return collector.captured()


def _redirected(
    owner: object, name: str, target: Callable[..., Any]
) -> AbstractContextManager[Any]:
    """Send this thread's calls of `owner.name` to `target`."""
    original, thread = getattr(owner, name), threading.get_ident()

    def dispatch(*args: Any, **kwargs: Any) -> Any:
        function = target if threading.get_ident() == thread else original
        return function(*args, **kwargs)

    return patch.object(owner, name, dispatch)


class _Collector:
    """Stands in for the streams, for `plt.show`, and for the two halves of IPython's `display`."""

    def __init__(self, formatter: Any) -> None:
        self._format = formatter.format
        self._picture: Plot | Player | None = None
        self._figures: list[Figure] = []
        self._outputs: list[Output] = []

    def write(self, stream: str, text: str) -> int:
        if self._outputs and self._outputs[-1].get("name") == stream:
            self._outputs[-1]["text"] += text
        elif text:
            self._outputs.append({"output_type": "stream", "name": stream, "text": text})
        return len(text)

    def format(self, value: object, **options: Any) -> Any:
        """Keep a picture or a figure, which leaves `display` nothing to publish."""
        if isinstance(value, Figure):
            self._figures.append(value)
        elif isinstance(value, Plot | Panel | Player) and self._picture is None:
            self._picture = Plot(value) if isinstance(value, Panel) else value
        else:
            return self._format(value, **options)
        return {}, {}

    def publish(self, data: dict[str, Any], metadata: Any = None, **_: object) -> None:
        data = {
            kind: base64.b64encode(content).decode() if isinstance(content, bytes) else content
            for kind, content in data.items()
        }
        output = {"output_type": "display_data", "data": data, "metadata": metadata or {}}
        self._outputs.append(output)

    def clear_output(self, wait: bool = False) -> None:
        self._picture, self._figures, self._outputs = None, [], []

    def take_pyplot_figures(self, *_: object, **__: object) -> None:
        self._figures.extend(plt.figure(number) for number in plt.get_fignums())
        plt.close("all")

    def take_result(self, result: object) -> None:
        if isinstance(result, tuple) and any(map(_is_pictorial, result)):
            for item in result:
                self.take_result(item)
        elif figures := list(_figures_of(result)):
            self._figures.extend(figures)
        elif isinstance(result, str | Number) and not hasattr(result, "_repr_latex_"):
            self.write("stdout", f"{result}\n")
        elif result is not None:
            data, metadata = self.format(animate(result) if isinstance(result, Run) else result)
            if data:
                self.publish(data, metadata)

    def captured(self) -> Captured:
        # A figure's first child is its background.
        drawn = [figure for figure in dict.fromkeys(self._figures) if figure.get_children()[1:]]
        png = encode_png(stack_images(map(_image, drawn))) if drawn else None
        return Captured(self._picture, png, self._outputs)


def _plain_text(output: Output) -> str:
    if output["output_type"] == "stream":
        return str(output["text"]) if output["name"] == "stdout" else ""
    data = output["data"]
    text = data.get("text/plain", "")
    if text.startswith("<IPython."):  # Markdown and Math give only the name of their class
        text = data.get("text/markdown") or data.get("text/latex") or text
    return f"{text}\n"


def _is_pictorial(value: object) -> bool:
    return isinstance(value, Plot | Panel | Player | Run) or any(_figures_of(value))


def _figures_of(result: object) -> Iterator[Figure]:
    """The figures that hold these axes or lines, however they are nested."""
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
