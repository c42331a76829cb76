"""A live figure as one HTML file, which needs no server and no network."""

import base64
import gzip
import hashlib
import html
import json
from pathlib import Path
from typing import Any

from upright import arguments
from upright.figures.bundle import STYLE, loader

PAGE = """\
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>
:root {{ --pst-color-background: Canvas; }}
body {{ max-width: 56rem; margin: 1rem auto; padding: 0 0.75rem; font: 1rem/1.5 system-ui, sans-serif; }}
{style}
figure.upright-figure {{ margin: 0; }}
figcaption {{ margin-top: 1rem; font-size: 0.9rem; }}
.upright-place > img {{ max-width: 100%; }}
</style>
<main>
<figure class="upright-figure" id="figure" data-spec="data:application/octet-stream;base64,{spec}">
<div class="upright-place"><img alt="{alt}" src="data:image/png;base64,{still}"></div>
<figcaption>{alt}</figcaption>
</figure>
</main>
<script type="module">
{script}
load();
</script>
</html>
"""  # noqa: E501


def write_page(path: Path, spec: Any, still: bytes, *, overwrite: bool) -> None:
    page = PAGE.format(
        title=html.escape(path.stem),
        style=STYLE,
        spec=base64.b64encode(gzip.compress(json.dumps(spec).encode(), mtime=0)).decode(),
        alt=html.escape(spec["alt"]),
        still=base64.b64encode(still).decode(),
        script=loader("/hosts/page.js"),
    ).encode()
    if not overwrite and path.exists() and not _is_replaceable(path.read_bytes()):
        raise FileExistsError(
            f"{path} exists, and is not a figure just as it was saved. Choose another name, or say "
            "overwrite=True"
        )
    path.write_bytes(_first_line(page) + page)


def checked_path(given: object) -> Path:
    try:
        path = Path(given).expanduser()  # type: ignore[arg-type]
    except TypeError:
        path = Path()
    if path.suffix.lower() not in (".html", ".htm"):
        raise arguments.refusal("path", given, 'the name of an HTML file, such as "rig.html"')
    return path


def _first_line(page: bytes) -> bytes:
    """It has a checksum of the rest, by which an untouched file is known."""
    return f"<!doctype html><!-- Upright {hashlib.sha256(page).hexdigest()} -->\n".encode()


def _is_replaceable(content: bytes) -> bool:
    _, _, page = content.partition(b"\n")
    return not content or content == _first_line(page) + page
