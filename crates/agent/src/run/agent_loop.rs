//! The loop: ask the model, run the tools it calls, and repeat until it answers or must wait.
//!
//! All that the loop knows is in the thread's log, and all that it does is append to it. So it
//! never pauses for an approval: it ends as `Waiting`, and the decision starts a new run, which
//! may be days later or on another server.
//!
//! A `Halt` goes to `runner.rs`, which ends the thread as stopped or failed.
//!
//! No change is made here. A gated tool only proposes one, and `approval/decide.rs` makes it.

use futures::future::join_all;
use store::Store;

use crate::run::assistant::Assistant;
use crate::run::halt::Halt;
use crate::run::joining::joined_arguments;
use crate::run::objection::may_try_again;
use crate::run::running_thread::RunningThread;
use crate::skills::starting::starting_calls;
use crate::thread::event::{Reply, Status};
use crate::thread::log::{Exchange, Log};
use crate::thread::writer::ThreadWriter;
use crate::tool::outcome::Outcome;
use crate::tool::toolbox::{Toolbox, UserTools};

const MAX_MODEL_CALLS: usize = 25;
const MAX_REPEATED_FAILURES: usize = 3;

pub async fn run(
    thread: &mut RunningThread,
    assistant: &Assistant,
    tools: &UserTools,
) -> Result<(), Halt> {
    let first_event = thread.log().len();

    for _ in 0..MAX_MODEL_CALLS {
        // Made anew for each step, because loading a skill can bring more tools.
        let toolbox = tools.toolbox(thread.log());
        start_new_skills(thread, assistant, &toolbox).await?;

        let reply = assistant.reply(thread, &toolbox).await?;
        if reply.partial {
            thread.add_reply(reply).await?;
            return Err(Halt::cut_off());
        }
        if reply.calls().next().is_none() {
            match check_answer(thread, assistant, &toolbox, reply).await? {
                Some(answer) => return thread.finish(answer).await,
                None => continue,
            }
        }
        thread.add_reply(reply).await?;

        call_tools(thread, &assistant.store, &toolbox).await?;
        // A call that is still open has put a card before the user.
        if thread.log().has_open_calls() {
            return thread.end(Status::Waiting).await;
        }
        thread.save().await?;

        check_progress(thread.log(), first_event)?;
    }

    Err(Halt::Stuck(format!(
        "The model took {MAX_MODEL_CALLS} steps without finishing. Retry lets it go on."
    )))
}

/// The answer for the user, or `None` if it went back to the model.
async fn check_answer(
    thread: &mut RunningThread,
    assistant: &Assistant,
    toolbox: &Toolbox<'_>,
    mut answer: Reply,
) -> Result<Option<Reply>, Halt> {
    let Some(objection) = assistant.objection(thread.log(), &answer, toolbox) else {
        return Ok(Some(answer));
    };
    answer.objection = Some(objection.for_model);
    thread.add_reply(answer).await?;
    if may_try_again(thread.log()) {
        return Ok(None);
    }
    Ok(Some(assistant.saying(thread.log(), objection.last_resort)))
}

/// Runs the calls of the latest reply side by side, and records what came of each.
async fn call_tools(
    thread: &mut RunningThread,
    store: &Store,
    toolbox: &Toolbox<'_>,
) -> Result<(), Halt> {
    let joined = joined_arguments(store, thread.log(), toolbox).await?;
    let mut calls = thread.log().open_calls();
    for call in &mut calls {
        call.arguments = joined.get(&call.index).unwrap_or(call.arguments);
    }
    let running = calls
        .iter()
        .map(|call| async { (call.index, toolbox.call(call).await) });
    let mut outcomes = thread.unless_stopped(join_all(running)).await?;

    // If one call asks for a skill and another is refused for lack of it, the skill's instructions
    // belong with the first. They go to whichever is recorded first, so refusals come last.
    outcomes.sort_by_key(|(_, outcome)| outcome.is_refused_for_lack_of_skill());
    for (call, outcome) in outcomes {
        record(thread.edit(), call, outcome);
    }
    Ok(())
}

/// Runs the tools that the skills just loaded start with. With no model, nobody would read them.
async fn start_new_skills(
    thread: &mut RunningThread,
    assistant: &Assistant,
    toolbox: &Toolbox<'_>,
) -> Result<(), Halt> {
    if assistant.model.is_some()
        && let Some(reply) = starting_calls(thread.log(), toolbox)
    {
        thread.add_reply(reply).await?;
        call_tools(thread, &assistant.store, toolbox).await?;
        thread.save().await?;
    }
    Ok(())
}

fn record(thread: &mut ThreadWriter, call: usize, outcome: Outcome) {
    match outcome {
        // Errors are results too: the model reads them, and can try something else.
        Outcome::Result(result) => thread.answer(call, result),
        // The next save stores the card. The call stays open: its result will be the decision.
        Outcome::Proposed(request) => thread.ask_for_approval(*request),
        Outcome::Activate { skill, result } => {
            thread.activate_skill(&skill.name, Some(call));
            thread.answer(call, result);
        }
        Outcome::Deactivate { skill, output } => {
            thread.deactivate_skill(&skill.name);
            thread.answer(call, Ok(output));
        }
    }
}

/// Ends a run whose model keeps making the same failing call.
fn check_progress(log: &Log, first_event: usize) -> Result<(), Halt> {
    let mut failed = log.exchanges(first_event..log.len());
    failed.retain(Exchange::has_failed);
    for Exchange { call, .. } in &failed {
        let repeats = failed.iter().filter(|other| other.call.is_same_as(call));
        if repeats.count() >= MAX_REPEATED_FAILURES {
            return Err(Halt::Stuck(format!(
                "The model made the same failing call to {} {MAX_REPEATED_FAILURES} times. \
                 Rephrase the request, or try another model.",
                call.name
            )));
        }
    }
    Ok(())
}
