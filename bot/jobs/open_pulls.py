"""Work out for the Action which ids each open pull request adds, and whose check is current.

A server keeps this in its database. The Action starts with an empty one, so it asks the forge.
"""

from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property

from bot.contract.commands import read_commands
from bot.contract.memory_file import read_memory_file
from bot.contract.paths import is_memory_path
from bot.forge.errors import Refused
from bot.forge.values import PullRequest, PullSurvey
from bot.jobs import id_collisions, pull
from bot.jobs.context import RepoContext
from bot.jobs.id_collisions import OpenPullIds


class OpenPulls:
    """This reads the open pull requests in one batch, and singly any that the batch left out."""

    def __init__(self, context: RepoContext) -> None:
        self._context = context
        self._compared: set[int] = set()
        self._knows_all_ids = False

    @cached_property
    def _listed(self) -> dict[int, PullRequest]:
        return {each.number: each for each in self._context.api.open_pulls()}

    @cached_property
    def _surveys(self) -> Mapping[int, PullSurvey]:
        patterns = self._context.config.memory
        try:
            found = self._context.api.survey_pulls(lambda path: is_memory_path(path, patterns))
        except Refused:
            found = {}
        return {number: found.get(number, PullSurvey()) for number in self._listed}

    def with_an_acceptance(self) -> list[int]:
        return list(filter(self._has_an_acceptance, self._listed))

    def is_checked(self, number: int) -> bool:
        """Tell whether an earlier run left a check that is still true."""
        if number not in self._listed or pull.shown_code(self._context, number) is not None:
            return False
        self._learn_all_ids()
        stamp = pull.check_stamp(self._context, self._listed[number], OpenPullIds(self._context))
        return self._surveys[number].check_stamp == stamp and not self._has_an_acceptance(number)

    def learn_ids_for(self, number: int) -> None:
        """Store the ids that this pull request adds and, if there are any, the others' too."""
        self._compare(number)
        if number in OpenPullIds(self._context).numbers:
            self._learn_all_ids()
            for others in OpenPullIds(self._context).collisions_of(number).values():
                for other in others:
                    self._compare(other)

    def _has_an_acceptance(self, number: int) -> bool:
        """Tell whether anyone commented `accept`. The pull request's job checks who it was."""
        bodies = self._surveys[number].comments
        if bodies is None:
            bodies = tuple(comment.body for comment in self._context.api.comments(number))
        return any(each.name == "accept" for body in bodies for each in read_commands(body))

    def _learn_all_ids(self) -> None:
        """Take an id for added if the base lacks it. Only a comparison can be sure of that."""
        if self._knows_all_ids:
            return
        context = self._context
        for number, survey in self._surveys.items():
            if survey.files is None:
                self._compare(number)
            elif survey.files and number not in self._compared:
                tip = context.tip(self._listed[number].base_branch)
                base = context.files.memory(context.memory_entries(tip))
                files = (read_memory_file(path, data) for path, data in survey.files.items())
                added = (it for file in files for it in file.records if not base.get(it.key))
                id_collisions.declare(context, number, added)
        self._knows_all_ids = True

    def _compare(self, number: int) -> None:
        """Store the ids that a pull request adds. If it cannot be read, its own job says so."""
        if number not in self._compared:
            self._compared.add(number)
            with suppress(Refused):
                found = self._context.pull(number)
                change = (
                    pull.change_check_of(self._context, found).change if found.is_open else None
                )
                id_collisions.declare(self._context, number, change.added if change else ())
