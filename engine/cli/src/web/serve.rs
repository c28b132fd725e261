//! Serves a site to this machine only.

use std::fs::File;
use std::path::{Component, Path, PathBuf};

use percent_encoding::percent_decode_str;
use tiny_http::{Header, Response, Server};

use crate::Result;

pub(crate) fn serve(site: &Path, port: u16) -> Result {
    let server = Server::http(("127.0.0.1", port))
        .map_err(|error| format!("cannot serve on port {port} ({error}); choose another with --port"))?;
    println!("Serving it at http://{}/ until Ctrl+C", server.server_addr());
    for request in server.incoming_requests() {
        let path = file_for(request.url()).map(|file| site.join(file)).filter(|path| path.is_file());
        // A browser that has gone away is no reason to stop.
        let _ = match path.and_then(|path| Some((File::open(&path).ok()?, content_type(&path)?))) {
            Some((file, kind)) => request.respond(Response::from_file(file).with_header(kind)),
            None => request.respond(Response::empty(404)),
        };
    }
    Ok(())
}

/// `None` for a URL that leads out of the site.
fn file_for(url: &str) -> Option<PathBuf> {
    let path = percent_decode_str(url.split('?').next()?.strip_prefix('/')?).decode_utf8().ok()?;
    let path = PathBuf::from(if path.is_empty() { "index.html" } else { &path });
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
