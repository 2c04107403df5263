"""The edges in each frame of a colour video, by the Sobel filter."""

import numpy as np


def run(frames: np.ndarray) -> np.ndarray:
    count, height, width, _ = frames.shape
    edges = np.zeros((count, height - 2, width - 2), dtype=bool)
    for i in range(count):
        rgb = frames[i] / 255
        grey = 0.299 * rgb[..., 0] + 0.587 * rgb[..., 1] + 0.114 * rgb[..., 2]
        across = grey[:, 2:] - grey[:, :-2]
        down = grey[2:] - grey[:-2]
        gx = across[:-2] + 2 * across[1:-1] + across[2:]
        gy = down[:, :-2] + 2 * down[:, 1:-1] + down[:, 2:]
        strength = np.sqrt(gx**2 + gy**2)
        edges[i] = strength > 2 * strength.mean()
    return edges
