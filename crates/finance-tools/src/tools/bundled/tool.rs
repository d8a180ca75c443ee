//! Makes a tool of an entry in `tools.yaml`.

use std::sync::Arc;

use agent::{Output, Tool, ToolContext, ToolError, ToolSpec};
use reports::{Query, Reports};
use serde_json::Value;
use skills_core::{Skill, ToolDef};

use super::body::Body;
use super::script::{self, Call};
use crate::tools::failure::{invalid, tool_error};
use crate::tools::sql::{Author, rows_for_model};

pub(crate) fn tool(reports: &Reports, skill: &Skill, definition: &ToolDef) -> Option<Tool> {
    let bundled = Arc::new(BundledTool {
        reports: reports.clone(),
        definition: definition.clone(),
        body: Body::of(skill, definition).ok()?,
    });
    let spec = ToolSpec {
        name: definition.name.clone(),
        description: definition.description.clone(),
        parameters: definition.schema(),
    };
    Some(Tool::read_with(spec, move |context, arguments| {
        bundled.clone().run(context, arguments)
    }))
}

struct BundledTool {
    reports: Reports,
    definition: ToolDef,
    body: Body,
}

impl BundledTool {
    async fn run(
        self: Arc<Self>,
        context: ToolContext,
        arguments: Value,
    ) -> Result<Output, ToolError> {
        let parameters = self.definition.bind(&arguments).map_err(invalid)?;
        match &self.body {
            Body::Sql(sql) => {
                let query = Query {
                    parameters,
                    ..Query::new(sql)
                };
                rows_for_model(&self.reports, &context, query, Author::Skill).await
            }
            Body::Script(script) => {
                let snapshot = self.reports.snapshot(&context.user).await;
                let call = Call {
                    arguments: parameters.into(),
                    snapshot: snapshot.map_err(tool_error)?,
                };
                match script::call(script, call, context.result_bytes).await {
                    Ok(returned) => Ok(Output::new(returned)),
                    Err(error) => Err(ToolError::plain(error.code(), error)),
                }
            }
        }
    }
}
