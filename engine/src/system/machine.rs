//! What a trace says of the computer.

#[derive(Default)]
pub(crate) struct Machine {
    pub processor: Option<String>,
    /// In KiB.
    pub memory: Option<String>,
    pub kernel: Option<String>,
    pub governor: Option<String>,
}

impl Machine {
    #[cfg(target_os = "linux")]
    pub(crate) fn ask() -> Self {
        let field = |path: &str, name: &str| {
            let text = std::fs::read_to_string(path).ok()?;
            let value = text.lines().find_map(|line| line.strip_prefix(name))?;
            Some(value.trim_matches([' ', '\t', ':']).trim_end_matches(" kB").to_owned())
        };
        Self {
            processor: field("/proc/cpuinfo", "model name"),
            memory: field("/proc/meminfo", "MemTotal"),
            kernel: field("/proc/sys/kernel/osrelease", ""),
            governor: field("/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor", ""),
        }
    }

    #[cfg(windows)]
    pub(crate) fn ask() -> Self {
        use std::ptr::null_mut;

        use windows_sys::Win32::System::Registry::{HKEY_LOCAL_MACHINE, RRF_RT_REG_SZ, RegGetValueW};
        use windows_sys::Win32::System::SystemInformation::{GlobalMemoryStatusEx, MEMORYSTATUSEX};
        use windows_sys::w;

        let registry = |key, name| {
            let mut text = [0_u16; 128];
            let mut size = size_of_val(&text) as u32;
            // SAFETY: both names end in a nul, and `size` is the buffer's.
            let error = unsafe {
                RegGetValueW(
                    HKEY_LOCAL_MACHINE,
                    key,
                    name,
                    RRF_RT_REG_SZ,
                    null_mut(),
                    text.as_mut_ptr().cast(),
                    &mut size,
                )
            };
            text.split(|&unit| unit == 0).next().filter(|_| error == 0).map(String::from_utf16_lossy)
        };
        // SAFETY: it holds only numbers, and has its length set as the call asks.
        let memory = unsafe {
            let mut status =
                MEMORYSTATUSEX { dwLength: size_of::<MEMORYSTATUSEX>() as u32, ..std::mem::zeroed() };
            (GlobalMemoryStatusEx(&mut status) != 0).then_some(status.ullTotalPhys / 1024)
        };
        Self {
            processor: registry(
                w!(r"HARDWARE\DESCRIPTION\System\CentralProcessor\0"),
                w!("ProcessorNameString"),
            ),
            memory: memory.map(|memory| memory.to_string()),
            kernel: registry(w!(r"SOFTWARE\Microsoft\Windows NT\CurrentVersion"), w!("CurrentBuildNumber")),
            governor: None,
        }
    }

    #[cfg(target_os = "macos")]
    pub(crate) fn ask() -> Self {
        let sysctl = |name: &str| {
            let output = std::process::Command::new("/usr/sbin/sysctl").args(["-n", name]).output().ok()?;
            String::from_utf8(output.stdout).ok().filter(|_| output.status.success())
        };
        let memory = sysctl("hw.memsize").and_then(|bytes| bytes.trim().parse::<u64>().ok());
        Self {
            processor: sysctl("machdep.cpu.brand_string"),
            memory: memory.map(|bytes| (bytes / 1024).to_string()),
            kernel: sysctl("kern.osrelease"),
            governor: None,
        }
    }

    #[cfg(not(any(target_os = "linux", windows, target_os = "macos")))]
    pub(crate) fn ask() -> Self {
        Self::default()
    }
}
