//! A game's own program, as it follows its two files and keeps its uniforms.

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;

use glow::UniformLocation;
use rustc_hash::FxHashMap;

use super::device::Device;
use super::program::{BUILT_IN, Feed, Program};
use super::reload::Reload;
use super::texture::Texture;
use super::uniform::{Value, type_name};
use crate::assets::{Asset, limit};
use crate::error::{Error, Result};

/// The types of uniform that raw GL sets to the number of a texture unit.
const SAMPLERS: [u32; 5] =
    [glow::SAMPLER_2D, glow::SAMPLER_3D, glow::SAMPLER_CUBE, glow::SAMPLER_2D_SHADOW, glow::SAMPLER_2D_ARRAY];

pub(super) struct Loaded {
    /// Of its fragment shader, and of its vertex shader.
    pub path: PathBuf,
    #[cfg(feature = "state")]
    pub vertex_path: PathBuf,
    feed: Feed,
    pub state: RefCell<State>,
}

pub(super) struct State {
    pub program: Rc<Program>,
    /// The version that draws a mask, if the source allows one.
    pub for_masks: Option<Rc<Program>>,
    /// It writes every pixel of a quad, and leaves the quad where it is.
    pub covers_all: bool,
    /// A uniform has been set since the last draw took them.
    pub has_changed: bool,
    uniforms: Vec<Set>,
    by_name: FxHashMap<String, usize>,
    /// The uniforms that `program` has yet to be sent, and those that are textures.
    unsent: Vec<usize>,
    textures: Vec<usize>,
}

/// A uniform that the game has set. It is kept by name, so that it outlives a reload.
struct Set {
    name: String,
    value: Value,
    /// `None` if the compiler dropped it as unused.
    location: Option<UniformLocation>,
    is_sent: bool,
}

impl Loaded {
    pub(super) fn new(device: &Device, vertex: &Asset, fragment: &Asset, feed: Feed) -> Result<Self> {
        let state = RefCell::new(State::build(device, vertex, fragment, feed)?);
        Ok(Self {
            path: fragment.path().into(),
            #[cfg(feature = "state")]
            vertex_path: vertex.path().into(),
            feed,
            state,
        })
    }

    pub(super) fn set(&self, name: &str, value: Value) -> Result<()> {
        self.set_in(&mut self.state.borrow_mut(), name, value)
    }

    fn set_in(&self, state: &mut State, name: &str, value: Value) -> Result<()> {
        let known = state.by_name.get(name).copied();
        let old = known.map(|index| &state.uniforms[index].value);
        if old == Some(&value) {
            return Ok(());
        }
        let is_new_type = old.is_none_or(|old| old.gl_type() != value.gl_type());
        if is_new_type {
            self.check(&state.program, name, &value)?;
        }
        let index = known.unwrap_or(state.uniforms.len());
        if known.is_none() {
            let location = state.program.locate(name).cloned();
            if location.is_some() && matches!(value, Value::Texture(_)) {
                state.textures.push(index);
            }
            state.by_name.insert(name.into(), index);
            state.uniforms.push(Set { name: name.into(), value: value.clone(), location, is_sent: true });
        }
        state.uniforms[index].value = value;
        if std::mem::take(&mut state.uniforms[index].is_sent) {
            state.unsent.push(index);
        }
        state.has_changed = true;
        Ok(())
    }

    fn check(&self, program: &Program, name: &str, value: &Value) -> Result<()> {
        let (uniforms, given) = (&program.uniforms, value.gl_type());
        let is_unit = |kind| self.feed == Feed::Game && given == glow::INT && SAMPLERS.contains(&kind);
        let problem =
            match uniforms.iter().find(|uniform| uniform.covers(name)).map(|uniform| &uniform.active) {
                Some(_) if self.feed == Feed::Game && given == glow::SAMPLER_2D => {
                    format!(
                        "set `{name}` to the number of a texture unit, and bind `Texture::raw` to that unit"
                    )
                }
                Some(&Some((_, kind))) if kind != given && !is_unit(kind) => {
                    format!("the uniform `{name}` is {}, but was given {}", type_name(kind), type_name(given))
                }
                Some(_) => return Ok(()),
                None if self.feed == Feed::Engine && BUILT_IN.contains(&name) => {
                    format!("the uniform `{name}` is set by the engine")
                }
                None => {
                    let names: Vec<_> = uniforms.iter().map(|uniform| uniform.name.as_str()).collect();
                    format!("there is no uniform `{name}`; it has [{}]", names.join(", "))
                }
            };
        Err(Error::file(&self.path, problem))
    }
}

impl State {
    fn build(device: &Device, vertex: &Asset, fragment: &Asset, feed: Feed) -> Result<Self> {
        // A comment may be in any encoding.
        let sources = [vertex.read_text_lossy(limit::SHADER)?, fragment.read_text_lossy(limit::SHADER)?];
        let stages = [(vertex.path(), &*sources[0]), (fragment.path(), &*sources[1])];
        let program = Program::new(device, stages, feed)?;
        Ok(Self {
            // Made now, since compiling in play is a hitch.
            for_masks: (feed == Feed::Engine)
                .then(|| Program::for_a_mask(device, stages))
                .flatten()
                .map(Rc::new),
            covers_all: program.has_built_in_vertex && !sources[1].contains("discard"),
            program: Rc::new(program),
            has_changed: true,
            uniforms: Vec::new(),
            by_name: FxHashMap::default(),
            unsent: Vec::new(),
            textures: Vec::new(),
        })
    }

    /// The textures that uniforms hold, for the units from 1 on.
    pub(super) fn textures(&self) -> impl Iterator<Item = &Texture> {
        self.textures.iter().filter_map(|&index| match &self.uniforms[index].value {
            Value::Texture(texture) => Some(texture),
            _ => None,
        })
    }

    /// Gives each uniform that `program` has yet to be sent.
    pub(super) fn take_unsent(&mut self, mut send: impl FnMut(&UniformLocation, Value)) {
        while let Some(index) = self.unsent.pop() {
            self.uniforms[index].is_sent = true;
            if let Some(location) = &self.uniforms[index].location {
                send(location, self.value_to_send(index));
            }
        }
    }

    /// Gives every uniform, for another version of the program.
    pub(super) fn send_all(&self, program: &Program, mut send: impl FnMut(&UniformLocation, Value)) {
        for (index, uniform) in
            self.uniforms.iter().enumerate().filter(|(_, uniform)| uniform.location.is_some())
        {
            if let Some(location) = program.locate(&uniform.name) {
                send(location, self.value_to_send(index));
            }
        }
    }

    fn value_to_send(&self, index: usize) -> Value {
        let unit = self.textures.iter().position(|&texture| texture == index);
        unit.map_or_else(|| self.uniforms[index].value.clone(), |before| Value::Int(before as i32 + 1))
    }
}

impl Reload for Loaded {
    fn reload(&self, device: &Device, assets: &[Asset]) -> Result<()> {
        let mut state = State::build(device, &assets[0], &assets[1], self.feed)?;
        // A shader that refuses what the game sets is broken too: it would stop the next launch.
        for Set { name, value, .. } in &self.state.borrow().uniforms {
            self.set_in(&mut state, name, value.clone())?;
        }
        self.state.replace(state);
        Ok(())
    }
}
