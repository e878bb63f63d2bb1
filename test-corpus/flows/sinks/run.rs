use std::process::Command;

async fn run(agent: Agent) {
    let script = agent.prompt("Tidy the folder").await.unwrap();
    // expect: nothing
    Command::new("echo").arg(&script).status();
    // expect: output-to-sink
    Command::new("sh").arg("-c").arg(&script).status();
}
