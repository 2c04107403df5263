"""NumPy's generator, in the saved form of `nd.random`."""

from typing import Any

import numpy as np


def words_of(value: int) -> list[int]:
    return [value >> shift & 0xFFFFFFFF for shift in range(0, max(value.bit_length(), 1), 32)]


def saved_state(rng: np.random.Generator) -> dict[str, Any]:
    bits, seeds = rng.bit_generator.state, rng.bit_generator.seed_seq
    entropy = [seeds.entropy] if isinstance(seeds.entropy, int) else seeds.entropy
    return {
        "bitGenerator": "PCG64",
        "state": str(bits["state"]["state"]),
        "inc": str(bits["state"]["inc"]),
        "spare": bits["uinteger"] if bits["has_uint32"] else None,
        "entropy": [word for value in entropy for word in words_of(int(value))],
        "spawnKey": list(seeds.spawn_key),
        "childrenSpawned": seeds.n_children_spawned,
    }
