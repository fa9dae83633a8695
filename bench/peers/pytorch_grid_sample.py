"""Times one-thread PyTorch on a case of grid_sample, and holds our definition against it in doubles.

Usage: pytorch_grid_sample.py LIBRARY NAME=VALUE...
LIBRARY is a probe of grid_sample/portable that exports its arrays.
"""

import ctypes
import sys
import time
from typing import Any

import torch


def main() -> None:
    library = ctypes.CDLL(sys.argv[1])
    library.fill_arrays()
    library.array.restype = ctypes.c_void_p
    params = dict(word.split("=") for word in sys.argv[2:])
    n, c, h, w = (int(params.get(name, 1)) for name in ("n", "c", "h", "w"))
    ho, wo = int(params.get("ho", h)), int(params.get("wo", w))

    def array(index: int, *shape: int) -> Any:
        memory = (ctypes.c_float * torch.Size(shape).numel()).from_address(library.array(index))
        return torch.frombuffer(memory, dtype=torch.float32).view(shape)

    def sample(image: Any, points: Any) -> Any:
        padding = ("zeros", "border", "reflection")[int(params.get("padding", 0))]
        return torch.nn.functional.grid_sample(image, points, "bilinear", padding, "align_corners" in params)

    def least_ms(image: Any) -> float:
        times = []
        for _ in range(5):
            start = time.perf_counter()
            sample(image, grid)
            times.append(1e3 * (time.perf_counter() - start))
        return min(times)

    torch.set_num_threads(1)
    x, grid, y = array(0, n, h, w, c).permute(0, 3, 1, 2), array(1, n, ho, wo, 2), array(2, n, c, ho, wo)
    difference = float((sample(x.double(), grid.double()) - y).abs().max())
    if not difference < 1e-6:
        sys.exit(f"our definition differs from PyTorch's by {difference}")
    # PyTorch gets the better of our layout and its own, and the conversion is free.
    print(f"least {min(least_ms(x), least_ms(x.contiguous())):.4f} ms, difference {difference:.1e}")


if __name__ == "__main__":
    main()
