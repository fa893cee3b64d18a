# shellcheck shell=bash
# Sourced by the other scripts: where things are, and how to install what is missing.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
target=${CARGO_TARGET_DIR:-$root/target}
python_tools=$target/python/bin
packaged_llvm=/usr/lib/llvm-22
oldest_rust=1.95

# The one variable for an LLVM/MLIR 22 that is installed elsewhere. melior reads the same folder from a second one.
export MLIR_SYS_220_PREFIX=${MLIR_SYS_220_PREFIX:-$packaged_llvm}
export TABLEGEN_220_PREFIX=$MLIR_SYS_220_PREFIX
PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin

say() { echo "${0##*/}: $*" >&2; }
fail() { say "error: $*"; exit 1; }
has() { command -v "$1" >/dev/null; }

as_root() {
  if ((EUID == 0)); then "$@"
  elif has sudo; then sudo "$@"
  else fail "this needs root, and there is no sudo: $*"
  fi
}

is_installed() { [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$1" 2>/dev/null) == installed ]]; }

update_package_lists() {
  [[ -z ${lists_are_fresh:-} ]] || return 0
  as_root apt-get update --quiet=2 || say "some package lists could not be updated"
  lists_are_fresh=1
}

is_packaged() {
  has apt-get && update_package_lists && [[ $(LC_ALL=C apt-cache policy "$1") =~ Candidate:\ [0-9] ]]
}

# Other systems install their own packages; the checks that follow name what is missing.
install_packages() {
  has apt-get || return 0
  local package missing=()
  for package; do is_installed "$package" || missing+=("$package"); done
  ((${#missing[@]} > 0)) || return 0
  say "installing ${missing[*]}"
  update_package_lists
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install --yes --quiet=2 --no-install-recommends "${missing[@]}" >&2
}

# Installs a list of PyPI packages into the build folder, unless that list is there already.
install_python_packages() {
  local stamp=$target/python/${1//\//-}
  ! cmp --silent "$root/$1" "$stamp" || return 0
  install_packages python3 python3-venv
  say "installing $(xargs <"$root/$1") from PyPI into ${python_tools%/bin}"
  [[ -x $python_tools/pip ]] || python3 -m venv "${python_tools%/bin}"
  "$python_tools/pip" install --quiet --disable-pip-version-check --requirement "$root/$1"
  cp "$root/$1" "$stamp"
}

check_llvm() {
  local prefix=$MLIR_SYS_220_PREFIX version
  local advice="run scripts/setup, or set MLIR_SYS_220_PREFIX to the folder that LLVM/MLIR 22 is installed in"
  version=$("$prefix/bin/llvm-config" --version 2>/dev/null) || fail "there is no LLVM in $prefix; $advice"
  [[ $version == 22.* ]] || fail "$prefix holds LLVM $version, not 22; $advice"
  [[ -x $prefix/bin/mlir-tblgen && -d $prefix/lib/cmake/mlir ]] || fail "the LLVM in $prefix has no MLIR; $advice"
}
