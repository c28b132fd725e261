# shellcheck shell=bash
# For the tests that use Pageflip as the README says: outside the checkout, and with dependencies resolved afresh.
# Sourcing it copies the working tree to `$pageflip`, installs `cargo pageflip` from there, and enters `$scratch`.
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
if [[ ! ${HAS_TARGETS:-} ]]; then
    HAS_TARGETS=1 exec "$root/tests/with-targets" "$0" "$@"
fi
# It outlasts the run, so that the next need not build everything again.
outside=${XDG_CACHE_HOME:-$HOME/.cache}/pageflip-ci/outside
pageflip=$outside/pageflip scratch=$outside/scratch
export CARGO_TARGET_DIR=$outside/target CARGO_INCREMENTAL=0 CARGO_TERM_QUIET=true PATH=$outside/bin:$PATH
mkdir -p "$outside/.cargo"
exec 8>"$outside/lock" && flock 8

fail() {
    echo "$0: $*" >&2
    exit 1
}

# One unoptimised profile, under both names and in one folder, so that nothing is built twice.
for profile in dev release; do
    cat <<TOML
[profile.$profile]
opt-level = 0
debug = false
strip = "debuginfo"
lto = false
codegen-units = 16
debug-assertions = true
overflow-checks = true
package.engine.opt-level = 0
TOML
done >"$outside/.cargo/config.toml"
for folder in "$CARGO_TARGET_DIR"/{.,wasm32-unknown-unknown}; do
    mkdir -p "$folder/release" && ln -sfn release "$folder/debug"
done

rm -rf "$pageflip" "$scratch" && mkdir "$pageflip" "$scratch"
git -C "$root" ls-files -z --cached --others --exclude-standard |
    tar -C "$root" --null --files-from - --ignore-failed-read -c | tar -C "$pageflip" -x
(cd "$pageflip" && cargo install --force --path engine/cli --root "$outside")
cd "$scratch" || exit
