"""Checks that dpnp's calls into oneMKL give NumPy's answer or, on a GPU, an exception.

usage: onemkl.py [CASE...]
"""

import faulthandler
import sys

import dpnp
import numpy

# oneMKL spins on a lock of its own if it meets an exception at the wrong moment.
faulthandler.dump_traceback_later(120, exit=True)

matrix = numpy.random.default_rng(1).normal(size=(16, 32)).view(numpy.complex128)

CASES = {
    "blas": lambda xp, x: x @ x,
    "fft": lambda xp, x: xp.fft.fft(x[0]),
    "lapack": lambda xp, x: xp.linalg.inv(x),
    # From some size on, oneMKL asks what the device is, even if it is a CPU.
    "large": lambda xp, x: xp.linalg.solve(xp.eye(1200), xp.ones(1200)),
}

on_device = dpnp.asarray(matrix)
device = on_device.sycl_device
print(f"dpnp on {device.name} [{device.sycl_platform.name}]")
assert "Syclone" in device.sycl_platform.name
# The second round meets whatever the first has left behind.
for name in 2 * (sys.argv[1:] or list(CASES)):
    try:
        found = dpnp.asnumpy(CASES[name](dpnp, on_device))
    except RuntimeError as refusal:
        assert device.is_gpu, refusal
        print("refused", name)
    else:
        numpy.testing.assert_allclose(found, CASES[name](numpy, matrix), 1e-10, 1e-10, err_msg=name)
        print("ok", name)
