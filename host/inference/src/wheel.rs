//! Fetches native libraries out of Microsoft's Python wheels.

use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, OS};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use sha2::{Digest, Sha256};

use crate::error::{At, Error};
use crate::{Monitor, Progress, hub};

/// System, processor, and pip's name for the two.
const PLATFORMS: [[&str; 3]; 5] = [
    ["linux", "x86_64", "manylinux_2_28_x86_64"],
    ["linux", "aarch64", "manylinux_2_28_aarch64"],
    ["macos", "aarch64", "macosx_14_0_arm64"],
    ["windows", "x86_64", "win_amd64"],
    ["windows", "aarch64", "win_arm64"],
];

/// The ways in which pip is commonly installed.
const PIPS: &[&[&str]] = &[
    &["python3", "-m", "pip"],
    &["python", "-m", "pip"],
    &["pip3"],
    &["pip"],
];

pub struct Wheel {
    package: &'static str,
    pub version: &'static str,
    /// The libraries to take, where the wheel has them. The last is the one that is loaded.
    libraries: &'static [&'static str],
    /// The SHA-256 for each of [`PLATFORMS`], and Python 3.12. Only C libraries are used, so the
    /// Python that runs pip may be any version.
    hashes: [&'static str; 5],
}

pub const RUNTIME: Wheel = Wheel {
    package: "onnxruntime",
    version: "1.32.0",
    libraries: &["onnxruntime"],
    hashes: [
        "99e1074c4b2197accd5073052a465361be17b89c093b8ffb6e6bd8f986c52df8",
        "e36c187006e7a7c8b8d6d57f1a209dd63f52430dca6c282b177718ad6b841054",
        "d52510bbbcc880c13b826f7d75cdf33ac5cf0bb864d960000fc29ce73f0cb83e",
        "efe7456952c243a05a53d5b8732953625144642c2f3989094277f6217f0c0c40",
        "64d394c69d561af3efd4d4f49dcac8f11d0ce135a20701c16d53b74056cd4cf8",
    ],
};

pub const WEBGPU: Wheel = Wheel {
    package: "onnxruntime-ep-webgpu",
    version: "0.5.0",
    libraries: &["dxcompiler", "onnxruntime_providers_webgpu"],
    hashes: [
        "b6baa3e223d9a679023388b1179e5597b6bc0d282ba72f2afe38d46ef37deeb4",
        "d39e0769f8b2ff7a4b04a492ef882510474d52cf722408d393569b36558b2829",
        "c9a757c7afaf114fde86993420810ff616e2d3046d42ae419bb0c8b9ebcf57fb",
        "713b94e7b4ce5979a356e19b926ecba2c0d4ba24f857ef4bbb11c75c37cc5b61",
        "928b3849a52403b5ccee3264a721a104c0fa3ebebb1e725d486e9dc6611f848e",
    ],
};

impl Wheel {
    pub fn file_name(&self) -> String {
        format!(
            "{DLL_PREFIX}{}{DLL_SUFFIX}",
            self.libraries[self.libraries.len() - 1]
        )
    }

    /// Puts the libraries into `folder`, and returns the path of the last.
    pub fn fetch(&self, folder: &Path, monitor: &dyn Monitor) -> Result<PathBuf, Error> {
        let at = PLATFORMS.iter().position(|it| it[..2] == [OS, ARCH]);
        let at =
            at.ok_or_else(|| Error::NoLibrary(format!("there is no build for {OS} on {ARCH}")))?;
        monitor.proceed(Progress::stage("Downloading ONNX Runtime"))?;
        fs::create_dir_all(folder).at(folder)?;
        let scratch = tempfile::tempdir_in(folder).at(folder)?;
        let wheel = self.download(PLATFORMS[at][2], scratch.path())?;
        if hub::digest(Sha256::new(), &wheel)? != self.hashes[at] {
            return Err(Error::Corrupt(format!("the wheel of {}", self.package)));
        }
        for library in self.libraries {
            unpack(&wheel, library, folder).at(folder)?;
        }
        Ok(folder.join(self.file_name()))
    }

    fn download(&self, platform: &str, folder: &Path) -> Result<PathBuf, Error> {
        let command = |pip: &[&str]| {
            let mut command = Command::new(pip[0]);
            command.args(&pip[1..]).stdin(Stdio::null());
            command
        };
        let works = |pip: &&&[&str]| {
            command(pip)
                .arg("--version")
                .output()
                .is_ok_and(|it| it.status.success())
        };
        let pip = PIPS.iter().find(works).ok_or_else(|| {
            Error::NoLibrary(
                "fetching it takes pip, which was not found; install Python with pip".to_owned(),
            )
        })?;
        let output = command(pip)
            .args([
                "download",
                &format!("{}=={}", self.package, self.version),
                "--no-deps",
                "--only-binary=:all:",
            ])
            .args([
                "--python-version=3.12",
                "--platform",
                platform,
                "--retries=1",
                "--dest",
            ])
            .arg(folder)
            .output()
            .at(folder)?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        if complaint.contains("No space left") {
            return Err(Error::DiskFull(folder.to_owned()));
        }
        let wheel = fs::read_dir(folder).at(folder)?.flatten().next();
        wheel
            .filter(|_| output.status.success())
            .map(|entry| entry.path())
            .ok_or_else(|| {
                let last = complaint
                    .lines()
                    .rfind(|line| line.starts_with("ERROR"))
                    .unwrap_or("no reason given");
                Error::NoLibrary(format!(
                    "pip could not download it ({last}). Check the network connection and try again"
                ))
            })
    }
}

/// A library's name in a wheel may have a version in it.
fn unpack(wheel: &Path, library: &str, folder: &Path) -> std::io::Result<()> {
    let mut archive = zip::ZipArchive::new(File::open(wheel)?)?;
    let (start, unpacked) = (
        format!("/{DLL_PREFIX}{library}."),
        wheel.with_extension("library"),
    );
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index)?;
        if String::from_utf8_lossy(entry.name_raw()).contains(&start) {
            let mut output = File::create(&unpacked)?;
            std::io::copy(&mut entry, &mut output)?;
            output.sync_all()?;
            return fs::rename(
                unpacked,
                folder.join(format!("{DLL_PREFIX}{library}{DLL_SUFFIX}")),
            );
        }
    }
    Ok(())
}
