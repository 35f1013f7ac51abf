//! `diorama doctor`. It fetches no language model. A missing display or driver is a note, not a failure.

use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use diorama_display::Offscreen;
use diorama_session::Device;

use super::Context;
use super::open::check_display;

pub async fn run(context: &Context) -> Result<()> {
    let host = &context.host;
    let data = &host.home.data;
    let is_writable = std::fs::create_dir_all(data).and_then(|()| tempfile::tempfile_in(data));
    let folder = match is_writable {
        Ok(_) => Ok(data.display().to_string()),
        Err(error) => Err(anyhow!(
            "cannot write to {} ({}); set DIORAMA_HOME",
            data.display(),
            error.kind()
        )),
    };
    let sandbox = host
        .functions()
        .await
        .map(|it| format!("runs Python worlds with {} functions", it.len()));
    let library = host.check_inference_library().map(|path| match path {
        Some(path) => path.display().to_string(),
        None => "not fetched yet; the first request fetches it with pip".to_owned(),
    });
    let (trying, model) = (Arc::clone(host), context.model(None).unwrap_or_default());
    let device = match host.inference_library().filter(|_| library.is_ok()) {
        Some(_) => tokio::task::spawn_blocking(move || trying.try_models(&model))
            .await?
            .map(|first| {
                let places = host
                    .places()
                    .into_iter()
                    .map(|(name, place)| format!("{name} on {place}"));
                places
                    .reduce(|all, next| format!("{all}\n{:20}{next}", ""))
                    .unwrap_or(format!("models will run on {first}"))
            }),
        None => Ok("known once ONNX Runtime is here".to_owned()),
    };
    let models = host.choices().map(|choices| {
        let servers = choices
            .servers
            .iter()
            .map(|it| format!("{} on {}", it.name, it.place()));
        let names: Vec<_> = host
            .models()
            .into_iter()
            .map(|model| model.name)
            .chain(servers)
            .collect();
        match names.is_empty() {
            true => format!("none yet; the first request fetches {}", choices.chosen()),
            false => names.join(", "),
        }
    });
    let mounted = host.plugins().mounted();
    let stuck = mounted
        .entries
        .iter()
        .filter_map(|it| Some(format!("{}: {}", it.row.name, it.status().1?)));
    let plugins = match &stuck
        .chain(mounted.config.problems.iter().cloned())
        .collect::<Vec<_>>()[..]
    {
        [] => Ok(format!(
            "{} besides the built-in ones",
            mounted.active().count()
        )),
        problems => Err(anyhow!("{}", problems.join("; "))),
    };
    let graphics = Offscreen::new().map(|adapter| adapter.describe());

    let checks = [
        ("data folder", true, folder),
        ("sandbox", true, sandbox.map_err(Into::into)),
        ("ONNX Runtime", true, library.map_err(Into::into)),
        (
            "device",
            host.home.device == Device::Gpu,
            device.map_err(Into::into),
        ),
        ("models", false, models.map_err(Into::into)),
        ("plugins", false, plugins),
        ("graphics", false, graphics.map_err(Into::into)),
        (
            "display",
            false,
            check_display().map(|()| "available".to_owned()),
        ),
    ];
    let mut failed = Vec::new();
    for (name, is_needed, result) in checks {
        let (verdict, detail) = match result {
            Ok(detail) => ("ok", detail),
            Err(error) if is_needed => {
                failed.push(name);
                ("FAIL", error.to_string())
            }
            Err(error) => ("note", error.to_string()),
        };
        context.print(format_args!("{verdict:<5} {name:<13} {detail}"))?;
    }
    ensure!(
        failed.is_empty(),
        "these checks failed: {}",
        failed.join(", ")
    );
    Ok(())
}
