//! Output through Web Audio. The page's own thread mixes, a little ahead of what is heard.

use std::cell::RefCell;
use std::rc::Rc;

use kira::backend::Renderer;
use wasm_bindgen::prelude::*;
use web_sys::{AudioContext, AudioContextState, AudioScheduledSourceNode};

use super::mixer::{Output, Owner};
use crate::system::{Listener, Page, explain};

/// Frames mixed at a time: about 10 ms.
const CHUNK: usize = 512;
/// In seconds. A frame of the game that takes longer than this makes a gap in the sound.
const AHEAD: f64 = 0.07;
/// In seconds: after a gap, the next chunk starts this far off, so that it is not late too.
const RESTART: f64 = 0.01;

/// A browser plays nothing before the first key or click, and a hidden tab is kept silent.
pub(super) fn is_muted() -> bool {
    Page::get().is_ok_and(|page| {
        page.document.hidden() || !page.window.navigator().user_activation().has_been_active()
    })
}

pub(super) fn default_output(_title: &str) -> Output {
    Box::new(|mut renderer, owner| {
        let (page, context) = (Page::get()?, AudioContext::new().map_err(explain)?);
        renderer.on_change_sample_rate(context.sample_rate() as u32);
        let speaker =
            Speaker { context: context.clone(), renderer, owner: owner.clone(), next: 0, on_ended: None };
        let speaker = Rc::new(RefCell::new(speaker));
        // Each chunk that ends asks for the next, so nothing runs while the context is suspended.
        let fill = Closure::<dyn Fn()>::new({
            let speaker = Rc::clone(&speaker);
            move || _ = speaker.try_borrow_mut().map(|mut speaker| speaker.fill())
        });
        context.set_onstatechange(Some(fill.as_ref().unchecked_ref()));
        speaker.borrow_mut().on_ended = Some(fill);

        // For a game whose first sound answers a key, which has passed by now.
        context.resume().ok();
        for kind in ["keydown", "mousedown", "gamepadconnected", "touchend", "visibilitychange"] {
            let (context, document) = (context.clone(), page.document.clone());
            let follow = move |_: web_sys::Event| match context.state() {
                AudioContextState::Closed => {}
                _ if document.hidden() => _ = context.suspend(),
                _ => _ = context.resume(),
            };
            // They last as long as the page.
            std::mem::forget(Listener::new(&page.document, kind, follow));
        }
        Ok(())
    })
}

struct Speaker {
    context: AudioContext,
    renderer: Renderer,
    owner: Owner,
    /// Where the next chunk starts, in frames of the context's clock. Whole ones leave no click between chunks.
    next: u64,
    on_ended: Option<Closure<dyn Fn()>>,
}

impl Speaker {
    fn fill(&mut self) -> Result<(), JsValue> {
        if self.context.state() != AudioContextState::Running {
            return Ok(());
        } else if !self.owner.is_alive() || Page::has_stopped() {
            return self.context.close().map(drop);
        }
        let (now, rate) = (self.context.current_time(), f64::from(self.context.sample_rate()));
        if self.next < (now * rate) as u64 {
            self.next = ((now + RESTART) * rate) as u64;
        }
        while (self.next as f64) < (now + AHEAD) * rate {
            let mut frames = [[0.0; 2]; CHUNK];
            self.renderer.on_start_processing();
            self.renderer.process(frames.as_flattened_mut(), 2);
            let buffer = self.context.create_buffer(2, CHUNK as u32, rate as f32)?;
            for side in 0..2 {
                buffer.copy_to_channel(&frames.map(|frame| frame[side]), side as i32)?;
            }
            let source = self.context.create_buffer_source()?;
            source.set_buffer(Some(&buffer));
            source.connect_with_audio_node(&self.context.destination())?;
            let scheduled: &AudioScheduledSourceNode = &source;
            scheduled.set_onended(self.on_ended.as_ref().map(|fill| fill.as_ref().unchecked_ref()));
            scheduled.start_with_when(self.next as f64 / rate)?;
            self.next += CHUNK as u64;
        }
        Ok(())
    }
}
