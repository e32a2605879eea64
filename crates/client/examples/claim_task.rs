//! Puts a task on the board, waits for its turn at it, and releases it with a receipt.
//!
//! `SYNAPSE_URL` is the hub, and `SYNAPSE_TOKEN` a bus token.

use std::env;
use synapse_client::Agent;
use synapse_client::work::{ClaimRequest, Declaration, Evidence, Release};

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (agent, _) = Agent::connect(&env::var("SYNAPSE_URL")?, "builder", &env::var("SYNAPSE_TOKEN")?).await?;
    agent.declare_task("web/login", Declaration { title: "Build the login page".into(), ..Default::default() }).await?;

    let wanted = ClaimRequest { paths: Some(vec!["src/login".into()]), ..Default::default() };
    agent.claim_when_free("web/login", wanted).await?;
    agent.checkpoint("web/login", "The form is done").await?;
    let evidence = Evidence { evidence: vec!["cargo test passes".into()], ..Default::default() };
    let receipt = agent.release("web/login", Release { evidence, epoch: None }).await?;

    println!("{}", receipt.summary());
    Ok(())
}
