"""Pictures and words, one above another, in one PNG."""

import io
import textwrap
from collections.abc import Iterable
from pathlib import Path

import matplotlib
from PIL import Image, ImageDraw, ImageFont

from upright.figures.style import COLORS

FONT = Path(matplotlib.get_data_path()) / "fonts/ttf/DejaVuSansMono.ttf"
SIZE, MARGIN, LEAST_WIDTH = 13, 8, 600


def stacked(images: Iterable[Image.Image]) -> Image.Image:
    """The images one above another, centred on white."""
    layers = [image.convert("RGBA") for image in images]
    width, top = max(layer.width for layer in layers), 0
    sheet = Image.new("RGB", (width, sum(layer.height for layer in layers)), "white")
    for layer in layers:
        sheet.paste(layer, ((width - layer.width) // 2, top), layer)
        top += layer.height
    return sheet


def encoded(image: Image.Image) -> bytes:
    """A PNG in 256 colours, which is a third of the size."""
    few, file = image.quantize(method=Image.Quantize.FASTOCTREE), io.BytesIO()
    # Quantizing leaves white a little grey.
    few.putpalette([255 if level > 251 else level for level in few.getpalette() or []])
    few.save(file, "png")
    return file.getvalue()


def captioned(png: bytes | None, words: str) -> bytes:
    """The picture, if there is one, with the words under it."""
    above = [Image.open(io.BytesIO(png))] if png else []
    width = max([LEAST_WIDTH, *(image.width for image in above)])
    font = ImageFont.truetype(FONT, SIZE)
    room = int((width - 2 * MARGIN) / font.getlength("0"))
    lines = [part for line in words.splitlines() for part in textwrap.wrap(line, room)]
    caption = Image.new("RGB", (width, 2 * MARGIN + (SIZE + 5) * len(lines)), "white")
    for i, line in enumerate(lines):
        ImageDraw.Draw(caption).text((MARGIN, MARGIN + (SIZE + 5) * i), line, COLORS["ink"], font)
    return encoded(stacked([*above, caption]))
