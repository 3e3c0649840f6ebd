from ingo_bot.domain.config import THRESHOLDS as THRESHOLDS
