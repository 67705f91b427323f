# shellcheck shell=bash
# Sourced by every script: where things are, and how to stop with a reason.

repository=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
SYCLONE_TOOLCHAIN=$(realpath -m "${SYCLONE_TOOLCHAIN:-$repository/.toolchain}")
CARGO_TARGET_DIR=$(realpath -m "${CARGO_TARGET_DIR:-$repository/target}")
export SYCLONE_TOOLCHAIN CARGO_TARGET_DIR

die() {
  echo "${0##*/}: $*" >&2
  exit 1
}

# Stops unless every named prerequisite is installed, after naming all that are not.
require() {
  local tool hint probe missing=()
  for tool; do
    probe=(command -v "$tool")
    case $tool in
      cargo) hint="install Rust with rustup" ;;
      c++) hint="install a C++ compiler, such as the g++ package" ;;
      micromamba) hint="install micromamba, which fetches the pinned compilers from conda-forge" ;;
      pip) hint="install the python3-pip package" probe=(python3 -m pip --version) ;;
      *) hint="install the $tool package" ;;
    esac
    "${probe[@]}" &>/dev/null || missing+=("$tool is missing: $hint")
  done
  ((${#missing[@]} == 0)) || die "$(printf '%s\n' "${missing[@]}")"
}

# With all targets, crates get the features that `cargo test` gives them, and so are compiled once.
build_for_tests() {
  require cargo c++
  cargo build --manifest-path "$repository/Cargo.toml" --workspace --all-targets
}

# Runs a command under the `syclone` in the given folder, where Syclone's are the only devices.
# DPC++ comes with a CPU device of its own, which a default queue would prefer to the host backend.
on_syclone_devices() {
  local folder=$1
  shift
  SYCL_DEVICE_ALLOWLIST='PlatformVersion:{{.*Syclone.*}}' OCL_ICD_VENDORS=$folder "$folder/syclone" run "$@"
}

# Succeeds where there is an NVIDIA GPU, and then puts NVRTC within the plugin's reach.
use_nvidia_gpu() {
  nvidia-smi --list-gpus &>/dev/null || return 1
  "$repository/scripts/toolchain" cuda || exit
  export LD_LIBRARY_PATH=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$SYCLONE_TOOLCHAIN/cuda/lib
}

# The first GPU's target for DPC++. sm_90 is the newest that 2024.2 knows, and later GPUs run its PTX.
nvidia_target() {
  local capability
  capability=$(nvidia-smi --id=0 --query-gpu=compute_cap --format=csv,noheader 2>/dev/null) || capability=9.0
  capability=${capability//./}
  echo "sm_$((capability < 90 ? capability : 90))"
}
