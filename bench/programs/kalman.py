"""A Kalman filter that tracks a point in a plane, on matrices of at most 4 by 4."""

import numpy as np


def run(readings: np.ndarray) -> np.ndarray:
    motion = np.array([[1, 0, 0.1, 0], [0, 1, 0, 0.1], [0, 0, 1, 0], [0, 0, 0, 1]])
    sensor = np.eye(4)[:2]
    motion_noise, sensor_noise = 0.01 * np.eye(4), 0.5 * np.eye(2)
    x, p = np.zeros(4), np.eye(4)
    track = np.zeros((readings.shape[0], 4))
    for t in range(readings.shape[0]):
        x = motion @ x
        p = motion @ p @ motion.T + motion_noise
        gain = p @ sensor.T @ np.linalg.inv(sensor @ p @ sensor.T + sensor_noise)
        x = x + gain @ (readings[t] - sensor @ x)
        p = p - gain @ sensor @ p
        track[t] = x
    return track
