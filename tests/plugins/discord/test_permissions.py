from discord import Permissions

from ingo_plugins.discord.permissions import PERMISSIONS


def test_the_permission_bits_are_discord_pys():
    assert all(Permissions(**{name: True}).value == bit for name, bit in PERMISSIONS.items())
