//! The web page. It has nothing of anyone's, so it needs no token.

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;

use super::Service;

macro_rules! files {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../page/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = files![
    "index.html",
    "icon.svg",
    "style.css",
    "answers.js",
    "dom.js",
    "editor.js",
    "files.js",
    "highlight.js",
    "history.js",
    "main.js",
    "methods.js",
    "service.js",
    "share.js",
    "workspace.js",
    "examples/average.c",
    "examples/barber.p",
    "examples/depth.cav",
    "examples/groups.cav",
    "examples/lists.cav",
    "examples/relations.cav",
    "examples/squares.smt2",
    "examples/trees.cav",
];

pub fn routes() -> Router<Service> {
    FILES.iter().fold(Router::new(), |router, &(name, text)| {
        let path = if name == "index.html" { "/".into() } else { format!("/page/{name}") };
        router.route(&path, get(async move || ([(CONTENT_TYPE, media_type(name))], text)))
    })
}

fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/plain; charset=utf-8",
    }
}
