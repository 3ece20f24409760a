"""How a service says no. Pages, the API and commands each show the message as it is."""


class Refused(Exception):
    """The action cannot be done, for a reason that the user can act on."""


class Conflict(Refused):
    """The action builds on something that has changed since the user saw it."""
