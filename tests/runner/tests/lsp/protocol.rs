//! The life cycle, malformed messages and cancellation.
use crate::client::{Client, framed};
use serde_json::{Value, json};

const PROGRAM: &str = "fn main() { let count = 1; println(f\"{count}\"); }\n";

fn code(response: &Value) -> Option<i64> {
    response["error"]["code"].as_i64()
}

fn assert_works(client: &mut Client) {
    client.open("a.osr", PROGRAM);
    let params = client.params("a.osr", "fn main() { let co");
    let hover = client.request("textDocument/hover", params);
    assert!(hover.to_string().contains("let count: i64"), "{hover}");
}

#[test]
fn the_life_cycle_is_kept() {
    let mut client = Client::spawn(&[]);
    assert_eq!(code(&client.request("workspace/symbol", json!({"query": ""}))), Some(-32002));
    assert_eq!(client.request("initialize", json!({}))["result"]["serverInfo"]["name"], "osier");
    assert_eq!(code(&client.request("initialize", json!({}))), Some(-32600));
    assert_eq!(code(&client.request("textDocument/dance", json!({}))), Some(-32601));
    assert_eq!(client.request("shutdown", Value::Null).get("result"), Some(&Value::Null));
    assert_eq!(code(&client.request("workspace/symbol", json!({"query": ""}))), Some(-32600));
    client.notify("exit", Value::Null);
    assert_eq!(client.server.wait().unwrap().code(), Some(0));
}

#[test]
fn it_ends_with_its_input() {
    let mut client = Client::start(&[]);
    client.send_bytes(b"Content-Length: 4000000000\r\n\r\n{");
    drop(client.server.stdin.take());
    assert_eq!(client.server.wait().unwrap().code(), Some(1));
}

#[test]
fn malformed_messages_get_errors() {
    let mut client = Client::start(&[]);
    let deep = format!("Content-Length: 100000\r\n\r\n{}", "[".repeat(100_000));
    let samples: [(&[u8], i64); 9] = [
        (b"Content-Length: 1\r\n\r\n{", -32700),
        (b"Content-Length: 0\r\n\r\n", -32700),
        (b"Content-Length: 3\r\n\r\n\"\xff\"", -32700),
        (b"Content-Length: -1\r\n\r\n", -32700),
        (b"Content-Type: text\r\n\r\n", -32700),
        (deep.as_bytes(), -32700),
        (b"Content-Length: 2\r\n\r\n[]", -32600),
        (b"content-length: 24\r\n\r\n{\"id\":[],\"method\":\"any\"}", -32600),
        (b"Content-Length: 5\r\n\r\n{\"too\": \"short\"}", -32700),
    ];
    for (bytes, expected) in samples {
        client.send_bytes(bytes);
        assert_eq!(code(&client.wait_for(|it| it.get("error").is_some())), Some(expected));
        assert_works(&mut client);
    }
}

/// Every copy of `value` in which one part is replaced by `odd`.
fn damaged(value: &Value, odd: &Value) -> Vec<Value> {
    let mut all = vec![odd.clone()];
    for (key, member) in value.as_object().into_iter().flatten() {
        all.extend(damaged(member, odd).into_iter().map(|part| {
            let mut copy = value.clone();
            copy[key] = part;
            copy
        }));
    }
    all.extend(value.get(0).iter().flat_map(|it| damaged(it, odd)).map(|part| json!([part])));
    all
}

#[test]
fn wrong_parameters_do_no_harm() {
    let mut client = Client::start(&[]);
    let request = client.params("a.osr", "fn main() { let co");
    let notification = json!({
        "textDocument": {"uri": client.uri("a.osr"), "version": 1, "text": "é"},
        "contentChanges": [{"range": request["range"], "text": "😀"}],
    });
    for odd in [Value::Null, json!(-1), json!(i64::MAX), json!(""), json!("file:///%"), json!([])] {
        assert_works(&mut client);
        for params in damaged(&request, &odd) {
            for feature in crate::half_typed::FEATURES {
                client.context = format!("{feature} {params}");
                let response = client.request(&format!("textDocument/{feature}"), params.clone());
                assert!(matches!(code(&response), None | Some(-32602 | -32803)), "{response}");
            }
        }
        for params in damaged(&notification, &odd) {
            for event in ["didOpen", "didChange", "didSave", "didClose"] {
                client.context = format!("{event} {params}");
                client.notify(&format!("textDocument/{event}"), params.clone());
            }
        }
    }
    assert_works(&mut client);
}

