# shellcheck shell=bash
# Sourced by the scripts: enters the checkout and finds or installs the tools.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# The scripts work with this checkout's std and leave the user's cache alone.
unset OSIER_STD
export OSIER_CACHE=$PWD/build/cache
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target}
export PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin

LLVM_VERSIONS=(22 21 20 19)

step() { printf '[%3ds] %s\n' "$SECONDS" "$*"; }

fail() {
    printf 'error: %s\n' "$*" >&2
    exit 1
}

has() { command -v "$1" >/dev/null; }

as_root() {
    if ((EUID == 0)); then
        "$@"
    elif has sudo; then
        sudo "$@"
    else
        fail "run this as root first: $*"
    fi
}

# Fetches the lists of packages once. The argument says what is needed where there is no apt.
prepare_apt() {
    has apt-get || fail "install $1, then run this again"
    if [[ -z ${APT_IS_PREPARED-} ]]; then
        as_root apt-get update -qq
        APT_IS_PREPARED=1
    fi
}

install_packages() {
    prepare_apt "$*"
    step "installing $*"
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$@"
}

# need COMMAND [PACKAGE...]
need() {
    local command=$1
    shift
    has "$command" || install_packages "${@:-$command}"
}

# Sets LLVM_VERSION and LLVM_PREFIX to the newest LLVM that has its headers and its clang.
find_llvm() {
    local version config
    for version in "${LLVM_VERSIONS[@]}"; do
        for config in "llvm-config-$version" llvm-config; do
            if has "$config" && [[ $("$config" --version) == "$version".* ]] &&
                [[ -f $("$config" --includedir)/llvm-c/Core.h ]] &&
                { has "clang-$version" || { [[ $config == llvm-config ]] && has clang; }; }; then
                LLVM_VERSION=$version
                LLVM_PREFIX=$("$config" --prefix)
                return 0
            fi
        done
    done
    return 1
}

install_llvm() {
    local version wanted="LLVM with its headers, and clang, in one version from 19 to 22"
    prepare_apt "$wanted"
    for version in "${LLVM_VERSIONS[@]}"; do
        if apt-get install --simulate "llvm-$version-dev" "clang-$version" &>/dev/null; then
            install_packages "llvm-$version-dev" "clang-$version"
            return
        fi
    done
    fail "apt offers no $wanted; see https://apt.llvm.org"
}

# Provides what stage 0 needs, and sets STAGE0_FLAGS for cargo.
set_up_compilers() {
    has cargo || fail "install Rust, for example from https://rustup.rs"
    need cc gcc libc6-dev
    need cmp diffutils
    if ! find_llvm; then
        install_llvm
        find_llvm || fail "LLVM was installed, but its llvm-config is not on the PATH"
    fi
    export "LLVM_SYS_${LLVM_VERSION}1_PREFIX=$LLVM_PREFIX"
    # shellcheck disable=SC2034
    STAGE0_FLAGS=(--locked -p osier0 --no-default-features --features "llvm$LLVM_VERSION")
}

# Provides the C libraries, linkers and emulators of the other targets. It needs LLVM_VERSION.
set_up_targets() {
    need qemu-aarch64 qemu-user
    need "wasm-ld-$LLVM_VERSION" "lld-$LLVM_VERSION"
    [[ -d /usr/lib/gcc-cross/aarch64-linux-gnu ]] ||
        install_packages libc6-dev-arm64-cross "libgcc-$(cc -dumpversion)-dev-arm64-cross"
    [[ -d /usr/lib/wasm32-wasi && -d $LLVM_PREFIX/lib/clang/$LLVM_VERSION/lib/wasi ]] ||
        install_packages wasi-libc "libclang-rt-$LLVM_VERSION-dev-wasm32"
    need node nodejs
}

# Runs the pip of build/venv.
pip_install() {
    need python3
    python3 -c 'import ensurepip' 2>/dev/null || install_packages python3-venv
    python3 -m venv build/venv
    build/venv/bin/pip install --quiet "$@"
}

# Provides the linters. Those for Python go into build/venv unless they are on the PATH.
set_up_linters() {
    need shellcheck
    if ! cargo fmt --version &>/dev/null || ! cargo clippy --version &>/dev/null; then
        has rustup || fail "install rustfmt and clippy"
        rustup component add rustfmt clippy
    fi
    PATH=$PATH:$PWD/build/venv/bin
    if ! ruff --version &>/dev/null || ! mypy --version &>/dev/null; then
        step "installing ruff and mypy"
        pip_install ruff mypy
        PATH=$PWD/build/venv/bin:$PATH
    fi
}

# Provides Neovim 0.10 or later, Chromium, and what the tests in JavaScript import.
set_up_clients() {
    PATH=$PWD/build/nvim/bin:$PATH
    local is_recent=(nvim --clean --headless -c 'if has("nvim-0.10") | quit | else | cquit | endif')
    if ! "${is_recent[@]}" &>/dev/null && has micromamba; then
        step "installing Neovim"
        micromamba create --quiet --yes --prefix "$PWD/build/nvim" -c conda-forge nvim
        hash -r
    fi
    need nvim neovim
    "${is_recent[@]}" || fail "install Neovim 0.10 or later"
    has chromium-browser || need chromium
    need npm
    local folder
    for folder in editors/vscode tests/pages; do
        npm ci --silent --prefix "$folder"
    done
}

# Copies an executable by renaming, as a running one cannot be overwritten.
install_executable() {
    cp "$1" "$2.new"
    mv -f "$2.new" "$2"
}

# Builds stage 0, and with it the first generation of stage 1.
build_generation_1() {
    mkdir -p build/bin build/lib/osier build/gen{1,2,3}
    ln -sfn ../../../stdlib build/lib/osier/std

    step "stage 0: building osier0 with Rust and LLVM $LLVM_VERSION"
    cargo build --release "${STAGE0_FLAGS[@]}"
    install_executable "$CARGO_TARGET_DIR/release/osier0" build/bin/osier0

    step "generation 1: osier0 builds stage 1"
    build/bin/osier0 build stage1/main.osr --release -o build/gen1/osier ||
        fail "stage 0 cannot build stage 1"
}
