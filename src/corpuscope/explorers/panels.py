"""An explorer's views, each made when it is first asked for."""

from collections.abc import Callable, Iterator, Mapping

from corpuscope.state.status import Status
from corpuscope.views.base import View, taking_turn


class Panels(Mapping[str, View]):
    """Views by name. One that is looked up is up to date."""

    def __init__(self, status: Status) -> None:
        self._status = status
        self._makers: dict[str, Callable[[], View]] = {}
        self._made: dict[str, View] = {}

    def __getitem__(self, name: str) -> View:
        with taking_turn(self._status.working()):
            if name in self._made:
                self._made[name].catch_up()
            else:
                self._made[name] = self._makers[name]()
        return self._made[name]

    def __contains__(self, name: object) -> bool:
        return name in self._makers

    def __iter__(self) -> Iterator[str]:
        return iter(self._makers)

    def __len__(self) -> int:
        return len(self._makers)

    def __repr__(self) -> str:
        return f"<Views: {', '.join(self)}>"

    def offer(self, **makers: Callable[[], View]) -> None:
        """Name some views, and say how to make them."""
        self._makers |= makers

    def named(self, names: str) -> list[View]:
        """Return several views."""
        return [self[name] for name in names.split()]

    def close(self) -> None:
        """Close the views that were made, and make no more."""
        self._makers = {name: self._makers[name] for name in self._made}
        for view in self._made.values():
            view.close()
