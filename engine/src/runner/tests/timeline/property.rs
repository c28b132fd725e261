//! After any sequence of commands, the game, its input, its voices and its saves are those of an unbroken run.

use glam::vec2;
use proptest::prelude::*;

use super::miner::{HAS_BUG, KEYS, KINDS, Kind, Miner, SEEN, miner};
use super::{Session, config};
use crate::input::tests::seeded;
use crate::input::{Event, Key, Keystroke, TouchPhase};
use crate::recording::{Mode, Tape};
use crate::testing::Harness;

#[derive(Clone, Copy, Debug)]
enum Act {
    Play(u64),
    /// Presses the key if it is up, and otherwise releases it.
    Toggle(Key),
    Thumb,
    Rebuild,
    /// A panic, which is followed by an edit or by F4.
    Crash {
        goes_back: bool,
    },
    Kill,
    /// Ctrl+C, and then `--continue`.
    Interrupt,
    GoBack,
    StartAfresh,
    Loop,
}

fn any_act() -> impl Strategy<Value = Act> {
    prop_oneof![
        6 => (1..130_u64).prop_map(Act::Play),
        8 => prop::sample::select(&KEYS[..]).prop_map(Act::Toggle),
        1 => Just(Act::Thumb),
        2 => Just(Act::Rebuild),
        1 => any::<bool>().prop_map(|goes_back| Act::Crash { goes_back }),
        1 => prop::sample::select(vec![Act::Kill, Act::Interrupt, Act::StartAfresh]),
        2 => Just(Act::GoBack),
        3 => Just(Act::Loop),
    ]
}

fn thumb(phase: TouchPhase) -> Event {
    Event::Touch { id: 1, phase, position: vec2(100.0, 140.0) }
}

fn stroke(key: Key, is_down: bool) -> Event {
    Event::plain_key(if is_down { Keystroke::Press } else { Keystroke::Release }, key)
}

/// A session, and the unbroken run that it should be.
struct Trial {
    kind: Kind,
    session: Session,
    /// The saves that the run began with.
    saves: Vec<String>,
    /// For each frame of the run: the events that a player who never went back would have sent, and all that the game
    /// has seen in that frame, live or from the tape.
    script: Vec<(Vec<Event>, Vec<String>)>,
    /// The events of the next live frame.
    pending: Vec<Event>,
    held: Vec<Key>,
}

impl Trial {
    fn new(kind: Kind) -> Self {
        SEEN.take();
        let mut session = Session::new(miner(kind, 30.0), config(), &[("bank", "100")]);
        session.catch_up();
        Self { kind, session, saves: vec!["bank=100".into()], script: vec![], pending: vec![], held: vec![] }
    }

    fn act(&mut self, act: Act) {
        match act {
            Act::Play(frames) => (0..frames).for_each(|_| self.frame(vec![])),
            Act::Toggle(key) => {
                let was_down = self.held.extract_if(.., |held| *held == key).count() > 0;
                self.held.extend((!was_down).then_some(key));
                self.frame(vec![stroke(key, !was_down)]);
            }
            Act::Thumb => self.frame(vec![thumb(TouchPhase::Began)]),
            Act::GoBack => self.frame(Event::tap(Key::F4).into()),
            Act::Loop => self.frame(Event::tap(Key::F9).into()),
            Act::Rebuild => self.new_process(Session::rebuild),
            Act::Crash { goes_back } => {
                HAS_BUG.set(true);
                while HAS_BUG.get() {
                    self.frame(vec![]);
                }
                self.act(if goes_back { Act::GoBack } else { Act::Rebuild });
            }
            Act::Kill => self.new_process(|session| {
                // After a kill, the tape has no end mark.
                let tape: &Tape = &session.runner().ctx().tape;
                std::mem::forget(tape.switch(Mode::Idle));
                session.launch();
            }),
            Act::Interrupt => self.new_process(|session| {
                session.end();
                session.begin(Some("last"));
            }),
            Act::StartAfresh => {
                self.saves = self.check().0;
                self.script.clear();
                self.frame(Event::tap(Key::F5).into());
            }
        }
    }

