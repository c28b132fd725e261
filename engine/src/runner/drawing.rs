//! Calls a game's drawing hooks, and draws the touch controls and the overlay over them.

use super::game::Game;
use crate::app::App;
use crate::error::Result;
use crate::gfx::{Backbuffer, Screen, Surface};
use crate::overlay::draw_touch_controls;
use crate::recording::Entry;

impl Game {
    /// Calls the drawing hooks. If the frame is not seen, only what the game draws into its own targets is drawn.
    pub(super) fn render(
        &mut self,
        app: &mut dyn App,
        backbuffer: Option<Backbuffer>,
        is_seen: bool,
    ) -> Result<()> {
        let (ctx, layout) = (&self.ctx, self.ctx.layout());
        ctx.tape.record(&Entry::Render);
        let surface = match (is_seen, self.off_screen || ctx.tape.is_reading()) {
            (false, _) => Surface::Nothing,
            (true, true) => Surface::Target,
            (true, false) => Surface::Window,
        };
        if is_seen {
            self.gpu.begin(&ctx.renderer().device());
            self.overlay.paint(ctx)?;
        }
        let screen = Screen::begin(ctx, layout, surface, self.scales_itself)?;
        self.hooks.draw(ctx, || app.render(&mut screen.game()))?;
        let mut above = screen.above_game();
        self.hooks.draw(ctx, || app.render_over_canvas(&mut screen.ui(ctx.window.scale_factor)))?;
        self.profiler.drew(screen.draw_calls(), layout.pixels.as_vec2().element_product() as u64);
        if let Some(picture) = self.picture.as_mut().filter(|_| is_seen && backbuffer.is_some()) {
            picture.copy(&above)?;
        }
        draw_touch_controls(&mut screen.ui(ctx.window.scale_factor));
        self.overlay.draw(&mut above);
        screen.end(backbuffer)
    }
}
