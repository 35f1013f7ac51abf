//! Finds the ONNX Runtime library, or fetches it out of Microsoft's wheel.

use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, OS};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};

use ort::environment::Environment;
use sha2::{Digest, Sha256};

use crate::error::{At, Error};
use crate::{Monitor, Progress, hub};

const VERSION: &str = "1.32.0";

/// System, processor, pip's name for the two, and the SHA-256 of the wheel for Python 3.12. Only
/// the C library in it is used, so the Python that runs pip may be any version.
const WHEELS: &[[&str; 4]] = &[
    [
        "linux",
        "x86_64",
        "manylinux_2_28_x86_64",
        "99e1074c4b2197accd5073052a465361be17b89c093b8ffb6e6bd8f986c52df8",
    ],
    [
        "linux",
        "aarch64",
        "manylinux_2_28_aarch64",
        "e36c187006e7a7c8b8d6d57f1a209dd63f52430dca6c282b177718ad6b841054",
    ],
    [
        "macos",
        "aarch64",
        "macosx_14_0_arm64",
        "d52510bbbcc880c13b826f7d75cdf33ac5cf0bb864d960000fc29ce73f0cb83e",
    ],
    [
        "windows",
        "x86_64",
        "win_amd64",
        "efe7456952c243a05a53d5b8732953625144642c2f3989094277f6217f0c0c40",
    ],
    [
        "windows",
        "aarch64",
        "win_arm64",
        "64d394c69d561af3efd4d4f49dcac8f11d0ce135a20701c16d53b74056cd4cf8",
    ],
];

/// The ways in which pip is commonly installed.
const PIPS: &[&[&str]] = &[
    &["python3", "-m", "pip"],
    &["python", "-m", "pip"],
    &["pip3"],
    &["pip"],
];

/// ONNX Runtime allows one environment in a process.
static ENVIRONMENT: Mutex<Option<&Environment>> = Mutex::new(None);

pub struct Library {
    folder: PathBuf,
}

impl Library {
    /// A library that is fetched, if need be, into a folder under `data_folder`.
    pub fn new(data_folder: &Path) -> Self {
        Self {
            folder: data_folder.join(format!("onnxruntime-{VERSION}")),
        }
    }

    /// `ORT_DYLIB_PATH`, else the library beside the executable, else the fetched one.
    pub fn find(&self) -> Option<PathBuf> {
        if let Some(path) = std::env::var_os("ORT_DYLIB_PATH").filter(|path| !path.is_empty()) {
            return Some(path.into());
        }
        let beside = std::env::current_exe()
            .ok()
            .map(|exe| exe.with_file_name(file_name()));
        beside
            .into_iter()
            .chain([self.folder.join(file_name())])
            .find(|path| path.is_file())
    }

    /// Loads the library, fetching it first if there is none.
    pub fn load(&self, monitor: &dyn Monitor) -> Result<&'static Environment, Error> {
        let mut loaded = ENVIRONMENT.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(environment) = *loaded {
            return Ok(environment);
        }
        let path = self.find().map_or_else(|| self.fetch(monitor), Ok)?;
        let builder = ort::init_from(&path).map_err(|error| {
            Error::NoLibrary(format!("{} does not load ({error})", path.display()))
        })?;
        Ok(loaded.insert(Box::leak(Box::new(builder.with_telemetry(false).build()?))))
    }

    fn fetch(&self, monitor: &dyn Monitor) -> Result<PathBuf, Error> {
        let Some([_, _, platform, hash]) = WHEELS.iter().find(|wheel| wheel[..2] == [OS, ARCH])
        else {
            return Err(Error::NoLibrary(format!(
                "there is no build for {OS} on {ARCH}"
            )));
        };
        monitor.proceed(Progress::stage("Downloading ONNX Runtime"))?;
        fs::create_dir_all(&self.folder).at(&self.folder)?;
        let scratch = tempfile::tempdir_in(&self.folder).at(&self.folder)?;
        let wheel = download_wheel(platform, scratch.path())?;
        if hub::digest(Sha256::new(), &wheel)? != *hash {
            return Err(Error::Corrupt("the ONNX Runtime wheel".to_owned()));
        }
        let unpacked = scratch.path().join("library");
        unpack(&wheel, &unpacked).at(&self.folder)?;
        let path = self.folder.join(file_name());
        fs::rename(&unpacked, &path).at(&path)?;
        Ok(path)
    }
}

fn file_name() -> String {
    format!("{DLL_PREFIX}onnxruntime{DLL_SUFFIX}")
}

fn download_wheel(platform: &str, folder: &Path) -> Result<PathBuf, Error> {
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
            &format!("onnxruntime=={VERSION}"),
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

fn unpack(wheel: &Path, destination: &Path) -> std::io::Result<()> {
    let mut archive = zip::ZipArchive::new(File::open(wheel)?)?;
    let prefix = format!("onnxruntime/capi/{DLL_PREFIX}onnxruntime.");
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index)?;
        if entry.name_raw().starts_with(prefix.as_bytes()) {
            let mut output = File::create(destination)?;
            std::io::copy(&mut entry, &mut output)?;
            return output.sync_all();
        }
    }
    Err(std::io::Error::other("the wheel holds no library"))
}
