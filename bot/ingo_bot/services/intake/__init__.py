"""From a message on a platform to a stored case or a collected message."""
