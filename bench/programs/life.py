"""Conway's Game of Life, on a board with a dead border."""

import numpy as np


def run(start: np.ndarray, iterations: int) -> np.ndarray:
    board = start.astype(np.uint8)
    for _ in range(iterations):
        padded = np.pad(board, 1)
        rows = padded[:-2] + padded[1:-1] + padded[2:]
        count = rows[:, :-2] + rows[:, 1:-1] + rows[:, 2:] - board
        board = ((count == 3) | ((board == 1) & (count == 2))).astype(np.uint8)
    return board
