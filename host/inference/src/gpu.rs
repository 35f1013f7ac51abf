//! Finds a GPU that ONNX Runtime can use: through CUDA if the library has that, or else WebGPU.

use ort::AsPointer;
use ort::environment::Environment;
use ort::ep::{CUDA, ExecutionProvider};
use ort::memory::{AllocationDevice, AllocatorType, MemoryInfo, MemoryType};
use ort::session::Session;
use ort::session::builder::SessionBuilder;
use ort::sys::OrtHardwareDeviceType::OrtHardwareDeviceType_GPU;

use crate::{Error, Library, Monitor};

const WEBGPU: &str = "WebGpuExecutionProvider";

/// The provider's own switch, without which it has nothing to offer on a machine with no GPU.
const ALLOW_SOFTWARE: &str = "ORT_WEBGPU_EP_ALLOW_SOFTWARE_ADAPTER";

pub struct Gpu {
    pub name: String,
    pub memory: MemoryInfo<'static>,
    is_cuda: bool,
}

impl Gpu {
    pub fn find(
        library: &Library,
        may_be_software: bool,
        monitor: &dyn Monitor,
    ) -> Result<Self, Error> {
        let environment = library.load(monitor)?;
        let may_be_software =
            may_be_software && std::env::var_os(ALLOW_SOFTWARE).is_some_and(|it| it == "1");
        // This spares a machine without one the start of a graphics driver.
        if !may_be_software && !has_hardware(environment)? {
            return Err(Error::Gpu("no GPU was found".to_owned()));
        }
        if CUDA::is_available()? {
            let cuda = Self {
                name: "the GPU, through CUDA".to_owned(),
                memory: MemoryInfo::new(
                    AllocationDevice::CUDA,
                    0,
                    AllocatorType::Device,
                    MemoryType::Default,
                )?,
                is_cuda: true,
            };
            // It may lack its libraries, or a card of its make.
            if cuda.builder(environment).is_ok() {
                return Ok(cuda);
            }
        }
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::PRIMARY));
        let adapters = adapters.iter().map(wgpu::Adapter::get_info);
        let name = best(
            adapters.map(|it| (it.device_type, it.name)),
            may_be_software,
        )?;
        library.load_webgpu(monitor)?;
        let device = webgpu(environment)
            .ok_or_else(|| Error::Gpu(format!("ONNX Runtime cannot use {name}")))?;
        Ok(Self {
            name: format!("{name}, through WebGPU"),
            memory: device.memory_info(false).to_owned(),
            is_cuda: false,
        })
    }

    pub fn builder(&self, environment: &Environment) -> Result<SessionBuilder, Error> {
        let builder = Session::builder(environment)?;
        Ok(match self.is_cuda {
            true => {
                builder.with_execution_providers([CUDA::default().build().error_on_failure()])?
            }
            false => builder.with_devices(webgpu(environment), None)?,
        })
    }
}

fn webgpu(environment: &Environment) -> Option<ort::device::Device<'_>> {
    environment
        .devices()
        .find(|it| it.ep().is_ok_and(|name| name == WEBGPU))
}

/// The name of the adapter that the provider will take, which is the most powerful.
fn best(
    adapters: impl Iterator<Item = (wgpu::DeviceType, String)>,
    may_be_software: bool,
) -> Result<String, Error> {
    use wgpu::DeviceType::{Cpu, DiscreteGpu, IntegratedGpu};
    match adapters
        .min_by_key(|(kind, _)| (*kind == Cpu, *kind != DiscreteGpu, *kind != IntegratedGpu))
    {
        Some((Cpu, name)) if !may_be_software => Err(Error::Gpu(format!(
            "the only graphics driver, {name}, is software"
        ))),
        Some((_, name)) => Ok(name),
        None => Err(Error::Gpu(
            "the GPU has no Vulkan, Metal or Direct3D 12 driver".to_owned(),
        )),
    }
}

fn has_hardware(environment: &Environment) -> ort::Result<bool> {
    let (api, mut count) = (ort::api(), 0);
    // SAFETY: The list has room for the count that was just given, and the devices live as long as
    // the environment.
    unsafe {
        ort::Error::result_from_status((api.GetNumHardwareDevices)(environment.ptr(), &mut count))?;
        let mut devices = vec![std::ptr::null(); count];
        ort::Error::result_from_status((api.GetHardwareDevices)(
            environment.ptr(),
            devices.as_mut_ptr(),
            count,
        ))?;
        Ok(devices
            .iter()
            .any(|it| (api.HardwareDevice_Type)(*it) == OrtHardwareDeviceType_GPU))
    }
}

#[cfg(test)]
mod tests {
    use wgpu::DeviceType::{Cpu, DiscreteGpu, IntegratedGpu};

    use super::*;

    #[test]
    fn a_software_adapter_is_taken_only_if_allowed_and_never_before_a_real_one() {
        let choose = |kinds: &[wgpu::DeviceType], allowed| {
            best(kinds.iter().map(|it| (*it, format!("{it:?}"))), allowed).ok()
        };
        assert_eq!(choose(&[Cpu], false), None);
        assert_eq!(choose(&[Cpu], true).unwrap(), "Cpu");
        assert_eq!(
            choose(&[Cpu, IntegratedGpu], true).unwrap(),
            "IntegratedGpu"
        );
        assert_eq!(
            choose(&[IntegratedGpu, DiscreteGpu], false).unwrap(),
            "DiscreteGpu"
        );
    }
}
