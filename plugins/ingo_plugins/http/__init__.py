"""The filter over HTTP: its own API, and those of OpenAI's moderations and Google's Perspective."""
