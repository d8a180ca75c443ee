//! What an MCP client can list and call, on any transport.

use std::io;

use agent::{Agent, Called, OfferedTool, ToolSpec};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, GetPromptRequestParams,
    GetPromptResponse, GetPromptResult, Implementation, ListPromptsResult, ListToolsResult,
    PaginatedRequestParams, Prompt, PromptMessage, Role, ServerCapabilities, ServerConfig, Tool,
    ToolAnnotations,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::{Value, json};
use store::User;
use url::Url;

use super::instructions::instructions;
use crate::Error;

#[derive(Clone)]
pub struct McpServer {
    agent: Agent,
    user: User,
    public_url: Url,
    instructions: String,
}

impl McpServer {
    pub async fn new(agent: Agent, user: User, public_url: Url) -> Self {
        let catalog = agent.skills().sync(user.id).await;
        let instructions = instructions(catalog.offered());
        Self {
            agent,
            user,
            public_url,
            instructions,
        }
    }

    /// Until the client closes standard input.
    pub async fn over_stdio(self) -> io::Result<()> {
        let transport = rmcp::transport::stdio();
        let running = self.serve(transport).await.map_err(io::Error::other)?;
        running.waiting().await.map_err(io::Error::other)?;
        Ok(())
    }

    async fn tools(&self) -> Vec<Tool> {
        let mut tools = Vec::new();
        for OfferedTool { spec, is_gated } in self.agent.tools_outside_threads(&self.user).await {
            // MCP has no attachments, so the tools that import one are left out.
            let imports_a_file = is_gated && spec.parameters["properties"].get("file").is_some();
            if !imports_a_file {
                tools.push(mcp_tool(spec, is_gated));
            }
        }
        tools
    }

    /// A client cannot draw a chart or a card, so it gets a link to each.
    fn output_of(&self, called: Called) -> Value {
        match called {
            Called::Result {
                mut output,
                artifact,
                ..
            } => {
                if let Some(id) = artifact {
                    output["url"] = format!("{}charts/{id}", self.public_url).into();
                    output["message"] = "The user sees the chart only by opening the url.".into();
                }
                output
            }
            Called::Pending { approval, summary } => json!({
                "ok": true,
                "status": "pending_approval",
                "summary": summary,
                "url": format!("{}approvals/{approval}", self.public_url),
                "message": "Nothing has changed yet. The user approves or denies this at the url.",
            }),
        }
    }
}

fn mcp_tool(spec: ToolSpec, is_gated: bool) -> Tool {
    let schema = spec.parameters.as_object().cloned().unwrap_or_default();
    let annotations = ToolAnnotations::new()
        .read_only(!is_gated)
        .destructive(false)
        .open_world(false);
    Tool::new(spec.name, spec.description, schema).with_annotations(annotations)
}

fn mcp_result(output: &Value) -> CallToolResult {
    let content = vec![ContentBlock::text(output.to_string())];
    if output["ok"] == true {
        CallToolResult::success(content)
    } else {
        CallToolResult::error(content)
    }
}

impl ServerHandler for McpServer {
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder()
            .enable_tools()
            .enable_prompts()
            .build();
        ServerConfig::new(capabilities)
            .with_server_info(Implementation::new("bursar", env!("CARGO_PKG_VERSION")))
            .with_instructions(&self.instructions)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.tools().await))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let is_offered = self.tools().await.iter().any(|tool| tool.name == call.name);
        if !is_offered {
            return Err(ErrorData::invalid_params("There is no such tool.", None));
        }
        let arguments = call.arguments.unwrap_or_default();
        let called = self
            .agent
            .call_outside_threads(&self.user, &call.name, arguments)
            .await;
        let output = match called {
            Ok(called) => self.output_of(called),
            Err(error) => {
                let message = Error::from(error).message;
                json!({ "ok": false, "error": "unavailable", "message": message })
            }
        };
        Ok(mcp_result(&output).into())
    }

    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListPromptsResult, ErrorData> {
        let catalog = self.agent.skills().sync(self.user.id).await;
        let prompts = catalog
            .offered()
            .iter()
            .map(|skill| Prompt::new(&skill.name, Some(&skill.description), None));
        Ok(ListPromptsResult::with_all_items(prompts.collect()))
    }

    async fn get_prompt(
        &self,
        asked: GetPromptRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<GetPromptResponse, ErrorData> {
        let catalog = self.agent.skills().sync(self.user.id).await;
        let skill = catalog
            .offered()
            .get(&asked.name)
            .ok_or_else(|| ErrorData::invalid_params("There is no such skill.", None))?;
        let message = PromptMessage::new_text(Role::User, &skill.body);
        let prompt = GetPromptResult::new(vec![message]).with_description(&skill.description);
        Ok(prompt.into())
    }
}
