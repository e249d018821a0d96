# shellcheck shell=bash
# What the scripts share: installing what is missing, and building. All of it writes to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
jobs=$(getconf _NPROCESSORS_ONLN)
unpacked=$root/build/debian # Libraries for a user who cannot install them.

# shellcheck disable=SC2034 # One release of each Node that is modelled.
node_versions=(20.20.2 22.22.3 24.16.0 26.10.0)

# A service account has no home folder for npm's cache.
[[ -w ${HOME:-} ]] || export npm_config_cache=${npm_config_cache:-$root/build/npm-cache}

fail() {
  echo "shapelint: $*" >&2
  exit 2
}

has() { command -v "$1" >/dev/null; }

# Runs a function while no other script of this checkout installs or builds. Status 1 is kept for findings.
exclusively() {
  mkdir -p "$root/build" && [[ -w $root/build ]] || fail "cannot write to $root/build"
  (
    if has flock; then flock 9; fi
    "$@" 9<&-
  ) 9<"$root/build" </dev/null >&2 || exit 2
}

apt_install() {
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  has apt-get || return
  if ((EUID != 0)); then
    sudo -n true 2>/dev/null || return
    apt=(sudo -n "${apt[@]}")
  fi
  echo "Installing $*"
  "${apt[@]}" update # One unreachable source fails this, though the others may serve.
  "${apt[@]}" install -y --no-install-recommends "$@" >/dev/null
}

# apt_fetch FOLDER ARGUMENTS...: runs a downloading apt-get command in the folder, without privileges.
apt_fetch() (
  mkdir -p "$1/lists/partial" && cd "$1" && shift || exit
  local apt=(apt-get -qq -o "Dir::State::lists=$PWD/lists" -o "Dir::Cache=$PWD" -o "APT::Sandbox::User=$(id -un)")
  if [[ -d sources ]]; then apt+=(-o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$PWD/sources"); fi
  "${apt[@]}" update 2>/dev/null
  "${apt[@]}" "$@"
)

apt_unpack() {
  local downloads=$unpacked/downloads package
  has apt-get || return
  echo "Unpacking $* under $unpacked"
  apt_fetch "$downloads" download "$@" || return
  for package in "$downloads"/*.deb; do dpkg-deb --extract "$package" "$unpacked" || return; done
  rm -rf "$downloads"
}

# need_programs PROGRAM:PACKAGE...
need_programs() {
  local pair missing=()
  for pair; do has "${pair%:*}" || missing+=("${pair#*:}"); done
  ((${#missing[@]} == 0)) || apt_install "${missing[@]}" ||
    fail "cannot install what is missing. As root, run: apt-get install ${missing[*]}"
}

has_header() { echo "#include <$1>" | cc -E -I "$unpacked/usr/include" - >/dev/null 2>&1; }

need_build_tools() {
  need_programs cc:build-essential make:make cmake:cmake patch:patch node:nodejs npm:npm
  local missing=()
  has_header cjson/cJSON.h || missing+=(libcjson-dev libcjson1)
  has_header xxhash.h || missing+=(libxxhash-dev)
  has_header cmocka.h || missing+=(libcmocka-dev libcmocka0)
  ((${#missing[@]} == 0)) || apt_install "${missing[@]}" || apt_unpack "${missing[@]}" ||
    fail "cannot install what is missing. As root, run: apt-get install ${missing[*]}"
}

# configure FOLDER OPTIONS...
configure() {
  local folder=$1 cache=$1/CMakeCache.txt
  shift
  # CMake refuses a cache that was made before the checkout moved.
  if [[ -f $cache ]] && ! [[ $(sed -n 's/^CMAKE_HOME_DIRECTORY:INTERNAL=//p' "$cache") -ef $root ]]; then
    set -- --fresh "$@"
  fi
  CMAKE_PREFIX_PATH=$unpacked/usr${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH} \
    cmake -S "$root" -B "$folder" -DCMAKE_RULE_MESSAGES=OFF "$@" >/dev/null || fail "could not configure the build"
}

# compile FOLDER [TARGET]
compile() {
  cmake --build "$1" --parallel "$jobs" --target "${2:-all}" || fail "the build failed"
}

# Folders count too, since removing a file changes only its folder.
program_is_fresh() {
  local stamp=$root/build/program.stamp
  [[ -x $root/build/shapelint && -f $stamp ]] &&
    [[ -z $(find "$root"/{CMakeLists.txt,cmake,analyzer,shapemodel,rules,docs/rules} -newer "$stamp" -print -quit) ]]
}

rebuild_program() {
  program_is_fresh && return # Another script built it while this one waited.
  need_build_tools
  echo "Building shapelint"
  # The stamp dates from before the build, so that an edit made meanwhile is not missed.
  touch "$root/build/program.started"
  configure "$root/build"
  compile "$root/build" shapelint
  mv "$root/build/program.started" "$root/build/program.stamp"
}

need_program() { program_is_fresh || exclusively rebuild_program; }

rebuild_sanitized_program() {
  need_build_tools
  configure "$root/build-sanitize" -DSHAPELINT_SANITIZE=ON
  compile "$root/build-sanitize" shapelint
}

need_sanitized_program() { exclusively rebuild_sanitized_program; }

# need_node_modules FOLDER
need_node_modules() {
  local installed=$1/node_modules/.installed-lock.json
  cmp -s "$1/package-lock.json" "$installed" && return
  (cd "$1" && npm ci --ignore-scripts --no-audit --no-fund --prefer-offline --include=dev) ||
    fail "could not install the npm packages of $1/package.json"
  cp "$1/package-lock.json" "$installed"
}

# conda_install FOLDER PACKAGE: leaves a conda-forge package's programs in FOLDER/bin.
conda_install() {
  [[ -f $1/.installed ]] && return
  has micromamba || fail "micromamba is needed to install $2 from conda-forge"
  rm -rf "$1"
  micromamba create --quiet --yes --prefix "$1" --override-channels --channel conda-forge "$2" >&2 ||
    fail "could not install $2 from conda-forge"
  touch "$1/.installed"
}
