//! A small client that drives `promptsieve lsp` as an editor would.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};

use percent_encoding::percent_decode_str;
use serde_json::{Value, json};

use crate::support::Project;

pub struct Editor<'a> {
    project: &'a Project,
    server: Child,
    output: BufReader<ChildStdout>,
    /// The latest diagnostics, by path.
    published: BTreeMap<String, Vec<Value>>,
    version: u32,
}

impl<'a> Editor<'a> {
    pub fn start(project: &'a Project) -> Editor<'a> {
        let mut editor = Editor::uninitialized(project);
        let capabilities = json!({"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": true}}});
        editor.request("initialize", json!({"rootUri": editor.uri(""), "capabilities": capabilities}));
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn uninitialized(project: &'a Project) -> Editor<'a> {
        let mut server = project.command(&["lsp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        Editor { project, server, output, published: BTreeMap::new(), version: 0 }
    }

    /// With nothing escaped, as some editors send it.
    pub fn uri(&self, path: &str) -> String {
        let root = self.project.root().to_string_lossy().replace('\\', "/");
        format!("file:///{}/{path}", root.trim_start_matches('/'))
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.server.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn send_body(&mut self, body: &[u8]) {
        self.send_bytes(&[format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat());
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send_body(json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string().as_bytes());
    }

    /// The whole response.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.send_body(json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string().as_bytes());
        self.response()
    }

    pub fn response(&mut self) -> Value {
        std::iter::repeat_with(|| self.receive()).find(|message| message["method"].is_null()).unwrap()
    }

    fn receive(&mut self) -> Value {
        let mut header = String::new();
        while !header.ends_with("\r\n\r\n") {
            assert_ne!(self.output.read_line(&mut header).unwrap(), 0, "the server has left");
        }
        let mut body = vec![0; header.trim().strip_prefix("Content-Length: ").unwrap().parse().unwrap()];
        self.output.read_exact(&mut body).unwrap();
        let message: Value = serde_json::from_slice(&body).unwrap();
        if message["method"] == "textDocument/publishDiagnostics" {
            let params = &message["params"];
            let path = path_in_project(params["uri"].as_str().unwrap());
            self.published.insert(path, params["diagnostics"].as_array().unwrap().clone());
        }
        message
    }

    pub fn open(&mut self, path: &str) {
        self.open_with(path, &self.project.read(path));
    }

    pub fn open_with(&mut self, path: &str, text: &str) {
        let document = json!({"uri": self.uri(path), "languageId": "", "version": 0, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": document}));
    }

    pub fn edit(&mut self, path: &str, text: &str) {
        self.version += 1;
        let document = json!({"uri": self.uri(path), "version": self.version});
        self.notify("textDocument/didChange", json!({"textDocument": document, "contentChanges": [{"text": text}]}));
    }

    pub fn close(&mut self, path: &str) {
        self.notify("textDocument/didClose", json!({"textDocument": {"uri": self.uri(path)}}));
    }

    /// Writes or removes a file behind the editor's back, and passes on the watcher's event.
    pub fn change_on_disk(&mut self, path: &str, content: Option<&str>) {
        match content {
            Some(content) => self.project.write(path, content),
            None => std::fs::remove_file(self.project.path(path)).unwrap(),
        }
        let event = json!({"uri": self.uri(path), "type": if content.is_some() { 2 } else { 3 }});
        self.notify("workspace/didChangeWatchedFiles", json!({"changes": [event]}));
    }

    pub fn diagnostics(&mut self, path: &str) -> Vec<Value> {
        // The server publishes before it answers, so any request serves to wait for it.
        self.request("$/wait", Value::Null);
        self.published.get(path).cloned().unwrap_or_default()
    }

    /// Waits until the server has something to say of the file, and sends nothing meanwhile.
    pub fn wait_for_diagnostics(&mut self, path: &str) {
        while self.published.get(path).is_none_or(Vec::is_empty) {
            self.receive();
        }
    }

    pub fn rules(&mut self, path: &str) -> Vec<String> {
        self.diagnostics(path).iter().map(|one| one["code"].as_str().unwrap_or_default().to_owned()).collect()
    }

    pub fn hover(&mut self, path: &str, line: usize, character: usize) -> Option<String> {
        let params =
            json!({"textDocument": {"uri": self.uri(path)}, "position": {"line": line, "character": character}});
        self.request("textDocument/hover", params)["result"]["contents"]["value"].as_str().map(str::to_owned)
    }

    /// Applies the first quick fix of this title to the files on disk. Returns whether it was offered.
    pub fn fix(&mut self, path: &str, title: &str) -> bool {
        let range = json!({"start": {"line": 0, "character": 0}, "end": {"line": 999, "character": 0}});
        let params = json!({"textDocument": {"uri": self.uri(path)}, "range": range, "context": {"diagnostics": []}});
        let actions = self.request("textDocument/codeAction", params)["result"].take();
        let Some(action) = actions.as_array().unwrap().iter().find(|action| action["title"] == title) else {
            return false;
        };
        for (uri, edits) in action["edit"]["changes"].as_object().unwrap() {
            let path = path_in_project(uri);
            let mut text = self.project.read(&path);
            for edit in edits.as_array().unwrap().iter().rev() {
                text.insert_str(offset_of(&text, &edit["range"]["start"]), edit["newText"].as_str().unwrap());
            }
            self.project.write(&path, text);
        }
        true
    }

    pub fn exit(mut self) -> i32 {
        self.notify("exit", Value::Null);
        self.server.wait().unwrap().code().unwrap()
    }
}

impl Drop for Editor<'_> {
    fn drop(&mut self) {
        // This closes the server's input, at which it leaves.
        _ = self.server.wait();
    }
}

fn path_in_project(uri: &str) -> String {
    percent_decode_str(uri).decode_utf8().unwrap().rsplit_once("/project/").unwrap().1.to_owned()
}

/// The byte at a position in UTF-16 units.
pub fn offset_of(text: &str, position: &Value) -> usize {
    let number = |key: &str| position[key].as_u64().unwrap() as usize;
    let start: usize = text.split_inclusive('\n').take(number("line")).map(str::len).sum();
    let units: Vec<u16> = text[start..].encode_utf16().take(number("character")).collect();
    start + String::from_utf16(&units).unwrap().len()
}
