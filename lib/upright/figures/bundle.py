"""The browser code as one text, for a host that cannot follow a relative import."""

import json
import zlib
from pathlib import Path

WEB = Path(__file__).parent / "web"

STYLE = "\n".join(path.read_text(encoding="utf-8") for path in sorted(WEB.glob("*.css")))


def loader(module: str) -> str:
    """JavaScript that defines `load()`, which imports this module. A page links it only once."""
    sources = {
        f"/{path.relative_to(WEB).as_posix()}": path.read_text(encoding="utf-8")
        for path in sorted(WEB.rglob("*.js"))
    }
    linker = sources.pop("/hosts/link.js")
    text = json.dumps(sources).replace("<", r"\u003c")  # so that it cannot end a script element
    shared = f"globalThis.upright{zlib.crc32(text.encode())}"
    return f"{linker}\nconst load = () => {shared} ??= import(link({text}, '{module}'));"
