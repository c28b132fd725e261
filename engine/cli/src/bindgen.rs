//! Turns Cargo's wasm into `game_bg.wasm` and the `game.js` that loads it.

use std::path::Path;
use std::process::Command;

use wasm_bindgen_cli_support::Bindgen;

use crate::Result;
use crate::cargo::Built;

/// wasm-bindgen must be of the very version that the game was built with. The one inside this tool usually is.
pub(crate) fn generate(built: &Built, site: &Path) -> Result {
    let version =
        built.version_of("wasm-bindgen").ok_or("this program does not depend on Pageflip's `engine`")?;
    if is_version(&wasm_bindgen_shared::version(), version) {
        let mut bindgen = Bindgen::new();
        bindgen.input_path(&built.program).out_name("game").web(true)?.typescript(false);
        bindgen.remove_name_section(built.release).omit_default_module_path(true);
        return bindgen.generate(site).map_err(|error| format!("wasm-bindgen failed: {error:#}").into());
    }
    let installed = Command::new("wasm-bindgen").arg("--version").output().map(|output| output.stdout);
    if !installed.is_ok_and(|printed| is_version(&String::from_utf8_lossy(&printed), version)) {
        let mend = format!("cargo install wasm-bindgen-cli --locked --force --version {version}");
        return Err(
            format!("this game needs wasm-bindgen {version}, which is not installed; run: {mend}").into()
        );
    }
    let mut bindgen = Command::new("wasm-bindgen");
    bindgen.args(["--target=web", "--out-name=game", "--no-typescript", "--omit-default-module-path"]);
    bindgen
        .args(built.release.then_some("--remove-name-section"))
        .arg("--out-dir")
        .args([site, &built.program]);
    if bindgen.status()?.success() { Ok(()) } else { Err("wasm-bindgen failed, as it says above".into()) }
}

fn is_version(printed: &str, version: &str) -> bool {
    printed.split_whitespace().any(|word| word == version)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_version_gets_the_command_that_installs_it() {
        let sources = [(("wasm-bindgen".into(), "0.2.1".into()), Default::default())].into();
        let built = Built { sources, ..Built::default() };
        let error = generate(&built, Path::new("")).unwrap_err().to_string();
        assert!(
            error.ends_with("run: cargo install wasm-bindgen-cli --locked --force --version 0.2.1"),
            "{error}"
        );
    }
}
