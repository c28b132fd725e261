# shellcheck shell=bash
# For the tests that use Pageflip as the README says: outside the checkout, and with dependencies resolved afresh.
# Sourcing it copies the working tree to `$pageflip`, installs `cargo pageflip` from there, and enters `$scratch`.
# BUILT_TOOL can name the checkout's own build of the tool, which saves installing it.
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
if [[ ! ${HAS_TARGETS:-} ]]; then
    HAS_TARGETS=1 exec "$root/tests/with-sound-servers" "$root/tests/with-targets" "$0" "$@"
fi
# It outlasts the run, so that the next need not build everything again.
outside=${XDG_CACHE_HOME:-$HOME/.cache}/pageflip-ci/outside
pageflip=$outside/pageflip scratch=$outside/scratch
export CARGO_TARGET_DIR=$outside/target CARGO_INCREMENTAL=0 CARGO_TERM_QUIET=true PATH=$outside/bin:$PATH
export PKG_CONFIG_LIBDIR=$outside/no-packages PKG_CONFIG_PATH=$outside/no-packages
mkdir -p "$outside"/{.cargo,bin,no-packages}
exec 8>"$outside/lock" && flock 8

fail() {
    echo "$0: $*" >&2
    exit 1
}

# Most things are built once, unoptimised: `cargo pageflip` is given a Cargo that overlooks `--release`.
# Call `cargo-pageflip` for the build that players get.
cat >"$outside/.cargo/config.toml" <<TOML
build.rustflags = ["--remap-path-prefix=$HOME=~"]
profile.dev = { opt-level = 0, debug = false, strip = "debuginfo", package.engine.opt-level = 0 }
TOML
cat >"$outside/bin/cargo-debug" <<'SCRIPT'
#!/usr/bin/env bash
for word; do [[ $word == --release || $word == --config=*.opt-level=2 ]] || words+=("$word"); done
exec cargo "${words[@]}"
SCRIPT
chmod +x "$outside/bin/cargo-debug"
cargo() {
    if [[ $1 == pageflip ]]; then CARGO=cargo-debug cargo-pageflip "$@"; else command cargo "$@"; fi
}

rm -rf "$pageflip" "$scratch" && mkdir "$pageflip" "$scratch"
git -C "$root" ls-files -z --cached --others --exclude-standard |
    tar -C "$root" --null --files-from - --ignore-failed-read -c | tar -C "$pageflip" -x
if [[ ${BUILT_TOOL-} && ! ${THOROUGH-} ]]; then
    cp "$BUILT_TOOL" "$outside/bin"
else
    (cd "$pageflip" && cargo install --debug --force --path engine/cli --root "$outside")
fi
cd "$scratch" || exit
