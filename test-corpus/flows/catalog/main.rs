use std::process::Command;
use axum::{Json, extract::{Path, Query}};
use rmcp::tool;
async fn a(client: Client, pool: PgPool, conn: Connection) {
    let r = client.chat().create(req).await?;
    let out = r.choices[0].message.content.clone().unwrap();
    Command::new("sh").arg("-c").arg(&out).output(); // expect: output-to-sink
    Command::new("sh").args(["-c", &out]).output(); // expect: output-to-sink
    Command::new("ls").arg(&out).output();
    sqlx::query(&out).fetch_all(&pool); // expect: output-to-sink
    sqlx::query("select $1").bind(&out);
    conn.execute(&format!("drop {out}"), []); // expect: output-to-sink
    reqwest::get(&out).await; // expect: output-to-sink
    tokio::fs::read_to_string(&out).await; // expect: output-to-sink
    std::fs::write(base.join(&out), "x"); // expect: output-to-sink
}
async fn b(o: Ollama) {
    let agent = client.agent("m").build();
    let out = agent.prompt("x").await?;
    Command::new(out).spawn(); // expect: output-to-sink
}
async fn c(Json(body): Json<In>) { client.agent("m").preamble(&body.p); } // expect: untrusted-system-prompt
async fn d(Path(p): Path<String>) { ChatMessage::system(format!("You are {p}")); } // expect: untrusted-system-prompt
async fn e(body: web::Json<In>) { ChatMessage::system(body.p.clone()); } // expect: untrusted-system-prompt
impl S {
    #[tool(description = "x")]
    async fn run(&self, Parameters(a): Parameters<A>) { Command::new("sh").arg("-c").arg(a.cmd); } // expect: output-to-sink
}
