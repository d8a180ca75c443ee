//! What a tool is. One is read-only or gated by its type, and nothing can change which.

use std::sync::Arc;

use async_trait::async_trait;
use futures::future::BoxFuture;
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use skills_core::{Skill, ToolDef};
use store::Tx;

use crate::approval::card::Proposal;
use crate::approval::request::{GatedCall, Request, SkillVersion};
use crate::thread::event::Call;
use crate::tool::context::ToolContext;
use crate::tool::outcome::Outcome;
use crate::tool::output::{Output, ToolError};
use crate::tool::spec::{ToolSpec, parse_arguments};

/// A tool that changes nothing. Doc comments on the fields of `Arguments` become its schema.
pub trait ReadTool: Send + Sync + 'static {
    const NAME: &str;
    const DESCRIPTION: &str;
    type Arguments: DeserializeOwned + JsonSchema + Send;

    fn run(
        &self,
        context: &ToolContext,
        arguments: Self::Arguments,
    ) -> impl Future<Output = Result<Output, ToolError>> + Send;
}

/// A tool that changes something, once the user has approved its preview.
pub trait GatedTool: Send + Sync + 'static {
    const NAME: &str;
    const DESCRIPTION: &str;
    type Arguments: DeserializeOwned + JsonSchema + Send;

    /// Lets a tool queue heavy work. It is awaited before a preview, and before an approval's
    /// transaction begins; what it returns is dropped when that work is done.
    fn wait_for_turn(&self, _context: &ToolContext) -> impl Future<Output = Box<dyn Send>> + Send {
        async { Box::new(()) as Box<dyn Send> }
    }

    /// A new message withdraws the cards that wait. If the model then calls the same tool, this may
    /// give the first new call other arguments, so that it does the withdrawn calls' work too.
    fn join(&self, _calls: Successive) -> Option<Value> {
        None
    }

    /// Works the change out without making it.
    fn preview(
        &self,
        context: &ToolContext,
        arguments: Self::Arguments,
    ) -> impl Future<Output = Result<Proposal, ToolError>> + Send;

    /// Makes the change in [`Proposal::payload`], writing only through `tx`.
    fn apply(
        &self,
        tx: &mut Tx,
        context: &ToolContext,
        payload: Vec<u8>,
    ) -> impl Future<Output = Result<Output, ApplyError>> + Send;
}

/// The arguments of calls to one tool, before and after a message of the user's.
pub struct Successive<'a> {
    /// Each with the day of its call.
    pub earlier: Vec<(Value, Date)>,
    pub message: &'a str,
    /// Of one reply.
    pub later: Vec<Value>,
}

/// Why an approved change was not made. Whatever was written is rolled back.
#[derive(Debug)]
pub enum ApplyError {
    /// What the preview showed no longer holds, so it is previewed again.
    Stale,
    Refused(ToolError),
    /// Nothing is decided, and the card stays.
    Database(sqlx::Error),
}

impl From<sqlx::Error> for ApplyError {
    fn from(error: sqlx::Error) -> Self {
        Self::Database(error)
    }
}

/// A tool of either kind, with its types erased so that tools can share a list.
#[derive(Clone)]
pub struct Tool(Kind);

#[derive(Clone)]
enum Kind {
    Read { spec: Arc<ToolSpec>, run: Arc<Read> },
    Gated(Gate),
}

type Read =
    dyn Fn(ToolContext, Value) -> BoxFuture<'static, Result<Output, ToolError>> + Send + Sync;

impl Tool {
    pub fn read<T: ReadTool>(tool: T) -> Self {
        let spec = ToolSpec::of::<T::Arguments>(T::NAME, T::DESCRIPTION);
        let tool = Arc::new(tool);
        Self::read_with(spec, move |context, arguments| {
            let tool = tool.clone();
            async move { tool.run(&context, parse_arguments(arguments)?).await }
        })
    }

    /// A read-only tool whose shape is known only at run time.
    pub fn read_with<Running>(
        spec: ToolSpec,
        run: impl Fn(ToolContext, Value) -> Running + Send + Sync + 'static,
    ) -> Self
    where
        Running: Future<Output = Result<Output, ToolError>> + Send + 'static,
    {
        Self(Kind::Read {
            spec: Arc::new(spec),
            run: Arc::new(move |context, arguments| Box::pin(run(context, arguments))),
        })
    }

    pub fn gated<T: GatedTool>(tool: T) -> Self {
        Self(Kind::Gated(Gate {
            spec: Arc::new(ToolSpec::of::<T::Arguments>(T::NAME, T::DESCRIPTION)),
            tool: Arc::new(tool),
            bundled_in: None,
        }))
    }