    fn new_process(&mut self, replace: impl FnOnce(&mut Session)) {
        replace(&mut self.session);
        self.held.clear();
        self.session.catch_up();
        self.note(false);
    }

    fn frame(&mut self, events: Vec<Event>) {
        let (was_live, before) = (self.session.runner().timeline.is_live(), self.session.frame());
        let is_command = |event: &Event| {
            event.pressed_button().is_some_and(|key| !KEYS.iter().any(|&own| key == own.into()))
        };
        let has_command = events.iter().any(is_command);
        self.pending.extend(events.iter().filter(|_| !has_command).cloned());
        self.session.send(events);
        self.session.play(1);
        let goes_on_live =
            was_live && self.session.frame() == before + 1 && before == self.script.len() as u64;
        self.note(goes_on_live);
    }

    /// Unless the last frame `was_live`, a game that is live now has just left the tape.
    fn note(&mut self, was_live: bool) {
        let caption = self.session.caption();
        assert!(!caption.contains("since") && !caption.contains("another game"), "{caption}");
        if was_live {
            self.script.push((std::mem::take(&mut self.pending), vec![]));
        }
        for (frame, seen) in SEEN.take() {
            self.script[frame as usize - 1].1.push(seen);
        }
        if !was_live && self.session.runner().timeline.is_live() {
            self.script.truncate(self.session.frame() as usize);
            self.pending = vec![thumb(TouchPhase::Cancelled)];
            self.pending.extend(KEYS.map(|key| match self.held.contains(&key) {
                true => stroke(key, true),
                false => Event::ButtonCancelled { button: key.into() },
            }));
        }
    }

    /// Plays the unbroken run. Returns the saves that the folder has now, and what the unbroken run's are after it exits.
    fn check(&mut self) -> (Vec<String>, Vec<String>) {
        let saves: Vec<_> = self.saves.iter().map(|file| file.split_once('=').unwrap()).collect();
        let saves: Vec<_> = saves.iter().map(|&(name, text)| (name, text.as_bytes())).collect();
        let start = |ctx: &mut crate::Context| {
            ctx.audio.reset();
            Miner::new(ctx, self.kind, 30.0)
        };
        let mut unbroken = Harness::with_saves(config(), &saves, start).unwrap();
        for (frame, (events, seen)) in (1..).zip(&self.script) {
            events.iter().for_each(|event| unbroken.send(event.clone()));
            unbroken.step(1).unwrap();
            let expected = SEEN.take().pop().unwrap().1;
            seen.iter().for_each(|seen| assert_eq!(*seen, expected, "frame {frame} of {:?}", self.kind));
        }
        let on_disk = |name: &str| {
            let text =
                unbroken.ctx().saves().load(name, |bytes| Ok(String::from_utf8(bytes.into())?)).unwrap();
            Some(format!("{name}={}", text?))
        };
        let expected =
            unbroken.ctx().saves().list().unwrap().iter().filter_map(|name| on_disk(name)).collect();
        (self.session.files("game.dev/saves"), expected)
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 16, max_shrink_iters: 40, ..seeded() })]

    #[test]
    #[ignore = "needs OpenGL; run tests/run"]
    fn any_session_is_an_unbroken_run(acts in prop::collection::vec(any_act(), 10..30)) {
        for kind in KINDS {
            let mut trial = Trial::new(kind);
            acts.iter().for_each(|&act| trial.act(act));
            if !trial.session.runner().timeline.is_live() {
                trial.act(Act::Loop);
            }
            trial.act(Act::Play(5));
            let (saves, expected) = trial.check();
            prop_assert_eq!(saves, expected);
            prop_assert_eq!(trial.session.files("game"), ["bank=100"]);
        }
    }
}
