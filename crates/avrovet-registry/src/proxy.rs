//! Which proxy a URL goes through. The variables mean what they mean to curl.

use std::net::IpAddr;

use ureq::Proxy;
use ureq::http::Uri;

use crate::error::{Error, Result};

pub(crate) fn for_url(url: &Uri) -> Result<Option<Proxy>> {
    let first_set = |names: &[&'static str]| {
        names.iter().find_map(|name| {
            Some((*name, std::env::var(name).ok().filter(|value| !value.trim().is_empty())?))
        })
    };
    // `HTTP_PROXY` does not count, since a web server sets it from a request's header.
    let names: &[&str] = match url.scheme_str() {
        Some("https") => &["https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"],
        _ => &["http_proxy", "all_proxy", "ALL_PROXY"],
    };
    let Some((variable, address)) = first_set(names) else { return Ok(None) };
    let host = url.host().unwrap_or_default();
    if first_set(&["no_proxy", "NO_PROXY"]).is_some_and(|(_, list)| is_listed(host, &list)) {
        return Ok(None);
    }
    // No message repeats the address, which may hold a password.
    let (scheme, rest) = address.trim().split_once("://").unwrap_or(("http", address.trim()));
    let scheme = scheme.to_ascii_lowercase();
    if scheme.starts_with("socks") {
        return Err(Error::new(format!(
            "{variable} names a SOCKS proxy, which avrovet cannot use; name an HTTP proxy, or add {host} to NO_PROXY"
        )));
    }
    let rest = rest.trim_end_matches('/');
    let has_port = rest
        .parse::<ureq::http::uri::Authority>()
        .is_ok_and(|authority| authority.port().is_some());
    let port = if has_port || scheme == "https" { "" } else { ":1080" };
    let proxy = Proxy::new(&format!("{scheme}://{rest}{port}"));
    proxy.map(Some).map_err(|_| Error::new(format!("{variable} must look like http://host:port")))
}

/// A name stands for its subdomains too, and an address may have the length of a prefix.
fn is_listed(host: &str, list: &str) -> bool {
    let host = host.trim_matches(['[', ']']).trim_end_matches('.').to_ascii_lowercase();
    let mut entries = list.split([',', ' ', '\t']).filter(|entry| !entry.is_empty());
    list.trim() == "*"
        || match host.parse() {
            Ok(address) => entries.any(|entry| is_in_network(address, entry).unwrap_or(false)),
            Err(_) => entries.any(|entry| {
                let domain = entry.trim_matches('.').to_ascii_lowercase();
                host.strip_suffix(&domain)
                    .is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
            }),
        }
}

fn is_in_network(address: IpAddr, entry: &str) -> Option<bool> {
    let (network, prefix) =
        entry.split_once('/').map_or((entry, None), |(network, prefix)| (network, Some(prefix)));
    let (difference, bits): (u128, u32) = match (address, network.parse().ok()?) {
        (IpAddr::V4(ours), IpAddr::V4(theirs)) => ((ours.to_bits() ^ theirs.to_bits()).into(), 32),
        (IpAddr::V6(ours), IpAddr::V6(theirs)) => (ours.to_bits() ^ theirs.to_bits(), 128),
        _ => return None,
    };
    let prefix = prefix.map_or(Some(bits), |prefix| prefix.parse().ok())?;
    Some(difference.checked_shr(bits.checked_sub(prefix)?).unwrap_or(0) == 0)
}

#[cfg(test)]
mod tests {
    use super::is_listed;

    #[test]
    fn no_proxy_takes_spaces_subdomains_and_networks() {
        for (host, list, expected) in [
            ("registry.example.com", "other.org, example.com", true),
            ("Example.com.", "other.org .example.COM", true),
            ("badexample.com", "example.com", false),
            ("example.com", "registry.example.com", false),
            ("example.com", "*", true),
            ("example.com", "*, other.org", false),
            ("10.1.2.3", "10.0.0.0/8", true),
            ("11.1.2.3", "10.0.0.0/8,2.3,11.1.2.3/33", false),
            ("10.1.2.3", "10.1.2.3", true),
            ("[fd00::1]", "fd00::/8", true),
            ("[::1]", "127.0.0.1, ::2", false),
        ] {
            assert_eq!(is_listed(host, list), expected, "{host} in {list}");
        }
    }
}
