"""Writers of each format that upright reads, laid out as the vendors' own files are.

Each takes tracks in metres, with NaN in gaps, and returns rows of cells. Numbers stay floats until
`text` or `workbook` saves them, so that one table can be spelled in many ways.
"""

import csv
import io
import json
import struct
import zipfile

import numpy as np
import openpyxl


def cells(tracks, k, scale=1.0, axes=3, gap=""):
    values = [float(scale * v) for rows in tracks.values() for v in rows[k, :axes]]
    return [gap if np.isnan(v) else v for v in values]


def frames(tracks):
    return range(len(next(iter(tracks.values()))))


def once(tracks, width):
    return [text for name in tracks for text in [name] + [""] * (width - 1)]


def table(tracks, rate):
    header = ["time", *(f"{name}_{axis}" for name in tracks for axis in "xyz")]
    return [header, *([k / rate, *cells(tracks, k)] for k in frames(tracks))]


def motive(tracks, rate):
    """With a rigid body first, and a solved marker that has a measured one's name."""
    count, first = 3 * len(tracks), next(iter(tracks))
    settings = ["Format Version", "1.23", "Take Name", "stick", "Take Notes", ""]
    settings += ["Capture Frame Rate", 2.0 * rate, "Export Frame Rate", 1.0 * rate]
    settings += ["Total Exported Frames", len(frames(tracks)), "Length Units", "Centimeters"]
    names = [name for name in tracks for _ in "xyz"]
    body = [0.0, 0.0, 0.0, 1.0, 5.0, 6.0, 7.0, 0.001, 1.0, 2.0, 3.0]
    return [
        settings,
        [],
        ["", "Type", *["Rigid Body"] * 8, *["Rigid Body Marker"] * 3, *["Marker"] * count],
        ["", "Name", *["Body"] * 8, *[first] * 3, *names],
        ["", "ID", *["7A"] * (11 + count)],
        ["", "", *["Rotation"] * 4, *["Position"] * 3, "Error", *["Position"] * (3 + count)],
        ["Frame", "Time (Seconds)", *"XYZWXYZ", "", *"XYZ" * (1 + len(tracks))],
        *([k, k / rate, *body, *cells(tracks, k, 100)] for k in frames(tracks)),
    ]


def trc(tracks, rate):
    return [
        ["PathFileType", 4, "(X/Y/Z)", "stick.trc"],
        ["DataRate", "CameraRate", "NumFrames", "NumMarkers", "Units"],
        [1.0 * rate, 1.0 * rate, len(frames(tracks)), len(tracks), "mm"],
        ["Frame#", "Time", *once(tracks, 3)],
        ["", "", *(f"{axis}{i + 1}" for i in range(len(tracks)) for axis in "XYZ")],
        [],
        *([k + 1, round(k / rate, 3), *cells(tracks, k, 1000)] for k in frames(tracks)),
    ]


def vicon(tracks, rate):
    """Between a force plate's section and a model's."""

    def other(title, rate):
        rows = [[1, k, 4.0, 5.0, 6.0] for k in range(3)]
        return [[title], [rate], ["", "", title], ["Frame", "Sub Frame", *"XYZ"], *rows, []]

    return [
        *other("Devices", 1000),
        ["Trajectories"],
        [rate],
        ["", "", *once(tracks, 3)],
        ["Frame", "Sub Frame", *"XYZ" * len(tracks)],
        ["", "", *["mm"] * 3 * len(tracks)],
        *([k + 1, 0, *cells(tracks, k, 1000)] for k in frames(tracks)),
        [],
        *other("Model Outputs", rate),
    ]


def qualisys(tracks, rate):
    return [
        ["NO_OF_FRAMES", len(frames(tracks))],
        ["NO_OF_MARKERS", len(tracks)],
        ["FREQUENCY", rate],
        ["DESCRIPTION", "--"],
        ["DATA_INCLUDED", "3D"],
        ["MARKER_NAMES", *tracks],
        ["Frame", "Time", *(f"{name} {axis}" for name in tracks for axis in "XYZ")],
        *([k + 1, k / rate, *cells(tracks, k, 1000, gap=0.0)] for k in frames(tracks)),
    ]


def tracker(tracks, rate):
    rows = ([k / rate, *cells(tracks, k, axes=2)] for k in frames(tracks))
    return [["", *once(tracks, 2)], ["t", *"xy" * len(tracks)], *rows]


def deeplabcut(tracks, rate):
    """At 2 mm to a pixel. A lost point has a position all the same."""

    def row(k):
        for rows in tracks.values():
            lost = np.isnan(rows[k, 0])
            yield from (3.0, 4.0, 0.02) if lost else (*map(float, 500 * rows[k, :2]), 0.99)

    return [
        ["scorer", *["network"] * 3 * len(tracks)],
        ["bodyparts", *(name for name in tracks for _ in range(3))],
        ["coords", *["x", "y", "likelihood"] * len(tracks)],
        *([k, *row(k)] for k in frames(tracks)),
    ]


def kinovea(tracks, rate):
    """Its CSV of trajectories."""
    header = ["Time", *(f"{name}/0/{axis}" for name in tracks for axis in "XY")]
    return [header, *([k / rate, *cells(tracks, k, axes=2)] for k in frames(tracks))]


