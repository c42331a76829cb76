"""A controller's difference equations, written as a C header."""

import math
import re
import textwrap
import zlib
from collections.abc import Iterator, Sequence

import control
import numpy as np

from upright import arguments
from upright.arguments import Array
from upright.firmware.difference import Difference, difference
from upright.plants.plant import Plant
from upright.plants.systems import as_plant

KEYWORDS = re.compile(
    "auto|break|case|char|const|continue|default|do|double|else|enum|extern|float|for|goto|if|"
    "inline|int|long|register|restrict|return|short|signed|sizeof|static|struct|switch|typedef|"
    "union|unsigned|void|volatile|while|_Bool|_Complex|_Imaginary"
)

HEADER = """\
/* {name}: {title}. Written by upright.to_c.
 *
 * Call {name}_step {when}. It reads y and sets u.
 * They are separate arrays, in the design's units (SI and radians).
 * Each y is a measurement less its target.
 *
{signals}
 *
 * If a reading or the command is NaN or infinite, u is zero and the
 * memory is left as it was. Do not compile with -ffast-math.
 */
#ifndef {guard}
#define {guard}

#include <math.h>
{period}
/* All zeros is its start, as in: static {name}_memory memory; */
typedef struct {{
    {fields}
}} {name}_memory;

static inline void {name}_step(
    {name}_memory *memory, const float *y, float *u)
{{
{body}
}}

#endif
"""


def to_c(
    controller: object,
    name: str = "rig",
    force_limit: float | None = None,
    *,
    plant: Plant | control.InputOutputSystem | None = None,
    sample_time: float | None = None,
) -> str:
    """The text of a C99 header that does at each sample what `simulate` does, in floats.

    It defines the struct `rig_memory`, which starts as all zeros, and the function
    `rig_step(&memory, y, u)`. Its comments list y, which is what the controller measures less any
    target, and u. A reading that is NaN or infinite gives u = 0 and leaves the memory as it was.
    An `Observer`'s estimate is less the target too, so zeros start it there. `simulate` starts it
    at zero if the plant is nearer to that. To do the same, start the memory at minus the target.
    There is a warning if single precision would move the controller's poles.

    Args:
        controller: Gains, the result of `lqr`, a `PID`, or a discrete `Compensator` or `Observer`.
        name: What stands for `rig` in those names.
        force_limit: The greatest magnitude of u.
        plant: Gives names to the signals of gains, and holds u within its `input_bounds`. A `PID`
            needs it, to know which way to push.
        sample_time: The period, s. A `PID` needs it, and a discrete design has its own.

    >>> import upright as up
    >>> header = up.to_c(up.PID(15, 16, 2), plant=up.Pillar(), sample_time=0.01)
    >>> print(*(line.strip() for line in header.splitlines() if "* y[" in line), sep="\\n")
    -x[0] - 15.0f * y[0] - 2.0f * y[1],
    memory->x[0] = x[0] + 0.16f * y[0];
    """
    identifier = isinstance(name, str) and name.isascii() and name.isidentifier()
    if not identifier or KEYWORDS.fullmatch(name):
        accepted = "a C identifier: ASCII letters, digits and _, no digit first, and no keyword"
        raise arguments.refusal("name", name, accepted)
    if sample_time is not None:
        sample_time = arguments.number("sample_time", sample_time, above=0)
    plant = None if plant is None else as_plant(plant)
    law = difference(controller, plant, sample_time)
    bounds = np.outer([-np.inf, np.inf], np.ones(len(law.u)))
    if plant:
        bounds = arguments.bounds("input_bounds", plant.input_bounds, plant.input_names)
        bounds = bounds[:, arguments.places("drives", law.u, plant.input_names)]
    body = "\n".join(_step(law, list(_limits(arguments.limit(force_limit), bounds))))
    _check_poles(law.update[:, : len(law.x)])

    kept = [*law.x, "1 after the first step"] if law.first else law.x
    listed = [("y", law.y), ("u", law.u), ("x", kept)]
    return HEADER.format(
        name=name,
        title=law.title,
        when=f"every {law.period:g} s" if law.period else "at the period that you simulated",
        signals="\n".join(
            f" *   {array}[{i}]  {_comment(each)}"
            for array, names in listed
            for i, each in enumerate(names)
        ),
        # Two different controllers of one name then clash, and neither hides the other.
        guard=f"UPRIGHT_{name}_{zlib.crc32(body.encode()):08X}",
        period=f"\n#define {name}_PERIOD {_float(law.period)} /* s */\n" if law.period else "",
        fields=f"float x[{len(kept)}];" if kept else "char unused;",
        body=textwrap.indent(body, "    "),
    )


