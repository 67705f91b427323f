"""Checks an unmodified Python wheel against NumPy on Syclone's default device.

usage: tensor.py dpctl.tensor|dpnp.tensor
"""

import importlib
import sys
import warnings

import dpctl
import numpy

warnings.simplefilter("ignore", DeprecationWarning)
tensor = importlib.import_module(sys.argv[1])

random = numpy.random.default_rng(1)
reals = random.normal(size=(37, 53))
integers = random.integers(-50, 50, size=3001, dtype=numpy.int32)

# Each is written to the array API, which NumPy follows too.
CASES = {
    "arithmetic": lambda xp, x, n: (x * 3 + 1) / (x * x + 2),
    "functions": lambda xp, x, n: xp.exp(xp.sin(x)),
    "strides and casts": lambda xp, x, n: xp.astype(x.T[::2, ::-3], xp.float32),
    "complex numbers": lambda xp, x, n: xp.sqrt(xp.astype(x, xp.complex128)),
    "sums": lambda xp, x, n: xp.sum(x, axis=0),
    "searches": lambda xp, x, n: xp.argmax(x, axis=1),
    "scans": lambda xp, x, n: xp.cumulative_sum(n),
    "sorting": lambda xp, x, n: xp.sort(n),
    "masks": lambda xp, x, n: n[n > 10],
    "short masks": lambda xp, x, n: x[0, :9][n[:9] > 0],
    "matrix products": lambda xp, x, n: x @ x.T,
}

device = dpctl.SyclDevice()
print(f"{sys.argv[1]} on {device.name} [{device.sycl_platform.name}]")
assert "Syclone" in device.sycl_platform.name
for name, compute in CASES.items():
    found = tensor.asnumpy(compute(tensor, tensor.asarray(reals), tensor.asarray(integers)))
    numpy.testing.assert_allclose(
        found, compute(numpy, reals, integers), 1e-12, 1e-12, err_msg=name, strict=True
    )
    print("ok", name)
