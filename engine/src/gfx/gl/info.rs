use std::fmt;

use glow::HasContext;

use crate::error::{Error, Result};

const UNMASKED_RENDERER: u32 = 0x9246;
/// Parts of the names of renderers that run on the CPU, in lower case.
const SOFTWARE: &[&str] =
    &["llvmpipe", "softpipe", "swrast", "swiftshader", "software", "basic render driver", "gdi generic"];

/// The OpenGL driver, from [`Context::gl_info`](crate::Context::gl_info). It displays as a report.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GlInfo {
    /// Who made the driver.
    pub vendor: String,
    /// The GPU's name, or the software renderer's.
    pub renderer: String,
    /// The driver's version string.
    pub version: String,
    /// Whether this is OpenGL ES.
    pub gles: bool,
    /// Whether the CPU is doing the GPU's job.
    pub software: bool,
    /// Red, green and blue bits per pixel, added up.
    pub color_bits: u32,
    /// Depth bits per pixel.
    pub depth_bits: u32,
    /// MSAA samples per pixel; 0 for none.
    pub samples: u32,
    /// The rate that the monitor reported at the start, in hertz.
    pub refresh_rate: Option<f32>,
}

impl GlInfo {
    /// As for an off-screen target; a window fills in its own bits and rate.
    pub(crate) fn query(gl: &glow::Context, samples: u32) -> Result<Self> {
        // SAFETY: current, and every version of GL has these strings.
        let [vendor, renderer, version] = [glow::VENDOR, glow::RENDERER, glow::VERSION]
            .map(|name| unsafe { gl.get_parameter_string(name) });
        // A browser masks the renderer's name, except to this extension.
        let renderer = match gl.supported_extensions().contains("WEBGL_debug_renderer_info") {
            // SAFETY: current, and the extension is enabled.
            true => unsafe { gl.get_parameter_string(UNMASKED_RENDERER) },
            false => renderer,
        };
        let gles = gl.version().is_embedded;
        // Old drivers hand out a legacy context without complaint.
        if (gl.version().major, gl.version().minor) < if gles { (3, 0) } else { (3, 3) } {
            return Err(Error::graphics(format!(
                "OpenGL 3.3 or OpenGL ES 3.0 is needed, but the driver ({renderer}) has only {version}"
            )));
        }
        // SAFETY: current.
        let offered = unsafe { gl.get_parameter_i32(glow::MAX_SAMPLES) } as u32;
        let samples = Some(samples.min(offered)).filter(|&samples| samples > 1).unwrap_or(0);
        let software = SOFTWARE.iter().any(|name| renderer.to_lowercase().contains(name));
        Ok(Self {
            vendor,
            renderer,
            version,
            gles,
            software,
            color_bits: 24,
            depth_bits: 24,
            samples,
            refresh_rate: None,
        })
    }
}

impl fmt::Display for GlInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "vendor:       {}", self.vendor)?;
        writeln!(f, "renderer:     {}", self.renderer)?;
        writeln!(f, "version:      {}", self.version)?;
        writeln!(f, "rendering:    {}", if self.software { "software" } else { "hardware-accelerated" })?;
        writeln!(f, "colour bits:  {}", self.color_bits)?;
        writeln!(f, "depth bits:   {}", self.depth_bits)?;
        writeln!(f, "MSAA samples: {}", self.samples)?;
        match self.refresh_rate {
            Some(rate) => write!(f, "refresh rate: {rate:.2} Hz"),
            None => write!(f, "refresh rate: not reported"),
        }
    }
}
