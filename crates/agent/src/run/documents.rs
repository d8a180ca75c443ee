//! Shows a model the images and PDFs of the user's latest message. Later turns do not resend them.

use base64::prelude::{BASE64_STANDARD, Engine};
use rig_core::message::{DocumentMediaType, ImageMediaType, MimeType, UserContent};
use store::{Store, UserId};

use crate::files::file::{File, PDF};
use crate::model::client::Model;
use crate::run::halt::Halt;
use crate::thread::log::Log;

pub async fn of_latest_message(
    store: &Store,
    user: UserId,
    log: &Log,
    model: &Model,
) -> Result<Vec<UserContent>, Halt> {
    let mut documents = Vec::new();
    for attachment in log.latest_attachments() {
        if !attachment.is_shown_to_model() {
            continue;
        }
        let file = File::load(store, user, &attachment.id).await?;
        let data = BASE64_STANDARD.encode(file.content);
        let is_pdf = attachment.media_type == PDF;
        let document = if is_pdf {
            UserContent::document_base64(data, Some(DocumentMediaType::PDF))
        } else {
            let media_type = ImageMediaType::from_mime_type(&attachment.media_type);
            UserContent::image_base64(data, media_type, None)
        };
        if !model.reads(&document) {
            let kind = if is_pdf { "PDFs" } else { "images" };
            return Err(Halt::Failed(format!(
                "{} cannot read {kind}, so {} was not sent. \
                 Choose a model that can in Settings, then retry.",
                model.name(),
                attachment.name
            )));
        }
        documents.push(document);
    }
    Ok(documents)
}
