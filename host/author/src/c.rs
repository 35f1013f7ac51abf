//! Builds a plugin in C. wit-bindgen and the step from a module to a component are linked in, so
//! only clang and a WASI libc need to be installed.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use wasi_preview1_component_adapter_provider::{
    WASI_SNAPSHOT_PREVIEW1_ADAPTER_NAME, WASI_SNAPSHOT_PREVIEW1_REACTOR_ADAPTER,
};
use wit_bindgen_core::Files;
use wit_bindgen_core::wit_parser::Resolve;
use wit_component::ComponentEncoder;

use crate::build::{Tool, WORLD};
use crate::{Error, Project, kit, write};

const CLANG: Tool = Tool(
    "clang with a WASI libc",
    "sudo apt install clang lld wasi-libc libclang-rt-dev-wasm32, or set WASI_SDK_PATH to a wasi-sdk",
);

/// Debian's libc knows only the older name of WASI 0.1.
const FLAGS: [&str; 2] = ["--target=wasm32-wasi", "-mexec-model=reactor"];

fn failed(error: impl Display) -> Error {
    Error::Build(format!("{error:#}"))
}

impl Project {
    pub(crate) fn build_c(&self, output: &Path) -> Result<(), Error> {
        let (kit, mut resolve, mut files) = (
            self.folder.join(kit::FOLDER),
            Resolve::default(),
            Files::default(),
        );
        let (package, _) = resolve.push_path(self.folder.join("wit")).map_err(failed)?;
        let world = resolve
            .select_world(&[package], Some(WORLD))
            .map_err(failed)?;
        wit_bindgen_c::Opts::default()
            .build()
            .generate(&mut resolve, world, &mut files)
            .map_err(failed)?;
        files
            .iter()
            .try_for_each(|(name, contents)| write(&kit.join(name), contents))?;

        let clang = std::env::var_os("WASI_SDK_PATH")
            .map_or("clang".into(), |it| PathBuf::from(it).join("bin/clang"));
        let module = kit.join("module.wasm");
        let link = || {
            let mut command = self.command(&clang);
            command.args(FLAGS).arg("-o").arg(&module);
            command
        };
        if !link()
            .args(["-x", "c", "-"])
            .stdin(std::process::Stdio::null())
            .output()
            .is_ok_and(|it| it.status.success())
        {
            return Err(CLANG.missing());
        }
        let entries = [&self.folder, &self.folder.join("src"), &kit].map(|it| it.read_dir());
        let mut sources: Vec<_> = entries
            .into_iter()
            .flatten()
            .flatten()
            .flatten()
            .map(|it| it.path())
            .collect();
        sources.retain(|path| path.extension().is_some_and(|it| it == "c" || it == "o"));
        sources.sort();
        CLANG.run(
            link()
                .args([
                    "-O2",
                    "-Wall",
                    "-Wextra",
                    "-Wl,--strip-debug",
                    "-I",
                    kit::FOLDER,
                ])
                .args(sources),
        )?;

        let bytes = std::fs::read(&module).map_err(Error::io(&module))?;
        let mut encoder = ComponentEncoder::default();
        let encoder = encoder.validate(true).module(&bytes).map_err(failed)?;
        let encoder = encoder
            .adapter(
                WASI_SNAPSHOT_PREVIEW1_ADAPTER_NAME,
                WASI_SNAPSHOT_PREVIEW1_REACTOR_ADAPTER,
            )
            .map_err(failed)?;
        write(output, &encoder.encode().map_err(failed)?)
    }
}
