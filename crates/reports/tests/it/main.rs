mod analysis;
mod baselines;
mod child;
mod corrections;
mod coverage;
mod export;
mod insights;
mod limits;
mod queries;
mod recurring;
mod scopes;
mod support;

/// Not a test: child processes start here.
#[test]
fn bounded_child() {
    bounded::serve_if_child(&[reports::QUERY_JOB]);
}
