//! Messages on stdin and stdout.
//!
//! Frames are read here because `lsp_server` stops at the first bad one, and quotes its text in the error.

use std::io::{self, BufRead, Read, Write};
use std::sync::mpsc::{self, Receiver};

use lsp_server::{ErrorCode, Message};
use serde_json::{Value, json};

use crate::error::{Error, Result};

/// Room for the largest file that is scanned, escaped as JSON.
const MAX_MESSAGE_BYTES: u64 = 128 << 20;

/// Why a request gets no result.
pub struct Refusal(pub ErrorCode, pub String);

/// Reads on a thread of its own, so that the server can see whether more edits are waiting.
pub fn incoming(on_message: impl Fn() + Send + 'static) -> Receiver<std::result::Result<Message, Refusal>> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut stdin = io::stdin().lock();
        while let Some(body) = read_frame(&mut stdin) {
            _ = sender.send(parse(&body));
            on_message();
        }
    });
    receiver
}

/// `None` at the end of the input. The body is empty if the headers give no length that can be used.
fn read_frame(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut length = 0;
    loop {
        let mut line = Vec::new();
        input.take(MAX_MESSAGE_BYTES).read_until(b'\n', &mut line).ok().filter(|&size| size > 0)?;
        if line.trim_ascii().is_empty() {
            break;
        }
        // After a bad frame, what is left of its body stands in front of the next header.
        if let Some((_, value)) = String::from_utf8_lossy(&line).to_ascii_lowercase().rsplit_once("content-length:") {
            length = value.trim().parse().ok().filter(|&length| length <= MAX_MESSAGE_BYTES).unwrap_or(0);
        }
    }
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body).ok()?;
    Some(body)
}

fn parse(body: &[u8]) -> std::result::Result<Message, Refusal> {
    serde_json::from_slice(body).map_err(|error| match error.is_data() {
        true => Refusal(ErrorCode::InvalidRequest, "not a request, response or notification".to_owned()),
        false => Refusal(ErrorCode::ParseError, format!("not JSON: {error}")),
    })
}

pub fn respond(id: Value, outcome: std::result::Result<Value, Refusal>) -> Result<()> {
    send(match outcome {
        Ok(result) => json!({"id": id, "result": result}),
        Err(Refusal(code, message)) => json!({"id": id, "error": {"code": code as i32, "message": message}}),
    })
}

pub fn notify(method: &str, params: &Value) -> Result<()> {
    send(json!({"method": method, "params": params}))
}

/// For a request that is made once, and whose answer changes nothing.
pub fn request(method: &str, params: &Value) -> Result<()> {
    send(json!({"id": method, "method": method, "params": params}))
}

fn send(mut message: Value) -> Result<()> {
    message["jsonrpc"] = "2.0".into();
    let (body, mut stdout) = (message.to_string(), io::stdout().lock());
    let sent = write!(stdout, "Content-Length: {}\r\n\r\n{body}", body.len()).and_then(|()| stdout.flush());
    sent.map_err(|error| Error(format!("cannot write to the editor: {error}")))
}
