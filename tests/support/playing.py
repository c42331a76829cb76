"""The pillar's figures on a page of their own, and a screen whose frames the test supplies."""

import gzip
import json
import shutil
import threading
from contextlib import contextmanager

import run
from upright.figures.bundle import WEB
from upright.game import read_round

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}

PAGE = """<!doctype html><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="stylesheet" href="figure.css"><link rel="stylesheet" href="game.css">
<script type="module" src="hosts/page.js"></script>
<body style="max-width: 760px; margin: 8px auto; padding: 0 16px">
<figure class="upright-figure" id="figure-1" style="margin: 0" data-spec="NAME.bin">
<div class="upright-place"><img alt="the still"></div></figure>
<input aria-label="elsewhere"><div style="height: 3000px"></div>"""

SCREEN = """
    let waiting = [];
    window.stamp = 1000;
    performance.now = () => stamp;
    window.requestAnimationFrame = (paint) => waiting.push(paint);
    window.frame = (milliseconds) => {
        stamp += milliseconds;
        for (const paint of waiting.splice(0)) paint(stamp);
    };
    window.key = (type, key, at = stamp) => {
        const event = new KeyboardEvent(type, {key, bubbles: true, cancelable: true});
        Object.defineProperty(event, "timeStamp", {value: at});
        document.activeElement.dispatchEvent(event);
    };
    // Without this, a test would spend its time on the pixels of frames that nobody sees.
    window.blind = () => {
        for (const name of ["fill", "stroke"]) CanvasRenderingContext2D.prototype[name] = () => {};
    };
"""
"""Replaces the browser's clock and frames. Nothing else of the game is replaced."""


@contextmanager
def serving(folder):
    """Gives a function from a live figure to the address of a page that holds it."""
    shutil.copytree(WEB, folder, dirs_exist_ok=True)
    with run.server(folder, 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()

        def publish(figure):
            name = f"page{len(list(folder.glob('*.html')))}"
            spec = json.dumps(figure.page_spec()).encode()
            (folder / f"{name}.bin").write_bytes(gzip.compress(spec))
            (folder / f"{name}.html").write_text(PAGE.replace("NAME", name))
            return f"http://127.0.0.1:{server.server_port}/{name}.html"

        yield publish
        server.shutdown()


def saved(page, button="Save round"):
    """The round that the game's own button saves."""
    page.evaluate("window.frame?.(0)")
    with page.expect_download() as download:
        page.get_by_role("button", name=button).dispatch_event("click")
    return read_round(download.value.path())


def presses(torque):
    """The key events that give these torques, each half way through its tick: ms, type, key."""
    events, before = [], 0.0
    for k, now in enumerate(torque):
        for kind, held in ("keyup", before), ("keydown", now):
            if now != before and held:
                events.append(
                    [(k + 0.5) * 1000 / 60, kind, "ArrowRight" if held > 0 else "ArrowLeft"]
                )
        before = now
    return events


def perform(page, events, gaps, until):
    """Start the game, and show frames these ms apart, over and over, as the keys are pressed."""
    page.evaluate(
        """([events, gaps, until]) => {
            if (!window.began) {
                document.querySelector(".upright-stage").click();
                frame(0);
                window.began = stamp;
            }
            const since = stamp - began;
            events = events.filter(([at]) => at > since);
            for (let i = 0; stamp - began < until; i++) {
                const gap = gaps[i % gaps.length];
                while (events.length && began + events[0][0] <= stamp + gap) {
                    const [at, type, name] = events.shift();
                    key(type, name, began + at);
                }
                frame(gap);
            }
        }""",
        [events, gaps, until],
    )
