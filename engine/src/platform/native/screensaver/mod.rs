//! Keeps the screensaver off: to the system, a player with a gamepad is idle.

#[cfg(target_os = "linux")]
mod linux;

#[cfg(not(target_os = "linux"))]
pub(super) use self::elsewhere::Screensaver;
#[cfg(target_os = "linux")]
pub(super) use self::linux::Screensaver;

#[cfg(not(target_os = "linux"))]
mod elsewhere;
