#!/usr/bin/env bash
# Installs Osier in each way, and uses it away from the checkout. It needs scripts/bootstrap's
# compiler, and what is committed is what `cargo install` sees.
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/../scripts/setup.sh"

set_up_compilers
need git
need man man-db
need zsh
need fish
checkout=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

expect() {
    local wanted=$1 found
    shift
    found=$("$@" 2>&1) || fail "$* has failed: $found"
    [[ $found == *"$wanted"* ]] || fail "$* does not print \`$wanted\`, but: $found"
}

# works_alone ROOT COMPILER: in a root that holds nothing else but the C library.
works_alone() {
    local root=$1 compiler=$2 library
    mkdir -p "$root"/{home,proc,tmp,dev}
    touch "$root/dev/null"
    for library in $(ldd build/bin/osier | grep -o '/[^ ]*'); do
        install -D "$library" "$root$library"
    done
    local alone=(env -i HOME=/home "$(command -v unshare)" --map-root-user --mount --pid --fork
        --root="$root" --mount-proc --wd=/home "$compiler")
    expect "$(build/bin/osier --version)" "${alone[@]}" --version
    expect "" "${alone[@]}" new app
    expect Hello "${alone[@]}" run app
    expect "1 passed" "${alone[@]}" test app
}

step "the packages are the same from another checkout, time zone and umask"
export SOURCE_DATE_EPOCH=1700000000
scripts/package "$scratch/packages" >/dev/null
(
    umask 077
    mkdir -p "$scratch/another checkout/build/bin"
    cp -R scripts stdlib docs LICENSE-* ./*.md "$scratch/another checkout"
    cp build/bin/osier "$scratch/another checkout/build/bin"
    cd "$scratch"
    TZ=XYZ-13:45 "another checkout/scripts/package" again >/dev/null
    rm -r "another checkout"
    diff -r packages again
)

step "the tarball works where it is unpacked"
prefix="$scratch/tarball/any földer"
mkdir -p "$prefix"
tar -xf "$scratch"/packages/*.tar.gz --directory "$prefix" --strip-components 1
ln -s "any földer/bin/osier" "$scratch/tarball/linked"
works_alone "$scratch/tarball" /linked

step "the manual page and the completions work"
[[ -z $(man --warnings -l "$prefix/share/man/man1/osier.1" 2>&1 >/dev/null) ]] ||
    fail "the manual page has warnings"
expect "Optimize" man -M "$prefix/share/man" osier
# shellcheck disable=SC2016
complete_in_bash() {
    bash -c 'source "$0"; COMP_WORDS=(osier "$@") COMP_CWORD=$#
        _osier osier "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "[${COMPREPLY[*]}]"' \
        "$prefix/share/bash-completion/completions/osier" "$@"
}
expect "[build]" complete_in_bash bu
expect "[--release]" complete_in_bash run --rel
expect "[]" complete_in_bash check --rel
expect "[native llvm vm]" complete_in_bash run --backend ""
# shellcheck disable=SC2016
expect "--release" fish --no-config -c 'source $argv[1]; complete -C "osier run --rel"' \
    "$prefix/share/fish/vendor_completions.d/osier.fish"
# shellcheck disable=SC2016
expect "--release" timeout 60 zsh -fc 'zmodload zsh/zpty; zpty shell zsh -f
    zpty -w shell "fpath+=(${(q)0}); autoload compinit; compinit -uD"
    zpty -w -n shell "osier run --rel"$'"'\\t'"'; zpty -r shell seen "*ease*"
    print -r -- "--rel${seen##*--rel}"' "$prefix/share/zsh/site-functions"

step "the .deb installs, works and is removed"
root=$scratch/deb
mkdir -p "$root/var/lib/dpkg"
# The root gets its C library by other means.
dpkg=(env PATH="$PATH:/usr/sbin:/sbin" dpkg --root="$root" --log="$scratch/log" --force-not-root)
expect "Setting up osier" "${dpkg[@]}" --force-depends --install "$scratch"/packages/*.deb
works_alone "$root" /usr/bin/osier
expect "Removing osier" "${dpkg[@]}" --purge osier
[[ ! -e $root/usr/lib/osier ]] || fail "the .deb leaves files behind"

step "cargo install gives an osier0 that needs no checkout"
clone=osier-shipping-$$
git clone --quiet . "$scratch/$clone"
cd "$scratch"
# Cargo would reuse the list of sources that an earlier clone has left in the shared folder.
rm -rf "${CARGO_TARGET_DIR:?}"/release/{build,.fingerprint}/osier0-*
cargo install --quiet --locked --git "file://$scratch/$clone" osier0 --root installed \
    --no-default-features --features "sources,llvm$LLVM_VERSION"
# Cargo keeps copies of the clone, which must not help either.
rm -rf "$clone" "${CARGO_HOME:-$HOME/.cargo}"/git/{db,checkouts}/"$clone"-*
echo 'fn main() { println(f"{6 * 7}"); }' >answer.osr
expect 42 installed/bin/osier0 run answer.osr

step "osier0 bootstrap installs stage 1"
expect "installed" installed/bin/osier0 bootstrap --prefix "carried/a prefix"
cd "$checkout"
works_alone "$scratch/carried" "/a prefix/bin/osier"
