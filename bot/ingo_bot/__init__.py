"""Moderation with no platform in it."""
