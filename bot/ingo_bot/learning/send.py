from ingo_bot.services.learning.send import send_learned as send_learned
