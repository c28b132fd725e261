//! Serves a site to this machine only, and builds it again after each save. The page then reloads itself.

use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use percent_encoding::percent_decode_str;
use serde::Serialize;
use tiny_http::{Header, Response, Server};

use super::site::assemble;
use crate::Result;
use crate::cargo::Recipe;
use crate::watch::{Builds, News};

const PAGE: &str = "index.html";
/// Where the page asks for the `Status`.
const STATUS: &str = "pageflip-status";

#[derive(Default, Serialize)]
struct Status {
    /// Counts the builds that changed the site.
    build: u64,
    error: Option<String>,
}

pub(crate) fn serve(recipe: Recipe, port: u16) -> Result {
    let server = Server::http(("127.0.0.1", port))
        .map_err(|error| format!("cannot serve on port {port} ({error}); choose another with --port"))?;
    let (site, status, recipe) =
        (recipe.output().join("web"), Arc::<Mutex<Status>>::default(), Arc::new(recipe));
    let (builds, mut server, mut page) = (Builds::start(Arc::clone(&recipe))?, Some(server), None);
    for news in &builds.news {
        let assembled = match news {
            News::Building => continue,
            News::Built(made) => {
                recipe.built(&made.artifacts).and_then(|built| assemble(&built, &recipe.flags, &site))
            }
            News::Broken(errors) => Err(errors.into()),
            News::Ended(outcome) => return Ok(outcome?),
        };
        let mut now = status.lock().unwrap_or_else(PoisonError::into_inner);
        now.error = assembled.err().map(|error| error.to_string());
        if let Some(error) = &now.error {
            eprintln!("error: {error}\nWaiting for the next edit.");
            continue;
        }
        // It names every other file by its contents.
        now.build += u64::from(std::mem::replace(&mut page, fs::read(site.join(PAGE)).ok()) != page);
        if let Some(server) = server.take() {
            println!(
                "The site is in {}\nServing it at http://{}/ until Ctrl+C",
                site.display(),
                server.server_addr()
            );
            let (site, status) = (site.clone(), Arc::clone(&status));
            std::thread::spawn(move || answer(&server, &site, &status));
        }
    }
    Ok(())
}

fn answer(server: &Server, site: &Path, status: &Mutex<Status>) {
    let contents = |file: &Path| {
        let status = status.lock().unwrap_or_else(PoisonError::into_inner);
        if file == Path::new(STATUS) {
            return serde_json::to_vec(&*status).ok();
        }
        let mut bytes = fs::read(site.join(file)).ok()?;
        if file == Path::new(PAGE) {
            let (script, build) = (include_str!("../../page/reload.js"), status.build);
            bytes.extend(format!("<script type=\"module\">{script}followBuilds({build});</script>").bytes());
        }
        Some(bytes)
    };
    for request in server.incoming_requests() {
        // A browser that has gone away is no reason to stop.
        let _ = match file_for(request.url()).and_then(|file| contents(&file).zip(content_type(&file))) {
            Some((bytes, kind)) => request.respond(Response::from_data(bytes).with_header(kind)),
            None => request.respond(Response::empty(404)),
        };
    }
}

/// `None` for a URL that leads out of the site.
fn file_for(url: &str) -> Option<PathBuf> {
    let path = percent_decode_str(url.split('?').next()?.strip_prefix('/')?).decode_utf8().ok()?;
    let path = PathBuf::from(if path.is_empty() { PAGE } else { &path });
    path.components().all(|part| matches!(part, Component::Normal(_))).then_some(path)
}

fn content_type(path: &Path) -> Option<Header> {
    let kind = match path.extension().and_then(|extension| extension.to_str()) {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript",
        Some("wasm") => "application/wasm",
        _ => "application/octet-stream",
    };
    Header::from_bytes("Content-Type", kind).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_names_a_file_inside_the_site_or_none() {
        assert_eq!(file_for("/?ENGINE_OVERLAY=full"), Some("index.html".into()));
        assert_eq!(file_for("/assets/b%20%231.png"), Some("assets/b #1.png".into()));
        for url in ["/../Cargo.toml", "/assets/%2e%2e/%2e%2e/x", "//tmp/x", "/%2Ftmp", "/%ff", "x"] {
            assert_eq!(file_for(url), None, "{url}");
        }
    }
}
