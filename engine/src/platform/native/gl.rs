//! Choosing a GL config and context, with or without a window.

use glutin::config::{Api, Config, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::context::{ContextApi, ContextAttributesBuilder, GlProfile, NotCurrentContext, Version};
use glutin::display::Display;
use glutin::prelude::*;
use raw_window_handle::RawWindowHandle;

use crate::error::{Error, Result};

pub(super) fn no_driver(cause: impl std::fmt::Display) -> Error {
    let hint = if cfg!(target_os = "linux") {
        "; install libgl1, libegl1 and libgl1-mesa-dri, or your GPU's driver"
    } else {
        ""
    };
    Error::graphics(format!("OpenGL 3.3 or OpenGL ES 3.0 is needed, but no driver was found ({cause}){hint}"))
}

/// Tries GL 3.3 and GLES 3.0, and then anything at all, so that the error can name the version there is.
pub(super) fn create_context(
    display: &Display,
    surfaces: ConfigSurfaceTypes,
    window: Option<RawWindowHandle>,
    prefer_gles: bool,
) -> Result<(Config, NotCurrentContext)> {
    let attributes =
        |api| ContextAttributesBuilder::new().with_debug(cfg!(debug_assertions)).with_context_api(api);
    let mut attempts = [
        (Api::OPENGL, attributes(ContextApi::OpenGl(Some(Version::new(3, 3)))).with_profile(GlProfile::Core)),
        (Api::GLES3, attributes(ContextApi::Gles(Some(Version::new(3, 0))))),
        (Api::OPENGL, attributes(ContextApi::OpenGl(Some(Version::new(1, 0))))),
        (Api::GLES2, attributes(ContextApi::Gles(Some(Version::new(2, 0))))),
    ];
    if prefer_gles {
        attempts.swap(0, 1);
    }
    let wants_alpha = surfaces == ConfigSurfaceTypes::WINDOW && is_software_egl(display);
    let mut cause = String::from("no pixel format");
    for (api, attributes) in attempts {
        let mut template =
            ConfigTemplateBuilder::new().with_api(api).with_surface_type(surfaces).with_alpha_size(0);
        if let Some(window) = window {
            template = template.compatible_with_native_window(window);
        }
        // SAFETY: any window handle is alive.
        let configs = unsafe { display.find_configs(template.build()) };
        let Some(config) = configs.into_iter().flatten().min_by_key(|config| drawbacks(config, wants_alpha))
        else {
            continue;
        };
        // SAFETY: as above.
        match unsafe { display.create_context(&config, &attributes.build(window)) } {
            Ok(context) => return Ok((config, context)),
            Err(error) => cause = error.to_string(),
        }
    }
    Err(no_driver(cause))
}

/// A software renderer's frames go to a Wayland compositor in shared memory. Mutter 43 is slow with such
/// buffers when they have no alpha: in software it stalls for 0.3 s every hundred frames.
fn is_software_egl(display: &Display) -> bool {
    match display {
        #[cfg(target_os = "linux")]
        Display::Egl(egl) => {
            egl.device().is_ok_and(|device| device.extensions().contains("EGL_MESA_device_software"))
        }
        _ => false,
    }
}

/// Worst first. The engine multisamples off-screen, and a window with alpha can show the desktop through.
fn drawbacks(config: &Config, wants_alpha: bool) -> impl Ord + use<> {
    (
        !config.hardware_accelerated(),
        config.num_samples(),
        color_bits(config).abs_diff(24),
        config.alpha_size().abs_diff(if wants_alpha { 8 } else { 0 }),
        config.depth_size(),
    )
}

pub(super) fn color_bits(config: &Config) -> u32 {
    match config.color_buffer_type() {
        Some(glutin::config::ColorBufferType::Rgb { r_size, g_size, b_size }) => {
            [r_size, g_size, b_size].map(u32::from).iter().sum()
        }
        _ => 0,
    }
}
