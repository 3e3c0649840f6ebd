"""Discord and Slack on loopback, as their docs describe them, for the real client libraries."""
