//! What the language server does with messages that no client library would send.

use serde_json::{Value, json};

use crate::project::*;

/// The exit status, and what the server has sent after its first answer.
fn talk(project: &Project, messages: &[Value]) -> (i32, Vec<Value>) {
    let opening = [
        json!({"id": 0, "method": "initialize", "params": {"capabilities": {}}}),
        json!({"method": "initialized", "params": {}}),
    ];
    let framed = opening.iter().chain(messages).map(|message| {
        let body = message.to_string().replacen('{', r#"{"jsonrpc":"2.0","#, 1);
        format!("Content-Length: {}\r\n\r\n{body}", body.len())
    });
    let run = finish(&mut project.avrovet("lsp"), framed.collect::<String>().as_bytes());
    let bodies = run.out.split("Content-Length: ").skip(2);
    let parse =
        |framed: &str| serde_json::from_str(framed.split_once("\r\n\r\n").unwrap().1).unwrap();
    (run.status, bodies.map(parse).collect())
}

#[cfg(unix)]
#[test]
fn a_file_is_checked_however_the_editor_spells_its_address() {
    let project = Project::new();
    let name = "José [1]/order.avsc";
    project.write(name, order(&[ID])).commit();
    for start in ["file://", "file:", "file://wsl.localhost"] {
        let uri = format!("{start}{}", project.path(name).display());
        let document =
            json!({"uri": uri, "languageId": "json", "version": 1, "text": order(&[NARROW_ID])});
        let messages = [
            json!({"method": "textDocument/didOpen", "params": {"textDocument": document}}),
            json!({"id": 1, "method": "textDocument/documentSymbol", "params": {"textDocument": {"uri": uri}}}),
        ];
        let (_, sent) = talk(&project, &messages);
        assert_eq!(sent[0]["params"]["uri"], uri);
        assert_eq!(sent[0]["params"]["diagnostics"][0]["code"], "type-mismatch");
    }
}

#[test]
fn after_shutdown_a_request_is_refused_and_a_notification_dropped() {
    let messages = [
        json!({"id": 1, "method": "shutdown"}),
        json!({"method": "$/cancelRequest", "params": {"id": 1}}),
        json!({"id": 2, "method": "textDocument/hover", "params": {}}),
        json!({"method": "exit"}),
    ];
    let (status, sent) = talk(&Project::new(), &messages);
    assert_eq!(status, 0);
    assert_eq!(rows(&sent.into(), "id error/code"), ["1 null", "2 -32600"]);
}