#[test]
fn a_cancelled_request_is_dropped() {
    let mut client = Client::start(&[]);
    // All three messages arrive in one write, while the first keeps the server busy.
    let long = PROGRAM.repeat(5000);
    client.open("a.osr", &long);
    let params = client.params("a.osr", "fn main() { let co");
    let ask = |id: &str, feature: &str| {
        framed(&json!({"id": id, "method": format!("textDocument/{feature}"), "params": params}))
    };
    let cancel = framed(&json!({"method": "$/cancelRequest", "params": {"id": "second"}}));
    client.send_bytes(
        &[ask("first", "semanticTokens/full"), ask("second", "hover"), cancel].concat(),
    );
    assert_eq!(code(&client.wait_for(|it| it["id"] == "first")), None);
    assert_eq!(code(&client.wait_for(|it| it["id"] == "second")), Some(-32800));
    assert_works(&mut client);
}

#[test]
fn changes_on_the_disk_are_followed() {
    let mut client = Client::start(&[("main.osr", ""), ("geo.osr", "pub fn area() {}\n")]);
    let text = "import geo;\nfn main() { geo.area(); }\n";
    client.open("main.osr", text);
    assert_eq!(client.change("main.osr", text), [] as [Value; 0]);
    client.project.write("geo.osr", "\u{feff}fn size() -> i64 { true }\r\n");
    let uri = client.uri("geo.osr");
    client.notify("workspace/didChangeWatchedFiles", json!({"changes": [{"uri": uri}]}));
    let published = client.wait_for(|it| it["params"]["uri"] == uri);
    assert_eq!(published["params"]["diagnostics"][0]["range"]["start"]["character"], 19);
    client.change("main.osr", "fn main() {}\n");
    let cleared = client.wait_for(|it| it["params"]["uri"] == uri);
    assert_eq!(cleared["params"]["diagnostics"], json!([]));
}

#[test]
fn a_wrong_manifest_is_reported_and_can_be_mended() {
    let mut client = Client::start(&[
        (
            "app/osier.toml",
            "[package]\nname = \"app\"\n[dependencies]\ngeo = { path = \"lost\" }\n",
        ),
        ("app/src/main.osr", ""),
        ("geo/osier.toml", "[package]\nname = \"geo\"\n"),
        ("geo/src/lib.osr", "pub fn area() {}\n"),
    ]);
    let text = "import geo;\nfn main() { geo.area(); }\n";
    client.open("app/src/main.osr", text);
    let shown = client.wait_for(|it| it["method"] == "window/showMessage");
    assert!(shown.to_string().contains("lost"), "{shown}");
    assert_eq!(client.change("app/src/main.osr", text)[0]["code"], "unknown-module");
    client.project.replace("app/osier.toml", "lost", "../geo");
    let changes = json!({"changes": [{"uri": client.uri("app/osier.toml")}]});
    client.notify("workspace/didChangeWatchedFiles", changes);
    assert_eq!(client.change("app/src/main.osr", text), [] as [Value; 0]);
}

#[test]
fn documents_need_not_be_files() {
    let mut client = Client::start(&[]);
    for uri in ["untitled:Untitled-1".to_string(), client.uri("no folder/my-script")] {
        let document =
            json!({"uri": uri, "version": 0, "text": "fn main() {\r\n\tlet a = b;\r\n}"});
        client.notify("textDocument/didOpen", json!({"textDocument": document}));
        let published = client.wait_for(|it| it["params"]["uri"] == uri);
        let start = &published["params"]["diagnostics"][0]["range"]["start"];
        assert_eq!(start, &json!({"line": 1, "character": 9}));
    }
}

#[test]
fn a_missing_std_is_named() {
    let mut project = runner::project::Project::new(&[]);
    project.std = project.path("nowhere");
    let mut client = Client::of(project);
    client.request("initialize", json!({}));
    client.open("a.osr", PROGRAM);
    let shown = client.wait_for(|it| it["method"] == "window/showMessage");
    assert!(shown.to_string().contains("OSIER_STD"), "{shown}");
    client.change("a.osr", PROGRAM);
    for feature in crate::half_typed::FEATURES {
        let params = client.params("a.osr", "fn main() { let co");
        assert_eq!(code(&client.request(&format!("textDocument/{feature}"), params)), None);
    }
    assert_eq!(code(&client.request("workspace/symbol", json!({"query": "m"}))), None);
}
