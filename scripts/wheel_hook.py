"""Builds the wheel's files: `syclone`, and the plugin in the lib folder where pip and conda put DPC++."""

from __future__ import annotations

import os
import shutil
import subprocess
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# What runtimes open. `syclone install` makes links of these names, but a wheel cannot hold links.
PLUGIN_NAMES = [
    "libpi_cuda.so",
    "libpi_hip.so",
    "libur_adapter_cuda.so.0",
    "libur_adapter_hip.so.0",
    "libur_adapter_native_cpu.so.0",
]


class Hook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        built = Path(os.environ.get("SYCLONE_BUILT") or self.build())
        self.staging = tempfile.TemporaryDirectory()
        files = Path(self.staging.name)
        for name in ["syclone", "libsyclone.so"]:
            self.run("strip", "--strip-debug", "-o", files / name, built / name)
        # An empty library that needs the plugin serves as a link, since `dlsym` searches what it needs.
        for name in PLUGIN_NAMES:
            options = "-Wl,--no-as-needed,--disable-new-dtags,-rpath,$ORIGIN"
            self.run("cc", "-shared", "-nostdlib", options, "-L", files, "-lsyclone", "-o", files / name)

        build_data["shared_scripts"][str(files / "syclone")] = "syclone"
        for name in ["libsyclone.so", *PLUGIN_NAMES]:
            build_data["shared_data"][str(files / name)] = f"lib/{name}"
        build_data["pure_python"] = False
        build_data["tag"] = "py3-none-" + sysconfig.get_platform().replace("-", "_")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.staging.cleanup()

    def build(self) -> Path:
        if not shutil.which("cargo"):
            raise SystemExit("cargo is missing: install Rust with rustup, or install Syclone from a wheel")
        target = Path(self.root, os.environ.get("CARGO_TARGET_DIR", "target"))
        packages = ["--package", "syclone", "--package", "syclone-cli"]
        self.run("cargo", "build", "--locked", "--release", "--target-dir", target, *packages)
        return target / "release"

    def run(self, *command: str | Path) -> None:
        subprocess.run(command, cwd=self.root, check=True)
