//! Cargo does not know that the crate embeds these folders.

fn main() {
    for folder in [
        "../../wit",
        "../../kits",
        "../../templates",
        "../../components/sdk",
        "../tree",
    ] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
