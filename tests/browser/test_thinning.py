"""A trace is drawn with fewer corners than it has rows, and must look the same."""

import numpy as np

THIN = """async (lines) => {
    const { ThinnedPath } = await import("/_static/upright/draw/thinning.js");
    return lines.map((points) => {
        const drawn = [], add = (x, y) => drawn.push([x, y]);
        const path = new ThinnedPath({ moveTo: add, lineTo: add });
        for (const point of points) path.add(...point);
        path.end();
        return drawn;
    });
}"""


def furthest(points, corners):
    """The greatest distance from one of the points to the line through the corners."""
    offset, side = points[:, None] - corners[:-1], np.diff(corners, axis=0)
    along = ((offset * side).sum(axis=2) / ((side**2).sum(axis=1) + 1e-30)).clip(0, 1)
    return np.linalg.norm(offset - along[..., None] * side, axis=2).min(axis=1).max()


def test_no_point_is_left_more_than_a_quarter_of_a_pixel_from_the_line(site, visit):
    random, t = np.random.default_rng(0), np.linspace(0, 300, 1500)
    lines = {
        "wave": np.c_[t, 40 * np.sin(t / 20)],
        "one spike": np.c_[t, 80.0 * (t == t[700])],
        "there and back": np.c_[100 * np.sin(t / 50), 0 * t],
        "spiral": np.c_[t * np.cos(t / 9), t * np.sin(t / 9)] / 3,
        "at rest": np.c_[0 * t, 0 * t],
        **{f"walk of {s}": random.normal(0, s, (500, 2)).cumsum(axis=0) for s in (0.05, 0.3, 5)},
    }
    drawn = visit(f"{site}/genindex.html").evaluate(THIN, [p.tolist() for p in lines.values()])
    for (name, points), corners in zip(lines.items(), map(np.array, drawn), strict=True):
        assert furthest(points, corners) < 0.26, name
        assert (corners[[0, -1]] == points[[0, -1]]).all(), name
    assert len(drawn[0]) < 100
