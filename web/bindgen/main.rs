//! `caniwin-bindgen MODULE FOLDER` does the work of the `wasm-bindgen` command. It builds in a
//! fraction of the time, and the lock file keeps its version in step with the module's.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [module, folder] = &arguments[..] else {
        return Err("usage: caniwin-bindgen MODULE FOLDER".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name("core").web(true)?.typescript(true);
    bindgen.omit_default_module_path(true).remove_name_section(true);
    Ok(bindgen.generate(folder)?)
}
