//! What goes over the wire, and what happens when a server misbehaves.

use std::sync::Arc;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, IsCa, KeyPair};
use serde_json::json;

use super::fake::{Fake, Make};
use super::server::{Request, Response, Server};
use super::{Registry, mode, version};
use crate::project::*;

const SECRET: &str = "s3cr3t-value";

fn stocked(make: Make) -> Fake {
    let mut fake = Fake::new(make);
    for fields in [&[ID][..], &[ID, NOTE], &[NOTE, ID]] {
        fake.handle(&Request {
            method: "POST".into(),
            path: "/subjects/order/versions".into(),
            body: version(fields).to_string(),
            ..Request::default()
        });
    }
    fake
}

fn proposing() -> Project {
    let project = Project::new();
    project.write("order.avsc", order(&[ID, REQUIRED_NOTE]));
    project
}

fn lines(server: &Server) -> Vec<String> {
    server.take_log().iter().map(|request| format!("{} {}", request.method, request.path)).collect()
}

#[test]
fn no_command_sends_a_request_that_writes() {
    for make in [Make::Confluent8, Make::Confluent7, Make::Karapace] {
        let server = stocked(make).serve().1;
        let project = proposing();
        let run = |line: &str| project.run(&format!("{line} --registry {}", server.url));
        for line in [
            "check order.avsc",
            "fix order.avsc --write",
            "diff registry:order@1 order.avsc",
            "decode --hex 000000000102",
            "pull",
        ] {
            run(line).exits(0);
        }
        assert!(lines(&server).iter().all(|line| line.starts_with("GET ")));
        run("check order.avsc --confirm").prints(0, "the server accepts it");
        run("check order.avsc --confirm --subject fresh --allow-new-subjects")
            .prints(0, "the server accepts it");
        let is_harmless = |line: &String| {
            line.starts_with("GET ")
                || line.starts_with("POST /compatibility/")
                || ["POST /subjects/order", "POST /subjects/fresh"].contains(&line.as_str())
        };
        assert!(lines(&server).iter().all(is_harmless));
    }
}

#[test]
fn only_what_is_needed_is_fetched_and_each_thing_once() {
    let server = stocked(Make::Confluent8).serve().1;
    let fetched = |flags: &str| {
        proposing().run(&format!("check order.avsc --registry {} {flags}", server.url));
        lines(&server).iter().filter(|line| line.contains("/versions/")).count()
    };
    assert_eq!((fetched(""), fetched("--mode FULL_TRANSITIVE")), (1, 3));
    let framed = "01 00000000000040008000000000000001 02";
    proposing()
        .run(&format!("decode --hex '{framed} {framed}' --sequence --registry {}", server.url))
        .prints(0, "{\"id\":1}\n{\"id\":1}\n");
    assert_eq!(lines(&server), ["GET /schemas/guids/00000000-0000-4000-8000-000000000001"]);
}

#[test]
fn a_list_that_is_capped_in_silence_is_read_to_its_end() {
    let mut fake = stocked(Make::Confluent8);
    fake.page = 1;
    proposing()
        .run(&format!("check order.avsc --mode FULL_TRANSITIVE --registry {}", fake.serve().1.url))
        .prints(1, "3 versions");
}

#[test]
fn a_list_that_is_capped_and_cannot_be_paged_hides_no_version() {
    let mut fake = stocked(Make::Confluent8);
    let server = Server::start(move |request| match request.path.split('?').next() {
        Some("/subjects/order/versions") => Response::new(200, "[1]"),
        Some("/mode/order") => Response::new(403, ""),
        _ => fake.handle(request),
    });
    let check = |flags: &str| {
        proposing().run(&format!("check order.avsc --registry {} {flags}", server.url))
    };
    check("")
        .prints(1, "high[unknown-registry-setting]")
        .prints(1, "may not read whether `order` is READONLY");
    let report = check("--format json").json();
    assert_eq!(rows(&report["subjects"][0]["history"], "version"), ["3"]);
    check("--confirm").prints(0, "only with version 3");
    let report = check("--mode FULL_TRANSITIVE --format json").json();
    assert_eq!(rows(&report["subjects"][0]["history"], "version"), ["1", "2", "3"]);
}