def kinovea_stacked(tracks, rate, kind):
    """Its other exports, in centimetres, where each track has only the frames that it was in."""
    series = {
        name: [[k / rate, *(100 * p[:2]).tolist()] for k, p in enumerate(rows) if np.isfinite(p[0])]
        for name, rows in tracks.items()
    }
    if kind == "json":
        units = {"timeUnit": "s", "dataUnit": "cm"}
        found = [
            {
                "name": name,
                **units,
                "time": [r[0] for r in rows],
                "data": {"0": [r[1:] for r in rows]},
            }
            for name, rows in series.items()
        ]
        return json.dumps({"metadata": {}, "data": {"timeseries": found}}, indent=2).encode()
    if kind in ("xlsx", "ods"):
        sheet = [
            [],
            ["Positions"],
            ["Name", "Time (s)", "X (cm)", "Y (cm)"],
            ["a", 0.0, 1.0, 2.0],
            [],
        ]
        for name, rows in series.items():
            sheet += [[name], ["", "0"], ["Time (s)", "X (cm)", "Y (cm)"], *rows, [], []]
        return workbook(Sheet1=sheet) if kind == "xlsx" else ods(sheet)
    lines = ["#Kinovea Trajectory data export", "#T X Y", *[""] * (kind == "txt")]
    for name, rows in series.items():
        if kind == "txt":
            lines += [f"# {name}", *(f"{t:.7g} {x:.7g} {y:.7g}" for t, x, y in rows), ""]
        else:
            clock = [f"0:00:{t:05.2f}".replace(".", ":") for t, _, _ in rows]
            lines += [f"{t} {x:.2f} {y:.2f} " for t, (_, x, y) in zip(clock, rows, strict=True)]
            lines += ["", ""]
    return "\r\n".join([*lines, ""]).replace(".", ",").encode()


WRITERS = {
    "table": table,
    "Motive CSV": motive,
    "TRC": trc,
    "Vicon Nexus CSV": vicon,
    "Qualisys TSV": qualisys,
    "Tracker": tracker,
    "DeepLabCut CSV": deeplabcut,
    "Kinovea": kinovea,
}


def needs(name, rate):
    """What `read_recording` has to be told."""
    told = {"DeepLabCut CSV": {"rate": rate, "units": 0.002}, "Kinovea": {"time_unit": "s"}}
    return told.get(name, {})


def text(rows, delimiter=",", mark=".", ending="\n", quoting=csv.QUOTE_MINIMAL, style=".6f"):
    def spelled(value):
        return format(value, style).replace(".", mark) if isinstance(value, float) else value

    file = io.StringIO(newline="")
    writer = csv.writer(file, delimiter=delimiter, lineterminator=ending, quoting=quoting)
    writer.writerows([spelled(value) for value in row] for row in rows)
    return file.getvalue()


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append([None if value == "" else value for value in row])
    book.save(file)
    return file.getvalue()


def ods(rows):
    def cell(value):
        kind = 'float" office:value' if isinstance(value, float) else 'string" office:string-value'
        return f'<table:table-cell office:value-type="{kind}="{value}"/>'

    body = "".join(
        f"<table:table-row>{''.join(map(cell, row or ['']))}</table:table-row>" for row in rows
    )
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="Sheet1">{body}</table:table>')
    return file.getvalue()


def c3d(tracks, rate, first=1, step=None, order="<", units="mm", analog=(0, 0), trial=False):
    """Byte by byte, without the package that reads it. With a `step` in mm, as integers.

    `analog` is the channels, and their samples in a frame. Only `trial` counts past 65,535.
    """
    count, total, scale = len(tracks), len(frames(tracks)), step or -1.0

    def pack(form, *values):
        return struct.pack(order + form, *values)

    def entry(group, name, content):
        return pack("bb", len(name), group) + name + pack("h", len(content) + 3) + content + b"\0"

    parameters = bytes([1, 80, 1, 84 if order == "<" else 86]) + entry(-1, b"POINT", b"")
    labels = b"".join(name.encode().ljust(16) for name in tracks)
    for name, content in {
        b"USED": pack("bBh", 2, 0, count),
        b"FRAMES": pack("bBH", 2, 0, min(total, 65535)),
        b"DATA_START": pack("bBh", 2, 0, 3),
        b"SCALE": pack("bBf", 4, 0, scale),
        b"RATE": pack("bBf", 4, 0, rate),
        b"LABELS": pack("bBBB", -1, 2, 16, count) + labels,
        b"UNITS": pack("bBB", -1, 1, len(units)) + units.encode(),
    }.items():
        parameters += entry(1, name, content)
    parameters += entry(-2, b"ANALOG", b"") + entry(2, b"USED", pack("bBh", 2, 0, analog[0]))
    parameters += entry(2, b"RATE", pack("bBf", 4, 0, rate * analog[1] * bool(analog[0])))
    span, extra = (first, first + total - 1), analog[0] * analog[1]
    if trial:
        parameters += entry(-3, b"TRIAL", b"")
        for name, n in zip((b"ACTUAL_START_FIELD", b"ACTUAL_END_FIELD"), span, strict=True):
            parameters += entry(3, name, pack("bBBHH", 2, 1, 2, n % 65536, n // 65536))
    span = np.minimum(span, 65535)
    header = pack("BBHHHHHfHHf", 2, 80, count, extra, *span, 0, scale, 3, analog[1], rate)
    points = 1000 * np.stack(list(tracks.values()), axis=1)
    words = np.dstack([np.nan_to_num(points, nan=77) / abs(scale), -1 * np.isnan(points[..., 0])])
    words = np.hstack([words.reshape(total, -1), np.full((total, extra), 9.0)])
    data = words.round().astype(order + "i2") if step else words.astype(order + "f4")
    return header.ljust(512, b"\0") + parameters.ljust(512, b"\0") + data.tobytes()
