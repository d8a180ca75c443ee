//! Takes a model's reasoning out of an earlier reply, where the provider would reject it.

use rig_core::message::{AssistantContent, AssistantMessage};

const ANTHROPIC_API: &str = "anthropic.messages";
const OPENAI_API: &str = "openai.responses";

/// Whether the provider may reject this reasoning under another prefix. Gemini and open models do
/// the opposite: they reject a tool call that comes back without its signature or reasoning.
pub fn has_bound_reasoning(message: &AssistantMessage) -> bool {
    let Some(origin) = &message.origin else {
        return false;
    };
    let api_binds = [ANTHROPIC_API, OPENAI_API].contains(&origin.api.as_str());
    // Claude does so through any gateway.
    let model_binds = origin.model.contains("claude");
    let has_reasoning = message
        .content
        .iter()
        .any(|block| matches!(block, AssistantContent::Reasoning(_)));
    has_reasoning && (api_binds || model_binds)
}

pub fn without_reasoning(message: &AssistantMessage) -> AssistantMessage {
    let answer = message.content.iter().filter(|block| block.is_answer());
    let mut stripped = AssistantMessage::new(answer.map(without_ids).collect());
    // rig sends a block in the provider's own form only to the model that it came from.
    let origin = message.origin.clone();
    stripped.origin = origin.filter(|origin| origin.api.as_str() == OPENAI_API);
    stripped
}

/// OpenAI refuses an item's id without the reasoning that came with it. It still needs a message's
/// `phase`, or the model takes its remarks along the way for final answers.
fn without_ids(block: &AssistantContent) -> AssistantContent {
    let item = block.native_item().and_then(|item| item.as_object());
    match item {
        Some(item) if item.contains_key("phase") => {
            let mut item = item.clone();
            item.remove("id");
            block.canonical().with_native(item.into())
        }
        _ => block.canonical(),
    }
}
