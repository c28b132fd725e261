//! The flags that are passed on to Cargo.

use std::ffi::OsString;

use lexopt::prelude::*;

use crate::Result;

#[derive(Clone, Default)]
pub(crate) struct Flags {
    pub release: bool,
    /// Which program to build.
    pub choice: Vec<OsString>,
    /// What decides its dependencies.
    pub resolution: Vec<OsString>,
}

const LONG: [&str; 8] =
    ["release", "package", "example", "bin", "features", "no-default-features", "locked", "offline"];

impl Flags {
    pub(crate) fn name_of(argument: lexopt::Arg) -> Result<&'static str> {
        let name = match argument {
            Short('r') => Some("release"),
            Short('p') => Some("package"),
            Short('F') => Some("features"),
            Long(name) => LONG.into_iter().find(|&known| known == name),
            _ => None,
        };
        Ok(name.ok_or_else(|| argument.unexpected())?)
    }

    /// As they were given.
    pub(crate) fn words(&self) -> Vec<OsString> {
        let release = self.release.then(|| "--release".into());
        release.into_iter().chain(self.choice.clone()).chain(self.resolution.clone()).collect()
    }

    pub(crate) fn add(&mut self, name: &str, parser: &mut lexopt::Parser) -> Result {
        let flag = format!("--{name}").into();
        match name {
            "release" => self.release = true,
            "package" | "example" | "bin" => self.choice.extend([flag, parser.value()?]),
            "features" => self.resolution.extend([flag, parser.value()?]),
            _ => self.resolution.push(flag),
        }
        Ok(())
    }
}
