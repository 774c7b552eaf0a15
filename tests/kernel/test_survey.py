"""The survey's kernels, at sizes where a product of two coordinates does not fit an int."""

import numpy as np

from warherd._ground import rasters


def painted_plainly(shape, outline, shift, margin):
    plots = np.zeros(shape, bool)
    edges = list(zip(outline, outline[-1:] + outline[:-1], strict=True))
    for row in range(shape[0]):
        y = (2 * row + 1) << (shift - 1)
        for (x0, y0), (x1, y1) in edges:
            if (y0 > y) != (y1 > y):
                x = x0 + (y - y0) * (x1 - x0) // (y1 - y0)
                plots[row, max((x + (1 << shift - 1)) >> shift, 0) :] ^= True
    for (x0, y0), (x1, y1) in edges:
        samples = max(abs(x1 - x0), abs(y1 - y0)) // (1 << shift - 2) + 1
        ys, xs = ((2 * np.arange(count) + 1) << (shift - 1) for count in shape)
        for sample in range(samples + 1):
            x, y = x0 + (x1 - x0) * sample // samples, y0 + (y1 - y0) * sample // samples
            rows, columns = np.flatnonzero(abs(ys - y) <= margin), np.flatnonzero(abs(xs - x) <= margin)
            plots[np.ix_(rows, columns)] |= (ys[rows, None] - y) ** 2 + (xs[columns] - x) ** 2 <= margin**2
    return plots


def test_outlines_as_large_as_any_scenario_has_are_painted_exactly(checked_build):
    dice, reach = np.random.default_rng(1), 16_000 * 256
    for _ in range(12):
        outline = dice.integers(-reach, reach, (5, 2)) + reach // 2
        plots = np.zeros((250, 250), np.int32)
        rasters.paint(plots, outline, 14, 9000)
        np.testing.assert_array_equal(plots, painted_plainly(plots.shape, outline.tolist(), 14, 9000))
