"""The kit's random play, with a check of the views that the server keeps between records."""

from fraylog_server.api.wire.views import ViewWriter
from fraylog_server.kit import random_play


class RandomPlay(random_play.RandomPlay):
    def __init__(self, fight, rng, *, intervene):
        super().__init__(fight, rng, intervene=intervene)
        self.view_writer = ViewWriter(self.rules)

    def check_step(self, before, step, *, closely):
        super().check_step(before, step, closely=closely)
        kept, afresh = (
            writer.view(step.table, with_decisions=closely)
            for writer in (self.view_writer, ViewWriter(self.rules))
        )
        assert kept == afresh
