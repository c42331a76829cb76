"""The `upright` command: `inspect` says what is in a recording, and `recover` finds its forces."""

import argparse
import glob
import io
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from tqdm import tqdm

from upright.command import batch
from upright.command.describe import describe
from upright.command.job import Options
from upright.command.wording import explain, printable
from upright.plants.stick import Stick
from upright.recordings.read import LIKELIHOOD, checked_units, read_export
from upright.recordings.units import TIME_UNITS
from upright.recovery.piece import METHODS
from upright.recovery.prepare import AXES

EXAMPLE = (
    "example: upright recover take.csv --length 0.907 --mass 0.205 --radius 0.012 "
    "--marker lower=0.2 --marker upper=0.7 --report take.html"
)


def main(arguments: Sequence[str] | None = None) -> int:
    """The exit status: 0, or 1 if a file failed, or 2 if the command itself is wrong."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a console may not have every letter
    try:
        args = _parser().parse_args(
            _join_negative_values(sys.argv[1:] if arguments is None else arguments)
        )
        args.files = [Path(name) for word in args.files for name in _expand_wildcards(word)]
        return _inspect(args) if args.command == "inspect" else _recover(args)
    except ValueError as error:
        print(f"upright: {explain(error)}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        return 1


def _inspect(args: argparse.Namespace) -> int:
    status = 0
    for path in args.files:
        try:
            export = read_export(
                path, args.rate, args.likelihood, args.sheet, args.encoding, args.time_unit
            )
            text = describe(export)
        except Exception as error:
            _print_error(path, explain(error))
            status = 1
        else:
            print(f"{printable(str(path))}\n{text}\n" if len(args.files) > 1 else text)
    return status


def _recover(args: argparse.Namespace) -> int:
    markers = dict(args.marker)
    if len(markers) < 2 or len(markers) != len(args.marker):
        raise ValueError("give --marker NAME=METRES once for each of two or more markers")
    for option, value, most in ("length", args.length, 10), ("mass", args.mass, 20):
        if value > most:
            unit = "metres" if option == "length" else "kilograms"
            raise ValueError(f"--{option} must be in {unit}, and at most {most}, but is {value:g}")
    if args.jobs is not None and args.jobs < 1:
        raise ValueError(f"--jobs must be 1 or more, but is {args.jobs}")
    shared = "method vertical start end rate likelihood sheet encoding time_unit overwrite"
    shape = {"balance_point": args.balance_point, "inertia": args.inertia}
    options = Options(
        stick=Stick(args.length, args.mass, args.radius, **shape),
        markers=markers,
        balance_point_sd=args.balance_point_sd,
        picture_center=args.picture_center,
        units=checked_units(args.units),
        **{name: getattr(args, name) for name in shared.split()},
    )
    jobs = batch.make_jobs(args.files, args.output, args.report)
    results = batch.run_all(jobs, options, args.jobs)
    failed = 0
    # With None, tqdm draws its bar only on a terminal.
    for result in tqdm(results, total=len(jobs), unit="file", disable=len(jobs) == 1 or None):
        job = result.job
        if result.error is not None:
            _print_error(job.source, result.error)
            failed += 1
            continue
        tqdm.write(printable(f"{job.source}: {result.summary}"), sys.stdout)
        for warning in result.warnings:
            tqdm.write(printable(f"{job.source}: warning: {warning}"), sys.stderr)
        for path in job.results.values():
            tqdm.write(printable(f"Wrote {path}"), sys.stdout)
    if len(jobs) > 1:
        print(f"{len(jobs) - failed} of {len(jobs)} files gave forces.")
    return 1 if failed else 0


def _print_error(path: Path, error: str) -> None:
    tqdm.write(printable(f"upright: {path}: {error}"), sys.stderr)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message}. See {self.prog} --help")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="upright", description="Forces from a recording of a balanced stick.")
    commands = parser.add_subparsers(dest="command", required=True)
    inspect = commands.add_parser("inspect", help="show a file's format, rate, markers and gaps")
    recover = commands.add_parser("recover", help="write the finger's forces", epilog=EXAMPLE)

    add = recover.add_argument_group("the stick").add_argument
    add("--length", type=float, required=True, metavar="M", help="from the fingertip to the tip")
    add("--mass", type=float, required=True, metavar="KG", help="with its markers on")
    add("--radius", type=float, required=True, metavar="M", help="half its thickness")
    add("--balance-point", type=float, metavar="M", help="from the fingertip (default: halfway)")
    add(
        "--balance-point-sd", type=float, metavar="M",
        help="its standard deviation (default: 0.002 if it is given, or else 4%% of the length)",
    )  # fmt: skip
    add("--inertia", type=float, metavar="KG_M2", help="about the balance point")
    add(
        "--marker", type=_marker, action="append", required=True, metavar="NAME=M",
        help="a marker, and its distance from the fingertip. Give two or more",
    )  # fmt: skip

    for command in inspect, recover:
        command.add_argument("files", nargs="+", metavar="FILE", help="a recording, or take*.csv")
        add = command.add_argument_group("reading the file").add_argument
        add("--rate", type=float, metavar="HZ", help="frames a second, if the file does not say")
        add(
            "--time-unit", metavar="UNIT", help=f"if the file does not say: {', '.join(TIME_UNITS)}"
        )
        add("--sheet", metavar="NAME", help="the worksheet, if a workbook has several recordings")
        add("--encoding", metavar="NAME", help="as cp1251, for text not Unicode or Western")
        add(
            "--likelihood", type=float, default=LIKELIHOOD, metavar="P",
            help="DeepLabCut's points below this are gaps (default: %(default)s)",
        )  # fmt: skip
    add(
        "--units",
        type=_units,
        help="m, cm, mm, px, or the metres in a unit (default: by the stick)",
    )
    add("--vertical", type=_vertical, help="up: z, -y, … or X,Y,Z (default: from the stick)")
    add("--picture-center", type=_point, metavar="X,Y", help="for one camera, in the file's units")
    add("--start", type=float, metavar="S", help="leave out what comes before this time")
    add("--end", type=float, metavar="S", help="leave out what comes after this time")

    add = recover.add_argument_group("the results").add_argument
    add("--method", choices=METHODS, default="smoother", help="(default: %(default)s)")
    add("--output", metavar="PATH", help="a CSV file or a folder (default: FILE-forces.csv)")
    add("--report", metavar="PATH", help="an HTML file or a folder (default: no report)")
    add("--overwrite", action="store_true", help="replace whatever is in a result's place")
    add("--jobs", type=int, metavar="N", help="files at a time (default: one for each core)")
    return parser


def _expand_wildcards(word: str) -> list[str]:
    """Expand * and ? in a file's name, since Windows shells do not."""
    if os.path.lexists(word):
        return [word]
    pattern = os.path.expanduser(word).replace("[", "[[]")  # noqa: PTH111
    return sorted(glob.glob(pattern)) or [word]  # noqa: PTH207


