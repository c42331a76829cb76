"""One HTML page on a recovery. It has no scripts, and needs no other file."""

import base64
import io
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from importlib.metadata import version

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from upright.command import charts
from upright.command.wording import printable
from upright.figures.style import SETTINGS
from upright.recordings.recording import Recording
from upright.recovery.motion import Recovery
from upright.recovery.prepare import true_runs
from upright.recovery.replay import replay

CLOSE_UP = 4.0
"""The duration of the close-up of the forces, s."""

MAX_GAPS = 30

STYLE = """
:root { color-scheme: light dark; }
body { font: 1rem/1.55 system-ui, sans-serif; max-width: 46rem; margin: 2rem auto; padding: 0 1rem;
  overflow-wrap: anywhere; }
h1 { font-size: 1.6rem; line-height: 1.25; }
h2 { font-size: 1.2rem; margin-top: 2.2rem; }
figure { margin: 1.2rem 0; }
figcaption, footer { font-size: 0.9rem; opacity: 0.8; }
footer { margin-top: 2.5rem; }
img { width: 100%; border-radius: 4px; }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; }
th, td { text-align: left; vertical-align: top; padding: 0.3rem 0.8rem 0.3rem 0;
  border-bottom: 1px solid #8884; }
th { overflow-wrap: normal; }
td { min-width: 4em; }
.verdict { border-left: 6px solid #009e73; background: #009e731c; padding: 0.2rem 1rem 0.4rem; }
.doubtful { border-color: #d55e00; background: #d55e001f; }
.unsure { border-color: #e69f00; background: #e69f001f; }
.verdict h2 { margin: 0.7rem 0 0; }
section + table { margin-top: 1rem; }
ul { padding-left: 1.2rem; }
"""

_UNITS = {"bandwidths": "Hz", "noise": "m", "cutoff": "Hz", "horizon": "s", "step": "s"}


