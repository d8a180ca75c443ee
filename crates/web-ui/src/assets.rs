//! The stylesheet, scripts and icons, served from inside the binary.

use std::sync::LazyLock;

use askama::filters::Safe;
use axum::extract::Path;
use axum::http::header;
use axum::response::IntoResponse;
use axum::routing::get;
use include_dir::{Dir, include_dir};
use sha2::{Digest, Sha256};

use crate::{Error, Result, Routes};

static CSS: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../web/css");
static SCRIPTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../web/js");
const HTMX: &[u8] = include_bytes!("../../../web/vendor/htmx.min.js");
const ICONS: &[u8] = include_bytes!("../../../web/icons.svg");
const FAVICON: &[u8] = include_bytes!("../../../web/favicon.svg");
/// With the icon, this lets a phone install Bursar.
const MANIFEST: &[u8] = include_bytes!("../../../web/manifest.json");
const APP_ICON: &[u8] = include_bytes!("../../../web/app-icon.png");

/// One stylesheet, joined from the files of `web/css` in name order.
static STYLESHEET: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let mut files: Vec<_> = CSS.files().collect();
    files.sort_by_key(|file| file.path());
    let mut stylesheet = Vec::new();
    for file in files {
        stylesheet.extend_from_slice(file.contents());
    }
    stylesheet.extend_from_slice(charts::CSS.as_bytes());
    stylesheet
});

/// Its name changes with the content, so browsers can keep each asset for good.
static FOLDER: LazyLock<String> = LazyLock::new(|| {
    let mut hash = Sha256::new();
    for script in SCRIPTS.files() {
        hash.update(script.contents());
    }
    for content in [
        STYLESHEET.as_slice(),
        HTMX,
        ICONS,
        FAVICON,
        MANIFEST,
        APP_ICON,
    ] {
        hash.update(content);
    }
    format!("/assets/{}", hex::encode(&hash.finalize()[..5]))
});

pub fn folder() -> &'static str {
    &FOLDER
}

/// One of the symbols in `web/icons.svg`.
pub fn icon(name: &str) -> Safe<String> {
    let folder = folder();
    Safe(format!(
        r#"<svg class="icon" aria-hidden="true"><use href="{folder}/icons.svg#{name}"/></svg>"#
    ))
}

pub fn routes() -> Routes {
    Routes::new().open_route("/assets/{version}/{name}", get(asset))
}

async fn asset(Path((_version, name)): Path<(String, String)>) -> Result<impl IntoResponse> {
    let (media_type, content) = match name.as_str() {
        "bursar.css" => ("text/css; charset=utf-8", STYLESHEET.as_slice()),
        "icons.svg" => ("image/svg+xml", ICONS),
        "favicon.svg" => ("image/svg+xml", FAVICON),
        "manifest.json" => ("application/manifest+json", MANIFEST),
        "app-icon.png" => ("image/png", APP_ICON),
        "htmx.min.js" => ("text/javascript", HTMX),
        other => ("text/javascript; charset=utf-8", script(other)?),
    };
    let headers = [
        (header::CONTENT_TYPE, media_type),
        (header::CACHE_CONTROL, "public, max-age=31536000, immutable"),
    ];
    Ok((headers, content))
}

fn script(name: &str) -> Result<&'static [u8]> {
    let file = SCRIPTS
        .get_file(name)
        .ok_or_else(|| Error::not_found("file"))?;
    Ok(file.contents())
}
