//! A Kafka client's settings, in the file that kcat takes with `-F`.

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

/// No error quotes a value, which may be a password.
pub(crate) fn parse(name: &str, text: &str) -> Result<Vec<(String, String)>, Error> {
    let mut properties = Vec::new();
    // A lone CR ends a line too. Otherwise the next line, and its password, would be part of a value.
    for (number, line) in (1..).zip(text.lines().flat_map(|line| line.split('\r')).map(str::trim)) {
        if line.is_empty() || line.starts_with(['#', '!']) {
            continue;
        }
        let Some((key, value)) = line.split_once('=') else {
            return Err(Error::NoProperty { file: name.into(), line: number });
        };
        let (key, value) = (key.trim_end(), value.trim_start());
        if let Some(advice) = instead_of_javas(key, value) {
            return Err(Error::JavaProperty {
                file: name.into(),
                line: number,
                key: key.into(),
                advice,
            });
        }
        if !key
            .chars()
            .all(|character| character.is_ascii_alphanumeric() || "._-".contains(character))
        {
            return Err(Error::NoProperty { file: name.into(), line: number });
        }
        if !FOREIGN_PREFIXES.iter().any(|prefix| key.starts_with(prefix)) {
            // To Java, an empty algorithm turns the check of the host's name off.
            let is_off = key == "ssl.endpoint.identification.algorithm" && value.is_empty();
            properties.push((key.into(), if is_off { "none" } else { value }.into()));
        }
    }
    Ok(properties)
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
        let text = "# cloud\r\nsasl.password = a=b#c \r\n\r\nschema.registry.url=x\r\nssl.endpoint.identification.algorithm=\r\n";
        let pairs = [("sasl.password", "a=b#c"), ("ssl.endpoint.identification.algorithm", "none")];
        assert_eq!(parse("k", text).unwrap(), pairs.map(|(key, value)| (key.into(), value.into())));
    }

    #[test]
    fn a_lone_carriage_return_ends_a_line() {
        let properties = parse("k", "bootstrap.servers=b\rsasl.password=hunter2\r").unwrap();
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
            ("sasl.password: hunter2==", "k:1: this line is no"),
        ] {
            let error = parse("k", text).unwrap_err().to_string();
            assert!(error.contains(said) && !error.contains("hunter2"), "{error}");
        }
    }
}