def page(
    name: str,
    recording: Recording,
    markers: Mapping[str, float],
    found: Recovery,
    facts: Mapping[str, str],
) -> str:
    """`recording` is in metres, and holds only the stick's markers."""
    notes = [warning for warning in found.warnings if warning not in found.doubts]
    with matplotlib.rc_context(SETTINGS):
        sections = {
            "Notes on the recording": _list(notes) if notes else _tag("p", "There are none."),
            "Forces": _forces(recording, found),
            "The fit": _fit(recording, markers, found),
            "Gaps": _gaps(recording, found),
            "Replay checks": _replay(found),
            "Settings": _settings(recording, markers, found, facts),
        }
    body = "\n".join(_tag("h2", title) + content for title, content in sections.items())
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
{_tag("title", f"Forces from {name}")}
<style>{STYLE}</style>
<main>
{_tag("h1", f"Forces from {name}")}
{_verdict(recording, found)}
{body}
</main>
<footer>Written by Upright {version("upright")}, whose recovery of forces has been tested on
simulated recordings only.</footer>
</html>
"""


def _verdict(recording: Recording, found: Recovery) -> str:
    """Whether to trust the forces, and how far."""
    rows = [
        [
            f"F{axis}",
            f"{np.nanmean(force):z.3f} N",
            f"{1000 * np.nanstd(force):.0f} mN",
            f"±{1960 * np.nanmedian(sd):.1f} mN" if np.isfinite(sd).any() else "none",
        ]
        for axis, force, sd in zip("xyz", found.force.T, found.force_sd.T, strict=True)
        if np.isfinite(force).any()
    ]
    if found.doubts:
        kind, summary = "verdict doubtful", _tag("h2", "✗ There is reason to doubt these forces")
        summary += _list([*found.doubts, *found.assumptions])
    elif found.assumptions:
        kind, summary = "verdict unsure", _tag("h2", "? Check this before you trust these forces")
        summary += _tag(
            "p", "The markers move as this stick would, but they cannot show everything."
        )
        summary += _list(found.assumptions)
    else:
        kind, summary = "verdict", _tag("h2", "✓ No fault was found")
        summary += _tag("p", "The markers move as this stick would on a fingertip.")
    stick, share = found.stick, np.isfinite(found.force[:, 0]).mean()
    trust = (
        f"There are forces for {np.floor(100 * share):.0f}% of the frames"
        + ", in the plane of the picture only" * recording.planar
        + f". They rest on a mass of {stick.mass:g} kg and a balance point "
        f"{stick.balance_point:.3f} m from the fingertip, which the motion cannot check."
    )
    table = _table(["", "mean", "standard deviation", "usual 95% band"], rows)
    return f'<section class="{kind}">{summary}</section>{table}{_tag("p", trust)}'


def _forces(recording: Recording, found: Recovery) -> str:
    banded = np.isfinite(found.force_sd).any()
    band = "with its 95% band" if banded else f"for which the {found.method} method gives no band"
    caption = f"The force of the finger on the stick, in the file's axes, {band}. Gaps are shaded."
    parts = [_figure(charts.forces(recording, found), "Force against time.", caption)]
    begin, end = max(true_runs(np.isfinite(found.force[:, 0])), key=lambda run: run[1] - run[0])
    half = round(CLOSE_UP * recording.rate / 2)
    if len(found.time) > 4 * half:
        middle = (begin + end) // 2
        close = charts.forces(recording, found, slice(max(0, middle - half), middle + half))
        parts.append(_figure(close, "Force against time, close up.", "A few seconds, close up."))
    return "".join(parts)


def _fit(recording: Recording, markers: Mapping[str, float], found: Recovery) -> str:
    caption = (
        "The fitted stick's tilt, and how far each marker was from its place on that stick. Noise "
        "alone would cross the dashed line in one frame of a hundred."
    )
    rows = [
        [name, f"{s:g} m", f"{1000 * np.median(seen):.2f} mm" if seen.size else "never seen"]
        for name, s in markers.items()
        for seen in [found.misses[name][np.isfinite(found.misses[name])]]
    ]
    return (
        _tag(
            "p",
            f"The fitted motion is {1000 * found.rms:.2f} mm from the measured one, by the RMS "
            "measure of Bodor, Bencsik and Insperger (2018). The misses should look like steady "
            "noise. A pattern in them means that the stick is not as it was described.",
        )
        + _figure(charts.fit(recording, markers, found), "Tilt and misses against time.", caption)
        + _table(["marker", "from the fingertip", "median miss"], rows)
    )


def _gaps(recording: Recording, found: Recovery) -> str:
    gaps = [
        (begin, end, name)
        for name, rows in recording.markers.items()
        for begin, end in true_runs(np.isnan(rows[:, 0]))
    ]
    if not gaps:
        return _tag("p", "Every marker was seen in every frame.")
    longest = sorted(sorted(gaps, key=lambda gap: gap[0] - gap[1])[:MAX_GAPS])
    rows = [
        [
            name,
            f"{found.time[begin]:z.3f} s",
            f"{end - begin}",
            "bridged" if np.isfinite(found.force[begin:end, 0]).all() else "left empty",
        ]
        for begin, end, name in longest
    ]
    more = _tag("p", f"These are the longest of {len(gaps)}.") if len(gaps) > MAX_GAPS else ""
    return _table(["marker", "from", "frames", "forces"], rows) + more


def _replay(found: Recovery) -> str:
    checks = replay(found)
    drift, correction = (
        np.format_float_positional(1000 * value, precision=2, fractional=False, trim="-")
        for value in (checks.drift, checks.correction)
    )
    rows = [
        ["Restarted every second, the stick drifts by at most", f"{drift} mm"],
        ["Over the whole record, feedback has to add (RMS)", f"{correction} mN"],
    ]
    why = (
        "The forces were put back into a simulated stick. Small numbers show that the forces and "
        "the fitted motion agree. Whether that motion agrees with the markers is shown above."
    )
    return _tag("p", why) + _table([], rows)


def _settings(
    recording: Recording, markers: Mapping[str, float], found: Recovery, facts: Mapping[str, str]
) -> str:
    stick = found.stick
    settings = {
        **facts,
        "rate": f"{recording.rate:g} Hz",
        "time": f"{found.time[0]:z.3f} to {found.time[-1]:z.3f} s",
        "stick": f"length {stick.length:g} m, mass {stick.mass:g} kg, radius {stick.radius:g} m",
        "balance point": f"{stick.balance_point:.4g} m from the fingertip",
        "inertia": f"{stick.inertia:.4g} kg m² about the balance point",
        "gravity": f"{stick.gravity:g} m/s²",
        "markers": ", ".join(f"{name} at {distance:g} m" for name, distance in markers.items()),
        "method": found.method,
    }
    for name, value in found.settings.items():
        numbers = ", ".join(f"{number:.3g}" for number in np.ravel(value))
        settings[name] = f"{numbers} {_UNITS.get(name, '')}"
    return _table([], settings.items())


def _tag(tag: str, text: str) -> str:
    """An element with escaped text. All text from the user's file must pass through here."""
    return f"<{tag}>{escape(printable(text))}</{tag}>"


def _list(sentences: Iterable[str]) -> str:
    return "<ul>" + "".join(_tag("li", sentence) for sentence in sentences) + "</ul>"


def _table(headings: list[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [[_tag("th", text) for text in headings]] if headings else []
    lines += [[_tag("td", text) for text in row] for row in rows]
    return "<table>" + "".join(f"<tr>{''.join(line)}</tr>\n" for line in lines) + "</table>"


def _figure(figure: Figure, alternative: str, caption: str) -> str:
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=180, metadata={"Software": None})
    source = "data:image/png;base64," + base64.b64encode(image.getvalue()).decode()
    return f'<figure><img src="{source}" alt="{alternative}">{_tag("figcaption", caption)}</figure>'
