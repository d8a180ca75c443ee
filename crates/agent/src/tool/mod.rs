//! Tools. One is read-only or gated by its type, and nothing can change which.

mod arguments;
mod outcome;
mod toolbox;

use std::sync::Arc;

use async_trait::async_trait;
use futures::future::BoxFuture;
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use store::{Tx, User};

pub(crate) use arguments::parse;
pub(crate) use outcome::Outcome;
pub use outcome::{ApplyError, Card, Output, Proposal, Section, ToolError};
pub(crate) use toolbox::{HostTools, Toolbox};

const MAX_RESULT_BYTES: usize = 16 << 10;

#[derive(Clone)]
pub struct ToolContext {
    pub user: User,
    pub today: Date,
    /// The most that a result should hold; less for a model with a small window.
    pub result_bytes: usize,
    /// False for a call from outside any chat.
    pub in_thread: bool,
    /// The agent that is calling, for a tool that works on its skills or files.
    pub agent: Option<crate::Agent>,
}

impl crate::Agent {
    pub(crate) fn tool_context(&self, user: &User) -> ToolContext {
        ToolContext {
            agent: Some(self.clone()),
            ..ToolContext::new(user.clone(), self.store.clock())
        }
    }
}

impl ToolContext {
    pub fn new(user: User, clock: &store::Clock) -> Self {
        Self {
            today: user.today(clock),
            user,
            result_bytes: MAX_RESULT_BYTES,
            in_thread: true,
            agent: None,
        }
    }

    pub(crate) fn fit_to(&mut self, window_tokens: usize) {
        self.result_bytes = MAX_RESULT_BYTES.min(window_tokens / 2);
    }
}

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

#[derive(Debug, Clone, Serialize)]
pub struct ToolSpec {
    pub name: String,
    pub description: String,
    /// A JSON Schema.
    pub parameters: Value,
}

impl ToolSpec {
    pub(crate) fn of<Arguments: JsonSchema>(name: &str, description: &str) -> Self {
        Self {
            name: name.into(),
            description: description.into(),
            parameters: arguments::schema::<Arguments>(),
        }
    }
}

#[derive(Clone)]
pub struct Tool {
    spec: Arc<ToolSpec>,
    kind: Kind,
}

type Read =
    dyn Fn(ToolContext, Value) -> BoxFuture<'static, Result<Output, ToolError>> + Send + Sync;

#[derive(Clone)]
enum Kind {
    Read(Arc<Read>),
    Gated(Arc<dyn Gate>),
}

impl Tool {
    pub fn read<T: ReadTool>(tool: T) -> Self {
        let tool = Arc::new(tool);
        Self::read_with(
            ToolSpec::of::<T::Arguments>(T::NAME, T::DESCRIPTION),
            move |context, arguments| {
                let tool = tool.clone();
                async move { tool.run(&context, parse(arguments)?).await }
            },
        )
    }

    /// A read-only tool whose shape is known only at run time.
    pub fn read_with<Running>(
        spec: ToolSpec,
        run: impl Fn(ToolContext, Value) -> Running + Send + Sync + 'static,
    ) -> Self
    where
        Running: Future<Output = Result<Output, ToolError>> + Send + 'static,
    {
        Self {
            spec: Arc::new(spec),
            kind: Kind::Read(Arc::new(move |context, arguments| {
                Box::pin(run(context, arguments))
            })),
        }
    }

    pub fn gated<T: GatedTool>(tool: T) -> Self {
        Self {
            spec: Arc::new(ToolSpec::of::<T::Arguments>(T::NAME, T::DESCRIPTION)),
            kind: Kind::Gated(Arc::new(tool)),
        }
    }

    pub fn spec(&self) -> &ToolSpec {
        &self.spec
    }

    pub(crate) fn tidy(&self, arguments: Map<String, Value>) -> Value {
        arguments::tidy(Value::Object(arguments), &self.spec.parameters)
    }

    async fn call(&self, context: &ToolContext, arguments: Map<String, Value>) -> Outcome {
        let arguments = self.tidy(arguments);
        match &self.kind {
            Kind::Read(run) => Outcome::Result(run(context.clone(), arguments).await),
            Kind::Gated(gate) => gate
                .preview(context, arguments)
                .await
                .map_or_else(Outcome::from, Outcome::Proposed),
        }
    }
}

/// [`GatedTool`] with its types erased.
#[async_trait]
pub(crate) trait Gate: Send + Sync {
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
impl<T: GatedTool> Gate for T {
    async fn preview(
        &self,
        context: &ToolContext,
        arguments: Value,
    ) -> Result<Proposal, ToolError> {
        GatedTool::preview(self, context, parse(arguments)?).await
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
