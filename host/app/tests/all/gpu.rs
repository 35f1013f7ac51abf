//! The choice of device, and ONNX Runtime's GPU provider on a software Vulkan driver.

use std::process::Command;

use crate::screen::difference;
use crate::support::{COUNTER, Desk, refused};

fn on_software(desk: &Desk, arguments: &[&str]) -> Command {
    let mut command = desk.command(arguments);
    let driver = std::env::var_os("DIORAMA_TEST_VULKAN").expect("scripts/test names the driver");
    command
        .env("VK_ICD_FILENAMES", driver)
        .env("ORT_WEBGPU_EP_ALLOW_SOFTWARE_ADAPTER", "1");
    command.env_remove("XDG_RUNTIME_DIR");
    command.args(["--patch", "limits.call-seconds=200"]);
    command
}

#[test]
fn the_painter_and_a_frame_give_the_same_picture_on_the_gpu() {
    let desk = Desk::with(&format!(
        "{COUNTER}frame('coral', 'Reef', 160, 120, shape=0.5, colour='gold')"
    ))
    .with_model();
    desk.run(&["edit", "w.world", "--look", "brushed copper at dusk"]);
    let [cpu, gpu] = ["cpu", "gpu"].map(|device| {
        let mut shot = on_software(
            &desk,
            &[
                "shot", "w.world", "w.png", "--width", "240", "--device", device,
            ],
        );
        crate::support::succeeded(shot.output().unwrap());
        image::open(desk.path("w.png")).unwrap().into_rgba8()
    });
    // The embedding is at 8 bits on the processor alone, which moves the colours a little.
    println!("{}", difference(&cpu, &gpu));
    assert!(difference(&cpu, &gpu) < 3.0);

    let doctor = on_software(&desk, &["doctor", "--device", "gpu"])
        .output()
        .unwrap();
    let said = crate::support::succeeded(doctor);
    assert!(
        said.contains("embeddings on llvmpipe") && said.contains("painter on llvmpipe"),
        "{said}"
    );
}

#[test]
fn auto_never_takes_a_software_adapter_and_gpu_does_not_fall_back() {
    let desk = Desk::with(COUNTER).with_model();
    desk.run(&["edit", "w.world", "--look", "jade"]);
    let shot = |device| {
        on_software(
            &desk,
            &[
                "shot", "w.world", "w.png", "--width", "240", "--device", device,
            ],
        )
    };
    let said = String::from_utf8(shot("auto").output().unwrap().stderr).unwrap();
    assert!(said.contains("Ran on the processor, since "), "{said}");
    let complaint = refused(shot("gpu").env_remove("ORT_WEBGPU_EP_ALLOW_SOFTWARE_ADAPTER"));
    assert!(complaint.contains("the GPU cannot be used"), "{complaint}");
    assert!(refused(shot("cpu").env("DIORAMA_DEVICE", "tpu")).contains("`tpu` is no device"));
}