def _step(law: Difference, limits: list[str]) -> Iterator[str]:
    """The lines of the function."""
    n = len(law.x)
    sizes = {"x": n, "y": len(law.y), "u": len(law.u), "asked": len(law.u)}
    x, y, u, asked = ([f"{array}[{i}]" for i in range(size)] for array, size in sizes.items())
    if law.command[:, :n].any() or law.update[:, :n].any():
        copies = ", ".join(f"memory->{each}" for each in x)
        yield _wrapped(f"float x[{n}] = {{{copies}}};")
        for i, j in law.first.items():
            yield f"if (memory->x[{n}] == 0.0f) {x[i]} = {y[j]};"
    else:
        yield "(void)memory;"
    yield f"const float asked[{len(u)}] = {{"
    yield from (_wrapped(f"    {_sum(row, x + y)},") for row in law.command)
    yield "};\n"
    yield _wrapped(f"if (!isfinite({' + '.join(y + asked)})) {{")
    yield f"    {' = '.join(u)} = 0.0f;\n    return;\n}}"
    yield from (f"{each} = {wish};" for each, wish in zip(u, asked, strict=True))
    yield from limits or ["/* No limit was given. */"]
    fed = [f"({each} - {wish})" for each, wish in zip(u, asked, strict=True)] if law.tracks else u
    yield from [""] if n else []
    for each, row in zip(x, law.update, strict=True):
        yield _wrapped(f"memory->{each} = {_sum(row, x + y + fed)};")
    if law.first:
        yield f"memory->x[{n}] = 1.0f;"


def _limits(limit: float, bounds: Array) -> Iterator[str]:
    """The lines that limit u: first its magnitude, and then each part."""
    u = [f"u[{i}]" for i in range(bounds.shape[1])]
    if len(u) == 1:
        bounds = np.array([[-limit], [limit]]).clip(*bounds)
    elif limit < math.inf:
        yield _wrapped(f"const float size = sqrtf({' + '.join(f'{v} * {v}' for v in u)});")
        yield f"if (size > {_float(limit)}) {{"
        yield from (f"    {each} *= {_float(limit)} / size;" for each in u)
        yield "}"
    for each, edges in zip(u, bounds.T, strict=True):
        for side, edge in zip("<>", edges, strict=True):
            if math.isfinite(edge):
                yield f"if ({each} {side} {_float(edge)}) {each} = {_float(edge)};"


def _sum(row: Array, names: Sequence[str]) -> str:
    """A sum of products. A line may break only at its plain spaces, and ~ stands for the rest."""
    text = ""
    for factor, name in zip(row, names, strict=True):
        if (size := _float(abs(factor))) != "0.0f":
            product = name if size == "1.0f" else f"{size} * {name}"
            text += f" {'-' if factor < 0 else '+'}~{product.replace(' ', '~')}"
    return re.sub(r"^ \+?(-?)~", r"\1", text) or "0.0f"


def _wrapped(line: str) -> str:
    lines = textwrap.wrap(line, 68, subsequent_indent="    ", break_on_hyphens=False)
    return "\n".join(lines).replace("~", " ")


def _float(value: float) -> str:
    if not abs(value) <= float(np.finfo(np.float32).max):
        raise ValueError(f"the header would need the number {value:g}, which no float can hold")
    return f"{np.float32(value)!s}f"


def _comment(name: str) -> str:
    """A name in ASCII, without what could end a comment or a line, or make a trigraph."""
    return re.sub(r"[^ -~]|[*?\\]", lambda c: f"<U+{ord(c[0]):04X}>", arguments.spelled(name))


def _check_poles(A: Array) -> None:
    """Warn if rounding changes the characteristic polynomial by 1%, beside any of its roots.

    That is judged just outside the unit circle, so a repeated pole that merely splits is let be.
    """
    poles, rounded = np.linalg.eigvals(A), np.linalg.eigvals(A.astype(np.float32).astype(float))
    gap = np.abs(np.abs(poles) - 1)
    beside = np.exp(1j * np.angle(poles)) * (1 + np.where(gap < 1e-10, 1e-3, 2.1 * gap))
    ratio = np.prod((beside[:, None] - rounded) / (beside[:, None] - poles), axis=1)
    if (np.abs(ratio - 1) > 0.01).any():
        shift = np.abs(rounded[:, None] - poles).min(axis=1).max()
        arguments.caution(
            f"single precision moves this controller's poles by up to {shift:.2g}, and the largest "
            f"from a magnitude of {np.abs(poles).max():.9g} to {np.abs(rounded).max():.9g}, so the "
            "C will not do what was simulated. Sample less often, or discretise the state-space "
            "form, as in control.c2d(control.ss(C), period)"
        )
