"""Leave out of a flip's audit what people who may not write have added, lest it cause a revert."""

from dataclasses import replace
from datetime import datetime

from bot.context.repo import RepoContext
from bot.forge.errors import Refused
from bot.forge.exposure import ForgeText
from bot.forge.values import User


class NonWriters:
    def __init__(self, context: RepoContext, since: datetime) -> None:
        self.since = since
        self._context = context
        self._known: dict[int, bool] = {}

    def include(self, user: User) -> bool:
        # An App is no collaborator, and can write only where an admin has installed it.
        if user.is_bot:
            return False
        if user.id not in self._known:
            try:
                permission = self._context.api.permission(user)
            except Refused:
                # Whoever may not ask may not revert either, so the worst this leads to is an alert.
                permission = "write"
            self._known[user.id] = permission not in ("admin", "write")
        return self._known[user.id]

    def may_have_changed(self, text: ForgeText) -> bool:
        times = [
            text.updated_at,
            *(file.created_at or text.updated_at for file in text.attachments),
        ]
        return max(times) >= self.since and self.include(text.author)

    def as_it_was(self, text: ForgeText) -> ForgeText | None:
        """Reduce a text to what is known to be from before the flip."""
        if text.created_at >= self.since:
            return None
        # A comment under an issue moves its time, too.
        is_unedited = self._context.api.exposure.shows_revisions and not text.earlier_bodies
        is_same = is_unedited or text.updated_at < self.since
        earlier = tuple(each for each in text.earlier_bodies if each.at < self.since)
        return replace(
            text,
            body=text.body if is_same else "",
            title=(*text.earlier_titles, text.title)[0],
            earlier_bodies=earlier,
            earlier_titles=(),
            attachments=tuple(
                file
                for file in text.attachments
                if (file.created_at < self.since if file.created_at else is_same)
            ),
        )

    def pulls(self) -> dict[int, bool]:
        """Map non-writers' changed pull requests to whether each was opened after the flip."""
        return {
            text.number: text.created_at >= self.since
            for text in self._context.api.exposure.texts(self.since)
            if isinstance(text, ForgeText) and text.kind == "pull" and self.may_have_changed(text)
        }
