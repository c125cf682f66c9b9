//! A client that can send anything.
use runner::project::Project;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

pub struct Client {
    pub project: Project,
    pub server: Child,
    messages: Receiver<Value>,
    next_id: i64,
    /// By URI, the codes of the diagnostics that there are now.
    pub published: BTreeMap<String, Vec<Value>>,
    /// What has been sent last, for the report of a server that has died.
    pub context: String,
}

pub fn framed(message: &Value) -> Vec<u8> {
    let body = message.to_string();
    format!("Content-Length: {}\r\n\r\n{body}", body.len()).into_bytes()
}

fn read_message(input: &mut impl BufRead) -> Option<Value> {
    let mut header = String::new();
    while !header.ends_with("\r\n\r\n") {
        input.read_line(&mut header).ok().filter(|count| *count > 0)?;
    }
    let length = header.trim().strip_prefix("Content-Length: ").unwrap().parse().unwrap();
    serde_json::from_reader(input.take(length)).ok()
}

impl Client {
    pub fn spawn(files: &[(&str, &str)]) -> Client {
        Client::of(Project::new(files))
    }

    pub fn of(project: Project) -> Client {
        let mut command = project.command(&["lsp"]);
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, messages) = channel();
        std::thread::spawn(move || {
            std::iter::from_fn(|| read_message(&mut output)).try_for_each(|it| sender.send(it))
        });
        Client {
            project,
            server,
            messages,
            next_id: 0,
            published: BTreeMap::new(),
            context: String::new(),
        }
    }

    pub fn start(files: &[(&str, &str)]) -> Client {
        let mut client = Client::spawn(files);
        client.request("initialize", json!({"capabilities": {}}));
        client.notify("initialized", json!({}));
        client
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        let sent = self.server.stdin.as_mut().unwrap().write_all(bytes);
        sent.unwrap_or_else(|_| panic!("the server has died after:\n{}", self.context));
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send_bytes(&framed(&json!({"jsonrpc": "2.0", "method": method, "params": params})));
    }

    pub fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let received = self.messages.recv_timeout(Duration::from_secs(120));
            let message =
                received.unwrap_or_else(|error| panic!("{error} after:\n{}", self.context));
            if let Some(all) = message["params"]["diagnostics"].as_array() {
                let uri = message["params"]["uri"].as_str().unwrap().to_string();
                self.published.insert(uri, all.iter().map(|it| it["code"].clone()).collect());
                self.published.retain(|_, codes| !codes.is_empty());
            }
            if is_wanted(&message) {
                return message;
            }
        }
    }

    /// The whole response.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.next_id += 1;
        let id = self.next_id;
        let message = json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params});
        self.send_bytes(&framed(&message));
        self.wait_for(|message| message["id"] == id)
    }

    pub fn uri(&self, name: &str) -> String {
        format!("file://{}", self.project.path(name).display())
    }

    pub fn open(&mut self, name: &str, text: &str) {
        let document = json!({"uri": self.uri(name), "version": 0, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": document}));
    }

    /// Replaces the text, and returns its diagnostics.
    pub fn change(&mut self, name: &str, text: &str) -> Vec<Value> {
        self.next_id += 1;
        let document = json!({"uri": self.uri(name), "version": self.next_id});
        let params = json!({"textDocument": document, "contentChanges": [{"text": text}]});
        self.notify("textDocument/didChange", params);
        let message = self.wait_for(|it| it["params"]["version"] == document["version"]);
        message["params"]["diagnostics"].as_array().unwrap().clone()
    }

    /// Parameters that suit any request about the place after `before`.
    pub fn params(&self, name: &str, before: &str) -> Value {
        let column = before.rsplit('\n').next().unwrap().encode_utf16().count();
        let position = json!({"line": before.matches('\n').count(), "character": column});
        json!({
            "textDocument": {"uri": self.uri(name)},
            "position": position,
            "range": {"start": {"line": 0, "character": 0}, "end": position},
            "newName": "renamed",
        })
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}
