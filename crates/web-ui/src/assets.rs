//! The stylesheet, scripts and icons, served from inside the binary.

use std::sync::LazyLock;

use axum::Router;
use axum::extract::Path;
use axum::http::header;
use axum::response::IntoResponse;
use axum::routing::get;
use include_dir::{Dir, include_dir};
use sha2::{Digest, Sha256};

use crate::{App, Error, Result};

static CSS: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../web/css");
static SCRIPTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../web/js");
const HTMX: &[u8] = include_bytes!("../../../web/vendor/htmx.min.js");
const ICONS: &[u8] = include_bytes!("../../../web/icons.svg");
const FAVICON: &[u8] = include_bytes!("../../../web/favicon.svg");

/// One stylesheet, joined from the files of `web/css` in name order.
static STYLESHEET: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let mut files: Vec<_> = CSS.files().collect();
    files.sort_by_key(|file| file.path());
    files
        .iter()
        .map(|file| file.contents())
        .chain([charts::CSS.as_bytes()])
        .collect::<Vec<_>>()
        .concat()
});

/// It names the content, so browsers can keep each asset for good.
static FOLDER: LazyLock<String> = LazyLock::new(|| {
    let mut hash = Sha256::new();
    SCRIPTS
        .files()
        .map(|file| file.contents())
        .chain([&STYLESHEET[..], HTMX, ICONS, FAVICON])
        .for_each(|part| hash.update(part));
    format!("/assets/{}", hex::encode(&hash.finalize()[..5]))
});

pub fn folder() -> &'static str {
    &FOLDER
}

pub fn routes() -> Router<App> {
    Router::new().route("/assets/{version}/{name}", get(asset))
}

async fn asset(Path((_, name)): Path<(String, String)>) -> Result<impl IntoResponse> {
    let (kind, content): (_, &'static [u8]) = match name.as_str() {
        "bursar.css" => ("text/css; charset=utf-8", &STYLESHEET),
        "icons.svg" => ("image/svg+xml", ICONS),
        "favicon.svg" => ("image/svg+xml", FAVICON),
        "htmx.min.js" => ("text/javascript", HTMX),
        script => (
            "text/javascript; charset=utf-8",
            SCRIPTS
                .get_file(script)
                .ok_or(Error::not_found("file"))?
                .contents(),
        ),
    };
    Ok((
        [
            (header::CONTENT_TYPE, kind),
            (header::CACHE_CONTROL, "public, max-age=31536000, immutable"),
        ],
        content,
    ))
}
