//! Where a request goes.

/// A URL, and the way to its server.
pub(crate) struct Address {
    /// Without credentials.
    pub(crate) url: String,
    pub(crate) agent: ureq::Agent,
}
