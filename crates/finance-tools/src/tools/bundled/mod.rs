//! The tools that a skill defines in `tools.yaml`. All of them only read.

mod engine;
mod script;

use std::path::Path;
use std::sync::Arc;

use agent::{Output, Tool, ToolContext, ToolError, ToolSpec};
use reports::Query;
use serde_json::Value;
use skills_core::{Skill, TOOLS_FILE, ToolDef, ToolKind};

use crate::Finance;
use crate::tools::failure::{invalid, tool_error};
use crate::tools::sql::rows_for_model;
pub use engine::run_script_engine;
pub use script::SCRIPT_ENGINE_COMMAND;
use script::Script;
pub(crate) use script::this_program;

enum Body {
    Sql(String),
    Script(Script),
}

impl Body {
    fn of(skill: &Skill, tool: &ToolDef) -> Result<Self, String> {
        Ok(match &tool.kind {
            ToolKind::Sql(sql) => Self::Sql(sql.clone()),
            ToolKind::Script(path) => {
                let source = skill.text(path).map_err(|error| error.to_string())?.into();
                Self::Script(Script {
                    path: path.clone(),
                    source,
                })
            }
        })
    }
}

struct Bundled {
    finance: Finance,
    definition: ToolDef,
    body: Body,
}

pub(crate) fn tool(finance: &Finance, skill: &Skill, tool: &ToolDef) -> Option<Tool> {
    let body = Body::of(skill, tool).ok()?;
    let bundled = Arc::new(Bundled {
        finance: finance.clone(),
        definition: tool.clone(),
        body,
    });
    let (name, description) = (tool.name.clone(), tool.description.clone());
    let spec = ToolSpec {
        name,
        description,
        parameters: tool.schema(),
    };
    Some(Tool::read_with(spec, move |context, arguments| {
        bundled.clone().run(context, arguments)
    }))
}

impl Bundled {
    async fn run(
        self: Arc<Self>,
        context: ToolContext,
        arguments: Value,
    ) -> Result<Output, ToolError> {
        let Finance {
            reports,
            script_engine,
            ..
        } = &self.finance;
        let parameters = self.definition.bind(&arguments).map_err(invalid)?;
        let script = match &self.body {
            Body::Script(script) => script,
            Body::Sql(sql) => {
                let query = Query {
                    parameters,
                    ..Query::new(sql)
                };
                return rows_for_model(reports, &context, query).await;
            }
        };
        let snapshot = reports.snapshot(&context.user).await.map_err(tool_error)?;
        let returned = script
            .call(
                script_engine,
                parameters.into(),
                snapshot,
                context.result_bytes,
            )
            .await;
        returned
            .map(Output::new)
            .map_err(|error| ToolError::new(error.code(), error))
    }
}

/// Compiles each tool, and lists every problem. Blocks.
pub fn check(skill: &Skill) -> Result<(), String> {
    check_with(&this_program(), skill)
}

pub(crate) fn check_with(script_engine: &Path, skill: &Skill) -> Result<(), String> {
    let problem = |tool: &ToolDef| {
        let checked = Body::of(skill, tool).and_then(|body| match body {
            Body::Sql(sql) => check_sql(&sql, tool),
            Body::Script(script) => script
                .check(script_engine)
                .map_err(|error| error.to_string()),
        });
        checked
            .err()
            .map(|problem| format!("{TOOLS_FILE}:{}: {}: {problem}", tool.line, tool.name))
    };
    let problems: Vec<String> = skill.tools.iter().filter_map(problem).collect();
    if problems.is_empty() {
        Ok(())
    } else {
        Err(problems.join("\n"))
    }
}

fn check_sql(sql: &str, tool: &ToolDef) -> Result<(), String> {
    let placeholders = reports::check_query(sql).map_err(|error| error.to_string())?;
    let schema = tool.schema();
    let declared = &schema["properties"];
    if let Some(name) = placeholders
        .iter()
        .find(|name| declared.get(name).is_none())
    {
        return Err(format!(
            "The query uses `{name}`, which is not a parameter. Write placeholders as :name, and \
             list each under `parameters`."
        ));
    }
    let mut names = declared
        .as_object()
        .into_iter()
        .flatten()
        .map(|(name, _)| name);
    match names.find(|name| !placeholders.contains(name)) {
        None => Ok(()),
        Some(name) => Err(format!(
            "The query never uses the parameter `{name}`. Write :{name} outside quotes, as in \
             '%' || :{name} || '%', or remove the parameter."
        )),
    }
}
