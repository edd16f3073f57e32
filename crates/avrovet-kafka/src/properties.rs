//! A Kafka client's settings, in the file that kcat takes with `-F`.
//!
//! In a damaged file a password can stand anywhere, even in place of a name. So an error quotes only
//! names that are known to be settings, and never a value.

use java_properties::{LineContent, PropertiesIter};
use rdkafka::ClientConfig;
use rdkafka::error::KafkaError;
use rdkafka::types::RDKafkaConfRes;

use crate::error::Error;

/// Of Java's client and Confluent's serializers, which often share the file. None matters to a read.
const FOREIGN_PREFIXES: [&str; 7] = [
    "schema.registry.",
    "basic.auth.",
    "bearer.auth.",
    "key.",
    "value.",
    "max.poll.records",
    "kcat.",
];

/// Names and values that librdkafka takes.
pub(crate) fn parse(file: &str, text: &str) -> Result<Vec<(String, String)>, Error> {
    // To kcat a backslash is no escape, as in `C:\certs` or in a password.
    let text = text.replace('\\', r"\\");
    let mut properties = Vec::new();
    for line in PropertiesIter::new_with_encoding(text.as_bytes(), encoding_rs::UTF_8) {
        let line = line.map_err(|error| Error::NoProperty {
            file: file.into(),
            line: error.line_number().unwrap_or(1),
        })?;
        let number = line.line_number();
        if let LineContent::KVPair(key, value) = line.consume_content()
            && !FOREIGN_PREFIXES.iter().any(|prefix| key.starts_with(prefix))
        {
            properties.push(setting(&key, value.trim_end(), file, number)?);
        }
    }
    Ok(properties)
}

fn setting(key: &str, value: &str, file: &str, line: usize) -> Result<(String, String), Error> {
    let file = file.to_owned();
    if let Some(advice) = instead_of_javas(key, value) {
        return Err(Error::JavaProperty { file, line, key: key.into(), advice });
    }
    let (key, value) = match (key, value) {
        // To Java, an empty algorithm turns the check of the host's name off.
        ("ssl.endpoint.identification.algorithm", "") => (key, "none"),
        // Of two names for one setting, either could win.
        ("metadata.broker.list", _) => ("bootstrap.servers", value),
        _ => (key, value),
    };
    match ClientConfig::new().set(key, value).create_native_config() {
        // Another line that has run into this one must not be sent to a name server.
        Ok(_) if key != "bootstrap.servers" || is_broker_list(value) => {
            Ok((key.into(), value.into()))
        }
        Ok(_) | Err(KafkaError::ClientConfig(RDKafkaConfRes::RD_KAFKA_CONF_INVALID, ..)) => {
            Err(Error::BadValue { file, line, key: key.into() })
        }
        Err(_) => Err(Error::NoProperty { file, line }),
    }
}

/// Whether it holds only what hosts, ports and a listener's protocol are written with.
pub(crate) fn is_broker_list(text: &str) -> bool {
    text.chars().all(|character| character.is_alphanumeric() || "._-:,/[]% ".contains(character))
}

fn instead_of_javas(key: &str, value: &str) -> Option<&'static str> {
    Some(match key {
        "sasl.jaas.config" if value.contains("OAuthBearer") || value.contains("Krb5") => {
            "This build logs in with PLAIN or SCRAM: set `sasl.username` and `sasl.password`"
        }
        "sasl.jaas.config" => {
            "Replace it with `sasl.username=…` and `sasl.password=…`, without quotes, and keep `sasl.mechanism`"
        }
        "ssl.truststore.location" | "ssl.truststore.password" | "ssl.truststore.type" => {
            "Export the authority's certificate as PEM, with `keytool -exportcert -rfc`, and name it in `ssl.ca.location`"
        }
        "ssl.keystore.type" => {
            "Remove it: `ssl.keystore.location` must be PKCS#12, or else give PEM files in `ssl.certificate.location` and `ssl.key.location`"
        }
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn comments_spaces_and_the_serializers_settings_are_passed_over() {
        let text = "# cloud\r\nsasl.password = a=b#c\\ü\\ \r\n\r\nschema.registry.url=x\r\nssl.endpoint.identification.algorithm=\r\n";
        let pairs =
            [("sasl.password", "a=b#c\\ü\\"), ("ssl.endpoint.identification.algorithm", "none")];
        assert_eq!(parse("k", text).unwrap(), pairs.map(|(key, value)| (key.into(), value.into())));
    }

    #[test]
    fn a_lone_carriage_return_ends_a_line_and_a_colon_ends_a_name() {
        let properties = parse("k", "bootstrap.servers=b\rsasl.password: hunter2\r").unwrap();
        assert_eq!(properties.iter().map(|(_, value)| value).collect::<Vec<_>>(), ["b", "hunter2"]);
    }

    #[test]
    fn an_error_names_the_line_and_never_a_secret() {
        for (text, said) in [
            (
                "\nsasl.jaas.config=x.PlainLoginModule required password=\"hunter2\";",
                "k:2: `sasl.jaas.config` is for Java",
            ),
            ("ssl.truststore.password=hunter2", "ssl.ca.location"),
            ("hunter2", "k:1: this line is no"),
            ("sasl.password=\nhunter2==", "k:2: this line is no"),
            ("sasl.passwordhunter2=", "k:1: this line is no"),
            ("security.protocol=SASL_SSL sasl.password=hunter2", "for `security.protocol`"),
            ("bootstrap.servers=b:9092 sasl.password=hunter2", "for `bootstrap.servers`"),
            ("client.id=a\0hunter2", "k:1: this line is no"),
        ] {
            let error = parse("k", text).unwrap_err().to_string();
            assert!(error.contains(said) && !error.contains("hunter2"), "{error}");
        }
    }
}
