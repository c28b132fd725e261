//! Spares a post pass its copy of the picture.
//!
//! A shader cannot read the surface that it draws on. So if the last frame ran a pass over the game's whole *surface*, this
//! one is drawn on a *stand-in* until the pass, which reads that and draws on the surface. A wrong guess costs one copy.

use crate::gfx::gl::{Pass, RenderTarget};

#[derive(Default)]
enum Stage {
    /// Drawing goes to the surface.
    #[default]
    Direct,
    Diverted(RenderTarget),
    /// Drawing goes to the surface again, but the depth of what came before the pass is in the stand-in.
    Returned(RenderTarget),
}

#[derive(Default)]
pub(super) struct Detour {
    /// Where the game draws in this frame. `None` is the window.
    surface: Option<RenderTarget>,
    stage: Stage,
    /// Something has been drawn with depth since it was last cleared.
    has_depth: bool,
    /// In this frame so far: a pass that suits a detour has run, and the depth before it has not been cleared since.
    had_pass: bool,
    had_depth_at_pass: bool,
    /// Something in this frame would undo a detour.
    is_spoiled: bool,
}

impl Detour {
    /// Forgets the last frame, and returns whether a detour would have served it.
    pub(super) fn restart(&mut self) -> bool {
        let last = std::mem::take(self);
        last.had_pass && !last.is_spoiled
    }

    pub(super) fn begin(&mut self, surface: Option<RenderTarget>, stand_in: Option<RenderTarget>) {
        self.surface = surface;
        self.stage = stand_in.map_or(Stage::Direct, Stage::Diverted);
    }

    /// Where `pass` really draws.
    #[inline]
    pub(super) fn target_of<'a>(&'a self, pass: &'a Pass) -> Option<&'a RenderTarget> {
        match &self.stage {
            Stage::Diverted(stand_in) if pass.target == self.surface => Some(stand_in),
            _ => pass.target.as_ref(),
        }
    }

    /// Notes a post pass that writes all of its target, and gives the stand-in if that is what it must read.
    pub(super) fn arrive(&mut self, pass: &Pass) -> Option<RenderTarget> {
        if pass.target != self.surface {
            return None;
        }
        self.had_pass = true;
        self.had_depth_at_pass = self.has_depth;
        let stand_in = self.end()?;
        if self.has_depth {
            self.stage = Stage::Returned(stand_in.clone());
        }
        Some(stand_in)
    }

    /// Whether `pass` would need the depth that is left in the stand-in.
    pub(super) fn must_go_back(&self, pass: &Pass) -> bool {
        matches!(self.stage, Stage::Returned(_)) && pass.target == self.surface
    }

    /// Notes that `pass` is about to use depth or stencil. Gives the stand-in if drawing must go back there, and so needs
    /// a copy of the surface.
    pub(super) fn use_buffers(&mut self, pass: &Pass, writes_depth: bool) -> Option<RenderTarget> {
        if pass.target != self.surface {
            return None;
        }
        self.is_spoiled |= self.had_depth_at_pass;
        self.has_depth |= writes_depth;
        let Stage::Returned(stand_in) = &self.stage else { return None };
        let stand_in = stand_in.clone();
        self.stage = Stage::Diverted(stand_in.clone());
        Some(stand_in)
    }

    /// Notes that all the depth of `pass`'s target is cleared.
    pub(super) fn clear_depth(&mut self, pass: &Pass) {
        if pass.target == self.surface {
            self.has_depth = false;
            self.had_depth_at_pass = false;
            if let Stage::Returned(_) = self.stage {
                self.stage = Stage::Direct;
            }
        }
    }

    pub(super) fn has_depth(&self) -> bool {
        self.has_depth
    }

    /// Raw GL may bind the window by its number, 0.
    pub(super) fn spoil(&mut self) {
        self.is_spoiled = true;
    }

    /// Gives the stand-in, if the picture is still there.
    pub(super) fn end(&mut self) -> Option<RenderTarget> {
        let Stage::Diverted(stand_in) = &self.stage else { return None };
        let stand_in = stand_in.clone();
        self.stage = Stage::Direct;
        Some(stand_in)
    }
}
