//! `bindgen MODULE.wasm FOLDER` writes the module and its JavaScript glue to the folder.

use std::env::args_os;
use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let mut paths = args_os().skip(1);
    let (module, folder) = paths.next().zip(paths.next()).ok_or("give a module and a folder")?;
    Bindgen::new()
        .input_path(module)
        .out_name("native")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_producers_section(true)
        .remove_name_section(true)
        .generate(folder)?;
    Ok(())
}