#[test]
fn an_echo_with_escapes_is_redacted_and_no_server_gets_anothers_credentials() {
    let server = Server::start(|_| Response::new(401, r#"{"error": "bad token a\/b\"c\u0064"}"#));
    proposing()
        .run(&format!("check order.avsc --bearer-token 'a/b\"cd' --registry {}", server.url))
        .tells(2, "bad token ***");
    server.take_log();
    let own = server.url.replace("//", &format!("//key:{SECRET}@"));
    proposing()
        .run(&format!("check order.avsc --registry {own},{}", server.url))
        .tells(2, "different credentials");
    assert!(server.take_log().is_empty());
}

#[test]
fn an_empty_variable_counts_as_unset() {
    let server = stocked(Make::Confluent8).serve().1;
    let project = proposing();
    let variables =
        ["CA_CERT", "CLIENT_CERT", "CLIENT_KEY", "BEARER_AUTH_TOKEN", "BASIC_AUTH_USER_INFO"]
            .map(|name| (format!("SCHEMA_REGISTRY_{name}"), ""));
    finish(
        project.avrovet(&format!("check order.avsc --registry {}", server.url)).envs(variables),
        b"",
    )
    .prints(0, "compatible");
}

#[test]
fn references_that_form_a_circle_end() {
    let registry = Registry::at(Fake::new(Make::Confluent8).serve().1.url);
    for (own, other) in [("A", "B"), ("B", "A")] {
        let schema = record(own, &[&format!(r#"{{"name": "next", "type": ["null", "{other}"]}}"#)]);
        registry.release(own, &[json!({"schema": schema, "references": [{"name": other, "subject": other, "version": 1}]})], mode("NONE"));
    }
    registry.run("diff registry:A registry:A").prints(0, "No changes");
}

#[test]
fn a_read_only_subject_and_an_unmodelled_setting_are_said() {
    let registry = Registry::at(Fake::new(Make::Confluent8).serve().1.url);
    registry.release("s", &[version(&[ID])], json!({"compatibilityPolicy": "LOGICAL"}));
    registry.send("PUT", "/mode/s", json!({"mode": "READONLY"}));
    registry
        .check("s", &order(&[ID, NOTE]), "")
        .prints(1, "in the mode READONLY")
        .prints(1, "LOGICAL, which avrovet does not model");
    registry.check("s", &order(&[ID]), "").prints(0, "identical");
}

#[test]
fn a_failure_is_never_taken_for_no_history() {
    for (status, body, message) in [
        (200, "<html>Sign in</html>", "an HTML page"),
        (404, "<html>Not found</html>", "HTTP 404"),
        (404, r#"{"error_code": 404, "message": "Not Found"}"#, "is that of a schema registry"),
        (401, "", "check the credentials"),
        (503, "", "try again later"),
    ] {
        let server = Server::start(move |_| Response::new(status, body));
        proposing()
            .run(&format!(
                "check order.avsc --allow-new-subjects --retries 0 --registry {}",
                server.url
            ))
            .tells(2, message);
    }
    let huge = Server::start(|_| Response::new(200, " ".repeat(65 << 20)));
    proposing()
        .run(&format!("check order.avsc --registry {}", huge.url))
        .tells(2, "limit of 64 MiB");
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    proposing()
        .run(&format!(
            "check order.avsc --retries 0 --timeout 1 --registry http://{}",
            silent.local_addr().unwrap()
        ))
        .tells(2, "--timeout");
    proposing().run("pull").tells(2, "no registry is named");
}

#[test]
fn retries_are_bounded_and_wait_as_long_as_they_are_told() {
    let mut fake = stocked(Make::Confluent8);
    let mut refused_at = None;
    let patient = Server::start(move |request| {
        match refused_at.get_or_insert_with(std::time::Instant::now).elapsed().as_secs() {
            0 | 1 => Response::new(429, "").with("retry-after: 2"),
            _ => fake.handle(request),
        }
    });
    proposing()
        .run(&format!("check order.avsc --retries 1 --registry {}", patient.url))
        .prints(0, "compatible");
    let failing = Server::start(|_| Response::new(502, ""));
    proposing()
        .run(&format!("check order.avsc --retries 2 --registry {}", failing.url))
        .tells(2, "HTTP 502");
    assert_eq!(failing.take_log().len(), 3);
    proposing()
        .run(&format!("check order.avsc --retries 0 --registry {},{}", failing.url, patient.url))
        .prints(0, "compatible");
}

#[test]
fn credentials_are_sent_and_never_printed() {
    let server = Server::start(|request| {
        Response::new(
            401,
            json!({"message": format!("{SECRET} {}", request.headers["authorization"])}),
        )
    });
    let project = proposing();
    let with_user_info = server.url.replace("//", &format!("//key:{SECRET}@"));
    let check = |url: &str, flags: &str, variables: &[(&str, &str)]| {
        let run = finish(
            project
                .avrovet(&format!("check order.avsc --registry {url}/base/ {flags}"))
                .envs(variables.iter().copied()),
            b"",
        );
        assert!(
            !run.tells(2, "HTTP 401").err.contains(SECRET) && !run.err.contains("a2V5On"),
            "{}",
            run.err
        );
        server.take_log().remove(0)
    };
    let basic = "Basic a2V5OnMzY3IzdC12YWx1ZQ==";
    assert_eq!(check(&with_user_info, "", &[]).headers["authorization"], basic);
    assert_eq!(
        check(&server.url, &format!("--basic-auth key:{SECRET}"), &[]).headers["authorization"],
        basic
    );
    assert_eq!(
        check(
            &server.url,
            "",
            &[("SCHEMA_REGISTRY_API_KEY", "key"), ("SCHEMA_REGISTRY_API_SECRET", SECRET)]
        )
        .headers["authorization"],
        basic
    );
    let cloud = check(
        &server.url,
        "--logical-cluster lsrc-1 --identity-pool pool-2",
        &[("SCHEMA_REGISTRY_BEARER_AUTH_TOKEN", SECRET)],
    );
    let sent = ["authorization", "target-sr-cluster", "confluent-identity-pool-id"]
        .map(|name| cloud.headers[name].as_str());
    assert_eq!(
        (sent, cloud.path.as_str()),
        (
            [format!("Bearer {SECRET}").as_str(), "lsrc-1", "pool-2"],
            "/base/config/order?defaultToGlobal=true"
        )
    );
    for misplaced in [
        format!("validate {with_user_info}"),
        format!("explain a {with_user_info}"),
        "check --help".into(),
    ] {
        let run = finish(
            project.avrovet(&misplaced).env("SCHEMA_REGISTRY_BEARER_AUTH_TOKEN", SECRET),
            b"",
        );
        assert!(!(run.out + &run.err).contains(SECRET), "{misplaced}");
    }
}

#[test]
fn a_redirect_is_followed_only_within_the_server() {
    let elsewhere = Server::start(|_| Response::new(200, ""));
    let mut fake = stocked(Make::Confluent8);
    let location = format!("location: {}/", elsewhere.url);
    let server = Server::start(move |request| match request.path.split_once("/old") {
        Some((_, rest)) => Response::new(307, "").with(&format!("location: {rest}")),
        None if request.path.starts_with("/away") => Response::new(302, "").with(&location),
        None => fake.handle(request),
    });
    proposing()
        .run(&format!("check order.avsc --registry {}/old", server.url))
        .prints(0, "compatible");
    proposing()
        .run(&format!("check order.avsc --bearer-token {SECRET} --registry {}/away", server.url))
        .tells(2, "does not follow");
    assert!(elsewhere.take_log().is_empty());
}

#[test]
fn a_proxy_from_the_environment_is_used() {
    let proxy = stocked(Make::Confluent8).serve().1;
    let behind = Server::start(|_| Response::new(401, ""));
    let run = |variables: &[(&str, &str)]| {
        let check = format!("check order.avsc --registry {}", behind.url);
        finish(proposing().avrovet(&check).envs(variables.iter().copied()), b"")
    };
    for variable in ["http_proxy", "all_proxy", "ALL_PROXY"] {
        run(&[(variable, &proxy.url), ("NO_PROXY", "")]).prints(0, "compatible");
    }
    for variable in ["HTTP_PROXY", "HTTPS_PROXY", "https_proxy"] {
        run(&[(variable, &proxy.url)]).tells(2, "HTTP 401");
    }
    run(&[("http_proxy", &proxy.url), ("NO_PROXY", "example.com, 127.0.0.0/8")])
        .tells(2, "HTTP 401");
    behind.take_log();
    let socks = proxy.url.replace("http://", &format!("socks5h://user:{SECRET}@"));
    assert!(
        !run(&[("ALL_PROXY", &socks)])
            .tells(2, "ALL_PROXY names a SOCKS proxy")
            .err
            .contains(SECRET)
    );
    assert!(behind.take_log().is_empty());
}

#[test]
fn a_self_signed_certificate_gets_advice_that_works() {
    for (is_ca, hosts, advice) in [
        (
            IsCa::Ca(BasicConstraints::Unconstrained),
            vec!["127.0.0.1".to_owned()],
            Some("`basicConstraints=CA:FALSE`"),
        ),
        (IsCa::NoCa, Vec::new(), Some("common name (CN) does not count")),
        (IsCa::ExplicitNoCa, vec!["127.0.0.1".to_owned()], None),
    ] {
        let key = KeyPair::generate().unwrap();
        let mut parameters = CertificateParams::new(hosts).unwrap();
        parameters.is_ca = is_ca;
        parameters.distinguished_name.push(rcgen::DnType::CommonName, "127.0.0.1");
        let certificate = parameters.self_signed(&key).unwrap();
        #[allow(deprecated, reason = "the client uses ring too")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let tls = rustls::ServerConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_no_client_auth()
            .with_single_cert(
                vec![certificate.der().clone()],
                key.serialize_der().try_into().unwrap(),
            );
        let mut fake = stocked(Make::Confluent8);
        let server = Server::start_with(Some(tls.unwrap()), move |request| fake.handle(request));
        let project = proposing();
        let run = project
            .write("own.pem", certificate.pem())
            .run(&format!("check order.avsc --ca-cert own.pem --registry {}", server.url));
        match advice {
            Some(advice) => run.tells(2, advice),
            None => run.prints(0, "compatible"),
        };
    }
}

#[test]
fn a_private_authority_and_a_client_certificate_work() {
    let mut authority = CertificateParams::default();
    authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    authority.distinguished_name.push(rcgen::DnType::CommonName, "Test authority");
    let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate().unwrap()).unwrap();
    let key = KeyPair::generate().unwrap();
    let certificate = CertificateParams::new(["127.0.0.1".to_owned()])
        .unwrap()
        .signed_by(&key, &authority)
        .unwrap();
    let mut roots = rustls::RootCertStore::empty();
    roots.add(authority.der().clone()).unwrap();
    #[allow(deprecated, reason = "the client uses ring too")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let verifier = rustls::server::WebPkiClientVerifier::builder_with_provider(
        Arc::new(roots),
        Arc::clone(&provider),
    )
    .build()
    .unwrap();
    let tls = rustls::ServerConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_client_cert_verifier(verifier)
        .with_single_cert(vec![certificate.der().clone()], key.serialize_der().try_into().unwrap());
    let mut fake = stocked(Make::Confluent8);
    let server = Server::start_with(Some(tls.unwrap()), move |request| fake.handle(request));
    let project = proposing();
    project
        .write("ca.pem", authority.pem())
        .write("client.pem", certificate.pem())
        .write("client.key", key.serialize_pem());
    let check = |flags: &str| {
        project.run(&format!("check order.avsc --retries 0 --registry {} {flags}", server.url))
    };
    check("").tells(2, "cannot reach the registry");
    check("--ca-cert ca.pem").tells(2, "cannot reach the registry");
    check("--ca-cert ca.pem --client-cert client.pem").tells(2, "no unencrypted PEM private key");
    check("--ca-cert ca.pem --client-cert client.pem --client-key client.key")
        .prints(0, "compatible");
}
