//! usage: bindgen WASM FOLDER [--remove-names]. `cargo pageflip` builds this for each version of wasm-bindgen.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(&arguments[0]).out_name("game").web(true)?.typescript(false);
    bindgen.remove_name_section(arguments.len() > 2).omit_default_module_path(true);
    Ok(bindgen.generate(&arguments[1])?)
}
