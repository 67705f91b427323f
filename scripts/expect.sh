# shellcheck shell=bash
# Sourced after common.sh by the scripts that test commands from outside.

# expect TITLE PATTERN=COUNT... -- COMMAND... checks how many lines of the output match each pattern.
# The command must end with $exit_status, which is 0 if unset.
expect() {
  local title=$1 counts=() count output status=0
  while shift && [[ $1 != -- ]]; do counts+=("$1"); done
  output=$("${@:2}" 2>&1 </dev/null) || status=$?
  ((status == ${exit_status:-0})) || die "$title: it ended with status $status: $output"
  for count in "${counts[@]}"; do
    [[ $(grep -c -- "${count%=*}" <<<"$output") == "${count##*=}" ]] || die "$title: expected $count in: $output"
  done
  echo "ok $title"
}

expect_failure() {
  exit_status=1 expect "$@"
}

# Builds the MPI example with the named compiler, and prints its path. With no launcher, it is one rank.
build_halo() {
  local mpi=$SYCLONE_TOOLCHAIN/mpi
  scripts/toolchain mpi
  CPATH=$mpi/include LIBRARY_PATH=$mpi/lib scripts/build-sycl "$1" spir64 -Xarch_host -O0 -lmpi examples/halo.cpp
}
