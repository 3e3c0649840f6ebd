"""What the server accepts. All are set by hand, above what a bot sends; docs/http.md lists them."""

MAX_BODY_BYTES = 4 * 2**20
MAX_MESSAGES = 1_000  # in one request
MAX_EARLIER = 100  # earlier messages that may be sent with one; the filter reads the last few
BODY_SECONDS = 30  # for a request's body to arrive

# Past any of these, a request is refused with status 429.
MAX_OPEN_REQUESTS = 1_024
MAX_OPEN_BYTES = 16 * MAX_BODY_BYTES  # of the bodies received and not yet answered
MAX_WAITING = 32 * MAX_MESSAGES  # messages, for the quick stages
MAX_WAITING_FOR_ENCODER = 2 * MAX_MESSAGES

# A request is checked so many messages at a time, which bounds how long it holds up the others.
CHUNK = 250
ENCODER_CHUNK = 16
