//! HTTP and TLS on loopback, with a log of what was asked.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use serde_json::Value;

#[derive(Clone, Default)]
pub(super) struct Request {
    pub(super) method: String,
    pub(super) path: String,
    pub(super) headers: HashMap<String, String>,
    pub(super) body: String,
}

pub(super) struct Response {
    pub(super) status: u16,
    pub(super) headers: String,
    pub(super) body: String,
}

impl Response {
    pub(super) fn new(status: u16, body: impl ToString) -> Self {
        Self { status, headers: String::new(), body: body.to_string() }
    }

    pub(super) fn with(self, header: &str) -> Self {
        Self { headers: format!("{header}\r\n"), ..self }
    }

    pub(super) fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap()
    }
}

pub(super) struct Server {
    pub(super) url: String,
    log: Arc<Mutex<Vec<Request>>>,
}

impl Server {
    pub(super) fn start(handle: impl FnMut(&Request) -> Response + Send + 'static) -> Self {
        Self::start_with(None, handle)
    }

    pub(super) fn start_with(
        tls: Option<rustls::ServerConfig>,
        mut handle: impl FnMut(&Request) -> Response + Send + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!(
            "{}://{}",
            if tls.is_some() { "https" } else { "http" },
            listener.local_addr().unwrap()
        );
        let server = Self { url, log: Arc::default() };
        let tls = tls.map(Arc::new);
        let log = Arc::clone(&server.log);
        let mut answer = move |request: &Request| {
            log.lock().unwrap().push(request.clone());
            if request.method == "CONNECT" { Response::new(200, "") } else { handle(request) }
        };
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                // A client that hangs up is what some of the tests are about.
                let _ = match &tls {
                    Some(tls) => serve(
                        rustls::StreamOwned::new(
                            rustls::ServerConnection::new(Arc::clone(tls)).unwrap(),
                            stream,
                        ),
                        &mut answer,
                    ),
                    None => serve(stream, &mut answer),
                };
            }
        });
        server
    }

    /// The requests since the last call.
    pub(super) fn take_log(&self) -> Vec<Request> {
        std::mem::take(&mut self.log.lock().unwrap())
    }
}

/// It is also its own proxy: after a CONNECT, it answers what comes through the tunnel.
fn serve(
    stream: impl Read + Write,
    answer: &mut impl FnMut(&Request) -> Response,
) -> std::io::Result<()> {
    let mut stream = BufReader::new(stream);
    loop {
        let head: Vec<String> = stream
            .by_ref()
            .lines()
            .take_while(|line| !line.as_ref().is_ok_and(String::is_empty))
            .take(50)
            .collect::<Result<_, _>>()?;
        let Some([method, path, _]) = head
            .first()
            .and_then(|line| <[&str; 3]>::try_from(line.split(' ').collect::<Vec<_>>()).ok())
        else {
            return Ok(());
        };
        let headers = head
            .iter()
            .filter_map(|line| line.split_once(": "))
            .map(|(name, value)| (name.to_lowercase(), value.into()))
            .collect();
        let mut request =
            Request { method: method.into(), path: path.into(), headers, body: String::new() };
        stream
            .by_ref()
            .take(request.headers.get("content-length").map_or(0, |length| length.parse().unwrap()))
            .read_to_string(&mut request.body)?;
        let Response { status, headers, body } = answer(&request);
        if method == "CONNECT" {
            stream.get_mut().write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
            continue;
        }
        stream.get_mut().write_all(format!("HTTP/1.1 {status} -\r\n{headers}content-length: {}\r\nconnection: close\r\n\r\n{body}", body.len()).as_bytes())?;
        return stream.get_mut().flush();
    }
}
