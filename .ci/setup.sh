# Installs what the system tests need, and points this shell at it.
#
#   source .ci/setup.sh          every script in .ci/setup
#   source .ci/setup.sh NAME...  only those
#
# A script there calls the functions below and exports what its tests read. It starts no server: tests start their own.

export WORDWELL_TOOLS="${WORDWELL_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/wordwell-tools}"
export WORDWELL_PYTHON="${WORDWELL_PYTHON:-$WORDWELL_TOOLS/venv/bin/python}"

# For commands that download.
retry() {
  "$@" || { sleep 5 && "$@"; } || { sleep 30 && "$@"; }
}

# apt_install PACKAGE...
apt_install() {
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$@" 2>/dev/null | grep -c '^installed') == "$#" ]] && return
  [[ $EUID == 0 ]] || apt=(sudo "${apt[@]}")
  retry "${apt[@]}" update && retry "${apt[@]}" install -y --no-install-recommends "$@" >/dev/null
}

# pip_install ARGUMENT...: into the environment of $WORDWELL_PYTHON.
pip_install() {
  [[ -x $WORDWELL_PYTHON ]] || python3 -m venv "${WORDWELL_PYTHON%/bin/*}"
  retry "$WORDWELL_PYTHON" -m pip install --quiet "$@"
}

# conda_install NAME PACKAGE...: into $WORDWELL_TOOLS/NAME, anew whenever the list changes.
conda_install() {
  local prefix="$WORDWELL_TOOLS/$1"
  shift
  [[ $(cat "$prefix/.packages" 2>/dev/null) == "$*" ]] && return
  retry conda_create "$prefix" "$@" && echo "$*" >"$prefix/.packages"
}

conda_create() {
  rm -rf "$1" && micromamba create --quiet --yes --channel conda-forge --prefix "$@"
}

setup_folder="$(dirname "${BASH_SOURCE[0]}")/setup"
for setup_script in "$setup_folder"/*.sh; do
  if [[ $# == 0 || " $* " == *" $(basename "$setup_script" .sh) "* ]]; then source "$setup_script"; fi
done
