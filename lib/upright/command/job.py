"""`upright recover`, for one file."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from upright.command import files
from upright.plants.stick import Stick
from upright.recordings.export import Export
from upright.recordings.read import read_export
from upright.recordings.units import METRES, SQUARES
from upright.recovery.identify import identify
from upright.recovery.motion import Recovery
from upright.recovery.prepare import AXES
from upright.recovery.recover import recover


@dataclass(frozen=True, kw_only=True)
class Options:
    stick: Stick
    markers: dict[str, float]
    balance_point_sd: float | None
    picture_center: tuple[float, float] | None
    method: str
    vertical: str | tuple[float, ...] | None
    start: float | None
    end: float | None
    rate: float | None
    units: str | float | None
    likelihood: float
    sheet: str | None
    encoding: str | None
    time_unit: str | None
    overwrite: bool


@dataclass(frozen=True)
class Job:
    source: Path
    output: Path
    report: Path | None

    @property
    def results(self) -> dict[str, Path]:
        """The files to be written, by kind."""
        return {"forces": self.output} | ({"report": self.report} if self.report else {})


def run(job: Job, options: Options) -> tuple[str, list[str]]:
    """Write the job's files, and return a summary and the warnings."""
    export = read_export(
        job.source,
        options.rate,
        options.likelihood,
        options.sheet,
        options.encoding,
        options.time_unit,
    )
    origin = f"{files.checksum(job.source)}, worksheet {options.sheet!r}"
    protected = {} if options.overwrite else job.results
    files.require_replaceable(protected, origin)
    units = options.units or ("px" if export.unit == "px" else None)
    recording = export.recording(units, options.picture_center).between(options.start, options.end)
    recording, markers = identify(recording, options.markers)
    found = recover(
        recording,
        options.stick,
        markers,
        options.method,
        options.vertical,
        split=True,
        balance_point_sd=options.balance_point_sd,
    )

    facts, warnings = _facts(export, options, found), [*found.warnings, *found.assumptions]
    contents: dict[str, Iterable[str]] = {"forces": files.csv_lines(found, recording.planar)}
    if job.report:
        from upright.command.report import page  # matplotlib is slow to load

        contents["report"] = [page(job.source.name, recording, markers, found, facts)]
    files.require_replaceable(protected, origin)  # again, for the fit may have taken minutes
    files.write_all(job.results, contents, origin)
    seconds = np.isfinite(found.force[:, 0]).sum() / recording.rate
    plane = " in the plane of x and y" * recording.planar
    summary = (
        f"{export.format}, {recording.rate:g} Hz, in {facts['unit']}. Up is {facts['up']}. "
        f"{seconds:.1f} s of forces{plane}, {1000 * found.rms:.1f} mm RMS from the markers."
    )
    return summary, warnings


def _facts(export: Export, options: Options, found: Recovery) -> dict[str, str]:
    """How the file was read, and whether each choice came from the file, the user or the stick."""
    if isinstance(options.units, float):
        unit = f"units of {options.units:g} m, as given"
    elif export.unit == "px" or options.units == "px":
        unit = f"{export.unit if export.unit == SQUARES else 'pixels'}, scaled by the stick"
    elif export.unit or options.units:
        unit = export.unit if export.unit in METRES else f"{options.units}, as given"
    else:
        usual = f"{export.usual_unit}, as is usual for the format"
        unit = usual if export.usual_unit else "the unit that the stick shows"
    axis = next((name for name, up in AXES.items() if np.array_equal(up, found.vertical)), None)
    up = axis or "({:z.4f}, {:z.4f}, {:z.4f})".format(*found.vertical)
    facts = {
        "format": export.format,
        "unit": unit,
        "up": f"{up}, {'as the stick shows' if options.vertical is None else 'as given'}",
    }
    if export.format.startswith("DeepLabCut"):
        facts["least likelihood"] = f"{options.likelihood:g}"
    if options.time_unit is not None:
        facts["unit of time"] = options.time_unit
    if options.picture_center is not None:
        facts["picture's centre"] = "({:g}, {:g})".format(*options.picture_center)
    if options.balance_point_sd is not None:
        facts["balance point's standard deviation"] = f"{options.balance_point_sd:g} m"
    if options.sheet is not None:
        facts["worksheet"] = options.sheet
    return facts
