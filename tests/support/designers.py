"""Designers on a plain page, with no book round them, and a finger to work them with."""

import gzip
import json
import shutil
import threading
from contextlib import contextmanager

import control
import numpy as np
from playwright.sync_api import expect

import run
import upright as up
from support.pages import swipe
from upright.figures.bundle import WEB

s = control.tf("s")
LEAD = -100 * (s + 8) / (s + 40)

PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Designer</title>
<meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">
<link rel="stylesheet" href="figure.css"><link rel="stylesheet" href="designer.css">
<body style="margin: 0 16px; max-width: 760px; padding-bottom: 600px">
<figure class="upright-figure" id="figure-1" data-spec="{name}.bin" style="margin: 0">
<div class="upright-place"></div></figure><script type="module" src="hosts/page.js"></script>"""


def for_exercise_26_5():
    """As Figure 26.7a is."""
    wanted = up.Specification(
        peak_sensitivity=1.8, disturbance_gain=(np.radians(1.2), 1), noise_gain=(300, 100)
    )
    trial = {"start": {"alpha": np.radians(10)}, "duration": 3, "force_limit": 20, "delay": 0.01}
    return up.Designer(up.Rod(), LEAD, "alpha", "fx", specification=wanted, **trial)


@contextmanager
def pages(folder):
    """Gives a function that makes a page for a figure, and returns its address."""
    shutil.copytree(WEB, folder, dirs_exist_ok=True)

    def address(figure):
        name = f"page{len(list(folder.glob('*.bin')))}"
        (folder / f"{name}.bin").write_bytes(gzip.compress(json.dumps(figure.page_spec()).encode()))
        (folder / f"{name}.html").write_text(PAGE.format(name=name), encoding="utf-8")
        return f"http://127.0.0.1:{server.server_port}/{name}.html"

    with run.server(folder, 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield address
        server.shutdown()


class Shown:
    """A designer in the browser, from the element that holds it."""

    def __init__(self, figure):
        self.figure, self.page = figure, figure.page
        self.box = figure.locator("input[name=compensator]")
        self.status = figure.locator(".upright-status")
        self.fault = figure.locator(".upright-fault:not(:empty)")
        self.verdict = figure.locator(".upright-specification caption")
        expect(self.status).to_contain_text("table")  # stable, or unstable

    def output(self, name):
        return self.figure.locator(f"output[name={name}]")

    def button(self, name):
        return self.figure.get_by_role("button", name=name, exact=True)

    def enter(self, text):
        self.box.fill(text)
        self.box.press("Enter")

    def handle(self, plot, part):
        """Where on the screen a part's handle is, once the axes have come to rest."""
        self.page.wait_for_timeout(550)
        grip = self.figure.locator(f"[data-plot='{plot}'] [data-part={part}]:visible").first
        box = grip.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def drag(self, plot, part, right, down):
        x, y = self.handle(plot, part)
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        self.page.mouse.move(x + right, y + down, steps=4)
        self.page.mouse.up()

    def swipe(self, plot, part, right, down):
        swipe(self.page, *self.handle(plot, part), right, down)
