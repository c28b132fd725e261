//! Sends the log to the browser's console, for a game that has no logger of its own.

struct Console;

impl log::Log for Console {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        web_sys::console::log_1(&format!("{}: {}", record.level(), record.args()).into());
    }

    fn flush(&self) {}
}

pub(super) fn install() {
    if log::set_logger(&Console).is_ok() {
        log::set_max_level(log::LevelFilter::Info);
    }
}
