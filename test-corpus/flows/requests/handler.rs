async fn chat(Json(body): Json<Question>) -> String {
    // expect: untrusted-system-prompt
    let agent = client.agent("small").preamble(&format!("You are a host for {}.", body.name)).build();
    agent.prompt(&body.text).await
}