def _join_negative_values(arguments: Sequence[str]) -> list[str]:
    """Turn `--vertical -y` into `--vertical=-y`, or argparse would take -y for an option."""
    words: list[str] = []
    for word in arguments:
        if words and words[-1] in ("--vertical", "--picture-center") and re.match(r"-[^-]", word):
            words[-1] += f"={word}"
        else:
            words.append(word)
    return words


def _marker(text: str) -> tuple[str, float]:
    name, _, distance = text.rpartition("=")
    try:
        if name:
            return name.strip(), float(distance)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"expected a name and metres, as lower=0.2, but got {text!r}")


def _units(text: str) -> str | float:
    try:
        return float(text)
    except ValueError:
        return text


def _point(text: str) -> tuple[float, float]:
    try:
        x, y = map(float, text.strip("()").split(","))
    except ValueError:
        message = f"expected two numbers, as 960,540, but got {text!r}"
        raise argparse.ArgumentTypeError(message) from None
    return x, y


def _vertical(text: str) -> str | tuple[float, ...]:
    if (axis := text.lower().removeprefix("+")) in AXES:
        return axis
    try:
        x, y, z = map(float, text.strip("()").split(","))
    except ValueError:
        message = f"expected one of {', '.join(AXES)}, or three numbers, but got {text!r}"
        raise argparse.ArgumentTypeError(message) from None
    return x, y, z