    pub fn spec(&self) -> &ToolSpec {
        match &self.0 {
            Kind::Read { spec, .. } => spec,
            Kind::Gated(gate) => &gate.spec,
        }
    }

    pub(crate) fn name(&self) -> &str {
        &self.spec().name
    }

    /// `None` for a read-only tool.
    pub(crate) fn gate(&self) -> Option<&Gate> {
        match &self.0 {
            Kind::Read { .. } => None,
            Kind::Gated(gate) => Some(gate),
        }
    }

    /// A gated tool takes its name and description from the skill that defines it. It also notes
    /// that skill, so that it can be found when its card is decided.
    pub(crate) fn defined_by(mut self, skill: &Skill, definition: &ToolDef) -> Self {
        if let Kind::Gated(gate) = &mut self.0 {
            let spec = Arc::make_mut(&mut gate.spec);
            spec.name = definition.name.clone();
            spec.description = definition.description.clone();
            gate.bundled_in = Some(SkillVersion {
                name: skill.name.clone(),
                hash: skill.hash.clone(),
            });
        }
        self
    }

    /// Runs a read-only tool, and previews a gated one.
    pub(crate) async fn call(&self, context: &ToolContext, call: &Call<'_>) -> Outcome {
        match &self.0 {
            Kind::Read { spec, run } => {
                Outcome::Result(run(context.clone(), spec.tidy(call.arguments)).await)
            }
            Kind::Gated(gate) => match gate.preview(context, call.index, call.arguments).await {
                Ok(request) => Outcome::Proposed(Box::new(request)),
                Err(error) => error.into(),
            },
        }
    }
}

/// A [`GatedTool`] with its types erased.
#[derive(Clone)]
pub struct Gate {
    spec: Arc<ToolSpec>,
    tool: Arc<dyn ErasedGatedTool>,
    pub bundled_in: Option<SkillVersion>,
}

impl Gate {
    /// [`preview`](Self::preview) takes its own turn, so drop this one first.
    pub async fn wait_for_turn(&self, context: &ToolContext) -> Box<dyn Send> {
        self.tool.wait_for_turn(context).await
    }

    pub fn join(
        &self,
        earlier: &[&GatedCall],
        message: &str,
        later: &[&Call],
    ) -> Option<Map<String, Value>> {
        let with_day = |call: &&GatedCall| (self.spec.tidy(&call.arguments), call.today);
        let joined = self.tool.join(Successive {
            earlier: earlier.iter().map(with_day).collect(),
            message,
            later: later
                .iter()
                .map(|it| self.spec.tidy(it.arguments))
                .collect(),
        });
        joined?.as_object().cloned()
    }

    pub async fn preview(
        &self,
        context: &ToolContext,
        call_index: usize,
        arguments: &Map<String, Value>,
    ) -> Result<Request, ToolError> {
        let _turn = self.wait_for_turn(context).await;
        let proposal = self
            .tool
            .preview(context, self.spec.tidy(arguments))
            .await?;
        let call = GatedCall {
            index: call_index,
            tool: self.spec.name.clone(),
            arguments: arguments.clone(),
            today: context.today,
            bundled_in: self.bundled_in.clone(),
        };
        Ok(Request::new(call, proposal))
    }

    pub async fn apply(
        &self,
        tx: &mut Tx,
        context: &ToolContext,
        payload: Vec<u8>,
    ) -> Result<Output, ApplyError> {
        self.tool.apply(tx, context, payload).await
    }
}

#[async_trait]
trait ErasedGatedTool: Send + Sync {
    async fn wait_for_turn(&self, context: &ToolContext) -> Box<dyn Send>;

    fn join(&self, calls: Successive) -> Option<Value>;

    async fn preview(&self, context: &ToolContext, arguments: Value)
    -> Result<Proposal, ToolError>;

    async fn apply(
        &self,
        tx: &mut Tx,
        context: &ToolContext,
        payload: Vec<u8>,
    ) -> Result<Output, ApplyError>;
}

#[async_trait]
impl<T: GatedTool> ErasedGatedTool for T {
    async fn wait_for_turn(&self, context: &ToolContext) -> Box<dyn Send> {
        GatedTool::wait_for_turn(self, context).await
    }

    fn join(&self, calls: Successive) -> Option<Value> {
        GatedTool::join(self, calls)
    }

    async fn preview(
        &self,
        context: &ToolContext,
        arguments: Value,
    ) -> Result<Proposal, ToolError> {
        GatedTool::preview(self, context, parse_arguments(arguments)?).await
    }

    async fn apply(
        &self,
        tx: &mut Tx,
        context: &ToolContext,
        payload: Vec<u8>,
    ) -> Result<Output, ApplyError> {
        GatedTool::apply(self, tx, context, payload).await
    }
}
