from ingo_bot.domain.proposal import Proposal as Proposal
