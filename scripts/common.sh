# shellcheck shell=bash
# Shared by the scripts: the Debian packages that each job needs, and how to build.
# shellcheck disable=SC2034 # the lists are for the scripts that source this file

build_packages=(gcc libc6-dev cmake ninja-build pkgconf libfftw3-dev libliquid-dev libjansson-dev
    libsndfile1-dev libcairo2-dev fonts-dejavu-core librtlsdr-dev libsoapysdr-dev libyaml-dev
    libmosquitto-dev libmicrohttpd-dev)
test_packages=("${build_packages[@]}" g++ libcmocka-dev libusb-1.0-0-dev python3 python3-numpy
    gnuradio-dev rtl-sdr rtl-433 git dpkg-dev file man-db bash-completion mosquitto
    mosquitto-clients openssl systemd python3-pip python3-setuptools python3-wheel chromium
    chromium-driver python3-selenium)
lint_packages=("${test_packages[@]}" clang clang-format clang-tidy mypy flake8 shellcheck)
fuzz_packages=(clang libclang-rt-dev)
benchmark_packages=("${test_packages[@]}" python3-matplotlib time)

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build_dir=${FOBRX_BUILD_DIR:-$root/build}
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
# Debian's Python modules are invisible to any other python3 on the PATH.
python=/usr/bin/python3

say() {
    printf '==> %s\n' "$*" >&2
}

# need PACKAGE...: installs those that are missing.
need() {
    if ! command -v apt-get >/dev/null; then
        say "This is not Debian, so nothing is installed. Its names for what is needed: $*"
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        if [[ $(dpkg-query -W -f '${db:Status-Status} ' "$package" 2>/dev/null) != installed* ]]; then
            missing+=("$package")
        fi
    done
    if ((${#missing[@]} == 0)); then
        return
    fi
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            say "There is no sudo. Run this as root, then try again: apt-get install ${missing[*]}"
            exit 1
        fi
        as_root=(sudo)
    fi
    say "Installing with ${as_root[*]:+sudo }apt-get: ${missing[*]}"
    # One unreachable source of other software should not stop the installation.
    "${as_root[@]}" apt-get update -qq >&2 || say "Going on with the package lists at hand"
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -q --no-install-recommends "${missing[@]}" >&2
}

# configure [CMAKE-OPTION...]: a folder that exists keeps its generator.
configure() {
    if command -v ninja >/dev/null; then
        export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}
    fi
    cmake -S "$root" -B "$build_dir" --log-level=WARNING "$@" >&2
}

# build [TARGET...]
build() {
    say "Building in $build_dir"
    cmake --build "$build_dir" --parallel "$jobs" ${1:+--target} "$@" >&2
}

# run_tests [CTEST-OPTION...]
run_tests() {
    ctest --test-dir "$build_dir" --parallel "$jobs" --output-on-failure --no-tests=error "$@"
}
